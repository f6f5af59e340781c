"""`wrong-call`: a Python example that passes arguments which the function does not take, or omits some."""

from mkdocs_factcheck.comparisons import python_examples
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule

RULE = Rule(
    id="wrong-call",
    level=Level.INFO,
    summary="An example passes arguments that the function does not take",
    comparisons=(python_examples.compare,),
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
)
