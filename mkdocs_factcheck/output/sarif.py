"""The report as SARIF 2.1.0."""

import os
import re
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.findings import Finding, Level, Report, relative
from mkdocs_factcheck.output.data import dump
from mkdocs_factcheck.output.text import public_lines

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Level.ERROR: "error", Level.WARN: "warning", Level.INFO: "note"}


def render(report: Report, repository: Path) -> str:
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "defaultConfiguration": {"level": _LEVELS[rule.level]},
        }
        for rule in RULES.values()
    ]
    run = {
        "tool": {
            "driver": {"name": "mkdocs-factcheck", "version": version("mkdocs-factcheck"), "rules": rules}
        },
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, repository) for finding in report.findings],
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(finding: Finding, repository: Path) -> dict[str, object]:
    uri = quote(os.fsencode(relative(finding.span.file, repository)))
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": _LEVELS[finding.level],
        "message": {"text": _literal("\n".join(public_lines(finding)))},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def _literal(text: str) -> str:
    """In a SARIF message, brackets make a link and braces a placeholder."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))
