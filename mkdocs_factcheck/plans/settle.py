"""Settle each item of a plan from what the diff shows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from .code import Code
from .edits import Edits
from .files import Files
from .ground import File
from .keywords import Echo
from .model import Claim, CodeClaim, EditClaim, FileClaim, Item, Proof, Row, Standing, combine
from .places import Place, Places, out_of_sight

_FILES_OF_A_FOLDER = 50

# A proof, with the paths of the plan that it is about.
_Finding = tuple[Proof, tuple[str, ...]]


def settle(items: Sequence[Item], places: Places) -> list[Row]:
    settler = _Settler(items, places)
    findings = [list(settler.findings(item)) for item in items]
    # By the section that has the step, or with None any, and by a path of the plan or a file of the diff.
    about: dict[tuple[int | None, str], list[_Finding]] = defaultdict(list)
    for item, found in zip(items, findings, strict=True):
        for finding in found if not item.entry else ():
            for key in product((item.section, None), {*finding[0].files, *finding[1]}):
                about[key].append(finding)
    rows = []
    for item, found in zip(items, findings, strict=True):
        if item.entry:
            proof, scope = settler.files.prove(item.entry), item.section if item.task else None
            steps = (
                step for path in (item.entry.path, *proof.files) for step in about.get((scope, path), ())
            )
            is_final = (
                proof.outside
                or item.entry.action in ("delete", "move")
                or settler.files.passing(item.entry.path)
            )
            rows.append(
                Row(item, proof if is_final else _entry(item.entry, proof, found, list(dict.fromkeys(steps))))
            )
        else:
            rows.append(Row(item, combine([proof for proof, _ in found] or [_unsettled(item)])))
    return rows


def _entry(entry: FileClaim, proof: Proof, own: list[_Finding], steps: list[_Finding]) -> Proof:
    """A listed file stands as the steps do that fill it."""
    if proof.standing is Standing.NOT_DONE:
        # Its code may have gone to another file, or been there before.
        other = combine([step for step, paths in steps if paths == (entry.path,)] or [proof])
        return other if other.standing is Standing.CHANGED or other.outside else proof
    here = set(proof.files)
    if any(step.standing.is_delivered and here.intersection(step.files) for step, _ in steps):
        # The words beside a listed file only sum up its steps.
        own = [finding for finding in own if finding[0].standing.is_delivered]
    telling = [(step, paths) for step, paths in (*own, *steps) if not step.weak]
    shown = [step for step, _ in telling if step.standing is not Standing.NOT_DONE and here & set(step.files)]
    # A step that might have gone to any of several files counts against those that show no other.
    aimed = [
        step
        for step, paths in telling
        if paths == (entry.path,)
        or (entry.path in paths and not shown and step.standing is Standing.NOT_DONE)
    ]
    parts = [step for step in (*shown, *aimed) if step.standing is not Standing.UNVERIFIABLE]
    if proof.standing is not Standing.UNVERIFIABLE and not proof.weak:
        return combine([proof, *(step for step in parts if not step.standing.is_delivered)])
    return replace(whole := combine(parts or [proof]), files=(*proof.files, *whole.files))


def _unsettled(item: Item) -> Proof:
    if item.is_manual:
        return out_of_sight("no diff shows this; confirm it with whoever was to do it")
    return Proof(Standing.UNVERIFIABLE, "it names no file or code to look for; read the diff for it")


class _Settler:
    def __init__(self, items: Sequence[Item], places: Places) -> None:
        claims = [claim for item in items for claim in item.all_claims]
        self._places, self._grounds = places, [places.home, *places.related()]
        self.files = Files(places, [claim for claim in claims if isinstance(claim, FileClaim)])
        self._code = Code([claim for claim in claims if isinstance(claim, CodeClaim)])
        self._edits = Edits(claims)
        found = (places.find(path) for claim in claims for path in _paths(claim))
        places.home.preload({place.path for place in found if isinstance(place, Place)})

    def findings(self, item: Item) -> Iterator[_Finding]:
        created = {
            claim.path for claim in item.claims if isinstance(claim, FileClaim) and claim.action == "create"
        }
        for claim in item.claims:
            if isinstance(claim, FileClaim):
                yield self.files.prove(claim), _paths(claim)
            elif proof := self._content(claim):
                is_aside = proof.standing is Standing.UNVERIFIABLE and self._describes(claim, created)
                yield replace(proof, weak=True) if is_aside else proof, claim.files

    def _describes(self, claim: CodeClaim | EditClaim, created: set[str]) -> bool:
        """Whether it only describes a new file. Any one of its words in that file bears it out."""
        if isinstance(claim, CodeClaim) or not created or not created.issuperset(claim.files):
            return False
        places = (place for path in claim.files if isinstance(place := self._places.find(path), Place))
        return any(Echo(claim, *file).share > 0 for place in places for file in self._files_at(place))

    def _content(self, claim: CodeClaim | EditClaim) -> Proof | None:
        found = [self._places.find(path) for path in claim.files]
        hidden = [place for place in found if isinstance(place, Proof)]
        hidden += filter(None, map(self.files.passing, claim.files))
        if hidden and len(hidden) == len(found):
            return combine(hidden)
        places = [place for place in found if isinstance(place, Place)]
        if isinstance(claim, EditClaim) and claim.removes and places and not any(map(self._is_there, places)):
            return combine(self.files.prove(FileClaim("delete", path)) for path in claim.files)
        files = [file for place in places for file in self._files_at(place)]
        if unread := [ground.shown(path) for ground, path in files if not ground.is_readable(path)]:
            hidden.append(out_of_sight(f"{unread[0]} is not text, or too large to read; check it by hand"))
        if isinstance(claim, CodeClaim):
            proof = self._code.prove(claim, files, self._grounds)
        else:
            proof = self._edits.prove(claim, files, self._grounds)
        if hidden and (proof is None or not proof.standing.is_delivered):
            return hidden[0]
        if proof is None or (proof.standing is Standing.UNVERIFIABLE and not proof.outside):
            # A new file is all that `Write tests in test_x.py` asks for.
            is_bare = isinstance(claim, EditClaim) and claim.is_bare
            states = [
                self.files.prove(FileClaim("test" if is_bare else "modify", path)) for path in claim.files
            ]
            if states and all(state.standing is Standing.NOT_DONE for state in states):
                return combine(states)
            if touched := [state for state in states if state.standing is not Standing.NOT_DONE]:
                return proof or replace(touched[0], weak=isinstance(claim, CodeClaim))
        if proof is None and isinstance(claim, CodeClaim) and claim.lines:
            return Proof(Standing.NOT_DONE, "no changed file has its code")
        if proof and proof.standing is Standing.NOT_DONE and places and not any(map(self._is_there, places)):
            return replace(proof, evidence=f"{places[0]} does not exist")
        return proof

    def _is_there(self, place: Place) -> bool:
        return bool(place.current or self.files.stand_in(place))

    def _files_at(self, place: Place) -> list[File]:
        if other := self.files.stand_in(place):
            place = Place(place.ground, other)
        paths = place.current or [place.path]
        if len(paths) > 1:
            paths = (place.changed or paths)[:_FILES_OF_A_FOLDER]
        return [(place.ground, path) for path in paths]


def _paths(claim: Claim) -> tuple[str, ...]:
    return (claim.to or claim.path,) if isinstance(claim, FileClaim) else claim.files
