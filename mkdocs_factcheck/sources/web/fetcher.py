"""Fetch many pages side by side: only a few at a time from one host, and each within its time.

Threads do this with a third less work than httpx's async transport.
"""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from typing import TypeVar

import httpx

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import FactcheckError, Outage, SourceError
from mkdocs_factcheck.sources.web.client import Result, WebRequest, WebResponse
from mkdocs_factcheck.sources.web.connection import Line, Network
from mkdocs_factcheck.sources.web.exchange import exchange, parse_url

T = TypeVar("T")

_TICK_SECONDS = 0.05
_MOST_SECONDS = 1_000_000  # A socket cannot be told to wait much longer.

# What is still to be fetched from one host. Requests that differ only in trust stand together.
_Queue = deque[tuple[list[WebRequest], httpx.URL]]


def fetch_all(
    wanted: Mapping[WebRequest, WebResponse | None],
    options: Options,
    progress: Callable[[int, int], None] | None,
) -> dict[WebRequest, Result]:
    """Fetch each request; where an earlier response is given, only if the page has changed since."""
    fetcher = _Fetcher(wanted, options, progress)
    fetcher.fetch()
    if progress:
        progress(len(wanted), len(wanted))
    late = Outage(f"all fetching together passed the `deadline` of {options.deadline:g} s")
    return {request: fetcher.results.get(request, late) for request in wanted}


class _Fetcher:
    """A request that the deadline overtook has no result."""

    def __init__(
        self,
        known: Mapping[WebRequest, WebResponse | None],
        options: Options,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._known, self._options, self._progress = known, options, progress
        self._network = Network(options.allow_hosts)
        self._end = time.monotonic() + min(options.deadline, _MOST_SECONDS)
        self._crashes: list[Exception] = []
        self.results: dict[WebRequest, Result] = {}

    def fetch(self) -> None:
        # A thread works off the queue that it draws, so a host has as many as its queue has turns here.
        queues = self._by_host()
        turns = deque(
            queue for turn in range(self._options.host_concurrency) for queue in queues if len(queue) > turn
        )
        lines = [Line(self._network) for _ in range(min(len(turns), self._options.concurrency))]
        try:
            for thread in self._start(lines, turns):
                while thread.is_alive() and time.monotonic() < self._end + 2 * _TICK_SECONDS:
                    thread.join(_TICK_SECONDS)
                    self._watch(lines)
        finally:  # The process may live on after an interrupt, and its threads must not fetch on.
            self._end = time.monotonic()
            for line in lines:
                line.allow(0)
                line.cut_if_late()
        if self._crashes:
            raise self._crashes[0]

    def _by_host(self) -> list[_Queue]:
        alike: defaultdict[WebRequest, list[WebRequest]] = defaultdict(list)
        for request in self._known:
            alike[replace(request, trusted=False)].append(request)
        queues: defaultdict[bytes, _Queue] = defaultdict(deque)
        for request, twins in alike.items():
            try:
                url = parse_url(request.url)
                queues[url.netloc].append((twins, url))
            except SourceError as error:
                self.results |= dict.fromkeys(twins, error)
        return list(queues.values())

    def _start(self, lines: Iterable[Line], turns: deque[_Queue]) -> list[threading.Thread]:
        threads: list[threading.Thread] = []
        for line in lines:
            # A look-up of a name cannot be stopped, and must not keep the process from ending.
            thread = threading.Thread(target=self._work, args=(line, turns), daemon=True)
            try:
                thread.start()
            except RuntimeError:  # A container may allow only so many, and those take all the turns.
                if threads:
                    break
                raise FactcheckError("the system allows no thread to fetch with; raise its limit") from None
            threads.append(thread)
        return threads

    def _watch(self, lines: Iterable[Line]) -> None:
        for line in lines:
            line.cut_if_late()
        if self._progress:
            self._progress(len(self.results), len(self._known))

    def _work(self, line: Line, turns: deque[_Queue]) -> None:
        try:
            with closing(line):
                for queue in _drained(turns):
                    for twins, url in _drained(queue):
                        self._settle(line, twins, url)
        except Exception as crash:  # noqa: BLE001 - It is raised in the caller's thread.
            self._crashes.append(crash)

    def _settle(self, line: Line, twins: Iterable[WebRequest], url: httpx.URL) -> None:
        """What a page was allowed to fetch will do for the config too."""
        result = None
        for request in sorted(twins, key=lambda request: request.trusted):
            if not isinstance(result, WebResponse):
                result = self._attempt(line, request, url)
            if result:
                self.results[request] = result

    def _attempt(self, line: Line, request: WebRequest, url: httpx.URL) -> Result | None:
        timeout = self._options.timeout
        if (seconds := min(timeout, self._end - time.monotonic())) <= 0:
            return None
        line.allow(seconds)
        result: Result
        try:
            if request.render:
                from mkdocs_factcheck.sources.web.browser import render

                result = render(request, seconds)
            else:
                result = exchange(line, request, url, self._known[request])
        except SourceError as error:
            result = error
        if line.seconds_left > 0:
            return result
        # Even what looks like an answer may have been cut short.
        slow = Outage(f"{url.host} gave no whole answer within the `timeout` of {timeout:g} s")
        return slow if seconds == timeout else None


def _drained(queue: deque[T]) -> Iterator[T]:
    """Its items, less those that other threads take meanwhile."""
    with suppress(IndexError):
        while True:
            yield queue.popleft()
