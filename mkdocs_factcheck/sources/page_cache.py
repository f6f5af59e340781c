"""Parsed pages: each file is read once in a run, and each text is parsed once for good."""

import json
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from mkdocs_factcheck import limits, parallel
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import Layout
from mkdocs_factcheck.sources.cache import Cache, cache_key


class PageCache:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._pages: dict[Path, Page | SourceError] = {}
        # JSON is decoded only when a rule looks at the page.
        self._layouts: dict[Path, Layout | str] = {}

    def __contains__(self, file: Path) -> bool:
        return file in self._pages

    def page(self, file: Path) -> Page:
        """Raises SourceError if the page cannot be read."""
        self.load([file])
        if isinstance(page := self._pages[file], SourceError):
            raise page
        return page

    def load(self, files: Iterable[Path]) -> None:
        """Read the files, and parse together those that the cache does not have."""
        unparsed: list[Page] = []
        for file in (file for file in files if file not in self._pages):
            try:
                page = Page(file, read_text(file, limits.PAGE_BYTES), partial(self._layout, file))
            except SourceError as error:
                self._pages[file] = error
                continue
            self._pages[file] = page
            if known := self._cache.get_json(_key(page)):
                self._layouts[file] = known
            else:
                unparsed.append(page)
        if unparsed:
            self._parse(unparsed)

    def _layout(self, file: Path) -> Layout:
        layout = self._layouts[file]
        return Layout.from_json(json.loads(layout)) if isinstance(layout, str) else layout

    def _parse(self, pages: Sequence[Page]) -> None:
        from mkdocs_factcheck.pages.blocks import (
            parse,  # With every page in the cache, markdown-it is never imported.
        )

        def as_json(page: Page) -> str | SourceError:
            try:
                layout = self._layouts[page.file] = parse(page.source)
            except SourceError as error:
                return error
            return json.dumps(layout.to_json(), separators=(",", ":"), check_circular=False)

        self._cache.close()  # A connection must not cross a fork.
        results = parallel.map_in_processes(
            as_json, pages, characters=sum(len(page.source) for page in pages)
        )
        with self._cache.transaction():
            for page, result in zip(pages, results, strict=True):
                if isinstance(result, SourceError):
                    self._pages[page.file] = result
                else:
                    self._layouts.setdefault(page.file, result)
                    self._cache.set_json(_key(page), result)


def _key(page: Page) -> str:
    return cache_key("page", page.fingerprint)
