"""A verification by Claude: find the claims, run both passes, and save each batch as it ends."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

from mkdocs_factcheck.claims.claim_search import ClaimSearchResult, search_for_claims, store_found_claims
from mkdocs_factcheck.claims.due_passes import due_passes, is_judged_elsewhere, may_judge
from mkdocs_factcheck.claims.grounding import refuting_evidence
from mkdocs_factcheck.claims.integrity import is_edited_by_hand
from mkdocs_factcheck.claims.jobs import CLAIMS_PER_BATCH, Job, JobRunner, batched
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.records import PASSES, Claim, PassResult, SearchKind, timestamp
from mkdocs_factcheck.claims.research import ClaimToJudge, Research
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.passes import ClaimQuestion, PassOutcome
from mkdocs_factcheck.llm.terms import PassName
from mkdocs_factcheck.wording import pluralize

_STATEMENTS_PER_CALL = 40

# Claims, each with the passes that it needs.
_Batch = Mapping[ClaimToJudge, tuple[PassName, ...]]
_Questions = dict[PassName, dict[ClaimToJudge, ClaimQuestion]]
_Results = dict[PassName, PassResult]


@dataclass(frozen=True, slots=True)
class CostEstimate:
    """The work that a run has left. `claims` assumes one for each of the unsearched `statements`."""

    statements: int
    claims: int
    calls: int

    def __str__(self) -> str:
        cost = f"{pluralize(self.claims, 'claim')} in {pluralize(self.calls, 'call')}"
        if self.statements:
            return f"{pluralize(self.statements, 'sentence')} to read, and about {cost}"
        return cost


class TwoPassRun:
    """One `verify` with Claude.

    Attributes:
        failures: A message for each cause that left a claim without a verdict.
        reworded: The claims that Claude listed in words that the page does not have.
    """

    def __init__(
        self, ledger: Ledger, pages: Sequence[PageClaims], research: Research, jobs: JobRunner, refresh: bool
    ) -> None:
        self.failures: dict[str, str] = {}
        self.reworded: list[str] = []
        self._ledger = ledger
        self._project = ledger.project
        self._research = research
        self._jobs = jobs
        self._refresh = refresh
        self._now = timestamp(ledger.project.now)
        self._statements = {page_claims: research.statements_to_verify(page_claims) for page_claims in pages}
        self._searches: list[tuple[PageClaims, Sequence[Statement]]] = []
        for page_claims, statements in self._statements.items():
            for chunk in batched(self._needing_search(page_claims, statements), _STATEMENTS_PER_CALL):
                self._searches.append((page_claims, chunk))

    def estimate(self) -> CostEstimate:
        """Return the work that is left."""
        unsearched = {statement for _, statements in self._searches for statement in statements}
        due = {target: names for target, names in self._due().items() if target.statement not in unsearched}
        claims = len(due) + sum(not statement.is_heading for statement in unsearched)
        if unsearched:
            calls = ceil(claims / CLAIMS_PER_BATCH) * len(PASSES) * self._research.calls_per_pass
        else:
            calls = sum(self._calls_for(batch) for batch in _split_into_batches(due))
        return CostEstimate(len(unsearched), claims, len(self._searches) + calls)

    def find_claims(self) -> None:
        """Have Claude search the statements that need it, and save their claims."""
        if self._refresh:
            self._mark_all_due()
        searches = self._searches
        self._searches = []
        jobs = (self._search_job(page_claims, statements) for page_claims, statements in searches)
        self._jobs.run(jobs, len(searches), "Finding claims")
        self._ledger.flush()

    def judge_claims(self) -> None:
        """Run the passes that are due, and save each batch as it ends."""
        batches = _split_into_batches(self._due())
        if batches:
            self._jobs.run(map(self._judging_job, batches), len(batches), "Judging batches")

    def _targets(self, page_claims: PageClaims) -> list[ClaimToJudge]:
        """Return the claims of a page that this run is about."""
        texts = {statement.text for statement in self._statements[page_claims]}
        places = [placed for placed in page_claims.first_places() if placed.statement.text in texts]
        return [ClaimToJudge(page_claims, statement, claim) for statement, claim in places]

    def _mark_all_due(self) -> None:
        """Mark the claims as due in the ledger, so that a later run can finish an interrupted refresh."""
        for page_claims in self._statements:
            with self._ledger.editing(page_claims):
                for target in self._targets(page_claims):
                    if may_judge(target.claim, self._research):
                        page_claims.update(target.claim, due=True)

    def _needing_search(self, page_claims: PageClaims, statements: Iterable[Statement]) -> list[Statement]:
        kind: SearchKind = "code" if self._research.about_code else "claude"
        needing = []
        for statement in statements:
            has_edited_claim = any(map(is_edited_by_hand, page_claims.claims_of(statement)))
            if self._refresh or has_edited_claim or not page_claims.was_searched(statement, kind):
                needing.append(statement)
        return needing

    def _search_job(self, page_claims: PageClaims, statements: Sequence[Statement]) -> Job:
        def finish(result: ClaimSearchResult | SourceError) -> SourceError | None:
            if isinstance(result, SourceError):
                self._note_failure(statements[0], result)
                return result
            self.reworded += result.reworded
            self._ledger.submit(page_claims, partial(self._store_claims, page_claims, result))
            return None

        about_code = self._research.about_code
        claude = self._project.claude
        search = partial(search_for_claims, claude, page_claims, statements, about_code=about_code)
        return Job(1, [search], finish)

    def _store_claims(self, page_claims: PageClaims, result: ClaimSearchResult) -> None:
        about_code = self._research.about_code
        for statement in self._needing_search(page_claims, result.claims):  # Another run may have been first.
            found = result.claims[statement]
            store_found_claims(page_claims, statement, found, self._now, about_code=about_code)

    def _due(self) -> _Batch:
        due = {}
        for page_claims in self._statements:
            for target in self._targets(page_claims):
                names = due_passes(target, self._research, self._ledger.archive)
                if names:
                    due[target] = names
        return due

    def _calls_for(self, batch: _Batch) -> int:
        passes = {name for names in batch.values() for name in names}
        return len(passes) * self._research.calls_per_pass

    def _judging_job(self, batch: _Batch) -> Job:
        questions: _Questions = {}
        tasks = []
        for name in PASSES:
            targets = [target for target, names in batch.items() if name in names]
            questions[name] = {target: self._research.question(name, target) for target in targets}
            tasks.append(partial(self._research.pass_runner(name).run, list(questions[name].values())))
        return Job(self._calls_for(batch), tasks, partial(self._finish_batch, questions))

    def _finish_batch(
        self, questions: _Questions, *outcomes_by_pass: list[PassOutcome]
    ) -> SourceError | None:
        """Look up the quotes and save the verdicts. Return the cause if no claim got an answer."""
        all_outcomes = [outcome for outcomes in outcomes_by_pass for outcome in outcomes]
        self._research.prefetch(all_outcomes)

        results: defaultdict[ClaimToJudge, _Results] = defaultdict(dict)
        errors: dict[ClaimToJudge, SourceError] = {}
        for name, outcomes in zip(PASSES, outcomes_by_pass, strict=True):
            saw_files = any(question.files for question in questions[name].values())
            for target, outcome in zip(questions[name], outcomes, strict=True):
                result = self._research.pass_result(name, target, outcome, saw_private_files=saw_files)
                results[target][name] = result
                if isinstance(outcome, SourceError):
                    errors.setdefault(target, outcome)

        to_save: defaultdict[PageClaims, dict[ClaimToJudge, _Results]] = defaultdict(dict)
        for target, passes in results.items():
            if _is_outage(target.claim, passes):
                self._note_failure(target.statement, errors[target])
                if target.claim.passes:  # An outage never removes an earlier verdict.
                    continue
            to_save[target.page_claims][target] = passes
        for page_claims, verdicts in to_save.items():
            self._ledger.submit(page_claims, partial(self._store_verdicts, verdicts))

        if all(isinstance(outcome, SourceError) for outcome in all_outcomes):
            return next(iter(errors.values()))
        return None

    def _store_verdicts(self, verdicts: Mapping[ClaimToJudge, _Results]) -> None:
        for target, passes in verdicts.items():
            claim = target.page_claims.latest_record(target.claim)
            if claim is None:
                reason = f"claim {target.claim.id} was deleted or edited while this command ran"
                self._jobs.stop_reason = reason
            elif not _yields_to_other_run(target.claim, claim, passes):
                self._store_verdict(target.page_claims, claim, passes)

    def _store_verdict(self, page_claims: PageClaims, claim: Claim, passes: _Results) -> None:
        """Store new passes. An empty result from the code never replaces a web verdict, nor the reverse."""
        if is_judged_elsewhere(claim, self._research):
            is_complete = not any(result.failed for result in passes.values())
            claim = page_claims.update(claim, tried_web_and_code=is_complete, due=False)
            found_nothing = all(result.verdict == "uncertain" for result in passes.values())
            # Of two empty results, keep the one from the code, which `--since` can bring up to date.
            if found_nothing and (claim.verdict != "uncertain" or claim.is_judged_by_code):
                return
        page_claims.update(claim, **passes, review=claim.rejection, due=False, changed_at=self._now)

    def _note_failure(self, statement: Statement, cause: SourceError) -> None:
        message = f"{statement.span}: this was the first to get no verdict because {cause}"
        self.failures.setdefault(str(cause), message)


def _split_into_batches(due: _Batch) -> list[_Batch]:
    return [dict(items) for items in batched(list(due.items()), CLAIMS_PER_BATCH)]


def _is_outage(claim: Claim, passes: _Results) -> bool:
    """Whether every pass failed, or one failed that had refuted the claim before."""
    failed = [name for name, result in passes.items() if result.failed]
    refuted_before = [name for name, result in claim.passes.items() if result.verdict == "refuted"]
    return len(failed) == len(passes) or any(name in refuted_before for name in failed)


def _yields_to_other_run(at_start: Claim, latest: Claim, passes: _Results) -> bool:
    """Whether to keep a verdict that another run stored meanwhile.

    That verdict is kept if it refutes the claim, or if it is complete and ours does not refute the claim.
    """
    if latest.passes == at_start.passes or latest.is_single_pass:
        return False
    if refuting_evidence(latest):
        return True
    we_refute = any(result.verdict == "refuted" for result in passes.values())
    return not latest.has_failed_pass and not we_refute
