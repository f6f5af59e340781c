"""A claim's numbers, versions and dates must stand in its evidence, since a model takes 3.1 for 3.10."""

from collections.abc import Iterable

from mkdocs_factcheck.values import Boolean, Date, Value, as_kind, find_values, same

_WHOLE = frozenset({"whole"})


def required(claim: str) -> list[Value]:
    """What the evidence has to state. `true` and `one` are more often words, and are left to the model."""
    values = find_values(claim)
    return [value for value in values if not isinstance(value, Boolean) and value.text.lower() != "one"]


def without_values(claim: str) -> str:
    edges = [0, *(edge for value in required(claim) for edge in (value.start, value.end)), len(claim)]
    return " ".join(claim[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def missing(claim: str, quotes: Iterable[str]) -> list[str]:
    """The claim's values, as it writes them, that the quotes do not state."""
    stated = [value for quote in quotes for value in find_values(quote)]
    return [value.text for value in required(claim) if _parts(value) - stated_parts(value, stated)]


def stated_parts(value: Value, stated: Iterable[Value]) -> frozenset[str]:
    """A date may be stated in parts, as by `April 9` under a dateline. Any other value is one whole."""
    wanted = _parts(value)
    if not isinstance(value, Date) or value.is_ambiguous:
        return wanted if any(same(value, other) for other in stated) else frozenset()
    found: set[str] = set()
    for other in stated:
        if isinstance(date := as_kind(other, "date"), Date):
            # `same` lets `2026` pass for any day of that year, so a match counts for what it spells out.
            if same(value, date):
                found |= _parts(date)
            elif value.year == date.year:
                found.add("year")
    return wanted & found


def _parts(value: Value) -> frozenset[str]:
    if isinstance(value, Date) and not value.is_ambiguous:
        return frozenset(field for field in ("year", "month", "day") if getattr(value, field))
    return _WHOLE
