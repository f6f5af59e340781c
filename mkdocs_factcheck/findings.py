"""What a check produces. Everything upstream makes these values, and every output only reads them."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import PlainValidator

# Results that are read from the cache share one Path for each file. That saves 0.13 s for 10,000 of them.
SharedPath = Annotated[Path, PlainValidator(cache(lambda name: Path(name)))]


class Level(StrEnum):
    """How serious a finding is, as in MkDocs' own `validation` setting."""

    IGNORE = "ignore"
    INFO = "info"
    WARN = "warn"
    ERROR = "error"

    @property
    def weight(self) -> int:
        return list(Level).index(self)

    @property
    def fails(self) -> bool:
        """Whether it fails a strict build."""
        return self in (Level.WARN, Level.ERROR)


class Status(StrEnum):
    """A fact's status. The first that applies wins."""

    ERROR = "ERROR"
    DRIFT = "DRIFT"
    CONTENT_MISMATCH = "CONTENT_MISMATCH"
    NEW = "NEW"
    UNCHECKED = "UNCHECKED"
    OK = "OK"


def relative(file: Path, folder: Path | None = None) -> str:
    """Return the path relative to `folder` or the working directory, with forward slashes."""
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # On Windows, no path leads to another drive.
        return file.as_posix()


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A stretch of a file. Offsets count characters from 0, lines and columns from 1; ends are exclusive."""

    file: SharedPath
    start: int
    end: int
    line: int
    column: int
    end_line: int
    end_column: int
    text: str

    def __str__(self) -> str:
        return f"{relative(self.file)}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Evidence:
    """Words from a source. Private evidence is shown to the author, and never in a published page."""

    source: str
    quote: str
    label: str = "source"
    private: bool = False
    # The quote's location, if the source is a file on this machine.
    file: SharedPath | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    span: Span
    replacement: str


@dataclass(frozen=True, slots=True)
class Fix:
    """The edits that resolve a finding. Unless it is `safe`, a person has to confirm it."""

    edits: tuple[Edit, ...]
    safe: bool = True


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong, or could not be checked, at one place."""

    rule: str
    span: Span
    problem: str
    advice: str = ""
    expected: str | None = None
    evidence: tuple[Evidence, ...] = ()
    # Read it as `fix` and set it with `with_fix`. The field keeps the name under which it was released.
    mend: Fix | None = None
    fact: str | None = None
    # A rule leaves this alone, or sets a floor. The engine raises it to the rule's configured level.
    level: Level = Level.IGNORE

    @property
    def fix(self) -> Fix | None:
        return self.mend

    def with_fix(self, fix: Fix | None) -> Finding:
        """Return this finding with the edits that would resolve it."""
        return replace(self, mend=fix)

    @property
    def message(self) -> str:
        return f"{self.problem}; {self.advice}" if self.advice else self.problem

    @property
    def path(self) -> str:
        """The file, relative to the working directory."""
        return relative(self.span.file)

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    @property
    def end_line(self) -> int:
        return self.span.end_line

    @property
    def end_column(self) -> int:
        return self.span.end_column

    @property
    def text(self) -> str:
        return self.span.text


def skipped(span: Span, cause: Exception | str) -> Finding:
    """Return a `cannot-check` finding. Rules share its wording, so each cause is reported once."""
    return Finding("cannot-check", span, f"some statements were not checked: {cause}")


@dataclass(frozen=True, slots=True)
class FactResult:
    """A fact's row in the report."""

    id: str
    status: Status
    source: str
    current: str | None = None
    baseline: str | None = None
    quote: str | None = None
    checked_at: datetime | None = None
    name: str = ""
    notes: str = ""
    # Why the status is ERROR or UNCHECKED.
    reason: str = ""
    citations: tuple[Span, ...] = ()
    # The files or globs of a fact that is cited by scope, which is weaker than by marker.
    scope: tuple[str, ...] = ()
    # Whether the quote comes from behind a token or from a related repository.
    private: bool = False
    # The citations that were compared with a fresh reading, and agree with it.
    agreeing: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Support:
    """A statement that needed evidence and has it."""

    span: Span
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Confirmation:
    """Something that a page says with no marker, and that the code was found to agree with."""

    kind: Literal["name", "default", "choices", "example"]
    span: Span
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class AffectedStatement:
    """A statement that mentions what a change touched, and is worth reading again. It fails nothing."""

    span: Span
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class PlanProgress:
    """How many of a configured plan's items have each status."""

    file: Path
    base: str
    done: int = 0
    changed: int = 0
    partial: int = 0
    not_done: int = 0
    unverifiable: int = 0


@dataclass(frozen=True, slots=True)
class Contents:
    """What a checked file holds besides findings.

    `includes` has the files that it includes, and `unread` the places that insert text which
    no check saw. Where coverage was asked for, `values` counts its numbers, versions and dates, and
    `uncited` has the offsets of those with no source.
    """

    file: Path
    includes: tuple[Path, ...] = ()
    unread: tuple[Span, ...] = ()
    values: int = 0
    uncited: tuple[tuple[int, int], ...] = ()


Outcome = Finding | FactResult | Support | Confirmation | PlanProgress


@dataclass(frozen=True, slots=True)
class Report:
    """The result of one check of a site."""

    pages: int
    findings: tuple[Finding, ...] = ()
    facts: tuple[FactResult, ...] = ()
    supports: tuple[Support, ...] = ()
    plans: tuple[PlanProgress, ...] = ()
    # Findings that were known when `accept` ran. They fail nothing.
    accepted: tuple[Finding, ...] = ()
    contents: tuple[Contents, ...] = ()
    confirmations: tuple[Confirmation, ...] = ()
    # Best first; None unless the check was made with `since`.
    affected: tuple[AffectedStatement, ...] | None = None

    @property
    def ok(self) -> bool:
        """Whether a strict build passes."""
        return not any(finding.level.fails for finding in self.findings)

    @property
    def counts(self) -> Counter[Level]:
        return Counter(finding.level for finding in self.findings)
