"""The stretches of a file in which a cited value may stand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Block, Comment, Page, TextFile
from mkdocs_factcheck.pages.front_matter import front_matter
from mkdocs_factcheck.values import Number, Value, Version, find_values

_REACH = 5000


@dataclass(frozen=True)
class Passage:
    """Part of a page's prose or, for code and files that are not Markdown, of the source itself."""

    file: TextFile
    first: int
    last: int
    is_prose: bool = False

    @cached_property
    def text(self) -> str:
        whole = self.file.layout.prose if self.is_prose and isinstance(self.file, Page) else self.file.source
        return whole[self.first : self.last]

    @cached_property
    def values(self) -> list[Value]:
        return find_values(self.text)

    def values_like(self, value: Value) -> list[Value]:
        """The only values that can be the same as this one."""
        return self._by_lead[_lead(value)]

    @cached_property
    def _by_lead(self) -> defaultdict[int | None, list[Value]]:
        index = defaultdict(list)
        for value in self.values:
            index[_lead(value)].append(value)
        return index

    def span(self, start: int, end: int) -> Span:
        if self.is_prose and isinstance(self.file, Page):
            return self.file.prose_span(self.first + start, self.first + end)
        return self.file.span(self.first + start, self.first + end)


def _lead(value: Value) -> int | None:
    if isinstance(value, Number):
        return int(value.amount)
    return value.parts[0] if isinstance(value, Version) else None


def around(page: Page, comment: Comment) -> Passage:
    """The sentence or cell of a marker that stands beside text."""
    block = page.block_around(comment)
    within = block if block.kind == "cell" else page.sentence_before(comment)
    # In a sentence with no end, only the text near the marker is read. Neighbours share that stretch.
    mark = comment.prose_offset // _REACH * _REACH
    first = max(
        within.prose_start, page.layout.prose.rfind(" ", within.prose_start, max(mark - _REACH, 0)) + 1
    )
    return Passage(page, first, min(within.prose_end, mark + 2 * _REACH), is_prose=True)


def below(page: Page, comment: Comment) -> Iterator[Passage]:
    """The text and code of the block that follows a marker which stands alone."""
    if outer := page.block_after(comment.end):
        for block in page.blocks_within(outer):
            if block.kind == "code":
                yield _code(page, block)
            elif not block.is_container:
                yield Passage(page, block.prose_start, block.prose_end, is_prose=True)


def _code(page: Page, block: Block) -> Passage:
    return Passage(page, page.code_start(block), block.end)


def throughout(file: TextFile) -> Iterator[Passage]:
    """All that readers see of a file. Comments and link targets are no part of it."""
    if not isinstance(file, Page):
        yield Passage(file, 0, len(file.source))
        return
    yield Passage(file, 0, len(file.layout.prose), is_prose=True)
    yield from (_code(file, block) for block in file.layout.blocks if block.kind == "code")
    yield Passage(file, 0, front_matter(file.source)[1])
