"""One build of a site, with all its languages."""

import logging
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page as MkDocsPage

from mkdocs_factcheck import engine
from mkdocs_factcheck.config.options import When
from mkdocs_factcheck.config.site import Site
from mkdocs_factcheck.findings import Level, Report, relative
from mkdocs_factcheck.output.grouping import group_repeats
from mkdocs_factcheck.output.site_output import SiteOutput
from mkdocs_factcheck.output.summary import summarize
from mkdocs_factcheck.output.text import describe, describe_group
from mkdocs_factcheck.output.view import PageAddress, SiteView
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plugin import report_page
from mkdocs_factcheck.plugin.page_sources import PageSources
from mkdocs_factcheck.plugin.serve_session import ServeSession
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize

log = get_plugin_logger("factcheck")

_LOG_LEVELS = {Level.INFO: logging.INFO, Level.WARN: logging.WARNING, Level.ERROR: logging.ERROR}
_MAX_FINDINGS_IN_QUIET_LOG = 20


class SiteBuild:
    """The check of one build, and what it adds to the pages.

    Attributes:
        session: Set under `mkdocs serve`.
        is_preview: Only the author sees the site. False under `serve --clean`, which shows what would
            be published.
        report_file: The report's page, if the site gets one.
    """

    _sources: PageSources

    def __init__(self, site: Site, session: ServeSession | None, is_preview: bool) -> None:
        self.site = site
        self.session = session
        self.is_preview = is_preview
        self.report_file: File | None = None
        self._output: SiteOutput | None = None  # Set by `check`.
        self._checked: set[Path] = set()
        self._page_files: dict[Path, File] = {}
        self._with_changed_marks: set[Path] = set()

    @property
    def has_marks(self) -> bool:
        return self._applies(self.site.options.annotate)

    @property
    def has_report(self) -> bool:
        return self._applies(self.site.options.report)

    def check(self, files: Files, config: MkDocsConfig) -> None:
        """Check the pages of this build."""
        self._sources = PageSources(self.site, files, config)
        with Project(self.site, "cached" if self.session else "live") as project:
            if self.session:
                self.session.before_check(project)
            to_check = self._sources.files_to_check(files, with_drafts=self.is_preview)
            self._checked = set(to_check)
            # The drafts that this build holds back are left out already. Any other page is published.
            report = engine.run(project, to_check, drafts=True, coverage=self.report_file is not None)
            self._page_files = self._files_by_path(files)
            addresses = {path: _address(file) for path, file in self._page_files.items()}
            output = SiteOutput(SiteView(project, report, addresses, self.is_preview, self.has_marks))
        self._output = output
        if self.session:
            self.session.after_check(project, report)
            additions = {file: output.additions_to(file) for file in output.view.pages}
            self._with_changed_marks = self.session.pages_changed_by(additions)

    def delete_outdated_html(self, files: Files) -> None:
        """Delete the built HTML of pages whose marks changed, so that `serve --dirty` rebuilds them."""
        if not self.session or not self.session.is_dirty:
            return
        expired = self._with_changed_marks | self.session.pages_with_unchecked_markers
        for file in _all_pages(files):
            if self._path_of(file) in expired:
                Path(file.abs_dest_path).unlink(missing_ok=True)

    def checked_page(self, page: MkDocsPage) -> Page | None:
        """Return the checked source of a page."""
        if not self._output:
            return None
        return self._output.view.pages.get(self._path_of(page.file))

    def note_hidden_markers(self, page: MkDocsPage, markers: list[str]) -> None:
        """Record a finding if any of the markers that were taken out of the page went unchecked."""
        if not self._output or not markers:
            return
        source = self._sources.source(page.file)
        if source and self.site.matcher(self.site.options.exclude)(source):
            return
        self._output.note_hidden_markers(self._path_of(page.file), page.file.content_string, markers)

    def finish_page(self, page: MkDocsPage, config: MkDocsConfig) -> None:
        """Fill the report's page, or add marks and correction notes to any other."""
        if not self._output:
            return
        if page.file is self.report_file:
            report_page.fill(page, self._output.render_report(page.url, self._html_by_path()), config)
        elif page.content is not None:
            report_url = self.report_file.url if self.report_file else None
            page.content = self._output.decorate(page.content, self._path_of(page.file), page.url, report_url)

    def conclude(self, config: MkDocsConfig) -> str | None:
        """Log the findings, and return why the build fails, if it does."""
        if not self._output:
            return None
        report = self._output.report
        self._log(report, config)
        if self.session:
            self.session.pages_with_unchecked_markers = set(self._output.unchecked)
            return None
        return self._failure_message(report, config)

    def _applies(self, when: When) -> bool:
        return when == "always" or (when == "serve" and self.is_preview)

    def _path_of(self, file: File) -> Path:
        """Return the checked source of a page, or else where a file of the page's name would be."""
        source = self._sources.source(file)
        if source and source in self._checked:
            return source
        return (self.site.docs_dir or self.site.root) / file.src_uri

    def _files_by_path(self, files: Files) -> dict[Path, File]:
        """Return the pages of the site, with the translations that static-i18n builds later."""
        pages = [file for file in _all_pages(files) if file.page]
        translations: list[File] = []
        for file in pages:
            translations += getattr(file, "alternates", {}).values()
        by_path: dict[Path, File] = {}
        for file in (*pages, *translations):
            by_path.setdefault(self._path_of(file), file)
        return by_path

    def _html_by_path(self) -> dict[Path, str]:
        rendered = {}
        for path, file in self._page_files.items():
            if file.page and file.page.content:
                rendered[path] = file.page.content
        return rendered

    def _log(self, report: Report, config: MkDocsConfig) -> None:
        findings = self.session.new_findings(report) if self.session else report.findings
        for group in group_repeats(findings):
            level = _LOG_LEVELS[group.first.level]
            if self.session and config.strict:
                level = logging.INFO  # A strict server would stop at the first build's first warning.
            log.log(level, describe_group(group))
        log.info(summarize(report))

    def _failure_message(self, report: Report, config: MkDocsConfig) -> str | None:
        failing_levels = (Level.ERROR, Level.WARN) if config.strict else (Level.ERROR,)
        failing = [finding for finding in report.findings if finding.level in failing_levels]
        if not failing:
            return None
        where = "`mkdocs-factcheck check` lists them"
        if self.report_file:
            where = f"see {relative(Path(self.report_file.abs_dest_path))}"
        lines = [f"{pluralize(len(failing), 'finding')} to fix; {where}"]
        if not log.isEnabledFor(logging.WARNING):  # With `--quiet`, the warnings were not logged.
            warnings = [finding for finding in failing if finding.level is Level.WARN]
            lines += [describe(finding) for finding in warnings[:_MAX_FINDINGS_IN_QUIET_LOG]]
        return "\n".join(f"factcheck: {line}" for line in lines)


def _all_pages(files: Files) -> list[File]:
    """Return the Markdown files, the excluded ones too: a plugin may publish those later."""
    return [file for file in files if file.is_documentation_page()]


def _address(file: File) -> PageAddress:
    return PageAddress(file.url, file.page.edit_url if file.page else None)
