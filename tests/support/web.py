"""A real HTTP server on loopback, as a publisher or as the receiver of a webhook."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from support.fleet import as_csv


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    body: bytes
    time: float
    method: str
    #: The port that it came from, which names its connection.
    port: int


def reply(body=b"", status=200, **headers):
    """An answer of these rows, this text or these bytes. `_` in a header's name is `-`."""
    body = as_csv(body) if isinstance(body, list) else body
    body = body.encode() if isinstance(body, str) else body
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return status, {"Content-Length": len(body)} | named, body


class Site:
    def __init__(self, url):
        self.url = url
        self.requests = []
        self.closing = threading.Event()
        self._answers = {}

    def serve(self, path, *answers):
        """Gives these answers in turn, and the last from then on. A function gets the request."""
        self._answers[path] = list(answers)
        return self.url + path

    def stall(self, request):
        self.closing.wait()
        return reply(status=500)

    def answer(self, request):
        self.requests.append(request)
        answers = self._answers.get(request.path, [reply(status=404)])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        return answer(request) if callable(answer) else answer

    def hook(self, path="/hook", *answers):
        """An Apprise address that posts here, and is patient enough for a loaded machine."""
        url = self.serve(path, *answers or [reply()])
        return url.replace("http:", "json:") + "?cto=100&rto=100"

    def posted(self, path="/hook"):
        return [json.loads(request.body) for request in self.requests if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query, port = dict(parse_qsl(url.query)), self.client_address[1]
        request = Request(url.path, query, self.headers, sent, time.time(), self.command, port)
        status, headers, body = self.server.site.answer(request)
        if headers.get("Connection") == "keep-alive":
            self.protocol_version = "HTTP/1.1"
        with suppress(OSError):
            self.send_response(status)
            for name, value in headers.items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False) as server:
        server.request_queue_size = 32
        server.server_bind()
        server.server_activate()
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.site = Site(f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server.site
        finally:
            server.site.closing.set()
            server.shutdown()
            thread.join()
