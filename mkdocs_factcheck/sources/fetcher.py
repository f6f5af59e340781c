"""A polite, bounded HTTP client. Here httpx's errors become the package's own.

It drives httpx's transports directly: each redirect has to be checked, no cookie kept, no URL logged, and
no body inflated past the limit.
"""

import asyncio
import base64
import email.utils
import socket
import ssl
import time
import urllib.request
import zlib
from collections import defaultdict
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import cached_property

import httpx

from .. import limits
from ..config import Options
from ..errors import Outage, SourceError
from .addresses import is_allowed, is_public, shown
from .web import Request, Response, Result

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; mkdocs-factcheck)",
    "Accept": "text/html,application/json;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}
_KEPT_ALIVE = 20
_PAUSES = (0.2, 1.0)
_REDIRECTS = (301, 302, 303, 307, 308)

_Origin = tuple[str, str, int]


class _Retry(Outage):
    def __init__(self, message: str, after: float = 0) -> None:
        super().__init__(message)
        self.after = after


def fetch_all(
    wanted: Mapping[Request, Response | None], options: Options, progress: Callable[[int, int], None] | None
) -> dict[Request, Result]:
    """Fetch each request; where an earlier response is given, only if the page has changed since."""
    results: dict[Request, Result] = {}
    fetcher = _Fetcher(options)

    async def fetch(request: Request, tasks: Mapping[Request, asyncio.Task[None]]) -> None:
        # What a page was allowed to fetch will do for the config too.
        if request.trusted and (twin := replace(request, trusted=False)) in tasks:
            await tasks[twin]
            if isinstance(results[twin], Response):
                results[request] = results[twin]
                return
        try:
            results[request] = await fetcher.fetch(request, wanted[request])
        except SourceError as error:
            results[request] = error
        if progress:
            progress(len(results), len(wanted))

    async def fetch_together() -> None:
        tasks: dict[Request, asyncio.Task[None]] = {}
        with suppress(TimeoutError):
            async with aclosing(fetcher), asyncio.timeout(options.deadline), asyncio.TaskGroup() as group:
                tasks.update((request, group.create_task(fetch(request, tasks))) for request in wanted)

    _run(fetch_together)
    late = Outage(f"all fetching together passed the `deadline` of {options.deadline:g} s")
    return {request: results.get(request, late) for request in wanted}


def _run(work: Callable[[], Coroutine[None, None, None]]) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook or an async program calls: its loop is busy, so ours needs a thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(_run, work).result()
    return asyncio.run(work())


