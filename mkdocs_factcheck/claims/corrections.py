"""The notes at the foot of a corrected page."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from mkdocs_factcheck.claims.check import has_ledger
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

if TYPE_CHECKING:
    from mkdocs_factcheck.claims.ledger import Ledger


def notes(project: Project, page: Page) -> list[str]:
    """Return the dated notes that the editor chose to show, oldest first, as plain text."""
    ledger = _open_ledger(project)
    if ledger is None:
        return []
    try:
        corrections = ledger.corrections(page)
    except FactcheckError:  # The check reports a file that cannot be read.
        return []
    return [correction.note for correction in corrections if correction.shown]


@lru_cache(maxsize=1)
def _open_ledger(project: Project) -> Ledger | None:
    """Return the project's ledger, if it has one. It is cached because a build asks for every page."""
    if not has_ledger(project):
        return None
    # Most sites have no ledger, and importing its models would slow down each of their builds.
    from mkdocs_factcheck.claims.ledger import committed_ledger

    return committed_ledger(project)
