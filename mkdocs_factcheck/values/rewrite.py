"""Make a stated value say what its source says, and decide whether that edit is safe.

An edit is safe if there is no doubt about what the source means in the page's terms: the same kind of value,
a known unit, no other words that depend on it, and a result that agrees with the source.
"""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from mkdocs_factcheck.values.agreement import DIFFERS
from mkdocs_factcheck.values.compare import are_versions
from mkdocs_factcheck.values.context import changes_grammar, count_rising_ranges, is_explained, may_be_right
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.model import Number, Unit, Version
from mkdocs_factcheck.values.respell import in_case_of, ordinal_suffix, respell
from mkdocs_factcheck.values.scan import scan_values
from mkdocs_factcheck.values.units import SPELLED_OUT, Measure, measure_of
from mkdocs_factcheck.values.whole import (
    DateValue,
    Quantity,
    Switch,
    VersionValue,
    WholeValue,
    as_figure,
    date_of,
    version_of,
)

_SWITCH_PAIRS = (("true", "false"), ("yes", "no"), ("on", "off"), ("enabled", "disabled"))
# Bare numbers in code are far more often in these units than in others of the same scale.
_USUAL_UNITS = ("second", "ms", "byte")
_CONVERTED_SCALES = ("time", "calendar", "bytes", "bits")


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Changes to the text in which a value was found, in order."""

    replacements: tuple[Replacement, ...]
    is_safe: bool

    def applied_to(self, text: str, offset: int = 0) -> str:
        """Return the changed text. `offset` is where that text starts in the one that was scanned."""
        for start, end, new in reversed(self.replacements):
            text = text[: start - offset] + new + text[end - offset :]
        return text


def rewrite_value(said: WholeValue, expected: Expected, *, is_code: bool = False) -> Rewrite | None:
    """Return the edit that makes the value agree with the source, if one is known."""
    source = expected.value
    if source is None:
        return None
    rewrite = _propose(said, source, expected, is_code)
    if rewrite is None:
        return None
    # Make the edit in the text around the value, and read that again.
    before = said.around.before
    written = before + said.text + said.around.after
    edited = rewrite.applied_to(written, said.start - len(before))
    value = next((value for value in scan_values(edited) if value.end > len(before)), None)
    result = expected.compare_value(value) if value else DIFFERS
    if result.differs:
        return None
    # A bound such as "more than 2,000" is the author's to choose.
    is_safe = rewrite.is_safe and result.agrees and not expected.compare and not is_explained(said)
    return replace(rewrite, is_safe=is_safe and count_rising_ranges(edited) >= count_rising_ranges(written))


def _propose(said: WholeValue, source: WholeValue, expected: Expected, is_code: bool) -> Rewrite | None:
    if isinstance(said, Switch) and isinstance(source, Switch):
        return _rewrite_switch(said, source, is_code)
    if isinstance(said, DateValue) or isinstance(source, DateValue):
        return _rewrite_date(said, source)
    if are_versions(said, source, expected.leeway):
        return _rewrite_version(said, source)
    if isinstance(said, Quantity) and isinstance(source, Quantity):
        return _rewrite_quantity(said, source, is_code)
    return _replace_whole(said, source.text, is_safe=False)


def _replace_whole(said: WholeValue, new: str, *, is_safe: bool) -> Rewrite:
    return Rewrite((Replacement(said.start, said.end, new),), is_safe)


def _rewrite_switch(said: Switch, source: Switch, is_code: bool) -> Rewrite | None:
    for pair in _SWITCH_PAIRS:
        if said.text.lower() in pair:
            word = pair[0] if source.is_on else pair[1]
            # In prose, the rest of the sentence may depend on a word such as "enabled".
            return _replace_whole(said, in_case_of(said.text, word), is_safe=is_code or "true" in pair)
    return None


def _rewrite_date(said: WholeValue, source: WholeValue) -> Rewrite | None:
    old, new = date_of(said), date_of(source)
    if old is None or new is None or old.is_ambiguous or new.is_ambiguous:
        return None
    has_every_field = set(old.fields) <= set(new.fields)
    has_weekday = re.search(r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*,? $", said.around.before)
    # In "14. April 2026", the language is not English, though this month's name is the same.
    has_foreign_month = re.match(r"\d+\. [A-Za-z]", old.text) and old.month != new.month
    is_safe = has_every_field and not has_weekday and not has_foreign_month
    return Rewrite((Replacement(*said.core, respell(old, new)),), is_safe)


def _rewrite_version(said: WholeValue, source: WholeValue) -> Rewrite | None:
    old, new = version_of(said), version_of(source)
    if old is None or new is None:
        return None
    # An address has four parts.
    is_same_form = (len(old.parts) == 4) == (len(new.parts) == 4) and not new.is_open
    # Whether a page should name a pre-release is for its author to say.
    is_new_release = not new.suffix and not _is_same_series(old, new)
    # As from `rc1` to `rc2`.
    is_same_stage = re.fullmatch(r"(a|b|rc)\d+ \1\d+", f"{old.suffix} {new.suffix}") is not None
    has_build = isinstance(said, VersionValue) and bool(said.build)
    is_excluded = source.around.operator_sign in ("<", ">", "!=") and not said.around.operator_sign
    # There is a `python3.12`, but no `python3.12.1`.
    lengthens_word = said.around.prefix[-1:].isalpha() and len(new.parts) > len(old.parts)
    is_doubtful = has_build or is_excluded or lengthens_word or _is_repeated_in_name(said)
    are_certain = _is_certain_version(said) and _is_certain_version(source)
    is_safe = is_same_form and (is_new_release or is_same_stage) and are_certain and not is_doubtful
    return _replace_whole(said, respell(old, new), is_safe=is_safe)


def _is_same_series(old: Version, new: Version) -> bool:
    """Whether one version is a prefix of the other, as with `v2` and `2.4.1`. That may be on purpose."""
    length = min(len(old.parts), len(new.parts))
    return old.parts[:length] == new.parts[:length]


def _is_certain_version(value: WholeValue) -> bool:
    """Whether the value is surely a version. A bare integer is one only if the words around it say so."""
    if isinstance(value, Quantity) and not value.is_dotted:
        return value.around.suggests_version and not value.around.noun
    return True


def _is_repeated_in_name(said: WholeValue) -> bool:
    """Whether the same path or name has the value again, as in `v1.2.0/acme-1.2.0.zip`."""
    figure = said.text.lstrip("vV")
    return figure in said.around.prefix or figure in said.around.tail


def _rewrite_quantity(said: Quantity, source: Quantity, is_code: bool) -> Rewrite | None:
    if not said.is_plain or source.is_sum:
        return _replace_whole(said, source.text, is_safe=False)
    figure = respell(said.number, _as_number(source, is_code))
    if said.start < said.number.start and said.amount < 0 < said.number.amount:
        # The sign is a dash or a word, and may be mere punctuation.
        currency = said.unit.text if said.unit and said.unit.start < said.number.start else ""
        return Rewrite((Replacement(said.start, said.number.end, currency + figure),), is_safe=False)
    replacements = [Replacement(*said.core, figure)]
    if said.unit:
        unit = _unit_for(said, source)
        if unit is None:
            return None
        if unit != said.unit.text:
            replacements.append(Replacement(said.unit.start, said.unit.end, unit))
    elif said.end > said.number.end:
        if source.amount.denominator != 1:
            return None
        replacements.append(Replacement(said.number.end, said.end, ordinal_suffix(int(source.amount))))
    is_safe = _is_same_kind_of_number(said, source) and _is_unit_certain(said, source)
    needs_author = may_be_right(said, source) or changes_grammar(said, source)
    return Rewrite(tuple(sorted(replacements)), is_safe and not needs_author)


def _as_number(source: Quantity, is_code: bool) -> Number:
    """Return the source's amount as a number to respell. Code has no separators between digits."""
    number = source.number
    if number.is_decimal and (is_code or not source.is_plain or number.amount != source.amount):
        figure = as_figure(source.amount)
        return replace(number, text=figure, figure=figure, scale=1)
    return number


