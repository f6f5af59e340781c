"""The Markdown extension for Zensical, which runs no MkDocs plugins.

Zensical calls an extension once for each page, and at no other time. So the whole site is checked when the
first page is rendered, and a build is failed by raising an error there.
"""

import argparse
import sys
import threading
from pathlib import Path, PurePosixPath
from typing import Any, Protocol
from urllib.parse import quote
from xml.etree.ElementTree import Element

import click
from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.treeprocessors import Treeprocessor

from mkdocs_factcheck import engine
from mkdocs_factcheck.config.site import load_site, markdown_files
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import absolute, file_stamp
from mkdocs_factcheck.output import text
from mkdocs_factcheck.output.marker_hider import HidingPreprocessor, MarkerHider
from mkdocs_factcheck.output.site_output import SiteOutput
from mkdocs_factcheck.output.tokens import without_tokens
from mkdocs_factcheck.output.view import PageAddress, SiteView
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize

# In the order in which Zensical looks for them.
_CONFIG_NAMES = ("zensical.toml", "mkdocs.yml", "mkdocs.yaml")
_BEFORE_MACROS = 35.5  # Zensical runs include-markdown at priority 36, and macros at 35.
_AFTER_ALL_OTHERS = -1000
_UNCACHEABLE_KEY = "factcheck_uncacheable"
_JSON_DEPTH_LIMIT = 128


class _ZensicalPage(Protocol):
    """What Zensical tells about the page that it renders. `path` starts at the docs folder."""

    path: str
    meta: dict[str, Any]


class _SiteCheck:
    """One check of the whole site, which serves all pages until one of them is edited."""

    def __init__(self, config: dict[str, Any]) -> None:
        self._config = config
        root = absolute(config["root_dir"])
        self.is_serving, config_file = _read_command_line(root)
        self._site = load_site(config_file)
        self._docs_dir = self._site.docs_dir or root
        self._stamps = {file: file_stamp(file) for file in markdown_files(self._docs_dir)}

        options = self._site.options
        self._report_path = f"{options.report_path.strip('/').removesuffix('.md')}.md"
        self._has_report = self._applies(options.report) and (self._docs_dir / self._report_path).is_file()
        self.output = self._check() if options.enabled else None

    def is_current(self, config: dict[str, Any], page: _ZensicalPage) -> bool:
        """Whether neither the config nor the page has changed since this check."""
        file = self._docs_dir / page.path
        was_edited = file.is_file() and file_stamp(file) != self._stamps.get(file)
        return config is self._config and not (was_edited and self.is_serving)

    def fail_on_findings(self) -> None:
        """Raise FactcheckError if this is a build, and `check` would fail."""
        if self.is_serving or not self.output:
            return
        failing = sum(finding.level.fails for finding in self.output.report.findings)
        if failing:
            sys.tracebacklimit = 0  # Zensical would print two tracebacks below the findings.
            raise FactcheckError(f"{pluralize(failing, 'finding')} to fix")

    def finish_page(self, page: _ZensicalPage, html: str, hidden_markers: list[str]) -> str:
        """Return a page's content with its marks, or the report if this is the page for it."""
        if not self.output:
            return html
        origin = quote(page.path)  # Zensical resolves relative links from the source file, not the URL.
        if self._has_report and page.path == self._report_path:
            return self.output.render_report(origin, {}).html
        file = self._site.link_target(self._docs_dir / page.path)
        checked_page = self.output.view.pages.get(file)
        source = checked_page.source if checked_page else ""
        unchecked = self.output.note_hidden_markers(file, source, hidden_markers)
        if unchecked:
            click.echo(text.describe(unchecked, with_level=True), err=True)
            self.fail_on_findings()
        report_url = self._url_of(self._report_path) if self._has_report else None
        return self.output.decorate(html, file, origin, report_url)

    def _check(self) -> SiteOutput:
        site = self._site
        addresses = {}
        for file in self._stamps:
            url = self._url_of(file.relative_to(self._docs_dir).as_posix())
            addresses[site.link_target(file)] = PageAddress(url)
        with Project(site, "cached" if self.is_serving else "live") as project:
            files = engine.select_files(site)
            report = engine.run(project, files, drafts=self.is_serving, coverage=self._has_report)
            has_marks = self._applies(site.options.annotate)
            output = SiteOutput(SiteView(project, report, addresses, self.is_serving, has_marks))
        click.echo(text.render(report), err=True)
        return output

    def _applies(self, when: str) -> bool:
        return when == "always" or (when == "serve" and self.is_serving)

    def _url_of(self, path: str) -> str:
        """Return the URL of the page at a path in the docs folder."""
        page = PurePosixPath(path).with_suffix("")
        if page.name == "README":
            page = page.with_name("index")
        if not self._config["use_directory_urls"]:
            return quote(f"{page}.html")
        folder = page.parent if page.name == "index" else page
        return quote(f"{folder}/") if folder.name else ""


