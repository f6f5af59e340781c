"""Derive a claim's verdicts and its confidence cap from its passes and evidence. No model is involved."""

from collections.abc import Collection, Sequence
from typing import get_args

from mkdocs_factcheck.claims.origins import count_independent
from mkdocs_factcheck.claims.records import (
    FALSE_VERDICTS,
    Claim,
    ClaimVerdict,
    EvidenceItem,
    Grounding,
    PassResult,
    SiftRating,
    SiftSummary,
    SiftVerdict,
    SupportType,
)
from mkdocs_factcheck.llm.terms import AGAINST, Confidence, PassSupport, PassVerdict, Role

_CONFIDENCES_LOWEST_FIRST: tuple[Confidence, ...] = get_args(Confidence)
_ROLES_BEST_FIRST: tuple[Role, ...] = get_args(Role)
_SUPPORTS_BEST_FIRST: tuple[PassSupport, ...] = get_args(PassSupport)


def lowest(*confidences: Confidence) -> Confidence:
    return min(confidences, key=_CONFIDENCES_LOWEST_FIRST.index)


def exceeds(confidence: Confidence, cap: Confidence) -> bool:
    return lowest(confidence, cap) != confidence


def reconcile(claim: Claim) -> ClaimVerdict:
    """Return the verdict that the passes share, or `disputed` if they differ."""
    if not claim.passes or claim.has_failed_pass:
        return "uncertain"
    verdicts = {result.verdict for result in claim.passes.values()}
    if len(verdicts) > 1:
        return "disputed"
    return verdicts.pop()


def confidence_cap(
    support: SupportType, role: Role, sources: int, *, has_gaps: bool, has_open_contradiction: bool
) -> Confidence:
    """Return the highest confidence that evidence allows. `sources` counts the independent saved ones."""
    if sources == 0 or role == "contextual" or support == "insufficient" or has_open_contradiction:
        return "low"
    is_direct = support in ("direct", "contradicted") and role == "primary"
    if is_direct and sources > 1 and not has_gaps:
        return "high"
    return "medium"


def detectors_disagree(claim: Claim) -> bool:
    return len({item.stance for item in _detector_results(claim)}) > 1


def refuting_evidence(claim: Claim) -> list[EvidenceItem]:
    """Return the evidence with which a pass or an editor refuted the claim."""
    items = _evidence_of_passes(claim, "refuted") + _counted_attachments(claim)
    return [item for item in items if item.stance in AGAINST]


def is_refuted(claim: Claim) -> bool:
    """Whether the claim was refuted, and no editor has approved it anyway."""
    return claim.decision != "approved" and bool(refuting_evidence(claim))


def needs_response(claim: Claim, verdict: SiftVerdict) -> bool:
    """Whether a speaker's statement is rated false, and their answer or silence is not yet logged."""
    is_logged = claim.response is not None and claim.response.outcome != "awaited"
    return bool(claim.speaker) and verdict in FALSE_VERDICTS and not is_logged


def rate(claim: Claim, missing_hashes: Collection[str] = ()) -> SiftRating:
    """Return the claim's SIFT verdict and grounding. Copies that are missing do not count as sources."""
    verdict, basis = _sift_verdict(claim)
    saved = [item for item in basis if item.saved.sha256 not in missing_hashes and item.role != "contextual"]
    sources = count_independent((item.url, item.saved.sha256, item.quote.casefold()) for item in saved)
    role = _best_role(saved or basis)
    support = _support_type(claim, verdict, basis)
    has_conflict = _has_opposing_evidence(claim, verdict)

    results = claim.passes.values()
    assumptions = dict.fromkeys(assumption for result in results for assumption in result.assumptions)
    elements = dict.fromkeys(element for result in results for element in result.elements)
    risks = dict.fromkeys(result.risk for result in results if result.risk)

    is_open = has_conflict or detectors_disagree(claim)
    cap = confidence_cap(support, role, sources, has_gaps=bool(assumptions), has_open_contradiction=is_open)
    cap = lowest(cap, _cap_of_method(claim, verdict, basis))
    grounding = Grounding(
        support_type=support,
        source_role=role,
        claim_elements_checked=tuple(elements),
        missing_assumptions=tuple(assumptions),
        confidence_cap=cap,
        misgrounding_risk=" ".join(risks) or "Not assessed.",
        assessment=_write_assessment(claim, sources, has_conflict),
    )
    confidence = _confidence(claim, verdict, basis, cap)
    return SiftRating(verdict=verdict, confidence=confidence, grounding=grounding)


def summarize_rating(claim: Claim) -> SiftSummary:
    rating = rate(claim)
    cap = rating.grounding.confidence_cap
    return SiftSummary(verdict=rating.verdict, confidence=rating.confidence, confidence_cap=cap)


