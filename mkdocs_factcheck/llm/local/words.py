"""The words of a text, in the form in which a claim and its source are compared."""

import re
import unicodedata

# Chinese and Japanese have no spaces, so each of their letters counts as a word.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|es|ed|s|e|y)$")
_STEM_LENGTH = 6
_FUNCTION_WORD = re.compile(
    "a|about|after|all|also|an|and|any|are|as|at|be|been|before|being|but|by|can|could|did|do|does|during"
    "|for|from|had|has|have|he|her|him|his|how|i|if|in|into|is|it|its|later|may|more|most|of|on|one|or|other"
    "|our|out|over|s|she|so|some|such|than|that|the|their|them|then|there|these|they|this|those|to|under|up"
    "|us|was|we|were|what|when|where|which|while|who|whom|whose|will|with|would|you|your"
)


def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning."""
    return _stems(_words(text))


def names(text: str) -> frozenset[str]:
    """The stems of the capitalised words. The first word's capital says nothing."""
    return _stems([word for word in _words(text)[1:] if word[0].isupper()])


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))))


def _stems(words: list[str]) -> frozenset[str]:
    meaningful = (word for word in map(str.casefold, words) if not _FUNCTION_WORD.fullmatch(word))
    return frozenset(_ENDING.sub("", word)[:_STEM_LENGTH] for word in meaningful)
