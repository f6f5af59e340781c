"""Units of time and of size, the only ones that are converted. Months and years vary too much for that."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from operator import attrgetter

from mkdocs_factcheck.values.model import Number, Unit, Value, end_with_unit
from mkdocs_factcheck.values.spelling import UNITS

_SECONDS = {"ns": "1e-9", "µs": "1e-6", "ms": "1e-3", "second": "1", "minute": "60", "hour": "3600"}
_TIMES = {name: Decimal(length) for name, length in (_SECONDS | {"day": "86400", "week": "604800"}).items()}
_PERIODS = (*_TIMES, "month", "year")
_PERIOD = "|".join(spelling for spelling, name in UNITS.items() if name in _PERIODS)
# "For a year" and "and a second" are no rates, so only a plural may stand before an article.
_RATE = re.compile(
    rf"(?i)(?:(?: \w++)?(?:(?:/| per )\w++)??(?: ?/ ?| per )|(?: \w+s)? (?:an?|each|every) )({_PERIOD})\b"
)


def _sizes(kilo: int, ending: str) -> dict[str, Decimal]:
    names = ("byte", *(prefix + ending for prefix in "kmgtp"))
    return {name: Decimal(kilo**power) for power, name in enumerate(names)}


# Some mean 1,024 bytes by a KB, but not those who also write KiB.
_SYSTEMS = (_TIMES, _sizes(1000, "b") | _sizes(1024, "ib"), _sizes(1024, "b"))
# Not `min`, `s` or `day`, which end many a name that holds no time.
_IN_NAME = (
    r"(?i)(?:micro|milli|nano)?seconds|secs?|ms|mins|minutes|hours|days|weeks|months|years|bytes|[kmgt]i?b"
)


def unit_in_name(name: str) -> str | None:
    """The unit that ends a name such as `RETENTION_DAYS`, `timeoutMs` or `limits.size-mb`."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    is_unit = words and re.fullmatch(_IN_NAME, words[-1]) and "per" not in map(str.lower, words)
    return words[-1] if is_unit else None


def counted_in(number: Number, unit: str, beside: Unit) -> Number:
    """The bare number with that unit, if it is another one that measures the same as the unit `beside`."""
    name = UNITS.get(unit.lower(), "")
    if name == beside.name or not any(name in kin and beside.name in kin for kin in (*_SYSTEMS, _PERIODS)):
        return number
    if (name, beside.text) == ("month", "m"):  # Elsewhere that letter is for minutes.
        return number
    is_word = name in ("second", "minute", "hour", "day", "week", "month", "year", "byte")
    sign = name if name in _TIMES else name.upper().replace("I", "i")
    text = name + "s" * (number.amount != 1) if is_word else sign
    return replace(number, unit=Unit(number.end, number.end, text, name))


def converted(number: Number, unit: Unit) -> list[Number]:
    """What the number may be in another unit."""
    own = number.unit.name if number.unit else unit.name
    systems = (system for system in _SYSTEMS if own != unit.name and own in system and unit.name in system)
    amounts = (number.amount * system[own] / system[unit.name] for system in systems)
    return [replace(number, figure=f"{amount:f}", scale=1, unit=unit) for amount in amounts]


def period_after(text: str, value: Value) -> Unit | None:
    """The period for which the value is a rate, as in `100 requests per minute`."""
    end = end_with_unit(value)
    rate = _RATE.match(text, end, end + 100)
    if rate and (name := UNITS.get(rate[1].lower())):
        return Unit(*rate.span(1), rate[1], name)
    return None


def whole_duration(text: str, values: Sequence[Value], last: Value) -> Number | None:
    """The sum of a duration in several units, such as `1 minute 30 seconds`, that ends in `last`."""
    total = None
    for index in reversed(range(bisect_left(values, last.start, key=attrgetter("start")))):
        if not (larger := _sum_of(text, values[index], total or last)):
            break
        total = larger
    return total


def _sum_of(text: str, first: Value, rest: Value) -> Number | None:
    if not (isinstance(first, Number) and isinstance(rest, Number) and first.unit and rest.unit):
        return None
    if text[first.unit.end : rest.start] not in (" ", " and ", ", ") or not converted(first, rest.unit):
        return None
    amount = converted(first, rest.unit)[0].amount
    is_sum = first.unit.name in _TIMES and amount > rest.amount
    return replace(rest, start=first.start, figure=f"{amount + rest.amount:f}", scale=1) if is_sum else None


def in_smaller_units(number: Number) -> list[Decimal]:
    """Its amounts in the units that code may count in: two weeks are 14, 336 and so on."""
    own = number.unit.name if number.unit else ""
    return [
        number.amount * system[own] / size
        for system in _SYSTEMS
        if own in system
        for size in system.values()
        if size * 2 < system[own]
    ]
