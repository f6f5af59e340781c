"""What a reader would see in a fetched page or a file."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from mkdocs_factcheck.errors import SourceError, missing_extra
from mkdocs_factcheck.files import decode, read_bytes
from mkdocs_factcheck.sources import holding_pages
from mkdocs_factcheck.sources.web.client import WebResponse

if TYPE_CHECKING:
    from mkdocs_factcheck.sources.html import Html
    from mkdocs_factcheck.sources.structured import Structured

_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_HTML_START = re.compile(
    r"\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL
)
_JSON_START = re.compile(r'\s*[{\[]\s*["{\[]')
# Browsers read these labels as their supersets, and pages count on it.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "ascii": "cp1252",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
}


@dataclass(frozen=True)
class Document:
    """`text` has a line for each block of an HTML page. `format` is `json`, `toml`, `yaml` or empty."""

    text: str = field(repr=False)
    format: str = ""
    html: Html | None = None

    @cached_property
    def structured(self) -> Structured:
        from mkdocs_factcheck.sources.structured import Structured

        return Structured(self.text, self.format)


def from_response(response: WebResponse) -> Document:
    """Raises SourceError for a script shell, a login wall or a holding page."""
    document = from_bytes(response.body, response.content_type, urlsplit(response.url).path)
    holding_pages.refuse(document, response.url)
    return document


def from_file(file: Path) -> Document:
    return from_bytes(read_bytes(file), "", file.name)


def from_bytes(data: bytes, content_type: str = "", name: str = "") -> Document:
    if data.startswith(b"%PDF-") or (content_type.startswith("application/pdf") and b"%PDF-" in data[:1024]):
        return Document(_pdf_text(data))
    suffix, media = PurePosixPath(name).suffix.lower(), content_type.partition(";")[0].lower()
    is_html = "html" in media or (not media and suffix in (".html", ".htm", ".xhtml"))
    text = _decode(data, content_type, is_html)
    # Some servers call everything HTML, and some nothing.
    if (is_html and not _JSON_START.match(text)) or _HTML_START.match(text[:2000]):
        from mkdocs_factcheck.sources.html import Html

        html = Html(text)
        return Document(html.text, html=html)
    hint = f"{media} {suffix}".replace(".yml", "yaml")
    syntax = next((syntax for syntax in ("json", "toml", "yaml") if syntax in hint), "")
    return Document(text.replace("\r\n", "\n").replace("\r", "\n"), syntax)


def _decode(data: bytes, content_type: str, is_html: bool) -> str:
    """A byte order mark or valid UTF-8 says more than a label, which is often a server's default."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in data[:1000] and b"\x1b$" not in data:
            return data.decode("utf-8-sig")
    declarations = content_type, data[:4096].decode("latin-1") if is_html or data.startswith(b"<?xml") else ""
    labels = [label[1] for label in map(_CHARSET.search, declarations) if label]
    for label in () if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else labels:
        with suppress(LookupError, UnicodeError):
            name = codecs.lookup(label).name
            return data.decode(_SUPERSETS.get(name, name))
    return decode(data).text


def _pdf_text(data: bytes) -> str:
    try:
        import pypdfium2
    except ImportError:
        raise missing_extra("reading a PDF", "pdf") from None
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            text = "\n".join(page.get_textpage().get_text_bounded() for page in pdf)
    except pypdfium2.PdfiumError as error:
        raise SourceError(f"the PDF cannot be opened: {error}") from None
    if not text.strip():
        raise SourceError("the PDF holds no text; it may be a scan")
    return text.replace("\r\n", "\n").replace("\x02", "")
