"""`unknown-name`: an environment variable that the code does not read."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import entries, variables
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Outcome]:
    return context.compared("unknown-name", entries.compare, variables.compare)


RULE = Rule(
    id="unknown-name",
    level=Level.INFO,
    summary="The code has no such environment variable",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
