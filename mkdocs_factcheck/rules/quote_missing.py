"""`quote-missing`: a link that highlights words which its page no longer has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.findings import Evidence, Finding, Level, Span
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.page import BARE_URL
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources import documents
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.sources.web.client import WebRequest
from mkdocs_factcheck.values import fold
from mkdocs_factcheck.values.spelling import LETTER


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


def check(context: Context) -> Iterator[Finding]:
    links = [link for page in context.pages if ":~:" in page.source for link in _links(page)]
    if not links:
        return
    context.project.web.prefetch(WebRequest(url) for _, url in links)
    text_of = cache(lambda request: fold(documents.from_response(context.project.web.get(request)).text))
    for span, url in links:
        request = WebRequest(url)
        try:
            text = text_of(request)
        except NotChecked as cause:
            yield Finding("cannot-check", span, f"highlighted quotes went unchecked: {cause}")
            continue
        except SourceError as error:
            context.project.web.forget(request)
            yield Finding(
                "cannot-check", span, f"the quotes from {redact_url(request.url)} went unchecked: {error}"
            )
            continue
        for directive in re.findall(r"(?::~:|&)text=([^&]+)", url[url.index(":~:") :]):
            if not (highlight := _Highlight.parse(directive)).is_in(text):
                yield Finding(
                    "quote-missing",
                    span,
                    f'"{highlight}" is no longer in {redact_url(request.url)}',
                    "see whether the page still says so, and link to its new words",
                    evidence=_nearest(highlight, text, redact_url(request.url)),
                )


def _links(page: Page) -> Iterator[tuple[Span, str]]:
    found = [(page.span(link.start, link.end), link.url) for link in page.layout.links]
    found += [
        (page.prose_span(*bare.span()), bare[0])
        for bare in BARE_URL.finditer(page.masked_prose)
        if not any(
            link.prose_end > link.prose_start for link in page.links_between(bare.start(), bare.start())
        )
    ]
    silence = Suppressions(page)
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


RULE = Rule(
    id="quote-missing",
    level=Level.WARN,
    summary="The quote that a link highlights is gone",
    check=check,
)
