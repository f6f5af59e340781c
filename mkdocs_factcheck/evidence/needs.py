"""What needs evidence on a page that requires it: each number, each date, each appeal to experience."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.evidence.topics import Topic, stems
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.bounds import Bounds, bounds_of
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Block, FactMarker, Page, Sentence
from mkdocs_factcheck.values import Date, Number, Value, as_kind, find_values
from mkdocs_factcheck.values.spelling import MONTHS

_RECORDS = (
    r"(?:retro(?:spective)?|post-?mortem|incident (?:report|review)|survey|interview|benchmark|measurement"
    r"|experiment|analysis|research|telemetry|analytics|feedback)s?"
)
_OWN_RECORDS = (
    rf"(?:(?:our|my) (?:\w+ ){{0,2}}?(?:{_RECORDS}|notes|logs|data|metrics|records|tests|testing|experience)"
    rf"|(?:the (?:\w+ )?|(?:team|user|customer) ){_RECORDS})(?: (?:from|of|after|in|on)(?: [\w-]+){{1,3}}?)?"
)
_TELLS = (
    r"(?:not(?:es?|ed)|show(?:s|ed|n)?|sa(?:ys?|id)|f(?:inds?|ound)|(?:record|reveal|suggest|confirm|mention"
    r"|report|highlight|flag|point)(?:s|g?ed)?|identifie[sd]|(?:indicat|conclud|stat|prov|describ|demonstrat)e[sd]?"
    r"|t(?:ells?|old|aught) (?:us|me))"
)
_APPEAL = re.compile(
    rf"(?i)\b(?:(?:as )?{_OWN_RECORDS} (?:has |have )?{_TELLS}\b(?: that)?"
    rf"|(?:according to|as (?:we )?(?:noted|recorded|described|discussed) in) {_OWN_RECORDS}"
    r"|(?:in|from) (?:our|my) (?:own )?(?:experience|testing|tests)"
    rf"|experience (?:has )?{_TELLS}(?: that)?"
    r"|(?:we|i)(?: have|['’]ve)? (?:\w+ly |soon )?(?:(?:found(?: out)?|saw|seen|measured) that"
    r"|(?:learn(?:ed|t)|noticed|observed|discovered|reali[sz]ed)(?: the hard way)?(?: that)?)"
    r"|(?:our )?(?:users|customers|people|teams) (?:have |often )?(?:t(?:ell|old) (?:us|me)(?: that)?"
    r"|(?:report(?:ed)?|complain(?:ed)?|said) that))\b"
)
_LONE_MONTH = re.compile(
    rf"\b(?i:in|since|by|until|during|of|last|early|mid|late)[ -]({'|'.join(map(str.title, MONTHS))})\b"
)
_URL = re.compile(r"https?://\S+")
# A number that names a thing: "step 3", "#120", "Python 3.12", "UTF-8", "1:30".
_LABEL = re.compile(
    r"(?:(?i:\b(?:step|figure|fig\.|table|section|chapter|part|page|line|item|option|example|appendix|stage|phase"
    r"|level|tier|issue|ticket|version|release|port|status|code|error|no\.|week|day|sprint|round) )"
    r"|[#§]|[A-Za-z]-|\d:|\b[A-Z]{2,} |(?<=[a-z,] )[A-Z][\w.]* )$"
)
_PART_OF_YEAR = re.compile(
    r"(?i)\b(?:q([1-4])|h([12])|spring|summer|fall|autumn|winter|early|mid|late)(?: of)? $"
)
_CLAUSE_END = re.compile(r"[;—]|, (?:and|but|while|then|so|which)\b| (?:and|but|while) (?=we\b|then\b|it\b)")
_AROUND = 300


@dataclass(frozen=True, slots=True)
class Need:
    """With no `value`, it is an appeal to experience. `noun` is what a bare number counts.

    `months` are those that a quarter or half of a year leaves.
    """

    sentence: Sentence
    span: Span
    topic: Topic
    value: Number | Date | None = None
    bounds: Bounds | None = None
    noun: frozenset[str] = frozenset()
    months: range | None = None


def values_in(text: str) -> list[Value]:
    """The numbers, versions and dates, among them a month that stands alone, as in "added in March"."""
    values = [value for value in find_values(text) if value.kind != "boolean"]
    dated = {at for value in values if isinstance(value, Date) for at in range(value.start, value.end)}
    months = (month for month in _LONE_MONTH.finditer(text) if month.start(1) not in dated)
    lone = [
        Date(*each.span(1), each[1], None, MONTHS.index(each[1].lower()) + 1, None, "M") for each in months
    ]
    return sorted([*values, *lone], key=lambda value: value.start)


def counted(number: Number, text: str) -> frozenset[str]:
    """The words right behind a number with no unit, as in "1,200 paid invoices"."""
    behind = re.match(r"\+?((?: [^\W\d][\w-]*){1,2})", text[number.end : number.end + 60])
    words = behind[1].split() if behind and not number.unit else []
    return frozenset(stems(" ".join(words)) if words and stems(words[0]) else ())


def find(page: Page, subjects: Subjects) -> Iterator[Need]:
    comments = [marker.comment for marker in page.markers if isinstance(marker, FactMarker)]
    marks = [comment.prose_offset for comment in comments if not comment.alone]
    covered = {page.block_after(comment.end) for comment in comments if comment.alone}
    until, header = 0, ""
    for index, block in enumerate(page.layout.blocks):
        if block in covered:
            until = max(until, block.end)
        if block.kind == "table":
            header = page.source[block.start : page.line_range(block.start)[1]]
        if block.start < until or block.kind not in ("paragraph", "heading", "title", "cell"):
            continue
        is_above_list = any(each.kind == "list" for each in page.layout.blocks[index + 1 : index + 2])
        for sentence in page.sentences_in(block):
            inside = marks[
                bisect_left(marks, sentence.prose_start + 1) : bisect_left(marks, sentence.prose_end + 2)
            ]
            yield from _needs(sentence, inside, _row(page, block, header), is_above_list, subjects)


def _row(page: Page, block: Block, header: str) -> str:
    """A cell is about its row's first cell, and the head of its column."""
    if block.kind != "cell":
        return ""
    start = page.line_range(block.start)[0]
    before = page.source[max(start, block.start - 2000) : block.start].strip().removeprefix("|").split("|")
    heads = header.strip().removeprefix("|").split("|")
    return before[0] if stems(before[0]) else " ".join(heads[len(before) - 1 : len(before)])


