"""The source files of one repository, as the readers of code see them.

Every query that a reader makes here is recorded with its result. The reader's entries are cached together
with that record, and stay valid as long as each query has the same result.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from mkdocs_factcheck.codebase.model import CodeLocation
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import digest

T = TypeVar("T")

# A method of SourceTree, and its argument.
TreeQuery = tuple[str, str]

_MAX_QUOTE = 160
_GENERATED = re.compile(
    r"(?m)^\W*(?:code generated .*do not edit|@generated\b|.*auto-?generated.*do not edit)"
)
_HEADER_CHARACTERS = 2000


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A file's text, with `\\n` for every line end. `path` is relative to the repository's root."""

    path: str
    text: str = field(repr=False)
    repo: str | None = None

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.text)

    @cached_property
    def is_generated(self) -> bool:
        """Whether the file's header says that a tool generated it."""
        header = self.text[:_HEADER_CHARACTERS].lower()
        return "generated" in header and _GENERATED.search(header) is not None

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def location(self, line: int) -> CodeLocation:
        """Return the location of a line, counted from 1."""
        quote = self.lines[line - 1].strip()[:_MAX_QUOTE]
        return CodeLocation(self.path, line, quote, self.repo)


class SourceTree:
    """The source files at `paths`. `read_text` returns the text of one, or raises SourceError."""

    def __init__(
        self, paths: Iterable[str], read_text: Callable[[str], str], repo: str | None = None
    ) -> None:
        self.repo = repo
        # Readers must use the methods instead, so that their queries are recorded.
        self.paths = dict.fromkeys(sorted(paths))
        self._read_text = read_text
        self._files: dict[str, SourceFile | SourceError] = {}
        self._derived: dict[Hashable, tuple[Any, set[TreeQuery]]] = {}
        self._containing: dict[str, list[str]] = {}
        self._by_suffix: dict[str, list[SourceFile]] = {}
        self._recordings: list[set[TreeQuery]] = []

    @cached_property
    def folders(self) -> frozenset[str]:
        """Every folder that contains a file, at any depth. As with `paths`, access is not recorded."""
        folders: set[str] = set()
        for folder in self._by_folder:
            while folder and folder not in folders:
                folders.add(folder)
                folder = posixpath.dirname(folder)
        return frozenset(folders)

    def read(self, path: str) -> SourceFile:
        """Return a file of the tree. Raises SourceError if it is missing, too large or binary."""
        self._record({("file", path)})
        if path not in self._files:
            self._files[path] = self._load(path)
        file = self._files[path]
        if isinstance(file, SourceError):
            raise file.with_traceback(None)
        return file

    def file(self, path: str) -> SourceFile | None:
        """Return the file, or None if it cannot be read."""
        try:
            return self.read(path)
        except SourceError:
            return None

    def paths_in(self, folder: str) -> list[str]:
        """Return the files directly in a folder."""
        self._record({("paths_in", folder)})
        return self._by_folder.get(folder, [])

    def paths_named(self, name: str) -> list[str]:
        """Return the files of this name, such as `go.mod`, in any folder."""
        self._record({("paths_named", name)})
        return self._by_name.get(name, [])

    def paths_containing(self, text: str, suffix: str) -> list[str]:
        """Return the files that contain the text, among those whose name ends in the suffix."""
        return self._search(f"{suffix} {text}")

    def derived(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """Return `compute(self, *arguments)`, computed once in a run.

        The queries that `compute` made are recorded for every caller. Readers must therefore use this, and
        no other cache, for anything that depends on other files.
        """
        key = (compute, arguments)
        if key not in self._derived:
            with self.recording() as queries:
                value = compute(self, *arguments)
            self._derived[key] = value, queries
        known: T
        known, queries = self._derived[key]
        self._record(queries)
        return known

    @contextmanager
    def recording(self) -> Iterator[set[TreeQuery]]:
        """Collect the queries that are made inside the `with` block."""
        queries: set[TreeQuery] = set()
        self._recordings.append(queries)
        try:
            yield queries
        finally:
            self._recordings.pop()
            self._record(queries)

    def answer_digest(self, method: str, argument: str) -> str:
        """Return a digest of the current result of a recorded query."""
        if method == "file":
            file = self.file(argument)
            return file.fingerprint if file else ""
        listings = {"paths_in": self.paths_in, "paths_named": self.paths_named, "search": self._search}
        return digest(*listings[method](argument))

    def _record(self, queries: set[TreeQuery]) -> None:
        if self._recordings:
            self._recordings[-1] |= queries

    def _search(self, query: str) -> list[str]:
        self._record({("search", query)})
        if query not in self._containing:
            suffix, _, text = query.partition(" ")
            self._containing[query] = [file.path for file in self._files_ending(suffix) if text in file.text]
        return self._containing[query]

    def _files_ending(self, suffix: str) -> list[SourceFile]:
        if suffix not in self._by_suffix:
            self._recordings.append(set())  # A search depends on its result, not on each file searched.
            files = [self.file(path) for path in self.paths if path.endswith(suffix)]
            self._recordings.pop()
            self._by_suffix[suffix] = [file for file in files if file]
        return self._by_suffix[suffix]

    def _load(self, path: str) -> SourceFile | SourceError:
        if path not in self.paths:
            return SourceError(f"{path} is not among the source files")
        try:
            text = self._read_text(path)
        except SourceError as error:
            return error
        return SourceFile(path, text.replace("\r\n", "\n").replace("\r", "\n"), self.repo)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(posixpath.dirname)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(posixpath.basename)

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in self.paths:
            groups[key(path)].append(path)
        return dict(groups)
