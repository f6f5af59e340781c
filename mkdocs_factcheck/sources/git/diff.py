"""The committed difference between a base and HEAD.

Both sides are read as plain git objects, so no diff driver, text conversion or filter ever runs.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.git.repository import SHALLOW, Repository

DEFAULT_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
TEXT_BYTES = 2 * limits.MEGABYTE

_BATCH_BYTES = 4 * limits.MEGABYTE
_PARTIAL = "the clone lacks some files; run `git diff --stat BASE...HEAD` once, which fetches them"
_PLAIN = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")


class Blob(NamedTuple):
    """A submodule has no size."""

    id: str
    size: int | None


class Line(NamedTuple):
    """A line of a hunk. `sign` is `+`, `-` or a space; a removed line has the number that it had."""

    sign: str
    number: int
    text: str


class Snapshot:
    """The files of one commit; with no commit, none."""

    def __init__(self, repository: Repository, commit: str | None) -> None:
        self._repository, self._commit = repository, commit

    @cached_property
    def files(self) -> dict[str, Blob]:
        if self._commit is None:
            return {}
        try:
            listing = self._repository.run("ls-tree", "-r", "-l", "-z", self._commit)
        except SourceError:
            if self._repository.run("config", "--get-regexp", r"^remote\..*\.promisor$", ok=(0, 1)):
                raise SourceError(_PARTIAL) from None
            raise
        files = {}
        for entry in listing.split("\0")[:-1]:
            details, _, path = entry.partition("\t")
            _, kind, name, size = details.split()
            if kind == "blob" and not size.isdecimal():
                raise SourceError(_PARTIAL)
            files[path] = Blob(name, int(size) if kind == "blob" else None)
        return files

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Files and folders, by the last part of their path."""
        folders: set[str] = set()
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in folders:
                folders.add(path)
        names = defaultdict(list)
        for path in (*self.files, *sorted(folders)):
            names[path.rpartition("/")[2]].append(path)
        return dict(names)

    def under(self, path: str) -> list[str]:
        """The file itself, or all the files in the folder."""
        if path in self.files:
            return [path]
        return self._sorted[bisect_left(self._sorted, path + "/") : bisect_left(self._sorted, path + "0")]

    def texts(self, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Those of the files that are text of a readable size, a few megabytes at a time."""
        batch: list[str] = []
        total = 0
        for path in paths:
            if (blob := self.files.get(path)) and blob.size is not None and blob.size <= TEXT_BYTES:
                batch.append(path)
                if (total := total + blob.size) >= _BATCH_BYTES:
                    yield from self._read(batch)
                    batch, total = [], 0
        if batch:
            yield from self._read(batch)

    def _read(self, paths: list[str]) -> Iterator[tuple[str, str]]:
        divider = os.urandom(16).hex()  # No file can hold it, so none can pose as the next.
        names = "".join(f"{self.files[path].id}\n" for path in paths)
        texts = self._repository.run("cat-file", f"--batch={divider}", stdin=names).split(f"{divider}\n")
        for path, text in zip(paths, texts[1:], strict=True):
            if "\0" not in text:
                yield path, text[:-1].removeprefix("\ufeff")


@dataclass(frozen=True)
class Diff:
    """`BASE...HEAD`. `start` is where the two part; with none, all of HEAD counts as new."""

    repository: Repository
    base: str
    start: str | None
    head: str

    @cached_property
    def before(self) -> Snapshot:
        return Snapshot(self.repository, self.start)

    @cached_property
    def after(self) -> Snapshot:
        return Snapshot(self.repository, self.head)

    @cached_property
    def changed(self) -> dict[str, None]:
        """The paths that were added, changed or deleted, in order."""
        if self.start is None:
            return dict.fromkeys(self.after.files)
        return dict.fromkeys(self._compare("--name-only", "-z", "--no-renames").split("\0")[:-1])

    @cached_property
    def moves(self) -> dict[str, str]:
        """The new path of each file that moved."""
        if self.start is None:
            return {}
        fields = self._compare("--name-status", "-z", "-M", "-l1000", "--diff-filter=R").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    @cached_property
    def origins(self) -> dict[str, str]:
        """The old path of each file that moved."""
        return {new: old for old, new in self.moves.items()}

    @cached_property
    def ever_added(self) -> frozenset[str]:
        """The paths that any commit of the range added, whether or not they lasted."""
        commits = f"{self.start}..{self.head}" if self.start else self.head
        options = ("--format=", "--name-only", "-z", "--no-renames", "--diff-filter=A")
        return frozenset(self.repository.run("log", *_PLAIN, *options, commits, "--").split("\0"))

    def hunks(self, path: str) -> list[Line]:
        lines: list[Line] = []
        old = new = -1
        for line in self._compare("-U3", "--text", "--no-renames", only=path).split("\n"):
            if hunk := _HUNK.match(line):
                old, new = int(hunk[1]), int(hunk[2])
            elif line.startswith("diff "):
                old = new = -1
            elif old >= 0 and line[:1] in ("+", "-", " "):
                lines.append(Line(line[0], old if line[0] == "-" else new, line[1:].rstrip()))
                old, new = old + (line[0] != "+"), new + (line[0] != "-")
        return lines

    def _compare(self, *options: str, only: str | None = None) -> str:
        paths = () if only is None else (f":(literal){only}",)
        start = self.start or self.head
        return self.repository.run("diff-tree", "-r", *_PLAIN, *options, start, self.head, "--", *paths)


def commit_of(repository: Repository, ref: str) -> str | None:
    arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    found = repository.run(*arguments, ok=(0, 1)).strip()
    return found if re.fullmatch(r"[0-9a-f]+", found) else None


def head_of(repository: Repository) -> str:
    if not (head := commit_of(repository, "HEAD")):
        raise SourceError("the repository has no commit yet")
    return head


def diff_against(repository: Repository, base: str | None) -> Diff:
    """Raises SourceError if there is no such base, or no sure way to tell where HEAD left it."""
    head = head_of(repository)
    candidates = DEFAULT_BASES if base is None else (base,)
    resolved = ((ref, commit) for ref in candidates if (commit := commit_of(repository, ref)))
    ref, commit = next(resolved, (None, ""))
    if ref is None and base is None:
        raise _refusal(repository, f"there is no base: none of {', '.join(candidates)} exists", "name one")
    if ref is None:
        raise _refusal(repository, f"the base `{base}` is no commit here", "mend the name, or fetch it")
    start = repository.run("merge-base", commit, head, ok=(0, 1)).strip()
    # Where a shallow clone cuts either side short, the two may have parted later than it seems.
    is_cut = repository.is_shallow and repository.run("rev-list", "--max-parents=0", f"{commit}...{head}")
    if not start or is_cut:
        raise _refusal(repository, f"cannot tell where HEAD left `{ref}`", "they share no history")
    diff = Diff(repository, ref, start, head)
    if not diff.changed:
        raise _refusal(
            repository, f"the diff {ref}...HEAD is empty", "commit the work, or name an older base"
        )
    return diff


def _refusal(repository: Repository, problem: str, mend: str) -> SourceError:
    return SourceError(f"{problem}; {SHALLOW if repository.is_shallow else mend}")
