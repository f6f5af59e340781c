"""The saved copies of sources, each named by its SHA-256."""

import hashlib
import mimetypes
import os
from functools import cached_property
from pathlib import Path
from stat import S_ISREG
from typing import Literal

from mkdocs_factcheck import limits
from mkdocs_factcheck.claims.records import Claim, Copy
from mkdocs_factcheck.files import file_stamp, read_bytes, write_bytes
from mkdocs_factcheck.sources.cache import Cache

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
            except OSError:
                self._states[name] = "missing"
        return self._states[name]

    def by_state(self, claim: Claim) -> dict[State, Copy]:
        """One of the claim's copies for each state that any of them is in."""
        return {self.state(exhibit.saved): exhibit.saved for exhibit in claim.exhibits}

    def _hash(self, name: str) -> str | None:
        """A file is hashed again only when it was touched."""
        path = f"{self.folder}/{name}"  # For thousands of files, pathlib takes half as long as the hashing.
        version = file_stamp(path)
        if self._hashes.get(name, [""])[0] != version:
            status = os.stat(path)  # noqa: PTH116
            if not S_ISREG(status.st_mode) or status.st_size > limits.SOURCE_BYTES:
                return None
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123
                self._hashes[name], self._has_hashed = [version, sha256(file.read())], True
        return self._hashes[name][1]

    @cached_property
    def _hashes(self) -> dict[str, list[str]]:
        return self._cache.get(_HASHES) or {}

    def remember_hashes(self) -> None:
        if self._has_hashed:
            self._cache.set(_HASHES, self._hashes)
