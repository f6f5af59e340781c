"""A page's current statements, together with its records in the ledger."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from mkdocs_factcheck.claims.integrity import is_edited_by_hand, with_checksum
from mkdocs_factcheck.claims.records import FORMAT, Claim, Correction, LedgerFile, SearchKind
from mkdocs_factcheck.claims.statements import Statement, fingerprint
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.suppressions import Suppressions

# Text in which all of these rules are off is exempt: it is not verified, and not sent to a model.
_EXEMPTING_RULES = ("claim-refuted", "claim-unverified", "claim-unreviewed")
_SEARCH_KINDS: tuple[SearchKind, ...] = ("claude", "code")


class PlacedClaim(NamedTuple):
    """A claim, and a statement of the page that makes it."""

    statement: Statement
    claim: Claim


class PageClaims:
    """A page's statements and claims. Only the changes that are made within `Ledger.editing` are saved.

    Attributes:
        name: The page's path from the config's folder.
        claims: The claims by id, including those whose statement is gone, since an edit may be undone
            or need a correction.
    """

    def __init__(self, page: Page, name: str, statements: Sequence[Statement], stored: LedgerFile) -> None:
        self.page = page
        self.name = name
        self.statements = statements
        self.statements_by_text: dict[str, list[Statement]] = {}
        for statement in statements:
            self.statements_by_text.setdefault(statement.text, []).append(statement)
        self._keys_searched_at_start = set(stored.searched.get("claude", ()))
        self.load(stored)

    def load(self, stored: LedgerFile) -> None:
        """Replace the page's records with the content of its ledger file."""
        self.corrections: list[Correction] = list(stored.corrections)
        self.history = list(stored.history)
        self.claims: dict[str, Claim] = {}
        self._searched = {kind: dict(stored.searched.get(kind, {})) for kind in _SEARCH_KINDS}
        self._ids_by_text: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for claim in stored.claims:
            self._index(claim)

    def adopt(self, moved_claims: Mapping[str, Sequence[Claim]]) -> None:
        """Take over the claims of statements that moved here. `moved_claims` is keyed by statement text."""
        for text in self.statements_by_text:
            if text not in moved_claims or self._ids_by_text.get(text):
                continue
            if fingerprint(text) not in self._searched["claude"]:
                for claim in moved_claims[text]:
                    self._index(claim)

    def claims_of(self, statement: Statement) -> list[Claim]:
        """Return a statement's claims.

        The same words may mean different things under two headings, so each section has its own claims.
        """
        claims = [self.claims[claim_id] for claim_id in self._ids_by_text.get(statement.text, ())]
        sections = self._sections_of_repeated_text.get(statement.text)
        if sections is None:
            return claims
        own = [claim for claim in claims if claim.section == statement.section]
        return own or [claim for claim in claims if claim.section not in sections]

    def all_places(self) -> Iterator[PlacedClaim]:
        """Yield each claim at each place where the page makes it, in reading order."""
        for statement in self.statements:
            for claim in self.claims_of(statement):
                yield PlacedClaim(statement, claim)

    def first_places(self) -> list[PlacedClaim]:
        """Return each claim once, with the first statement that makes it."""
        first_by_id: dict[str, PlacedClaim] = {}
        for placed in self.all_places():
            first_by_id.setdefault(placed.claim.id, placed)
        return list(first_by_id.values())

    def claims_in_page(self) -> list[Claim]:
        """Return the claims that the page still makes."""
        return [placed.claim for placed in self.first_places()]

    def is_in_page(self, claim: Claim) -> bool:
        statements = self.statements_by_text.get(claim.sentence, ())
        return any(own.id == claim.id for statement in statements for own in self.claims_of(statement))

    def latest_record(self, claim: Claim) -> Claim | None:
        """Return the claim's current record, or None if it was deleted or edited by hand."""
        latest = self.claims.get(claim.id)
        if latest is None or is_edited_by_hand(latest):
            return None
        return latest

    def is_exempt(self, offset: int) -> bool:
        """Whether the author has switched off the rules about claims at an offset in the source."""
        return all(self._suppressions.covers(rule, offset) for rule in _EXEMPTING_RULES)

    @cached_property
    def exempt_prose(self) -> list[Statement]:
        prose = [statement for statement in self.statements if not statement.is_code]
        return [statement for statement in prose if self.is_exempt(statement.span.start)]

    @cached_property
    def checkable(self) -> list[Statement]:
        """The statements that are not exempt, without repeats."""
        first_by_key: dict[str, Statement] = {}
        for statement in self.statements:
            if not self.is_exempt(statement.span.start):
                first_by_key.setdefault(self._search_key(statement), statement)
        return list(first_by_key.values())

    @cached_property
    def checkable_prose(self) -> list[Statement]:
        """The checkable statements other than code blocks, which only `verify --code` looks at."""
        return [statement for statement in self.checkable if not statement.is_code]

    def sendable_section(self, statement: Statement) -> str:
        """Return the section as a model service may see it: without the headings that are exempt."""
        headings = self.page.headings_above(statement.block)
        return " > ".join(heading for heading in headings if heading not in self._exempt_headings)

    def prose_before(self, statement: Statement) -> Statement | None:
        """Return the checkable sentence or row that precedes a statement."""
        return self._prose_before.get(statement)

    def was_searched(self, statement: Statement, kind: SearchKind = "claude") -> bool:
        """Whether Claude has searched the statement for claims, and none of them was deleted since."""
        claims = self.claims_of(statement)
        claims_found = self._searched[kind].get(self._search_key(statement))
        if claims_found is not None:
            return len(claims) >= claims_found
        # A statement that has moved here brings its claims, but no record of the search.
        if kind == "code":
            return any(claim.is_judged_by_code for claim in claims)
        return any(claim.found_by == "claude" for claim in claims)

    def note_search(self, statement: Statement, kind: SearchKind) -> None:
        """Record that the statement was searched. A `code` search also counts as a `claude` search."""
        key = self._search_key(statement)
        for noted_kind, searched in self._searched.items():
            if noted_kind in ("claude", kind) or key in searched:
                searched.setdefault(fingerprint(statement.text), 0)
                searched[key] = len(self.claims_of(statement))

    def unsearched_prose(self) -> list[Statement]:
        """Return the sentences and rows that may contain a claim which the ledger lacks."""
        unsearched = []
        for statement in self.checkable_prose:
            is_claimed_whole = any(claim.text == statement.text for claim in self.claims_of(statement))
            if not is_claimed_whole and not self.was_searched(statement):
                unsearched.append(statement)
        return unsearched

    def add(self, statement: Statement, text: str, **fields: Any) -> Claim:
        """Add a claim, and return it as it is stored. `fields` are those of a Claim."""
        claim_id = fingerprint(self.name, statement.section, statement.text, text)
        claim = Claim(id=claim_id, text=text, sentence=statement.text, section=statement.section, **fields)
        return self._store(claim)

    def update(self, claim: Claim, **changes: Any) -> Claim:
        """Change fields of a claim, and return it as it is stored."""
        return self._store(claim.model_copy(update=changes))

    def remove(self, claim: Claim) -> None:
        if claim.review:
            self.history.append(claim)
        del self.claims[claim.id]
        del self._ids_by_text[claim.sentence][claim.id]

    def to_ledger_file(self) -> LedgerFile:
        """Return the content to store. Claims are sorted by id, so moving a sentence keeps diffs small."""
        claims = dict(self.claims)
        for statement, claim in self.first_places():
            if claim.section != statement.section:
                claims[claim.id] = claim.model_copy(update={"section": statement.section})
        return LedgerFile(
            format=FORMAT,
            claims=tuple(claims[claim_id] for claim_id in sorted(claims)),
            corrections=tuple(self.corrections),
            history=tuple(self.history),
            read=self._searches_to_keep(),
        )

    def _searches_to_keep(self) -> dict[SearchKind, dict[str, int]]:
        """Return the search records, without those of statements that are gone.

        A key that was added since this run started is kept: another run saw a later version of the page.
        """
        gone = self._keys_searched_at_start - self._keys_in_page
        searches = {}
        for kind, searched in self._searched.items():
            kept = {key: searched[key] for key in sorted(searched) if key not in gone}
            if kept:
                searches[kind] = kept
        return searches

    def _store(self, claim: Claim) -> Claim:
        earlier = self.claims.get(claim.id)
        if earlier and earlier.review and earlier.review != claim.review:
            self.history.append(earlier)
        stored = with_checksum(claim)
        self._index(stored)
        return stored

    def _index(self, claim: Claim) -> None:
        self.claims[claim.id] = claim
        self._ids_by_text[claim.sentence][claim.id] = None

    def _search_key(self, statement: Statement) -> str:
        """Return the key under which a search of the statement is recorded."""
        if statement.text in self._sections_of_repeated_text:
            return fingerprint(statement.text, statement.section)
        return fingerprint(statement.text)

    @cached_property
    def _keys_in_page(self) -> set[str]:
        keys = {self._search_key(statement) for statement in self.statements}
        return keys | {fingerprint(text) for text in self.statements_by_text}

    @cached_property
    def _sections_of_repeated_text(self) -> dict[str, set[str]]:
        """For each text that occurs in more than one section, those sections."""
        repeated = {}
        for text, statements in self.statements_by_text.items():
            if len(statements) == 1:
                continue
            sections = {statement.section for statement in statements}
            if len(sections) > 1:
                repeated[text] = sections
        return repeated

    @cached_property
    def _suppressions(self) -> Suppressions:
        return Suppressions(self.page)

    @cached_property
    def _exempt_headings(self) -> set[str]:
        headings = [block for block in self.page.text_blocks if block.kind == "heading"]
        exempt = [block for block in headings if self.is_exempt(block.start)]
        return {self.page.text_of(block) for block in exempt}

    @cached_property
    def _prose_before(self) -> dict[Statement, Statement | None]:
        before: dict[Statement, Statement | None] = {}
        previous = None
        for statement in self.checkable:
            before[statement] = previous
            if not statement.is_code:
                previous = statement
        return before
