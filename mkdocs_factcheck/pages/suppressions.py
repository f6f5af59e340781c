"""Which parts of a page its author has exempted from which rules."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from mkdocs_factcheck.pages.layout import Comment
from mkdocs_factcheck.pages.markers import Directive, Malformed
from mkdocs_factcheck.pages.page import Page

_Region = tuple[int, int]


class Suppressions:
    def __init__(self, page: Page) -> None:
        self._regions: defaultdict[str, list[_Region]] = defaultdict(list)
        for rule, (start, end) in sorted(_exemptions(page)):
            regions = self._regions[rule]
            if regions and start <= regions[-1][1]:
                regions[-1] = regions[-1][0], max(end, regions[-1][1])
            else:
                regions.append((start, end))

    def covers(self, rule: str, offset: int) -> bool:
        regions = self._regions[rule]
        index = bisect_right(regions, offset, key=itemgetter(0))
        return index > 0 and offset < regions[index - 1][1]


def _exemptions(page: Page) -> Iterator[tuple[str, _Region]]:
    off_since: dict[str, int] = {}
    for marker in page.markers:
        if isinstance(marker, Malformed) and marker.is_directive:
            # It may be the `on` that was meant to end a region, and must not silence its own finding.
            yield from ((rule, (start, marker.comment.start)) for rule, start in off_since.items())
            off_since = {}
        if not isinstance(marker, Directive):
            continue
        if marker.action == "ignore":
            region = _ignored(page, marker.comment)
            yield from ((rule, region) for rule in marker.rules)
        elif marker.action == "off":
            off_since = dict.fromkeys(marker.rules, marker.comment.start) | off_since
        else:
            for rule in marker.rules & off_since.keys():
                yield rule, (off_since.pop(rule), marker.comment.end)
    for rule, start in (off_since | dict.fromkeys(page.options.ignore, 0)).items():
        yield rule, (start, len(page.source) + 1)


def _ignored(page: Page, comment: Comment) -> _Region:
    line_start, line_end = page.line_range(comment.start)
    if comment.alone:
        block = page.block_after(comment.end)
        return line_start, block.end if block else len(page.source)
    block = page.block_around(comment)
    if block.prose_start == block.prose_end:  # A cell of its own speaks for the row.
        return line_start, line_end
    if block.kind == "cell":
        return block.start, block.end
    start, end = max(line_start, block.start), min(line_end, block.end)
    if (sentence := page.sentence_before(comment)).text:
        start, end = (
            min(start, page.source_offset(sentence.prose_start)),
            max(end, page.source_offset(sentence.prose_end - 1) + 1),
        )
    return start, end
