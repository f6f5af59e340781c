"""Read a response's body within the size limit.

httpx decompresses without a bound: one chunk of a 500-byte body can become 200 MB.
"""

import gzip
import io
import zlib

import httpx

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import too_large


async def read_body(response: httpx.Response) -> bytes:
    """Return the decompressed body. Raises SourceError if it is damaged or over the limit."""
    encoding = response.headers.get("content-encoding", "").lower()
    if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
        raise SourceError(f"the body is packed as `{encoding}`, which was not asked for")

    received = bytearray()
    async for chunk in response.aiter_raw():
        received += chunk
        if len(received) > limits.SOURCE_BYTES:
            received.clear()  # The error's traceback would keep it alive.
            raise too_large("the body", limits.SOURCE_BYTES)
    if encoding in ("", "identity"):
        return bytes(received)

    try:
        body = _decompress(bytes(received), limits.SOURCE_BYTES + 1)
    except EOFError:
        raise httpx.ReadError("the body was cut short") from None
    except (zlib.error, gzip.BadGzipFile):
        raise SourceError("the compressed body is damaged") from None
    if len(body) > limits.SOURCE_BYTES:
        del body
        raise too_large("the body", limits.SOURCE_BYTES)
    return body


def _decompress(data: bytes, max_length: int) -> bytes:
    """Decompress up to `max_length` bytes of gzip, zlib or raw deflate, which servers often mislabel."""
    if data.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_length)
    try:
        return _inflate(data, max_length, zlib.MAX_WBITS)
    except zlib.error:
        return _inflate(data, max_length, -zlib.MAX_WBITS)


def _inflate(data: bytes, max_length: int, window_bits: int) -> bytes:
    inflater = zlib.decompressobj(window_bits)
    body = inflater.decompress(data, max_length)
    if not inflater.eof and len(body) < max_length:
        raise EOFError
    return body
