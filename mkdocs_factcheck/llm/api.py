"""Send one request to the Messages API. Every failure ends, within a deadline, in a SourceError.

The SDK and tenacity are imported on use: the SDK alone takes two seconds, and most runs call no model.
"""

from __future__ import annotations

import os
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import NotChecked, Outage, SourceError
from mkdocs_factcheck.llm.replies import ApiReply, TokenCounts

if TYPE_CHECKING:
    from anthropic import Anthropic, APIStatusError
    from tenacity import RetryCallState

KEY = "ANTHROPIC_API_KEY"

_MAX_TOKENS = 16_000
_MAX_ATTEMPTS = 3
_FIRST_WAIT_SECONDS = 0.5
_WAIT_GROWTH = 4
_MAX_REASON_LENGTH = 300

_OVERLOADED = 529
_TEMPORARY_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_ACCOUNT_STATUSES = (HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN)
# An error within a stream arrives with status 200, so its real status is inferred from its type.
_STATUS_BY_ERROR_TYPE = {"invalid_request_error": 400, "rate_limit_error": 429, "overloaded_error": 529}


class PermanentRefusal(SourceError):
    """The API refused a request, and would refuse it again."""


class _TemporaryFailure(Outage):
    """A failure that is worth another attempt. `wait` is in seconds, if the server named a time."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


@dataclass(slots=True)
class Usage:
    """What a run has used. `calls` counts every request that was sent, whether or not it was answered."""

    calls: int = 0
    answered_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    searches: int = 0

    def add_answer(self, counts: TokenCounts) -> None:
        self.answered_calls += 1
        self.input_tokens += counts.input_tokens
        self.output_tokens += counts.output_tokens
        self.cache_write_tokens += counts.cache_creation_input_tokens or 0
        self.cache_read_tokens += counts.cache_read_input_tokens or 0
        if counts.server_tool_use:
            self.searches += counts.server_tool_use.web_search_requests


def has_key() -> bool:
    return bool(os.environ.get(KEY, "").strip())


class MessagesApi:
    """Sends requests with the site's model and `model_timeout`. It is thread-safe."""

    def __init__(self, options: Options) -> None:
        self.usage = Usage()
        self._options = options
        self._usage_lock = threading.Lock()
        # Set once the key is rejected or a spend limit is reached. No request is sent after that.
        self._account_problem: str | None = None

    def send(self, request: dict[str, Any], *, stream: bool = False) -> ApiReply:
        """Return the reply, after up to three attempts.

        The SDK's own retries are off, because they obey any Retry-After, however long.
        """
        import tenacity

        timeout = self._options.model_timeout
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_TemporaryFailure),
            stop=tenacity.stop_after_attempt(_MAX_ATTEMPTS) | tenacity.stop_before_delay(timeout),
            wait=_seconds_before_retry,
            reraise=True,
        )
        client = self._client
        return retrying(self._attempt, client, request, stream, time.monotonic() + timeout)

    def _attempt(self, client: Anthropic, request: dict[str, Any], stream: bool, deadline: float) -> ApiReply:
        import anthropic

        if self._account_problem:
            raise PermanentRefusal(self._account_problem)
        with self._usage_lock:
            self.usage.calls += 1
        request = {"model": self._options.model, "max_tokens": _MAX_TOKENS, **request}
        try:
            reply = _receive_before_deadline(client, request, stream, deadline)
        except (TimeoutError, anthropic.APITimeoutError):
            seconds = self._options.model_timeout
            raise Outage(f"Claude gave no answer within the `model_timeout` of {seconds:g} s") from None
        except anthropic.APIConnectionError:
            raise _TemporaryFailure("cannot reach Claude's API") from None
        except anthropic.APIStatusError as error:
            raise self._translate(error) from None
        except (anthropic.AnthropicError, ValueError):
            raise SourceError("the reply is not from the Messages API; check `base_url`") from None
        with self._usage_lock:
            self.usage.add_answer(reply.usage)
        return reply

    def _translate(self, error: APIStatusError) -> SourceError:
        """Convert an API error to one of ours, whose class says whether to retry."""
        status = error.status_code
        if status == HTTPStatus.OK:
            status = _STATUS_BY_ERROR_TYPE.get(str(error.type), HTTPStatus.INTERNAL_SERVER_ERROR)
        reason = (error.api_message or error.message)[:_MAX_REASON_LENGTH]
        refusal = f"Claude's API refused the request (HTTP {status}): {reason}"
        if status == HTTPStatus.UNAUTHORIZED:
            refusal = f"Claude's API rejected the key in {KEY} (HTTP {status}): {reason}"

        should_retry = error.response.headers.get("x-should-retry")
        is_spend_limit = status == HTTPStatus.TOO_MANY_REQUESTS and should_retry == "false"
        if is_spend_limit or status in _ACCOUNT_STATUSES:
            self._account_problem = refusal
            return PermanentRefusal(refusal)
        if should_retry == "false":
            return PermanentRefusal(refusal)
        if should_retry == "true" or status in _TEMPORARY_STATUSES or status >= 500:
            return _temporary_failure(status, error.response.headers.get("retry-after", ""))
        return SourceError(refusal)

    @cached_property
    def _client(self) -> Anthropic:
        if not has_key():
            raise NotChecked(f"{KEY} is not set")
        from anthropic import Anthropic

        return Anthropic(api_key=os.environ[KEY].strip(), base_url=self._options.base_url, max_retries=0)


