"""`fact-new`: a web fact has no baseline."""

from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule
from mkdocs_factcheck.rules.fact_mismatch import check

RULE = Rule(
    id="fact-new",
    level=Level.WARN,
    summary="A web fact has no baseline",
    check=check,
    acceptable=False,
)
