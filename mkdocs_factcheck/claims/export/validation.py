"""Validate an evidence package, ours or another tool's: references, hashes, counts, caps and approval."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar, get_args

from pydantic import BaseModel

from mkdocs_factcheck.claims.archive import sha256
from mkdocs_factcheck.claims.credentials import read_signature
from mkdocs_factcheck.claims.export import paths
from mkdocs_factcheck.claims.export.package import signature_hash_line
from mkdocs_factcheck.claims.export.schemas import (
    BundleItem,
    EvidenceBundle,
    ProvenanceManifest,
    SiftClaim,
    SiftManifest,
)
from mkdocs_factcheck.claims.grounding import confidence_cap, exceeds, lowest
from mkdocs_factcheck.claims.origins import count_independent
from mkdocs_factcheck.claims.records import FALSE_VERDICTS, ContentCredentials, SiftVerdict
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import read_bytes, read_json
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.llm.terms import Confidence

M = TypeVar("M", bound=BaseModel)

_MAX_FILE_BYTES = 1_000_000_000


@dataclass(frozen=True, slots=True)
class PackageValidation:
    problems: list[str]
    claims: int = 0
    approved: int = 0
    signature: ContentCredentials | None = None


def validate_package(folder: Path, trust: Path | None = None) -> PackageValidation:
    """Return a package's problems. With `trust`, it must be signed under a certificate in that file."""
    if not (folder / "data").is_dir():
        raise FactcheckError(f"{relative(folder)} is not an evidence package: it has no `data` folder")
    try:
        validator = _Validator(folder, trust)
    except FactcheckError as error:
        return PackageValidation([str(error)])
    problems = [
        *validator.hash_problems(),
        *validator.reference_problems(),
        *validator.disagreements(),
        *validator.count_problems(),
        *validator.cap_problems(),
        *validator.approval_problems(),
        *validator.signature_problems(),
    ]
    claims = validator.sift.claims
    approved = sum(claim.human_review == "approved" for claim in claims)
    return PackageValidation(list(dict.fromkeys(problems)), len(claims), approved, validator.signature)


