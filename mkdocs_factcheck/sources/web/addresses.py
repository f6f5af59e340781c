"""Which hosts a URL may reach, and how a URL is shown."""

import ipaddress
import re
from collections.abc import Iterable

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ipaddress.ip_network("::/96")

_LOGIN = re.compile(
    r"""
    (?<=://)
    (?: [^\s/?\#]*                              # a user, or a user and a password
      | [^\s/?\#:]*+ : (?![\d\s]) [^/?\#\n]*    # a password with a space, but no port or end of a clause
    )@
    """,
    re.VERBOSE,
)
_SECRET_PARAMETER = re.compile(
    r"""
    (?<=[?&\#;])
    (?P<name>
        (?: [\w.-]* (?: token | secret | pass(?:word|wd|phrase|code) | pwd | jwt | bearer | hmac | session
                      | signature | credentials? | authorization )
          | [\w.-]* (?:api|access|secret|private|auth|app|client|license|subscription|encryption|signing) key
          | (?:[\w.-]*[-_.])? (?:key|sig|auth|pass|pw|sid)  # short words count only whole: not `monkey`
        )
        (?: [-_]? (?:id|value) | \[\d*\] )?
    )
    = [^\s&\#]* [^\s&\#.,:;)"'`]                # punctuation after the URL is not part of its last value
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_public(address: str) -> bool:
    """Whether an address is on the internet. An IPv6 address that wraps an IPv4 one is judged by that."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        wrapped = _wrapped_ipv4(ip)
        if wrapped:
            return is_public(str(wrapped))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def _wrapped_ipv4(ip: ipaddress.IPv6Address) -> ipaddress.IPv4Address | None:
    if ip in _NAT64 or ip in _IPV4_COMPATIBLE:
        return ipaddress.IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour


def is_allowed(host: str, port: int, allow_hosts: Iterable[str]) -> bool:
    """Whether `allow_hosts` names the host, as `host` or `host:port`."""
    names = {host, f"[{host}]", f"{host}:{port}", f"[{host}]:{port}"}
    return any(entry.lower() in names for entry in allow_hosts)


def redact_url(text: str) -> str:
    """Return a URL, or a text with URLs, without logins and with parameters such as `api_key` starred out."""
    without_logins = _LOGIN.sub("", text)
    return _SECRET_PARAMETER.sub(r"\g<name>=***", without_logins)
