"""Where a page dates a release: in a changelog's heading, just below one, or in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.masked_sentence import VERSION, Sketch, cites_fact, sentences_with_year
from mkdocs_factcheck.mentions.subjects import Subject, Subjects, words_of
from mkdocs_factcheck.pages import Block, Page, Sentence
from mkdocs_factcheck.values import Date, Version, find_dates, find_values

_VERSION = re.compile(rf"(?i)(?<![\w.])(?:{VERSION})(?![.-]?\w)")
_HAS_VERSION = re.compile(r"\d\.\d|(?:\b[vV]|ersion )\d")
_LISTED = re.compile(r"\nv?\d+\.\d[\w.-]*+ (?:[-–—] |\()(?:\w+,? ){0,2}\d{4}\b")
_OTHER_DAY = re.compile(
    r"(?i)\b(?:unreleased|planned|expected|upcoming|scheduled|eta|eol|end of|until|since|deprecated|updated"
    r"|(?:yanked|withdrawn|retracted) on)\b"
)
_DATE_LABEL = re.compile(
    r"(?i)\W*(?:this (?:version|release) )?(?:(?:first |was )?(?:released?|published|tagged|shipped)"
    r"(?: date)?|date)?\W*(?:on |in |at )?"
    r"(?:\w+day,? )?(?:the )?"
)

_CUE = re.compile(r"(?i)releas|publish|ship|tagged|came out|launched")
_VERB = r"(?:released|published|shipped|tagged|came out|launched)"
_WAS_RELEASED = (
    rf",? \(?(?:which )?(?:was |has been |got )?(?:first |officially |finally )?{_VERB} (?:on |in )?<date>"
)
_NAMED = (r"<who>(?:'s)? (?:version |release )?<version>", r"(?:version |release )<version> of <who>")
_UNNAMED = r"(?:version |release )?<version>(?! of )"
_SENTENCES = (
    *(rf"<start>{release}{_WAS_RELEASED}" for release in _NAMED),
    rf"\b(?:with|in|since|to|is) {_NAMED[0]}(?:, | \()released (?:on |in )?<date>",
    rf"^\W*(?:version |release )?<version>(?: release)?{_WAS_RELEASED}",
    rf"^(?:the|our) (?:latest|current|first|initial)(?: stable| public)? (?:version|release)"
    rf"(?:,| is)? <version>{_WAS_RELEASED}",
    *(rf"\bwe (?:have )?{_VERB} {release} (?:on|in) <date>" for release in (*_NAMED, _UNNAMED)),
    *(rf"^(?:on|in) <date>,? we {_VERB} {release}" for release in (*_NAMED, _UNNAMED)),
    *(rf"^(?:on|in) <date>,? {release} was {_VERB}" for release in _NAMED),
    *(rf"^released (?:on|in) <date>, {release}" for release in _NAMED),
)


@dataclass(frozen=True, slots=True)
class Release:
    """A version and the dates given for it, whose offsets count from `first` in the page's prose.

    A sentence says who its `subject` is. A heading does not, but has the `context` of the titles around it.
    """

    page: Page
    version: str
    dates: tuple[Date, ...]
    first: int
    subject: Subject | None = None
    context: tuple[str, ...] = ()

    @property
    def span(self) -> Span:
        return self.page.prose_span(self.first + self.dates[0].start, self.first + self.dates[0].end)

    def distance(self, day: date) -> timedelta:
        """How far the day is from the nearest reading of the page's dates."""
        readings = [replace(written, year=written.year or day.year) for written in self.dates]
        # Figures alone do not say whether the day or the month comes first.
        readings += [
            replace(each, day=each.month, month=each.day)
            for each in readings
            if each.fields == "DMY" and (each.day or 0) <= 12 and not re.search("(?i)[a-z]", each.text)
        ]
        return min(max(first - day, day - last, timedelta()) for first, last in map(_days, readings))


def _days(written: Date) -> tuple[date, date]:
    try:
        return replace(written, is_ambiguous=False).days or (date.min, date.max)
    except ValueError:  # 29 February, in a year that has none.
        return _days(replace(written, day=28))


@lru_cache(maxsize=4096)
def release_key(version: str) -> tuple[tuple[int, ...], str]:
    """The same for `v2.1`, `2.1.0` and the like, and for `2.1.0-beta.1` and `2.1b1`."""
    numbers, *suffix = re.split(r"(?<=\d)(?!\.?\d)", version.lower().lstrip("v"), maxsplit=1)
    parts = tuple(map(int, numbers.split(".")))
    return parts + (0,) * (4 - len(parts)), re.sub(r"[-.]|(?<=a)lpha|(?<=b)eta", "", "".join(suffix))


