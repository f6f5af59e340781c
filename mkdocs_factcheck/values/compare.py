"""Compare a value that a page states with the value of its source."""

import re
from dataclasses import dataclass
from fractions import Fraction

from packaging.version import InvalidVersion
from packaging.version import Version as PackagingVersion

from mkdocs_factcheck.values.agreement import AGREES, DIFFERS, Comparison, agrees_if, differs, unknown, worst
from mkdocs_factcheck.values.labels import (
    compare_labels,
    compare_operators,
    compare_rates,
    compare_unit_words,
)
from mkdocs_factcheck.values.model import Date, Version
from mkdocs_factcheck.values.phrases import fold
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

# `14:30`, `14:30:05.2Z`, `14:30 +02:00`
_TIME_OF_DAY = re.compile(r"(\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?$")
_HALF_OF_DAY = re.compile(r" ?([apAP])\.?[mM]\b")
# Words that may precede a year that is the whole date. Any other word may be a month or a season.
_BEFORE_A_WHOLE_YEAR = re.compile(
    r"in|since|from|until|till|to|by|for|is|was|and|or|the|year|copyright|\w+ed|en|im|jahr|seit|depuis|desde|"
)


@dataclass(frozen=True, slots=True)
class Leeway:
    """A fact's options `kind`, `compare` and `tolerance`."""

    kind: str | None = None
    bound: str | None = None
    tolerance: str | None = None

    def allows_order(self, *, source_is_above: bool) -> bool:
        """Whether two values that are not equal are within the fact's bound."""
        return self.bound == ("at-least" if source_is_above else "at-most")


def compare_values(said: WholeValue, source: WholeValue, leeway: Leeway) -> Comparison:
    """Compare the two values, and all that is attached to them."""
    comparison = _compare_bare(said, source, leeway)
    if comparison.differs or isinstance(source, Switch | NoValue | DateValue):
        return comparison
    # With `kind`, the author has picked one value out of the source's words.
    if leeway.kind:
        return comparison
    return worst(comparison, compare_operators(said, source), compare_labels(said, source))


def _compare_bare(said: WholeValue, source: WholeValue, leeway: Leeway) -> Comparison:
    """Compare the values themselves, ignoring the operators and names around them."""
    match said, source:
        case Switch() as ours, Switch() as theirs:
            return agrees_if(ours.is_on == theirs.is_on)
        case NoValue(literal=our_literal), NoValue(literal=their_literal):
            return agrees_if(our_literal == their_literal or None in (our_literal, their_literal))
        case (Switch() as switch, Quantity() as digit) | (Quantity() as digit, Switch() as switch):
            if digit.text == str(int(switch.is_on)):
                return unknown(f"`{digit.text}` may or may not mean `{switch.text}`")
            return DIFFERS
        case Formula(), Formula():
            return agrees_if(_plain_formula(said) == _plain_formula(source))
    if leeway.kind == "date" or isinstance(said, DateValue) or isinstance(source, DateValue):
        return _compare_dates(said, source, leeway)
    if are_versions(said, source, leeway):
        return _compare_versions(said, source, leeway)
    if isinstance(said, Quantity) and isinstance(source, Quantity):
        return _compare_quantities(said, source, leeway)
    return DIFFERS


def _plain_formula(formula: WholeValue) -> str:
    """Return the text without leading zeros, and a time such as `9:30 pm` on the 24-hour clock."""
    text = fold(formula.text)
    hour, colon, rest = text.partition(":")
    half_of_day = _HALF_OF_DAY.match(formula.around.after)
    if colon and half_of_day:
        hours_before = 12 if half_of_day[1] in "pP" else 0
        text = f"{int(hour) % 12 + hours_before}:{rest}"
    return text.lstrip("0")


def are_versions(said: WholeValue, source: WholeValue, leeway: Leeway) -> bool:
    """Whether the two are compared as versions, for which `3.10` is above `3.9`."""
    if leeway.kind == "version" or isinstance(said, VersionValue) or isinstance(source, VersionValue):
        return True
    if leeway.kind or leeway.tolerance or not (isinstance(said, Quantity) and isinstance(source, Quantity)):
        return False
    if not (source.is_dotted and said.as_version and source.measure is None):
        return False
    if source.around.suggests_version or (said.around.suggests_version and not said.around.noun):
        return True
    # Nobody pads a decimal such as 3.1 with a zero, unless it has a unit or is below one.
    return any(value.is_dotted and value.amount > 1 and value.text.endswith("0") for value in (said, source))


