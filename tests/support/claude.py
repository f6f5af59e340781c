"""A stand-in for Claude's Messages API. Its replies pass the SDK's own strict validation."""

import json

from tests.support.server import Server


def message(content, stop_reason="end_turn", searches=0):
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
        "usage": {"input_tokens": 100, "output_tokens": 20, "server_tool_use": tools},
    }
    Message.model_validate(reply)
    return reply


class StandIn(Server):
    """Set `answer` to a `message`, to an HTTP status, or to a function from the request to either."""

    def __init__(self):
        super().__init__()
        self.answer = 500
        self.retry_after = 0
        self.pages["/v1/messages"] = self._respond

    @property
    def calls(self):
        return [json.loads(request.body) for request in self.requests]

    def _respond(self, handler):
        answer = self.answer(json.loads(handler.body)) if callable(self.answer) else self.answer
        status = answer if isinstance(answer, int) else 200
        body = (
            answer if status == 200 else {"type": "error", "error": {"type": "api_error", "message": "No."}}
        )
        handler.reply(json.dumps(body), status, Content_Type="application/json", Retry_After=self.retry_after)
