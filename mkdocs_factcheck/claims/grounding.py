"""From passes and evidence to verdicts and caps. All of it is pure, and no model has a say in it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import get_args

from mkdocs_factcheck.claims.origins import count_independent
from mkdocs_factcheck.claims.records import (
    FALSE,
    Claim,
    Exhibit,
    Grounding,
    Pass,
    Rating,
    Score,
    SiftVerdict,
    SupportType,
    Verdict,
)
from mkdocs_factcheck.llm.terms import AGAINST, Confidence, Role

_CONFIDENCES: tuple[Confidence, ...] = get_args(Confidence)
_ROLES: tuple[Role, ...] = get_args(Role)


def lowest(*confidences: Confidence) -> Confidence:
    return min(confidences, key=_CONFIDENCES.index)


def exceeds(confidence: Confidence, cap: Confidence) -> bool:
    return lowest(confidence, cap) != confidence


def reconcile(passes: Collection[Pass]) -> Verdict:
    if not passes or any(each.failed for each in passes):
        return "uncertain"
    first, *others = (each.verdict for each in passes)
    return first if all(other == first for other in others) else "disputed"


@dataclass(frozen=True, slots=True)
class Basis:
    """What a cap depends on. `sources` counts the independent ones that have a saved copy."""

    support: SupportType
    role: Role
    sources: int
    has_assumptions: bool
    has_open_contradiction: bool

    @property
    def cap(self) -> Confidence:
        is_weak = not self.sources or self.role == "contextual" or self.support == "insufficient"
        if is_weak or self.has_open_contradiction:
            return "low"
        is_direct = self.support in ("direct", "contradicted") and self.role == "primary"
        return "high" if is_direct and self.sources > 1 and not self.has_assumptions else "medium"


def _detectors(claim: Claim) -> list[Exhibit]:
    return [exhibit for exhibit in claim.attachments if exhibit.kind == "detector"]


def detectors_disagree(claim: Claim) -> bool:
    return len({exhibit.stance for exhibit in _detectors(claim)}) > 1


def _attached(claim: Claim) -> list[Exhibit]:
    """The editor's evidence that counts. Detectors do only when there are two or more, and all agree."""
    tools = _detectors(claim)
    counted = tools if len(tools) > 1 and not detectors_disagree(claim) else []
    return [exhibit for exhibit in claim.attachments if exhibit.kind != "detector"] + counted


def _found(claim: Claim, verdict: str, stances: Sequence[str]) -> list[Exhibit]:
    agreeing = [each for each in claim.passes.values() if each.verdict == verdict]
    return [exhibit for each in agreeing for exhibit in each.evidence if exhibit.stance in stances]


def refutation(claim: Claim) -> list[Exhibit]:
    """The checked evidence with which a pass or an editor refuted the claim."""
    return _found(claim, "refuted", AGAINST) + [each for each in _attached(claim) if each.stance in AGAINST]


def _weigh(claim: Claim, passes: Sequence[Pass]) -> tuple[SiftVerdict, list[Exhibit]]:
    """The SIFT verdict, and the evidence that it rests on."""
    attached = _attached(claim)
    vouched = [exhibit for exhibit in attached if exhibit.stance == "supports"]
    support, against = _found(claim, "verified", ("supports",)) + vouched, refutation(claim)
    if against and support and not any(exhibit.stance in AGAINST for exhibit in attached):
        return "unverified", []
    if against:
        is_misquote = any(exhibit.stance == "mischaracterized" for exhibit in against)
        return "mischaracterized" if is_misquote else "contradicted", against
    if not support or (not vouched and claim.has_failed_pass):
        return "unverified", []
    is_whole = vouched or all(each.verdict == "verified" and not each.unsupported for each in passes)
    return "verified" if is_whole else "partially_verified", support


