"""Durations in several parts: `1h30m`, `PT30S`, `timedelta(minutes=5)`, `1 hour and 30 minutes`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from mkdocs_factcheck.values.surroundings import Surroundings
from mkdocs_factcheck.values.units import MEASURES, SECONDS, Measure, measure_of
from mkdocs_factcheck.values.whole import Quantity, WholeValue

DurationPart = tuple[Fraction, Measure]

_FIGURE = r"\d{1,20}(?:\.\d{1,20})?"
_GO_UNIT = r"ns|us|µs|ms|s|m|h|d|w"
_KEYWORD = rf"(?:weeks|days|hours|minutes|seconds|milliseconds|microseconds)={_FIGURE}"

GO_DURATION = rf"(?:{_FIGURE}(?:{_GO_UNIT})){{2,7}}"
ISO_DURATION = rf"P(?=T?\d)(?:{_FIGURE}[YMWD]){{0,4}}(?:T(?:{_FIGURE}[HMS]){{1,3}})?"
TIMEDELTA = rf"(?:\w+\.)?timedelta\({_KEYWORD}(?:,[ ]?{_KEYWORD}){{0,6}}\)"

_ISO_DATE_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_ISO_TIME_UNITS = {"H": "hour", "M": "minute", "S": "second"}


def read_duration(text: str) -> list[DurationPart]:
    """Return the parts of a text that one of the three patterns above has matched."""
    if "timedelta" in text:
        named = [(figure, unit) for unit, figure in re.findall(rf"(\w+)=({_FIGURE})", text)]
    elif text.startswith("P"):
        date_part, _, time_part = text.partition("T")
        named = _iso_parts(date_part, _ISO_DATE_UNITS) + _iso_parts(time_part, _ISO_TIME_UNITS)
    else:
        named = re.findall(rf"({_FIGURE})({_GO_UNIT})", text)
    parts = []
    for figure, unit in named:
        measure = measure_of(unit, touches_number=True)
        if measure:
            parts.append((Fraction(figure), MEASURES[measure.name]))
    return [part for part in parts if part[0]] or parts[-1:]


def _iso_parts(text: str, units: dict[str, str]) -> list[tuple[str, str]]:
    return [(figure, units[letter]) for figure, letter in re.findall(rf"({_FIGURE})([A-Z])", text)]


def total_of(parts: Sequence[DurationPart]) -> DurationPart | None:
    """Add up the parts in the unit of the last one. Months and days cannot be added."""
    last = parts[-1][1]
    if any(measure.scale != last.scale for _, measure in parts):
        return None
    total = sum(amount * measure.sizes[last.scale] for amount, measure in parts)
    return total / last.sizes[last.scale], last


def join_durations(text: str, values: Sequence[WholeValue]) -> list[WholeValue]:
    """Return the values with neighbours such as `1 hour` and `30 minutes` merged."""
    joined: list[WholeValue] = []
    for value in values:
        total = _sum_of(text, joined[-1], value) if joined else None
        if total:
            joined[-1] = total
        else:
            joined.append(value)
    return joined


def _sum_of(text: str, first: WholeValue, second: WholeValue) -> Quantity | None:
    if not (isinstance(first, Quantity) and isinstance(second, Quantity)):
        return None
    if not (first.measure and second.measure and {first.measure.name, second.measure.name} <= SECONDS.keys()):
        return None
    joint = text[first.end : second.start]
    if joint not in (" ", " and ", ", ", ", and "):
        return None
    # "1 minute, 30 seconds or 2 hours" is a list, and "5 days 8 hours a day" ends in a rate.
    if second.around.rate.period or (joint == ", " and re.match(r",? or \d", second.around.after)):
        return None
    ratio = SECONDS[first.measure.name] / SECONDS[second.measure.name]
    if ratio <= 1 or not 0 <= second.amount < ratio:
        return None
    return replace(
        second,
        start=first.start,
        text=text[first.start : second.end],
        around=Surroundings.of(text, first.start, second.end),
        amount=first.amount * ratio + second.amount,
        is_sum=True,
        is_plain=False,
    )
