"""The one Claude client. Every way in which a call can fail ends, within a deadline, in a SourceError."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import NotChecked, Outage, SourceError

if TYPE_CHECKING:
    from anthropic import Anthropic, APIStatusError
    from anthropic.types import ContentBlock, Message, MessageParam, ToolUnionParam

M = TypeVar("M", bound=BaseModel)

KEY = "ANTHROPIC_API_KEY"
_MAX_TOKENS = 16_000
_MAX_PAUSES = 5
_BACKOFF = (0.5, 2.0)
_STOPS = {
    "refusal": "Claude declined to answer",
    "max_tokens": "Claude's answer was cut off",
    "model_context_window_exceeded": "the text is too long for the model",
    "schema_enforcement_failed": "Claude's answer did not fit the form asked for",
    "pause_turn": f"Claude was still not done after {_MAX_PAUSES} pauses",
}


@dataclass(slots=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0


def has_key() -> bool:
    return bool(os.environ.get(KEY, "").strip())


class Claude:
    """Threads may share one."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._lock = threading.Lock()
        self._rejection: SourceError | None = None
        self.usage = Usage()

    def ask(self, system: str, prompt: str, form: type[M]) -> M:
        """An answer in the given form. What it says is still to be checked by the caller."""
        from anthropic import transform_schema

        output = {"format": {"type": "json_schema", "schema": transform_schema(form)}}
        blocks = self._converse(system, prompt, output_config=output)
        try:
            return form.model_validate_json("".join(block.text for block in blocks if block.type == "text"))
        except ValidationError:
            raise SourceError(_STOPS["schema_enforcement_failed"]) from None

    def research(self, system: str, prompt: str, tools: Sequence[ToolUnionParam]) -> list[ContentBlock]:
        """Every block of a turn with server tools, which cannot be combined with a form."""
        return self._converse(system, prompt, tools=tools)

    def _converse(self, system: str, prompt: str, **settings: Any) -> list[ContentBlock]:
        blocks: list[ContentBlock] = []
        messages: list[MessageParam] = [{"role": "user", "content": prompt}]
        for _ in range(_MAX_PAUSES + 1):
            reply = self._persist(system=system, messages=messages, **settings)
            blocks += reply.content
            if reply.stop_reason != "pause_turn":
                break
            messages = [messages[0], {"role": "assistant", "content": list(blocks)}]
        if reply.stop_reason != "end_turn":
            raise SourceError(
                _STOPS.get(str(reply.stop_reason), f"Claude stopped early: {reply.stop_reason}")
            )
        return blocks

    def _persist(self, **request: Any) -> Message:
        """The SDK's own retries obey any Retry-After, however long, so these take their place."""
        import anthropic

        deadline = time.monotonic() + self._options.model_timeout
        for pause in (*_BACKOFF, None):
            try:
                return self._counted(self._call(request, deadline - time.monotonic()))
            except (TimeoutError, anthropic.APITimeoutError):
                seconds = self._options.model_timeout
                raise Outage(f"Claude gave no answer within the `model_timeout` of {seconds:g} s") from None
            except anthropic.APIConnectionError:
                failure, wait = Outage("cannot reach Claude's API"), 0.0
            except anthropic.APIStatusError as error:
                failure, wait = self._outage(error)
            except (anthropic.AnthropicError, ValueError):
                raise SourceError("the reply is not one of the Messages API; check `base_url`") from None
            if pause is None or time.monotonic() + max(pause, wait) >= deadline:
                break
            time.sleep(max(pause, wait))
        raise failure

    def _outage(self, error: APIStatusError) -> tuple[Outage, float]:
        """A failure that may pass, with the wait that the server asks for. Any other is raised."""
        status = error.status_code
        if status in (401, 403):
            self._rejection = SourceError(f"Claude's API rejected the key in {KEY} (HTTP {status})")
            raise self._rejection from None
        if status not in (408, 429) and status < 500:
            raise SourceError(
                f"Claude's API refused the request (HTTP {status}): {error.message[:300]}"
            ) from None
        cause = {429: "is limiting the rate", 529: "is overloaded"}.get(status, "failed")
        wait = error.response.headers.get("retry-after", "")
        outage = Outage(f"Claude's API {cause} (HTTP {status}); try again later")
        return outage, float(wait) if wait.isdecimal() else 0

    def _call(self, request: dict[str, Any], seconds: float) -> object:
        """The SDK's time-out is for each read, so a reply that drips would outlast it."""
        if self._rejection:
            raise self._rejection
        client, reply = self._client, Future[object]()

        def call() -> None:
            try:
                create = client.messages.create
                reply.set_result(
                    create(model=self._options.model, max_tokens=_MAX_TOKENS, timeout=seconds, **request)
                )
            except Exception as error:  # noqa: BLE001 - It is raised again in the caller's thread.
                reply.set_exception(error)

        threading.Thread(target=call, daemon=True).start()
        return reply.result(seconds)

    def _counted(self, reply: object) -> Message:
        from anthropic.types import Message

        # The SDK does not validate: it hands over an HTML page as a string, and any JSON as a message.
        message = Message.model_validate(
            reply.to_dict(warnings=False) if isinstance(reply, Message) else reply
        )
        with self._lock:
            self.usage.calls += 1
            self.usage.input_tokens += message.usage.input_tokens
            self.usage.output_tokens += message.usage.output_tokens
            if tools := message.usage.server_tool_use:
                self.usage.searches += tools.web_search_requests
        return message

    @cached_property
    def _client(self) -> Anthropic:
        if not has_key():
            raise NotChecked(f"{KEY} is not set")
        from anthropic import Anthropic

        return Anthropic(api_key=os.environ[KEY].strip(), base_url=self._options.base_url, max_retries=0)
