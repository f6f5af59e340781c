"""The sections and steps of a plan's page."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.pages.layout import Block
from mkdocs_factcheck.plans.model import MAX_PROSE
from mkdocs_factcheck.plans.parse.clauses import words_of
from mkdocs_factcheck.plans.parse.verbs import EDITING_VERBS, Verb, leading_verb
from mkdocs_factcheck.plans.paths import paths_in
from mkdocs_factcheck.plans.words import single_spaced

# Only this much of a step's first block decides what kind of step it is.
HEAD_LENGTH = 300

_MANUAL_CHECK = re.compile(
    r"(?i)\bmanual(?:ly)? (?:[\w-]+ )?(?:test|check|verif|QA|step)|\(manual\b|^manual(?:ly|:)"
)
BY_HAND = re.compile(
    r"(?i)^manual(?:ly|:)|\(manual\b|\bby hand\b|\bREPL\b"
    r"|(?:^|\(|\b(?:a|the) )dry[ -]run\b(?! (?:flag|option|mode|support))"
)
_TRIAL = re.compile(
    r"(?i)\b(?:manually|interactively|rehears|sanity[ -]check|(?:dry|trial)[ -]run(?! (?:flag|option|mode)))"
)


@dataclass(eq=False)
class PlanStep:
    """A list item, paragraph, heading or table row that may become an item.

    Attributes:
        start: Where its text starts in the page's prose, after any checkbox or number.
        body: The paragraphs and code blocks that follow its head.
        is_excluded: The plan marks it as out of scope.
    """

    page: Page
    head: Block
    start: int
    body: list[Block] = field(default_factory=list)
    parent: PlanStep | None = None
    is_excluded: bool = False
    has_substeps: bool = False

    def sentences_from(self, start: int) -> list[Sentence]:
        return [
            replace(sentence, prose_start=max(sentence.prose_start, start))
            for sentence in self.page.sentences_in(self.head)
            if sentence.prose_end > start
        ]

    @cached_property
    def head_sentences(self) -> list[Sentence]:
        return self.sentences_from(self.start)

    @property
    def sentences(self) -> list[Sentence]:
        """The sentences of its head and body."""
        texts = [block for block in self.body if block.kind != "code"]
        return self.head_sentences + [sentence for text in texts for sentence in self.page.sentences_in(text)]

    @property
    def title(self) -> str:
        return self.head_sentences[0].text.strip() if self.head_sentences else ""

    @cached_property
    def masked_title(self) -> str:
        """The start of the title, with its code spans masked."""
        if not self.head_sentences:
            return ""
        return single_spaced(self.head_sentences[0].masked_text[:HEAD_LENGTH]).strip()

    @cached_property
    def title_paths(self) -> list[str]:
        return paths_named_in(self.head_sentences[0]) if self.head_sentences else []

    @cached_property
    def verb(self) -> Verb | None:
        return leading_verb(self.masked_title)

    @property
    def edits(self) -> bool:
        """Whether its verb asks for a change to the repository."""
        return self.verb in EDITING_VERBS

    @property
    def is_manual(self) -> bool:
        """Whether it is a check that someone carries out."""
        return not self.edits and bool(_MANUAL_CHECK.search(self.masked_title))

    @property
    def is_by_hand(self) -> bool:
        """Whether it is a trial or other work that need not be committed."""
        is_trial = not self.edits and _TRIAL.search(self.masked_title)
        return bool(is_trial or BY_HAND.search(self.masked_title))

    @property
    def is_too_long(self) -> bool:
        texts = [block for block in (self.head, *self.body) if block.kind != "code"]
        return sum(block.prose_end - block.prose_start for block in texts) > MAX_PROSE

    @property
    def span(self) -> Span:
        head, source = self.head, self.page.source
        text_start = self.page.source_offset(self.start) if self.start < head.prose_end else head.start
        # The prose starts after the marks that open a code span or emphasis.
        start = head.start + len(source[head.start : text_start].rstrip("`*_"))
        end = head.start + len(source[head.start : head.end].rstrip())
        return self.page.span(start, max(end, text_start))

    @property
    def source(self) -> str:
        end = max(block.end for block in (self.head, *self.body[-1:]))
        return self.page.source[self.head.start : end]


@dataclass(eq=False)
class PlanSection:
    """The content under one heading.

    Attributes:
        is_background: It explains the work, so only a checkbox is an item.
        is_manual: It holds checks that someone carries out.
        is_by_hand: It holds a trial or other work that need not be committed.
        lists_work: Every numbered line is a step.
        lists_results: A bullet needs no verb, as under "Tests": whatever it names must exist.
        heading: Set if the heading is itself a task.
        file_lines: The lines of its lists of files.
    """

    number: int = 0
    level: int = 0
    task: str = ""
    is_excluded: bool = False
    is_background: bool = False
    is_manual: bool = False
    is_by_hand: bool = False
    lists_work: bool = False
    lists_files: bool = False
    lists_results: bool = False
    heading: PlanStep | None = None
    file_lines: list[PlanStep] = field(default_factory=list)
    steps: list[PlanStep] = field(default_factory=list)


def paths_named_in(sentence: Sentence) -> list[str]:
    return [path for word in words_of(sentence) for path in paths_in(word.text)]
