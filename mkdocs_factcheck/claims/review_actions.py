"""What an editor can do to the ledger. Each action is saved at once, with who did it and when."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from mkdocs_factcheck.claims.credentials import read_image_credentials
from mkdocs_factcheck.claims.integrity import require_undamaged, require_unedited
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.quoted_sources import QuotedSource, SourceOpener, open_file_source
from mkdocs_factcheck.claims.records import (
    Claim,
    Correction,
    Decision,
    EvidenceItem,
    ResponseOffer,
    ResponseOutcome,
    Review,
    timestamp,
)
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.llm.terms import Category, Role, Stance
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.sources.web.addresses import redact_url

# An image's role depends on its provenance. A trusted image takes the role that the editor gives it.
_IMAGE_ROLE_BY_STATUS: dict[str, Role] = {
    "valid": "secondary",
    "absent": "contextual",
    "invalid": "contextual",
}
_ENDS_SENTENCE = re.compile(r"[.!?。！？][\"'”’)]*$")
_MAX_LISTED_LINES = 10


@dataclass(frozen=True, slots=True)
class ReviewActions:
    """The actions of one editor. Each raises FactcheckError, and changes nothing, if it cannot be done."""

    ledger: Ledger
    editor: str

    def decide(self, claim_ids: list[str], decision: Decision, note: str) -> list[Claim]:
        """Approve or reject all of the claims, or none if one of them cannot be decided."""
        page_by_claim: dict[Claim, PageClaims] = {}
        for claim_id in claim_ids:
            page_claims, claim = self._find_in_page(claim_id)
            if decision == "approved":
                require_undamaged(claim, self.ledger.archive)
            page_by_claim[claim] = page_claims

        review = Review(decision=decision, by=self.editor, at=self._now, note=note)
        decided = []
        with self.ledger.editing(*dict.fromkeys(page_by_claim.values())):
            latest = {claim: _require_unchanged(page, claim) for claim, page in page_by_claim.items()}
            for claim, page_claims in page_by_claim.items():
                decided.append(page_claims.update(latest[claim], review=review, changed_at=self._now))
        return decided

    def add(self, page: Page, words: str, category: Category, speaker: str) -> Claim:
        """Add a claim, or set the speaker of an existing one."""
        page_claims = self.ledger.claims_for(page)
        statement, text = _find_statement(page_claims, words)
        with self.ledger.editing(page_claims):
            known = {claim.text: claim for claim in page_claims.claims_of(statement)}.get(text)
            if known is None:
                return self._add_claim(page_claims, statement, text, category=category, speaker=speaker)
            if not speaker or speaker == known.speaker:
                raise FactcheckError(f"that is already claim {known.id}")
            require_unedited(known)
            return page_claims.update(known, speaker=speaker, changed_at=self._now)

    def attach(
        self, claim_id: str, where: str, quote: str, stance: Stance | None, role: Role, trust: Path | None
    ) -> Claim:
        """Add evidence from a URL or a file: a quote, or an image with its Content Credentials."""
        page_claims, claim = self._find_in_page(claim_id)
        try:
            source = self._open_source(where, page_claims.page.file)
            credentials = read_image_credentials(source.data, trust)
            if credentials:
                item = self._save(
                    source,
                    kind="image",
                    quote=f"Content Credentials: {credentials}",
                    relevance=quote,
                    stance=stance or "neutral",
                    role=_IMAGE_ROLE_BY_STATUS.get(credentials.status, role),
                    credentials=credentials,
                )
            elif quote:
                item = self._save(source, quote=source.confirm(quote), stance=stance or "supports", role=role)
            else:
                raise SourceError("give the words that concern the claim with --quote")
        except SourceError as error:
            raise FactcheckError(f"{redact_url(where)}: {error}") from None
        return self._add_attachment(page_claims, claim, item)

    def log_detector(self, claim_id: str, tool: str, stance: Stance, result: str) -> Claim:
        """Attach a detector's result, replacing any earlier one from that tool so that it counts once."""
        page_claims, claim = self._find_in_page(claim_id)
        slug = "-".join(re.findall(r"[^\W_]+", tool.casefold()))
        if not slug:
            raise FactcheckError("the detector needs a name")
        text = f"{tool}: {result}"
        log = self._log_entry(f"detector:{slug}", claim, text)
        item = self._save(log, kind="detector", quote=text, stance=stance, role="secondary")
        return self._add_attachment(page_claims, claim, item)

    def log_response(self, claim_id: str, to: str, offered: date | None, answer: str, silence: bool) -> Claim:
        """Log the offer of a response, or its outcome. Omitted values are kept from an earlier offer."""
        page_claims, claim = self._find_in_page(claim_id)
        earlier = claim.response
        today = self.ledger.project.today
        to = to or (earlier.to if earlier else claim.speaker)
        if not to:
            raise FactcheckError(f"claim {claim.id} names no speaker; say with --to who was asked")
        if offered and offered > today:
            raise FactcheckError(f"the offer is dated {offered}, which is in the future")
        offered_on = earlier.offered_on if earlier and not offered else str(offered or today)

        outcome: ResponseOutcome
        if answer:
            outcome, ending = "answered", f"The answer: {answer}"
        elif silence:
            outcome, ending = "silence", f"No answer had come by {today}."
        elif earlier and earlier.to == to:
            outcome, ending = earlier.outcome, earlier.log.quote.partition(f" on {earlier.offered_on}. ")[2]
        else:
            outcome, ending = "awaited", "The answer is awaited."

        text = f"{to} was offered a response on {offered_on}. {ending}"
        log = self._log_entry(f"response:{claim.id}", claim, text)
        item = self._save(log, kind="response", quote=text, stance="neutral", role="contextual")
        response = ResponseOffer(to=to, offered_on=offered_on, outcome=outcome, log=item)
        return self._update(page_claims, claim, response=response, speaker=claim.speaker or to)

    def correct(self, claim_id: str, words: str, *, show: bool) -> Correction:
        """Link a claim that was edited out of its page to the statement that took its place."""
        page_claims, old = self.ledger.find(claim_id)
        require_unedited(old)
        if page_claims.is_in_page(old):
            path = relative(page_claims.page.file)
            raise FactcheckError(f"{path} still has the sentence of claim {old.id}; fix it first")
        statement, _ = _find_statement(page_claims, words)
        with self.ledger.editing(page_claims):
            return self._log_correction(page_claims, old, statement, show)

    def _log_correction(
        self, page_claims: PageClaims, old: Claim, statement: Statement, show: bool
    ) -> Correction:
        """Record a correction. Repeating one changes only whether it is shown."""
        new_claims = page_claims.claims_of(statement)
        if not new_claims:
            new_claims = [self._add_claim(page_claims, statement, statement.text, category=old.category)]
        new_ids = tuple(claim.id for claim in new_claims)
        corrections = page_claims.corrections
        for index, earlier in enumerate(corrections):
            if earlier.old == old.id and earlier.new == new_ids:
                corrections[index] = earlier.model_copy(update={"shown": show})
                return corrections[index]

        for claim in new_claims:
            require_unedited(claim)
            page_claims.update(claim, review=claim.rejection, changed_at=self._now)
        today = str(self.ledger.project.today)
        note = (
            f"Correction {today}: an earlier version stated {_with_full_stop(old.sentence)} "
            f"In fact, {_with_full_stop(statement.text)}"
        )
        correction = Correction(on=today, by=self.editor, old=old.id, new=new_ids, note=note, shown=show)
        corrections.append(correction)
        return correction

    @property
    def _now(self) -> str:
        return timestamp(self.ledger.project.now)

    def _find_in_page(self, claim_id: str) -> tuple[PageClaims, Claim]:
        """Return a claim that its page still makes, and that was not edited by hand."""
        page_claims, claim = self.ledger.find(claim_id)
        require_unedited(claim)
        if not page_claims.is_in_page(claim):
            raise FactcheckError(
                f"the sentence of claim {claim.id} is no longer in {relative(page_claims.page.file)}; "
                "run `mkdocs-factcheck verify` on the page"
            )
        return page_claims, claim

    def _update(self, page_claims: PageClaims, claim: Claim, **changes: Any) -> Claim:
        with self.ledger.editing(page_claims):
            latest = _require_unchanged(page_claims, claim)
            return page_claims.update(latest, changed_at=self._now, **changes)

    def _add_claim(self, page_claims: PageClaims, statement: Statement, text: str, **fields: Any) -> Claim:
        return page_claims.add(statement, text, found_by="editor", changed_at=self._now, **fields)

    def _add_attachment(self, page_claims: PageClaims, claim: Claim, item: EvidenceItem) -> Claim:
        """Attach evidence and withdraw any approval, since nobody has reviewed the new verdict."""
        kept = [earlier for earlier in claim.attachments if not _replaces(item, earlier)]
        return self._update(page_claims, claim, attachments=(*kept, item), review=claim.rejection)

    def _open_source(self, where: str, page_file: Path) -> QuotedSource:
        if where.lower().startswith(("http://", "https://")):
            return SourceOpener(self.ledger.project).open(where, page_file)
        if Path(where).resolve() == page_file.resolve():
            raise SourceError("a page is not evidence for its own claims")
        return open_file_source(self.ledger.project, absolute(where))

    def _log_entry(self, url: str, claim: Claim, text: str) -> QuotedSource:
        """Wrap the editor's report as a source, so that it is saved like any other."""
        entry = f"Claim {claim.id}: {claim.text}\nLogged by {self.editor} at {self._now}\n\n{text}\n"
        return QuotedSource(url, entry.encode(), "text/plain; charset=utf-8", self._now)

    def _save(self, source: QuotedSource, **fields: Any) -> EvidenceItem:
        return source.save_as_evidence(self.ledger.archive, added_by=self.editor, **fields)


