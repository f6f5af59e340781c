"""Find what a page says of a project's history: when it started, how large it is, which stage it is at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions import timeline_wordings as wordings
from mkdocs_factcheck.mentions.bounds import Bounds, bounds_of
from mkdocs_factcheck.mentions.masked_sentence import MaskedSentence, cites_fact, sentences_with_year
from mkdocs_factcheck.mentions.subjects import Subject, Subjects
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.values import Date, Number, find_values
from mkdocs_factcheck.values.spelling import NUMBER_WORDS

_START_CUE = re.compile(
    r"start|beg[au]n|created|born|commit|since|back to|kicked off|inception|founded|initia", re.IGNORECASE
)
_PROGRESS_CUES = (
    " commits",
    " 1 commit",
    "contribut",
    " releases",
    " 1 release",
    "stage",
    "phase",
    "milestone",
)
_ANY_NUMBER = rf"\d[k+]*|\b(?:{'|'.join(NUMBER_WORDS)}|hundred|thousand)"
_COUNT_OR_STAGE = re.compile(
    rf"(?:{_ANY_NUMBER})(?: \w+){{0,2}} (?:commit|contributor|release|people|developers)"
    rf"|\b{wordings.NUMBERED_STAGE}|current (?:stage|phase|milestone)",
    re.IGNORECASE,
)
_BETWEEN_COUNTS = re.compile(wordings.BETWEEN_COUNTS, re.IGNORECASE)
_COUNTED_NOUN = re.compile(wordings.COUNTED_NOUN, re.IGNORECASE)

_SUPPOSED = re.compile(
    r"\b(?:if|once|unless|until|suppose|assum\w+|imagine|say|example|e\.g)\b|\?$|[\"“]", re.IGNORECASE
)
_READERS_STEPS = re.compile(
    r"\bgit (?:init|commit|rebase|reset)\b|\b(?:create|make|initiali[sz]e) an? (?:\w+ )?(?:repo|project)"
    r"|\bafter (?:the|a|this) (?:rebase|squash|reset)",
    re.IGNORECASE,
)
_READERS_STEPS_REACH = 300
_STARTED_ELSEWHERE = re.compile(
    r"\b(?:internal\w*|in-house|private\w*|closed|fork\w*|part of|inside|within|under the name|svn"
    r"|subversion|mercurial|cvs)\b",
    re.IGNORECASE,
)
_ROMAN_NUMERALS = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "vii": 7}


class Period(NamedTuple):
    """The days on which a statement may have been true."""

    first: date
    last: date


# The period of a statement about today, and of one in an undated record of the past.
PRESENT = Period(date.max, date.max)
ANY_TIME = Period(date(1970, 1, 1), date.max)


@dataclass(frozen=True, slots=True)
class StartMention:
    """When a project started. `started_elsewhere` says that the sentence puts that outside the repository."""

    span: Span
    subject: Subject
    when: Date
    started_elsewhere: bool


@dataclass(frozen=True, slots=True)
class CountMention:
    """How many of a `noun` a project has: `commit`, `contributor` or `release`."""

    span: Span
    subject: Subject
    noun: str
    bounds: Bounds
    as_of: Period


@dataclass(frozen=True, slots=True)
class StageMention:
    """Which `noun` a project has reached: `stage`, `phase` or `milestone`."""

    span: Span
    subject: Subject
    noun: str
    number: int
    as_of: Period


TimelineMention = StartMention | CountMention | StageMention


def find_timeline(page: Page, subjects: Subjects) -> Iterator[TimelineMention]:
    """Yield the start dates, counts and stages that a page asserts."""
    for sentence in sentences_with_year(page, _START_CUE):
        if _is_assertion(sentence):
            yield from _start(MaskedSentence(sentence, subjects))
    for sentence in page.sentences_with(*_PROGRESS_CUES):
        if not _COUNT_OR_STAGE.search(sentence.masked_text) or not _is_assertion(sentence):
            continue
        masked = MaskedSentence(sentence, subjects)
        as_of = _period(masked, subjects)
        if as_of and not masked.find(wordings.CONDITION):
            yield from _counts(masked, as_of)
            yield from _stage(masked, as_of)


def stage_number(written: str) -> int | None:
    """Return the number that is written as `3`, `three` or `III`."""
    if written.isdecimal():
        return int(written)
    return NUMBER_WORDS.get(written.lower(), _ROMAN_NUMERALS.get(written.lower()))


def _is_assertion(sentence: Sentence) -> bool:
    """Whether the sentence is not hypothetical, a result of the reader's steps, or a cited fact."""
    if _SUPPOSED.search(sentence.masked_text) or cites_fact(sentence):
        return False
    start = max(sentence.block.prose_start, sentence.prose_start - _READERS_STEPS_REACH)
    return not _READERS_STEPS.search(sentence.page.layout.prose, start, sentence.prose_end)


