"""Which pages a command is about. A page's front matter also speaks for the text that the page pulls in."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import SourceError
from ..includes import Finder
from ..pages import Page
from ..project import Project
from ..site import absolute, markdown_files
from .check import wants_sign_off


def with_included(project: Project, pages: Iterable[Page]) -> list[Page]:
    """Each page once, and after them the files that they pull in."""
    finder, found = Finder(project), list(dict.fromkeys(pages))
    seen = {page.file for page in found}
    for page in found:
        new = [file for file in dict.fromkeys(finder.pulled_by(page).files) if file not in seen]
        seen.update(new)
        found += readable_pages(project, new)
    return found


def needing_sign_off(project: Project, pages: Iterable[Page]) -> set[Path]:
    return {page.file for page in with_included(project, filter(wants_sign_off, pages))}


def confidential_files(project: Project, pages: Iterable[Page]) -> set[Path]:
    """Any page of the site may pull in one of `pages`, so all of them have a say."""
    in_site = readable_pages(project, project.site.page_files() if project.site.config_file else ())
    marked = (page for page in (*pages, *in_site) if page.options.confidential)
    return {page.file for page in with_included(project, marked)}


def readable_pages(project: Project, files: Iterable[Path]) -> Iterator[Page]:
    for file in files:
        with suppress(SourceError):  # The check reports a file that cannot be read.
            yield project.page(file)


def page_at(project: Project, path: Path | str) -> Page:
    """As in a check, a page that is a link to another is where it really is."""
    file = absolute(path)
    return project.page(file.resolve() if file.is_symlink() else file)


def pages_at(project: Project, path: Path | str) -> list[Page]:
    """A file that is named is meant, even if the site leaves it out."""
    if not (folder := absolute(path)).is_dir():
        return [page_at(project, path)]
    published = (file for file in markdown_files(folder) if not project.site.leaves_out(file))
    return [project.page(file) for file in project.site.without_excluded(published)]
