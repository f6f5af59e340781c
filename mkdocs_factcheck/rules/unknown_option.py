"""`unknown-option`: a flag or subcommand that the project's command does not have."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import command_lines, entries
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Outcome]:
    return context.compared("unknown-option", entries.compare, command_lines.compare)


RULE = Rule(
    id="unknown-option",
    level=Level.INFO,
    summary="The command has no such flag or subcommand",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
