"""Did a change arrive that a plan tells only in words?"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from .content import WORD, Content, Phrase
from .ground import File, Ground
from .keywords import Echo
from .model import MAX_NAMES, Claim, CodeClaim, EditClaim, Name, Proof, Standing, listed, shortened
from .names import bare, is_distinct, is_import, is_plain, is_use, is_within, occurrences, whole
from .paths import paths_in, subject_of

_CANDIDATES = 8
_SOME_WORDS = 0.5
_DROPS = re.compile(r"(?:drop|remove|rename)[ _]?(?:column|field|table|index)", re.IGNORECASE)


class _Fate(Enum):
    DELIVERED = auto()
    HALF = auto()
    MISSING = auto()
    # It says nothing either way: it was there before, or cannot be told from chance.
    SILENT = auto()


@dataclass(frozen=True, slots=True)
class _Trace:
    name: Name
    fate: _Fate
    evidence: str = ""
    file: str = ""
    is_new: bool = True
    is_elsewhere: bool = False


class Edits:
    """`claims` are all that the plan makes. A name that one item is to add is no credit to any other."""

    def __init__(self, claims: Collection[Claim]) -> None:
        names = [name for claim in claims if isinstance(claim, EditClaim) for name in claim.names]
        code = (line for claim in claims if isinstance(claim, CodeClaim) for line in claim.lines)
        self._promised = {bare(name) for name in names if name.firm and not name.gone}
        self._promised.update(word for line in code for word in WORD.findall(line))
        self._mentions = Counter(map(bare, names))

    def _is_coined(self, trace: _Trace) -> bool:
        """Whether only this item has the name, and only this range brought it."""
        return trace.is_new and is_distinct(trace.name) and self._mentions[bare(trace.name)] == 1

    def prove(self, claim: EditClaim, files: Sequence[File], grounds: Sequence[Ground]) -> Proof | None:
        """What the names and keywords show, in `files` or else all over `grounds`; None if nothing."""
        if len(claim.names) > MAX_NAMES:
            return Proof(
                Standing.UNVERIFIABLE, f"it has more than {MAX_NAMES} names; split it into several items"
            )
        coming = " ".join(name.text for name in claim.names if not name.gone)
        # Where `run` becomes `jobs.run`, the old name stays within the new one.
        names = [name for name in claim.names if not (name.gone and is_within(name.text, coming))]
        traces = [_owned(self._trace(name, claim, files, grounds), grounds) for name in names]
        delivered = [trace for trace in traces if trace.fate is _Fate.DELIVERED]
        lacking = [trace for trace in traces if trace.fate in (_Fate.MISSING, _Fate.HALF)]
        # One of many names in a description may well be spelt otherwise.
        is_described = len(delivered) >= 3 * len(lacking)
        lacking = [trace for trace in lacking if trace.name.firm or not is_described]
        touched = tuple(dict.fromkeys(trace.file for trace in traces if trace.file))
        found, absent = _told(delivered), _told(lacking)
        telling = [trace for trace in delivered if trace.name.role != "site" or claim.subject != "code"]
        is_sure = any(trace.name.firm for trace in telling) or sum(trace.is_new for trace in telling) >= 2
        is_sure |= claim.subject == "code" and any(map(self._is_coined, telling))
        worded = None if is_sure or lacking else _by_keywords(claim, files, delivered, grounds)
        if lacking and (is_sure or any(trace.fate is _Fate.HALF for trace in lacking)):
            return Proof(Standing.PARTIAL, "; ".join(filter(None, (absent, found))), touched)
        is_telling = any(files or is_distinct(trace.name) for trace in lacking) and not delivered
        if any(trace.name.firm for trace in lacking) or (is_telling and not _is_echoed(claim, files)):
            return Proof(Standing.NOT_DONE, absent)
        if lacking:
            return Proof(Standing.UNVERIFIABLE, f"{absent}; check whether it goes by another name", touched)
        if is_sure:
            is_moved = any(trace.is_elsewhere for trace in delivered)
            return Proof(Standing.CHANGED if is_moved else Standing.DONE, found, touched)
        if worded is None and (hints := _told([trace for trace in traces if trace.evidence])):
            return Proof(Standing.UNVERIFIABLE, f"{hints}; check that this is the planned change", touched)
        return worded

    def _trace(
        self, name: Name, claim: EditClaim, files: Sequence[File], grounds: Sequence[Ground]
    ) -> _Trace:
        words = tuple(WORD.findall(name.value or bare(name)))
        if not words:
            return _Trace(name, _Fate.SILENT)
        if name.gone:
            return _departure(name, files or list(_holders(words, claim, grounds, at_base=True)), bool(files))
        trace = self._arrival(name, claim, files) if files else _Trace(name, _Fate.MISSING)
        if trace.fate is not _Fate.MISSING:
            return trace
        if not files or (is_distinct(name) and not name.value):
            other = self._arrival(name, claim, list(_holders(words, claim, grounds, at_base=False)))
            if other.fate is _Fate.DELIVERED and not _is_old_news(other, claim, words, grounds):
                if not files:
                    return other
                if name.firm and name.role != "use" and _is_defined(name, other, grounds):
                    return replace(other, evidence=f"elsewhere, {other.evidence}", is_elsewhere=True)
            if other.fate is not _Fate.MISSING and not (files and name.firm):
                return other if other.fate is _Fate.HALF else _Trace(name, _Fate.SILENT, other.evidence)
        if not (name.firm or (is_plain(name) and not name.value and not paths_in(name.text))):
            return _Trace(name, _Fate.SILENT)
        if not files and (older := _unchanged_holder(name, claim, words, grounds)):
            if name.firm and claim.subject == "code" and not name.value and len(claim.names) > 1:
                return _Trace(name, _Fate.MISSING, f"no changed file gained `{shortened(name.text)}`")
            return _Trace(name, _Fate.SILENT, f"`{shortened(name.text)}` was in {older} at the base already")
        where = listed(ground.shown(path) for ground, path in files) or f"the changed {claim.subject}"
        what = f"`{shortened(name.text)}`" + (f" set to `{shortened(name.value)}`" if name.value else "")
        return _Trace(name, _Fate.MISSING, f"no {what} in {where}")

    def _arrival(self, name: Name, claim: EditClaim, files: Sequence[File]) -> _Trace:
        shown = f"`{shortened(name.text)}`" + (f" is `{shortened(name.value)}`" if name.value else "")
        silent = None
        for ground, path in files:
            now = ground.now(path)
            found, then = occurrences(name, now), ground.then(path)
            lines = [now.lines[number - 1] for number in found]
            if name.role == "definition" and all(is_use(name, line, path) for line in lines):
                continue
            if claim.subject == "tests" and not name.firm and lines and all(map(is_import, lines)):
                continue
            is_literal = not name.value and whole(bare(name), now)
            had = whole(bare(name), then) if is_literal else occurrences(name, then, by_its_end=True)
            if len(found) > len(had):
                old = {then.lines[number - 1] for number in had}
                new = [number for number in found if now.lines[number - 1] not in old] or found
                evidence, file = f"{shown} at {ground.shown(path, new[0])}", ground.shown(path)
                if (name.firm or claim.subject != "code") and any(map(now.is_stub, new[:20])):
                    return _Trace(name, _Fate.HALF, f"{evidence} does nothing yet", file)
                is_own = name.firm or claim.subject != "code" or bare(name) not in self._promised
                if is_own and (name.firm or not had or claim.subject != "code"):
                    return _Trace(name, _Fate.DELIVERED, evidence, file, is_new=not had)
            if found:
                silent = silent or _Trace(name, _Fate.SILENT)
        return silent or _Trace(name, _Fate.MISSING)


def _owned(trace: _Trace, grounds: Sequence[Ground]) -> _Trace:
    """A name that came, but not to the function or class that was to have it, is for a person to judge."""
    name = trace.name
    if trace.fate is not _Fate.DELIVERED or not name.owner.isidentifier():
        return trace
    holders = (
        ground.now(path)
        for ground in grounds
        for path in [*ground.changed_with((name.owner,)), *ground.unchanged_with((name.owner,))][:_CANDIDATES]
    )
    owners = [(content, lines) for content in holders if (lines := _lines_of_owner(name, content))]
    if not owners or any(lines.intersection(occurrences(name, content)) for content, lines in owners):
        return trace
    return _Trace(name, _Fate.SILENT, f"{trace.evidence}, outside `{name.owner}`", trace.file)


def _lines_of_owner(name: Name, content: Content) -> set[int]:
    """A table gains columns in later files, so its own says nothing unless that has the name."""
    lines = content.definition_of(name.owner)
    return lines or (content.table_of(name.owner) if occurrences(name, content) else set())


def _told(traces: Iterable[_Trace]) -> str:
    return listed((trace.evidence for trace in traces), ", ")


def _is_apt(path: str, claim: EditClaim) -> bool:
    """A name in the changelog or in a test does not show that the code has it."""
    # Rust keeps its tests beside the code.
    return subject_of(path) == claim.subject or (claim.subject == "tests" and path.endswith(".rs"))


def _holders(words: Phrase, claim: EditClaim, grounds: Sequence[Ground], *, at_base: bool) -> Iterator[File]:
    for ground in grounds:
        paths = ground.changed_with(words, at_base=at_base) or ground.changed_with(
            words[-1:], at_base=at_base
        )
        if at_base:
            paths = [*paths, *ground.changed_with(words), *ground.unchanged_with(words)]
        apt = [path for path in dict.fromkeys(paths) if _is_apt(path, claim)]
        yield from ((ground, path) for path in apt[: _CANDIDATES * (25 if at_base else 1)])


def _unchanged_holder(name: Name, claim: EditClaim, words: Phrase, grounds: Sequence[Ground]) -> str | None:
    for ground in grounds:
        paths = [path for path in ground.unchanged_with(words) if _is_apt(path, claim)]
        for path in paths[:_CANDIDATES]:
            if occurrences(name, ground.now(path)):
                return ground.shown(path)
    return None


def _is_defined(name: Name, trace: _Trace, grounds: Sequence[Ground]) -> bool:
    word = WORD.findall(bare(name))[-1]
    return any(
        ground.now(path).defines(word) or ground.now(path).find((word, "="))
        for ground in grounds
        for path in ground.changed_with((word,))
        if ground.shown(path) == trace.file
    )


def _is_old_news(trace: _Trace, claim: EditClaim, words: Phrase, grounds: Sequence[Ground]) -> bool:
    """A file that starts to use an old name is no sign of an item that merely mentions that name."""
    name = trace.name
    if claim.subject != "code" or name.value or (name.firm and _is_defined(name, trace, grounds)):
        return False
    was_known = _unchanged_holder(name, claim, words, grounds) or any(
        occurrences(name, ground.then(path))
        for ground in grounds
        for path in ground.changed_with(words, at_base=True)[:_CANDIDATES]
        if _is_apt(path, claim)
    )
    # `Add timeout to fetch` is shown by a file that has both.
    others = [bare(other) for other in claim.names if other != name]
    holders = (
        ground.shown(path) for ground in grounds for other in others for path in ground.changed_with((other,))
    )
    return bool(was_known) and not (name.firm and trace.file in holders)


def _departure(name: Name, files: Sequence[File], is_placed: bool) -> _Trace:
    shown = f"`{shortened(name.text)}`"
    shrunk, left = [], []
    for ground, path in files:
        now, then = ground.now(path), ground.then(path)
        found, had = occurrences(name, now), occurrences(name, then)
        if not then.defines(bare(name).rpartition(".")[2]) and not name.text.startswith("--"):
            # The parts of a dotted name stay for other reasons.
            found, had = whole(bare(name), now), whole(bare(name), then)
        if then.defines(word := bare(name)) and not now.defines(word):
            # What is left of a deleted function may be calls of another of that name.
            is_foreign = any(
                re.search(r"\b(?:import|require|use)\b", now.lines[number - 1]) for number in found
            )
            found = [] if is_foreign or len(now.find((".", word))) == len(found) else found
        # Older migrations keep the column that a new one drops.
        if not had and (drop := next((at for at in found if _DROPS.search(now.lines[at - 1])), None)):
            evidence = f"{shown} is dropped at {ground.shown(path, drop)}"
            return _Trace(name, _Fate.DELIVERED, evidence, ground.shown(path))
        if len(found) < len(had) or (is_placed and not found and not ground.has_range):
            shrunk.append(ground.shown(path))
        if found:
            left.append(ground.shown(path, found[0]))
    if shrunk and not left:
        return _Trace(name, _Fate.DELIVERED, f"{shown} is gone from {listed(shrunk)}", shrunk[0])
    if not left or not name.firm:
        return _Trace(name, _Fate.SILENT, "" if left else f"{shown} was not there at the base either")
    evidence = f"{shown} is still at {listed(left)}"
    return _Trace(name, _Fate.HALF, evidence, shrunk[0]) if shrunk else _Trace(name, _Fate.MISSING, evidence)


def _by_keywords(
    claim: EditClaim, files: Sequence[File], delivered: list[_Trace], grounds: Sequence[Ground]
) -> Proof | None:
    """Too few names prove nothing until the item's own words are beside them."""
    named = {trace.file for trace in delivered}
    for ground, path in files or [(ground, path) for ground in grounds for path in sorted(named)]:
        if found := [trace for trace in delivered if trace.file == ground.shown(path)]:
            if Echo(claim, ground, path).share >= _SOME_WORDS:
                return Proof(Standing.DONE, _told(found), (found[0].file,))
        elif proof := Echo(claim, ground, path).proof(is_sole_file=len(files) == 1):
            return proof
    return None


def _is_echoed(claim: EditClaim, files: Sequence[File]) -> bool:
    return bool(claim.keywords) and any(Echo(claim, *file).share >= _SOME_WORDS for file in files)
