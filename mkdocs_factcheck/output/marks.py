"""Inline marks: all that a report knows about each span of a page."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs_factcheck.findings import Confirmation, Evidence, FactResult, Finding, Level, Report, Span, Status
from mkdocs_factcheck.output.templates import LEVEL_BADGES

# Confirmed names and examples get no tick, since there would be one on nearly every line.
_TICKED_KINDS = ("default", "choices")


@dataclass(slots=True)
class Mark:
    """A marked span. A mark with findings is loud; one without is quiet, and the counter skips it."""

    span: Span
    findings: list[Finding] = field(default_factory=list)
    accepted: list[Finding] = field(default_factory=list)
    facts: list[FactResult] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    confirmations: list[Confirmation] = field(default_factory=list)

    @property
    def level(self) -> Level:
        """The level of its most severe finding."""
        levels = [finding.level for finding in self.findings]
        return max(levels, key=lambda level: level.weight, default=Level.IGNORE)

    @property
    def tone(self) -> str:
        """The name of its colour and icon in the style sheets."""
        if self.findings:
            return LEVEL_BADGES[self.level].tone
        are_facts_ok = all(self.status_of(fact) is Status.OK for fact in self.facts)
        return "ok" if are_facts_ok and not self.accepted else "none"

    @property
    def facts_without_findings(self) -> list[FactResult]:
        """The facts cited here that have no finding on this span."""
        with_findings = {finding.fact for finding in self.findings}
        return [fact for fact in self.facts if fact.id not in with_findings]

    def status_of(self, fact: FactResult) -> Status:
        """Return the fact's status at this span, which is OK if only other citations are wrong."""
        if fact.status is Status.CONTENT_MISMATCH and self.span in fact.agreeing:
            return Status.OK
        return fact.status

    def wrong_elsewhere(self, fact: FactResult) -> list[Span]:
        """Return the citations of a fact that disagree with it, if this one agrees."""
        if self.status_of(fact) is fact.status:
            return []
        agreeing = set(fact.agreeing)
        return [span for span in fact.citations if span not in agreeing]


def collect_marks(report: Report) -> dict[Path, list[Mark]]:
    """Return the marks of each file, in reading order."""
    marks: dict[Span, Mark] = {}

    def mark_at(span: Span) -> Mark:
        return marks.setdefault(span, Mark(span))

    for finding in report.findings:
        mark_at(finding.span).findings.append(finding)
    for finding in report.accepted:
        mark_at(finding.span).accepted.append(finding)
    for fact in report.facts:
        for span in fact.citations:
            mark_at(span).facts.append(fact)
    for support in report.supports:
        mark_at(support.span).evidence += support.evidence
    for confirmation in report.confirmations:
        if confirmation.kind in _TICKED_KINDS:
            mark_at(confirmation.span).confirmations.append(confirmation)

    by_file: defaultdict[Path, list[Mark]] = defaultdict(list)
    for span in sorted(marks):
        by_file[span.file].append(marks[span])
    return dict(by_file)
