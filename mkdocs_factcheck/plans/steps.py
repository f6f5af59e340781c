"""The parts that a plan's page is cut into."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import Block
from mkdocs_factcheck.pages.page import Sentence
from mkdocs_factcheck.plans.clauses import words_of
from mkdocs_factcheck.plans.model import MAX_PROSE
from mkdocs_factcheck.plans.paths import paths_in
from mkdocs_factcheck.plans.verbs import Verb, leading_verb
from mkdocs_factcheck.plans.words import single_spaced

HEAD_LENGTH = 300


@dataclass(eq=False)
class Step:
    """Its text starts at `first` in the page's prose, behind any box or number. `body` has text and code."""

    page: Page
    head: Block
    first: int
    body: list[Block] = field(default_factory=list)
    parent: Step | None = None
    is_off: bool = False
    is_manual: bool = False
    is_group: bool = False

    def sentences_from(self, first: int) -> list[Sentence]:
        found = self.page.sentences_in(self.head)
        return [
            replace(each, prose_start=max(each.prose_start, first))
            for each in found
            if each.prose_end > first
        ]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.sentences_from(self.first)

    @property
    def title(self) -> str:
        return self.sentences[0].text.strip() if self.sentences else ""

    @property
    def words(self) -> str:
        """The start of the title, with its code spans masked."""
        return single_spaced(self.sentences[0].masked_text[:HEAD_LENGTH]).strip() if self.sentences else ""

    @cached_property
    def paths(self) -> list[str]:
        """Those that the title names."""
        return [
            path for title in self.sentences[:1] for word, _ in words_of(title) for path in paths_in(word)
        ]

    @property
    def is_too_long(self) -> bool:
        texts = (block for block in (self.head, *self.body) if block.kind != "code")
        return sum(block.prose_end - block.prose_start for block in texts) > MAX_PROSE

    @property
    def verb(self) -> Verb | None:
        return leading_verb(self.words)

    @property
    def span(self) -> Span:
        start = self.page.source_offset(self.first) if self.first < self.head.prose_end else self.head.start
        # The prose starts behind the marks that open a code span or emphasis.
        lead = self.page.source[self.head.start : start]
        text = self.page.source[self.head.start : self.head.end].rstrip()
        return self.page.span(
            self.head.start + len(lead.rstrip("`*_")), max(self.head.start + len(text), start)
        )

    @property
    def source(self) -> str:
        return self.page.source[self.head.start : max(block.end for block in (self.head, *self.body[-1:]))]


@dataclass(eq=False)
class Section:
    """What stands under one heading. In an aside, only a checkbox is an item."""

    number: int = 0
    level: int = 0
    task: str = ""
    is_off: bool = False
    is_aside: bool = False
    is_manual: bool = False
    lists_work: bool = False
    lists_files: bool = False
    lists_results: bool = False
    heading: Step | None = None
    entries: list[Step] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
