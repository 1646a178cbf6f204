"""A web server of the shop's, for seckill to call."""

import contextlib
import socket
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from .process import free_port


class Visit(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes
    time: float  # Of `time.monotonic()`.


class Website:
    """Answers with `answer(visit)`: (status, headers, body), or None to close without a word.

    `visits` lists every whole request. `tls` is a pair of files, certificate and key.
    """

    def __init__(self, answer, tls=None):
        self.answer = answer
        self.visits = []
        self.port = free_port()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self._tls = tls
        self._server = None
        self.start()

    def start(self):
        self._stopped = threading.Event()
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.site, self._server.connections = self, []
        if self._tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*self._tls)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def hang(self, visit=None):
        """An answer that does not come until the site is closed."""
        self._stopped.wait()

    def close(self):
        """Also cuts the open connections. `start` opens the same port again."""
        server, self._server = self._server, None
        if server:
            server.shutdown()
            server.server_close()
            for connection in server.connections:
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            self._stopped.set()


class _Server(ThreadingHTTPServer):
    def process_request(self, request, client_address):
        self.connections.append(request)
        super().process_request(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):  # The caller gave up, or was killed.
            super().handle()

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        visit = Visit(self.command, self.path, headers, self.rfile.read(length), time.monotonic())
        reply = None
        if len(visit.body) == length:
            self.server.site.visits.append(visit)
            reply = self.server.site.answer(visit)
        if reply is None:
            self.close_connection = True
            return
        status, headers, body = reply
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        pass
