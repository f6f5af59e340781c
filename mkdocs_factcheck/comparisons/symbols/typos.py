"""Tell a misspelt name from one that differs from a declared name on purpose."""

import re
from collections.abc import Collection

from mkdocs_factcheck.text.near_names import near_names
from mkdocs_factcheck.text.words import split_camel_case

_MIN_LENGTH = 6
_SHORT_WORD = 3
_LONG_WORD = 9
_MAX_LENGTH_DIFFERENCE = 3
_ENDINGS = ("s", "es", "d", "ed", "r", "er")


def typo_corrections(name: str, candidates: Collection[str]) -> list[str]:
    """Return the declared names of which the name is a misspelling."""
    if len(name) < _MIN_LENGTH:
        return []
    shortlist = [other for other in candidates if _may_be_near(name, other)]
    near = near_names(name, shortlist) or sorted(other for other in shortlist if _is_jumbled(name, other))
    if any(_is_other_form(name, other) or _is_sibling(name, other) for other in near):
        return []
    return near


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


def _is_other_form(name: str, other: str) -> bool:
    """Whether they are the same term in another case, or with another ending, as in a plural."""
    shorter, longer = sorted(("".join(_words(name)), "".join(_words(other))), key=len)
    return longer == shorter or any(longer == shorter + ending for ending in _ENDINGS)


def _is_sibling(name: str, other: str) -> bool:
    """Whether they differ as related names do: in a number, a prefix, or a word like `get` and `set`."""
    if re.sub(r"\d", "", name) == re.sub(r"\d", "", other) or name.endswith(other) or other.endswith(name):
        return True
    differing = set(_words(name)) ^ set(_words(other))
    return all(len(word) <= _SHORT_WORD for word in differing)
