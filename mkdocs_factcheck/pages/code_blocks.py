"""Blocks of code, with their language, their text, and the mapping from that text to the file."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages.layout import Block
from mkdocs_factcheck.pages.text_file import TextFile
from mkdocs_factcheck.text.characters import normalize_spaces

_TITLE = re.compile(r"""\btitle=(["'])(.*?)\1""")


class CodeLine(NamedTuple):
    """A line without its line end and without the margin of the list or quote that holds it."""

    text: str
    start: int


@dataclass(frozen=True, eq=False)
class CodeBlock:
    """A fenced or indented block of a page, or a file that such a block includes.

    Attributes:
        file: The file that holds the lines.
        block: The block of the page that shows them.
        language: The fence's language in lower case, or empty.
        opening: The fence's first line, with its options. An indented block has none.
    """

    file: TextFile = field(repr=False)
    block: Block
    language: str
    opening: str
    lines: tuple[CodeLine, ...]

    @cached_property
    def text(self) -> str:
        """The code as a reader would copy it."""
        return "\n".join(line.text for line in self.lines)

    @property
    def title(self) -> str:
        title = _TITLE.search(self.opening)
        return title[2] if title else ""

    def span(self, start: int, end: int) -> Span:
        """Return the place in the file of `text[start:end]`."""
        return self.file.span(self._source_offset(start), self._source_offset(end))

    def offset(self, line: int, column: int = 0) -> int:
        """Return the offset in `text` of a line and a column, both counted from 0."""
        return self._line_offsets[line] + column

    def showing(self, file: TextFile, start: int, end: int) -> CodeBlock:
        """Return a copy of this block whose lines are those of `file` between two offsets."""
        return CodeBlock(file, self.block, self.language, self.opening, _read_lines(file, start, end, ""))

    @cached_property
    def _line_offsets(self) -> list[int]:
        lengths = (len(line.text) + 1 for line in self.lines[:-1])
        return list(accumulate(lengths, initial=0))

    def _source_offset(self, offset: int) -> int:
        if not self.lines:
            return self.block.start
        index = bisect_right(self._line_offsets, offset) - 1
        return self.lines[index].start + offset - self._line_offsets[index]


def read_code_block(page: TextFile, block: Block) -> CodeBlock:
    """Return the language and the lines of a fenced or indented block."""
    first_line_start, second_line_start = page.line_range(block.start)
    margin = page.source[first_line_start : block.start]
    if not page.source.startswith(("```", "~~~"), block.start):
        return CodeBlock(page, block, "", "", _read_lines(page, first_line_start, block.end, margin))
    opening = page.source[block.start : second_line_start].rstrip()
    closing_line_start, _ = page.line_range(block.end - 1)
    lines = _read_lines(page, second_line_start, closing_line_start, margin)
    return CodeBlock(page, block, block.label.lower(), opening, lines)


def _read_lines(file: TextFile, start: int, end: int, margin: str) -> tuple[CodeLine, ...]:
    """Return the lines between two offsets, each without as much of the margin as it has."""
    lines = []
    while start < end:
        _, next_start = file.line_range(start)
        line = normalize_spaces(file.source[start:next_start].rstrip("\r\n"))
        width = _margin_width(line, margin)
        lines.append(CodeLine(line[width:], start + width))
        start = next_start
    return tuple(lines)


def _margin_width(line: str, margin: str) -> int:
    """Return how many characters at the start of a line belong to the margin. A tab is up to four columns."""
    margin_characters = " \t>" if ">" in margin else " \t"
    columns = len(margin.expandtabs(4))
    width = 0
    while (
        width < len(line) and line[width] in margin_characters and len(line[:width].expandtabs(4)) < columns
    ):
        width += 1
    return width
