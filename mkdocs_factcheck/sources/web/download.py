"""Download one page, with its redirects and retries. Here httpx's errors become the package's own."""

import email.utils
import time
from contextlib import suppress
from dataclasses import replace

import httpx
import tenacity

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import Outage, SourceError
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.sources.web.messages import WebRequest, WebResponse
from mkdocs_factcheck.sources.web.transport import TRUSTED, GuardedTransport, Origin, is_web_address

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; mkdocs-factcheck)",
    "Accept": "text/html,application/json;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}
_ATTEMPTS = 3
_BACKOFF = tenacity.wait_exponential(multiplier=0.2, exp_base=5)


class _RetryableOutage(Outage):
    """An outage that is worth a retry. `retry_after` is the delay in seconds that the server asks for."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def parse_url(text: str) -> httpx.URL:
    """Return the URL. Raises SourceError unless it is one for HTTP or HTTPS."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        if is_web_address(url):
            return url
    raise SourceError(f"`{redact_url(text)}` is not a web address")


async def download(
    transport: GuardedTransport, request: WebRequest, cached: WebResponse | None, time_limit: float
) -> WebResponse:
    """Return the page, or `cached` with a new time if the server says that it has not changed.

    It does not wait for a retry that would start after `time_limit` seconds.
    """
    retrying = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(_RetryableOutage),
        wait=_seconds_before_retry,
        stop=tenacity.stop_after_attempt(_ATTEMPTS) | tenacity.stop_before_delay(time_limit),
        reraise=True,
    )
    return await retrying(_download_once, transport, request, cached)


def _seconds_before_retry(state: tenacity.RetryCallState) -> float:
    failure = state.outcome.exception() if state.outcome else None
    asked = failure.retry_after if isinstance(failure, _RetryableOutage) else 0
    return max(_BACKOFF(state), asked)


async def _download_once(
    transport: GuardedTransport, request: WebRequest, cached: WebResponse | None
) -> WebResponse:
    # A client of its own keeps the page's cookies from other pages. Only the transport needs closing.
    client = httpx.AsyncClient(
        transport=transport,
        headers=_HEADERS,
        follow_redirects=True,
        max_redirects=limits.REDIRECTS,
        trust_env=False,
        event_hooks={"request": [_HopHeaders(request, cached)]},
    )
    try:
        response = await client.get(request.url, extensions={TRUSTED: request.trusted})
    except httpx.TooManyRedirects:
        raise SourceError(f"it redirects more than {limits.REDIRECTS} times") from None
    except (httpx.LocalProtocolError, httpx.InvalidURL, UnicodeError):
        raise SourceError("the URL or one of the `headers` cannot be sent as it is") from None
    except (httpx.TransportError, OSError) as error:
        url = error.request.url if isinstance(error, httpx.TransportError) else httpx.URL(request.url)
        raise _RetryableOutage(f"cannot reach {url.host}: {str(error) or 'the connection broke'}") from None

    if response.status_code == httpx.codes.NOT_MODIFIED and cached:
        return replace(cached, time=time.time())
    _raise_for_status(response)
    return WebResponse(
        url=_redacted(response.url),
        body=response.content,
        content_type=response.headers.get("content-type", ""),
        time=time.time(),
        etag=response.headers.get("etag", ""),
        last_modified=response.headers.get("last-modified", ""),
    )


class _HopHeaders:
    """Sets the headers of each request in a chain of redirects. httpx would copy most of them along."""

    def __init__(self, request: WebRequest, cached: WebResponse | None) -> None:
        self._first_url = httpx.URL(request.url)
        self._secrets = dict(request.headers)
        self._cached = cached
        self._has_left_origin = False

    async def __call__(self, hop: httpx.Request) -> None:
        hop.headers.pop("If-None-Match", None)
        hop.headers.pop("If-Modified-Since", None)
        if self._cached and self._cached.url == _redacted(hop.url):
            hop.headers.update(_validators(self._cached))

        if not self._has_left_origin and _is_same_server(self._first_url, hop.url):
            hop.headers.update(self._secrets)
            return
        self._has_left_origin = True
        for name in self._secrets:
            if name.lower() not in ("cookie", "host"):  # httpx sets these anew for each hop.
                hop.headers.pop(name, None)


def _redacted(url: httpx.URL) -> str:
    return redact_url(str(url).partition("#")[0])


def _validators(cached: WebResponse) -> dict[str, str]:
    """Return the headers that ask for the body only if it has changed."""
    validators = {"If-None-Match": cached.etag, "If-Modified-Since": cached.last_modified}
    return {name: value for name, value in validators.items() if value and value.isascii()}


def _is_same_server(first: httpx.URL, other: httpx.URL) -> bool:
    """Whether the origin is the same, apart from an upgrade from HTTP to HTTPS."""
    old = Origin.of(first)
    new = Origin.of(other)
    return old == new or (old == Origin("http", old.host, 80) and new == Origin("https", old.host, 443))


def _raise_for_status(response: httpx.Response) -> None:
    code = response.status_code
    if code in (httpx.codes.OK, httpx.codes.NON_AUTHORITATIVE_INFORMATION):
        return
    status = f"HTTP {code} {httpx.codes.get_reason_phrase(code)}".strip()
    retry_after = _parse_retry_after(response.headers.get("retry-after", ""))
    if code in (httpx.codes.REQUEST_TIMEOUT, httpx.codes.TOO_MANY_REQUESTS) or code >= 500:
        raise _RetryableOutage(status, retry_after)
    if code == httpx.codes.FORBIDDEN and _is_rate_limit(response.headers):
        raise _RetryableOutage(f"{status}: the server limits the rate of requests; try later", retry_after)
    if code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise SourceError(
            f"{status}: the page wants a login or turns programs away; give a token in `headers`"
        )
    raise SourceError(status)


def _is_rate_limit(headers: httpx.Headers) -> bool:
    """Whether the headers of a 403 indicate a rate limit, as GitHub's do."""
    return "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"


def _parse_retry_after(header: str) -> float:
    """Return the seconds to wait, which the header gives as a number or a date."""
    with suppress(ValueError, OverflowError):
        return float(int(header))
    with suppress(ValueError, OverflowError):
        return email.utils.parsedate_to_datetime(header).timestamp() - time.time()
    return 0
