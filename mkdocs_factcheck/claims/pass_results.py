"""Turn what a pass said into a result that can be stored. A quote counts only if its source has it."""

from collections.abc import Callable

from mkdocs_factcheck.claims.records import EvidenceItem, Lead, PassResult
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.passes import CitedQuote, PassOutcome, PassReply
from mkdocs_factcheck.llm.terms import AGAINST, PassName
from mkdocs_factcheck.sources.web.addresses import redact_url

# Finds a quote in its source and saves the source, or raises SourceError.
ConfirmQuote = Callable[[CitedQuote], EvidenceItem]


def build_pass_result(name: PassName, outcome: PassOutcome, model: str, confirm: ConfirmQuote) -> PassResult:
    """Confirm a pass's quotes and return its result. A verdict that lacks evidence becomes `uncertain`."""
    if isinstance(outcome, SourceError):
        return PassResult(model=model, verdict="uncertain", reasoning=f"Failed: {outcome}", failed=True)
    answer = outcome.answer
    evidence, leads = _confirm_quotes(answer.evidence, confirm)
    result = PassResult(
        model=model,
        verdict=answer.verdict,
        confidence=answer.confidence if evidence else "low",
        reasoning=answer.summary,
        evidence=evidence,
        leads=leads,
        support=answer.support,
        elements=tuple(answer.elements_checked),
        unsupported=tuple(answer.elements_unsupported) if answer.verdict == "verified" else (),
        assumptions=tuple(answer.missing_assumptions),
        risk=answer.misgrounding_risk,
        searched_against=_found_no_contradiction(outcome),
    )
    objection = _objection_to(name, result)
    if objection is None:
        return result
    reasoning = f"It said {answer.verdict}, but {objection}. {answer.summary}"
    return result.model_copy(update={"verdict": "uncertain", "confidence": "low", "reasoning": reasoning})


def _confirm_quotes(
    quotes: list[CitedQuote], confirm: ConfirmQuote
) -> tuple[tuple[EvidenceItem, ...], tuple[Lead, ...]]:
    """Return the quotes that were found as evidence, and the others as leads, each without repeats."""
    evidence: list[EvidenceItem] = []
    leads: list[Lead] = []
    for quote in quotes:
        try:
            evidence.append(confirm(quote))
        except SourceError as error:
            leads.append(Lead(url=redact_url(quote.url), problem=str(error)))
    return tuple(dict.fromkeys(evidence)), tuple(dict.fromkeys(leads))


def _found_no_contradiction(reply: PassReply) -> bool:
    return reply.has_searched and reply.answer.contradiction_search == "came_up_empty"


def _objection_to(name: PassName, result: PassResult) -> str | None:
    """Return why the verdict cannot be accepted, or None if it can."""
    if result.verdict == "uncertain":
        return None
    needed_stances = ("supports",) if result.verdict == "verified" else AGAINST
    if not any(item.stance in needed_stances for item in result.evidence):
        return "no quote that shows it was found in its source"
    if name == "verification" and result.verdict == "verified" and not result.searched_against:
        return "no search for a contradiction came up empty"
    return None
