"""Did a change arrive that a plan tells only in words?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from mkdocs_factcheck.plans.ground import File, Ground
from mkdocs_factcheck.plans.keywords import Echo
from mkdocs_factcheck.plans.model import MAX_NAMES, Claim, CodeClaim, EditClaim, Proof, Standing
from mkdocs_factcheck.plans.names import bare, is_distinct, is_within
from mkdocs_factcheck.plans.traces import Fate, Search, Trace
from mkdocs_factcheck.plans.words import WORD
from mkdocs_factcheck.wording import join_some

_SOME_WORDS = 0.5


class Edits:
    """`claims` are all that the plan makes. A name that one item is to add is no credit to any other."""

    def __init__(self, claims: Collection[Claim]) -> None:
        names = [name for claim in claims if isinstance(claim, EditClaim) for name in claim.names]
        code = (line for claim in claims if isinstance(claim, CodeClaim) for line in claim.lines)
        self._promised = {bare(name) for name in names if name.firm and not name.gone}
        self._promised.update(word for line in code for word in WORD.findall(line))
        self._mentions = Counter(map(bare, names))

    def prove(self, claim: EditClaim, files: Sequence[File], grounds: Sequence[Ground]) -> Proof | None:
        """What the names and keywords show, in `files` or else all over `grounds`; None if nothing."""
        if len(claim.names) > MAX_NAMES:
            return Proof(
                Standing.UNVERIFIABLE, f"it has more than {MAX_NAMES} names; split it into several items"
            )
        coming = " ".join(name.text for name in claim.names if not name.gone)
        # Where `run` becomes `jobs.run`, the old name stays within the new one.
        names = [name for name in claim.names if not (name.gone and is_within(name.text, coming))]
        traces = [Search(name, claim, files, grounds, self._promised).trace() for name in names]
        delivered = [trace for trace in traces if trace.fate is Fate.DELIVERED]
        lacking = [trace for trace in traces if trace.fate in (Fate.MISSING, Fate.HALF)]
        if len(delivered) >= 3 * len(lacking):  # One of many names in a description may be spelt otherwise.
            lacking = [trace for trace in lacking if trace.name.firm]
        touched = tuple(dict.fromkeys(str(trace.file) for trace in traces if trace.file))
        is_sure = self._is_sure(claim, delivered)
        if lacking and (is_sure or any(trace.fate is Fate.HALF for trace in lacking)):
            return Proof(Standing.PARTIAL, "; ".join(filter(None, map(_told, (lacking, delivered)))), touched)
        if lacking and _is_absent(claim, files, lacking, delivered):
            return Proof(Standing.NOT_DONE, _told(lacking))
        if lacking:
            problem = f"{_told(lacking)}; check whether it goes by another name"
            return Proof(Standing.UNVERIFIABLE, problem, touched)
        if doubts := _told(trace for trace in traces if trace.fate is Fate.DOUBTFUL):
            return Proof(Standing.UNVERIFIABLE, f"{doubts}; check that this is the planned change", touched)
        if is_sure:
            is_moved = any(trace.is_elsewhere for trace in delivered)
            return Proof(Standing.CHANGED if is_moved else Standing.DONE, _told(delivered), touched)
        if proof := _by_keywords(claim, files, delivered):
            return proof
        if hints := _told(traces):
            return Proof(Standing.UNVERIFIABLE, f"{hints}; check that this is the planned change", touched)
        return None

    def _is_sure(self, claim: EditClaim, delivered: list[Trace]) -> bool:
        """Whether the names that came cannot have come by chance."""
        is_code = claim.subject == "code"
        telling = [trace for trace in delivered if trace.name.role != "site" or not is_code]
        new = [trace.name for trace in telling if trace.is_new]
        is_coined = is_code and any(is_distinct(name) and self._mentions[bare(name)] == 1 for name in new)
        return is_coined or len(new) >= 2 or any(trace.name.firm for trace in telling)


def _told(traces: Iterable[Trace]) -> str:
    return join_some(trace.evidence for trace in traces if trace.evidence)


def _is_absent(claim: EditClaim, files: Sequence[File], lacking: list[Trace], delivered: list[Trace]) -> bool:
    """Whether the names that are lacking show that the work is, and not just that it is spelt otherwise."""
    if any(trace.name.firm for trace in lacking):
        return True
    if delivered or not (files or any(is_distinct(trace.name) for trace in lacking)):
        return False
    return not (claim.keywords and any(Echo(claim, file).share >= _SOME_WORDS for file in files))


def _by_keywords(claim: EditClaim, files: Sequence[File], delivered: list[Trace]) -> Proof | None:
    """Too few names prove nothing until the item's own words are beside them."""
    for file in files or sorted({trace.file for trace in delivered if trace.file}, key=str):
        echo = Echo(claim, file)
        if found := [trace for trace in delivered if trace.file == file]:
            if echo.share >= _SOME_WORDS:
                return Proof(Standing.DONE, _told(found), (str(file),))
        elif proof := echo.proof(is_sole_file=len(files) == 1):
            return proof
    return None
