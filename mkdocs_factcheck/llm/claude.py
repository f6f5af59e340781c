"""The Claude client: ask for a structured answer, or let the model work with tools."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.api import KEY, MessagesApi, has_key
from mkdocs_factcheck.llm.replies import ApiReply, ReplyBlock, text_of
from mkdocs_factcheck.llm.structured_output import output_config, parse_output

__all__ = ["KEY", "Claude", "Toolset", "has_key"]

M = TypeVar("M", bound=BaseModel)

_MAX_PAUSES = 5
_PROBLEM_BY_STOP_REASON = {
    "refusal": "Claude declined to answer",
    "max_tokens": "Claude's answer was cut off",
    "model_context_window_exceeded": "the text is too long for the model",
    "schema_enforcement_failed": "Claude's answer did not fit the form asked for",
    "pause_turn": "Claude was not done, and no more pauses are allowed",
    "tool_use": "Claude went on calling tools after it was told to stop",
}


class Toolset(Protocol):
    """The tools of one turn, with a limit on their use. `blocks` is what the model has produced so far."""

    def definitions(self, blocks: Sequence[ReplyBlock]) -> list[dict[str, Any]]:
        """Return the `tools` of the next request."""

    def is_used_up(self, blocks: Sequence[ReplyBlock]) -> bool:
        """Whether the model now has to answer with what it has."""

    def run(self, name: str, arguments: object) -> str:
        """Run a tool on this machine. The message of a SourceError goes back to the model."""

    def has_searched(self, blocks: Sequence[ReplyBlock]) -> bool:
        """Whether a search succeeded. Raises SourceError if the tools themselves failed."""


class Claude:
    """A thread-safe client. Every method raises SourceError if there is no complete answer."""

    def __init__(self, options: Options) -> None:
        self._api = MessagesApi(options)
        self.usage = self._api.usage

    def ask(self, system: str, prompt: str, answer_type: type[M]) -> M:
        """Return an answer of the given type. The caller still has to check its content."""
        request = {
            "system": system,
            "messages": [{"role": "user", "content": prompt}],
            "output_config": output_config(answer_type),
        }
        reply = self._api.send(request)
        _require_complete(reply)
        try:
            return parse_output(text_of(reply.content), answer_type)
        except ValueError:
            raise SourceError(_PROBLEM_BY_STOP_REASON["schema_enforcement_failed"]) from None

    def research(self, system: str, prompt: str, tools: Toolset) -> list[ReplyBlock]:
        """Let the model use the tools until it is done, and return every block that it produced.

        Such a turn takes minutes, so it is streamed. Each request resends all earlier results, so prompt
        caching is on.
        """
        messages: list[dict[str, Any]] = [{"role": "user", "content": prompt}]
        blocks: list[ReplyBlock] = []
        pauses = 0
        while True:
            request = {
                "system": system,
                "messages": messages,
                "tools": tools.definitions(blocks),
                "cache_control": {"type": "ephemeral"},
            }
            must_answer = tools.is_used_up(blocks)
            if must_answer:
                request["tool_choice"] = {"type": "none"}
            reply = self._api.send(request, stream=True)
            blocks += reply.content
            _append_reply(messages, reply)

            calls = [block for block in reply.content if block.type == "tool_use"]
            if reply.stop_reason == "pause_turn" and pauses < _MAX_PAUSES:
                pauses += 1
            elif reply.stop_reason == "tool_use" and calls and not must_answer:
                messages.append({"role": "user", "content": [_run_tool(tools, call) for call in calls]})
            else:
                _require_complete(reply)
                return blocks


def _append_reply(messages: list[dict[str, Any]], reply: ApiReply) -> None:
    """Add a reply to the conversation. One that follows a pause continues the same message."""
    if messages[-1]["role"] != "assistant":
        messages.append({"role": "assistant", "content": []})
    messages[-1]["content"] += [block.as_received() for block in reply.content]


def _run_tool(tools: Toolset, call: ReplyBlock) -> dict[str, Any]:
    """Return the `tool_result` block that answers a call."""
    result = {"type": "tool_result", "tool_use_id": call.id}
    try:
        return {**result, "content": tools.run(call.name or "", call.input)}
    except SourceError as error:
        return {**result, "content": str(error), "is_error": True}


def _require_complete(reply: ApiReply) -> None:
    if reply.stop_reason != "end_turn":
        reason = str(reply.stop_reason)
        raise SourceError(_PROBLEM_BY_STOP_REASON.get(reason, f"Claude stopped early: {reason}"))
