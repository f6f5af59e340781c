"""markdown-it's block state, made to write a layout instead of tokens."""

import re
from itertools import accumulate, count
from operator import add, sub
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.pages.inline import ProseWriter, reference_key
from mkdocs_factcheck.pages.layout import Block, Kind, Layout, TextKind

_REFERENCE = re.compile(r"\n[ \t>]*+\[([^\[\]\n^][^\[\]\n]*+)\]:[ \t]*+\n?[ \t]*+<?([^\s>]++)")
_CONTAINERS: dict[str, Kind] = {"ul": "list", "ol": "list", "li": "item", "blockquote": "quote"}


class State(StateBlock):
    def __init__(self, source: str, parser: MarkdownIt) -> None:
        super().__init__("", parser, {}, [])
        self._index_lines(source)
        self.layout = Layout()
        definitions = _REFERENCE.findall("\n" + source) if "]:" in source else ()
        references = {reference_key(label): url for label, url in definitions}
        self.writer = ProseWriter(self.layout, references)
        # Searches for a closing delimiter that failed. Repeating them would be quadratic.
        self._unclosed: set[tuple[str, int]] = set()
        self.unclosed_fences: dict[tuple[str, int, int], int] = {}
        self._containers: list[int] = []
        self._unused_token = Token("", "", 0)

    def _index_lines(self, source: str) -> None:
        """markdown-it's tables of lines, which it would fill a character at a time."""
        self.lines = lines = source.split("\n")
        lengths = list(map(len, lines))
        self.src, self.lineMax = source, len(lines)
        self.eMarks = [*map(add, accumulate(lengths), count()), len(source)]
        self.bMarks = [*map(sub, self.eMarks, lengths), len(source)]
        self.tShift = [*map(sub, lengths, map(len, map(str.lstrip, lines))), 0]
        self.sCount = self.tShift.copy()
        for number, line in enumerate(lines) if "\t" in source else ():
            self.sCount[number] = len(line[: self.tShift[number]].expandtabs(4))
        self.bsCount = [0] * len(self.bMarks)

    def start(self, line: int) -> int:
        """Where the line's content starts, behind indentation and the signs of lists and quotes."""
        return self.bMarks[line] + self.tShift[line]

    def content(self, line: int) -> str:
        return self.src[self.bMarks[line] + self.tShift[line] : self.eMarks[line]]

    def match(self, pattern: re.Pattern[str], line: int) -> re.Match[str] | None:
        return pattern.match(self.src, self.bMarks[line] + self.tShift[line], self.eMarks[line])

    def after(self, closer: str, position: int, end: int) -> int | None:
        """The position just past the first `closer` between `position` and `end`."""
        if (closer, end) not in self._unclosed:
            if (found := self.src.find(closer, position, end)) >= 0:
                return found + len(closer)
            self._unclosed.add((closer, end))
        return None

    @property
    def code_indent(self) -> int:
        """Python-Markdown indents by fours, so under a `- ` item code starts at column 8, not at 6."""
        return (self.blkIndent + 3) // 4 * 4 + 4

    def is_code_block(self, line: int) -> bool:
        return self.sCount[line] >= self.code_indent and self.writer.wrappers[-1:] != [True]

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        """markdown-it's own rules announce lists and quotes here."""
        if nesting > 0:
            self.open(_CONTAINERS[tag], self.line, tag if tag in ("ul", "ol") else "")
        elif nesting < 0:
            self.close()
        return self._unused_token

    def open(self, kind: Kind, line: int, label: str = "") -> None:
        if self.level >= limits.NESTING:
            raise SourceError(f"line {line + 1} is nested deeper than the limit of {limits.NESTING} levels")
        self._containers.append(len(self.layout.blocks))
        self.add(kind, line, line + 1, label)
        self.level += 1

    def close(self) -> None:
        self.level -= 1
        blocks, index = self.layout.blocks, self._containers.pop()
        kind, start, end, first, _, depth, label = blocks[index]
        end = max(end, self.eMarks[max(self.line - 1, 0)])
        blocks[index] = Block(kind, start, end, first, self.writer.length, depth, label)

    def add(self, kind: Kind, line: int, next_line: int, label: str = "") -> None:
        """Add a block that is no prose."""
        start, end, at = self.start(line), self.eMarks[next_line - 1], self.writer.length
        self.layout.blocks.append(Block(kind, min(start, end), end, at, at, self.level, label))

    def write(self, kind: TextKind, start: int, end: int, label: str = "") -> None:
        self.writer.write(self.src[start:end], start, kind, self.level, label)

    def write_lines(self, kind: TextKind, line: int, next_line: int, label: str = "") -> None:
        """Write whole lines, with the signs of the quotes around them blanked."""
        start = self.start(line)
        text = [self.src[start : self.eMarks[line]]]
        for later in range(line + 1, next_line):
            text += " " * (self.start(later) - self.eMarks[later - 1]), self.content(later)
        self.writer.write("".join(text).rstrip(), start, kind, self.level, label)
