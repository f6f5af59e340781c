"""`unknown-name`: an environment variable, or another name, that the code does not have."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import command_lines, config_samples, entries, strings, symbols, variables
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.rules import Context, Rule


def check_strings(context: Context) -> Iterator[Finding]:
    """Yield the misspelt words that no other comparison reports."""
    for finding in context.outcomes_of(strings.compare):
        if not isinstance(finding, Finding) or finding.rule != RULE.id:
            continue
        if not context.is_known_name(finding) and not _has_better_finding(context, finding):
            yield finding


def _has_better_finding(context: Context, finding: Finding) -> bool:
    """Whether a comparison that knows what kind of name it is reports it too."""
    span = finding.span
    for comparison in (entries, variables, command_lines, config_samples, symbols):
        for other in context.outcomes_of(comparison.compare):
            is_report = isinstance(other, Finding) and other.rule != "cannot-check"
            if is_report and (other.span.file, other.span.end) == (span.file, span.end):
                return True
    return False


RULE = Rule(
    id="unknown-name",
    level=Level.INFO,
    summary="The code has no such environment variable or name",
    check=check_strings,
    comparisons=(entries.compare, variables.compare),
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
