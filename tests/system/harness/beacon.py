"""Small web servers on loopback: one that answers as a test says, and a drand relay made of it."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .process import free_port

QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
GENESIS, PERIOD = 1_692_803_367, 3
# Real rounds of drand's quicknet.
SIGNATURES = {
    42: "95a9f9f5b231b7714de1553105d8ffdf3dcda24cfdb1e689319bccf79a9c8ce430a91b811fbfaf763900bc998b5d686a",
    123: "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92",
    1000: "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",
}
# The generator of the group from which signatures come. It is well formed, and anyone can write it down.
GENERATOR = "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"


def time_of(number):
    return GENESIS + PERIOD * (number - 1)


class WebServer:
    """`answer(path)` gives a status and a text or JSON. `asked` lists the paths with their statuses.

    With `certificate`, the files of a certificate and its key, it speaks https.
    """

    def __init__(self, answer, certificate=None):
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
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Relay(WebServer):
    """It has quicknet's clock and the real rounds above. Every other round has `signature`.

    It serves a round early, unless it is `withheld`. `instead` replaces the round, and `down` everything.
    """

    signature = SIGNATURES[123]

    def __init__(self):
        self.down = self.withheld = False
        self.instead = None
        super().__init__(self._answer)

    def rounds_asked(self):
        return [int(path.rpartition("/")[2]) for path, _ in self.asked if "/public/" in path]

    def _answer(self, path):
        if self.down:
            return 502, "bad gateway"
        if path == f"/{QUICKNET}/info":
            return 200, {"period": PERIOD, "genesis_time": GENESIS, "hash": QUICKNET}
        if not path.startswith(f"/{QUICKNET}/public/") or self.withheld:
            return 404, "no such round yet"
        number = int(path.rpartition("/")[2])
        return 200, self.instead or {"round": number, "signature": SIGNATURES.get(number, self.signature)}
