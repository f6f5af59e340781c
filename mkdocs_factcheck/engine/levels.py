"""Give each finding its level, and drop those that are switched off, suppressed or repeated."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from mkdocs_factcheck.config.options import Options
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
    reference_pages: set[Path] = set()
    for reference in project.options.references:
        reference_pages.update(project.site.reference_pages(reference))
    kept: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: (finding.span, finding.rule)):
        level = _level_of(finding, project.options, is_on_reference=finding.span.file in reference_pages)
        if level is Level.IGNORE:
            continue
        page = page_by_file.get(finding.span.file)
        if page and suppressions_of(page).covers(finding.rule, finding.span.start):
            continue
        kept.setdefault(_identity(finding), replace(finding, level=level))
    return tuple(kept.values())


def _level_of(finding: Finding, options: Options, *, is_on_reference: bool) -> Level:
    """Return the highest of the rule's level, the finding's own, and that of a reference page."""
    rule = RULES[finding.rule]
    levels = [finding.level, rule.level_in(options)]
    if is_on_reference and rule.fails_on_references and not options.ignores(rule.id):
        levels.append(Level.WARN)
    return max(levels, key=lambda level: level.weight)


def _identity(finding: Finding) -> object:
    """Return the key that detects duplicate findings. A skipped check is reported once for each cause."""
    if finding.rule == "cannot-check" and finding.level is Level.IGNORE:
        return finding.rule, finding.message
    return finding.rule, finding.message, finding.span
