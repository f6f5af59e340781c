"""How the claims of a page stand, as findings. This needs no key, no model and no network."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..errors import FactcheckError
from ..findings import Evidence, Finding, Level, Span, relative
from ..pages import Page
from ..project import Project
from .archive import Archive
from .grounding import alteration, detectors_disagree, owes_response, reconcile, refutation, score
from .ledger import ledger_of
from .records import Claim, Exhibit, Score
from .scope import needing_sign_off
from .sheet import Sheet

_VERIFY = "run `mkdocs-factcheck verify` on the page"
_RESTORE = f"restore it from git, or {_VERIFY}"


def check_pages(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    ledger = ledger_of(project)
    signed_off = needing_sign_off(project, pages)
    is_on = project.options.level("claim-unverified") is not Level.IGNORE
    for page in pages:
        if not (ledger.concerns(page) or page.file in signed_off):
            continue
        try:
            sheet = ledger.sheet(page)
        except FactcheckError as error:
            yield Finding(
                "cannot-check", page.span(0, 0), f"claims were not checked: {error}", level=Level.WARN
            )
        else:
            findings = check_sheet(sheet, ledger.archive, needs_sign_off=page.file in signed_off)
            yield from (each for each in findings if is_on or each.rule != "claim-unverified")
    ledger.archive.remember_hashes()


def check_sheet(sheet: Sheet, archive: Archive, *, needs_sign_off: bool) -> Iterator[Finding]:
    for statement, claim in sheet.placed():
        fault = damage(claim, archive)
        rating = claim.sift if claim.sift and not fault else score(claim)
        if fault:
            # This is proven, not guessed, so it fails a strict build.
            rule = "claim-unreviewed" if needs_sign_off else "claim-unverified"
            problem = f"claim {claim.id} cannot be trusted: {fault}"
            yield Finding(
                rule, statement.span, problem, _RESTORE, level=Level.IGNORE if needs_sign_off else Level.WARN
            )
        for rule, problem, advice in _problems(claim, rating, archive, needs_sign_off):
            yield _finding(rule, statement.span, problem, advice, claim, sheet.page)
    if needs_sign_off:
        yield from _unread(sheet)


def damage(claim: Claim, archive: Archive) -> str | None:
    """What was changed behind the ledger's back."""
    for copy in archive.copies(claim, "altered"):
        return f"{relative(archive.folder / copy.name)} was altered"
    return alteration(claim)


def refuse_damaged(claim: Claim, fault: str | None) -> None:
    if fault:
        raise FactcheckError(f"claim {claim.id} cannot be trusted: {fault}; {_RESTORE}")


def is_ready(sheet: Sheet, archive: Archive) -> bool:
    """Whether the page, as it stands, meets all that `publication_ready` asks."""
    return not any(check_sheet(sheet, archive, needs_sign_off=True))


def stands_refuted(claim: Claim) -> bool:
    return claim.decision != "approved" and bool(refutation(claim))


def _problems(
    claim: Claim, rating: Score, archive: Archive, needs_sign_off: bool
) -> Iterator[tuple[str, ...]]:
    """The rule, problem and advice of each finding."""
    approve = f"`mkdocs-factcheck review approve {claim.id}`"
    subject = "this sentence" if claim.text == claim.sentence else f'"{claim.text}"'
    if stands_refuted(claim):
        advice = f"mend it, or if it is meant to stand, run {approve}"
        yield "claim-refuted", f"{subject} was refuted ({outcome(claim)})", advice
    elif claim.decision == "unreviewed" and (rating.verdict != "verified" or detectors_disagree(claim)):
        is_due = not claim.passes or any(each.failed for each in claim.passes.values())
        advice = _VERIFY if is_due else f"cite a source and verify again, or run {approve}"
        yield "claim-unverified", f"{subject} was not confirmed ({outcome(claim)})", advice

    for copy in archive.copies(claim, "missing")[:1]:
        problem = f"the saved copy {relative(archive.folder / copy.name)} is missing"
        advice = "commit it, or run `mkdocs-factcheck verify --refresh` on the page"
        yield "claim-unreviewed" if needs_sign_off else "claim-unverified", problem, advice
    if claim.rejection:
        yield "claim-unreviewed", f"{subject} was rejected in review", "take it out, or reword it"
    elif needs_sign_off and not claim.review:
        yield (
            "claim-unreviewed",
            f"{subject} is not yet approved",
            f"run `mkdocs-factcheck review` or {approve}",
        )
    if needs_sign_off and owes_response(claim, rating):
        lacking = "the outcome of the offer" if claim.response else "an offer"
        problem = f"a statement of {claim.speaker} is rated {rating.verdict}"
        advice = f"log {lacking} of a response with `mkdocs-factcheck review respond {claim.id}`"
        yield "claim-unreviewed", problem, advice


def outcome(claim: Claim) -> str:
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


def labelled_evidence(claim: Claim) -> Iterator[Evidence]:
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


def _finding(rule: str, span: Span, problem: str, advice: str, claim: Claim, page: Page) -> Finding:
    evidence = tuple(labelled_evidence(claim))
    if page.options.confidential:
        evidence = tuple(replace(each, private=True) for each in evidence)
    return Finding(rule, span, problem, advice, evidence=evidence)


def _unread(sheet: Sheet) -> Iterator[Finding]:
    unread = sheet.unread()
    if unread and len(unread) == len(sheet.checkable):
        problem = "`publication_ready` asks for a review, but the page has not been verified"
        yield Finding("claim-unreviewed", sheet.page.locate("publication_ready"), problem, _VERIFY)
    else:
        problem = "this sentence is new or changed since the page was verified"
        yield from (Finding("claim-unreviewed", statement.span, problem, _VERIFY) for statement in unread)
