"""A claim as an editor sees it in the terminal."""

from collections.abc import Iterator

from mkdocs_factcheck.claims.grounding import rate
from mkdocs_factcheck.claims.records import Claim


def claim_headline(claim: Claim) -> str:
    rating = rate(claim)
    return f"{claim.id}  {claim.decision}, {rating.verdict} ({rating.confidence}): {claim.text}"


def claim_details(claim: Claim) -> Iterator[str]:
    """Yield the lines that show a claim's statement, verdict, passes and evidence."""
    for line in claim.sentence.splitlines():
        yield f"  {line}"
    if claim.text != claim.sentence:
        yield f"  claim: {claim.text}"
    if claim.speaker:
        yield f"  speaker: {claim.speaker}"

    rating = rate(claim)
    yield f"  verdict: {rating.verdict}, {rating.confidence} confidence. {rating.grounding.assessment}"
    for assumption in rating.grounding.missing_assumptions:
        yield f"    assumes: {assumption}"

    for name, result in claim.passes.items():
        title = "single local pass" if result.local else name
        yield f"  {title}: {result.verdict}. {result.reasoning}"
        for item in result.evidence:
            yield f'    {item.stance}: "{item.quote}" ({item.url})'
        for lead in result.leads:
            yield f"    only a lead: {lead.url} ({lead.problem})"
    for item in claim.all_evidence:
        if item.added_by:
            yield f'  from {item.added_by}, {item.stance}: "{item.quote}" ({item.url})'
