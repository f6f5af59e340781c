"""A verification on this machine: a local model compares each statement with the pages that it cites."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, partial

from mkdocs_factcheck.claims.integrity import is_edited_by_hand
from mkdocs_factcheck.claims.jobs import CLAIMS_PER_BATCH, ShowProgress, batched
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.page_selection import files_needing_sign_off
from mkdocs_factcheck.claims.quoted_sources import QuotedSource, SourceOpener
from mkdocs_factcheck.claims.records import Claim, EvidenceItem, Lead, PassResult, timestamp
from mkdocs_factcheck.claims.research import ClaimToJudge
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.local.judge import LocalJudge
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.values import find_values

# Sentences that only point elsewhere, such as "See the guide", make no claim.
_POINTER = re.compile(
    r"\W*(?:please )?(?:see|read|visit|refer to|check out|learn more|for (?:more|details|further)|click)\b",
    re.IGNORECASE,
)
_MIN_SENTENCE_BYTES = 15
# Shorter text with no full stop is taken to be a link's label.
_MIN_PHRASE_BYTES = 40
_RISK = "A small model compared the wording; it did not weigh the source."


class SinglePassRun:
    """One `verify --judge local`. It skips whatever Claude has searched or judged."""

    def __init__(self, ledger: Ledger, pages: Sequence[PageClaims], model: str, *, refresh: bool) -> None:
        self._ledger = ledger
        self._model = model
        self._refresh = refresh
        self._now = timestamp(ledger.project.now)
        self._sign_off_files = files_needing_sign_off(ledger.project, [claims.page for claims in pages])
        for page_claims in pages:  # Only to count them: nothing is saved before the user agrees.
            self._add_claims(page_claims)
        self._due_by_page = {page_claims: self._due_claims(page_claims) for page_claims in pages}
        self.claims_due = sum(len(targets) for targets in self._due_by_page.values())

    def judge_claims(self, show_progress: ShowProgress) -> None:
        """Judge the claims that are due, and save each batch as it ends."""
        done = 0
        for page_claims, targets in self._due_by_page.items():
            with self._ledger.editing(page_claims):
                self._add_claims(page_claims)
            for batch in batched(targets, CLAIMS_PER_BATCH):
                sources = SourceOpener(self._ledger.project)
                sources.prefetch(url for target in batch for url in target.statement.urls)
                results = {}
                for target in batch:
                    show_progress(done, self.claims_due, "Judging claims")
                    results[target] = self._judge_claim(target, sources)
                    done += 1
                self._ledger.submit(page_claims, partial(self._store_results, results))
        show_progress(done, self.claims_due, "Judging claims")

    def _add_claims(self, page_claims: PageClaims) -> None:
        """Make a claim of each statement that cites a page.

        This model cannot distinguish a claim from an opinion. So where all claims must be signed off, every
        statement becomes one, for the editor to decide.
        """
        for statement in page_claims.checkable_prose:
            for claim in page_claims.claims_of(statement):
                if claim.is_single_pass and is_edited_by_hand(claim):
                    page_claims.remove(claim)

        needs_sign_off = page_claims.page.file in self._sign_off_files
        footnote_offsets = _offsets_in_footnotes(page_claims.page)
        for statement in page_claims.unsearched_prose():
            is_footnote = statement.block.prose_start in footnote_offsets
            if needs_sign_off or (statement.urls and not is_footnote and _asserts_something(statement)):
                category = "quantitative" if any(find_values(statement.text)) else "citation"
                page_claims.add(
                    statement, statement.text, category=category, found_by="local", changed_at=self._now
                )

    def _due_claims(self, page_claims: PageClaims) -> list[ClaimToJudge]:
        targets = []
        for statement in page_claims.checkable_prose:
            for claim in page_claims.claims_of(statement):
                if self._is_due(statement, claim):
                    targets.append(ClaimToJudge(page_claims, statement, claim))
        return targets

    def _is_due(self, statement: Statement, claim: Claim) -> bool:
        if is_edited_by_hand(claim):
            return False
        earlier = claim.research
        if earlier is None or not earlier.local:
            return not claim.passes and not claim.review
        has_other_links = earlier.cited_urls != statement.redacted_urls
        has_altered_copy = self._ledger.archive.find_copy(claim, "altered") is not None
        return self._refresh or earlier.failed or has_other_links or has_altered_copy

    def _store_results(self, results: Mapping[ClaimToJudge, PassResult]) -> None:
        for target, result in results.items():
            claim = target.page_claims.latest_record(target.claim)
            if claim is None or claim.passes != target.claim.passes:  # Another command got there first.
                continue
            if result.failed and claim.passes:  # An outage never removes an earlier verdict.
                continue
            target.page_claims.update(claim, research=result, review=claim.rejection, changed_at=self._now)

    def _judge_claim(self, target: ClaimToJudge, sources: SourceOpener) -> PassResult:
        """Compare the claim with each cited page, until one supports it."""
        statement = target.statement
        result = partial(PassResult, model=self._model, local=True, cited=statement.redacted_urls)
        if not statement.urls:
            return result(verdict="uncertain", reasoning="the sentence cites no page")

        judge = self._judge  # A model that cannot be loaded ends the run.
        reasons: list[str] = []
        leads: list[Lead] = []
        for url in statement.urls:
            try:
                source = sources.open(url, statement.page.file)
                judgement = judge.judge(target.claim.text, source.text, context=_context_of(target))
            except SourceError as error:
                leads.append(Lead(url=redact_url(url), problem=str(error)))
                continue
            evidence = self._save_quotes(source, judgement.quotes) if judgement.supported else ()
            if evidence:
                return result(verdict="verified", reasoning=judgement.reason, evidence=evidence, risk=_RISK)
            reasons.append(f"{redact_url(url)}: {judgement.reason}")

        problems = [f"{lead.url}: {lead.problem}" for lead in leads]
        reasoning = "; ".join(reasons + problems)
        return result(verdict="uncertain", reasoning=reasoning, leads=tuple(leads), failed=not reasons)

    def _save_quotes(self, source: QuotedSource, quotes: Sequence[str]) -> tuple[EvidenceItem, ...]:
        save = partial(source.save_as_evidence, self._ledger.archive, stance="supports", role="secondary")
        return tuple(save(quote=" ".join(quote.split())) for quote in quotes if quote in source.text)

    @cached_property
    def _judge(self) -> LocalJudge:
        """The local model, loaded on first use because that takes seconds."""
        return LocalJudge(self._model)


def _offsets_in_footnotes(page: Page) -> set[int]:
    """Return the offsets in the prose that are within the text of a footnote."""
    offsets: set[int] = set()
    for footnote in page.footnotes.values():
        offsets.update(range(footnote.prose_start, footnote.prose_end))
    return offsets


def _context_of(target: ClaimToJudge) -> str:
    """Return the section, with the table's header or the sentence before."""
    statement = target.statement
    before = target.page_claims.prose_before(statement)
    lead_in = statement.header or (before.text if before else "")
    return f"{statement.section} {lead_in}".strip()


def _asserts_something(statement: Statement) -> bool:
    """Whether the statement is more than a pointer to a page, or the label of a link."""
    text = statement.plain_text
    is_sentence_or_row = bool(statement.header) or text.endswith((".", "!", "。"))
    min_bytes = _MIN_SENTENCE_BYTES if is_sentence_or_row else _MIN_PHRASE_BYTES
    return len(text.encode()) >= min_bytes and not _POINTER.match(text)
