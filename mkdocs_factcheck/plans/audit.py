"""Audit a plan against a diff."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.text_search.source_text import WORD
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import absolute, read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plans.judge import PlanJudge
from mkdocs_factcheck.plans.model import Audit, AuditRow, FileChange
from mkdocs_factcheck.plans.parse.items import read_plan
from mkdocs_factcheck.plans.paths import folders_of
from mkdocs_factcheck.plans.verify.items import verify_items
from mkdocs_factcheck.plans.verify.locations import DiffPath, PathLocator
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import Diff, diff_against


def audit_branch(project: Project, file: Path, base: str | None, judge: PlanJudge | None = None) -> Audit:
    """Audit `base...HEAD`. Raises FactcheckError if that cannot be done. Only a judge writes to the cache."""
    page = Page.parse(file, read_text(file, limits.PAGE_BYTES))
    audit = audit_page(project, page, diff_against(project.repository, base), judge)
    return replace(audit, notes=(*audit.notes, "Uncommitted work is not audited."))


def audit_page(project: Project, page: Page, diff: Diff, judge: PlanJudge | None = None) -> Audit:
    """Audit a parsed plan against a diff. Raises FactcheckError if it has no items."""
    commits = (diff.after, diff.before)
    plan = read_plan(page, lambda path: any(files.under(path) or path in files.by_name for files in commits))
    if not plan.items:
        ignored = f" except {plan.ignored:,} that are ignored" if plan.ignored else ""
        advice = "write each as a checkbox or a numbered step"
        raise FactcheckError(f"{relative(page.file)} has no items{ignored}; {advice}")

    root = diff.repository.root.resolve()
    own_path = relative(page.file.resolve(), root)
    other_plans = [absolute(project.root / other.path) for other in project.options.plans]
    plans = {own_path, *(relative(file.resolve(), root) for file in other_plans)}
    # "Enable `x`" means `x = true`, so those values are searched for even if the plan never writes them.
    words = frozenset(WORD.findall(f"{page.source} {page.layout.prose} true false"))
    locator = PathLocator(project, diff, words, plans)
    rows = verify_items(plan.items, locator)

    notes = []
    if judge and page.options.confidential:
        notes.append("The plan is marked as confidential, so no model was asked.")
    elif judge:
        rows = judge.review(rows, locator.main_index)
        notes += judge.notes
    is_edited = own_path in diff.changed
    if is_edited:
        how = "edited" if own_path in diff.before.files or own_path in diff.origins else "added"
        notes.append(f"The plan itself was {how} within the range, so it may have been fitted to the work.")
    accounted = plans | _files_accounted_for(rows, locator)
    for old, new in diff.moves.items():
        if old in accounted or new in accounted:
            accounted |= {old, new}
    unaccounted = tuple(path for path in diff.changed if path not in accounted)
    return Audit(page.file, diff.base, tuple(rows), plan.ignored, unaccounted, is_edited, tuple(notes))


def _files_accounted_for(rows: Iterable[AuditRow], locator: PathLocator) -> set[str]:
    """Return the files that an item names or that gave evidence for one, and their enclosing submodules."""
    files: set[str] = set()
    named: set[str] = set()
    for row in rows:
        files.update(row.result.files)
        for change in row.item.all_changes:
            named.update(change.files)
            if isinstance(change, FileChange):
                named.add(change.path)
    for path in named:
        location = locator.find(path)
        if isinstance(location, DiffPath) and location.index is locator.main_index:
            files.update(location.changed)
        else:
            files.update(folder.rstrip("/") for folder in folders_of(path))
    return files
