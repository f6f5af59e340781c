"""The report as JSON."""

import json
from collections.abc import Sequence

from mkdocs_factcheck.findings import FactResult, Finding, Level, Report, Span, relative


def dump(document: object) -> str:
    """JSON in which no `##[command]` is spelt so that a CI runner would obey it."""
    return json.dumps(document, indent=2).replace("##", "#\\u0023")


def render(report: Report, uncited: Sequence[Span] | None = None) -> str:
    counts = {str(level): report.counts[level] for level in (Level.ERROR, Level.WARN, Level.INFO)}
    counts |= {"accepted": len(report.accepted)} if report.accepted else {}
    document = {
        "schema": 1,
        "summary": {"pages": report.pages, **counts},
        "findings": [_finding(finding) for finding in report.findings],
        "facts": [_fact(fact) for fact in report.facts],
    }
    return dump(document if uncited is None else document | {"uncited": [_place(span) for span in uncited]})


def _place(span: Span) -> dict[str, object]:
    keys = ("line", "column", "end_line", "end_column", "text")
    return {"path": relative(span.file)} | {key: getattr(span, key) for key in keys}


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "level": finding.level,
        **_place(finding.span),
        "message": finding.message,
        "expected": finding.expected,
        "evidence": [{"source": each.source, "quote": each.quote} for each in finding.evidence],
    }


def _fact(fact: FactResult) -> dict[str, object]:
    keys = ("id", "status", "current", "baseline", "source", "quote")
    checked_at = fact.checked_at and fact.checked_at.strftime("%Y-%m-%dT%H:%M:%SZ")
    return {key: getattr(fact, key) for key in keys} | {"checked_at": checked_at}
