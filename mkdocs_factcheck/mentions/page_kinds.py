"""What kind of page this is: one about today's code, or a record of the past."""

import re
from contextlib import suppress
from datetime import date

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.pages import Block, Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.values import read_date

_CHANGELOG = re.compile(
    r"\b(?:change ?logs?|release (?:notes?|history)|version history|what'?s ?new)\b"
    r"|(?:^|/)(?:changes|history|news|releases)(?:/|$)"
)
_RECORD = re.compile(
    r"\b(?:blogs?|announc\w+|upgrad(?:e|es|ing)|migrat(?:e|ing|ion)|breaking changes|deprecations)\b"
    r"|(?:^|/) ?(?:posts|archived?|adrs?|decisions|proposals|rfcs?|plans(?=/)|specs(?=/)|legacy|migrations"
    r"|post ?mortems?|retros?|retrospectives?|v\d[\d.x]*)(?:/|$)"
)
_PAST_SECTION = re.compile(
    r"\b(?:change ?log|release notes|what'?s new|(?:upgrad|migrat)\w+ (?:from|to|guide|notes)"
    r"|breaking changes|deprecated|removed|legacy|(?:older|previous|earlier) (?:versions|releases))\b"
    r"|^(?:\w+ )?v?\d+\.(?:x|\d+\.[\dx])|^(?:version |v)\d|\b(?:before|prior to|until) (?:version )?v?\d"
)


def _spaced(text: str) -> str:
    return re.sub(r"[-_]", " ", text.lower().replace("’", "'"))


def place(project: Project, page: Page) -> str:
    """The page's path in the docs, or else in the project, as lower-case words with no extension."""
    path = page.file.as_posix()
    homes = (project.site.docs_dir, project.root, project.repository.root)
    prefixes = (f"{home.as_posix()}/" for home in homes if home)
    inside = next(
        (path.removeprefix(prefix) for prefix in prefixes if path.startswith(prefix)), page.file.name
    )
    return _spaced(inside.rpartition(".")[0])


def title(page: Page) -> str:
    first = next((block for block in page.layout.blocks[:10] if block.kind == "heading"), None)
    return page.layout.prose[first.prose_start : first.prose_end] if first and first.label == "#" else ""


def written_on(page: Page) -> date | None:
    """The date in the front matter or the file's name, as blog posts have it."""
    given = page.meta.get("date")
    text = str(given.get("created") if isinstance(given, dict) else given)
    for written in (read_date(text), read_date(page.file.stem[:10]), read_date(page.file.parent.name[:10])):
        if written and written.day and written.days:
            return written.days[0]
    return None


def is_changelog(project: Project, page: Page) -> bool:
    return bool(_CHANGELOG.search(place(project, page)) or _CHANGELOG.search(_spaced(title(page))))


def describes_past(project: Project, page: Page, block: Block) -> bool:
    """Whether the block is in a changelog, a post, a migration guide or the like, or in such a section."""
    return bool(
        is_changelog(project, page)
        or _RECORD.search(place(project, page))
        or written_on(page)
        or any(_PAST_SECTION.search(_spaced(heading)) for heading in page.headings_above(block))
    )


def is_generated(project: Project, page: Page) -> bool:
    """Whether git ignores the page, which makes it a copy of something written elsewhere."""
    repository = project.repository
    with suppress(SourceError, ValueError):
        return History(repository, project.root).is_tracked and repository.ignores(page.file)
    return False
