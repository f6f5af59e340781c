"""One page as it stands today, together with what the ledger knows of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Literal

from ..pages import Page
from ..pages.silence import Silence
from .grounding import settled
from .records import FORMAT, Claim, Correction, Stored
from .statements import Statement, fingerprint, read_statements

Judge = Literal["claude", "local"]

_RULES = ("claim-refuted", "claim-unverified", "claim-unreviewed")


def _is_exempt(silence: Silence, offset: int) -> bool:
    return all(silence.covers(rule, offset) for rule in _RULES)


class Sheet:
    """`claims` also has those whose sentence is gone: an edit may be undone, or need a correction.

    Changes stay in memory until the ledger saves the sheet.
    """

    def __init__(self, page: Page, name: str, stored: Stored) -> None:
        self.page, self.name = page, name
        self.statements = read_statements(page)
        self.wordings: dict[str, list[Statement]] = {}
        for statement in self.statements:
            self.wordings.setdefault(statement.text, []).append(statement)
        self.corrections: list[Correction] = list(stored.corrections)
        self.history = list(stored.history)
        self.claims: dict[str, Claim] = {}
        self._read = defaultdict(dict, {judge: dict(marks) for judge, marks in stored.read.items()})
        self._by_sentence: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for claim in stored.claims:
            self._hold(claim)

    def _hold(self, claim: Claim) -> None:
        self.claims[claim.id] = claim
        self._by_sentence[claim.sentence][claim.id] = None

    def adopt(self, strays: Callable[[str], Iterable[Claim]]) -> None:
        """Take over the claims of sentences that are new here."""
        for text in self.wordings:
            claims = () if self._by_sentence.get(text) else strays(text)
            if claims and fingerprint(text) not in self._read["claude"]:
                for claim in claims:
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

    def live(self) -> list[Claim]:
        return [claim for _, claim in self.first_places()]

    def place_of(self, claim: Claim) -> Statement | None:
        same = self.wordings.get(claim.sentence, ())
        return next((each for each in same if any(own.id == claim.id for own in self.claims_of(each))), None)

    @cached_property
    def checkable(self) -> list[Statement]:
        """The statements that the author has not exempted from all rules about claims, each once."""
        silence, first = Silence(self.page), dict[tuple[str, str], Statement]()
        for each in self.statements:
            if not _is_exempt(silence, self.page.origin(each.parts[0].first)):
                first.setdefault((each.text, each.section if each.text in self._sections else ""), each)
        return list(first.values())

    def section_of(self, statement: Statement) -> str:
        """The section as a model service may see it: without the headings that are exempt."""
        headings = self.page.headings_above(statement.parts[0].block)
        return " > ".join(heading for heading in headings if heading not in self._exempt_headings)

    @cached_property
    def _exempt_headings(self) -> set[str]:
        silence, prose = Silence(self.page), self.page.layout.prose
        headings = (block for block in self.page.layout.blocks if block.kind == "heading")
        return {prose[each.first : each.last] for each in headings if _is_exempt(silence, each.start)}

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
    def _present(self) -> list[str]:
        return sorted({*map(self._mark, self.statements), *map(fingerprint, self.wordings)})

    def was_read(self, statement: Statement, judge: Judge) -> bool:
        """Whether the judge has searched the statement for claims, and none of them was deleted since."""
        claims, found = self.claims_of(statement), self._read[judge].get(self._mark(statement))
        return any(claim.found_by == judge for claim in claims) if found is None else len(claims) >= found

    def mark_read(self, statement: Statement, judge: Judge) -> None:
        self._read[judge].setdefault(fingerprint(statement.text), 0)
        self._read[judge][self._mark(statement)] = len(self.claims_of(statement))

    def unread(self) -> list[Statement]:
        """The statements that may hold a claim which is not on the sheet."""
        return [
            each
            for each in self.checkable
            if not any(claim.text == each.text for claim in self.claims_of(each))
            and not (self.was_read(each, "claude") or self.was_read(each, "local"))
        ]

    def add(self, statement: Statement, text: str, **fields: Any) -> Claim:
        """Put a new claim on the sheet. `fields` are those of a Claim."""
        section = statement.section
        claim_id = fingerprint(self.name, section, statement.text, text)
        return self.put(Claim(id=claim_id, text=text, sentence=statement.text, section=section, **fields))

    def revise(self, claim: Claim, **changes: Any) -> Claim:
        return self.put(claim.model_copy(update=changes))

    def put(self, claim: Claim) -> Claim:
        if (former := self.claims.get(claim.id)) and former.review and former.review != claim.review:
            self.history.append(former)
        self._hold(claim := settled(claim))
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
        read = {
            judge: {mark: marks[mark] for mark in self._present if mark in marks}
            for judge, marks in sorted(self._read.items())
        }
        return Stored(
            format=FORMAT,
            claims=tuple(claim for _, claim in sorted((self.claims | moved).items())),
            corrections=tuple(self.corrections),
            history=tuple(self.history),
            read={judge: marks for judge, marks in read.items() if marks},
        )
