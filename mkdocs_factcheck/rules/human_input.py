"""`human-input`: a value that a person still has to fill in."""

from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.pages import HumanInput
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Finding]:
    for page in context.pages:
        for marker in page.markers:
            if isinstance(marker, HumanInput):
                yield Finding(
                    "human-input",
                    page.span(marker.comment.start, marker.comment.end),
                    f"a person has to fill in: {marker.note or 'a value'}",
                    "write it in place of the marker",
                )


RULE = Rule(
    id="human-input",
    level=Level.WARN,
    summary="A HUMAN_INPUT marker is still in the page",
    check=check,
)
