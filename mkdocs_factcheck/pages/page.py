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
from mkdocs_factcheck.pages import sentences
from mkdocs_factcheck.pages.code_blocks import CodeBlock, read_code_block
from mkdocs_factcheck.pages.front_matter import front_matter, read_meta
from mkdocs_factcheck.pages.layout import MASK, TEXT_KINDS, Block, CodeSpan, Comment, Layout, Link
from mkdocs_factcheck.pages.markers import Marker, may_hold_markers, read_marker
from mkdocs_factcheck.pages.tables import Row, Table, read_html_row, read_tables
from mkdocs_factcheck.pages.text_file import TextFile
from mkdocs_factcheck.rule_ids import RULE_IDS
from mkdocs_factcheck.text.characters import lowercase

_START, _FIRST = attrgetter("start"), attrgetter("prose_start")
_NEAR = 500
_ENTITY_REST = re.compile(r"(?<=&)#?\w{2,32};")


@dataclass(frozen=True, eq=False)
class Page(TextFile):
    """The layout is loaded on first use. On a warm run, most pages never need theirs."""

    load_layout: Callable[[], Layout] = field(repr=False)
    _sentences: dict[Block, list[Sentence]] = field(default_factory=dict, repr=False, init=False)

    @classmethod
    def parse(cls, file: Path, source: str) -> Page:
        from mkdocs_factcheck.pages.blocks import (
            parse,  # A run that finds every page in the cache never needs markdown-it.
        )

        layout = parse(source)
        return cls(file, source, lambda: layout)

    @cached_property
    def layout(self) -> Layout:
        return self.load_layout()

    @cached_property
    def meta(self) -> dict[str, Any]:
        """The front matter. Dates in it are text."""
        yaml, _ = front_matter(self.source)
        return read_meta(yaml) if yaml else {}

    def read_options(self) -> PageOptions:
        """The front matter's `factcheck` key. Raises FactcheckError if it is malformed."""
        match self.meta.get("factcheck") if "factcheck" in self.source else None:
            case None | True:
                return PageOptions()
            case False:
                return PageOptions(ignore=tuple(RULE_IDS))
            case given:
                return validate(PageOptions, given, "front matter: factcheck")

    @cached_property
    def options(self) -> PageOptions:
        try:
            return self.read_options()
        except FactcheckError:
            # `bad-marker` reports it. Until it is mended, the page may well have been meant to be secret.
            return PageOptions(confidential=True)

    @cached_property
    def markers(self) -> list[Marker]:
        comments = self.layout.comments if may_hold_markers(self.source) else ()
        return [marker for comment in comments if (marker := read_marker(comment, self.source))]

    @cached_property
    def masked_prose(self) -> str:
        """The prose with each character of a code span masked, so offsets in the two agree."""
        prose, done = self.layout.prose, 0
        pieces: list[str] = []
        for first, last in self.layout.code_spans:
            if first >= done:
                pieces += prose[done:first], MASK * (last - first)
                done = last
        return "".join(pieces) + prose[done:]

    @cached_property
    def _lowered(self) -> str:
        return lowercase(self.layout.prose)

    @cached_property
    def text_blocks(self) -> list[Block]:
        return [block for block in self.layout.blocks if block.kind in TEXT_KINDS]

    @cached_property
    def tables(self) -> list[Table]:
        return read_tables(self.layout)

    @cached_property
    def code_blocks(self) -> list[CodeBlock]:
        return [read_code_block(self, block) for block in self.layout.blocks if block.kind == "code"]

    def table_at(self, offset: int) -> Table | None:
        """Return the Markdown table that holds an offset in the source."""
        index = bisect_right(self.tables, offset, key=attrgetter("block.start"))
        if index and offset <= self.tables[index - 1].block.end:
            return self.tables[index - 1]
        return None

    def row_at(self, offset: int) -> Row:
        """Return the row that holds an offset in the source of a cell."""
        table = self.table_at(offset)
        if table is None:
            return read_html_row(self.layout, *self.line_range(offset))
        index = bisect_right(table.rows, offset, key=_START)
        return table.rows[index - 1] if index else table.header

    @cached_property
    def footnotes(self) -> dict[str, Block]:
        return {block.label: block for block in self.layout.blocks if block.kind == "footnote"}

    def source_offset(self, offset: int) -> int:
        """Where in the source the prose at `offset` stands."""
        run = bisect_right(self.layout.runs, offset) - 1
        return self.layout.origins[run] + offset - self.layout.runs[run]

    def prose_span(self, first: int, last: int) -> Span:
        """The source of a stretch of prose, with any markup inside it."""
        start = self.source_offset(first)
        end = max(start, self.source_offset(last - 1) + 1)
        entity = _ENTITY_REST.match(self.source, end)
        return self.span(start, entity.end() if entity else end)

    def block_after(self, offset: int) -> Block | None:
        """The outermost of the blocks that start next after an offset in the source."""
        index = bisect_left(self.layout.blocks, offset, key=_START)
        return self.layout.blocks[index] if index < len(self.layout.blocks) else None

    def block_at(self, offset: int) -> Block | None:
        """Return the last block that starts at or before an offset in the source."""
        index = bisect_right(self.layout.blocks, offset, key=_START)
        return self.layout.blocks[index - 1] if index else None

    def blocks_within(self, outer: Block) -> list[Block]:
        """A block, and all that it holds."""
        blocks = self.layout.blocks
        start, end = bisect_left(blocks, outer.start, key=_START), bisect_left(blocks, outer.end, key=_START)
        return blocks[start:end]

    def code_start(self, block: Block) -> int:
        """Where a code block's content starts. A fence's line has only options, such as `linenums="1"`."""
        is_fenced = self.source.startswith(("```", "~~~"), block.start)
        return self.line_range(block.start)[1] if is_fenced else block.start

    def block_around(self, comment: Comment) -> Block:
        """The block of text that holds a comment which does not stand alone."""
        return self.text_blocks[bisect_right(self.text_blocks, comment.start, key=_START) - 1]

    def sentences_in(self, block: Block) -> list[Sentence]:
        """The sentences of a paragraph, heading, title or cell."""
        if block not in self._sentences:
            bounds = sentences.split(self.masked_prose[block.prose_start : block.prose_end])
            self._sentences[block] = [
                Sentence(self, block, block.prose_start + a, block.prose_start + b) for a, b in bounds
            ]
        return self._sentences[block]

    def sentences(self) -> Iterator[Sentence]:
        for block in self.text_blocks:
            yield from self.sentences_in(block)

    def sentence_at(self, offset: int) -> Sentence:
        """The sentence that holds an offset in the prose, or that ended last before it."""
        block = self.text_blocks[bisect_right(self.text_blocks, offset, key=_FIRST) - 1]
        found = self.sentences_in(block) or [Sentence(self, block, block.prose_start, block.prose_start)]
        return found[max(bisect_right(found, offset, key=_FIRST) - 1, 0)]

    def sentence_before(self, comment: Comment) -> Sentence:
        """The sentence that a comment is in. After a full stop, that is the one that just ended."""
        return self.sentence_at(max(comment.prose_offset - 1, self.block_around(comment).prose_start))

    def sentences_with(self, *cues: str) -> list[Sentence]:
        """The sentences that hold any of these lower-case strings, in order.

        This is how a rule stays fast: a substring search is some fifty times quicker than a pattern, and
        only the blocks that it hits are ever split into sentences.
        """
        found: dict[int, Sentence] = {}
        for cue in cues:
            offset = self._lowered.find(cue)
            while offset >= 0:
                sentence = self.sentence_at(offset)
                found[sentence.prose_start] = sentence
                offset = self._lowered.find(cue, max(sentence.prose_end, offset + 1))
        return [found[first] for first in sorted(found)]

    def headings_above(self, block: Block) -> list[str]:
        """The titles of the sections that a block is in, outermost first."""
        headings, trails = self._outline
        index = bisect_right(headings, block.start, key=_START)
        return [
            self.layout.prose[above.prose_start : above.prose_end]
            for above in (trails[index - 1] if index else ())
        ]

    @cached_property
    def _outline(self) -> tuple[list[Block], list[list[Block]]]:
        headings = [block for block in self.layout.blocks if block.kind == "heading"]
        trails: list[list[Block]] = []
        for heading in headings:
            outer = [above for above in (trails[-1] if trails else ()) if above.label < heading.label]
            trails.append([*outer, heading])
        return headings, trails

    def code_spans_between(self, first: int, last: int) -> list[CodeSpan]:
        codes = self.layout.code_spans
        return codes[bisect_left(codes, first, key=_FIRST) : bisect_left(codes, last, key=_FIRST)]

    def links_between(self, first: int, last: int) -> list[Link]:
        links = self.layout.links
        return links[bisect_left(links, first, key=_FIRST) : bisect_right(links, last, key=_FIRST)]


