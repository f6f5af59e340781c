"""Numbers, versions and dates: finding, comparing and respelling them. All of it is pure."""

from .dates import find_dates, read_date
from .find import find_values
from .model import Boolean, Date, Number, Value, Version, as_kind, same
from .phrases import find_phrase, fold, quote_around
from .respell import respell

__all__ = [
    "Boolean",
    "Date",
    "Number",
    "Value",
    "Version",
    "as_kind",
    "find_dates",
    "find_phrase",
    "find_values",
    "fold",
    "quote_around",
    "read_date",
    "respell",
    "same",
]
