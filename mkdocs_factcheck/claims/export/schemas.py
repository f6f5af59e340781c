"""The parts of a package's three JSON files that validation reads."""

from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from mkdocs_factcheck.claims.records import SiftVerdict, SupportType
from mkdocs_factcheck.llm.terms import Confidence, Role

_Sha256 = Annotated[str, Field(pattern=r"^[a-f0-9]{64}$")]


class _OpenModel(BaseModel):
    """A model that ignores unknown keys, since other tools add their own."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class _ClaimLink(_OpenModel):
    claim_id: str
    support_type: SupportType


class _MissingSourceGate(_OpenModel):
    confidence_effect: Literal["none", "cap_medium", "cap_low", "human_verification_required"] = "none"


class BundleItem(_OpenModel):
    id: str
    source_url: str
    raw_path: str
    sha256: _Sha256
    access_method: Literal["full_text", "open_access", "archive_copy", "abstract_only", "inaccessible"]
    human_verification_required: bool
    claim_links: list[_ClaimLink] = []
    missing_source_gate: _MissingSourceGate = Field(default_factory=_MissingSourceGate)


class EvidenceBundle(_OpenModel):
    schema_version: Literal["1.0"]
    items: list[BundleItem]


class _Grounding(_OpenModel):
    support_type: SupportType
    source_role: Role
    missing_assumptions: list[str]
    confidence_cap: Confidence


class _Response(_OpenModel):
    outcome: str
    evidence_id: str


class _RatedClaim(_OpenModel):
    id: str = Field(validation_alias=AliasChoices("id", "claim_id"))
    verdict: SiftVerdict
    evidence_refs: list[str] = Field(validation_alias=AliasChoices("evidence_refs", "sources"))


class SiftClaim(_RatedClaim):
    confidence: Confidence = "low"
    grounding: _Grounding
    human_review: Literal["unreviewed", "approved", "rejected"] = "unreviewed"
    speaker: str = ""
    response: _Response | None = None


class _Draft(_OpenModel):
    path: str = ""
    content_hash: str


class _Source(_OpenModel):
    evidence_id: str = ""
    content_hash: str


class SiftManifest(_OpenModel):
    version: Literal["sift-manifest-v1"] = Field(alias="schema")
    draft: _Draft
    claims: list[SiftClaim]
    sources: list[_Source] = []
    summary: dict[str, object]
    publication_ready: bool = False


class _Artifact(_OpenModel):
    path: str
    sha256: _Sha256


class _EvidenceHash(_OpenModel):
    evidence_id: str
    sha256: str


class ProvenanceManifest(_OpenModel):
    artifacts: list[_Artifact]
    claims: list[_RatedClaim]
    evidence: list[_EvidenceHash]
    publication_ready: bool = False
    c2pa_sidecar: str = ""
