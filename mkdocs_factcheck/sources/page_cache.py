"""Parsed pages. Each file is read once in a run, and its layout is cached by its text."""

import json
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from mkdocs_factcheck import limits, parallel
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.pages import Page, blocks
from mkdocs_factcheck.pages.layout import Layout
from mkdocs_factcheck.sources.cache import Cache, cache_key
from mkdocs_factcheck.sources.decoding import read_text_cached


class PageCache:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._pages: dict[Path, Page | SourceError] = {}
        # Layouts stay JSON until a rule looks at the page.
        self._layout_json: dict[Path, str] = {}

    def __contains__(self, file: Path) -> bool:
        return file in self._pages

    def page(self, file: Path) -> Page:
        """Return the page. Raises SourceError if it cannot be read."""
        self.load([file])
        page = self._pages[file]
        if isinstance(page, SourceError):
            raise page
        return page

    def load(self, files: Iterable[Path]) -> None:
        """Read the files, and parse together those that the cache does not have."""
        unparsed: list[Page] = []
        for file in files:
            if file in self._pages:
                continue
            try:
                source = read_text_cached(file, limits.PAGE_BYTES, self._cache)
            except SourceError as error:
                self._pages[file] = error
                continue
            page = Page(file, source, partial(self._decode_layout, file))
            self._pages[file] = page
            cached = self._cache.get_json(_layout_key(page))
            if cached:
                self._layout_json[file] = cached
            else:
                unparsed.append(page)
        if unparsed:
            self._parse_and_store(unparsed)

    def _decode_layout(self, file: Path) -> Layout:
        return Layout.from_json(json.loads(self._layout_json[file]))

    def _parse_and_store(self, pages: Sequence[Page]) -> None:
        self._cache.close()  # A database connection must not cross a fork.
        size = sum(len(page.source) for page in pages)
        results = parallel.map_in_processes(_parse_to_json, pages, characters=size)
        with self._cache.transaction():
            for page, result in zip(pages, results, strict=True):
                if isinstance(result, SourceError):
                    self._pages[page.file] = result
                else:
                    self._layout_json[page.file] = result
                    self._cache.set_json(_layout_key(page), result)


def _parse_to_json(page: Page) -> str | SourceError:
    try:
        layout = blocks.parse(page.source)
    except SourceError as error:
        return error
    return json.dumps(layout.to_json(), separators=(",", ":"))


def _layout_key(page: Page) -> str:
    return cache_key("page", page.fingerprint)
