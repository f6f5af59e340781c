"""What outlives a rebuild under `mkdocs serve`: watched files, and web sources read in the background."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mkdocs.livereload import LiveReloadServer

from mkdocs_factcheck.config.site import Site
from mkdocs_factcheck.files import file_stamp
from mkdocs_factcheck.findings import Finding, Report
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.web.client import Result, WebRequest, WebResponse

# However short `cache_ttl` is, saving a page again and again must not hammer a source.
_LEAST_SECONDS = 60
_POLL_SECONDS = 0.25


class _Answer(NamedTuple):
    time: float
    result: Result

    @property
    def gist(self) -> object:
        return self.result.body if isinstance(self.result, WebResponse) else str(self.result)

    def is_stale(self, ttl: int) -> bool:
        lasts = max(ttl, _LEAST_SECONDS) if isinstance(self.result, WebResponse) else _LEAST_SECONDS
        return time.time() - self.time > lasts


class Server:
    """MkDocs cannot watch a file that is not there yet, such as a first baseline, so this polls."""

    def __init__(self, *, is_dirty: bool) -> None:
        self.is_dirty = is_dirty
        # These pages show their finding only as they are rendered, so `--dirty` must not skip them.
        self.with_unchecked_markers: set[Path] = set()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._stamps: dict[Path, str] = {}
        self._answers: dict[WebRequest, _Answer] = {}
        self._asking: set[WebRequest] = set()
        self._has_news = False
        self._logged: set[object] = set()
        self._shown: Mapping[Path, object] = {}
        self._watcher: threading.Thread | None = None

    def attach(self, live_reload: LiveReloadServer) -> None:
        # Writing to a watched folder is the one public way to ask for a rebuild.
        folder = TemporaryDirectory(prefix="factcheck_")
        live_reload.watch(folder.name)
        self._watcher = threading.Thread(target=self._watch, args=(live_reload, folder), daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._closing.set()
        if self._watcher:
            self._watcher.join()

    def prepare(self, project: Project) -> None:
        """Hand over what the background has read, failures too: the cache holds none of those."""
        with self._lock:
            answers, self._has_news = dict(self._answers), False
        if project.mode != "cached":
            return
        for request, answer in answers.items():
            cached = project.web.last_good(request)  # A command may have read the source since.
            project.web.results[request] = cached if cached and cached.time > answer.time else answer.result

    def follow(self, project: Project, report: Report) -> None:
        """Watch what the result depends on, and fetch what it lacked or has had for too long."""
        site = project.site
        files = {*project.watched, *(each.file for each in report.contents)} - {site.config_file}
        unwatched = [file for file in files if file and not file.is_relative_to(site.docs_dir or file)]
        with self._lock:
            self._stamps = {file: self._stamps.get(file) or file_stamp(file) for file in unwatched}
            stale = {
                each for each, answer in self._answers.items() if answer.is_stale(site.options.cache_ttl)
            }
            requests = (project.web.deferred | stale) - self._asking if project.mode == "cached" else set()
            self._asking |= requests
        if requests:
            threading.Thread(target=self._fetch, args=(site, requests), daemon=True).start()

    def unlogged(self, report: Report) -> list[Finding]:
        """The findings that the last rebuild did not have."""
        keyed = [((each.rule, each.span.file, each.text, each.message), each) for each in report.findings]
        known, self._logged = self._logged, {key for key, _ in keyed}
        return [finding for key, finding in keyed if key not in known]

    def changed(self, shown: Mapping[Path, object]) -> set[Path]:
        """The files for which there is something else to show than at the last rebuild."""
        before, self._shown = self._shown, shown
        return {file for file in {*before, *shown} if before.get(file) != shown.get(file)}

    def _fetch(self, site: Site, requests: set[WebRequest]) -> None:
        try:
            with Project(site) as project:
                project.web.prefetch(requests)
            with self._lock:
                for request in requests:
                    known = self._answers.get(request)
                    self._answers[request] = answer = _Answer(time.time(), project.web.results[request])
                    self._has_news |= known is None or known.gist != answer.gist
        finally:
            with self._lock:
                self._asking -= requests

    def _watch(self, live_reload: LiveReloadServer, folder: TemporaryDirectory[str]) -> None:
        with folder:
            while not self._closing.wait(_POLL_SECONDS):
                # MkDocs starts to watch just before it starts to serve.
                if live_reload.serve_thread.is_alive() and self._needs_rebuild():
                    Path(folder.name, "rebuild").write_text(str(time.time_ns()))

    def _needs_rebuild(self) -> bool:
        with self._lock:
            stamps = {file: file_stamp(file) for file in self._stamps}
            needs = self._has_news or stamps != self._stamps
            self._stamps, self._has_news = stamps, False
        return needs
