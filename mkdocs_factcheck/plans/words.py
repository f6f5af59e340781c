"""Plain words, without the endings that a plan and its code need not share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

WORD = re.compile(r"\w+")
_GAP = re.compile(r"(?<=\S)[ \t]++")
_SPACED = {code: code if WORD.match(chr(code)) else ord(" ") for code in range(128)}
# A version or a status code says as much as a word.
_FIGURE = re.compile(r"\d++(?>(?:\.\d++)+)|\d{3,}")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_ENDING = re.compile(r"(?:ations?|ating|ated|ates?|ings?|ions?|ers?|ies|ied|ed|es|ly|(?<!s)s|e|y)$")
# Words that any item may hold, and that say nothing of what it is about.
_COMMON = frozenset(
    """
    a all also an and any are as be been behavior behaviour block both bottom but can case change class code
    constant content correct coverage current directory do doc docs documentation each end entries entry every
    exactly existing fail failing field file files first flag folder following function functions green has
    have helper helpers implementation is it its line lines list logic method minimal module more must need
    needed new now old one only option other our package page parameter proper red regression regressions same
    script section sections should some step support task test tests text them these they this those three
    top two unit up version was we will work
    """.split()  # noqa: SIM905
)


def single_spaced(text: str) -> str:
    """With one space wherever tabs or several spaces part two words. Indentation stays."""
    return _GAP.sub(" ", text)


def words_in(text: str) -> list[str]:
    """As `WORD.findall`, and for most files several times quicker."""
    return text.translate(_SPACED).split() if text.isascii() else WORD.findall(text)


def lower_words(texts: Iterable[str]) -> list[str]:
    return [word for text in texts for word in WORD.findall(text.lower())]


def parts_of(text: str) -> set[str]:
    """The words of a text and of its identifiers, in lower case."""
    return {part.lower() for word in set(WORD.findall(text)) for part in _PART.findall(word)}


def stems_of(text: str) -> set[str]:
    return {_stem(part) for part in parts_of(text)}.union(_FIGURE.findall(text))


def _stem(word: str) -> str:
    stem = _ENDING.sub("", word)
    return word if len(stem) < 3 else stem[:-1] if stem[-1] == stem[-2] else stem


def keywords_of(words: Iterable[str]) -> tuple[str, ...]:
    parts = (part for word in words for part in re.findall(rf"[^\W\d_]{{2,}}|^(?:{_FIGURE.pattern})$", word))
    return tuple(part for part in parts if part.lower() not in _COMMON)


def places_of(words: Iterable[str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, word in enumerate(words):
        places[word].append(place)
    return places


class WordRun:
    """The words of some lines, in order."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words = lower_words(lines)
        self._places = places_of(self._words)

    def stretches_with(self, words: set[str], width: int) -> Iterator[set[str]]:
        """The overlapping stretches that may have half of the words. Each has one of their rarer half."""
        rarer = sorted((self._places.get(word, []) for word in sorted(words)), key=len)[: len(words) // 2 + 1]
        step = width // 4
        nearest = {place - place % step for places in rarer for place in places}
        starts = {start for last in nearest for start in range(last, max(last - width, -1), -step)}
        return (set(self._words[start : start + width]) for start in starts)
