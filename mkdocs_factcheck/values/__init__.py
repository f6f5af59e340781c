"""Numbers, versions and dates: finding, comparing and respelling them. All of it is pure."""

from mkdocs_factcheck.values.agreement import Agreement, Comparison
from mkdocs_factcheck.values.dates import find_dates, read_date
from mkdocs_factcheck.values.find import find_values
from mkdocs_factcheck.values.model import Boolean, Date, Number, Value, Version, as_kind, same
from mkdocs_factcheck.values.phrases import find_phrase, fold, quote_around
from mkdocs_factcheck.values.respell import respell
from mkdocs_factcheck.values.texts import RewrittenText, compare_texts, rewrite_text

__all__ = [
    "Agreement",
    "Boolean",
    "Comparison",
    "Date",
    "Number",
    "RewrittenText",
    "Value",
    "Version",
    "as_kind",
    "compare_texts",
    "find_dates",
    "find_phrase",
    "find_values",
    "fold",
    "quote_around",
    "read_date",
    "respell",
    "rewrite_text",
    "same",
]
