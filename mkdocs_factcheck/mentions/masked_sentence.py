"""Match wordings against a sentence, however it spells its dates and the project's name.

A *wording* is a regular expression, matched without regard to case, that may use these placeholders:

    <start>    the start of the sentence or of a clause
    <who>      the project or a related repository; `MaskedSentence.subject` says which
    <anyone>   the same, for a second mention in one wording
    <date>     a date or a year; `MaskedSentence.date` returns it
    <version>  a version
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from operator import attrgetter

from mkdocs_factcheck.mentions.subjects import Subject, Subjects
from mkdocs_factcheck.pages import FactMarker, Page, Sentence
from mkdocs_factcheck.values import Date, find_dates

_DOTTED_VERSION = r"v?\d{1,9}(?:\.\d{1,9})+"
_VERSION_SUFFIX = r"[-.+]?[a-z]\w*(?:[.+-]\w+)*|-\d+"
VERSION = rf"{_DOTTED_VERSION}(?:{_VERSION_SUFFIX})?|v\d{{1,9}}|(?<=version )\d{{1,9}}"

# Letters that no language uses. They replace each character of a name or a date, so offsets stay valid.
_NAME_MASK = "ʬ"
_DATE_MASK = "ʭ"

_WEEKDAY = r"(?:\w+day,? )?(?:the )?"
_PART_OF_YEAR = r"(?:(?:early|mid|late|spring|summer|fall|autumn|q[1-4])(?: of)?[ -])?"
_BARE_YEAR = r"(?:19|20)\d\d(?![-–.,/]?\w)"
_PLACEHOLDERS = {
    "<start>": r"(?:^\W*|[,;:(–—] ?|\b(?:that|and|but|because|since|as|so|when) )",
    "<who>": rf"(?P<who>{_NAME_MASK}++)",
    "<anyone>": rf"{_NAME_MASK}++",
    "<date>": rf"{_WEEKDAY}{_PART_OF_YEAR}(?P<date>{_DATE_MASK}++|{_BARE_YEAR})",
    "<version>": rf"(?P<version>{VERSION})(?![.-]?\w)",
}
_PLACEHOLDER = re.compile(r"(?<!\?P)<[a-z]+>")

# Real statements are short, and a limit keeps the cost of every wording in check.
_LONGEST_SENTENCE = 1000

_YEAR = re.compile(r"(?:20[0-9]|19[7-9])[0-9](?![0-9])")
_CUE_BEFORE_YEAR = 200
_CUE_AFTER_YEAR = 100


class MaskedSentence:
    """A sentence with its names and dates masked. Offsets in a match are those of the sentence's text."""

    def __init__(self, sentence: Sentence, subjects: Subjects) -> None:
        self.sentence = sentence
        self._subjects = subjects
        self._subject_at: dict[int, Subject] = {}
        self._date_at: dict[int, Date] = {}
        self.text = self._mask() if len(sentence.text) <= _LONGEST_SENTENCE else ""

    def find_all(self, *wordings: str) -> Iterator[re.Match[str]]:
        """Yield every match of each wording."""
        for wording in wordings:
            yield from _compile(wording).finditer(self.text)

    def find(self, *wordings: str) -> re.Match[str] | None:
        """Return the first match of the first wording that has one."""
        return next(self.find_all(*wordings), None)

    def continues_with(self, wording: str, position: int) -> bool:
        """Return whether the wording matches at a position."""
        return _compile(wording).match(self.text, position) is not None

    def subject(self, match: re.Match[str], *, refers_back: bool = True) -> Subject | None:
        """Return the subject that the match names as `<who>`, or else the one that the context implies."""
        if match.groupdict().get("who"):
            return self._subject_at.get(match.start("who"))
        return self._subjects.implied(self.sentence, refers_back=refers_back)

    def date(self, match: re.Match[str]) -> Date:
        """Return the date that the match has as `<date>`."""
        start, end = match.span("date")
        if match["date"].isdigit():
            return Date(start, end, match["date"], int(match["date"]), None, None, "Y")
        return self._date_at[start]

    def _mask(self) -> str:
        """Return the masked text, and note which date or subject each mask hides."""
        text = self.sentence.text
        characters = list(text.replace(_NAME_MASK, " ").replace(_DATE_MASK, " ").replace("’", "'"))
        for date in find_dates(text):
            self._date_at[date.start] = date
            characters[date.start : date.end] = _DATE_MASK * len(date.text)
        for start, end, subject in self._subjects.mentions(self.sentence):
            self._subject_at[start] = subject
            characters[start:end] = _NAME_MASK * (end - start)
        return "".join(characters)


@cache
def _compile(wording: str) -> re.Pattern[str]:
    pattern = _PLACEHOLDER.sub(lambda placeholder: _PLACEHOLDERS[placeholder[0]], wording)
    return re.compile(pattern, re.IGNORECASE)


def sentences_with_year(page: Page, cue: re.Pattern[str]) -> list[Sentence]:
    """Return the sentences that have both a year and the cue. Other blocks are not split into sentences."""
    prose = page.layout.prose
    by_start = {}
    for year in _YEAR.finditer(prose):
        before = prose[max(year.start() - _CUE_BEFORE_YEAR, 0) : year.start()].rpartition("\n")[2]
        after = prose[year.start() : year.end() + _CUE_AFTER_YEAR].partition("\n")[0]
        if cue.search(before + after):
            sentence = page.sentence_at(year.start())
            by_start[sentence.prose_start] = sentence
    return [sentence for sentence in by_start.values() if cue.search(sentence.text)]


def cites_fact(sentence: Sentence) -> bool:
    """Return whether the sentence has a fact marker. The author has then named the source."""
    markers = sentence.page.markers
    position = attrgetter("comment.prose_offset")
    first = bisect_right(markers, sentence.prose_start, key=position)
    last = bisect_right(markers, sentence.prose_end + 1, key=position)
    return any(isinstance(marker, FactMarker) and not marker.comment.alone for marker in markers[first:last])
