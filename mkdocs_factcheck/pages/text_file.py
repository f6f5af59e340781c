"""A file's text, and places in it."""

import hashlib
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.findings import Span


@dataclass(frozen=True, eq=False)
class TextFile:
    """`source` is the file as saved, line ends included."""

    file: Path
    source: str

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.source.encode(errors="surrogatepass")).hexdigest()

    @cached_property
    def _line_starts(self) -> list[int]:
        line_end = r"\r\n?|\n" if "\r" in self.source else "\n"  # The second is several times quicker.
        return [0, *map(re.Match.end, re.finditer(line_end, self.source))]

    def span(self, start: int, end: int) -> Span:
        starts = self._line_starts
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        column, end_column = start - starts[line - 1] + 1, end - starts[end_line - 1] + 1
        return Span(self.file, start, end, line, column, end_line, end_column, self.source[start:end])

    def line_range(self, offset: int) -> tuple[int, int]:
        """Where the line that holds `offset` starts, and where the next one does."""
        starts = self._line_starts
        line = bisect_right(starts, offset)
        return starts[line - 1], starts[line] if line < len(starts) else len(self.source)

    def locate(self, *patterns: str) -> Span:
        """The first match of the first pattern that has one, else the top of the file."""
        for pattern in patterns:
            if match := re.search(pattern, self.source, re.MULTILINE):
                return self.span(*match.span(match.lastindex or 0))
        return self.span(0, 0)
