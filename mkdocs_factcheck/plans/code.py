"""How much of a plan's code arrived?"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mkdocs_factcheck.plans.arrival import Arrival, lines_of, weight_of
from mkdocs_factcheck.plans.ground import File, Ground
from mkdocs_factcheck.plans.model import CodeClaim, Proof, Standing, shortened
from mkdocs_factcheck.plans.paths import is_prose, subject_of
from mkdocs_factcheck.plans.tokens import Phrase, phrase_of
from mkdocs_factcheck.plans.words import WORD
from mkdocs_factcheck.wording import join_some, pluralize

# Shares of a listing's new lines, by their length.
_ARRIVED = 0.8
_MOSTLY = 0.5
_BEGUN = 0.25
# Lines that are written otherwise, and yet have this share of the plan's words, are the same work.
_ECHOED = 0.75
_ALIKE = 0.5
# Fewer letters than these turn up anywhere by chance.
_TELLING = 40
_CANDIDATES = 5
_DESIGN = re.compile(r"(?:^|[/_-])(?:plans?|specs?|designs?|adrs?|rfcs?|proposals?)[/._-]", re.IGNORECASE)


class Code:
    """`claims` are all that the plan makes: a later step may undo an earlier one, or repeat it elsewhere."""

    def __init__(self, claims: Sequence[CodeClaim]) -> None:
        self._order = {claim: number for number, claim in enumerate(claims)}
        self._undone_by: dict[Phrase, int] = {}
        self._uses: Counter[Phrase] = Counter()
        for number, claim in enumerate(claims):
            self._uses.update(line.phrase for line in lines_of(claim.lines))
            self._undone_by |= dict.fromkeys(map(phrase_of, claim.replaced), number)

    def prove(self, claim: CodeClaim, files: Sequence[File], grounds: Sequence[Ground]) -> Proof | None:
        """`files` are where the code belongs. If it is not there, it is looked for all over `grounds`."""
        best = self._best(claim, files)
        proof = _judge(claim, best) if best else None
        if claim.replaced and (not claim.lines or (proof and proof.weak)):
            return _removal(claim, files, grounds) or proof
        if proof and proof.standing is not Standing.NOT_DONE:
            return proof
        other = self._best(claim, self._elsewhere(claim, files, grounds))
        if not other or not (found := _judge(claim, other)):
            return proof
        if not claim.files:
            return None if found.standing is Standing.NOT_DONE else found
        if found.standing.is_delivered and other.share >= _MOSTLY:
            return replace(found, standing=Standing.CHANGED, evidence=f"elsewhere, {found.evidence}")
        return proof

    def _best(self, claim: CodeClaim, files: Sequence[File]) -> Arrival | None:
        phrases, number = map(phrase_of, claim.lines), self._order[claim]
        excused = {phrase for phrase in phrases if self._undone_by.get(phrase, -1) >= number}
        arrivals = (Arrival.of(file, claim.lines, excused) for file in files)
        return max(arrivals, key=lambda arrival: (arrival.weight, arrival.kept), default=None)

    def _elsewhere(self, claim: CodeClaim, files: Sequence[File], grounds: Sequence[Ground]) -> list[File]:
        """The other files that may have the code. There are none if the plan wants it in another too."""
        lines = lines_of(claim.lines)
        own = weight_of(line for line in lines if self._uses[line.phrase] < 2)
        if claim.files and (own < _TELLING or own < weight_of(lines) / 2):
            return []
        words = [word for line in lines for word in WORD.findall(line.text)]
        found = (
            File(ground, path) for ground in grounds for path in ground.changed_like(words, 4 * _CANDIDATES)
        )
        return [file for file in found if file not in files and _may_hold(file.path, claim)][:_CANDIDATES]


def _may_hold(path: str, claim: CodeClaim) -> bool:
    """A page that quotes the work is not the work."""
    if is_prose(path) and _DESIGN.search(path):
        return False
    if subjects := {subject_of(file) for file in claim.files if not file.endswith("/")}:
        return subject_of(path) in subjects
    return is_prose(path) == claim.is_prose


def _judge(claim: CodeClaim, arrival: Arrival) -> Proof | None:
    file, files, share = arrival.file, (str(arrival.file),), arrival.share
    if not arrival.found:
        return None
    if arrival.is_old or not (arrival.arrived or arrival.missing):
        problem = f"its code was in {file} at the base already; check the base"
        return Proof(Standing.UNVERIFIABLE, problem, files, weak=True, outside=True)
    new, lacking = arrival.names()
    total = pluralize(len(arrival.arrived) + len(arrival.missing), "new line")
    count = f"{len(arrival.arrived)} of {total} in {file.at(arrival.line_number)}"
    count += f", with {_quoted(new)}" if new else ""
    if not lacking and share >= _ARRIVED and not arrival.loses_a_name:
        return Proof(Standing.DONE, count, files)

    lacks = _quoted(lacking or [max(arrival.missing, key=lambda line: line.weight).text])
    is_whole = not lacking or (share >= _MOSTLY and all(map(arrival.is_variable, lacking)))
    echo = arrival.echo(claim.replaced)
    is_rewritten = share >= _MOSTLY and arrival.rewritten >= _ECHOED
    # With no line to show, only a long sentence is told by its words; in code, one word may be the point.
    is_long = arrival.now.is_prose and weight_of(arrival.missing) >= _TELLING and echo >= _ARRIVED
    is_echoed = echo >= _ECHOED and (share >= _BEGUN or is_long or not all(map(arrival.is_variable, new)))
    if is_whole and (is_echoed or is_rewritten or arrival.is_filled(new)):
        return Proof(Standing.CHANGED, f"{count}, and the rest is written otherwise", files)
    if new or (share >= _BEGUN and (arrival.weight >= _TELLING or not lacking)):
        return Proof(Standing.PARTIAL, f"{count}; missing {lacks}", files)
    if echo >= (_ECHOED if lacking else _ALIKE):
        return Proof(Standing.UNVERIFIABLE, f"{count}, but like words arrived; look there for {lacks}", files)
    return Proof(Standing.NOT_DONE, f"{file} lacks {lacks}")


def _quoted(texts: Iterable[str]) -> str:
    return join_some(f"`{shortened(text)}`" for text in texts)


def _removal(claim: CodeClaim, files: Sequence[File], grounds: Sequence[Ground]) -> Proof | None:
    """For a step that only takes lines away."""
    staying = {line.phrase for line in lines_of(claim.lines)}
    lines = [line for line in lines_of(claim.replaced) if line.phrase not in staying]
    if not claim.files and lines:
        phrase = max(lines, key=lambda line: line.weight).phrase
        files = [
            file
            for ground in grounds
            for file in ground.changed_with(phrase, at_base=True) or ground.unchanged_with(phrase)
        ][:_CANDIDATES]
    results = []
    for file in files:
        now, then = file.now.with_comments, file.then.with_comments
        had = [line for line in lines if then.find(line.phrase)]
        left = [line for line in had if len(now.find(line.phrase)) >= len(then.find(line.phrase))]
        results.append((had, left, str(file)))
    had, left, shown = max(results, key=lambda result: weight_of(result[0]), default=([], [], ""))
    if not had:
        return None
    gone = 1 - weight_of(left) / weight_of(had)
    if gone >= _ARRIVED:
        count = f"{len(had) - len(left)} of {pluralize(len(had), 'old line')}"
        return Proof(Standing.DONE, f"{count} gone from {shown}", (shown,))
    problem = f"{shown} still has {_quoted([left[0].text])}"
    return Proof(Standing.PARTIAL, problem, (shown,)) if gone >= _BEGUN else Proof(Standing.NOT_DONE, problem)