class _Validator:
    """The parsed files of a package. Each public method yields one kind of problem."""

    def __init__(self, folder: Path, trust: Path | None) -> None:
        self.folder = folder
        self.trust = trust
        self.bundle = self._read(EvidenceBundle, paths.BUNDLE)
        self.sift = self._read(SiftManifest, paths.SIFT)
        # Mycroft builds this manifest last, and the other two files can be validated without it.
        self.has_provenance = (folder / paths.PROVENANCE).exists()
        if self.has_provenance:
            self.provenance = self._read(ProvenanceManifest, paths.PROVENANCE)
        else:
            self.provenance = ProvenanceManifest(artifacts=[], claims=[], evidence=[])
        self.item_by_id = {item.id: item for item in self.bundle.items}
        self.hashed_paths = {artifact.path for artifact in self.provenance.artifacts}
        self._hash_problem = cache(self._compare_hash)

    def hash_problems(self) -> Iterator[str]:
        expected = [(item.raw_path, item.sha256) for item in self.bundle.items]
        expected += [(artifact.path, artifact.sha256) for artifact in self.provenance.artifacts]
        draft = self.sift.draft
        if draft.path in self.hashed_paths:  # Another tool may name a draft that is not in the package.
            expected.append((draft.path, draft.content_hash.removeprefix("sha256:")))
        for path, file_hash in expected:
            problem = self._hash_problem(path, file_hash)
            if problem:
                yield problem
        for path in (paths.BUNDLE, paths.SIFT):
            if self.has_provenance and path not in self.hashed_paths:
                yield f"{paths.PROVENANCE} has no hash of {path}"

    def reference_problems(self) -> Iterator[str]:
        yield from _repeated_ids("evidence", [item.id for item in self.bundle.items])
        yield from _repeated_ids("claim", [claim.id for claim in self.sift.claims])
        for claim in self.sift.claims:
            if not claim.evidence_refs and claim.verdict != "unverified":
                yield f"{claim.id} is {claim.verdict} with no evidence"
            item_ids = list(claim.evidence_refs)
            if claim.response:
                item_ids.append(claim.response.evidence_id)
            for item_id in item_ids:
                if item_id not in self.item_by_id:
                    yield f"{claim.id} refers to {item_id}, which is not in the evidence bundle"
        claim_ids = {claim.id for claim in self.sift.claims}
        for item in self.bundle.items:
            for link in item.claim_links:
                if link.claim_id not in claim_ids:
                    yield f"{item.id} refers to {link.claim_id}, which is not in the SIFT manifest"

    def disagreements(self) -> Iterator[str]:
        """Yield a problem wherever two files disagree about a source or a claim."""
        sources = self.sift.sources
        hashes = [(entry.evidence_id, entry.content_hash.removeprefix("sha256:")) for entry in sources]
        hashes += [(entry.evidence_id, entry.sha256) for entry in self.provenance.evidence]
        for item_id, file_hash in hashes:
            item = self.item_by_id.get(item_id)
            if item_id and (item is None or item.sha256 != file_hash):
                yield f"the manifests and the evidence bundle differ on {item_id}"
        if not self.has_provenance:
            return
        in_sift = {(claim.id, claim.verdict, frozenset(claim.evidence_refs)) for claim in self.sift.claims}
        in_provenance = {
            (claim.id, claim.verdict, frozenset(claim.evidence_refs)) for claim in self.provenance.claims
        }
        for claim_id in sorted({claim_id for claim_id, _, _ in in_sift ^ in_provenance}):
            yield f"the SIFT and provenance manifests differ on {claim_id}"

    def count_problems(self) -> Iterator[str]:
        verdicts = Counter(claim.verdict for claim in self.sift.claims)
        counts = {verdict: verdicts[verdict] for verdict in get_args(SiftVerdict)}
        counts["total_claims"] = len(self.sift.claims)
        for key, count in counts.items():
            stated = self.sift.summary.get(key, "missing")
            if stated != count:
                yield f"summary.{key} is {stated}, but the count is {count}"
        # Another tool may also count the sources of which it saved no copy.
        saved = len(self.item_by_id)
        unsaved = sum(not source.evidence_id for source in self.sift.sources)
        stated = self.sift.summary.get("total_sources", "missing")
        if stated not in range(saved, saved + unsaved + 1):
            yield f"summary.total_sources is {stated}, but the count is {saved}"

    def cap_problems(self) -> Iterator[str]:
        for claim in self.sift.claims:
            stated_cap = claim.grounding.confidence_cap
            derived_cap = self._derive_cap(claim)
            if exceeds(stated_cap, derived_cap):
                yield f"{claim.id} has a cap of {stated_cap}, but its evidence allows only {derived_cap}"
            cap = lowest(stated_cap, derived_cap)
            if exceeds(claim.confidence, cap):
                yield f"{claim.id} has {claim.confidence} confidence, above its cap of {cap}"

    def approval_problems(self) -> Iterator[str]:
        for item in self.bundle.items:
            needs_a_person = item.missing_source_gate.confidence_effect == "human_verification_required"
            if needs_a_person and not item.human_verification_required:
                yield f"{item.id} needs a person to verify it, but is not marked as such"
        if not self.sift.publication_ready and not self.provenance.publication_ready:
            return
        for claim in self.sift.claims:
            if claim.human_review != "approved":
                yield f"the package is marked ready to publish, but {claim.id} is {claim.human_review}"
            is_logged = claim.response is not None and claim.response.outcome != "awaited"
            if claim.speaker and claim.verdict in FALSE_VERDICTS and not is_logged:
                yield f"the package is marked ready to publish, but no response of {claim.speaker} is logged"

    def signature_problems(self) -> Iterator[str]:
        if not self.has_provenance:
            yield f"{paths.PROVENANCE} is missing"
            return
        hash_file = self.folder / paths.SIGNATURE_HASH
        signature = self.signature
        if signature is None:
            if self.trust or self.provenance.c2pa_sidecar or hash_file.exists():
                yield f"the signature {paths.SIGNATURE} is missing"
            return
        if signature.status == "invalid":
            yield f"the signature is {signature}"
        if self.trust and signature.status == "valid":
            yield f"the signer, {signature.signer}, has no certificate from those in {relative(self.trust)}"
        hash_line = signature_hash_line(read_bytes(self.folder / paths.SIGNATURE))
        if not hash_file.is_file() or read_bytes(hash_file) != hash_line:
            yield f"{paths.SIGNATURE} does not match {paths.SIGNATURE_HASH}"
        covered = self.hashed_paths | {paths.PROVENANCE, paths.SIGNATURE, paths.SIGNATURE_HASH}
        for path in sorted(files_in(self.folder).keys() - covered):
            if Path(path).name != ".DS_Store":
                yield f"{path} is not covered by the signature"

    @cached_property
    def signature(self) -> ContentCredentials | None:
        sidecar_file = self.folder / paths.SIGNATURE
        if not self.has_provenance or not sidecar_file.is_file():
            return None
        signed_data = read_bytes(self.folder / paths.PROVENANCE, _MAX_FILE_BYTES)
        return read_signature(signed_data, read_bytes(sidecar_file), self.trust)

    def _read(self, schema: type[M], path: str) -> M:
        return validate(schema, read_json(self.folder / path), path)

    def _compare_hash(self, path: str, expected: str) -> str | None:
        """Return what is wrong with a file that should have this hash, or None."""
        try:
            file = (self.folder / path).resolve()
            if not file.is_relative_to(self.folder.resolve()):
                return f"{path} is outside the package"
            if not file.exists():
                return f"{path} is missing, so provenance is incomplete"
            actual = sha256(read_bytes(file, _MAX_FILE_BYTES))
        except (SourceError, OSError, RuntimeError, ValueError):
            return f"{path} cannot be read"
        return None if actual == expected else f"{path} does not match its SHA-256"

    def _derive_cap(self, claim: SiftClaim) -> Confidence:
        items = [self.item_by_id[item_id] for item_id in claim.evidence_refs if item_id in self.item_by_id]
        usable = [item for item in items if self._is_usable(item)]
        all_are_capped = all(item.missing_source_gate.confidence_effect == "cap_medium" for item in usable)
        is_contradicted = any((claim.id, item.id) in self._contradictions for item in items)
        return confidence_cap(
            claim.grounding.support_type,
            claim.grounding.source_role,
            count_independent((item.source_url, item.sha256) for item in usable),
            has_gaps=all_are_capped or bool(claim.grounding.missing_assumptions),
            has_open_contradiction=is_contradicted and claim.verdict not in FALSE_VERDICTS,
        )

    def _is_usable(self, item: BundleItem) -> bool:
        """Whether the package has the whole source, unaltered."""
        if item.access_method in ("abstract_only", "inaccessible"):
            return False
        if item.missing_source_gate.confidence_effect == "cap_low":
            return False
        return self._hash_problem(item.raw_path, item.sha256) is None

    @cached_property
    def _contradictions(self) -> set[tuple[str, str]]:
        """The (claim id, item id) pairs in which the item contradicts the claim."""
        pairs = set()
        for item in self.bundle.items:
            for link in item.claim_links:
                if link.support_type == "contradicted":
                    pairs.add((link.claim_id, item.id))
        return pairs


def files_in(folder: Path) -> dict[str, Path]:
    """Return all files under a folder, by their paths within it."""
    return {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if not file.is_dir()}


def _repeated_ids(kind: str, ids: Iterable[str]) -> Iterator[str]:
    for repeated_id, count in Counter(ids).items():
        if count > 1:
            yield f"the {kind} id {repeated_id} is used {count} times"
