"""Write an evidence package, with a page that lets a person read it."""

import json
from collections.abc import Sized
from contextlib import suppress
from functools import partial
from pathlib import Path

from mkdocs_factcheck.claims.archive import GITATTRIBUTES
from mkdocs_factcheck.claims.credentials import sign
from mkdocs_factcheck.claims.export import paths
from mkdocs_factcheck.claims.export.evidence_bundle import build_evidence_bundle
from mkdocs_factcheck.claims.export.package import (
    EvidencePackage,
    evidence_id,
    exported_id,
    raw_path,
    signature_hash_line,
)
from mkdocs_factcheck.claims.export.provenance_manifest import build_provenance_manifest
from mkdocs_factcheck.claims.export.sift_manifest import build_sift_manifest
from mkdocs_factcheck.claims.export.spotlight import build_spotlight_file
from mkdocs_factcheck.claims.export.validation import files_in
from mkdocs_factcheck.claims.records import Claim, EvidenceItem
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import read_json, write_bytes
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.output.claim_markdown import list_evidence
from mkdocs_factcheck.output.markdown import literal
from mkdocs_factcheck.wording import pluralize


def render_package(
    package: EvidencePackage, *, spotlight: bool, certificate: Path | None, key: Path | None
) -> dict[str, bytes]:
    """Return every file of the package, by path. With a certificate and its key, the package is signed."""
    files = {
        ".gitattributes": GITATTRIBUTES,
        paths.DRAFT: package.draft,
        paths.REVIEW: _render_review(package).encode(),
        paths.BUNDLE: _json_bytes(build_evidence_bundle(package)),
        paths.SIFT: _json_bytes(build_sift_manifest(package)),
    }
    if spotlight:
        files[paths.SPOTLIGHT] = _json_bytes(build_spotlight_file(package))
    files.update(package.saved_copies())

    provenance = build_provenance_manifest(package, files, has_sidecar=certificate is not None)
    files[paths.PROVENANCE] = _json_bytes(provenance)
    if certificate and key:
        files[paths.SIGNATURE] = sign(files[paths.PROVENANCE], package.page_claims.name, certificate, key)
        files[paths.SIGNATURE_HASH] = signature_hash_line(files[paths.SIGNATURE])
    return files


def replaceable_files(folder: Path) -> dict[str, Path]:
    """Return the files of the package already in the folder, which an export may overwrite.

    Raises FactcheckError if that package is signed, or if the folder has other files.
    """
    if folder.exists() and not folder.is_dir():
        raise FactcheckError(f"{relative(folder)} is not a folder")
    present = files_in(folder)
    package_paths = {paths.PROVENANCE}
    is_signed = paths.SIGNATURE in present
    with suppress(SourceError, KeyError, TypeError):
        manifest = read_json(folder / paths.PROVENANCE)
        package_paths.update(artifact["path"] for artifact in manifest["artifacts"])
        is_signed = is_signed or manifest["status"] == "signed"
    if is_signed:
        raise FactcheckError(
            f"{relative(folder)} holds a signed package, which is never changed; use a new folder"
        )
    other_paths = sorted(present.keys() - package_paths)
    if other_paths:
        raise FactcheckError(
            f"{relative(folder / other_paths[0])} is not part of a package; use a folder of its own"
        )
    return present


def write_package(files: dict[str, bytes], folder: Path, old_files: dict[str, Path]) -> None:
    """Write the files in place of the old ones. Symlinks are removed, and never written through."""
    for path, file in old_files.items():
        if file.is_symlink() or path not in files:
            file.unlink()
    for path, data in files.items():
        write_bytes(folder / path, data)


def summarize_package(package: EvidencePackage) -> list[str]:
    """Return the package's readiness and caveats, one sentence per line."""
    approved = sum(claim.decision == "approved" for claim in package.claims)
    readiness = "Ready to publish" if package.is_ready else "Not ready to publish"
    lines = [f"{readiness}: {approved} of {pluralize(len(package.claims), 'claim')} approved."]

    private_sources = [item for item in package.evidence.values() if item.private]
    caveats: list[tuple[Sized, str, str]] = [
        (package.page_claims.unsearched_prose(), "sentence", "Not searched for claims: {}."),
        (package.page_claims.exempt_prose, "sentence", "Exempted by the author: {}."),
        (package.unverifiable, "place", "Not verified: the text that other tools put in at {}."),
        (package.outdated_claims, "claim", "Outdated, since the quoted code has changed: {}."),
        (package.missing, "source", "Provenance is incomplete: no saved copy of {}."),
        (private_sources, "private source", "It holds {}, from files or the editor's log."),
    ]
    for items, noun, template in caveats:
        if items:
            lines.append(template.format(pluralize(len(items), noun)))
    if package.included:
        names = ", ".join(included.name for included in package.included)
        lines.append(f"Included by the page, and not in this package: {names}.")
    return lines


def _json_bytes(document: object) -> bytes:
    return json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n"


def _render_review(package: EvidencePackage) -> str:
    blocks = [
        f"# Evidence for {literal(package.page_claims.name)}",
        f"Exported at {package.created_at}. The page, as it was then, is in [{paths.DRAFT}]({paths.DRAFT}).",
        "\n".join(f"- {literal(line)}" for line in summarize_package(package)),
    ]
    for statement, claim in package.page_claims.first_places():
        blocks.append(f"## Line {statement.span.line}: {literal(claim.text)}")
        blocks.append(_render_claim(package, claim))
    for correction in package.page_claims.corrections:
        blocks.append(f"## Correction by {literal(correction.by)}")
        blocks.append(literal(correction.note))
        old_claim = package.corrected_claims.get(correction.old)
        if old_claim:
            blocks.append(f"### The old record: {literal(old_claim.text)}")
            blocks.append(_render_claim(package, old_claim))
    return "\n\n".join(blocks) + "\n"


def _render_claim(package: EvidencePackage, claim: Claim) -> str:
    """Return a list with the claim's verdict, review and evidence."""
    rating = package.rating(claim)
    grounding = rating.grounding
    verdict = rating.verdict.replace("_", " ")
    confidence = f"{rating.confidence} confidence, capped at {grounding.confidence_cap}"
    lines = [f"- **Verdict** on {exported_id(claim.id)}: {verdict}, {confidence}. {grounding.assessment}"]
    lines += [f"    - Assumes: {literal(assumption)}" for assumption in grounding.missing_assumptions]
    review = claim.review
    if review:
        details = literal(f"{review.by} at {review.at}. {review.note}")
        lines.append(f"- **Review**: {review.decision} by {details}")
    else:
        lines.append("- **Review**: unreviewed")
    lines += list_evidence(claim, partial(_link_to_copy, package))
    return "\n".join(lines)


def _link_to_copy(package: EvidencePackage, item: EvidenceItem) -> str:
    if package.is_missing(item):
        return "its copy is missing"
    return f"[{evidence_id(item)}]({raw_path(item)})"
