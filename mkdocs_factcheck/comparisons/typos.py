"""Distinguish a misspelt name from one that differs from a declared name on purpose."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mkdocs_factcheck.text.near_names import near_names, normalize_name
from mkdocs_factcheck.text.words import split_camel_case

_MIN_LENGTH = 6
_SHORT_WORD = 3
_LONG_WORD = 9
_MAX_LENGTH_DIFFERENCE = 3
_MAX_EDITS = 2  # The most that `near_names` allows.
_MIN_WORDS_TO_REORDER = 3
_DIRECTIONS = {"to", "from", "by", "as", "in", "per"}
_ENDINGS = ("s", "es", "d", "ed", "r", "er")


def typo_corrections(name: str, candidates: Collection[str], *, is_code: bool = False) -> list[str]:
    """Return the declared names of which the name is a misspelling.

    Prose may put a name in the plural, or in the case of a variable. With `is_code`, those are typos too.
    """
    if len(name) < _MIN_LENGTH:
        return []
    index = _index_of(frozenset(candidates))
    near = near_names(name, [other for other in index.few_edits_from(name) if _shares_a_part(name, other)])
    if not near:
        near = [other for other in index.anagrams_of(name) if _is_jumbled(name, other)]
    if any(_is_meant_to_differ(name, other, is_code) for other in near):
        return []
    return near or _with_words_in_other_order(name, index.anagrams_of(name))


def is_compound(name: str) -> bool:
    """Whether a name has several words, which makes it unlikely to be shared by chance."""
    return len(_words(name)) > 1


class _NameIndex:
    """Finds similar names without a Python loop over all of them. Each length is indexed on first use."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_length: defaultdict[int, list[str]] = defaultdict(list)
        for name in names:
            self._by_length[len(name)].append(name)
        self._normalized = cache(self._normalize_names)
        self._by_characters = cache(self._group_anagrams)

    def few_edits_from(self, name: str) -> list[str]:
        """Return the names of a similar length within `_MAX_EDITS` edits, ignoring case and separators."""
        query = normalize_name(name)
        found = []
        for length in range(len(name) - _MAX_LENGTH_DIFFERENCE, len(name) + _MAX_LENGTH_DIFFERENCE + 1):
            matches = process.extract(
                query, self._normalized(length), scorer=OSA.distance, score_cutoff=_MAX_EDITS, limit=None
            )
            found += [self._by_length[length][position] for _, _, position in matches]
        return found

    def anagrams_of(self, name: str) -> list[str]:
        """Return the other names that have the same characters, sorted."""
        anagrams = self._by_characters(len(name)).get(_sorted_characters(name), [])
        return sorted(other for other in anagrams if other != name)

    def _normalize_names(self, length: int) -> list[str]:
        return [normalize_name(name) for name in self._by_length[length]]

    def _group_anagrams(self, length: int) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for name in self._by_length[length]:
            groups[_sorted_characters(name)].append(name)
        return groups


@lru_cache(maxsize=8)
def _index_of(names: frozenset[str]) -> _NameIndex:
    """Return an index of the names. Callers look up many names in the same few collections."""
    return _NameIndex(names)


def _sorted_characters(name: str) -> str:
    return "".join(sorted(name))


def _shares_a_part(name: str, other: str) -> bool:
    """Whether the names have the same first, second or last pair of characters."""
    return name[:2] == other[:2] or name[-2:] == other[-2:] or name[2:4] == other[2:4]


def _is_jumbled(name: str, anagram: str) -> bool:
    """Whether the name is one long word that differs from its anagram only in the middle."""
    is_one_word = len(name) >= _LONG_WORD and len(_words(name)) == 1
    has_same_ends = name[0] == anagram[0] and name[-1] == anagram[-1]
    return is_one_word and has_same_ends and _shares_a_part(name, anagram)


def _words(name: str) -> list[str]:
    return split_camel_case(name).lower().replace("-", " ").replace("_", " ").split()


def _with_words_in_other_order(name: str, anagrams: list[str]) -> list[str]:
    """Return `model_dump_json` for `model_json_dump`. With a word like "to", the order carries meaning."""
    words = sorted(_words(name))
    if len(words) < _MIN_WORDS_TO_REORDER or not _DIRECTIONS.isdisjoint(words):
        return []
    return [anagram for anagram in anagrams if sorted(_words(anagram)) == words]


def _is_meant_to_differ(name: str, other: str, is_code: bool) -> bool:
    """Whether two near names differ on purpose: in style, in a word's ending, or as siblings."""
    shorter, longer = sorted(("".join(_words(name)), "".join(_words(other))), key=len)
    if shorter == longer:
        return _style(name) != _style(other) or not (is_code or is_compound(name))
    if any(longer == shorter + ending for ending in _ENDINGS):
        return not is_code or _style(name) != _style(other)
    return _is_sibling(name, other)


def _style(name: str) -> tuple[bool, ...]:
    """Return a key that differs for `max_age`, `MaxAge`, `maxAge`, `MAX_AGE` and `_max_age`."""
    return name[0].isupper(), name.islower(), name.isupper(), name.startswith("_"), name.endswith("_")


def _is_sibling(name: str, other: str) -> bool:
    """Whether they differ as related names do: in a number, a prefix, or a word like `get` and `set`."""
    if re.sub(r"\d", "", name) == re.sub(r"\d", "", other) or name.endswith(other) or other.endswith(name):
        return True
    differing = set(_words(name)) ^ set(_words(other))
    return all(len(word) <= _SHORT_WORD for word in differing)
