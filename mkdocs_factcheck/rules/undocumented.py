"""`undocumented`: a declaration that its reference page lacks. It needs the option `references`."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import entries
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Outcome]:
    return context.compared("undocumented", entries.compare)


RULE = Rule(
    id="undocumented",
    level=Level.INFO,
    summary="A reference page lacks something that the code declares",
    check=check,
    cacheable=True,
    reads_repository=True,
)
