"""The report page."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mkdocs_factcheck.findings import Contents, FactResult, Report, Span, Status
from mkdocs_factcheck.output import summary, templates
from mkdocs_factcheck.output.advice import next_steps, verdict
from mkdocs_factcheck.output.grouping import FindingGroup, group_repeats
from mkdocs_factcheck.output.links import SpanLinker
from mkdocs_factcheck.output.view import SiteView

TITLE = "Fact check"
_LEAST_CITED_PAGES_LISTED = 8


@dataclass(frozen=True, slots=True)
class ReportPage:
    """The report's HTML, and the title of each of its sections by the id of its heading."""

    html: str
    sections: dict[str, str]


@dataclass(frozen=True, slots=True)
class _Coverage:
    """How many values the pages state and cite, the pages that cite least, and the text that went unread."""

    total: int
    cited: int
    least_cited: list[Contents]
    unread: list[Span]


def render(view: SiteView, url: str, html_by_file: Mapping[Path, str] | None = None) -> ReportPage:
    """Render the report for the page at `url`. Its links find their headings in `html_by_file`."""
    report = view.report
    sections = _sections(report)
    rule_counts = Counter(finding.rule for finding in report.findings)
    status_counts = summary.count_statuses(report)
    best_status_first = reversed(status_counts.items())
    html = templates.render(
        "report.html",
        view,
        links=SpanLinker(view, url, html_by_file),
        title=TITLE,
        sections=sections,
        report=report,
        verdict=verdict(report),
        steps=next_steps(report),
        status_counts=status_counts,
        status_shares=[(templates.STATUS_BADGES[status], count) for status, count in best_status_first],
        level_counts=summary.count_levels(report),
        rule_counts=dict(sorted(rule_counts.items())),
        confirmed=summary.describe_confirmed(report),
        facts=sorted(report.facts, key=_worst_status_first),
        groups_by_file=_groups_by_file(report),
        coverage=_coverage(report),
    )
    return ReportPage(html, sections)


def _sections(report: Report) -> dict[str, str]:
    sections = {}
    if report.findings or report.accepted:
        sections["findings"] = "Findings"
    if report.facts:
        sections["facts"] = "Facts"
    if report.plans:
        sections["plans"] = "Plans"
    if report.supports:
        sections["supported"] = "Supported statements"
    sections["coverage"] = "Coverage"
    return sections


def _worst_status_first(fact: FactResult) -> tuple[int, str]:
    return list(Status).index(fact.status), fact.id


def _groups_by_file(report: Report) -> dict[Path, list[FindingGroup]]:
    """Return the findings of each file. The files with the most severe findings come first."""
    by_file: defaultdict[Path, list[FindingGroup]] = defaultdict(list)
    for group in group_repeats(report.findings):
        by_file[group.first.span.file].append(group)

    def severity(file: Path) -> int:
        return max(group.first.level.weight for group in by_file[file])

    return {file: by_file[file] for file in sorted(by_file, key=severity, reverse=True)}


def _coverage(report: Report) -> _Coverage:
    values = sum(contents.values for contents in report.contents)
    uncited = sum(len(contents.uncited) for contents in report.contents)
    with_uncited = [contents for contents in report.contents if contents.uncited]
    with_uncited.sort(key=lambda contents: len(contents.uncited), reverse=True)
    unread: list[Span] = []
    for contents in report.contents:
        unread += contents.unread
    return _Coverage(values, values - uncited, with_uncited[:_LEAST_CITED_PAGES_LISTED], unread)
