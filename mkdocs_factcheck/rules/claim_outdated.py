"""`claim-outdated`: the lines of code that a verdict quotes have changed."""

from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule
from mkdocs_factcheck.rules.claim_refuted import check

RULE = Rule(
    id="claim-outdated",
    level=Level.INFO,
    summary="The code that a verdict rests on has changed",
    check=check,
)
