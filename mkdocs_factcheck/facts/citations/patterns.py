"""Citations by `patterns`: texts such as `download/v{}/`, in which `{}` stands for the value."""

import re
from collections.abc import Iterator, Sequence

from mkdocs_factcheck.facts.citations.citation import Citation, cite_wrong_text
from mkdocs_factcheck.facts.citations.regions import Stretch, TextRegion
from mkdocs_factcheck.pages import TextFile
from mkdocs_factcheck.values.expected import Expected, read_whole
from mkdocs_factcheck.values.rewrite import rewrite_value
from mkdocs_factcheck.values.scan import VERSION_WITH_STAGE
from mkdocs_factcheck.values.whole import Quantity, VersionValue, version_of

PLACEHOLDER = "{}"
# For a numeric fact, `{}` matches only a number, so `download/v{}/` does not match `download/v$VERSION/`.
_FIGURE = rf"(?x:(?<!\d)(?<!\d\.)(?>{VERSION_WITH_STAGE}(?![A-Za-z\d])|[vV]?\d+(?:\.\d+)*))"
_WORD = r"(?<![^\W_])[\w.+-]{0,100}\w"


def cite_by_patterns(file: TextFile, patterns: Sequence[str], expected: Expected) -> Iterator[Citation]:
    """Yield a citation for every match in the file's source, which includes code and link targets."""
    region = TextRegion(file, 0, len(file.source))
    is_figure = isinstance(expected.value, Quantity | VersionValue)
    for pattern in patterns:
        before, _, after = map(re.escape, pattern.partition(PLACEHOLDER))
        value_pattern = _FIGURE if is_figure else _WORD
        for match in re.finditer(f"{before}({value_pattern}){after}", file.source):
            yield _cite_match(region, Stretch(*match.span(1)), expected)


def _cite_match(region: TextRegion, place: Stretch, expected: Expected) -> Citation:
    said = region.text[place.start : place.end]
    comparison = expected.compare_text(said)
    if not comparison.differs:
        return Citation(region.span(*place), comparison)
    value = read_whole(said)
    version = version_of(expected.value) if expected.value else None
    if value and version and (isinstance(value, VersionValue) or "." in version.text):
        # An address needs every part of the version, so `1.5.0` is not shortened as it may be in prose.
        prefix = said[0] if said[0] in "vV" else ""
        return cite_wrong_text(region, place, prefix + version.text.lstrip("vV"))
    rewrite = rewrite_value(value, expected, is_code=True) if value else None
    if rewrite and rewrite.is_safe:
        return cite_wrong_text(region, place, rewrite.applied_to(said))
    return cite_wrong_text(region, place, expected.text).needing_confirmation()
