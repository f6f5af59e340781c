"""The MkDocs hooks. They hand their work to `SiteBuild` and `ServeSession`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.output.marker_hider import MarkerHider
from mkdocs_factcheck.output.text import printable
from mkdocs_factcheck.output.tokens import without_tokens
from mkdocs_factcheck.plugin import report_page
from mkdocs_factcheck.plugin.build import SiteBuild
from mkdocs_factcheck.plugin.serve_session import ServeSession
from mkdocs_factcheck.plugin.site_config import read_site

# Just outside MkDocs' priority range of 100 to -100, which Material's blog and static-i18n use in full.
_FIRST, _LAST = 101, -101


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    """Have MkDocs print our errors as one line, with no traceback."""
    try:
        yield
    except FactcheckError as error:
        raise PluginError(printable(str(error))) from None


class FactcheckPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """Checks the pages, hides their markers, adds marks and the report, and fails the build."""

    _build: SiteBuild

    def __init__(self) -> None:
        self._given_options: dict[str, Any] = {}
        self._session: ServeSession | None = None
        self._is_preview = False
        self._hider = MarkerHider()
        # static-i18n builds each further language inside the first one's `on_post_build`, so this counts
        # the open calls of that event. Counting `on_config` would fail: some tools run it before they build.
        self._open_post_builds = 0

    @property
    def _is_outer_build(self) -> bool:
        return self._open_post_builds == 0

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """Keep the options for `on_config`, which validates them with the command line's schema."""
        self._given_options = options
        self._open_post_builds = 0
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_preview = command == "serve"
        # `serve --clean` reports its command as `build`.
        click_context = click.get_current_context(silent=True)
        is_served = click_context is not None and click_context.info_name == "serve"
        if self._is_preview or is_served:
            self._session = ServeSession(is_dirty=dirty)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        if self._session:
            self._session.start(server)

    def on_shutdown(self) -> None:
        if self._session:
            self._session.close()
        # MkDocs keeps this object for the whole process, which may go on to a build that has to be gated.
        self._session = None
        self._is_preview = False

    @event_priority(_FIRST)  # Some plugins point `docs_dir` at a temporary copy.
    def on_config(self, config: MkDocsConfig) -> None:
        if self._is_outer_build:
            with _as_plugin_error():
                site = read_site(config, self._given_options)
            self._build = SiteBuild(site, self._session, self._is_preview)
        self._hider.keeps_tokens = self._build.has_marks
        if self._hider not in config["markdown_extensions"]:
            config["markdown_extensions"].append(self._hider)

    @event_priority(_LAST)  # static-i18n cannot handle a page that has no file.
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        build = self._build
        if self._is_outer_build and build.has_report:
            with _as_plugin_error():
                build.report_file = report_page.add_file(build.site.options.report_path, files, config)

    @event_priority(_LAST)  # Only now is the list of pages final: Material's blog hides its posts till here.
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        build = self._build
        if build.report_file and build.site.options.report_nav:
            report_page.add_to_nav(build.report_file, nav, files, config)
        if self._is_outer_build:
            with _as_plugin_error():
                build.check(files, config)
        build.delete_outdated_html(files)

    @event_priority(99)  # After include-markdown has pulled files in, and before macros runs the page.
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        self._hider.hidden.clear()
        self._hider.remove_from_meta(page.meta)
        return self._hider.hide_in_markdown(markdown, self._build.checked_page(page))

    @event_priority(_FIRST)  # Themes and feeds publish the Markdown too.
    def on_page_content(self, _html: str, /, *, page: Page, **_: Any) -> None:
        if page.markdown:
            page.markdown = without_tokens(page.markdown)
        with _as_plugin_error():
            self._build.note_hidden_markers(page, self._hider.hidden)

    def on_template_context(self, context: TemplateContext, /, *, template_name: str, **_: Any) -> None:
        if template_name == "sitemap.xml":
            context["pages"] = [file for file in context["pages"] if file is not self._build.report_file]

    @event_priority(_LAST)  # The search plugins have read the page by now.
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, **_: Any
    ) -> None:
        with _as_plugin_error():
            self._build.finish_page(page, config)

    @event_priority(100)  # Before a minifier.
    def on_post_page(self, output: str, /, **_: Any) -> str:
        return without_tokens(output)

    @event_priority(_FIRST)
    def _enter_post_build(self, **_: Any) -> None:
        self._open_post_builds += 1

    @event_priority(_LAST)  # The site and its report are written, whether or not the build fails.
    def _leave_post_build(self, *, config: MkDocsConfig) -> None:
        self._open_post_builds -= 1
        if not self._is_outer_build:
            return
        failure = self._build.conclude(config)
        if failure:  # `--strict` alone is not enough: it counts logged warnings, and `--quiet` logs none.
            raise PluginError(failure)

    on_post_build = CombinedEvent(_enter_post_build, _leave_post_build)

    def on_build_error(self, *, error: Exception) -> None:
        self._open_post_builds = 0
