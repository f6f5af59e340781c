"""A page's evidence package: what it holds, and the names of its files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.claims.archive import Archive, sha256
from mkdocs_factcheck.claims.grounding import rate
from mkdocs_factcheck.claims.records import Claim, Exhibit, Rating
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.standing import damage, is_ready, refuse_damaged
from mkdocs_factcheck.claims.statements import fingerprint
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import read_bytes
from mkdocs_factcheck.findings import Span, relative

DRAFT = "draft.md"
REVIEW = "review.md"
BUNDLE = "data/evidence-bundle.json"
SIFT = "data/sift-manifest.json"
PROVENANCE = "data/provenance-manifest.json"
SPOTLIGHT = "data/fact-check.json"
SIGNATURE = "data/provenance-manifest.c2pa"
# A C2PA manifest has padding that its own signature does not cover.
SIGNATURE_HASH = f"{SIGNATURE}.sha256"


def evidence_id(exhibit: Exhibit) -> str:
    return f"E-{fingerprint(exhibit.url, exhibit.saved.sha256)}"


def raw_path(exhibit: Exhibit) -> str:
    return f"sources/raw/{exhibit.saved.name}"


def signature_hash(sidecar: bytes) -> bytes:
    """A line as `sha256sum` writes it."""
    return f"{sha256(sidecar)}  {Path(SIGNATURE).name}\n".encode()


@dataclass(frozen=True)
class Package:
    """Raises FactcheckError if a record or a copy was altered, as the package would then vouch for it."""

    sheet: Sheet
    archive: Archive
    project: str
    created_at: str
    # The files that the page pulls in. Each has a package of its own.
    included: Sequence[Sheet]
    # Where the page, or one of those, gets text that is in no such file.
    unverifiable: Sequence[Span]

    def __post_init__(self) -> None:
        page = relative(self.sheet.page.file)
        if not self.claims and self.sheet.exempt and not self.sheet.checkable:
            raise FactcheckError(f"{page} has no claims to export, since all of it is exempt from checks")
        if not self.claims and self.sheet.unread():
            raise FactcheckError(f"{page} has no claims to export; run `mkdocs-factcheck verify {page}`")
        for claim in self.all_claims:
            refuse_damaged(claim, damage(claim, self.archive))

    @cached_property
    def claims(self) -> list[Claim]:
        return self.sheet.live()

    @cached_property
    def corrected(self) -> dict[str, Claim]:
        """The old records of the corrections, by id."""
        olds = (correction.old for correction in self.sheet.corrections)
        return {old: self.sheet.claims[old] for old in olds if old in self.sheet.claims}

    @property
    def all_claims(self) -> list[Claim]:
        return [*self.claims, *self.corrected.values()]

    @cached_property
    def exhibits(self) -> dict[str, Exhibit]:
        """One exhibit for each source, by evidence id."""
        return {evidence_id(exhibit): exhibit for claim in self.all_claims for exhibit in claim.exhibits}

    @cached_property
    def missing(self) -> dict[str, Exhibit]:
        """The sources whose copies are gone, by hash."""
        gone = (each for each in self.exhibits.values() if self.archive.state(each.saved) == "missing")
        return {exhibit.saved.sha256: exhibit for exhibit in gone}

    @cached_property
    def is_ready(self) -> bool:
        sheets = (self.sheet, *self.included)
        return not self.unverifiable and all(is_ready(sheet, self.archive) for sheet in sheets)

    @cached_property
    def draft(self) -> bytes:
        return read_bytes(self.sheet.page.file)

    def rating(self, claim: Claim) -> Rating:
        return rate(claim, self.missing)

    def copies(self) -> Iterator[tuple[str, bytes]]:
        for exhibit in self.exhibits.values():
            if exhibit.saved.sha256 not in self.missing:
                yield raw_path(exhibit), self.archive.read(exhibit.saved)
