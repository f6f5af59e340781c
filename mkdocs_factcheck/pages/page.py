"""A parsed page, as rules see it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

from mkdocs_factcheck.config.options import PageOptions
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import blocks, sentences
from mkdocs_factcheck.pages.code_blocks import CodeBlock, read_code_block
from mkdocs_factcheck.pages.front_matter import front_matter, read_meta, why_options_are_lost
from mkdocs_factcheck.pages.layout import MASK, TEXT_KINDS, Block, CodeSpan, Comment, Layout, Link
from mkdocs_factcheck.pages.markers import Marker, may_hold_markers, read_marker
from mkdocs_factcheck.pages.tables import Row, Table, read_html_row, read_tables
from mkdocs_factcheck.pages.text_file import TextFile
from mkdocs_factcheck.rule_ids import RULE_IDS
from mkdocs_factcheck.text.characters import lowercase

BARE_URL = re.compile(r"https?://(?:[^\s<>()\ufffc]|\([^\s()]*\))+(?<![.,;:!?'\"])")

_START = attrgetter("start")
_PROSE_START = attrgetter("prose_start")
_NEARBY_CHARACTERS = 500
_REST_OF_ENTITY = re.compile(r"(?<=&)#?\w{2,32};")


@dataclass(frozen=True, eq=False)
class Page(TextFile):
    """A Markdown file. Its *source* is the text as saved, and its *prose* what a reader sees of it.

    The layout is loaded on first use. On a warm run, most pages never need theirs.
    """

    load_layout: Callable[[], Layout] = field(repr=False)
    _sentences: dict[Block, list[Sentence]] = field(default_factory=dict, repr=False, init=False)

    @classmethod
    def parse(cls, file: Path, source: str) -> Page:
        layout = blocks.parse(source)
        return cls(file, source, lambda: layout)

    @cached_property
    def layout(self) -> Layout:
        return self.load_layout()

    # Front matter and markers

    @cached_property
    def meta(self) -> dict[str, Any]:
        """The front matter. Dates in it are text."""
        return read_meta(front_matter(self.source).yaml)

    def read_options(self) -> PageOptions:
        """Return the front matter's `factcheck` key. Raises FactcheckError if it is malformed."""
        problem = why_options_are_lost(self.source)
        if problem:
            raise FactcheckError(f"front matter: {problem}")
        given = self.meta.get("factcheck") if "factcheck" in self.source else None
        if given is None or given is True:
            return PageOptions()
        if given is False:
            return PageOptions(ignore=RULE_IDS)
        return validate(PageOptions, given, "front matter: factcheck")

    @cached_property
    def options(self) -> PageOptions:
        """The page's options. If they are malformed, the page is treated as confidential."""
        try:
            return self.read_options()
        except FactcheckError:
            # `bad-marker` reports it. Until it is fixed, the page may well have been meant to be secret.
            return PageOptions(confidential=True)

    @cached_property
    def markers(self) -> list[Marker]:
        if not may_hold_markers(self.source):
            return []
        markers = [read_marker(comment, self.source) for comment in self.layout.comments]
        return [marker for marker in markers if marker]

    # Prose, and its mapping to the source

    @cached_property
    def masked_prose(self) -> str:
        """The prose with each character of a code span replaced by MASK, so offsets in the two agree."""
        prose = self.layout.prose
        pieces: list[str] = []
        copied = 0
        for start, end in self.layout.code_spans:
            if start >= copied:
                pieces += prose[copied:start], MASK * (end - start)
                copied = end
        return "".join(pieces) + prose[copied:]

    def text_of(self, part: Block | CodeSpan | Link) -> str:
        """Return the prose of a block, a code span or a link."""
        return self.layout.prose[part.prose_start : part.prose_end]

    def source_offset(self, prose_offset: int) -> int:
        """Return the source offset of a character of the prose."""
        piece = bisect_right(self.layout.prose_offsets, prose_offset) - 1
        return self.layout.source_offsets[piece] + prose_offset - self.layout.prose_offsets[piece]

    def prose_span(self, prose_start: int, prose_end: int) -> Span:
        """Return the source of a stretch of prose, with any markup inside it."""
        start = self.source_offset(prose_start)
        end = max(start, self.source_offset(prose_end - 1) + 1)
        entity = _REST_OF_ENTITY.match(self.source, end)
        return self.span(start, entity.end() if entity else end)

    def code_spans_between(self, prose_start: int, prose_end: int) -> list[CodeSpan]:
        spans = self.layout.code_spans
        first = bisect_left(spans, prose_start, key=_PROSE_START)
        return spans[first : bisect_left(spans, prose_end, key=_PROSE_START)]

    def links_between(self, prose_start: int, prose_end: int) -> list[Link]:
        """Return the links that start in a stretch of prose, or at its very end as a footnote's does."""
        links = self.layout.links
        first = bisect_left(links, prose_start, key=_PROSE_START)
        return links[first : bisect_right(links, prose_end, key=_PROSE_START)]

    # Blocks. Offsets here are in the source.

    @cached_property
    def text_blocks(self) -> list[Block]:
        return [block for block in self.layout.blocks if block.kind in TEXT_KINDS]

    @cached_property
    def tables(self) -> list[Table]:
        return read_tables(self.layout)

    @cached_property
    def code_blocks(self) -> list[CodeBlock]:
        return [read_code_block(self, block) for block in self.layout.blocks if block.kind == "code"]

    @cached_property
    def footnotes(self) -> dict[str, Block]:
        return {block.label: block for block in self.layout.blocks if block.kind == "footnote"}

    def table_at(self, offset: int) -> Table | None:
        """Return the Markdown table that holds an offset."""
        index = bisect_right(self.tables, offset, key=attrgetter("block.start"))
        if index and offset <= self.tables[index - 1].block.end:
            return self.tables[index - 1]
        return None

    def row_at(self, offset: int) -> Row:
        """Return the row that holds an offset in a cell."""
        table = self.table_at(offset)
        if table is None:
            return read_html_row(self.layout, *self.line_range(offset))
        index = bisect_right(table.rows, offset, key=_START)
        return table.rows[index - 1] if index else table.header

    def block_after(self, offset: int) -> Block | None:
        """Return the outermost of the blocks that start next after an offset."""
        index = bisect_left(self.layout.blocks, offset, key=_START)
        return self.layout.blocks[index] if index < len(self.layout.blocks) else None

    def block_at(self, offset: int) -> Block | None:
        """Return the last block that starts at or before an offset."""
        index = bisect_right(self.layout.blocks, offset, key=_START)
        return self.layout.blocks[index - 1] if index else None

    def blocks_between(self, start: int, end: int) -> list[Block]:
        """Return the blocks that start between two offsets."""
        first = bisect_left(self.layout.blocks, start, key=_START)
        return self.layout.blocks[first : bisect_left(self.layout.blocks, end, key=_START)]

    def blocks_within(self, outer: Block) -> list[Block]:
        """Return a block, and all that it holds."""
        return self.blocks_between(outer.start, outer.end)

    def block_around(self, comment: Comment) -> Block:
        """Return the block of text that holds an inline comment."""
        return self.text_blocks[bisect_right(self.text_blocks, comment.start, key=_START) - 1]

    def code_start(self, block: Block) -> int:
        """Return where a code block's content starts: below its fence, if it has one."""
        if self.source.startswith(("```", "~~~"), block.start):
            _, next_line_start = self.line_range(block.start)
            return next_line_start
        return block.start

    def headings_above(self, block: Block) -> list[str]:
        """Return the titles of the sections that a block is in, outermost first."""
        index = bisect_right(self._heading_paths, block.start, key=lambda path: path[-1].start)
        if not index:
            return []
        return [self.text_of(heading) for heading in self._heading_paths[index - 1]]

    @cached_property
    def _heading_paths(self) -> list[list[Block]]:
        """For each heading, the headings of the sections around it, and then itself."""
        paths: list[list[Block]] = []
        path: list[Block] = []
        for block in self.layout.blocks:
            if block.kind == "heading":
                outer = [heading for heading in path if len(heading.label) < len(block.label)]
                path = [*outer, block]
                paths.append(path)
        return paths

    # Sentences

    def sentences_in(self, block: Block) -> list[Sentence]:
        """Return the sentences of a paragraph, heading, title or cell."""
        if block not in self._sentences:
            offset = block.prose_start
            bounds = sentences.split(self.masked_prose[offset : block.prose_end])
            self._sentences[block] = [
                Sentence(self, block, offset + start, offset + end) for start, end in bounds
            ]
        return self._sentences[block]

    def sentences(self) -> Iterator[Sentence]:
        for block in self.text_blocks:
            yield from self.sentences_in(block)

    def sentence_at(self, prose_offset: int) -> Sentence:
        """Return the sentence that holds an offset in the prose, or that ended last before it."""
        block = self.text_blocks[bisect_right(self.text_blocks, prose_offset, key=_PROSE_START) - 1]
        in_block = self.sentences_in(block)
        if not in_block:
            return Sentence(self, block, block.prose_start, block.prose_start)
        index = bisect_right(in_block, prose_offset, key=_PROSE_START)
        return in_block[max(index - 1, 0)]

    def sentence_before(self, comment: Comment) -> Sentence:
        """Return the sentence that a comment is in. After a full stop, that is the one that just ended."""
        block = self.block_around(comment)
        return self.sentence_at(max(comment.prose_offset - 1, block.prose_start))

    def sentences_with(self, *cues: str) -> list[Sentence]:
        """Return the sentences that hold any of these lower-case strings, in order.

        This is how a rule stays fast: a substring search is some fifty times quicker than a pattern, and
        only the blocks that it hits are ever split into sentences.
        """
        by_start: dict[int, Sentence] = {}
        for cue in cues:
            offset = self._lowercase_prose.find(cue)
            while offset >= 0:
                sentence = self.sentence_at(offset)
                by_start[sentence.prose_start] = sentence
                offset = self._lowercase_prose.find(cue, max(sentence.prose_end, offset + 1))
        return sorted(by_start.values(), key=_PROSE_START)

    @cached_property
    def _lowercase_prose(self) -> str:
        return lowercase(self.layout.prose)


