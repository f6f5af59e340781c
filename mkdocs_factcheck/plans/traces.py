"""What became of one name that an item spells out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from mkdocs_factcheck.plans.content import Content
from mkdocs_factcheck.plans.ground import File, Ground
from mkdocs_factcheck.plans.kinds import DROPPED
from mkdocs_factcheck.plans.model import EditClaim, Name, shortened
from mkdocs_factcheck.plans.names import (
    bare,
    fitting,
    is_distinct,
    is_import,
    is_operand,
    is_plain,
    is_route,
    kind_in,
    makings,
    occurrences,
    route_ends,
    whole,
    words_of_name,
)
from mkdocs_factcheck.plans.paths import paths_in, subject_of
from mkdocs_factcheck.plans.tokens import Phrase
from mkdocs_factcheck.plans.words import WORD
from mkdocs_factcheck.wording import join_some

_CANDIDATES = 8
_MANY_CANDIDATES = 200


class Fate(Enum):
    DELIVERED = auto()
    HALF = auto()
    MISSING = auto()
    # It came, but perhaps as another kind of thing, or to another owner.
    DOUBTFUL = auto()
    # It says nothing either way: it was there before, or cannot be told from chance.
    SILENT = auto()


@dataclass(frozen=True, slots=True)
class Trace:
    name: Name
    fate: Fate
    evidence: str = ""
    file: File | None = None
    is_new: bool = True
    is_elsewhere: bool = False


@dataclass(frozen=True)
class Search:
    """For one name of a claim, in `files`, or with none all over `grounds`.

    `promised` are the names that any item is to add. Such a name is no credit to one that only mentions it.
    """

    name: Name
    claim: EditClaim
    files: Sequence[File]
    grounds: Sequence[Ground]
    promised: Collection[str]

    def trace(self) -> Trace:
        if not self._words:
            return Trace(self.name, Fate.SILENT)
        trace = self._departure() if self.name.gone else self._arrival()
        is_in_code = trace.file is not None and not trace.file.now.is_prose
        if self.name.is_guess and not (is_in_code and trace.fate in (Fate.DELIVERED, Fate.DOUBTFUL)):
            return Trace(self.name, Fate.SILENT)
        if self.name.gone:
            return trace
        if trace.fate is Fate.DELIVERED:
            return self._within_owner(trace)
        return trace if trace.fate is Fate.HALF else self._own_file() or trace

    @cached_property
    def _words(self) -> Phrase:
        return words_of_name(self.name)

    @property
    def _shown(self) -> str:
        return f"`{shortened(self.name.text)}`"

    def _arrival(self) -> Trace:
        name = self.name
        trace = self._arrival_in(self.files)
        if trace.fate is not Fate.MISSING:
            return trace
        if self.files and (name.value or not is_distinct(name)):
            return self._absence()
        other = self._arrival_in(self._holders())
        if other.fate is Fate.DELIVERED and not self._is_old_news(other):
            if not self.files:
                return other
            if name.firm and name.role != "use" and self._is_defined(other):
                return replace(other, evidence=f"elsewhere, {other.evidence}", is_elsewhere=True)
        if other.fate is Fate.MISSING or (self.files and name.firm):
            return self._absence()
        return other if other.fate in (Fate.HALF, Fate.DOUBTFUL) else Trace(name, Fate.SILENT, other.evidence)

    def _arrival_in(self, files: Iterable[File]) -> Trace:
        """The trace in the first file that settles it, or else the one that says most."""
        best = Trace(self.name, Fate.MISSING)
        for trace in map(self._arrival_at, files):
            if trace.fate in (Fate.DELIVERED, Fate.HALF):
                return trace
            if trace.fate is not Fate.MISSING and best.fate is not Fate.DOUBTFUL:
                best = trace
        return best

    def _arrival_at(self, file: File) -> Trace:
        name, now, then = self.name, file.now, file.then
        found = occurrences(name, now)
        if not found and len(ends := route_ends(name, now)) > len(route_ends(name, then)):
            evidence = f"only the end of {self._shown} is at {file.at(ends[-1])}"
            return Trace(name, Fate.DOUBTFUL, evidence, file)
        if not found or self._is_only_imported(file, found):
            return Trace(name, Fate.MISSING)
        is_literal = not name.value and whole(bare(name), now)
        had = whole(bare(name), then) if is_literal else occurrences(name, then, by_its_end=True)
        if kind := kind_in(name, file.path):
            made, made_before = (makings(name, kind, file.path, side) for side in (now, then))
            if len(made) <= len(made_before) and len(found) > len(had):
                evidence = (
                    f"{self._shown} at {file.at(_new(file, found, had)[0])} is not plainly a new {kind.noun}"
                )
                return Trace(name, Fate.DOUBTFUL, evidence, file)
            found, had = made, made_before
        if len(found) <= len(had):
            return Trace(name, Fate.SILENT)
        new = _new(file, found, had)
        value = f" is `{shortened(name.value)}`" if name.value else ""
        evidence = f"{self._shown}{value} at {file.at(new[0])}"
        if name.value and all(is_operand(name.value, now.lines[number - 1]) for number in set(new)):
            evidence = f"{self._shown} at {file.at(new[0])} is computed from `{shortened(name.value)}`"
            return Trace(name, Fate.DOUBTFUL, evidence, file)
        if name.value and (stale := _stale_pins(name, file)):
            return Trace(name, Fate.HALF, f"{evidence}, and not at {file.at(stale[0])}", file)
        is_asked_for = name.firm or self.claim.subject != "code"
        if is_asked_for and any(map(now.is_stub, list(dict.fromkeys(new))[:20])):
            return Trace(name, Fate.HALF, f"{evidence} does nothing yet", file)
        if is_asked_for or not (had or bare(name) in self.promised):
            return Trace(name, Fate.DELIVERED, evidence, file, is_new=not had)
        return Trace(name, Fate.SILENT)

    def _is_only_imported(self, file: File, found: list[int]) -> bool:
        """An import neither defines nor tests a name. A package's `__init__.py` exports by importing."""
        is_defined = self.name.role == "definition" and not file.path.endswith("__init__.py")
        is_tested = self.claim.subject == "tests" and not self.name.firm
        return (is_defined or is_tested) and all(is_import(file.now.lines[number - 1]) for number in found)

    def _own_file(self) -> Trace | None:
        """A module, a script and the like may be a new file of that name, which need not spell it."""
        if not (self.name.kind and self.name.kind.may_be_file):
            return None
        files = [
            File(ground, path)
            for ground in self.grounds
            for path in ground.added_by_name.get(bare(self.name), ())
        ]
        for file in self._apt([file for file in files if not self.files or file in self.files]):
            if file.added_lines and not file.now.is_scaffold:
                return Trace(self.name, Fate.DELIVERED, f"{file} was added", file)
        return None

    def _absence(self) -> Trace:
        """What it means that no file gained the name."""
        name, claim = self.name, self.claim
        if not (name.firm or (is_plain(name) and not name.value and not paths_in(name.text))):
            return Trace(name, Fate.SILENT)
        if not self.files and (older := self._unchanged_holder()):
            if name.firm and claim.subject == "code" and not name.value and len(claim.names) > 1:
                return Trace(name, Fate.MISSING, f"no changed file gained {self._shown}")
            return Trace(name, Fate.SILENT, f"{self._shown} was in {older} at the base already")
        where = join_some(map(str, self.files)) or f"the changed {claim.subject}"
        value = f" set to `{shortened(name.value)}`" if name.value else ""
        return Trace(name, Fate.MISSING, f"no {self._shown}{value} in {where}")

    def _within_owner(self, trace: Trace) -> Trace:
        """A name that came, but not to the function or class that was to have it, is for a person."""
        name, owner = self.name, (self.name.owner,)
        if not name.owner.isidentifier():
            return trace
        holders = (
            file.now
            for ground in self.grounds
            for file in [*ground.changed_with(owner), *ground.unchanged_with(owner)][:_CANDIDATES]
        )
        owners = [(content, lines) for content in holders if (lines := _lines_of_owner(name, content))]
        member = replace(name, text=bare(name).removeprefix(f"{name.owner}."))
        if not owners or any(lines.intersection(occurrences(member, content)) for content, lines in owners):
            return trace
        return Trace(name, Fate.DOUBTFUL, f"{trace.evidence}, outside `{name.owner}`", trace.file)

    def _departure(self) -> Trace:
        name, shown = self.name, self._shown
        files = self.files or list(self._old_holders())
        if drop := self._drop(files):
            return drop
        shrunk, left = [], []
        for file, (had, found) in _remains(name, files).items():
            if len(found) < len(had) or (self.files and not found and not file.ground.has_range):
                shrunk.append(file)
            if found:
                left.append(file.at(found[0]))
        if shrunk and not left:
            return Trace(
                name, Fate.DELIVERED, f"{shown} is gone from {join_some(map(str, shrunk))}", shrunk[0]
            )
        if not left or not name.firm:
            return Trace(name, Fate.SILENT, "" if left else f"{shown} was not there at the base either")
        evidence = f"{shown} is still at {join_some(left)}"
        return Trace(name, Fate.HALF, evidence, shrunk[0]) if shrunk else Trace(name, Fate.MISSING, evidence)

    def _drop(self, files: Sequence[File]) -> Trace | None:
        """Older migrations keep the table or column that a new one drops."""
        name = self.name
        patterns = name.kind.dropped if name.kind and name.kind.dropped else DROPPED
        for file in files:
            if file.path in file.ground.diff.changed and not file.now.is_prose:
                found, had = (fitting(name, patterns, side) for side in (file.now, file.then))
                table = file.now.table_of(name.owner) if name.owner.isidentifier() else set()
                is_another_table = name.owner and file.now.extension == "sql" and table.isdisjoint(found)
                if len(found) > len(had) and not is_another_table:
                    evidence = f"{self._shown} is dropped at {file.at(_new(file, found, had)[0])}"
                    return Trace(name, Fate.DELIVERED, evidence, file)
        return None

    def _apt(self, files: Sequence[File], count: int = _CANDIDATES) -> list[File]:
        """A name in the changelog or in a test does not show that the code has it."""
        subject = self.claim.subject
        return [
            file
            for file in dict.fromkeys(files)
            # Rust keeps its tests beside the code.
            if subject_of(file.path) == subject or (subject == "tests" and file.path.endswith(".rs"))
        ][:count]

    def _holders(self) -> Iterator[File]:
        """A name may be spelt in another case, so the files with its value are looked at too."""
        words, value = self._words, tuple(WORD.findall(self.name.value))
        # A table or a class is used in many files, and made in one.
        count = _MANY_CANDIDATES if self.name.kind else _CANDIDATES
        for ground in self.grounds:
            yield from self._apt(ground.changed_with(words) or ground.changed_with(words[-1:]), count)
            yield from self._apt(ground.changed_with(value))

    def _old_holders(self) -> Iterator[File]:
        words = self._words
        for ground in self.grounds:
            then = ground.changed_with(words, at_base=True) or ground.changed_with(words[-1:], at_base=True)
            yield from self._apt(
                [*then, *ground.changed_with(words), *ground.unchanged_with(words)], _MANY_CANDIDATES
            )

    def _unchanged_holder(self) -> File | None:
        files = (file for ground in self.grounds for file in self._apt(ground.unchanged_with(self._words)))
        return next((file for file in files if occurrences(self.name, file.now)), None)

    def _is_defined(self, trace: Trace) -> bool:
        word, file = WORD.findall(bare(self.name))[-1], trace.file
        return file is not None and bool(file.now.defines(word) or file.now.find((word, "=")))

    def _is_old_news(self, trace: Trace) -> bool:
        """A file that starts to use an old name is no sign of an item that merely mentions that name."""
        name = self.name
        if self.claim.subject != "code" or name.value or (name.firm and self._is_defined(trace)):
            return False
        was_known = self._unchanged_holder() or any(
            occurrences(name, file.then)
            for ground in self.grounds
            for file in self._apt(ground.changed_with(self._words, at_base=True))
        )
        # `Add timeout to fetch` is shown by a file that has both.
        others = [(bare(other),) for other in self.claim.names if other != name]
        has_both = any(
            trace.file in ground.changed_with(other) for ground in self.grounds for other in others
        )
        return bool(was_known) and not (name.firm and has_both)


