"""The notes at the foot of a corrected page."""

from ..errors import FactcheckError
from ..pages import Page
from ..project import Project
from .check import has_ledger


def notes(project: Project, page: Page) -> list[str]:
    """The dated notes that the editor chose to show, oldest first, as plain text."""
    if not has_ledger(project):
        return []
    from .ledger import ledger_of

    try:
        stored = ledger_of(project).stored(page)
    except FactcheckError:  # The check reports it.
        return []
    return [correction.note for correction in stored.corrections if correction.shown] if stored else []
