"""Find the declared variable that a wrong name was meant to be."""

from collections.abc import Collection

from rapidfuzz import fuzz, process

from mkdocs_factcheck.text.near_names import near_names

_SHORTEST_MISSPELT_WORD = 4
_LEAST_SIMILARITY = 85


def typos_of(name: str, known: Collection[str]) -> list[str]:
    """Return the known names that this one must be a typo of.

    The test is strict, for names with no prefix.
    """
    return [other for other in near_names(name, known) if _is_typo(name, other)]


def _is_typo(name: str, other: str) -> bool:
    """Return whether one long word differs. HTTP and HTTPS, MIN and MAX, V1 and V2 are not typos."""
    if name.replace("_", "") == other.replace("_", ""):
        return False  # Tools differ on APIKEY and API_KEY.
    words, other_words = name.split("_"), other.split("_")
    if len(words) != len(other_words):
        return False
    differing = [pair for pair in zip(words, other_words, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    shorter, longer = sorted(differing[0], key=len)
    is_word = len(shorter) >= _SHORTEST_MISSPELT_WORD and shorter.isalpha() and longer.isalpha()
    return is_word and not longer.startswith(shorter) and not longer.endswith(shorter)


def likely_meant(name: str, known: Collection[str]) -> list[str]:
    """Return the near names, or else those with one word more or less, or else the most similar one."""
    near = near_names(name, known)
    if near:
        return near
    words = set(name.split("_"))
    one_word_apart = [other for other in known if len(words ^ set(other.split("_"))) <= 1]
    if one_word_apart:
        return sorted(one_word_apart)
    similar = process.extractOne(name, sorted(known), scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY)
    return [similar[0]] if similar else []
