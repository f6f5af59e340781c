"""Which sources are independent of each other."""

import re
from collections.abc import Iterable

_ARCHIVED = re.compile(r"^https?://web\.archive\.org/web/\w+/(?=https?://)", re.IGNORECASE)
_AUTHORITY = re.compile(r"https?://(?:[^/?#]*@)?([^/?#]*)", re.IGNORECASE)
_DOMAIN = re.compile(r"[^.]+\.(?:(?:ac|co|com|edu|go|gov|ne|net|or|org)\.[a-z]{2}|[a-z][^.]*)$")


def _origin(url: str) -> str:
    """Who is behind a source: its domain, through subdomains and the Wayback Machine. Files share one."""
    if not (authority := _AUTHORITY.match(_ARCHIVED.sub("", url))):
        return ""
    domain = _DOMAIN.search(authority[1].lower().rsplit(":", 1)[0].rstrip(".")[-255:])
    return domain[0] if domain else authority[1].lower()


def count_independent(sources: Iterable[tuple[str, ...]]) -> int:
    """Each source is a URL and then fingerprints. Those that share an origin or a fingerprint are one."""
    seen: set[str] = set()
    count = 0
    for url, *fingerprints in sources:
        traits = {_origin(url), *fingerprints}
        count += seen.isdisjoint(traits)
        seen |= traits
    return count
