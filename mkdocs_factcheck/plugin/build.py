"""One build of a site, with all its languages."""

from __future__ import annotations

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from mkdocs_factcheck import engine, pages
from mkdocs_factcheck.claims.corrections import notes
from mkdocs_factcheck.config.options import When
from mkdocs_factcheck.config.site import Site, load_site, read_options
from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import Finding, Level, Report, relative
from mkdocs_factcheck.output import marks
from mkdocs_factcheck.output import page as report_html
from mkdocs_factcheck.output.text import describe, summarize, visible
from mkdocs_factcheck.output.view import Address, View
from mkdocs_factcheck.plugin import report_page, unchecked
from mkdocs_factcheck.plugin.page_files import PageFiles
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize

if TYPE_CHECKING:
    from mkdocs_factcheck.plugin.server import Server

log = get_plugin_logger("factcheck")

_LOG_LEVELS = {Level.INFO: logging.INFO, Level.WARN: logging.WARNING, Level.ERROR: logging.ERROR}
_QUIET_MOST = 20


def read_site(config: MkDocsConfig, given: dict[str, Any]) -> Site:
    """The site as the command line reads it, so that the two agree."""
    file = absolute(config.config_file_path or "mkdocs.yml")
    options = read_options(given, file)
    docs_dir = absolute(config.docs_dir)  # A caller in Python may give another than the file does.
    if config.config_file_path and file.is_file():
        return replace(load_site(file), options=options, docs_dir=docs_dir)
    # The config came from a pipe.
    settings = {key: config[key] for key in ("site_name", "site_url", "repo_url")}
    return Site(Path.cwd(), options, None, docs_dir, settings | {"markdown_extensions": config.mdx_configs})


