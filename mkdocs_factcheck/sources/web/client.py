"""Web pages: fetched together, each once, through the cache."""

from __future__ import annotations

import base64
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.sources.cache import Cache

# `refresh` asks every source again. `cached` never waits for the network: it notes what it lacks.
Mode = Literal["live", "refresh", "cached", "offline"]


@dataclass(frozen=True, slots=True)
class WebRequest:
    """Only a URL from the config is `trusted` to reach a private host."""

    url: str
    trusted: bool = False
    render: bool = False
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "url", self.url.partition("#")[0])


@dataclass(frozen=True, slots=True)
class WebResponse:
    """`url` is where the redirects ended, and `time` when the server last vouched for the body."""

    url: str
    body: bytes = field(repr=False)
    content_type: str
    time: float
    etag: str = ""
    last_modified: str = ""

    @property
    def fetched_at(self) -> datetime:
        return datetime.fromtimestamp(int(self.time), UTC)


Result = WebResponse | SourceError | NotChecked


class Web:
    """`results` holds this run's answers, failures too; only successes outlive it, in the cache."""

    def __init__(
        self, options: Options, cache: Cache, mode: Mode, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self._options, self._cache, self._mode, self._progress = options, cache, mode, progress
        self.results: dict[WebRequest, Result] = {}
        self.deferred: set[WebRequest] = set()

    def prefetch(self, requests: Iterable[WebRequest]) -> None:
        """Fetch side by side whatever is not at hand."""
        wanted: dict[WebRequest, WebResponse | None] = {}
        for request in dict.fromkeys(requests):
            if request in self.results:
                continue
            known = self.last_good(request)
            if self._mode == "offline":
                self.results[request] = NotChecked("the run is offline")
            elif (
                known and self._mode != "refresh" and 0 <= time.time() - known.time < self._options.cache_ttl
            ):
                self.results[request] = known
            elif self._mode == "cached":
                self.deferred.add(request)
                self.results[request] = NotChecked("`mkdocs serve` does not wait for the network")
            else:
                wanted[request] = None if self._mode == "refresh" else known
        if wanted:
            from mkdocs_factcheck.sources.web.fetcher import (
                fetch_all,  # httpx is slow to import, and most runs fetch nothing.
            )

            fetched = fetch_all(wanted, self._options, self._progress)
            self.results |= fetched
            good = (
                (request, result) for request, result in fetched.items() if isinstance(result, WebResponse)
            )
            self._cache.set_all((self._key(request), _to_json(response)) for request, response in good)

    def get(self, request: WebRequest) -> WebResponse:
        """Raises SourceError if the page cannot be had, and NotChecked if it was not asked for."""
        self.prefetch([request])
        result = self.results[request]
        if isinstance(result, Exception):
            raise result.with_traceback(None)
        return result

    def last_good(self, request: WebRequest) -> WebResponse | None:
        """The cached response, however old."""
        if not (row := self._cache.get(self._key(request))):
            return None
        response = WebResponse(*row)
        return replace(response, body=base64.b64decode(response.body))

    def forget(self, request: WebRequest) -> None:
        """Drop a response that turned out to be a failure in disguise, such as a holding page."""
        self._cache.set(self._key(request), None)

    def _key(self, request: WebRequest) -> str:
        # What a trusted URL or a token fetched must not be served to a page that names the same URL.
        reach = "trusted" if request.trusted else " ".join(self._options.allow_hosts)
        return "web-1:" + digest(request.url, reach, str(request.render), str(request.headers))


def _to_json(response: WebResponse) -> list[object]:
    body = base64.b64encode(response.body).decode()
    return [response.url, body, response.content_type, response.time, response.etag, response.last_modified]
