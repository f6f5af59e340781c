"""Find the sentences of a source that bear on a claim."""

import re

from ..pages import sentences


def retrieve(claim: str, source_text: str, limit: int = 6) -> list[str]:
    """The sentences that share the most words with the claim, in the source's order."""
    wanted = _words(claim)
    found = [line[start:end] for line in source_text.splitlines() for start, end in sentences.split(line)]
    shared = [len(wanted & _words(sentence)) for sentence in found]
    best = sorted(range(len(found)), key=lambda index: -shared[index])[:limit]
    return [found[index] for index in sorted(best) if shared[index]]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
