"""Open the web pages and files that are quoted as evidence. A quote must appear in our own copy."""

import mimetypes
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mkdocs_factcheck.claims.archive import SourceArchive
from mkdocs_factcheck.claims.records import EvidenceItem, timestamp
from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.files import read_bytes
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources import documents
from mkdocs_factcheck.sources.web.messages import WebRequest
from mkdocs_factcheck.values import find_phrase, fold

# Fewer bytes, such as "yes" or "2019", occur in almost any page.
_MIN_QUOTE_BYTES = 8
_THOUSANDS_SEPARATOR = re.compile(r"\d,\d{3}")
_ELLIPSIS = re.compile(r"\s\[?(?:\.\.\.|…)\]?\s")
_CUT_OFF_WORD = re.compile(r"(?<!\S)\S*(?:\.\.\.|…)$")
_NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|none|cannot|without|except)\b|n't\b")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)")
_URL_SCHEME = re.compile(r"^https?://(?:www\.)?")
_URL_ENDING = re.compile(r"(?:/index|/README)?(?:\.html)?/?$")


def require_quotable(quote: str) -> None:
    """Raise SourceError if the quote is too short to be evidence."""
    if len(fold(quote).encode()) < _MIN_QUOTE_BYTES:
        raise SourceError("the quote is too short to show anything")


@dataclass(frozen=True)
class QuotedSource:
    """A fetched page or a file. `url` is where the redirects ended, or `file:` and a path."""

    url: str
    data: bytes = field(repr=False)
    content_type: str
    accessed_at: str

    @property
    def is_web(self) -> bool:
        return self.url.startswith(("http://", "https://"))

    @cached_property
    def text(self) -> str:
        """The visible text. Raises SourceError if the source is not text, or is only a holding page."""
        document = documents.from_bytes(self.data, self.content_type, self.url.partition("?")[0])
        if self.is_web:
            document.refuse_holding_page(self.url)
        return document.text

    def confirm(self, quote: str) -> str:
        """Return the quote, less any cut-off last word. Raises SourceError if the source lacks it.

        The API's own citations join several passages with ` ... `, and may end in a word that is cut off.
        """
        require_quotable(quote)
        if self._find(quote, 0):
            return quote
        quote = _CUT_OFF_WORD.sub("", quote.strip()).strip()
        position = 0
        for passage in _ELLIPSIS.split(quote):
            require_quotable(passage)
            found = self._find(passage, position)
            if found is None:
                raise SourceError("the quote is not in the source")
            start, end = found
            if position and _omits_negation(self._folded_text[position:start]):
                raise SourceError("the quote leaves out a negation")
            position = end
        return quote

    def save_as_evidence(self, archive: SourceArchive, **fields: Any) -> EvidenceItem:
        """Save the source, and return its record. `fields` are those of an EvidenceItem."""
        saved = archive.save(self.data, self.content_type, self.accessed_at)
        return EvidenceItem(url=self.url, saved=saved, private=not self.is_web, **fields)

    @cached_property
    def _folded_text(self) -> str:
        return fold(self.text)

    def _find(self, passage: str, position: int) -> tuple[int, int] | None:
        """Return the passage's first whole match from `position` on: `500` is not in `1,500`."""
        text, words = self._folded_text, fold(passage)
        if words not in text:
            return None
        for start, end in find_phrase(text, words):
            ends_within_number = _THOUSANDS_SEPARATOR.match(text, end - 1)
            starts_within_number = start > 1 and _THOUSANDS_SEPARATOR.match(text, start - 2)
            if start >= position and not ends_within_number and not starts_within_number:
                return start, end
        return None


def _omits_negation(gap: str) -> bool:
    """Whether the words left out between two passages negate the sentence of either."""
    sentences = _SENTENCE_END.split(gap)
    return bool(_NEGATION.search(sentences[0]) or _NEGATION.search(sentences[-1]))


def open_file_source(project: Project, file: Path) -> QuotedSource:
    """Read a file as a source. One outside the project keeps only its name, to hide the editor's paths."""
    name = relative(file, project.root) if file.is_relative_to(project.root) else file.name
    content_type = mimetypes.guess_type(file.name)[0] or "text/plain"
    return QuotedSource(f"file:{name}", read_bytes(file), content_type, timestamp(project.now))


class SourceOpener:
    """Opens each source once. URLs get the same limits as in pages; a file must be among `files`."""

    def __init__(self, project: Project, files: Mapping[str, QuotedSource] | None = None) -> None:
        self._project = project
        self._source_by_url = dict(files or {})

    def prefetch(self, urls: Iterable[str]) -> None:
        self._project.web.prefetch(WebRequest(url) for url in urls if url not in self._source_by_url)

    def open(self, url: str, page_file: Path) -> QuotedSource:
        """Return a source for a page's claims. Raises SourceError if it is the published page itself."""
        if url not in self._source_by_url:
            self._source_by_url[url] = self._fetch(url)
        source = self._source_by_url[url]
        if _published_url(self._project, page_file) in (_normalize_url(url), _normalize_url(source.url)):
            raise SourceError("it is the page that is being verified")
        return source

    def _fetch(self, url: str) -> QuotedSource:
        try:
            response = self._project.web.get(WebRequest(url))
        except NotChecked as reason:
            raise SourceError(str(reason)) from None
        fetched_at = timestamp(response.fetched_at)
        return QuotedSource(response.url, response.body, response.content_type, fetched_at)


def _published_url(project: Project, page_file: Path) -> str | None:
    """Return the page's normalized public URL, or None if the config does not determine it."""
    site = project.site
    site_url = str((site.settings or {}).get("site_url") or "")
    if not site_url or not site.docs_dir or not page_file.is_relative_to(site.docs_dir):
        return None
    path = relative(page_file.with_suffix(""), site.docs_dir)
    return _normalize_url(f"{site_url.rstrip('/')}/{path}")


def _normalize_url(url: str) -> str:
    """Strip the scheme, `www.`, query, fragment and index ending, so that a page's URLs compare equal."""
    without_query = re.split("[?#]", url)[0]
    return _URL_ENDING.sub("", _URL_SCHEME.sub("", without_query))
