"""HTTP byte by byte, for requests that a client library would not send, or not at the same moment."""

import contextlib
import re
import socket

from .http import Reply


def request(method, path, *headers, body=b"", version="1.1"):
    """The bytes of a request. A body gets its Content-Length."""
    length = [f"Content-Length: {len(body)}"] if body else []
    lines = [f"{method} {path} HTTP/{version}", "Host: shop", *headers, *length]
    return "\r\n".join(lines).encode() + b"\r\n\r\n" + body


def purchase(sale, buyer, *headers):
    """The bytes of a purchase. The test logs the buyer in, or not."""
    token = sale.shop.token(buyer)
    return request("POST", f"/voucher-order/seckill/{sale.id}", f"Authorization: {token}", *headers)


def outcome(reply):
    """What a purchase came to: "won", a refusal's code, or "http_401" and the like."""
    if reply.status != 200:
        return f"http_{reply.status}"
    return "won" if reply.success else reply.code


# The headers that differ between two replies to the same request.
VARYING = ("Date", "X-Request-Id", "traceparent")
_VARYING = re.compile(rf"\r\n({'|'.join(VARYING)}): [^\r]*".encode())


class Wire:
    """One connection to a loopback port. `source` is another loopback address to come from."""

    def __init__(self, port, source=None):
        self.socket = socket.create_connection(("127.0.0.1", port), 60, (source, 0) if source else None)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._input = self.socket.makefile("rb", buffering=512)

    def send(self, data):
        self.socket.sendall(data)
        return self

    def reply(self, *, head_only=False, times=1):
        """The next reply. With `times`, that many, which must be the same to the byte."""
        lines = [self._input.readline()]
        assert lines[0].startswith(b"HTTP/1.1 "), f"not the start of a reply: {lines[0]!r}"
        while lines[-1].strip():
            lines.append(self._input.readline())
        headers = dict(line.decode().strip().split(": ", 1) for line in lines[1:-1])
        body = b"" if head_only else self._input.read(int(headers.get("Content-Length", 0)))
        repeats = b"".join([*lines, body]) * (times - 1)
        assert _VARYING.sub(b"", self._input.read(len(repeats))) == _VARYING.sub(b"", repeats)
        return Reply(int(lines[0].split()[1]), headers, body)

    def ask(self, data):
        return self.send(data).reply()

    def rest(self):
        """Everything up to the server's close."""
        try:
            return self._input.read()
        except ConnectionResetError:
            return b""

    @property
    def has_news(self):
        """Whether something, or the server's close, has arrived."""
        self.socket.settimeout(0)
        try:
            self.socket.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return False
        except ConnectionResetError:
            return True
        finally:
            self.socket.settimeout(60)
        return True

    def close(self):
        self._input.close()
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


@contextlib.contextmanager
def wires(port, count):
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(Wire(port)) for _ in range(count)]


def at_once(server, requests):
    """The replies to requests that reach a `serve` together: they are sent while it is stopped."""
    with wires(server.port, len(requests)) as connections:
        for wire in connections:
            wire.ask(request("GET", "/healthz"))
        with server.frozen():
            for wire, data in zip(connections, requests, strict=True):
                wire.send(data)
        return [wire.reply() for wire in connections]
