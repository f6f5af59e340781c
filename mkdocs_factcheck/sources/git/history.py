"""What a repository's log and tags say. Each question is one call of git, cached until a ref moves."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Evidence
from mkdocs_factcheck.sources.git.repository import SHALLOW, Repository, Tag

# How far two dates of one event may differ: time zones, or a release that is announced the next day.
SLACK = timedelta(days=2)

_NO_CLONE = "the site is not in a git repository; check it in a clone"
_UNTRACKED = "the git repository around the site does not track it; commit the site, or check it in a clone"
_TRIAL_MERGE = re.compile(r"Merge [0-9a-f]{40,64} into [0-9a-f]{40,64}")
_MAX_MOVES = 5
# Keeps a command line within the system's length limit.
_MAX_PATH_CHARACTERS = 8000
# Options of `git log` that list the files of each commit on the main line. `_parse_changes` reads the list.
_CHANGES = ("--first-parent", "--diff-merges=first-parent", "-z", "--format=%x01%H %cs")


@dataclass(frozen=True, slots=True)
class Commit:
    """A commit. `parents` is a count. A rebase or a squash makes `committed` later than `authored`."""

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
    """The commit in which something left the main line."""

    commit: str
    day: date


class History:
    """The history of the project in `folder`. A question that the clone cannot answer raises SourceError."""

    def __init__(self, repository: Repository, folder: Path) -> None:
        self.repository = repository
        self.folder = folder

    def evidence(self, source: str, quote: str, label: str = "git") -> Evidence:
        """Return evidence from this repository. A related one may be private."""
        name = self.repository.name
        if name is None:
            return Evidence(source, quote, label)
        return Evidence(f"{name}: {source}", quote, label, private=True)

    def cite(self, commit: Commit, label: str = "git") -> Evidence:
        """Return a commit's date and subject as evidence."""
        return self.evidence(f"commit {commit.id[:8]}", f"{commit.authored} {commit.subject}", label)

    def error(self, cause: str) -> SourceError:
        """Return an error that names the repository, if it is a related one."""
        if self.repository.name:
            return SourceError(f"in the repository `{self.repository.name}`, {cause}")
        return SourceError(cause)

    @cached_property
    def is_tracked(self) -> bool:
        """Whether git tracks the project. False for a source archive, even inside another repository."""
        repository = self.repository
        if not repository.exists or self.folder == repository.root:
            return repository.exists
        if not repository.has_commits:
            return False
        path = self.folder.relative_to(repository.root).as_posix()
        return bool(repository.run_cached("ls-tree", "HEAD", "--", f":(literal){path}"))

    def require_clone(self) -> None:
        """Raise SourceError unless git tracks the project."""
        if self.is_tracked:
            return
        if self.repository.name:
            raise SourceError(f"the repository `{self.repository.name}` is not a git clone; clone it there")
        raise SourceError(_UNTRACKED if self.repository.exists else _NO_CLONE)

    def require_full_history(self) -> None:
        """Raise SourceError unless git tracks the project and has all of its commits."""
        self.require_clone()
        if self.repository.is_shallow:
            raise self.error(SHALLOW)

    def _log(self, *options: str, paths: Iterable[str] = ()) -> str:
        self.require_full_history()
        head = self.repository.head
        return self.repository.run_cached("log", *options, "--ignore-missing", head, "--", *paths)

    @cached_property
    def commits(self) -> list[Commit]:
        """All commits, newest first."""
        log = self._log("-z", "--format=%H%n%as%n%cs%n%p%n%aN%n%aE%n%B")
        commits = [_parse_commit(entry) for entry in log.split("\0")[:-1]]
        return [commit for commit in commits if not is_trial_merge(commit.subject)]

    @cached_property
    def tags(self) -> list[Tag]:
        """The tags on any branch, except those made well after the commit that is checked out.

        An old commit is thus checked against the tags that existed at the time.
        """
        self.require_clone()
        repository = self.repository
        tags = list(repository.tags.values())
        if not tags or not repository.has_commits:
            return tags
        head_day = parse_day(
            repository.run_cached("log", "-1", "--format=%cs", repository.head, "--").strip()
        )
        last_day = head_day + SLACK
        if all(tag.committed <= last_day for tag in tags):
            return tags
        options = (f"--merged={repository.head}", "--format=%(refname:strip=2)")
        merged = set(repository.run_cached("for-each-ref", *options, "refs/tags").split())
        return [tag for tag in tags if tag.committed <= last_day or tag.name in merged]

    @cached_property
    def origin(self) -> str:
        """The name of the repository that this one was cloned from, or an empty text."""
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
        if not self.is_tracked:
            return []
        entries = self.repository.run_for_list("ls-files", "-t", "-z")
        skipped = [entry.removeprefix("S ") for entry in entries if entry.startswith("S ")]
        files = [self.repository.root / path for path in skipped]
        return [file for file in files if not file.exists()]

    def files_in(self, commit: str | None = None) -> list[str]:
        """Return every path in a commit, by default the current one, even in a sparse checkout."""
        revision = commit or self.repository.head
        return self.repository.run_cached("ls-tree", "-r", "-z", "--name-only", revision).split("\0")[:-1]

    def removals(self, paths: Collection[str]) -> dict[str, Removal]:
        """Return when each file at or under these paths was last deleted. Some may exist again."""
        pathspecs = []
        if sum(len(path) for path in paths) < _MAX_PATH_CHARACTERS:  # Naming them halves the time.
            pathspecs = [f":(literal){path}" for path in sorted(paths)]
        log = self._log(*_CHANGES, "--no-renames", "--diff-filter=D", "--name-only", paths=pathspecs)
        removals: dict[str, Removal] = {}
        for removal, files in _parse_changes(log):
            for file in files:
                removals.setdefault(file, removal)
        return removals

    def destinations(self, removed: Mapping[str, Removal]) -> dict[str, str]:
        """Return today's path of each of these files that was moved, perhaps several times."""
        present = set(self.files_in())
        destinations = {}
        latest_paths = {path: path for path in removed}
        for _ in range(_MAX_MOVES):
            commits = {removed[path].commit for path in latest_paths.values() if path in removed}
            moves = self._moves_in(commits)
            moved_again = {}
            for original, latest in latest_paths.items():
                if latest not in removed:
                    continue
                new_path = moves.get((removed[latest].commit, latest))
                if new_path in present:
                    destinations[original] = new_path
                elif new_path:
                    moved_again[original] = new_path
            if not moved_again:
                break
            latest_paths = moved_again
            removed = self.removals(latest_paths.values())
        return destinations

    def _moves_in(self, commits: set[str]) -> dict[tuple[str, str], str]:
        """Return the new path of each file that these commits moved, by commit and old path."""
        if not commits:
            return {}
        query = ("log", "--no-walk", *_CHANGES, "--diff-filter=R", "--name-status", *sorted(commits))
        try:
            log = self.repository.run_cached(*query, "-M", "--")
        except SourceError:
            # A partial clone lacks the old contents, but shows a file that was moved unchanged.
            log = self.repository.run_cached(*query, "-M100%", "--")
        moves = {}
        for removal, fields in _parse_changes(log):
            # Each move has three fields: a status, the old path and the new path.
            for old_path, new_path in zip(fields[1::3], fields[2::3], strict=False):
                moves[removal.commit, old_path] = new_path
        return moves


def is_trial_merge(subject: str) -> bool:
    """Whether it is the commit that GitHub makes to test a pull request, which no branch will ever have."""
    return _TRIAL_MERGE.fullmatch(subject) is not None


def _parse_commit(entry: str) -> Commit:
    commit_id, authored, committed, parents, author, email, message = entry.split("\n", 6)
    return Commit(
        commit_id,
        authored=parse_day(authored or committed),
        committed=parse_day(committed or authored),
        parents=len(parents.split()),
        author=author,
        email=email,
        message=message.strip(),
    )


def _parse_changes(log: str) -> Iterator[tuple[Removal, list[str]]]:
    """Yield each commit of a log that was made with `_CHANGES`, and the fields that list its files."""
    for entry in f"\0{log}".split("\0\x01")[1:]:
        header, _, listing = entry.partition("\0")
        commit, _, day = header.partition(" ")
        fields = listing.removeprefix("\n").rstrip("\0").split("\0")
        yield Removal(commit, parse_day(day)), fields


def parse_day(text: str) -> date:
    """Parse a date from git. Return 1970-01-01 if it is missing or invalid, as in imported histories."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        return date(1970, 1, 1)
