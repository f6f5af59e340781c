"""The transport beneath httpx's client. It adds two guarantees that httpx does not give.

- Each request, and so each redirect, goes to the exact address that was checked. httpx would look the
  name up again, and could be given another address.
- No body is larger than the limit, not even that of a redirect.
"""

import asyncio
import socket
import ssl
import threading
import urllib.request
from concurrent.futures import Future
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import cached_property

import httpx

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.web.addresses import is_allowed, is_public, redact_url
from mkdocs_factcheck.sources.web.bodies import read_body

# The key in a request's `extensions` that lets it reach a private host. Redirects inherit it.
TRUSTED = "factcheck.trusted"

_DEFAULT_PORTS = {"http": 80, "https": 443}
_MAX_PORT = 65535


@dataclass(frozen=True, slots=True)
class Origin:
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: httpx.URL) -> "Origin":
        return cls(url.scheme, url.raw_host.decode(), url.port or _DEFAULT_PORTS[url.scheme])


def is_web_address(url: httpx.URL) -> bool:
    return url.scheme in _DEFAULT_PORTS and bool(url.host) and 0 <= (url.port or 0) <= _MAX_PORT


class GuardedTransport(httpx.AsyncBaseTransport):
    """Sends the requests of one run. Its responses are read and decompressed already."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._proxies = urllib.request.getproxies()
        self._lookups: dict[Origin, asyncio.Future[list[str]]] = {}
        # Two names at one address must not share a connection, since its certificate was checked for one.
        self._pools: dict[Origin, httpx.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        origin = Origin.of(request.url)
        addresses = await self._checked_addresses(origin, trusted=request.extensions[TRUSTED])
        async with aclosing(await self._send_to_any(addresses, request)) as response:
            body = await read_body(response) if response.is_success else b""
        if response.has_redirect_location:
            response.headers["location"] = _redirect_target(request.url, response.headers["location"])
        headers = response.headers
        headers.pop("content-encoding", None)
        return httpx.Response(response.status_code, headers=headers, content=body)

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()

    async def _checked_addresses(self, origin: Origin, *, trusted: bool) -> list[str]:
        """Return where to connect. Raises SourceError if that is a private host, and not allowed."""
        may_be_private = trusted or is_allowed(origin.host, origin.port, self._options.allow_hosts)
        is_proxied = self._proxy_for(origin) is not None
        if is_proxied and may_be_private:
            return [origin.host]

        if origin not in self._lookups:
            self._lookups[origin] = _start_lookup(origin)
        try:
            addresses = await asyncio.shield(self._lookups[origin])
        except OSError as error:
            if is_proxied and "." in origin.host:  # Behind a proxy, only the proxy may know public names.
                return [origin.host]
            self._lookups.pop(origin, None)
            raise httpx.ConnectError(str(error)) from None

        if not may_be_private and not all(is_public(address) for address in addresses):
            advice = "a URL in a page may reach it only if `allow_hosts` names it"
            raise SourceError(f"{origin.host} is a private host; {advice}")
        return [origin.host] if is_proxied else addresses

    async def _send_to_any(self, addresses: list[str], request: httpx.Request) -> httpx.Response:
        """Return the response from the first address that accepts a connection."""
        origin = Origin.of(request.url)
        failures = []
        for address in addresses:
            # An address that does not answer must leave time for the next.
            is_last = address == addresses[-1]
            timeout = httpx.Timeout(None, connect=None if is_last else self._options.timeout / 2)
            pinned = httpx.Request(
                request.method,
                request.url.copy_with(host=address),
                headers=request.headers,
                extensions={"timeout": timeout.as_dict()},
            )
            if address != origin.host:
                pinned.extensions["sni_hostname"] = origin.host
            try:
                return await self._pool_for(origin).handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout) as failure:
                failures.append(failure)
        raise failures[0]  # The last would often say only that there is no IPv6 here.

    def _pool_for(self, origin: Origin) -> httpx.AsyncHTTPTransport:
        if origin not in self._pools:
            # Loading certificates is slow, so plain HTTP skips it.
            context = (
                self._ssl_context if origin.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            )
            try:
                self._pools[origin] = httpx.AsyncHTTPTransport(context, proxy=self._proxy_for(origin))
            except (ImportError, ValueError, httpx.InvalidURL):
                raise SourceError("the proxy in the environment is not an HTTP proxy") from None
        return self._pools[origin]

    @cached_property
    def _ssl_context(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()

    def _proxy_for(self, origin: Origin) -> str | None:
        proxy = self._proxies.get(origin.scheme) or self._proxies.get("all")
        if not proxy or urllib.request.proxy_bypass(f"{origin.host}:{origin.port}"):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def _redirect_target(url: httpx.URL, location: str) -> str:
    """Return the absolute URL of a redirect. Raises SourceError unless it is one for HTTP or HTTPS."""
    with suppress(httpx.InvalidURL, ValueError):
        target = url.copy_with(userinfo=b"").join(location)
        if is_web_address(target):
            return str(target)
    raise SourceError(f"it redirects to `{redact_url(location)}`, which is not a web address")


def _start_lookup(origin: Origin) -> asyncio.Future[list[str]]:
    """Look up a host's addresses in a daemon thread.

    A look-up cannot be stopped, and one in asyncio's own threads would keep the process past the deadline.
    """
    future: Future[list[str]] = Future()
    future.set_running_or_notify_cancel()

    def look_up() -> None:
        try:
            entries = socket.getaddrinfo(origin.host, origin.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            future.set_exception(error)
            return
        addresses = dict.fromkeys(str(socket_address[0]) for *_, socket_address in entries)
        # IPv4 comes first, since a network that lacks it says so at once.
        future.set_result(sorted(addresses, key=lambda address: ":" in address))

    try:
        threading.Thread(target=look_up, daemon=True).start()
    except RuntimeError:  # A container may allow no more threads.
        look_up()
    return asyncio.wrap_future(future)
