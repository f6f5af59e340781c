"""Evidence, cut into passages, and the search for the one that supports a statement."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import islice

from mkdocs_factcheck.evidence.needs import Need, counted, values_in
from mkdocs_factcheck.evidence.topics import Topic
from mkdocs_factcheck.findings import Evidence
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.bounds import bounds_of
from mkdocs_factcheck.pages import Page, sentences
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.values import Date, Number, Value, as_kind

_FIGURE = re.compile(r"\d[\d,]*+")
_LONGEST = 600
_PIECE_WORDS = 60
_CANDIDATES = 100
_COMMON = 300


@dataclass(frozen=True, eq=False)
class Passage:
    """`context` is the text that leads up to it. `days` are when it was written, if that is known.

    A commit is itself the deed, and so dates it. Notes may be written long after.
    """

    evidence: Evidence
    text: str
    context: str = ""
    days: tuple[date, ...] = ()
    is_deed: bool = False

    @cached_property
    def topic(self) -> Topic:
        return Topic.of(self.text)

    @cached_property
    def setting(self) -> Topic:
        return Topic.of(self.context)

    @cached_property
    def values(self) -> list[Value]:
        return values_in(self.text)


def of_commits(history: History) -> Iterator[Passage]:
    for commit in history.commits:
        evidence, days = history.cite(commit, "commit"), (commit.authored, commit.committed)
        yield Passage(evidence, commit.subject[:_LONGEST], days=days, is_deed=True)
        for text in _sentences(_unwrapped(commit.message.partition("\n")[2])):
            if not re.match(r"[\w-]+-by:", text):
                yield Passage(
                    replace(evidence, quote=f"{evidence.quote}: {text}"), text, commit.subject, days, True
                )


def of_page(page: Page, name: str) -> Iterator[Passage]:
    """A table's row is one passage."""
    days = tuple(filter(None, [page_kinds.written_on(page)]))
    rows: defaultdict[int, list[str]] = defaultdict(list)
    header = ""
    for block in page.layout.blocks:
        line = page.span(block.start, block.start).line
        if block.kind == "cell":
            rows[line].append(page.layout.prose[block.prose_start : block.prose_end])
        elif block.kind in ("paragraph", "heading", "title", "code"):
            text = page.layout.prose[block.prose_start : block.prose_end]
            text = page.source[block.start : block.end] if block.kind == "code" else text
            headings = " ".join(page.headings_above(block)[-2:])
            yield from of_text(text, Evidence(f"{name}:{line}", "", "passage", private=True), headings, days)
    for line, cells in rows.items():
        text = " | ".join(cells)[:_LONGEST]
        header = header if line - 1 in rows or line - 2 in rows else text
        yield Passage(Evidence(f"{name}:{line}", text, "passage", private=True), text, header, days)


def of_plain_text(text: str, origin: Evidence, days: tuple[date, ...]) -> Iterator[Passage]:
    """The first line of a text file is its title, or a table's header."""
    return of_text(_unwrapped(text), origin, text.lstrip().partition("\n")[0][:_LONGEST], days)


def of_text(text: str, origin: Evidence, heading: str = "", days: tuple[date, ...] = ()) -> Iterator[Passage]:
    before = ""
    for sentence in _sentences(text):
        # "It took 40 minutes" and a lone "65535" lean on what came before. A full sentence stands alone.
        leans = re.match(r"(?i)(?:it|this|that|they|these)\b", sentence) or len(sentence.split()) < 4
        yield Passage(replace(origin, quote=sentence), sentence, f"{heading} {before if leans else ''}", days)
        before = sentence


def _unwrapped(text: str) -> str:
    return re.sub(r"(?<=[\w,]) ?\n(?=[a-z]+ |\d[\d,.%]* [a-z])", " ", text)


def _sentences(text: str) -> Iterator[str]:
    for line in filter(None, map(str.strip, text.splitlines())):
        for start, end in sentences.split(line):
            yield from _pieces(line[start:end])


