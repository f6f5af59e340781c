"""A real Chromium that reaches loopback alone, and gets highlight.js from npm instead of its CDN."""

import os
import re
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

HIGHLIGHT_JS = Path(sys.prefix, "node_modules/@highlightjs/cdn-assets")
_HIGHLIGHT_JS_URL = re.compile(r"/ajax/libs/highlight\.js/[\d.]+/(.+)")


def require_highlight_js():
    if not HIGHLIGHT_JS.is_dir():
        stop = pytest.fail if os.environ.get("REQUIRE_EXTRAS") else pytest.skip
        stop(f"npm has not installed highlight.js in {HIGHLIGHT_JS}")


def _answer_outside_request(route):
    asset = _HIGHLIGHT_JS_URL.search(route.request.url)
    if asset and HIGHLIGHT_JS.is_dir():
        route.fulfill(path=HIGHLIGHT_JS / asset[1])
    else:
        route.abort()


@contextmanager
def open_tab(browser, **device):
    """A browser tab in which no script may fail."""
    failures = []
    with browser.new_context(**device) as context:
        context.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), _answer_outside_request)
        tab = context.new_page()
        tab.on("pageerror", failures.append)
        yield tab
    # Where npm has not installed highlight.js, the themes' own call of it fails.
    assert all("hljs" in str(failure) for failure in failures), failures


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """Serve a folder on loopback, and yield its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
