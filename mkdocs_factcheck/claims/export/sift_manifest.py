"""data/sift-manifest.json: the claims with their grounding and reviews, and the corrections."""

from collections import Counter
from typing import get_args

from mkdocs_factcheck.claims.archive import sha256
from mkdocs_factcheck.claims.export import paths
from mkdocs_factcheck.claims.export.package import (
    EvidencePackage,
    JsonObject,
    claim_id_and_text,
    evidence_id,
    evidence_ids,
    exported_id,
)
from mkdocs_factcheck.claims.records import Claim, Correction, EvidenceItem, PassResult, SiftVerdict


def build_sift_manifest(package: EvidencePackage) -> JsonObject:
    claims = [_describe_claim(package, claim) for claim in package.claims]
    counts = Counter(claim["verdict"] for claim in claims)
    summary = {verdict: counts[verdict] for verdict in get_args(SiftVerdict)}
    corrections = package.page_claims.corrections
    return {
        "schema": "sift-manifest-v1",
        "timestamp": package.created_at,
        "draft": {
            "path": paths.DRAFT,
            "content_hash": f"sha256:{sha256(package.draft)}",
            "title": package.page_claims.name,
        },
        "publication_ready": package.is_ready,
        "claims": claims,
        "corrections": [_describe_correction(package, correction) for correction in corrections],
        "sources": [_describe_source(package, item) for item in package.evidence.values()],
        "summary": {**summary, "total_claims": len(claims), "total_sources": len(package.evidence)},
        "methodology": {"name": "SIFT", "web_searched": any(map(_was_searched_on_web, package.claims))},
    }


def _was_searched_on_web(claim: Claim) -> bool:
    result = claim.verification
    return result is not None and not result.failed and not result.code


def _describe_claim(package: EvidencePackage, claim: Claim) -> JsonObject:
    """Return a claim's entry. Absent fields are omitted, because the schema allows no nulls."""
    entry: JsonObject = {
        "id": exported_id(claim.id),
        "text": claim.text,
        **claim_id_and_text(claim),
        **package.rating(claim).model_dump(),
        "evidence_refs": evidence_ids(claim),
        "human_review": claim.decision,
        "passes": {name: _describe_pass(result) for name, result in claim.passes.items()},
    }
    if claim.speaker:
        entry["speaker"] = claim.speaker
    if claim.review:
        entry["human_reviewer"] = claim.review.by
        entry["human_review_at"] = claim.review.at
    if claim.review and claim.review.note:
        entry["human_review_note"] = claim.review.note
    if claim.attachments:
        entry["attached"] = [_describe_quote(item) for item in claim.attachments]
    if claim.response:
        offer = claim.response.model_dump(exclude={"log"})
        entry["response"] = {**offer, "evidence_id": evidence_id(claim.response.log)}
    return entry


def _describe_pass(result: PassResult) -> JsonObject:
    return {
        **result.model_dump(include={"model", "verdict", "confidence", "reasoning"}),
        "evidence": [_describe_quote(item) for item in result.evidence],
    }


def _describe_quote(item: EvidenceItem) -> JsonObject:
    return {"evidence_id": evidence_id(item), "quote": item.quote, "stance": item.stance}


def _describe_correction(package: EvidencePackage, correction: Correction) -> JsonObject:
    entry: JsonObject = {
        "date": correction.on,
        "by": correction.by,
        "note": correction.note,
        "claim_ids": [exported_id(claim_id) for claim_id in correction.new],
    }
    old_claim = package.corrected_claims.get(correction.old)
    if old_claim:
        entry["old_record"] = _describe_claim(package, old_claim)
    return entry


def _describe_source(package: EvidencePackage, item: EvidenceItem) -> JsonObject:
    return {
        "id": evidence_id(item),
        "evidence_id": evidence_id(item),
        "url": item.url,
        "content_hash": f"sha256:{item.saved.sha256}",
        "access_timestamp": item.saved.accessed_at,
        "access_type": "inaccessible" if package.is_missing(item) else "full",
        "is_primary": item.role == "primary",
    }
