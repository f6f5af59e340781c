"""Read web sources in the background, so that `mkdocs serve` never waits for the network."""

import threading
import time
from typing import NamedTuple

from mkdocs_factcheck.config.site import Site
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.web.messages import WebRequest, WebResponse, WebResult

# However short `cache_ttl` is, saving a page again and again must not hammer a source.
_MIN_SECONDS_BETWEEN_FETCHES = 60


class _Fetched(NamedTuple):
    """A response or an error, and when it came."""

    time: float
    result: WebResult

    @property
    def content(self) -> object:
        """The part of the result that a check depends on."""
        if isinstance(self.result, WebResponse):
            return self.result.body
        return str(self.result)

    def is_stale(self, cache_ttl: int) -> bool:
        lifetime = _MIN_SECONDS_BETWEEN_FETCHES
        if isinstance(self.result, WebResponse):
            lifetime = max(cache_ttl, lifetime)
        return time.time() - self.time > lifetime


class BackgroundFetcher:
    """Fetches what one build lacked, and keeps it for the next."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fetched: dict[WebRequest, _Fetched] = {}
        self._in_flight: set[WebRequest] = set()
        self._has_new_results = False

    def hand_over(self, project: Project) -> None:
        """Copy the fetched results into the project, including errors, which the cache does not store."""
        with self._lock:
            fetched = dict(self._fetched)
            self._has_new_results = False
        if project.mode != "cached":
            return
        for request, background in fetched.items():
            cached = project.web.last_good(request)
            if cached and cached.time > background.time:  # A command has read the source since.
                project.web.results[request] = cached
            else:
                project.web.results[request] = background.result

    def fetch_missing(self, project: Project) -> None:
        """Start to fetch the sources that a check lacked, or whose results are stale."""
        if project.mode != "cached":
            return
        cache_ttl = project.options.cache_ttl
        with self._lock:
            stale = {request for request, fetched in self._fetched.items() if fetched.is_stale(cache_ttl)}
            requests = (project.web.deferred | stale) - self._in_flight
            self._in_flight |= requests
        if requests:
            threading.Thread(target=self._fetch, args=(project.site, requests), daemon=True).start()

    def has_changed(self) -> bool:
        """Whether a source has given a new answer since the last call."""
        with self._lock:
            has_new_results = self._has_new_results
            self._has_new_results = False
        return has_new_results

    def _fetch(self, site: Site, requests: set[WebRequest]) -> None:
        try:
            with Project(site) as project:
                project.web.prefetch(requests)
            with self._lock:
                for request in requests:
                    self._store(request, project.web.results[request])
        finally:
            with self._lock:
                self._in_flight -= requests

    def _store(self, request: WebRequest, result: WebResult) -> None:
        previous = self._fetched.get(request)
        fetched = _Fetched(time.time(), result)
        self._fetched[request] = fetched
        if previous is None or previous.content != fetched.content:
            self._has_new_results = True
