"""The three answers of a comparison."""

from dataclasses import dataclass
from enum import StrEnum


class Agreement(StrEnum):
    # Both sides were understood in full, and they are the same.
    AGREES = "agrees"
    # What was understood is the same, but some part was not understood.
    UNKNOWN = "unknown"
    DIFFERS = "differs"


@dataclass(frozen=True, slots=True)
class Comparison:
    """An answer with its reason. For UNKNOWN, the reason names the part that was not understood."""

    answer: Agreement
    reason: str = ""

    @property
    def agrees(self) -> bool:
        return self.answer is Agreement.AGREES

    @property
    def is_unknown(self) -> bool:
        return self.answer is Agreement.UNKNOWN

    @property
    def differs(self) -> bool:
        return self.answer is Agreement.DIFFERS


AGREES = Comparison(Agreement.AGREES)
DIFFERS = Comparison(Agreement.DIFFERS)


def agrees_if(is_same: bool) -> Comparison:
    return AGREES if is_same else DIFFERS


def differs(reason: str) -> Comparison:
    return Comparison(Agreement.DIFFERS, reason)


def unknown(reason: str) -> Comparison:
    return Comparison(Agreement.UNKNOWN, reason)


def worst(*comparisons: Comparison) -> Comparison:
    """Return the worst of the comparisons: DIFFERS, then UNKNOWN, then AGREES."""
    ranking = list(Agreement)
    return max(comparisons, key=lambda comparison: ranking.index(comparison.answer))
