"""What outlives a rebuild under `mkdocs serve`: watched files, and web sources read in the background."""

import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.livereload import LiveReloadServer

from ..findings import Finding, Report
from ..project import Project
from ..site import Site
from ..sources.web import Request, Response, Result

# However short `cache_ttl` is, saving a page again and again must not hammer a source.
_LEAST_SECONDS = 60


class Server:
    def __init__(self) -> None:
        self._live_reload: LiveReloadServer | None = None
        self._wanted: set[Path] = set()
        self._watched: set[Path] = set()
        self._logged: set[tuple[str, Path, str, str]] = set()
        self._lock = threading.Lock()
        self._answers: dict[Request, tuple[float, Result]] = {}
        self._asking: set[Request] = set()
        # Writing to a watched file is the one public way to ask for a rebuild.
        self._folder = TemporaryDirectory(prefix="factcheck_")
        self._bell = Path(self._folder.name, "sources")

    def attach(self, live_reload: LiveReloadServer) -> None:
        self._live_reload = live_reload
        live_reload.watch(self._folder.name)
        self._watch()
        # The watcher starts a moment from now, and would miss an answer that came before it.
        threading.Thread(target=self._ring_once_watched, args=(live_reload,), daemon=True).start()

    def close(self) -> None:
        with self._lock:
            self._live_reload = None
            self._folder.cleanup()

    def prepare(self, project: Project) -> None:
        """Hand over what the background has read, failures too: the cache holds none of those."""
        if project.mode == "cached":
            with self._lock:
                project.web.results |= {request: answer for request, (_, answer) in self._answers.items()}

    def follow(self, project: Project, files: list[Path]) -> None:
        """Watch what the result depends on, and fetch what it lacked or has had for too long."""
        docs_dir = project.site.docs_dir
        outside = (file for file in (*project.watched, *files) if not file.is_relative_to(docs_dir or file))
        self._wanted.update(outside)
        self._watch()
        oldest = time.monotonic() - max(project.options.cache_ttl, _LEAST_SECONDS)
        with self._lock:
            stale = {request for request, (at, _) in self._answers.items() if at < oldest}
            requests = (project.web.deferred | stale) - self._asking
            self._asking |= requests
        if requests and project.mode == "cached":
            threading.Thread(target=self._fetch, args=(project.site, requests), daemon=True).start()

    def news(self, report: Report) -> list[Finding]:
        """The findings that the last rebuild did not have."""
        keyed = [((each.rule, each.span.file, each.text, each.message), each) for each in report.findings]
        known, self._logged = self._logged, {key for key, _ in keyed}
        return [finding for key, finding in keyed if key not in known]

    def _watch(self) -> None:
        if self._live_reload:
            for file in self._wanted - self._watched:
                if file.exists():
                    self._live_reload.watch(str(file))
                    self._watched.add(file)

    def _fetch(self, site: Site, requests: set[Request]) -> None:
        with Project(site) as project:
            project.web.prefetch(requests)
        with self._lock:
            known = {request: _gist(answer) for request, (_, answer) in self._answers.items()}
            self._answers |= {each: (time.monotonic(), project.web.results[each]) for each in requests}
            self._asking -= requests
        if any(known.get(request) != _gist(project.web.results[request]) for request in requests):
            self._ring()

    def _ring_once_watched(self, live_reload: LiveReloadServer) -> None:
        while self._live_reload and not live_reload.serve_thread.is_alive():
            time.sleep(0.05)
        if self._answers:
            self._ring()

    def _ring(self) -> None:
        with self._lock:
            if self._live_reload:
                self._bell.write_text(str(time.time_ns()))


def _gist(answer: Result) -> object:
    return answer.body if isinstance(answer, Response) else str(answer)
