"""Which parts of a page its author has exempted from which rules."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from mkdocs_factcheck.pages.layout import Comment
from mkdocs_factcheck.pages.markers import Directive, Malformed
from mkdocs_factcheck.pages.page import Page


class _Region(NamedTuple):
    start: int
    end: int


class Suppressions:
    """The regions of a page's source that markers and front matter exempt from each rule."""

    def __init__(self, page: Page) -> None:
        self._regions: defaultdict[str, list[_Region]] = defaultdict(list)
        for rule, region in sorted(_exemptions(page)):
            _append_or_merge(self._regions[rule], region)

    def covers(self, rule: str, offset: int) -> bool:
        """Whether the rule is suppressed at an offset in the source."""
        regions = self._regions[rule]
        index = bisect_right(regions, offset, key=attrgetter("start"))
        return index > 0 and offset < regions[index - 1].end


def _append_or_merge(regions: list[_Region], region: _Region) -> None:
    if regions and region.start <= regions[-1].end:
        regions[-1] = _Region(regions[-1].start, max(region.end, regions[-1].end))
    else:
        regions.append(region)


def _exemptions(page: Page) -> Iterator[tuple[str, _Region]]:
    """Yield each rule with a region in which it is off. Regions may overlap."""
    off_since: dict[str, int] = {}
    for marker in page.markers:
        comment = marker.comment
        match marker:
            case Directive(action="ignore", rules=rules):
                region = _ignored_region(page, comment)
                for rule in rules:
                    yield rule, region
            case Directive(action="off", rules=rules):
                for rule in rules:
                    off_since.setdefault(rule, comment.start)
            case Directive(action="on", rules=rules):
                for rule in rules & off_since.keys():
                    yield rule, _Region(off_since.pop(rule), comment.end)
            case Malformed(is_directive=True):
                # It may be the `on` that was meant to end a region, and must not hide its own finding.
                for rule, start in off_since.items():
                    yield rule, _Region(start, comment.start)
                off_since.clear()

    past_the_end = len(page.source) + 1
    for rule, start in off_since.items():
        yield rule, _Region(start, past_the_end)
    for rule in page.options.ignore:
        yield rule, _Region(0, past_the_end)


def _ignored_region(page: Page, comment: Comment) -> _Region:
    """Return what an `ignore` covers: the next block if it is alone, else its cell, line and sentence."""
    line_start, line_end = page.line_range(comment.start)
    if comment.alone:
        next_block = page.block_after(comment.end)
        return _Region(line_start, next_block.end if next_block else len(page.source))

    block = page.block_around(comment)
    if block.prose_start == block.prose_end:  # In a cell of its own, it covers the row.
        return _Region(line_start, line_end)
    if block.kind == "cell":
        return _Region(block.start, block.end)

    start, end = max(line_start, block.start), min(line_end, block.end)
    sentence = page.sentence_before(comment)
    if sentence.text:
        start = min(start, page.source_offset(sentence.prose_start))
        end = max(end, page.source_offset(sentence.prose_end - 1) + 1)
    return _Region(start, end)
