"""data/fact-check.json: the hand-over to Spotlight, which has verdicts of its own."""

from collections import Counter
from collections.abc import Collection

from mkdocs_factcheck.claims.export import paths
from mkdocs_factcheck.claims.export.package import (
    EvidencePackage,
    JsonObject,
    claim_id_and_text,
    evidence_id,
    exported_id,
)
from mkdocs_factcheck.claims.grounding import reconcile, refuting_evidence
from mkdocs_factcheck.claims.records import Claim, SiftRating
from mkdocs_factcheck.llm.terms import AGAINST

_VERDICTS = ("verified", "unverified", "disputed", "false")


def build_spotlight_file(package: EvidencePackage) -> JsonObject:
    claims = [_describe_claim(claim, package.rating(claim)) for claim in package.claims]
    counts = Counter(claim["verdict"] for claim in claims)
    return {
        "schema_version": "1.0",
        "project": package.project_name,
        "source_document": paths.DRAFT,
        "checked_at": package.created_at,
        "summary": {"total_claims": len(claims), **{verdict: counts[verdict] for verdict in _VERDICTS}},
        "claims": claims,
    }


def _describe_claim(claim: Claim, rating: SiftRating) -> JsonObject:
    return {
        "id": exported_id(claim.id),
        "finding_id": exported_id(claim.id),
        **claim_id_and_text(claim),
        "verdict": _verdict(claim, rating),
        "confidence": rating.confidence,
        "grounding_assessment": rating.grounding.model_dump(),
        "evidence_for": _describe_evidence(claim, ("supports",)),
        "evidence_against": _describe_evidence(claim, AGAINST),
        "human_review": claim.decision,
    }


def _verdict(claim: Claim, rating: SiftRating) -> str:
    """Return Spotlight's verdict. `false` needs both passes to agree, or confidence above `low`."""
    if rating.verdict == "verified":
        return "verified"
    if not refuting_evidence(claim):
        return "unverified"
    is_settled = reconcile(claim) == "refuted" or rating.confidence != "low"
    if is_settled and rating.verdict != "unverified":
        return "false"
    return "disputed"


def _describe_evidence(claim: Claim, stances: Collection[str]) -> list[JsonObject]:
    return [
        {
            "description": item.relevance or item.quote,
            "source": item.url,
            "quote": item.quote,
            "evidence_bundle_id": evidence_id(item),
        }
        for item in claim.all_evidence
        if item.stance in stances
    ]
