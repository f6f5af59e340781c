"""Markers that a build took out of a page, and that no check has seen.

The engine reads files. A plugin may make a page, or add to one, from text that is in none of them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.includes import IncludeResolver
from mkdocs_factcheck.output.tokens import token
from mkdocs_factcheck.output.view import View
from mkdocs_factcheck.pages import Page, TextFile
from mkdocs_factcheck.pages.markers import OPENING
from mkdocs_factcheck.wording import pluralize


def find(view: View, file: Path, text: str, hidden: Iterable[str]) -> Finding | None:
    """The finding, if any, for the page at `file`, which was built from `text` less the `hidden` markers."""
    options = view.project.options
    level = RULES["cannot-check"].level_in(options)
    if (
        not (markers := _unseen(view, file, text, hidden))
        or level is Level.IGNORE
        or _is_silenced(file, text)
    ):
        return None
    return Finding(
        "cannot-check",
        TextFile(file, "").span(0, 0),
        f"{pluralize(len(markers), 'marker')} in generated text went unchecked, "
        f"such as {' '.join(markers[0].split())}",
        "write markers in a page or in a file that it includes, or add this page to `exclude`",
        level=max(level, Level.WARN, key=lambda each: each.weight) if options.ci else level,
    )


def _unseen(view: View, file: Path, text: str, hidden: Iterable[str]) -> list[str]:
    """One of the page's own markers stands for one that was hidden, and a borrowed one for any number."""
    own = Counter(_tokens(view.pages[file]) if file in view.pages else ())
    others: list[str] = []
    for marker in filter(_asks_for_a_check, hidden):
        if own[token(marker)]:
            own[token(marker)] -= 1
        else:
            others.append(marker)
    if not others:
        return []
    borrowed = {each for page in _lenders(view, file, text) for each in _tokens(page)}
    return [marker for marker in others if token(marker) not in borrowed]


def _lenders(view: View, file: Path, text: str) -> list[Page]:
    """The checked files that the page pulls in, or of which it holds a whole copy."""
    words = _squeezed(text)
    copied = [each for each, page in view.pages.items() if page.markers and _squeezed(page.source) in words]
    shown = {
        each
        for top in (file, *copied, *IncludeResolver(view.project).auto_appended())
        for each in view.shown_in(top)
    }
    return [view.pages[each] for each in shown - {file} if each in view.pages]


def _tokens(page: Page) -> Iterator[str]:
    return (token(page.source[each.comment.start : each.comment.end]) for each in page.markers)


def _asks_for_a_check(marker: str) -> bool:
    opening = OPENING.match(marker, len("<!--"))
    return opening is not None and not opening["directive"]


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _is_silenced(file: Path, text: str) -> bool:
    with suppress(SourceError):
        return "cannot-check" in Page.parse(file, text).options.ignore
    return False
