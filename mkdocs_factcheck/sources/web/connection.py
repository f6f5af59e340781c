"""A line to the web: one connection at a time, to an address that was checked, which can be cut.

It drives httpx's transport directly, so that no cookie is kept, no URL logged and no redirect followed.
"""

import socket
import ssl
import threading
import time
import urllib.request
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import httpx

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.web.addresses import is_allowed, is_public


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: httpx.URL) -> "Origin":
        return cls(url.scheme, url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80))


class Network:
    """What the lines of one run share."""

    def __init__(self, allow_hosts: Iterable[str]) -> None:
        self._allow_hosts = allow_hosts
        self._proxies = urllib.request.getproxies()
        self._contexts, self._lock = cache(_context), threading.Lock()
        self._proxy, self._look_up = cache(self._proxy_for), cache(_look_up)

    def _proxy_for(self, origin: Origin) -> str | None:
        proxy = self._proxies.get(origin.scheme) or self._proxies.get("all")
        if not proxy or urllib.request.proxy_bypass(f"{origin.host}:{origin.port}"):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    def transport(self, origin: Origin) -> httpx.HTTPTransport:
        with self._lock:
            context = self._contexts(origin.scheme)
        try:
            return httpx.HTTPTransport(context, proxy=self._proxy(origin))
        except (ImportError, ValueError, httpx.InvalidURL):
            raise SourceError("the proxy in the environment is not an HTTP proxy") from None

    def addresses(self, origin: Origin, *, trusted: bool) -> list[str]:
        """The very addresses that were checked. A second look-up, by the transport, could give others."""
        _, host, port = origin
        may_be_private = trusted or is_allowed(host, port, self._allow_hosts)
        is_proxied = self._proxy(origin) is not None
        try:
            found = [] if is_proxied and may_be_private else self._look_up(host, port)
        except socket.gaierror:
            if not (is_proxied and "." in host):  # Behind a proxy, only the proxy may know public names.
                raise
            found = []
        if not may_be_private and not all(map(is_public, found)):
            raise SourceError(
                f"{host} is a private host; a URL in a page may reach it only if `allow_hosts` names it"
            )
        return [host] if is_proxied else found


def _context(scheme: str) -> ssl.SSLContext:
    """Plain HTTP is spared the loading of certificates."""
    return httpx.create_ssl_context() if scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _look_up(host: str, port: int) -> list[str]:
    """IPv4 comes first, since a network that lacks it says so at once."""
    found = dict.fromkeys(
        str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    )
    return sorted(found, key=lambda address: ":" in address)


class Line:
    """One thread sends on it. Time-outs are per read, so another thread has to `cut_if_late`."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._open: tuple[tuple[Origin, str], httpx.HTTPTransport] | None = None
        self._socket: socket.socket | None = None
        self._until, self._lock = 0.0, threading.Lock()

    def allow(self, seconds: float) -> None:
        with self._lock:
            self._until = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return self._until - time.monotonic()

    def cut_if_late(self) -> None:
        with self._lock, suppress(OSError):
            if self._socket and self.seconds_left <= 0:
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)  # Beneath TLS, which is in use.

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open[1].close()
            self._open = self._socket = None

    def send(self, url: httpx.URL, headers: httpx.Headers, *, trusted: bool) -> httpx.Response:
        """The reply, with its body still unread."""
        origin = Origin.of(url)
        addresses = self._network.addresses(origin, trusted=trusted)
        failures = []
        for address in addresses:
            try:
                return self._send_to(address, url, headers, patience=1 if address == addresses[-1] else 0.5)
            except (httpx.ConnectError, httpx.ConnectTimeout) as failure:
                failures.append(failure)
        raise failures[0]  # The last would often say only that there is no IPv6 here.

    def _send_to(
        self, address: str, url: httpx.URL, headers: httpx.Headers, patience: float
    ) -> httpx.Response:
        """`patience` is the share of the time left that connecting may take."""
        origin, seconds = Origin.of(url), max(self.seconds_left, 0.001)
        if not self._open or self._open[0] != (origin, address):
            self.close()
            self._open = (origin, address), self._network.transport(origin)
        timeout = {"connect": seconds * patience, "read": seconds, "write": seconds}
        extensions: dict[str, object] = {"timeout": timeout, "trace": self._note_socket}
        if address != origin.host:
            url, extensions["sni_hostname"] = url.copy_with(host=address), origin.host
        return self._open[1].handle_request(httpx.Request("GET", url, headers=headers, extensions=extensions))

    def _note_socket(self, event: str, details: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
