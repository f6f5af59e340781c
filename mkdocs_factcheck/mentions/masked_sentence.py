"""A sentence reduced to what patterns need: whom it names and its dates, whatever their spelling."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from operator import attrgetter

from mkdocs_factcheck.mentions.subjects import Subject, Subjects
from mkdocs_factcheck.pages import FactMarker, Page, Sentence
from mkdocs_factcheck.values import Date, find_dates

# Letters that no language uses stand in for names and dates.
_WHO, _DATE = "ʬ", "ʭ"
_YEAR = re.compile(r"20[0-9][0-9](?![0-9])")
_OLD_YEAR = re.compile(r"19[7-9][0-9](?![0-9])")
# Real statements are short, and a bound keeps every pattern's cost in check.
_LONGEST = 1000

VERSION = r"v?\d{1,9}(?:\.\d{1,9})+(?:[-.+]?[a-z]\w*(?:[.+-]\w+)*|-\d+)?|v\d{1,9}|(?<=version )\d{1,9}"

_PARTS = {
    "<start>": r"(?:^\W*|[,;:(–—] ?|\b(?:that|and|but|because|since|as|so|when) )",
    "<who>": rf"(?P<who>{_WHO}++)",
    "<anyone>": rf"{_WHO}++",
    "<date>": (
        r"(?:\w+day,? )?(?:the )?(?:(?:early|mid|late|spring|summer|fall|autumn|q[1-4])(?: of)?[ -])?"
        rf"(?P<date>{_DATE}++|(?:19|20)\d\d(?![-–.,/]?\w))"
    ),
    "<version>": rf"(?P<version>{VERSION})(?![.-]?\w)",
}


@cache
def _compiled(template: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"(?<!\?P)<[a-z]+>", lambda part: _PARTS[part[0]], template), re.IGNORECASE)


@cache
def _needs_subject(template: str) -> bool:
    """Whether it cannot match a sentence that names nobody. Most name nobody, and compiling is slow."""
    outside, groups = re.sub(r"\\.|\[[^]]*]", "", template), 1
    while groups:
        outside, groups = re.subn(r"\([^()]*\)", "", outside)
    return "<who>" in outside and "|" not in outside


class Sketch:
    """Templates are regular expressions with `<who>`, `<date>`, `<version>` and a clause's `<start>`.

    Offsets in a match are those of the sentence's text.
    """

    def __init__(self, sentence: Sentence, subjects: Subjects) -> None:
        self.sentence, self._subjects, self._who, self.dates = sentence, subjects, {}, {}
        text = sentence.text if len(sentence.text) <= _LONGEST else ""
        masked = list(text.replace(_WHO, " ").replace(_DATE, " ").replace("’", "'"))
        for date in find_dates(text):
            self.dates[date.start] = date
            masked[date.start : date.end] = _DATE * len(date.text)
        for start, end, subject in subjects.mentions(sentence) if text else ():
            self._who[start] = subject
            masked[start:end] = _WHO * (end - start)
        self.text = "".join(masked)

    def matches(self, *templates: str) -> Iterator[re.Match[str]]:
        for template in templates:
            if self._who or not _needs_subject(template):
                yield from _compiled(template).finditer(self.text)

    def find(self, *templates: str) -> re.Match[str] | None:
        return next(self.matches(*templates), None)

    def goes_on(self, template: str, position: int) -> bool:
        return _compiled(template).match(self.text, position) is not None

    def who(self, match: re.Match[str], *, points_back: bool = True) -> Subject | None:
        """The subject that the match names, or else the one that the context implies."""
        if match.groupdict().get("who"):
            return self._who.get(match.start("who"))
        return self._subjects.implied(self.sentence, points_back=points_back)

    def date(self, match: re.Match[str]) -> Date:
        start, end = match.span("date")
        if match["date"].isdigit():
            return Date(start, end, match["date"], int(match["date"]), None, None, "Y")
        return self.dates[start]


def sentences_with_year(page: Page, cue: re.Pattern[str]) -> list[Sentence]:
    """The sentences that hold both a year and the cue. Only such blocks are split into sentences."""
    prose, found = page.layout.prose, {}
    for year in (*_YEAR.finditer(prose), *_OLD_YEAR.finditer(prose)):
        window = prose[max(year.start() - 200, 0) : year.start()].rpartition("\n")[2]
        if cue.search(window + prose[year.start() : year.end() + 100].partition("\n")[0]):
            sentence = page.sentence_at(year.start())
            found[sentence.prose_start] = sentence
    return [each for _, each in sorted(found.items()) if cue.search(each.text)]


def cites_fact(sentence: Sentence) -> bool:
    """Whether the author has named the source of a value here, which leaves nothing to infer."""
    markers, place = sentence.page.markers, attrgetter("comment.prose_offset")
    inside = markers[
        bisect_right(markers, sentence.prose_start, key=place) : bisect_right(
            markers, sentence.prose_end + 1, key=place
        )
    ]
    return any(isinstance(marker, FactMarker) and not marker.comment.alone for marker in inside)
