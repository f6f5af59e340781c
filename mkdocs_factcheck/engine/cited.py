"""Leave a value that cites a fact to that fact, since its author has named the source."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.findings import Finding, Span


def without_cited_values(findings: Iterable[Finding], citations: Iterable[Span]) -> list[Finding]:
    """Return the findings, without those of comparisons that overlap a citation."""
    by_file: defaultdict[Path, list[Span]] = defaultdict(list)
    for citation in citations:
        by_file[citation.file].append(citation)

    def is_cited(finding: Finding) -> bool:
        if not RULES[finding.rule].comparisons:
            return False
        span = finding.span
        return any(cited.start < span.end and span.start < cited.end for cited in by_file[span.file])

    return [finding for finding in findings if not is_cited(finding)]
