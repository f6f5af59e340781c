"""What a page's front matter says also holds for the text that the page pulls in."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import SourceError
from ..includes import Finder
from ..pages import Page
from ..project import Project
from .check import wants_sign_off


def with_included(project: Project, pages: Iterable[Page]) -> list[Page]:
    """Each page once, and after them the files that they pull in."""
    finder, found = Finder(project), list(dict.fromkeys(pages))
    seen = {page.file for page in found}
    for page in found:
        for file in finder.pulled_by(page).files:
            with suppress(SourceError):  # The check reports a file that cannot be read.
                found += [] if file in seen else [project.page(file)]
            seen.add(file)
    return found


def needing_sign_off(project: Project, pages: Iterable[Page]) -> set[Path]:
    return {page.file for page in with_included(project, filter(wants_sign_off, pages))}


def confidential_files(project: Project, pages: Iterable[Page]) -> set[Path]:
    """Any page of the site may pull in one of `pages`, so all of them have a say."""
    candidates = list(pages)
    for file in project.site.page_files() if project.site.config_file else ():
        with suppress(SourceError):
            candidates.append(project.page(file))
    return {
        page.file
        for page in with_included(project, (page for page in candidates if page.options.confidential))
    }
