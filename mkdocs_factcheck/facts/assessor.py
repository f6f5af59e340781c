"""Combine each fact's reading, baseline and citations into an assessment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from mkdocs_factcheck.errors import FactcheckError, NotChecked, SourceError, did_you_mean
from mkdocs_factcheck.facts.assessment import Assessment
from mkdocs_factcheck.facts.baselines import load_baseline
from mkdocs_factcheck.facts.citations.citation import Citation, SourceValues
from mkdocs_factcheck.facts.citations.finder import CitationFinder
from mkdocs_factcheck.facts.declared import Fact
from mkdocs_factcheck.facts.reading import FactReader
from mkdocs_factcheck.facts.scopes import CitationScopes
from mkdocs_factcheck.findings import Fix, Span
from mkdocs_factcheck.pages import Page, TextFile
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.values.agreement import differs


class FactAssessor:
    def __init__(self, project: Project, pages: Sequence[Page]) -> None:
        self._project = project
        self._checked_files = {page.file for page in pages}
        self._finder = CitationFinder()
        self._scopes = CitationScopes(project)
        self._suppressions = cache(Suppressions)

    def assess(self, facts: dict[str, Fact]) -> list[Assessment]:
        """Return an assessment for each fact that this run covers, in the order of `facts`."""
        unknown = sorted(self._project.targets - facts.keys())
        if unknown:
            raise FactcheckError(f"there is no fact `{unknown[0]}`{did_you_mean(unknown[0], facts)}")
        wanted = [fact for fact in facts.values() if self._is_wanted(fact)]
        reader = FactReader(self._project, wanted)
        by_source = sorted(wanted, key=lambda fact: fact.source)
        assessments = {fact: self._assess(fact, reader) for fact in by_source}
        return _without_disputed_fixes([assessments[fact] for fact in wanted])

    def _is_wanted(self, fact: Fact) -> bool:
        if self._project.targets and fact.id not in self._project.targets:
            return False
        if fact.markers and not fact.scope:
            return not all(self._is_suppressed(page, marker.comment.start) for page, marker in fact.markers)
        if fact.markers or not self._project.is_partial:
            return True
        return not self._checked_files.isdisjoint(self._scopes.files_of(fact))

    def _is_suppressed(self, text: TextFile, offset: int) -> bool:
        if not isinstance(text, Page):
            return False
        suppressions = self._suppressions(text)
        return suppressions.covers("fact-drift", offset) and suppressions.covers("fact-mismatch", offset)

    def _assess(self, fact: Fact, reader: FactReader) -> Assessment:
        assessment = self._read(fact, reader)
        source = assessment.source_values
        texts, gaps = self._scopes.read(fact)
        found = [*self._cite_by_scope(fact, texts, gaps, source), *self._cite_by_markers(fact, source)]
        # Where both point at one place, the marker's citation wins.
        citations = tuple({citation.span: citation for citation in found}.values())
        if not citations:
            complaint = f"no page cites it; put <!-- fact: {fact.id} --> after its value"
            citations = (Citation(fact.declared_at(self._project), differs(complaint)),)
        return replace(assessment, citations=citations, gaps=tuple(gaps) if texts else ())

    def _read(self, fact: Fact, reader: FactReader) -> Assessment:
        """Return an assessment that has the reading and the baseline, and no citations yet."""
        reading = baseline = None
        error: SourceError | NotChecked | None = None
        try:
            baseline = load_baseline(self._project, fact)
        except SourceError as damaged:
            error = damaged
        try:
            reading = reader.read(fact, baseline)
        except (SourceError, NotChecked) as unread:
            error = error or unread
        return Assessment(fact, reading, baseline, error)

    def _cite_by_markers(self, fact: Fact, source: SourceValues | None) -> Iterator[Citation]:
        for page, marker in fact.markers:
            if self._is_suppressed(page, marker.comment.start):
                continue
            if source:
                yield from self._finder.by_marker(page, marker.comment, source)
            else:
                yield Citation(page.span(marker.comment.start, marker.comment.end))

    def _cite_by_scope(
        self, fact: Fact, texts: list[TextFile], gaps: list[str], source: SourceValues | None
    ) -> list[Citation]:
        if not fact.scope:
            return []
        if source is None:
            return [Citation(fact.declared_at(self._project))]
        patterns = fact.spec.patterns
        if patterns:
            found = self._finder.by_patterns(texts, patterns, source)
        else:
            found = self._finder.by_scope(texts, source)
        wrong = [citation for citation in found if self._is_reported(citation)]
        others = [citation for citation in found if not citation.comparison.differs]
        if patterns and found:
            return (wrong + others) or [Citation(fact.declared_at(self._project))]
        # While outdated values remain, report only those.
        if wrong or others:
            return wrong or _prefer_agreeing(others)

        scope = ", ".join(fact.scope)
        if not texts:
            complaint = f"its citation scope ({scope}) names no file"
        elif patterns:
            complaint = f"none of its patterns matches in {scope}"
        else:
            complaint = f"that appears nowhere in {scope}"
        return [Citation(fact.declared_at(self._project), differs("; ".join([complaint, *gaps[:1]])))]

    def _is_reported(self, citation: Citation) -> bool:
        span = citation.span
        return citation.comparison.differs and not self._is_suppressed(
            self._project.text(span.file), span.start
        )


def _prefer_agreeing(citations: list[Citation]) -> list[Citation]:
    """Return the citations that agree, or all of them if none does. A scope needs the value only once."""
    return [citation for citation in citations if citation.comparison.agrees] or citations


def _without_disputed_fixes(assessments: list[Assessment]) -> list[Assessment]:
    """Return the assessments, with a fix marked unsafe where two facts disagree about one place."""
    fixes_by_span: defaultdict[Span, set[Fix | None]] = defaultdict(set)
    for assessment in assessments:
        for citation in assessment.citations:
            fixes_by_span[citation.span].add(citation.fix)
    result = []
    for assessment in assessments:
        citations = [
            citation.needing_confirmation() if len(fixes_by_span[citation.span]) > 1 else citation
            for citation in assessment.citations
        ]
        result.append(replace(assessment, citations=tuple(citations)))
    return result
