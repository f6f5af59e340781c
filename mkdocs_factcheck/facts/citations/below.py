"""Citations by a marker that is alone on its line: the next block must contain the value."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from mkdocs_factcheck.facts.citations.anywhere import find_current, find_outdated, values_of
from mkdocs_factcheck.facts.citations.citation import Citation, SourceValues, cite_value
from mkdocs_factcheck.facts.citations.kinds import could_be_of_kind, is_of_kind
from mkdocs_factcheck.facts.citations.regions import ProseRegion, TextRegion, regions_of_block
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Block, Page
from mkdocs_factcheck.values.agreement import differs
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.units import words_in_name
from mkdocs_factcheck.values.whole import Quantity, Switch, VersionValue, WholeValue

_NOT_IN_BLOCK = "the block below the marker does not hold that"
# A key or a flag with its value: `timeout: 30`, `TIMEOUT=30`, `--timeout 30`.
_ASSIGNMENT = re.compile(
    r"""(?<![\w-]) (?: --(?P<flag>[\w-]+)[ =] | (?P<key>[\w-]+)["']?[ ]*(?:=|:[ ]) )[ ]*["']? (?=[^\s-])""",
    re.VERBOSE,
)


class _PlacedValue(NamedTuple):
    region: TextRegion
    value: WholeValue


class BlockBelow:
    """The block below a marker. Thousands of markers may share one, so its values are cached."""

    def __init__(self, page: Page, block: Block) -> None:
        self._page = page
        self._block = block
        self._regions = list(regions_of_block(page, block))

    def cite(self, marker: Span, source: SourceValues) -> list[Citation]:
        """Return the block's citations of the source's value. There is always at least one."""
        expected = source.expected
        assigned = self._cite_assignments(source)
        if assigned:
            return assigned
        current = find_current(self._regions, expected)
        outdated = list(find_outdated(self._regions, source))
        if outdated:
            # Beside the new value, or more than once, the old one may be about something else.
            is_number = source.old is not None and isinstance(source.old.value, Quantity)
            if current or (is_number and len(outdated) > 1):
                return [citation.needing_confirmation() for citation in outdated]
            return outdated
        if current:
            return list(self._other_versions_in_name(source)) or [current]
        if expected.items:
            return [self._cite_entries(marker, expected)]
        return self._cite_only_value(source) or [Citation(marker, differs(_NOT_IN_BLOCK))]

    @cached_property
    def _assignments(self) -> dict[tuple[str, ...], list[tuple[TextRegion, int]]]:
        """Where the value of each key or flag in the block's code starts, by the words of its name."""
        places = defaultdict(list)
        for region in self._regions:
            if not isinstance(region, ProseRegion):
                for match in _ASSIGNMENT.finditer(region.text):
                    name = tuple(words_in_name(match["flag"] or match["key"]))
                    places[name].append((region, match.end()))
        return dict(places)

    @cached_property
    def _values_by_start(self) -> dict[tuple[TextRegion, int], WholeValue]:
        return {(region, value.start): value for region, value in self._values}

    @cached_property
    def _values(self) -> list[_PlacedValue]:
        placed: list[_PlacedValue] = []
        for region in self._regions:
            placed += (_PlacedValue(region, value) for value in region.values)
        return placed

    def _cite_assignments(self, source: SourceValues) -> list[Citation]:
        """Cite the lines of code that set the fact's own name, such as `timeout: 30`.

        Where there is such a line, numbers on other lines are not citations.
        """
        expected = source.expected
        is_setting = isinstance(expected.value, Switch) or (
            isinstance(expected.value, Quantity) and not expected.value.is_dotted
        )
        name = tuple(words_in_name(expected.name.rpartition(".")[2]))
        if not (is_setting and name):
            return []
        citations = []
        for region, start in self._assignments.get(name, ()):
            value = self._values_by_start.get((region, start))
            if value:
                citations.append(cite_value(region, value, source))
        for citation in citations:
            if citation.comparison.agrees:
                return [citation]
        if len(citations) > 1:
            return [citation.needing_confirmation() for citation in citations]
        return citations

    def _other_versions_in_name(self, source: SourceValues) -> Iterator[Citation]:
        """Yield a citation for each outdated version in a name such as `v1.3.0/acme-1.2.0.tar.gz`."""
        expected = source.expected
        if not isinstance(expected.value, VersionValue):
            return
        major = expected.value.version.parts[0]
        for region in self._regions:
            for current in values_of(region, expected):
                for value in self._neighbours_in_name(region, current):
                    is_sibling = isinstance(value, VersionValue) and value.version.parts[0] == major
                    if is_sibling and expected.compare_value(value).differs:
                        yield cite_value(region, value, source).needing_confirmation()

    def _neighbours_in_name(self, region: TextRegion, value: WholeValue) -> Iterator[WholeValue]:
        for start in range(value.start - len(value.around.prefix), value.end + len(value.around.tail)):
            neighbour = self._values_by_start.get((region, start))
            if neighbour:
                yield neighbour

    def _cite_entries(self, marker: Span, expected: Expected) -> Citation:
        """Compare the source's list with the block's bullets or table rows, one item each."""
        if not self._entries:
            return Citation(marker, differs(_NOT_IN_BLOCK))
        comparison = expected.compare_list(self._entries)
        if comparison.agrees:
            return Citation(marker)
        return Citation(marker, differs(comparison.reason or "the block has them in another order"))

    @cached_property
    def _entries(self) -> list[str]:
        """The code span or the words that each bullet or row starts with."""
        page, block = self._page, self._block
        table = page.table_at(block.start) if block.kind == "table" else None
        if table:
            leads = [row.blocks[0] for row in table.rows if row.blocks]
        else:
            inner = page.blocks_within(block)
            leads = [item for item in inner if item.kind == "item" and item.depth == block.depth + 1]
        entries = []
        for lead in leads:
            code = page.code_spans_between(lead.prose_start, lead.prose_start + 1)
            text = page.text_of(code[0]) if code else re.split(r": | [-–—(]|\n", page.text_of(lead))[0]
            entries.append(text.strip())
        return entries

    def _cite_only_value(self, source: SourceValues) -> list[Citation]:
        """Cite the block's only value of the fact's kind. This is the fallback when no value agrees."""
        expected = source.expected
        fitting = _until_text_changes(
            placed for placed in self._values if is_of_kind(placed.region, placed.value, expected)
        )
        is_plain_kind = bool(fitting)
        if not fitting:
            possible = (placed for placed in self._values if could_be_of_kind(placed.value, expected))
            fitting = _until_text_changes(possible)
        if not fitting:
            return []
        if fitting[0].value.text != fitting[-1].value.text:
            region, value = fitting[0]
            return [Citation(region.span(*value.core), differs(_NOT_IN_BLOCK))]
        citations = [cite_value(region, value, source) for region, value in fitting]
        # Among several settings, the only number may well belong to another one.
        has_other_settings = len(self._assignments) > 1 and not isinstance(expected.value, VersionValue)
        if is_plain_kind and not has_other_settings:
            return citations
        if not all(citation.comparison.differs for citation in citations):
            return []
        return [citation.needing_confirmation() for citation in citations]


def _until_text_changes(values: Iterable[_PlacedValue]) -> list[_PlacedValue]:
    """Return the values up to and including the first that is written differently."""
    found: list[_PlacedValue] = []
    for placed in values:
        found.append(placed)
        if placed.value.text != found[0].value.text:
            break
    return found
