"""What a source says, as something to hold a page against."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from mkdocs_factcheck.values.find import find_values, without_values
from mkdocs_factcheck.values.model import Boolean, Date, Number, Unit, Value, Version, as_kind, same
from mkdocs_factcheck.values.old_units import converted, counted_in, period_after
from mkdocs_factcheck.values.phrases import find_phrase, fold
from mkdocs_factcheck.values.series import Series
from mkdocs_factcheck.values.spelling import UNITS

_Fits = Callable[[Value], bool]


@dataclass(frozen=True)
class Expected:
    """`kind`, `compare` and `tolerance` are the fact's options. `unit` is what a bare number counts in."""

    text: str
    kind: str | None = None
    compare: str | None = None
    tolerance: str | None = None
    unit: str | None = None

    @cached_property
    def value(self) -> Value | None:
        """The one number, version, date or boolean in the text. Without one, the fact is plain text."""
        values = find_values(self.text)
        if self.kind:
            values = [value for each in values if (value := as_kind(each, self.kind))]
            return values[0] if len(values) == 1 else None
        if len(values) != 1 or self.series:
            return None
        [value] = values
        before, after = self.text[: value.start], self.text[value.end :]
        if isinstance(value, Number) and value.unit and value.unit.start > value.start:
            after = self.text[value.unit.end :]
        if isinstance(value, Boolean) or (isinstance(value, Number) and value.text[0].isalpha()):
            return None if re.search(r"\w", before + after) else value
        # The number in `us-east-1` or `/api/v2` is part of a name.
        if re.search(r"[^\W\d][-_/]$", before) and not isinstance(value, Date) and "." not in value.text:
            return None
        if re.search(r"(?:[<>=~]=|[~^]) ?$", before) and isinstance(value, Number) and not value.is_measure:
            return value.as_version() if "." in value.text else value
        return value

    @cached_property
    def series(self) -> Series | None:
        return Series.read(self.text)

    @cached_property
    def has_several_values(self) -> bool:
        return len(find_values(self.text)) > 1

    def candidates(self) -> tuple[_Fits, ...]:
        """Which of a page's values a marker may cite: those that pass the first test that any passes."""
        match self.value:
            case Version():
                return _looks_like_version, lambda each: as_kind(each, "version") is not None
            case Date():
                return _is(Date), lambda each: as_kind(each, "date") is not None
            case Number() as number if _looks_like_version(number) and not self.kind:
                return (_is(Number, Version),)
            case Number():
                return self._is_like_the_number, _is(Number), _is(Version, Date)
        return (_is(Boolean),)

    def _is_like_the_number(self, said: Value) -> bool:
        """A `0xCAFE` beside a size is not that size. A file's mode is written in any digits."""
        if not (isinstance(said, Number) and isinstance(self.value, Number)):
            return False
        is_mode = self.value.text.startswith("0o") and len(said.text) >= 3
        return is_mode or said.is_decimal == self.value.is_decimal or self.accepts(said)

    def accepts(self, said: Value) -> bool:
        """Whether a page that says this agrees with the source."""
        if (source := self.value_beside(said)) is None:
            return False
        match source, said:
            case Number(unit=Unit() as unit), Number() as number if readings := converted(number, unit):
                return any(self._agree(source, each) for each in readings)
        return self._agree(source, said)

    def value_beside(self, said: Value) -> Value | None:
        """The value, which names its unit if the page counts in another."""
        match self.value, said:
            case Number(unit=None) as bare, Number(unit=Unit() as other) if self.unit:
                return counted_in(bare, self.unit, other)
        return self.value

    def _agree(self, source: Value, said: Value) -> bool:
        if same(source, said) or self._is_near(source, said):
            return True
        return bool(self.compare) and _is_above(source, said) is (self.compare == "at-least")

    def equals(self, other: str) -> bool:
        """Whether another reading, such as a baseline, agrees with the source as a page would have to."""
        if _bare(other) == _bare(self.text):
            return True
        said = Expected(other, self.kind).value
        return said is not None and self.accepts(said) and not self.names_another(other)

    def names_another(self, other: str) -> bool:
        """Whether each text has a word beside its value that the other lacks: `a month`, and `a year`."""
        ours, theirs = _words(self.text), _words(other)
        return not self.kind and bool(ours - theirs and theirs - ours)

    def outdated_words(self, old: str, text: str) -> list[str]:
        """The words of an older reading that the text has, unless it also has one that replaced them."""
        ours, theirs, said = _words(self.text), _words(old), _words(text)
        is_outdated = self.names_another(old) and said.isdisjoint(ours - theirs)
        return sorted(said & (theirs - ours)) if is_outdated else []

    def other_period(self, text: str, said: Value) -> str | None:
        """The words behind a value in the text, if they make it a rate for another period than this one."""
        ours = self._period
        theirs = period_after(text, said) if ours else None
        return text[said.end : theirs.end] if ours and theirs and theirs.name != ours.name else None

    @cached_property
    def _period(self) -> Unit | None:
        return period_after(self.text, self.value) if self.value and not self.kind else None

    def phrases_in(self, text: str) -> Iterator[tuple[int, int]]:
        if series := self.series:
            return (each.span() for each in series.lookalikes(text) if series.is_said_by(each[0]))
        return find_phrase(text, self.text)

    def stands_in(self, quote: str) -> bool:
        """Whether the quote holds the text or, for a reworded answer, each of its values."""
        ours, theirs = find_values(self.text), find_values(quote)
        if self.value is None and (not ours or len(self.text.split()) == len(ours) == 1):
            return any(self.phrases_in(quote))
        return all(any(_vouches(each, value) for each in theirs) for value in ours)

    def _is_near(self, source: Value, said: Value) -> bool:
        """Where the fact is known to be a quantity, only the amount counts, and not its trailing zeros."""
        if not (isinstance(source, Number) and isinstance(said, Number) and source.same_unit(said)):
            return False
        if not self.tolerance:
            return self.kind == "number" and source.amount == said.amount
        margin = Decimal(self.tolerance.rstrip(" %"))
        if self.tolerance.endswith("%"):
            margin *= abs(source.amount) / 100
        return abs(source.amount - said.amount) <= margin


def _is(*kinds: type) -> _Fits:
    return lambda value: isinstance(value, kinds)


def _looks_like_version(value: Value) -> bool:
    if isinstance(value, Number):
        return "." in value.text and not value.is_measure and value.as_version() is not None
    return isinstance(value, Version)


def _words(text: str) -> set[str]:
    return {UNITS.get(word, word) for word in re.findall(r"[^\W\d_]{2,}", fold(without_values(text)))}


def _bare(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3})", "", fold(text))


def _vouches(quoted: Value, claimed: Value) -> bool:
    """A quote may be more exact than the answer, but not less."""
    if isinstance(claimed, Date):
        date = as_kind(quoted, "date")
        return isinstance(date, Date) and set(claimed.fields) <= set(date.fields) and date.matches(claimed)
    return same(quoted, claimed)


def _is_above(source: Value, said: Value) -> bool | None:
    """None if the two have no order."""
    match as_kind(source, said.kind) or source, as_kind(said, source.kind) or said:
        case Number() as a, Number() as b if a.same_unit(b):
            return a.amount > b.amount if a.amount != b.amount else None
        case Version() as a, Version() as b:
            return a.padded_parts > b.padded_parts
        case Date(days=(ours, _)), Date(days=(theirs, _)):
            return ours > theirs
    return None
