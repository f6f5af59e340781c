"""What validation reads of a package's three files."""

from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from mkdocs_factcheck.claims.records import SiftVerdict, SupportType
from mkdocs_factcheck.llm.terms import Confidence, Role

_Hash = Annotated[str, Field(pattern=r"^[a-f0-9]{64}$")]


class _Foreign(BaseModel):
    """Other tools add keys of their own."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class _Link(_Foreign):
    claim_id: str
    support_type: SupportType


class _Gate(_Foreign):
    confidence_effect: Literal["none", "cap_medium", "cap_low", "human_verification_required"] = "none"


class Item(_Foreign):
    id: str
    source_url: str
    raw_path: str
    sha256: _Hash
    access_method: Literal["full_text", "open_access", "archive_copy", "abstract_only", "inaccessible"]
    human_verification_required: bool
    claim_links: list[_Link] = []
    missing_source_gate: _Gate = Field(default_factory=_Gate)


class Bundle(_Foreign):
    schema_version: Literal["1.0"]
    items: list[Item]


class _Grounding(_Foreign):
    support_type: SupportType
    source_role: Role
    missing_assumptions: list[str]
    confidence_cap: Confidence


class _Response(_Foreign):
    outcome: str
    evidence_id: str


class _Verdict(_Foreign):
    id: str = Field(validation_alias=AliasChoices("id", "claim_id"))
    verdict: SiftVerdict
    evidence_refs: list[str] = Field(validation_alias=AliasChoices("evidence_refs", "sources"))


class SiftClaim(_Verdict):
    confidence: Confidence = "low"
    grounding: _Grounding
    human_review: Literal["unreviewed", "approved", "rejected"] = "unreviewed"
    speaker: str = ""
    response: _Response | None = None


class _Draft(_Foreign):
    path: str = ""
    content_hash: str


class _Source(_Foreign):
    evidence_id: str = ""
    content_hash: str


class Sift(_Foreign):
    version: Literal["sift-manifest-v1"] = Field(alias="schema")
    draft: _Draft
    claims: list[SiftClaim]
    sources: list[_Source] = []
    summary: dict[str, object]
    publication_ready: bool = False


class _Artifact(_Foreign):
    path: str
    sha256: _Hash


class _Acquired(_Foreign):
    evidence_id: str
    sha256: str


class Provenance(_Foreign):
    artifacts: list[_Artifact]
    claims: list[_Verdict]
    evidence: list[_Acquired]
    publication_ready: bool = False
    c2pa_sidecar: str = ""
