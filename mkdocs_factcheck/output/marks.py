"""Inline marks: each finding on its very words in the rendered page, with a card that explains it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from markupsafe import escape

from mkdocs_factcheck.findings import Evidence, FactResult, Finding, Level, Report, Span, Status
from mkdocs_factcheck.output import templates
from mkdocs_factcheck.output.anchoring import Original, Rendering, Stretch
from mkdocs_factcheck.output.text import visible
from mkdocs_factcheck.output.tokens import token
from mkdocs_factcheck.output.view import View, link
from mkdocs_factcheck.pages import HumanInput, Marker

# Placing a mark takes a search of the page. Past this many, the report lists the rest.
_MOST = 500

# From one rebuild to the next, most pages stay as they are.
_rendering = lru_cache(maxsize=256)(Rendering)


@dataclass(slots=True)
class Mark:
    """All that is known about one span. With no findings it is quiet, and the counter passes it by."""

    span: Span
    findings: list[Finding] = field(default_factory=list)
    accepted: list[Finding] = field(default_factory=list)
    facts: list[FactResult] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def level(self) -> Level:
        levels = (each.level for each in self.findings)
        return max(levels, key=lambda level: level.weight, default=Level.IGNORE)

    @property
    def tone(self) -> str:
        if self.findings:
            return templates.LEVELS[self.level].tone
        return "ok" if not self.accepted and all(fact.status is Status.OK for fact in self.facts) else "none"


def collect(report: Report) -> dict[Path, list[Mark]]:
    marks: dict[Span, Mark] = {}

    def at(span: Span) -> Mark:
        return marks.setdefault(span, Mark(span))

    for finding in report.findings:
        at(finding.span).findings.append(finding)
    for finding in report.accepted:
        at(finding.span).accepted.append(finding)
    for fact in report.facts:
        for span in fact.citations:
            at(span).facts.append(fact)
    for support in report.supports:
        at(support.span).evidence += support.evidence
    by_file: dict[Path, list[Mark]] = {}
    for span in sorted(marks):
        by_file.setdefault(span.file, []).append(marks[span])
    return by_file


def annotate(
    content: str, marks: list[Mark], view: View, file: Path, url: str, report_url: str | None
) -> str:
    """The HTML of the page at `url`, whose source is `file`, with its marks, their cards and the counter."""
    marks = sorted(marks, key=lambda mark: -mark.level.weight)[:_MOST]
    rendering = _rendering(content)
    originals = {each: Original(view.pages[each]) for each in {mark.span.file for mark in marks}}
    markers = _marker_places(view, file, rendering)
    # At one offset, the pieces go in as they were added.
    pieces: defaultdict[int, list[str]] = defaultdict(list)
    placed: list[tuple[Stretch, Mark]] = []
    chips: list[tuple[int, str]] = []
    for mark in marks:
        source = mark.span.file
        if (source, mark.span.start) in markers:
            marker, offset = markers[source, mark.span.start]
            if mark.findings or mark.accepted:
                chips.append((offset, _chip(mark, marker, view)))
        elif stretch := originals[source].find(mark.span, rendering, is_whole=source == file):
            placed.append((stretch, mark))
    for offset, piece in (*_wrappers(placed, rendering, view), *chips):
        pieces[offset].append(piece)
    edges = [0, *sorted(pieces), len(content)]
    marked = "".join(content[a:b] + "".join(pieces.pop(b, ())) for a, b in pairwise(edges))
    return marked + templates.fill(
        "marks.html",
        view,
        file=file,
        marks=sorted(marks, key=lambda mark: mark.span),
        findings=[finding for mark in marks for finding in mark.findings],
        report_url=report_url and link(report_url, url),
    )


def _marker_places(
    view: View, file: Path, rendering: Rendering
) -> dict[tuple[Path, int], tuple[Marker, int]]:
    """Each marker by its place in the source, with the place of its token in the HTML."""
    unused = {comment: iter(offsets) for comment, offsets in rendering.comments.items()}
    places = {}
    for page in (view.pages[each] for each in view.shown_in(file) if each in view.pages):
        for marker in page.markers:
            offsets = unused.get(token(page.source[marker.comment.start : marker.comment.end]), iter(()))
            if (offset := next(offsets, None)) is not None:
                places[page.file, marker.comment.start] = marker, offset
    return places


def _opening(mark: Mark, view: View, classes: str, *, is_first: bool) -> str:
    """A mark is cut where the HTML has a tag. Only its first piece takes the focus."""
    name = templates.anchor(mark.span, view)
    classes = f"fc-mark fc-{mark.tone} {'fc-loud' if mark.findings else 'fc-quiet'} {classes}".strip()
    first = f' id="{name}" tabindex="0" aria-describedby="{name}-card"' if is_first else ""
    return f'<mark class="{classes}" data-fc="{name}"{first}>'


def _chip(mark: Mark, marker: Marker, view: View) -> str:
    if isinstance(marker, HumanInput):
        label = f"Fill in: {marker.note or 'a value'}"
    else:
        label = (mark.findings or mark.accepted)[0].rule
    return f"{_opening(mark, view, 'fc-chip', is_first=True)}{escape(visible(view.public(label)))}</mark>"


def _wrappers(
    placed: list[tuple[Stretch, Mark]], rendering: Rendering, view: View
) -> Iterator[tuple[int, str]]:
    """The tags around each piece of marked text. Where marks overlap, the shorter is inside the longer."""
    cuts = sorted({edge for stretch, _ in placed for edge in stretch})
    nests: defaultdict[Stretch, list[str]] = defaultdict(list)
    for stretch, mark in sorted(placed, key=lambda each: each[0][0] - each[0][1]):
        parts = list(_text_within(stretch, cuts, rendering))
        for part in parts:
            classes = "fc-last" if part == parts[-1] else ""
            nests[part].append(_opening(mark, view, classes, is_first=part == parts[0]))
    for (start, end), openings in sorted(nests.items()):
        yield start, "".join(openings)
        yield end, "</mark>" * len(openings)


def _text_within(stretch: Stretch, cuts: list[int], rendering: Rendering) -> Iterator[Stretch]:
    start, end = stretch
    runs = rendering.runs
    for index in range(bisect_right(runs, (start, len(rendering.content))) - 1, len(runs)):
        first, last = max(runs[index][0], start), min(runs[index][1], end)
        if first >= end:
            break
        text = rendering.content[first:last]
        if text.strip() or "\n" not in text:  # Between the rows of a table, no element may stand.
            inner = cuts[bisect_right(cuts, first) : bisect_right(cuts, last - 1)]
            yield from pairwise([first, *inner, last])
