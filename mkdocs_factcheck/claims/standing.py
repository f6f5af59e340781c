"""How the claims of a page stand, as findings. This needs no key, no model and no network."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_factcheck.claims.archive import Archive, State
from mkdocs_factcheck.claims.grounding import detectors_disagree, owes_response, reconcile, refutation, score
from mkdocs_factcheck.claims.ledger import ledger_of
from mkdocs_factcheck.claims.records import Claim, Copy, Exhibit, Score
from mkdocs_factcheck.claims.scope import needing_sign_off, unverifiable
from mkdocs_factcheck.claims.seal import alteration
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import Evidence, Finding, Level, Span, relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

# The rule, problem and advice of a finding.
_Problem = tuple[str, str, str]

_VERIFY = "run `mkdocs-factcheck verify` on the page"
_RESTORE = f"restore it from git, or {_VERIFY}"


def check_pages(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    ledger = ledger_of(project)
    signed_off = needing_sign_off(project, pages)
    is_on = not project.options.ignores("claim-unverified")
    for page in pages:
        if not (ledger.concerns(page) or page.file in signed_off):
            continue
        try:
            sheet = ledger.sheet(page)
        except FactcheckError as error:
            yield _not_checked(page.span(0, 0), error)
        else:
            findings = check_sheet(sheet, ledger.archive, needs_sign_off=page.file in signed_off)
            yield from (each for each in findings if is_on or each.rule != "claim-unverified")
        if page.file in signed_off:
            yield from _unverifiable(project, page)
    yield from (_not_checked(project.config_span(), error) for error in ledger.unreadable_orphans())
    ledger.archive.remember_hashes()


def _not_checked(place: Span, error: FactcheckError) -> Finding:
    return Finding("cannot-check", place, f"claims were not checked: {error}", level=Level.WARN)


def check_sheet(sheet: Sheet, archive: Archive, *, needs_sign_off: bool) -> Iterator[Finding]:
    for statement, claim in sheet.placed():
        copies = archive.by_state(claim)
        fault = _damage(claim, archive, copies)
        rating = claim.sift if claim.sift and not fault else score(claim)
        if fault:
            yield _distrust(statement, claim, fault, needs_sign_off)
        problems = [*_verdict_problems(claim, rating), *_review_problems(claim, rating, needs_sign_off)]
        if missing := copies.get("missing"):
            problems.append(_missing_copy(archive.folder / missing.name, needs_sign_off))
        for rule, problem, advice in problems:
            yield Finding(rule, statement.span, problem, advice, evidence=_evidence(claim, sheet.page))
    if needs_sign_off:
        yield from _unread(sheet)


def damage(claim: Claim, archive: Archive) -> str | None:
    """What was changed behind the ledger's back."""
    return _damage(claim, archive, archive.by_state(claim))


def _damage(claim: Claim, archive: Archive, copies: Mapping[State, Copy]) -> str | None:
    if altered := copies.get("altered"):
        return f"{relative(archive.folder / altered.name)} was altered"
    return alteration(claim)


def refuse_damaged(claim: Claim, fault: str | None) -> None:
    if fault:
        raise FactcheckError(f"claim {claim.id} cannot be trusted: {fault}; {_RESTORE}")


def is_ready(sheet: Sheet, archive: Archive) -> bool:
    """Whether the page, as it stands, meets all that `publication_ready` asks."""
    return not any(check_sheet(sheet, archive, needs_sign_off=True))


def stands_refuted(claim: Claim) -> bool:
    return claim.decision != "approved" and bool(refutation(claim))


def _distrust(statement: Statement, claim: Claim, fault: str, needs_sign_off: bool) -> Finding:
    """Damage is proven, not guessed, so it fails a strict build on any page."""
    problem = f"claim {claim.id} cannot be trusted: {fault}"
    if needs_sign_off:
        return Finding("claim-unreviewed", statement.span, problem, _RESTORE)
    return Finding("claim-unverified", statement.span, problem, _RESTORE, level=Level.WARN)


