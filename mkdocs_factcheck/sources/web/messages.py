"""A request for a web page, and its result."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from mkdocs_factcheck.errors import NotChecked, SourceError


@dataclass(frozen=True, slots=True)
class WebRequest:
    """A URL without its fragment. Only one from the config is `trusted` to reach a private host."""

    url: str
    trusted: bool = False
    render: bool = False
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "url", self.url.partition("#")[0])


@dataclass(frozen=True, slots=True)
class WebResponse:
    """A fetched page.

    `url` is where the redirects ended, and `time` is when the server last sent or confirmed the body.
    """

    url: str
    body: bytes = field(repr=False)
    content_type: str
    time: float
    etag: str = ""
    last_modified: str = ""

    @property
    def fetched_at(self) -> datetime:
        return datetime.fromtimestamp(int(self.time), UTC)


WebResult = WebResponse | SourceError | NotChecked
