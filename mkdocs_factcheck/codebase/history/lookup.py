"""Look up whether the code once declared a name, and which commit removed it.

Searching every commit would take minutes. So commits are sampled, more sparsely the older they are, until
a fixed number of bytes has been read. A name that existed only briefly, and long ago, may be missed.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.history.commit_tree import CommitTree
from mkdocs_factcheck.codebase.history.lost_lines import LostLines, OldFile, spelling_pattern
from mkdocs_factcheck.codebase.index import CodeIndex
from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind
from mkdocs_factcheck.codebase.reader import all_readers
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.findings import Evidence
from mkdocs_factcheck.sources.cache import cache_key
from mkdocs_factcheck.sources.git.code_search import code_state
from mkdocs_factcheck.sources.git.history import parse_day
from mkdocs_factcheck.sources.git.past import PastRepository
from mkdocs_factcheck.sources.git.repository import Repository

# How many first-parent commits to go back. The later rows fill the gaps, as long as `_MAX_BYTES` allows.
_SAMPLED_AGES = (
    *(0, 1, 4, 16, 64, 256, 1024, 4096),
    *(512, 128, 2048, 32),
    *(768, 384, 192, 1536),
)
# The work tree's and the last commit's changes are searched whatever their size.
_ALWAYS_SAMPLED = 1
_MAX_BYTES = 8 * limits.MEGABYTE
_MAX_FILES_FOR_NAME = 4
_MAX_MOVES = 3


@dataclass(frozen=True, slots=True)
class RemovedDeclaration:
    """A declaration that the docs mentioned, and that is gone.

    Attributes:
        declaration: The declaration as it was.
        last_seen: A commit that has it.
        commit: The commit that removed it; None if that commit was not found.
        day: The day of that commit.
    """

    declaration: Declaration
    last_seen: str
    commit: str | None = None
    day: date | None = None

    @property
    def summary(self) -> str:
        """A phrase for a message, such as "removed in 1a2b3c4d on 2026-02-10"."""
        if self.commit is None:
            return f"removed after {self.last_seen[:8]}"
        return f"removed in {self.commit[:8]} on {self.day}"

    @property
    def evidence(self) -> Evidence:
        """The old line of code."""
        location = self.declaration.location
        return Evidence(f"{location.path}:{location.line} at {self.last_seen[:8]}", location.quote, "removed")


class _CachedAnswer(BaseModel):
    model_config = ConfigDict(defer_build=True)

    removed: RemovedDeclaration | None


@dataclass(frozen=True, slots=True)
class _Query:
    kind: DeclarationKind
    name: str
    scope: str | None


class DeclarationHistory:
    """The past declarations of one repository, whose code today is `work_tree`."""

    def __init__(self, repository: Repository, work_tree: SourceTree, docs_dir: Path | None) -> None:
        self._repository = repository
        self._work_tree = work_tree
        self._docs_dir = docs_dir
        self._trees: dict[str, CommitTree] = {}
        self._lost_lines: dict[DeclarationKind, LostLines] = {}

    def find_removed(
        self, kind: DeclarationKind, names: Iterable[str], scope: str | None = None
    ) -> dict[str, RemovedDeclaration]:
        """Return those of the names that were once declared, at a time when the docs mentioned them.

        The caller passes names that the code no longer has. With `scope`, only members of that scope count.
        History that a shallow or partial clone lacks is skipped without an error.
        """
        found = {}
        for name in dict.fromkeys(names):
            try:
                removed = self._cached_search(_Query(kind, name, scope))
            except SourceError:
                break
            if removed:
                found[name] = removed
        return found

    def _cached_search(self, query: _Query) -> RemovedDeclaration | None:
        cache = self._repository.cache
        key = cache_key("removed", self._state, query.kind, query.name, str(query.scope))
        stored = cache.get_json(key)
        if stored:
            return _CachedAnswer.model_validate_json(stored).removed
        removed = self._search(query)
        cache.set_json(key, _CachedAnswer(removed=removed).model_dump_json())
        return removed

    @cached_property
    def _state(self) -> str:
        return digest(code_state(self._repository), str(self._docs_dir))

    def _search(self, query: _Query) -> RemovedDeclaration | None:
        candidates = self._lost_lines_of(query.kind).files_that_may_declare(query.kind, query.name)
        for old_file in islice(candidates, _MAX_FILES_FOR_NAME):
            declaration = self._find_in(old_file.commit, [old_file.path], query)
            if declaration:
                removed = self._trace_removal(old_file, declaration, query)
                if removed and self._was_documented(removed, query):
                    return removed
                return None
        return None

    @cached_property
    def _sampled_commits(self) -> list[tuple[int, str]]:
        """The age and id of each commit to search. Ages beyond the history map to the oldest commit."""
        repository = self._repository
        # A partial clone has the contents of the last commit only.
        oldest = 0 if repository.is_partial else max(_SAMPLED_AGES)
        options = ("--first-parent", f"--max-count={oldest + 1}")
        main_line = repository.run("rev-list", *options, repository.head, "--").split()
        age_by_commit: dict[str, int] = {}
        for age in _SAMPLED_AGES:
            commit = main_line[min(age, len(main_line) - 1)]
            age_by_commit.setdefault(commit, age)
        return [(age, commit) for commit, age in age_by_commit.items()]

    def _lost_lines_of(self, kind: DeclarationKind) -> LostLines:
        """Return the index of the sampled versions of those files that can declare this kind."""
        if kind in self._lost_lines:
            return self._lost_lines[kind]
        readable = {reader.paths for reader in all_readers() if kind in reader.kinds}
        lost_lines = LostLines(self._repository.blobs, self._work_tree)
        for age, commit in self._sampled_commits:
            if age > _ALWAYS_SAMPLED and lost_lines.bytes_read > _MAX_BYTES:
                break
            tree = self._tree_at(commit)
            for path in tree.changed_blobs:
                if any(pattern.search(path) for pattern in readable):
                    lost_lines.add(commit, tree, path)
        self._lost_lines[kind] = lost_lines
        return lost_lines

    def _tree_at(self, commit: str) -> CommitTree:
        if commit not in self._trees:
            past = PastRepository(self._repository, commit)
            self._trees[commit] = CommitTree(past, self._work_tree, self._docs_dir)
        return self._trees[commit]

    def _find_in(self, commit: str, paths: list[str], query: _Query) -> Declaration | None:
        """Return the declaration of the name in one of these files, as they were at a commit."""
        index = CodeIndex([self._tree_at(commit)], self._repository.cache)
        declared = index.in_files(query.kind, lambda tree, path: path in paths).named(query.name)
        for declaration in declared.found:
            if query.scope in (None, declaration.parent):
                return declaration
        return None

    def _trace_removal(
        self, old_file: OldFile, declaration: Declaration, query: _Query
    ) -> RemovedDeclaration | None:
        """Follow a declaration forward to the commit that removed it. Return None if it only moved."""
        for _ in range(_MAX_MOVES):
            commit, day = self._first_commit_without(old_file, query)
            if commit is None:
                return RemovedDeclaration(declaration, old_file.commit)
            moved = self._find_in(commit, self._files_edited(commit, query), query)
            if moved is None:
                return RemovedDeclaration(declaration, old_file.commit, commit, day)
            declaration = moved
            old_file = OldFile(commit, moved.location.path)
            if old_file.path not in self._tree_at(commit).changed_blobs:
                return None
        return RemovedDeclaration(declaration, old_file.commit)

    def _first_commit_without(self, old_file: OldFile, query: _Query) -> tuple[str | None, date | None]:
        """Return the id and day of the first later commit in which the file does not declare the name."""
        commits = f"{old_file.commit}..{self._repository.head}"
        options = (*_pickaxe(query), "--reverse", "--no-patch", "--format=%H %cs")
        log = self._repository.run("log", *options, commits, "--", f":(literal){old_file.path}")
        day_by_commit = dict(line.split(" ") for line in log.splitlines())
        edits = list(day_by_commit)

        def is_gone_at(commit: str) -> bool:
            return self._find_in(commit, [old_file.path], query) is None

        first = bisect_left(edits, True, key=is_gone_at)
        if first == len(edits):
            return None, None
        return edits[first], parse_day(day_by_commit[edits[first]])

    def _files_edited(self, commit: str, query: _Query) -> list[str]:
        """Return the files in which a commit added or removed the name."""
        options = (*_pickaxe(query), "--no-walk", "--format=", "--name-only", "-z", "--diff-filter=AM")
        return self._repository.run_for_list("log", *options, commit, "--")

    def _was_documented(self, removed: RemovedDeclaration, query: _Query) -> bool:
        """Whether a page mentioned the name just before it was removed.

        If none did, a page that mentions it now may mean something else.
        """
        commit = f"{removed.commit}^" if removed.commit else self._repository.head
        last_part = re.split(r"[./\[]", query.name.rstrip("]"))[-1]
        search = ("grep", "--files-with-matches", "--fixed-strings", "--word-regexp", f"-e{last_part}")
        return bool(self._repository.run(*search, commit, "--", "*.md", "*.markdown", ok=(0, 1)))


def _pickaxe(query: _Query) -> tuple[str, ...]:
    """Return options of `git log` for the commits that add or remove the name, however it is spelled."""
    return (
        "--first-parent",
        "--diff-merges=first-parent",
        "--no-renames",
        "--no-textconv",
        "--no-ext-diff",
        "--regexp-ignore-case",
        f"-G{spelling_pattern(query.kind, query.name)}",
    )
