"""`unknown-option`: a flag or subcommand that the project's command does not have."""

from mkdocs_factcheck.comparisons import command_lines, entries
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule

RULE = Rule(
    id="unknown-option",
    level=Level.INFO,
    summary="The command has no such flag or subcommand",
    comparisons=(entries.compare, command_lines.compare),
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
