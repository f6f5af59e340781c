"""Report the markers that a build took out of a page, and that no check has seen.

The engine reads files. A plugin may make a page, or add to one, from text that is in none of them.
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.includes import IncludeResolver
from mkdocs_factcheck.output.tokens import token
from mkdocs_factcheck.output.view import SiteView
from mkdocs_factcheck.pages import Page, TextFile
from mkdocs_factcheck.pages.front_matter import front_matter
from mkdocs_factcheck.pages.markers import OPENING
from mkdocs_factcheck.wording import pluralize

_COMMENT = re.compile(r"<!--.{0,1000}?-->")


def find_unchecked(view: SiteView, file: Path, text: str, hidden: Iterable[str]) -> Finding | None:
    """Return the finding, if any, for the page at `file`, built from `text` without the `hidden` markers."""
    options = view.project.options
    level = RULES["cannot-check"].level_in(options)
    markers = _unchecked_markers(view, file, text, hidden)
    if not markers or level is Level.IGNORE or _is_silenced(file, text):
        return None
    if options.ci and not level.fails:
        level = Level.WARN
    count = pluralize(len(markers), "marker")
    return Finding(
        "cannot-check",
        TextFile(file, "").span(0, 0),
        f"{count} in generated text went unchecked, such as {_collapse_spaces(markers[0])}",
        "write markers in a page or in a file that it includes, or add this page to `exclude`",
        level=level,
    )


def _unchecked_markers(view: SiteView, file: Path, text: str, hidden: Iterable[str]) -> list[str]:
    """Return the hidden markers that no checked file accounts for.

    A marker of the page itself accounts for one hidden marker. That of an included file accounts for any
    number, since a file can be included many times.
    """
    own_tokens: Counter[str] = Counter()
    if file in view.pages:
        own_page = view.pages[file]
        own_tokens = Counter(_tokens_of(own_page)) | Counter(_tokens_in_front_matter(own_page))
    foreign = []
    for marker in filter(_asks_for_a_check, hidden):
        if own_tokens[token(marker)]:
            own_tokens[token(marker)] -= 1
        else:
            foreign.append(marker)
    if not foreign:
        return []

    included_tokens = set()
    for page in _checked_pages_within(view, file, text):
        included_tokens.update(_tokens_of(page))
    return [marker for marker in foreign if token(marker) not in included_tokens]


def _checked_pages_within(view: SiteView, file: Path, text: str) -> list[Page]:
    """Return the other checked files that the page includes, or of which it holds a whole copy."""
    words = _collapse_spaces(text)
    with_markers = [page for page in view.pages.values() if page.markers]
    copied = [page.file for page in with_markers if _collapse_spaces(page.source) in words]
    on_every_page = IncludeResolver(view.project).auto_appended()
    shown = set()
    for outer in (file, *copied, *on_every_page):
        shown.update(view.files_shown_by(outer))
    return [page for page in with_markers if page.file in shown and page.file != file]


def _tokens_of(page: Page) -> list[str]:
    return [token(page.source[marker.comment.start : marker.comment.end]) for marker in page.markers]


def _tokens_in_front_matter(page: Page) -> list[str]:
    """Return the tokens of the comments in the front matter, whose markers the engine already reports."""
    comments = _COMMENT.findall(page.source, 0, front_matter(page.source).end)
    return [token(comment) for comment in comments]


def _asks_for_a_check(marker: str) -> bool:
    """Whether the marker needs checking, unlike a directive such as `factcheck: ignore`."""
    opening = OPENING.match(marker, len("<!--"))
    return opening is not None and not opening["directive"]


def _collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def _is_silenced(file: Path, text: str) -> bool:
    """Whether the front matter of the generated text switches `cannot-check` off."""
    try:
        return "cannot-check" in Page.parse(file, text).options.ignore
    except SourceError:
        return False
