"""Detect a stored claim that was edited by hand, or whose saved evidence was altered."""

from mkdocs_factcheck.claims.archive import SourceArchive, sha256
from mkdocs_factcheck.claims.grounding import exceeds, reconcile, summarize_rating
from mkdocs_factcheck.claims.records import Claim
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import relative

RESTORE_ADVICE = "restore it from git, or run `mkdocs-factcheck verify` on the page"

_OUTSIDE_CHECKSUM = {"section", "due", "checksum"}


def _checksum(claim: Claim) -> str:
    content = claim.model_dump_json(exclude=_OUTSIDE_CHECKSUM, exclude_defaults=True)
    return sha256(content.encode())[:16]


def with_checksum(claim: Claim) -> Claim:
    """Return the claim as it is stored: with freshly derived verdicts and a checksum."""
    rated = claim.model_copy(update={"verdict": reconcile(claim), "sift": summarize_rating(claim)})
    return rated.model_copy(update={"checksum": _checksum(rated)})


def is_edited_by_hand(claim: Claim) -> bool:
    """Whether the record fails its checksum. Never store such a claim: that would validate the edit."""
    return claim.sift is None or claim.checksum != _checksum(claim)


def describe_damage(claim: Claim, archive: SourceArchive) -> str | None:
    """Return why the claim cannot be trusted, or None if it can."""
    altered_file = archive.find_copy(claim, "altered")
    if altered_file:
        return _untrusted(claim, f"{relative(altered_file)} was altered")
    if is_edited_by_hand(claim):
        return _untrusted(claim, _describe_edit(claim))
    return None


def require_unedited(claim: Claim) -> None:
    """Raise FactcheckError if the claim's record was edited by hand."""
    if is_edited_by_hand(claim):
        raise FactcheckError(f"{_untrusted(claim, _describe_edit(claim))}; {RESTORE_ADVICE}")


def require_undamaged(claim: Claim, archive: SourceArchive) -> None:
    """Raise FactcheckError if the claim's record was edited by hand, or one of its copies was altered."""
    damage = describe_damage(claim, archive)
    if damage:
        raise FactcheckError(f"{damage}; {RESTORE_ADVICE}")


def _untrusted(claim: Claim, reason: str) -> str:
    return f"claim {claim.id} cannot be trusted: {reason}"


def _describe_edit(claim: Claim) -> str:
    """Describe a hand edit, naming the stored value that the evidence does not support, if any."""
    derived = summarize_rating(claim)
    stored = claim.sift or derived
    if claim.verdict != reconcile(claim):
        return f"its verdict is recorded as {claim.verdict}, but its evidence gives {reconcile(claim)}"
    if stored.verdict != derived.verdict:
        return f"its verdict is recorded as {stored.verdict}, but its evidence gives {derived.verdict}"
    cap = derived.confidence_cap
    for name, level in (("confidence", stored.confidence), ("cap", stored.confidence_cap)):
        if exceeds(level, cap):
            return f"its {name} is recorded as {level}, above the cap of {cap} that its evidence gives"
    return "its record does not match its checksum"
