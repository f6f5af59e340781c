"""Decide which of a page's values are of the same kind as a fact's value."""

import re

from mkdocs_factcheck.facts.citations.regions import TextRegion
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.whole import (
    DateValue,
    Formula,
    NoValue,
    Quantity,
    Switch,
    VersionValue,
    WholeValue,
    date_of,
    version_of,
)

_NAME_STEM = re.compile(r"[A-Za-z][-/_]$")


def is_of_kind(region: TextRegion, value: WholeValue, expected: Expected) -> bool:
    """Whether the value is plainly of the fact's kind: `Node 22` is a version, and `22 steps` is not."""
    source = expected.value
    if source is None:
        return False
    if isinstance(source, Switch | NoValue):
        return value.kind == source.kind and _is_meant_as_value(region, value)
    if expected.kind == "date" or isinstance(source, DateValue):
        return _is_date(value)
    if expected.kind == "version" or isinstance(source, VersionValue):
        return _is_version(value, source)
    if not isinstance(source, Quantity):
        return value.kind == source.kind
    if source.as_version and source.around.operator_sign and not source.measure:
        return _is_version(value, source)
    if isinstance(value, VersionValue):
        return not expected.kind and (source.is_dotted or value.version.is_open)
    if not isinstance(value, Quantity) or (is_number_in_name(value) and not source.around.is_in_name):
        return False
    # A `0xCAFE` beside a size is not that size. A file's mode is written in any digits.
    is_mode = source.text.startswith("0o") and len(value.text) >= 3
    is_same_base = value.number.is_decimal == source.number.is_decimal
    return is_same_base or is_mode or expected.compare_value(value).agrees


def could_be_of_kind(value: WholeValue, expected: Expected) -> bool:
    """Whether the value can be read as the fact's kind. This is a looser test than `is_of_kind`."""
    source = expected.value
    if source is None:
        return False
    if isinstance(source, Switch | NoValue):
        return value.kind == source.kind
    if expected.kind == "date" or isinstance(source, DateValue):
        return date_of(value) is not None
    if expected.kind == "version" or isinstance(source, VersionValue):
        return version_of(value) is not None
    return not isinstance(value, Switch | NoValue)


def is_number_in_name(value: WholeValue) -> bool:
    """Whether the value is the number in a name, such as `HTTP/2` or `UTF-8`."""
    return value.text.isdigit() and _NAME_STEM.search(value.around.before) is not None


def _is_meant_as_value(region: TextRegion, value: WholeValue) -> bool:
    """Whether a word such as "on", "no" or "empty" is used as a value, and not as ordinary prose."""
    if value.text.lower() in ("true", "false", "null") or value.around.after.startswith(" by default"):
        return True
    return region.is_code_at(value.start)


def _is_date(value: WholeValue) -> bool:
    if isinstance(value, Formula):
        return value.text.count("/") == 2
    return not isinstance(value, Quantity) and date_of(value) is not None


def _is_version(value: WholeValue, source: WholeValue) -> bool:
    ours, theirs = version_of(value), version_of(source)
    if ours is None or theirs is None:
        return False
    if isinstance(value, Quantity) and not value.is_dotted:
        is_counted = bool(value.around.noun) or is_number_in_name(value)
        return value.around.suggests_version and not is_counted
    # Four parts are more likely an address.
    return len(ours.parts) != 4 or len(theirs.parts) == 4