def _unit_for(said: Quantity, source: Quantity) -> str | None:
    """Return the unit to write after the new figure, in the page's style."""
    if said.unit is None or said.measure is None:
        return None
    measure = source.measure or said.measure
    singular = said.unit.text.removesuffix("s")
    # As in "a 5-minute window" and "a 5 second delay".
    is_singular = not said.unit.text.lower().endswith("s")
    is_adjective = "-" in said.text.lstrip("-") or (is_singular and said.amount != 1)
    ending = "" if source.amount == 1 or is_adjective else "s"
    if said.unit.text.lower().removesuffix("s") in SPELLED_OUT and measure.name in SPELLED_OUT:
        return in_case_of(said.unit.text, measure.name + ending)
    if measure == said.measure:
        return singular + ending if _is_inflected(said, said.unit) else said.unit.text
    if source.unit is None:
        return _symbol_of(measure)
    is_on_same_side = (said.unit.start < said.number.start) == (source.unit.start < source.number.start)
    return source.unit.text if is_on_same_side else None


def _is_inflected(said: Quantity, unit: Unit) -> bool:
    """Whether the unit is a word with a plural, as in "1 millisecond" and "5 mins", but not in "1 min"."""
    singular = unit.text.removesuffix("s")
    is_word = (
        singular.islower() and unit.start > said.number.end and (unit.text != singular or len(singular) > 4)
    )
    return is_word and measure_of(singular) == measure_of(f"{singular}s") == said.measure


