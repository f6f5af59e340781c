"""The cache. It only ever saves time: one that is damaged, locked or read-only acts as if it were empty."""

import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import diskcache

from mkdocs_factcheck.files import digest

T = TypeVar("T")

_FAILURES = (OSError, sqlite3.Error, diskcache.Timeout, ValueError, TypeError, KeyError)
_SIZE_LIMIT = 256_000_000


class _InlineText(diskcache.Disk):  # type: ignore[misc]
    """Text in the row itself, and nothing else.

    CI restores caches from elsewhere, and diskcache's own disks unpickle a row or delete the file that it
    names, as the row says (CVE-2025-69872).
    """

    def put(self, key: str) -> tuple[str, bool]:
        return key, True

    def get(self, key: str, raw: bool) -> str:
        return key

    def store(self, value: str, read: bool, key: object = None) -> tuple[int, int, None, str]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: object, read: bool) -> str | None:
        return value if mode == diskcache.core.MODE_RAW and isinstance(value, str) else None

    def remove(self, file_path: str) -> None:
        pass


class Cache:
    """JSON values by text key. With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._store: diskcache.Cache | None = None
        self._lock = threading.Lock()

    def _opened(self) -> diskcache.Cache | None:
        with self._lock:
            if self._folder:
                self._store, self._folder = _open(self._folder), None
        return self._store

    def get(self, key: str) -> Any:
        """The value, or None."""
        return json.loads(self.get_json(key) or "null")

    def get_json(self, key: str) -> str | None:
        """The value, not yet decoded. An entry that fails its checksum was damaged, and is none."""
        with suppress(*_FAILURES):
            if (store := self._opened()) is not None and (entry := store.get(key)):
                checksum, _, text = entry.partition(" ")
                return text if checksum == _checksum(key, text) else None
        return None

    def set(self, key: str, value: object) -> None:
        self.set_json(key, json.dumps(value, separators=(",", ":")))

    def set_json(self, key: str, text: str) -> None:
        with suppress(*_FAILURES):
            if (store := self._opened()) is not None:
                store.set(key, f"{_checksum(key, text)} {text}")

    def set_all(self, entries: Iterable[tuple[str, object]]) -> None:
        with self.transaction():
            for key, value in entries:
                self.set(key, value)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write in one go what is set within. If another run holds the lock, this one keeps nothing."""
        stack = ExitStack()
        try:
            if (store := self._opened()) is not None:
                stack.enter_context(store.transact(retry=False))
        except _FAILURES:
            self.close()
            self._store = None
        try:
            yield
        finally:
            with suppress(*_FAILURES):
                stack.close()

    def get_or_compute(self, key: str, compute: Callable[[], T]) -> T:
        """What `compute` gives. It must be plain JSON, and not None."""
        value: T | None = self.get(key)
        if value is None:
            self.set(key, value := compute())
        return value

    def close(self) -> None:
        """Close the calling thread's connection."""
        if self._store is not None:
            with suppress(*_FAILURES):
                self._store.close()


def _checksum(key: str, text: str) -> str:
    return str(zlib.crc32(text.encode(), zlib.crc32(key.encode())))


def _open(folder: Path, *, may_reset: bool = True) -> diskcache.Cache | None:
    try:
        if not (folder / "cache.db").exists():
            folder.mkdir(parents=True, exist_ok=True)
            # Never hide a folder that holds anything else. A full disk may have left the file empty.
            if all(each.name == ".gitignore" and not each.stat().st_size for each in folder.iterdir()):
                (folder / ".gitignore").write_text("*\n")
        store = diskcache.Cache(
            folder,
            timeout=1,
            disk=_InlineText,
            size_limit=_SIZE_LIMIT,
            cull_limit=0,
            sqlite_mmap_size=0,
            sqlite_synchronous=0,
        )
        if store.volume() > _SIZE_LIMIT:  # Once in a run, and not at each of its writes.
            store.cull()
        return store
    except (OSError, sqlite3.OperationalError, diskcache.Timeout):
        return None
    except _FAILURES:
        with suppress(OSError):
            for damaged in folder.glob("cache.db*"):
                damaged.unlink()
        return _open(folder, may_reset=False) if may_reset else None


@cache
def _code_version() -> str:
    package = Path(__file__).parent.parent
    modules = sorted(package.rglob("*.py"), key=str)
    return hashlib.sha256(b"".join(module.read_bytes() for module in modules)).hexdigest()


def cache_key(kind: str, *inputs: str) -> str:
    """The key for what this package computes from `inputs`. Another version of it computes afresh."""
    return f"{kind}:{digest(_code_version(), *inputs)}"
