"""data/provenance-manifest.json: the hash of every other file, so that a signature on it covers them all."""

from collections.abc import Mapping

from mkdocs_factcheck.claims.archive import sha256
from mkdocs_factcheck.claims.export import paths
from mkdocs_factcheck.claims.export.evidence_bundle import build_bundle_items
from mkdocs_factcheck.claims.export.package import (
    EvidencePackage,
    JsonObject,
    claim_id_and_text,
    evidence_ids,
)
from mkdocs_factcheck.claims.records import Claim

_KIND_BY_PATH = {
    paths.DRAFT: "draft",
    paths.REVIEW: "review",
    paths.BUNDLE: "evidence_bundle",
    paths.SIFT: "sift_manifest",
}
# These fields describe Mycroft's own signing service, which this tool does not use.
_SIGNING = {
    "profile": "noosphere-c2pa",
    "requires_api_key": False,
    "requires_signing_credential": False,
    "credential_id": None,
    "endpoint": None,
}


def build_provenance_manifest(
    package: EvidencePackage, files: Mapping[str, bytes], *, has_sidecar: bool
) -> JsonObject:
    manifest: JsonObject = {
        "schema_version": "1.0",
        "project": package.project_name,
        "generated_at": package.created_at,
        "status": "unsigned",
        "signing": _SIGNING,
    }
    if has_sidecar:
        manifest["c2pa_sidecar"] = paths.SIGNATURE
    manifest["provenance"] = package.provenance
    manifest["artifacts"] = [_describe_file(path, files[path]) for path in sorted(files)]
    manifest["claims"] = [_summarize_claim(package, claim) for claim in package.claims]
    manifest["evidence"] = [_with_evidence_id(item) for item in build_bundle_items(package)]
    return manifest


def _describe_file(path: str, data: bytes) -> JsonObject:
    kind = "source" if path.startswith(paths.RAW_SOURCES) else _KIND_BY_PATH.get(path, "other")
    return {"kind": kind, "path": path, "sha256": sha256(data), "bytes": len(data)}


def _summarize_claim(package: EvidencePackage, claim: Claim) -> JsonObject:
    rating = package.rating(claim)
    return {
        **claim_id_and_text(claim),
        "verdict": rating.verdict,
        "confidence": rating.confidence,
        "support_type": rating.grounding.support_type,
        "confidence_cap": rating.grounding.confidence_cap,
        "evidence_refs": evidence_ids(claim),
        "human_review": claim.decision,
    }


def _with_evidence_id(bundle_item: JsonObject) -> JsonObject:
    """Return a bundle item with its `id` key renamed to `evidence_id`."""
    fields = dict(bundle_item)
    item_id = fields.pop("id")
    return {"evidence_id": item_id, **fields}
