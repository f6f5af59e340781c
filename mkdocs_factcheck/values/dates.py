"""Find dates, in any usual spelling."""

import calendar
import re
from collections.abc import Iterator

from mkdocs_factcheck.values.model import Date
from mkdocs_factcheck.values.spelling import LETTER, MONTHS, narrow

MONTH_NAME = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_DIGITS = r"\d\d?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = rf"(?i:{MONTH_NAME})\b\.?"
_TIME = r"(?:(?:T|,? )\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| ?[+-]\d\d:?\d\d)?)?"
_CJK_YEAR = rf"{_YEAR} ?[年년]"
_CJK_MONTH = rf"{_DIGITS} ?[月월]"
_CJK_DAY = rf"{_DIGITS} ?[日일]"

# Marks a spelling in which the order of day and month must be inferred from the numbers.
_EITHER_ORDER = "?"
# Each spelling, with the order of its fields. The first that matches wins.
_SPELLINGS = (
    ("YMD", rf"{_YEAR}-{_DIGITS}-{_DIGITS}{_TIME}"),
    ("YMD", rf"{_YEAR}/{_DIGITS}/{_DIGITS}"),
    ("YMD", rf"{_YEAR}\. {_DIGITS}\. {_DIGITS}"),
    ("YMD", rf"{_CJK_YEAR} ?{_CJK_MONTH} ?{_CJK_DAY}"),
    ("YMD", rf"{_YEAR}[ -]{_MONTH}[ -]{_DAY}"),
    ("YM", rf"{_YEAR}-[01]\d"),
    ("YM", rf"{_CJK_YEAR} ?{_CJK_MONTH}"),
    ("DMY", rf"{_DAY}\.?(?: of |[ -]){_MONTH},?[ -]{_YEAR}{_TIME}"),
    ("DMY", rf"{_DIGITS}\. ?{_DIGITS}\. ?{_YEAR}"),
    ("MDY", rf"{_MONTH} (?:the )?{_DAY}(?:, ?| ){_YEAR}{_TIME}"),
    ("MY", rf"{_MONTH}(?:,| of)? {_YEAR}"),
    ("MY", rf"[01]\d/{_YEAR}"),
    (_EITHER_ORDER, rf"{_DIGITS}/{_DIGITS}/{_YEAR}"),
    (_EITHER_ORDER, rf"{_DIGITS}-{_DIGITS}-{_YEAR}"),
    # With no year, only a capital distinguishes the month from "may" or "march".
    ("DM", rf"{_DAY} (?:of )?(?=[A-Z])(?i:{MONTH_NAME})"),
    ("MD", rf"(?=[A-Z]){_MONTH} {_DAY}"),
    ("MD", rf"{_CJK_MONTH} ?{_CJK_DAY}"),
)
_ANY_SPELLING = "|".join(f"({spelling})" for _, spelling in _SPELLINGS)
_STARTS_DATE = rf"(?=[0-9JFMASONDjfmasond])(?<!{LETTER})(?<!\d[./-])"
_ENDS_DATE = rf"(?:(?<=[日일月월])|(?!{LETTER}|[.,/-]\d))"
_DATE = re.compile(f"{_STARTS_DATE}(?:{_ANY_SPELLING}){_ENDS_DATE}")

DATE_FIELD = re.compile(rf"\d+|{MONTH_NAME}", re.IGNORECASE)
_MONTH_NUMBERS = {month[:3]: number for number, month in enumerate(MONTHS, 1)}
_A_LEAP_YEAR = 2000


def find_dates(text: str) -> Iterator[Date]:
    """Yield the dates that name at least a month. A bare year is a number; see `Number.as_year`."""
    for match in _DATE.finditer(narrow(text)):
        order, _ = _SPELLINGS[(match.lastindex or 1) - 1]
        numbers = [_field_number(field) for field in DATE_FIELD.findall(match[0])]
        is_ambiguous = False
        if order == _EITHER_ORDER:
            first, second = numbers[:2]
            is_ambiguous = first != second and max(first, second) <= 12
            order = "MDY" if second > 12 else "DMY"
        fields = dict(zip(order, numbers, strict=False))
        year, month, day = fields.get("Y"), fields["M"], fields.get("D")
        if _exists(year, month, day):
            start, end = match.span()
            yield Date(start, end, text[start:end], year, month, day, order, is_ambiguous)


def read_date(text: str) -> Date | None:
    """Return the first date in the text."""
    return next(find_dates(text), None)


def _field_number(field: str) -> int:
    return _MONTH_NUMBERS.get(field[:3].lower()) or int(field)


def _exists(year: int | None, month: int, day: int | None) -> bool:
    if not 1 <= month <= 12:
        return False
    _, days_in_month = calendar.monthrange(year or _A_LEAP_YEAR, month)
    return day is None or 1 <= day <= days_in_month
