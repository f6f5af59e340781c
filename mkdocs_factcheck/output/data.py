"""The report as JSON."""

import json

from ..findings import FactResult, Finding, Level, Report


def render(report: Report) -> str:
    counts = {str(level): report.counts[level] for level in (Level.ERROR, Level.WARN, Level.INFO)}
    document = {
        "schema": 1,
        "summary": {"pages": report.pages, **counts},
        "findings": [_finding(finding) for finding in report.findings],
        "facts": [_fact(fact) for fact in report.facts],
    }
    return json.dumps(document, indent=2)


def _finding(finding: Finding) -> dict[str, object]:
    keys = (
        "rule",
        "level",
        "path",
        "line",
        "column",
        "end_line",
        "end_column",
        "text",
        "message",
        "expected",
    )
    evidence = [{"source": each.source, "quote": each.quote} for each in finding.evidence]
    return {key: getattr(finding, key) for key in keys} | {"evidence": evidence}


def _fact(fact: FactResult) -> dict[str, object]:
    keys = ("id", "status", "current", "baseline", "source", "quote")
    checked_at = fact.checked_at and fact.checked_at.strftime("%Y-%m-%dT%H:%M:%SZ")
    return {key: getattr(fact, key) for key in keys} | {"checked_at": checked_at}
