"""A verification on this machine: each sentence is held against the pages that it cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..errors import SourceError
from ..judges.local import LocalJudge
from ..sources.addresses import shown
from ..values import find_values
from .grounding import alteration
from .ledger import Ledger
from .quotes import Sources
from .records import Claim, Exhibit, Lead, Pass, stamp
from .schedule import BATCH, Progress, batched
from .scope import needing_sign_off
from .sheet import Sheet
from .statements import Statement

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
        self.cases = [case for sheet in sheets for case in self._cases(sheet)]

    def _cases(self, sheet: Sheet) -> Iterator[_Case]:
        # This judge cannot tell a claim from an opinion, so where all must be signed off, the editor has to.
        takes_all = sheet.page.file in self._signed_off
        in_notes = {at for note in sheet.page.footnotes.values() for at in range(note.first, note.last)}
        for statement in sheet.checkable:
            for claim in sheet.claims_of(statement):
                if claim.is_single_pass and alteration(claim):
                    sheet.drop(claim)
            is_new = not sheet.was_read(statement, "claude") and not any(
                claim.text == statement.text for claim in sheet.claims_of(statement)
            )
            is_cited = statement.urls and statement.parts[0].first not in in_notes and _asserts(statement)
            has_value = any(find_values(statement.text))
            if is_new and (is_cited or (takes_all and (has_value or not statement.is_heading))):
                category = "quantitative" if has_value else "citation"
                sheet.add(
                    statement, statement.text, category=category, found_by="local", changed_at=self._now
                )
            if takes_all:
                sheet.mark_read(statement, "local")
            due = (claim for claim in sheet.claims_of(statement) if self._is_due(statement, claim))
            yield from (_Case(sheet, statement, claim) for claim in due)

    def _is_due(self, statement: Statement, claim: Claim) -> bool:
        if alteration(claim):
            return False
        if not (claim.research and claim.research.local):
            return not claim.passes and not claim.review
        is_stale = claim.research.failed or claim.research.cited != statement.links
        return self._refresh or is_stale or bool(self._ledger.archive.copies(claim, "altered"))

    def judge_claims(self, progress: Progress) -> None:
        # The model takes seconds to load, and is not needed where there is nothing to read.
        judge = LocalJudge(self._model) if any(case.statement.urls for case in self.cases) else None
        done = 0
        for batch in batched(self.cases, BATCH):
            sources = Sources(self._ledger.project)
            sources.prefetch(url for case in batch for url in case.statement.urls)
            for case in batch:
                progress(done, len(self.cases), "Judging claims")
                judged = self._judge(judge, sources, case)
                if not (judged.failed and case.claim.passes):  # An outage takes no earlier verdict away.
                    case.sheet.revise(
                        case.claim, research=judged, review=case.claim.rejection, changed_at=self._now
                    )
                done += 1
            self._ledger.save_batch(case.sheet for case in batch)
        progress(done, done, "Judging claims")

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
                leads.append(Lead(url=shown(url), problem=str(error)))
                continue
            if evidence:
                risk = "A small model compared the wording; it did not weigh the source."
                found = {"verdict": "verified", "reasoning": reason, "evidence": evidence, "risk": risk}
                return outcome.model_copy(update=found)
            reasons.append(f"{shown(url)}: {reason}")
        reasoning = "; ".join([*reasons, *(f"{lead.url}: {lead.problem}" for lead in leads)])
        return outcome.model_copy(
            update={"reasoning": reasoning, "leads": tuple(leads), "failed": not reasons}
        )

    def _hold(
        self, judge: LocalJudge, sources: Sources, url: str, case: _Case
    ) -> tuple[tuple[Exhibit, ...], str]:
        source, statement = sources.open(url), case.statement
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
    return len(statement.text.encode()) >= (_LONGEST_LABEL if is_label else _SHORTEST) and not _POINTER.match(
        statement.text
    )
