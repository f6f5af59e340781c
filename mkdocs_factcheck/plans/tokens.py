"""Text as a run of tokens, so that layout and quotes do not decide whether code arrived."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from mkdocs_factcheck.plans.words import places_of

Phrase = tuple[str, ...]

_TOKEN = re.compile(r"""\d+(?:\.\d+)+|\w+|[^\w\s'"`‘’“”,;\\*]""")


def phrase_of(text: str) -> Phrase:
    return tuple(_TOKEN.findall(text))


class TokenRun:
    def __init__(self, lines: Iterable[str]) -> None:
        self._tokens: list[str] = []
        self._line_starts: list[int] = []
        for line in lines:
            self._line_starts.append(len(self._tokens))
            self._tokens += _TOKEN.findall(line)
        self._places = places_of(self._tokens)
        self._found: dict[Phrase, list[int]] = {}

    def lines_with(self, phrase: Phrase) -> list[int]:
        """The number of the line at which each occurrence starts. Occurrences do not overlap."""
        if phrase not in self._found:
            self._found[phrase] = [bisect_right(self._line_starts, each) for each in self._starts_of(phrase)]
        return self._found[phrase].copy()

    def _starts_of(self, phrase: Phrase) -> Iterator[int]:
        rarest = min(range(len(phrase)), key=lambda index: len(self._places.get(phrase[index], ())))
        places = self._places.get(phrase[rarest], [])
        if len(places) * len(phrase) > len(self._tokens):  # In text that repeats itself, no token is rare.
            return self._by_scan(phrase)
        return self._among((place - rarest for place in places), list(phrase))

    def _among(self, candidates: Iterable[int], phrase: list[str]) -> Iterator[int]:
        end = 0
        for start in candidates:
            if start >= end and self._tokens[start : start + len(phrase)] == phrase:
                yield start
                end = start + len(phrase)

    def _by_scan(self, phrase: Phrase) -> Iterator[int]:
        end = 0
        for gap in self._text.split(_spelled(phrase))[:-1]:
            yield (start := end + gap.count("\n"))
            end = start + len(phrase)

    @cached_property
    def _text(self) -> str:
        return _spelled(self._tokens)


def _spelled(tokens: Iterable[str]) -> str:
    """No token holds white space, so that marks where each starts and ends."""
    return "".join(f" {token}\n" for token in tokens)
