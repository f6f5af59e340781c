"""Find a source's value anywhere in some regions: the block below a marker, or a citation scope."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from mkdocs_factcheck.facts.citations.citation import Citation, SourceValues, cite_value, cite_wrong_text
from mkdocs_factcheck.facts.citations.kinds import is_of_kind
from mkdocs_factcheck.facts.citations.lists import cite_run
from mkdocs_factcheck.facts.citations.regions import Stretch, TextRegion
from mkdocs_factcheck.facts.citations.runs import ItemRun, find_runs
from mkdocs_factcheck.values import find_phrase
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.whole import WholeValue


def find_current(regions: Sequence[TextRegion], expected: Expected) -> Citation | None:
    """Return the first citation that agrees with the source, or else the first undecided one."""
    doubtful = None
    for citation in _current_places(regions, expected):
        if citation.comparison.agrees:
            return citation
        doubtful = doubtful or citation
    return doubtful


def _current_places(regions: Sequence[TextRegion], expected: Expected) -> Iterator[Citation]:
    for region in regions:
        if expected.items:
            for run in _runs_of(region, expected):
                yield Citation(region.span(run.start, run.end))
            continue
        for value in values_of(region, expected):
            yield cite_value(region, value, SourceValues(expected))
        # A word such as `off` or `none` may well be a name in its source.
        if expected.value is None or expected.text.isalpha():
            for place in find_phrase(region.text, expected.text):
                yield Citation(region.span(*place))


def find_outdated(regions: Sequence[TextRegion], source: SourceValues) -> Iterator[Citation]:
    """Yield each place that still has the baseline's value."""
    if source.old is None:
        return
    expected, old = source.expected, replace(source.old, compare=None)
    for region in regions:
        if old.items:
            for run in _runs_of(region, old):
                yield cite_run(region, run, source)
        elif old.value and expected.value:
            citations = [cite_value(region, value, source) for value in values_of(region, old)]
            yield from (citation for citation in citations if citation.comparison.differs)
        else:
            for place in _outdated_phrases(region, expected, old):
                yield cite_wrong_text(region, place, expected.text)


def values_of(region: TextRegion, expected: Expected) -> Iterator[WholeValue]:
    """Yield the values that are of the source's kind and do not differ from it."""
    for value in region.index.candidates(expected):
        if is_of_kind(region, value, expected) and not expected.compare_value(value).differs:
            yield value


def _runs_of(region: TextRegion, expected: Expected) -> Iterator[ItemRun]:
    """Yield the lists that agree with the source. Only lines that have its first item are read."""
    items = expected.items or ()
    line_end = 0
    for start, end in find_phrase(region.text, items[0]):
        if start < line_end:
            continue
        line_start = region.text.rfind("\n", 0, start) + 1
        line_end = region.text.find("\n", end)
        if line_end < 0:
            line_end = len(region.text)
        for run in find_runs(region, line_start, line_end, items):
            if expected.compare_list(run.items).agrees:
                yield run


def _outdated_phrases(region: TextRegion, expected: Expected, old: Expected) -> Iterator[Stretch]:
    if old.value:
        places = [Stretch(*value.core) for value in values_of(region, old)]
    else:
        places = [Stretch(*place) for place in find_phrase(region.text, old.text)]
    current = [Stretch(*place) for place in find_phrase(region.text, expected.text)]
    for place in places:
        # `Pro` is not left over in `Pro Plus`.
        count = bisect_right(current, place.start, key=attrgetter("start"))
        if not (count and current[count - 1].holds(*place)):
            yield place
