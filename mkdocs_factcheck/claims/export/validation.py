"""Checks an evidence package, ours or another tool's: references, hashes, counts, caps and approval."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar, get_args

from pydantic import BaseModel

from mkdocs_factcheck.claims.archive import sha256
from mkdocs_factcheck.claims.credentials import read_signature
from mkdocs_factcheck.claims.export import package as names
from mkdocs_factcheck.claims.export.forms import Bundle, Provenance, Sift, SiftClaim
from mkdocs_factcheck.claims.grounding import Basis, exceeds, lowest
from mkdocs_factcheck.claims.origins import count_independent
from mkdocs_factcheck.claims.records import FALSE, Credentials, SiftVerdict
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import read_bytes, read_json
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.llm.terms import Confidence

M = TypeVar("M", bound=BaseModel)

_FILE_BYTES = 1_000_000_000


@dataclass(frozen=True, slots=True)
class Validation:
    problems: list[str]
    claims: int = 0
    approved: int = 0
    signature: Credentials | None = None


def check_package(folder: Path, trust: Path | None = None) -> Validation:
    """With `trust`, the package has to be signed under one of the certificates in that file."""
    if not (folder / "data").is_dir():
        raise FactcheckError(f"{relative(folder)} is no evidence package: it has no folder `data`")
    try:
        check = _Check(folder)
    except FactcheckError as error:
        return Validation([str(error)])
    signature, faults = check.signature(trust)
    problems = [
        *check.files(),
        *check.references(),
        *check.agreement(),
        *check.counts(),
        *check.caps(),
        *check.approval(),
        *faults,
    ]
    approved = sum(claim.human_review == "approved" for claim in check.sift.claims)
    return Validation(list(dict.fromkeys(problems)), len(check.sift.claims), approved, signature)


class _Check:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.bundle, self.sift = self._read(Bundle, names.BUNDLE), self._read(Sift, names.SIFT)
        # Mycroft builds this manifest last, and the other two can be checked without it.
        self.is_whole = (folder / names.PROVENANCE).exists()
        empty = Provenance(artifacts=[], claims=[], evidence=[])
        self.provenance = self._read(Provenance, names.PROVENANCE) if self.is_whole else empty
        self.items = {item.id: item for item in self.bundle.items}
        self._mismatch = cache(self._compare)

    def _read(self, form: type[M], path: str) -> M:
        return validate(form, read_json(self.folder / path), path)

    def _compare(self, path: str, expected: str) -> str | None:
        try:
            file = (self.folder / path).resolve()
            if not file.is_relative_to(self.folder.resolve()):
                return f"{path} is outside the package"
            if not file.exists():
                return f"{path} is missing, so provenance is incomplete"
            found = sha256(read_bytes(file, _FILE_BYTES))
        except (SourceError, OSError, RuntimeError, ValueError):
            return f"{path} cannot be read"
        return None if found == expected else f"{path} does not match its SHA-256"

    def files(self) -> Iterator[str]:
        hashed = [(item.raw_path, item.sha256) for item in self.bundle.items]
        hashed += [(artifact.path, artifact.sha256) for artifact in self.provenance.artifacts]
        listed = {artifact.path for artifact in self.provenance.artifacts}
        # Another tool may name a draft that it did not put into the package.
        if self.sift.draft.path in listed:
            hashed.append((self.sift.draft.path, self.sift.draft.content_hash.removeprefix("sha256:")))
        yield from filter(None, (self._mismatch(path, expected) for path, expected in hashed))
        yield from (
            f"{names.PROVENANCE} has no hash of {path}"
            for path in (names.BUNDLE, names.SIFT)
            if self.is_whole and path not in listed
        )

    def references(self) -> Iterator[str]:
        claim_ids = {claim.id for claim in self.sift.claims}
        yield from _repeated("evidence", (item.id for item in self.bundle.items))
        yield from _repeated("claim", (claim.id for claim in self.sift.claims))
        for claim in self.sift.claims:
            if not claim.evidence_refs and claim.verdict != "unverified":
                yield f"{claim.id} is {claim.verdict} with no evidence"
            for name in (*claim.evidence_refs, *([claim.response.evidence_id] if claim.response else ())):
                if name not in self.items:
                    yield f"{claim.id} refers to {name}, which is not in the evidence bundle"
        for item in self.bundle.items:
            for link in item.claim_links:
                if link.claim_id not in claim_ids:
                    yield f"{item.id} refers to {link.claim_id}, which is not in the SIFT manifest"

    def agreement(self) -> Iterator[str]:
        hashes = [(each.evidence_id, each.content_hash.removeprefix("sha256:")) for each in self.sift.sources]
        for name, value in hashes + [(each.evidence_id, each.sha256) for each in self.provenance.evidence]:
            if name and (name not in self.items or self.items[name].sha256 != value):
                yield f"the manifests and the evidence bundle differ on {name}"
        if not self.is_whole:
            return
        in_sift, in_provenance = (
            {(claim.id, claim.verdict, frozenset(claim.evidence_refs)) for claim in each}
            for each in (self.sift.claims, self.provenance.claims)
        )
        for name in sorted({name for name, _, _ in in_sift ^ in_provenance}):
            yield f"the SIFT and provenance manifests differ on {name}"

    def counts(self) -> Iterator[str]:
        verdicts = Counter(claim.verdict for claim in self.sift.claims)
        counts = {verdict: verdicts[verdict] for verdict in get_args(SiftVerdict)}
        for key, count in (counts | {"total_claims": len(self.sift.claims)}).items():
            if self.sift.summary.get(key) != count:
                yield f"summary.{key} is {self.sift.summary.get(key, 'missing')}, but the count is {count}"
        total = self.sift.summary.get("total_sources", "missing")
        unsaved = sum(not source.evidence_id for source in self.sift.sources)
        if total not in range(len(self.items), len(self.items) + unsaved + 1):
            yield f"summary.total_sources is {total}, but the count is {len(self.items)}"

    def caps(self) -> Iterator[str]:
        against = {
            (link.claim_id, item.id)
            for item in self.bundle.items
            for link in item.claim_links
            if link.support_type == "contradicted"
        }
        for claim in self.sift.claims:
            is_open = claim.verdict not in FALSE and any(
                (claim.id, name) in against for name in claim.evidence_refs
            )
            stated, cap = claim.grounding.confidence_cap, self._cap(claim, is_open)
            if exceeds(stated, cap):
                yield f"{claim.id} has a cap of {stated}, but its evidence allows only {cap}"
            if exceeds(claim.confidence, lowest(stated, cap)):
                yield f"{claim.id} has {claim.confidence} confidence, above its cap of {lowest(stated, cap)}"

    def _cap(self, claim: SiftClaim, is_open: bool) -> Confidence:
        usable = [
            item
            for name in claim.evidence_refs
            if (item := self.items.get(name))
            and not self._mismatch(item.raw_path, item.sha256)
            and item.access_method not in ("abstract_only", "inaccessible")
            and item.missing_source_gate.confidence_effect != "cap_low"
        ]
        grounding = claim.grounding
        is_gated = all(item.missing_source_gate.confidence_effect == "cap_medium" for item in usable)
        sources = count_independent((item.source_url, item.sha256) for item in usable)
        has_gaps = is_gated or bool(grounding.missing_assumptions)
        return Basis(grounding.support_type, grounding.source_role, sources, has_gaps, is_open).cap

    def approval(self) -> Iterator[str]:
        for item in self.bundle.items:
            is_needed = item.missing_source_gate.confidence_effect == "human_verification_required"
            if is_needed and not item.human_verification_required:
                yield f"{item.id} needs a person to verify it, but is not marked so"
        is_marked = self.sift.publication_ready or self.provenance.publication_ready
        for claim in self.sift.claims if is_marked else ():
            if claim.human_review != "approved":
                yield f"the package is marked ready to publish, but {claim.id} is {claim.human_review}"
            is_logged = claim.response is not None and claim.response.outcome != "awaited"
            if claim.speaker and claim.verdict in FALSE and not is_logged:
                yield f"the package is marked ready to publish, but no response of {claim.speaker} is logged"

    def signature(self, trust: Path | None) -> tuple[Credentials | None, list[str]]:
        sidecar_file, hash_file = self.folder / names.SIGNATURE, self.folder / names.SIGNATURE_HASH
        if not self.is_whole:
            return None, [f"{names.PROVENANCE} is missing"]
        if not sidecar_file.is_file():
            is_expected = trust or self.provenance.c2pa_sidecar or hash_file.exists()
            return None, [f"the signature {names.SIGNATURE} is missing"] if is_expected else []
        sidecar = read_bytes(sidecar_file)
        found = read_signature(read_bytes(self.folder / names.PROVENANCE, _FILE_BYTES), sidecar, trust)
        problems = [f"the signature is {found}"] if found.status == "invalid" else []
        if trust and found.status == "valid":
            problems.append(f"the signer, {found.signer}, has no certificate from those in {relative(trust)}")
        if not hash_file.is_file() or read_bytes(hash_file) != names.signature_hash(sidecar):
            problems.append(f"{names.SIGNATURE} does not match {names.SIGNATURE_HASH}")
        covered = {artifact.path for artifact in self.provenance.artifacts}
        covered |= {names.PROVENANCE, names.SIGNATURE, names.SIGNATURE_HASH}
        present = {
            file.relative_to(self.folder).as_posix() for file in self.folder.rglob("*") if not file.is_dir()
        }
        added = sorted(path for path in present - covered if Path(path).name != ".DS_Store")
        return found, problems + [f"{path} is not covered by the signature" for path in added]


def _repeated(what: str, ids: Iterable[str]) -> Iterator[str]:
    return (
        f"the {what} id {name} is used {count} times" for name, count in Counter(ids).items() if count > 1
    )
