"""Find the few passages of a source that together cover as much of a claim as possible."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_factcheck.llm.local.sections import lines_in_other_sections
from mkdocs_factcheck.llm.local.values import required_values, stated_parts
from mkdocs_factcheck.llm.local.words import terms
from mkdocs_factcheck.pages import sentences
from mkdocs_factcheck.text.ranking import TermIndex
from mkdocs_factcheck.values import Value, find_values

# The model's time grows with the characters that it reads.
_MAX_CHARACTERS = 700
_MAX_PASSAGES = 8
_MAX_PASSAGE_LENGTH = 500
_USUAL_LENGTH = 120

# Set by how much of WiCE's labelled evidence they find; benchmarks/wice.py shows the effect of a change.
_CONTEXT_WEIGHT = 0.4
_REPEAT_WEIGHT = 0.5
_NEIGHBOUR_BONUS = 0.6
_LENGTH_PENALTY = 0.1
_MIN_SHARE_OF_BEST_SCORE = 0.15
# However long the context is, it weighs no more than a title of this many words.
_CONTEXT_WORDS = 3


@dataclass(frozen=True, slots=True)
class SourceSentence:
    """A verbatim sentence, with its index among the source's sentences (`position`) and its line."""

    text: str
    position: int
    line: int
    terms: frozenset[str]
    values: tuple[Value, ...]


def retrieve(claim: str, source_text: str, context: str = "") -> list[SourceSentence]:
    """Choose passages greedily: the best one, then each that adds most to those already chosen."""
    lines, passages = _split_source(source_text)
    scorer = _Scorer(claim, context, passages)
    excluded = lines_in_other_sections(claim, lines)
    candidates = [passage for passage in passages if scorer.matches(passage) and passage.line not in excluded]
    min_score = _MIN_SHARE_OF_BEST_SCORE * max(map(scorer.score, candidates), default=0)
    budget = _MAX_CHARACTERS
    while candidates and len(scorer.chosen) < _MAX_PASSAGES:
        best = max(candidates, key=scorer.score)
        if scorer.score(best) < min_score:
            break
        scorer.choose(best)
        budget -= len(best.text)
        candidates = [other for other in candidates if other.text != best.text and len(other.text) <= budget]
    return scorer.chosen


class _Scorer:
    """Scores passages by the claim's words and values that they have, and that the chosen ones lack."""

    def __init__(self, claim: str, context: str, passages: list[SourceSentence]) -> None:
        self.chosen: list[SourceSentence] = []
        claim_terms = terms(claim)
        context_terms = terms(context) - claim_terms
        values = required_values(claim)
        wanted = claim_terms | context_terms
        self._matches = [_matching_terms(passage, wanted, values) for passage in passages]

        index = TermIndex(zip(self._matches, passages, strict=True))
        self._weights = {term: index.weight(term) for term in set[str]().union(*self._matches)}
        context_weight = _CONTEXT_WEIGHT * _CONTEXT_WORDS / max(len(context_terms), _CONTEXT_WORDS)
        for term in context_terms & self._weights.keys():
            self._weights[term] *= context_weight

    def matches(self, passage: SourceSentence) -> set[str]:
        return self._matches[passage.position]

    def score(self, passage: SourceSentence) -> float:
        """Return the weight of the passage's matches: more next to a chosen passage, less if it is long."""
        weight = math.fsum(self._weights[term] for term in self.matches(passage))
        nearness = max((1 / abs(passage.position - other.position) for other in self.chosen), default=0)
        relative_length = max(len(passage.text) / _USUAL_LENGTH, 0.5)
        return weight * (1 + _NEIGHBOUR_BONUS * nearness) / math.pow(relative_length, _LENGTH_PENALTY)

    def choose(self, passage: SourceSentence) -> None:
        self.chosen.append(passage)
        for term in self.matches(passage):
            self._weights[term] *= _REPEAT_WEIGHT


def _matching_terms(passage: SourceSentence, wanted: frozenset[str], values: list[Value]) -> set[str]:
    """Return the wanted terms that the passage has, and a term for each part of a value that it states."""
    matches = set(passage.terms & wanted)
    for index, value in enumerate(values):
        matches.update(f"{part} of value {index}" for part in stated_parts(value, passage.values))
    return matches


@lru_cache(maxsize=4)  # Neighbouring claims often cite one source.
def _split_source(source_text: str) -> tuple[list[str], list[SourceSentence]]:
    """Return the source's lines and its sentences."""
    lines = [line.strip() for line in source_text.splitlines()]
    passages: list[SourceSentence] = []
    for number, line in enumerate(lines):
        for text in _split_line(line):
            values = tuple(find_values(text))
            passages.append(SourceSentence(text, len(passages), number, terms(text), values))
    return lines, passages


def _split_line(line: str) -> Iterator[str]:
    """Yield the line's sentences. One that is too long for the model is cut into pieces."""
    for start, end in sentences.split(line):
        while end - start > _MAX_PASSAGE_LENGTH:
            cut = _place_to_cut(line, start + _MAX_PASSAGE_LENGTH // 2, start + _MAX_PASSAGE_LENGTH)
            yield line[start:cut].strip()
            start = cut
        yield line[start:end].strip()


def _place_to_cut(line: str, earliest: int, latest: int) -> int:
    """Return the last clause boundary between two offsets, or else the last word boundary."""
    for separator in ("; ", ", ", " "):
        offset = line.rfind(separator, earliest, latest)
        if offset >= 0:
            return offset + 1
    return latest
