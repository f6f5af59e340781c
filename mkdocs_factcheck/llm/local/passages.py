"""Find the few passages of a source that together say the most of a claim."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_factcheck.llm.local.sections import elsewhere
from mkdocs_factcheck.llm.local.values import required, stated_parts
from mkdocs_factcheck.llm.local.words import terms
from mkdocs_factcheck.pages import sentences
from mkdocs_factcheck.values import Value, find_values

# The model's time grows with the characters that it reads.
_BUDGET = 700
_MOST = 8
_LONGEST = 500
_USUAL_LENGTH = 120

# Set by how much of WiCE's labelled evidence they find; benchmarks/wice.py shows the effect of a change.
_CONTEXT_WEIGHT = 0.4
_REPEAT_WEIGHT = 0.5
_NEIGHBOUR_BONUS = 0.6
_LENGTH_PENALTY = 0.1
_LEAST_GAIN = 0.15


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, verbatim. `position` counts the passages of its source, and `line` the lines."""

    text: str
    position: int
    line: int
    terms: frozenset[str]
    values: tuple[Value, ...]


def retrieve(claim: str, source_text: str, context: str = "") -> list[Passage]:
    """The best passage first. Each further one is chosen for what those before it leave unsaid."""
    lines, passages = _read(source_text)
    hits, weights = _search(claim, context, passages)
    off_topic = elsewhere(claim, lines)
    candidates = [passage for passage in passages if hits[passage.position] and passage.line not in off_topic]
    chosen: list[Passage] = []

    def gain(passage: Passage) -> float:
        weight = math.fsum(weights[cue] for cue in hits[passage.position])
        length = max(len(passage.text) / _USUAL_LENGTH, 0.5)
        nearness = max((1 / abs(passage.position - other.position) for other in chosen), default=0)
        return weight * (1 + _NEIGHBOUR_BONUS * nearness) / math.pow(length, _LENGTH_PENALTY)

    room, least = _BUDGET, _LEAST_GAIN * max(map(gain, candidates), default=0)
    while candidates and len(chosen) < _MOST and gain(best := max(candidates, key=gain)) >= least:
        chosen.append(best)
        room -= len(best.text)
        for cue in hits[best.position]:
            weights[cue] *= _REPEAT_WEIGHT
        candidates = [other for other in candidates if other.text != best.text and len(other.text) <= room]
    return chosen


def _search(claim: str, context: str, passages: list[Passage]) -> tuple[list[set[str]], dict[str, float]]:
    """The cues (words and values) that each passage has, and their weights: the rarer, the heavier."""
    own, values = terms(claim), required(claim)
    borrowed = terms(context) - own
    hits = []
    for passage in passages:
        cues = set(passage.terms & own)
        cues.update(f"{part} {v.start}" for v in values for part in stated_parts(v, passage.values))
        hits.append(cues | (passage.terms & borrowed))
    counts = Counter(cue for cues in hits for cue in cues)
    # However long the context is, it weighs no more than a title of three words.
    share = _CONTEXT_WEIGHT * min(1, 3 / max(len(borrowed), 1))
    return hits, {
        cue: math.log(1 + len(passages) / count) * (share if cue in borrowed else 1)
        for cue, count in counts.items()
    }


@lru_cache(maxsize=4)
def _read(source_text: str) -> tuple[list[str], list[Passage]]:
    """Neighbouring claims often cite one source."""
    lines = [line.strip() for line in source_text.splitlines()]
    texts = ((number, text) for number, line in enumerate(lines) for text in _pieces(line))
    return lines, [
        Passage(text, position, number, terms(text), tuple(find_values(text)))
        for position, (number, text) in enumerate(texts)
    ]


def _pieces(line: str) -> Iterator[str]:
    """The line's sentences. One that is too long for the model is cut, at a clause if there is one."""
    for start, end in sentences.split(line):
        while end - start > _LONGEST:
            window = start + _LONGEST // 2, start + _LONGEST
            gaps = (line.rfind(gap, *window) + 1 for gap in ("; ", ", ", " "))
            cut = next(filter(None, gaps), window[1])
            yield line[start:cut].strip()
            start = cut
        yield line[start:end].strip()
