"""What goes into the evidence package of a page."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.claims.archive import sha256
from mkdocs_factcheck.claims.export import paths
from mkdocs_factcheck.claims.grounding import rate
from mkdocs_factcheck.claims.integrity import require_undamaged
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.page_findings import is_ready_to_publish
from mkdocs_factcheck.claims.page_selection import unverifiable_spans, with_included
from mkdocs_factcheck.claims.records import Claim, EvidenceItem, SiftRating, timestamp
from mkdocs_factcheck.claims.statements import fingerprint
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import read_bytes
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.pages import Page

JsonObject = dict[str, object]


def exported_id(claim_id: str) -> str:
    return f"claim-{claim_id}"


def claim_id_and_text(claim: Claim) -> JsonObject:
    """Return the two keys that identify a claim in every exported file."""
    return {"claim_id": exported_id(claim.id), "claim_text": claim.text}


def evidence_id(item: EvidenceItem) -> str:
    return f"E-{fingerprint(item.url, item.saved.sha256)}"


def evidence_ids(claim: Claim) -> list[str]:
    return list(dict.fromkeys(evidence_id(item) for item in claim.all_evidence))


def raw_path(item: EvidenceItem) -> str:
    return f"{paths.RAW_SOURCES}/{item.saved.file_name}"


def signature_hash_line(sidecar: bytes) -> bytes:
    """Return a line as `sha256sum` writes it."""
    return f"{sha256(sidecar)}  {Path(paths.SIGNATURE).name}\n".encode()


class EvidencePackage:
    """The claims, corrections and evidence that are exported for one page.

    Raises FactcheckError if a record or a saved copy was altered, since the package would vouch for it.

    Attributes:
        included: The files that the page includes. Each has a package of its own.
        unverifiable: Where the page or an included file gets text from outside any Markdown file.
        claims: The claims that the page currently makes.
    """

    def __init__(self, ledger: Ledger, page: Page) -> None:
        project = ledger.project
        pages = with_included(project, [page])
        self._ledger = ledger
        self.project_name = project.site.name or page.file.stem
        self.created_at = timestamp(project.now)
        self.page_claims = ledger.claims_for(page)
        self.included = [ledger.claims_for(included) for included in pages[1:]]
        self.unverifiable = [span for shown in pages for span in unverifiable_spans(project, shown)]
        self.claims = self.page_claims.claims_in_page()

        self._require_verified()
        for claim in self._all_claims:
            require_undamaged(claim, ledger.archive)

    @cached_property
    def corrected_claims(self) -> dict[str, Claim]:
        """The old records of the corrections, by id."""
        claims = self.page_claims.claims
        old_ids = [correction.old for correction in self.page_claims.corrections]
        return {claim_id: claims[claim_id] for claim_id in old_ids if claim_id in claims}

    @cached_property
    def outdated_claims(self) -> list[Claim]:
        return [claim for claim in self.claims if self._ledger.code_quotes.outdated_evidence(claim)]

    @cached_property
    def evidence(self) -> dict[str, EvidenceItem]:
        """One item for each source, by evidence id."""
        return {evidence_id(item): item for claim in self._all_claims for item in claim.all_evidence}

    @cached_property
    def missing(self) -> dict[str, EvidenceItem]:
        """The sources whose copies are gone, by hash."""
        state = self._ledger.archive.state
        return {item.saved.sha256: item for item in self.evidence.values() if state(item.saved) == "missing"}

    @property
    def provenance(self) -> str:
        return "incomplete" if self.missing else "complete"

    @cached_property
    def is_ready(self) -> bool:
        """Whether the page and what it includes meet the conditions for sign-off."""
        if self.unverifiable:
            return False
        return all(is_ready_to_publish(self._ledger, shown) for shown in (self.page_claims, *self.included))

    @cached_property
    def draft(self) -> bytes:
        return read_bytes(self.page_claims.page.file)

    def is_missing(self, item: EvidenceItem) -> bool:
        return item.saved.sha256 in self.missing

    def rating(self, claim: Claim) -> SiftRating:
        return rate(claim, self.missing)

    def saved_copies(self) -> Iterator[tuple[str, bytes]]:
        """Yield each copy's path in the package, and its bytes."""
        for item in self.evidence.values():
            if not self.is_missing(item):
                yield raw_path(item), self._ledger.archive.read(item.saved)

    @property
    def _all_claims(self) -> list[Claim]:
        return [*self.claims, *self.corrected_claims.values()]

    def _require_verified(self) -> None:
        """Raise FactcheckError if the page has no claims because it is exempt or was not verified."""
        if self.claims:
            return
        path = relative(self.page_claims.page.file)
        if self.page_claims.exempt_prose and not self.page_claims.checkable_prose:
            raise FactcheckError(f"{path} has no claims to export, since all of it is exempt from checks")
        if self.page_claims.unsearched_prose():
            raise FactcheckError(f"{path} has no claims to export; run `mkdocs-factcheck verify {path}`")