def _needs(
    sentence: Sentence, marks: list[int], row: str, is_above_list: bool, subjects: Subjects
) -> Iterator[Need]:
    words = _URL.sub(lambda url: " " * len(url[0]), sentence.masked_text)
    values = values_in(words)
    cited = _cited(values, [mark - sentence.prose_start for mark in marks], words)
    text = _URL.sub(lambda url: " " * len(url[0]), sentence.text)

    def topic(about: str) -> Topic:
        return Topic.of(f"{_APPEAL.sub(' ', subjects.without_names(about))} {row}")

    for index, value in enumerate(values):
        if index in cited or not isinstance(value, Number | Date):
            continue
        if isinstance(value, Number) and not _is_quantity(value, words, sentence.block, is_above_list):
            continue
        span, clause = sentence.span(value.start, value.end), topic(_clause(text, value.start))
        about = clause if clause.words else topic(text[max(value.start - _AROUND, 0) : value.end + _AROUND])
        when = value if isinstance(value, Date) else _as_year(value, words)
        if isinstance(value, Number) and not when:
            yield Need(sentence, span, about, value, bounds_of(value, words), counted(value, words))
        elif when and not _is_dateline(when, about, sentence):
            yield Need(sentence, span, about, when, months=_months(_part_of_year(value, words)))
    may_appeal = not marks and sentence.block.kind == "paragraph" and not words.endswith("?")
    if may_appeal and (appeal := _APPEAL.search(words)) and (about := topic(text)).terms:
        yield Need(sentence, sentence.span(*appeal.span()), about)


def _cited(values: Sequence[Value], marks: list[int], text: str) -> set[int]:
    """A marker cites the value that it touches. From further off, it may mean the last number or date."""
    ends, cited = [value.end for value in values], set()
    for mark in marks:
        before = range(bisect_right(ends, mark))[::-1]
        if before and re.fullmatch(r"[\w %+]{0,15}", text[ends[before[0]] : mark]):
            cited.add(before[0])
        else:
            cited |= set(
                {bool(as_kind(values[index], "date")): index for index in before[:10][::-1]}.values()
            )
    return cited


def _part_of_year(year: Value, text: str) -> re.Match[str] | None:
    return _PART_OF_YEAR.search(text, max(year.start - 12, 0), year.start)


def _months(part: re.Match[str] | None) -> range | None:
    if not part or not (number := part[1] or part[2]):
        return None
    length = 3 if part[1] else 6
    return range((int(number) - 1) * length + 1, int(number) * length + 1)


def _as_year(number: Number, text: str) -> Date | None:
    is_dated = _part_of_year(number, text) or re.search(
        r"(?i)\b(?:in|since|by|until|during|of|early|late|mid)[ -]$",
        text[max(number.start - 9, 0) : number.start],
    )
    return number.as_year() if is_dated or not counted(number, text) else None


def _is_quantity(number: Number, text: str, block: Block, is_above_list: bool) -> bool:
    if number.is_measure or text[number.end : number.end + 1] in ("x", "×"):
        return True
    if number.as_year() and _part_of_year(number, text):
        return True
    before, after = text[max(number.start - 30, 0) : number.start], text[number.end : number.end + 3]
    if block.kind in ("heading", "title") or _LABEL.search(before) or re.match(r"st|nd|rd|th|:\d", after):
        return False
    if "." in number.figure and re.fullmatch(r"[A-Z]\w+(?<!ed) ", before):
        return False
    if is_above_list and text.endswith(":") and number.amount <= 20:
        return False  # The list below is its evidence, and `list-count` counts it.
    # "One" is mostly a pronoun, and "the two" points back.
    is_word = number.text[0].isalpha()
    points_back = re.search(r"(?i)\b(?:the|these|those|or) $", before)
    return not is_word or (number.amount > 1 and bool(counted(number, text)) and not points_back)


def _is_dateline(when: Date, about: Topic, sentence: Sentence) -> bool:
    """A date that heads a section, or that only says when the page was written."""
    if sentence.block.kind in ("heading", "title"):
        return True
    if re.match(
        r"(?i)\W*(?:posted|published|(?:last )?updated|written|date)\b(?: on|:)? ?$",
        sentence.text[: when.start][:40],
    ):
        return True
    day = page_kinds.written_on(sentence.page)
    return not about.words and day is not None and when.matches(Date.of(day))


def _clause(text: str, at: int) -> str:
    before, after = text[max(at - _AROUND, 0) : at], text[at : at + _AROUND]
    return _CLAUSE_END.split(before)[-1] + _CLAUSE_END.split(after)[0]
