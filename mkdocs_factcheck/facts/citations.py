"""What pages say where they cite a fact."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from operator import attrgetter

from mkdocs_factcheck.facts import code_spans, passages
from mkdocs_factcheck.facts.code_spans import Stretch
from mkdocs_factcheck.facts.comparison import Citation, of_stale_phrase, of_value
from mkdocs_factcheck.facts.passages import Passage
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Comment, Page, TextFile
from mkdocs_factcheck.values import Number, Value, Version
from mkdocs_factcheck.values.model import end_with_unit
from mkdocs_factcheck.values.old_expected import Expected
from mkdocs_factcheck.values.series import Series

_NAME_STEM = re.compile(r"[A-Za-z][-/_]$")
_OTHER_BASE = re.compile(r"\b0[xob]\w")
_PRODUCT = re.compile(r"(?:[A-Z][\w.]*|version) $|[\w][:=@]=?$")
# How far back a list is looked for, in characters, so that a passage full of markers takes linear time.
_LIST_REACH = 1000


class Citations:
    """Finds citations. Many markers may share a passage, so each is searched for values once."""

    def __init__(self) -> None:
        self._shared = cache(lambda passage: passage)
        self._throughout = cache(lambda file: list(passages.throughout(file)))
        self._candidates = cache(_candidates)
        self._places = cache(lambda passage, expected: list(_occurrences(passage, expected)))

    def by_marker(
        self, page: Page, comment: Comment, expected: Expected, old: Expected | None
    ) -> list[Citation]:
        """`old` is the baseline, if the source has drifted from it."""
        marker = page.span(comment.start, comment.end)
        if comment.alone:
            return self._in_block([*map(self._shared, passages.below(page, comment))], marker, expected, old)
        passage: Passage = self._shared(passages.around(page, comment))
        at = comment.prose_offset - passage.first
        if expected.value is None:
            return [self._phrase(page, passage, at, marker, expected, old)]
        for values in self._candidates(passage, expected):
            if index := bisect_left(values, at, key=attrgetter("start")):
                return [self._nearest(passage, values[max(index - 5, 0) : index], at, expected, old)]
        return [
            Citation(marker, f"no {expected.value.kind} stands before the marker in its sentence or cell")
        ]

    def _nearest(
        self, passage: Passage, before: Sequence[Value], at: int, expected: Expected, old: Expected | None
    ) -> Citation:
        if _touches(passage, before[-1], at):
            return of_value(passage, before[-1], expected, old)
        said = next((each for each in reversed(before) if not _is_named_number(passage, each)), before[-1])
        citation = of_value(passage, said, expected, old)
        # Away from its value, a marker may well be meant for another one.
        is_doubtful = _is_named_number(passage, said) or said.text.lower() == "one"
        is_doubtful |= bool(_OTHER_BASE.search(passage.text, said.end, at))
        return citation.unsure() if is_doubtful or self._places(passage, expected) else citation

    def _phrase(
        self, page: Page, passage: Passage, at: int, marker: Span, expected: Expected, old: Expected | None
    ) -> Citation:
        def nearest(phrase: Expected) -> Stretch | None:
            places = self._places(passage, phrase)
            return places[max(bisect_left(places, (at,)) - 1, 0)][:2] if places else None

        place, former = nearest(expected), old and nearest(old)
        # `Pro` is no citation within the `Pro Plus` that it replaces.
        if place and former and former != place and _is_within(place, former):
            return of_stale_phrase(passage, *former, expected)
        codes = code_spans.before(page, passage, at)
        cites_another = codes and code_spans.cites_another(passage.text, codes, at, expected.text)
        # In "the default is `safe`<marker>; `fast` skips checks", the later words are no citation.
        if place and codes and (cites_another or place[0] >= at):
            place, former = None, former if former and _is_within(former, codes[-1]) else None
        listed = expected.series and _list_before(passage, at, expected.series)
        # A list that touches the marker is the one cited, whatever other lists the sentence has.
        if place and listed and not _has_words(passage, listed[1], at) and not _overlap(place, listed):
            place = None
        if place:
            return Citation(passage.span(*place))
        if former:
            return of_stale_phrase(passage, *former, expected)
        if expected.series and listed:
            return _of_list(passage, listed, at, expected.series)
        if codes:  # That is most likely what it cites, but a person has to say so.
            return of_stale_phrase(passage, *codes[-1], expected).unsure()
        hint = "; to cite one value in it, pick that with `regex`" if expected.has_several_values else ""
        return Citation(marker, f"the sentence or cell does not say so{hint}")

    def _in_block(
        self, block: Sequence[Passage], marker: Span, expected: Expected, old: Expected | None
    ) -> list[Citation]:
        agreeing = list(islice(_agreeing(block, expected), 1))
        if old and (stale := list(_stale(block, expected, old))):
            # Beside the new value, or more than once, the old one may be about something else.
            is_sure = not agreeing and (len(stale) == 1 or not isinstance(old.value, Number))
            return stale if is_sure else [each.unsure() for each in stale]
        if agreeing:
            return agreeing
        for tier in range(len(expected.candidates()) if expected.value else 0):
            found = [(each, value) for each in block for value in self._candidates(each, expected)[tier]]
            if len({value.text for _, value in found}) == 1:
                return [of_value(passage, value, expected) for passage, value in found]
            if found:
                return [
                    Citation(
                        of_value(*found[0], expected).span, "the block below the marker does not hold that"
                    )
                ]
        return [Citation(marker, "the block below the marker does not hold that")]

    def by_scope(self, files: Sequence[TextFile], expected: Expected, old: Expected | None) -> list[Citation]:
        """Every old value that is left, then each file's first value that agrees."""
        texts = [self._throughout(file) for file in files]
        stale = [each.unsure() for text in texts for each in _stale(text, expected, old)] if old else []
        return stale + [each for text in texts for each in islice(_agreeing(text, expected), 1)]


