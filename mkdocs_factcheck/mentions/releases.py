"""Find where a page dates a release: in a changelog's heading, just below one, or in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.masked_sentence import VERSION, MaskedSentence, cites_fact, sentences_with_year
from mkdocs_factcheck.mentions.subjects import Subject, Subjects
from mkdocs_factcheck.mentions.tags import version_key
from mkdocs_factcheck.pages import Block, Page, Sentence
from mkdocs_factcheck.values import Date, Version, find_dates, find_values

_VERSION = re.compile(rf"(?<![\w.])(?:{VERSION})(?![.-]?\w)", re.IGNORECASE)
_VERSION_CUE = re.compile(r"\d\.\d|(?:\b[vV]|ersion )\d")
# "1.4.0 - 8 January 2026", in a changelog that has no headings.
_RELEASE_LINE = re.compile(r"\nv?\d+\.\d[\w.-]*+ (?:[-–—] |\()(?:\w+,? ){0,2}\d{4}\b")
_END_OF_VERSION_RANGE = re.compile(r" ?(?:-+>?|–|→|to|and|/) ?v?\d{1,3}\.\d")
_NOT_THE_RELEASE_DAY = re.compile(
    r"\b(?:unreleased|planned|expected|upcoming|scheduled|eta|eol|end of|until|since|deprecated|updated"
    r"|(?:yanked|withdrawn|retracted) on)\b",
    re.IGNORECASE,
)
# All that may come before the date in a line below a heading.
_BEFORE_RELEASE_DAY = re.compile(
    r"""
    \W* (?: this[ ](?:version|release)[ ] )?
    (?: (?:first[ ]|was[ ])? (?:released?|published|tagged|shipped) (?:[ ]date)? | date )?
    \W* (?:on[ ]|in[ ]|at[ ])? (?:\w+day,?[ ])? (?:the[ ])?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_RELEASE_DAY_LABEL = re.compile(r"releas|publish|date", re.IGNORECASE)
_MORE_WORDS = re.compile(r"[:,]? ?[-–—]? ?\w")
_LINE_OPENING = 200
_BLOCKS_BELOW_HEADING = 2

_SENTENCE_CUE = re.compile(r"releas|publish|ship|tagged|came out|launched", re.IGNORECASE)
_RELEASED = r"(?:released|published|shipped|tagged|came out|launched)"
_WAS_RELEASED_ON = (
    r",? \(?(?:which )?(?:was |has been |got )?(?:first |officially |finally )?"
    rf"{_RELEASED} (?:on |in )?<date>"
)
_NAME_AND_VERSION = r"<who>(?:'s)? (?:version |release )?<version>"
_VERSION_OF_NAME = r"(?:version |release )<version> of <who>"
_VERSION_ALONE = r"(?:version |release )?<version>(?! of )"
_NAMED_RELEASES = (_NAME_AND_VERSION, _VERSION_OF_NAME)
_RELEASES = (*_NAMED_RELEASES, _VERSION_ALONE)
_WORDINGS = (
    # "Acme 1.2 was released on…"
    *(rf"<start>{release}{_WAS_RELEASED_ON}" for release in _NAMED_RELEASES),
    # "…since Acme 1.2 (released in…"
    rf"\b(?:with|in|since|to|is) {_NAME_AND_VERSION}(?:, | \()released (?:on |in )?<date>",
    # "Version 1.2.0 came out on…"
    rf"^\W*(?:version |release )?<version>(?: release)?{_WAS_RELEASED_ON}",
    # "The latest release is 1.2.0, published on…"
    r"^(?:the|our) (?:latest|current|first|initial)(?: stable| public)? (?:version|release)"
    rf"(?:,| is)? <version>{_WAS_RELEASED_ON}",
    *(rf"\bwe (?:have )?{_RELEASED} {release} (?:on|in) <date>" for release in _RELEASES),
    *(rf"^(?:on|in) <date>,? we {_RELEASED} {release}" for release in _RELEASES),
    *(rf"^(?:on|in) <date>,? {release} was {_RELEASED}" for release in _NAMED_RELEASES),
    *(rf"^released (?:on|in) <date>, {release}" for release in _NAMED_RELEASES),
)


@dataclass(frozen=True, slots=True)
class ReleaseMention:
    """A version, and the dates that a page gives for it.

    Attributes:
        prose_start: The offset in the page's prose from which the offsets of the dates count.
        subject: Whose release a sentence says it is. A heading does not say.
        titles: The headings above a release's heading, and the words before its version.
    """

    page: Page
    version: str
    dates: tuple[Date, ...]
    prose_start: int
    subject: Subject | None = None
    titles: tuple[str, ...] = ()

    @property
    def span(self) -> Span:
        """The place of the first date."""
        written = self.dates[0]
        return self.page.prose_span(self.prose_start + written.start, self.prose_start + written.end)

    def distance(self, day: date) -> timedelta:
        """Return how far the day is from the nearest reading of the page's dates."""
        distances = []
        for written in self.dates:
            for reading in _readings(replace(written, year=written.year or day.year)):
                first, last = _first_and_last_day(reading)
                distances.append(max(first - day, day - last, timedelta()))
        return min(distances)


