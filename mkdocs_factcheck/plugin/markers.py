"""Keep markers out of the published pages.

A marker first gives way to a token: a comment too, so the page renders as it does without the plugin, but
one with no pipe that could split a table cell and no braces that a template could run. Tokens are dropped
from the HTML, in a preview only after chips have taken the place of some.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.output.tokens import token, without_tokens
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import Comment
from mkdocs_factcheck.pages.markers import OPENING, may_hold_markers

_Stretch = tuple[int, int]

# This keeps a leading `---` from being read as front matter, which is gone by now.
_PREAMBLE = "\n.\n\n"


class MarkerHider(Extension):
    """As a Markdown extension, it reaches text that no hook sees: snippets, docstrings and excerpts.

    `hidden` gathers the markers that it has taken out.
    """

    def __init__(self) -> None:
        super().__init__()
        self.keeps_tokens = False
        self.hidden: list[str] = []

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_BeforeParsing(self), "factcheck", 31)  # Snippets are pulled in at 32.
        md.postprocessors.register(_AfterRendering(self), "factcheck", 0)  # Raw HTML is put back at 30.

    def in_markdown(self, markdown: str, source: Page | None = None) -> str:
        """The Markdown with a token for each marker. What only looks like one, in code, stays.

        Markdown that no plugin has changed since it was read from `source` needs no second parse.
        """
        if not may_hold_markers(markdown):
            return markdown
        if source and source.source.endswith(markdown):
            lead = len(source.source) - len(markdown)
            return self._replace(markdown, _markers_among(source.layout.comments, markdown, lead))
        return self._replace(markdown, _parsed_markers(markdown))

    def in_html(self, html: str) -> str:
        return self._replace(html, _html_markers(html))

    def in_meta(self, value: Any) -> Any:
        """A value of the front matter, which themes show as the title, the description or the tags."""
        if isinstance(value, str) and may_hold_markers(value):
            return without_tokens(self.in_html(value)).strip()
        if isinstance(value, list):
            return [self.in_meta(each) if isinstance(each, str) else each for each in value]
        return value

    def _replace(self, text: str, markers: Iterable[_Stretch]) -> str:
        pieces: list[str] = []
        done = 0
        for start, end in markers:
            self.hidden.append(text[start:end])
            pieces += text[done:start], token(text[start:end])
            done = end
        return "".join(pieces) + text[done:]


class _BeforeParsing(Preprocessor):
    def __init__(self, hider: MarkerHider) -> None:
        super().__init__()
        self._hider = hider

    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines)
        return self._hider.in_markdown(text).split("\n") if "<!--" in text else lines


class _AfterRendering(Postprocessor):
    def __init__(self, hider: MarkerHider) -> None:
        super().__init__()
        self._hider = hider

    def run(self, text: str) -> str:
        if "!--" not in text:  # This also runs for each heading.
            return text
        text = self._hider.in_html(text)
        return text if self._hider.keeps_tokens else without_tokens(text)


@lru_cache(maxsize=2048)
def _parsed_markers(markdown: str) -> list[_Stretch]:
    from mkdocs_factcheck.pages.blocks import parse

    try:
        comments = parse(_PREAMBLE + markdown).comments
    except SourceError:
        return []  # The engine reports the page, and its markers are still found in the HTML.
    return _markers_among(comments, markdown, len(_PREAMBLE))


def _markers_among(comments: Iterable[Comment], markdown: str, lead: int) -> list[_Stretch]:
    """The comments are those of a text that has `lead` more characters in front."""
    stretches = ((each.start - lead, each.end - lead) for each in comments if each.start >= lead)
    return [(a, b) for a, b in stretches if _opens_marker(markdown, a) and markdown.endswith("-->", a, b)]


def _html_markers(html: str) -> Iterator[_Stretch]:
    end = 0
    while (start := html.find("<!--", end)) >= 0 and (closing := html.find("-->", start + 2)) >= 0:
        end = closing + len("-->")
        if _opens_marker(html, start):
            yield start, end


def _opens_marker(text: str, comment_start: int) -> bool:
    return OPENING.match(text, comment_start + len("<!--")) is not None
