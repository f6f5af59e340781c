"""The words around a place, as a reader sees them."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import NamedTuple

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages.layout import MASK, Block
from mkdocs_factcheck.pages.page import Page

_CONTEXT_CHARACTERS = 120
_CONTEXT_WITH_INDENTATION = 4 * _CONTEXT_CHARACTERS
_CELL_END = re.compile(r"\n\s*")


class Excerpt(NamedTuple):
    before: str
    words: str
    after: str


def prose_offset(page: Page, offset: int) -> int:
    """Return the offset in the prose of an offset in the source. The inverse of `Page.source_offset`."""
    return bisect_left(range(len(page.layout.prose)), offset, key=page.source_offset)


def is_in_code(page: Page, span: Span) -> bool:
    """Whether the span starts in a code block."""
    block = page.block_at(span.start)
    return block is not None and block.kind == "code" and span.start < block.end


def excerpt(page: Page, span: Span) -> Excerpt | None:
    """Return the sentence, row or line of code around a span. None if there is none, as in front matter."""
    if is_in_code(page, span):
        return _tidy(_lines_around(page, span))
    block = _text_block_at(page, span.start)
    if block is None:
        return None
    start = _prose_offset_within(page, block, span.start)
    end = _prose_offset_within(page, block, span.end)
    if block.kind == "cell":  # A value in a table means little without its row.
        return _tidy(_row_around(page, span, block, start, end))
    return _tidy(_sentences_around(page, block, start, end))


def _text_block_at(page: Page, offset: int) -> Block | None:
    """Return the block that holds an offset in the source, if it has any prose."""
    index = bisect_right(page.text_blocks, offset, key=attrgetter("start"))
    if not index:
        return None
    block = page.text_blocks[index - 1]
    if offset >= block.end or block.prose_start == block.prose_end:
        return None
    return block


def _prose_offset_within(page: Page, block: Block, offset: int) -> int:
    return min(max(prose_offset(page, offset), block.prose_start), block.prose_end)


def _lines_around(page: Page, span: Span) -> Excerpt:
    lines_start, _ = page.line_range(span.start)
    _, lines_end = page.line_range(span.end)
    return _cut(page.source, (lines_start, lines_end), span.start, span.end)


def _row_around(page: Page, span: Span, cell: Block, start: int, end: int) -> Excerpt:
    blocks = [cell, *page.row_at(span.start).blocks]
    row_start = min(block.prose_start for block in blocks)
    row_end = max(block.prose_end for block in blocks)
    before, words, after = _cut(page.layout.prose, (row_start, row_end), start, end)
    return Excerpt(_CELL_END.sub(" | ", before.lstrip()), words, _CELL_END.sub(" | ", after.rstrip()))


def _sentences_around(page: Page, block: Block, start: int, end: int) -> Excerpt:
    # A span with no prose, such as a marker, belongs to the sentence before it.
    first_character = start if start < end else max(start - 1, block.prose_start)
    last_character = max(end - 1, block.prose_start)
    context_start = min(page.sentence_at(first_character).prose_start, start)
    context_end = max(page.sentence_at(last_character).prose_end, end)
    return _cut(page.layout.prose, (context_start, context_end), start, end)


def _cut(text: str, context: tuple[int, int], start: int, end: int) -> Excerpt:
    """Return `text[start:end]`, with some of its context on each side."""
    context_start = max(context[0], start - _CONTEXT_WITH_INDENTATION)
    context_end = min(context[1], end + _CONTEXT_WITH_INDENTATION)
    return Excerpt(text[context_start:start], text[start:end], text[end:context_end])


def _tidy(raw: Excerpt) -> Excerpt:
    """Shorten the context to whole words, and collapse whitespace."""
    before, words, after = (re.sub(r"\s+", " ", part).replace(MASK, "…") for part in raw)
    if len(before) > _CONTEXT_CHARACTERS:
        before = "…" + before[-_CONTEXT_CHARACTERS:].split(" ", 1)[-1]
    if len(after) > _CONTEXT_CHARACTERS:
        after = after[:_CONTEXT_CHARACTERS].rsplit(" ", 1)[0] + "…"
    return Excerpt(before.lstrip(), words, after.rstrip())
