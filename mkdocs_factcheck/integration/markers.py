"""Keep markers out of the published pages.

A marker first gives way to a token: a comment too, so the page renders as it does without the plugin, but
one with no pipe that could split a table cell and no braces that a template could run. Tokens are dropped
from the HTML, in a preview only after chips have taken the place of some.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from ..errors import SourceError
from ..output.tokens import token, without_tokens
from ..pages.markers import OPENING

_COMMENT = re.compile("<!--")
_Stretch = tuple[int, int]


def hide_markers(markdown: str) -> str:
    """The Markdown with a token for each marker. What only looks like one, in code, stays."""
    if any(OPENING.match(markdown, comment.end()) for comment in _COMMENT.finditer(markdown)):
        return _replace(markdown, _in_markdown)
    return markdown


@lru_cache(maxsize=2048)
def _in_markdown(markdown: str) -> list[_Stretch]:
    from ..pages.blocks import parse

    try:
        # The line above keeps a leading `---` from being read as front matter, which is gone by now.
        comments = parse(f"\n.\n\n{markdown}").comments
    except SourceError:
        return []  # The engine reports the page, and its markers are still found in the HTML.
    stretches = ((comment.start - 4, comment.end - 4) for comment in comments)
    return [(a, b) for a, b in stretches if OPENING.match(markdown, a + 4) and markdown.endswith("-->", a, b)]


def _in_html(html: str) -> Iterator[_Stretch]:
    end = 0
    while (start := html.find("<!--", end)) >= 0 and (end := html.find("-->", start + 2) + 3) >= 3:
        if OPENING.match(html, start + 4):
            yield start, end


def _replace(text: str, find: Callable[[str], Iterator[_Stretch] | list[_Stretch]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in find(text):
        pieces += text[done:start], token(text[start:end])
        done = end
    return "".join(pieces) + text[done:]


class HideMarkers(Extension):
    """Does the same for text that no hook sees: snippets, docstrings and the excerpts of a blog."""

    def __init__(self) -> None:
        super().__init__()
        self.keeps_tokens = False

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_BeforeParsing(md), "factcheck", 31)  # Snippets are pulled in at 32.
        md.postprocessors.register(_AfterRendering(self), "factcheck", 0)  # Raw HTML is put back at 30.


class _BeforeParsing(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return hide_markers("\n".join(lines)).split("\n")


class _AfterRendering(Postprocessor):
    def __init__(self, extension: HideMarkers) -> None:
        super().__init__()
        self._extension = extension

    def run(self, text: str) -> str:
        text = _replace(text, _in_html)
        return text if self._extension.keeps_tokens else without_tokens(text)
