"""What a repository's log and tags say. Each question is one call of git, remembered until a ref moves."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Evidence
from mkdocs_factcheck.sources.git.repository import SHALLOW, Repository, Tag

# Time zones, and a release that is cut on one day and announced on the next.
SLACK = timedelta(days=2)

_NO_CLONE = "the site is not in a git repository; check it in a clone"
_UNTRACKED = "the git repository around the site does not track it; commit the site, or check it in a clone"
_MOVES_FOLLOWED = 5
_PATH_CHARACTERS = 8000


@dataclass(frozen=True, slots=True)
class Commit:
    """A rebase or a squash sets `committed` later than `authored`."""

    id: str
    authored: date
    committed: date
    parents: int
    author: str
    email: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


@dataclass(frozen=True, slots=True)
class Removal:
    commit: str
    day: date


class History:
    """The history of the project in `folder`. A question that the clone cannot answer raises SourceError."""

    def __init__(self, repository: Repository, folder: Path) -> None:
        self.repository, self.folder = repository, folder

    def evidence(self, source: str, quote: str, label: str = "git") -> Evidence:
        """A related repository may be closed to the site's readers."""
        name = self.repository.name
        return Evidence(f"{name}: {source}" if name else source, quote, label, private=name is not None)

    def cite(self, commit: Commit, label: str = "git") -> Evidence:
        return self.evidence(f"commit {commit.id[:8]}", f"{commit.authored} {commit.subject}", label)

    def error(self, cause: str) -> SourceError:
        name = self.repository.name
        return SourceError(f"in the repository `{name}`, {cause}" if name else cause)

    @cached_property
    def is_tracked(self) -> bool:
        """False for a source archive, even one that was unpacked inside some other repository."""
        repository = self.repository
        if not repository.exists or self.folder == repository.root:
            return repository.exists
        inside = self.folder.relative_to(repository.root).as_posix()
        return bool(self._head and repository.run_cached("ls-tree", "HEAD", "--", f":(literal){inside}"))

    def require_clone(self) -> None:
        if self.is_tracked:
            return
        if self.repository.name:
            raise SourceError(f"the repository `{self.repository.name}` is not a git clone; clone it there")
        raise SourceError(_UNTRACKED if self.repository.exists else _NO_CLONE)

    def require_full_history(self) -> None:
        self.require_clone()
        if self.repository.is_shallow:
            raise self.error(SHALLOW)

    @cached_property
    def _head(self) -> date | None:
        """The day of the commit that is checked out; None before the first."""
        day = self.repository.run_cached(
            "log", "-1", "--format=%cs", "--ignore-missing", "HEAD", "--"
        ).strip()
        return date.fromisoformat(day) if day else None

    def _log(self, *options: str, paths: Iterable[str] = ()) -> str:
        self.require_full_history()
        return self.repository.run_cached("log", *options, "--ignore-missing", "HEAD", "--", *paths)

    @cached_property
    def commits(self) -> list[Commit]:
        """Newest first."""
        commits = []
        for entry in self._log("-z", "--format=%H%n%as%n%cs%n%p%n%aN%n%aE%n%B").split("\0")[:-1]:
            commit, authored, committed, parents, author, email, message = entry.split("\n", 6)
            days = _day(authored or committed), _day(committed or authored)
            commits.append(Commit(commit, *days, len(parents.split()), author, email, message.strip()))
        return commits

    @cached_property
    def tags(self) -> list[Tag]:
        """The tags on any branch, less those made well after the commit that is checked out.

        An old commit is thus judged as it was in its day.
        """
        self.require_clone()
        tags = list(self.repository.tags.values())
        if not self._head or not (later := {tag for tag in tags if tag.committed > self._head + SLACK}):
            return tags
        merged = self.repository.run_cached(
            "for-each-ref", "--merged=HEAD", "--format=%(refname:strip=2)", "refs/tags"
        )
        reached = set(merged.split())
        return [tag for tag in tags if tag not in later or tag.name in reached]

    @cached_property
    def origin(self) -> str:
        """The name of the repository that this one was cloned from, if any."""
        self.require_clone()
        url = self.repository.config.get("remote.origin.url", "")
        return re.split(r"[/:\\]", url.rstrip("/").removesuffix(".git"))[-1]

    @cached_property
    def skips_tags(self) -> bool:
        """Whether the clone was made with `--no-tags`, so that any tags it has may be only a few."""
        return self.repository.config.get("remote.origin.tagopt") == "--no-tags"

    @cached_property
    def left_out(self) -> list[Path]:
        """The files that a sparse checkout does not have."""
        entries = self.repository.run("ls-files", "-t", "-z").split("\0") if self.is_tracked else []
        files = (self.repository.root / entry[2:] for entry in entries if entry.startswith("S "))
        return [file for file in files if not file.exists()]

    def files_in(self, commit: str = "HEAD") -> list[str]:
        """Every path in a commit, whether or not a sparse checkout has it."""
        return self.repository.run_cached("ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]

    def removals(self, paths: Collection[str]) -> dict[str, Removal]:
        """When each file at or under these paths last left the main line. Some have come back since."""
        # Naming the paths halves the walk, but a command line has its limit.
        named = (
            [f":(literal){path}" for path in sorted(paths)] if sum(map(len, paths)) < _PATH_CHARACTERS else []
        )
        log = self._log(*_CHANGES, "--no-renames", "--diff-filter=D", "--name-only", paths=named)
        removals: dict[str, Removal] = {}
        for removal, files in _changes(log):
            for file in files:
                removals.setdefault(file, removal)
        return removals

    def destinations(self, removed: Mapping[str, Removal]) -> dict[str, str]:
        """Where those of these files are now that were moved, perhaps several times."""
        present, trails = set(self.files_in()), {path: path for path in removed}
        found: dict[str, str] = {}
        for _ in range(_MOVES_FOLLOWED):
            commits = {first: removed[last].commit for first, last in trails.items() if last in removed}
            moves = self._moves(set(commits.values())) if commits else {}
            moved = {first: moves.get((commit, trails[first])) for first, commit in commits.items()}
            found |= {first: last for first, last in moved.items() if last and last in present}
            if not (trails := {first: last for first, last in moved.items() if last and last not in present}):
                break
            removed = self.removals(trails.values())
        return found

    def _moves(self, commits: set[str]) -> dict[tuple[str, str], str]:
        query = ("log", "--no-walk", *_CHANGES, "--diff-filter=R", "--name-status", *sorted(commits))
        try:
            log = self.repository.run_cached(*query, "-M", "--")
        except SourceError:
            # A partial clone lacks the old contents, but shows a file that was moved unchanged.
            log = self.repository.run_cached(*query, "-M100%", "--")
        return {
            (removal.commit, old): new
            for removal, fields in _changes(log)
            for old, new in zip(fields[1::3], fields[2::3], strict=False)
        }


_CHANGES = ("--first-parent", "--diff-merges=first-parent", "-z", "--format=%x01%H %cs")


def _changes(log: str) -> Iterator[tuple[Removal, list[str]]]:
    for entry in f"\0{log}".split("\0\x01")[1:]:
        header, _, listing = entry.partition("\0")
        commit, _, day = header.partition(" ")
        yield Removal(commit, _day(day)), listing.removeprefix("\n").rstrip("\0").split("\0")


def _day(text: str) -> date:
    """Imported histories hold commits with no date, or with one beyond the calendar."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        return date(1970, 1, 1)
