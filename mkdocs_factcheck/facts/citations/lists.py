"""Compare the lists in a page with a fact that is a list."""

from collections.abc import Sequence

from mkdocs_factcheck.facts.citations import wording
from mkdocs_factcheck.facts.citations.beside import MarkerPlace
from mkdocs_factcheck.facts.citations.citation import Citation, SourceValues
from mkdocs_factcheck.facts.citations.fixes import fix_text
from mkdocs_factcheck.facts.citations.regions import Stretch, TextRegion
from mkdocs_factcheck.facts.citations.runs import ItemRun, find_runs
from mkdocs_factcheck.findings import Edit, Fix
from mkdocs_factcheck.values.agreement import differs
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.lists import join_like
from mkdocs_factcheck.values.phrases import plain_text

# How far a list is looked for beyond its own length, so that a sentence full of markers takes linear time.
_REACH = 2000


def cite_list_beside(marker: MarkerPlace, source: SourceValues) -> Citation:
    """Cite the list that the marker follows. With words between them, any list that agrees will do."""
    region, expected = marker.region, source.expected
    items = expected.items or ()
    reach = _REACH + 2 * len(expected.text)
    runs = find_runs(region, max(marker.offset - reach, 0), marker.offset, items)
    if runs and _is_followed(marker, runs[-1], expected):
        return cite_run(region, runs[-1], source)
    runs = find_runs(region, max(marker.offset - reach, 0), marker.offset + reach, items)
    for run in runs:
        if expected.compare_list(run.items).agrees:
            return cite_run(region, run, source)
    related = [run for run in runs if run.start < marker.offset and shares_item(run, items)]
    if related:
        return cite_run(region, related[-1], source).needing_confirmation()
    return marker.complaint("the sentence or cell does not say so")


def _is_followed(marker: MarkerPlace, run: ItemRun, expected: Expected) -> bool:
    """Whether the marker directly follows the run, and the run is presented as the value."""
    if not wording.is_filler_or_noun(marker.gap_after(run.end)):
        return False
    if len(run.items) > 1 and (run.is_code or shares_item(run, expected.items or ())):
        return True
    if not marker.follows(run.start, run.end):
        return False
    if len(run.items) > 1 or wording.is_stated_as_value(marker.region.text, run.start):
        return True
    return run.is_code and not wording.is_aside(marker.region.text, run.start)


def shares_item(run: ItemRun, items: Sequence[str]) -> bool:
    return not set(map(plain_text, run.items)).isdisjoint(map(plain_text, items))


def cite_run(region: TextRegion, run: ItemRun, source: SourceValues) -> Citation:
    """Compare one list with the source. Its fix is safe only if it is exactly the baseline's list."""
    span = region.span(run.start, run.end)
    comparison = source.expected.compare_list(run.items)
    if comparison.agrees:
        return Citation(span)
    complaint = f"the page says {region.text[run.start : run.end]}"
    if comparison.reason:
        complaint += f" ({comparison.reason})"
    citation = Citation(span, differs(complaint), _fix_run(region, run, source.expected.items or ()))
    is_baseline = source.old is not None and source.old.compare_list(run.items).agrees
    return citation if is_baseline else citation.needing_confirmation()


def _fix_run(region: TextRegion, run: ItemRun, items: Sequence[str]) -> Fix | None:
    written = region.text[run.start : run.end]
    span = region.span(run.start, run.end)
    if "(" in written[1:] or "=" in written or ": " in written:
        return None
    if "`" not in span.text:
        return fix_text(region, Stretch(run.start, run.end), join_like(items, written))
    # Each item is a code span. The edit lies inside the first and the last backtick.
    if span.text.replace("`", "") != written or any("`" in item or "|" in item for item in items):
        return None
    joined = join_like([f"`{item}`" for item in items], written.replace('"', ""))
    return Fix((Edit(span, joined[1:-1]),))
