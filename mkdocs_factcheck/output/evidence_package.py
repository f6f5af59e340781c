"""Writes a package, with a page that lets a person read it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mkdocs_factcheck.claims.archive import KEEP_BYTES
from mkdocs_factcheck.claims.credentials import sign
from mkdocs_factcheck.claims.export import manifests
from mkdocs_factcheck.claims.export import package as names
from mkdocs_factcheck.claims.export.package import Package, evidence_id, raw_path, signature_hash
from mkdocs_factcheck.claims.records import Claim, Exhibit
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import read_json, write_bytes
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.output.claim_lists import describe_claim
from mkdocs_factcheck.output.markdown import literal
from mkdocs_factcheck.wording import pluralize


def render(package: Package, *, spotlight: bool, signer: tuple[Path, Path] | None) -> dict[str, bytes]:
    """Every file of the package, by path. `signer` is a certificate and its key."""
    files = {
        ".gitattributes": KEEP_BYTES,
        names.DRAFT: package.draft,
        names.REVIEW: "\n".join([*_review(package), ""]).encode(),
        names.BUNDLE: _json(manifests.evidence_bundle(package)),
        names.SIFT: _json(manifests.sift_manifest(package)),
        **({names.SPOTLIGHT: _json(manifests.spotlight(package))} if spotlight else {}),
        **dict(package.copies()),
    }
    files[names.PROVENANCE] = _json(manifests.provenance_manifest(package, files, has_sidecar=bool(signer)))
    if signer:
        files[names.SIGNATURE] = sign(files[names.PROVENANCE], package.sheet.name, *signer)
        files[names.SIGNATURE_HASH] = signature_hash(files[names.SIGNATURE])
    return files


def _json(document: object) -> bytes:
    return json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n"


def earlier_files(folder: Path) -> list[Path]:
    """The files of the package that is in the folder. Raises FactcheckError if it may not be replaced."""
    if folder.exists() and not folder.is_dir():
        raise FactcheckError(f"{relative(folder)} is not a folder")
    present = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if not file.is_dir()}
    listed, is_signed = {names.PROVENANCE}, names.SIGNATURE in present
    with suppress(SourceError, KeyError, TypeError):
        manifest = read_json(folder / names.PROVENANCE)
        listed |= {artifact["path"] for artifact in manifest["artifacts"]}
        is_signed |= manifest["status"] == "signed"
    if is_signed:
        raise FactcheckError(
            f"{relative(folder)} holds a signed package, which is never changed; use a new folder"
        )
    if foreign := sorted(present.keys() - listed):
        raise FactcheckError(
            f"{relative(folder / foreign[0])} is no part of a package; use a folder of its own"
        )
    return list(present.values())


def write(files: dict[str, bytes], folder: Path, earlier: list[Path]) -> None:
    for file in earlier:
        if file.is_symlink() or file.relative_to(folder).as_posix() not in files:
            file.unlink()
    for path, data in files.items():
        write_bytes(folder / path, data)


def summary(package: Package) -> list[str]:
    """What a reader has to know first."""
    approved = sum(claim.decision == "approved" for claim in package.claims)
    readiness = "Ready to publish" if package.is_ready else "Not ready to publish"
    lines = [f"{readiness}: {approved} of {pluralize(len(package.claims), 'claim')} approved."]
    if unread := package.sheet.unread():
        lines.append(f"Not searched for claims: {pluralize(len(unread), 'sentence')}.")
    if exempt := package.sheet.exempt:
        lines.append(f"Exempted by the author: {pluralize(len(exempt), 'sentence')}.")
    if gaps := package.unverifiable:
        lines.append(f"Not verified: the text that other tools put in at {pluralize(len(gaps), 'place')}.")
    if package.included:
        lines.append(
            f"Includes in, and not in this package: {', '.join(sheet.name for sheet in package.included)}."
        )
    if package.missing:
        lines.append(
            f"Provenance is incomplete: no saved copy of {pluralize(len(package.missing), 'source')}."
        )
    if private := sum(exhibit.private for exhibit in package.exhibits.values()):
        lines.append(f"It holds {pluralize(private, 'private source')}, from files or the editor's log.")
    return lines


def _review(package: Package) -> Iterator[str]:
    yield from (f"# Evidence for {literal(package.sheet.name)}", "")
    yield f"Exported at {package.created_at}. The page, as it stood, is in [{names.DRAFT}]({names.DRAFT})."
    yield from ("", *(f"- {literal(line)}" for line in summary(package)))
    for statement, claim in package.sheet.first_places():
        yield from ("", f"## Line {statement.span.line}: {literal(claim.text)}", "", *_record(package, claim))
    for correction in package.sheet.corrections:
        yield from ("", f"## Correction by {literal(correction.by)}", "", literal(correction.note))
        if old := package.corrected.get(correction.old):
            yield from ("", f"### The old record: {literal(old.text)}", "", *_record(package, old))


def _record(package: Package, claim: Claim) -> Iterator[str]:
    def copy_of(exhibit: Exhibit) -> str:
        is_missing = exhibit.saved.sha256 in package.missing
        return "its copy is missing" if is_missing else f"[{evidence_id(exhibit)}]({raw_path(exhibit)})"

    rating, review = package.rating(claim), claim.review
    grounding = rating.grounding
    caps = f"{rating.confidence} confidence, capped at {grounding.confidence_cap}"
    verdict = rating.verdict.replace("_", " ")
    yield f"- **Verdict** on claim-{claim.id}: {verdict}, {caps}. {grounding.assessment}"
    yield from (f"    - Assumes: {literal(assumption)}" for assumption in grounding.missing_assumptions)
    if review:
        yield f"- **Review**: {review.decision} by {literal(f'{review.by} at {review.at}. {review.note}')}"
    else:
        yield "- **Review**: unreviewed"
    yield from describe_claim(claim, copy_of)
