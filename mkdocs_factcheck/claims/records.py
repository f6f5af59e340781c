"""What the ledger stores. These classes are its file format, and each claim's checksum covers its JSON.

So a stored field is never renamed or moved, and a new one needs a default.
"""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from mkdocs_factcheck.llm.terms import (
    Category,
    Confidence,
    Element,
    PassName,
    PassSupport,
    PassVerdict,
    Role,
    Stance,
)
from mkdocs_factcheck.sources.web.addresses import redact_url

# Format 2 added evidence from code, and keeps markup that changes a statement's meaning.
FORMAT = 2
READABLE_FORMATS = (1, 2)

ClaimVerdict = Literal["verified", "refuted", "disputed", "uncertain"]
SiftVerdict = Literal["verified", "partially_verified", "unverified", "contradicted", "mischaracterized"]
SupportType = Literal["direct", "indirect", "inferred", "contradicted", "insufficient"]
Decision = Literal["approved", "rejected"]
ResponseOutcome = Literal["awaited", "answered", "silence"]
SearchKind = Literal["claude", "code", "local"]

FALSE_VERDICTS: tuple[SiftVerdict, ...] = ("contradicted", "mischaracterized")
PASSES: tuple[PassName, ...] = ("research", "verification")


def timestamp(time: datetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class SavedCopy(_Record):
    """The saved bytes of a source."""

    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    suffix: Annotated[str, Field(pattern=r"^\.[a-z0-9]{1,8}$")]
    content_type: str
    accessed_at: str

    @property
    def file_name(self) -> str:
        return self.sha256 + self.suffix


class ContentCredentials(_Record):
    """What a file's C2PA signature says. Only the status `trusted` confirms the signer's name."""

    status: Literal["absent", "valid", "trusted", "invalid"]
    signer: str = ""
    ai_use: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.status == "absent":
            return "absent, which proves nothing"
        parts: list[str] = [self.status]
        if self.signer and self.status == "trusted":
            parts.append(f"signed by {self.signer}")
        elif self.signer:
            parts.append(f"signed by {self.signer} (a name that no trusted certificate vouches for)")
        parts += [f"declares AI use: {use}" for use in self.ai_use]
        return "; ".join([*parts, *self.problems])


class QuotedLines(_Record):
    """Where a quote of code was found, and how often the same lines occurred at that time.

    The counts distinguish an edited line from a moved one, even if it has duplicates.
    `in_repository` counts in the files with the same suffix.
    """

    path: str
    first: int
    last: int
    in_file: int
    in_repository: int


class EvidenceItem(_Record):
    """One piece of evidence. For the kind `quote`, the saved copy has the quote; other kinds describe it."""

    kind: Literal["quote", "image", "detector", "response"] = "quote"
    url: str
    quote: str
    relevance: str = ""
    stance: Stance
    role: Role
    saved: SavedCopy
    private: bool = False
    credentials: ContentCredentials | None = None
    added_by: str = ""
    lines: QuotedLines | None = None


class Lead(_Record):
    """A source that a pass named, and why it does not count as evidence."""

    url: str
    problem: str


class PassResult(_Record):
    """One pass's verdict on a claim, after its quotes were looked up in their sources.

    Attributes:
        elements: The parts of the claim that the pass tested.
        unsupported: The elements for which it found no evidence.
        risk: How the quotes might only seem to settle the claim.
        searched_against: It searched for a contradiction, and found none.
        local: The local model made it, and there is no second pass.
        cited: The links that the statement had.
        private: It read `evidence` files, which its reasoning may reveal.
        code: It searched the repository, and not the web.
        change: A fingerprint of the changes to the code that `--since` showed it.
    """

    model: str
    verdict: PassVerdict
    confidence: Confidence = "low"
    reasoning: str
    evidence: tuple[EvidenceItem, ...] = ()
    leads: tuple[Lead, ...] = ()
    support: PassSupport = "indirect"
    elements: tuple[Element, ...] = ()
    unsupported: tuple[Element, ...] = ()
    assumptions: tuple[str, ...] = ()
    risk: str = ""
    searched_against: bool = False
    failed: bool = False
    local: bool = False
    cited: tuple[str, ...] = ()
    private: bool = False
    code: bool = False
    change: str = ""

    @property
    def cited_urls(self) -> tuple[str, ...]:
        """`cited` as it would be stored today. An earlier release may have redacted less."""
        return tuple(redact_url(url) for url in self.cited)


class Grounding(_Record):
    """How well the evidence supports a verdict, in the fields of the SIFT manifest."""

    support_type: SupportType
    source_role: Role
    claim_elements_checked: tuple[Element, ...]
    missing_assumptions: tuple[str, ...]
    confidence_cap: Confidence
    misgrounding_risk: str
    assessment: str


class SiftRating(_Record):
    """A claim's verdict in the terms of the SIFT method, with its reasons."""

    verdict: SiftVerdict
    confidence: Confidence
    grounding: Grounding


class SiftSummary(_Record):
    """The part of a rating that the ledger stores. The rest is derived when it is needed."""

    verdict: SiftVerdict
    confidence: Confidence
    confidence_cap: Confidence


class Review(_Record):
    """An editor's decision on a claim."""

    decision: Decision
    by: str
    at: str
    note: str = ""


class ResponseOffer(_Record):
    """The offer of a response to the speaker of a claim, and its outcome."""

    to: str
    offered_on: str
    outcome: ResponseOutcome
    log: EvidenceItem


class Claim(_Record):
    """A claim, with its passes, evidence and review.

    Attributes:
        text: The claim, in the page's words.
        sentence: The text of its statement. The claim applies for as long as a page has that text.
        speaker: Whose statement it reports, if anyone's.
        verdict: Derived from the passes, like `sift`, and stored for readability and speed.
        attachments: The evidence that editors have added.
        due: `--refresh` has asked for new passes, which have not yet run.
        tried_web_and_code: It was judged against both, so neither needs to try again.
        checksum: Reveals an edit by hand.
    """

    id: Annotated[str, Field(pattern=r"^[0-9a-f]{10}$")]
    text: str
    sentence: str
    section: str = ""
    category: Category
    context: str = ""
    speaker: str = ""
    found_by: Literal["claude", "local", "editor"]
    verdict: ClaimVerdict | None = None
    sift: SiftSummary | None = None
    research: PassResult | None = None
    verification: PassResult | None = None
    attachments: tuple[EvidenceItem, ...] = ()
    response: ResponseOffer | None = None
    review: Review | None = None
    changed_at: str = ""
    due: bool = False
    tried_web_and_code: bool = False
    checksum: str = Field(default="", alias="seal")

    @property
    def passes(self) -> dict[PassName, PassResult]:
        """The passes that have run."""
        passes: dict[PassName, PassResult] = {}
        if self.research:
            passes["research"] = self.research
        if self.verification:
            passes["verification"] = self.verification
        return passes

    @property
    def pass_evidence(self) -> list[EvidenceItem]:
        return [item for result in self.passes.values() for item in result.evidence]

    @property
    def all_evidence(self) -> list[EvidenceItem]:
        """The evidence of the passes, the editors' attachments, and last the log of a response."""
        items = [*self.pass_evidence, *self.attachments]
        if self.response:
            items.append(self.response.log)
        return items

    @property
    def decision(self) -> Literal["unreviewed", "approved", "rejected"]:
        return self.review.decision if self.review else "unreviewed"

    @property
    def rejection(self) -> Review | None:
        """The review, if it rejects the claim. New evidence ends an approval, but not a rejection."""
        return self.review if self.decision == "rejected" else None

    @property
    def unsupported_elements(self) -> list[Element]:
        return sorted({element for result in self.passes.values() for element in result.unsupported})

    @property
    def has_failed_pass(self) -> bool:
        return any(result.failed for result in self.passes.values())

    @property
    def is_single_pass(self) -> bool:
        """Whether only the local model has judged it."""
        return self.research is not None and self.research.local

    @property
    def is_judged_by_code(self) -> bool:
        return any(result.code for result in self.passes.values())


class Correction(_Record):
    """Links a claim that was edited out of a page to the claims that replaced it, by their ids."""

    on: str
    by: str
    old: str
    new: tuple[str, ...]
    note: str
    shown: bool = False


class LedgerFile(_Record):
    """The stored claims of one page.

    Attributes:
        history: The reviewed records that newer ones have replaced.
        searched: A fingerprint of each statement that was searched for claims, with how many it then had.
            Those under `code` were also searched for claims about the code. Those under `local` are
            ignored, since the local model cannot find claims.
    """

    format: int
    claims: tuple[Claim, ...] = ()
    corrections: tuple[Correction, ...] = ()
    history: tuple[Claim, ...] = ()
    searched: dict[SearchKind, dict[str, int]] = Field(default={}, alias="read")
