"""The checksum on each stored claim, which gives away an edit by hand."""

import hashlib

from mkdocs_factcheck.claims.grounding import exceeds, reconcile, score
from mkdocs_factcheck.claims.records import Claim

_UNSEALED = {"section", "due", "seal"}


def _checksum(claim: Claim) -> str:
    content = claim.model_dump_json(exclude=_UNSEALED, exclude_defaults=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def sealed(claim: Claim) -> Claim:
    """The claim as it is stored: with its verdicts derived, and sealed."""
    rated = claim.model_copy(update={"verdict": reconcile(claim.passes.values()), "sift": score(claim)})
    return rated.model_copy(update={"seal": _checksum(rated)})


def alteration(claim: Claim) -> str | None:
    """How a stored claim was edited by hand. Under an unbroken seal, its verdicts are the derived ones."""
    if claim.seal == _checksum(claim) and claim.sift:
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
