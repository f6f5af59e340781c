"""`fact-drift`: a fact's source no longer matches its baseline."""

from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule
from mkdocs_factcheck.rules.fact_mismatch import check

RULE = Rule(
    id="fact-drift",
    level=Level.WARN,
    summary="A fact's source no longer matches its baseline",
    check=check,
    fixable=True,
    acceptable=False,
)
