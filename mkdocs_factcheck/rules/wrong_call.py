"""`wrong-call`: a Python example that passes arguments which the function does not take, or omits some."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import python_examples
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Outcome]:
    return context.compared("wrong-call", python_examples.compare)


RULE = Rule(
    id="wrong-call",
    level=Level.INFO,
    summary="An example passes arguments that the function does not take",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
)
