"""data/evidence-bundle.json: where each source came from, and which claims it concerns."""

from collections import defaultdict

from mkdocs_factcheck.claims.export.package import (
    EvidencePackage,
    JsonObject,
    claim_id_and_text,
    evidence_id,
    raw_path,
)
from mkdocs_factcheck.claims.grounding import detectors_disagree
from mkdocs_factcheck.claims.records import EvidenceItem, SupportType


def build_evidence_bundle(package: EvidencePackage) -> JsonObject:
    return {
        "schema_version": "1.0",
        "project": package.project_name,
        "created_at": package.created_at,
        "provenance": package.provenance,
        "items": build_bundle_items(package),
    }


def build_bundle_items(package: EvidencePackage) -> list[JsonObject]:
    """Return an entry for each source, with its links to claims."""
    links_by_id: defaultdict[str, list[JsonObject]] = defaultdict(list)
    contested_ids: set[str] = set()
    for claim in package.claims:
        claim_support = package.rating(claim).grounding.support_type
        links = [(evidence_id(item), _link_type(item, claim_support)) for item in claim.all_evidence]
        for item_id, link_type in dict.fromkeys(links):
            links_by_id[item_id].append({**claim_id_and_text(claim), "support_type": link_type})
        if detectors_disagree(claim):
            contested_ids.update(evidence_id(item) for item in claim.attachments if item.kind == "detector")

    entries = []
    for item_id, item in package.evidence.items():
        entry = _describe_source(item, package.is_missing(item), is_contested=item_id in contested_ids)
        entries.append({**entry, "claim_links": links_by_id[item_id]})
    return entries


def _link_type(item: EvidenceItem, claim_support: SupportType) -> SupportType:
    """Return how one source relates to a claim, given the support type of all its evidence."""
    if item.stance == "neutral":
        return "insufficient"
    if item.stance != "supports":
        return "contradicted"
    return "indirect" if claim_support == "contradicted" else claim_support


def _describe_source(item: EvidenceItem, is_missing: bool, *, is_contested: bool) -> JsonObject:
    is_untrusted_image = item.credentials is not None and item.credentials.status != "trusted"
    entry: JsonObject = {
        "id": evidence_id(item),
        "source_url": item.url,
        "acquisition_method": "manual" if item.added_by else "other",
        "accessed_at": item.saved.accessed_at,
        "raw_path": raw_path(item),
        "sha256": item.saved.sha256,
        "content_type": item.saved.content_type,
        "access_method": "inaccessible" if is_missing else "full_text",
        "human_verification_required": is_missing or is_contested or is_untrusted_image,
    }
    if item.kind != "quote":
        entry["notes"] = item.quote
    if item.credentials:
        entry["content_credentials"] = item.credentials.model_dump()
    if is_missing:
        entry["missing_source_gate"] = {
            "requested_source": item.url,
            "returned_artifact": "none",
            "missing": "the saved copy",
            "fallback_required": True,
            "confidence_effect": "cap_low",
        }
    return entry
