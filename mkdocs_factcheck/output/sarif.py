"""The report as SARIF 2.1.0."""

import os
import re
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.findings import Finding, Fix, Level, Report, Span, relative
from mkdocs_factcheck.output.data import JsonObject, dump
from mkdocs_factcheck.output.grouping import NAME_RULES
from mkdocs_factcheck.output.text import public_lines
from mkdocs_factcheck.rules import Rule

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Level.ERROR: "error", Level.WARN: "warning", Level.INFO: "note"}


def render(report: Report, repository: Path) -> str:
    """Return a SARIF log with one run."""
    driver = {
        "name": "mkdocs-factcheck",
        "version": version("mkdocs-factcheck"),
        "rules": [_rule(rule) for rule in RULES.values()],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, repository) for finding in report.findings],
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> JsonObject:
    effect = "fails a strict build" if rule.level.fails else "is advice, and fails no build"
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary}. At its default level, a finding {effect}."},
        "help": {"text": _help(rule)},
        "defaultConfiguration": {"level": _LEVELS[rule.level]},
    }


def _help(rule: Rule) -> str:
    """Return the ways to fix or silence a finding of the rule."""
    sentences = ["The finding's message says what is wrong and what to do."]
    if rule.fixable:
        sentences.append("`mkdocs-factcheck apply` offers the edit where there is one.")
    if rule.id in NAME_RULES:
        sentences.append("The option `known_names` silences a name everywhere.")
    if rule.acceptable:
        sentences.append("`mkdocs-factcheck accept` records today's findings, so that only new ones fail.")
    sentences.append(f"To change the level, set `{rule.id}` under the option `rules`.")
    return " ".join(sentences)


def _result(finding: Finding, repository: Path) -> JsonObject:
    location = {"artifactLocation": _artifact(finding.span.file, repository), "region": _region(finding.span)}
    result: JsonObject = {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": _LEVELS[finding.level],
        "message": {"text": _escape_message("\n".join(public_lines(finding)))},
        "locations": [{"physicalLocation": location}],
    }
    fix = finding.fix
    if fix and fix.safe and fix.edits and RULES[finding.rule].fixable:
        result["fixes"] = [_fix(fix, repository)]
    return result


def _fix(fix: Fix, repository: Path) -> JsonObject:
    replacements: defaultdict[Path, list[JsonObject]] = defaultdict(list)
    for edit in fix.edits:
        replacement: JsonObject = {
            "deletedRegion": _region(edit.span),
            "insertedContent": {"text": edit.replacement},
        }
        replacements[edit.span.file].append(replacement)
    changes = [
        {"artifactLocation": _artifact(file, repository), "replacements": in_file}
        for file, in_file in replacements.items()
    ]
    return {"description": {"text": "Make the page agree with its source"}, "artifactChanges": changes}


def _artifact(file: Path, repository: Path) -> JsonObject:
    return {"uri": quote(os.fsencode(relative(file, repository)))}


def _region(span: Span) -> JsonObject:
    return {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }


def _escape_message(text: str) -> str:
    """Escape the brackets that would make a link, and double the braces that would make a placeholder."""
    without_links = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return without_links.replace("{", "{{").replace("}", "}}")
