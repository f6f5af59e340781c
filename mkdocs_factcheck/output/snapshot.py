"""The day's facts as a Markdown file, in fact-drift's format."""

from datetime import date

from mkdocs_factcheck.findings import FactResult, Finding, Report, Status
from mkdocs_factcheck.output.markdown import literal, message

_TABLE_HEADER = "| Target | Status | Current | Baseline | Source |\n|---|---|---|---|---|"


def path(day: date) -> str:
    """Return where the day's snapshot goes, relative to the site's root."""
    return f"fact-drift-snapshots/snapshot-{day}.md"


def render(report: Report, day: date) -> str:
    """Return a table of all facts, and a section for each that has drifted."""
    table = "\n".join([_TABLE_HEADER, *(_table_row(fact) for fact in report.facts)])
    details = [_drift_detail(fact, report) for fact in report.facts if fact.status is Status.DRIFT]
    blocks = [f"# fact-drift snapshot, {day}", table, "## Drift detail"]
    blocks += details or ["No fact has drifted."]
    return "\n\n".join(blocks) + "\n"


def _table_row(fact: FactResult) -> str:
    cells = (fact.id, fact.status, fact.current or "", fact.baseline or "", fact.source)
    return f"| {' | '.join(literal(cell) for cell in cells)} |"


def _drift_detail(fact: FactResult, report: Report) -> str:
    findings = [finding for finding in report.findings if _is_drift_of(fact, finding)]
    citing_files = dict.fromkeys(finding.path for finding in findings)
    advice = dict.fromkeys(finding.advice for finding in findings if finding.advice)
    rows = {
        "Notes": literal(fact.notes),
        "Citation scope": literal(", ".join(fact.scope or citing_files)),
        "Old value": literal(fact.baseline or ""),
        "New value": literal(fact.current or ""),
        "Source quote": "" if fact.private else literal(fact.quote or ""),
        "What to do": message("; ".join(advice)),
    }
    bullets = [f"- {label}: {text}" for label, text in rows.items() if text]
    return "\n".join([f"### {literal(fact.id)}", "", *bullets])


def _is_drift_of(fact: FactResult, finding: Finding) -> bool:
    return finding.rule == "fact-drift" and finding.fact == fact.id
