"""Where a path of a plan leads: into this repository, into a related one, or out of sight."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property

from pathspec import GitIgnoreSpec

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.plans.ground import Ground
from mkdocs_factcheck.plans.model import Proof, Standing
from mkdocs_factcheck.plans.paths import ends_with
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import Diff, diff_against, head_of


@dataclass(frozen=True, slots=True)
class Place:
    """A file, a folder or a glob. It is `exact` unless the plan gave only the end of its path."""

    ground: Ground
    path: str
    exact: bool = True

    def __str__(self) -> str:
        return self.ground.shown(self.path)

    @property
    def before(self) -> list[str]:
        return self._files(at_base=True)

    @property
    def after(self) -> list[str]:
        return self._files(at_base=False)

    @property
    def current(self) -> list[str]:
        """Its files at HEAD, wherever they have moved."""
        diff = self.ground.diff
        return self.after or [diff.moves[path] for path in self.before if path in diff.moves]

    @property
    def changed(self) -> list[str]:
        return [
            path for path in dict.fromkeys([*self.current, *self.before]) if path in self.ground.diff.changed
        ]

    def _files(self, *, at_base: bool) -> list[str]:
        snapshot = self.ground.diff.before if at_base else self.ground.diff.after
        if "*" not in self.path:
            return snapshot.under(self.path)
        folder = self.path.partition("*")[0].rpartition("/")[0]
        pattern = self.path.replace("**/", "*").replace("[", "[[]")
        candidates = snapshot.under(folder) if folder else snapshot.files
        return [
            path for path in candidates if fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")
        ]


def out_of_sight(reason: str) -> Proof:
    return Proof(Standing.UNVERIFIABLE, reason, outside=True)


class Places:
    def __init__(self, project: Project, diff: Diff, words: frozenset[str], plans: Collection[str]) -> None:
        self._project, self._words = project, words
        self.home = Ground(diff, words, plans)
        self.find = cache(self._find)
        self._related = cache(self._open_related)
        self._ignore_rules = cache(self._read_ignore_rules)

    def related(self) -> Iterator[Ground]:
        """The related repositories that are there."""
        return (ground for name in self._project.related if isinstance(ground := self._related(name), Ground))

    def _find(self, written: str) -> Place | Proof:
        """The place, which need not exist; or, for one that no diff shows, the check to make."""
        path = written.rstrip("/")
        for prefix in self._prefixes:
            if _exists(place := Place(self.home, posixpath.normpath(prefix + path.lstrip("/")))):
                return place
        for name, prefix in self._related_prefixes:
            if path.startswith(prefix):
                ground = self._related(name)
                return Place(ground, path.removeprefix(prefix)) if isinstance(ground, Ground) else ground
        if re.match(r"/(?:Users|home)/", path):
            # It starts at the folder in which the plan's author had the repository.
            parts = path.split("/")
            tails = (Place(self.home, "/".join(parts[depth:])) for depth in range(4, len(parts) - 1))
            if found := next(filter(_exists, tails), None):
                return found
        if re.search(r"^(?:/|~|\.\./|[A-Za-z]:/)|\$|<.*>", path):
            return out_of_sight(f"{written} is outside the repository; check it there, or name it in `repos`")
        if submodule := next((each for each in self._submodules if path.startswith(f"{each}/")), None):
            return out_of_sight(
                f"{written} is in the submodule {submodule}; check it there, or name it in `repos`"
            )
        for ground in self.related():
            if Place(ground, path).after:
                return Place(ground, path)
        if found := self._by_its_end(path):
            return found
        if self._is_ignored(written):
            return out_of_sight(f"{written} is ignored by git; check it in the work tree that has it")
        return Place(self.home, path)

    def _by_its_end(self, tail: str) -> Place | None:
        diff, name = self.home.diff, posixpath.basename(tail)
        if tail.isupper() and tail.isalpha():
            tails = (f"{tail}.{extension}" for extension in ("md", "rst", "txt"))
            if found := next(filter(_exists, (Place(self.home, path) for path in tails)), None):
                return found
        known = dict.fromkeys([*diff.after.by_name.get(name, ()), *diff.before.by_name.get(name, ())])
        matches = [path for path in known if ends_with(path, tail)]
        if len(matches) > 1:
            matches = [path for path in matches if path in diff.changed]
        return Place(self.home, matches[0], exact="/" not in tail) if len(matches) == 1 else None

    @cached_property
    def _prefixes(self) -> list[str]:
        """A path starts at the top of the repository, or else beside the site's config."""
        site = relative(self._project.root, self.home.diff.repository.root)
        return [""] if site == "." or site.startswith("..") else ["", f"{site}/"]

    @cached_property
    def _related_prefixes(self) -> list[tuple[str, str]]:
        starts = (self.home.diff.repository.root, self._project.root)
        prefixes = []
        for name, folder in self._project.related.items():
            spellings = [
                *(f"{relative(folder, start)}/" for start in starts),
                f"{folder.as_posix()}/",
                f"{name}:",
            ]
            if not self.home.diff.after.under(name) or name in self._submodules:
                spellings.append(f"{name}/")
            prefixes += [(name, spelling) for spelling in spellings]
        return prefixes

    @cached_property
    def _submodules(self) -> list[str]:
        return [path for path, blob in self.home.diff.after.files.items() if blob.size is None]

    def _open_related(self, name: str) -> Ground | Proof:
        try:
            repository = self._project.repository_named(name)
            if repository.root != self._project.related[name]:
                raise SourceError(f"{relative(self._project.related[name])} is no repository; clone it there")
            head = head_of(repository)
        except SourceError as error:
            return out_of_sight(str(error))
        base = self.home.diff.base
        try:
            # `HEAD~3` counts commits of this repository, and means nothing in another.
            diff = None if re.search(r"[~^@]", base) else diff_against(repository, base)
        except SourceError:
            diff = None
        return Ground(diff or Diff(repository, base, None, head), self._words)

    def _is_ignored(self, path: str) -> bool:
        """By the rules that are committed, so that every clone gives the same answer."""
        parts = path.split("/")
        folders = ("".join(f"{part}/" for part in parts[:depth]) for depth in range(len(parts)))
        return any(self._ignore_rules(folder).match_file(path.removeprefix(folder)) for folder in folders)

    def _read_ignore_rules(self, folder: str) -> GitIgnoreSpec:
        try:
            return GitIgnoreSpec.from_lines(self.home.now(f"{folder}.gitignore").text.splitlines())
        except ValueError:
            return GitIgnoreSpec.from_lines([])


def _exists(place: Place) -> bool:
    return bool(place.after or place.before)
