"""The report as JSON."""

import json
from collections.abc import Iterable, Sequence

from mkdocs_factcheck.findings import (
    AffectedStatement,
    Evidence,
    FactResult,
    Finding,
    Level,
    Report,
    Span,
    relative,
)
from mkdocs_factcheck.output.summary import count_confirmed

JsonObject = dict[str, object]


def dump(document: object) -> str:
    """Return the document as JSON, with `##` escaped so that no CI runner reads it as a command."""
    return json.dumps(document, indent=2).replace("##", "#\\u0023")


def render(report: Report, uncited: Sequence[Span] | None = None) -> str:
    """Return the report as a JSON document."""
    document: JsonObject = {
        "schema": 1,
        "summary": _summary(report),
        "findings": [_finding(finding) for finding in report.findings],
        "facts": [_fact(fact) for fact in report.facts],
    }
    if report.affected is not None:
        document["affected"] = [_affected(statement) for statement in report.affected]
    if uncited is not None:
        document["uncited"] = [_place(span) for span in uncited]
    return dump(document)


def _summary(report: Report) -> JsonObject:
    summary: JsonObject = {"pages": report.pages}
    for level in (Level.ERROR, Level.WARN, Level.INFO):
        summary[level] = report.counts[level]
    if report.accepted:
        summary["accepted"] = len(report.accepted)
    if report.confirmations:
        summary["confirmed"] = count_confirmed(report)
    return summary


def _place(span: Span) -> JsonObject:
    return {
        "path": relative(span.file),
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
        "text": span.text,
    }


def _quotes(evidence: Iterable[Evidence]) -> list[JsonObject]:
    return [{"source": item.source, "quote": item.quote} for item in evidence]


def _finding(finding: Finding) -> JsonObject:
    return {
        "rule": finding.rule,
        "level": finding.level,
        **_place(finding.span),
        "message": finding.message,
        "expected": finding.expected,
        "evidence": _quotes(finding.evidence),
    }


def _affected(statement: AffectedStatement) -> JsonObject:
    span = statement.span
    return {
        "path": relative(span.file),
        "line": span.line,
        "end_line": span.end_line,
        "text": span.text,
        "evidence": _quotes(statement.evidence),
    }


def _fact(fact: FactResult) -> JsonObject:
    return {
        "id": fact.id,
        "status": fact.status,
        "current": fact.current,
        "baseline": fact.baseline,
        "source": fact.source,
        "quote": fact.quote,
        "checked_at": fact.checked_at and fact.checked_at.strftime("%Y-%m-%dT%H:%M:%SZ"),
    }
