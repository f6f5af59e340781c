"""`claim-unverified`: verification did not confirm a sentence."""

from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule
from mkdocs_factcheck.rules.claim_refuted import check

RULE = Rule(
    id="claim-unverified",
    level=Level.INFO,
    summary="Verification did not confirm a sentence",
    check=check,
)
