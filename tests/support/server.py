"""A real HTTP server on loopback."""

import mimetypes
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Seen:
    path: str
    headers: Message
    body: bytes


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Seen(self.path, self.headers, self.body))
        page = self.server.pages.get(self.path, 404)
        with suppress(ConnectionError):
            if callable(page):
                page(self)
            elif isinstance(page, int):
                self.reply(status=page)
            else:
                self.reply(page)

    do_POST = do_GET

    def reply(self, body=b"", status=200, **headers):
        """Header names are written with underscores."""
        body = body.encode() if isinstance(body, str) else body
        usual = {
            "Content_Type": mimetypes.guess_type(self.path)[0] or "text/html",
            "Content_Length": len(body),
        }
        self.send_response(status)
        for name, value in (usual | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`pages` maps a path to a body, to an HTTP status, or to a function of the Handler."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()

    def serve(self, path, page):
        """Put a page up, and return its URL."""
        self.pages[path] = page
        return self.url + path

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
