"""From Claude's list of claims to claims on the sheet. What it lists is never left unchecked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.claims.grounding import refutation
from mkdocs_factcheck.claims.seal import alteration
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.claim_finding import Found, SentenceInContext, find_claims
from mkdocs_factcheck.llm.claude import Claude


@dataclass(frozen=True, slots=True)
class Listing:
    """`claims` has each statement's claims, by their words in the page. `reworded` has Claude's own words."""

    claims: dict[Statement, dict[str, Found]]
    reworded: list[str]


def list_claims(claude: Claude, sheet: Sheet, statements: Sequence[Statement]) -> Listing | SourceError:
    """A call that fails is made once more."""
    title = str(sheet.page.meta.get("title") or sheet.page.file.name)
    excerpts = list(_excerpts(sheet, statements))
    for _ in range(2):
        try:
            return _located(find_claims(claude, title, excerpts), statements)
        except SourceError as error:
            failure = error
    return failure


def _excerpts(sheet: Sheet, statements: Sequence[Statement]) -> Iterator[SentenceInContext]:
    previous = None
    for number, statement in enumerate(statements, 1):
        before = sheet.before(statement)
        leaned_on = statement.header or (before.text if before and before is not previous else "")
        yield SentenceInContext(number, sheet.section_of(statement), leaned_on, statement.text)
        previous = statement


def _located(found: Sequence[Found], statements: Sequence[Statement]) -> Listing:
    listing = Listing({statement: {} for statement in statements}, [])
    for each in found:
        if not (places := _places(each, statements)):
            raise SourceError("Claude listed a claim that belongs to none of the sentences")
        if not any(statement.spelling_of(each.text) for statement in places):
            listing.reworded.append(each.text)
        for statement, text in places.items():
            known = listing.claims[statement].setdefault(text, each)
            if each.speaker and not known.speaker:  # The right of reply hangs on the name.
                listing.claims[statement][text] = each
    return listing


def _places(found: Found, statements: Sequence[Statement]) -> dict[Statement, str]:
    """Where a claim stands, and its words there.

    If the numbered sentence lacks the words, either they or the number are wrong. So that sentence is taken
    whole, along with each other one that has the words.
    """
    named = statements[found.number - 1] if 0 < found.number <= len(statements) else None
    if named and (text := named.spelling_of(found.text)):
        return {named: text}
    others = {each: text for each in statements if (text := each.spelling_of(found.text))}
    return {named: named.text} | others if named else others


def enter_claims(sheet: Sheet, statement: Statement, found: dict[str, Found], now: str) -> None:
    """A known claim keeps its verdict until it has a new one, so that stopping here loses nothing."""
    for claim in sheet.claims_of(statement):
        has_stakes = claim.found_by == "editor" or claim.review or claim.attachments or claim.response
        if alteration(claim) or not (claim.text in found or has_stakes or refutation(claim)):
            sheet.drop(claim)
    known = {claim.text: claim for claim in sheet.claims_of(statement)}
    for text, each in found.items():
        described, speaker = each.model_dump(include={"category", "context"}), each.speaker.strip()
        if text in known:
            sheet.revise(known[text], **described, speaker=known[text].speaker or speaker)
        else:
            sheet.add(statement, text, **described, speaker=speaker, found_by="claude", changed_at=now)
    sheet.mark_read(statement)
