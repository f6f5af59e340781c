"""`bad-marker`: a marker or page option that cannot be read. The `fact-*` rules report those about facts."""

from collections.abc import Iterator

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.pages import Malformed
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Finding]:
    for page in context.pages:
        for marker in page.markers:
            if isinstance(marker, Malformed):
                yield Finding(
                    "bad-marker", page.span(marker.comment.start, marker.comment.end), marker.problem
                )
        try:
            page.read_options()
        except FactcheckError as error:
            yield Finding("bad-marker", page.locate(r"(?i)^[\"']?fact[-_ ]?check"), str(error))


RULE = Rule(
    id="bad-marker",
    level=Level.WARN,
    summary="A marker is malformed or names an unknown fact or rule",
    check=check,
)
