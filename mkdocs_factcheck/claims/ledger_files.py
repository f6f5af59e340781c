"""The ledger on disk: where a page's file is, how it is read and written, and the lock on all of them."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from mkdocs_factcheck import limits
from mkdocs_factcheck.claims.records import FORMAT, READABLE_FORMATS, LedgerFile
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import absolute, parse_json, read_text, write_bytes
from mkdocs_factcheck.findings import relative

LOCK_TIMEOUT_SECONDS = 60

# Replaces `..`, so that the file of a page above the config is inside the ledger too.
_PARENT_FOLDER = "__parent__"
_MAX_FILE_BYTES = 200 * limits.MEGABYTE
_CONFLICT_MARKER = re.compile(r"^<{7} ", re.MULTILINE)


def file_name_for(page_file: Path, root: Path) -> Path:
    """Return the path of a page's file within the ledger's `claims` folder."""
    parts = f"{relative(page_file, root)}.json".replace(":", "").split("/")
    return Path(*(_PARENT_FOLDER if part == ".." else part for part in parts))


def page_file_for(file_name: Path, root: Path) -> Path:
    """Return the page that a ledger file belongs to. This is the inverse of `file_name_for`."""
    parts = [".." if part == _PARENT_FOLDER else part for part in file_name.with_suffix("").parts]
    return absolute(root.joinpath(*parts))


def may_have_corrections(file: Path) -> bool:
    return '"corrections"' in read_text(file, _MAX_FILE_BYTES)


def read(file: Path) -> LedgerFile:
    """Parse a ledger file. Raises FactcheckError if it is malformed or in an unknown format."""
    text = read_text(file, _MAX_FILE_BYTES)
    with suppress(ValidationError):
        stored = LedgerFile.model_validate_json(text)
        if stored.format in READABLE_FORMATS:
            return stored
    return _read_or_explain(text, relative(file))


def _read_or_explain(text: str, name: str) -> LedgerFile:
    """Parse in separate steps, which is slower but shows what is wrong."""
    if _CONFLICT_MARKER.search(text):
        raise FactcheckError(f"{name} has a merge conflict; keep one side, and run `verify` again")
    try:
        data = parse_json(text)
    except SourceError as error:
        raise FactcheckError(f"{name}: {error}") from None
    if isinstance(data, dict) and data.get("format", FORMAT) not in READABLE_FORMATS:
        raise FactcheckError(
            f"{name} has format {data['format']}, and this version reads only up to format {FORMAT}; "
            "upgrade mkdocs-factcheck"
        )
    return validate(LedgerFile, data, name)


def write(file: Path, stored: LedgerFile) -> None:
    text = stored.model_dump_json(indent=2, exclude_defaults=True, by_alias=True)
    write_bytes(file, f"{text}\n".encode())


def hide_from_git(folder: Path) -> None:
    if not (folder / ".gitignore").exists():
        write_bytes(folder / ".gitignore", b"*\n")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold an exclusive lock on the ledger. SQLite's lock is portable, and is freed if the process dies."""
    file = folder / ".lock" / "lock"
    hide_from_git(file.parent)
    with ExitStack() as stack:
        try:
            database = stack.enter_context(closing(sqlite3.connect(file, timeout=LOCK_TIMEOUT_SECONDS)))
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise FactcheckError(f"cannot lock {relative(file)} against other commands: {error}") from None
        yield
