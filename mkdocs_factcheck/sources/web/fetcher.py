"""Fetch many pages concurrently, with a limit per host and a time-out per request.

httpx's time-outs are for each read, so a server that drips could hold a request for ever. asyncio's
time-outs end a request wherever it is.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import Outage, SourceError
from mkdocs_factcheck.sources.web.browser import render
from mkdocs_factcheck.sources.web.download import download, parse_url
from mkdocs_factcheck.sources.web.messages import WebRequest, WebResponse, WebResult
from mkdocs_factcheck.sources.web.transport import GuardedTransport


def fetch_all(
    requests: Mapping[WebRequest, WebResponse | None],
    options: Options,
    progress: Callable[[int, int], None] | None,
) -> dict[WebRequest, WebResult]:
    """Fetch each request. Where a cached response is given, the server may confirm that instead."""
    fetcher = _Fetcher(requests, options, progress)
    with _without_httpx_log():
        _run_to_end(fetcher.fetch_all())
    if progress:
        progress(len(requests), len(requests))
    late = Outage(f"all fetching together passed the `deadline` of {options.deadline:g} s")
    return {request: fetcher.results.get(request, late) for request in requests}


class _Fetcher:
    """Fills `results`. A request that is unfinished at the deadline has none."""

    def __init__(
        self,
        requests: Mapping[WebRequest, WebResponse | None],
        options: Options,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._requests = requests
        self._options = options
        self._progress = progress
        self._transport = GuardedTransport(options)
        self._slots = asyncio.Semaphore(options.concurrency)
        self._slots_by_host: defaultdict[bytes, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(options.host_concurrency)
        )
        self.results: dict[WebRequest, WebResult] = {}

    async def fetch_all(self) -> None:
        by_page: defaultdict[WebRequest, list[WebRequest]] = defaultdict(list)
        for request in self._requests:
            by_page[replace(request, trusted=False)].append(request)

        self._report_progress()
        with suppress(TimeoutError):
            async with self._transport, asyncio.timeout(self._options.deadline), asyncio.TaskGroup() as tasks:
                for requests in by_page.values():
                    tasks.create_task(self._fetch_page(requests))

    async def _fetch_page(self, requests: list[WebRequest]) -> None:
        """Fetch requests that differ only in trust. An untrusted success serves the trusted request too."""
        try:
            url = parse_url(requests[0].url)
        except SourceError as error:
            self.results |= dict.fromkeys(requests, error)
            return

        async with self._slots_by_host[url.netloc], self._slots:
            result = None
            for request in sorted(requests, key=lambda request: request.trusted):
                if not isinstance(result, WebResponse):
                    result = await self._fetch_in_time(request, url.host)
                self.results[request] = result
        self._report_progress()

    async def _fetch_in_time(self, request: WebRequest, host: str) -> WebResult:
        timeout = self._options.timeout
        try:
            async with asyncio.timeout(timeout):
                if request.render:
                    return await render(request)
                time_limit = min(timeout, self._options.deadline)
                return await download(self._transport, request, self._requests[request], time_limit)
        except TimeoutError:
            return Outage(f"{host} gave no whole answer within the `timeout` of {timeout:g} s")
        except SourceError as error:
            return error

    def _report_progress(self) -> None:
        if self._progress:
            self._progress(len(self.results), len(self._requests))


def _run_to_end(work: Coroutine[None, None, None]) -> None:
    """Run a coroutine. If the caller has an event loop of its own, as in a notebook, that takes a thread."""
    if not _is_in_event_loop():
        asyncio.run(work)
        return
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, work).result()


def _is_in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@contextmanager
def _without_httpx_log() -> Iterator[None]:
    """Silence httpx's logger, which would log each URL with any secret in it."""

    def drop(_record: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger("httpx")
    logger.addFilter(drop)
    try:
        yield
    finally:
        logger.removeFilter(drop)
