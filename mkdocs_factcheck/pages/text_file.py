"""A file's text, and places in it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.files import digest
from mkdocs_factcheck.findings import Span

_LINE_END = re.compile(r"\r\n?|\n")
_LINE_FEED = re.compile(r"\n")  # Several times quicker, for the files that have no other line end.


@dataclass(frozen=True, eq=False)
class TextFile:
    """A file and its text. `source` is the text as saved, line ends included."""

    file: Path
    source: str

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.source)

    def span(self, start: int, end: int) -> Span:
        line, column = self._line_and_column(start)
        end_line, end_column = self._line_and_column(end)
        return Span(self.file, start, end, line, column, end_line, end_column, self.source[start:end])

    def line_range(self, offset: int) -> tuple[int, int]:
        """Return where the line that holds `offset` starts, and where the next one does."""
        starts = self._line_starts
        line = bisect_right(starts, offset)
        next_start = starts[line] if line < len(starts) else len(self.source)
        return starts[line - 1], next_start

    def locate(self, *patterns: str) -> Span:
        """Return the first match of the first pattern that has one, or else the top of the file.

        Of a pattern with groups, only the last group that matched counts.
        """
        for pattern in patterns:
            match = re.search(pattern, self.source, re.MULTILINE)
            if match:
                return self.span(*match.span(match.lastindex or 0))
        return self.span(0, 0)

    def _line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        line_end = _LINE_END if "\r" in self.source else _LINE_FEED
        return [0] + [match.end() for match in line_end.finditer(self.source)]
