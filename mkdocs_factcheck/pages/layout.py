"""What parsing a page yields.

`start` and `end` are offsets in the page's source; `first` and `last` are offsets in its prose. Ends are
exclusive. The rows are named tuples because a large site loads tens of thousands of them from JSON.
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
OBJECT = "\ufffc"


class Block(NamedTuple):
    """`label` is a heading's `#` signs, a fence's language, a footnote's name or a box's opening line."""

    kind: Kind
    start: int
    end: int
    first: int
    last: int
    depth: int
    label: str = ""

    @property
    def is_container(self) -> bool:
        return self.kind not in TEXT_KINDS and self.kind not in ("code", "embed")


class Comment(NamedTuple):
    """An HTML comment. `at` is its place in the prose; `alone` says that no text stands beside it."""

    start: int
    end: int
    at: int
    alone: bool = False


class Code(NamedTuple):
    """A code span's content."""

    first: int
    last: int


class Link(NamedTuple):
    """A link, or with a `url` of `^name` a reference to a footnote."""

    first: int
    last: int
    start: int
    end: int
    url: str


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
    codes: list[Code] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def to_json(self) -> list[Any]:
        rows = [self.blocks, self.comments, self.codes, self.links]
        return [self.prose, self.runs.tolist(), self.origins.tolist(), *rows]

    @classmethod
    def from_json(cls, data: list[Any]) -> Layout:
        prose, runs, origins, blocks, comments, codes, links = data
        return cls(
            prose,
            array("I", runs),
            array("I", origins),
            list(map(Block._make, blocks)),
            list(map(Comment._make, comments)),
            list(map(Code._make, codes)),
            list(map(Link._make, links)),
        )
