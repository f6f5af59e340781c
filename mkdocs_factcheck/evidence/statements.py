"""Find what needs evidence on a page that requires it: each number, each date, each appeal to experience."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from mkdocs_factcheck.evidence import figures
from mkdocs_factcheck.evidence.appeals import APPEAL
from mkdocs_factcheck.evidence.topics import Topic, topic_stems
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.bounds import Bounds, bounds_of
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Block, FactMarker, Page, Sentence
from mkdocs_factcheck.pages.layout import TEXT_KINDS
from mkdocs_factcheck.values import Date, Number, Value, as_kind

_URL = re.compile(r"https?://\S+")
_END_OF_CLAUSE = re.compile(
    r"[;—]|, (?:and|but|while|then|so|which)\b| (?:and|but|while) (?=we\b|then\b|it\b)"
)
# How many characters on either side of a figure can belong to its topic.
_TOPIC_WINDOW = 300

# Text which shows that the number after it is a label, not a quantity.
_BEFORE_LABEL = re.compile(
    r"""
    (?: (?i: \b (?: step | figure | fig\. | table | section | chapter | part | page | line | item | option
                  | example | appendix | stage | phase | level | tier | issue | ticket | version | release
                  | port | status | code | error | no\. | week | day | sprint | round ) [ ] )
      | [\#§]
      | [A-Za-z]-                        # UTF-8
      | \d:                              # 1:30
      | \b[A-Z]{2,} [ ]                  # RFC 9110
      | (?<=[a-z,][ ]) [A-Z][\w.]* [ ]   # with Python 3.12
    ) $
    """,
    re.VERBOSE,
)
_MAX_LABEL_LENGTH = 30
_ORDINAL_OR_TIME = re.compile(r"st|nd|rd|th|:\d")
# "Python 3.12" at the start of a sentence, but not "Saved 3.5".
_OPENING_NAME = re.compile(r"[A-Z]\w+(?<!ed) ")
_REFERS_BACK = re.compile(r"\b(?:the|these|those|or) $", re.IGNORECASE)
_MAX_ANNOUNCED_ITEMS = 20
_DATELINE = re.compile(
    r"\W*(?:posted|published|(?:last )?updated|written|date)\b(?: on|:)? ?$", re.IGNORECASE
)
_MAX_DATELINE_LENGTH = 40

# What may come between a figure and the marker that directly follows it.
_UNIT_OR_NOUN = re.compile(r"[\w %+]{0,15}")
_FIGURES_BEFORE_MARKER = 10


@dataclass(frozen=True, slots=True)
class ExperienceStatement:
    """An appeal to experience. `topic` is that of the rest of its sentence."""

    sentence: Sentence
    span: Span
    topic: Topic


@dataclass(frozen=True, slots=True)
class NumberStatement:
    """A number. `noun` has the stems of what it counts, if it has no unit."""

    sentence: Sentence
    span: Span
    topic: Topic
    number: Number
    bounds: Bounds
    noun: frozenset[str]


@dataclass(frozen=True, slots=True)
class DateStatement:
    """A date. `months` are those of the quarter or the half of a year that it names."""

    sentence: Sentence
    span: Span
    topic: Topic
    date: Date
    months: range | None


StatementToSupport = ExperienceStatement | NumberStatement | DateStatement


def find_statements(page: Page, subjects: Subjects) -> Iterator[StatementToSupport]:
    """Yield the page's statements, except those for which a fact marker cites a source."""
    comments = [marker.comment for marker in page.markers if isinstance(marker, FactMarker)]
    marker_offsets = [comment.prose_offset for comment in comments if not comment.alone]
    cited_blocks = {page.block_after(comment.end) for comment in comments if comment.alone}
    end_of_cited_block = 0
    blocks = page.layout.blocks
    for block, following in zip_longest(blocks, blocks[1:]):
        if block in cited_blocks:
            end_of_cited_block = max(end_of_cited_block, block.end)
        if block.start < end_of_cited_block or block.kind not in TEXT_KINDS:
            continue
        is_above_list = following is not None and following.kind == "list"
        for sentence in page.sentences_in(block):
            reader = _SentenceReader(sentence, subjects, is_above_list=is_above_list)
            yield from reader.statements(_markers_in(sentence, marker_offsets))


def _markers_in(sentence: Sentence, prose_offsets: list[int]) -> list[int]:
    """Return the offsets in a sentence of the markers that are in it or right after it."""
    first = bisect_right(prose_offsets, sentence.prose_start)
    last = bisect_right(prose_offsets, sentence.prose_end + 1)
    return [offset - sentence.prose_start for offset in prose_offsets[first:last]]


class _SentenceReader:
    """Finds the statements of one sentence."""

    def __init__(self, sentence: Sentence, subjects: Subjects, *, is_above_list: bool) -> None:
        self._sentence = sentence
        self._subjects = subjects
        self._is_above_list = is_above_list
        self._is_heading = sentence.block.kind in ("heading", "title")
        self._text = _blank_urls(sentence.text)
        self._masked_text = _blank_urls(sentence.masked_text)

    def statements(self, markers: list[int]) -> Iterator[StatementToSupport]:
        values = figures.find_figures(self._masked_text)
        cited = _cited_indexes(values, markers, self._masked_text)
        for index, value in enumerate(values):
            if index in cited:
                continue
            if isinstance(value, Date):
                yield from self._date(value)
            elif isinstance(value, Number) and self._is_quantity(value):
                yield from self._number_or_year(value)
        if not markers:
            yield from self._appeal()

    def _number_or_year(self, number: Number) -> Iterator[StatementToSupport]:
        text = self._masked_text
        year = figures.as_year(number, text)
        if year:
            yield from self._date(year)
            return
        span = self._sentence.span(number.start, number.end)
        noun = figures.counted_noun(number, text)
        topic = self._topic_at(number)
        yield NumberStatement(self._sentence, span, topic, number, bounds_of(number, text), noun)

    def _date(self, date: Date) -> Iterator[DateStatement]:
        topic = self._topic_at(date)
        if not self._is_dateline(date, topic):
            span = self._sentence.span(date.start, date.end)
            months = figures.months_meant(date, self._masked_text)
            yield DateStatement(self._sentence, span, topic, date, months)

    def _appeal(self) -> Iterator[ExperienceStatement]:
        if self._sentence.block.kind != "paragraph" or self._masked_text.endswith("?"):
            return
        appeal = APPEAL.search(self._masked_text)
        if appeal:
            topic = self._topic_of(self._text)
            if topic.search_terms:
                yield ExperienceStatement(self._sentence, self._sentence.span(*appeal.span()), topic)

    def _is_quantity(self, number: Number) -> bool:
        """Return whether the number measures or counts something, or is a year. "Step 3" does neither."""
        text = self._masked_text
        if number.is_measure or text.startswith(("x", "×"), number.end):
            return True
        if number.as_year() and figures.follows_part_of_year(number, text):
            return True
        before = text[max(number.start - _MAX_LABEL_LENGTH, 0) : number.start]
        if self._is_heading or _BEFORE_LABEL.search(before) or _ORDINAL_OR_TIME.match(text, number.end):
            return False
        if "." in number.figure and _OPENING_NAME.fullmatch(before):
            return False
        if self._is_above_list and text.endswith(":") and number.amount <= _MAX_ANNOUNCED_ITEMS:
            return False  # The list below is its evidence, and `list-count` counts it.
        if not number.text[0].isalpha():
            return True
        # "One" is usually a pronoun, and "the two" refers to something already mentioned.
        if number.amount == 1 or _REFERS_BACK.search(before):
            return False
        return bool(figures.counted_noun(number, text))

    def _is_dateline(self, date: Date, topic: Topic) -> bool:
        """Return whether the date heads a section, or only says when the page was written."""
        if self._is_heading or _DATELINE.match(self._sentence.text[: min(date.start, _MAX_DATELINE_LENGTH)]):
            return True
        written_on = page_kinds.written_on(self._sentence.page)
        return not topic.specific and written_on is not None and date.matches(Date.of(written_on))

    def _topic_at(self, value: Value) -> Topic:
        """Return the topic of a figure's clause, or of the text around it if the clause has none."""
        before = self._text[max(value.start - _TOPIC_WINDOW, 0) : value.start]
        from_value = self._text[value.start : value.end + _TOPIC_WINDOW]
        clause = _END_OF_CLAUSE.split(before)[-1] + _END_OF_CLAUSE.split(from_value)[0]
        topic = self._topic_of(clause)
        return topic if topic.specific else self._topic_of(before + from_value)

    def _topic_of(self, text: str) -> Topic:
        own_words = APPEAL.sub(" ", self._subjects.without_names(text))
        return Topic.of(f"{own_words} {_cell_label(self._sentence.page, self._sentence.block)}")


def _cell_label(page: Page, block: Block) -> str:
    """Return what a table cell is about: the first cell of its row, or else the title of its column."""
    if block.kind != "cell":
        return ""
    cells = page.row_at(block.start).cells
    column = bisect_left(cells, block.end, key=lambda cell: cell.end)
    first_cell = cells[0].text[:_TOPIC_WINDOW] if column > 0 else ""
    if topic_stems(first_cell):
        return first_cell
    table = page.table_at(block.start)
    if table is None or column >= len(table.header.cells):
        return ""
    return table.header.cells[column].text[:_TOPIC_WINDOW]


def _cited_indexes(values: Sequence[Value], markers: list[int], text: str) -> set[int]:
    """Return the indexes of the values that markers cite.

    A marker cites the value that it directly follows. Otherwise it cites the last number and the last
    date before it.
    """
    ends = [value.end for value in values]
    cited = set()
    for marker in markers:
        count_before = bisect_right(ends, marker)
        if count_before and _UNIT_OR_NOUN.fullmatch(text, ends[count_before - 1], marker):
            cited.add(count_before - 1)
            continue
        recent = range(max(count_before - _FIGURES_BEFORE_MARKER, 0), count_before)
        dates = [index for index in recent if as_kind(values[index], "date")]
        others = [index for index in recent if index not in dates]
        cited.update(dates[-1:], others[-1:])
    return cited


def _blank_urls(text: str) -> str:
    return _URL.sub(lambda url: " " * len(url[0]), text)