def _readings(written: Date) -> Iterator[Date]:
    """Yield the date, and also with day and month swapped where digits alone do not say which is first."""
    yield written
    has_letters = re.search(r"[a-zA-Z]", written.text)
    if written.fields == "DMY" and (written.day or 0) <= 12 and not has_letters:
        yield replace(written, day=written.month, month=written.day)


def _first_and_last_day(written: Date) -> tuple[date, date]:
    try:
        return replace(written, is_ambiguous=False).days or (date.min, date.max)
    except ValueError:  # 29 February, in a year that has none.
        return _first_and_last_day(replace(written, day=28))


def find_in_headings(page: Page) -> list[ReleaseMention]:
    """Return the releases of a changelog, newest first, or an empty list if none has a date."""
    releases = []
    for heading, blocks_below in _release_headings(page):
        release = _read_heading(page, heading, blocks_below)
        if release:
            releases.append(release)
    if not any(release.dates for release in releases):
        return []
    if version_key(releases[0].version).numbers < version_key(releases[-1].version).numbers:
        releases.reverse()
    return releases


def _release_headings(page: Page) -> list[tuple[Block, list[Block]]]:
    """Return the headings with a version, each with the blocks below, or else lines that serve as such."""
    prose = page.layout.prose
    headings = []
    for index, block in enumerate(page.text_blocks):
        if block.kind == "heading" and _VERSION_CUE.search(prose, block.prose_start, block.prose_end):
            headings.append((block, page.text_blocks[index + 1 : index + 1 + _BLOCKS_BELOW_HEADING]))
    if headings:
        return headings
    lines = [page.sentence_at(line.start() + 1).block for line in _RELEASE_LINE.finditer(prose)]
    return [(block, []) for block in lines if block.kind == "paragraph"]


def _read_heading(page: Page, heading: Block, blocks_below: list[Block]) -> ReleaseMention | None:
    is_real_heading = heading.kind == "heading"
    text = _opening(page, heading)
    dates = list(find_dates(text))[: 2 if is_real_heading else 1]
    for written in dates:
        text = text[: written.start] + " " * len(written.text) + text[written.end :]

    version = _VERSION.search(text)
    if not version or version[0].endswith(".x") or _END_OF_VERSION_RANGE.match(text, version.end()):
        return None
    if _NOT_THE_RELEASE_DAY.search(text):
        return None

    headings_above = page.headings_above(heading)
    if is_real_heading:
        headings_above.pop()  # It is the heading itself.
    titles = (*headings_above, text[: version.start()])

    dates = dates or _dotted_dates(text, version.end())
    if not dates:
        date_below = _date_below(page, heading, blocks_below)
        if date_below:
            block, written = date_below
            return ReleaseMention(page, version[0], (written,), block.prose_start, titles=titles)
    return ReleaseMention(page, version[0], tuple(dates), heading.prose_start, titles=titles)


def _dotted_dates(text: str, start: int) -> list[Date]:
    """Return the dates from an offset on that look like versions, such as 2026.01.08."""
    versions = [value for value in find_values(text) if isinstance(value, Version) and value.start >= start]
    dates = [version.as_date() for version in versions]
    return [written for written in dates if written]


def _date_below(page: Page, heading: Block, blocks_below: list[Block]) -> tuple[Block, Date] | None:
    """Return a line below the heading that has only a date, or says that its date is the release's."""
    for block in blocks_below:
        is_next_section = block.kind == "heading" and len(block.label) <= len(heading.label)
        if is_next_section:
            return None
        text = _opening(page, block)
        written = next(find_dates(text), None)
        if written and _BEFORE_RELEASE_DAY.fullmatch(text[: written.start]):
            is_labelled = _RELEASE_DAY_LABEL.search(text[: written.start])
            if is_labelled or not _MORE_WORDS.match(text, written.end):
                return block, written
        if block.kind == "heading":
            return None
    return None


def _opening(page: Page, block: Block) -> str:
    return page.text_of(block)[:_LINE_OPENING]


def find_in_sentences(page: Page, subjects: Subjects) -> Iterator[ReleaseMention]:
    """Yield the releases that a sentence dates, as in "Acme 1.2.0 was released on October 1, 2025"."""
    for sentence in sentences_with_year(page, _SENTENCE_CUE):
        if sentence.block.kind == "heading" or cites_fact(sentence):
            continue
        if _VERSION_CUE.search(sentence.text):
            yield from _read_sentence(sentence, subjects)


def _read_sentence(sentence: Sentence, subjects: Subjects) -> Iterator[ReleaseMention]:
    masked = MaskedSentence(sentence, subjects)
    for match in masked.find_all(*_WORDINGS):
        # Many things have a version 2.0, so with nobody named only a full version counts.
        names_owner = "who" in match.groupdict() or match[0].lower().startswith("we ")
        is_full_version = match["version"].count(".") > 1
        if not names_owner and not is_full_version:
            continue
        subject = masked.subject(match)
        if subject:
            dates = (masked.date(match),)
            yield ReleaseMention(sentence.page, match["version"], dates, sentence.prose_start, subject)