def _symbol_of(measure: Measure) -> str:
    if measure.scale == "time":
        return measure.name[0] if measure.name in SPELLED_OUT else measure.name
    if measure.scale == "bytes" and measure.name != "byte":
        return measure.name.upper().replace("I", "i")
    return measure.name


def _is_same_kind_of_number(said: Quantity, source: Quantity) -> bool:
    """Whether the source's number can replace the page's without changing how it is read.

    It cannot for another base, a spelled "one", or a figure that may be a version or two numbers.
    """
    if said.number.is_decimal != source.number.is_decimal:
        return False
    if said.number.text.lower() == "one" and not said.unit:
        return False
    if source.amount < 0 < said.amount and (said.around.prefix or said.start < said.number.start):
        return False
    is_fractional = said.amount.denominator != 1 or said.is_dotted
    if is_fractional and not said.unit and re.fullmatch(r"\d+", source.text):
        return False
    # "In 2 500 cases" may be two numbers.
    if said.number.text.endswith(f" {source.number.text}"):
        return False
    # `0600` is octal, and a source's plain number may not be.
    if re.fullmatch(r"0\d{3}", said.text) and not source.text.startswith("0"):
        return False
    return not (source.sizes and not source.measure and source.sizes != said.sizes and said.number.scale == 1)


def _is_unit_certain(said: Quantity, source: Quantity) -> bool:
    """Whether the page and the source are known to count in the same unit, or the edit changes the unit."""
    if said.measure is None:
        # The page's unit may be given elsewhere, as in a column's title.
        return source.unit is None and source.is_plain
    if source.measure is None:
        return _fits_bare_number(said, said.measure, source.amount)
    if said.measure == source.measure:
        return True
    if said.unit is None or (source.unit is None and source.is_plain):
        return False
    is_converted = said.measure.scale == source.measure.scale and said.measure.scale in _CONVERTED_SCALES
    return is_converted and _has_same_style(said, source)


def _has_same_style(said: Quantity, source: Quantity) -> bool:
    """Whether the source's unit fits the page's spacing: `30s` cannot become `2minutes`."""
    if said.unit is None or source.unit is None or said.unit.start != said.number.end:
        return True
    return source.unit.start == source.number.end or said.unit.text.isupper()


def _fits_bare_number(said: Quantity, measure: Measure, amount: Fraction) -> bool:
    """Whether a source with no unit is near enough to the page's figure to be in the page's unit."""
    smaller, larger = sorted((abs(said.amount), abs(amount)))
    if smaller == 0:
        return True
    # The source may be a fraction, where 1 is 100%.
    if amount < 1 <= said.amount or (measure.name == "%" and amount == 1):
        return False
    if measure.scale in _CONVERTED_SCALES and measure.name not in _USUAL_UNITS:
        return larger / smaller <= 2
    return larger / smaller <= 10
