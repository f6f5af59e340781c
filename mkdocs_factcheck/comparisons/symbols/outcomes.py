"""Collect the names that the code lacks, and report those that are provably wrong, misspelt or removed."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from mkdocs_factcheck.codebase.history import RemovedDeclaration
from mkdocs_factcheck.codebase.model import CodeLocation, DeclarationKind
from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi
from mkdocs_factcheck.comparisons.suggestions import did_you_mean
from mkdocs_factcheck.comparisons.typos import typo_corrections
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Confirmation, Edit, Evidence, Finding, Fix, Span
from mkdocs_factcheck.mentions.off_topic import OffTopic, is_placeholder_name, why_off_topic
from mkdocs_factcheck.mentions.subjects import OWN, Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.sources.git.code_search import search_code

_SIMILAR_ENOUGH = 0.7
_MIN_LENGTH_TO_COMPARE = 6
_MAX_LINE = 500
_MAX_NAMES_TO_RANK = 1000


@dataclass(frozen=True)
class Place:
    """Where on a page something is said. For an included file, that is the block that shows it."""

    page: Page
    offset: int


@dataclass(frozen=True)
class MissingName:
    """A name that was not found where the page says it is.

    Attributes:
        candidates: The names that could be meant.
        is_proven: Whether the source proves it wrong. If not, it takes a typo or a removal to report it.
        could_be_typo: Whether a near name is reason enough.
        former_owners: The scopes in which an old declaration of it counts; None for any.
        is_bare: Whether nothing ties it to the project, so that it may be anyone's name.
        is_code: Whether it is written as it would be run, so that a plural is a typo too.
        is_defined_here: Whether an example defines it, so that it may be the reader's own.
    """

    place: Place
    span: Span
    problem: str
    candidates: Collection[str] = ()
    location: CodeLocation | None = None
    is_proven: bool = False
    could_be_typo: bool = True
    former_owners: Collection[str] | None = None
    is_bare: bool = False
    is_code: bool = True
    is_defined_here: bool = False
    rule: str = "unknown-symbol"


class Outcomes:
    """The findings and confirmations for one repository's API."""

    def __init__(self, subjects: Subjects, api: ProjectApi) -> None:
        self.subjects = subjects
        self.api = api
        self._outcomes: dict[Span, Finding | Confirmation] = {}
        self._missing: list[MissingName] = []

    def confirm(
        self, kind: Literal["name", "default", "example"], span: Span, location: CodeLocation | None
    ) -> None:
        """Record a confirmation, unless the span already has an outcome."""
        evidence = self.subjects.project.code_evidence(location) if location else None
        self._outcomes.setdefault(span, Confirmation(kind, span, evidence))

    def report(self, place: Place, finding: Finding, location: CodeLocation | None) -> None:
        """Record a finding with the location as its evidence, unless the text is about the past."""
        if not self._is_excused(place, is_proven=True):
            self._outcomes[finding.span] = replace(finding, evidence=self._evidence(location))

    def add_missing(self, missing: MissingName) -> None:
        """Record a name for `finish` to judge, unless it is a placeholder or off topic."""
        if is_placeholder_name(missing.span.text):
            return
        if not self._is_excused(missing.place, missing.is_proven):
            self._missing.append(missing)

    def finish(self) -> list[Finding | Confirmation]:
        """Report each missing name that is proven wrong, a typo, or removed. Return all outcomes."""
        used_elsewhere = self._used_elsewhere({name.span.text for name in self._missing if name.is_bare})
        unexplained = []
        # The weaker reason comes first, so that the stronger one replaces it.
        for missing in sorted(self._missing, key=lambda missing: (missing.is_proven, not missing.is_bare)):
            name = missing.span.text
            if missing.is_bare and name in used_elsewhere:
                continue
            corrections = []
            if missing.could_be_typo:
                corrections = typo_corrections(name, missing.candidates, is_code=missing.is_code)
            if missing.is_proven or corrections:
                self._outcomes[missing.span] = self._finding(missing, corrections, None)
            if not corrections:
                unexplained.append(missing)

        removals = self._removals([missing.span.text for missing in unexplained])
        for missing in unexplained:
            removed = removals.get(missing.span.text)
            if removed and self._explains(removed, missing):
                self._outcomes[missing.span] = self._finding(missing, [], removed)
        return list(self._outcomes.values())

    def _used_elsewhere(self, names: set[str]) -> set[str]:
        """Return the names that other files have, such as tests, templates and configuration."""
        if not names:
            return set()
        history = self.subjects.history(OWN)
        try:
            found = search_code(history, sorted(names), r"\w[\w-]*")
        except SourceError:
            return set()
        return names.intersection(word for text in found for word in (text, *text.split("-")))

    def _removals(self, names: list[str]) -> dict[str, RemovedDeclaration]:
        if not names or self.api.tree.repo is not None or not self.api.is_python_project:
            return {}
        return self.subjects.project.code_history.find_removed(DeclarationKind.SYMBOL, names)

    def _explains(self, removed: RemovedDeclaration, missing: MissingName) -> bool:
        """Whether the old declaration is what the page means."""
        declaration = removed.declaration
        if not declaration.location.path.endswith(".py"):
            return False
        if missing.former_owners is not None:
            if set(re.findall(r"\w+", declaration.parent)).isdisjoint(missing.former_owners):
                return False
        # `class Filter(library.Filter)` only re-exported a name, which the library still has.
        elif re.search(rf"\.{declaration.name}\b", declaration.location.quote.removeprefix("self.")):
            return False
        may_be_another = missing.is_bare or missing.is_defined_here
        return not may_be_another or self._was_written_before(removed, missing)

    def _was_written_before(self, removed: RemovedDeclaration, missing: MissingName) -> bool:
        """Whether the line is older than the removal. A newer one often says where the name went."""
        page = missing.place.page
        start, end = page.line_range(missing.span.start)
        line = page.source[start:end].strip()[:_MAX_LINE]
        commit = f"{removed.commit}^" if removed.commit else removed.last_seen
        search = ("grep", "--files-with-matches", "--fixed-strings", f"-e{line}", commit, "--", "*.md")
        try:
            return bool(self.subjects.project.repository.run(*search, ok=(0, 1)))
        except SourceError:
            return False

    def _is_excused(self, place: Place, is_proven: bool) -> bool:
        """Whether the text is off topic. A proven mistake is excused only in text about the past."""
        reason = why_off_topic(self.subjects, place.page, place.offset)
        return reason is OffTopic.PAST or (reason is not None and not is_proven)

    def _evidence(self, location: CodeLocation | None) -> tuple[Evidence, ...]:
        return (self.subjects.project.code_evidence(location),) if location else ()

    def _finding(self, missing: MissingName, near: list[str], removed: RemovedDeclaration | None) -> Finding:
        problem = missing.problem
        location = missing.location
        if near and not location:
            location = self.api.vocabulary.first_location(near[0])
        evidence = self._evidence(location)
        if removed:
            problem += f" ({removed.summary})"
            evidence += (removed.evidence,)
        suggestions = near or _similar_names(missing)
        advice = did_you_mean(suggestions[:3]) if suggestions else ""
        finding = Finding(missing.rule, missing.span, problem, advice, evidence=evidence)
        if len(suggestions) != 1:
            return finding
        return finding.with_fix(Fix((Edit(missing.span, suggestions[0]),), safe=False))


def _similar_names(missing: MissingName) -> list[str]:
    if len(missing.candidates) > _MAX_NAMES_TO_RANK or len(missing.span.text) < _MIN_LENGTH_TO_COMPARE:
        return []
    public = sorted(name for name in missing.candidates if not name.startswith("_"))
    return get_close_matches(missing.span.text, public, n=1, cutoff=_SIMILAR_ENOUGH)
