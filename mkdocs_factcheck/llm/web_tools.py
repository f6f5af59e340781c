"""The web search and fetch tools, which run on Anthropic's servers."""

from collections.abc import Sequence
from typing import Any

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.replies import ReplyBlock

_TOOL_TYPES = {"web_search": "web_search_20260318", "web_fetch": "web_fetch_20260318"}
_USES_PER_CLAIM = 3
_TOKENS_PER_FETCH = 20_000


class WebTools:
    """The web tools for one turn. The number of `claims` sets how often they may be used."""

    def __init__(self, claims: int) -> None:
        self._max_uses = _USES_PER_CLAIM * claims

    def definitions(self, blocks: Sequence[ReplyBlock]) -> list[dict[str, Any]]:
        """Return the tools with the uses that are left, since the API resets `max_uses` after a pause."""
        search = self._definition("web_search", blocks)
        fetch = self._definition("web_fetch", blocks)
        return [search, {**fetch, "max_content_tokens": _TOKENS_PER_FETCH}]

    def is_used_up(self, blocks: Sequence[ReplyBlock]) -> bool:
        return any(self._uses_left(name, blocks) <= 0 for name in _TOOL_TYPES)

    def run(self, name: str, arguments: object) -> str:
        raise SourceError(f"there is no tool `{name}`")

    def has_searched(self, blocks: Sequence[ReplyBlock]) -> bool:
        """Whether a web search ran. Raises SourceError if every search failed.

        Tool errors arrive inside an otherwise normal reply, so "nothing found" would be stored as a verdict.
        A page that cannot be fetched is common, and is not an error.
        """
        results = [block.content for block in blocks if block.type == "web_search_tool_result"]
        errors = [result.get("error_code") for result in results if isinstance(result, dict)]
        if errors and len(errors) == len(results):
            raise SourceError(f"Claude's web search failed: {errors[0]}")
        return bool(results)

    def _definition(self, name: str, blocks: Sequence[ReplyBlock]) -> dict[str, Any]:
        # A tool that is used up stays defined, since the conversation refers to it.
        max_uses = max(self._uses_left(name, blocks), 1)
        return {"type": _TOOL_TYPES[name], "name": name, "max_uses": max_uses, "allowed_callers": ["direct"]}

    def _uses_left(self, name: str, blocks: Sequence[ReplyBlock]) -> int:
        used = sum(block.type == "server_tool_use" and block.name == name for block in blocks)
        return self._max_uses - used
