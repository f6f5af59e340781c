"""The report as annotations of GitHub Actions."""

from pathlib import Path

from mkdocs_factcheck.findings import Finding, Level, Report, relative
from mkdocs_factcheck.output.grouping import most_severe_first
from mkdocs_factcheck.output.summary import summarize
from mkdocs_factcheck.output.text import printable, public_lines

_COMMANDS = {Level.ERROR: "error", Level.WARN: "warning", Level.INFO: "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})
_SHOWN_PER_LEVEL = 10


def render(report: Report, repository: Path) -> str:
    """Return a workflow command for each finding, the failing ones first, and then the summary."""
    lines = [_annotation(finding, repository) for finding in most_severe_first(report.findings)]
    if any(count > _SHOWN_PER_LEVEL for count in report.counts.values()):
        lines.append(
            f"GitHub shows only {_SHOWN_PER_LEVEL} annotations of each level. "
            "This log has all, and `--format markdown` lists them for a job summary."
        )
    lines.append(summarize(report))
    return "\n".join(lines)


def _annotation(finding: Finding, repository: Path) -> str:
    properties = {"file": relative(finding.span.file, repository), "line": finding.line}
    if finding.line == finding.end_line:  # GitHub refuses columns on several lines.
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties |= {"endLine": finding.end_line, "title": finding.rule}
    listed = ",".join(f"{key}={_escape_property(value)}" for key, value in properties.items())
    message = "\n".join(public_lines(finding)).translate(_MESSAGE_ESCAPES)
    return f"::{_COMMANDS[finding.level]} {listed}::{message}"


def _escape_property(value: object) -> str:
    return printable(str(value)).translate(_PROPERTY_ESCAPES)
