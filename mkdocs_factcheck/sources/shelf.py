"""Parsed pages: each file is read once in a run, and each text is parsed once for good."""

import json
import os
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from .. import limits
from ..errors import SourceError
from ..pages import Page
from ..pages.layout import Layout
from .cache import Cache, derived_key
from .files import read_text

# Below this many characters, starting processes costs more than it saves.
_WORTH_SHARING = 500_000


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
        layouts = _parse_all([source for _, source in unparsed.values()])
        with self._cache.transaction():
            for (file, (key, source)), layout in zip(unparsed.items(), layouts, strict=True):
                if isinstance(layout, SourceError):
                    self._pages[file] = layout
                else:
                    self._pages[file] = Page(file, source, partial(_decoded, layout))
                    self._cache.set_json(key, layout)


def _decoded(layout: str) -> Layout:
    return Layout.from_json(json.loads(layout))


def _parse(source: str) -> str | SourceError:
    from ..pages.blocks import parse

    try:
        return json.dumps(parse(source).to_json(), separators=(",", ":"))
    except SourceError as error:
        return error


def _parse_all(sources: list[str]) -> list[str | SourceError]:
    # Only a fork starts quickly enough, and it is safe only on Linux, with no other thread running.
    if sys.platform == "linux" and threading.active_count() == 1 and sum(map(len, sources)) > _WORTH_SHARING:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        workers = min(len(os.sched_getaffinity(0)), 4)
        # A sandbox or a daemon process may have no processes to give.
        failures = OSError, BrokenExecutor, NotImplementedError, AssertionError
        with suppress(*failures), ProcessPoolExecutor(workers, get_context("fork")) as pool:
            return list(pool.map(_parse, sources, chunksize=8))
    return list(map(_parse, sources))
