"""Which hosts a URL may reach, and how a URL is shown."""

import ipaddress
import re
from collections.abc import Iterable

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ipaddress.ip_network("::/96")
# A password may hold a space, which a port or the end of a clause does not pass for.
_LOGIN = re.compile(r"(?<=://)(?:[^\s/?#]*|[^\s/?#:]*+:(?![\d\s])[^/?#\n]*)@")
# The signs that close a sentence or a quote behind a URL are no part of its last value.
_SECRET = re.compile(
    r"(?i)(?<=[?&#;])([\w-]*(?:token|secret|password|signature|apikey)|(?:[\w-]*[-_])?(?:key|sig|auth))="
    r"""[^\s&#]*[^\s&#.,:;)"'`]"""
)


def is_public(address: str) -> bool:
    """Whether the address is on the internet. An IPv6 address that wraps an IPv4 one is judged by that."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if ip in _NAT64 or ip in _IPV4_COMPATIBLE:
            return is_public(str(ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)))
        if inner := ip.ipv4_mapped or ip.sixtofour:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def is_allowed(host: str, port: int, allow_hosts: Iterable[str]) -> bool:
    """An entry is `host` or `host:port`."""
    names = {host, f"[{host}]", f"{host}:{port}", f"[{host}]:{port}"}
    return any(entry.lower() in names for entry in allow_hosts)


def redact_url(text: str) -> str:
    """A URL, or a text with URLs, without logins and with parameters such as `api_key` starred out."""
    return _SECRET.sub(r"\1=***", _LOGIN.sub("", text))
