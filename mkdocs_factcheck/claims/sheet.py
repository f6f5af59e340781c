"""One page as it stands today, together with what the ledger knows of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from mkdocs_factcheck.claims.records import FORMAT, Claim, Correction, Stored
from mkdocs_factcheck.claims.seal import alteration, sealed
from mkdocs_factcheck.claims.statements import Statement, fingerprint, read_statements
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.suppressions import Suppressions

_RULES = ("claim-refuted", "claim-unverified", "claim-unreviewed")


def _is_exempt(silence: Suppressions, offset: int) -> bool:
    return all(silence.covers(rule, offset) for rule in _RULES)


class Sheet:
    """`claims` also has those whose sentence is gone: an edit may be undone, or need a correction.

    Only the changes that are made within `Ledger.editing` are saved.
    """

    def __init__(self, page: Page, name: str, stored: Stored) -> None:
        self.page, self.name = page, name
        self.statements = read_statements(page)
        self.wordings: dict[str, list[Statement]] = {}
        for statement in self.statements:
            self.wordings.setdefault(statement.text, []).append(statement)
        self._first_marks = set(stored.read.get("claude", ()))
        self.load(stored)

    def load(self, stored: Stored) -> None:
        self.corrections: list[Correction] = list(stored.corrections)
        self.history = list(stored.history)
        self.claims: dict[str, Claim] = {}
        self._read = dict(stored.read.get("claude", {}))
        self._by_sentence: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for claim in stored.claims:
            self._hold(claim)

    def _hold(self, claim: Claim) -> None:
        self.claims[claim.id] = claim
        self._by_sentence[claim.sentence][claim.id] = None

    def adopt(self, strays: Mapping[str, Mapping[str, Claim]]) -> None:
        """Take over the claims of sentences that are new here. `strays` has them by sentence and id."""
        for text in self.wordings:
            if text in strays and not self._by_sentence.get(text) and fingerprint(text) not in self._read:
                for claim in strays[text].values():
                    self._hold(claim)

    @cached_property
    def _sections(self) -> dict[str, set[str]]:
        """For each wording that stands more than once, the sections that have it."""
        return {
            text: {each.section for each in same} for text, same in self.wordings.items() if len(same) > 1
        }

    def claims_of(self, statement: Statement) -> list[Claim]:
        """The same words under two headings may say different things, so each has claims of its own."""
        claims = [self.claims[claim_id] for claim_id in self._by_sentence.get(statement.text, ())]
        if len(sections := self._sections.get(statement.text, ())) < 2:
            return claims
        own = [claim for claim in claims if claim.section == statement.section]
        return own or [claim for claim in claims if claim.section not in sections]

    def placed(self) -> Iterator[tuple[Statement, Claim]]:
        """Each claim at each place where it stands, in reading order."""
        return ((statement, claim) for statement in self.statements for claim in self.claims_of(statement))

    def first_places(self) -> list[tuple[Statement, Claim]]:
        first: dict[str, tuple[Statement, Claim]] = {}
        for statement, claim in self.placed():
            first.setdefault(claim.id, (statement, claim))
        return list(first.values())

    def current(self, claim: Claim) -> Claim | None:
        """What has become of a claim, unless it was deleted or edited by hand."""
        latest = self.claims.get(claim.id)
        return latest if latest and not alteration(latest) else None

    def live(self) -> list[Claim]:
        return [claim for _, claim in self.first_places()]

    def place_of(self, claim: Claim) -> Statement | None:
        same = self.wordings.get(claim.sentence, ())
        return next((each for each in same if any(own.id == claim.id for own in self.claims_of(each))), None)

    @cached_property
    def exempt(self) -> set[Statement]:
        """The statements for which the author has turned off all rules about claims."""
        silence, origin = Suppressions(self.page), self.page.source_offset
        return {each for each in self.statements if _is_exempt(silence, origin(each.parts[0].prose_start))}

    @cached_property
    def checkable(self) -> list[Statement]:
        """The other statements, each once."""
        first: dict[str, Statement] = {}
        for each in self.statements:
            if each not in self.exempt:
                first.setdefault(self._mark(each), each)
        return list(first.values())

    def section_of(self, statement: Statement) -> str:
        """The section as a model service may see it: without the headings that are exempt."""
        headings = self.page.headings_above(statement.parts[0].block)
        return " > ".join(heading for heading in headings if heading not in self._exempt_headings)

    @cached_property
    def _exempt_headings(self) -> set[str]:
        silence, prose = Suppressions(self.page), self.page.layout.prose
        headings = (block for block in self.page.layout.blocks if block.kind == "heading")
        return {
            prose[each.prose_start : each.prose_end] for each in headings if _is_exempt(silence, each.start)
        }

    def before(self, statement: Statement) -> Statement | None:
        """The checkable statement that leads up to this one."""
        return self._predecessors.get(statement)

    @cached_property
    def _predecessors(self) -> dict[Statement, Statement]:
        return dict(zip(self.checkable[1:], self.checkable, strict=False))

    def _mark(self, statement: Statement) -> str:
        is_ambiguous = len(self._sections.get(statement.text, ())) > 1
        return fingerprint(statement.text, *([statement.section] if is_ambiguous else []))

    @cached_property
    def _present(self) -> set[str]:
        return {*map(self._mark, self.statements), *map(fingerprint, self.wordings)}

    def was_read(self, statement: Statement) -> bool:
        """Whether Claude has searched the statement for claims, and none of them was deleted since."""
        claims, found = self.claims_of(statement), self._read.get(self._mark(statement))
        return any(claim.found_by == "claude" for claim in claims) if found is None else len(claims) >= found

    def mark_read(self, statement: Statement) -> None:
        self._read.setdefault(fingerprint(statement.text), 0)
        self._read[self._mark(statement)] = len(self.claims_of(statement))

    def unread(self) -> list[Statement]:
        """The statements that may hold a claim which is not on the sheet."""
        return [
            each
            for each in self.checkable
            if not any(claim.text == each.text for claim in self.claims_of(each)) and not self.was_read(each)
        ]

    def add(self, statement: Statement, text: str, **fields: Any) -> Claim:
        """Put a new claim on the sheet. `fields` are those of a Claim."""
        section = statement.section
        claim_id = fingerprint(self.name, section, statement.text, text)
        return self._put(Claim(id=claim_id, text=text, sentence=statement.text, section=section, **fields))

    def revise(self, claim: Claim, **changes: Any) -> Claim:
        return self._put(claim.model_copy(update=changes))

    def _put(self, claim: Claim) -> Claim:
        if (former := self.claims.get(claim.id)) and former.review and former.review != claim.review:
            self.history.append(former)
        self._hold(claim := sealed(claim))
        return claim

    def drop(self, claim: Claim) -> None:
        if claim.review:
            self.history.append(claim)
        del self.claims[claim.id], self._by_sentence[claim.sentence][claim.id]

    def stored(self) -> Stored:
        """The claims are in the order of their ids, so that moving a sentence hardly changes the file."""
        moved = {
            claim.id: claim.model_copy(update={"section": statement.section})
            for statement, claim in self.first_places()
            if claim.section != statement.section
        }
        # A mark that is new in the file may be that of another run, which has seen a later text.
        outdated = self._first_marks - self._present
        read = {mark: count for mark, count in sorted(self._read.items()) if mark not in outdated}
        return Stored(
            format=FORMAT,
            claims=tuple(claim for _, claim in sorted((self.claims | moved).items())),
            corrections=tuple(self.corrections),
            history=tuple(self.history),
            read={"claude": read} if read else {},
        )
