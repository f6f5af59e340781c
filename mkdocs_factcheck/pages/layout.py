"""What parsing a page yields.

`start` and `end` are offsets in the page's source; `prose_start` and `prose_end` are offsets in its prose.
Ends are exclusive.
The rows are named tuples because a large site loads tens of thousands of them from JSON.
"""

from __future__ import annotations

from array import array
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

TextKind = Literal["paragraph", "heading", "title", "cell"]
# A box is an admonition, a tab or a definition. An embed is text that another tool pulls in.
Kind = TextKind | Literal["code", "embed", "list", "item", "quote", "box", "footnote", "table"]

TEXT_KINDS = frozenset({"paragraph", "heading", "title", "cell"})

# Stands in the prose for what readers see but is no words: a formula, a template variable, masked code.
MASK = "\ufffc"


class Block(NamedTuple):
    """`label` is a heading's `#` signs, a fence's language, a footnote's name or a box's opening line."""

    kind: Kind
    start: int
    end: int
    prose_start: int
    prose_end: int
    depth: int
    label: str = ""

    @property
    def is_container(self) -> bool:
        return self.kind not in TEXT_KINDS and self.kind not in ("code", "embed")


class Comment(NamedTuple):
    """An HTML comment. `alone` says that no text stands beside it."""

    start: int
    end: int
    prose_offset: int
    alone: bool = False


class CodeSpan(NamedTuple):
    """A code span's content."""

    prose_start: int
    prose_end: int


class Link(NamedTuple):
    """A link, or with a `url` of `^name` a reference to a footnote."""

    prose_start: int
    prose_end: int
    start: int
    end: int
    url: str


class RowBounds(NamedTuple):
    """A row of a Markdown table, with the start and end of each of its cells, empty ones too."""

    start: int
    end: int
    cells: list[tuple[int, int]]


@dataclass(slots=True)
class Layout:
    """A page's prose, one line for each block of text, and the way back to its source.

    The prose from offset `runs[i]` on was copied from the source at `origins[i]`. Blocks are in reading
    order, each container before what it holds.
    """

    prose: str = ""
    runs: array[int] = field(default_factory=lambda: array("I"))
    origins: array[int] = field(default_factory=lambda: array("I"))
    blocks: list[Block] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    code_spans: list[CodeSpan] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    table_rows: list[RowBounds] = field(default_factory=list)

    def to_json(self) -> list[Any]:
        rows = [self.blocks, self.comments, self.code_spans, self.links, self.table_rows]
        return [self.prose, self.runs.tolist(), self.origins.tolist(), *rows]

    @classmethod
    def from_json(cls, data: list[Any]) -> Layout:
        prose, runs, origins, blocks, comments, codes, links, table_rows = data
        return cls(
            prose,
            array("I", runs),
            array("I", origins),
            list(map(Block._make, blocks)),
            list(map(Comment._make, comments)),
            list(map(CodeSpan._make, codes)),
            list(map(Link._make, links)),
            [RowBounds(start, end, list(map(tuple, cells))) for start, end, cells in table_rows],
        )
