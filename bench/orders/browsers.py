"""Plays buyers whose next request depends on their last reply, which wrk cannot do.

A buyer is a generator. It yields a `Request` and is sent the reply, or yields a `Pause`.
"""

import contextlib
import heapq
import itertools
import re
import select
import socket
import time
from collections import deque
from collections.abc import Callable, Generator
from typing import NamedTuple

from ..checks import WrongOutcome
from .requests import Request

_LENGTH = re.compile(rb"\r\nContent-Length: (\d+)")
_LAST_CHUNK = b"\r\n0\r\n\r\n"


class Pause(NamedTuple):
    seconds: float
    urgent: bool
    """When connections are scarce, the request that follows goes before those that are not."""


Buyer = Generator[Request | Pause, bytes, None]


class Browsers(contextlib.ExitStack):
    """A fixed number of connections, which the buyers share."""

    def __init__(self, port: int, connections: int) -> None:
        super().__init__()
        self.requests = 0
        self._epoll = self.enter_context(select.epoll())
        self._links: dict[int, socket.socket] = {}
        for _ in range(connections):
            link = self.enter_context(socket.create_connection(("127.0.0.1", port)))
            self._epoll.register(link, select.EPOLLIN)
            self._links[link.fileno()] = link
        self._free = deque(self._links)
        self._asking: dict[int, Buyer] = {}
        self._begun_replies: dict[int, bytes] = {}
        self._pausing: list[tuple[float, int, bool, Buyer]] = []
        self._urgent: deque[Buyer] = deque()
        self._patient: deque[Buyer] = deque()
        self._tiebreakers = itertools.count()

    def step(self, newcomer: Callable[[], Buyer | None]) -> None:
        """Sends what is due, fills the remaining connections with newcomers, and takes the replies."""
        now = time.monotonic()
        while self._pausing and self._pausing[0][0] <= now:
            _, _, urgent, buyer = heapq.heappop(self._pausing)
            (self._urgent if urgent else self._patient).append(buyer)
        while self._free:
            due = self._urgent or self._patient
            if not (next_buyer := due.popleft() if due else newcomer()):
                break
            self._continue(next_buyer, None)
        for number, _ in self._epoll.poll(0.005):
            if (reply := self._receive(number)) is not None:
                self._free.append(number)
                self._continue(self._asking.pop(number), reply)

    def _continue(self, buyer: Buyer, reply: bytes | None) -> None:
        """A connection must be free."""
        try:
            action = next(buyer) if reply is None else buyer.send(reply)
        except StopIteration:
            return
        if isinstance(action, Pause):
            moment = time.monotonic() + action.seconds
            heapq.heappush(self._pausing, (moment, next(self._tiebreakers), action.urgent, buyer))
        else:
            number = self._free.popleft()
            self._asking[number] = buyer
            self._links[number].sendall(action.encode())
            self.requests += 1

    def _receive(self, number: int) -> bytes | None:
        """The reply, once it is whole."""
        if not (received := self._links[number].recv(4096)):
            raise WrongOutcome("the service closed a connection")
        reply = self._begun_replies.pop(number, b"") + received
        head, blank_line, body = reply.partition(b"\r\n\r\n")
        length = _LENGTH.search(head)
        if blank_line and (len(body) == int(length[1]) if length else body.endswith(_LAST_CHUNK)):
            return reply
        self._begun_replies[number] = reply
        return None
