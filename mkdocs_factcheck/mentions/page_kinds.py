"""Distinguish pages about today's code from records of the past, and from generated copies."""

import re
from datetime import date
from functools import lru_cache
from weakref import WeakKeyDictionary

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.pages import Block, Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.values import read_date

# These patterns read paths and titles in lower case, with spaces for `-` and `_`.
_CHANGELOG = re.compile(
    r"""
      \b (?: change\ ?logs? | release\ (?:notes?|history) | version\ history | what'?s\ ?new ) \b
    | (?:^|/) (?: changes | history | news | releases ) (?:/|$)
    """,
    re.VERBOSE,
)
_RECORD_PATH = re.compile(
    r"""
      \b (?: blogs? | announc\w+ | upgrad(?:e|es|ing) | migrat(?:e|ing|ion)
           | breaking\ changes | deprecations ) \b
    | (?:^|/) \ ?                                          # The whole name of a file or a folder
      (?: posts | archived? | adrs? | decisions | proposals | rfcs? | legacy
        | (?: plans | specs | enhancements ) (?=/)
        | migrations | post\ ?mortems? | retros? | retrospectives? | v\d[\d.x]* )
      (?:/|$)
    """,
    re.VERBOSE,
)
_PAST_HEADING = re.compile(
    r"""
      \b (?: change\ ?log | release\ notes | what'?s\ new | breaking\ changes | deprecated | removed | legacy
           | (?:upgrad|migrat)\w+\ (?:from|to|guide|notes)
           | (?:older|previous|earlier)\ (?:versions|releases) ) \b
    | ^ (?:\w+\ )? v?\d+ \. (?: x | \d+\.[\dx] )           # "Acme 2.x", "1.4.0"
    | ^ (?:version\ |v) \d
    | \b (?:before|prior\ to|until) \ (?:version\ )? v?\d
    """,
    re.VERBOSE,
)
_ISO_DATE_LENGTH = len("2026-01-31")
# A page's title may follow a logo, badges or a notice.
_BLOCKS_BEFORE_TITLE = 10

# The engine asks about a page once for each finding on it.
_is_record: WeakKeyDictionary[Page, bool] = WeakKeyDictionary()
_is_generated: WeakKeyDictionary[Page, bool] = WeakKeyDictionary()


def describes_past(project: Project, page: Page, block: Block) -> bool:
    """Return whether the block is in a changelog, a post, a migration guide or a section of that kind."""
    if page not in _is_record:
        has_record_path = _RECORD_PATH.search(path_words(project, page)) is not None
        _is_record[page] = has_record_path or is_changelog(project, page) or written_on(page) is not None
    return _is_record[page] or any(_is_past_heading(heading) for heading in page.headings_above(block))


def is_generated(project: Project, page: Page) -> bool:
    """Return whether git ignores the page, which makes it a copy of something written elsewhere."""
    if page not in _is_generated:
        _is_generated[page] = _is_ignored_by_git(project, page)
    return _is_generated[page]


def is_changelog(project: Project, page: Page) -> bool:
    """Return whether the page's path or title calls it a changelog."""
    return any(_CHANGELOG.search(text) for text in (path_words(project, page), _normalize(_title(page))))


def written_on(page: Page) -> date | None:
    """Return the date in the front matter, or in the name of the file or its folder, as posts have it."""
    front_matter_date = page.meta.get("date")
    if isinstance(front_matter_date, dict):
        front_matter_date = front_matter_date.get("created")
    return (
        _read_day(str(front_matter_date))
        or date_in_name(page.file.stem)
        or date_in_name(page.file.parent.name)
    )


def date_in_name(name: str) -> date | None:
    """Return the day with which a name such as `2026-01-31-launch` starts."""
    return _read_day(name[:_ISO_DATE_LENGTH])


def path_words(project: Project, page: Page) -> str:
    """Return the page's path in the docs, or else in the project, as lower-case words with no extension."""
    path = page.file.as_posix()
    inner_path = page.file.name
    for folder in (project.site.docs_dir, project.root, project.repository.root):
        if folder and path.startswith(f"{folder.as_posix()}/"):
            inner_path = path.removeprefix(f"{folder.as_posix()}/")
            break
    return _normalize(inner_path.rpartition(".")[0])


def _read_day(text: str) -> date | None:
    written = read_date(text)
    if written and written.day and written.days:
        return written.days[0]
    return None


def _title(page: Page) -> str:
    headings = [block for block in page.layout.blocks[:_BLOCKS_BEFORE_TITLE] if block.kind == "heading"]
    if not headings or headings[0].label != "#":
        return ""
    return page.text_of(headings[0])


@lru_cache(maxsize=1024)
def _is_past_heading(heading: str) -> bool:
    return _PAST_HEADING.search(_normalize(heading)) is not None


def _is_ignored_by_git(project: Project, page: Page) -> bool:
    repository = project.repository
    try:
        return repository.ignores(page.file) and History(repository, project.root).is_tracked
    except (SourceError, ValueError):  # There is no repository, or the page is outside it.
        return False


def _normalize(text: str) -> str:
    return re.sub(r"[-_]", " ", text.lower().replace("’", "'"))
