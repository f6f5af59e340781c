"""Tell a misspelt name from one that differs from a declared name on purpose."""

import re
from collections.abc import Collection

from mkdocs_factcheck.text.near_names import near_names
from mkdocs_factcheck.text.words import split_camel_case

_MIN_LENGTH = 6
_SHORT_WORD = 3
_LONG_WORD = 9
_MAX_LENGTH_DIFFERENCE = 3
_MIN_WORDS_TO_REORDER = 3
_DIRECTIONS = {"to", "from", "by", "as", "in", "per"}
_ENDINGS = ("s", "es", "d", "ed", "r", "er")


def typo_corrections(name: str, candidates: Collection[str], *, is_code: bool = False) -> list[str]:
    """Return the declared names of which the name is a misspelling.

    Prose may put a name in the plural, or in the case of a variable. What `is_code` must be exact.
    """
    if len(name) < _MIN_LENGTH:
        return []
    shortlist = [other for other in candidates if _may_be_near(name, other)]
    near = near_names(name, shortlist) or sorted(other for other in shortlist if _is_jumbled(name, other))
    if any(_is_meant_to_differ(name, other, is_code) for other in near):
        return []
    return near or _with_words_in_other_order(name, candidates)


def is_compound(name: str) -> bool:
    """Whether a name has several words, which makes it unlikely to be shared by chance."""
    return len(_words(name)) > 1


def _may_be_near(name: str, other: str) -> bool:
    """A quick test that leaves few of a project's names to compare."""
    if abs(len(name) - len(other)) > _MAX_LENGTH_DIFFERENCE:
        return False
    return name[:2] == other[:2] or name[-2:] == other[-2:] or name[2:4] == other[2:4]


def _is_jumbled(name: str, other: str) -> bool:
    """Whether one long word has the other's letters, with some in the middle out of order."""
    is_one_word = len(name) >= _LONG_WORD and len(_words(name)) == 1
    has_same_ends = name[0] == other[0] and name[-1] == other[-1]
    return is_one_word and has_same_ends and name != other and sorted(name) == sorted(other)


def _words(name: str) -> list[str]:
    return split_camel_case(name).lower().replace("-", " ").replace("_", " ").split()


def _with_words_in_other_order(name: str, candidates: Collection[str]) -> list[str]:
    """Return `model_dump_json` for `model_json_dump`. With "to" in it, another order is another thing."""
    words = sorted(_words(name))
    if len(words) < _MIN_WORDS_TO_REORDER or not _DIRECTIONS.isdisjoint(words):
        return []
    alike = [other for other in candidates if len(other) == len(name) and other != name]
    return sorted(
        other for other in alike if sorted(other) == sorted(name) and sorted(_words(other)) == words
    )


def _is_meant_to_differ(name: str, other: str, is_code: bool) -> bool:
    shorter, longer = sorted(("".join(_words(name)), "".join(_words(other))), key=len)
    if shorter == longer:
        return _style(name) != _style(other) or not (is_code or is_compound(name))
    if any(longer == shorter + ending for ending in _ENDINGS):
        return not is_code or _style(name) != _style(other)
    return _is_sibling(name, other)


def _style(name: str) -> tuple[bool, ...]:
    """Tell apart `retry_policy`, `RetryPolicy`, `retryPolicy`, `RETRY_POLICY` and `_retry_policy`."""
    return name[0].isupper(), name.islower(), name.isupper(), name.startswith("_"), name.endswith("_")


def _is_sibling(name: str, other: str) -> bool:
    """Whether they differ as related names do: in a number, a prefix, or a word like `get` and `set`."""
    if re.sub(r"\d", "", name) == re.sub(r"\d", "", other) or name.endswith(other) or other.endswith(name):
        return True
    differing = set(_words(name)) ^ set(_words(other))
    return all(len(word) <= _SHORT_WORD for word in differing)
