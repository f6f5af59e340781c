"""Put inline marks into a page's HTML: each on the exact words, with a card that explains it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markupsafe import escape

from mkdocs_factcheck.findings import Finding
from mkdocs_factcheck.output import templates
from mkdocs_factcheck.output.anchoring import SourceLocator
from mkdocs_factcheck.output.links import SpanLinker, mark_id
from mkdocs_factcheck.output.marks import Mark
from mkdocs_factcheck.output.rendered_html import Offsets, RenderedHtml
from mkdocs_factcheck.output.text import visible
from mkdocs_factcheck.output.tokens import token
from mkdocs_factcheck.output.view import SiteView, relative_url
from mkdocs_factcheck.pages import HumanInput, Marker

# Placing a mark takes a search of the page. Past this many, the report lists the rest.
MAX_MARKS = 500

# From one rebuild to the next, most pages stay as they are.
_read_html = lru_cache(maxsize=256)(RenderedHtml)


class _Insertion(NamedTuple):
    offset: int
    html: str


class _PlacedMark(NamedTuple):
    mark: Mark
    start: int
    end: int


class _PlacedMarker(NamedTuple):
    marker: Marker
    token_offset: int


def annotate(
    content: str, marks: list[Mark], view: SiteView, file: Path, url: str, report_url: str | None
) -> str:
    """Return the HTML of the page at `url`, whose source is `file`, with marks, cards and the counter."""
    marks = sorted(marks, key=lambda mark: -mark.level.weight)[:MAX_MARKS]
    findings: list[Finding] = []
    for mark in marks:
        findings += mark.findings
    cards_and_counter = templates.render(
        "marks.html",
        view,
        links=SpanLinker(view, url),
        file=file,
        marks=sorted(marks, key=lambda mark: mark.span),
        findings=findings,
        report_url=report_url and relative_url(report_url, url),
    )
    return _insert(content, _mark_tags(marks, _read_html(content), view, file)) + cards_and_counter


def _mark_tags(marks: list[Mark], rendered: RenderedHtml, view: SiteView, file: Path) -> list[_Insertion]:
    """Return the tags of the marks. A finding on a marker, which has no words, gets a chip in its place."""
    markers = _find_markers(view, file, rendered)
    with_words = [mark for mark in marks if mark.span.text]
    sources = {mark.span.file for mark in with_words}
    locators = {source: SourceLocator(view.source(source)) for source in sources}
    placed = []
    chips = []
    for mark in with_words:
        span = mark.span
        on_marker = markers.get((span.file, span.start))
        if on_marker is None:
            offsets = locators[span.file].find(span, rendered, is_whole=span.file == file)
            if offsets:
                placed.append(_PlacedMark(mark, *offsets))
        elif mark.findings or mark.accepted:
            chips.append(_Insertion(on_marker.token_offset, _chip(mark, on_marker.marker, view)))
    return [*_wrapping_tags(placed, rendered, view), *chips]


def _find_markers(
    view: SiteView, file: Path, rendered: RenderedHtml
) -> dict[tuple[Path, int], _PlacedMarker]:
    """Return the markers whose tokens are in the HTML, keyed by file and source offset."""
    unused_offsets = {comment: iter(offsets) for comment, offsets in rendered.comments.items()}
    pages = [view.pages[shown] for shown in view.files_shown_by(file) if shown in view.pages]
    markers = {}
    for page in pages:
        for marker in page.markers:
            comment = marker.comment
            offsets = unused_offsets.get(token(page.source[comment.start : comment.end]))
            offset = next(offsets, None) if offsets else None
            if offset is not None:
                markers[page.file, comment.start] = _PlacedMarker(marker, offset)
    return markers


def _chip(mark: Mark, marker: Marker, view: SiteView) -> str:
    if isinstance(marker, HumanInput):
        label = f"Fill in: {marker.note or 'a value'}"
    else:
        label = (mark.findings or mark.accepted)[0].rule
    opening = _opening_tag(mark, view, is_first=True, extra_class="fc-chip")
    return f"{opening}{escape(visible(view.redact(label)))}</mark>"


def _wrapping_tags(placed: list[_PlacedMark], rendered: RenderedHtml, view: SiteView) -> Iterator[_Insertion]:
    """Yield the tags around the marked text.

    A mark is cut into pieces wherever the HTML has a tag or another mark starts or ends. Where marks overlap,
    the shorter is inside the longer.
    """
    cuts = sorted({mark.start for mark in placed} | {mark.end for mark in placed})
    openings_by_piece: defaultdict[Offsets, list[str]] = defaultdict(list)
    longest_first = sorted(placed, key=lambda mark: mark.start - mark.end)
    for mark, start, end in longest_first:
        pieces = list(_text_pieces(start, end, cuts, rendered))
        for piece in pieces:
            extra_class = "fc-last" if piece == pieces[-1] else ""
            opening = _opening_tag(mark, view, is_first=piece == pieces[0], extra_class=extra_class)
            openings_by_piece[piece].append(opening)
    for (start, end), openings in sorted(openings_by_piece.items()):
        yield _Insertion(start, "".join(openings))
        yield _Insertion(end, "</mark>" * len(openings))


def _text_pieces(start: int, end: int, cuts: list[int], rendered: RenderedHtml) -> Iterator[Offsets]:
    """Yield the text between two offsets, in pieces that cross no tag and no cut."""
    runs = rendered.text_runs
    first_run = bisect_right(runs, start, key=lambda run: run[0]) - 1
    for index in range(first_run, len(runs)):
        run_start, run_end = runs[index]
        if run_start >= end:
            break
        text_start, text_end = max(run_start, start), min(run_end, end)
        text = rendered.content[text_start:text_end]
        if text.isspace() and "\n" in text:
            continue  # It may lie between the rows of a table, where no element is allowed.
        inner_cuts = cuts[bisect_right(cuts, text_start) : bisect_right(cuts, text_end - 1)]
        yield from pairwise([text_start, *inner_cuts, text_end])


def _opening_tag(mark: Mark, view: SiteView, *, is_first: bool, extra_class: str) -> str:
    """Return the tag that opens a piece of a mark. Only the first piece has the id and takes the focus."""
    name = mark_id(mark.span, view)
    loudness = "fc-loud" if mark.findings else "fc-quiet"
    classes = f"fc-mark fc-{mark.tone} {loudness} {extra_class}".strip()
    attributes = f'class="{classes}" data-fc="{name}"'
    if is_first:
        attributes += f' id="{name}" tabindex="0" aria-describedby="{name}-card"'
    return f"<mark {attributes}>"


def _insert(content: str, insertions: Iterable[_Insertion]) -> str:
    """Return the content with the insertions. Those at one offset keep their order."""
    pieces = []
    position = 0
    for offset, html in sorted(insertions, key=lambda insertion: insertion.offset):
        pieces += [content[position:offset], html]
        position = offset
    pieces.append(content[position:])
    return "".join(pieces)
