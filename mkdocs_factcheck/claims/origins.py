"""Count how many sources are independent of each other."""

import re
from collections.abc import Iterable

_WAYBACK_PREFIX = re.compile(r"^https?://web\.archive\.org/web/\w+/(?=https?://)", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"https?://(?:[^/?#]*@)?([^/?#]*)", re.IGNORECASE)
_REGISTERED_DOMAIN = re.compile(
    r"""
    [^.]+ \.
    (?: (?:ac|co|com|edu|go|gov|ne|net|or|org) \. [a-z]{2}    # example.co.uk
      | [a-z][^.]*                                            # example.com
    )$
    """,
    re.VERBOSE,
)
_MAX_HOST_LENGTH = 255


def _origin(url: str) -> str:
    """Return a URL's registered domain, unwrapping Wayback Machine links. For a file, return ""."""
    match = _HOST_AND_PORT.match(_WAYBACK_PREFIX.sub("", url))
    if match is None:
        return ""
    host_and_port = match[1].lower()
    host = host_and_port.rsplit(":", 1)[0].rstrip(".")
    domain = _REGISTERED_DOMAIN.search(host[-_MAX_HOST_LENGTH:])
    return domain[0] if domain else host_and_port


def count_independent(sources: Iterable[tuple[str, ...]]) -> int:
    """Count the sources, each a tuple of a URL and fingerprints.

    Sources that share a domain or a fingerprint count once.
    """
    seen: set[str] = set()
    count = 0
    for url, *fingerprints in sources:
        traits = {_origin(url), *fingerprints}
        if seen.isdisjoint(traits):
            count += 1
        seen |= traits
    return count
