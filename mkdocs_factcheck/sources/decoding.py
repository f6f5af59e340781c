"""Decode files with the encodings that earlier runs detected.

Detection takes a millisecond a file, which was a fifth of a warm `check` of a large project.
"""

import hashlib
from pathlib import Path

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import decode, read_bytes
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.cache import Cache, cache_key


def decode_cached(data: bytes, cache: Cache) -> str:
    """Return the text of some bytes. Raises SourceError if they are binary."""
    key = cache_key("encoding", hashlib.sha256(data).hexdigest())
    encoding = cache.get_or_compute(key, lambda: decode(data).encoding)
    return data.decode(encoding)


def read_text_cached(file: Path, limit: int, cache: Cache) -> str:
    """Return a file's text. Raises SourceError if it is unreadable or binary."""
    data = read_bytes(file, limit)
    try:
        return decode_cached(data, cache)
    except SourceError as error:
        raise SourceError(f"cannot read {relative(file)}: {error}") from None
