"""`undocumented`: a declaration that its reference page lacks. It needs the option `references`."""

from mkdocs_factcheck.comparisons import entries
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rules import Rule

RULE = Rule(
    id="undocumented",
    level=Level.INFO,
    summary="A reference page lacks something that the code declares",
    comparisons=(entries.compare,),
    cacheable=True,
    reads_repository=True,
)
