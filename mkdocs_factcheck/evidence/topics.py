"""What a stretch of text is about, and whether evidence is about the same thing."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_factcheck.values.spelling import MONTHS, NUMBER_WORDS, SCALES, UNITS

_CJK = "\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_CJK}]++|[^\W\d_{_CJK}][^\W_{_CJK}]*+")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_NEGATION = re.compile(r"(?i)\b(?:not|never|no|nobody|none|without|cannot)\b|n['’]t\b")

_FILLER = """
    a about above across after again ago all almost already also am among an and another any approximately
    are around as at back be because been before being below between both but by can cannot could did didn
    do does doesn don down during each early even ever every few finally for from had has have having he her
    here his how i if in into is isn it its just last late later least less ll many may me mid might more
    most much must my nd nearly never next no not now of off on once only onto or our out over per rd re
    roughly s same she should since so some st still such t th than that the their them then there these
    they this those through to today too total under until up upon us ve very via was wasn we were what when
    where which while who why will with within without would x yet you your spring summer autumn winter
"""
# Any claim may have these, and a paraphrase swaps them freely. They say nothing of its topic.
_VAGUE = """
    get got become became make made take took go went come came see saw give gave run ran use handle process
    allow support hold held reach hit cut reduce drop fall fell rise rose grow grew increase decrease
    improve improvement speed sped faster slower quicker better worse smaller larger bigger higher lower
    fewer cheaper migrate move change update work team new first time feat chore merge pull branch initial
    maximum max limit spend spent last need cost contain include say said show feature
"""
_ACTIONS = {
    "add": "add introduce implement build built create launch ship land start begin began release wrote",
    "remove": "remove delete retire revert deprecate disable",
    "fix": "fix repair mend resolve",
}


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    """Crude, but the same for `import`, `imports`, `imported` and `importer`."""
    word = re.sub(r"(?<=\w\w)ie[sd]$", "y", word)
    word = re.sub(r"(?<=\w\w[^su])s$", "", word)
    word = re.sub(r"(?<=\w{3})(?:ing|ed)$|(?<=\w{4})(?:er|or|ion|ment|ly|al)$", "", word)
    return re.sub(r"(?<=\w{3})e$|(?<=\w\w([b-z]))\1$", "", word)


_UNITS = (unit for unit in UNITS if unit.isascii())
_SKIPPED = frozenset(
    [*_FILLER.split(), *MONTHS, *(each[:3] for each in MONTHS), *NUMBER_WORDS, *SCALES, *_UNITS]
)
_WEAK = frozenset(map(_stem, _VAGUE.split()))
_TRENDS = [
    frozenset(map(_stem, words.split()))
    for words in (
        "rise rose grow grew increase higher larger bigger",
        "cut reduce drop fall fell decrease lower smaller",
    )
]
_ACTION_OF = {_stem(verb): action for action, verbs in _ACTIONS.items() for verb in verbs.split()}


def stems(text: str) -> list[str]:
    """The words that carry meaning. Scripts without spaces are read two letters at a time."""
    found = []
    for word in _WORD.findall(_CAMEL.sub(" ", text).lower()):
        if not word.isascii() and re.match(f"[{_CJK}]", word):
            found += [word[at : at + 2] for at in range(len(word) - 1)]
        elif word not in _SKIPPED:
            found.append(_stem(word))
    return found


@dataclass(frozen=True, slots=True)
class Topic:
    words: frozenset[str]
    weak: frozenset[str]
    actions: frozenset[str]
    is_negated: bool

    @classmethod
    def of(cls, text: str) -> Topic:
        every = frozenset(stems(text))
        weak = frozenset(stem for stem in every if stem in _WEAK or stem in _ACTION_OF)
        actions = frozenset(_ACTION_OF[stem] for stem in weak if stem in _ACTION_OF)
        return cls(every - weak, weak, actions, bool(_NEGATION.search(text)))

    @property
    def terms(self) -> frozenset[str]:
        """What to look for: its telling words, or the others where it has none."""
        return self.words or self.weak

    def shared_with(self, *others: Topic) -> frozenset[str]:
        return frozenset(
            term for term in self.terms if any(term in other.words or term in other.weak for other in others)
        )

    def reverses(self, evidence: Topic) -> bool:
        """Whether it says that the very thing went up which the evidence says went down, or the other way."""
        ours, theirs = self.words | self.weak, evidence.words | evidence.weak
        return any(
            ours & way and theirs & back and not theirs & way and ours - way <= theirs
            for way, back in (_TRENDS, _TRENDS[::-1])
        )

    def is_told_by(self, evidence: Topic, *context: Topic) -> bool:
        """Whether the evidence has most of this topic, or says less and nothing else.

        One shared word is too little where each side has another: "single sign-on", "single-file export".
        """
        if self.actions and evidence.actions and not self.actions & evidence.actions:
            return False
        shared, own = len(self.shared_with(evidence, *context)), len(self.shared_with(evidence))
        if not own and len(evidence.words) > 1:
            return False  # It stands under the right heading, but has a topic of its own.
        if 2 * shared > len(self.terms):
            return True
        return (own > 0 and 3 * own >= len(self.terms) and evidence.words <= self.terms) or (
            shared > 1 and 2 * shared == len(self.terms)
        )
