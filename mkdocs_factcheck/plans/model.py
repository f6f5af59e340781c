"""The changes that a plan asks for, and the results of looking for them in a diff."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal

from mkdocs_factcheck.codebase.text_search.kinds import CodeKind
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.wording import join_some

FileAction = Literal["create", "modify", "test", "delete", "move"]
FileCategory = Literal["code", "tests", "docs"]
NameRole = Literal["", "definition", "use", "location"]

MAX_NAMES = 200
MAX_PROSE = 100_000


class ItemStatus(StrEnum):
    DONE = "DONE"
    CHANGED = "CHANGED"
    PARTIAL = "PARTIAL"
    NOT_DONE = "NOT DONE"
    UNVERIFIABLE = "UNVERIFIABLE"

    @property
    def is_delivered(self) -> bool:
        return self in (DONE, CHANGED)


DONE, CHANGED, PARTIAL, NOT_DONE, UNVERIFIABLE = ItemStatus
_WORST_FIRST = (NOT_DONE, PARTIAL, UNVERIFIABLE, CHANGED, DONE)


@dataclass(frozen=True, slots=True)
class FileChange:
    """A file or folder is created, changed, deleted, or moved to `destination`."""

    action: FileAction
    path: str
    destination: str = ""

    @property
    def files(self) -> tuple[str, ...]:
        return (self.destination or self.path,)


@dataclass(frozen=True, slots=True)
class CodeChange:
    """A code block: `lines` replace `replaced` in one of `files`, or in any file if none is given."""

    lines: tuple[str, ...]
    replaced: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    is_prose: bool = False
    is_comment: bool = False
    is_stub: bool = False


@dataclass(frozen=True, slots=True)
class PlannedName:
    """A name that an item spells out.

    Attributes:
        is_required: The item asks to add or remove it, rather than merely mentioning it.
        value: What it is to be set to, in `unit`.
        owner: The function, class or table that is to have it.
        role: Whether it is to be defined, is to be used, or gives a location: "an index on `user_id`".
        is_guess: It is a plain word that may be a name, as in "the users table".
    """

    text: str
    is_removed: bool = False
    is_required: bool = False
    value: str = ""
    unit: str = ""
    owner: str = ""
    role: NameRole = ""
    kind: CodeKind | None = None
    is_guess: bool = False


@dataclass(frozen=True, slots=True)
class DescribedChange:
    """A change described in words, to one of `files`, or to any file if none is given.

    Attributes:
        is_removal: The keywords describe what is to be removed.
        names_its_files: The item names the files itself, and does not take them from its task.
    """

    files: tuple[str, ...] = ()
    names: tuple[PlannedName, ...] = ()
    keywords: tuple[str, ...] = ()
    category: FileCategory = "code"
    is_removal: bool = False
    names_its_files: bool = False
    is_comment: bool = False


PlannedChange = FileChange | CodeChange | DescribedChange


@dataclass(frozen=True, slots=True)
class PlanItem:
    """One line of the audit.

    Attributes:
        source: Its Markdown, with its code blocks.
        listed_file: Set if it is a line in a list of files.
        given_texts: Text that it gives word for word, such as a changelog entry.
        conditional_files: The files that it changes only under some condition.
    """

    span: Span
    title: str
    task: str = ""
    section: int = 0
    source: str = ""
    changes: tuple[PlannedChange, ...] = ()
    listed_file: FileChange | None = None
    given_texts: tuple[str, ...] = ()
    conditional_files: frozenset[str] = frozenset()
    is_conditional: bool = False
    is_manual: bool = False
    is_too_long: bool = False

    @property
    def label(self) -> str:
        return f"{self.task}: {self.title}" if self.task else self.title

    @property
    def all_changes(self) -> tuple[PlannedChange, ...]:
        return (self.listed_file, *self.changes) if self.listed_file else self.changes


@dataclass(frozen=True, slots=True)
class Plan:
    items: tuple[PlanItem, ...]
    ignored: int


@dataclass(frozen=True, slots=True)
class ItemResult:
    """The status of an item or of one of its changes, and why.

    Attributes:
        files: The files that the evidence is in.
        is_weak: It counts only if the item has no other result.
        is_outside_diff: The diff cannot decide it, so no judge is asked.
    """

    status: ItemStatus
    evidence: str
    files: tuple[str, ...] = ()
    is_weak: bool = False
    is_outside_diff: bool = False


def outside_diff(reason: str) -> ItemResult:
    return ItemResult(UNVERIFIABLE, reason, is_outside_diff=True)


def combine(results: Iterable[ItemResult]) -> ItemResult:
    """Merge the results of an item's parts. The item is delivered only if every part is."""
    results = list(results)
    parts = [result for result in results if not result.is_weak] or results
    parts = sorted(parts, key=lambda part: _WORST_FIRST.index(part.status))
    status = parts[0].status
    if status is NOT_DONE and any(part.status in (DONE, CHANGED, PARTIAL) for part in parts):
        status = PARTIAL
    return ItemResult(
        status,
        join_some((part.evidence for part in parts), "; "),
        tuple(dict.fromkeys(file for result in results for file in result.files)),
        is_weak=parts[0].is_weak,
        is_outside_diff=any(part.is_outside_diff for part in parts),
    )


@dataclass(frozen=True, slots=True)
class AuditRow:
    item: PlanItem
    result: ItemResult


@dataclass(frozen=True, slots=True)
class Audit:
    """The outcome of an audit. `unaccounted` are changed files that no item explains; they fail nothing."""

    plan: Path
    base: str
    rows: tuple[AuditRow, ...]
    ignored: int = 0
    unaccounted: tuple[str, ...] = ()
    plan_edited: bool = False
    notes: tuple[str, ...] = ()

    @property
    def counts(self) -> Counter[ItemStatus]:
        return Counter(row.result.status for row in self.rows)

    @property
    def is_clean(self) -> bool:
        return all(row.result.status.is_delivered for row in self.rows)
