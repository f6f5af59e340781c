"""Findings that were known when `accept` ran.

One is recognised by its rule, its file, its words and the sentence around them, never by its line.
"""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import read_json, write_json
from mkdocs_factcheck.findings import Finding, relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.excerpt import excerpt
from mkdocs_factcheck.project import Project

FILE = "factcheck/accepted.json"
_VERSION = 1


class Entry(NamedTuple):
    """`path` is relative to the site's folder."""

    path: str
    rule: str
    text: str
    context: str


def can_accept(finding: Finding) -> bool:
    return RULES[finding.rule].acceptable


def entry(finding: Finding, page: Page | None, root: Path) -> Entry:
    around = excerpt(page, finding.span) if page else None
    # Findings about no page share their place in the config, so only their words tell them apart.
    context = "".join(around) if around else "" if page else finding.problem
    return Entry(relative(finding.span.file, root), finding.rule, *map(_squeezed, (finding.text, context)))


def _squeezed(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def split(
    project: Project, pages: Sequence[Page], findings: Sequence[Finding]
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    """The new findings, and the accepted ones. An entry covers one finding, so a further copy is new."""
    project.watched.add(project.root / FILE)
    if not (stored := read(project.root)):
        return tuple(findings), ()
    # The entries of a page that has moved follow it, wherever it went.
    gone = {path for path in {each.path for each in stored} if not (project.root / path).exists()}
    left = Counter(each._replace(path="") if each.path in gone else each for each in stored.elements())
    by_file = {page.file: page for page in pages}
    new: list[Finding] = []
    known: list[Finding] = []
    for finding in findings:
        own = entry(finding, by_file.get(finding.span.file), project.root)
        key = own if left[own] > 0 else own._replace(path="")
        (known if can_accept(finding) and left[key] > 0 else new).append(finding)
        left[key] -= 1
    return tuple(new), tuple(known)


def read(root: Path) -> Counter[Entry]:
    file = root / FILE
    if not file.exists():
        return Counter()
    mend = "restore it, or delete it and run `mkdocs-factcheck accept`"
    try:
        stored = read_json(file)
        if stored["version"] > _VERSION:
            raise FactcheckError(
                f"{relative(file)} was written by a newer mkdocs-factcheck; upgrade this one"
            )
        return Counter(
            Entry(str(row["path"]), *(_squeezed(row[key]) for key in ("rule", "text", "context")))
            for row in stored["findings"]
        )
    except SourceError as error:
        raise FactcheckError(f"{error}; {mend}") from None
    except (KeyError, TypeError):
        raise FactcheckError(f"{relative(file)} is not a list of accepted findings; {mend}") from None


def write(root: Path, entries: Iterable[Entry]) -> None:
    write_json(root / FILE, {"version": _VERSION, "findings": [each._asdict() for each in sorted(entries)]})
