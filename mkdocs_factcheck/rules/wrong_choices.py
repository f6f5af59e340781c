"""`wrong-choices`: a value that is not allowed, or a closed list that differs from the code's."""

from mkdocs_factcheck.comparisons import command_lines, config_samples, entries, strings
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule

RULE = Rule(
    id="wrong-choices",
    level=Level.INFO,
    summary="A value is not allowed, or a list of values differs from the code's",
    comparisons=(entries.compare, command_lines.compare, config_samples.compare, strings.compare),
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
