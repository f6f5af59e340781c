"""Which pages a command is about. A page's front matter also speaks for the text that the page pulls in."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mkdocs_factcheck.claims.check import wants_sign_off
from mkdocs_factcheck.config.site import markdown_files
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.includes import IncludeResolver
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.project import Project


def with_included(project: Project, pages: Iterable[Page]) -> list[Page]:
    """Each page once, and after them the files that they pull in. Raises SourceError if one is unreadable."""
    named = list(dict.fromkeys(pages))
    return [*named, *map(project.page, _shown_in(project, named))]


def needing_sign_off(project: Project, pages: Iterable[Page]) -> set[Path]:
    marked = list(filter(wants_sign_off, pages))
    return {*(page.file for page in marked), *_shown_in(project, marked)}


def confidential_files(project: Project, pages: Iterable[Page]) -> set[Path]:
    """Any page of the site may pull in one of `pages`, so all of them have a say."""
    in_site = readable_pages(project, project.site.page_files() if project.site.config_file else ())
    marked = [page for page in (*pages, *in_site) if page.options.confidential]
    return {*(page.file for page in marked), *_pulled_in(project, marked)}


def _shown_in(project: Project, pages: Sequence[Page]) -> list[Path]:
    """The other files that readers see in the pages: also those that the config appends to every page."""
    own = {page.file for page in pages}
    appended = [file for file in IncludeResolver(project).auto_appended() if file not in own] if pages else []
    return [*appended, *_pulled_in(project, [*pages, *readable_pages(project, appended)])]


def _pulled_in(project: Project, pages: Sequence[Page]) -> Iterator[Path]:
    finder, queue, seen = IncludeResolver(project), list(pages), {page.file for page in pages}
    for page in queue:
        new = [file for file in dict.fromkeys(finder.includes_of(page).files) if file not in seen]
        seen.update(new)
        queue += readable_pages(project, new)
        yield from new


def unverifiable(project: Project, page: Page) -> list[Span]:
    """Where the page gets text that is in no Markdown file, unless the author has exempted that."""
    silence, unread = Suppressions(page), IncludeResolver(project).includes_of(page).unread
    return [span for span in unread if not silence.covers("claim-unreviewed", span.start)]


def readable_pages(project: Project, files: Iterable[Path]) -> Iterator[Page]:
    for file in files:
        with suppress(SourceError):  # The check reports a file that cannot be read.
            yield project.page(file)


def page_at(project: Project, path: Path | str) -> Page:
    """As in a check, a page that is a link to another is where it really is."""
    return project.page(project.site.link_target(absolute(path)))


def pages_at(project: Project, path: Path | str) -> list[Page]:
    """A file that is named is meant, even if the site leaves it out."""
    if not (folder := absolute(path)).is_dir():
        return [page_at(project, path)]
    published = (file for file in markdown_files(folder) if not project.site.is_unpublished(file))
    return [project.page(file) for file in project.site.without_excluded(published)]
