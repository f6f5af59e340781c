"""`fact-error`: a fact's source could not be read, or holds no such value."""

from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule
from mkdocs_factcheck.rules.fact_mismatch import check

RULE = Rule(
    id="fact-error",
    level=Level.WARN,
    summary="A fact's source could not be read, or holds no such value",
    check=check,
    acceptable=False,
    reads_repository=True,
)
