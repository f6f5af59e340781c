"""The MkDocs hooks. Each hands its work to `integration`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.output.text import printable
from mkdocs_factcheck.output.tokens import without_tokens
from mkdocs_factcheck.plugin import report_page
from mkdocs_factcheck.plugin.build import Build, read_site
from mkdocs_factcheck.plugin.markers import MarkerHider

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from mkdocs_factcheck.plugin.server import Server

# Around every plugin that keeps to MkDocs' range of 100 to -100, such as Material's blog and static-i18n.
_FIRST, _LAST = 101, -101


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    try:
        yield
    except FactcheckError as error:
        raise PluginError(printable(str(error))) from None


class FactcheckPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    _build: Build

    def __init__(self) -> None:
        self._given: dict[str, Any] = {}
        self._server: Server | None = None
        self._is_preview = False
        self._hider = MarkerHider()
        # static-i18n builds each further language within the first one's `on_post_build`. This counts
        # those that are under way: `on_config` is no guide, since some tools run it before they build.
        self._depth = 0

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """The options have one schema, which the command line shares. `on_config` applies it."""
        self._given, self._depth = options, 0
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_preview = command == "serve"
        invoked = click.get_current_context(silent=True)  # `serve --clean` calls itself `build`.
        if self._is_preview or (invoked and invoked.info_name == "serve"):
            from mkdocs_factcheck.plugin.server import Server

            self._server = Server(is_dirty=dirty)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        if self._server:
            self._server.attach(server)

    def on_shutdown(self) -> None:
        if self._server:
            self._server.close()
        # MkDocs keeps this object for the whole process, which may go on to a build that has to gate.
        self._server, self._is_preview = None, False

    @event_priority(_FIRST)  # Some plugins point `docs_dir` at a temporary copy.
    def on_config(self, config: MkDocsConfig) -> None:
        if not self._depth:
            with _as_plugin_error():
                self._build = Build(read_site(config, self._given), self._server, self._is_preview)
        self._hider.keeps_tokens = self._build.annotates
        if self._hider not in config["markdown_extensions"]:
            config["markdown_extensions"].append(self._hider)

    @event_priority(100)  # Material's blog reads its posts in this event.
    def _recode_pages(self, files: Files, /, **_: Any) -> None:
        self._build.page_files.recode(files)

    @event_priority(_LAST)  # static-i18n cannot take a page that has no file.
    def _add_report(self, files: Files, /, *, config: MkDocsConfig) -> None:
        build, options = self._build, self._build.site.options
        build.page_files.recode(files)
        if not self._depth and build.wants(options.report):
            with _as_plugin_error():
                build.report_file = report_page.add_file(options.report_path, files, config)

    on_files = CombinedEvent(_recode_pages, _add_report)

    @event_priority(_LAST)  # Only now is the list of pages final: Material's blog hides its posts till here.
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        build = self._build
        build.page_files.restore(files)
        if build.report_file and build.site.options.report_nav:
            report_page.add_to_nav(build.report_file, nav, files, config)
        if not self._depth:
            with _as_plugin_error():
                build.check(files, config)
        build.expire_pages(files)

    @event_priority(99)  # After include-markdown has pulled files in, and before macros runs the page.
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        self._hider.hidden.clear()
        page.meta.update({key: self._hider.in_meta(value) for key, value in page.meta.items()})
        return self._hider.in_markdown(markdown, self._build.source_of(page))

    @event_priority(_FIRST)  # Themes and feeds publish the Markdown too.
    def on_page_content(self, _html: str, /, *, page: Page, **_: Any) -> None:
        page.markdown = page.markdown and without_tokens(page.markdown)
        with _as_plugin_error():
            self._build.note_hidden(page, self._hider.hidden)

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
        return without_tokens(output) if self._build.annotates else output

    @event_priority(_FIRST)
    def _enter_post_build(self, **_: Any) -> None:
        self._depth += 1

    @event_priority(_LAST)  # The site and its report are written, whatever the verdict.
    def _give_verdict(self, *, config: MkDocsConfig) -> None:
        self._depth -= 1
        # MkDocs counts logged warnings, and with `--quiet` there are none.
        if not self._depth and (failure := self._build.conclude(config)):
            raise PluginError(failure)

    on_post_build = CombinedEvent(_enter_post_build, _give_verdict)

    def on_build_error(self, *, error: Exception) -> None:
        self._depth = 0
