"""Audit the plans listed in the `plans` option as part of a check, with no model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mkdocs_factcheck.config.options import PlanOptions
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import Finding, Level, Outcome, PlanProgress, relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.cache import cache_key
from mkdocs_factcheck.sources.git.diff import Diff, diff_against, head_of

_STATUSES = ("DONE", "CHANGED", "PARTIAL", "NOT DONE", "UNVERIFIABLE")
_ADVICE = "deliver it, or mark it as out of scope in the plan"


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    """Yield each plan's findings and progress. A run on selected pages audits only the plans among them."""
    for options in project.options.plans:
        file = absolute(project.root / options.path)
        if not project.is_partial or any(page.file == file for page in pages):
            yield from _check_plan(project, file, options)


def _check_plan(project: Project, file: Path, options: PlanOptions) -> Iterator[Outcome]:
    project.watched.add(file)
    unchecked_level = Level.WARN if project.options.ci else Level.IGNORE
    page = None
    try:
        page = project.page(file)
        diff = diff_against(project.repository, options.base)
        rows = project.cache.get_or_compute(
            _cache_key(project, file, diff), lambda: _audit(project, file, diff)
        )
    except FactcheckError as error:
        # Another clone may have the base, but a plan that cannot be read fails in all.
        level = unchecked_level if page and isinstance(error, SourceError) else Level.WARN
        problem = f"the plan {relative(file)} was not audited: {error}"
        yield Finding("cannot-check", project.config_span(options.path, "plans"), problem, level=level)
        return
    # The plan need not be a page of the site, so the engine would not see its markers.
    suppressions = Suppressions(page)
    for status, start, end, problem in rows:
        if status in ("DONE", "CHANGED") or suppressions.covers("plan-drift", start):
            continue
        if status != "UNVERIFIABLE":
            yield Finding("plan-drift", page.span(start, end), problem, _ADVICE)
        elif not suppressions.covers("cannot-check", start):
            yield Finding("cannot-check", page.span(start, end), problem, level=unchecked_level)
    statuses = [status for status, *_ in rows]
    yield PlanProgress(file, diff.base, *map(statuses.count, _STATUSES))


def _cache_key(project: Project, file: Path, diff: Diff) -> str:
    """Return a key that covers every input of the audit."""
    inputs = [str(file), project.page(file).source, diff.base, str(diff.start), diff.head]
    inputs += [plan.path for plan in project.options.plans]
    for name, folder in project.related.items():
        inputs += [name, str(folder)]
        try:
            repository = project.repository_named(name)
            inputs += [head_of(repository), str(repository.state)]
        except FactcheckError:
            inputs.append("missing")
    return cache_key("plan", *inputs)


def _audit(project: Project, file: Path, diff: Diff) -> list[list[Any]]:
    """Return each item's status, start, end and message, as plain values that can be cached."""
    # Its many patterns are slow to compile, and most builds have no plan or find the result in the cache.
    from mkdocs_factcheck.plans.audit import audit_page

    rows = []
    for row in audit_page(project, project.page(file), diff).rows:
        item, result = row.item, row.result
        message = f"{result.status}: {item.label} — {result.evidence}"
        rows.append([result.status, item.span.start, item.span.end, message])
    return rows