@dataclass
class Build:
    """`serve --clean` has a `server`, but is no preview: it shows what would be published."""

    site: Site
    server: Server | None
    is_preview: bool
    report_file: File | None = None
    view: View | None = None
    _marks: dict[Path, list[marks.Mark]] = field(default_factory=dict)
    _corrections: dict[Path, list[str]] = field(default_factory=dict)
    _changed: set[Path] = field(default_factory=set)
    _checked: set[Path] = field(default_factory=set)
    _unchecked: dict[Path, Finding] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.page_files = PageFiles(self.site)

    def wants(self, when: When) -> bool:
        return when == "always" or (when == "serve" and self.is_preview)

    @property
    def annotates(self) -> bool:
        return self.wants(self.site.options.annotate)

    def check(self, files: Files, config: MkDocsConfig) -> None:
        self.page_files.trace_copies(files, config)
        with Project(self.site, "cached" if self.server else "live") as project:
            if self.server:
                self.server.prepare(project)
            to_check = self.page_files.to_check(files, drafts=self.is_preview)
            self._checked = set(to_check)
            # The drafts that this build holds back are left out already. Any other page is published.
            report = engine.run(project, to_check, drafts=True, coverage=bool(self.report_file))
            self.view = View(project, report, self._addresses(files), self.is_preview, self.annotates)
            self._corrections = {file: notes(project, page) for file, page in self.view.pages.items()}
        self._marks = marks.collect(report) if self.annotates else {}
        if self.server:
            self.server.follow(project, report)
            self._changed = self.server.changed({file: self._additions(file) for file in self.view.pages})

    def note_hidden(self, page: Page, markers: list[str]) -> None:
        """Say so if any of the markers that were taken out of the page went unchecked."""
        if not self.view or not markers:
            return
        file = self._path(page.file)
        if finding := unchecked.find(self.view, file, page.file.content_string, markers):
            is_excluded = self.site.matcher(self.site.options.exclude)
            if not is_excluded(file) and not is_excluded(self.page_files.source(page.file) or file):
                self._unchecked[file] = finding

    def _completed(self, report: Report) -> Report:
        """With the findings that came up only as the pages were rendered."""
        return replace(report, findings=(*report.findings, *self._unchecked.values()))

    def _path(self, file: File) -> Path:
        """The checked file behind a page, or else where a file of the page's name would be."""
        source = self.page_files.source(file)
        if source and source in self._checked:
            return source
        return (self.site.docs_dir or self.site.root) / file.src_uri

    def source_of(self, page: Page) -> pages.Page | None:
        file = self.page_files.source(page.file)
        return self.view.pages.get(file) if self.view and file else None

    def _marks_on(self, file: Path) -> list[marks.Mark]:
        shown = self.view.shown_in(file) if self.view else []
        return [mark for each in shown for mark in self._marks.get(each, ())]

    def _additions(self, file: Path) -> object:
        """What the page gets besides its own text, but for the time of the check."""
        return self._corrections[file], [
            replace(mark, facts=[replace(fact, checked_at=None) for fact in mark.facts])
            for mark in self._marks_on(file)
        ]

    def expire_pages(self, files: Files) -> None:
        """`--dirty` builds a page again only if it was edited, or is missing from the site."""
        if self.server and self.server.is_dirty:
            expired = self._changed | self.server.with_unchecked_markers
            for file in files.documentation_pages(inclusion=lambda _: True):
                if self._path(file) in expired:
                    Path(file.abs_dest_path).unlink(missing_ok=True)

    def _addresses(self, files: Files) -> dict[Path, Address]:
        built = [file for file in files.documentation_pages(inclusion=lambda _: True) if file.page]
        translations = [other for file in built for other in getattr(file, "alternates", {}).values()]
        addresses: dict[Path, Address] = {}
        for file in (*built, *translations):
            addresses.setdefault(
                self._path(file), Address(file.url, file.page.edit_url if file.page else None)
            )
        return addresses

    def finish_page(self, page: Page, config: MkDocsConfig) -> None:
        if not self.view:
            return
        if page.file is self.report_file:
            view = (
                replace(self.view, report=self._completed(self.view.report)) if self._unchecked else self.view
            )
            report_page.fill(page, report_html.render(view, page.url), config)
        elif (source := self.source_of(page)) and page.content is not None:
            file = source.file
            if on_page := self._marks_on(file):
                report_url = self.report_file.url if self.report_file else None
                page.content = marks.annotate(page.content, on_page, self.view, file, page.url, report_url)
            for note in self._corrections[file]:
                page.content += f'\n<p class="factcheck-correction"><em>{escape(visible(note))}</em></p>'

    def conclude(self, config: MkDocsConfig) -> str | None:
        """Log the findings, and say why the build fails, if it does."""
        self.page_files.close()
        if not self.view:
            return None
        report = self._completed(self.view.report)
        self._log(report, config)
        if self.server:
            self.server.with_unchecked_markers = set(self._unchecked)
            return None
        return self._failure(report, config)

    def _log(self, report: Report, config: MkDocsConfig) -> None:
        for finding in self.server.unlogged(report) if self.server else report.findings:
            # A strict server stops at the first build's first warning.
            level = logging.INFO if self.server and config.strict else _LOG_LEVELS[finding.level]
            if log.isEnabledFor(level):
                log.log(level, describe(finding))
        log.info(summarize(report))

    def _failure(self, report: Report, config: MkDocsConfig) -> str | None:
        gravity = (Level.ERROR, Level.WARN) if config.strict else (Level.ERROR,)
        if not (failing := [each for each in report.findings if each.level in gravity]):
            return None
        written = self.report_file and relative(Path(self.report_file.abs_dest_path))
        where = f"see {written}" if written else "`mkdocs-factcheck check` lists them"
        lines = [f"{pluralize(len(failing), 'finding')} to mend; {where}"]
        if not log.isEnabledFor(logging.WARNING):  # A quiet log still has to say where.
            lines += [describe(each) for each in failing if each.level is Level.WARN][:_QUIET_MOST]
        return "\n".join(f"factcheck: {line}" for line in lines)
