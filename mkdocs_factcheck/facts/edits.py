"""Write fixes into files, and change nothing else."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.facts.assessment import Assessment
from mkdocs_factcheck.facts.citations.finder import CitationFinder
from mkdocs_factcheck.facts.declared import fact_markers
from mkdocs_factcheck.files import decode, read_bytes, write_bytes
from mkdocs_factcheck.findings import Edit, Finding, relative
from mkdocs_factcheck.pages import Page, TextFile


def edits_of(findings: Iterable[Finding]) -> list[Edit]:
    edits: list[Edit] = []
    for finding in findings:
        if finding.fix:
            edits += finding.fix.edits
    return edits


def with_edits(source: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """Return `source[start:end]` with the edits made."""
    pieces = []
    copied = start
    for edit in sorted(set(edits), key=lambda edit: edit.span):
        if edit.span.start < copied:
            raise FactcheckError(f"two findings want different text at {edit.span}; fix it by hand")
        pieces.append(source[copied : edit.span.start])
        pieces.append(edit.replacement)
        copied = edit.span.end
    pieces.append(source[copied:end])
    return "".join(pieces)


def check_result(page: Page, findings: Sequence[Finding], assessments: Sequence[Assessment]) -> None:
    """Raise FactcheckError if fixing the findings would damage a marker or leave a citation wrong."""
    edited = Page.parse(page.file, with_edits(page.source, edits_of(findings)))
    markers, edited_markers = fact_markers(page), fact_markers(edited)
    if len(markers) != len(edited_markers):
        raise FactcheckError(f"{relative(page.file)} was left alone, since the edits would damage a marker")
    comments_after = {old.comment: new.comment for old, new in zip(markers, edited_markers, strict=True)}
    fixed_spans = {finding.span for finding in findings}
    finder = CitationFinder()
    for assessment in assessments:
        source = assessment.source_values
        comments = [marker.comment for cited, marker in assessment.fact.markers if cited.file == page.file]
        if source is None:
            continue
        for comment in comments:
            before = finder.by_marker(page, comment, source)
            if not all(citation.comparison.agrees or citation.span in fixed_spans for citation in before):
                continue
            after = finder.by_marker(edited, comments_after[comment], source)
            # A person may confirm an edit whose result is only partly understood, such as "more than 30".
            is_confirmed = any(citation.fix and not citation.fix.safe for citation in before)
            is_wrong = any(citation.comparison.differs for citation in after)
            is_unclear = any(citation.comparison.is_unknown for citation in after)
            if is_wrong or (is_unclear and not is_confirmed):
                place = page.span(comment.start, comment.end)
                raise FactcheckError(
                    f"{place}: the page was left alone, since it would be wrong after the edits"
                )


def save_edits(planned: TextFile, edits: Iterable[Edit]) -> None:
    """Write all of the edits to the file. Raises, and writes nothing, if it has changed since `planned`."""
    name = relative(planned.file)
    data = read_bytes(planned.file)
    saved = decode(data)
    if saved.text != planned.source:
        raise FactcheckError(f"{name} has changed since the edits were shown; run `apply` again")
    with suppress(UnicodeError):
        if saved.encode(saved.text) == data:
            write_bytes(planned.file, saved.encode(with_edits(saved.text, edits)))
            return
    raise FactcheckError(f"{name} cannot be written back in {saved.encoding}; save it as UTF-8")
