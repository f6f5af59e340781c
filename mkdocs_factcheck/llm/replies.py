"""The parts of a Messages API reply that this package reads.

The SDK accepts any JSON as a message, while validating against its types would reject every enum value
and block type that the API adds later. These models require the shape and accept any value.
"""

from typing import Any

from pydantic import BaseModel, ConfigDict


class _ApiModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)


class TextCitation(_ApiModel):
    """The source that the API attaches to a block of text."""

    type: str
    url: str | None = None
    cited_text: str | None = None


class ReplyBlock(_ApiModel):
    """A content block. Which fields are set depends on its `type`."""

    type: str
    text: str = ""
    citations: list[TextCitation] | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    content: Any = None

    def as_received(self) -> dict[str, Any]:
        """Return the block unchanged, as the API wants it back when a turn continues."""
        return self.model_dump(exclude_unset=True)


class ServerToolCounts(_ApiModel):
    web_search_requests: int = 0


class TokenCounts(_ApiModel):
    input_tokens: int
    output_tokens: int
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    server_tool_use: ServerToolCounts | None = None


class ApiReply(_ApiModel):
    content: list[ReplyBlock]
    stop_reason: str | None = None
    usage: TokenCounts


def text_of(blocks: list[ReplyBlock]) -> str:
    """Return what the model wrote in these blocks."""
    return "".join(block.text for block in blocks if block.type == "text")
