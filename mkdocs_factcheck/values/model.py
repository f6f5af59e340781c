"""The kinds of value, and when two of them are the same."""

from __future__ import annotations

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class _Token:
    """A piece of the searched text. `text` is as written, from `start` to `end`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Unit(_Token):
    """A unit or currency. `name` is the same for all of its spellings."""

    name: str


@dataclass(frozen=True, slots=True)
class Number(_Token):
    """A number.

    `figure` is the digits without grouping, as in `1000.50`. `text` has the scale word, but no unit.
    """

    kind: ClassVar = "number"
    figure: str
    scale: int = 1
    unit: Unit | None = None

    @property
    def amount(self) -> Decimal:
        return Decimal(self.figure) * self.scale

    @property
    def is_measure(self) -> bool:
        """Whether it is a quantity beyond doubt, so that `3.10` cannot be a version."""
        return self.unit is not None or self.scale != 1

    @property
    def is_decimal(self) -> bool:
        return not re.match(r"0[xob]\w", self.text, re.IGNORECASE)

    def is_same_mode(self, other: Number) -> bool:
        """Whether both are one file mode, which is `0o644` in code and `644` or `0644` in prose."""
        for code, prose in ((self, other), (other, self)):
            if code.text.startswith("0o") and code.text[2:].lstrip("0") == prose.text.lstrip("0"):
                return True
        return False

    def as_version(self) -> Version | None:
        if self.scale != 1 or not re.fullmatch(r"\d+(\.\d+)?", self.text):
            return None
        return Version(self.start, self.end, self.text, tuple(map(int, self.figure.split("."))))

    def as_year(self) -> Date | None:
        is_year = self.unit is None or self.unit.name == "year"
        if not (is_year and len(self.text) == 4 and re.fullmatch(r"(19|2[01])\d\d", self.figure)):
            return None
        return Date(self.start, self.end, self.text, int(self.figure), None, None, "Y")

    def same_unit(self, other: Number) -> bool:
        return self.unit is None or other.unit is None or self.unit.name == other.unit.name

    def matches(self, other: Number) -> bool:
        if self.is_same_mode(other):
            return True
        if self.amount != other.amount or not self.same_unit(other):
            return False
        # A bare `3.10` may be a version, so its zero counts.
        is_whole = self.amount == self.amount.to_integral_value()
        return is_whole or self.is_measure or other.is_measure or self.figure == other.figure


@dataclass(frozen=True, slots=True)
class Version(_Token):
    """A version. `suffix` marks a pre-release, as in `rc1`. An open version ends in `.x` or `.*`."""

    kind: ClassVar = "version"
    parts: tuple[int, ...]
    suffix: str = ""
    is_open: bool = False

    @property
    def padded_parts(self) -> tuple[int, ...]:
        """The parts with zeros added, since `2.1` and `2.1.0` are one release."""
        return self.parts + (0,) * (6 - len(self.parts))

    def as_date(self) -> Date | None:
        """Return a version such as `2026.03.14` as a date."""
        if len(self.parts) != 3 or not self.text[:4].isdigit():
            return None
        try:
            day = date(*self.parts)
        except (ValueError, OverflowError):
            return None
        return replace(Date.of(day), start=self.start, end=self.end, text=self.text)

    def matches(self, other: Version) -> bool:
        open_lengths = [len(version.parts) for version in (self, other) if version.is_open]
        if open_lengths:
            length = min(open_lengths)
            return self.padded_parts[:length] == other.padded_parts[:length]
        return self.padded_parts == other.padded_parts and self.suffix == other.suffix


@dataclass(frozen=True, slots=True)
class Date(_Token):
    """A day, a month or a year.

    `fields` has the letters Y, M and D in the order written. An ambiguous date, such as `03/04/2026`,
    matches nothing: its month and day may be either way round.
    """

    kind: ClassVar = "date"
    year: int | None
    month: int | None
    day: int | None
    fields: str
    is_ambiguous: bool = False

    @classmethod
    def of(cls, day: date) -> Date:
        return cls(0, 10, day.isoformat(), day.year, day.month, day.day, "YMD")

    @property
    def days(self) -> tuple[date, date] | None:
        """The first and last day that it may mean; None without a year, or if it is ambiguous."""
        if self.year is None or self.is_ambiguous:
            return None
        last_month = self.month or 12
        last_day = self.day or calendar.monthrange(self.year, last_month)[1]
        return date(self.year, self.month or 1, self.day or 1), date(self.year, last_month, last_day)

    def matches(self, other: Date) -> bool:
        if self.is_ambiguous or other.is_ambiguous:
            return self.text == other.text
        pairs = (self.year, other.year), (self.month, other.month), (self.day, other.day)
        shared = [ours == theirs for ours, theirs in pairs if ours and theirs]
        return bool(shared) and all(shared)


@dataclass(frozen=True, slots=True)
class Boolean(_Token):
    kind: ClassVar = "boolean"
    truth: bool


Value = Number | Version | Date | Boolean


def as_kind(value: Value, kind: str) -> Value | None:
    """Return the value read as `kind`, if it can be: `3.10` is also a version, and `2026` also a date."""
    match value, kind:
        case Number(), "version":
            return value.as_version()
        case Number(), "date":
            return value.as_year()
        case Version(), "date":
            return value.as_date()
    return value if value.kind == kind else None


def same(one: Value, other: Value) -> bool:
    """Whether two values agree, however each is spelled."""
    match as_kind(one, other.kind) or one, as_kind(other, one.kind) or other:
        case Number() as number, Number() as other_number:
            return number.matches(other_number)
        case Version() as version, Version() as other_version:
            return version.matches(other_version)
        case Date() as day, Date() as other_day:
            return day.matches(other_day)
        case Boolean(truth=truth), Boolean(truth=other_truth):
            return truth == other_truth
    return False
