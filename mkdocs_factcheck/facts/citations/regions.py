"""The parts of a file in which a cited value may appear."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Block, Comment, Page, TextFile
from mkdocs_factcheck.pages.code_blocks import CodeBlock
from mkdocs_factcheck.pages.front_matter import front_matter
from mkdocs_factcheck.pages.layout import Link
from mkdocs_factcheck.values.index import ValueIndex
from mkdocs_factcheck.values.scan import scan_values
from mkdocs_factcheck.values.whole import WholeValue

# In a sentence with no end, only about this many characters on each side of a marker are read.
_REACH = 5000
_STRIKE_OPENINGS = ("~~", "<del>", "<s>", "<strike>")


class Stretch(NamedTuple):
    """Offsets in a region's text."""

    start: int
    end: int

    def holds(self, start: int, end: int) -> bool:
        return self.start <= start and end <= self.end


@dataclass(frozen=True)
class TextRegion:
    """A part of a file's source, such as a code block, or all of a file that is not Markdown."""

    file: TextFile
    start: int
    end: int

    @cached_property
    def text(self) -> str:
        return self.file.source[self.start : self.end]

    @cached_property
    def values(self) -> list[WholeValue]:
        return scan_values(self.text)

    @cached_property
    def index(self) -> ValueIndex:
        return ValueIndex(self.values)

    def span(self, start: int, end: int) -> Span:
        return self.file.span(self.start + start, self.start + end)

    def is_code_at(self, offset: int) -> bool:
        return True

    def link_at(self, offset: int) -> Link | None:
        return None


@dataclass(frozen=True)
class ProseRegion(TextRegion):
    """A part of a page's prose. `start` and `end` are offsets in the prose, not in the source."""

    file: Page

    @cached_property
    def text(self) -> str:
        return self.file.layout.prose[self.start : self.end]

    @cached_property
    def values(self) -> list[WholeValue]:
        """The values, apart from those that are struck through."""
        return [value for value in scan_values(self.text) if not self._is_struck(value.start)]

    @cached_property
    def code_spans(self) -> list[Stretch]:
        spans = self.file.code_spans_between(self.start, self.end)
        return [Stretch(span.prose_start - self.start, span.prose_end - self.start) for span in spans]

    def span(self, start: int, end: int) -> Span:
        return self.file.prose_span(self.start + start, self.start + end)

    def is_code_at(self, offset: int) -> bool:
        position = self.start + offset
        return self.file.masked_prose[position] != self.file.layout.prose[position]

    def link_at(self, offset: int) -> Link | None:
        """Return the link whose text holds an offset."""
        position = self.start + offset
        links = self.file.links_between(max(position - _REACH, 0), position)
        return links[-1] if links and position < links[-1].prose_end else None

    def _is_struck(self, offset: int) -> bool:
        source_offset = self.file.source_offset(self.start + offset)
        source = self.file.source
        return source.endswith(_STRIKE_OPENINGS, 0, source_offset)


def region_around(page: Page, comment: Comment) -> ProseRegion:
    """Return the sentence or cell of an inline marker."""
    block = page.block_around(comment)
    outer = block if block.kind == "cell" else page.sentence_before(comment)
    # Neighbouring markers are given the same stretch, so that it is scanned once.
    chunk_start = comment.prose_offset // _REACH * _REACH
    word_start = page.layout.prose.rfind(" ", outer.prose_start, max(chunk_start - _REACH, 0)) + 1
    return ProseRegion(
        page, max(outer.prose_start, word_start), min(outer.prose_end, chunk_start + 2 * _REACH)
    )


def regions_of_block(page: Page, outer: Block) -> Iterator[TextRegion]:
    """Yield the text of a block, and then each code block in it."""
    yield ProseRegion(page, outer.prose_start, outer.prose_end)
    for code in page.code_blocks:
        if outer.start <= code.block.start < outer.end and code.lines:
            yield _region_of_code(code)


def regions_of_file(file: TextFile) -> Iterator[TextRegion]:
    """Yield the parts of a file that readers see, which excludes comments and link targets."""
    if not isinstance(file, Page):
        yield TextRegion(file, 0, len(file.source))
        return
    yield ProseRegion(file, 0, len(file.layout.prose))
    for code in file.code_blocks:
        if code.lines:
            yield _region_of_code(code)
    _, front_matter_end = front_matter(file.source)
    yield TextRegion(file, 0, front_matter_end)


def regions_of_link_targets(file: TextFile) -> Iterator[TextRegion]:
    """Yield the address of each inline link."""
    if not isinstance(file, Page):
        return
    for link in file.layout.links:
        target = link_target(file, link)
        if target:
            yield target


def link_target(file: TextFile, link: Link) -> TextRegion | None:
    """Return the address of a link written as `[text](address)`."""
    opening = file.source.rfind("](", link.start, link.end)
    return TextRegion(file, opening + len("]("), link.end) if opening >= 0 else None


def _region_of_code(code: CodeBlock) -> TextRegion:
    span = code.span(0, len(code.text))
    return TextRegion(code.file, span.start, span.end)
