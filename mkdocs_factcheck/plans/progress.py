"""An audit, as the findings of a build."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkdocs_factcheck.config.options import PlanOptions
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.findings import Finding, Level, Outcome, PlanProgress, relative
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.plans.model import Standing
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.cache import cache_key
from mkdocs_factcheck.sources.git.diff import Diff, diff_against, head_of

_ADVICE = "deliver it, or mark it as out of scope in the plan"


def outcomes(project: Project, file: Path, options: PlanOptions) -> Iterator[Outcome]:
    project.watched.add(file)
    floor = Level.WARN if project.options.ci else Level.IGNORE
    level = Level.WARN  # The author asked for this check, and no other clone would find the plan.
    try:
        page, level = project.page(file), floor
        diff = diff_against(project.repository, options.base)
        rows = project.cache.get_or_compute(_key(project, file, diff), lambda: _rows(project, file, diff))
    except FactcheckError as error:
        level = level if isinstance(error, SourceError) else Level.WARN
        problem = f"the plan {relative(file)} was not audited: {error}"
        yield Finding("cannot-check", project.config_span(options.path, "plans"), problem, level=level)
        return
    silence, standings = Suppressions(page), [Standing(row[0]) for row in rows]
    for standing, (_, start, end, label, evidence) in zip(standings, rows, strict=True):
        finding = Finding("plan-drift", page.span(start, end), f"{standing}: {label} — {evidence}", _ADVICE)
        if standing is Standing.UNVERIFIABLE:
            finding = replace(finding, rule="cannot-check", advice="", level=floor)
        # The plan need not be a page of the site, and one that is exempt from drift cannot fail by doubt.
        if not standing.is_delivered and not any(
            silence.covers(rule, start) for rule in ("plan-drift", finding.rule)
        ):
            yield finding
    yield PlanProgress(file, diff.base, *map(standings.count, Standing))


def _key(project: Project, file: Path, diff: Diff) -> str:
    """All that an audit depends on."""
    related = []
    for name, folder in project.related.items():
        try:
            related.append(
                f"{name} {folder} {head_of(repository := project.repository_named(name))} {repository.state}"
            )
        except FactcheckError:
            related.append(f"{name} {folder}")
    plans = [each.path for each in project.options.plans]
    return cache_key(
        "plan", str(file), project.page(file).source, diff.base, str(diff.start), diff.head, *plans, *related
    )


def _rows(project: Project, file: Path, diff: Diff) -> list[list[Any]]:
    from mkdocs_factcheck.plans.audit import audit_page  # A rebuild finds the rows in the cache.

    rows = audit_page(project, project.page(file), diff).rows
    return [
        [row.proof.standing, row.item.span.start, row.item.span.end, row.item.label, row.proof.evidence]
        for row in rows
    ]
