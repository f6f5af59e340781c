"""`wrong-default`: a stated default that differs from the code's."""

from mkdocs_factcheck.comparisons import command_lines, config_samples, entries, symbols
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule

RULE = Rule(
    id="wrong-default",
    level=Level.INFO,
    summary="A stated default differs from the code's",
    comparisons=(entries.compare, command_lines.compare, config_samples.compare, symbols.compare),
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
