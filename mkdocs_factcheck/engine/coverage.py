"""How many of a site's numbers, versions and dates have a source."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from mkdocs_factcheck import parallel
from mkdocs_factcheck.findings import Report
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.cache import cache_key

_Stretch = tuple[int, int]

# Words with a digit, and enough of their neighbours for a month, a currency or a unit.
_AROUND_DIGITS = re.compile(r"\d(?>(?:[^\n\d]{0,16}+\d)*)[^\n\d]{0,16}+")
_LEAD = 16
# Part of an address, a name or a time of day, or the number of a heading, step or issue.
_LABEL_BEFORE = re.compile(
    r"(?:[/#@_=]|[^\W\d]\d*-|\w:|\b(?:step|figure|table|section|part|example) )$", re.I
)
_LABEL_AFTER = re.compile(r"[/_@.:]\w|(?:xx|st|nd|rd|th)\b")
_OPERATORS = 3


def with_coverage(project: Project, report: Report) -> Report:
    cited: defaultdict[Path, list[_Stretch]] = defaultdict(list)
    for span in (*(s for fact in report.facts for s in fact.citations), *(s.span for s in report.supports)):
        cited[span.file].append((span.start, span.end))
    found = _recall(project, [project.page(each.file) for each in report.contents])
    contents = (
        replace(each, values=len(values), uncited=_outside(values, cited[each.file]))
        for each, values in zip(report.contents, found, strict=True)
    )
    return replace(report, contents=tuple(contents))


def _recall(project: Project, pages: Sequence[Page]) -> list[list[_Stretch]]:
    """The values of each page. One entry of the cache has those of the last run's pages."""
    known = project.cache.get(key := cache_key("values", str(project.is_partial))) or {}
    if new := [page for page in pages if page.fingerprint not in known]:
        project.cache.close()  # A connection must not cross a fork.
        found = parallel.map_in_processes(_values, new, characters=sum(len(page.source) for page in new))
        known |= {page.fingerprint: values for page, values in zip(new, found, strict=True)}
        project.cache.set(key, {page.fingerprint: known[page.fingerprint] for page in pages})
    return [known[page.fingerprint] for page in pages]


def _outside(values: list[_Stretch], cited: list[_Stretch]) -> tuple[_Stretch, ...]:
    cited = sorted(cited)
    reach = [0, *accumulate((end for _, end in cited), max)]
    return tuple((start, end) for start, end in values if reach[bisect_left(cited, (end, 0))] <= start)


def _values(page: Page) -> list[_Stretch]:
    """Where in the source the values stand that are written with digits."""
    from mkdocs_factcheck.values import find_values

    prose, done, stretches = page.layout.prose, 0, []
    for window in _AROUND_DIGITS.finditer(prose):
        first = max(done, window.start() - _LEAD)
        first = max(first, prose.rfind("\n", first, window.start()) + 1)
        for value in find_values(prose[first : window.end()]):
            start, done = first + value.start, first + value.end
            if any(sign.isdigit() for sign in value.text) and _is_stated(page, start, done):
                span = page.prose_span(start, done)
                stretches.append((span.start, span.end))
    return stretches


def _is_stated(page: Page, start: int, end: int) -> bool:
    """Whether a value says something, and is not part of a name or a longer piece of code."""
    prose, codes = page.layout.prose, page.layout.code_spans
    index = bisect_left(codes, (start + 1, 0))
    if index and (code := codes[index - 1]).prose_end >= end:
        return code.prose_end - code.prose_start <= end - start + _OPERATORS
    is_numbering = prose[start - 1 : start] in ("", "\n") and prose[end : end + 2] in (". ", ") ")
    return not (
        is_numbering
        or _LABEL_BEFORE.search(prose, max(start - 9, 0), start)
        or _LABEL_AFTER.match(prose, end)
    )