class _Fetcher:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._slots = asyncio.Semaphore(options.concurrency)
        self._host_slots: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(options.host_concurrency)
        )
        # One pool for each origin: a shared pool is scanned whole for every request.
        self._transports: dict[_Origin, httpx.AsyncHTTPTransport] = {}
        self._proxies = urllib.request.getproxies()
        self._no_tls = ssl.SSLContext(
            ssl.PROTOCOL_TLS_CLIENT
        )  # Spares plain HTTP the loading of certificates.

    async def aclose(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()

    async def fetch(self, request: Request, known: Response | None) -> Response:
        url, seconds = _parse(request.url), self._options.timeout
        async with self._host_slots[url.netloc.decode()], self._slots:
            try:
                async with asyncio.timeout(seconds) as limit:
                    if request.render:
                        from .browser import render

                        return await render(request)
                    return await self._persist(request, url, known, limit.when() or 0)
            except TimeoutError:
                raise Outage(
                    f"{url.host} gave no whole answer within the `timeout` of {seconds:g} s"
                ) from None

    async def _persist(
        self, request: Request, url: httpx.URL, known: Response | None, end: float
    ) -> Response:
        for pause in _PAUSES:
            try:
                return await self._follow(request, url, known)
            except _Retry as failure:
                if asyncio.get_running_loop().time() + max(pause, failure.after) >= end:
                    raise
                await asyncio.sleep(max(pause, failure.after))
        return await self._follow(request, url, known)

    async def _follow(self, request: Request, url: httpx.URL, known: Response | None) -> Response:
        home, secrets = url, dict(request.headers) | _basic_auth(url)
        for _ in range(limits.REDIRECTS + 1):
            if url.host != home.host or (_origin(url) != _origin(home) and not _is_upgrade(home, url)):
                secrets = {}
            headers = httpx.Headers(_HEADERS | {"Host": url.netloc.decode()})
            if known and known.url == shown(str(url)):
                validators = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
                headers.update(
                    {name: value for name, value in validators.items() if value and value.isascii()}
                )
            try:
                headers.update(secrets)
                async with aclosing(await self._send(url, headers, request.trusted)) as reply:
                    if reply.status_code == 304 and known:
                        return replace(known, time=time.time())
                    if reply.status_code not in _REDIRECTS or "location" not in reply.headers:
                        return await _read(reply, url)
                    url = _parse(reply.headers["location"], url)
            except (httpx.LocalProtocolError, UnicodeError):
                raise SourceError("the URL or one of the `headers` cannot be sent as it is") from None
            except (httpx.TransportError, OSError) as error:
                raise _Retry(f"cannot reach {url.host}: {str(error) or 'the connection broke'}") from None
        raise SourceError(f"it redirects more than {limits.REDIRECTS} times")

    async def _send(self, url: httpx.URL, headers: httpx.Headers, trusted: bool) -> httpx.Response:
        origin = scheme, host, port = _origin(url)
        proxy = self._proxies.get(scheme) or self._proxies.get("all")
        if proxy and urllib.request.proxy_bypass(url.netloc.decode()):
            proxy = None
        if not trusted and not is_allowed(host, port, self._options.allow_hosts):
            address = await _public_address(host, port, may_be_unknown=bool(proxy))
            # Connect to the very address that was checked: a second look-up could give another.
            url = url if proxy else url.copy_with(host=address)
        if origin not in self._transports:
            self._transports[origin] = self._transport(scheme, proxy)
        request = httpx.Request(
            "GET", url, headers=headers, extensions={} if proxy else {"sni_hostname": host}
        )
        return await self._transports[origin].handle_async_request(request)

    def _transport(self, scheme: str, proxy: str | None) -> httpx.AsyncHTTPTransport:
        context = self._tls if scheme == "https" else self._no_tls
        # Idle connections to hundreds of hosts would use up the process's file handles.
        idle = httpx.Limits(max_keepalive_connections=4 if len(self._transports) < _KEPT_ALIVE else 0)
        try:
            return httpx.AsyncHTTPTransport(
                context, limits=idle, proxy=proxy and (proxy if "://" in proxy else f"http://{proxy}")
            )
        except (ImportError, ValueError, httpx.InvalidURL):
            raise SourceError("the proxy in the environment is not an HTTP proxy") from None

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()


def _parse(text: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(text) if base else httpx.URL(text)
        is_web = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_web = False
    if not is_web:
        raise SourceError(f"{'it redirects to ' if base else ''}`{shown(text)}`, which is no web address")
    return url.copy_with(fragment=None) if "#" in text else url


def _origin(url: httpx.URL) -> _Origin:
    return url.scheme, url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)


def _is_upgrade(old: httpx.URL, new: httpx.URL) -> bool:
    return (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)


def _basic_auth(url: httpx.URL) -> dict[str, str]:
    login = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
    return {"Authorization": f"Basic {login}"} if url.userinfo else {}


async def _public_address(host: str, port: int, *, may_be_unknown: bool) -> str:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except socket.gaierror:
        if may_be_unknown and "." in host:  # Behind a proxy, only the proxy may know public names.
            return host
        raise
    addresses = sorted({str(entry[4][0]) for entry in found}, key=lambda address: ":" in address)
    if not all(map(is_public, addresses)):
        raise SourceError(
            f"{host} is a private host; a URL in a page may reach it only if `allow_hosts` names it"
        )
    return addresses[0]


async def _read(reply: httpx.Response, url: httpx.URL) -> Response:
    status = f"HTTP {reply.status_code} {httpx.codes.get_reason_phrase(reply.status_code)}".strip()
    if reply.status_code in (408, 429) or reply.status_code >= 500:
        raise _Retry(status, _retry_after(reply.headers.get("retry-after", "")))
    if reply.status_code in (401, 403):
        raise SourceError(
            f"{status}: the page wants a login or turns programs away; give a token in `headers`"
        )
    if reply.status_code not in (200, 203):
        raise SourceError(status)
    described = (reply.headers.get(name, "") for name in ("content-type", "etag", "last-modified"))
    content_type, etag, last_modified = described
    return Response(shown(str(url)), await _body(reply), content_type, time.time(), etag, last_modified)


async def _body(reply: httpx.Response) -> bytes:
    encoding = reply.headers.get("content-encoding", "identity").lower()
    if encoding not in ("identity", "gzip", "x-gzip", "deflate", ""):
        raise SourceError(f"the body is packed as `{encoding}`, which was not asked for")
    inflater = None if encoding in ("identity", "") else zlib.decompressobj(zlib.MAX_WBITS | 32)
    body, received = bytearray(), 0
    async for chunk in reply.aiter_raw():
        received += len(chunk)
        try:
            body += inflater.decompress(chunk, limits.SOURCE_BYTES + 1 - len(body)) if inflater else chunk
        except zlib.error:
            raise SourceError("the compressed body is damaged") from None
        if max(len(body), received) > limits.SOURCE_BYTES:
            body.clear()  # The error's traceback would keep it alive.
            raise SourceError(
                f"the body is larger than the limit of {limits.SOURCE_BYTES // limits.MEGABYTE} MB"
            )
    if inflater and not inflater.eof:
        raise _Retry("the body was cut short")
    return bytes(body)


def _retry_after(header: str) -> float:
    with suppress(ValueError):
        return int(header)
    with suppress(ValueError, OverflowError):
        return email.utils.parsedate_to_datetime(header).timestamp() - time.time()
    return 0
