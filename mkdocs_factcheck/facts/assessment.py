"""A fact's status, and the findings that follow from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from mkdocs_factcheck.errors import NotChecked, Outage, SourceError
from mkdocs_factcheck.facts.baselines import Baseline
from mkdocs_factcheck.facts.citations.citation import Citation, SourceValues
from mkdocs_factcheck.facts.declared import Fact
from mkdocs_factcheck.facts.reading import Reading
from mkdocs_factcheck.findings import Evidence, FactResult, Finding, Status, relative

_RUN_APPLY = "run `mkdocs-factcheck apply`"


@dataclass(frozen=True)
class Assessment:
    """All that is known about one fact.

    Attributes:
        error: Why there is no reading, or else why there is no baseline.
        citations: For a fact that nothing cites, this is the place where it is declared.
        gaps: Why files of its citation scope could not be searched, while others could.
    """

    fact: Fact
    reading: Reading | None
    baseline: Baseline | None
    error: SourceError | NotChecked | None = None
    citations: tuple[Citation, ...] = ()
    gaps: tuple[str, ...] = ()

    @property
    def wrong_citations(self) -> list[Citation]:
        return [citation for citation in self.citations if citation.comparison.differs]

    @property
    def unchecked_citations(self) -> list[Citation]:
        """The citations that were only partly understood."""
        return [citation for citation in self.citations if citation.comparison.is_unknown]

    @property
    def is_private(self) -> bool:
        return self.fact.is_private or bool(self.reading and self.reading.is_private)

    @cached_property
    def has_drifted(self) -> bool:
        if self.reading is None or self.baseline is None:
            return False
        return not self.fact.expects(self.reading.value, self.reading.items).equals(self.baseline.value)

    @property
    def source_values(self) -> SourceValues | None:
        """The values that pages are compared with: the reading, or the baseline if there is none."""
        baseline = self.fact.expects(self.baseline.value) if self.baseline else None
        if self.reading is None:
            return SourceValues(baseline) if baseline else None
        current = self.fact.expects(self.reading.value, self.reading.items)
        return SourceValues(current, baseline if self.has_drifted else None)

    @cached_property
    def status(self) -> Status:
        if isinstance(self.error, SourceError):
            return Status.ERROR
        if self.has_drifted:
            return Status.DRIFT
        if self.wrong_citations:
            return Status.CONTENT_MISMATCH
        if self.fact.spec.url and not self.baseline:
            return Status.NEW
        if self.reading is None or self.unchecked_citations:
            return Status.UNCHECKED
        return Status.OK

    def result(self) -> FactResult:
        """Return the fact's entry in the report."""
        fact, reading = self.fact, self.reading
        in_pages = [citation for citation in self.citations if citation.span.file != fact.config]
        agreeing = [citation for citation in in_pages if citation.comparison.agrees] if reading else []
        return FactResult(
            fact.id,
            self.status,
            fact.source,
            current=reading.value if reading else None,
            baseline=self.baseline.value if self.baseline else None,
            quote=reading.quote if reading else None,
            checked_at=reading.checked_at if reading else None,
            name=fact.title,
            notes=fact.spec.notes,
            reason=self._reason(),
            citations=tuple(citation.span for citation in in_pages),
            agreeing=tuple(citation.span for citation in agreeing),
            scope=fact.scope,
            private=self.is_private,
        )

    def _reason(self) -> str:
        if self.error:
            return str(self.error)
        if self.status is Status.UNCHECKED:
            return self.unchecked_citations[0].comparison.reason
        return ""

    def findings(self) -> Iterator[Finding]:
        """Yield the findings for every status but UNCHECKED, which is reported once for each cause."""
        match self.status:
            case Status.ERROR:
                yield from self._errors()
            case Status.DRIFT if self.reading and self.baseline:
                yield from self._drifts(self.reading, self.baseline)
            case Status.CONTENT_MISMATCH:
                yield from self._mismatches()
            case Status.NEW:
                problem = f"{self.fact.label} has no baseline"
                advice = "run `mkdocs-factcheck baseline`, and commit it"
                for citation in self.citations:
                    yield self.finding("fact-new", citation, problem, advice)

    def _errors(self) -> Iterator[Finding]:
        fact = self.fact
        problem = f"{fact.label} could not be checked against {fact.source}: {self.error}"
        if "; " in str(self.error):
            advice = ""  # The error already ends with advice.
        elif isinstance(self.error, Outage):
            advice = "try again later, or allow for outages with `grace_days`"
        else:
            advice = "correct the fact's source or selector; `mkdocs-factcheck get` tries one out"
        for citation in self.citations:
            yield Finding("fact-error", citation.span, problem, advice, fact=fact.id)

    def _drifts(self, reading: Reading, baseline: Baseline) -> Iterator[Finding]:
        problem = f"{self.fact.label} changed from {baseline.value} to {reading.value}"
        if reading.caveat:
            problem += f" ({reading.caveat})"
        command = f"`mkdocs-factcheck baseline --target {self.fact.id}`"
        has_wrong_citations = bool(self.wrong_citations)
        for citation in self.citations:
            if citation.fix:
                advice = _RUN_APPLY
            elif not citation.comparison.agrees:
                advice = f"{citation.comparison.reason}, so edit the page and run {command}"
            elif has_wrong_citations:
                advice = "this already agrees; the baseline is refreshed with the other citations"
            else:
                advice = f"the pages already agree, so only the baseline needs a refresh: run {command}"
            yield self.finding("fact-drift", citation, problem, advice)

    def _mismatches(self) -> Iterator[Finding]:
        label = self.fact.label
        if self.reading:
            known = f"{label} is {self.reading.value} in {self.fact.source}"
        elif self.baseline:
            known = f"{label} is {self.baseline.value} in its baseline"
        else:
            known = f"{label} is declared"
        for citation in self.wrong_citations:
            advice = _RUN_APPLY if citation.fix and self.reading else ""
            yield self.finding(
                "fact-mismatch", citation, f"{known}, but {citation.comparison.reason}", advice
            )

    def finding(self, rule: str, citation: Citation, problem: str, advice: str = "") -> Finding:
        """Return a finding at a citation, with the fact's value and quote."""
        known = self.reading or self.baseline
        expected = known.value if known else None
        finding = Finding(rule, citation.span, problem, advice, expected, self._evidence(), fact=self.fact.id)
        # The baseline may be what is out of date, so only a reading can fix a page.
        return finding.with_fix(citation.fix) if self.reading else finding

    def _evidence(self) -> tuple[Evidence, ...]:
        source, reading = self.fact.source, self.reading
        if reading and reading.quote:
            if reading.file and not self.fact.spec.file:
                source = f"{relative(reading.file)}:{reading.line}"
            return (Evidence(source, reading.quote, "source", self.is_private, reading.file, reading.line),)
        if not reading and self.baseline and self.baseline.quote:
            return (Evidence(source, self.baseline.quote, "baseline", self.is_private),)
        return ()
