"""A git repository, read through the `git` command and never written."""

from __future__ import annotations

import os
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from .. import limits
from ..errors import SourceError
from ..findings import relative
from .cache import Cache, derived_key
from .files import digest

SHALLOW = "the clone is shallow; run `git fetch --unshallow --tags`, or set `fetch-depth: 0` in CI"
SPARSE = "the checkout is sparse; run `git sparse-checkout disable`"
_PARTIAL = "the clone is partial and lacks old files; clone it without `--filter`"

# A repository's own settings must not run a program, reach the network or change what git prints.
_SETTINGS = (
    "core.fsmonitor=false",
    "core.quotePath=false",
    "color.ui=false",
    "log.showSignature=false",
    "log.follow=false",
    "log.showRoot=true",
    "i18n.logOutputEncoding=UTF-8",
    "protocol.allow=never",
)
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_LAZY_FETCH": "1",
}
# A git hook sets these for its own repository, which may not be the one that is asked.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


@dataclass(frozen=True, slots=True)
class Tag:
    """A lightweight tag has no date of its own, so both its dates are its commit's."""

    name: str
    commit: str
    tagged: date
    committed: date
    is_lightweight: bool = False

    @property
    def version(self) -> tuple[int, ...] | None:
        """The numbers of a stable version, bare or with `v`."""
        stable = re.fullmatch(r"[vV]?([0-9]+(?:\.[0-9]+)*)", self.name)
        return tuple(map(int, stable[1].split("."))) if stable else None


@dataclass(frozen=True, slots=True)
class Change:
    """A file or folder that is not as it was committed. Its `stamp` changes whenever a file does."""

    path: str
    is_ignored: bool
    stamp: str


def work_tree(folder: Path) -> Path | None:
    """The top of the work tree that holds the folder."""
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), None)


class Repository:
    """`name` is that of a related repository; the project's own has none.

    With no git or no work tree, `root` is the folder given, and every question raises SourceError.
    """

    def __init__(self, folder: Path, cache: Cache | None = None, name: str | None = None) -> None:
        top = work_tree(folder)
        self.root, self.exists, self.name = top or folder, top is not None, name
        self.cache = cache or Cache(None)

    def run(self, *arguments: str, stdin: str = "", ok: tuple[int, ...] = (0,)) -> str:
        """What git prints. Text from a page goes behind `--`, `--option=` or `--end-of-options`."""
        if not self.exists:
            raise SourceError(f"{relative(self.root)} is not in a git repository")
        settings = [part for setting in _SETTINGS for part in ("-c", setting)]
        environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        try:
            done = subprocess.run(
                ["git", "--no-pager", *settings, *arguments],
                cwd=self.root,
                env=environment | _ENVIRONMENT,
                input=os.fsencode(stdin),
                capture_output=True,
                timeout=limits.GIT_SECONDS,
                check=False,
            )
        except FileNotFoundError:
            raise SourceError("git is not installed") from None
        except subprocess.TimeoutExpired:
            raise SourceError(f"git {arguments[0]} took more than {limits.GIT_SECONDS} s") from None
        except (OSError, ValueError) as error:
            raise SourceError(f"cannot run git: {error}") from None
        if done.returncode not in ok:
            if re.search(rb"lazy fetching disabled|promisor remote", done.stderr):
                raise SourceError(_PARTIAL)
            complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise SourceError(f"git {arguments[0]} failed: {complaint}")
        return done.stdout.decode(errors="replace")

    def recall(self, *arguments: str) -> str:
        """Like `run`, for a question whose answer changes only with the refs."""
        return self.cache.remember(derived_key("git", self.state, *arguments), lambda: self.run(*arguments))

    @cached_property
    def state(self) -> str:
        """A digest of everything that history depends on."""
        return digest(str(self.is_shallow), self.run("show-ref", "--head", ok=(0, 1)))

    @cached_property
    def changes(self) -> list[Change]:
        """What is edited, deleted, untracked or ignored in the work tree."""
        listing = self.run(
            "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"
        )
        return [self._change(entry) for entry in listing.split("\0")[:-1]]

    def _change(self, entry: str) -> Change:
        path, stamp = entry[3:], entry
        if not path.endswith("/"):
            with suppress(OSError):
                file = (self.root / path).stat()
                stamp = f"{entry} {file.st_mtime_ns} {file.st_size}"
        return Change(path, entry.startswith("!!"), stamp)

    @cached_property
    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def tags(self) -> dict[str, Tag]:
        fields = (
            "%(refname:strip=2) %(creatordate:short) %(*objectname) %(*committerdate:short) %(objectname)"
        )
        tags = {}
        for line in self.recall("for-each-ref", f"--format={fields}", "refs/tags").splitlines():
            name, tagged, commit, committed, own = line.split(" ")
            if tagged:  # A tag of a tree or a blob has no date.
                days = date.fromisoformat(tagged), date.fromisoformat(committed or tagged)
                tags[name] = Tag(name, commit or own, *days, is_lightweight=not commit)
        return tags

    @cached_property
    def _ignored(self) -> frozenset[str]:
        listing = self.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return frozenset(entry.rstrip("/").casefold() for entry in listing.split("\0") if entry)

    def ignores(self, file: Path) -> bool:
        """Whether git ignores a file that exists in this work tree. Some file systems ignore case."""
        path = file.relative_to(self.root)
        return any(part.as_posix().casefold() in self._ignored for part in (path, *path.parents))
