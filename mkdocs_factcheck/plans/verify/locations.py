"""Resolve a plan's path: to this repository, to a related one, or to somewhere that no diff covers."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property

from pathspec import GitIgnoreSpec

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.plans.model import ItemResult, outside_diff
from mkdocs_factcheck.plans.paths import folders_of, suffixes_of
from mkdocs_factcheck.plans.verify.diff_index import DiffFile, DiffIndex
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import CommitFiles, Diff, diff_against, head_of

_CHANGELOG = re.compile(r"(?i)(?:^|/)(?:change-?log|changes|history|news|release[-_]notes)\.(?:md|rst|txt)$")


@dataclass(frozen=True, slots=True)
class DiffPath:
    """A file, folder or glob in one repository. It is not exact if the plan gave a different path."""

    index: DiffIndex
    path: str
    is_exact: bool = True

    def __str__(self) -> str:
        return self.index.display(self.path)

    @property
    def before(self) -> list[str]:
        return self._files_in(self.index.diff.before)

    @property
    def after(self) -> list[str]:
        return self._files_in(self.index.diff.after)

    @property
    def current(self) -> list[str]:
        """Its files at HEAD, wherever they have moved."""
        diff = self.index.diff
        return self.after or [diff.moves[path] for path in self.before if path in diff.moves]

    @property
    def changed(self) -> list[str]:
        return [path for path in dict.fromkeys(self.current + self.before) if path in self.index.diff.changed]

    def display_all(self, paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.index.display, paths))

    def _files_in(self, commit: CommitFiles) -> list[str]:
        if "*" not in self.path:
            return commit.under(self.path)
        folder = self.path.partition("*")[0].rpartition("/")[0]
        pattern = self.path.replace("**/", "*").replace("[", "[[]")
        candidates = commit.under(folder) if folder else commit.files
        inside = f"{pattern}/*"
        return [path for path in candidates if fnmatchcase(path, pattern) or fnmatchcase(path, inside)]


class PathLocator:
    """Resolves a plan's paths. `main_index` covers this repository, and `indexes` also the related ones."""

    def __init__(self, project: Project, diff: Diff, words: frozenset[str], plans: Collection[str]) -> None:
        self._project = project
        self._words = words
        self.main_index = DiffIndex(diff, words, plans)
        self._related = {name: self._open_related(name) for name in project.related}
        readable = [index for index in self._related.values() if isinstance(index, DiffIndex)]
        self.indexes = [self.main_index, *readable]
        self.find = cache(self._find)
        self._ignore_rules = cache(self._read_ignore_rules)

    def _find(self, written: str) -> DiffPath | ItemResult:
        """Return the path's location, which need not exist, or a result if no diff can show it."""
        path = written.rstrip("/")
        site = relative(self._project.root, self.main_index.diff.repository.root)
        # A path starts at the top of the repository, or else beside the site's config.
        if found := self._first_existing(posixpath.normpath(f"{start}/{path}") for start in (".", site)):
            return found
        for prefix, name in self._related_prefixes.items():
            if path.startswith(prefix):
                index = self._related[name]
                return DiffPath(index, path.removeprefix(prefix)) if isinstance(index, DiffIndex) else index
        # An absolute path may point into the author's own clone.
        if re.match(r"/(?:Users|home)/", path) and (found := self._first_existing(suffixes_of(path)[3:-1])):
            return found
        advice = "check it there, or name it in `repos`"
        if re.search(r"^(?:/|~|\.\./|[A-Za-z]:/)|\$|<.*>", path):
            return outside_diff(f"{written} is outside the repository; {advice}")
        for submodule in self._submodules:
            if path.startswith(f"{submodule}/"):
                return outside_diff(f"{written} is in the submodule {submodule}; {advice}")
        for index in self.indexes[1:]:
            if DiffPath(index, path).after:
                return DiffPath(index, path)
        if found := self._find_by_short_name(path):
            return found
        folders = ["", *folders_of(written)]
        if any(self._ignore_rules(folder).match_file(written.removeprefix(folder)) for folder in folders):
            return outside_diff(f"{written} is ignored by git; check it in the work tree that has it")
        return DiffPath(self.main_index, path)

    def _first_existing(self, paths: Iterable[str]) -> DiffPath | None:
        candidates = (DiffPath(self.main_index, path) for path in paths)
        return next((candidate for candidate in candidates if candidate.after or candidate.before), None)

    def _find_by_short_name(self, short: str) -> DiffPath | None:
        """Find a file that is named without its first folders, or like `README` without its extension."""
        diff, name = self.main_index.diff, posixpath.basename(short)
        with_extensions = [f"{short}.{extension}" for extension in ("md", "rst", "txt")]
        if short.isupper() and (found := self._first_existing(with_extensions)):
            return found
        same_name = dict.fromkeys(diff.after.by_name.get(name, []) + diff.before.by_name.get(name, []))
        matches = [path for path in same_name if f"/{path}".endswith(f"/{short}")]
        if short == "CHANGELOG":
            matches += filter(_CHANGELOG.search, diff.after.files)
        if len(matches) > 1:
            matches = [path for path in matches if path in diff.changed]
        return DiffPath(self.main_index, matches[0], is_exact="/" not in short) if len(matches) == 1 else None

    @cached_property
    def _related_prefixes(self) -> dict[str, str]:
        """The name of each related repository, keyed by every prefix that a path into it may have."""
        names: dict[str, str] = {}
        for name, folder in self._project.related.items():
            starts = (self.main_index.diff.repository.root, self._project.root)
            prefixes = [f"{relative(folder, start)}/" for start in starts]
            prefixes += [f"{folder.as_posix()}/", f"{name}:"]
            if not self.main_index.diff.after.under(name) or name in self._submodules:
                prefixes.append(f"{name}/")
            names |= dict.fromkeys(prefixes, name)
        return names

    @cached_property
    def _submodules(self) -> list[str]:
        return [path for path, blob in self.main_index.diff.after.files.items() if blob.size is None]

    def _open_related(self, name: str) -> DiffIndex | ItemResult:
        folder, base = self._project.related[name], self.main_index.diff.base
        try:
            repository = self._project.repository_named(name)
            if repository.root != folder:
                return outside_diff(f"{relative(folder)} is not a repository; clone it there")
            diff = Diff(repository, base, None, head_of(repository))
        except SourceError as error:
            return outside_diff(str(error))
        # `HEAD~3` counts commits of this repository, and means nothing in another.
        if not re.search(r"[~^@]", base):
            with suppress(SourceError):
                diff = diff_against(repository, base)
        return DiffIndex(diff, self._words)

    def _read_ignore_rules(self, folder: str) -> GitIgnoreSpec:
        """Read the rules that are committed, so that every clone gives the same answer."""
        file = DiffFile(self.main_index, f"{folder}.gitignore")
        try:
            return GitIgnoreSpec.from_lines(file.after.text.splitlines())
        except ValueError:
            return GitIgnoreSpec.from_lines([])
