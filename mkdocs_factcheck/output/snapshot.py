"""The day's facts as a Markdown file, in fact-drift's format."""

from datetime import date

from mkdocs_factcheck.findings import FactResult, Report, Status
from mkdocs_factcheck.output.markdown import literal, message


def path(day: date) -> str:
    return f"fact-drift-snapshots/snapshot-{day}.md"


def render(report: Report, day: date) -> str:
    lines = [f"# fact-drift snapshot, {day}", "", "| Target | Status | Current | Baseline | Source |"]
    lines.append("|---|---|---|---|---|")
    for fact in report.facts:
        cells = (fact.id, fact.status, fact.current or "", fact.baseline or "", fact.source)
        lines.append(f"| {' | '.join(map(literal, cells))} |")
    drifted = [fact for fact in report.facts if fact.status is Status.DRIFT]
    lines += ["", "## Drift detail"] + ([] if drifted else ["", "No fact has drifted."])
    for fact in drifted:
        lines += "", f"### {literal(fact.id)}", "", *_detail(fact, report)
    return "\n".join(lines) + "\n"


def _detail(fact: FactResult, report: Report) -> list[str]:
    findings = [each for each in report.findings if each.fact == fact.id and each.rule == "fact-drift"]
    rows = {
        "Notes": literal(fact.notes),
        "Citation scope": literal(", ".join(fact.scope or dict.fromkeys(each.path for each in findings))),
        "Old value": literal(fact.baseline or ""),
        "New value": literal(fact.current or ""),
        "Source quote": "" if fact.private else literal(fact.quote or ""),
        "What to do": message("; ".join(dict.fromkeys(each.advice for each in findings if each.advice))),
    }
    return [f"- {label}: {text}" for label, text in rows.items() if text]
