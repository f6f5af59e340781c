"""The terms by which code and prose are compared: word stems, and pairs of neighbouring ones.

A pair makes `remote_user`, `RemoteUser`, `--remote-user` and "remote users" the same term.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from mkdocs_factcheck.text.words import STOP_WORDS, stem

# A version, or a word. Underscores and changes of case divide words.
_WORD = re.compile(r"\d+(?:\.\d+)+|[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+")
_KEYWORDS = """
    def class self cls return import elif else except raise try finally pass lambda yield none true false not
    func var const type struct interface nil err errorf fmt ctx string str int bool len range package
    fn let mut pub impl use crate enum match ok some unwrap function null undefined new args kwargs
    isinstance dict append get set no com http https www github
"""
_IGNORED_WORDS = STOP_WORDS | frozenset(_KEYWORDS.split())
_STEM_PREFIX = 3


def terms_of_code(line: str) -> set[str]:
    """Return the terms of a line of code."""
    words = [word.lower() for word in _WORD.findall(line)]
    terms = {stem(word) for word in words if _is_significant(word)}
    for first, second in pairwise(words):
        if _is_significant(first) and _is_significant(second):
            terms.add(f"{stem(first)} {stem(second)}")
    return terms


def _is_significant(word: str) -> bool:
    return len(word) > 1 and word not in _IGNORED_WORDS


class TermMatcher:
    """Finds some terms in many texts. Stemming is slow, so only words that start like a term are stemmed."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = frozenset(terms)
        self._prefixes = {part[:_STEM_PREFIX] for part in " ".join(self._terms).split()}
        self._stem_by_word: dict[str, str] = {}

    def find_in(self, text: str) -> frozenset[str]:
        """Return the terms that appear in a text."""
        words = _WORD.findall(text)
        for word in set(words).difference(self._stem_by_word):
            may_match = word[:_STEM_PREFIX].lower() in self._prefixes
            self._stem_by_word[word] = stem(word) if may_match else ""
        stems = [self._stem_by_word[word] for word in words]
        pairs = map(" ".join, pairwise(stems))
        return self._terms.intersection([*stems, *pairs])
