"""The report as GitHub's Markdown, for a job summary or a comment on a pull request."""

import re
from pathlib import Path

from mkdocs_factcheck.findings import Finding, Report, relative
from mkdocs_factcheck.output.advice import next_steps, verdict
from mkdocs_factcheck.output.text import printable, summarize
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.wording import pluralize

# GitHub refuses a comment of more than 65,536 characters.
_LONGEST = 60_000
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "{": "&#123;", "~": "&#126;", "$": "&#36;"}
# A word joiner keeps GitHub from notifying a person or linking an issue.
_ENTITIES |= {"@": "@&#8288;", "#": "\\#&#8288;", ":": "&#58;"}
_SIGNS = re.compile(r"[\\`*\[\]|<>&{~$@]|(?<![^\W_])_|_(?![^\W_])|#|:(?=//|[a-z_+]+:)|(?<=www)\.|^[-+]")
_CODE = re.compile(r"`([\w ./:=,-]{1,200})`")


def literal(text: str) -> str:
    """Markdown that shows the text as it is, on one line or in one cell."""
    line = printable(redact_url(text)).strip()
    return _SIGNS.sub(lambda sign: _ENTITIES.get(sign[0], f"\\{sign[0]}"), line)


def message(text: str) -> str:
    """As `literal`, but a command or a name in backticks stays code."""
    parts = _CODE.split(printable(redact_url(text)))
    return "".join(f"`{part}`" if index % 2 else _keeping_spaces(part) for index, part in enumerate(parts))


def _keeping_spaces(text: str) -> str:
    return text.replace(text.strip(), literal(text), 1)


def render(report: Report, repository: Path) -> str:
    steps = [f"- {step}" for step in next_steps(report)] if not report.ok else []
    blocks = [f"## Fact check: {verdict(report).headline}", summarize(report), "\n".join(steps)]
    blocks += ["### Findings"] if report.findings else []
    findings = sorted(report.findings, key=lambda finding: -finding.level.weight)
    room = _LONGEST
    for listed, finding in enumerate(findings):
        item = _item(finding, repository)
        if (room := room - len(item) - 2) < 0:
            blocks.append(
                f"And {pluralize(len(findings) - listed, 'more finding')}; "
                "`mkdocs-factcheck check` lists all."
            )
            break
        blocks.append(item)
    return "\n\n".join(filter(None, blocks))


def _item(finding: Finding, repository: Path) -> str:
    place = literal(f"{relative(finding.span.file, repository)}:{finding.line}")
    lines = [f"- **{place}** · {finding.level} · `{finding.rule}`: {message(finding.problem)}"]
    for each in finding.evidence:
        if not each.private:
            lines.append(f"    - {literal(each.label)}: “{literal(each.quote)}” ({literal(each.source)})")
    return "\n".join([*lines, f"    - {message(finding.advice)}"] if finding.advice else lines)
