"""The report as GitHub's Markdown, for a job summary or a comment on a pull request."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_factcheck.findings import AffectedStatement, Evidence, Report, Span, relative
from mkdocs_factcheck.output.advice import fixing_steps, verdict
from mkdocs_factcheck.output.grouping import FindingGroup, group_repeats, most_severe_first
from mkdocs_factcheck.output.summary import summarize
from mkdocs_factcheck.output.text import printable
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.wording import join_some, pluralize

# Together they stay below the 65,536 characters that GitHub allows a comment.
_MAX_CHARACTERS = 60_000
_MAX_AFFECTED_CHARACTERS = 15_000
_MAX_STATEMENT_LENGTH = 300
_MAX_QUOTES_PER_STATEMENT = 2
_MAX_REPEATS_LISTED = 10

_SPECIAL_CHARACTER = re.compile(
    r"""
      [\\`*\[\]|<>&{~$@\#]
    | (?<![^\W_])_ | _(?![^\W_])  # An underscore at either end of a word is emphasis.
    | :(?=//|[a-z_+]+:)           # A colon may make a link or an :emoji:.
    | (?<=www)\.                  # So may the dot of `www.`.
    | ^[-+]                       # A bullet.
    """,
    re.VERBOSE,
)
# Any other special character takes a backslash.
_ESCAPES = {
    "<": "&lt;",
    ">": "&gt;",
    "&": "&amp;",
    "{": "&#123;",
    "~": "&#126;",
    "$": "&#36;",
    ":": "&#58;",
    # A word joiner keeps GitHub from notifying a person or linking an issue.
    "@": "@&#8288;",
    "#": "\\#&#8288;",
}
_CODE_SPAN = re.compile(r"(`[\w ./:=,-]{1,200}`)")


def literal(text: str) -> str:
    """Return Markdown that shows the text as it is, on one line or in one table cell."""
    line = printable(redact_url(text)).strip()
    return _SPECIAL_CHARACTER.sub(lambda match: _ESCAPES.get(match[0], f"\\{match[0]}"), line)


def message(text: str) -> str:
    """Like `literal`, but a command or a name in backticks stays code."""
    parts = []
    for part in _CODE_SPAN.split(printable(redact_url(text))):
        if _CODE_SPAN.fullmatch(part):
            parts.append(part)
        else:
            parts.append(part.replace(part.strip(), literal(part), 1))  # The spaces around it stay.
    return "".join(parts)


def render(report: Report, repository: Path) -> str:
    """Return the verdict, the next steps, the findings, and the statements that a change affects."""
    # The affected statements have a section here, so no step needs to point at them.
    steps = [f"- {step}" for step in fixing_steps(replace(report, affected=None))]
    affected = _affected_section(report.affected or (), repository)
    findings = _findings_section(report, repository, room=_MAX_CHARACTERS - len(affected))
    heading = f"## Fact check: {verdict(report).headline}"
    blocks = [heading, summarize(report), "\n".join(steps), findings, affected]
    return "\n\n".join(block for block in blocks if block)


def _findings_section(report: Report, repository: Path, room: int) -> str:
    if not report.findings:
        return ""
    groups = group_repeats(most_severe_first(report.findings))
    items = _as_many_as_fit((_finding_item(group, repository) for group in groups), room)
    left_out = sum(group.size for group in groups[len(items) :])
    if left_out:
        items.append(f"And {pluralize(left_out, 'more finding')}; `mkdocs-factcheck check` lists all.")
    return "\n\n".join(["### Findings", *items])


def _affected_section(statements: Sequence[AffectedStatement], repository: Path) -> str:
    if not statements:
        return ""
    all_items = (_affected_item(statement, repository) for statement in statements)
    items = _as_many_as_fit(all_items, _MAX_AFFECTED_CHARACTERS)
    left_out = len(statements) - len(items)
    if left_out:
        items.append(f"And {pluralize(left_out, 'more statement')}; `--format json` lists all.")
    introduction = "These statements mention what the change touches. They fail nothing."
    return "\n\n".join(["### Worth reading again", introduction, *items])


def _as_many_as_fit(items: Iterable[str], room: int) -> list[str]:
    """Return the leading items that fit in `room` characters, with a blank line after each."""
    fitting = []
    for item in items:
        room -= len(item) + len("\n\n")
        if room < 0:
            break
        fitting.append(item)
    return fitting


def _finding_item(group: FindingGroup, repository: Path) -> str:
    finding = group.first
    details = _public_quotes(finding.evidence)
    if finding.advice:
        details.append(message(finding.advice))
    if group.repeats:
        places = [_place(repeat.span, repository) for repeat in group.repeats]
        details.append(f"also at {join_some(places, most=_MAX_REPEATS_LISTED)}")
    place = _place(finding.span, repository)
    return _bullet(f"**{place}** · {finding.level} · `{finding.rule}`: {message(finding.problem)}", details)


def _affected_item(statement: AffectedStatement, repository: Path) -> str:
    words = " ".join(statement.span.text.split())
    if len(words) > _MAX_STATEMENT_LENGTH:
        words = words[:_MAX_STATEMENT_LENGTH] + "…"
    quotes = _public_quotes(statement.evidence)[:_MAX_QUOTES_PER_STATEMENT]
    return _bullet(f"**{_place(statement.span, repository)}**: {message(words)}", quotes)


def _bullet(heading: str, details: Iterable[str]) -> str:
    return "\n    - ".join([f"- {heading}", *details])


def _place(span: Span, repository: Path) -> str:
    return literal(f"{relative(span.file, repository)}:{span.line}")


def _public_quotes(evidence: Iterable[Evidence]) -> list[str]:
    return [
        f"{literal(item.label)}: “{literal(item.quote)}” ({literal(item.source)})"
        for item in evidence
        if not item.private
    ]
