"""The sources of quotes. A quote counts once our own copy of its source has it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mkdocs_factcheck.claims.archive import Archive, content_type_of
from mkdocs_factcheck.claims.records import Exhibit, stamp
from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.files import read_bytes
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources import documents, holding_pages
from mkdocs_factcheck.sources.web.client import WebRequest
from mkdocs_factcheck.values import find_phrase, fold

# Fewer bytes, such as "yes" or "2019", stand in almost any page.
_SHORTEST_QUOTE = 8
_MORE_DIGITS = re.compile(r"\d,\d{3}")


@dataclass(frozen=True)
class Source:
    """A fetched page or a file. `url` is where the redirects ended, or `file:` and a path."""

    url: str
    data: bytes = field(repr=False)
    content_type: str
    accessed_at: str

    @property
    def is_web(self) -> bool:
        return self.url.startswith(("http://", "https://"))

    @cached_property
    def document(self) -> documents.Document:
        """Raises SourceError if readers would see no text, or only a stand-in for the page."""
        document = documents.from_bytes(self.data, self.content_type, self.url.partition("?")[0])
        if self.is_web:
            holding_pages.refuse(document, self.url)
        return document

    @cached_property
    def _folded(self) -> str:
        return fold(self.document.text)

    def confirm(self, quote: str) -> None:
        """Raises SourceError unless the quote stands whole in the source: `3.1` is not in `3.10`."""
        text, words = self._folded, fold(quote)
        if len(words.encode()) < _SHORTEST_QUOTE:
            raise SourceError("the quote is too short to show anything")
        for start, end in find_phrase(text, words) if words in text else ():
            if not (_MORE_DIGITS.match(text, end - 1) or (start > 1 and _MORE_DIGITS.match(text, start - 2))):
                return
        raise SourceError("the quote is not in the source")

    def exhibit(self, archive: Archive, **fields: Any) -> Exhibit:
        """Save the source, and describe it as evidence. `fields` are those of an Exhibit."""
        saved = archive.keep(self.data, self.content_type, self.accessed_at)
        return Exhibit(url=self.url, saved=saved, private=not self.is_web, **fields)


def file_source(project: Project, file: Path) -> Source:
    """A file outside the project goes by its name alone: its path tells of the editor's machine."""
    name = relative(file, project.root) if file.is_relative_to(project.root) else file.name
    return Source(f"file:{name}", read_bytes(file), content_type_of(file), stamp(project.now))


class Sources:
    """Opens each source once. A URL has the reach of one written in a page; a file must be among `files`."""

    def __init__(self, project: Project, files: Mapping[str, Source] | None = None) -> None:
        self._project, self._opened = project, dict(files or {})

    def prefetch(self, urls: Iterable[str]) -> None:
        self._project.web.prefetch(WebRequest(url) for url in urls if url not in self._opened)

    def open(self, url: str, page: Path) -> Source:
        """A source for the claims of `page`, which is no evidence for itself."""
        source = self._fetch(url)
        if _published_url(self._project, page) in (_bare(url), _bare(source.url)):
            raise SourceError("it is the page that is being verified")
        return source

    def _fetch(self, url: str) -> Source:
        if url not in self._opened:
            try:
                response = self._project.web.get(WebRequest(url))
            except NotChecked as reason:
                raise SourceError(str(reason)) from None
            time = stamp(response.fetched_at)
            self._opened[url] = Source(response.url, response.body, response.content_type, time)
        return self._opened[url]


def _published_url(project: Project, file: Path) -> str | None:
    """Where readers find a page, without its ending."""
    site = project.site
    home = str((site.settings or {}).get("site_url") or "")
    if not home or not site.docs_dir or not file.is_relative_to(site.docs_dir):
        return None
    return _bare(f"{home.rstrip('/')}/{relative(file.with_suffix(''), site.docs_dir)}")


def _bare(url: str) -> str:
    return re.sub(r"^https?://(?:www\.)?|(?:/index|/README)?(?:\.html)?/?$", "", re.split("[?#]", url)[0])
