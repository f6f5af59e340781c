"""How many of a site's numbers, versions and dates have a source."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from operator import attrgetter
from pathlib import Path

from mkdocs_factcheck import parallel
from mkdocs_factcheck.findings import Report, Span
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.cache import cache_key
from mkdocs_factcheck.values import find_values

# A start and an end in a page's source.
_Range = tuple[int, int]

# Values are looked for only around digits, with enough text for a month, a currency or a unit.
_DIGITS_AND_WHAT_FOLLOWS = re.compile(r"\d(?>(?:[^\n\d]{0,16}+\d)*)[^\n\d]{0,16}+")
_CHARACTERS_BEFORE_DIGITS = 16
# Part of an address, a name or a time of day, or the number of a heading, step or issue.
_LABEL_BEFORE = re.compile(
    r"(?:[/#@_=]|[^\W\d]\d*-|\w:|\b(?:step|figure|table|section|part|example) )$", re.IGNORECASE
)
_LONGEST_LABEL = len(" section ")
_LABEL_AFTER = re.compile(r"[/_@.:]\w|(?:xx|st|nd|rd|th)\b")
# A code span counts as a value if it holds no more than this besides, as `>=3.11` does.
_OPERATOR_CHARACTERS = 3


def with_coverage(project: Project, report: Report) -> Report:
    """Return the report with each file's count of values, and the places of those that have no source."""
    sourced: defaultdict[Path, list[_Range]] = defaultdict(list)
    for span in _spans_with_source(report):
        sourced[span.file].append((span.start, span.end))
    pages = [project.page(contents.file) for contents in report.contents]
    all_contents = []
    for contents, values in zip(report.contents, _values_of_pages(project, pages), strict=True):
        uncited = _not_overlapping(values, sourced[contents.file])
        all_contents.append(replace(contents, values=len(values), uncited=uncited))
    return replace(report, contents=tuple(all_contents))


def _spans_with_source(report: Report) -> Iterator[Span]:
    for fact in report.facts:
        yield from fact.citations
    for support in report.supports:
        yield support.span
    for confirmation in report.confirmations:
        if confirmation.kind in ("default", "choices"):
            yield confirmation.span


def _values_of_pages(project: Project, pages: Sequence[Page]) -> list[list[_Range]]:
    """Return the values of each page. A single cache entry holds those of all pages of the last run."""
    key = cache_key("values", str(project.is_partial))
    by_fingerprint = project.cache.get(key) or {}
    changed = [page for page in pages if page.fingerprint not in by_fingerprint]
    if changed:
        project.cache.close()  # A database connection must not cross a fork.
        size = sum(len(page.source) for page in changed)
        found = parallel.map_in_processes(_values_in, changed, characters=size)
        for page, values in zip(changed, found, strict=True):
            by_fingerprint[page.fingerprint] = values
        project.cache.set(key, {page.fingerprint: by_fingerprint[page.fingerprint] for page in pages})
    return [by_fingerprint[page.fingerprint] for page in pages]


def _not_overlapping(values: list[_Range], others: list[_Range]) -> tuple[_Range, ...]:
    """Return the values that overlap none of the other ranges."""
    others = sorted(others)
    starts = [start for start, _ in others]
    furthest_end_of_first = list(accumulate((end for _, end in others), max, initial=0))
    apart = []
    for start, end in values:
        starting_earlier = bisect_left(starts, end)
        if furthest_end_of_first[starting_earlier] <= start:
            apart.append((start, end))
    return tuple(apart)


def _values_in(page: Page) -> list[_Range]:
    """Return the ranges in the source of the values that are written with digits."""
    prose = page.layout.prose
    ranges = []
    end = 0
    for digits in _DIGITS_AND_WHAT_FOLLOWS.finditer(prose):
        window_start = max(end, digits.start() - _CHARACTERS_BEFORE_DIGITS)
        window_start = max(window_start, prose.rfind("\n", window_start, digits.start()) + 1)
        for value in find_values(prose[window_start : digits.end()]):
            start, end = window_start + value.start, window_start + value.end
            if any(map(str.isdigit, value.text)) and _is_statement(page, start, end):
                span = page.prose_span(start, end)
                ranges.append((span.start, span.end))
    return ranges


def _is_statement(page: Page, start: int, end: int) -> bool:
    """Whether a value in the prose says something, and is not part of a name or a longer piece of code."""
    prose, code_spans = page.layout.prose, page.layout.code_spans
    index = bisect_right(code_spans, start, key=attrgetter("prose_start"))
    if index and code_spans[index - 1].prose_end >= end:
        code = page.text_of(code_spans[index - 1])
        return len(code) <= end - start + _OPERATOR_CHARACTERS
    starts_line = prose[start - 1 : start] in ("", "\n")
    if starts_line and prose[end : end + 2] in (". ", ") "):
        return False
    if _LABEL_BEFORE.search(prose, max(start - _LONGEST_LABEL, 0), start):
        return False
    return not _LABEL_AFTER.match(prose, end)
