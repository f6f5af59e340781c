"""Find a span of a page's source in its rendered HTML.

No anchors are inserted into the Markdown, since that would change headings, links and code. Instead,
source and HTML are both reduced to their letters and digits, and the span is recognized by those around it.
"""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import NamedTuple

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.output.rendered_html import Offsets, RenderedHtml, letters_of
from mkdocs_factcheck.pages import Block, Page, TextFile
from mkdocs_factcheck.pages.excerpt import prose_offset
from mkdocs_factcheck.pages.layout import TEXT_KINDS

_VISIBLE_KINDS = TEXT_KINDS | {"code"}
_PUNCTUATION = re.compile(r"[\W_]*")
_BLOCK_START = attrgetter("start")
# How many letters on either side of a span have to match.
_WIDE, _NARROW = 60, 12


class _Context(NamedTuple):
    """The number of letters before and after a span to search for along with it."""

    before: int
    after: int


class SourceLocator:
    """Finds spans of one file: a page, or a file of code that a page includes."""

    def __init__(self, source: TextFile) -> None:
        self._source = source
        if isinstance(source, Page):
            rendered_order = _blocks_in_rendered_order(source)
        else:
            rendered_order = [Block("code", 0, len(source.source), prose_start=0, prose_end=0, depth=0)]
        self._blocks = sorted(rendered_order, key=_BLOCK_START)

        self._letter_ranges: dict[Block, Offsets] = {}
        pieces = []
        length = 0
        for block in rendered_order:
            letters = letters_of(self._visible_text(block, block.start, block.end))
            self._letter_ranges[block] = (length, length + len(letters))
            pieces.append(letters)
            length += len(letters)
        self._letters = "".join(pieces)

    def find(self, span: Span, rendered: RenderedHtml, *, is_whole: bool) -> Offsets | None:
        """Return the offsets of the span in the HTML, or None if it is not found.

        `is_whole` says that the HTML was made from this file. An included file may be shown only in part,
        so a match with little context proves nothing there.
        """
        blocks = self._blocks_of(span)
        words = "".join(self._visible_text(block, span.start, span.end) for block in blocks).strip()
        length = len(letters_of(words))
        if not length:
            return None

        first_block, last_block = blocks[0], blocks[-1]
        letters_before = len(letters_of(self._visible_text(first_block, first_block.start, span.start)))
        start = self._letter_ranges[first_block][0] + letters_before
        letters_after = max(self._letter_ranges[last_block][1] - start - length, 0)
        contexts = _contexts_to_try(letters_before, letters_after, is_whole)
        first_letter = self._match(start, length, contexts, rendered.letters)
        if first_letter is None:
            return None

        opening = _leading_punctuation(words)
        closing = _leading_punctuation(words[::-1])[::-1]
        last_letter = first_letter + length - 1
        return rendered.offset_before(first_letter, opening), rendered.offset_after(last_letter, closing)

    def _blocks_of(self, span: Span) -> list[Block]:
        first = bisect_right(self._blocks, span.start, key=_BLOCK_START) - 1
        end = bisect_left(self._blocks, span.end, key=_BLOCK_START)
        return self._blocks[max(first, 0) : end]

    def _visible_text(self, block: Block, start: int, end: int) -> str:
        """Return what a reader sees of a block between two offsets in the source."""
        page = self._source
        if not isinstance(page, Page):
            return page.source[start:end]
        if block.kind == "code":
            return page.source[max(start, page.code_start(block)) : min(end, block.end)]
        prose_start, prose_end = block.prose_start, block.prose_end
        if start > block.start:
            prose_start = max(prose_offset(page, start), prose_start)
        if end < block.end:
            prose_end = min(prose_offset(page, end), prose_end)
        return page.layout.prose[prose_start:prose_end]

    def _match(self, start: int, length: int, contexts: list[_Context], rendered_letters: str) -> int | None:
        """Return the index among the rendered letters of the source's letter at `start`.

        If a passage occurs as often in the HTML as in the source, its nth occurrence in the one is its nth in
        the other. Failing that, the first long passage that occurs at all gives the best guess.
        """
        best_guess = None
        for context in contexts:
            passage_start = max(start - context.before, 0)
            passage = self._letters[passage_start : start + length + context.after]
            in_html = _occurrences(passage, rendered_letters)
            if not in_html:
                continue
            in_source = _occurrences(passage, self._letters)
            nth = min(bisect_left(in_source, passage_start), len(in_html) - 1)
            index = in_html[nth] + start - passage_start
            if len(in_source) == len(in_html):
                return index
            if best_guess is None and len(passage) >= 2 * _NARROW:
                best_guess = index
        return best_guess


def _contexts_to_try(before_in_block: int, after_in_block: int, is_whole: bool) -> list[_Context]:
    """Return the contexts to search with, largest first.

    Smaller ones are needed because plugins add and move blocks, and macros change words.
    """
    within_block = _Context(min(before_in_block, _WIDE), min(after_in_block, _WIDE))
    contexts = [_Context(_WIDE, _WIDE), within_block, _Context(_WIDE, 0), _Context(0, _WIDE)]
    if is_whole:
        contexts += [_Context(_NARROW, _NARROW), _Context(_NARROW, 0), _Context(0, _NARROW), _Context(0, 0)]
    return contexts


def _blocks_in_rendered_order(page: Page) -> list[Block]:
    """Return the visible blocks as the HTML orders them: tab titles above their set, and footnotes last."""
    sort_keys: dict[Block, tuple[bool, int]] = {}
    tab_set_starts: dict[int, int] = {}  # For each depth, where the set of tabs that is open there starts.
    title_position = None  # Set when the previous block opened a tab.
    footnote_end = 0
    for block in page.layout.blocks:
        if block.kind in _VISIBLE_KINDS:
            position = block.start
            if block.kind == "title" and title_position is not None:
                position = title_position
            is_in_footnote = block.start < footnote_end
            sort_keys[block] = (is_in_footnote, position)

        tab_set_starts.pop(block.depth + 1, None)
        if block.kind == "box" and block.label.startswith("==="):
            title_position = tab_set_starts.setdefault(block.depth, block.start)
        else:
            title_position = None
            tab_set_starts.pop(block.depth, None)
        if block.kind == "footnote":
            footnote_end = max(footnote_end, block.end)
    return sorted(sort_keys, key=lambda block: sort_keys[block])


def _leading_punctuation(text: str) -> str:
    match = _PUNCTUATION.match(text)
    return match[0] if match else ""


def _occurrences(passage: str, text: str) -> list[int]:
    """Return the offset of every occurrence of the passage, including overlapping ones."""
    offsets = []
    offset = text.find(passage)
    while offset >= 0:
        offsets.append(offset)
        offset = text.find(passage, offset + 1)
    return offsets