def _replaces(item: EvidenceItem, earlier: EvidenceItem) -> bool:
    """Whether `item` supersedes `earlier`. Only quotes may be attached more than once for one URL."""
    if earlier.url != item.url:
        return False
    return earlier.kind != "quote" or earlier.quote == item.quote


def _require_unchanged(page_claims: PageClaims, claim: Claim) -> Claim:
    """Return the claim's latest record. Raises FactcheckError if it changed since the editor saw it."""
    latest = page_claims.latest_record(claim)
    if latest is None or latest.checksum != claim.checksum:
        raise FactcheckError(f"claim {claim.id} changed while this command ran; look at it again")
    return latest


def _with_full_stop(sentence: str) -> str:
    return sentence if _ENDS_SENTENCE.search(sentence) else f"{sentence}."


def _find_statement(page_claims: PageClaims, words: str) -> tuple[Statement, str]:
    """Return the one statement that has the words, and its spelling of them. Prose wins over code."""
    matches = []
    for statement, *_repeats in page_claims.statements_by_text.values():
        text = statement.find_words(words)
        if text and statement.text == " ".join(words.split()):
            return statement, text
        if text:
            matches.append((statement, text))
    matches = [(statement, text) for statement, text in matches if not statement.is_code] or matches

    path = relative(page_claims.page.file)
    if not matches:
        raise FactcheckError(f'no sentence of {path} has "{words}"; give the words as readers see them')
    if len(matches) > 1:
        lines = ", ".join(str(statement.span.line) for statement, _ in matches[:_MAX_LISTED_LINES])
        raise FactcheckError(f'{path} has "{words}" on lines {lines}; give more of the sentence')
    return matches[0]
