"""Write mends into files, and change nothing else."""

from collections.abc import Iterable
from contextlib import suppress

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import decode, read_bytes, write_bytes
from mkdocs_factcheck.findings import Edit, relative
from mkdocs_factcheck.pages import TextFile


def edited(source: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """`source[start:end]` with the edits made."""
    pieces: list[str] = []
    for edit in sorted(set(edits), key=lambda edit: edit.span):
        if edit.span.start < start:
            raise FactcheckError(f"two facts want different text at {edit.span}; mend it by hand")
        pieces += source[start : edit.span.start], edit.replacement
        start = edit.span.end
    return "".join(pieces) + source[start:end]


def save(planned: TextFile, edits: Iterable[Edit]) -> None:
    """Make all of the edits to the file as it was when they were planned, or raise and make none."""
    name, data = relative(planned.file), read_bytes(planned.file)
    saved = decode(data)
    if saved.text != planned.source:
        raise FactcheckError(f"{name} has changed since the edits were shown; run `apply` again")
    with suppress(UnicodeError):
        if saved.encode(saved.text) == data:
            write_bytes(planned.file, saved.encode(edited(saved.text, edits)))
            return
    raise FactcheckError(f"{name} cannot be written back in {saved.encoding}; save it as UTF-8")
