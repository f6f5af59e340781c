"""What pages say where they cite a fact."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from operator import attrgetter

from ..findings import Mend, Span
from ..pages import Comment, Page, Text
from ..values import Date, Number, Value, Version
from ..values.expected import Expected
from . import mends, passages
from .passages import Passage


@dataclass(frozen=True, slots=True)
class Citation:
    """`complaint` ends the sentence "The source says X, but…". A citation without one agrees."""

    span: Span
    complaint: str = ""
    mend: Mend | None = None


class Citations:
    """Finds citations. Many markers may share a passage, so each is searched for values once."""

    def __init__(self) -> None:
        self._shared = cache(lambda passage: passage)
        self._throughout = cache(lambda file: list(passages.throughout(file)))
        self._candidates = cache(_candidates)
        self._phrases = cache(lambda passage, expected: list(_occurrences(passage, expected)))

    def by_marker(
        self, page: Page, comment: Comment, expected: Expected, old: Expected | None
    ) -> list[Citation]:
        """`old` is the baseline, if the source has drifted from it."""
        marker = page.span(comment.start, comment.end)
        if comment.alone:
            return self._in_block([*map(self._shared, passages.below(page, comment))], marker, expected, old)
        passage: Passage = self._shared(passages.around(page, comment))
        at = comment.at - passage.first
        if expected.value is None:
            return [self._phrase(page, passage, at, marker, expected, old)]
        for values in self._candidates(passage, expected):
            if index := bisect_left(values, at, key=attrgetter("start")):
                return [_judged(passage, values[index - 1], expected)]
        return [
            Citation(marker, f"no {expected.value.kind} stands before the marker in its sentence or cell")
        ]

    def _phrase(
        self, page: Page, passage: Passage, at: int, marker: Span, expected: Expected, old: Expected | None
    ) -> Citation:
        def nearest(phrase: Expected) -> tuple[int, int] | None:
            places = self._phrases(passage, phrase)
            return places[max(bisect_left(places, (at,)) - 1, 0)][:2] if places else None

        if place := nearest(expected):
            return Citation(passage.span(*place))
        if old and (place := nearest(old)):
            return _stale_phrase(passage, *place, expected)
        # Code right before the marker is most likely what it cites, but a person has to say so.
        for code in page.codes_between(max(passage.first, passage.first + at - 300), passage.first + at)[-1:]:
            if code.first < code.last >= passage.first + at - 2:
                return _unsure(
                    _stale_phrase(passage, code.first - passage.first, code.last - passage.first, expected)
                )
        return Citation(marker, "the sentence or cell does not say so")

    def _in_block(
        self, block: Sequence[Passage], marker: Span, expected: Expected, old: Expected | None
    ) -> list[Citation]:
        agreeing = list(islice(_agreeing(block, expected), 1))
        if old and (stale := list(_stale(block, expected, old))):
            # Beside the new value, or more than once, the old one may be about something else.
            is_sure = not agreeing and (len(stale) == 1 or not isinstance(old.value, Number))
            return stale if is_sure else agreeing or [*map(_unsure, stale)]
        if agreeing:
            return agreeing
        for tier in range(len(expected.candidates()) if expected.value else 0):
            found = [(each, value) for each in block for value in self._candidates(each, expected)[tier]]
            if len({value.text for _, value in found}) == 1:
                return [_judged(passage, value, expected) for passage, value in found]
            if found:
                return [
                    Citation(
                        _judged(*found[0], expected).span, "the block below the marker does not hold that"
                    )
                ]
        return [Citation(marker, "the block below the marker does not hold that")]

    def by_scope(self, files: Sequence[Text], expected: Expected, old: Expected | None) -> list[Citation]:
        """Every old value that is left, then each file's first value that agrees."""
        texts = [self._throughout(file) for file in files]
        stale = [_unsure(each) for text in texts for each in _stale(text, expected, old)] if old else []
        return stale + [each for text in texts for each in islice(_agreeing(text, expected), 1)]


def _candidates(passage: Passage, expected: Expected) -> list[list[Value]]:
    return [list(filter(fits, passage.values)) for fits in expected.candidates()]


def _occurrences(passage: Passage, expected: Expected) -> Iterator[tuple[int, int, Value | None]]:
    """Where the value stands. With no marker to point at it, a bare year is no date and `v2` no number."""
    if (wanted := expected.value) is None:
        yield from ((start, end, None) for start, end in expected.phrases_in(passage.text))
        return
    fits = expected.candidates()[-1 if isinstance(wanted, Version) else 0]
    for value in passage.values if expected.compare or expected.tolerance else passage.values_like(wanted):
        if fits(value) and expected.accepts(value):
            yield value.start, value.end, value


def _agreeing(text: Sequence[Passage], expected: Expected) -> Iterator[Citation]:
    for passage in text:
        yield from (Citation(passage.span(start, end)) for start, end, _ in _occurrences(passage, expected))


def _stale(text: Sequence[Passage], expected: Expected, old: Expected) -> Iterator[Citation]:
    for passage in text:
        current = [(start, end) for start, end, _ in _occurrences(passage, expected)]
        for start, end, value in _occurrences(passage, replace(old, compare=None)):
            # `Pro` is not left over in `Pro Plus`.
            index = bisect_left(current, (start + 1,))
            if index and end <= current[index - 1][1]:
                continue
            if value and expected.value:
                yield _judged(passage, value, expected)
            else:
                yield _stale_phrase(passage, start, end, expected)


def _judged(passage: Passage, said: Value, expected: Expected) -> Citation:
    span, source = passage.span(said.start, said.end), expected.value
    if expected.accepts(said) or source is None:
        return Citation(span)
    edges = [said, said.unit] if isinstance(said, Number) and said.unit else [said]
    words = passage.text[min(each.start for each in edges) : max(each.end for each in edges)]
    if doubt := _doubt(said, source):
        return Citation(span, f"the page says {words}, and {doubt}")
    return Citation(span, f"the page says {words}", mends.for_value(passage, said, source))


def _doubt(said: Value, source: Value) -> str | None:
    for value, other in ((said, source), (source, said)):
        if isinstance(value, Date) and value.is_ambiguous:
            return f"{value.text} is ambiguous: name the month, or write the year first"
        both_numbers = isinstance(value, Number) and isinstance(other, Number)
        if (
            both_numbers
            and value.text[-4:-3] == "."
            and value.text.replace(".", "") == other.text.replace(",", "")
        ):
            return f"{value.text} is ambiguous: a point is read as a decimal point"
    return None


def _stale_phrase(passage: Passage, start: int, end: int, expected: Expected) -> Citation:
    complaint = f"the page says {passage.text[start:end]}"
    return Citation(passage.span(start, end), complaint, mends.for_phrase(passage, start, end, expected.text))


def _unsure(citation: Citation) -> Citation:
    return replace(citation, mend=citation.mend and replace(citation.mend, sure=False))
