"""Split commits, pages and other texts into passages, each about a sentence long."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from mkdocs_factcheck.evidence.figures import find_figures
from mkdocs_factcheck.evidence.topics import Topic
from mkdocs_factcheck.findings import Evidence
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.pages import Block, Page, Row, sentences
from mkdocs_factcheck.sources.git.history import Commit, History
from mkdocs_factcheck.values import Value

_MAX_PASSAGE_LENGTH = 600
_WORDS_PER_PIECE = 60
_HEADINGS_AS_CONTEXT = 2
_TRAILER = re.compile(r"[\w-]+-by:")
# A line end in the middle of a sentence, as in a commit message that is wrapped at 72 columns.
_HARD_WRAP = re.compile(r"(?<=[\w,]) ?\n(?=[a-z]+ |\d[\d,.%]* [a-z])")
_OPENING_PRONOUN = re.compile(r"(?:it|this|that|they|these)\b", re.IGNORECASE)
_MIN_SENTENCE_WORDS = 4
_STRUCK = re.compile(r"~~[^~]+~~|<(del|s|strike)>.{0,600}?</\1>", re.DOTALL)


@dataclass(frozen=True, eq=False)
class EvidencePassage:
    """A piece of text that may support a statement.

    Attributes:
        context: The text that precedes it, such as its heading.
        written_on: The days on which it was written, if they are known.
        commit: The commit whose message it is from. Unlike notes, a commit dates the event itself.
    """

    evidence: Evidence
    text: str
    context: str = ""
    written_on: tuple[date, ...] = ()
    commit: Commit | None = None

    @cached_property
    def topic(self) -> Topic:
        return Topic.of(self.text)

    @cached_property
    def context_topic(self) -> Topic:
        return Topic.of(self.context)

    @cached_property
    def figures(self) -> list[Value]:
        return find_figures(self.text)


def from_commits(history: History) -> Iterator[EvidencePassage]:
    """Yield each commit's subject, and each sentence of its body."""
    for commit in history.commits:
        evidence = history.cite(commit, "commit")
        days = (commit.authored, commit.committed)
        yield EvidencePassage(evidence, commit.subject[:_MAX_PASSAGE_LENGTH], written_on=days, commit=commit)
        body = commit.message.partition("\n")[2]
        for sentence in _split(_HARD_WRAP.sub(" ", body)):
            if not _TRAILER.match(sentence):
                quoted = replace(evidence, quote=f"{evidence.quote}: {sentence}")
                yield EvidencePassage(quoted, sentence, commit.subject, days, commit)


def from_page(page: Page, name: str) -> Iterator[EvidencePassage]:
    """Yield a Markdown page's sentences, and each row of its tables as one passage."""
    day = page_kinds.written_on(page)
    days = (day,) if day else ()

    def origin(offset: int) -> Evidence:
        line = page.span(offset, offset).line
        return Evidence(f"{name}:{line}", "", "passage", private=True, file=page.file, line=line)

    for block in page.layout.blocks:
        if block.kind == "code":
            text = page.source[block.start : block.end]
        elif block.kind in ("paragraph", "heading", "title"):
            text = _without_struck_text(page, block)
        else:
            continue
        headings = " ".join(page.headings_above(block)[-_HEADINGS_AS_CONTEXT:])
        yield from from_text(text, origin(block.start), headings, days)
    for row, header in _rows_with_headers(page):
        text = _row_text(row)
        yield EvidencePassage(replace(origin(row.start), quote=text), text, _row_text(header), days)


def from_plain_text(text: str, origin: Evidence, days: tuple[date, ...]) -> Iterator[EvidencePassage]:
    """Yield a text file's sentences. Its first line, usually a title or header, is their context."""
    first_line = text.lstrip().partition("\n")[0][:_MAX_PASSAGE_LENGTH]
    return from_text(_HARD_WRAP.sub(" ", text), origin, first_line, days)


def from_text(
    text: str, origin: Evidence, heading: str = "", days: tuple[date, ...] = ()
) -> Iterator[EvidencePassage]:
    """Yield a text's sentences. "It took 40 minutes" and a lone "65535" get the one before as context."""
    previous = ""
    for sentence in _split(text):
        context = heading
        if _OPENING_PRONOUN.match(sentence) or len(sentence.split()) < _MIN_SENTENCE_WORDS:
            context = f"{heading} {previous}"
        yield EvidencePassage(replace(origin, quote=sentence), sentence, context, days)
        previous = sentence


def _without_struck_text(page: Page, block: Block) -> str:
    """Return a block's text without what its author has withdrawn, as in "~~85~~ 60 customers"."""
    struck: set[int] = set()
    for match in _STRUCK.finditer(page.source, block.start, block.end):
        struck.update(range(*match.span()))
    text = page.text_of(block)
    if not struck:
        return text
    characters = enumerate(text, block.prose_start)
    return "".join(character for offset, character in characters if page.source_offset(offset) not in struck)


def _rows_with_headers(page: Page) -> Iterator[tuple[Row, Row]]:
    """Yield each row of a table with the table's first row. A table in HTML has a row for each line."""
    row = header = None
    for block in page.layout.blocks:
        if block.kind == "table" or not (block.kind == "cell" or block.is_container):
            header = None
        elif block.kind == "cell" and (row is None or block.start >= row.end):
            row = page.row_at(block.start)
            header = header or row
            yield row, header


def _row_text(row: Row) -> str:
    return " | ".join(cell.text for cell in row.cells if cell.text)[:_MAX_PASSAGE_LENGTH]


def _split(text: str) -> Iterator[str]:
    """Yield the sentences of each line. A very long one is cut into pieces that overlap by half."""
    for line in text.splitlines():
        line = line.strip()
        for start, end in sentences.split(line) if line else ():
            if end - start <= _MAX_PASSAGE_LENGTH:
                yield line[start:end]
                continue
            words = [word[:_MAX_PASSAGE_LENGTH] for word in line[start:end].split()]
            for first in range(0, len(words), _WORDS_PER_PIECE // 2):
                yield " ".join(words[first : first + _WORDS_PER_PIECE])
