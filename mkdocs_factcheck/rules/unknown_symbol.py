"""`unknown-symbol`: a module, class, function, attribute or extra that the project does not have."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import python_examples, symbols
from mkdocs_factcheck.findings import Level, Outcome
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Outcome]:
    return context.compared("unknown-symbol", python_examples.compare, symbols.compare)


RULE = Rule(
    id="unknown-symbol",
    level=Level.INFO,
    summary="The code has no such module, class, function or attribute",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
