"""Turn a fetched page or a file into the text that a reader would see."""

import re
from dataclasses import dataclass, field
from email.message import Message
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from chardet.registry import lookup_encoding

from mkdocs_factcheck.errors import SourceError, missing_extra
from mkdocs_factcheck.files import LEGACY_ENCODINGS, decode, read_bytes
from mkdocs_factcheck.sources import holding_pages
from mkdocs_factcheck.sources.html import Html
from mkdocs_factcheck.sources.structured import Structured
from mkdocs_factcheck.sources.web.messages import WebResponse
from mkdocs_factcheck.sources.xml import Xml

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_HTML_START = re.compile(
    r"\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL
)
_JSON_START = re.compile(r'\s*[{\[]\s*["{\[]')
_START_CHARACTERS = 2000
_SYNTAX_BY_NAME = {"json": "json", "toml": "toml", "yaml": "yaml", ".yml": "yaml"}

# What HTML and XML may declare about themselves, beyond the encodings of plain files.
_MARKUP_ENCODINGS = (
    *LEGACY_ENCODINGS,
    *("iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-9", "iso8859-15"),
    *("euc-kr", "shift_jis", "iso-2022-jp"),
    *("cp874", "cp1250", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
)
# Browsers read these character sets as their supersets, and pages count on it.
_SUPERSETS = {"ascii": "cp1252", "iso8859-1": "cp1252", "euc_kr": "cp949", "shift_jis_2004": "cp932"}


@dataclass(frozen=True)
class Document:
    """A source's text, which for an HTML page has a line for each block.

    Attributes:
        format: `json`, `toml` or `yaml` if the name or the media type says so, and else empty.
        html: The parsed page, if it is HTML.
        has_source_lines: Whether the lines of `text` are those of the file.
    """

    text: str = field(repr=False)
    format: str = ""
    html: Html | None = None
    has_source_lines: bool = False

    @cached_property
    def structured(self) -> Structured:
        """What `key` selects from. Raises SourceError unless the text is JSON, TOML or YAML."""
        return Structured(self.text, self.format)

    @cached_property
    def markup(self) -> Html | Xml:
        """What `css` selects from. Raises SourceError unless the text is HTML or XML."""
        if self.html:
            return self.html
        if not self.text.lstrip().startswith("<"):
            raise SourceError("`css` needs an HTML page or XML, and this is neither")
        return Xml(self.text)

    def refuse_holding_page(self, url: str) -> None:
        """Raise SourceError if the server sent a holding page, a login wall or a shell that scripts fill."""
        if self.html:
            holding_pages.refuse_html(self.html, url)
        elif not self.format:
            holding_pages.refuse_text(self.text)


def from_response(response: WebResponse) -> Document:
    """Return a fetched page. Raises SourceError if the server sent another page in its place."""
    document = from_bytes(response.body, response.content_type, urlsplit(response.url).path)
    document.refuse_holding_page(response.url)
    return document


def from_file(file: Path) -> Document:
    return from_bytes(read_bytes(file), name=file.name)


def from_bytes(data: bytes, content_type: str = "", name: str = "") -> Document:
    """Return the document in a PDF, an HTML page or any text. `name` is that of its file, or its URL."""
    media_type = content_type.partition(";")[0].lower()
    suffix = PurePosixPath(name).suffix.lower()
    if data.startswith(b"%PDF-") or (media_type == "application/pdf" and b"%PDF-" in data[:1024]):
        return Document(_pdf_text(data))

    is_labelled_html = "html" in media_type or (not media_type and suffix in _HTML_SUFFIXES)
    is_markup = is_labelled_html or data.lstrip().startswith(b"<?xml")
    text = decode(data, _legacy_encodings(content_type, is_markup)).text
    if _is_html(text[:_START_CHARACTERS], is_labelled_html):
        html = Html(text)
        return Document(html.text, html=html)

    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Document(text, _syntax_in(f"{media_type} {suffix}"), has_source_lines=True)


def _legacy_encodings(content_type: str, is_markup: bool) -> tuple[str, ...]:
    """Return the encodings to try besides Unicode. A declared UTF is not trusted: it is often a default."""
    header = Message()
    header["Content-Type"] = content_type
    declared = lookup_encoding(header.get_content_charset(""))
    if declared and not declared.startswith("utf"):
        return (_SUPERSETS.get(declared, declared),)
    return _MARKUP_ENCODINGS if is_markup else LEGACY_ENCODINGS


def _is_html(start: str, is_labelled_html: bool) -> bool:
    """Whether a text is HTML, judged by its start as well as by its label, which is often wrong."""
    if _HTML_START.match(start):
        return True
    is_xml = start.lstrip().startswith("<?xml") and "<html" not in start.lower()
    return is_labelled_html and not is_xml and not _JSON_START.match(start)


def _syntax_in(type_and_suffix: str) -> str:
    for name, syntax in _SYNTAX_BY_NAME.items():
        if name in type_and_suffix:
            return syntax
    return ""


def _pdf_text(data: bytes) -> str:
    try:
        import pypdfium2  # It is an optional extra.
    except ImportError:
        raise missing_extra("reading a PDF", "pdf") from None
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            text = "\n".join(page.get_textpage().get_text_bounded() for page in pdf)
    except pypdfium2.PdfiumError as error:
        raise SourceError(f"the PDF cannot be opened: {error}") from None
    if not text.strip():
        raise SourceError("the PDF holds no text; it may be a scan")
    soft_hyphen = "\x02"  # How PDFium marks a word that was broken at the end of a line.
    return text.replace("\r\n", "\n").replace(soft_hyphen, "")
