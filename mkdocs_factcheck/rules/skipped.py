"""How the rules that read git say that they could not. One wording for each cause, so it is said once."""

from ..errors import SourceError
from ..findings import Finding, Span


def history_skipped(span: Span, cause: SourceError | str) -> Finding:
    return Finding("cannot-check", span, f"pages were not held against the repository: {cause}")