def _is_within(inner: Stretch, outer: Stretch) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _overlap(one: Stretch, other: Stretch) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _has_words(passage: Passage, start: int, end: int) -> bool:
    return any(map(str.isalnum, passage.text[start:end]))


def _list_before(passage: Passage, at: int, series: Series) -> Stretch | None:
    """A list ends at its marker, whatever follows."""
    start = max(at - _LIST_REACH, 0)
    found = [*series.lookalikes(passage.text[start:at])]
    return (start + found[-1].start(), start + found[-1].end()) if found else None


def _of_list(passage: Passage, listed: Stretch, at: int, series: Series) -> Citation:
    said = passage.text[slice(*listed)]
    # One that ends earlier was seen whole, and did not agree then.
    agrees = series.is_said_by(said) and not _has_words(passage, listed[1], at)
    return Citation(passage.span(*listed), "" if agrees else f"the page says {said}")


def _candidates(passage: Passage, expected: Expected) -> list[list[Value]]:
    return [list(filter(fits, passage.values)) for fits in expected.candidates()]


def _occurrences(passage: Passage, expected: Expected) -> Iterator[tuple[int, int, Value | None]]:
    """Where the value stands. With no marker to point at it, a bare year is no date and `v2` no number."""
    if (wanted := expected.value) is None:
        yield from ((start, end, None) for start, end in expected.phrases_in(passage.text))
        return
    fits = expected.candidates()[0]
    for value in passage.values if expected.compare or expected.tolerance else passage.values_like(wanted):
        # `Node 22` is a version, and `22 steps` is not.
        is_short_version = isinstance(wanted, Version) and value.text.isdigit()
        is_named = is_short_version and _PRODUCT.search(passage.text, max(value.start - 30, 0), value.start)
        if (fits(value) or is_named) and expected.accepts(value):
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
            is_current = index and end <= current[index - 1][1]
            if value and expected.value:
                if (citation := of_value(passage, value, expected, old)).complaint or not is_current:
                    yield citation
            elif not is_current:
                yield of_stale_phrase(passage, start, end, expected)


def _is_named_number(passage: Passage, value: Value) -> bool:
    """Whether the value is the number in a name, such as `HTTP/2` or `UTF-8`."""
    return bool(
        value.text.isdigit() and _NAME_STEM.search(passage.text, max(value.start - 2, 0), value.start)
    )


def _touches(passage: Passage, value: Value, at: int) -> bool:
    """Whether at most a unit and punctuation stand between the value and the marker."""
    end = end_with_unit(value)
    if _is_named_number(passage, value):
        return at == end
    return at - end < 10 and not _has_words(passage, end, at)
