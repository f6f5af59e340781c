"""`claim-unreviewed`: a claim in a page ready to publish is not approved."""

from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule
from mkdocs_factcheck.rules.claim_refuted import check

RULE = Rule(
    id="claim-unreviewed",
    level=Level.WARN,
    summary="A claim in a page ready to publish is not approved",
    check=check,
    acceptable=False,
)
