"""Citations by an inline marker whose fact is a value, such as a number or a date.

A marker cites the value that it follows. It looks further back only past words, and past a value of another
kind that is mentioned in passing.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from mkdocs_factcheck.facts.citations import wording
from mkdocs_factcheck.facts.citations.citation import Citation, SourceValues, cite_value, cite_wrong_text
from mkdocs_factcheck.facts.citations.kinds import could_be_of_kind, is_number_in_name, is_of_kind
from mkdocs_factcheck.facts.citations.regions import ProseRegion, Stretch
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.values.agreement import differs
from mkdocs_factcheck.values.expected import read_whole
from mkdocs_factcheck.values.whole import NoValue, Switch, WholeValue

# How many values before a marker are looked at, so that a sentence full of markers takes linear time.
_MAX_VALUES = 40


@dataclass(frozen=True)
class MarkerPlace:
    """A marker in its sentence or cell. `offset` is its place in the region's text."""

    region: ProseRegion
    offset: int
    span: Span

    @cached_property
    def values_before(self) -> list[WholeValue]:
        count = bisect_left(self.region.values, self.offset, key=attrgetter("start"))
        return self.region.values[max(count - _MAX_VALUES, 0) : count]

    @cached_property
    def followed_code(self) -> Stretch | None:
        """The code span that the marker follows."""
        code = self.last_code
        return code if code and self.follows(*code) else None

    @cached_property
    def last_code(self) -> Stretch | None:
        """The last code span before the marker, unless there is a value between them."""
        count = bisect_left(self.region.code_spans, self.offset, key=attrgetter("start"))
        if not count:
            return None
        code = self.region.code_spans[count - 1]
        has_later_value = any(value.start >= code.end for value in self.values_before[-1:])
        return code if code.start < code.end and not has_later_value else None

    @cached_property
    def followed_value(self) -> WholeValue | None:
        """The value that the marker follows, or is inside: `10<marker> GB`."""
        last = self.values_before[-1] if self.values_before else None
        return last if last and self.follows(last.start, last.end) else None

    def follows(self, start: int, end: int) -> bool:
        """Whether the marker refers to `text[start:end]`.

        It does if only filler separates them, or if the sentence calls that text the default.
        """
        if wording.is_filler(self.gap_after(end)):
            return True
        return wording.default_cue_start(self.region.text, start) is not None

    def gap_after(self, end: int) -> str:
        return self.region.text[end : self.offset]

    def text_of(self, stretch: Stretch) -> str:
        return self.region.text[stretch.start : stretch.end]

    def complaint(self, reason: str) -> Citation:
        """Return a mismatch located at the marker itself."""
        return Citation(self.span, differs(reason))


def cite_value_beside(marker: MarkerPlace, source: SourceValues) -> Citation | None:
    """Return the citation, or None if nothing before the marker could be the value."""
    code = marker.followed_code
    citation = _cite_code(marker, code, source) if code else _cite_followed_value(marker, source)
    return citation or _cite_nearest(marker, source)


def _cite_code(marker: MarkerPlace, code: Stretch, source: SourceValues) -> Citation | None:
    """Cite a code span: a value, or a sample such as `pip install acme==1.2.0` that holds one."""
    region, expected = marker.region, source.expected
    inside = [value for value in marker.values_before if code.holds(*value.core)]
    if len(inside) == 1 and read_whole(marker.text_of(code)):
        return _cite_unless_aside(marker, inside[0], source)
    if expected.compare_text(marker.text_of(code)).agrees:
        return Citation(region.span(*code))
    fitting = [value for value in inside if is_of_kind(region, value, expected)]
    if fitting:
        # In `acme:2.4.0-alpine3.19`, the second version is part of a word.
        apart = [value for value in fitting if not value.around.before[-1:].isalpha()]
        citation = cite_value(region, (apart or fitting)[-1], source)
        return citation if len(fitting) == 1 else citation.needing_confirmation()
    has_earlier_value = any(is_of_kind(region, value, expected) for value in marker.values_before)
    if has_earlier_value and not wording.is_stated_as_value(region.text, code.start):
        return None
    if any(could_be_of_kind(value, expected) for value in inside) and not has_earlier_value:
        return None
    return cite_wrong_text(region, code, expected.text).needing_confirmation()


def _cite_followed_value(marker: MarkerPlace, source: SourceValues) -> Citation | None:
    value = marker.followed_value
    if value is None:
        return None
    if isinstance(value, Switch | NoValue) and source.expected.value:
        is_same_kind = value.kind == source.expected.value.kind
        if is_same_kind:
            return cite_value(marker.region, value, source)
        if not wording.is_aside(marker.region.text, value.start):
            return marker.complaint(f"the page says {value.text}")
    return _cite_unless_aside(marker, value, source)


def _cite_unless_aside(marker: MarkerPlace, value: WholeValue, source: SourceValues) -> Citation | None:
    """Cite the value, or return None if it is of another kind and only mentioned in passing."""
    region = marker.region
    if is_of_kind(region, value, source.expected):
        citation = cite_value(region, value, source)
        is_called_default = wording.default_cue_start(region.text, value.start) is not None
        if citation.fix and not is_called_default and _has_agreeing_value(marker.values_before, source):
            return citation.needing_confirmation()  # The marker may have been put after the wrong one.
        return citation
    token_start = value.start - len(value.around.prefix)
    if wording.is_aside(region.text, token_start):
        return None
    citation = cite_value(region, value, source)
    return citation.needing_confirmation()


def _cite_nearest(marker: MarkerPlace, source: SourceValues) -> Citation | None:
    """Cite the nearest earlier value of the fact's kind.

    The fix is unsafe if the marker could be meant for another value.
    """
    region, expected = marker.region, source.expected
    possible = [value for value in marker.values_before if could_be_of_kind(value, expected)]
    fitting = [value for value in marker.values_before if is_of_kind(region, value, expected)]
    if not fitting:
        if not possible:
            return None
        standalone = [value for value in possible if not is_number_in_name(value)]
        nearest = (standalone or possible)[-1]
        return cite_value(region, nearest, source).needing_confirmation()
    said = fitting[-1]
    citation = cite_value(region, said, source)
    if citation.fix is None:
        return citation
    gap = marker.gap_after(said.end)
    is_only_candidate = possible == [said] and not re.search(r"\d", gap)
    has_skipped = marker.followed_code is not None or marker.followed_value is not None
    is_certain = wording.is_filler_or_noun(gap) or (is_only_candidate and not has_skipped)
    if is_certain and not _has_agreeing_value(region.index.candidates(expected), source):
        return citation
    return citation.needing_confirmation()


def _has_agreeing_value(values: Sequence[WholeValue], source: SourceValues) -> bool:
    return any(source.expected.compare_value(value).agrees for value in values)
