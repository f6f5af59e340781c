"""Require a claim's numbers, versions and dates in its evidence, since a model confuses 3.1 and 3.10."""

from collections.abc import Iterable

from mkdocs_factcheck.values import Boolean, Date, Value, as_kind, find_values, same

# The single part of a value that cannot be split, unlike a date with its year, month and day.
_WHOLE = frozenset({"whole"})


def required_values(claim: str) -> list[Value]:
    """Return the values that evidence must state. `true` and `one` are skipped as ordinary words."""
    values = find_values(claim)
    return [value for value in values if not isinstance(value, Boolean) and value.text.lower() != "one"]


def without_values(claim: str) -> str:
    pieces = []
    position = 0
    for value in required_values(claim):
        pieces.append(claim[position : value.start])
        position = value.end
    return " ".join([*pieces, claim[position:]])


def missing_values(claim: str, quotes: Iterable[str]) -> list[str]:
    """Return the claim's values, as it writes them, that the quotes do not state in full."""
    stated: list[Value] = []
    for quote in quotes:
        stated += find_values(quote)
    return [value.text for value in required_values(claim) if _parts(value) != stated_parts(value, stated)]


def stated_parts(value: Value, stated: Iterable[Value]) -> frozenset[str]:
    """Return the parts of a value that the `stated` values confirm.

    A date's parts may come from several values, as with `April 9` under a dateline that has the year.
    """
    if not isinstance(value, Date) or value.is_ambiguous:
        is_stated = any(same(value, other) for other in stated)
        return _WHOLE if is_stated else frozenset()
    found: set[str] = set()
    for other in stated:
        date = as_kind(other, "date")
        if not isinstance(date, Date):
            continue
        # `2026` is the same as any day of that year, so a match counts only for what it spells out.
        if same(value, date):
            found |= _parts(date)
        elif value.year == date.year:
            found.add("year")
    return _parts(value) & found


def _parts(value: Value) -> frozenset[str]:
    if not isinstance(value, Date) or value.is_ambiguous:
        return _WHOLE
    fields = {"year": value.year, "month": value.month, "day": value.day}
    return frozenset(name for name, number in fields.items() if number)
