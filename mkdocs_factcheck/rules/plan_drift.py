"""`plan-drift`: the diff does not deliver an item of a plan."""

from collections.abc import Iterable

from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.plans.check import check as check_plans
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterable[Outcome]:
    return check_plans(context.project, context.pages)


RULE = Rule(
    id="plan-drift",
    level=Level.WARN,
    summary="The diff does not deliver an item of a plan",
    check=check,
)
