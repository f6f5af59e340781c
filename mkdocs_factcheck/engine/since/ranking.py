"""Rank the passages of the pages by how much they share with a change."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from mkdocs_factcheck.engine.since.terms import TermMatcher
from mkdocs_factcheck.engine.since.topics import ChangeTopic
from mkdocs_factcheck.pages import Block, Page

_CODE_LINES = 12
_HEADING_WEIGHT = 0.5
# Each further term of a passage counts for this much of the one before, so that length alone does not win.
_DECAY = 0.8
# On a small site, a term that appears in a tenth of the parts may still be rare.
_MIN_PARTS = 1000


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
    """A part with its score, and the terms that it shares with the change, the most valuable first."""

    part: PagePart
    score: float
    terms: list[str]


def rank_parts(pages: Sequence[Page], topics: Mapping[str, ChangeTopic]) -> list[RankedPart]:
    """Return the parts that have a term of the change, best first. A term counts for more if it is rare."""
    matcher = TermMatcher(topics)
    parts = [part for page in pages for part in _parts_of(page)]
    terms_by_part = [matcher.find_in(part.text) for part in parts]
    value_of = _term_values(terms_by_part, topics)

    ranked = []
    find_in_heading = cache(matcher.find_in)
    for part, terms in zip(parts, terms_by_part, strict=True):
        if not terms:
            continue
        nearest_headings = part.page.headings_above(part.block)[-2:]
        heading_terms = find_in_heading("\n".join(nearest_headings)) - terms
        values = [value_of[term] for term in terms]
        values += [value_of.get(term, 0) * _HEADING_WEIGHT for term in heading_terms]
        best_first = sorted(terms, key=lambda term: (-value_of[term], term))
        ranked.append(RankedPart(part, _score(values), best_first))
    return sorted(ranked, key=lambda ranked_part: -ranked_part.score)


def _term_values(terms_by_part: list[frozenset[str]], topics: Mapping[str, ChangeTopic]) -> dict[str, float]:
    """Return each term's weight in the change, times its rarity in the pages, which is between 0 and 1."""
    part_counts: Counter[str] = Counter()
    for terms in terms_by_part:
        part_counts.update(terms)
    total = max(len(terms_by_part), _MIN_PARTS)
    values = {}
    for term, count in part_counts.items():
        rarity = math.log(1 + total / count) / math.log(1 + total)
        values[term] = topics[term].weight * rarity**2
    return values


def _score(values: list[float]) -> float:
    return sum(value * _DECAY**place for place, value in enumerate(sorted(values, reverse=True)))


def _parts_of(page: Page) -> Iterator[PagePart]:
    """Yield the parts in reading order. The first cell of a row yields the whole row."""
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
