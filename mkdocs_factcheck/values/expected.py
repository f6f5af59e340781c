"""What a source says, in the form in which pages are compared with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from mkdocs_factcheck.values.agreement import AGREES, DIFFERS, Comparison, agrees_if, unknown, worst
from mkdocs_factcheck.values.compare import Leeway, compare_values
from mkdocs_factcheck.values.lists import compare_items, read_list, split_items
from mkdocs_factcheck.values.phrases import plain_text, unquote
from mkdocs_factcheck.values.scan import scan_values
from mkdocs_factcheck.values.units import measure_of, period_in_name, unit_in_name
from mkdocs_factcheck.values.whole import (
    DateValue,
    Formula,
    NoValue,
    Quantity,
    Switch,
    WholeValue,
    date_of,
    version_of,
)

# A class such as `Timeout(5.0)` holds its argument. What a function such as `round(2.6)` returns is unknown.
_FUNCTION_CALL = re.compile(r"(?:\w+\.)*(?!(?:float|int|str|timedelta)\()([a-z_]\w*)\(.*\)")


@dataclass(frozen=True)
class Expected:
    """A source's text, with the options of its fact.

    Attributes:
        unit: The unit of a bare number.
        name: What the source calls the value. It may end in a unit, as `KEEP_SECONDS` does.
        listed: The items, where the source is known to be a list.
        is_set: Whether the order of the items is irrelevant.
    """

    text: str
    kind: str | None = None
    compare: str | None = None
    tolerance: str | None = None
    unit: str | None = None
    name: str = ""
    listed: tuple[str, ...] | None = None
    is_set: bool = False

    @property
    def leeway(self) -> Leeway:
        return Leeway(self.kind, self.compare, self.tolerance)

    @cached_property
    def items(self) -> tuple[str, ...] | None:
        """The items, if the source is a list that is not empty."""
        if self.kind:
            return None
        if self.listed is None and len(self._figures) == 1 and isinstance(self._figures[0], DateValue):
            return None
        return self.listed or read_list(self.text)

    @cached_property
    def value(self) -> WholeValue | None:
        """The one value in the text. Without one, the source is a list or plain text."""
        if self.items or self.kind == "text":
            return None
        if self.kind:
            fitting = [value for value in self._figures if _has_kind(value, self.kind)]
            return self._with_implied_unit(fitting[0]) if len(fitting) == 1 else None
        whole = read_whole(self.text)
        if isinstance(whole, Switch | NoValue):
            return whole
        if len(self._figures) != 1 or _is_part_of_text(self._figures[0]):
            return None
        return self._with_implied_unit(self._figures[0])

    @property
    def has_several_values(self) -> bool:
        return len(self._figures) > 1

    @cached_property
    def _figures(self) -> list[WholeValue]:
        return [value for value in scan_values(self.text) if not isinstance(value, Switch | NoValue)]

    def _with_implied_unit(self, value: WholeValue) -> WholeValue:
        if not isinstance(value, Quantity):
            return value
        value = replace(value, period=value.period or period_in_name(self.name))
        if value.sizes:
            return value
        measure = measure_of(self.unit, touches_number=True) if self.unit else unit_in_name(self.name)
        return replace(value, measure=measure)

    def compare_value(self, said: WholeValue) -> Comparison:
        """Compare one value of a page with the source."""
        if self.value is None:
            return self.compare_text(said.text)
        comparison = compare_values(said, self.value, self.leeway)
        call = _FUNCTION_CALL.fullmatch(self.text)
        if call and not self.kind:
            return worst(comparison, unknown(f"the call of `{call[1]}` in the source is not evaluated"))
        return comparison

    def compare_text(self, said: str) -> Comparison:
        """Compare a text that is one value from end to end, such as a code span, with the source."""
        if self.items:
            return self.compare_list(split_items(said))
        if plain_text(said) == plain_text(self.text):
            return AGREES
        if self.value is None:
            return agrees_if(_are_same_specifiers(unquote(said), self.text))
        value = read_whole(said)
        return self.compare_value(value) if value else DIFFERS

    def compare_list(self, said: Sequence[str]) -> Comparison:
        return compare_items(said, self.items or (self.text,), as_set=self.is_set)

    def equals(self, other: str) -> bool:
        """Whether another reading, such as a baseline, agrees with the source as a page would have to."""
        if _without_grouping(other) == _without_grouping(self.text):
            return True
        said = Expected(other, self.kind).value
        if said is None or self.value is None:
            return self.compare_text(other).agrees
        return self.compare_value(said).agrees and not self.has_other_words(other)

    def has_other_words(self, other: str) -> bool:
        """Whether each text has a word beside its value that the other lacks: `a month`, and `a year`."""
        ours, theirs = label_words(self.text), label_words(other)
        return not self.kind and bool(ours - theirs and theirs - ours)

    def outdated_words(self, old: str, said: str) -> list[str]:
        """Return the words of an older reading that a page still has, unless it also has their successors."""
        ours, theirs, stated = label_words(self.text), label_words(old), label_words(said)
        if self.has_other_words(old) and stated.isdisjoint(ours - theirs):
            return sorted(stated & (theirs - ours))
        return []


def read_whole(text: str) -> WholeValue | None:
    """Return the value that fills a text, apart from quotes and an operator."""
    bare = unquote(text) or '""'
    values = scan_values(bare)
    if len(values) != 1:
        return None
    [value] = values
    if value.around.before.strip("<>=!~^≥≤+ ") or value.around.after.strip("+ "):
        return None
    return value


def label_words(text: str) -> set[str]:
    """Return the words of a text outside its figures, with units normalized."""
    characters = list(text)
    for value in scan_values(text):
        if not isinstance(value, Switch | NoValue):
            characters[value.start : value.end] = " " * len(value.text)
    words = set()
    for word in re.findall(r"[^\W\d_]{2,}", "".join(characters).lower()):
        measure = measure_of(word)
        words.add(measure.name if measure else word)
    return words


def _has_kind(value: WholeValue, kind: str) -> bool:
    if kind == "version":
        return version_of(value) is not None
    if kind == "date":
        return date_of(value) is not None
    return value.kind == kind


def _is_part_of_text(value: WholeValue) -> bool:
    """Whether the figure is only part of a longer text, as in `us-east-1`, `one-click` or `10 * * * *`."""
    rest = f"{value.around.before} {value.around.after}"
    if isinstance(value, DateValue):
        return False
    if isinstance(value, Formula) or (isinstance(value, Quantity) and value.text[0].isalpha()):
        is_spelled = isinstance(value, Formula) or not any(map(str.isdigit, value.text))
        if is_spelled and re.search(r"\w", rest):
            return True
    if re.search(r"[^\W\d][-_/]$", value.around.before) and "." not in value.text:
        return True
    return re.search(r"\*[ /]|[ /]\*|[{}|\\]", rest) is not None


def _are_same_specifiers(one: str, other: str) -> bool:
    try:
        return bool(one.strip(", ")) and SpecifierSet(one) == SpecifierSet(other)
    except InvalidSpecifier:
        return False


def _without_grouping(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3})", "", plain_text(text))
