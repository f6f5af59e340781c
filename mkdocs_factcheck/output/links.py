"""Links from the report and from cards to the words of a finding."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from mkdocs_factcheck.files import digest
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.output.anchoring import SourceLocator
from mkdocs_factcheck.output.rendered_html import RenderedHtml
from mkdocs_factcheck.output.view import SiteView

_CONTEXT_WORDS = 3
# An excerpt has these between table cells, and where it leaves something out.
_EXCERPT_BREAK = re.compile(r" \| |…")


def mark_id(span: Span, view: SiteView) -> str:
    """Return the HTML id of the inline mark on a span."""
    file_hash = digest(view.name(span.file))[:4]
    return f"fc-{file_hash}-{span.line}-{span.column}-{span.end - span.start}"


class SpanLinker:
    """Makes the links on the page at the URL `origin`. `html_by_file` has the content of rendered pages."""

    def __init__(self, view: SiteView, origin: str, html_by_file: Mapping[Path, str] | None = None) -> None:
        self._view = view
        self._origin = origin
        self._html_by_file = html_by_file or {}
        self._rendered: dict[Path, RenderedHtml] = {}
        self._locators: dict[Path, SourceLocator] = {}
        self._headings: dict[Path, list[Span]] = {}
        self._heading_ids: dict[Span, str] = {}

    def to_file(self, file: Path) -> str | None:
        """Return the link to the page that shows the file."""
        return self._view.url(file, self._origin)

    def to_span(self, span: Span) -> str | None:
        """Return the link to a span's mark, or on a site with no marks to its words.

        A browser that does not find the words of a text fragment (`#:~:text=`) goes to the id in front of it,
        which is that of the nearest heading.
        """
        url = self.to_file(span.file)
        if url is None:
            return None
        if self._view.has_marks:
            return f"{url}#{mark_id(span, self._view)}"
        fragment = quote(self._heading_id(span)) + self._text_fragment(span)
        return f"{url}#{fragment}" if fragment else url

    def _heading_id(self, span: Span) -> str:
        target = self._heading_above(span) or span  # An included file may have no heading of its own.
        if target not in self._heading_ids:
            self._heading_ids[target] = self._find_heading_id(target) or ""
        return self._heading_ids[target]

    def _heading_above(self, span: Span) -> Span | None:
        page = self._view.pages.get(span.file)
        if page is None:
            return None
        if span.file not in self._headings:
            blocks = [block for block in page.text_blocks if block.kind == "heading"]
            self._headings[span.file] = [page.span(block.start, block.end) for block in blocks]
        headings = self._headings[span.file]
        count_above = bisect_right(headings, span.start, key=lambda heading: heading.start)
        return headings[count_above - 1] if count_above else None

    def _find_heading_id(self, span: Span) -> str | None:
        """Return the id of the heading that holds or precedes the span in the HTML."""
        host = self._view.page_showing(span.file)
        is_readable = span.file in self._view.pages or span.file != host  # A generated page has no file.
        if host is None or host not in self._html_by_file or not is_readable:
            return None
        if host not in self._rendered:
            self._rendered[host] = RenderedHtml(self._html_by_file[host])
        if span.file not in self._locators:
            self._locators[span.file] = SourceLocator(self._view.source(span.file))
        rendered = self._rendered[host]
        offsets = self._locators[span.file].find(span, rendered, is_whole=span.file == host)
        return rendered.heading_id_before(offsets[0]) if offsets else None

    def _text_fragment(self, span: Span) -> str:
        """Return `:~:text=before-,words,-after`, or nothing for a span with no words of its own."""
        excerpt = self._view.excerpt(span)
        if not excerpt or not excerpt.words.strip() or _EXCERPT_BREAK.search(excerpt.words):
            return ""
        before = _EXCERPT_BREAK.split(excerpt.before.removesuffix(" | "))[-1].split()[-_CONTEXT_WORDS:]
        after = _EXCERPT_BREAK.split(excerpt.after.removeprefix(" | "))[0].split()[:_CONTEXT_WORDS]
        terms = [_encode_term(excerpt.words.split())]
        if before:
            terms.insert(0, f"{_encode_term(before)}-")
        if after:
            terms.append(f"-{_encode_term(after)}")
        return f":~:text={','.join(terms)}"


def _encode_term(words: list[str]) -> str:
    """Percent-encode words for a text fragment, in which a dash is syntax too."""
    return quote(" ".join(words), safe="", errors="replace").replace("-", "%2D")
