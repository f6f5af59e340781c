"""`unknown-name`: an environment variable, or another name, that the code does not have."""

from mkdocs_factcheck.comparisons import entries, strings, variables
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule

RULE = Rule(
    id="unknown-name",
    level=Level.INFO,
    summary="The code has no such environment variable or name",
    comparisons=(entries.compare, variables.compare, strings.compare),
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
