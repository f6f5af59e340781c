"""A verification on this machine: each sentence is held against the pages that it cites."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.quotes import Sources
from mkdocs_factcheck.claims.records import Claim, Exhibit, Lead, Pass, stamp
from mkdocs_factcheck.claims.schedule import BATCH, Progress, batched
from mkdocs_factcheck.claims.scope import needing_sign_off
from mkdocs_factcheck.claims.seal import alteration
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.local.judge import LocalJudge
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.values import find_values

# These send the reader somewhere, and say nothing themselves.
_POINTER = re.compile(
    r"\W*(?:please )?(?:see|read|visit|refer to|check out|learn more|for (?:more|details|further)|click)\b",
    re.IGNORECASE,
)
_SHORTEST, _LONGEST_LABEL = 15, 40


@dataclass(frozen=True, slots=True)
class _Case:
    sheet: Sheet
    statement: Statement
    claim: Claim


class SinglePassRun:
    """It never touches a verdict of Claude's, nor a sentence that Claude has read."""

    def __init__(self, ledger: Ledger, sheets: Sequence[Sheet], model: str, *, refresh: bool) -> None:
        self._ledger, self._model, self._refresh = ledger, model, refresh
        self._now = stamp(ledger.project.now)
        self._signed_off = needing_sign_off(ledger.project, (sheet.page for sheet in sheets))
        for sheet in sheets:  # Only to count them: nothing is saved before the user agrees.
            self._enter_claims(sheet)
        self._due = {sheet: list(self._cases(sheet)) for sheet in sheets}
        self.cases = [case for cases in self._due.values() for case in cases]

    def _enter_claims(self, sheet: Sheet) -> None:
        # This judge cannot tell a claim from an opinion, so where all must be signed off, the editor has to.
        takes_all = sheet.page.file in self._signed_off
        in_notes = {
            at for note in sheet.page.footnotes.values() for at in range(note.prose_start, note.prose_end)
        }
        for statement in sheet.checkable:
            for claim in sheet.claims_of(statement):
                if claim.is_single_pass and alteration(claim):
                    sheet.drop(claim)
        for statement in sheet.unread():
            is_cited = (
                statement.urls and statement.parts[0].prose_start not in in_notes and _asserts(statement)
            )
            if takes_all or is_cited:
                category = "quantitative" if any(find_values(statement.text)) else "citation"
                sheet.add(
                    statement, statement.text, category=category, found_by="local", changed_at=self._now
                )

    def _cases(self, sheet: Sheet) -> Iterator[_Case]:
        for statement in sheet.checkable:
            due = (claim for claim in sheet.claims_of(statement) if self._is_due(statement, claim))
            yield from (_Case(sheet, statement, claim) for claim in due)

    def _is_due(self, statement: Statement, claim: Claim) -> bool:
        if alteration(claim):
            return False
        if not (claim.research and claim.research.local):
            return not claim.passes and not claim.review
        is_stale = claim.research.failed or claim.research.cited != statement.links
        return self._refresh or is_stale or "altered" in self._ledger.archive.by_state(claim)

    def judge_claims(self, progress: Progress) -> None:
        # The model takes seconds to load, and is not needed where there is nothing to read.
        judge = LocalJudge(self._model) if any(case.statement.urls for case in self.cases) else None
        total, done = len(self.cases), 0
        for sheet, cases in self._due.items():
            with self._ledger.editing(sheet):
                self._enter_claims(sheet)
            for batch in batched(cases, BATCH):
                sources = Sources(self._ledger.project)
                sources.prefetch(url for case in batch for url in case.statement.urls)
                verdicts = []
                for case in batch:
                    progress(done, total, "Judging claims")
                    verdicts.append((case, self._judge(judge, sources, case)))
                    done += 1
                self._ledger.submit(sheet, partial(self._save_verdicts, verdicts))
        progress(total, total, "Judging claims")

    def _save_verdicts(self, verdicts: Iterable[tuple[_Case, Pass]]) -> None:
        for case, judged in verdicts:
            claim = case.sheet.current(case.claim)
            if claim is None or claim.passes != case.claim.passes:  # Another command was quicker.
                continue
            if not (judged.failed and claim.passes):  # An outage takes no earlier verdict away.
                case.sheet.revise(claim, research=judged, review=claim.rejection, changed_at=self._now)

    def _judge(self, judge: LocalJudge | None, sources: Sources, case: _Case) -> Pass:
        statement, leads, reasons = case.statement, [], []
        uncited = "the sentence cites no page"
        outcome = Pass(
            model=self._model, verdict="uncertain", reasoning=uncited, local=True, cited=statement.links
        )
        if judge is None or not statement.urls:
            return outcome
        for url in statement.urls:
            try:
                evidence, reason = self._hold(judge, sources, url, case)
            except SourceError as error:
                leads.append(Lead(url=redact_url(url), problem=str(error)))
                continue
            if evidence:
                risk = "A small model compared the wording; it did not weigh the source."
                found = {"verdict": "verified", "reasoning": reason, "evidence": evidence, "risk": risk}
                return outcome.model_copy(update=found)
            reasons.append(f"{redact_url(url)}: {reason}")
        reasoning = "; ".join([*reasons, *(f"{lead.url}: {lead.problem}" for lead in leads)])
        return outcome.model_copy(
            update={"reasoning": reasoning, "leads": tuple(leads), "failed": not reasons}
        )

    def _hold(
        self, judge: LocalJudge, sources: Sources, url: str, case: _Case
    ) -> tuple[tuple[Exhibit, ...], str]:
        source, statement = sources.open(url, case.sheet.page.file), case.statement
        before = case.sheet.before(statement)
        context = " ".join(
            filter(None, (statement.section, statement.header or (before.text if before else "")))
        )
        judgement = judge.judge(case.claim.text, source.document.text, context=context)
        exhibits = (
            source.exhibit(
                self._ledger.archive, quote=" ".join(quote.split()), stance="supports", role="secondary"
            )
            for quote in judgement.quotes
            if judgement.supported and quote in source.document.text
        )
        return tuple(exhibits), judgement.reason


def _asserts(statement: Statement) -> bool:
    """A few words with no full stop are the label of a link."""
    is_label = not statement.header and not statement.text.endswith((".", "!", "。"))
    is_long_enough = len(statement.text.encode()) >= (_LONGEST_LABEL if is_label else _SHORTEST)
    return is_long_enough and not _POINTER.match(statement.text)
