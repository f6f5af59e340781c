"""A page's YAML front matter."""

import re
from contextlib import suppress
from typing import Any

from mkdocs_factcheck import safe_yaml
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.text.characters import normalize_spaces

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_TOP_KEY = re.compile(r"^(?=[\w\"'][^\n:]*:(?:\s|$))", re.MULTILINE)


def front_matter(source: str) -> tuple[str, int]:
    """The front matter's YAML, and the offset at which the page's body starts."""
    match = _FRONT_MATTER.match(normalize_spaces(source)) if source.startswith("---") else None
    return (match[1], match.end()) if match and _TOP_KEY.search(match[1]) else ("", 0)


def read_meta(yaml: str) -> dict[str, Any]:
    """Read each key by itself: a stray colon in `title` must not cost a page its `confidential: true`."""
    meta: dict[str, Any] = {}
    for entry in _TOP_KEY.split(yaml)[1:]:
        key, _, rest = entry.partition(":")
        meta[key] = rest.strip()
        with suppress(SourceError):
            if isinstance(read := safe_yaml.load(entry), dict):
                meta |= read
    return meta