def _verdict_problems(claim: Claim, rating: Score) -> Iterator[_Problem]:
    if stands_refuted(claim):
        advice = f"mend it, or if it is meant to stand, run {_approval(claim)}"
        yield "claim-refuted", f"{_subject(claim)} was refuted ({_outcome(claim)})", advice
    elif not claim.review and (rating.verdict != "verified" or detectors_disagree(claim)):
        is_due = not claim.passes or claim.has_failed_pass
        advice = _VERIFY if is_due else f"cite a source and verify again, or run {_approval(claim)}"
        yield "claim-unverified", f"{_subject(claim)} was not confirmed ({_outcome(claim)})", advice


def _review_problems(claim: Claim, rating: Score, needs_sign_off: bool) -> Iterator[_Problem]:
    if claim.rejection:
        yield "claim-unreviewed", f"{_subject(claim)} was rejected in review", "take it out, or reword it"
    elif needs_sign_off and not claim.review:
        advice = f"run `mkdocs-factcheck review` or {_approval(claim)}"
        yield "claim-unreviewed", f"{_subject(claim)} is not yet approved", advice
    if needs_sign_off and owes_response(claim, rating):
        lacking = "the outcome of the offer" if claim.response else "an offer"
        advice = f"log {lacking} of a response with `mkdocs-factcheck review respond {claim.id}`"
        yield "claim-unreviewed", f"a statement of {claim.speaker} is rated {rating.verdict}", advice


def _missing_copy(file: Path, needs_sign_off: bool) -> _Problem:
    rule = "claim-unreviewed" if needs_sign_off else "claim-unverified"
    advice = "commit it, or run `mkdocs-factcheck verify --refresh` on the page"
    return rule, f"the saved copy {relative(file)} is missing", advice


def _subject(claim: Claim) -> str:
    return "this sentence" if claim.text == claim.sentence else f'"{claim.text}"'


def _approval(claim: Claim) -> str:
    return f"`mkdocs-factcheck review approve {claim.id}`"


def _outcome(claim: Claim) -> str:
    """What the passes made of a claim, in a few words."""
    passes = claim.passes
    if claim.is_single_pass:
        parts = [f"single local pass: {reconcile(passes.values())}"]
    else:
        parts = [f"{name}: {'failed' if each.failed else each.verdict}" for name, each in passes.items()]
    if lacking := claim.unsupported:
        parts.append(f"no support for its {' or '.join(lacking)}")
    if detectors_disagree(claim):
        parts.append("detectors disagree")
    elif claim.attachments:
        parts.append(f"with an editor's evidence: {score(claim).verdict}")
    return ", ".join(parts) or "not yet judged"


def _labelled_evidence(claim: Claim) -> Iterator[Evidence]:
    """Both passes, each with its quotes or else its reason, and then the editor's evidence."""

    def quoted(exhibit: Exhibit, label: str) -> Evidence:
        return Evidence(exhibit.url, exhibit.quote, label, exhibit.private)

    for name, each in claim.passes.items():
        label = f"{'single local pass' if each.local else name} ({each.verdict}, {each.confidence})"
        yield from (quoted(exhibit, label) for exhibit in each.evidence)
        if not each.evidence:
            yield Evidence("no checked source", each.reasoning, label, each.private or each.failed)
    yield from (quoted(exhibit, f"editor ({exhibit.stance})") for exhibit in claim.attachments)
    if claim.response:
        yield quoted(claim.response.log, "response")


def _evidence(claim: Claim, page: Page) -> tuple[Evidence, ...]:
    is_secret = page.options.confidential
    return tuple(replace(each, private=True) if is_secret else each for each in _labelled_evidence(claim))


def _unread(sheet: Sheet) -> Iterator[Finding]:
    unread = sheet.unread()
    if unread and len(unread) == len(sheet.checkable):
        problem = "`publication_ready` asks for a review, but the page has not been verified"
        yield Finding("claim-unreviewed", sheet.page.locate("publication_ready"), problem, _VERIFY)
    else:
        problem = "this sentence is new or changed since the page was verified"
        yield from (Finding("claim-unreviewed", statement.span, problem, _VERIFY) for statement in unread)


def _unverifiable(project: Project, page: Page) -> Iterator[Finding]:
    problem = "the text that is put here is in no Markdown file that is checked, so it was not verified"
    advice = "move it into one, or exempt it with `<!-- factcheck: ignore claim-unreviewed -->`"
    return (Finding("claim-unreviewed", span, problem, advice) for span in unverifiable(project, page))
