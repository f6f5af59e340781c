"""Choose the pages that a command is about. A page's front matter also applies to what the page includes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mkdocs_factcheck.config.site import markdown_files
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.includes import IncludeResolver
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.project import Project


def page_at(project: Project, path: Path | str) -> Page:
    """Return the page at a path. As in `check`, a symbolic link resolves to its target."""
    return project.page(project.site.link_target(absolute(path)))


def pages_at(project: Project, path: Path | str) -> list[Page]:
    """Return the published pages in a folder, or the file that is named, even if the site leaves it out."""
    folder = absolute(path)
    if not folder.is_dir():
        return [page_at(project, path)]
    published = [file for file in markdown_files(folder) if not project.site.is_unpublished(file)]
    return [project.page(file) for file in project.site.without_excluded(published)]


def readable_pages(project: Project, files: Iterable[Path]) -> Iterator[Page]:
    for file in files:
        with suppress(SourceError):  # The check reports a file that cannot be read.
            yield project.page(file)


def with_included(project: Project, pages: Iterable[Page]) -> list[Page]:
    """Return each page once, followed by its includes. Raises SourceError for an unreadable file."""
    unique = list(dict.fromkeys(pages))
    return unique + [project.page(file) for file in _files_shown_in(project, unique)]


def files_needing_sign_off(project: Project, pages: Iterable[Page]) -> set[Path]:
    """Return the pages that are marked `publication_ready`, and every file shown in them."""
    marked = [page for page in pages if page.options.publication_ready]
    return {page.file for page in marked} | set(_files_shown_in(project, marked))


def confidential_files(project: Project, pages: Iterable[Page]) -> set[Path]:
    """Return the confidential files among these pages and the site's, and the files that those include."""
    site_files = project.site.page_files() if project.site.config_file else []
    candidates = [*pages, *readable_pages(project, site_files)]
    marked = [page for page in candidates if page.options.confidential]
    return {page.file for page in marked} | set(_included_files(project, marked))


def unverifiable_spans(project: Project, page: Page) -> list[Span]:
    """Return where the page includes text from outside any Markdown file, unless it is exempt."""
    suppressions = Suppressions(page)
    unread = IncludeResolver(project).includes_of(page).unread
    return [span for span in unread if not suppressions.covers("claim-unreviewed", span.start)]


def _files_shown_in(project: Project, pages: Sequence[Page]) -> list[Path]:
    """Return the files that the pages include, and those that the config appends to every page."""
    if not pages:
        return []
    own_files = {page.file for page in pages}
    appended = [file for file in IncludeResolver(project).auto_appended() if file not in own_files]
    return appended + _included_files(project, [*pages, *readable_pages(project, appended)])


def _included_files(project: Project, pages: Sequence[Page]) -> list[Path]:
    """Return the other files that the pages include, directly or through one another."""
    resolver = IncludeResolver(project)
    seen = {page.file for page in pages}
    included: list[Path] = []
    queue = list(pages)
    for page in queue:  # It grows as includes are found.
        new_files = [file for file in resolver.includes_of(page).files if file not in seen]
        seen.update(new_files)
        included += new_files
        queue += readable_pages(project, new_files)
    return included
