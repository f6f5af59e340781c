"""Lists of words in code spans: in a sentence, at the start of list items or rows, or as headings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mkdocs_factcheck.mentions.entries import StatedText
from mkdocs_factcheck.pages import Block, Page

_WORD = re.compile(r"""(["']?)([A-Za-z_][\w.-]*+)\1""")
_SEPARATOR = re.compile(r"(?: \([^()]{0,80}\))?(?:,? (?:or|and) | ?[,|/] ?)")
_ALL = re.compile(r"\b(?:one of|following|allowed|valid|possible|supported|available)\b|^\w+s: ", re.I)
_SOME = re.compile(
    r"\b(?:includ\w+|such as|like|e\.g|examples?|etc|common\w*|some|most|main)\b|\.\.\.|…", re.I
)
_SHORTEST_LIST = 3
_LEAD_IN = 160


@dataclass(frozen=True, slots=True)
class WordList:
    """Sibling words.

    Attributes:
        is_open: The page offers them as examples.
        is_complete: The page offers them as all that there are.
    """

    words: tuple[StatedText, ...]
    is_open: bool
    is_complete: bool


def find_word_lists(page: Page) -> Iterator[WordList]:
    """Yield the lists of at least three words in code spans."""
    if len(page.layout.code_spans) < _SHORTEST_LIST:
        return
    for items in (*_series(page), *_sibling_blocks(page)):
        words = tuple(word for word in items if word)
        if len(words) < _SHORTEST_LIST:
            continue
        start = words[0].prose_start
        sentence = page.sentence_at(start)
        is_inline = sentence.prose_start < start
        lead_in = sentence.masked_text if is_inline else page.masked_prose[max(start - _LEAD_IN, 0) : start]
        is_open = _SOME.search(lead_in) is not None
        # A sentence has to say outright that it names them all.
        is_whole = len(words) == len(items) and (not is_inline or _ALL.search(lead_in) is not None)
        yield WordList(words, is_open, is_complete=is_whole and not is_open)


def _series(page: Page) -> Iterator[list[StatedText | None]]:
    """Yield each run of code spans that are joined by commas, "and" or "or"."""
    series: list[StatedText | None] = []
    end = 0
    for code in page.layout.code_spans:
        if not _SEPARATOR.fullmatch(page.masked_prose, end, code.prose_start):
            yield series
            series = []
        series.append(_word(StatedText(page, *code)))
        end = code.prose_end
    yield series


def _sibling_blocks(page: Page) -> Iterator[list[StatedText | None]]:
    """Yield the first words of each table's rows, each list's items and each section's subheadings."""
    for table in page.tables:
        yield _leading_words(page, [row.blocks[0] for row in table.rows if row.blocks])
    sections: defaultdict[tuple[str, ...], list[Block]] = defaultdict(list)
    for block in page.layout.blocks:
        if block.kind == "list":
            inner = page.blocks_within(block)
            items = [item for item in inner if item.kind == "item" and item.depth == block.depth + 1]
            yield _leading_words(page, items)
        elif block.kind == "heading":
            sections[tuple(page.headings_above(block)[:-1])].append(block)
    for headings in sections.values():
        yield _leading_words(page, headings)


def _leading_words(page: Page, blocks: Iterable[Block]) -> list[StatedText | None]:
    words = []
    for block in blocks:
        codes = page.code_spans_between(block.prose_start, block.prose_start + 1)
        words.append(_word(StatedText(page, *codes[0])) if codes else None)
    return words


def _word(code: StatedText) -> StatedText | None:
    word = _WORD.fullmatch(code.text)
    return code.part(*word.span(2)) if word else None
