"""State that persists between rebuilds under `mkdocs serve`."""

import threading
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.livereload import LiveReloadServer

from mkdocs_factcheck.findings import Finding, Report
from mkdocs_factcheck.plugin.background_fetcher import BackgroundFetcher
from mkdocs_factcheck.plugin.watchers import FileWatcher, GitWatcher
from mkdocs_factcheck.project import Project

_POLL_SECONDS = 0.25


class ServeSession:
    """Asks for a rebuild when something changes that the result of the last check depends on.

    It polls, because MkDocs cannot watch a file that is not there yet, such as a first baseline.

    Attributes:
        is_dirty: The server runs with `--dirty`, and rebuilds only the pages that changed.
        pages_with_unchecked_markers: These get their finding only as they are rendered, so `--dirty` must
            not skip them.
    """

    def __init__(self, *, is_dirty: bool) -> None:
        self.is_dirty = is_dirty
        self.pages_with_unchecked_markers: set[Path] = set()
        self._files = FileWatcher()
        self._git = GitWatcher()
        self._fetcher = BackgroundFetcher()
        self._logged: set[object] = set()
        self._additions: Mapping[Path, object] = {}
        self._closing = threading.Event()
        self._poller: threading.Thread | None = None

    def start(self, server: LiveReloadServer) -> None:
        """Start to watch for changes."""
        # Writing to a watched folder is the one public way to ask MkDocs for a rebuild.
        trigger_folder = TemporaryDirectory(prefix="factcheck_")
        server.watch(trigger_folder.name)
        self._poller = threading.Thread(target=self._poll, args=(server, trigger_folder), daemon=True)
        self._poller.start()

    def close(self) -> None:
        self._closing.set()
        if self._poller:
            self._poller.join()

    def before_check(self, project: Project) -> None:
        """Note the commits and tags that the check will see, and give it what the background has fetched."""
        self._git.watch([project.root, *project.related.values()])
        self._fetcher.hand_over(project)

    def after_check(self, project: Project, report: Report) -> None:
        """Watch the files that the report depends on, and fetch the web sources that it lacked."""
        site = project.site
        files = (project.watched | _files_used_by(report)) - {site.config_file}
        # MkDocs itself watches the config and the docs folder.
        self._files.watch(
            file for file in files if not (site.docs_dir and file.is_relative_to(site.docs_dir))
        )
        self._fetcher.fetch_missing(project)

    def new_findings(self, report: Report) -> list[Finding]:
        """Return the findings that the previous build did not have, wherever they have moved."""
        previous = self._logged
        self._logged = {_identity(finding) for finding in report.findings}
        return [finding for finding in report.findings if _identity(finding) not in previous]

    def pages_changed_by(self, additions: Mapping[Path, object]) -> set[Path]:
        """Return the pages whose marks or notes differ from those of the previous build."""
        previous = self._additions
        self._additions = additions
        return {file for file in {*previous, *additions} if previous.get(file) != additions.get(file)}

    def _poll(self, server: LiveReloadServer, trigger_folder: TemporaryDirectory[str]) -> None:
        with trigger_folder:
            while not self._closing.wait(_POLL_SECONDS):
                if not server.serve_thread.is_alive():
                    continue  # MkDocs starts to watch just before it starts to serve.
                # Poll all three, without short-circuiting, so that one rebuild covers every change.
                changes = [self._files.has_changed(), self._git.has_changed(), self._fetcher.has_changed()]
                if any(changes):
                    Path(trigger_folder.name, "rebuild").write_text(str(time.time_ns()))


def _files_used_by(report: Report) -> set[Path]:
    """Return the checked files, and those that the evidence was quoted from."""
    evidence = [confirmation.evidence for confirmation in report.confirmations if confirmation.evidence]
    for finding in (*report.findings, *report.accepted):
        evidence += finding.evidence
    for support in report.supports:
        evidence += support.evidence
    quoted = {item.file for item in evidence if item.file}
    return quoted | {contents.file for contents in report.contents}


def _identity(finding: Finding) -> object:
    return finding.rule, finding.span.file, finding.text, finding.message
