"""The ledger on disk: where a page's file is, how it is read and written, and the lock on all of them."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from mkdocs_factcheck import limits
from mkdocs_factcheck.claims.records import FORMAT, Stored
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import absolute, parse_json, read_text, write_bytes
from mkdocs_factcheck.findings import relative

_UP = "__parent__"
_FILE_BYTES = 200 * limits.MEGABYTE
_LOCK_SECONDS = 60


def file_name(page: Path, root: Path) -> Path:
    parts = f"{relative(page, root)}.json".replace(":", "").split("/")
    return Path(*(_UP if part == ".." else part for part in parts))


def page_named(name: Path, root: Path) -> Path:
    parts = name.with_suffix("").parts
    return absolute(root.joinpath(*(".." if part == _UP else part for part in parts)))


def may_have_corrections(file: Path) -> bool:
    return '"corrections"' in read_text(file, _FILE_BYTES)


def read(file: Path) -> Stored:
    text = read_text(file, _FILE_BYTES)
    with suppress(ValidationError):
        if (stored := Stored.model_validate_json(text)).format == FORMAT:
            return stored
    # The slow way finds out what is wrong.
    if re.search(r"^<{7} ", text, re.MULTILINE):
        raise FactcheckError(f"{relative(file)} has a merge conflict; keep one side, and run `verify` again")
    try:
        data = parse_json(text)
    except SourceError as error:
        raise FactcheckError(f"{relative(file)}: {error}") from None
    if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
        raise FactcheckError(
            f"{relative(file)} has format {data['format']}, and this version reads only format {FORMAT}; "
            "upgrade mkdocs-factcheck"
        )
    return validate(Stored, data, relative(file))


def write(file: Path, stored: Stored) -> None:
    write_bytes(file, stored.model_dump_json(indent=2, exclude_defaults=True).encode() + b"\n")


def hide_from_git(folder: Path) -> None:
    if not (folder / ".gitignore").exists():
        write_bytes(folder / ".gitignore", b"*\n")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One command at a time. SQLite's lock works on every system, and ends with a process that is killed."""
    file = folder / ".lock" / "lock"
    hide_from_git(file.parent)
    with ExitStack() as stack:
        try:
            database = stack.enter_context(closing(sqlite3.connect(file, timeout=_LOCK_SECONDS)))
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise FactcheckError(f"cannot lock {relative(file)} against other commands: {error}") from None
        yield
