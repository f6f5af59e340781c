"""What an editor can do to the ledger. Each act is saved at once, with who did it and when."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from mkdocs_factcheck.claims.credentials import read_image
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.quotes import Source, Sources, file_source
from mkdocs_factcheck.claims.records import (
    Claim,
    Correction,
    Decision,
    Exhibit,
    Response,
    ResponseOutcome,
    Review,
    stamp,
)
from mkdocs_factcheck.claims.seal import alteration
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.standing import damage, refuse_damaged
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.llm.terms import Category, Role, Stance
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.sources.web.addresses import redact_url

# An image says only as much as is known of where it comes from.
_IMAGE_ROLES: dict[str, Role] = {"valid": "secondary", "absent": "contextual", "invalid": "contextual"}


@dataclass(frozen=True, slots=True)
class Desk:
    ledger: Ledger
    editor: str

    @property
    def _now(self) -> str:
        return stamp(self.ledger.project.now)

    def open(self, claim_id: str) -> tuple[Sheet, Claim]:
        """A claim that stands in a page and may be worked on."""
        sheet, claim = self._untouched(claim_id)
        if sheet.place_of(claim) is None:
            raise FactcheckError(
                f"the sentence of claim {claim.id} is no longer in {relative(sheet.page.file)}; "
                "run `mkdocs-factcheck verify` on the page"
            )
        return sheet, claim

    def _untouched(self, claim_id: str) -> tuple[Sheet, Claim]:
        """Saving a claim seals it, so one that was edited by hand would come out clean."""
        sheet, claim = self.ledger.find(claim_id)
        refuse_damaged(claim, alteration(claim))
        return sheet, claim

    def _revise(self, sheet: Sheet, claim: Claim, **changes: Any) -> Claim:
        with self.ledger.editing(sheet):
            return sheet.revise(_as_seen(sheet, claim), changed_at=self._now, **changes)

    def decide(self, claim_ids: list[str], decision: Decision, note: str) -> list[Claim]:
        """All of the claims, or if one of them cannot be decided, none."""
        opened = {claim.id: (sheet, claim) for sheet, claim in map(self.open, claim_ids)}.values()
        if decision == "approved":
            for _, claim in opened:
                refuse_damaged(claim, damage(claim, self.ledger.archive))
        review = Review(decision=decision, by=self.editor, at=self._now, note=note)
        with self.ledger.editing(*dict.fromkeys(sheet for sheet, _ in opened)):
            seen = [(sheet, _as_seen(sheet, claim)) for sheet, claim in opened]
            return [sheet.revise(claim, review=review, changed_at=self._now) for sheet, claim in seen]

    def add(self, page: Page, words: str, category: Category, speaker: str) -> Claim:
        """Add a claim, or name the speaker of one that is there."""
        sheet = self.ledger.sheet(page)
        statement, text = _locate(sheet, words)
        with self.ledger.editing(sheet):
            known = next((claim for claim in sheet.claims_of(statement) if claim.text == text), None)
            if known is None:
                return self._added(sheet, statement, text, category=category, speaker=speaker)
            if not speaker or speaker == known.speaker:
                raise FactcheckError(f"that is already claim {known.id}")
            refuse_damaged(known, alteration(known))
            return sheet.revise(known, speaker=speaker, changed_at=self._now)

    def _added(self, sheet: Sheet, statement: Statement, text: str, **fields: Any) -> Claim:
        return sheet.add(statement, text, found_by="editor", changed_at=self._now, **fields)

    def attach(
        self, claim_id: str, where: str, quote: str, stance: Stance | None, role: Role, trust: Path | None
    ) -> Claim:
        """Evidence from a URL or a file: a quote that is in it, or an image with its Content Credentials."""
        sheet, claim = self.open(claim_id)
        details: dict[str, Any] = {}
        try:
            source = self._source(where, sheet.page.file)
            if credentials := read_image(source.data, trust):
                details = {"kind": "image", "credentials": credentials, "relevance": quote}
                quote = f"Content Credentials: {credentials}"
                role = _IMAGE_ROLES.get(credentials.status, role)
            elif not quote:
                raise SourceError("give the words that bear on the claim with --quote")
            else:
                source.confirm(quote)
        except SourceError as error:
            raise FactcheckError(f"{redact_url(where)}: {error}") from None
        stance = stance or ("neutral" if credentials else "supports")
        exhibit = self._exhibit(source, quote=quote, stance=stance, role=role, **details)
        return self._with(sheet, claim, exhibit)

    def _source(self, where: str, page: Path) -> Source:
        if re.match(r"https?://", where, re.IGNORECASE):
            return Sources(self.ledger.project).open(where, page)
        if Path(where).resolve() == page.resolve():
            raise SourceError("a page is no evidence for its own claims")
        return file_source(self.ledger.project, absolute(where))

    def log_detector(self, claim_id: str, tool: str, stance: Stance, result: str) -> Claim:
        """A tool that is logged again replaces its earlier result, and so never counts as two."""
        sheet, claim = self.open(claim_id)
        if not (name := "-".join(re.findall(r"[^\W_]+", tool.casefold()))):
            raise FactcheckError("the detector needs a name")
        log = self._log(f"detector:{name}", claim, text := f"{tool}: {result}")
        return self._with(
            sheet, claim, self._exhibit(log, kind="detector", quote=text, stance=stance, role="secondary")
        )

    def _with(self, sheet: Sheet, claim: Claim, exhibit: Exhibit) -> Claim:
        """New evidence makes a new verdict, which nobody has approved yet."""
        others = [
            each
            for each in claim.attachments
            if each.url != exhibit.url or (each.kind == "quote" and each.quote != exhibit.quote)
        ]
        return self._revise(sheet, claim, attachments=(*others, exhibit), review=claim.rejection)

    def log_response(self, claim_id: str, to: str, offered: date | None, answer: str, silence: bool) -> Claim:
        """What is not given is kept from an offer that was logged before."""
        sheet, claim = self.open(claim_id)
        earlier, today = claim.response, self.ledger.project.today
        if not (to := to or (earlier.to if earlier else claim.speaker)):
            raise FactcheckError(f"claim {claim.id} names no speaker; say with --to who was asked")
        if offered and offered > today:
            raise FactcheckError(f"the offer is dated {offered}, which is still to come")
        offered_on = earlier.offered_on if earlier and not offered else str(offered or today)
        outcome: ResponseOutcome = "awaited"
        ending = "The answer is awaited."
        if answer:
            outcome, ending = "answered", f"The answer: {answer}"
        elif silence:
            outcome, ending = "silence", f"No answer had come by {today}."
        elif earlier and earlier.to == to:
            outcome, ending = earlier.outcome, earlier.log.quote.partition(f" on {earlier.offered_on}. ")[2]
        text = f"{to} was offered a response on {offered_on}. {ending}"
        log = self._log(f"response:{claim.id}", claim, text)
        exhibit = self._exhibit(log, kind="response", quote=text, stance="neutral", role="contextual")
        response = Response(to=to, offered_on=offered_on, outcome=outcome, log=exhibit)
        return self._revise(sheet, claim, response=response, speaker=claim.speaker or to)

    def correct(self, claim_id: str, words: str, *, show: bool) -> Correction:
        """Tie a claim that was edited out of its page to the sentence that took its place."""
        sheet, old = self._untouched(claim_id)
        if sheet.place_of(old):
            raise FactcheckError(
                f"{relative(sheet.page.file)} still has the sentence of claim {old.id}; mend it first"
            )
        statement, _ = _locate(sheet, words)
        with self.ledger.editing(sheet):
            return self._log_correction(sheet, old, statement, show)

    def _log_correction(self, sheet: Sheet, old: Claim, statement: Statement, show: bool) -> Correction:
        """To log the same one again changes only whether it is shown."""
        if not (claims := sheet.claims_of(statement)):
            claims = [self._added(sheet, statement, statement.text, category=old.category)]
        new = tuple(claim.id for claim in claims)
        for index, earlier in enumerate(sheet.corrections):
            if (earlier.old, earlier.new) == (old.id, new):
                sheet.corrections[index] = earlier.model_copy(update={"shown": show})
                return sheet.corrections[index]
        for claim in claims:
            refuse_damaged(claim, alteration(claim))
            sheet.revise(claim, review=claim.rejection, changed_at=self._now)
        on = str(self.ledger.project.today)
        was, now = _stopped(old.sentence), _stopped(statement.text)
        note = f"Correction {on}: an earlier version stated {was} In fact, {now}"
        sheet.corrections.append(
            Correction(on=on, by=self.editor, old=old.id, new=new, note=note, shown=show)
        )
        return sheet.corrections[-1]

    def _log(self, url: str, claim: Claim, text: str) -> Source:
        entry = f"Claim {claim.id}: {claim.text}\nLogged by {self.editor} at {self._now}\n\n{text}\n"
        return Source(url, entry.encode(), "text/plain; charset=utf-8", self._now)

    def _exhibit(self, source: Source, **fields: Any) -> Exhibit:
        return source.exhibit(self.ledger.archive, added_by=self.editor, **fields)


def _as_seen(sheet: Sheet, claim: Claim) -> Claim:
    """An approval must not land on a verdict that the editor has not seen, nor undo another's work."""
    if (latest := sheet.current(claim)) is None or latest.seal != claim.seal:
        raise FactcheckError(f"claim {claim.id} changed while this command ran; look at it again")
    return latest


def _stopped(sentence: str) -> str:
    return sentence if re.search(r"[.!?。！？][\"'”’)]*$", sentence) else f"{sentence}."


def _locate(sheet: Sheet, words: str) -> tuple[Statement, str]:
    """The one sentence that has the words, and the words in the page's spelling."""
    found = {
        text: (same[0], claim)
        for text, same in sheet.wordings.items()
        if (claim := same[0].spelling_of(words))
    }
    if exact := found.get(" ".join(words.split())):
        return exact
    page = relative(sheet.page.file)
    if not found:
        raise FactcheckError(f'no sentence of {page} has "{words}"; give the words as readers see them')
    if len(found) > 1:
        lines = ", ".join(str(statement.span.line) for statement, _ in list(found.values())[:10])
        raise FactcheckError(f'{page} has "{words}" on lines {lines}; give more of the sentence')
    return next(iter(found.values()))
