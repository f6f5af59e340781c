"""Findings that were known when `accept` ran, and fail nothing.

A finding is recognised by its rule, its file, its words and the sentence around them, never by its line.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import read_json, write_json
from mkdocs_factcheck.findings import Finding, relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.excerpt import excerpt
from mkdocs_factcheck.project import Project

FILE = "factcheck/accepted.json"
_VERSION = 1
_ANY_PATH = ""


class AcceptedFinding(NamedTuple):
    """What the file stores of a finding. `path` is relative to the site's folder."""

    path: str
    rule: str
    text: str
    context: str


def can_accept(finding: Finding) -> bool:
    return RULES[finding.rule].acceptable


def key_of(finding: Finding, page: Page | None, root: Path) -> AcceptedFinding:
    """Return the form in which a finding is stored and recognised."""
    if page:
        context = "".join(excerpt(page, finding.span) or ())
    else:  # Findings about no page share their place in the config, so only their messages differ.
        context = finding.problem
    path = relative(finding.span.file, root)
    return AcceptedFinding(path, finding.rule, _normalize(finding.text), _normalize(context))


def _normalize(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def split(
    project: Project, pages: Sequence[Page], findings: Sequence[Finding]
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    """Return the new findings, and the accepted ones. A stored entry covers only one finding."""
    project.watched.add(project.root / FILE)
    unused = _unpin_moved_entries(read(project.root), project.root)
    if not unused:
        return tuple(findings), ()
    page_by_file = {page.file: page for page in pages}
    new: list[Finding] = []
    accepted: list[Finding] = []
    for finding in findings:
        key = key_of(finding, page_by_file.get(finding.span.file), project.root)
        if unused[key] <= 0:
            key = key._replace(path=_ANY_PATH)
        if can_accept(finding) and unused[key] > 0:
            accepted.append(finding)
            unused[key] -= 1
        else:
            new.append(finding)
    return tuple(new), tuple(accepted)


def _unpin_moved_entries(stored: Counter[AcceptedFinding], root: Path) -> Counter[AcceptedFinding]:
    """Return the entries, with those of a deleted page matching any page, since it may have moved."""
    entries: Counter[AcceptedFinding] = Counter()
    for entry, count in stored.items():
        if (root / entry.path).exists():
            entries[entry] += count
        else:
            entries[entry._replace(path=_ANY_PATH)] += count
    return entries


def read(root: Path) -> Counter[AcceptedFinding]:
    """Return the site's accepted findings. Raises FactcheckError if their file is damaged or too new."""
    file = root / FILE
    if not file.exists():
        return Counter()
    advice = "restore it, or delete it and run `mkdocs-factcheck accept`"
    try:
        stored = read_json(file)
        if stored["version"] > _VERSION:
            raise FactcheckError(
                f"{relative(file)} was written by a newer mkdocs-factcheck; upgrade this one"
            )
        return Counter(_from_json(row) for row in stored["findings"])
    except SourceError as error:
        raise FactcheckError(f"{error}; {advice}") from None
    except (KeyError, TypeError):
        raise FactcheckError(f"{relative(file)} is not a list of accepted findings; {advice}") from None


def _from_json(row: Any) -> AcceptedFinding:
    return AcceptedFinding(
        path=str(row["path"]),
        rule=_normalize(row["rule"]),
        text=_normalize(row["text"]),
        context=_normalize(row["context"]),
    )


def write(root: Path, entries: Iterable[AcceptedFinding]) -> None:
    """Replace the site's accepted findings with these entries."""
    rows = [entry._asdict() for entry in sorted(entries)]
    write_json(root / FILE, {"version": _VERSION, "findings": rows})
