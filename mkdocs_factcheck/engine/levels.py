"""Give each finding its level, and drop those that are switched off, suppressed or repeated."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.project import Project


def assign_levels(
    project: Project, pages: Sequence[Page], findings: Iterable[Finding]
) -> tuple[Finding, ...]:
    """Return the findings to report, in order of their places."""
    page_by_file = {page.file: page for page in pages}
    suppressions_of = cache(Suppressions)
    kept: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: (finding.span, finding.rule)):
        configured = RULES[finding.rule].level_in(project.options)
        level = max(finding.level, configured, key=lambda level: level.weight)
        if level is Level.IGNORE:
            continue
        page = page_by_file.get(finding.span.file)
        if page and suppressions_of(page).covers(finding.rule, finding.span.start):
            continue
        kept.setdefault(_identity(finding), replace(finding, level=level))
    return tuple(kept.values())


def _identity(finding: Finding) -> object:
    """Return what a finding shares with its repeats. A skipped check is reported once for each cause."""
    if finding.rule == "cannot-check" and finding.level is Level.IGNORE:
        return finding.rule, finding.message
    return finding.rule, finding.message, finding.span
