"""`claim-refuted`: verification refuted a sentence."""

from collections.abc import Iterable

from mkdocs_factcheck.claims.check import check as check_claims
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterable[Outcome]:
    """Read the ledger once, for all three `claim-*` rules."""
    return check_claims(context.project, context.pages)


RULE = Rule(
    id="claim-refuted",
    level=Level.WARN,
    summary="Verification refuted a sentence",
    check=check,
)
