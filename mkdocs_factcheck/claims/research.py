"""The interface between a verification and the place where its passes look for evidence."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.records import Claim, PassResult
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.llm.passes import ClaimQuestion, PassOutcome, PassRunner
from mkdocs_factcheck.llm.terms import PassName


@dataclass(frozen=True, slots=True, eq=False)
class ClaimToJudge:
    page_claims: PageClaims
    statement: Statement
    claim: Claim

    def bare_question(self) -> ClaimQuestion:
        """Return the question for a pass, without any starting material such as links or code."""
        claim = self.claim
        return ClaimQuestion(
            claim=claim.text,
            sentence=claim.sentence if claim.sentence != claim.text else "",
            section=self.page_claims.sendable_section(self.statement),
            context=claim.context,
            speaker=claim.speaker,
        )


class Research(Protocol):
    """Where the passes look for evidence: the web or the repository.

    Attributes:
        about_code: Whether it is the repository.
        calls_per_pass: How many calls one pass on one batch is expected to take.
    """

    about_code: bool
    calls_per_pass: int

    def statements_to_verify(self, page_claims: PageClaims) -> list[Statement]:
        """Return the statements of a page that this run is about."""

    def needs_new_verdict(self, statement: Statement, claim: Claim) -> bool:
        """Whether something that may affect the verdict has changed since the claim was judged."""

    def question(self, name: PassName, target: ClaimToJudge) -> ClaimQuestion:
        """Return the question for a pass, with the material that it starts from."""

    def pass_runner(self, name: PassName) -> PassRunner:
        """Return the pass with its instructions and tools."""

    def prefetch(self, outcomes: Iterable[PassOutcome]) -> None:
        """Start to load the sources that a batch's answers quote."""

    def pass_result(
        self, name: PassName, target: ClaimToJudge, outcome: PassOutcome, *, saw_private_files: bool
    ) -> PassResult:
        """Look up the quotes of an answer, and return what can be stored."""
