"""Rank passages by the terms that they share with a query. The rarer a term is, the more it counts."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Generic, TypeVar

T = TypeVar("T")

# A term in more passages than this adds to their scores, but is not used to find them.
_COMMON_TERM = 300
# How many passages are scored when a query has only common terms.
_MAX_SCANNED = 3000


class TermIndex(Generic[T]):
    """An inverted index of passages. Each entry is a passage's terms, and the item to return for it."""

    def __init__(self, entries: Iterable[tuple[Iterable[str], T]]) -> None:
        self._items: list[T] = []
        self._terms: list[frozenset[str]] = []
        self._postings: defaultdict[str, list[int]] = defaultdict(list)
        for position, (terms, item) in enumerate(entries):
            self._items.append(item)
            self._terms.append(frozenset(terms))
            for term in self._terms[position]:
                self._postings[term].append(position)

    def weight(self, term: str) -> float:
        """Return the term's inverse document frequency, or 0 if no passage has it."""
        if term not in self._postings:
            return 0.0
        return math.log(1 + len(self._items) / len(self._postings[term]))

    def search(self, terms: Iterable[str], *, limit: int, min_shared: float = 1) -> list[T]:
        """Return the items that have at least `min_shared` of the terms: best first, ties in entry order."""
        weights = {term: self.weight(term) for term in terms if term in self._postings}
        query = frozenset(weights)
        scores = {}
        for position in self._candidates(query):
            shared = query & self._terms[position]
            if len(shared) >= min_shared:
                scores[position] = math.fsum(weights[term] for term in shared)
        ranked = sorted(scores, key=lambda position: (-scores[position], position))
        return [self._items[position] for position in ranked[:limit]]

    def _candidates(self, query: frozenset[str]) -> set[int]:
        """Return the positions worth scoring. Their number is bounded, however large the index."""
        postings = [self._postings[term] for term in sorted(query)]
        rare = [positions for positions in postings if len(positions) <= _COMMON_TERM]
        if rare:
            return set[int]().union(*rare)
        shortest = min(postings, key=len, default=[])
        return set(islice(shortest, _MAX_SCANNED))
