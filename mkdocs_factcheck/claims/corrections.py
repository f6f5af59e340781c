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
    """The dated notes that the editor chose to show, oldest first, as plain text."""
    try:
        corrections = ledger.corrections(page) if (ledger := _ledger(project)) else ()
    except FactcheckError:  # The check reports it.
        return []
    return [correction.note for correction in corrections if correction.shown]


@lru_cache(maxsize=1)
def _ledger(project: Project) -> Ledger | None:
    """A build asks about each of its pages, and looks at the disk once."""
    if not has_ledger(project):
        return None
    from mkdocs_factcheck.claims.ledger import ledger_of

    return ledger_of(project)
