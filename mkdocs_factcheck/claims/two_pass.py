"""A verification by Claude: find the claims, run both passes, and save each batch as it ends."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import ceil

from ..errors import SourceError
from ..judges.claim_finding import Excerpt, Found, extract
from ..judges.passes import CALLS_PER_PASS, Question, Reply, run_pass
from ..judges.terms import PassName
from ..wording import counted
from .briefing import Briefing
from .grounding import alteration, refutation
from .ledger import Ledger
from .quotes import Examiner, Sources, published_url
from .records import PASSES, Claim, stamp
from .schedule import BATCH, Job, Schedule, batched
from .sheet import Sheet
from .statements import Statement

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


@dataclass(frozen=True, slots=True)
class Plan:
    """Until the `sentences` are read, `claims` counts one for each of them."""

    sentences: int
    claims: int
    calls: int

    def __str__(self) -> str:
        claims, calls = counted(self.claims, "claim"), counted(self.calls, "call")
        if not self.sentences:
            return f"{claims} in {calls}"
        return f"{counted(self.sentences, 'sentence')} to read, and about {claims} in {calls}"


@dataclass
class TwoPassRun:
    """`failures` has a message for each cause, and `dropped` the claims that were not in the text."""

    ledger: Ledger
    sheets: Sequence[Sheet]
    refresh: bool
    schedule: Schedule
    failures: dict[str, str] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._project = self.ledger.project
        self._chunks = [
            _Chunk(sheet, statements)
            for sheet in self.sheets
            for statements in batched(self._unread(sheet), _SENTENCES_PER_CALL)
        ]

    def _unread(self, sheet: Sheet) -> list[Statement]:
        return [
            statement
            for statement in sheet.checkable
            if self.refresh
            or not sheet.was_read(statement, "claude")
            or any(alteration(claim) for claim in sheet.claims_of(statement))
        ]

    def plan(self) -> Plan:
        unread = {statement for chunk in self._chunks for statement in chunk.statements}
        cases = [case for case in self._cases() if case.statement not in unread]
        claims = len(cases) + sum(not statement.is_heading for statement in unread)
        batches = ceil(claims / BATCH) * len(PASSES) * CALLS_PER_PASS
        calls = batches if unread else sum(map(_calls_for, batched(cases, BATCH)))
        return Plan(len(unread), claims, len(self._chunks) + calls)

    def find_claims(self) -> None:
        for sheet in self.sheets if self.refresh else ():  # Noted first, so that a later run can finish it.
            for claim in sheet.live():
                if not alteration(claim):
                    sheet.revise(claim, due=True)
            self.ledger.save(sheet)
        chunks, self._chunks = self._chunks, []
        jobs = (Job(1, [partial(self._extract, chunk)], partial(self._file, chunk)) for chunk in chunks)
        self.schedule.run(jobs, len(chunks), "Finding claims")

    def judge_claims(self) -> None:
        if not (batches := batched(list(self._cases()), BATCH)):
            return
        briefing = Briefing(self._project, self.sheets)
        self.schedule.run((self._job(batch, briefing) for batch in batches), len(batches), "Judging batches")

    def _extract(self, chunk: _Chunk) -> list[Found] | SourceError:
        title = str(chunk.sheet.page.meta.get("title") or chunk.sheet.page.file.name)
        excerpts = list(_excerpts(chunk))
        try:
            try:
                return extract(self._project.claude, title, excerpts)
            except SourceError:
                return extract(self._project.claude, title, excerpts)
        except SourceError as error:
            return error

    def _file(self, chunk: _Chunk, found: list[Found] | SourceError) -> SourceError | None:
        sheet = chunk.sheet
        if isinstance(found, SourceError):
            self._fail(chunk.statements[0], found)
            return found
        located: dict[Statement, dict[str, Found]] = {statement: {} for statement in chunk.statements}
        for each in found:
            if place := _locate(each, chunk.statements):
                located[place[0]].setdefault(place[1], each)
            else:
                self.dropped.append(each.text)
        for statement, claims in located.items():
            self._replace_claims(sheet, statement, claims)
            sheet.mark_read(statement, "claude")
        self.ledger.save_batch([sheet])
        return None

    def _fail(self, statement: Statement, cause: object) -> None:
        self.failures.setdefault(
            str(cause), f"{statement.span}: this was the first to get no verdict because {cause}"
        )

    def _replace_claims(self, sheet: Sheet, statement: Statement, found: dict[str, Found]) -> None:
        """A known claim keeps its verdict until it has a new one, so that stopping here loses nothing."""
        now = stamp(self._project.now)
        for claim in sheet.claims_of(statement):
            has_stakes = claim.found_by == "editor" or claim.review or claim.attachments or claim.response
            if alteration(claim) or not (claim.text in found or has_stakes or refutation(claim)):
                sheet.drop(claim)
                continue
            again = found.pop(claim.text, None)
            described = again.model_dump(include={"category", "context"}) if again else {}
            speaker = claim.speaker or (again.speaker.strip() if again else "")
            sheet.revise(claim, **described, speaker=speaker)
        for text, each in found.items():
            described = each.model_dump(include={"category", "context"})
            sheet.add(
                statement, text, **described, speaker=each.speaker.strip(), found_by="claude", changed_at=now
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

    def _job(self, batch: Sequence[_Case], briefing: Briefing) -> Job:
        asked = {
            name: {
                index: briefing.question(name, case.sheet, case.statement, case.claim)
                for index, case in enumerate(batch)
                if name in case.passes
            }
            for name in PASSES
        }
        work = [partial(run_pass, self._project.claude, name, list(asked[name].values())) for name in PASSES]
        return Job(_calls_for(batch), work, partial(self._record, batch, briefing, asked))

    def _record(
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
        for index, case in enumerate(batch):
            own_url = published_url(self._project, case.sheet.page.file)
            passes = {
                name: examiner.examine(name, outcomes[name][index], own_url, private[name]).model_copy(
                    update={"cited": case.statement.links}
                )
                for name in case.passes
            }
            failed = [name for name, each in passes.items() if each.failed]
            if len(failed) == len(passes) or any(_has_refuted(case.claim, name) for name in failed):
                self._fail(case.statement, outcomes[failed[0]][index])
                if case.claim.passes:  # An outage takes no earlier verdict away.
                    continue
            now = stamp(self._project.now)
            case.sheet.revise(case.claim, **passes, review=case.claim.rejection, due=False, changed_at=now)
        self.ledger.save_batch(case.sheet for case in batch)
        errors = (reply for each in replies for reply in each if isinstance(reply, SourceError))
        return None if answers else next(errors)


def _has_refuted(claim: Claim, name: PassName) -> bool:
    return name in claim.passes and claim.passes[name].verdict == "refuted"


def _calls_for(batch: Iterable[_Case]) -> int:
    return CALLS_PER_PASS * len({name for case in batch for name in case.passes})


def _excerpts(chunk: _Chunk) -> Iterator[Excerpt]:
    previous = None
    for number, statement in enumerate(chunk.statements, 1):
        before = chunk.sheet.before(statement)
        leaned_on = statement.header or (before.text if before and before is not previous else "")
        yield Excerpt(number, chunk.sheet.section_of(statement), leaned_on, statement.text)
        previous = statement


def _locate(found: Found, statements: Sequence[Statement]) -> tuple[Statement, str] | None:
    """The statement that has the claim, and the claim in the page's own spelling."""
    named = statements[found.number - 1 : found.number] if found.number > 0 else ()
    for statement in (*named, *statements):
        if text := statement.spelling_of(found.text):
            return statement, text
    return None
