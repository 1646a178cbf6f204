import asyncio
import zlib

from .background import Background
from .process import free_port


class ShardingProxy:
    """Passes for one Redis, and sends each command to the server of its first key, as twemproxy does.

    Without `forwards_keyless` it refuses every command that has no key, but for PING.
    """

    def __init__(self, servers, *, forwards_keyless):
        self._ports = [server.port for server in servers]
        self._forwards_keyless = forwards_keyless
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self._background = Background()
        self._listener = self._background.submit(
            asyncio.start_server(self._serve, "127.0.0.1", port)
        ).result()

    def close(self):
        async def stop_listening():
            self._listener.close()

        self._background.submit(stop_listening()).result()
        self._background.close()

    async def _serve(self, from_client, to_client):
        shards = [await asyncio.open_connection("127.0.0.1", port) for port in self._ports]
        try:
            while True:
                request, words = await _read_value(from_client)
                key = _first_key(words)
                if key is None and words[0] != b"PING" and not self._forwards_keyless:
                    to_client.write(b"-ERR unsupported command\r\n")
                    continue
                from_shard, to_shard = shards[zlib.crc32(key or b"") % len(shards)]
                to_shard.write(request)
                to_client.write((await _read_value(from_shard))[0])
        except (OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            pass
        finally:
            for writer in [to_client, *(to_shard for _, to_shard in shards)]:
                writer.transport.abort()


def _first_key(words):
    if words[0] in (b"PING", b"TIME", b"INFO", b"CONFIG", b"WAIT"):
        return None
    return words[3] if words[0] in (b"EVAL", b"EVALSHA") else words[1]


async def _read_value(stream):
    """One value of Redis's protocol: its bytes, and its strings."""
    line = await stream.readuntil(b"\r\n")
    if line.startswith(b"$") and int(line[1:]) >= 0:
        text = await stream.readexactly(int(line[1:]) + 2)
        return line + text, text[:-2]
    if line.startswith(b"*"):
        parts = [await _read_value(stream) for _ in range(int(line[1:]))]
        return line + b"".join(raw for raw, _ in parts), [value for _, value in parts]
    return line, None
