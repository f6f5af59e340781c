"""The option `since`: fail on what a change broke, and list the statements that it may have outdated."""

from collections.abc import Sequence
from dataclasses import replace

from mkdocs_factcheck.engine.since.affected import find_affected
from mkdocs_factcheck.engine.since.change import Change
from mkdocs_factcheck.engine.since.new_findings import raise_new_findings
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level, Report
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

__all__ = ["Change", "compare_with_base", "find_affected"]


def compare_with_base(project: Project, pages: Sequence[Page], report: Report, ref: str) -> Report:
    """Return the report with the findings that are new since the ref at `warn`, and with `affected`.

    If the base cannot be read, the check fails: a pass would suggest that the change broke nothing.
    """
    try:
        change = Change(project, ref)
        findings = raise_new_findings(change, pages, report.findings)
        affected = find_affected(change, pages)
    except SourceError as error:
        problem = f"the changes since `{ref}` were not checked: {error}"
        failure = Finding("cannot-check", project.config_span("since"), problem, level=Level.WARN)
        return replace(report, findings=(*report.findings, failure))
    return replace(report, findings=tuple(findings), affected=tuple(affected))