class FactcheckExtension(Extension):
    """Checks the site, hides the markers, and adds inline marks and the report."""

    # Zensical makes a new extension for each page, so the check is kept in the class.
    _lock = threading.Lock()
    _check: _SiteCheck | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        if "rendering_context" not in md.preprocessors:
            return  # MkDocs is building from the same config, and there the plugin does the work.
        context: Any = md.preprocessors["rendering_context"]
        page: _ZensicalPage = context.page
        check = self._current_check(context.config, page)
        # mkdocstrings and markdown-exec render parts of a page with further Markdown instances.
        is_whole_page = _UNCACHEABLE_KEY not in page.meta
        _make_uncacheable(page)
        if not check.output:
            return
        check.fail_on_findings()

        hider = MarkerHider()
        hider.extendMarkdown(md)
        md.preprocessors.register(HidingPreprocessor(hider), "factcheck-before-macros", _BEFORE_MACROS)
        if is_whole_page:
            hider.remove_from_meta(page.meta)
            hider.keeps_tokens = True
            finisher = _PageFinisher(check, page, hider)
            md.treeprocessors.register(_TreeDone(finisher), "factcheck", _AFTER_ALL_OTHERS)
            md.postprocessors.register(finisher, "factcheck-finish", _AFTER_ALL_OTHERS)

    @classmethod
    def _current_check(cls, config: dict[str, Any], page: _ZensicalPage) -> _SiteCheck:
        with cls._lock:
            if cls._check is None or not cls._check.is_current(config, page):
                cls._check = _SiteCheck(config)
            return cls._check


class _PageFinisher(Postprocessor):
    """Adds the marks to a page's final HTML, and removes the tokens of its markers."""

    def __init__(self, check: _SiteCheck, page: _ZensicalPage, hider: MarkerHider) -> None:
        super().__init__()
        self.is_tree_done = False
        self._check = check
        self._page = page
        self._hider = hider

    def run(self, text: str) -> str:
        # Before the tree is done, the table of contents runs the postprocessors on each heading.
        if self.is_tree_done:
            text = self._check.finish_page(self._page, text, self._hider.hidden)
        return without_tokens(text)


class _TreeDone(Treeprocessor):
    """Tells the finisher that the next text it gets is the whole page."""

    def __init__(self, finisher: _PageFinisher) -> None:
        super().__init__()
        self._finisher = finisher

    def run(self, root: Element) -> None:
        self._finisher.is_tree_done = True


def makeExtension() -> FactcheckExtension:
    """The entry point that Python-Markdown calls. The options are those of the `factcheck` plugin."""
    return FactcheckExtension()


def _make_uncacheable(page: _ZensicalPage) -> None:
    """Have Zensical render the page again in its next build.

    It does not even load extensions if it finds every page in its cache, so a build would pass after a change
    to the code alone. It has no switch for this, but its cache is JSON, and its parser treats an entry that
    is nested too deeply as missing.
    """
    nested: list[object] = []
    for _ in range(_JSON_DEPTH_LIMIT):
        nested = [nested]
    page.meta[_UNCACHEABLE_KEY] = nested


def _read_command_line(root: Path) -> tuple[bool, Path]:
    """Return whether Zensical is serving, and its config file. Extensions are told neither."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-f", "--config-file", nargs="?")
    for flag in ("-c", "-s", "-o"):  # They may be joined with `-f`, as in `-sf`.
        parser.add_argument(flag, action="store_true")
    arguments, _ = parser.parse_known_args()
    is_serving = sys.argv[1:2] == ["serve"]

    if arguments.config_file and absolute(arguments.config_file).parent == root:
        return is_serving, absolute(arguments.config_file)
    for name in _CONFIG_NAMES:
        if (root / name).is_file():
            return is_serving, root / name
    raise FactcheckError(f"cannot tell which config file in {root} Zensical reads; give it with -f")