def split_tag(name: str) -> tuple[str, str] | None:
    """The package that a tag names, if any, and its version: `core/v1.2.0` and `core@1.2.0` are alike."""
    if not (tag := re.fullmatch(rf"(?i)(?:(.*?)[-_/@])??({VERSION})", name)):
        return None
    last = (tag[1] or "").rpartition("/")[2]
    return "".join(
        word for word in words_of(last) if word not in ("release", "releases", "rel", "version")
    ), tag[2]


def in_headings(page: Page, _subjects: Subjects) -> list[Release]:
    """The releases that have a heading, dated or not, or else a line of a list. The newest come first."""
    prose, blocks = page.layout.prose, page.text_blocks
    headings = [
        (block, blocks[index + 1 : index + 3])
        for index, block in enumerate(blocks)
        if block.kind == "heading" and _HAS_VERSION.search(prose, block.prose_start, block.prose_end)
    ]
    if not headings:
        lines = (page.sentence_at(line.start() + 1).block for line in _LISTED.finditer(prose))
        headings = [(block, []) for block in lines if block.kind == "paragraph"]
    releases = [release for block, below in headings if (release := _heading(page, block, below))]
    is_oldest_first = releases and release_key(releases[0].version)[0] < release_key(releases[-1].version)[0]
    if not any(release.dates for release in releases):
        return []
    return releases[::-1] if is_oldest_first else releases


def _heading(page: Page, heading: Block, below: list[Block]) -> Release | None:
    text = page.layout.prose[heading.prose_start : heading.prose_end][:200]
    dates = list(find_dates(text))[: 2 if heading.kind == "heading" else 1]
    for when in dates:
        text = text[: when.start] + " " * len(when.text) + text[when.end :]
    if not (version := _VERSION.search(text)) or _OTHER_DAY.search(text) or version[0].endswith(".x"):
        return None
    rest = text[version.end() :]
    if re.match(r" ?(?:-+>?|–|→|to|and|/) ?v?\d{1,3}\.\d", rest):
        return None
    if not dates:  # 2026.01.08 looks like a version.
        later = (value for value in find_values(text) if value.start >= version.end())
        dates = [day for value in later if isinstance(value, Version) and (day := value.as_date())]
    above = page.headings_above(heading)
    context = (*(above[:-1] if heading.kind == "heading" else above), text[: version.start()])
    if not dates and (line := _date_line(page, heading, below)):
        return Release(page, version[0], (line[1],), line[0].prose_start, context=context)
    return Release(page, version[0], tuple(dates), heading.prose_start, context=context)


def _date_line(page: Page, heading: Block, below: list[Block]) -> tuple[Block, Date] | None:
    """A line that gives nothing but a date, or says that it is the release's."""
    for block in below:
        if block.kind == "heading" and block.label <= heading.label:
            break
        text = page.layout.prose[block.prose_start : block.prose_end][:200]
        if (when := next(find_dates(text), None)) and _DATE_LABEL.fullmatch(text[: when.start]):
            is_labelled = bool(re.search("(?i)releas|publish|date", text[: when.start]))
            if is_labelled or not re.match(r"[:,]? ?[-–—]? ?\w", text[when.end :]):
                return block, when
        if block.kind == "heading":
            break
    return None


def in_sentences(page: Page, subjects: Subjects) -> Iterator[Release]:
    for sentence in sentences_with_year(page, _CUE):
        if (
            sentence.block.kind != "heading"
            and _HAS_VERSION.search(sentence.text)
            and not cites_fact(sentence)
        ):
            yield from _sentence(sentence, subjects)


def _sentence(sentence: Sentence, subjects: Subjects) -> Iterator[Release]:
    sketch = Sketch(sentence, subjects)
    for match in sketch.matches(*_SENTENCES):
        # Many things have a version 2.0, so with no name beside it only a full version counts.
        is_clear = (
            "who" in match.groupdict()
            or match["version"].count(".") > 1
            or match[0].lower().startswith("we ")
        )
        if is_clear and (subject := sketch.who(match)):
            yield Release(
                sentence.page, match["version"], (sketch.date(match),), sentence.prose_start, subject
            )
