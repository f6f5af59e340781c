"""Decide which passes a claim needs, so that nothing is paid for twice."""

from mkdocs_factcheck.claims.archive import SourceArchive
from mkdocs_factcheck.claims.grounding import refuting_evidence
from mkdocs_factcheck.claims.integrity import is_edited_by_hand
from mkdocs_factcheck.claims.records import PASSES, Claim, PassResult
from mkdocs_factcheck.claims.research import ClaimToJudge, Research
from mkdocs_factcheck.llm.terms import PassName


def is_judged_elsewhere(claim: Claim, research: Research) -> bool:
    """Whether Claude judged the claim against the web while this run reads the code, or the reverse."""
    if not claim.passes or claim.is_single_pass:
        return False
    return claim.is_judged_by_code != research.about_code


def may_judge(claim: Claim, research: Research) -> bool:
    """Whether this run may replace the claim's verdict.

    A review or a refutation from the other kind of run stays. The code may overrule a web page that
    confirms a claim, but a web page may not overrule the code.
    """
    if is_edited_by_hand(claim):
        return False
    if not is_judged_elsewhere(claim, research):
        return True
    if claim.review or refuting_evidence(claim):
        return False
    return research.about_code or claim.verdict == "uncertain"


def due_passes(target: ClaimToJudge, research: Research, archive: SourceArchive) -> tuple[PassName, ...]:
    """Return the passes to run on a claim: both, only those that need repair, or none."""
    claim = target.claim
    if not may_judge(claim, research):
        return ()
    is_new = not claim.passes and not claim.review
    if is_new or claim.due or claim.is_single_pass:
        return PASSES
    if is_judged_elsewhere(claim, research):
        return () if claim.tried_web_and_code else PASSES
    if research.needs_new_verdict(target.statement, claim):
        return PASSES
    return tuple(name for name, result in claim.passes.items() if _needs_repair(result, archive))


def _needs_repair(result: PassResult, archive: SourceArchive) -> bool:
    return result.failed or any(archive.state(item.saved) == "altered" for item in result.evidence)
