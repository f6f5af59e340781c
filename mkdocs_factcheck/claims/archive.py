"""The saved copies of sources, each named by its SHA-256."""

import hashlib
import mimetypes
import os
from functools import cached_property
from pathlib import Path
from typing import Literal

from ..errors import SourceError
from ..sources.cache import Cache
from ..sources.files import read_bytes, write_bytes
from .records import Claim, Copy

State = Literal["intact", "missing", "altered"]

# Without this, git may convert line ends, and every hash would fail on another machine.
KEEP_BYTES = b"* -text\n"

_SUFFIXES = {
    "application/json": ".json",
    "application/pdf": ".pdf",
    "application/xhtml+xml": ".html",
    "text/html": ".html",
    "image/jpeg": ".jpg",
    "image/png": ".png",
    "image/webp": ".webp",
}
_HASHES = "claim-sources-1"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def content_type_of(file: Path) -> str:
    return mimetypes.guess_type(file.name)[0] or "text/plain"


def describe_copy(data: bytes, content_type: str, accessed_at: str) -> Copy:
    media = content_type.partition(";")[0].strip().lower()
    suffix = _SUFFIXES.get(media, ".txt" if media.startswith("text/") else ".bin")
    return Copy(sha256=sha256(data), suffix=suffix, content_type=content_type, accessed_at=accessed_at)


class Archive:
    def __init__(self, folder: Path, cache: Cache) -> None:
        self.folder, self._cache = folder, cache
        self._states: dict[str, State] = {}
        self._has_hashed = False

    def keep(self, data: bytes, content_type: str, accessed_at: str) -> Copy:
        copy = describe_copy(data, content_type, accessed_at)
        if not (attributes := self.folder / ".gitattributes").exists():
            write_bytes(attributes, KEEP_BYTES)
        if self.state(copy) != "intact":
            write_bytes(self.folder / copy.name, data)
            self._states[copy.name] = "intact"
        return copy

    def read(self, copy: Copy) -> bytes:
        return read_bytes(self.folder / copy.name)

    def state(self, copy: Copy) -> State:
        if (name := copy.name) not in self._states:
            try:
                self._states[name] = "intact" if self._hash(name) == copy.sha256 else "altered"
            except (OSError, SourceError):
                self._states[name] = "missing"
        return self._states[name]

    def copies(self, claim: Claim, state: State) -> list[Copy]:
        """The claim's copies that are in that state."""
        return [exhibit.saved for exhibit in claim.exhibits if self.state(exhibit.saved) == state]

    def _hash(self, name: str) -> str:
        """A file is hashed again only when it was touched. No program can set its change time back."""
        status = os.stat(f"{self.folder}/{name}")  # noqa: PTH116 - A Path for each of thousands is slow.
        version = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        if self._hashes.get(name, [""])[0] != version:
            self._hashes[name], self._has_hashed = [version, sha256(read_bytes(self.folder / name))], True
        return self._hashes[name][1]

    @cached_property
    def _hashes(self) -> dict[str, list[str]]:
        return self._cache.get(_HASHES) or {}

    def remember_hashes(self) -> None:
        if self._has_hashed:
            self._cache.set(_HASHES, self._hashes)
