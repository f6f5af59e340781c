"""markdown-it's block state, made to write a layout instead of tokens.

markdown-it keeps a table of lines. For each, `bMarks` has the offset of its start and `eMarks` that of its
end, `tShift` the characters before its content, and `sCount` its indentation in columns. `blkIndent` is the
indentation of the container that is being parsed.
"""

import re
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.pages.inline import write_block
from mkdocs_factcheck.pages.layout import Block, Kind, Layout, TextKind
from mkdocs_factcheck.pages.prose_builder import ProseBuilder, reference_key

_LINK_DEFINITION = re.compile(r"\n[ \t>]*+\[([^\[\]\n^][^\[\]\n]*+)\]:[ \t]*+\n?[ \t]*+<?([^\s>]++)")
_KIND_BY_TAG: dict[str, Kind] = {"ul": "list", "ol": "list", "li": "item", "blockquote": "quote"}


class ParserState(StateBlock):
    def __init__(self, source: str, parser: MarkdownIt) -> None:
        super().__init__("", parser, {}, [])
        self._index_lines(source)
        self.layout = Layout()
        definitions = _LINK_DEFINITION.findall("\n" + source)
        references = {reference_key(label): url for label, url in definitions}
        self.builder = ProseBuilder(self.layout, references)
        # Searches for a closing delimiter that failed. Repeating them would be quadratic.
        self._missing_closers: set[tuple[str, int]] = set()
        self.unclosed_fences: dict[tuple[str, int, int], int] = {}
        self._open_containers: list[int] = []
        self._unused_token = Token("", "", 0)

    def _index_lines(self, source: str) -> None:
        """Fill the table of lines, which markdown-it would do a character at a time."""
        self.src = source
        self.lines = source.split("\n")
        self.lineMax = len(self.lines)
        self.bMarks, self.eMarks, self.tShift, self.sCount = [], [], [], []
        start = 0
        for line in self.lines:
            indent = len(line) - len(line.lstrip())
            self._add_line(start, start + len(line), indent, len(line[:indent].expandtabs(4)))
            start += len(line) + 1
        self._add_line(len(source), len(source), 0, 0)  # markdown-it expects an empty line past the end.
        self.bsCount = [0] * len(self.bMarks)

    def _add_line(self, start: int, end: int, indent: int, columns: int) -> None:
        self.bMarks.append(start)
        self.eMarks.append(end)
        self.tShift.append(indent)
        self.sCount.append(columns)

    def start(self, line: int) -> int:
        """Return where the line's content starts, after indentation, bullets and quote markers."""
        return self.bMarks[line] + self.tShift[line]

    def content(self, line: int) -> str:
        return self.src[self.start(line) : self.eMarks[line]]

    def match(self, pattern: re.Pattern[str], line: int) -> re.Match[str] | None:
        return pattern.match(self.src, self.start(line), self.eMarks[line])

    def find_end(self, closer: str, position: int, end: int) -> int | None:
        """Return the position just past the first `closer` between `position` and `end`."""
        if (closer, end) in self._missing_closers:
            return None
        found = self.src.find(closer, position, end)
        if found < 0:
            self._missing_closers.add((closer, end))
            return None
        return found + len(closer)

    @property
    def code_indent(self) -> int:
        """The column at which indented code starts.

        Python-Markdown indents by fours, so under a `- ` item that is column 8, not 6.
        """
        return (self.blkIndent + 3) // 4 * 4 + 4

    def is_code_block(self, line: int) -> bool:
        return self.sCount[line] >= self.code_indent and not self.builder.is_in_raw_html

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        """Open or close a list, an item or a quote. markdown-it's own rules call this for each token."""
        if nesting > 0:
            label = tag if tag in ("ul", "ol") else ""
            self.open_container(_KIND_BY_TAG[tag], self.line, label)
        elif nesting < 0:
            self.close_container()
        return self._unused_token

    def open_container(self, kind: Kind, line: int, label: str = "") -> None:
        if self.level >= limits.NESTING:
            raise SourceError(f"line {line + 1} is nested deeper than the limit of {limits.NESTING} levels")
        self._open_containers.append(len(self.layout.blocks))
        self.add_block(kind, line, line + 1, label)
        self.level += 1

    def close_container(self) -> None:
        """Extend the innermost open container over all that was parsed since it opened."""
        self.level -= 1
        index = self._open_containers.pop()
        container = self.layout.blocks[index]
        end = max(container.end, self.eMarks[max(self.line - 1, 0)])
        self.layout.blocks[index] = container._replace(end=end, prose_end=self.builder.length)

    def add_block(self, kind: Kind, line: int, next_line: int, label: str = "") -> None:
        """Add a block that has no prose of its own."""
        end = self.eMarks[next_line - 1]
        start = min(self.start(line), end)
        prose_offset = self.builder.length
        self.layout.blocks.append(Block(kind, start, end, prose_offset, prose_offset, self.level, label))

    def write(self, kind: TextKind, start: int, end: int, label: str = "") -> None:
        """Add a stretch of one line as a block of prose."""
        write_block(self.builder, self.src[start:end], start, kind, self.level, label)

    def write_lines(self, kind: TextKind, line: int, next_line: int, label: str = "") -> None:
        """Add whole lines as a block of prose. Spaces replace the `>` signs of the quotes around them."""
        pieces = [self.content(line)]
        for later in range(line + 1, next_line):
            margin = self.start(later) - self.eMarks[later - 1]
            pieces += " " * margin, self.content(later)
        write_block(self.builder, "".join(pieces).rstrip(), self.start(line), kind, self.level, label)
