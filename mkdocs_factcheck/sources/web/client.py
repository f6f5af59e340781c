"""Get web pages through the cache, each once in a run."""

import base64
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Literal

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import NotChecked
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.sources.cache import Cache
from mkdocs_factcheck.sources.web.messages import WebRequest, WebResponse, WebResult

# `refresh` asks every source again. `cached` never waits for the network: it notes what it lacks.
Mode = Literal["live", "refresh", "cached", "offline"]


class Web:
    """The web pages of one run.

    Attributes:
        results: This run's answers, failures too. Only successes outlive the run, in the cache.
        deferred: The requests that were not made because the mode is `cached`.
    """

    def __init__(
        self, options: Options, cache: Cache, mode: Mode, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self._options = options
        self._cache = cache
        self._mode = mode
        self._progress = progress
        self.results: dict[WebRequest, WebResult] = {}
        self.deferred: set[WebRequest] = set()

    def get(self, request: WebRequest) -> WebResponse:
        """Return a page. Raises SourceError if the fetch failed, and NotChecked if it was skipped."""
        self.prefetch([request])
        result = self.results[request]
        if isinstance(result, Exception):
            raise result.with_traceback(None)
        return result

    def prefetch(self, requests: Iterable[WebRequest]) -> None:
        """Fetch concurrently the pages that neither this run nor the cache has."""
        to_fetch: dict[WebRequest, WebResponse | None] = {}
        for request in dict.fromkeys(requests):
            if request in self.results:
                continue
            if self._mode == "offline":
                self.results[request] = NotChecked("the run is offline")
                continue

            cached = None if self._mode == "refresh" else self.last_good(request)
            if cached and self._is_fresh(cached):
                self.results[request] = cached
            elif self._mode == "cached":
                self.deferred.add(request)
                self.results[request] = NotChecked("`mkdocs serve` does not wait for the network")
            else:
                to_fetch[request] = cached
        if to_fetch:
            self._fetch(to_fetch)

    def last_good(self, request: WebRequest) -> WebResponse | None:
        """Return the cached response, however old."""
        row = self._cache.get(self._key(request))
        if not row:
            return None
        response = WebResponse(*row)
        return replace(response, body=base64.b64decode(response.body))

    def forget(self, request: WebRequest) -> None:
        """Drop a cached response that turned out to be a failure, such as a holding page."""
        self._cache.set(self._key(request), None)

    def _is_fresh(self, response: WebResponse) -> bool:
        age = time.time() - response.time
        return 0 <= age < self._options.cache_ttl

    def _fetch(self, requests: Mapping[WebRequest, WebResponse | None]) -> None:
        # httpx is slow to import, and most runs fetch nothing.
        from mkdocs_factcheck.sources.web.fetcher import fetch_all

        fetched = fetch_all(requests, self._options, self._progress)
        self.results |= fetched
        self._cache.set_all(
            (self._key(request), _to_row(result))
            for request, result in fetched.items()
            if isinstance(result, WebResponse)
        )

    def _key(self, request: WebRequest) -> str:
        # What a trusted URL or a token fetched must not be served to a page that names the same URL.
        reach = "trusted" if request.trusted else " ".join(self._options.allow_hosts)
        # Version 1 may hold the first part only of a compressed body.
        return "web-2:" + digest(request.url, reach, str(request.render), str(request.headers))


def _to_row(response: WebResponse) -> list[object]:
    """Return the response's fields in their order, as JSON can hold them."""
    body = base64.b64encode(response.body).decode()
    return [response.url, body, response.content_type, response.time, response.etag, response.last_modified]
