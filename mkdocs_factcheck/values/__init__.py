"""Numbers, versions and dates: finding, comparing and respelling them. All of it is pure."""

from mkdocs_factcheck.values.dates import find_dates, read_date
from mkdocs_factcheck.values.find import find_values
from mkdocs_factcheck.values.model import Boolean, Date, Number, Value, Version, as_kind, same
from mkdocs_factcheck.values.phrases import find_phrase, fold, quote_around
from mkdocs_factcheck.values.respell import respell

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
