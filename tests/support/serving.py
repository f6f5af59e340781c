"""A real `mkdocs serve`, or `zensical serve`, on loopback."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx

PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise AssertionError(f"it did not come true within {PATIENCE} seconds")


class Serving:
    def __init__(self, url, log_file):
        self.url, self._log_file = url, log_file

    @property
    def log(self):
        return self._log_file.read_text(encoding="utf-8")

    def get(self, path=""):
        return httpx.get(self.url + path, timeout=PATIENCE).text


@contextmanager
def serving(site, *arguments, builder="mkdocs"):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log_file = site.root.parent / "serve.log"
    command = [sys.executable, "-m", builder, "serve", "-a", address, *arguments]
    if builder == "mkdocs":
        command.append("--livereload")
    with (
        log_file.open("wb") as log,
        subprocess.Popen(command, cwd=site.root, stdout=log, stderr=log) as process,
    ):
        server = Serving(f"http://{address}/", log_file)
        try:
            eventually(lambda: process.poll() is not None or server.get())
            assert process.poll() is None, server.log
            yield server
        finally:
            process.terminate()