def _lines_of_owner(name: Name, content: Content) -> set[int]:
    """A table or a key may be filled in several files, so one says nothing unless it has the name."""
    if (lines := content.definition_of(name.owner)) or not occurrences(name, content):
        return lines
    return content.table_of(name.owner) or content.entry_of(name.owner)


def _new(file: File, found: list[int], had: list[int]) -> list[int]:
    """Those of the found lines that the file did not have before, as far as can be told."""
    old = {file.then.lines[number - 1] for number in had}
    return [number for number in found if file.now.lines[number - 1] not in old] or found


def _stale_pins(name: Name, file: File) -> list[int]:
    """The lines that still pin a version just as another did that has changed."""
    pins_now, pins_then = (
        side.matching(whole(bare(name), side), r"(?:@v?|==)\d") for side in (file.now, file.then)
    )
    lost = Counter(file.then.lines[number - 1].strip() for number in pins_then)
    lost -= Counter(file.now.lines[number - 1].strip() for number in pins_now)
    return [number for number in pins_now if file.now.lines[number - 1].strip() in lost]


def _remains(name: Name, files: Sequence[File]) -> dict[File, tuple[list[int], list[int]]]:
    """Where the name had its kind or owner, only that counts: a parameter may share a function's name."""
    own = {file: (_own(name, file.path, file.then), _own(name, file.path, file.now)) for file in files}
    if any(had for had, _ in own.values()):
        return own
    return {file: _before_and_after(name, file) for file in files}


def _own(name: Name, path: str, content: Content) -> list[int]:
    """The lines that have the name as the item's kind of thing and in its owner; none if it has neither."""
    kind = kind_in(name, path)
    if not name.owner.isidentifier():
        return makings(name, kind, path, content) if kind else []
    found = makings(name, kind, path, content) if kind else occurrences(name, content)
    return sorted(_lines_of_owner(name, content).intersection(found))


def _before_and_after(name: Name, file: File) -> tuple[list[int], list[int]]:
    """The lines that had a name which is to go, and those that still have it."""
    now, then, text = file.now, file.then, bare(name)
    if then.defines(text.rpartition(".")[2]) or text.startswith("--") or is_route(name):
        had, found = occurrences(name, then), occurrences(name, now)
    else:  # The parts of a dotted name stay for other reasons.
        had, found = whole(text, then), whole(text, now)
    if then.defines(text) and not now.defines(text):
        # What is left of a deleted function may be calls of another of that name.
        is_imported = any(
            re.search(r"\b(?:import|require|use)\b", now.lines[number - 1]) for number in set(found)
        )
        if is_imported or len(now.find((".", text))) == len(found):
            return had, []
    return had, found