def _compare_versions(said: WholeValue, source: WholeValue, leeway: Leeway) -> Comparison:
    ours, theirs = version_of(said), version_of(source)
    if ours is None or theirs is None:
        return DIFFERS
    # Four parts may be an address, and `10.0.0.0` is not `10`.
    if {len(ours.parts), len(theirs.parts)} in ({4, 1}, {4, 2}) and not (ours.is_open or theirs.is_open):
        return DIFFERS
    if not ours.matches(theirs):
        return agrees_if(leeway.allows_order(source_is_above=_release_order(theirs) > _release_order(ours)))
    # A page may leave out the build, which is not part of the release.
    if isinstance(said, VersionValue) and said.build:
        return agrees_if(isinstance(source, VersionValue) and source.build == said.build)
    return AGREES


def _release_order(version: Version) -> PackagingVersion:
    """Return a key that sorts as releases do. A stage such as `snapshot` comes before all others."""
    release = ".".join(map(str, version.parts))
    try:
        return PackagingVersion(release + version.suffix)
    except InvalidVersion:
        return PackagingVersion(f"{release}.dev0")


def _compare_dates(said: WholeValue, source: WholeValue, leeway: Leeway) -> Comparison:
    ours, theirs = date_of(said), date_of(source)
    if ours is None or theirs is None:
        return DIFFERS
    if not ours.matches(theirs):
        for date in (ours, theirs):
            if date.is_ambiguous:
                return differs(f"{date.text} is ambiguous: name the month, or write the year first")
        if ours.days is None or theirs.days is None:
            return DIFFERS
        return agrees_if(leeway.allows_order(source_is_above=theirs.days[0] > ours.days[0]))
    return worst(_compare_times_of_day(ours, theirs), _check_year(said), _check_year(source))


def _compare_times_of_day(ours: Date, theirs: Date) -> Comparison:
    our_time, their_time = _TIME_OF_DAY.search(ours.text), _TIME_OF_DAY.search(theirs.text)
    if not (our_time and their_time):
        return AGREES
    for our_part, their_part in zip(our_time.groups(), their_time.groups(), strict=True):
        if our_part and their_part and _plain_time(our_part) != _plain_time(their_part):
            return DIFFERS
    return AGREES


def _plain_time(part: str) -> str:
    return part.replace("Z", "+0000").replace(":", "")


def _check_year(value: WholeValue) -> Comparison:
    """Return UNKNOWN if a bare year follows a word that may be an unrecognized month or season."""
    if not isinstance(value, Quantity):
        return AGREES
    word = value.around.word_before or value.around.prefix
    if _BEFORE_A_WHOLE_YEAR.fullmatch(word.lower()) or re.fullmatch(r"\d{4}-", word):
        return AGREES
    words = " ".join(value.around.before.split()[-2:])
    return unknown(f"`{words}` before {value.text} is not understood as a date; write one as 2026-03-14")


def _compare_quantities(said: Quantity, source: Quantity, leeway: Leeway) -> Comparison:
    ambiguity = _ambiguous_point(said, source) or _ambiguous_point(source, said)
    if ambiguity:
        return differs(ambiguity)
    amounts = amounts_in_unit_of(said, source)
    is_close = any(_is_within_leeway(amount, source.amount, leeway) for amount in amounts)
    if not (is_close or said.number.is_same_mode(source.number)):
        return DIFFERS
    return worst(compare_rates(said, source), compare_unit_words(said, source))


def amounts_in_unit_of(said: Quantity, source: Quantity) -> list[Fraction]:
    """Return each amount that the stated value may be in the source's unit."""
    shared_scales = [scale for scale in said.sizes if scale in source.sizes]
    amounts = [said.amount * said.sizes[scale] / source.sizes[scale] for scale in shared_scales]
    if said.measure and source.measure:
        # Elsewhere that letter is for minutes.
        is_months = source.measure.name == "month" and source.unit is None and said.text.endswith("m")
        return [said.amount] if is_months else amounts
    if said.is_sum or source.is_sum:
        return amounts
    if said.measure and said.measure.name == "%":
        amounts.append(said.amount / 100)
    return [*amounts, said.amount]


def _is_within_leeway(said: Fraction, source: Fraction, leeway: Leeway) -> bool:
    margin = Fraction(0)
    if leeway.tolerance:
        margin = Fraction(leeway.tolerance.rstrip(" %"))
        if leeway.tolerance.endswith("%"):
            margin *= abs(source) / 100
    return abs(source - said) <= margin or leeway.allows_order(source_is_above=source > said)


def _ambiguous_point(value: Quantity, other: Quantity) -> str | None:
    """Return a reason if it matters whether the point in a figure such as `1.000` groups thousands."""
    written, other_written = value.number.text, other.number.text
    if not re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written):
        return None
    if written.replace(".", "") == other_written.replace(",", ""):
        return f"{written} is ambiguous: a point is read as a decimal point"
    if written == f"{other_written}.000" and not value.measure:
        return f"{written} is ambiguous: it may be read as thousands"
    return None
