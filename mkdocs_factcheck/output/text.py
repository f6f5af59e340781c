"""The report for a terminal or a build log."""

import re
from collections import Counter

from ..findings import Finding, Level, Report, Status

# Control characters, and those that turn the direction of text.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CREDENTIALS = re.compile(
    r"(?<=://)[^\s/@]{1,500}+@|(?:(?<=token=)|(?<=secret=)|(?<=password=)|(?<=signature=)|(?<=[?&_-]key=)"
    r"|(?<=apikey=)|(?<=[?&]sig=))(?P<value>[\w.%+/=~-]{8,}+)",
    re.IGNORECASE,
)


def printable(text: str) -> str:
    """One line that does nothing but show."""
    return _UNPRINTABLE.sub(lambda sign: " " if sign[0].isspace() else ascii(sign[0])[1:-1], text)


def without_credentials(text: str) -> str:
    """The text with no password or token in its URLs."""
    return _CREDENTIALS.sub(lambda secret: "…" if secret["value"] else "", text) if "://" in text else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe(finding: Finding, *, with_level: bool = False) -> str:
    level = f" [{finding.level}]" if with_level else ""
    details = [f'{each.label}: "{each.quote}" ({each.source})' for each in finding.evidence]
    lines = [f"{finding.span}: {finding.rule}: {finding.problem}{level}", *details, finding.advice]
    return "\n    ".join(printable(line) for line in lines if line)


def summarize(report: Report) -> str:
    counts, statuses = report.counts, Counter(fact.status for fact in report.facts)
    found = ", ".join(f"{counts[level]} {level}" for level in reversed(Level) if counts[level])
    facts = ", ".join(f"{statuses[status]} {status}" for status in Status if statuses[status])
    found = f"{found or 'no new findings'} ({len(report.accepted)} accepted)" if report.accepted else found
    summary = f"Checked {counted(report.pages, 'page')}: {found or 'no findings'}."
    return f"{summary} Facts: {facts}." if facts else summary


def render(report: Report) -> str:
    return "\n".join(
        [*(describe(finding, with_level=True) for finding in report.findings), summarize(report)]
    )
