"""Choose the files to check, and load them together with the files that they include."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs_factcheck.config.config_file import CONFIG_NAMES
from mkdocs_factcheck.config.site import MARKDOWN, Site, markdown_files
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.facts.citing import pages_citing
from mkdocs_factcheck.files import absolute, read_text
from mkdocs_factcheck.findings import Finding, Level, relative
from mkdocs_factcheck.includes import IncludeResolver, Includes
from mkdocs_factcheck.pages import Page, TextFile
from mkdocs_factcheck.pages.markers import may_hold_markers
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import join_some

# Files of these types are read as Markdown when they are named on the command line.
_OTHER_PROSE = (".mdx", ".qmd", ".rmd", ".rst", ".text", ".txt")


@dataclass
class LoadedPages:
    """The pages that could be read, each with what it includes, and findings about those that could not."""

    includes: dict[Page, Includes] = field(default_factory=dict)
    problems: list[Finding] = field(default_factory=list)

    @property
    def pages(self) -> list[Page]:
        return list(self.includes)


def select_files(site: Site, paths: Iterable[Path | str] = ()) -> list[Path]:
    """Return the pages at these paths, or with no paths all pages of the site."""
    named = [absolute(path) for path in paths]
    if not named:
        if site.config_file is None:
            raise FactcheckError("there is no mkdocs.yml here; give one with -f, or name the files to check")
        return site.page_files()
    if len(named) == 1 and named[0].name in CONFIG_NAMES:
        raise FactcheckError(f"{relative(named[0])} is a config, not a page; give it with -f")

    files: list[Path] = []
    for path in named:
        if not path.exists():
            raise FactcheckError(f"{relative(path)} does not exist")
        if path.is_dir():
            files.extend(markdown_files(path))
        else:
            files.append(path)
    return site.without_excluded(file for file in files if not site.is_unpublished(file))


def load_pages(project: Project, files: Iterable[Path], *, drafts: bool = False) -> LoadedPages:
    """Load the files and all that they include. A blog's drafts are skipped unless `drafts` is set."""
    if not project.is_partial:
        return _load(project, [*files, *IncludeResolver(project).auto_appended()], drafts=drafts)
    problems: list[Finding] = []
    loaded = _load(project, _with_citing_pages(project, list(files), problems), drafts=drafts)
    loaded.problems += problems
    return loaded


def _load(project: Project, files: Iterable[Path], *, drafts: bool = False) -> LoadedPages:
    resolver = IncludeResolver(project)
    loaded = LoadedPages()
    queue = list(dict.fromkeys(files))
    queued = set(queue)
    project.page_cache.load(queue)

    draft_folders = [] if drafts else _draft_folders(project.site)
    for file in queue:  # It grows as includes are found.
        try:
            page = project.page(file)
        except SourceError as error:
            loaded.problems.append(_unreadable(file, error))
            continue
        if _is_draft(page, draft_folders):
            continue
        includes = resolver.includes_of(page)
        loaded.includes[page] = includes
        loaded.problems += includes.refused
        queue += [included for included in includes.files if included not in queued]
        queued.update(includes.files)
    return loaded


def _with_citing_pages(project: Project, files: list[Path], problems: list[Finding]) -> list[Path]:
    """Replace each source file among the files with the pages that cite it or are its reference."""
    sources = [file for file in files if file.suffix.lower() not in MARKDOWN]
    if not sources:
        return files
    site = project.site
    pages = _load(project, site.page_files()).pages if site.config_file else []
    citing = pages_citing(project, pages, sources)
    for reference in project.options.references:
        if not set(sources).isdisjoint(site.glob(reference.source)):
            citing += site.reference_pages(reference)
    code = [file for file in sources if not _is_page(file)]
    if code and not citing:
        problem = f"no page cites {join_some(map(relative, code))}, so nothing was checked for it"
        advice = "run `check` with no paths, or with --since"
        problems.append(Finding("cannot-check", TextFile(code[0], "").span(0, 0), problem, advice))
    return [file for file in files if file not in code] + citing


def _is_page(file: Path) -> bool:
    """Whether a file is checked as a page: it is prose, or it has markers, as a template may."""
    if file.suffix.lower() in (*MARKDOWN, *_OTHER_PROSE):
        return True
    try:
        return may_hold_markers(read_text(file))
    except SourceError:
        return False


def _unreadable(file: Path, error: SourceError) -> Finding:
    """Return the finding for an unreadable page. It fails the check, since the page may have markers."""
    top_of_file = TextFile(file, "").span(0, 0)
    return Finding("cannot-check", top_of_file, f"the page was not checked: {error}", level=Level.WARN)


def _is_draft(page: Page, draft_folders: list[Path]) -> bool:
    is_post = any(page.file.is_relative_to(folder) for folder in draft_folders)
    return is_post and page.meta.get("draft") is True


def _draft_folders(site: Site) -> list[Path]:
    """Return the folders in which Material's blog does not publish a post that says `draft: true`."""
    folders = []
    for plugin in ("blog", "material/blog"):
        blog = site.plugin(plugin)
        if blog is None or blog.get("draft"):
            continue
        blog_dir = str(blog.get("blog_dir", "blog"))
        post_dir = str(blog.get("post_dir", "{blog}/posts")).replace("{blog}", blog_dir)
        folders.append(absolute((site.docs_dir or site.root) / post_dir))
    return folders
