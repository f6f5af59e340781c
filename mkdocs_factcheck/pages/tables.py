"""A page's tables, with their header, rows and cells. `start` and `end` are offsets in the page's source."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from mkdocs_factcheck.pages.layout import TEXT_KINDS, Block, Layout

_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Cell:
    """A table cell.

    `text` is what a reader sees. An empty cell has no blocks, and one with HTML may have several.
    """

    start: int
    end: int
    blocks: tuple[Block, ...]
    text: str


@dataclass(frozen=True, slots=True)
class Row:
    start: int
    end: int
    cells: tuple[Cell, ...]

    @property
    def blocks(self) -> list[Block]:
        return [block for cell in self.cells for block in cell.blocks]


@dataclass(frozen=True, slots=True)
class Table:
    """A Markdown table. A row may have fewer or more cells than the header."""

    block: Block
    header: Row
    rows: tuple[Row, ...]

    @property
    def column_titles(self) -> list[str]:
        return [cell.text for cell in self.header.cells]


def read_tables(layout: Layout) -> list[Table]:
    rows = [_read_row(layout, *bounds) for bounds in layout.table_rows]
    tables = []
    for block in layout.blocks:
        if block.kind == "table":
            first = bisect_left(rows, block.start, key=_START)
            last = bisect_left(rows, block.end, key=_START)
            tables.append(Table(block, header=rows[first], rows=tuple(rows[first + 1 : last])))
    return tables


def read_html_row(layout: Layout, line_start: int, line_end: int) -> Row:
    """Return the blocks of one source line as a row. That is how a table written in HTML is read."""
    blocks = _text_blocks(layout, line_start, line_end)
    cells = [_read_cell(layout, block.start, block.end, (block,)) for block in blocks]
    return Row(line_start, line_end, tuple(cells))


def _read_row(layout: Layout, start: int, end: int, cell_bounds: Iterable[tuple[int, int]]) -> Row:
    cells = []
    for cell_start, cell_end in cell_bounds:
        blocks = _text_blocks(layout, cell_start, cell_end)
        cells.append(_read_cell(layout, cell_start, cell_end, blocks))
    return Row(start, end, tuple(cells))


def _read_cell(layout: Layout, start: int, end: int, blocks: tuple[Block, ...]) -> Cell:
    text = " ".join(layout.prose[block.prose_start : block.prose_end] for block in blocks)
    return Cell(start, end, blocks, text.strip())


def _text_blocks(layout: Layout, start: int, end: int) -> tuple[Block, ...]:
    first = bisect_left(layout.blocks, start, key=_START)
    last = bisect_left(layout.blocks, end, key=_START)
    return tuple(block for block in layout.blocks[first:last] if block.kind in TEXT_KINDS)
