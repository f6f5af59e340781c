"""How a fact stands, and what to say about it. All of it follows from plain values."""

from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.facts.baselines import Baseline
from mkdocs_factcheck.facts.comparison import Citation
from mkdocs_factcheck.facts.declared import Fact
from mkdocs_factcheck.facts.reading import Reading
from mkdocs_factcheck.findings import Evidence, FactResult, Finding, Status


@dataclass(frozen=True, slots=True)
class Assessment:
    """`error` is why there is no reading, or else why there is no baseline.

    There is always a citation: for a fact that nothing cites, it is the place where the fact is declared.
    `gaps` says why files of its citation scope could not be searched, while others could.
    """

    fact: Fact
    reading: Reading | None
    baseline: Baseline | None
    citations: tuple[Citation, ...]
    error: SourceError | NotChecked | None = None
    gaps: tuple[str, ...] = ()

    @property
    def stale(self) -> list[Citation]:
        return [citation for citation in self.citations if citation.complaint]

    @property
    def is_private(self) -> bool:
        return self.fact.is_private or bool(self.reading and self.reading.is_private)

    @property
    def status(self) -> Status:
        if isinstance(self.error, SourceError):
            return Status.ERROR
        if has_drifted(self.fact, self.reading, self.baseline):
            return Status.DRIFT
        if self.stale:
            return Status.CONTENT_MISMATCH
        if self.fact.spec.url and not self.baseline:
            return Status.NEW
        return Status.OK if self.reading else Status.UNCHECKED

    def result(self) -> FactResult:
        fact, reading = self.fact, self.reading
        return FactResult(
            fact.id,
            self.status,
            fact.source,
            current=reading.value if reading else None,
            baseline=self.baseline.value if self.baseline else None,
            quote=reading.quote if reading else None,
            checked_at=reading.checked_at if reading else None,
            name=fact.spec.name,
            notes=fact.spec.notes,
            reason=str(self.error or ""),
            citations=tuple(each.span for each in self.citations if each.span.file != fact.config),
            scope=fact.scope,
            private=self.is_private,
        )

    def findings(self) -> Iterator[Finding]:
        """The findings for every status but UNCHECKED, which is reported once for each cause."""
        name, command = self.fact.label, f"`mkdocs-factcheck baseline --target {self.fact.id}`"
        match self.status:
            case Status.ERROR:
                problem = f"{name} could not be checked against {self.fact.source}: {self.error}"
                yield from (self._finding("fact-error", each, problem) for each in self.citations)
            case Status.DRIFT if self.reading and self.baseline:
                caveat = f" ({self.reading.caveat})" if self.reading.caveat else ""
                problem = f"{name} changed from {self.baseline.value} to {self.reading.value}{caveat}"
                for each in self.citations:
                    if each.complaint:
                        advice = (
                            _APPLY if each.fix else f"{each.complaint}, so edit the page and run {command}"
                        )
                    elif self.stale:
                        advice = "this already agrees; the baseline is refreshed with the other citations"
                    else:
                        advice = (
                            f"the pages already agree, so only the baseline needs a refresh: run {command}"
                        )
                    yield self._finding("fact-drift", each, problem, advice)
            case Status.CONTENT_MISMATCH:
                known = self.reading or self.baseline
                where = "its baseline" if self.baseline and not self.reading else self.fact.source
                says = f"{name} is {known.value} in {where}" if known else f"{name} is declared"
                for each in self.stale:
                    advice = _APPLY if each.fix and self.reading else ""
                    yield self._finding("fact-mismatch", each, f"{says}, but {each.complaint}", advice)
            case Status.NEW:
                problem, advice = f"{name} has no baseline", "run `mkdocs-factcheck baseline`, and commit it"
                yield from (self._finding("fact-new", each, problem, advice) for each in self.citations)

    def _finding(self, rule: str, citation: Citation, problem: str, advice: str = "") -> Finding:
        fact, known = self.fact, None if rule == "fact-error" else self.reading or self.baseline
        label = "source" if self.reading else "baseline"
        evidence = (
            (Evidence(fact.source, known.quote, label, self.is_private),) if known and known.quote else ()
        )
        # A baseline may be the stale one, so only a reading can mend a page.
        expected, mend = known.value if known else None, citation.fix if known and self.reading else None
        return Finding(rule, citation.span, problem, advice, expected, evidence, mend, fact.id)


_APPLY = "run `mkdocs-factcheck apply`"


def has_drifted(fact: Fact, reading: Reading | None, baseline: Baseline | None) -> bool:
    return bool(reading and baseline and not fact.expects(reading.value).equals(baseline.value))
