"""From passes and evidence to verdicts and caps. All of it is pure, and no model has a say in it."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

from ..judges.terms import Confidence, Role
from .records import FALSE, Claim, Exhibit, Grounding, Pass, Rating, Score, SiftVerdict, SupportType, Verdict

_CONFIDENCES: tuple[Confidence, ...] = get_args(Confidence)
_ROLES: tuple[Role, ...] = get_args(Role)
_AGAINST = ("contradicts", "mischaracterized")
_UNSEALED = {"section", "due", "seal"}

_ARCHIVED = re.compile(r"^https?://web\.archive\.org/web/\w+/(?=https?://)", re.IGNORECASE)
_AUTHORITY = re.compile(r"https?://(?:[^/?#]*@)?([^/?#]*)", re.IGNORECASE)
_DOMAIN = re.compile(r"[^.]+\.(?:(?:ac|co|com|edu|go|gov|ne|net|or|org)\.[a-z]{2}|[a-z][^.]*)$")


def lowest(*confidences: Confidence) -> Confidence:
    return min(confidences, key=_CONFIDENCES.index)


def exceeds(confidence: Confidence, cap: Confidence) -> bool:
    return lowest(confidence, cap) != confidence


def reconcile(passes: Collection[Pass]) -> Verdict:
    if not passes or any(each.failed for each in passes):
        return "uncertain"
    first, *others = (each.verdict for each in passes)
    return first if all(other == first for other in others) else "disputed"


@lru_cache(maxsize=4096)
def origin(url: str) -> str:
    """Who is behind a source: its domain, through subdomains and the Wayback Machine. Files share one."""
    if not (authority := _AUTHORITY.match(_ARCHIVED.sub("", url))):
        return ""
    domain = _DOMAIN.search(authority[1].lower().rsplit(":", 1)[0].rstrip(".")[-255:])
    return domain[0] if domain else authority[1].lower()


def count_independent(sources: Iterable[tuple[str, ...]]) -> int:
    """Each source is a URL and then fingerprints. Those that share an origin or a fingerprint are one."""
    seen: set[str] = set()
    count = 0
    for url, *fingerprints in sources:
        traits = {origin(url), *fingerprints}
        count += seen.isdisjoint(traits)
        seen |= traits
    return count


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


def detectors(claim: Claim) -> list[Exhibit]:
    return [exhibit for exhibit in claim.attachments if exhibit.kind == "detector"]


def detectors_disagree(claim: Claim) -> bool:
    return len({exhibit.stance for exhibit in detectors(claim)}) > 1


def _attached(claim: Claim) -> list[Exhibit]:
    """The editor's evidence that counts. Detectors do only when there are two or more, and all agree."""
    tools = detectors(claim)
    counted = tools if len(tools) > 1 and not detectors_disagree(claim) else []
    return [exhibit for exhibit in claim.attachments if exhibit.kind != "detector"] + counted


def _found(claim: Claim, verdict: str, stances: Sequence[str]) -> list[Exhibit]:
    agreeing = [each for each in (claim.research, claim.verification) if each and each.verdict == verdict]
    return [exhibit for each in agreeing for exhibit in each.evidence if exhibit.stance in stances]


def refutation(claim: Claim) -> list[Exhibit]:
    """The checked evidence with which a pass or an editor refuted the claim."""
    return _found(claim, "refuted", _AGAINST) + [each for each in _attached(claim) if each.stance in _AGAINST]


def _weigh(claim: Claim, passes: Sequence[Pass]) -> tuple[SiftVerdict, list[Exhibit]]:
    """The SIFT verdict, and the evidence that it rests on."""
    attached = _attached(claim)
    vouched = [exhibit for exhibit in attached if exhibit.stance == "supports"]
    support, against = _found(claim, "verified", ("supports",)) + vouched, refutation(claim)
    if against and support and not any(exhibit.stance in _AGAINST for exhibit in attached):
        return "unverified", []
    if against:
        is_misquote = any(exhibit.stance == "mischaracterized" for exhibit in against)
        return "mischaracterized" if is_misquote else "contradicted", against
    if not support or (not vouched and any(each.failed for each in passes)):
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
    opposed = ("supports",) if is_false else _AGAINST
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
    return Rating(
        verdict=verdict,
        confidence=confidence,
        grounding=Grounding(
            support_type=support,
            source_role=role,
            claim_elements_checked=tuple(dict.fromkeys(part for each in passes for part in each.elements)),
            missing_assumptions=assumptions,
            confidence_cap=cap,
            misgrounding_risk=" ".join(dict.fromkeys(each.risk for each in passes if each.risk))
            or "Not assessed.",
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
    elif len(detectors(claim)) == 1:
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


def _seal(claim: Claim) -> str:
    content = claim.model_dump_json(exclude=_UNSEALED, exclude_defaults=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def settled(claim: Claim) -> Claim:
    """The claim as it is stored: with its verdicts derived, and sealed."""
    rated = claim.model_copy(update={"verdict": reconcile(claim.passes.values()), "sift": score(claim)})
    return rated.model_copy(update={"seal": _seal(rated)})


def alteration(claim: Claim) -> str | None:
    """How a stored claim was edited by hand. Under an unbroken seal, its verdicts are the derived ones."""
    if claim.seal == _seal(claim) and claim.sift:
        return None
    rating = score(claim)
    sift, cap = claim.sift or rating, rating.confidence_cap
    for stored, derived in (
        (claim.verdict, reconcile(claim.passes.values())),
        (sift.verdict, rating.verdict),
    ):
        if stored != derived:
            return f"its verdict is recorded as {stored}, but its evidence gives {derived}"
    for what, level in (("confidence", sift.confidence), ("cap", sift.confidence_cap)):
        if exceeds(level, cap):
            return f"its {what} is recorded as {level}, above the cap of {cap} that its evidence gives"
    return "its record does not match its checksum"
