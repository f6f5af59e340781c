"""What a text is about, and whether a passage is about the same thing as a statement."""

from __future__ import annotations

import re
from dataclasses import dataclass

from mkdocs_factcheck.text.words import STOP_WORDS, split_camel_case, stem, stems
from mkdocs_factcheck.values.spelling import MONTHS, NUMBER_WORDS, SCALES, UNITS

# Values and negations are compared separately, so their words are not part of a topic.
_WORDS_AROUND_VALUES = """
    above across again ago almost already am among another approximately around back because below between
    both cannot didn doesn don down each early even ever every few finally having here isn just last late
    least less ll many me mid might much must my nd nearly never next no not now off once only onto per rd re
    roughly same should since still t th through today too total until upon ve very via wasn why within
    without x yet spring summer autumn winter zero
"""
_SKIPPED_WORDS = STOP_WORDS.union(
    _WORDS_AROUND_VALUES.split(),
    MONTHS,
    (month[:3] for month in MONTHS),
    NUMBER_WORDS,
    SCALES,
    (unit for unit in UNITS if unit.isascii()),
)
_LEADING_DIGITS = re.compile(r"(?<![^\W_])\d+")
_NEGATION = re.compile(r"\b(?:not|never|no|nobody|none|without|cannot)\b|n['’]t\b", re.IGNORECASE)


def _stem_all(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


# Any claim may have these, and a paraphrase swaps them freely.
_GENERIC_STEMS = _stem_all(
    """
    get got become became make made take took go went come came see saw give gave run ran use handle process
    allow support hold held reach hit cut reduce reduction drop fall fell rise rose grow grew increase
    decrease improve improvement speed sped faster slower quicker better worse smaller larger bigger higher
    lower fewer cheaper migrate move change update work team new first time feat chore merge pull branch
    initial maximum max limit spend spent last need cost contain include say said show feature
    """
)
_ACTION_STEMS = {
    "add": _stem_all(
        "add introduce implement build built create launch ship land start begin began release wrote"
    ),
    "remove": _stem_all("remove delete retire revert deprecate disable"),
    "fix": _stem_all("fix repair mend resolve"),
}
_WEAK_STEMS = _GENERIC_STEMS.union(*_ACTION_STEMS.values())
_RISE = _stem_all("rise rose grow grew increase higher larger bigger")
_FALL = _stem_all("cut reduce drop fall fell decrease lower smaller")


def topic_stems(text: str) -> list[str]:
    """Return the stems of the words that say what a text is about."""
    return stems(_LEADING_DIGITS.sub(" ", split_camel_case(text)), _SKIPPED_WORDS)


@dataclass(frozen=True, slots=True)
class Topic:
    """The stems of a text's words.

    Attributes:
        specific: The stems that distinguish its topic from others.
        generic: Common verbs and comparatives, such as "make", "ship" and "faster".
        actions: Which of `add`, `remove` and `fix` it mentions.
    """

    specific: frozenset[str]
    generic: frozenset[str]
    actions: frozenset[str]
    is_negated: bool

    @classmethod
    def of(cls, text: str) -> Topic:
        all_stems = frozenset(topic_stems(text))
        return cls(
            specific=all_stems - _WEAK_STEMS,
            generic=all_stems & _WEAK_STEMS,
            actions=frozenset(action for action, verbs in _ACTION_STEMS.items() if verbs & all_stems),
            is_negated=_NEGATION.search(text) is not None,
        )

    @property
    def all_stems(self) -> frozenset[str]:
        return self.specific | self.generic

    @property
    def search_terms(self) -> frozenset[str]:
        """The specific stems, or the generic ones if there are no others."""
        return self.specific or self.generic

    def shared_with(self, *others: Topic) -> frozenset[str]:
        """Return the search terms that any of the other topics has."""
        return self.search_terms & frozenset[str]().union(*(other.all_stems for other in others))

    def reverses(self, passage: Topic) -> bool:
        """Whether the passage reports the opposite trend for the same thing, such as a fall for a rise."""
        ours, theirs = self.all_stems, passage.all_stems
        for direction, opposite in ((_RISE, _FALL), (_FALL, _RISE)):
            is_same_thing = ours - direction <= theirs
            if ours & direction and theirs & opposite and not theirs & direction and is_same_thing:
                return True
        return False

    def is_covered_by(self, passage: Topic, context: Topic) -> bool:
        """Whether a passage and its context have most of this topic's terms, or some and no others.

        One shared word is too little where each side has another: "single sign-on", "single-file export".
        """
        if self.actions and passage.actions and not self.actions & passage.actions:
            return False
        wanted = len(self.search_terms)
        in_passage = len(self.shared_with(passage))
        with_context = len(self.shared_with(passage, context))
        if in_passage == 0 and len(passage.specific) > 1:
            return False  # It is under the right heading, but has a topic of its own.
        has_most = with_context > wanted / 2
        has_half = with_context == wanted / 2 and with_context > 1
        has_a_third = in_passage > 0 and in_passage >= wanted / 3
        has_nothing_else = has_a_third and passage.specific <= self.search_terms
        return has_most or has_half or has_nothing_else
