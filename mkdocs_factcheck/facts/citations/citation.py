"""One place that cites a fact, and how it compares with the source."""

import re
from dataclasses import dataclass, replace

from mkdocs_factcheck.facts.citations import fixes
from mkdocs_factcheck.facts.citations.regions import Stretch, TextRegion
from mkdocs_factcheck.findings import Fix, Span
from mkdocs_factcheck.values.agreement import AGREES, Comparison, differs, unknown
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.rewrite import rewrite_value
from mkdocs_factcheck.values.whole import Quantity, WholeValue
from mkdocs_factcheck.wording import join_some


@dataclass(frozen=True, slots=True)
class Citation:
    """A place that cites a fact.

    If it differs, the comparison's reason completes the sentence "The source says X, but…".
    """

    span: Span
    comparison: Comparison = AGREES
    fix: Fix | None = None

    def needing_confirmation(self) -> "Citation":
        """Return this citation with its fix marked unsafe."""
        if self.fix is None:
            return self
        return replace(self, fix=replace(self.fix, safe=False))


@dataclass(frozen=True, slots=True)
class SourceValues:
    """What a source says now, and what its baseline says if the source has drifted from it."""

    expected: Expected
    old: Expected | None = None


def cite_value(region: TextRegion, said: WholeValue, source: SourceValues) -> Citation:
    """Compare one value of a region with the source, and work out the fix if it differs."""
    span = region.span(*said.core)
    comparison = source.expected.compare_value(said)
    outdated = _outdated_words(said, source)
    if not comparison.differs:
        if outdated and source.old and not source.old.compare_value(said).differs:
            return Citation(span, differs(f"the page still says {join_some(outdated)}"))
        if re.search("<su[pb]", span.text):
            return Citation(span, unknown(f"the raised or lowered part of `{span.text}` is not understood"))
        return Citation(span, comparison)
    complaint = f"the page says {_as_written(said)}"
    if comparison.reason:
        return Citation(span, differs(f"{complaint}, and {comparison.reason}"))
    rewrite = rewrite_value(said, source.expected, is_code=region.is_code_at(said.start))
    citation = Citation(span, differs(complaint), fixes.fix_value(region, rewrite) if rewrite else None)
    return citation.needing_confirmation() if outdated else citation


def cite_wrong_text(region: TextRegion, place: Stretch, new: str) -> Citation:
    """Return the citation for a text that should be `new`."""
    complaint = f"the page says {region.text[place.start : place.end]}"
    return Citation(region.span(*place), differs(complaint), fixes.fix_text(region, place, new))


def _outdated_words(said: WholeValue, source: SourceValues) -> list[str]:
    """Return the words of the baseline that still follow the value, though the source has changed them."""
    if source.old is None:
        return []
    return source.expected.outdated_words(source.old.text, " ".join(said.around.next_words))


def _as_written(said: WholeValue) -> str:
    """Return the value with all that is attached to it."""
    around = said.around
    rate = around.rate.text if isinstance(said, Quantity) else ""
    return (around.prefix or around.operator_sign) + said.text + (rate or around.tail)
