"""Not built yet."""

from ..pages import Page
from ..project import Project


def notes(project: Project, page: Page) -> list[str]:
    """The dated notes that the editor chose to show at the foot of the page, as plain text."""
    return []