@dataclass(frozen=True, slots=True)
class Sentence:
    """`first` and `last` are offsets in the page's prose."""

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

    def masked_text_near(self, offset: int) -> str:
        """`words`; but of a sentence with no end, only those around an offset in the prose."""
        return self.page.masked_prose[
            max(self.prose_start, offset - _NEAR) : min(self.prose_end, offset + _NEAR)
        ]

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """The source of `text[start:end]`."""
        return self.page.prose_span(
            self.prose_start + start, self.prose_end if end is None else self.prose_start + end
        )

    @property
    def urls(self) -> list[str]:
        """The web pages that the sentence cites: by link, as a bare address, or through a footnote."""
        page, urls = self.page, []
        stretches = [(self.prose_start, self.prose_end)]
        for link in page.links_between(self.prose_start, self.prose_end):
            if link.url.startswith("^") and (note := page.footnotes.get(link.url[1:])):
                stretches.append((note.prose_start, note.prose_end - 1))
        for first, last in stretches:
            urls += [link.url for link in page.links_between(first, last)]
            urls += BARE_URL.findall(page.masked_prose, first, last)
        return [url for url in dict.fromkeys(urls) if url.startswith(("http://", "https://"))]


BARE_URL = re.compile(r"https?://(?:[^\s<>()\ufffc]|\([^\s()]*\))+(?<![.,;:!?'\"])")
