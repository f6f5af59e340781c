"""A plan and a base in, an audit out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import absolute, read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plans.model import Audit, FileClaim, Plan, Row
from mkdocs_factcheck.plans.places import Place, Places
from mkdocs_factcheck.plans.reading import read_plan
from mkdocs_factcheck.plans.settle import settle
from mkdocs_factcheck.plans.words import WORD
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import Diff, diff_against

Judge = Callable[[list[Row], Places], list[Row]]


def audit_branch(project: Project, file: Path, base: str | None, judge: Judge | None = None) -> Audit:
    """Raises FactcheckError if the audit cannot run. With no judge, not even the cache is written."""
    page = Page.parse(file, read_text(file, limits.PAGE_BYTES))
    audit = audit_page(project, page, diff_against(project.repository, base), judge)
    return replace(audit, notes=(*audit.notes, "Uncommitted work is not audited."))


def _read(page: Page, diff: Diff) -> Plan:
    sides = (diff.after, diff.before)
    plan = read_plan(page, lambda path: any(side.under(path) or path in side.by_name for side in sides))
    if not plan.items:
        ignored = f" but for {plan.ignored:,} that are ignored" if plan.ignored else ""
        raise FactcheckError(
            f"{relative(page.file)} has no items{ignored}; write each as a checkbox or a numbered step"
        )
    return plan


def audit_page(project: Project, page: Page, diff: Diff, judge: Judge | None = None) -> Audit:
    """Raises FactcheckError if the page holds no items."""
    plan = _read(page, diff)
    top = diff.repository.root.resolve()
    own = relative(page.file.resolve(), top)
    plans = {
        own,
        *(relative(absolute(project.root / each.path).resolve(), top) for each in project.options.plans),
    }
    # To enable something is to set it to a value that the plan need not spell.
    words = WORD.findall(f"{page.source} {page.layout.prose} true false")
    places = Places(project, diff, frozenset(words), plans)
    rows = settle(plan.items, places)
    notes = []
    if judge and page.options.confidential:
        notes.append("The plan is marked as confidential, so no model was asked.")
    elif judge:
        rows = judge(rows, places)
    if own in diff.changed:
        how = "edited" if own in diff.before.files or own in diff.origins else "added"
        notes.append(f"The plan itself was {how} within the range, so it may have been fitted to the work.")
    accounted = plans | _accounted(rows, places)
    accounted |= {other for old, new in diff.moves.items() if {old, new} & accounted for other in (old, new)}
    unaccounted = tuple(path for path in diff.changed if path not in accounted)
    return Audit(
        page.file, diff.base, tuple(rows), plan.ignored, unaccounted, own in diff.changed, tuple(notes)
    )


def _accounted(rows: Iterable[Row], places: Places) -> set[str]:
    """The files that an item names, or that gave evidence for one, and the submodules that hold any."""
    files: set[str] = set()
    written: set[str] = set()
    for row in rows:
        files.update(row.proof.files)
        for claim in row.item.all_claims:
            written.update(claim.files)
            if isinstance(claim, FileClaim):
                written.add(claim.path)
    for path in written:
        if isinstance(place := places.find(path), Place) and place.ground is places.home:
            files.update(place.changed)
        else:
            parts = path.split("/")
            files.update("/".join(parts[:depth]) for depth in range(len(parts)))
    return files
