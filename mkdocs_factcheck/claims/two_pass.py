"""A verification by Claude: find the claims, run both passes, and save each batch as it ends."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import ceil

from mkdocs_factcheck.claims.briefing import Briefing
from mkdocs_factcheck.claims.examiner import Examiner
from mkdocs_factcheck.claims.grounding import refutation
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.listing import Listing, enter_claims, list_claims
from mkdocs_factcheck.claims.quotes import Sources
from mkdocs_factcheck.claims.records import PASSES, Claim, Pass, stamp
from mkdocs_factcheck.claims.schedule import BATCH, Job, Schedule, batched
from mkdocs_factcheck.claims.seal import alteration
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.passes import CALLS_PER_PASS, Question, Reply, run_pass
from mkdocs_factcheck.llm.terms import PassName
from mkdocs_factcheck.wording import pluralize

_SENTENCES_PER_CALL = 40


@dataclass(frozen=True, slots=True)
class _Chunk:
    sheet: Sheet
    statements: Sequence[Statement]


@dataclass(frozen=True, slots=True)
class _Case:
    sheet: Sheet
    statement: Statement
    claim: Claim
    passes: tuple[PassName, ...]


_Verdict = tuple[_Case, dict[PassName, Pass]]


@dataclass(frozen=True, slots=True)
class Estimate:
    """Until the `sentences` are read, `claims` counts one for each of them."""

    sentences: int
    claims: int
    calls: int

    def __str__(self) -> str:
        claims, calls = pluralize(self.claims, "claim"), pluralize(self.calls, "call")
        if not self.sentences:
            return f"{claims} in {calls}"
        return f"{pluralize(self.sentences, 'sentence')} to read, and about {claims} in {calls}"


@dataclass
class TwoPassRun:
    """`failures` has a message for each cause, and `reworded` the claims that were not in the text."""

    ledger: Ledger
    sheets: Sequence[Sheet]
    refresh: bool
    schedule: Schedule
    failures: dict[str, str] = field(default_factory=dict)
    reworded: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._project = self.ledger.project
        self._chunks = [
            _Chunk(sheet, statements)
            for sheet in self.sheets
            for statements in batched(self._to_read(sheet, sheet.checkable), _SENTENCES_PER_CALL)
        ]

    def _to_read(self, sheet: Sheet, statements: Iterable[Statement]) -> list[Statement]:
        return [
            each
            for each in statements
            if self.refresh or not sheet.was_read(each) or any(map(alteration, sheet.claims_of(each)))
        ]

    def estimate(self) -> Estimate:
        unread = {statement for chunk in self._chunks for statement in chunk.statements}
        cases = [case for case in self._cases() if case.statement not in unread]
        claims = len(cases) + sum(not statement.is_heading for statement in unread)
        batches = ceil(claims / BATCH) * len(PASSES) * CALLS_PER_PASS
        calls = batches if unread else sum(map(_calls_for, batched(cases, BATCH)))
        return Estimate(len(unread), claims, len(self._chunks) + calls)

    def find_claims(self) -> None:
        for sheet in self.sheets if self.refresh else ():  # Noted first, so that a later run can finish it.
            with self.ledger.editing(sheet):
                for claim in sheet.live():
                    if not alteration(claim):
                        sheet.revise(claim, due=True)
        chunks, self._chunks = self._chunks, []
        self.schedule.run(map(self._listing_job, chunks), len(chunks), "Finding claims")
        self.ledger.flush()

    def judge_claims(self) -> None:
        if not (batches := batched(list(self._cases()), BATCH)):
            return
        briefing = Briefing(self._project, self.sheets)
        self.schedule.run(
            (self._judging_job(batch, briefing) for batch in batches), len(batches), "Judging batches"
        )

    def _listing_job(self, chunk: _Chunk) -> Job:
        work = partial(list_claims, self._project.claude, chunk.sheet, chunk.statements)
        return Job(1, [work], partial(self._take_listing, chunk))

    def _take_listing(self, chunk: _Chunk, listing: Listing | SourceError) -> SourceError | None:
        if isinstance(listing, SourceError):
            self._fail(chunk.statements[0], listing)
            return listing
        self.reworded += listing.reworded
        self.ledger.submit(chunk.sheet, partial(self._save_listing, chunk.sheet, listing))
        return None

    def _save_listing(self, sheet: Sheet, listing: Listing) -> None:
        for statement in self._to_read(sheet, listing.claims):  # Another run may have been quicker.
            enter_claims(sheet, statement, listing.claims[statement], stamp(self._project.now))

    def _fail(self, statement: Statement, cause: object) -> None:
        self.failures.setdefault(
            str(cause), f"{statement.span}: this was the first to get no verdict because {cause}"
        )

    def _cases(self) -> Iterator[_Case]:
        for sheet in self.sheets:
            checkable = {statement.text for statement in sheet.checkable}
            for statement, claim in sheet.first_places():
                if statement.text in checkable and (passes := self._passes_due(statement, claim)):
                    yield _Case(sheet, statement, claim, passes)

    def _passes_due(self, statement: Statement, claim: Claim) -> tuple[PassName, ...]:
        if alteration(claim):  # Storing it again would put a new seal on the edit.
            return ()
        if claim.due or claim.is_single_pass or not (claim.passes or claim.review):
            return PASSES
        is_open = not claim.review and claim.verdict in ("uncertain", "disputed")
        if is_open and any(set(statement.links) - set(each.cited) for each in claim.passes.values()):
            return PASSES
        state = self.ledger.archive.state
        return tuple(
            name
            for name, each in claim.passes.items()
            if each.failed or any(state(exhibit.saved) == "altered" for exhibit in each.evidence)
        )

    def _judging_job(self, batch: Sequence[_Case], briefing: Briefing) -> Job:
        asked = {
            name: {
                index: briefing.question(name, case.sheet, case.statement, case.claim)
                for index, case in enumerate(batch)
                if name in case.passes
            }
            for name in PASSES
        }
        work = [partial(run_pass, self._project.claude, name, list(asked[name].values())) for name in PASSES]
        return Job(_calls_for(batch), work, partial(self._take_replies, batch, briefing, asked))

    def _take_replies(
        self,
        batch: Sequence[_Case],
        briefing: Briefing,
        asked: dict[PassName, dict[int, Question]],
        *replies: list[Reply | SourceError],
    ) -> SourceError | None:
        outcomes = {
            name: dict(zip(asked[name], each, strict=True))
            for name, each in zip(PASSES, replies, strict=True)
        }
        answers = [reply.answer for each in replies for reply in each if isinstance(reply, Reply)]
        sources = Sources(self._project, briefing.files)
        sources.prefetch(citation.url for answer in answers for citation in answer.evidence)
        examiner = Examiner(sources, self.ledger.archive, self._project.options.model)
        private = {name: any(question.files for question in asked[name].values()) for name in PASSES}
        verdicts: defaultdict[Sheet, list[_Verdict]] = defaultdict(list)
        for index, case in enumerate(batch):
            page = case.sheet.page.file
            passes = {
                name: examiner.examine(name, outcomes[name][index], page, private[name]).model_copy(
                    update={"cited": case.statement.links}
                )
                for name in case.passes
            }
            failed = [name for name, each in passes.items() if each.failed]
            if len(failed) == len(passes) or any(_has_refuted(case.claim, name) for name in failed):
                self._fail(case.statement, outcomes[failed[0]][index])
                if case.claim.passes:  # An outage takes no earlier verdict away.
                    continue
            verdicts[case.sheet].append((case, passes))
        for sheet, judged in verdicts.items():
            self.ledger.submit(sheet, partial(self._save_verdicts, judged))
        errors = (reply for each in replies for reply in each if isinstance(reply, SourceError))
        return None if answers else next(errors)

    def _save_verdicts(self, verdicts: Iterable[_Verdict]) -> None:
        for case, passes in verdicts:
            if (claim := case.sheet.current(case.claim)) is None:
                self.schedule.stopped = f"claim {case.claim.id} was deleted or edited while this command ran"
            elif not _is_forestalled(case, claim, passes.values()):
                now = stamp(self._project.now)
                case.sheet.revise(claim, **passes, review=claim.rejection, due=False, changed_at=now)


def _is_forestalled(case: _Case, latest: Claim, passes: Iterable[Pass]) -> bool:
    """Whether another run has judged the claim meanwhile. Its verdict stands, unless ours alone refutes."""
    if latest.passes == case.claim.passes or latest.is_single_pass:
        return False
    if refutation(latest):
        return True
    return not latest.has_failed_pass and not any(each.verdict == "refuted" for each in passes)


def _has_refuted(claim: Claim, name: PassName) -> bool:
    return name in claim.passes and claim.passes[name].verdict == "refuted"


def _calls_for(batch: Iterable[_Case]) -> int:
    return CALLS_PER_PASS * len({name for case in batch for name in case.passes})
