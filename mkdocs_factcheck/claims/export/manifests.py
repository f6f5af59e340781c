"""The JSON files of a package, in the formats of buriedsignals/mycroft and of its hand-over to Spotlight."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import get_args

from mkdocs_factcheck.claims.archive import sha256
from mkdocs_factcheck.claims.export import package as names
from mkdocs_factcheck.claims.export.package import Package, evidence_id, raw_path
from mkdocs_factcheck.claims.grounding import detectors_disagree, reconcile, refutation
from mkdocs_factcheck.claims.records import Claim, Exhibit, Rating, SiftVerdict
from mkdocs_factcheck.llm.terms import AGAINST

Json = dict[str, object]

_KINDS = {
    names.DRAFT: "draft",
    names.REVIEW: "review",
    names.BUNDLE: "evidence_bundle",
    names.SIFT: "sift_manifest",
}
# The block speaks of Mycroft's own signing service, which is not used.
_SIGNING = {
    "profile": "noosphere-c2pa",
    "requires_api_key": False,
    "requires_signing_credential": False,
    "credential_id": None,
    "endpoint": None,
}


def _named(claim: Claim) -> Json:
    return {"claim_id": f"claim-{claim.id}", "claim_text": claim.text}


def _references(claim: Claim) -> list[str]:
    return list(dict.fromkeys(map(evidence_id, claim.exhibits)))


def _completeness(package: Package) -> Json:
    return {"provenance": "incomplete" if package.missing else "complete"}


def _items(package: Package) -> list[Json]:
    links: defaultdict[str, dict[tuple[str, str], Json]] = defaultdict(dict)
    for_a_person: set[str] = set()
    for claim in package.claims:
        support = package.rating(claim).grounding.support_type
        by_stance = {
            "supports": "indirect" if support == "contradicted" else support,
            "neutral": "insufficient",
        }
        for exhibit in claim.exhibits:
            kind = by_stance.get(exhibit.stance, "contradicted")
            links[evidence_id(exhibit)][claim.id, kind] = _named(claim) | {"support_type": kind}
            if exhibit.kind == "detector" and detectors_disagree(claim):
                for_a_person.add(evidence_id(exhibit))
    return [
        _item(exhibit, exhibit.saved.sha256 in package.missing, name in for_a_person)
        | {"claim_links": list(links[name].values())}
        for name, exhibit in package.exhibits.items()
    ]


def _item(exhibit: Exhibit, is_missing: bool, is_contested: bool) -> Json:
    is_unvouched = exhibit.credentials is not None and exhibit.credentials.status != "trusted"
    item: Json = {
        "id": evidence_id(exhibit),
        "source_url": exhibit.url,
        "acquisition_method": "manual" if exhibit.added_by else "other",
        "accessed_at": exhibit.saved.accessed_at,
        "raw_path": raw_path(exhibit),
        "sha256": exhibit.saved.sha256,
        "content_type": exhibit.saved.content_type,
        "access_method": "inaccessible" if is_missing else "full_text",
        "human_verification_required": is_missing or is_contested or is_unvouched,
    }
    if exhibit.kind != "quote":
        item["notes"] = exhibit.quote
    if exhibit.credentials:
        item["content_credentials"] = exhibit.credentials.model_dump()
    if is_missing:
        item["missing_source_gate"] = {
            "requested_source": exhibit.url,
            "returned_artifact": "none",
            "missing": "the saved copy",
            "fallback_required": True,
            "confidence_effect": "cap_low",
        }
    return item


def evidence_bundle(package: Package) -> Json:
    head: Json = {"schema_version": "1.0", "project": package.project, "created_at": package.created_at}
    return head | _completeness(package) | {"items": _items(package)}


def _quoted(exhibit: Exhibit) -> Json:
    return {"evidence_id": evidence_id(exhibit)} | exhibit.model_dump(include={"quote", "stance"})


def _claim(claim: Claim, rating: Rating) -> Json:
    passes = {
        name: each.model_dump(include={"model", "verdict", "confidence", "reasoning"})
        | {"evidence": list(map(_quoted, each.evidence))}
        for name, each in claim.passes.items()
    }
    review, response = claim.review, claim.response
    optional = {
        "speaker": claim.speaker,
        "human_reviewer": review and review.by,
        "human_review_at": review and review.at,
        "human_review_note": review and review.note,
        "attached": list(map(_quoted, claim.attachments)),
        "response": response
        and response.model_dump(exclude={"log"}) | {"evidence_id": evidence_id(response.log)},
    }
    return {
        "id": f"claim-{claim.id}",
        "text": claim.text,
        **_named(claim),
        **rating.model_dump(),
        "evidence_refs": _references(claim),
        "human_review": claim.decision,
        "passes": passes,
        **{key: value for key, value in optional.items() if value},
    }


def sift_manifest(package: Package) -> Json:
    claims = [_claim(claim, package.rating(claim)) for claim in package.claims]
    counts = Counter(claim["verdict"] for claim in claims)
    olds = {
        old: {"old_record": _claim(claim, package.rating(claim))} for old, claim in package.corrected.items()
    }
    return {
        "schema": "sift-manifest-v1",
        "timestamp": package.created_at,
        "draft": {
            "path": names.DRAFT,
            "content_hash": f"sha256:{sha256(package.draft)}",
            "title": package.sheet.name,
        },
        "publication_ready": package.is_ready,
        "claims": claims,
        "corrections": [
            {
                "date": each.on,
                "by": each.by,
                "note": each.note,
                "claim_ids": [f"claim-{new}" for new in each.new],
            }
            | olds.get(each.old, {})
            for each in package.sheet.corrections
        ],
        "sources": [
            {
                "id": name,
                "evidence_id": name,
                "url": exhibit.url,
                "content_hash": f"sha256:{exhibit.saved.sha256}",
                "access_timestamp": exhibit.saved.accessed_at,
                "access_type": "inaccessible" if exhibit.saved.sha256 in package.missing else "full",
                "is_primary": exhibit.role == "primary",
            }
            for name, exhibit in package.exhibits.items()
        ],
        "summary": {verdict: counts[verdict] for verdict in get_args(SiftVerdict)}
        | {"total_claims": len(claims), "total_sources": len(package.exhibits)},
        "methodology": {
            "name": "SIFT",
            "web_searched": any(
                claim.verification and not claim.verification.failed for claim in package.claims
            ),
        },
    }


def provenance_manifest(package: Package, files: Mapping[str, bytes], *, has_sidecar: bool) -> Json:
    """It has the hash of every other file, so a signature on it covers them all."""

    def kind(path: str) -> str:
        return _KINDS.get(path, "source" if path.startswith("sources/") else "other")

    def summed_up(claim: Claim) -> Json:
        rating = package.rating(claim)
        return {
            **_named(claim),
            **rating.model_dump(exclude={"grounding"}),
            **rating.grounding.model_dump(include={"support_type", "confidence_cap"}),
            "evidence_refs": _references(claim),
            "human_review": claim.decision,
        }

    return {
        "schema_version": "1.0",
        "project": package.project,
        "generated_at": package.created_at,
        "status": "unsigned",
        "signing": _SIGNING,
        **({"c2pa_sidecar": names.SIGNATURE} if has_sidecar else {}),
        **_completeness(package),
        "artifacts": [
            {"kind": kind(path), "path": path, "sha256": sha256(data), "bytes": len(data)}
            for path, data in sorted(files.items())
        ],
        "claims": list(map(summed_up, package.claims)),
        "evidence": [{"evidence_id": item.pop("id"), **item} for item in _items(package)],
    }


def _spotlight_verdict(claim: Claim, rating: Rating) -> str:
    if rating.verdict == "verified":
        return "verified"
    if not refutation(claim):
        return "unverified"
    is_settled = reconcile(claim.passes.values()) == "refuted" or rating.confidence != "low"
    return "false" if rating.verdict != "unverified" and is_settled else "disputed"


def spotlight(package: Package) -> Json:
    def cited(claim: Claim, *stances: str) -> list[Json]:
        return [
            {
                "description": each.relevance or each.quote,
                "source": each.url,
                "quote": each.quote,
                "evidence_bundle_id": evidence_id(each),
            }
            for each in claim.exhibits
            if each.stance in stances
        ]

    claims = [
        {
            "id": f"claim-{claim.id}",
            "finding_id": f"claim-{claim.id}",
            **_named(claim),
            "verdict": _spotlight_verdict(claim, rating := package.rating(claim)),
            "confidence": rating.confidence,
            "grounding_assessment": rating.grounding.model_dump(),
            "evidence_for": cited(claim, "supports"),
            "evidence_against": cited(claim, *AGAINST),
            "human_review": claim.decision,
        }
        for claim in package.claims
    ]
    counts = Counter(claim["verdict"] for claim in claims)
    summary = {verdict: counts[verdict] for verdict in ("verified", "unverified", "disputed", "false")}
    return {
        "schema_version": "1.0",
        "project": package.project,
        "source_document": names.DRAFT,
        "checked_at": package.created_at,
        "summary": {"total_claims": len(claims), **summary},
        "claims": claims,
    }
