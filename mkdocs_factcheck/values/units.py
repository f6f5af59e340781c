"""Units of time and of size, the only ones that are converted. Months and years vary too much for that."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from ..patterns import lazy
from .model import Number, Unit, Value
from .spelling import UNITS

_SECONDS = {"ns": "1e-9", "µs": "1e-6", "ms": "1e-3", "second": "1", "minute": "60", "hour": "3600"}
_TIMES = {name: Decimal(length) for name, length in (_SECONDS | {"day": "86400", "week": "604800"}).items()}
_PERIODS = (*_TIMES, "month", "year")
_PERIOD = "|".join(spelling for spelling, name in UNITS.items() if name in _PERIODS)
_RATE = lazy(rf"(?i)(?:[ /]?[^\W\d]++){{0,3}}?(?: ?/ ?| (?:per|an?|each|every) )({_PERIOD})\b")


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
    rate = _RATE.match(text, value.end, value.end + 100)
    if rate and (name := UNITS.get(rate[1].lower())):
        return Unit(*rate.span(1), rate[1], name)
    return None


def with_durations_joined(text: str, values: Iterable[Value]) -> list[Value]:
    """`1 minute 30 seconds` is one value, which counts in the unit at its end."""
    joined: list[Value] = []
    for value in values:
        if joined and (duration := _sum_of(text, joined[-1], value)):
            joined[-1] = duration
        else:
            joined.append(value)
    return joined


def _sum_of(text: str, first: Value, rest: Value) -> Number | None:
    if not (isinstance(first, Number) and isinstance(rest, Number) and first.unit and rest.unit):
        return None
    is_larger = _TIMES.get(first.unit.name, 0) > _TIMES.get(rest.unit.name, math.inf)
    if not is_larger or text[first.unit.end : rest.start] != " ":
        return None
    total = converted(first, rest.unit)[0].amount + rest.amount
    return Number(first.start, rest.end, text[first.start : rest.end], f"{total:f}", unit=rest.unit)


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
