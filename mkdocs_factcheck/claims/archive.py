"""The saved copies of sources, each named by its SHA-256."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Literal

from mkdocs_factcheck.claims.records import Claim, SavedCopy
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import file_stamp, read_bytes, write_bytes
from mkdocs_factcheck.sources.cache import Cache

CopyState = Literal["intact", "missing", "altered"]

# Without this, git may convert line ends, and every hash would fail on another machine.
GITATTRIBUTES = b"* -text\n"

_SUFFIX_BY_MEDIA_TYPE = {
    "application/json": ".json",
    "application/pdf": ".pdf",
    "application/xhtml+xml": ".html",
    "text/html": ".html",
    "image/jpeg": ".jpg",
    "image/png": ".png",
    "image/webp": ".webp",
}
_HASHES_CACHE_KEY = "claim-sources-1"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _suffix_for(content_type: str) -> str:
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type in _SUFFIX_BY_MEDIA_TYPE:
        return _SUFFIX_BY_MEDIA_TYPE[media_type]
    return ".txt" if media_type.startswith("text/") else ".bin"


class SourceArchive:
    """A folder of saved copies. Their hashes are cached, so that a build reads only those that changed."""

    def __init__(self, folder: Path, cache: Cache) -> None:
        self.folder = folder
        self._cache = cache
        self._states: dict[str, CopyState] = {}
        self._has_new_hashes = False

    def file_of(self, copy: SavedCopy) -> Path:
        return self.folder / copy.file_name

    def save(self, data: bytes, content_type: str, accessed_at: str) -> SavedCopy:
        """Store the bytes, unless an intact copy already exists, and return the copy's record."""
        copy = SavedCopy(
            sha256=sha256(data),
            suffix=_suffix_for(content_type),
            content_type=content_type,
            accessed_at=accessed_at,
        )
        attributes_file = self.folder / ".gitattributes"
        if not attributes_file.exists():
            write_bytes(attributes_file, GITATTRIBUTES)
        if self.state(copy) != "intact":
            write_bytes(self.file_of(copy), data)
            self._states[copy.file_name] = "intact"
        return copy

    def read(self, copy: SavedCopy) -> bytes:
        return read_bytes(self.file_of(copy))

    def state(self, copy: SavedCopy) -> CopyState:
        """Return whether the copy's file is intact, missing or altered, judging by its hash."""
        if copy.file_name not in self._states:
            self._states[copy.file_name] = self._read_state(copy)
        return self._states[copy.file_name]

    def find_copy(self, claim: Claim, state: CopyState) -> Path | None:
        """Return the file of one of the claim's copies that is in this state, if any is."""
        for item in claim.all_evidence:
            if self.state(item.saved) == state:
                return self.file_of(item.saved)
        return None

    def save_hashes_to_cache(self) -> None:
        if self._has_new_hashes:
            self._cache.set(_HASHES_CACHE_KEY, self._hashes)

    def _read_state(self, copy: SavedCopy) -> CopyState:
        file = self.file_of(copy)
        stamp = file_stamp(file)
        hashed_stamp, file_hash = self._hashes.get(copy.file_name, ("", ""))
        if hashed_stamp != stamp:
            try:
                file_hash = sha256(read_bytes(file))
            except SourceError:
                return "altered" if file.exists() else "missing"
            self._hashes[copy.file_name] = [stamp, file_hash]
            self._has_new_hashes = True
        return "intact" if file_hash == copy.sha256 else "altered"

    @cached_property
    def _hashes(self) -> dict[str, list[str]]:
        """Maps each file name to the file's stamp when it was hashed, and its hash."""
        return self._cache.get(_HASHES_CACHE_KEY) or {}
