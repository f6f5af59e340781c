"""Report the stored verdicts of pages as findings. This needs no key, no model and no network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mkdocs_factcheck.claims.grounding import (
    detectors_disagree,
    is_refuted,
    needs_response,
    reconcile,
    refuting_evidence,
    summarize_rating,
)
from mkdocs_factcheck.claims.integrity import RESTORE_ADVICE, describe_damage
from mkdocs_factcheck.claims.ledger import Ledger, committed_ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.page_selection import files_needing_sign_off, unverifiable_spans
from mkdocs_factcheck.claims.records import Claim, EvidenceItem, SiftVerdict
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import Evidence, Finding, Level, Span, relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import join_some

_VERIFY_ADVICE = "run `mkdocs-factcheck verify` on the page"
_VERIFY_CODE_ADVICE = "run `mkdocs-factcheck verify --code` on the page"
# Findings of these rules may set a level of their own, which must not switch an ignored rule back on.
_RULES_WITH_RAISED_LEVELS = ("claim-unverified", "claim-outdated")


def find_claim_problems(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    """Yield the findings of all `claim-*` rules for the pages, from the committed ledger."""
    ledger = committed_ledger(project)
    sign_off_files = files_needing_sign_off(project, pages)
    ignored_rules = [rule for rule in _RULES_WITH_RAISED_LEVELS if project.options.ignores(rule)]
    for page in pages:
        needs_sign_off = page.file in sign_off_files
        if not needs_sign_off and not ledger.may_have_claims_for(page):
            continue
        try:
            page_claims = ledger.claims_for(page)
        except FactcheckError as error:
            yield _cannot_check(page.span(0, 0), error)
        else:
            findings = findings_for_page(ledger, page_claims, needs_sign_off=needs_sign_off)
            yield from (finding for finding in findings if finding.rule not in ignored_rules)
        if needs_sign_off:
            yield from _unverifiable_findings(project, page)
    for problem in ledger.orphan_errors():
        yield _cannot_check(project.config_span(), problem)
    ledger.archive.save_hashes_to_cache()


def findings_for_page(ledger: Ledger, page_claims: PageClaims, *, needs_sign_off: bool) -> Iterator[Finding]:
    for statement, claim in page_claims.all_places():
        yield from _ClaimReport(ledger, page_claims, statement, claim, needs_sign_off).findings()
    if needs_sign_off:
        yield from _unsearched_findings(page_claims)


def is_ready_to_publish(ledger: Ledger, page_claims: PageClaims) -> bool:
    """Whether the page, as it is, meets every requirement of `publication_ready`."""
    return not any(findings_for_page(ledger, page_claims, needs_sign_off=True))


@dataclass(frozen=True)
class _ClaimReport:
    """The findings about one claim at one place."""

    ledger: Ledger
    page_claims: PageClaims
    statement: Statement
    claim: Claim
    needs_sign_off: bool

    def findings(self) -> Iterator[Finding]:
        yield from self._damage_findings()
        yield from self._outdated_findings()
        yield from self._verdict_findings()
        yield from self._review_findings()
        yield from self._missing_copy_findings()

    def _damage_findings(self) -> Iterator[Finding]:
        """Report a tampered record or copy. This is certain, so it fails a strict build on any page."""
        if self._damage and self.needs_sign_off:
            yield Finding("claim-unreviewed", self.statement.span, self._damage, RESTORE_ADVICE)
        elif self._damage:
            span = self.statement.span
            yield Finding("claim-unverified", span, self._damage, RESTORE_ADVICE, level=Level.WARN)

    def _outdated_findings(self) -> Iterator[Finding]:
        if not self._outdated:
            return
        paths = join_some(item.lines.path for item in self._outdated if item.lines)
        problem = f"the verdict on {self._subject} rests on lines of {paths} that have changed"
        evidence = dict.fromkeys(self._quote(item, "the code was") for item in self._outdated)
        span = self.statement.span
        finding = Finding("claim-outdated", span, problem, _VERIFY_CODE_ADVICE, evidence=tuple(evidence))
        if self.needs_sign_off or self.ledger.project.options.since:
            finding = replace(finding, level=Level.WARN)
        yield finding

    def _verdict_findings(self) -> Iterator[Finding]:
        """Report a refuted or unconfirmed claim.

        A refutation lapses once all the lines that it quoted have changed, since the code may now be fixed.
        """
        claim = self.claim
        if is_refuted(claim):
            if any(item not in self._outdated for item in refuting_evidence(claim)):
                problem = f"{self._subject} was refuted ({_summarize_passes(claim)})"
                advice = f"fix it, or if it is meant to stay, run {self._approve_command}"
                yield self._finding("claim-refuted", problem, advice)
            return
        is_confirmed = self._sift_verdict == "verified" and not detectors_disagree(claim)
        if not is_confirmed and not claim.review and not self._outdated:
            problem = f"{self._subject} was not confirmed ({_summarize_passes(claim)})"
            yield self._finding("claim-unverified", problem, self._advice_to_confirm())

    def _advice_to_confirm(self) -> str:
        claim = self.claim
        is_about_code = claim.is_judged_by_code or self.statement.is_code
        if not claim.passes or claim.has_failed_pass:
            return _VERIFY_CODE_ADVICE if is_about_code else _VERIFY_ADVICE
        if is_about_code:
            return f"check it yourself, and run {self._approve_command}"
        return f"cite a source and verify again, or run {self._approve_command}"

    def _review_findings(self) -> Iterator[Finding]:
        claim = self.claim
        if claim.rejection:
            problem = f"{self._subject} was rejected in review"
            yield self._finding("claim-unreviewed", problem, "take it out, or reword it")
        if not self.needs_sign_off:
            return
        if not claim.review:
            advice = f"run `mkdocs-factcheck review` or {self._approve_command}"
            yield self._finding("claim-unreviewed", f"{self._subject} is not yet approved", advice)
        if needs_response(claim, self._sift_verdict):
            problem = f"a statement of {claim.speaker} is rated {self._sift_verdict}"
            lacking = "the outcome of the offer" if claim.response else "an offer"
            advice = f"log {lacking} of a response with `mkdocs-factcheck review respond {claim.id}`"
            yield self._finding("claim-unreviewed", problem, advice)

    def _missing_copy_findings(self) -> Iterator[Finding]:
        file = self.ledger.archive.find_copy(self.claim, "missing")
        if file:
            rule = "claim-unreviewed" if self.needs_sign_off else "claim-unverified"
            flags = "--code --refresh" if self.claim.is_judged_by_code else "--refresh"
            advice = f"commit it, or run `mkdocs-factcheck verify {flags}` on the page"
            yield self._finding(rule, f"the saved copy {relative(file)} is missing", advice)

    def _finding(self, rule: str, problem: str, advice: str) -> Finding:
        return Finding(rule, self.statement.span, problem, advice, evidence=tuple(self._evidence()))

    def _evidence(self) -> Iterator[Evidence]:
        """Yield both passes, each with its quotes or else its reasoning, and then the editors' evidence."""
        for name, result in self.claim.passes.items():
            title = "single local pass" if result.local else name
            label = f"{title} ({result.verdict}, {result.confidence})"
            for item in result.evidence:
                yield self._quote(item, label)
            if not result.evidence:
                is_private = result.private or result.failed or self._is_confidential
                yield Evidence("no checked source", result.reasoning, label, is_private)
        for item in self.claim.attachments:
            yield self._quote(item, f"editor ({item.stance})")
        if self.claim.response:
            yield self._quote(self.claim.response.log, "response")

    def _quote(self, item: EvidenceItem, label: str) -> Evidence:
        evidence = Evidence(item.url, item.quote, label, item.private or self._is_confidential)
        if item.lines is None:
            return evidence
        path, line = item.lines.path, item.lines.first
        file = self.ledger.project.repository.root / path
        return replace(evidence, source=f"{path}:{line}", file=file, line=line)

    @cached_property
    def _damage(self) -> str | None:
        return describe_damage(self.claim, self.ledger.archive)

    @cached_property
    def _outdated(self) -> list[EvidenceItem]:
        """The quotes of code that has changed; none if the statement is exempt, and so never re-verified."""
        outdated = self.ledger.code_quotes.outdated_evidence(self.claim)
        if outdated and self.page_claims.is_exempt(self.statement.span.start):
            return []
        return outdated

    @property
    def _sift_verdict(self) -> SiftVerdict:
        if self.claim.sift and not self._damage:
            return self.claim.sift.verdict
        return summarize_rating(self.claim).verdict

    @property
    def _is_confidential(self) -> bool:
        return self.statement.page.options.confidential

    @property
    def _subject(self) -> str:
        if self.claim.text != self.claim.sentence:
            return f'"{self.claim.text}"'
        return "this example" if self.statement.is_code else "this sentence"

    @property
    def _approve_command(self) -> str:
        return f"`mkdocs-factcheck review approve {self.claim.id}`"


