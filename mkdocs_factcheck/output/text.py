"""The report for a terminal or a build log."""

import re
from collections.abc import Iterable, Sequence

from mkdocs_factcheck.findings import Evidence, Finding, Report, Span
from mkdocs_factcheck.output.grouping import FindingGroup, group_repeats
from mkdocs_factcheck.output.summary import summarize
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.wording import join_some, pluralize

# Control characters, bidirectional overrides, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# The start of `::error::`, `##[error]` or `##vso[…]`, which a CI runner would obey.
_LOG_COMMAND = re.compile(r"^\s*+:(?=:)|##(?=(?:vso)?\[)")
_INDENT = "\n    "
_MAX_REPEATS_LISTED = 10


def visible(text: str) -> str:
    """Return the text on one line, with an escape sequence for each control character."""
    return _UNPRINTABLE.sub(_escape_character, text)


def _escape_character(match: re.Match[str]) -> str:
    character = match[0]
    if character.isspace():
        return " "
    return character.encode("unicode_escape").decode()


def printable(text: str) -> str:
    """Return the text on one line, escaped so that no terminal or CI runner reads it as a command."""
    return _LOG_COMMAND.sub(r"\g<0> ", visible(text))


def render(report: Report, uncited: Sequence[Span] | None = None, *, steps: Sequence[str] = ()) -> str:
    """Return the findings, the uncited values if given, the next steps, and the summary as the last line."""
    lines = [describe_group(group, with_level=True) for group in group_repeats(report.findings)]
    if uncited is not None:
        total = sum(contents.values for contents in report.contents)
        lines += [printable(f"{span}: uncited: {span.text}") for span in uncited]
        lines.append(f"{total - len(uncited):,} of {pluralize(total, 'value')} cited.")
    if steps:
        if lines:
            lines.append("")
        lines += ["Next:", *(f"  - {step}" for step in steps), ""]
    lines.append(summarize(report))
    return "\n".join(lines)


def describe(finding: Finding, *, with_level: bool = False) -> str:
    """Return a finding's place, rule and problem, with its evidence and advice indented below."""
    heading = f"{finding.span}: {finding.rule}: {finding.problem}"
    if with_level:
        heading += f" [{finding.level}]"
    return _INDENT.join(_safe_lines([heading, *_quotes(finding.evidence), finding.advice]))


def describe_group(group: FindingGroup, *, with_level: bool = False) -> str:
    """Describe a group's first finding, and list the places of the others."""
    description = describe(group.first, with_level=with_level)
    if not group.repeats:
        return description
    places = join_some((str(finding.span) for finding in group.repeats), most=_MAX_REPEATS_LISTED)
    details = [f"{pluralize(len(group.repeats), 'more place')}: {places}", group.silencing_hint]
    return _INDENT.join([description, *_safe_lines(details)])


def public_lines(finding: Finding) -> list[str]:
    """Return a finding's lines without private evidence, for public places such as a pull request."""
    public_evidence = [evidence for evidence in finding.evidence if not evidence.private]
    return _safe_lines([finding.problem, *_quotes(public_evidence), finding.advice])


def _quotes(evidence: Iterable[Evidence]) -> list[str]:
    return [f'{item.label}: "{item.quote}" ({item.source})' for item in evidence]


def _safe_lines(lines: Iterable[str]) -> list[str]:
    """Return the lines that are not empty, printable and with no credentials in their URLs."""
    return [printable(redact_url(line)) for line in lines if line]