def _best_role(items: Sequence[EvidenceItem]) -> Role:
    if not items:
        return "contextual"
    return min((item.role for item in items), key=_ROLES_BEST_FIRST.index)


def _detector_results(claim: Claim) -> list[EvidenceItem]:
    return [item for item in claim.attachments if item.kind == "detector"]


def _counted_attachments(claim: Claim) -> list[EvidenceItem]:
    """Return the editors' evidence that counts. Detectors count only if two or more all agree."""
    counted = [item for item in claim.attachments if item.kind != "detector"]
    detectors = _detector_results(claim)
    if len(detectors) > 1 and not detectors_disagree(claim):
        counted += detectors
    return counted


def _passes_saying(claim: Claim, verdict: PassVerdict) -> list[PassResult]:
    return [result for result in claim.passes.values() if result.verdict == verdict]


def _evidence_of_passes(claim: Claim, verdict: PassVerdict) -> list[EvidenceItem]:
    return [item for result in _passes_saying(claim, verdict) for item in result.evidence]


def _agreeing_passes(claim: Claim, verdict: SiftVerdict) -> list[PassResult]:
    return _passes_saying(claim, "refuted" if verdict in FALSE_VERDICTS else "verified")


def _sift_verdict(claim: Claim) -> tuple[SiftVerdict, list[EvidenceItem]]:
    """Return the SIFT verdict, and the evidence that it rests on."""
    attached = _counted_attachments(claim)
    editor_support = [item for item in attached if item.stance == "supports"]
    pass_support = [item for item in _evidence_of_passes(claim, "verified") if item.stance == "supports"]
    support = pass_support + editor_support
    against = refuting_evidence(claim)

    if against:
        editor_refutes = any(item.stance in AGAINST for item in attached)
        if support and not editor_refutes:
            return "unverified", []
        if any(item.stance == "mischaracterized" for item in against):
            return "mischaracterized", against
        return "contradicted", against
    if editor_support:
        return "verified", support
    if not support or claim.has_failed_pass:
        return "unverified", []
    if reconcile(claim) == "verified" and not claim.unsupported_elements:
        return "verified", support
    return "partially_verified", support


def _has_opposing_evidence(claim: Claim, verdict: SiftVerdict) -> bool:
    opposing_stances = ("supports",) if verdict in FALSE_VERDICTS else AGAINST
    return any(item.stance in opposing_stances for item in claim.pass_evidence + _counted_attachments(claim))


def _support_type(claim: Claim, verdict: SiftVerdict, basis: Sequence[EvidenceItem]) -> SupportType:
    """Return how the evidence supports the verdict. The agreeing pass with the weakest support decides."""
    if verdict == "unverified":
        return "insufficient"
    if verdict in FALSE_VERDICTS:
        return "contradicted"
    if any(item.added_by and item.kind == "quote" for item in basis):
        return "direct"
    supports = [result.support for result in _agreeing_passes(claim, verdict)]
    return max(supports, key=_SUPPORTS_BEST_FIRST.index, default="indirect")


def _cap_of_method(claim: Claim, verdict: SiftVerdict, basis: Sequence[EvidenceItem]) -> Confidence:
    """Return the cap that follows from how the verdict was reached, however good the sources are."""
    if claim.is_single_pass and not any(item.added_by for item in basis):
        return "low"
    if verdict == "partially_verified" or any(item.kind == "detector" for item in basis):
        return "medium"
    return "high"


def _confidence(
    claim: Claim, verdict: SiftVerdict, basis: Sequence[EvidenceItem], cap: Confidence
) -> Confidence:
    """Return the confidence, at most `cap`. It is low if a pass dissents and no editor added evidence."""
    agreeing = _agreeing_passes(claim, verdict)
    has_dissent = len(agreeing) < len(claim.passes)
    if has_dissent and not any(item.added_by for item in basis):
        return "low"
    return lowest(cap, *(result.confidence for result in agreeing if not result.local))


def _write_assessment(claim: Claim, sources: int, has_conflict: bool) -> str:
    if claim.is_single_pass:
        parts = [f"A single pass by a local model: {reconcile(claim)}."]
    else:
        parts = [f"The {name} pass: {result.verdict}." for name, result in claim.passes.items()]
    parts.append(f"Independent saved sources: {sources}.")
    if claim.unsupported_elements:
        parts.append(f"Nothing supports its {', '.join(claim.unsupported_elements)}.")

    if has_conflict:
        parts.append("The evidence conflicts, and that contradiction is open.")
    elif refuting_evidence(claim):
        parts.append("A contradiction was found.")
    elif claim.verification and claim.verification.searched_against:
        parts.append("The search for a contradiction came up empty.")
    else:
        parts.append("No search for a contradiction was completed.")

    if detectors_disagree(claim):
        parts.append("The detectors disagree, so a person has to decide.")
    elif len(_detector_results(claim)) == 1:
        parts.append("One detector alone does not count.")
    return " ".join(parts)
