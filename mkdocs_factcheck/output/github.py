"""The report as annotations of GitHub Actions."""

from pathlib import Path

from mkdocs_factcheck.findings import Finding, Level, Report, relative
from mkdocs_factcheck.output.text import printable, public_lines, summarize

_COMMANDS = {Level.ERROR: "error", Level.WARN: "warning", Level.INFO: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report, repository: Path) -> str:
    return "\n".join([*(_annotation(finding, repository) for finding in report.findings), summarize(report)])


def _annotation(finding: Finding, repository: Path) -> str:
    properties = {"file": relative(finding.span.file, repository), "line": finding.line}
    if finding.line == finding.end_line:  # GitHub refuses columns on several lines.
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties |= {"endLine": finding.end_line, "title": finding.rule}
    listed = ",".join(
        f"{key}={printable(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items()
    )
    message = "\n".join(public_lines(finding)).translate(_IN_MESSAGE)
    return f"::{_COMMANDS[finding.level]} {listed}::{message}"
