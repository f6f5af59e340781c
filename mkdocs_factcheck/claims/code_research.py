"""Judge claims against the project's own code."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from mkdocs_factcheck.claims.code_excerpts import ExcerptFinder, FileLine
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.pass_results import build_pass_result
from mkdocs_factcheck.claims.records import Claim, EvidenceItem, PassResult, timestamp
from mkdocs_factcheck.claims.research import ClaimToJudge
from mkdocs_factcheck.claims.statements import Statement, fingerprint
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import AffectedStatement, Evidence
from mkdocs_factcheck.llm.code_tools import CodeTools
from mkdocs_factcheck.llm.pass_instructions import CODE_INSTRUCTIONS
from mkdocs_factcheck.llm.passes import CitedQuote, ClaimQuestion, PassOutcome, PassRunner, SourceQuote
from mkdocs_factcheck.llm.terms import PassName


class CodeResearch:
    """The `Research` of `verify --code`. With `affected`, it verifies only those statements."""

    about_code = True
    # About three rounds of tool calls, and one for the structured answer.
    calls_per_pass = 4

    def __init__(self, ledger: Ledger, affected: Sequence[AffectedStatement] | None = None) -> None:
        self._project = ledger.project
        self._archive = ledger.archive
        self._quotes = ledger.code_quotes
        self._repository = ledger.code_quotes.repository
        self._finder = ExcerptFinder(self._project, self._repository)
        self._verifies_all = affected is None
        self._affected_by_file: defaultdict[Path, list[AffectedStatement]] = defaultdict(list)
        for statement in affected or ():
            self._affected_by_file[statement.span.file].append(statement)

    def statements_to_verify(self, page_claims: PageClaims) -> list[Statement]:
        """Return all checkable statements, or only those that are affected or whose quoted code changed."""
        if self._verifies_all:
            return page_claims.checkable
        statements = []
        for statement in page_claims.checkable:
            is_outdated = any(map(self._quotes.outdated_evidence, page_claims.claims_of(statement)))
            if is_outdated or self._affected_parts(statement):
                statements.append(statement)
        return statements

    def needs_new_verdict(self, statement: Statement, claim: Claim) -> bool:
        """Whether the quoted lines have changed, or a new change affects an unreviewed claim."""
        if self._quotes.outdated_evidence(claim):
            return True
        change = self._fingerprint_changes(statement)
        if claim.review or not change:
            return False
        return any(result.change != change for result in claim.passes.values())

    def question(self, name: PassName, target: ClaimToJudge) -> ClaimQuestion:
        changes = self._sendable_changes(target.statement)
        places = [_place_of(change) for change in changes]
        earlier = target.claim.passes.get(name)  # A pass never sees what the other one quoted.
        if earlier:
            places += [FileLine(item.lines.path, item.lines.first) for item in earlier.evidence if item.lines]
        return replace(
            target.bare_question(),
            changes=tuple(SourceQuote(change.source, change.quote) for change in changes),
            code=self._finder.excerpts_for(target.page_claims, target.statement, places),
        )

    def pass_runner(self, name: PassName) -> PassRunner:
        return PassRunner(self._project.claude, CODE_INSTRUCTIONS[name], partial(CodeTools, self._repository))

    def prefetch(self, outcomes: Iterable[PassOutcome]) -> None:
        """Do nothing, since files are read on demand."""

    def pass_result(
        self, name: PassName, target: ClaimToJudge, outcome: PassOutcome, *, saw_private_files: bool
    ) -> PassResult:
        result = build_pass_result(name, outcome, self._project.options.model, self._confirm)
        return result.model_copy(update={"code": True, "change": self._fingerprint_changes(target.statement)})

    def _confirm(self, cited: CitedQuote) -> EvidenceItem:
        """Locate a quote and save it as evidence. Only its lines are saved, since git keeps the file."""
        lines, text = self._quotes.locate(cited.url, cited.quote)
        now = timestamp(self._project.now)
        anchor = f"L{lines.first}" if lines.first == lines.last else f"L{lines.first}-L{lines.last}"
        return EvidenceItem(
            url=f"file:{lines.path}#{anchor}",
            quote=text.strip(),
            relevance=cited.relevance,
            stance=cited.stance,
            role=cited.role,
            saved=self._archive.save(f"{text}\n".encode(), "text/plain; charset=utf-8", now),
            lines=lines,
        )

    def _affected_parts(self, statement: Statement) -> list[AffectedStatement]:
        span = statement.span
        in_page = self._affected_by_file.get(span.file, [])
        return [part for part in in_page if part.span.start < span.end and span.start < part.span.end]

    def _sendable_changes(self, statement: Statement) -> list[Evidence]:
        """Return the edits that affect a statement, without those to files that a model may not see."""
        changes = [change for part in self._affected_parts(statement) for change in part.evidence]
        unique = dict.fromkeys(changes)
        return [change for change in unique if self._repository.may_show(_place_of(change).path)]

    def _fingerprint_changes(self, statement: Statement) -> str:
        """Return a fingerprint of the changed files that affect a statement, or "" if none does."""
        paths = sorted({_place_of(change).path for change in self._sendable_changes(statement)})
        if not paths:
            return ""
        lines = list(paths)
        for path in paths:
            with suppress(SourceError):  # The change has deleted the file.
                lines += self._repository.lines(path)
        return fingerprint(*lines)


def _place_of(change: Evidence) -> FileLine:
    """Parse a change's source: `PATH:LINE`, followed by a commit if the line was removed."""
    path, _, rest = change.source.rpartition(":")
    return FileLine(path, int(rest.split()[0]))
