"""The tools with which a pass searches and reads the repository. They run on this machine, and only read."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, Protocol

from pydantic import BaseModel, Field, ValidationError

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.prompts import as_json
from mkdocs_factcheck.llm.replies import ReplyBlock

_USES_PER_CLAIM = 5
_MAX_REQUESTS = 10
_MAX_MATCHES = 50
_MAX_PATHS = 200
_MAX_LINES = 300
_MAX_LINE_LENGTH = 400


class ReadableCode(Protocol):
    """The files that a model may see."""

    @property
    def paths(self) -> Sequence[str]:
        """Their paths, relative to the repository's root."""

    def lines(self, path: str) -> Sequence[str]:
        """Return a file's lines. Raises SourceError if it may not or cannot be read."""

    def search(self, text: str, paths: Sequence[str]) -> Iterator[tuple[str, int]]:
        """Yield the path and number of each line that has the text, in any letter case."""


@dataclass(frozen=True, slots=True)
class CodeExcerpt:
    """Consecutive lines of a file, as a model sees them. `last_line` is included."""

    path: str
    first_line: int
    last_line: int
    text: str


def read_excerpt(code: ReadableCode, path: str, first_line: int, last_line: int) -> CodeExcerpt:
    """Return a range of lines, clamped to the file's length. Very long lines are truncated."""
    first_line = max(first_line, 1)
    lines = code.lines(path)[first_line - 1 : max(last_line, 0)]
    text = "\n".join(line[:_MAX_LINE_LENGTH] for line in lines)
    return CodeExcerpt(path, first_line, first_line + len(lines) - 1, text)


class _SearchCode(BaseModel):
    """Find the lines that hold a text, in any letter case. Returns their paths and line numbers."""

    text: str = Field(min_length=1, description="Plain text, not a regular expression.")
    path: str = Field(default="", description="Search only the files whose path holds this text.")


class _ReadFile(BaseModel):
    """Read up to 300 lines of a file."""

    path: str = Field(description="From the top of the repository.")
    first_line: int = Field(default=1, ge=1)
    last_line: int | None = Field(default=None, ge=1)


class _ListFiles(BaseModel):
    """List the files of the repository."""

    path: str = Field(default="", description="List only the files whose path holds this text.")


_TOOLS: dict[str, type[_SearchCode | _ReadFile | _ListFiles]] = {
    "search_code": _SearchCode,
    "read_file": _ReadFile,
    "list_files": _ListFiles,
}


class CodeTools:
    """The repository tools for one turn. The number of `claims` sets how often they may be used."""

    def __init__(self, code: ReadableCode, claims: int) -> None:
        self._code = code
        self._uses_left = _USES_PER_CLAIM * claims
        self._requests = 0
        self._has_searched = False

    def definitions(self, blocks: Sequence[ReplyBlock]) -> list[dict[str, Any]]:
        """Return the tool definitions, and count a request: each request calls this exactly once."""
        self._requests += 1
        return [
            {"name": name, "description": tool.__doc__, "input_schema": tool.model_json_schema()}
            for name, tool in _TOOLS.items()
        ]

    def is_used_up(self, blocks: Sequence[ReplyBlock]) -> bool:
        return self._uses_left <= 0 or self._requests >= _MAX_REQUESTS

    def has_searched(self, blocks: Sequence[ReplyBlock]) -> bool:
        return self._has_searched

    def run(self, name: str, arguments: object) -> str:
        if self._uses_left <= 0:
            raise SourceError("the tools are used up; write your notes now")
        self._uses_left -= 1
        call = _parse_call(name, arguments)
        if isinstance(call, _ListFiles):
            return self._list_files(call)
        if isinstance(call, _SearchCode):
            result = self._search_code(call)
        else:
            result = self._read_file(call)
        self._has_searched = True
        return result

    def _search_code(self, call: _SearchCode) -> str:
        paths = self._paths_with(call.path)
        if not paths:
            raise SourceError(f"no readable file has `{call.path}` in its path")
        places = list(islice(self._code.search(call.text, paths), _MAX_MATCHES + 1))
        matches = [
            {"path": path, "line": line, "text": read_excerpt(self._code, path, line, line).text.strip()}
            for path, line in places[:_MAX_MATCHES]
        ]
        return as_json(matches=matches, there_are_more=len(places) > _MAX_MATCHES)

    def _read_file(self, call: _ReadFile) -> str:
        limit = call.first_line + _MAX_LINES - 1
        excerpt = read_excerpt(self._code, call.path, call.first_line, min(call.last_line or limit, limit))
        return as_json(**asdict(excerpt), lines_in_file=len(self._code.lines(call.path)))

    def _list_files(self, call: _ListFiles) -> str:
        paths = self._paths_with(call.path)
        return as_json(paths=paths[:_MAX_PATHS], there_are_more=len(paths) > _MAX_PATHS)

    def _paths_with(self, text: str) -> list[str]:
        return [path for path in self._code.paths if text.lower() in path.lower()]


def _parse_call(name: str, arguments: object) -> _SearchCode | _ReadFile | _ListFiles:
    if name not in _TOOLS:
        raise SourceError(f"there is no tool `{name}`")
    try:
        return _TOOLS[name].model_validate(arguments)
    except ValidationError:
        raise SourceError(f"the arguments do not fit the schema of `{name}`") from None