def _temporary_failure(status: int, retry_after: str) -> _TemporaryFailure:
    causes = {HTTPStatus.TOO_MANY_REQUESTS: "is limiting the rate", _OVERLOADED: "is overloaded"}
    message = f"Claude's API {causes.get(status, 'failed')} (HTTP {status}); try again later"
    if retry_after.isdecimal():
        return _TemporaryFailure(message, float(retry_after))
    return _TemporaryFailure(message)


def _seconds_before_retry(state: RetryCallState) -> float:
    """Return the delay that the server asked for, or else an exponential backoff."""
    failure = state.outcome.exception() if state.outcome else None
    if isinstance(failure, _TemporaryFailure) and failure.wait is not None:
        return failure.wait
    return float(_FIRST_WAIT_SECONDS * _WAIT_GROWTH ** (state.attempt_number - 1))


def _receive_before_deadline(
    client: Anthropic, request: dict[str, Any], stream: bool, deadline: float
) -> ApiReply:
    """Receive the reply on another thread, since the SDK's timeout applies only to each read."""
    seconds = deadline - time.monotonic()
    reply = Future[ApiReply]()

    def receive() -> None:
        try:
            if stream:
                message = _read_stream(client, request, deadline)
            else:
                message = client.messages.create(timeout=seconds, **request)
            reply.set_result(_validate_reply(message))
        except Exception as error:  # noqa: BLE001 - It is re-raised in the caller's thread.
            reply.set_exception(error)

    threading.Thread(target=receive, daemon=True).start()
    return reply.result(seconds)


def _read_stream(client: Anthropic, request: dict[str, Any], deadline: float) -> object:
    """Return the message that a stream builds up. Leaving the stream early stops the paid work."""
    with client.messages.stream(timeout=deadline - time.monotonic(), **request) as stream:
        if "text/event-stream" not in stream.response.headers.get("content-type", ""):
            raise ValueError("no event stream")
        for event in stream:
            if event.type == "message_stop":
                return stream.current_message_snapshot
            if time.monotonic() > deadline:
                raise TimeoutError
    raise _TemporaryFailure("Claude's reply broke off before its end")


def _validate_reply(message: object) -> ApiReply:
    """Parse a reply. Raises ValueError for anything else, such as an HTML page that the SDK passes on."""
    from anthropic.types import Message

    if isinstance(message, Message):
        message = message.to_dict(warnings=False)
    return ApiReply.model_validate(message)
