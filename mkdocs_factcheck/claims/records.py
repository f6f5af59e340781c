"""What the ledger remembers. These classes are its file format."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from mkdocs_factcheck.llm.terms import Category, Confidence, Element, PassName, PassVerdict, Role, Stance

FORMAT = 1

Verdict = Literal["verified", "refuted", "disputed", "uncertain"]
SiftVerdict = Literal["verified", "partially_verified", "unverified", "contradicted", "mischaracterized"]
SupportType = Literal["direct", "indirect", "inferred", "contradicted", "insufficient"]
Decision = Literal["approved", "rejected"]
ResponseOutcome = Literal["awaited", "answered", "silence"]

FALSE: tuple[SiftVerdict, ...] = ("contradicted", "mischaracterized")
PASSES: tuple[PassName, ...] = ("research", "verification")


def stamp(time: datetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Copy(Record):
    """The saved bytes of a source."""

    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    suffix: Annotated[str, Field(pattern=r"^\.[a-z0-9]{1,8}$")]
    content_type: str
    accessed_at: str

    @property
    def name(self) -> str:
        return self.sha256 + self.suffix


class Credentials(Record):
    """What a C2PA manifest says. Only `trusted` vouches for the signer's name."""

    status: Literal["absent", "valid", "trusted", "invalid"]
    signer: str = ""
    ai_use: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.status == "absent":
            return "absent, which proves nothing"
        unvouched = " (a name that no trusted certificate vouches for)" if self.status != "trusted" else ""
        parts = [self.status, *([f"signed by {self.signer}{unvouched}"] if self.signer else [])]
        return "; ".join([*parts, *(f"declares AI use: {use}" for use in self.ai_use), *self.problems])


class Exhibit(Record):
    """One piece of evidence. The quote of a `quote` was found in the saved copy; the others describe it."""

    kind: Literal["quote", "image", "detector", "response"] = "quote"
    url: str
    quote: str
    relevance: str = ""
    stance: Stance
    role: Role
    saved: Copy
    private: bool = False
    credentials: Credentials | None = None
    added_by: str = ""


class Lead(Record):
    """A source that a pass named, and why it is no evidence."""

    url: str
    problem: str


class Pass(Record):
    """One judge's view of a claim, after its evidence was checked."""

    model: str
    verdict: PassVerdict
    confidence: Confidence = "low"
    reasoning: str
    evidence: tuple[Exhibit, ...] = ()
    leads: tuple[Lead, ...] = ()
    support: Literal["direct", "indirect", "inferred"] = "indirect"
    elements: tuple[Element, ...] = ()
    unsupported: tuple[Element, ...] = ()
    assumptions: tuple[str, ...] = ()
    risk: str = ""
    searched_against: bool = False
    failed: bool = False
    local: bool = False
    # The links that the judge had to go by.
    cited: tuple[str, ...] = ()
    # Whether it read `evidence` files, which its reasoning may then give away.
    private: bool = False


class Grounding(Record):
    support_type: SupportType
    source_role: Role
    claim_elements_checked: tuple[Element, ...]
    missing_assumptions: tuple[str, ...]
    confidence_cap: Confidence
    misgrounding_risk: str
    assessment: str


class Rating(Record):
    """A claim's SIFT verdict."""

    verdict: SiftVerdict
    confidence: Confidence
    grounding: Grounding


class Score(Record):
    """As much of a rating as the ledger keeps. The rest is derived when it is needed."""

    verdict: SiftVerdict
    confidence: Confidence
    confidence_cap: Confidence


class Review(Record):
    decision: Decision
    by: str
    at: str
    note: str = ""


class Response(Record):
    """The offer of a response to whoever made a statement, and what came of it."""

    to: str
    offered_on: str
    outcome: ResponseOutcome
    log: Exhibit


class Claim(Record):
    """`text` is the claim, verbatim, and `sentence` the wording that it is tied to.

    `verdict` and `sift` follow from the rest, and are stored for readers and for speed. `due` asks for
    new passes. `seal` is a checksum that gives away edits by hand.
    """

    id: Annotated[str, Field(pattern=r"^[0-9a-f]{10}$")]
    text: str
    sentence: str
    section: str = ""
    category: Category
    context: str = ""
    speaker: str = ""
    found_by: Literal["claude", "local", "editor"]
    verdict: Verdict | None = None
    sift: Score | None = None
    research: Pass | None = None
    verification: Pass | None = None
    attachments: tuple[Exhibit, ...] = ()
    response: Response | None = None
    review: Review | None = None
    changed_at: str = ""
    due: bool = False
    seal: str = ""

    @property
    def passes(self) -> dict[PassName, Pass]:
        return {name: each for name in PASSES if (each := getattr(self, name))}

    @property
    def exhibits(self) -> list[Exhibit]:
        return [
            *(self.research.evidence if self.research else ()),
            *(self.verification.evidence if self.verification else ()),
            *self.attachments,
            *((self.response.log,) if self.response else ()),
        ]

    @property
    def decision(self) -> Literal["unreviewed", "approved", "rejected"]:
        return self.review.decision if self.review else "unreviewed"

    @property
    def rejection(self) -> Review | None:
        """What is left of a review after new evidence: an approval lapses, and a rejection stands."""
        return self.review if self.decision == "rejected" else None

    @property
    def unsupported(self) -> list[Element]:
        return sorted({element for each in self.passes.values() for element in each.unsupported})

    @property
    def has_failed_pass(self) -> bool:
        return any(each.failed for each in self.passes.values())

    @property
    def is_single_pass(self) -> bool:
        return self.research is not None and self.research.local


class Correction(Record):
    """`old` and `new` are the ids of claims."""

    on: str
    by: str
    old: str
    new: tuple[str, ...]
    note: str
    shown: bool = False


class Stored(Record):
    """One page's file.

    `read` has a fingerprint of each sentence that Claude has searched, and how many claims it then had. Files
    may also have such marks of the local judge, which count for nothing: it cannot search for claims.
    `history` has the reviewed records that newer ones have replaced.
    """

    format: int
    claims: tuple[Claim, ...] = ()
    corrections: tuple[Correction, ...] = ()
    history: tuple[Claim, ...] = ()
    read: dict[Literal["claude", "local"], dict[str, int]] = {}
