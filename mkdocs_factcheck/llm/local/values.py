"""A claim's numbers, versions and dates must appear in its evidence, since a model takes 3.1 for 3.10."""

from collections.abc import Iterable

from mkdocs_factcheck.values import Boolean, Date, Value, as_kind, find_values, same

# The one part of a value that cannot be stated piece by piece.
_WHOLE = frozenset({"whole"})


def required_values(claim: str) -> list[Value]:
    """Return what the evidence has to state. `true` and `one` are more often plain words."""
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
    """Return the parts of a value that other values state. `April 9` under a dateline states a whole date."""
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
