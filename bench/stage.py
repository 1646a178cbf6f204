"""The three servers and the sessions that all contestants share."""

import contextlib
import itertools
import os
import platform
import re
import resource
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from harness import BINARY, MariaDb, RabbitMq, Redis, Shop, eventually, program

from .workloads import MEMBERS

SESSION_MINUTES = 36_000

Settings = Mapping[str, Mapping[str, Any]]
"""Those of seckill, by section and key."""

_LOG_IN = """
local first, last, seconds, groups = unpack(ARGV)
for buyer = tonumber(first), tonumber(last) do
    local session = string.format('login:token:%032d', buyer)
    redis.call('HSET', session, 'id', buyer, 'nickName', 'user_' .. buyer, 'icon', '', 'groups', groups)
    redis.call('EXPIRE', session, seconds)
end
"""
# A rewrite of Redis's log would fall into one contestant's round and not into the next one's.
_REDIS_OPTIONS = ("--auto-aof-rewrite-percentage", "0")
_MARIADB_OPTIONS = ("--innodb-buffer-pool-size=1G", "--innodb-log-file-size=512M")


class Stage(contextlib.ExitStack):
    """Redis syncs its log for every write, and MariaDB for every commit."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self._numbers = itertools.count(1)
        self._redis = self.enter_context(contextlib.closing(Redis(folder / "redis", *_REDIS_OPTIONS)))
        self._mariadb = self.enter_context(contextlib.closing(MariaDb(folder / "mariadb", *_MARIADB_OPTIONS)))
        self._rabbitmq = self.enter_context(contextlib.closing(RabbitMq(folder / "rabbitmq")))
        self._servers = {"redis": self._redis, "rabbitmq": self._rabbitmq, "mysql": self._mariadb}
        self.redis = self._redis.client(socket_timeout=300)
        self.redis_port: int = self._redis.port

    def start(self, sessions: int) -> None:
        """Starts the servers, and logs in the buyers 1 to `sessions` as hmdp would."""
        self._rabbitmq.start(wait=False)
        self._mariadb.start(wait=False)
        self._redis.start()
        self.log_in(sessions)
        self._mariadb.start()
        self._rabbitmq.start()

    def log_in(self, buyers: int, *, minutes: int = SESSION_MINUTES) -> None:
        for first in range(1, buyers + 1, 50_000):
            self.redis.eval(_LOG_IN, 0, first, min(first + 49_999, buyers), minutes * 60, MEMBERS)

    @property
    def processes(self) -> dict[str, int]:
        return {name: server.pid for name, server in self._servers.items()}

    def new_folder(self, name: str) -> Path:
        return self.folder / f"{name}-{next(self._numbers)}"

    def new_shop(self, name: str) -> Shop:
        """An empty database and virtual host."""
        return Shop(self.new_folder(name), self._mariadb, self._rabbitmq, self._redis)

    @contextlib.contextmanager
    def migrated_shop(self, name: str, *settings: Settings, binary: Path = BINARY) -> Iterator[Shop]:
        """Empty stores that are ready for `serve`. Later settings override earlier ones."""
        self.forget_sales()
        with contextlib.closing(self.new_shop(name)) as shop:
            shop.binary = binary
            shop.configure(http={"threads": None}, shop={"session_ttl": f"{SESSION_MINUTES}m"})
            for sections in settings:
                shop.configure(**sections)
            shop.run("migrate").ok()
            yield shop

    def forget_sales(self) -> None:
        """Leaves only the sessions in Redis."""
        if keys := self.redis.keys("[^l]*"):
            self.redis.delete(*keys)

    @contextlib.contextmanager
    def unsynced(self) -> Iterator[None]:
        """Redis has no append-only file, as with Debian's settings, whose snapshots are minutes apart."""
        self.redis.config_set("appendonly", "no")
        try:
            yield
        finally:
            self.redis.config_set("appendonly", "yes")
            eventually(lambda: not _is_rewriting(self.redis.info()), 300)

    @contextlib.contextmanager
    def replica(self) -> Iterator[None]:
        options = (*_REDIS_OPTIONS, "--replicaof", "127.0.0.1", self.redis_port)
        with Redis(self.new_folder("replica"), *options) as replica, replica.client() as client:

            def caught_up() -> bool:
                state = client.info()
                return state["master_link_status"] == "up" and not _is_rewriting(state)

            eventually(caught_up, 300)
            self._servers["replica"] = replica
            try:
                yield
            finally:
                del self._servers["replica"]
        # Or else the master would count as one that lately had a replica, for an hour.
        self.redis.config_set("repl-backlog-ttl", 1)
        eventually(lambda: not self.redis.info()["repl_backlog_active"])

    def describe(self) -> dict[str, str]:
        """The hardware, and the version of each program."""
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        gibibytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
        rabbitmq = self._rabbitmq.evaluate("list_to_atom(rabbit_misc:version())")
        return {
            "processor": f"{cores()} cores of {processor[1] if processor else platform.machine()}",
            "memory": f"{gibibytes:.0f} GiB",
            "Linux": platform.release(),
            "seckill": _version(BINARY, "--version"),
            "Redis": self.redis.info()["redis_version"],
            "RabbitMQ": rabbitmq.strip("'"),
            "MySQL": self._mariadb.sql("SELECT VERSION() AS version")[0]["version"],
            "nginx": _version(program("nginx"), "-v"),
            "Java": _version(program("java"), "-version"),
            "wrk": _version(program("wrk"), "-v"),
        }


@contextlib.contextmanager
def temporary_stage() -> Iterator[Stage]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    # /tmp may be in memory, where an fsync is free.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder, Stage(Path(folder)) as stage:
        yield stage


def cores() -> int:
    return len(os.sched_getaffinity(0))


def _is_rewriting(info: Mapping[str, Any]) -> bool:
    return bool(info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"])


def _version(path: Path, flag: str) -> str:
    if not path.exists():
        return "absent"
    done = subprocess.run([path, flag], capture_output=True, text=True)
    found = re.search(r"\d+(\.\d+)+", done.stdout + done.stderr)
    return found[0] if found else "unknown"
