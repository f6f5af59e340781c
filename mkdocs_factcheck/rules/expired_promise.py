"""`expired-promise`: a future that was promised for a date which has passed."""

from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.mentions import promises
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Finding]:
    return (
        Finding(
            "expired-promise",
            promise.span,
            f"this is promised for {promise.when}, which has passed",
            "say what happened, or give the new date",
        )
        for promise in context.subjects.find_in(context.pages, promises.find)
        if promise.deadline < context.project.today
    )


RULE = Rule(
    id="expired-promise",
    level=Level.INFO,
    summary="A promised date has passed",
    check=check,
    cacheable=True,
    skips_generated=True,
)
