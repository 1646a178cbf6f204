import asyncio
import collections
import itertools
import json
import re
import time
from typing import NamedTuple

from .background import Background
from .waiting import eventually

_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)")


class Answer(NamedTuple):
    """One request's outcome. Times are `time.monotonic()`."""

    buyer: int
    code: str  # "won", a refusal's code, "http_401" and the like, "lost" (no reply) or "unreachable".
    order_id: str | None
    sent: float
    received: float
    port: int


class Crowd:
    """Buyers who buy in the background over keep-alive connections. Every outcome is kept in `answers`.

    Each entry of `buyers` asks once, and again while the outcome is in `retry`. `rate` paces the requests of
    the whole crowd, a second. It ends when all have an answer, at `stop()`, or after `duration` seconds.
    """

    UNSETTLED = frozenset({"busy", "unconfirmed", "lost", "unreachable"})

    def __init__(
        self, ports, voucher_id, buyers, token, *, connections=16, rate=None, retry=UNSETTLED, duration=120
    ):
        self.answers = []
        self._ports = list(ports)
        self._head = f"POST /voucher-order/seckill/{voucher_id} HTTP/1.1\r\nHost: shop\r\n"
        self._token = token
        self._waiting = collections.deque(buyers)
        self._retry = retry
        self._interval = 1 / rate if rate else 0
        self._next_turn = 0
        self._deadline = time.monotonic() + duration
        self._background = Background()
        self._done = self._background.submit(self._run(connections))

    @property
    def wins(self):
        """{buyer: order id} of all who were told an id. Fails if one was told two."""
        told = {(answer.buyer, answer.order_id) for answer in self.answers[:] if answer.order_id}
        assert len(dict(told)) == len(told), "a buyer was given two order ids"
        return dict(told)

    @property
    def codes(self):
        return collections.Counter(answer.code for answer in self.answers[:])

    def wait_for(self, code="won", count=1, *, after=0, timeout=60):
        """Waits for `count` such outcomes of requests sent after the time `after`, and returns them."""

        def seen():
            found = [answer for answer in self.answers[:] if answer.code == code and answer.sent > after]
            assert len(found) >= count, self.codes
            return found

        return eventually(seen, timeout, what=f"{count} times {code}")

    def wait(self):
        """Waits until every buyer has a final answer."""
        self._done.result()
        assert not self._waiting, f"{len(self._waiting)} buyers have no final answer: {self.codes}"
        return self

    def stop(self):
        """Sends no more, and waits for the replies on their way."""
        self._deadline = 0
        self._done.result()
        return self

    def settle(self, timeout=60):
        """Lets no new buyer start, and waits until those who have asked have a final answer."""

        async def send_the_rest_home():
            asked = {answer.buyer for answer in self.answers}
            self._waiting = collections.deque(buyer for buyer in self._waiting if buyer in asked)
            self._deadline = time.monotonic() + timeout

        self._background.submit(send_the_rest_home()).result()
        return self.wait()

    def close(self):
        self._background.close()

    async def _run(self, connections):
        await asyncio.gather(*(self._connection(number) for number in range(connections)))

    async def _connection(self, number):
        ports = itertools.islice(itertools.cycle(self._ports), number, None)
        link = _Link(next(ports))
        try:
            while await self._turn():
                buyer = self._waiting.popleft()
                request = f"{self._head}Authorization: {self._token(buyer)}\r\nContent-Length: 0\r\n\r\n"
                sent = time.monotonic()
                code, order_id = await link.ask(request.encode())
                self.answers.append(Answer(buyer, code, order_id, sent, time.monotonic(), link.port))
                if code in ("lost", "unreachable"):
                    link = _Link(next(ports))
                if code in self._retry:
                    self._waiting.appendleft(buyer)
                    await asyncio.sleep(0.05)
        finally:
            link.close()

    async def _turn(self):
        if self._interval and self._waiting:
            now = time.monotonic()
            self._next_turn = max(now, self._next_turn + self._interval)
            await asyncio.sleep(self._next_turn - now)
        return self._waiting and time.monotonic() < self._deadline


class _Link:
    """One keep-alive connection, opened when needed."""

    def __init__(self, port):
        self.port = port
        self._reader = self._writer = None

    async def ask(self, request):
        failure = "unreachable"
        try:
            async with asyncio.timeout(30):
                if not self._writer:
                    self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self.port)
                failure = "lost"
                self._writer.write(request)
                head = (await self._reader.readuntil(b"\r\n\r\n")).lower()
                body = await self._reader.readexactly(int(_LENGTH.search(head)[1]))
        except (OSError, asyncio.IncompleteReadError):
            self.close()
            return failure, None
        if b"\r\nconnection: close" in head:
            self.close()
        if (status := int(head[9:12])) != 200:
            return f"http_{status}", None
        reply = json.loads(body)
        return "won" if reply["success"] else reply["code"], reply.get("orderId")

    def close(self):
        if self._writer:
            self._writer.transport.abort()
        self._reader = self._writer = None
