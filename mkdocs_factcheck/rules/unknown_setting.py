"""`unknown-setting`: a key that the project's configuration does not have, or not at that depth."""

from mkdocs_factcheck.comparisons import config_samples, entries
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule

RULE = Rule(
    id="unknown-setting",
    level=Level.INFO,
    summary="The configuration has no such key",
    comparisons=(entries.compare, config_samples.compare),
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
