"""Have Claude list the claims in statements, and add them to the page. Nothing that it lists is dropped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.claims.grounding import refuting_evidence
from mkdocs_factcheck.claims.integrity import is_edited_by_hand
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.records import Claim
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.claim_finding import FoundClaim, NumberedStatement, find_claims
from mkdocs_factcheck.llm.claude import Claude
from mkdocs_factcheck.llm.passes import try_twice


@dataclass(frozen=True, slots=True)
class ClaimSearchResult:
    """The claims that Claude listed.

    `claims` maps each statement to its claims, keyed by their wording in the page. `reworded` has the claims
    that Claude put in its own words.
    """

    claims: dict[Statement, dict[str, FoundClaim]]
    reworded: list[str]


def search_for_claims(
    claude: Claude, page_claims: PageClaims, statements: Sequence[Statement], *, about_code: bool
) -> ClaimSearchResult | SourceError:
    """Return the claims in the statements, or the error of a call that failed twice."""
    page = page_claims.page
    title = str(page.meta.get("title") or page.file.name)
    numbered = list(_number_statements(page_claims, statements))

    def search() -> ClaimSearchResult:
        return _match_to_statements(find_claims(claude, title, numbered, about_code=about_code), statements)

    try:
        return try_twice(search)
    except SourceError as error:
        return error


def _number_statements(
    page_claims: PageClaims, statements: Sequence[Statement]
) -> Iterator[NumberedStatement]:
    previous = None
    for number, statement in enumerate(statements, 1):
        before = page_claims.prose_before(statement)
        context = statement.header
        if not context and before and before is not previous:
            context = before.text
        yield NumberedStatement(number, page_claims.sendable_section(statement), context, statement.text)
        previous = statement


def _match_to_statements(
    found_claims: Sequence[FoundClaim], statements: Sequence[Statement]
) -> ClaimSearchResult:
    result = ClaimSearchResult({statement: {} for statement in statements}, [])
    for found in found_claims:
        text_by_statement = _locate(found, statements)
        if not text_by_statement:
            raise SourceError("Claude listed a claim that belongs to none of the sentences")
        if not any(statement.find_words(found.text) for statement in text_by_statement):
            result.reworded.append(found.text)
        for statement, text in text_by_statement.items():
            earlier = result.claims[statement].get(text)
            # Of two entries for one claim, keep one that names the speaker, who has a right of reply.
            if earlier is None or (found.speaker and not earlier.speaker):
                result.claims[statement][text] = found
    return result


def _locate(found: FoundClaim, statements: Sequence[Statement]) -> dict[Statement, str]:
    """Return the statements that make a claim, each with its own wording of the claim.

    If the numbered statement lacks the words, either the words or the number are wrong. In that case the
    whole statement is returned, along with every other statement that has the words.
    """
    text_by_statement = {}
    if 1 <= found.number <= len(statements):
        numbered = statements[found.number - 1]
        text = numbered.find_words(found.text)
        if text:
            return {numbered: text}
        text_by_statement[numbered] = numbered.text
    for statement in statements:
        text = statement.find_words(found.text)
        if text:
            text_by_statement[statement] = text
    return text_by_statement


def store_found_claims(
    page_claims: PageClaims,
    statement: Statement,
    found_by_text: dict[str, FoundClaim],
    now: str,
    *,
    about_code: bool,
) -> None:
    """Replace a statement's claims. A known claim keeps its verdict until it is judged again."""
    for claim in page_claims.claims_of(statement):
        is_wanted = claim.text in found_by_text or _survives_search(claim, about_code)
        if is_edited_by_hand(claim) or not is_wanted:
            page_claims.remove(claim)

    known_by_text = {claim.text: claim for claim in page_claims.claims_of(statement)}
    for text, found in found_by_text.items():
        fields = {"category": found.category, "context": found.context}
        speaker = found.speaker.strip()
        known = known_by_text.get(text)
        if known:
            page_claims.update(known, **fields, speaker=known.speaker or speaker)
        else:
            page_claims.add(statement, text, **fields, speaker=speaker, found_by="claude", changed_at=now)
    page_claims.note_search(statement, "code" if about_code else "claude")


def _survives_search(claim: Claim, about_code: bool) -> bool:
    """Whether a claim is kept even though Claude no longer lists it."""
    if claim.found_by == "editor" or claim.review or claim.attachments or claim.response:
        return True
    is_from_other_kind_of_run = bool(claim.passes) and claim.is_judged_by_code != about_code
    return is_from_other_kind_of_run or bool(refuting_evidence(claim))
