"""Judge claims against the web, starting from the page's links, earlier verdicts and `evidence` files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.page_selection import confidential_files, readable_pages
from mkdocs_factcheck.claims.pass_results import build_pass_result
from mkdocs_factcheck.claims.quoted_sources import QuotedSource, SourceOpener, open_file_source
from mkdocs_factcheck.claims.records import PASSES, Claim, EvidenceItem, PassResult
from mkdocs_factcheck.claims.research import ClaimToJudge
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.pass_instructions import WEB_INSTRUCTIONS
from mkdocs_factcheck.llm.passes import (
    CitedQuote,
    ClaimQuestion,
    EarlierVerdict,
    PassOutcome,
    PassReply,
    PassRunner,
    SourceQuote,
)
from mkdocs_factcheck.llm.terms import PassName
from mkdocs_factcheck.llm.web_tools import WebTools
from mkdocs_factcheck.text.ranking import TermIndex
from mkdocs_factcheck.text.words import stems

T = TypeVar("T")

# A paragraph, or 1,200 characters of one.
_PASSAGE = re.compile(r"\S(?:(?!\n\s*\n).){0,1199}", re.DOTALL)


class WebResearch:
    """The `Research` of a plain `verify`."""

    about_code = False
    calls_per_pass = 2

    def __init__(self, ledger: Ledger, pages: Sequence[PageClaims]) -> None:
        self._project = ledger.project
        self._archive = ledger.archive
        self._pages = pages
        self._sources = SourceOpener(self._project)

    def statements_to_verify(self, page_claims: PageClaims) -> list[Statement]:
        return page_claims.checkable_prose

    def needs_new_verdict(self, statement: Statement, claim: Claim) -> bool:
        """Whether the claim is unsettled and its statement has gained a link."""
        if claim.review or claim.verdict not in ("uncertain", "disputed"):
            return False
        urls = set(statement.redacted_urls)
        return any(not urls.issubset(result.cited_urls) for result in claim.passes.values())

    def question(self, name: PassName, target: ClaimToJudge) -> ClaimQuestion:
        claim = target.claim
        return replace(
            target.bare_question(),
            cited=target.statement.redacted_urls,
            earlier=_nearest(self._earlier_verdicts[name], claim.text, limit=2, share=0.5),
            files=_nearest(self._file_passages, f"{claim.text} {claim.context}", limit=3, share=0.1),
        )

    def pass_runner(self, name: PassName) -> PassRunner:
        return PassRunner(self._project.claude, WEB_INSTRUCTIONS[name], WebTools)

    def prefetch(self, outcomes: Iterable[PassOutcome]) -> None:
        """Start fetching a batch's sources. Each batch gets a new opener, which frees the previous ones."""
        self._sources = SourceOpener(self._project, self._evidence_files)
        answers = [outcome.answer for outcome in outcomes if isinstance(outcome, PassReply)]
        self._sources.prefetch(cited.url for answer in answers for cited in answer.evidence)

    def pass_result(
        self, name: PassName, target: ClaimToJudge, outcome: PassOutcome, *, saw_private_files: bool
    ) -> PassResult:
        def confirm(cited: CitedQuote) -> EvidenceItem:
            source = self._sources.open(cited.url, target.statement.page.file)
            quote = source.confirm(cited.quote)
            return source.save_as_evidence(
                self._archive, quote=quote, relevance=cited.relevance, stance=cited.stance, role=cited.role
            )

        result = build_pass_result(name, outcome, self._project.options.model, confirm)
        is_private = saw_private_files and not result.failed
        return result.model_copy(update={"cited": target.statement.redacted_urls, "private": is_private})

    @cached_property
    def _earlier_verdicts(self) -> dict[PassName, TermIndex[EarlierVerdict]]:
        """An index of stored verdicts for each pass. A pass sees only its own, to stay independent."""
        claims = [claim for page_claims in self._pages for claim in page_claims.claims.values()]
        indexes = {}
        for name in PASSES:
            verdicts = _shareable_verdicts(claims, name)
            indexes[name] = TermIndex((stems(verdict.claim), verdict) for verdict in verdicts)
        return indexes

    @cached_property
    def _file_passages(self) -> TermIndex[SourceQuote]:
        passages = []
        for url, source in self._evidence_files.items():
            passages += [SourceQuote(url, text) for text in _PASSAGE.findall(source.text)]
        return TermIndex((stems(passage.quote), passage) for passage in passages)

    @cached_property
    def _evidence_files(self) -> dict[str, QuotedSource]:
        """The files of the `evidence` option that may be sent, keyed by URL."""
        project = self._project
        if not project.options.verify.send_evidence:
            return {}
        files = project.site.glob(project.options.evidence)
        notes = readable_pages(project, [file for file in files if file.suffix.lower() in MARKDOWN])
        withheld = confidential_files(project, notes) | {page_claims.page.file for page_claims in self._pages}
        source_by_url = {}
        for file in files:
            if file in withheld:
                continue
            with suppress(SourceError):  # A folder of notes also holds pictures.
                source = open_file_source(project, file)
                if source.text:
                    source_by_url[source.url] = source
        return source_by_url


def _shareable_verdicts(claims: Iterable[Claim], name: PassName) -> Iterator[EarlierVerdict]:
    """Yield a pass's verdicts that rest on the web alone."""
    for claim in claims:
        result = claim.passes.get(name)
        if result and result.evidence and not (result.local or result.private or result.code):
            quotes = tuple(SourceQuote(item.url, item.quote) for item in result.evidence)
            yield EarlierVerdict(claim.text, result.verdict, quotes)


def _nearest(index: TermIndex[T], text: str, *, limit: int, share: float) -> tuple[T, ...]:
    """Return the best matches that have at least `share` of the text's words, and at least two words."""
    terms = set(stems(text))
    return tuple(index.search(terms, limit=limit, min_shared=max(2, share * len(terms))))
