"""The words around a place, as a reader sees them."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import NamedTuple

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages.layout import MASK
from mkdocs_factcheck.pages.page import Page

_REACH = 120
_CELL_END = re.compile(r"\n\s*")
_START = attrgetter("start")


class SentenceInContext(NamedTuple):
    before: str
    words: str
    after: str


def prose_offset(page: Page, offset: int) -> int:
    """Where the prose is when the source is at `offset`. The inverse of `Page.origin`."""
    return bisect_left(range(len(page.layout.prose)), offset, key=page.source_offset)


def is_in_code(page: Page, span: Span) -> bool:
    blocks = page.layout.blocks
    index = bisect_right(blocks, span.start, key=_START)
    return index > 0 and blocks[index - 1].kind == "code" and span.start < blocks[index - 1].end


def excerpt(page: Page, span: Span) -> SentenceInContext | None:
    """The sentence, row or line of code around a span. None if it is in none, as front matter is."""
    if is_in_code(page, span):
        start, end = page.line_range(span.start)[0], page.line_range(span.end)[1]
        return _trimmed(*_parts(page.source, start, span.start, span.end, end))
    blocks = page.text_blocks
    index = bisect_right(blocks, span.start, key=_START)
    if not index or span.start >= (block := blocks[index - 1]).end or block.prose_start == block.prose_end:
        return None
    first, last = (
        min(max(prose_offset(page, at), block.prose_start), block.prose_end) for at in (span.start, span.end)
    )
    if block.kind == "cell":  # A value in a table means little without its row.
        start, end = (bisect_left(blocks, edge, key=_START) for edge in page.line_range(span.start))
        cells = _parts(
            page.layout.prose,
            blocks[min(start, index - 1)].prose_start,
            first,
            last,
            blocks[end - 1].prose_end,
        )
        return _trimmed(
            _CELL_END.sub(" | ", cells[0].lstrip()), cells[1], _CELL_END.sub(" | ", cells[2].rstrip())
        )
    opening = page.sentence_at(first if first < last else max(first - 1, block.prose_start))
    closing = page.sentence_at(max(last - 1, block.prose_start))
    return _trimmed(
        *_parts(page.layout.prose, min(opening.prose_start, first), first, last, max(closing.prose_end, last))
    )


def _parts(text: str, start: int, first: int, last: int, end: int) -> tuple[str, str, str]:
    reach = 4 * _REACH  # With room for indentation.
    return text[max(start, first - reach) : first], text[first:last], text[last : min(end, last + reach)]


def _trimmed(*parts: str) -> SentenceInContext:
    """How the lines are wrapped and indented makes no difference to it."""
    before, words, after = (re.sub(r"\s+", " ", part).replace(MASK, "…") for part in parts)
    if len(before) > _REACH:
        before = "…" + before[-_REACH:].split(" ", 1)[-1]
    if len(after) > _REACH:
        after = after[:_REACH].rsplit(" ", 1)[0] + "…"
    return SentenceInContext(before.lstrip(), words, after.rstrip())
