"""The steps of a check, from files to a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from mkdocs_factcheck.engine import accepted
from mkdocs_factcheck.engine.cited import without_cited_values
from mkdocs_factcheck.engine.coverage import with_coverage
from mkdocs_factcheck.engine.levels import assign_levels
from mkdocs_factcheck.engine.loading import load_pages
from mkdocs_factcheck.engine.runner import run_rules
from mkdocs_factcheck.engine.since import compare_with_base
from mkdocs_factcheck.findings import (
    Confirmation,
    Contents,
    FactResult,
    Finding,
    Outcome,
    PlanProgress,
    Report,
    Support,
)
from mkdocs_factcheck.project import Project

T = TypeVar("T")


def run(project: Project, files: Sequence[Path], *, drafts: bool = False, coverage: bool = False) -> Report:
    """Check the files. `drafts` includes a blog's drafts, and `coverage` counts the values with no source."""
    loaded = load_pages(project, files, drafts=drafts)
    pages = loaded.pages
    outcomes = [*loaded.problems, *run_rules(project, pages)]
    facts = _of_type(FactResult, outcomes)
    citations = [span for fact in facts for span in fact.citations]
    findings = assign_levels(project, pages, without_cited_values(_of_type(Finding, outcomes), citations))
    new_findings, accepted_findings = accepted.split(project, pages, findings)
    contents = [
        Contents(page.file, includes.files, includes.unread) for page, includes in loaded.includes.items()
    ]
    report = Report(
        pages=len(pages),
        findings=new_findings,
        facts=facts,
        supports=_of_type(Support, outcomes),
        plans=_of_type(PlanProgress, outcomes),
        accepted=accepted_findings,
        contents=tuple(contents),
        confirmations=tuple(dict.fromkeys(_of_type(Confirmation, outcomes))),
    )
    if project.options.since:
        report = compare_with_base(project, pages, report, project.options.since)
    if coverage:
        return with_coverage(project, report)
    return report


def _of_type(kind: type[T], outcomes: Sequence[Outcome]) -> tuple[T, ...]:
    return tuple(outcome for outcome in outcomes if isinstance(outcome, kind))
