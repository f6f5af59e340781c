"""The report page."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mkdocs_factcheck.findings import Finding, Level, Report, Status
from mkdocs_factcheck.output import templates
from mkdocs_factcheck.output.advice import next_steps, verdict
from mkdocs_factcheck.output.view import View

TITLE = "Fact check"
_LEAST_CITED = 8


@dataclass(frozen=True, slots=True)
class Rendered:
    """`sections` has the title of each heading, by its id."""

    html: str
    sections: dict[str, str]


def render(view: View, url: str) -> Rendered:
    """The content of the page at `url`."""
    report = view.report
    sections = _sections(report)
    statuses = Counter(fact.status for fact in report.facts)
    uncited = [each for each in report.contents if each.uncited]
    html = templates.fill(
        "report.html",
        view,
        here=url,
        title=TITLE,
        sections=sections,
        report=report,
        verdict=verdict(report),
        steps=next_steps(report),
        statuses={status: statuses[status] for status in Status if statuses[status]},
        facts=sorted(report.facts, key=lambda fact: (list(Status).index(fact.status), fact.id)),
        levels={level: report.counts[level] for level in reversed(Level) if report.counts[level]},
        rules=dict(sorted(Counter(finding.rule for finding in report.findings).items())),
        findings=_by_file(report.findings),
        accepted=_by_file(report.accepted),
        values=sum(each.values for each in report.contents),
        cited=sum(each.values - len(each.uncited) for each in report.contents),
        least_cited=sorted(uncited, key=lambda each: -len(each.uncited))[:_LEAST_CITED],
        unread=[span for each in report.contents for span in each.unread],
    )
    return Rendered(html, sections)


def _sections(report: Report) -> dict[str, str]:
    present = {
        "Findings": report.findings or report.accepted,
        "Facts": report.facts,
        "Plans": report.plans,
        "Supported statements": report.supports,
        "Coverage": True,
    }
    return {title.split()[0].lower(): title for title, rows in present.items() if rows}


def _by_file(findings: Iterable[Finding]) -> dict[Path, list[Finding]]:
    """The files with the gravest findings come first."""
    groups: defaultdict[Path, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.span.file].append(finding)
    return dict(sorted(groups.items(), key=lambda group: -max(each.level.weight for each in group[1])))