def _pieces(sentence: str) -> Iterator[str]:
    """A line that never ends is cut into overlapping pieces, which keeps each value beside its words."""
    if len(sentence) <= _LONGEST:
        yield sentence
        return
    words = sentence.split()
    for at in range(0, len(words), _PIECE_WORDS // 2):
        yield " ".join(word[:_LONGEST] for word in words[at : at + _PIECE_WORDS])


def _figures(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in _FIGURE.findall(text)}


class Library:
    """Passages, indexed by their words, their figures and when they were written."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        # Dictionaries keep their order, so equal candidates always come in the same one.
        self._index: defaultdict[str, dict[Passage, None]] = defaultdict(dict)
        for passage in passages:
            words = {word for topic in (passage.topic, passage.setting) for word in topic.words | topic.weak}
            periods = {
                period for day in passage.days for period in (f"@{day.year}", f"@{day.year}-{day.month}")
            }
            for term in words | _figures(passage.text) | periods:
                self._index[term][passage] = None

    def candidates(self, need: Need) -> list[Passage]:
        """The passages that have most in common with the statement, best first."""
        terms = set(need.topic.terms)
        if isinstance(need.value, Number):
            terms |= _figures(need.value.figure)
        elif need.value:
            terms |= {
                str(need.value.year),
                "@" + "-".join(map(str, filter(None, (need.value.year, need.value.month)))),
            }
        postings = sorted((self._index[term] for term in sorted(terms) if term in self._index), key=len)
        # A word that is everywhere picks nothing by itself, and following it would cost a pass each time.
        seeds = [each for each in postings if len(each) <= _COMMON] or postings[:1]
        scores = {
            passage: sum(passage in each for each in postings)
            for seed in seeds
            for passage in islice(seed, 10 * _COMMON)
        }
        return sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]


def supports(passage: Passage, need: Need, *, is_cited: bool = False) -> bool:
    """A page that the author links to is taken to be on the topic, so one word in common will do there."""
    topic = need.topic
    if need.value is None:
        shared = len(topic.shared_with(passage.topic, passage.setting))
        return 5 * shared >= 3 * len(topic.terms) and topic.is_negated == passage.topic.is_negated
    is_akin = is_cited and (not topic.words or bool(topic.shared_with(passage.topic, passage.setting)))
    if topic.reverses(passage.topic) or not (is_akin or topic.is_told_by(passage.topic, passage.setting)):
        return False
    if isinstance(need.value, Date):
        return _has_date(passage, need.value, topic, need.months)
    return any(_is_amount(value, passage, need) for value in passage.values if isinstance(value, Number))


def _has_date(passage: Passage, when: Date, topic: Topic, months: range | None) -> bool:
    """A passage that gives a date speaks of that one, and not of the day on which it was written."""
    dates = [each for value in passage.values if isinstance(each := as_kind(value, "date"), Date)]
    if passage.days:
        dates = [replace(each, year=each.year or passage.days[0].year) for each in dates]
    tells_deed = (
        passage.is_deed or topic.actions & passage.topic.actions or len(topic.shared_with(passage.topic)) > 1
    )
    if tells_deed and not any(each.month for each in dates):
        dates += map(Date.of, passage.days)
    dates = [each for each in dates if not months or not each.month or each.month in months]
    return any(when.matches(each) and set(when.fields) <= {*each.fields, "Y"} for each in dates)


def _is_amount(number: Number, passage: Passage, need: Need) -> bool:
    claimed, amount = need.value, float(number.amount)
    if not isinstance(claimed, Number) or not need.bounds:
        return False
    ours, theirs = (each.unit.name if each.unit else None for each in (claimed, number))
    # In a table, the unit stands in the header.
    is_in_header = (
        claimed.unit
        and not theirs
        and claimed.unit.text in passage.context.replace("(", " ").replace(")", " ").split()
    )
    if ours != theirs and not is_in_header:
        return False
    noun = counted(number, passage.text)
    if need.noun and noun and not need.noun & noun:
        return False
    if number.amount == claimed.amount:
        return need.bounds.overlaps(amount, amount) or need.bounds == bounds_of(number, passage.text)
    # Any number is "more than 3", so a bound is met only by a number of the same things.
    is_same_kind = bool(ours or need.noun & (noun or passage.topic.words | passage.setting.words))
    return is_same_kind and need.bounds.overlaps(amount, amount)
