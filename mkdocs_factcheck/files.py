"""Read files however they were saved, and write them whole or not at all."""

import codecs
import hashlib
import json
import os
import re
import stat
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.findings import relative

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LEGACY = ["cp1252", "cp932", "euc_jp", "cp949", "gb18030", "big5", "cp1251", "koi8_r", "cp1253"]


@dataclass(frozen=True, slots=True)
class Decoded:
    """TextFile, and what it takes to save it again in the same way."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    bom, encoding = next(((bom, name) for bom, name in _BOMS if data.startswith(bom)), (b"", "utf-8"))
    if not bom and (head := data[:1000]).count(0) > 2:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) < len(head) / 8 or min(even, odd) > max(even, odd) / 8:
            raise SourceError("it is not text")
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    try:
        return Decoded(data[len(bom) :].decode(encoding), encoding, bom)
    except UnicodeDecodeError as error:
        if bom or encoding != "utf-8":
            raise SourceError(f"it is not valid {encoding} at byte {error.start + len(bom)}") from None
    return _decode_legacy(data)


def _decode_legacy(data: bytes) -> Decoded:
    # Western text has its accents one or two at a time, and is too often guessed wrong when it is short.
    encoding: str | None = "cp1252"
    if re.search(rb"[\x81\x8d\x8f\x90\x9d]|[\x80-\xff]{4}|(?:[\x81-\x83].){3}", data):
        import charset_normalizer

        best = charset_normalizer.from_bytes(data, cp_isolation=_LEGACY).best()
        encoding = best.encoding if best else None
    if not encoding:
        raise SourceError("its encoding is unknown; save it as UTF-8")
    return Decoded(data.decode(encoding), encoding)


def read_bytes(file: Path, limit: int = limits.SOURCE_BYTES) -> bytes:
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SourceError(f"{relative(file)} is not a file")
        if status.st_size > limit:
            raise SourceError(f"{relative(file)} is larger than the limit of {limit // limits.MEGABYTE} MB")
        return file.read_bytes()
    except OSError as error:
        raise SourceError(f"cannot read {relative(file)}: {error.strerror}") from None


def read_decoded(file: Path, limit: int = limits.SOURCE_BYTES) -> Decoded:
    data = read_bytes(file, limit)
    try:
        return decode(data)
    except SourceError as error:
        raise SourceError(f"cannot read {relative(file)}: {error}") from None


def read_text(file: Path, limit: int = limits.SOURCE_BYTES) -> str:
    return read_decoded(file, limit).text


def parse_json(text: str, **hooks: Any) -> Any:
    """JSON as people edit it: comments, trailing commas and pasted no-break spaces are passed over."""
    try:
        with suppress(json.JSONDecodeError):
            return json.loads(text, **hooks)
        for extra in (r"//.*|/\*[\s\S]*?(?:\*/|\Z)|\xa0", r",(?=\s*+[}\]])"):
            text = re.sub(
                rf'("(?>(?:[^"\\]|\\.)*)"?)|{extra}', lambda m: m[1] or re.sub(".", " ", m[0]), text
            )
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        raise SourceError(f"invalid JSON at line {error.lineno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise SourceError("the JSON is nested too deeply, or holds an endless number") from None


def read_json(file: Path, **hooks: Any) -> Any:
    text = read_text(file)
    try:
        return parse_json(text, **hooks)
    except SourceError as error:
        raise SourceError(f"{relative(file)}: {error}") from None


def write_bytes(file: Path, data: bytes) -> None:
    """Replace the file in one step, so that an interruption or a full disk leaves the old one whole."""
    file = file.resolve()
    draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if file.exists():
                draft.chmod(stat.S_IMODE(file.stat().st_mode))
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FactcheckError(f"cannot write {relative(file)}: {error.strerror}") from None


def write_json(file: Path, data: object) -> None:
    text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    write_bytes(file, text.encode(errors="backslashreplace"))


def file_stamp(file: Path | str) -> str:
    """Changes whenever the file does, even if a tool puts its time of modification back."""
    try:
        status = os.stat(file)  # noqa: PTH116 - There may be thousands, and pathlib takes thrice as long.
    except (OSError, ValueError):
        return "missing"
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def absolute(path: Path | str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - `resolve` would follow links.


def work_tree(folder: Path) -> Path | None:
    """The top of the work tree that holds the folder."""
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), None)


def parse_toml(text: str, **hooks: Any) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\xa0", " "), **hooks)
    except (ValueError, RecursionError) as error:
        raise SourceError(f"invalid TOML: {error}") from None
