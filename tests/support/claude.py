"""A stand-in for Claude's Messages API. Its replies pass the SDK's own strict validation."""

import json
from dataclasses import dataclass, field

from tests.support.server import Server


def message(content, stop_reason="end_turn", searches=0, **usage):
    """A reply. `content` is text, a list of content blocks, or a dict to be sent as JSON text."""
    from anthropic.types import Message

    if not isinstance(content, list):
        content = [{"type": "text", "text": content if isinstance(content, str) else json.dumps(content)}]
    tools = {"web_search_requests": searches, "web_fetch_requests": 0}
    reply = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-5-6",
        "content": content,
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 100, "output_tokens": 20, "server_tool_use": tools, **usage},
    }
    Message.model_validate(reply)
    return reply


@dataclass
class Refusal:
    """An error reply. With the status 200, it arrives in the middle of a stream."""

    status: int
    reason: str = "No."
    type: str = "api_error"
    headers: dict = field(default_factory=dict)

    @property
    def body(self):
        return {"type": "error", "error": {"type": self.type, "message": self.reason}}


@dataclass
class Events:
    """A stream of exactly these events."""

    events: list


def events_of(reply):
    """The events in which the API streams a reply."""
    start = reply | {"content": [], "stop_reason": None, "usage": reply["usage"] | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": start}]
    for index, block in enumerate(reply["content"]):
        empty, deltas = _split_block(block)
        events.append({"type": "content_block_start", "index": index, "content_block": empty})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    end = {"stop_reason": reply["stop_reason"], "stop_sequence": None}
    return [
        *events,
        {"type": "message_delta", "delta": end, "usage": reply["usage"]},
        {"type": "message_stop"},
    ]


def _split_block(block):
    """A block as it starts, and the deltas that fill it."""
    if block["type"] == "text":
        cited = [{"type": "citations_delta", "citation": citation} for citation in block.get("citations", ())]
        return {"type": "text", "text": ""}, [*cited, {"type": "text_delta", "text": block["text"]}]
    if block["type"] in ("tool_use", "server_tool_use"):
        return block | {"input": {}}, [
            {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        ]
    return block, []


class StandIn(Server):
    """Set `answer` to a `message`, an HTTP status, a Refusal or Events, or to a function of the request."""

    def __init__(self):
        super().__init__()
        self.answer = 500
        self.retry_after = 0
        self.pages["/v1/messages"] = self._respond

    @property
    def calls(self):
        return [json.loads(request.body) for request in self.requests]

    def _respond(self, handler):
        call = json.loads(handler.body)
        answer = self.answer(call) if callable(self.answer) else self.answer
        if isinstance(answer, int):
            answer = Refusal(answer)
        if isinstance(answer, Refusal) and answer.status == 200:
            answer = Events([events_of(message("Begun"))[0], answer.body])
        if isinstance(answer, dict) and call.get("stream") and "content" in answer:
            answer = Events(events_of(answer))

        if isinstance(answer, Events):
            body = "".join(
                f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in answer.events
            )
            handler.reply(body, Content_Type="text/event-stream", Retry_After=self.retry_after)
        elif isinstance(answer, Refusal):
            headers = {"Content_Type": "application/json", "Retry_After": self.retry_after} | answer.headers
            handler.reply(json.dumps(answer.body), answer.status, **headers)
        else:
            handler.reply(json.dumps(answer), Content_Type="application/json")
