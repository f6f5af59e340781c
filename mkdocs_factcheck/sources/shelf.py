"""Parsed pages: each file is read once in a run, and each text is parsed once for good."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from .. import limits, parallel
from ..errors import SourceError
from ..pages import Page
from ..pages.layout import Layout
from .cache import Cache, derived_key
from .files import read_text


class Shelf:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._pages: dict[Path, Page | SourceError] = {}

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
        unparsed: dict[Path, tuple[str, str]] = {}
        for file in (file for file in files if file not in self._pages):
            try:
                source = read_text(file, limits.PAGE_BYTES)
            except SourceError as error:
                self._pages[file] = error
                continue
            if known := self._cache.get_json(key := derived_key("page", source)):
                self._pages[file] = Page(file, source, partial(_decoded, known))
            else:
                unparsed[file] = key, source
        if not unparsed:
            return
        from ..pages.blocks import parse  # With every page in the cache, markdown-it is never imported.

        sources = [source for _, source in unparsed.values()]
        self._cache.close()  # A connection must not cross a fork.
        layouts = parallel.share(
            partial(_as_json, parse), sources, characters=sum(map(len, sources)), batch=8
        )
        with self._cache.transaction():
            for (file, (key, source)), layout in zip(unparsed.items(), layouts, strict=True):
                if isinstance(layout, SourceError):
                    self._pages[file] = layout
                else:
                    self._pages[file] = Page(file, source, partial(_decoded, layout))
                    self._cache.set_json(key, layout)


def _decoded(layout: str) -> Layout:
    return Layout.from_json(json.loads(layout))


def _as_json(parse: Callable[[str], Layout], source: str) -> str | SourceError:
    try:
        return json.dumps(parse(source).to_json(), separators=(",", ":"))
    except SourceError as error:
        return error
