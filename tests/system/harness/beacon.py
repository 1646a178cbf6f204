"""Small web servers on loopback: one that answers as a test says, and a drand relay made of it."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .process import free_port

QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
# Real rounds of drand's quicknet.
SIGNATURES = {
    42: "95a9f9f5b231b7714de1553105d8ffdf3dcda24cfdb1e689319bccf79a9c8ce430a91b811fbfaf763900bc998b5d686a",
    123: "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92",
    1000: "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",
}


class WebServer:
    """`answer(path)` gives a status and a text or JSON. `asked` lists the paths with their statuses."""

    def __init__(self, answer):
        self.asked = asked = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, content = answer(self.path)
                body = (content if isinstance(content, str) else json.dumps(content)).encode()
                asked.append((self.path, status))
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Access-Control-Allow-Origin", "*")  # As drand's relays do.
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", free_port()), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Relay(WebServer):
    """Its chain is so young and so slow that the next round due is the real round `number`.

    It serves that round early, unless it is `withheld`. `instead` replaces the round, and `down` everything.
    """

    def __init__(self, number=123, period=1000):
        self.number = number
        self.period = period
        self.genesis = int(time.time()) - period * (number - 2)
        self.down = self.withheld = False
        self.instead = None
        super().__init__(self._answer)

    @property
    def signature(self):
        return SIGNATURES[self.number]

    def time_of(self, number):
        return self.genesis + self.period * (number - 1)

    def rounds_asked(self):
        return [int(path.rpartition("/")[2]) for path, _ in self.asked if "/public/" in path]

    def _answer(self, path):
        if self.down:
            return 502, "bad gateway"
        if path == f"/{QUICKNET}/info":
            return 200, {"period": self.period, "genesis_time": self.genesis, "hash": QUICKNET}
        if path != f"/{QUICKNET}/public/{self.number}" or self.withheld:
            return 404, "no such round yet"
        return 200, self.instead or {"round": self.number, "signature": self.signature}
