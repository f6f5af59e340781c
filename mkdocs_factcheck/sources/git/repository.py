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

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import digest, file_stamp, read_text, work_tree
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.cache import Cache, cache_key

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

# `git status` would read every file whose entry in the index is stale, as all are in a copied clone.
_TOUCHED = ("diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", "HEAD", "--")
_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard")
_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
# A mirror also has a ref for each pull request, and no question is about those.
_REFS = (
    *("for-each-ref", "--format=%(objectname) %(refname)"),
    *("refs/heads", "refs/tags", "refs/remotes", "refs/replace"),
)
_HEAD = ("rev-parse", "--is-shallow-repository", "--revs-only", "HEAD")
_CONFIG = ("config", "--list", "-z")
_OVERVIEW = (_TOUCHED, _UNTRACKED, _IGNORED, _REFS, _HEAD, _CONFIG)


@dataclass(frozen=True, slots=True)
class Tag:
    """A lightweight tag has no date of its own, so both its dates are its commit's."""

    name: str
    commit: str
    tagged: date
    committed: date
    is_lightweight: bool = False


class Repository:
    """`name` is that of a related repository; the project's own has none.

    With no git or no work tree, `root` is the folder given, and every question raises SourceError.
    """

    def __init__(self, folder: Path, cache: Cache | None = None, name: str | None = None) -> None:
        top = work_tree(folder)
        self.root, self.exists, self.name = top or folder, top is not None, name
        self.cache = cache or Cache(None)
        self._looks_ahead = False
        # By the process that started them, since a fork cannot wait for those of its parent.
        self._started: dict[tuple[int, tuple[str, ...]], subprocess.Popen[bytes]] = {}

    def run(self, *arguments: str, stdin: str = "", ok: tuple[int, ...] = (0,)) -> str:
        """What git prints. Text from a page goes behind `--`, `--option=` or `--end-of-options`."""
        with self._started.pop((os.getpid(), arguments), None) or self._start(arguments, stdin) as git:
            try:
                answer, complaints = git.communicate(os.fsencode(stdin), limits.GIT_SECONDS)
            except subprocess.TimeoutExpired:
                raise SourceError(f"git {arguments[0]} took more than {limits.GIT_SECONDS} s") from None
            finally:
                git.kill()
        if git.returncode not in ok:
            if re.search(rb"lazy fetching disabled|promisor remote", complaints):
                raise SourceError(_PARTIAL)
            complaint = complaints.decode(errors="replace").strip().partition("\n")[0]
            raise SourceError(f"git {arguments[0]} failed: {complaint}")
        return answer.decode(errors="replace")

    def _start(self, arguments: tuple[str, ...], stdin: str = "") -> subprocess.Popen[bytes]:
        if not self.exists:
            raise SourceError(f"{relative(self.root)} is not in a git repository")
        settings = [part for setting in _SETTINGS for part in ("-c", setting)]
        environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        try:
            return subprocess.Popen(
                ["git", "--no-pager", *settings, *arguments],
                cwd=self.root,
                env=environment | _ENVIRONMENT,
                stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise SourceError("git is not installed") from None
        except (OSError, ValueError) as error:
            raise SourceError(f"cannot run git: {error}") from None

    def look_ahead(self) -> None:
        """Have git find out how the work tree stands, while the caller does something else."""
        with suppress(SourceError):  # It is raised again when the answer is asked for.
            for question in () if self._looks_ahead else _OVERVIEW:
                self._started[os.getpid(), question] = self._start(question)
        self._looks_ahead = True

    def close(self) -> None:
        """Stop what was started for an answer that nobody asked for."""
        while self._started:
            with self._started.popitem()[1] as git:
                git.kill()

    def run_cached(self, *arguments: str) -> str:
        """Like `run`, for a question whose answer changes only with the `state`."""
        return self.cache.get_or_compute(
            cache_key("git", self.state, *arguments), lambda: self.run(*arguments)
        )

    @cached_property
    def state(self) -> str:
        """A digest of everything that history depends on: the refs, and the authors' names."""
        names = read_text(mailmap) if (mailmap := self.root / ".mailmap").is_file() else ""
        return digest(self._head, self.run(*_REFS), names)

    @cached_property
    def config(self) -> dict[str, str]:
        """The settings. Their sections and names are in lower case."""
        return dict(entry.partition("\n")[::2] for entry in self._entries(*_CONFIG))

    @cached_property
    def untracked(self) -> list[str]:
        return self._entries(*_UNTRACKED)

    @cached_property
    def ignored(self) -> list[str]:
        """A folder stands for all in it, and ends in a slash."""
        return self._entries(*_IGNORED)

    @property
    def exclude_files(self) -> list[Path]:
        """Where git finds patterns to ignore, outside the work tree."""
        home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        own = self.config.get("core.excludesfile", f"{home}/git/ignore")
        shared = ".git/info/exclude"
        if not (self.root / ".git").is_dir():  # A linked work tree, or a submodule.
            shared = self.run("rev-parse", "--git-path", "info/exclude").strip()
        return [self.root / shared, self.root / os.path.expanduser(own)]  # noqa: PTH111 - It never raises.

    @cached_property
    def changes(self) -> dict[str, str]:
        """The files that may not be as they were committed, each with a stamp that changes when it does."""
        has_commit = len(self._head.split()) > 1
        touched = self._entries(*_TOUCHED) if has_commit else self._entries("ls-files", "-z")
        return {path: file_stamp(f"{self.root}/{path}") for path in (*touched, *self.untracked)}

    def _entries(self, *arguments: str) -> list[str]:
        return self.run(*arguments).split("\0")[:-1]

    @cached_property
    def _head(self) -> str:
        return self.run(*_HEAD)

    @property
    def is_shallow(self) -> bool:
        return self._head.startswith("true")

    @cached_property
    def tags(self) -> dict[str, Tag]:
        fields = (
            "%(refname:strip=2) %(creatordate:short) %(*objectname) %(*committerdate:short) %(objectname)"
        )
        tags = {}
        for line in self.run_cached("for-each-ref", f"--format={fields}", "refs/tags").splitlines():
            name, tagged, commit, committed, own = line.split(" ")
            if tagged:  # A tag of a tree or a blob has no date.
                days = date.fromisoformat(tagged), date.fromisoformat(committed or tagged)
                tags[name] = Tag(name, commit or own, *days, is_lightweight=not commit)
        return tags

    @cached_property
    def _ignored(self) -> frozenset[str]:
        return frozenset(path.rstrip("/").casefold() for path in self.ignored)

    def ignores(self, file: Path) -> bool:
        """Whether git ignores a file that exists in this work tree. Some file systems ignore case."""
        path = file.relative_to(self.root)
        return any(part.as_posix().casefold() in self._ignored for part in (path, *path.parents))
