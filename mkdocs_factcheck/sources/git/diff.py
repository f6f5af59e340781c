"""The committed difference between a base and HEAD.

Both sides are read as plain git objects, so no diff driver, text conversion or filter ever runs.
"""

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
TEXT_BYTES = limits.CODE_BYTES
# Options that keep the user's diff settings out of a diff.
PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=none")

_PARTIAL = "the clone lacks some files; run `git diff --stat BASE...HEAD` once, which fetches them"
_HUNK_HEADER = re.compile(r"@@ -(?P<old>\d+)(?:,\d+)? \+(?P<new>\d+)")


class Blob(NamedTuple):
    """A file's content in git. A submodule has no size."""

    id: str
    size: int | None


class DiffLine(NamedTuple):
    """A line of a hunk. `sign` is `+`, `-` or a space; a removed line has the number that it had."""

    sign: str
    number: int
    text: str


class CommitFiles:
    """The files of one commit. With no commit, there are none."""

    def __init__(self, repository: Repository, commit: str | None) -> None:
        self._repository = repository
        self._commit = commit

    @cached_property
    def files(self) -> dict[str, Blob]:
        """The blob at each path. Raises SourceError if the clone lacks some."""
        if self._commit is None:
            return {}
        try:
            entries = self._repository.run_for_list("ls-tree", "-r", "-l", "-z", self._commit)
        except SourceError:
            if self._repository.is_partial:
                raise SourceError(_PARTIAL) from None
            raise

        files = {}
        for entry in entries:
            details, _, path = entry.partition("\t")
            _mode, kind, object_id, size = details.split()
            if kind != "blob":
                files[path] = Blob(object_id, None)
            elif size.isdecimal():
                files[path] = Blob(object_id, int(size))
            else:
                raise SourceError(_PARTIAL)
        return files

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The paths of the files and folders, by their last part."""
        folders: set[str] = set()
        for path in self.files:
            folder = path.rpartition("/")[0]
            while folder and folder not in folders:
                folders.add(folder)
                folder = folder.rpartition("/")[0]

        paths_by_name = defaultdict(list)
        for path in (*self.files, *sorted(folders)):
            paths_by_name[path.rpartition("/")[2]].append(path)
        return dict(paths_by_name)

    def under(self, path: str) -> list[str]:
        """Return the file at a path, or all the files in the folder at it."""
        if path in self.files:
            return [path]
        start = bisect_left(self._sorted_paths, f"{path}/")
        end = bisect_left(self._sorted_paths, f"{path}0")  # "0" is the character after "/".
        return self._sorted_paths[start:end]

    def texts(self, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield the path and text of each of these files that exists, is not binary and is not too large."""
        for path in paths:
            blob = self.files.get(path)
            if blob is None or blob.size is None or blob.size > TEXT_BYTES:
                continue
            content = self._repository.blobs.read(blob.id, TEXT_BYTES)
            if b"\0" not in content:
                yield path, content.decode("utf-8-sig", errors="replace")


@dataclass(frozen=True)
class Diff:
    """`BASE...HEAD`. `start` is their merge base; with none, all of HEAD counts as new."""

    repository: Repository
    base: str
    start: str | None
    head: str

    @cached_property
    def before(self) -> CommitFiles:
        return CommitFiles(self.repository, self.start)

    @cached_property
    def after(self) -> CommitFiles:
        return CommitFiles(self.repository, self.head)

    @cached_property
    def changed(self) -> dict[str, None]:
        """The paths that were added, changed or deleted, as an ordered set."""
        if self.start is None:
            return dict.fromkeys(self.after.files)
        return dict.fromkeys(self._compare("--name-only", "-z", "--no-renames").split("\0")[:-1])

    @cached_property
    def moves(self) -> dict[str, str]:
        """The new path of each file that moved."""
        if self.start is None:
            return {}
        fields = self._compare("--name-status", "-z", "-M", "-l1000", "--diff-filter=R").split("\0")
        # Each move has three fields: a status, the old path and the new path.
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
        return frozenset(self.repository.run("log", *PLAIN_DIFF, *options, commits, "--").split("\0"))

    def hunks(self, path: str) -> list[DiffLine]:
        """Return a file's changed lines, with three lines of context."""
        patch = self._compare("-U3", "--text", "--no-renames", only=path)
        return list(_parse_hunks(patch))

    def _compare(self, *options: str, only: str | None = None) -> str:
        pathspecs = [] if only is None else [f":(literal){only}"]
        start = self.start or self.head
        return self.repository.run(
            "diff-tree", "-r", *PLAIN_DIFF, *options, start, self.head, "--", *pathspecs
        )


def _parse_hunks(patch: str) -> Iterator[DiffLine]:
    is_in_hunk = False
    old_number = new_number = 0
    for line in patch.split("\n"):
        header = _HUNK_HEADER.match(line)
        if header:
            is_in_hunk = True
            old_number = int(header["old"])
            new_number = int(header["new"])
        elif line.startswith("diff "):
            is_in_hunk = False
        elif is_in_hunk and line.startswith(("+", "-", " ")):
            sign = line[0]
            yield DiffLine(sign, old_number if sign == "-" else new_number, line[1:].rstrip())
            if sign != "+":
                old_number += 1
            if sign != "-":
                new_number += 1


def commit_of(repository: Repository, ref: str) -> str | None:
    """Return the id of the commit that a ref names, or None if it names none."""
    arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    found = repository.run(*arguments, ok=(0, 1)).strip()
    return found if re.fullmatch(r"[0-9a-f]+", found) else None


def head_of(repository: Repository) -> str:
    """Return the id of HEAD. Raises SourceError before the first commit."""
    head = commit_of(repository, "HEAD")
    if head is None:
        raise SourceError("the repository has no commit yet")
    return head


def merge_base(repository: Repository, base: str) -> str:
    """Return the commit at which HEAD left the base. Raises SourceError if that is uncertain."""
    head = head_of(repository)
    commit = commit_of(repository, base)
    if commit is None:
        raise _base_error(repository, f"the base `{base}` is not a commit here", "fix the name, or fetch it")
    start = repository.run("merge-base", commit, head, ok=(0, 1)).strip()
    # Where a shallow clone cuts either side short, the two may have diverged later than it seems.
    # If HEAD contains the base, as in the merge commit of a pull request, there is no later place.
    may_be_later = repository.is_shallow and start != commit
    is_cut = may_be_later and repository.run("rev-list", "--max-parents=0", f"{commit}...{head}")
    if not start or is_cut:
        raise _base_error(repository, f"cannot tell where HEAD left `{base}`", "they share no history")
    return start


def diff_against(repository: Repository, base: str | None) -> Diff:
    """Return the diff from a base, by default the main branch. Raises SourceError if there is none."""
    head = head_of(repository)
    if base is None:
        base = _default_base(repository)
    diff = Diff(repository, base, merge_base(repository, base), head)
    if not diff.changed:
        advice = "commit the work, or name an older base"
        raise _base_error(repository, f"the diff {base}...HEAD is empty", advice)
    return diff


def _default_base(repository: Repository) -> str:
    for ref in DEFAULT_BASES:
        if commit_of(repository, ref):
            return ref
    raise _base_error(repository, f"there is no base: none of {', '.join(DEFAULT_BASES)} exists", "name one")


def _base_error(repository: Repository, problem: str, advice: str) -> SourceError:
    """Return an error about the base. In a shallow clone, the advice is to fetch the full history."""
    return SourceError(f"{problem}; {SHALLOW if repository.is_shallow else advice}")
