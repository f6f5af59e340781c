"""Notice changes to files and to git. A build says what to watch, and another thread polls."""

import threading
import time
from collections.abc import Iterable
from pathlib import Path

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import file_stamp
from mkdocs_factcheck.sources.git.repository import Repository

_GIT_POLL_SECONDS = 1
_NO_REFS_EXIT_CODE = 1


class FileWatcher:
    """Notices when a file is edited, created or deleted."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stamps: dict[Path, str] = {}

    def watch(self, files: Iterable[Path]) -> None:
        """Watch these files too.

        Earlier files stay watched. A file that is saved half-written may drop out of the evidence, and the
        save that repairs it has to be noticed.
        """
        with self._lock:
            for file in files:
                if file not in self._stamps:
                    self._stamps[file] = file_stamp(file)

    def has_changed(self) -> bool:
        """Whether a file has changed since the last call."""
        with self._lock:
            previous = self._stamps
            self._stamps = {file: file_stamp(file) for file in previous}
            return self._stamps != previous


class GitWatcher:
    """Notices a new commit, a checkout, and a tag that is added, moved or deleted."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._refs: dict[Path, str] = {}
        self._last_poll = time.monotonic()

    def watch(self, folders: Iterable[Path]) -> None:
        """Watch the repositories that hold these folders, from their present state on."""
        with self._lock:
            self._refs = {folder: _head_and_tags(folder) for folder in folders}

    def has_changed(self) -> bool:
        """Whether a repository has changed since git was last asked."""
        if time.monotonic() - self._last_poll < _GIT_POLL_SECONDS:
            return False
        self._last_poll = time.monotonic()
        with self._lock:
            previous = self._refs
            self._refs = {folder: _head_and_tags(folder) for folder in previous}
            return self._refs != previous


def _head_and_tags(folder: Path) -> str:
    try:
        return Repository(folder).run("show-ref", "--head", "--tags", ok=(0, _NO_REFS_EXIT_CODE))
    except SourceError:
        return ""
