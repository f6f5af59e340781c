"""The report for a terminal or a build log."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mkdocs_factcheck.findings import Evidence, Finding, Level, Report, Span, Status
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.wording import pluralize

# Control characters, and those that turn the direction of text.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# The start of `::error::`, `##[error]` or `##vso[…]`, which a CI runner would obey.
_LOG_COMMAND = re.compile(r"^\s*+:(?=:)|##(?=(?:vso)?\[)")


def visible(text: str) -> str:
    """One line, in which a character that acts and does not show is spelt out."""
    return _UNPRINTABLE.sub(lambda sign: " " if sign[0].isspace() else ascii(sign[0])[1:-1], text)


def printable(text: str) -> str:
    """One line that does nothing but show, on a terminal and in the log of a CI job."""
    return _LOG_COMMAND.sub(r"\g<0> ", visible(text))


def _lines(first: str, evidence: Iterable[Evidence], advice: str) -> list[str]:
    details = [f'{each.label}: "{each.quote}" ({each.source})' for each in evidence]
    return [printable(redact_url(line)) for line in (first, *details, advice) if line]


def describe(finding: Finding, *, with_level: bool = False) -> str:
    level = f" [{finding.level}]" if with_level else ""
    first = f"{finding.span}: {finding.rule}: {finding.problem}{level}"
    return "\n    ".join(_lines(first, finding.evidence, finding.advice))


def public_lines(finding: Finding) -> list[str]:
    """What a finding says where anyone may read it, as on a pull request."""
    return _lines(finding.problem, (each for each in finding.evidence if not each.private), finding.advice)


def summarize(report: Report) -> str:
    counts, statuses = report.counts, Counter(fact.status for fact in report.facts)
    found = ", ".join(f"{counts[level]} {level}" for level in reversed(Level) if counts[level])
    facts = ", ".join(f"{statuses[status]} {status}" for status in Status if statuses[status])
    found = f"{found or 'no new findings'} ({len(report.accepted)} accepted)" if report.accepted else found
    summary = f"Checked {pluralize(report.pages, 'page')}: {found or 'no findings'}."
    return f"{summary} Facts: {facts}." if facts else summary


def render(report: Report, uncited: Sequence[Span] | None = None) -> str:
    lines = [describe(finding, with_level=True) for finding in report.findings]
    if uncited is not None:
        values = sum(each.values for each in report.contents)
        lines += [printable(f"{span}: uncited: {span.text}") for span in uncited]
        lines.append(f"{values - len(uncited):,} of {pluralize(values, 'value')} cited.")
    return "\n".join([*lines, summarize(report)])
