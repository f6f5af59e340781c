"""Run `git` so that it only reads, and prints the same whatever the user's settings are."""

import os
import re
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import too_large

PARTIAL = "the clone is partial and lacks old files; clone it without `--filter`"

_SETTINGS = (
    # No setting may run a program or reach the network.
    "core.fsmonitor=false",
    "log.showSignature=false",
    "protocol.allow=never",
    # No setting may change what git prints. A colour for one command overrides `color.ui`.
    "color.ui=false",
    "color.branch=false",
    "color.diff=false",
    "color.grep=false",
    "column.ui=never",
    "core.quotePath=false",
    f"diff.orderFile={os.devnull}",
    "diff.suppressBlankEmpty=false",
    "grep.column=false",
    "grep.lineNumber=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "submodule.recurse=false",
)
_ADDED_VARIABLES = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_LAZY_FETCH": "1",
}
_REMOVED_VARIABLES = (
    # A git hook sets these for its own repository, which may not be the one that is asked.
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    # These change what a path means, or how a diff looks. Editors set some of them.
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    # This one sends `git config` to another file than the other commands read.
    "GIT_CONFIG",
)
# How the versions of git say that an object was left out of the clone.
_MISSING_OBJECT = re.compile(r"lazy fetching disabled|promisor remote|unable to read tree")
_CHUNK_BYTES = limits.MEGABYTE


def run_git(folder: Path, arguments: Sequence[str], stdin: str = "", ok: Sequence[int] = (0,)) -> str:
    """Return what git prints. Raises SourceError unless its exit code is among `ok`."""
    command = arguments[0]
    with _start_git(folder, arguments, stderr=subprocess.PIPE) as git:
        try:
            output, errors = git.communicate(os.fsencode(stdin), limits.GIT_SECONDS)
        except subprocess.TimeoutExpired:
            raise SourceError(f"git {command} took more than {limits.GIT_SECONDS} s") from None
        finally:
            git.kill()
    if git.returncode in ok:
        return output.decode(errors="replace")

    message = errors.decode(errors="replace").strip()
    if _MISSING_OBJECT.search(message):
        raise SourceError(PARTIAL)
    first_line = message.partition("\n")[0]
    raise SourceError(f"git {command} failed: {first_line}")


def _start_git(folder: Path, arguments: Sequence[str], stderr: int) -> subprocess.Popen[bytes]:
    command = ["git", "--no-pager"]
    for setting in _SETTINGS:
        command += ["-c", setting]
    environment = {name: value for name, value in os.environ.items() if name not in _REMOVED_VARIABLES}
    try:
        return subprocess.Popen(
            [*command, *arguments],
            cwd=folder,
            env=environment | _ADDED_VARIABLES,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
    except FileNotFoundError:
        raise SourceError("git is not installed") from None
    except (OSError, ValueError) as error:
        raise SourceError(f"cannot run git: {error}") from None


class BlobReader:
    """Reads the contents of files by their object ids, through one `git cat-file` that stays open."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # By the id of the process that started it, since a forked worker must not use its parent's pipes.
        self._running: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()

    def __del__(self) -> None:
        self.close()

    def read(self, blob_id: str, limit: int) -> bytes:
        """Return a blob. Raises SourceError if the clone lacks it, or if it is over the limit."""
        with self._lock:
            return self._read(blob_id, limit)

    def has(self, blob_id: str) -> bool:
        """Whether the clone has a blob, of whatever size."""
        try:
            self.read(blob_id, limit=0)
        except SourceError as error:
            return str(error) != PARTIAL
        return True

    def _read(self, blob_id: str, limit: int) -> bytes:
        git = self._process()
        assert git.stdin and git.stdout
        try:
            os.write(git.stdin.fileno(), f"{blob_id}\n".encode())
            header = git.stdout.readline().split()
        except OSError:
            header = []
        if not header:  # In a partial clone, git exits at an object that it may not fetch.
            self.close()
        if len(header) != 3:
            raise SourceError(PARTIAL)

        size = int(header[2])
        if size > limit:
            for start in range(0, size + 1, _CHUNK_BYTES):
                git.stdout.read(min(_CHUNK_BYTES, size + 1 - start))
            raise too_large("the file", limit)
        content = git.stdout.read(size)
        if git.stdout.read(1) != b"\n":
            self.close()
            raise SourceError(f"git could not read all of the object {blob_id}")
        return content

    def close(self) -> None:
        """Stop the git process. The next read starts it again."""
        git = self._running.pop(os.getpid(), None)
        if git:
            with git:
                git.kill()

    def _process(self) -> subprocess.Popen[bytes]:
        owner = os.getpid()
        if owner not in self._running:
            self._running[owner] = _start_git(self._folder, ["cat-file", "--batch"], subprocess.DEVNULL)
        return self._running[owner]
