"""Find dates, in any usual spelling."""

import calendar
import re
from collections.abc import Iterator

from mkdocs_factcheck.values.model import Date
from mkdocs_factcheck.values.spelling import LETTER, MONTHS, narrow

MONTH_NAME = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_Y, _N = r"(?:1[5-9]|2[01])\d\d", r"\d\d?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_NAME = rf"(?i:{MONTH_NAME})\b\.?"
_TIME = r"(?:(?:T|,? )\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| ?[+-]\d\d:?\d\d)?)?"

# Each spelling, by the order of its fields. Slashes leave the order open, so `?` is settled by the numbers.
_SPELLINGS = (
    ("YMD", rf"{_Y}-{_N}-{_N}{_TIME}|{_Y}/{_N}/{_N}|{_Y}\. {_N}\. {_N}"),
    ("YMD", rf"{_Y} ?[年년] ?{_N} ?[月월] ?{_N} ?[日일]|{_Y}[ -]{_NAME}[ -]{_DAY}"),
    ("YM", rf"{_Y}-[01]\d|{_Y} ?[年년] ?{_N} ?[月월]"),
    ("DMY", rf"{_DAY}\.?(?: of |[ -]){_NAME},?[ -]{_Y}{_TIME}|{_N}\. ?{_N}\. ?{_Y}"),
    ("MDY", rf"{_NAME} (?:the )?{_DAY}(?:, ?| ){_Y}{_TIME}"),
    ("MY", rf"{_NAME}(?:,| of)? {_Y}|[01]\d/{_Y}"),
    ("?", rf"{_N}/{_N}/{_Y}|{_N}-{_N}-{_Y}"),
    # With no year, only a capital tells the month from "may" or "march".
    ("DM", rf"{_DAY} (?:of )?(?=[A-Z])(?i:{MONTH_NAME})"),
    ("MD", rf"(?=[A-Z]){_NAME} {_DAY}|{_N} ?[月월] ?{_N} ?[日일]"),
)
_DATE = re.compile(
    rf"(?=[0-9JFMASONDjfmasond])(?<!{LETTER})(?<!\d[./-])"
    rf"(?:{'|'.join(f'({spelling})' for _, spelling in _SPELLINGS)})(?:(?<=[日일月월])|(?!{LETTER}|[.,/-]\d))"
)
FIELD = re.compile(rf"\d+|{MONTH_NAME}", re.IGNORECASE)
_MONTH_NUMBERS = {month[:3]: number for number, month in enumerate(MONTHS, 1)}


def find_dates(text: str) -> Iterator[Date]:
    """The dates that name at least a month. A bare year is a number; see `Number.as_year`."""
    for match in _DATE.finditer(narrow(text)):
        fields = _SPELLINGS[(match.lastindex or 1) - 1][0]
        numbers = [_MONTH_NUMBERS.get(part[:3].lower()) or int(part) for part in FIELD.findall(match[0])]
        ambiguous = fields == "?" and numbers[0] != numbers[1] and max(numbers[:2]) <= 12
        if fields == "?":
            fields = "MDY" if numbers[1] > 12 else "DMY"
        year, month, day = map(dict(zip(fields, numbers, strict=False)).get, "YMD")
        if month and month <= 12 and (day is None or 1 <= day <= calendar.monthrange(year or 2000, month)[1]):
            yield Date(*match.span(), text[match.start() : match.end()], year, month, day, fields, ambiguous)


def read_date(text: str) -> Date | None:
    """The first date in the text."""
    return next(find_dates(text), None)
