"""`expired-promise`: something was promised for a date that has passed."""

from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.mentions.promises import find_promises
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Finding]:
    for page in context.pages:
        for promise in find_promises(page):
            if promise.deadline < context.project.today:
                yield Finding(
                    "expired-promise",
                    promise.span,
                    f"this is promised for {promise.written}, which has passed",
                    "say what happened, or give the new date",
                )


RULE = Rule(
    id="expired-promise",
    level=Level.INFO,
    summary="A promised date has passed",
    check=check,
    cacheable=True,
    skips_generated=True,
    skips_past=True,
)
