"""Settle each item of a plan from what the diff shows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from mkdocs_factcheck.plans.code import Code
from mkdocs_factcheck.plans.edits import Edits
from mkdocs_factcheck.plans.files import Files
from mkdocs_factcheck.plans.ground import File
from mkdocs_factcheck.plans.keywords import Echo
from mkdocs_factcheck.plans.model import (
    MAX_PROSE,
    CodeClaim,
    EditClaim,
    FileClaim,
    Item,
    Proof,
    Row,
    Standing,
    combine,
)
from mkdocs_factcheck.plans.places import Place, Places, out_of_sight

_FILES_OF_A_FOLDER = 50

# A proof of one claim, with the paths of the plan that it is about.
_Part = tuple[Proof, tuple[str, ...]]


def settle(items: Sequence[Item], places: Places) -> list[Row]:
    settler = _Settler(items, places)
    parts = [list(settler.parts(item)) for item in items]
    # By the section that has the step, or with None any, and by a path of the plan or a file of the diff.
    steps: dict[tuple[int | None, str], list[_Part]] = defaultdict(list)
    for item, own in zip(items, parts, strict=True):
        for proof, paths in own if not item.entry else ():
            for key in product((item.section, None), {*proof.files, *paths}):
                steps[key].append((proof, paths))

    @cache  # A task may list one file many times, each with other lines.
    def listed_file(entry: FileClaim, section: int | None, own: tuple[_Part, ...]) -> Proof:
        proof = settler.files.prove(entry)
        if proof.outside or entry.action in ("delete", "move") or settler.files.passing(entry.path):
            return proof
        filling = (step for path in (entry.path, *proof.files) for step in steps.get((section, path), ()))
        return _entry(entry, proof, list(own), list(dict.fromkeys(filling)))

    def proof_of(item: Item, own: list[_Part]) -> Proof:
        if item.entry and not item.is_too_long:
            return listed_file(item.entry, item.section if item.task else None, tuple(own))
        return combine([proof for proof, _ in own] or [_unsettled(item)])

    return [Row(item, proof_of(item, own)) for item, own in zip(items, parts, strict=True)]


def _entry(entry: FileClaim, proof: Proof, own: list[_Part], steps: list[_Part]) -> Proof:
    """A listed file stands as the steps do that fill it."""
    if proof.standing is Standing.NOT_DONE:
        # Its code may have gone to another file, or been there before.
        other = combine([step for step, paths in steps if paths == (entry.path,)] or [proof])
        return other if other.standing is Standing.CHANGED or other.outside else proof
    here = set(proof.files)
    if any(step.standing.is_delivered and here.intersection(step.files) for step, _ in steps):
        # The words beside a listed file only sum up its steps.
        own = [(step, paths) for step, paths in own if step.standing.is_delivered]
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
    if item.is_too_long:
        return out_of_sight(f"it has more than {MAX_PROSE:,} characters of text; split it into several items")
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
        found = (places.find(path) for claim in claims for path in claim.files)
        places.home.preload({place.path for place in found if isinstance(place, Place)})

    def parts(self, item: Item) -> Iterator[_Part]:
        created = {
            claim.path for claim in item.claims if isinstance(claim, FileClaim) and claim.action == "create"
        }
        for claim in item.claims:
            if isinstance(claim, FileClaim):
                yield self.files.prove(claim), claim.files
            elif proof := self._content(claim):
                is_aside = proof.standing is Standing.UNVERIFIABLE and self._describes(claim, created)
                yield replace(proof, weak=True) if is_aside else proof, claim.files

    def _describes(self, claim: CodeClaim | EditClaim, created: set[str]) -> bool:
        """Whether it only describes a new file. Any one of its words in that file bears it out."""
        if isinstance(claim, CodeClaim) or not created or not created.issuperset(claim.files):
            return False
        places = (place for path in claim.files if isinstance(place := self._places.find(path), Place))
        return any(Echo(claim, file).share > 0 for place in places for file in self._files_at(place))

    def _content(self, claim: CodeClaim | EditClaim) -> Proof | None:
        found = [self._places.find(path) for path in claim.files]
        hidden = [place for place in found if isinstance(place, Proof)]
        hidden += filter(None, map(self.files.passing, claim.files))
        if hidden and len(hidden) == len(found):
            return combine(hidden)
        places = [place for place in found if isinstance(place, Place)]
        is_absent = bool(places) and not any(map(self._is_there, places))
        if is_absent and isinstance(claim, EditClaim) and claim.removes:
            return combine(self.files.prove(FileClaim("delete", path)) for path in claim.files)
        files = [file for place in places for file in self._files_at(place)]
        if unread := [file for file in files if not file.ground.is_readable(file.path)]:
            hidden.append(out_of_sight(f"{unread[0]} is not text, or too large to read; check it by hand"))
        if isinstance(claim, CodeClaim):
            proof = self._code.prove(claim, files, self._grounds)
        else:
            proof = self._edits.prove(claim, files, self._grounds)
        if hidden and (proof is None or not proof.standing.is_delivered):
            return hidden[0]
        if proof is None or (proof.standing is Standing.UNVERIFIABLE and not proof.outside):
            return self._by_files(claim, proof)
        if is_absent and proof.standing is Standing.NOT_DONE:
            return replace(proof, evidence=f"{places[0]} does not exist")
        return proof

    def _by_files(self, claim: CodeClaim | EditClaim, doubt: Proof | None) -> Proof | None:
        """Where their content settles nothing, files that did not change at all still do."""
        # A new file is all that `Write tests in test_x.py` asks for.
        is_bare = isinstance(claim, EditClaim) and claim.is_bare
        states = [self.files.prove(FileClaim("test" if is_bare else "modify", path)) for path in claim.files]
        if touched := [state for state in states if state.standing is not Standing.NOT_DONE]:
            return doubt or replace(touched[0], weak=isinstance(claim, CodeClaim))
        if states:
            return combine(states)
        if doubt is None and isinstance(claim, CodeClaim) and claim.lines:
            return Proof(Standing.NOT_DONE, "no changed file has its code")
        return doubt

    def _is_there(self, place: Place) -> bool:
        return bool(place.current or self.files.stand_in(place))

    def _files_at(self, place: Place) -> list[File]:
        if other := self.files.stand_in(place):
            place = Place(place.ground, other)
        paths = place.current or [place.path]
        if len(paths) > 1:
            paths = (place.changed or paths)[:_FILES_OF_A_FOLDER]
        return [File(place.ground, path) for path in paths]
