import os
import re
import subprocess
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
        """`config` is the text of a settings file. Only the address and folder are set beside it."""
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.password = password
        command = [program("redis-server", "SECKILL_TEST_REDIS")]
        if config is not None:
            (self.folder / "redis.conf").write_text(config)
            command.append(self.folder / "redis.conf")
        command += ["--bind", "127.0.0.1", "--port", self.port, "--dir", self.folder]
        if config is None:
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


class DebianRedis(Redis):
    """Redis on the file that Debian installs: a snapshot now and then, and no append-only file."""

    FILE = "/etc/redis/redis.conf"

    def __init__(self, folder, *options):
        as_root = [] if os.access(self.FILE, os.R_OK) else ["sudo", "--non-interactive"]
        config = subprocess.check_output([*as_root, "cat", self.FILE], text=True)
        in_foreground = ("--daemonize", "no", "--pidfile", "")
        # Redis opens these while it reads the file, before any option can replace them.
        config = re.sub(r"^(dir|logfile) .*", "", config, flags=re.MULTILINE)
        super().__init__(folder, *in_foreground, *options, config=config)