def rate(claim: Claim, missing: Collection[str] = ()) -> Rating:
    """The claim's SIFT verdict and grounding. `missing` has the hashes of the copies that are gone."""
    passes = list(claim.passes.values())
    verdict, basis = _weigh(claim, passes)
    is_false = verdict in FALSE
    backers = [each for each in passes if each.verdict == ("refuted" if is_false else "verified")]
    saved = [each for each in basis if each.saved.sha256 not in missing and each.role != "contextual"]
    opposed = ("supports",) if is_false else AGAINST
    weighed = [*(exhibit for each in passes for exhibit in each.evidence), *_attached(claim)]
    is_open = any(exhibit.stance in opposed for exhibit in weighed)
    assumptions = tuple(dict.fromkeys(assumption for each in passes for assumption in each.assumptions))
    support = _support_type(verdict, backers, basis)
    role = min((each.role for each in saved or basis), key=_ROLES.index, default=_ROLES[-1])
    sources = count_independent((each.url, each.saved.sha256, each.quote.casefold()) for each in saved)

    cap = Basis(support, role, sources, bool(assumptions), is_open or detectors_disagree(claim)).cap
    if verdict == "partially_verified" or any(each.kind == "detector" for each in basis):
        cap = lowest(cap, "medium")
    by_editor = any(exhibit.added_by for exhibit in basis)
    if not by_editor and (claim.is_single_pass or len(backers) < len(passes)):
        confidence: Confidence = "low"
        cap = "low" if claim.is_single_pass else cap
    else:
        confidence = lowest(cap, *(each.confidence for each in backers if not each.local))
    risks = dict.fromkeys(each.risk for each in passes if each.risk)
    return Rating(
        verdict=verdict,
        confidence=confidence,
        grounding=Grounding(
            support_type=support,
            source_role=role,
            claim_elements_checked=tuple(dict.fromkeys(part for each in passes for part in each.elements)),
            missing_assumptions=assumptions,
            confidence_cap=cap,
            misgrounding_risk=" ".join(risks) or "Not assessed.",
            assessment=_assessment(claim, sources, is_open),
        ),
    )


def _support_type(verdict: SiftVerdict, backers: Sequence[Pass], basis: Sequence[Exhibit]) -> SupportType:
    if verdict == "unverified":
        return "insufficient"
    if verdict in FALSE:
        return "contradicted"
    if any(exhibit.added_by and exhibit.kind == "quote" for exhibit in basis):
        return "direct"
    order = ("inferred", "indirect", "direct")
    return min((each.support for each in backers), key=order.index, default="indirect")


def _assessment(claim: Claim, sources: int, is_open: bool) -> str:
    if claim.is_single_pass:
        parts = [f"A single pass by a local model: {reconcile(claim.passes.values())}."]
    else:
        parts = [f"The {name} pass: {each.verdict}." for name, each in claim.passes.items()]
    parts.append(f"Independent saved sources: {sources}.")
    if lacking := claim.unsupported:
        parts.append(f"Nothing supports its {', '.join(lacking)}.")
    if is_open:
        parts.append("The evidence conflicts, and that contradiction is open.")
    elif refutation(claim):
        parts.append("A contradiction was found.")
    elif claim.verification and claim.verification.searched_against:
        parts.append("The search for a contradiction came up empty.")
    else:
        parts.append("No search for a contradiction was completed.")
    if detectors_disagree(claim):
        parts.append("The detectors disagree, so a person has to decide.")
    elif len(_detectors(claim)) == 1:
        parts.append("One detector alone does not count.")
    return " ".join(parts)


def score(claim: Claim) -> Score:
    rating = rate(claim)
    return Score(
        verdict=rating.verdict, confidence=rating.confidence, confidence_cap=rating.grounding.confidence_cap
    )


def owes_response(claim: Claim, rating: Score) -> bool:
    """Whether someone's statement is rated false, and what they say to that is not yet logged."""
    is_logged = claim.response is not None and claim.response.outcome != "awaited"
    return bool(claim.speaker) and rating.verdict in FALSE and not is_logged
