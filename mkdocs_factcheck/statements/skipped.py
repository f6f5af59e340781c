"""How a rule says that it could not check. The rules share one wording, so each cause is reported once."""

from ..errors import SourceError
from ..findings import Finding, Span


def skipped(span: Span, cause: SourceError | str) -> Finding:
    return Finding("cannot-check", span, f"some statements were not checked: {cause}")