def _summarize_passes(claim: Claim) -> str:
    """Return a short summary of the passes' verdicts, such as "research: verified, verification: failed"."""
    parts = []
    if claim.is_single_pass:
        parts.append(f"single local pass: {reconcile(claim)}")
    else:
        for name, result in claim.passes.items():
            parts.append(f"{name}: {'failed' if result.failed else result.verdict}")
    if claim.unsupported_elements:
        parts.append(f"no support for its {' or '.join(claim.unsupported_elements)}")
    if detectors_disagree(claim):
        parts.append("detectors disagree")
    elif claim.attachments:
        parts.append(f"with an editor's evidence: {summarize_rating(claim).verdict}")
    return ", ".join(parts) or "not yet judged"


def _unsearched_findings(page_claims: PageClaims) -> Iterator[Finding]:
    """Yield a finding for each unverified sentence, or just one if the page was never verified."""
    unsearched = page_claims.unsearched_prose()
    if unsearched and len(unsearched) == len(page_claims.checkable_prose):
        problem = "`publication_ready` asks for a review, but the page has not been verified"
        span = page_claims.page.locate("publication_ready")
        yield Finding("claim-unreviewed", span, problem, _VERIFY_ADVICE)
        return
    problem = "this sentence is new or changed since the page was verified"
    for statement in unsearched:
        yield Finding("claim-unreviewed", statement.span, problem, _VERIFY_ADVICE)


def _unverifiable_findings(project: Project, page: Page) -> Iterator[Finding]:
    problem = "the text included here is not from a checked Markdown file, so it was not verified"
    advice = "move it into one, or exempt it with `<!-- factcheck: ignore claim-unreviewed -->`"
    for span in unverifiable_spans(project, page):
        yield Finding("claim-unreviewed", span, problem, advice)


def _cannot_check(span: Span, error: FactcheckError) -> Finding:
    return Finding("cannot-check", span, f"claims were not checked: {error}", level=Level.WARN)
