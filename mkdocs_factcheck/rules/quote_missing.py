"""`quote-missing`: a link that highlights words which its page no longer has."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from ..errors import NotChecked, SourceError
from ..findings import Evidence, Finding, Span
from ..pages import Page
from ..pages.page import BARE_URL
from ..pages.silence import Silence
from ..project import Project
from ..sources import documents
from ..sources.addresses import shown
from ..sources.web import Request
from ..values import fold
from ..values.spelling import LETTER


@dataclass(frozen=True, slots=True)
class _Highlight:
    """A text fragment: `text=[prefix-,]start[,end][,-suffix]`."""

    prefix: str
    start: str
    end: str
    suffix: str

    @classmethod
    def parse(cls, directive: str) -> "_Highlight":
        terms = directive.split(",")
        prefix = terms.pop(0)[:-1] if terms[1:] and terms[0].endswith("-") else ""
        suffix = terms.pop()[1:] if terms[1:] and terms[-1].startswith("-") else ""
        return cls(*map(unquote, (prefix, terms[0], ",".join(terms[1:]), suffix)))

    def __str__(self) -> str:
        return " … ".join(filter(None, (self.start, self.end)))

    def is_in(self, text: str) -> bool:
        opening = _words(self.prefix, self.start, "" if self.end else self.suffix).search(text)
        return bool(opening and (not self.end or _words(self.end, self.suffix).search(text, opening.end())))


def _words(*terms: str) -> re.Pattern[str]:
    """Browsers match whole words, so `30` is not found in `300`."""
    pattern = " ?".join(re.escape(fold(term)) for term in terms if term.strip())
    boundary = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
    return re.compile(boundary + pattern + boundary)


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    links = [link for page in pages if ":~:" in page.source for link in _links(page)]
    if not links:
        return
    project.web.prefetch(Request(url) for _, url in links)
    text_of = cache(lambda request: fold(documents.from_response(project.web.get(request)).text))
    for span, url in links:
        request = Request(url)
        try:
            text = text_of(request)
        except NotChecked as cause:
            yield Finding("cannot-check", span, f"highlighted quotes went unchecked: {cause}")
            continue
        except SourceError as error:
            project.web.forget(request)
            yield Finding(
                "cannot-check", span, f"the quotes from {shown(request.url)} went unchecked: {error}"
            )
            continue
        for directive in re.findall(r"(?::~:|&)text=([^&]+)", url[url.index(":~:") :]):
            if not (highlight := _Highlight.parse(directive)).is_in(text):
                yield Finding(
                    "quote-missing",
                    span,
                    f'"{highlight}" is no longer in {shown(request.url)}',
                    "see whether the page still says so, and link to its new words",
                    evidence=_nearest(highlight, text, shown(request.url)),
                )


def _links(page: Page) -> Iterator[tuple[Span, str]]:
    found = [(page.span(link.start, link.end), link.url) for link in page.layout.links]
    found += [
        (page.prose_span(*bare.span()), bare[0])
        for bare in BARE_URL.finditer(page.words)
        if not any(link.last > link.first for link in page.links_between(bare.start(), bare.start()))
    ]
    silence = Silence(page)
    for span, url in found:
        if re.match(r"https?://[^#]*#.*?:~:.*?text=", url) and not silence.covers(
            "quote-missing", span.start
        ):
            yield span, url


def _nearest(highlight: _Highlight, text: str, url: str) -> tuple[Evidence, ...]:
    """What now follows the longest opening of the quote that the page still has."""
    words = fold(highlight.start).split()[:12]
    for length in range(len(words), 1, -1):
        if (start := text.find(" ".join(words[:length]))) >= 0:
            return (Evidence(url, text[start : start + len(highlight.start) + 40], "nearest"),)
    return ()
