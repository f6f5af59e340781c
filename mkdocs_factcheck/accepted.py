"""Findings that were known when `accept` ran.

One is recognised by its rule, its file, its words and the sentence around them, never by its line.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .errors import FactcheckError, SourceError
from .findings import Finding, relative
from .output.excerpt import excerpt
from .pages import Page
from .project import Project
from .sources.files import read_json, write_json

FILE = "factcheck/accepted.json"
_VERSION = 1


class Entry(NamedTuple):
    """`path` is relative to the site's folder."""

    path: str
    rule: str
    text: str
    context: str


def can_accept(finding: Finding) -> bool:
    """The author asked for a fact's checks, and a mistyped marker or an unread page would hide one."""
    is_about_a_fact = finding.rule.startswith("fact-") or finding.fact is not None
    return not is_about_a_fact and finding.rule not in ("bad-marker", "cannot-check")


def entry(finding: Finding, page: Page | None, root: Path) -> Entry:
    around = excerpt(page, finding.span) if page else None
    # Findings about no page share their place in the config, so only their words tell them apart.
    context = "".join(around) if around else "" if page else finding.problem
    return Entry(relative(finding.span.file, root), finding.rule, *map(_squeezed, (finding.text, context)))


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def split(
    project: Project, pages: Sequence[Page], findings: Sequence[Finding]
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    """The new findings, and the accepted ones. An entry covers one finding, so a further copy is new."""
    project.watched.add(project.root / FILE)
    if not (left := read(project.root)):
        return tuple(findings), ()
    by_file = {page.file: page for page in pages}
    new, known = [], []
    for finding in findings:
        key = entry(finding, by_file.get(finding.span.file), project.root)
        if can_accept(finding) and left[key] > 0:
            left[key] -= 1
            known.append(finding)
        else:
            new.append(finding)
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
            Entry(*(_squeezed(row[key]) if key != "path" else row[key] for key in Entry._fields))
            for row in stored["findings"]
        )
    except SourceError as error:
        raise FactcheckError(f"{error}; {mend}") from None
    except (KeyError, TypeError, AttributeError):
        raise FactcheckError(f"{relative(file)} is not a list of accepted findings; {mend}") from None


def write(root: Path, entries: Iterable[Entry]) -> None:
    write_json(root / FILE, {"version": _VERSION, "findings": [each._asdict() for each in sorted(entries)]})
