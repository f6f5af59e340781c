"""One request, with its retries and redirects. Here httpx's errors become the package's own."""

import base64
import email.utils
import time
import zlib
from contextlib import closing, suppress
from dataclasses import replace

import httpx

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import Outage, SourceError
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.sources.web.client import WebRequest, WebResponse
from mkdocs_factcheck.sources.web.connection import Line, Origin

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; mkdocs-factcheck)",
    "Accept": "text/html,application/json;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}
_PAUSES = (0.2, 1.0)
_REDIRECTS = (301, 302, 303, 307, 308)


class _Retry(Outage):
    def __init__(self, message: str, after: float = 0) -> None:
        super().__init__(message)
        self.after = after


def exchange(line: Line, request: WebRequest, url: httpx.URL, known: WebResponse | None) -> WebResponse:
    """With a `known` response, the body is sent only if it has changed since."""
    for pause in _PAUSES:
        try:
            return _follow(line, request, url, known)
        except _Retry as failure:
            if (wait := max(pause, failure.after)) >= line.seconds_left:
                raise
            time.sleep(wait)
    return _follow(line, request, url, known)


def _follow(line: Line, request: WebRequest, url: httpx.URL, known: WebResponse | None) -> WebResponse:
    home, secrets = url, dict(request.headers) | _basic_auth(url)
    for _ in range(limits.REDIRECTS + 1):
        if url.host != home.host or (Origin.of(url) != Origin.of(home) and not _is_upgrade(home, url)):
            secrets = {}
        headers = httpx.Headers(_HEADERS | {"Host": url.netloc.decode()} | _validators(known, url))
        try:
            headers.update(secrets)
            with closing(line.send(url, headers, trusted=request.trusted)) as reply:
                if reply.status_code == 304 and known:
                    return replace(known, time=time.time())
                if reply.status_code not in _REDIRECTS or "location" not in reply.headers:
                    return _read(reply, url)
                url = parse_url(reply.headers["location"], url)
        except (httpx.LocalProtocolError, httpx.InvalidURL, UnicodeError):
            raise SourceError("the URL or one of the `headers` cannot be sent as it is") from None
        except (httpx.TransportError, OSError) as error:
            raise _Retry(f"cannot reach {url.host}: {str(error) or 'the connection broke'}") from None
    raise SourceError(f"it redirects more than {limits.REDIRECTS} times")


def _validators(known: WebResponse | None, url: httpx.URL) -> dict[str, str]:
    if not known or known.url != redact_url(str(url)):
        return {}
    validators = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    return {name: value for name, value in validators.items() if value and value.isascii()}


def parse_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(text) if base else httpx.URL(text)
        is_web = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_web = False
    if not is_web:
        raise SourceError(
            f"{'it redirects to ' if base else ''}`{redact_url(text)}`, which is no web address"
        )
    return url.copy_with(fragment=None) if "#" in text else url


def _is_upgrade(old: httpx.URL, new: httpx.URL) -> bool:
    return (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)


def _basic_auth(url: httpx.URL) -> dict[str, str]:
    login = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
    return {"Authorization": f"Basic {login}"} if url.userinfo else {}


def _read(reply: httpx.Response, url: httpx.URL) -> WebResponse:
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
    return WebResponse(redact_url(str(url)), _body(reply), content_type, time.time(), etag, last_modified)


def _body(reply: httpx.Response) -> bytes:
    encoding = reply.headers.get("content-encoding", "identity").lower()
    if encoding not in ("identity", "gzip", "x-gzip", "deflate", ""):
        raise SourceError(f"the body is packed as `{encoding}`, which was not asked for")
    inflater = None if encoding in ("identity", "") else zlib.decompressobj(zlib.MAX_WBITS | 32)
    body, received = bytearray(), 0
    for chunk in reply.iter_raw():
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
