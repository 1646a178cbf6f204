import asyncio
import contextlib
import re
import time

from .background import Background
from .process import free_port


class Proxy:
    """A TCP proxy before a loopback port, which can misbehave until `restore()`.

    `dropped`, `delayed` and `refused` count what each fault struck, so that a test can prove it happened.
    `request_bytes` counts what the clients sent.
    """

    def __init__(self, target_port):
        self.target_port = target_port
        self.port = free_port()
        self.accepted = self.dropped = self.delayed = self.refused = self.request_bytes = 0
        self._links = set()
        self.restore()
        self._background = Background()
        listening = asyncio.start_server(self._accept, "127.0.0.1", self.port)
        self._listener = self._background.submit(listening).result()

    def restore(self):
        """Forwards faithfully again."""
        self._delay = {"request": 0, "reply": 0}
        self._dropping_replies = self._black_hole = self._refusing = False
        self._trigger = self._stall_at = None

    def delay(self, replies=0, *, requests=0):
        """Holds data back for so many seconds, or until `restore()`."""
        self._delay = {"request": requests, "reply": replies}

    def drop_replies(self, *, after=None):
        """Requests arrive, replies do not. With `after`, only on connections that then send those bytes.

        `after` may also be a compiled pattern.
        A connection that lost data stays deaf for good, as TCP never delivers a stream with a gap.
        """
        self._trigger = re.compile(re.escape(after)) if isinstance(after, bytes) else after
        self._dropping_replies = after is None

    def stall(self, *, at):
        """Holds back each request that has those bytes, until `restore()`. Other connections go on."""
        self._stall_at = at

    def black_hole(self):
        """Nothing passes and nothing is closed, as in a partition. What was sent arrives on `restore()`."""
        self._black_hole = True

    def cut(self, *, refuse=False):
        """Resets every connection. With `refuse`, new ones too."""
        self._refusing = refuse
        self._background.submit(self._abort_all()).result()

    def close(self):
        async def stop_listening():
            self._listener.close()

        if self._listener.is_serving():
            self._background.submit(stop_listening()).result()
        self._background.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    async def _abort_all(self):
        for link in self._links:
            link.abort()

    async def _accept(self, from_client, to_client):
        link = _Link(to_client)
        self._links.add(link)
        try:
            if self._refusing:
                self.refused += 1
                return
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target_port)
            link.writers.append(to_server)
            self.accepted += 1
            await asyncio.gather(
                self._forward(link, "request", from_client, to_server),
                self._forward(link, "reply", from_server, to_client),
            )
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            link.abort()
            self._links.discard(link)

    async def _forward(self, link, direction, source, sink):
        with contextlib.suppress(OSError):
            while data := await source.read(65536):
                await self._hold(direction)
                if direction == "request":
                    await self._hold_if_stalled(data)
                    self.request_bytes += len(data)
                    link.deaf |= bool(self._trigger and self._trigger.search(data))
                elif link.deaf or self._dropping_replies:
                    link.deaf = True
                    self.dropped += 1
                    continue
                sink.write(data)
                await sink.drain()
        while self._black_hole:
            await asyncio.sleep(0.01)
        sink.close()

    async def _hold_if_stalled(self, request):
        if self._stall_at and self._stall_at in request:
            self.delayed += 1
            while self._stall_at:
                await asyncio.sleep(0.005)

    async def _hold(self, direction):
        arrived = time.monotonic()
        self.delayed += bool(self._black_hole or self._delay[direction])
        while self._black_hole or time.monotonic() < arrived + self._delay[direction]:
            await asyncio.sleep(0.005)


class _Link:
    def __init__(self, writer):
        self.writers = [writer]
        self.deaf = False

    def abort(self):
        for writer in self.writers:
            writer.transport.abort()