@dataclass(frozen=True, slots=True)
class Sentence:
    page: Page = field(repr=False)
    block: Block
    prose_start: int
    prose_end: int

    @property
    def text(self) -> str:
        """What a reader sees, code spans included."""
        return self.page.layout.prose[self.prose_start : self.prose_end]

    @property
    def masked_text(self) -> str:
        """`text` with its code spans masked."""
        return self.page.masked_prose[self.prose_start : self.prose_end]

    def masked_text_near(self, prose_offset: int) -> str:
        """Return `masked_text`; of a very long sentence, only the part around an offset."""
        start = max(self.prose_start, prose_offset - _NEARBY_CHARACTERS)
        end = min(self.prose_end, prose_offset + _NEARBY_CHARACTERS)
        return self.page.masked_prose[start:end]

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Return the source of `text[start:end]`."""
        prose_end = self.prose_end if end is None else self.prose_start + end
        return self.page.prose_span(self.prose_start + start, prose_end)

    @property
    def urls(self) -> list[str]:
        """The web pages that the sentence cites: by link, as a bare address, or through a footnote."""
        urls = self._urls_between(self.prose_start, self.prose_end)
        footnote_names = [url[1:] for url in urls if url.startswith("^")]
        for name in footnote_names:
            footnote = self.page.footnotes.get(name)
            if footnote:
                urls += self._urls_between(footnote.prose_start, footnote.prose_end - 1)
        return [url for url in dict.fromkeys(urls) if url.startswith(("http://", "https://"))]

    def _urls_between(self, prose_start: int, prose_end: int) -> list[str]:
        linked = [link.url for link in self.page.links_between(prose_start, prose_end)]
        return linked + BARE_URL.findall(self.page.masked_prose, prose_start, prose_end)
