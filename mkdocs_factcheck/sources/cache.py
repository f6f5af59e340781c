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

_CACHE_ERRORS = (OSError, sqlite3.Error, diskcache.Timeout, ValueError, TypeError, KeyError)
_SIZE_LIMIT = 256_000_000


class _InlineText(diskcache.Disk):  # type: ignore[misc]
    """Stores text in the database's row itself, and nothing else.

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
        self._unopened_folder = folder
        self._store: diskcache.Cache | None = None
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        """Return the value, or None."""
        return json.loads(self.get_json(key) or "null")

    def get_json(self, key: str) -> str | None:
        """Return the value as JSON text, or None. An entry that fails its checksum counts as missing."""
        with suppress(*_CACHE_ERRORS):
            store = self._open_store()
            entry = store.get(key) if store is not None else None
            if entry:
                checksum, _, text = entry.partition(" ")
                if checksum == _checksum(key, text):
                    return str(text)
        return None

    def set(self, key: str, value: object) -> None:
        self.set_json(key, json.dumps(value, separators=(",", ":")))

    def set_json(self, key: str, text: str) -> None:
        """Store a value that is JSON text already."""
        with suppress(*_CACHE_ERRORS):
            store = self._open_store()
            if store is not None:
                store.set(key, f"{_checksum(key, text)} {text}")

    def set_all(self, entries: Iterable[tuple[str, object]]) -> None:
        """Store several keys with their values, in one step."""
        with self.transaction():
            for key, value in entries:
                self.set(key, value)

    def get_or_compute(self, key: str, compute: Callable[[], T]) -> T:
        """Return the cached value, or compute and store it. It must be plain JSON, and not None."""
        value: T | None = self.get(key)
        if value is None:
            value = compute()
            self.set(key, value)
        return value

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Group the writes in the block into one transaction. If another run holds the lock, drop them."""
        stack = ExitStack()
        try:
            store = self._open_store()
            if store is not None:
                stack.enter_context(store.transact(retry=False))
        except _CACHE_ERRORS:
            self.close()
            self._store = None
        try:
            yield
        finally:
            with suppress(*_CACHE_ERRORS):
                stack.close()

    def close(self) -> None:
        """Close the calling thread's connection. The next use opens another."""
        if self._store is not None:
            with suppress(*_CACHE_ERRORS):
                self._store.close()

    def _open_store(self) -> diskcache.Cache | None:
        """Return the database, which is opened on first use, or None if it cannot be used."""
        with self._lock:
            if self._unopened_folder:
                self._store = _open_database(self._unopened_folder)
                self._unopened_folder = None
        return self._store


def _checksum(key: str, text: str) -> str:
    return str(zlib.crc32(text.encode(), zlib.crc32(key.encode())))


def _open_database(folder: Path, *, may_reset: bool = True) -> diskcache.Cache | None:
    """Open the database, replacing it if it is damaged. Return None if it is locked or read-only."""
    try:
        if not (folder / "cache.db").exists():
            _create_folder(folder)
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
    except _CACHE_ERRORS:
        if not may_reset:
            return None
        with suppress(OSError):
            for damaged in folder.glob("cache.db*"):
                damaged.unlink()
        return _open_database(folder, may_reset=False)


def _create_folder(folder: Path) -> None:
    """Create the folder, and add a .gitignore to it if it is otherwise empty."""
    folder.mkdir(parents=True, exist_ok=True)
    gitignore = folder / ".gitignore"
    # A full disk may have left that file empty.
    if all(file == gitignore and file.stat().st_size == 0 for file in folder.iterdir()):
        gitignore.write_text("*\n")


@cache
def _code_version() -> str:
    """Return a digest of this package's source."""
    package = Path(__file__).parent.parent
    modules = sorted(package.rglob("*.py"), key=str)
    return hashlib.sha256(b"".join(module.read_bytes() for module in modules)).hexdigest()


def cache_key(kind: str, *inputs: str) -> str:
    """Return the key for a result computed from `inputs`. It changes with this package's code."""
    return f"{kind}:{digest(_code_version(), *inputs)}"
