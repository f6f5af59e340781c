"""`quote-missing`: a link that highlights words which its page no longer has."""

from collections.abc import Iterator

from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.findings import Evidence, Finding, Level
from mkdocs_factcheck.mentions.highlights import Highlight, HighlightLink, find_highlight_links, searchable
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources import documents
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.sources.web.messages import WebRequest

_WORDS_OF_OPENING = 12
_CHARACTERS_AFTER_QUOTE = 40


def check(context: Context) -> Iterator[Finding]:
    links: list[HighlightLink] = []
    for page in context.pages:
        links += _links_to_fetch(page)
    if not links:
        return

    web = context.project.web
    web.prefetch(WebRequest(link.url) for link in links)
    texts: dict[WebRequest, str] = {}
    for link in links:
        request = WebRequest(link.url)
        shown_url = redact_url(request.url)
        try:
            if request not in texts:
                texts[request] = searchable(documents.from_response(web.get(request)).text)
        except NotChecked as cause:
            yield Finding("cannot-check", link.span, f"highlighted quotes went unchecked: {cause}")
        except SourceError as error:
            web.forget(request)
            yield Finding("cannot-check", link.span, f"the quotes from {shown_url} went unchecked: {error}")
        else:
            yield from _missing_quotes(link, texts[request], shown_url)


def _links_to_fetch(page: Page) -> list[HighlightLink]:
    """Return the page's links with highlights. One that the author silenced is not even fetched."""
    links = list(find_highlight_links(page))
    if not links:
        return []
    suppressions = Suppressions(page)
    return [link for link in links if not suppressions.covers("quote-missing", link.span.start)]


def _missing_quotes(link: HighlightLink, text: str, shown_url: str) -> Iterator[Finding]:
    for highlight in link.highlights:
        if not highlight.is_in(text):
            yield Finding(
                "quote-missing",
                link.span,
                f'"{highlight}" is no longer in {shown_url}',
                "see whether the page still says so, and link to its new words",
                evidence=_nearest(highlight, text, shown_url),
            )


def _nearest(highlight: Highlight, text: str, shown_url: str) -> tuple[Evidence, ...]:
    """Quote the page from the longest prefix of the highlight that it still has."""
    words = searchable(highlight.start).split()[:_WORDS_OF_OPENING]
    for length in range(len(words), 1, -1):
        start = text.find(" ".join(words[:length]))
        if start >= 0:
            end = start + len(highlight.start) + _CHARACTERS_AFTER_QUOTE
            return (Evidence(shown_url, text[start:end], "nearest"),)
    return ()


RULE = Rule(
    id="quote-missing",
    level=Level.WARN,
    summary="The quote that a link highlights is gone",
    check=check,
)
