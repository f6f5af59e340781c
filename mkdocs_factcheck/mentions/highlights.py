"""Find links that highlight words in the page they point to, by a text fragment such as `#:~:text=words`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.page import BARE_URL
from mkdocs_factcheck.text.words import remove_accents
from mkdocs_factcheck.values import fold
from mkdocs_factcheck.values.spelling import LETTER

_DIRECTIVES_FOLLOW = ":~:"
_URL_WITH_HIGHLIGHT = re.compile(r"https?://[^#]*#.*?:~:.*?text=")
_TEXT_DIRECTIVE = re.compile(r"(?::~:|&)text=([^&]+)")
# Browsers match whole words, as Unicode defines them: `30` is not found in `300`, `30.5` or `1,30`.
_OUTSIDE_WORD = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
_OUTSIDE_NUMBER = r"(?!(?<=\d)[.,]\d)(?!(?<=\d[.,])\d)"
_OUTSIDE_CONTRACTION = r"(?!(?<=[a-z])'[a-z])(?!(?<=[a-z]')[a-z])"
_WORD_BOUNDARY = _OUTSIDE_WORD + _OUTSIDE_NUMBER + _OUTSIDE_CONTRACTION


@dataclass(frozen=True, slots=True)
class Highlight:
    """The terms of a text directive: `text=[prefix-,]start[,end][,-suffix]`."""

    prefix: str
    start: str
    end: str
    suffix: str

    def __str__(self) -> str:
        return " … ".join(term for term in (self.start, self.end) if term)

    def is_in(self, text: str) -> bool:
        """Return whether a browser would find it in a text that `searchable` returned."""
        if not self.end:
            return _adjacent(self.prefix, self.start, self.suffix).search(text) is not None
        opening = _adjacent(self.prefix, self.start).search(text)
        return (
            opening is not None and _adjacent(self.end, self.suffix).search(text, opening.end()) is not None
        )


@dataclass(frozen=True, slots=True)
class HighlightLink:
    span: Span
    url: str

    @property
    def highlights(self) -> list[Highlight]:
        directives = _TEXT_DIRECTIVE.findall(self.url, self.url.index(_DIRECTIVES_FOLLOW))
        return [_parse_directive(directive) for directive in directives]


def find_highlight_links(page: Page) -> Iterator[HighlightLink]:
    """Yield the links and bare addresses that have a text fragment."""
    if _DIRECTIVES_FOLLOW not in page.source:
        return
    for link in page.layout.links:
        if _URL_WITH_HIGHLIGHT.match(link.url):
            yield HighlightLink(page.span(link.start, link.end), link.url)
    for address in BARE_URL.finditer(page.masked_prose):
        links_here = page.links_between(address.start(), address.start())
        is_link_text = any(link.prose_end > link.prose_start for link in links_here)
        if _URL_WITH_HIGHLIGHT.match(address[0]) and not is_link_text:
            yield HighlightLink(page.prose_span(address.start(), address.end()), address[0])


def searchable(text: str) -> str:
    """Return the text without the differences that browsers ignore when they look for a highlight."""
    return remove_accents(fold(text))


def _parse_directive(directive: str) -> Highlight:
    terms = directive.split(",")
    prefix = suffix = ""
    if len(terms) > 1 and terms[0].endswith("-"):
        prefix = terms.pop(0).removesuffix("-")
    if len(terms) > 1 and terms[-1].startswith("-"):
        suffix = terms.pop().removeprefix("-")
    end = ",".join(terms[1:])
    return Highlight(unquote(prefix), unquote(terms[0]), unquote(end), unquote(suffix))


def _adjacent(*terms: str) -> re.Pattern[str]:
    """Return a pattern for the terms one after the other, as whole words."""
    words = " ?".join(re.escape(searchable(term)) for term in terms if term.strip())
    return re.compile(_WORD_BOUNDARY + words + _WORD_BOUNDARY)
