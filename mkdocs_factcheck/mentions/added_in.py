"""Find the notes that say when a name was added, such as "Added in version 1.2" below a heading."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.masked_sentence import cites_fact
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page, Sentence

_CUES = ("added in", "new in", "introduced in", "since v", "available since")
_ADDED_IN = (
    r"(?:(?:added|new|introduced) in|available since|since(?= v)) +(?:version |release )?"
    r"v?(?P<version>\d{1,9}(?:\.\d{1,9}){1,2})(?![\w-]|\.\w)"
)
# A name that is not an ordinary word: it has a dash in front, an underscore, or a capital inside.
_DISTINCTIVE_NAME = (
    r"--[a-z][a-z0-9]*+(?:-[a-z0-9]++)+|[A-Za-z][A-Za-z0-9]*+(?:_\w++)|[A-Z][a-z0-9]++[A-Z][a-z]\w*+"
)
_NAME = rf"(?P<name>{_DISTINCTIVE_NAME})(?:\(\))?"
# "New in version 1.2", "This option was added in v1.2."
_NOTE_ALONE = re.compile(rf"\W*(?:this (?:\w+ ){{1,2}}was )?{_ADDED_IN}\W*", re.IGNORECASE)
# "The --dry-run flag was added in 1.2", "max_items (new in 1.2)"
_NAME_AND_NOTE = re.compile(rf"(?:The )?{_NAME}(?: [a-z]+)?(?: was | \(|: )(?i:{_ADDED_IN})")
_NAME_ALONE = re.compile(_NAME)


@dataclass(frozen=True, slots=True)
class AddedInNote:
    """A name, and the place of the version in which a page says it was added."""

    page: Page
    name: str
    version: str
    span: Span


def find_added_in_notes(page: Page, subjects: Subjects) -> Iterator[AddedInNote]:
    """Yield the notes that open with a name, or that come right below a heading which is only a name."""
    for sentence in page.sentences_with(*_CUES):
        if cites_fact(sentence):
            continue
        text = _blank_own_names(sentence, subjects)
        match = _NAME_AND_NOTE.match(text)
        name = match["name"] if match else None
        if not match:
            match = _NOTE_ALONE.fullmatch(text)
            name = _name_in_heading_above(sentence)
        if match and name:
            yield AddedInNote(page, name, match["version"], sentence.span(*match.span("version")))


def _blank_own_names(sentence: Sentence, subjects: Subjects) -> str:
    """Return the text with spaces for the "Acme" of "Added in Acme 1.2". Other names stay."""
    text = sentence.text
    for start, end, subject in subjects.mentions(sentence):
        if subject.repo is None:
            text = text[:start] + " " * (end - start) + text[end:]
    return text


def _name_in_heading_above(sentence: Sentence) -> str | None:
    page, block = sentence.page, sentence.block
    index = bisect_left(page.text_blocks, block.start, key=attrgetter("start"))
    if index == 0 or sentence.prose_start != block.prose_start:
        return None
    above = page.text_blocks[index - 1]
    name = _NAME_ALONE.fullmatch(page.text_of(above).strip())
    return name["name"] if name and above.kind == "heading" else None
