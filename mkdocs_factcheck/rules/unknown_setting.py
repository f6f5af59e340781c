"""`unknown-setting`: a key that the project's configuration does not have, or not at that depth."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import config_samples, entries
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Outcome]:
    return context.compared("unknown-setting", entries.compare, config_samples.compare)


RULE = Rule(
    id="unknown-setting",
    level=Level.INFO,
    summary="The configuration has no such key",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
