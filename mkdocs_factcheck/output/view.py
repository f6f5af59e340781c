"""A report as one built site shows it: which page shows which file, and what a published page may say."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urljoin

from mkdocs_factcheck.files import work_tree
from mkdocs_factcheck.findings import Evidence, FactResult, Finding, Report, Span, relative
from mkdocs_factcheck.includes import IncludeResolver
from mkdocs_factcheck.output.local_paths import PathShortener
from mkdocs_factcheck.pages import Page, TextFile
from mkdocs_factcheck.pages.excerpt import Excerpt, excerpt
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.web.addresses import redact_url

_CODE_EXCERPT_REACH = 120


@dataclass(frozen=True, slots=True)
class PageAddress:
    """Where a page is published, relative to the site's root, and where it can be edited."""

    url: str
    edit_url: str | None = None


class ValueChange(NamedTuple):
    """What a page says and what it should say. `old` is empty where a finding knows only the latter."""

    old: str
    new: str


@dataclass(frozen=True, eq=False)
class SiteView:
    """What the templates ask about a report.

    Attributes:
        addresses: The address of each file that the site publishes as a page.
        is_preview: Only the author sees the site, so private evidence may be shown.
        has_marks: The pages get inline marks, which links can lead to.
    """

    project: Project
    report: Report
    addresses: Mapping[Path, PageAddress]
    is_preview: bool
    has_marks: bool

    @cached_property
    def pages(self) -> dict[Path, Page]:
        """The checked Markdown files."""
        return {contents.file: self.project.page(contents.file) for contents in self.report.contents}

    def source(self, file: Path) -> TextFile:
        """Return a checked page, or a file of code that one includes."""
        return self.pages.get(file) or self.project.text(file)

    def files_shown_by(self, file: Path) -> list[Path]:
        """Return the file, and those that it includes at any depth."""
        files = [file]
        seen = {file}
        for includer in files:  # It grows as includes are found.
            new = [included for included in self._includes.get(includer, ()) if included not in seen]
            files += new
            seen.update(new)
        return files

    def page_showing(self, file: Path) -> Path | None:
        """Return the file itself if it is a published page, else the first such page that includes it."""
        if file in self.addresses:
            return file
        return self._first_includers.get(file)

    def name(self, file: Path) -> str:
        """Return the file's path from the site's root."""
        return relative(file, self.project.root)

    def url(self, file: Path, origin: str) -> str | None:
        """Return the link from the page at the URL `origin` to the page that shows the file."""
        page = self.page_showing(file)
        if page is None:
            return None
        return relative_url(self.addresses[page].url, origin)

    def edit_url(self, file: Path) -> str | None:
        """Return where the file can be edited on the repository's host."""
        if not file.is_file():  # A plugin made the page.
            return None
        address = self.addresses.get(file)
        if address and address.edit_url:
            return address.edit_url
        repository = work_tree(self.project.root) or self.project.root
        if not self._sample_edit_url or not file.is_relative_to(repository):
            return None
        sample_file, sample_url = self._sample_edit_url
        return urljoin(sample_url, quote(relative(file, sample_file.parent)))

    def excerpt(self, span: Span) -> Excerpt | None:
        """Return the words around a span. A published report quotes only files that the site shows."""
        is_shown = self.page_showing(span.file) is not None
        if span.file in self.pages:
            return excerpt(self.pages[span.file], span) if is_shown or self.is_preview else None
        if span.file in self._first_includers:
            return _line_around(self.source(span.file), span)
        return None

    def change(self, finding: Finding) -> ValueChange | None:
        """Return the old and the new value to show for a finding."""
        edits = finding.fix.edits if finding.fix else ()
        if len(edits) == 1 and edits[0].span == finding.span:
            return ValueChange(finding.text, edits[0].replacement)
        fact = self._facts.get(finding.fact or "")
        if finding.rule == "fact-drift" and fact and fact.baseline and fact.current:
            return ValueChange(fact.baseline, fact.current)
        if finding.expected and finding.rule != "fact-new":
            return ValueChange("", finding.expected)
        return None

    def showable(self, evidence: Iterable[Evidence]) -> list[Evidence]:
        """Return the evidence that this site may show."""
        return [item for item in evidence if self.is_preview or not item.private]

    def quote(self, fact: FactResult) -> str | None:
        """Return the quote from a fact's source, if this site may show it."""
        if fact.private and not self.is_preview:
            return None
        return fact.quote

    def redact(self, text: str) -> str:
        """Return the text without credentials or local paths."""
        return redact_url(self._path_shortener.shorten(text))

    @cached_property
    def _path_shortener(self) -> PathShortener:
        return PathShortener(self.project)

    @cached_property
    def _facts(self) -> dict[str, FactResult]:
        return {fact.id: fact for fact in self.report.facts}

    @cached_property
    def _includes(self) -> dict[Path, list[Path]]:
        """The files that each page includes: Markdown, and code that has a finding."""
        includes = {contents.file: list(contents.includes) for contents in self.report.contents}
        with_findings = {finding.span.file for finding in (*self.report.findings, *self.report.accepted)}
        other_files = with_findings - self.pages.keys()
        if not other_files:
            return includes
        resolver = IncludeResolver(self.project)
        for file, page in self.pages.items():
            shown = {resolver.expand(code, file).file.file for code in page.code_blocks}
            includes[file] += sorted(shown & other_files)
        return includes

    @cached_property
    def _first_includers(self) -> dict[Path, Path]:
        includers: dict[Path, Path] = {}
        for page, included in self._includes.items():
            if included and page in self.addresses:
                for file in self.files_shown_by(page):
                    includers.setdefault(file, page)
        return includers

    @cached_property
    def _sample_edit_url(self) -> tuple[Path, str] | None:
        """A page and its edit link, from which the edit links of other files are derived."""
        for file, address in self.addresses.items():
            if address.edit_url and address.edit_url.endswith(quote(self.name(file))):
                return file, address.edit_url
        return None


def relative_url(url: str, origin: str) -> str:
    """Return a URL of the site relative to another. A leading dot keeps it from looking like a scheme."""
    path = posixpath.relpath(f"/{url}", posixpath.dirname(f"/{origin}"))
    if url.endswith("/") or not url:
        path += "/"
    if path.startswith(("./", "../")):
        return path
    return f"./{path}"


def _line_around(code: TextFile, span: Span) -> Excerpt:
    line_start, _ = code.line_range(span.start)
    _, line_end = code.line_range(span.end)
    before = code.source[max(line_start, span.start - _CODE_EXCERPT_REACH) : span.start]
    after = code.source[span.end : min(line_end, span.end + _CODE_EXCERPT_REACH)]
    return Excerpt(before.lstrip(), span.text, after.rstrip())
