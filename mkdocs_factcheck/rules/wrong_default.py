"""`wrong-default`: a stated default that differs from the code's."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import command_lines, entries
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Outcome]:
    return context.compared("wrong-default", entries.compare, command_lines.compare)


RULE = Rule(
    id="wrong-default",
    level=Level.INFO,
    summary="A stated default differs from the code's",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
