"""`unknown-symbol`: a module, class, function, attribute or extra that the project does not have."""

from mkdocs_factcheck.comparisons import python_examples, symbols
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule

RULE = Rule(
    id="unknown-symbol",
    level=Level.INFO,
    summary="The code has no such module, class, function or attribute",
    comparisons=(python_examples.compare, symbols.compare),
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
    fails_on_references=True,
)
