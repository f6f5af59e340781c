"""`fact-mismatch`: the page does not say what the source says."""

from collections.abc import Iterable

from mkdocs_factcheck.facts.check import check as check_facts
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterable[Outcome]:
    """Read each fact once, for all four `fact-*` rules."""
    return check_facts(context.project, context.pages)


RULE = Rule(
    id="fact-mismatch",
    level=Level.WARN,
    summary="The page does not say what the source says",
    check=check,
    fixable=True,
    acceptable=False,
    reads_repository=True,
)
