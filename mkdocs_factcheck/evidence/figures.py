"""Read the numbers and dates in a text, with the things that they count and the periods that they mean."""

import re

from mkdocs_factcheck.evidence.topics import topic_stems
from mkdocs_factcheck.values import Date, Number, Value, find_values
from mkdocs_factcheck.values.spelling import MONTHS

_MONTH_NAME = "|".join(month.title() for month in MONTHS)
_LONE_MONTH = re.compile(
    rf"\b(?i:in|since|by|until|during|of|last|early|mid|late)[ -](?P<month>{_MONTH_NAME})\b"
)
_NEXT_TWO_WORDS = re.compile(r"\+?(?P<words>(?: [^\W\d][\w-]*){1,2})")
_MAX_NOUN_LENGTH = 60
_NONE_OF = re.compile(r"\b(?:no|without(?: any| an?)?|not a single) ([^\W\d][\w-]*)", re.IGNORECASE)

# These match the text before a year.
_PART_OF_YEAR = re.compile(
    r"\b(?:q(?P<quarter>[1-4])|h(?P<half>[12])|spring|summer|fall|autumn|winter|early|mid|late)(?: of)? $",
    re.IGNORECASE,
)
_TIME_PREPOSITION = re.compile(r"\b(?:in|since|by|until|during|of|early|late|mid)[ -]$", re.IGNORECASE)
_CHARACTERS_BEFORE_YEAR = 12


def find_figures(text: str) -> list[Value]:
    """Return the numbers, versions and dates in order. A month alone, as in "added in March", is a date."""
    figures = [value for value in find_values(text) if value.kind != "boolean"]
    offsets_in_dates: set[int] = set()
    for figure in figures:
        if isinstance(figure, Date):
            offsets_in_dates.update(range(figure.start, figure.end))
    for match in _LONE_MONTH.finditer(text):
        start, end = match.span("month")
        if start not in offsets_in_dates:
            month = MONTHS.index(match["month"].lower()) + 1
            figures.append(Date(start, end, match["month"], None, month, None, "M"))
    return sorted(figures, key=lambda figure: figure.start)


def counted_noun(number: Number, text: str) -> frozenset[str]:
    """Return the stems of what a number with no unit counts, as in "1,200 paid invoices"."""
    following = _NEXT_TWO_WORDS.match(text[number.end : number.end + _MAX_NOUN_LENGTH])
    if number.unit or not following:
        return frozenset()
    first_word = following["words"].split()[0]
    if not topic_stems(first_word):
        return frozenset()
    return frozenset(topic_stems(following["words"]))


def counts_of_none(text: str) -> frozenset[str]:
    """Return the stems of the nouns that the text counts as zero, as in "no outages"."""
    return frozenset(topic_stems(" ".join(_NONE_OF.findall(text))))


def as_year(number: Number, text: str) -> Date | None:
    """Return the number as a year, if it can be one and is not a count, as in "2000 users"."""
    follows_preposition = _search_before(_TIME_PREPOSITION, number, text)
    if follows_preposition or follows_part_of_year(number, text) or not counted_noun(number, text):
        return number.as_year()
    return None


def follows_part_of_year(year: Value, text: str) -> bool:
    """Return whether a word such as "Q3", "spring" or "late" comes right before the year."""
    return _search_before(_PART_OF_YEAR, year, text) is not None


def months_meant(year: Value, text: str) -> range | None:
    """Return the months of a quarter or a half that is named right before the year."""
    part = _search_before(_PART_OF_YEAR, year, text)
    if part and part["quarter"]:
        last_month = 3 * int(part["quarter"])
        return range(last_month - 2, last_month + 1)
    if part and part["half"]:
        last_month = 6 * int(part["half"])
        return range(last_month - 5, last_month + 1)
    return None


def _search_before(pattern: re.Pattern[str], year: Value, text: str) -> re.Match[str] | None:
    return pattern.search(text, max(year.start - _CHARACTERS_BEFORE_YEAR, 0), year.start)