def _start(masked: MaskedSentence) -> Iterator[StartMention]:
    match = masked.find(*wordings.START)
    subject = masked.subject(match) if match else None
    if not match or not subject:
        return
    when = masked.date(match)
    text = masked.sentence.masked_text
    is_in_code_span = text[when.start : when.end] != when.text
    if not is_in_code_span:
        span = masked.sentence.span(when.start, when.end)
        yield StartMention(span, subject, when, started_elsewhere=bool(_STARTED_ELSEWHERE.search(text)))


def _period(masked: MaskedSentence, subjects: Subjects) -> Period | None:
    """Return the time that the sentence is about, or None if that is unclear."""
    as_of = masked.find(*wordings.AS_OF_DATE)
    if as_of:
        days = masked.date(as_of).days
        return Period(*days) if days else None
    if masked.find(*wordings.AT_UNSTATED_TIME):
        return None
    sentence = masked.sentence
    written_on = page_kinds.written_on(sentence.page)
    if written_on:
        return Period(written_on, written_on)
    if page_kinds.describes_past(subjects.project, sentence.page, sentence.block):
        return ANY_TIME
    return PRESENT


def _counts(masked: MaskedSentence, as_of: Period) -> Iterator[CountMention]:
    def mention(subject: Subject, number: Number, noun: str) -> CountMention:
        span = masked.sentence.span(number.start, number.end)
        return CountMention(span, subject, noun, bounds_of(number, masked.text), as_of)

    numbers = [value for value in find_values(masked.text) if isinstance(value, Number) and not value.unit]
    if not numbers:
        return

    count_first = masked.find(wordings.COUNT_FIRST)
    if count_first and (subject := masked.subject(count_first)):
        yield mention(subject, numbers[0], "commit" if count_first["commits"] else "contributor")

    introduction = masked.find(*wordings.BEFORE_COUNTS)
    if introduction and (subject := masked.subject(introduction)):
        for number, noun in _totals_from(introduction.end(), numbers, masked):
            yield mention(subject, number, noun)


def _totals_from(position: int, numbers: list[Number], masked: MaskedSentence) -> list[tuple[Number, str]]:
    """Return the counts and nouns in a run such as "400 commits from 12 contributors", if all are totals."""
    counts = []
    for number in [number for number in numbers if number.start >= position]:
        noun = _COUNTED_NOUN.match(masked.text, number.end)
        if not noun or not _BETWEEN_COUNTS.fullmatch(masked.text, position, number.start):
            break
        counts.append((number, noun["noun"].lower()))
        position = noun.end()
    return counts if masked.continues_with(wordings.AFTER_TOTAL, position) else []


def _stage(masked: MaskedSentence, as_of: Period) -> Iterator[StageMention]:
    match = masked.find(*wordings.STAGE)
    if not match:
        return
    subject = masked.subject(match)
    number = stage_number(match["number"])
    if subject and number is not None:
        span = masked.sentence.span(match.start("noun"), match.end("number"))
        yield StageMention(span, subject, match["noun"].lower(), number, as_of)
