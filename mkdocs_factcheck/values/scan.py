"""Find the whole values in a text.

`find_values` reads figures in their many spellings. This adds signs, units and composite values.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from operator import attrgetter
from typing import TypedDict

from mkdocs_factcheck.values import durations
from mkdocs_factcheck.values.find import find_values, normalize_stage
from mkdocs_factcheck.values.model import Date, Number, Unit, Value, Version
from mkdocs_factcheck.values.spelling import LETTER, narrow
from mkdocs_factcheck.values.surroundings import Surroundings
from mkdocs_factcheck.values.units import MEASURES, Measure, measure_of
from mkdocs_factcheck.values.whole import (
    DateValue,
    Formula,
    NoValue,
    Quantity,
    Switch,
    VersionValue,
    WholeValue,
    as_figure,
)

_STAGE_WORD = r"alpha|beta|rc|dev|post|preview|pre|snapshot|nightly|canary|next"
_STAGE = rf"(?i: [-.]?(?:{_STAGE_WORD})(?:[-.]?\d{{1,14}})? | [-.]?[abm]\d{{1,9}} )"
_RELEASE = r"\d{1,14}(?:\.\d{1,14}){1,5}"
VERSION_WITH_STAGE = rf"[vV]?{_RELEASE}(?:{_STAGE}){{1,3}}"

# Values whose figures would each be read alone, and wrongly.
_COMPOSITE = re.compile(
    rf"""
    (?<!\d)(?<!\d\.) (?:
        (?<!{LETTER}) (?P<duration>
            {durations.GO_DURATION} | {durations.ISO_DURATION} | {durations.TIMEDELTA} )
      | (?P<version> (?:(?<!{LETTER})[vV])? (?P<release>{_RELEASE})
            (?P<stage> (?:{_STAGE}){{1,3}} | (?<=\.\d\.\d)[a-wyz] | (?=\+\w) )
            (?:\+(?P<build>\w+(?:\.\w+)*))? )
      | (?<!{LETTER}) (?:
            (?P<power> \d{{1,3}} (?: (?:\^|\*\*)\d\d? | [⁰¹²³⁴-⁹]{{1,2}} ) )
          | (?P<shift> \d{{1,4}} [ ]?<<[ ]? \d\d? )
          | (?P<product> \d{{1,12}} (?:[ ]?\*[ ]?\d{{1,12}}){{1,6}} )
          | (?<![/:]) (?P<formula>
                \d\d?/\d\d?(?:/\d\d)? | \d\d?:\d\d(?::\d\d)? | [1-9]\d{{0,9}}[x×]\d{{1,9}}
              | 0,\d{{3,20}} | \d{{1,9}}(?:[万萬億亿千]\d{{1,9}}){{1,3}} )
        )
    ) (?!{LETTER}|\.\d)
    """,
    re.VERBOSE,
)
# As in "not yet enabled" and "not turned on".
_AFTER_NEGATION = "(?:(?:yet|currently|normally|usually|automatically|turned|switched)[ ]){0,2}"
_WORD = re.compile(
    rf"""
    (?<!{LETTER})(?<![-./]) (?:
        (?P<negation> (?: (?:not|never|no[ ]longer)[ ] | (?<=n't[ ]) ) {_AFTER_NEGATION} )?
            (?: (?P<on>true|yes|on|enabled) | (?P<off>false|no|off|disabled) )
            (?![ ](?:default|value)\b)
      | (?P<null>null|nil|(?-i:None))
      | (?P<unset>none|unset|not[ ]set|undefined|blank|no[ ](?:default|value)|empty(?:[ ](?:string|list))?)
      | (?P<empty>""|''|\[\]|\{{\}})
    ) (?![-./]?{LETTER})
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
# A dash that follows a figure, a letter or another dash is a range, a hyphen or a flag.
_MINUS = re.compile(rf"(?:(?<!{LETTER})(?<![-%)/.])[-–]|\bminus )$")
_UNIT_WORD = re.compile(rf"[ -]?([A-Za-zµ]{{2,12}}|‰)(?!{LETTER})")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
RANGE_JOINTS = ("-", "–", " - ", " – ", " to ", " through ")


class _Place(TypedDict):
    start: int
    end: int
    text: str
    around: Surroundings


def scan_values(text: str) -> list[WholeValue]:
    """Return every whole value of the text, in order."""
    plain = narrow(text)
    simple = [value for value in find_values(text) if value.kind != "boolean"]
    dates = [value for value in simple if isinstance(value, Date)]
    others = [value for value in simple if not isinstance(value, Date)]
    # Where two readings overlap, the one that is listed first wins.
    readings = [
        *(_as_whole_value(text, plain, date) for date in dates),
        *(_read_composite(text, plain, match) for match in _COMPOSITE.finditer(plain)),
        *(_as_whole_value(text, plain, value) for value in others),
        *(_read_word(text, plain, match) for match in _WORD.finditer(plain)),
    ]
    values = sorted(_without_overlaps(readings, len(text)), key=attrgetter("start"))
    return _share_units_in_ranges(plain, durations.join_durations(plain, values))


def _without_overlaps(values: list[WholeValue], length: int) -> Iterator[WholeValue]:
    """Yield the values that do not overlap an earlier one."""
    taken = bytearray(length)
    for value in values:
        start, end = value.core
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            yield value


def _place(text: str, plain: str, start: int, end: int) -> _Place:
    return _Place(start=start, end=end, text=text[start:end], around=Surroundings.of(plain, start, end))


def _as_whole_value(text: str, plain: str, value: Value) -> WholeValue:
    """Convert a result of `find_values` to a whole value."""
    if isinstance(value, Number):
        return _read_quantity(text, plain, value)
    place = _place(text, plain, value.start, value.end)
    if isinstance(value, Version):
        return VersionValue(**place, version=value)
    if isinstance(value, Date):
        return DateValue(**place, date=value)
    return Switch(**place, is_on=value.truth)


def _read_quantity(text: str, plain: str, number: Number) -> Quantity:
    unit, measure = _read_unit(plain, number)
    start, end = number.start, number.end
    if unit:
        start, end = min(start, unit.start), max(end, unit.end)
    elif _ORDINAL_ENDING.match(plain, end):
        end += 2
    amount = Fraction(number.figure) * number.scale
    minus = _MINUS.search(plain, max(start - len("minus "), 0), start)
    if minus and amount > 0:
        start, amount = minus.start(), -amount
    period = "second" if measure and measure.name.endswith("bps") else None
    place = _place(text, plain, start, end)
    return Quantity(**place, number=number, amount=amount, measure=measure, unit=unit, period=period)


def _read_unit(plain: str, number: Number) -> tuple[Unit | None, Measure | None]:
    """Return the number's unit as written, and what it measures, if it is a known unit."""
    unit = number.unit
    if unit is None:
        word = _UNIT_WORD.match(plain, number.end)
        if not word:
            return None, None
        unit = Unit(word.start(1), word.end(1), word[1], word[1].lower())
    measure = measure_of(narrow(unit.text), touches_number=unit.start == number.end)
    return (unit, measure) if measure else (None, None)


def _read_composite(text: str, plain: str, match: re.Match[str]) -> WholeValue:
    place = _place(text, plain, *match.span())
    if match["version"]:
        parts = tuple(map(int, match["release"].split(".")))
        written = place["text"].partition("+")[0]
        version = Version(match.start(), match.end(), written, parts, normalize_stage(match["stage"]))
        return VersionValue(**place, version=version, build=match["build"] or "")
    if match["duration"]:
        pieces = durations.read_duration(match[0])
        total = durations.total_of(pieces)
        if total is None:
            return Formula(**place)
        return replace(_computed(place, total[0]), measure=total[1], is_sum=len(pieces) > 1)
    if match["formula"]:
        return Formula(**place)
    quantity = _computed(place, Fraction(_evaluate(match)))
    unit, measure = _read_unit(plain, quantity.number)
    if unit is None:
        return quantity
    return replace(quantity, **_place(text, plain, quantity.start, unit.end), unit=unit, measure=measure)


def _evaluate(match: re.Match[str]) -> int:
    figures = [int(figure.translate(_SUPERSCRIPTS)) for figure in re.findall(r"\d+|[⁰¹²³⁴-⁹]+", match[0])]
    if match["power"]:
        return int(figures[0] ** figures[1])
    if match["shift"]:
        return figures[0] << figures[1]
    return math.prod(figures)


def _computed(place: _Place, amount: Fraction) -> Quantity:
    number = Number(place["start"], place["end"], place["text"], as_figure(amount))
    return Quantity(**place, number=number, amount=amount, is_plain=False)


def _read_word(text: str, plain: str, match: re.Match[str]) -> WholeValue:
    place = _place(text, plain, *match.span())
    if match["on"] or match["off"]:
        is_negated = match["negation"] is not None
        return Switch(**place, is_on=bool(match["on"]) != is_negated)
    if match["unset"]:
        return NoValue(**place, literal=None)
    return NoValue(**place, literal="null" if match["null"] else match[0].replace("'", '"'))


def _share_units_in_ranges(plain: str, values: list[WholeValue]) -> list[WholeValue]:
    """Give the `10` of `10 to 20 GB` the unit of the range's end."""
    for index in range(len(values) - 1):
        low, high = values[index], values[index + 1]
        if not (isinstance(low, Quantity) and isinstance(high, Quantity)):
            continue
        if high.measure and not low.measure and plain[low.end : high.start] in RANGE_JOINTS:
            values[index] = replace(low, measure=MEASURES[high.measure.name])
    return values
