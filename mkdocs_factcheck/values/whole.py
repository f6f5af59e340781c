"""Values taken whole, with their sign, parts, unit and suffix. Facts compare these."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar

from mkdocs_factcheck.values.model import Date, Number, Unit, Version
from mkdocs_factcheck.values.surroundings import Surroundings
from mkdocs_factcheck.values.units import Measure, byte_sizes


@dataclass(frozen=True, kw_only=True)
class WholeValue:
    """A value with its surroundings. `text` is as written, from `start` to `end` in the scanned text."""

    kind: ClassVar[str]
    start: int
    end: int
    text: str
    around: Surroundings

    @property
    def core(self) -> tuple[int, int]:
        """The offsets of the part that a finding points at."""
        return self.start, self.end


@dataclass(frozen=True, kw_only=True)
class Quantity(WholeValue):
    """A number, with its unit if it has one.

    Attributes:
        number: The figure; of a duration in several units, the last one.
        amount: The whole amount, counted in `measure`.
        unit: The unit as written. It is None where `measure` comes from a name or from a range's end.
        is_sum: Whether it has several units, as `1h30m` has.
        is_plain: Whether it is one figure that can be replaced, unlike `PT30S` or `2^32`.
        period: The period of a rate, where the text around the value does not give it.
    """

    kind: ClassVar = "number"
    number: Number
    amount: Fraction
    measure: Measure | None = None
    unit: Unit | None = None
    is_sum: bool = False
    is_plain: bool = True
    period: str | None = None

    @property
    def core(self) -> tuple[int, int]:
        return self.number.start, self.number.end

    @property
    def sizes(self) -> Mapping[str, Fraction]:
        """The size of its unit on each scale. `64k` has no unit, but may well be a number of bytes."""
        if self.measure:
            return self.measure.sizes
        letter = self.number.text[-1]
        if self.number.scale != 1 and letter in "kKM":
            return {scale: size / self.number.scale for scale, size in byte_sizes(letter).items()}
        return {}

    @property
    def as_version(self) -> Version | None:
        """The same text read as a version, as `3.10` can be."""
        if self.unit or not self.is_plain or self.amount < 0:
            return None
        return self.number.as_version()

    @property
    def is_dotted(self) -> bool:
        return "." in self.text and self.as_version is not None


@dataclass(frozen=True, kw_only=True)
class VersionValue(WholeValue):
    """A version. `build` is what follows a `+`, as in `1.2.3+build5`."""

    kind: ClassVar = "version"
    version: Version
    build: str = ""


@dataclass(frozen=True, kw_only=True)
class DateValue(WholeValue):
    kind: ClassVar = "date"
    date: Date


@dataclass(frozen=True, kw_only=True)
class Switch(WholeValue):
    """`true`, `no`, `on`, `disabled` and the like."""

    kind: ClassVar = "boolean"
    is_on: bool


@dataclass(frozen=True, kw_only=True)
class NoValue(WholeValue):
    """An absent or empty value.

    `literal` is `null`, `""`, `[]` or `{}`. It is None for a word such as "unset", which matches them all.
    """

    kind: ClassVar = "empty value"
    literal: str | None


@dataclass(frozen=True, kw_only=True)
class Formula(WholeValue):
    """Figures that belong together and are compared as text: `1/2`, `10:30`, `1920x1080`."""

    kind: ClassVar = "text"


def version_of(value: WholeValue) -> Version | None:
    """Return the value as a version, if it can be read as one."""
    if isinstance(value, VersionValue):
        return value.version
    if isinstance(value, Quantity):
        return value.as_version
    return None


def date_of(value: WholeValue) -> Date | None:
    """Return the value as a date, if it can be read as one: `2026` and `2026.03.14` can."""
    match value:
        case DateValue():
            return value.date
        case VersionValue():
            return value.version.as_date()
        case Quantity(is_plain=True):
            return value.number.as_year()
    return None


def as_figure(amount: Fraction) -> str:
    """Write an amount in plain digits."""
    if amount.denominator == 1:
        return str(amount.numerator)
    return f"{Decimal(amount.numerator) / amount.denominator:f}"
