"""A claim as an editor sees it in the terminal."""

from collections.abc import Iterator

from mkdocs_factcheck.claims.grounding import rate
from mkdocs_factcheck.claims.records import Claim


def headline(claim: Claim) -> str:
    rating = rate(claim)
    return f"{claim.id}  {claim.decision}, {rating.verdict} ({rating.confidence}): {claim.text}"


def details(claim: Claim) -> Iterator[str]:
    rating = rate(claim)
    yield f"  {claim.sentence}"
    if claim.text != claim.sentence:
        yield f"  claim: {claim.text}"
    if claim.speaker:
        yield f"  speaker: {claim.speaker}"
    yield f"  verdict: {rating.verdict}, {rating.confidence} confidence. {rating.grounding.assessment}"
    for assumption in rating.grounding.missing_assumptions:
        yield f"    assumes: {assumption}"
    for name, each in claim.passes.items():
        yield f"  {'single local pass' if each.local else name}: {each.verdict}. {each.reasoning}"
        for exhibit in each.evidence:
            yield f'    {exhibit.stance}: "{exhibit.quote}" ({exhibit.url})'
        for lead in each.leads:
            yield f"    only a lead: {lead.url} ({lead.problem})"
    for exhibit in (exhibit for exhibit in claim.exhibits if exhibit.added_by):
        yield f'  from {exhibit.added_by}, {exhibit.stance}: "{exhibit.quote}" ({exhibit.url})'
