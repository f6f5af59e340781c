"""What a check adds to a site while it is built. The MkDocs plugin and the Zensical extension share it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from markupsafe import escape

from mkdocs_factcheck.claims.corrections import notes
from mkdocs_factcheck.findings import Finding, Report
from mkdocs_factcheck.output import page as report_page
from mkdocs_factcheck.output.annotate import annotate
from mkdocs_factcheck.output.marks import Mark, collect_marks
from mkdocs_factcheck.output.text import visible
from mkdocs_factcheck.output.unchecked_markers import find_unchecked
from mkdocs_factcheck.output.view import SiteView


class SiteOutput:
    """The inline marks, the correction notes and the report page of one check.

    Attributes:
        unchecked: For each page, the finding about markers in generated text. It comes up only as the
            page is rendered.
    """

    def __init__(self, view: SiteView) -> None:
        self.view = view
        self.unchecked: dict[Path, Finding] = {}
        self._marks = collect_marks(view.report) if view.has_marks else {}
        self._corrections = {file: notes(view.project, page) for file, page in view.pages.items()}

    @property
    def report(self) -> Report:
        """The engine's report, with the findings of the pages rendered so far."""
        report = self.view.report
        return replace(report, findings=(*report.findings, *self.unchecked.values()))

    def note_hidden_markers(self, file: Path, text: str, hidden: Iterable[str]) -> Finding | None:
        """Record a finding if a marker that was taken out of the page went unchecked, and return it."""
        site = self.view.project.site
        finding = find_unchecked(self.view, file, text, hidden)
        if finding is None or site.matcher(site.options.exclude)(file):
            return None
        self.unchecked[file] = finding
        return finding

    def decorate(self, html: str, file: Path, url: str, report_url: str | None) -> str:
        """Return the content of the page at `url` with its marks and its correction notes."""
        marks = self._marks_on(file)
        if self.view.has_marks and file in self.unchecked:
            finding = self.unchecked[file]
            marks.append(Mark(finding.span, findings=[finding]))
        if marks:
            html = annotate(html, marks, self.view, file, url, report_url)
        for note in self._corrections.get(file, ()):
            html += f'\n<p class="factcheck-correction"><em>{escape(visible(note))}</em></p>'
        return html

    def render_report(self, url: str, html_by_file: Mapping[Path, str]) -> report_page.ReportPage:
        """Render the report for the page at `url`. Its links find their headings in `html_by_file`."""
        return report_page.render(replace(self.view, report=self.report), url, html_by_file)

    def additions_to(self, file: Path) -> object:
        """Return a value that changes whenever the output of `decorate` would, ignoring timestamps."""
        marks = []
        for mark in self._marks_on(file):
            timeless_facts = [replace(fact, checked_at=None) for fact in mark.facts]
            marks.append(replace(mark, facts=timeless_facts))
        return self._corrections[file], marks

    def _marks_on(self, file: Path) -> list[Mark]:
        marks: list[Mark] = []
        if self._marks:
            for shown in self.view.files_shown_by(file):
                marks += self._marks.get(shown, ())
        return marks
