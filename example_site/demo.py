"""Build the example manual and show what the gate finds, with no key and no internet.

The manual's facts rest on a git history and on a vendor's web page. So it is copied to `.demo/` and given
that history there, and the vendor's page is served on loopback.
"""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent
VENDOR = "127.0.0.1:8765"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A copy of the example in the new `folder`, with its history, while its vendor is up."""
    shutil.copytree(
        EXAMPLE, folder, ignore=shutil.ignore_patterns("demo.py", "screenshots.py", "__pycache__")
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder / "vendor")) as vendor:
        threading.Thread(target=vendor.serve_forever, daemon=True).start()
        for file in (folder / "mkdocs.yml", *folder.rglob("*.md"), *folder.rglob("*.json")):
            text = file.read_text(encoding="utf-8")
            file.write_text(text.replace(VENDOR, f"127.0.0.1:{vendor.server_port}"), encoding="utf-8")
        write_history(folder)
        try:
            yield folder
        finally:
            vendor.shutdown()


def write_history(folder: Path) -> None:
    def git(day: str, *arguments: str) -> None:
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
        own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        author = ("-c", "user.name=Tidewatch", "-c", "user.email=tidewatch@example.com")
        environment = own | dates | {"GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(
            ["git", *author, *arguments], cwd=folder, env=environment, check=True, capture_output=True
        )

    def commit(day: str, message: str) -> None:
        git(day, "add", "--all")
        git(day, "commit", "--allow-empty", "--message", message)

    settings = folder / "tidewatch" / "settings.py"
    old_settings = settings.rename(settings.with_name("config.py"))
    git("2025-06-02", "init")
    commit("2025-06-02", "Probe a site on a timer")
    commit("2025-09-08", "Retry a probe before alerting")
    git("2025-09-08", "tag", "v1.1.0")
    old_settings.rename(settings)
    commit("2025-11-17", "Rename the settings module")
    commit("2026-01-20", "Add text alerts")
    git("2026-01-20", "tag", "v1.2.0")


def main(folder: Path) -> int:
    with staged(folder):
        command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--no-directory-urls"]
        environment = os.environ | {"NO_MKDOCS_2_WARNING": "1", "no_proxy": "127.0.0.1"}
        gate = subprocess.run(command, cwd=folder, env=environment, check=False)
    report = folder / "site" / "factcheck-report.html"
    if gate.returncode == 0 or not report.exists():
        print("The demo went wrong: the gate should have failed and written its report.", file=sys.stderr)
        return 1
    print("\nThe strict build failed, as it should: the example manual is wrong on purpose.")
    print(f"Report: {report.as_uri()}")
    return 0


if __name__ == "__main__":
    shutil.rmtree(EXAMPLE.parent / ".demo", ignore_errors=True)
    sys.exit(main(EXAMPLE.parent / ".demo"))
