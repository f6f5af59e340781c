"""Read files however they were saved, and write them whole or not at all."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chardet
import tomli

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.findings import relative

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
LEGACY_ENCODINGS = ("cp1252", "cp932", "euc-jp", "cp949", "gb18030", "big5", "cp1251", "koi8-r", "cp1253")
# An edit may add non-ASCII text, and pages that declare Latin-1 count on browsers to read Windows-1252.
_SUPERSETS = {"ascii": "utf-8", "iso8859-1": "cp1252"}

_NO_BREAK_SPACE = "\xa0"
# Each of these patterns matches strings too, so that the `extra` group never matches inside one.
_JSON_STRING = r'"(?>(?:[^"\\]|\\.)*)"?'
_JSON_COMMENT = re.compile(rf"{_JSON_STRING}|(?P<extra>//.*|/\*[\s\S]*?(?:\*/|\Z)|{_NO_BREAK_SPACE})")
_JSON_TRAILING_COMMA = re.compile(rf"{_JSON_STRING}|(?P<extra>,(?=\s*+[}}\]]))")


@dataclass(frozen=True, slots=True)
class DecodedText:
    """A file's text, and what it takes to save it again in the same way."""

    text: str
    encoding: str = "utf-8"
    has_big_endian_mark: bool = False

    def encode(self, text: str) -> bytes:
        """Return another text as bytes, in this encoding and byte order."""
        if self.has_big_endian_mark:
            return f"\ufeff{text}".encode(f"{self.encoding}-be")
        return text.encode(self.encoding)


def decode(data: bytes, legacy_encodings: Sequence[str] = LEGACY_ENCODINGS) -> DecodedText:
    """Return the text of bytes that are in Unicode or one of the legacy encodings.

    Raises SourceError if they are binary.
    """
    detected = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=("ascii", *_UNICODE, *legacy_encodings),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    # It names no encoding for a text that starts like a binary format, as "BMW" does.
    encoding = detected["encoding"] or "utf-8"
    encoding = _SUPERSETS.get(encoding, encoding)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise SourceError("it is not text, or its encoding is unknown; save it as UTF-8") from None
    if "\0\0" in text:
        raise SourceError("it is not text")
    has_big_endian_mark = encoding in ("utf-16", "utf-32") and not data.startswith(b"\xff")
    return DecodedText(text, encoding, has_big_endian_mark)


def read_bytes(file: Path, limit: int = limits.SOURCE_BYTES) -> bytes:
    """Return a regular file's content. Raises SourceError if it cannot be read or is over the limit."""
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SourceError(f"{relative(file)} is not a file")
        if status.st_size > limit:
            raise too_large(relative(file), limit)
        return file.read_bytes()
    except OSError as error:
        raise SourceError(f"cannot read {relative(file)}: {error.strerror}") from None


def too_large(what: str, limit: int) -> SourceError:
    """Return the error for an input of more than `limit` bytes."""
    return SourceError(f"{what} is larger than the limit of {limit // limits.MEGABYTE} MB")


def read_text(file: Path, limit: int = limits.SOURCE_BYTES) -> str:
    """Return a file's text, with its line ends as they are. Raises SourceError if that fails."""
    data = read_bytes(file, limit)
    try:
        return decode(data).text
    except SourceError as error:
        raise SourceError(f"cannot read {relative(file)}: {error}") from None


def parse_json(text: str, **hooks: Any) -> Any:
    """Parse JSON as people edit it: comments, trailing commas and pasted no-break spaces are skipped."""
    try:
        with suppress(json.JSONDecodeError):
            return json.loads(text, **hooks)
        text = _JSON_COMMENT.sub(_blank_out_extra, text)
        text = _JSON_TRAILING_COMMA.sub(_blank_out_extra, text)
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        raise SourceError(f"invalid JSON at line {error.lineno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise SourceError("the JSON is nested too deeply, or holds an endless number") from None


def _blank_out_extra(match: re.Match[str]) -> str:
    """Replace what strict JSON refuses with spaces, so that an error still has the right line."""
    if match["extra"] is None:
        return match[0]
    return re.sub(".", " ", match["extra"])


def read_json(file: Path, **hooks: Any) -> Any:
    """Return the value in a JSON file. `hooks` are those of `json.loads`."""
    text = read_text(file)
    try:
        return parse_json(text, **hooks)
    except SourceError as error:
        raise SourceError(f"{relative(file)}: {error}") from None


def parse_toml(text: str, **hooks: Any) -> dict[str, Any]:
    """Parse TOML 1.1. The standard library reads only 1.0."""
    try:
        return tomli.loads(text.replace(_NO_BREAK_SPACE, " "), **hooks)
    except (ValueError, RecursionError) as error:
        raise SourceError(f"invalid TOML: {error}") from None


def write_bytes(file: Path, data: bytes) -> None:
    """Replace the file in one step, so that an interruption or a full disk leaves the old one whole."""
    file = file.resolve()
    temporary = file.with_name(f".{file.name}.{os.urandom(4).hex()}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if file.exists():
                temporary.chmod(stat.S_IMODE(file.stat().st_mode))
            temporary.replace(file)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise FactcheckError(f"cannot write {relative(file)}: {error.strerror}") from None


def write_json(file: Path, data: object) -> None:
    """Write indented JSON in UTF-8, in one step."""
    text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    write_bytes(file, text.encode(errors="backslashreplace"))


def file_stamp(file: Path | str) -> str:
    """Return a text that changes whenever the file does, even if a tool resets its modification time."""
    try:
        status = os.stat(file)  # noqa: PTH116 - There may be thousands, and pathlib is three times slower.
    except (OSError, ValueError):
        return "missing"
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"


def digest(*parts: str) -> str:
    """Return the SHA-256 of a sequence of texts."""
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def absolute(path: Path | str) -> Path:
    """Return the absolute path, without `..` and without following links."""
    return Path(os.path.abspath(path))  # noqa: PTH100 - `resolve` would follow links.


def work_tree(folder: Path) -> Path | None:
    """Return the top of the git work tree that holds the folder, if there is one."""
    for candidate in (folder, *folder.parents):
        if (candidate / ".git").exists():
            return candidate
    return None
