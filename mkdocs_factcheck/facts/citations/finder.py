"""Find a fact's citations, by marker or by scope."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

from mkdocs_factcheck.facts.citations.anywhere import find_current, find_outdated
from mkdocs_factcheck.facts.citations.below import BlockBelow
from mkdocs_factcheck.facts.citations.beside import MarkerPlace, cite_value_beside
from mkdocs_factcheck.facts.citations.citation import Citation, SourceValues
from mkdocs_factcheck.facts.citations.denials import check_denial
from mkdocs_factcheck.facts.citations.lists import cite_list_beside
from mkdocs_factcheck.facts.citations.patterns import cite_by_patterns
from mkdocs_factcheck.facts.citations.phrases import cite_text_beside
from mkdocs_factcheck.facts.citations.regions import (
    ProseRegion,
    region_around,
    regions_of_file,
    regions_of_link_targets,
)
from mkdocs_factcheck.pages import Comment, Page, TextFile
from mkdocs_factcheck.values.agreement import differs


class CitationFinder:
    """Finds citations, and scans each sentence, block or file only once for all markers and facts."""

    def __init__(self) -> None:
        self._sentences: dict[ProseRegion, ProseRegion] = {}
        self._block = cache(BlockBelow)
        self._visible = cache(lambda file: list(regions_of_file(file)))
        self._link_targets = cache(lambda file: list(regions_of_link_targets(file)))

    def by_marker(self, page: Page, comment: Comment, source: SourceValues) -> list[Citation]:
        """Return the citations of one marker: in its sentence or cell, or in the block below it."""
        citations = self._cite(page, comment, source)
        return [check_denial(page, citation, source.expected) for citation in citations]

    def _cite(self, page: Page, comment: Comment, source: SourceValues) -> list[Citation]:
        span = page.span(comment.start, comment.end)
        if comment.alone:
            block = page.block_after(comment.end)
            if block is None:
                return [Citation(span, differs("there is no block below the marker"))]
            return self._block(page, block).cite(span, source)
        region = region_around(page, comment)
        region = self._sentences.setdefault(region, region)
        return [_cite_beside(MarkerPlace(region, comment.prose_offset - region.start, span), source)]

    def by_scope(self, files: Sequence[TextFile], source: SourceValues) -> list[Citation]:
        """Return every old value that is left, and then each file's first value that agrees."""
        citations = []
        if source.old:
            regions = chain.from_iterable(self._visible(file) + self._link_targets(file) for file in files)
            # With no marker to point at it, an equal value may be about something else.
            citations += [
                citation.needing_confirmation() for citation in find_outdated(list(regions), source)
            ]
        for file in files:
            current = find_current(self._visible(file), source.expected)
            if current:
                citations.append(current)
        return citations

    def by_patterns(
        self, files: Sequence[TextFile], patterns: Sequence[str], source: SourceValues
    ) -> list[Citation]:
        """Return a citation for each match of the patterns in the files."""
        citations: list[Citation] = []
        for file in files:
            citations += cite_by_patterns(file, patterns, source.expected)
        return citations


def _cite_beside(marker: MarkerPlace, source: SourceValues) -> Citation:
    expected = source.expected
    if expected.items:
        return cite_list_beside(marker, source)
    if expected.value is None:
        return cite_text_beside(marker, source)
    citation = cite_value_beside(marker, source)
    if citation:
        return citation
    # A word such as `off` or `none` may well be a name in its source.
    if expected.text.isalpha() and expected.text.lower() not in ("true", "false"):
        return cite_text_beside(marker, source)
    return marker.complaint(f"no {expected.value.kind} comes before the marker in its sentence or cell")
