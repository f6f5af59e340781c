"""Keep markers out of the published pages.

A marker is first replaced with a token. That is a comment too, so the page renders as it does without the
plugin, but it has no pipe that could split a table cell and no braces that a template could run. Tokens are
then removed from the HTML; on a page with inline marks, only after chips have been put in their places.
"""

from collections.abc import Iterable, Iterator, MutableMapping
from functools import lru_cache
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.output.rendered_html import Offsets
from mkdocs_factcheck.output.tokens import token, without_tokens
from mkdocs_factcheck.pages import Comment, Page
from mkdocs_factcheck.pages.blocks import parse
from mkdocs_factcheck.pages.markers import OPENING, may_hold_markers

# The front matter is gone by now. This keeps a leading `---` from being read as more of it.
_PREAMBLE = "\n.\n\n"
_AFTER_SNIPPETS = 31  # They are included at priority 32.
_AFTER_RAW_HTML = 0  # It is put back at priority 30.


class MarkerHider(Extension):
    """Replaces markers with tokens, and removes the tokens from the HTML.

    As a Markdown extension, it reaches text that no hook sees: snippets, docstrings and excerpts.

    Attributes:
        keeps_tokens: Leave the tokens in the HTML, for the chips of inline marks.
        hidden: The markers that it has taken out.
    """

    def __init__(self) -> None:
        super().__init__()
        self.keeps_tokens = False
        self.hidden: list[str] = []

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(HidingPreprocessor(self), "factcheck", _AFTER_SNIPPETS)
        md.postprocessors.register(_HidingPostprocessor(self), "factcheck", _AFTER_RAW_HTML)

    def hide_in_markdown(self, markdown: str, source: Page | None = None) -> str:
        """Return the Markdown with a token for each marker. Marker syntax inside code is left alone.

        Markdown that no plugin has changed since it was read from `source` needs no second parse.
        """
        if not may_hold_markers(markdown):
            return markdown
        if source and source.source.endswith(markdown):
            front_matter_length = len(source.source) - len(markdown)
            markers = _markers_among(source.layout.comments, markdown, front_matter_length)
        else:
            markers = _find_in_markdown(markdown)
        return self._replace_with_tokens(markdown, markers)

    def hide_in_html(self, html: str) -> str:
        """Return the HTML with a token for each marker."""
        return self._replace_with_tokens(html, _find_in_html(html))

    def remove_from_meta(self, meta: MutableMapping[str, Any]) -> None:
        """Remove the markers from front matter, which themes show as the title, description and tags."""
        for key, value in meta.items():
            if isinstance(value, list):
                meta[key] = [self._without_markers(item) for item in value]
            else:
                meta[key] = self._without_markers(value)

    def _without_markers(self, value: object) -> object:
        if isinstance(value, str) and may_hold_markers(value):
            return without_tokens(self.hide_in_html(value)).strip()
        return value

    def _replace_with_tokens(self, text: str, markers: Iterable[Offsets]) -> str:
        pieces = []
        position = 0
        for start, end in markers:
            marker = text[start:end]
            self.hidden.append(marker)
            pieces += [text[position:start], token(marker)]
            position = end
        pieces.append(text[position:])
        return "".join(pieces)


class HidingPreprocessor(Preprocessor):
    """Replaces the markers in the Markdown with tokens."""

    def __init__(self, hider: MarkerHider) -> None:
        super().__init__()
        self._hider = hider

    def run(self, lines: list[str]) -> list[str]:
        return self._hider.hide_in_markdown("\n".join(lines)).split("\n")


class _HidingPostprocessor(Postprocessor):
    """Hides the markers that still reached the HTML, and removes the tokens."""

    def __init__(self, hider: MarkerHider) -> None:
        super().__init__()
        self._hider = hider

    def run(self, text: str) -> str:
        html = self._hider.hide_in_html(text)
        if self._hider.keeps_tokens:
            return html
        return without_tokens(html)


@lru_cache(maxsize=2048)
def _find_in_markdown(markdown: str) -> list[Offsets]:
    try:
        comments = parse(_PREAMBLE + markdown).comments
    except SourceError:
        return []  # The engine reports the page, and its markers are still found in the HTML.
    return _markers_among(comments, markdown, len(_PREAMBLE))


def _markers_among(comments: Iterable[Comment], markdown: str, shift: int) -> list[Offsets]:
    """Return the offsets in `markdown` of the comments that are markers.

    The comments were parsed from a text with `shift` extra characters before `markdown`.
    """
    markers = []
    for comment in comments:
        start, end = comment.start - shift, comment.end - shift
        if start >= 0 and _opens_marker(markdown, start) and markdown.endswith("-->", start, end):
            markers.append((start, end))
    return markers


def _find_in_html(html: str) -> Iterator[Offsets]:
    start = html.find("<!--")
    while start >= 0:
        closing = html.find("-->", start + len("<!"))  # `<!-->` is a whole comment.
        if closing < 0:
            return
        end = closing + len("-->")
        if _opens_marker(html, start):
            yield start, end
        start = html.find("<!--", end)


def _opens_marker(text: str, comment_start: int) -> bool:
    return OPENING.match(text, comment_start + len("<!--")) is not None
