"""The amounts that a number stands for, given the words around it: "more than 100" is true of 5,000."""

import math
import re
from dataclasses import dataclass

from mkdocs_factcheck.values import Number

_QUALIFIERS = {
    "above": r"(?<!no )(?<!not )more than|(?:well |just )?over|above|upwards of|in excess of|>",
    "from": r"at least|no (?:fewer|less) than|>=|≥",
    "below": r"(?<!no )(?<!not )(?:fewer|less) than|(?:just )?under|below|<",
    "to": r"at most|up to|no more than|<=|≤",
    "nearly": r"nearly|almost|close to",
    "about": r"about|around|roughly|approximately|approx\.|some|circa|~|≈",
    "exactly": r"exactly|just|only|a total of",
}
QUALIFIER = "|".join(_QUALIFIERS.values())
_BEFORE = re.compile(
    rf"(?i)(?<!\w)(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _QUALIFIERS.items())}) ?[$€£]?$"
)
_OR_MORE = re.compile(r"\+|-plus\b| or more\b")
_ROUGHLY = 0.15


@dataclass(frozen=True, slots=True)
class Bounds:
    """Both ends are included."""

    low: float
    high: float

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def overlaps(self, low: float, high: float) -> bool:
        return self.low <= high and low <= self.high


def bounds_of(number: Number, text: str) -> Bounds:
    """`text` is that in which the number was found."""
    amount = float(number.amount)
    before = _BEFORE.search(text, max(number.start - 20, 0), number.start)
    qualifier = "from" if _OR_MORE.match(text, number.end) else before.lastgroup if before else None
    match qualifier:
        case "above":
            return Bounds(math.nextafter(amount, math.inf), math.inf)
        case "from":
            return Bounds(amount, math.inf)
        case "below":
            return Bounds(-math.inf, math.nextafter(amount, -math.inf))
        case "to":
            return Bounds(-math.inf, amount)
        case "nearly" | "about":
            margin = max(abs(amount) * _ROUGHLY, 1 if amount.is_integer() else 0)
            return Bounds(amount - margin, amount + (margin if qualifier == "about" else 0))
    # "1.2 million" is rounded to its last digit.
    rounding = number.scale / 10 ** len(number.figure.partition(".")[2]) / 2 if number.scale > 1 else 0
    return Bounds(amount - rounding, amount + rounding)
