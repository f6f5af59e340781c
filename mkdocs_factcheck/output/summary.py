"""A report in one line."""

from collections import Counter

from mkdocs_factcheck.findings import Level, Report, Status
from mkdocs_factcheck.wording import pluralize


def summarize(report: Report) -> str:
    """Return the counts of pages, findings, facts and statements that the code confirms."""
    sentences = [f"Checked {pluralize(report.pages, 'page')}: {_describe_findings(report)}."]
    if report.facts:
        statuses = [f"{count} {status}" for status, count in count_statuses(report).items()]
        sentences.append(f"Facts: {', '.join(statuses)}.")
    if report.confirmations:
        sentences.append(f"Confirmed against the code: {describe_confirmed(report)}.")
    return " ".join(sentences)


def count_levels(report: Report) -> dict[Level, int]:
    """Return the number of findings at each level that has any, the most severe first."""
    counts = report.counts
    return {level: counts[level] for level in reversed(Level) if counts[level]}


def count_statuses(report: Report) -> dict[Status, int]:
    """Return the number of facts with each status that occurs, the worst first."""
    counts = Counter(fact.status for fact in report.facts)
    return {status: counts[status] for status in Status if counts[status]}


def count_confirmed(report: Report) -> dict[str, int]:
    """Return how many statements of each kind the code confirms."""
    counts = Counter(confirmation.kind for confirmation in report.confirmations)
    return {
        "names": counts["name"],
        "defaults": counts["default"],
        "choices": counts["choices"],
        "examples": counts["example"],
    }


def describe_confirmed(report: Report) -> str:
    """Return a text such as `12 names, 1 default`."""
    nouns = {"names": "name", "defaults": "default", "choices": "choice list", "examples": "example"}
    counts = count_confirmed(report)
    return ", ".join(pluralize(counts[kind], noun) for kind, noun in nouns.items() if counts[kind])


def _describe_findings(report: Report) -> str:
    levels = ", ".join(f"{count} {level}" for level, count in count_levels(report).items())
    if report.accepted:
        return f"{levels or 'no new findings'} ({len(report.accepted)} accepted)"
    return levels or "no findings"
