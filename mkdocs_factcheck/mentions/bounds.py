"""The range of amounts that a number means, given the words around it: "more than 100" is true of 5,000."""

import math
import re
from dataclasses import dataclass

from mkdocs_factcheck.values import Number

_QUALIFIERS = {
    "above": r"(?<!no )(?<!not )more than|(?:well |just )?over|above|upwards of|in excess of|>",
    "at_least": r"at least|no (?:fewer|less) than|>=|≥",
    "below": r"(?<!no )(?<!not )(?:fewer|less) than|(?:just )?under|below|<",
    "at_most": r"at most|up to|no more than|<=|≤",
    "nearly": r"nearly|almost|close to",
    "about": r"about|around|roughly|approximately|approx\.|some|circa|~|≈",
    "exactly": r"exactly|just|only|a total of",
}
QUALIFIER = "|".join(_QUALIFIERS.values())

_NAMED_QUALIFIER = "|".join(f"(?P<{name}>{words})" for name, words in _QUALIFIERS.items())
_QUALIFIER_BEFORE = re.compile(rf"(?<!\w)(?:{_NAMED_QUALIFIER}) ?[$€£]?$", re.IGNORECASE)
_LONGEST_QUALIFIER = 20
_OR_MORE = re.compile(r"\+|-plus\b| or more\b")
# How far "about 100" may be from 100.
_TOLERANCE = 0.15


@dataclass(frozen=True, slots=True)
class Bounds:
    """A range of amounts that includes both its ends."""

    low: float
    high: float

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def overlaps(self, low: float, high: float) -> bool:
        return self.low <= high and low <= self.high


def bounds_of(number: Number, text: str) -> Bounds:
    """Return the amounts of which the number is true. `text` is the text in which it was found."""
    amount = float(number.amount)
    match _qualifier(number, text):
        case "above":
            return Bounds(math.nextafter(amount, math.inf), math.inf)
        case "at_least":
            return Bounds(amount, math.inf)
        case "below":
            return Bounds(-math.inf, math.nextafter(amount, -math.inf))
        case "at_most":
            return Bounds(-math.inf, amount)
        case "nearly":
            return Bounds(amount - _margin(amount), amount)
        case "about":
            return Bounds(amount - _margin(amount), amount + _margin(amount))
    rounding = _rounding_error(number)
    return Bounds(amount - rounding, amount + rounding)


def _qualifier(number: Number, text: str) -> str | None:
    """Return the key in `_QUALIFIERS` of the words that qualify the number."""
    if _OR_MORE.match(text, number.end):
        return "at_least"
    words = _QUALIFIER_BEFORE.search(text, max(number.start - _LONGEST_QUALIFIER, 0), number.start)
    return words.lastgroup if words else None


def _margin(amount: float) -> float:
    """Return how far an estimate may be off. "About 3" allows for 2 and 4."""
    margin = abs(amount) * _TOLERANCE
    return max(margin, 1) if amount.is_integer() else margin


def _rounding_error(number: Number) -> float:
    """Return half the value of the last digit in a number such as "1.2 million". A plain one is exact."""
    if number.scale <= 1:
        return 0
    decimals = len(number.figure.partition(".")[2])
    return float(number.scale / 10**decimals / 2)
