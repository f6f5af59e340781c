"""What parsing a page yields.

`start` and `end` are offsets in the page's source; `prose_start` and `prose_end` are offsets in its prose.
Ends are exclusive. The parts are named tuples because a large site loads tens of thousands of them from JSON.
"""

from __future__ import annotations

from array import array
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

TextKind = Literal["paragraph", "heading", "title", "cell"]
# A box is an admonition, a tab or a definition. An embed is text that another tool includes.
Kind = TextKind | Literal["code", "embed", "list", "item", "quote", "box", "footnote", "table"]

TEXT_KINDS = frozenset({"paragraph", "heading", "title", "cell"})

# Placeholder in prose for visible content that is not words: a formula, a template variable, code.
MASK = "\ufffc"


class Block(NamedTuple):
    """A block of a page.

    `label` is a heading's `#` signs, a fence's language, a footnote's name or a box's opening line.
    """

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
    """An HTML comment. `alone` says that there is no text beside it."""

    start: int
    end: int
    prose_offset: int
    alone: bool = False


class CodeSpan(NamedTuple):
    """The content of inline code."""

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
    """A page's prose, one line for each block of text, and its mapping to the source.

    The prose is made of pieces: the one at `prose_offsets[i]` was copied from `source_offsets[i]`.
    Blocks are in reading order, each container before what it holds.
    """

    prose: str = ""
    prose_offsets: array[int] = field(default_factory=lambda: array("I"))
    source_offsets: array[int] = field(default_factory=lambda: array("I"))
    blocks: list[Block] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    code_spans: list[CodeSpan] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    table_rows: list[RowBounds] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {
            "prose": self.prose,
            "prose_offsets": self.prose_offsets.tolist(),
            "source_offsets": self.source_offsets.tolist(),
            "blocks": self.blocks,
            "comments": self.comments,
            "code_spans": self.code_spans,
            "links": self.links,
            "table_rows": self.table_rows,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Layout:
        return cls(
            prose=data["prose"],
            prose_offsets=array("I", data["prose_offsets"]),
            source_offsets=array("I", data["source_offsets"]),
            blocks=[Block(*block) for block in data["blocks"]],
            comments=[Comment(*comment) for comment in data["comments"]],
            code_spans=[CodeSpan(*span) for span in data["code_spans"]],
            links=[Link(*link) for link in data["links"]],
            table_rows=[_row_from_json(*row) for row in data["table_rows"]],
        )


def _row_from_json(start: int, end: int, cells: list[list[int]]) -> RowBounds:
    return RowBounds(start, end, [(cell_start, cell_end) for cell_start, cell_end in cells])
