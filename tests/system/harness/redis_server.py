from pathlib import Path
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from .process import Process, free_port, program


class Redis(Process):
    """A private Redis with `appendfsync always`. Later `options`, such as "--appendonly", "no", win.

    SECKILL_TEST_REDIS names another server program.
    """

    def __init__(self, folder, *options, password=None, config=None):
        """`config` is the text of a settings file, which Sentinel needs."""
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.password = password
        command = [program("redis-server", "SECKILL_TEST_REDIS")]
        if config is not None:
            (self.folder / "redis.conf").write_text(config)
            command.append(self.folder / "redis.conf")
        command += ["--bind", "127.0.0.1", "--port", self.port, "--dir", self.folder]
        if "--sentinel" not in options:
            command += ["--save", "", "--appendonly", "yes", "--appendfsync", "always"]
            command += ["--repl-diskless-sync-delay", "0"]
        if password:
            command += ["--requirepass", password, "--masterauth", password]
        super().__init__([*command, *options], self.folder / "redis.log")

    @property
    def url(self):
        return self.url_at(self.port)

    def url_at(self, port):
        """The URL through a proxy's port."""
        login = f":{quote(self.password, safe='')}@" if self.password else ""
        return f"redis://{login}127.0.0.1:{port}/0"

    def client(self, **options):
        """A redis-py client that returns strings, and reconnects after a restart."""
        defaults = {
            "password": self.password,
            "decode_responses": True,
            "protocol": 2,
            "socket_timeout": 30,
            "retry": Retry(NoBackoff(), 1),
        }
        return redis.Redis("127.0.0.1", self.port, **defaults | options)

    def answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.RedisError:
            return False
