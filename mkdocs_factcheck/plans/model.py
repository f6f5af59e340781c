"""What a plan claims, and what an audit makes of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.plans.kinds import Kind
from mkdocs_factcheck.wording import join_some

Action = Literal["create", "modify", "test", "delete", "move"]
Subject = Literal["code", "tests", "docs"]
Role = Literal["", "definition", "use", "site"]

MAX_NAMES = 200
MAX_PROSE = 100_000


class Standing(StrEnum):
    DONE = "DONE"
    CHANGED = "CHANGED"
    PARTIAL = "PARTIAL"
    NOT_DONE = "NOT DONE"
    UNVERIFIABLE = "UNVERIFIABLE"

    @property
    def is_delivered(self) -> bool:
        return self in (Standing.DONE, Standing.CHANGED)


_GRAVITY = (Standing.DONE, Standing.CHANGED, Standing.UNVERIFIABLE, Standing.PARTIAL, Standing.NOT_DONE)


@dataclass(frozen=True, slots=True)
class FileClaim:
    """A file or folder is created, changed, deleted, or moved `to` another place."""

    action: Action
    path: str
    to: str = ""

    @property
    def files(self) -> tuple[str, ...]:
        """Where it ends up. Like any other claim's, these are the files to look at."""
        return (self.to or self.path,)


@dataclass(frozen=True, slots=True)
class CodeClaim:
    """`lines` arrive in one of `files`, or with none anywhere, and take the place of `replaced`."""

    lines: tuple[str, ...]
    replaced: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    is_prose: bool = False


@dataclass(frozen=True, slots=True)
class Name:
    """A name or phrase that an item spells out.

    A `firm` one is the very thing to be added or removed; any other is only mentioned. With a `value`,
    the name is to be set to that. An `owner` is the function or class that is to have it. Its `role` is
    to be defined, to be used wherever it is defined, or to say where, as in "an index on `user_id`". A
    `kind` is what the item says that it is. One that `is_guess` is a plain word, as in "the users table".
    """

    text: str
    gone: bool = False
    firm: bool = False
    value: str = ""
    owner: str = ""
    role: Role = ""
    kind: Kind | None = None
    is_guess: bool = False


@dataclass(frozen=True, slots=True)
class EditClaim:
    """A change told in words, to one of `files`, or with none anywhere."""

    files: tuple[str, ...] = ()
    names: tuple[Name, ...] = ()
    keywords: tuple[str, ...] = ()
    subject: Subject = "code"
    # Whether the keywords tell what is to go, and not what is to come.
    removes: bool = False
    # Whether the item names the files itself, and does not take them from its task.
    is_placed: bool = False

    @property
    def is_bare(self) -> bool:
        """Whether it asks for some tests or docs in a file, and for nothing in particular."""
        return self.is_placed and self.subject != "code" and not (self.names or self.keywords or self.removes)


Claim = FileClaim | CodeClaim | EditClaim


@dataclass(frozen=True, slots=True)
class Item:
    """`entry` is set for a line in a list of files, which the steps of its `section` fill with content."""

    span: Span
    title: str
    task: str = ""
    section: int = 0
    claims: tuple[Claim, ...] = ()
    entry: FileClaim | None = None
    is_manual: bool = False
    is_too_long: bool = False
    # The item's whole text, code included.
    text: str = ""

    @property
    def label(self) -> str:
        return f"{self.task}: {self.title}" if self.task else self.title

    @property
    def all_claims(self) -> tuple[Claim, ...]:
        return (self.entry, *self.claims) if self.entry else self.claims


@dataclass(frozen=True, slots=True)
class Plan:
    items: tuple[Item, ...]
    ignored: int


@dataclass(frozen=True, slots=True)
class Proof:
    """How a claim stands, and why. `files` are those that the evidence is about.

    A `weak` proof speaks only where there is no other. One that is `outside` the diff is nothing that a
    closer reading of the diff could settle.
    """

    standing: Standing
    evidence: str
    files: tuple[str, ...] = ()
    weak: bool = False
    outside: bool = False


def shortened(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def combine(proofs: Iterable[Proof]) -> Proof:
    """How an item stands, given at least one proof. It is delivered only if every part of it is."""
    given = list(proofs)
    parts = [proof for proof in given if not proof.weak] or given
    standings = {proof.standing for proof in parts}
    begun = any(standing.is_delivered for standing in standings)
    if Standing.PARTIAL in standings or (begun and Standing.NOT_DONE in standings):
        standing = Standing.PARTIAL
    else:
        standing = max(standings, key=_GRAVITY.index)
    parts.sort(key=lambda proof: -_GRAVITY.index(proof.standing))
    open_parts = [proof for proof in parts if proof.standing is Standing.UNVERIFIABLE]
    return Proof(
        standing,
        join_some((proof.evidence for proof in parts), "; "),
        tuple(dict.fromkeys(file for proof in given for file in proof.files)),
        weak=parts[0].weak,
        outside=any(proof.outside for proof in open_parts),
    )


@dataclass(frozen=True, slots=True)
class Row:
    item: Item
    proof: Proof


@dataclass(frozen=True, slots=True)
class Audit:
    """`unaccounted` are the changed files that no item speaks of. Neither they nor `notes` weigh."""

    plan: Path
    base: str
    rows: tuple[Row, ...]
    ignored: int = 0
    unaccounted: tuple[str, ...] = ()
    plan_edited: bool = False
    notes: tuple[str, ...] = ()

    @property
    def counts(self) -> Counter[Standing]:
        return Counter(row.proof.standing for row in self.rows)

    @property
    def is_clean(self) -> bool:
        return all(row.proof.standing.is_delivered for row in self.rows)
