"""Rank the passages of the pages by how much they share with a change."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.engine.since.terms import TermMatcher, is_pair
from mkdocs_factcheck.engine.since.topics import Topic
from mkdocs_factcheck.pages import Block, Page

_CODE_LINES = 12
_HEADING_WEIGHT = 0.5
_PAIR_WEIGHT = 1.0
# Each further term of a passage counts for this much of the one before, so that length alone does not win.
_DECAY = 0.8
_USUAL_WORDS = 30
_LENGTH_PENALTY = 0.1


@dataclass(frozen=True, slots=True)
class PagePart:
    """A paragraph, a heading, a row of a table or some lines of code. Offsets are in the page's source."""

    page: Page
    block: Block
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class RankedPart:
    """`terms` are those that the part shares with the change, the most telling first."""

    part: PagePart
    score: float
    terms: list[str]


def rank_parts(pages: Sequence[Page], topics: Mapping[str, Topic]) -> list[RankedPart]:
    """Return the parts that have a term of the change, best first. A term counts for more if it is rare."""
    matcher = TermMatcher(topics)
    parts = [part for page in pages for part in _parts_of(page)]
    matches = [matcher.find_in(part.text) for part in parts]

    parts_with: Counter[str] = Counter()
    for terms, _ in matches:
        parts_with.update(terms)
    value_of = {}
    for term, count in parts_with.items():
        rarity = math.log(1 + max(len(parts), 1000) / count) / math.log(1 + max(len(parts), 1000))
        value_of[term] = topics[term].weight * rarity**2 * (_PAIR_WEIGHT if is_pair(term) else 1)

    ranked = []
    terms_by_heading: dict[str, frozenset[str]] = {}
    for part, (terms, word_count) in zip(parts, matches, strict=True):
        if not terms:
            continue
        heading = "\n".join(part.page.headings_above(part.block)[-2:])
        if heading not in terms_by_heading:
            terms_by_heading[heading], _ = matcher.find_in(heading)
        values = [value_of[term] for term in terms]
        values += [value_of.get(term, 0) * _HEADING_WEIGHT for term in terms_by_heading[heading] - terms]
        best_first = sorted(terms, key=lambda term: (-value_of[term], term))
        ranked.append(RankedPart(part, _score(values, word_count), best_first))
    return sorted(ranked, key=lambda ranked_part: -ranked_part.score)


def _score(values: list[float], word_count: int) -> float:
    total = sum(value * _DECAY**place for place, value in enumerate(sorted(values, reverse=True)))
    return total / (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * max(word_count / _USUAL_WORDS, 1))


def _parts_of(page: Page) -> Iterator[PagePart]:
    row_end = 0
    for block in page.layout.blocks:
        if block.kind == "code":
            yield from _code_parts(page, block)
        elif block.kind == "cell":
            if block.start >= row_end:
                row = page.row_at(block.start)
                row_end = max(row.end, block.end)
                text = "\n".join(page.text_of(cell) for cell in row.blocks)
                yield PagePart(page, block, row.start, row_end, text)
        elif block.kind in ("paragraph", "heading", "title"):
            yield PagePart(page, block, block.start, block.end, page.text_of(block))


def _code_parts(page: Page, block: Block) -> Iterator[PagePart]:
    start = block.start
    lines = page.source[block.start : block.end].splitlines(keepends=True)
    for first in range(0, len(lines), _CODE_LINES):
        text = "".join(lines[first : first + _CODE_LINES])
        yield PagePart(page, block, start, start + len(text.rstrip()), text)
        start += len(text)
