"""The Java app of bench/peers/spring, and buyers who can talk to it."""

import collections
import contextlib
import json
import socket
import subprocess
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from .http import Client
from .process import Process, free_port, program
from .redis_server import Redis
from .sale import Sale
from .seckill import ROOT
from .shop import Shop
from .waiting import eventually

_PEER = ROOT / "bench/peers/spring"
_CLASSPATH = f"{ROOT}/build/java/classes:{ROOT}/build/java/dependency/*"

BUSY, SOLD_OUT, DUPLICATE = "目前网络正忙，请重试", "库存不足", "该用户重复下单"


def create_hmdp_tables(shop):
    for statement in (_PEER / "hmdp.sql").read_text().split(";")[:-1]:
        shop.sql(statement)


def wall_clock(seconds_from_now, zone="Asia/Shanghai"):
    """A time as hmdp takes and gives it."""
    return f"{datetime.now(ZoneInfo(zone)) + timedelta(seconds=seconds_from_now):%Y-%m-%dT%H:%M:%S}"


class _RedisDatabase6(Redis):
    def url_at(self, port):
        return super().url_at(port).removesuffix("/0") + "/6"

    def client(self, **options):
        return super().client(db=6, **options)


@contextlib.contextmanager
def hmdp_shop(folder, mariadb, rabbitmq, *, mysql_zone="+08:00"):
    """A shop that has only known hmdp, with deploy/hmdp.toml as its settings but for the addresses."""
    ready = tomllib.loads((ROOT / "deploy/hmdp.toml").read_text())
    assert ready["redis"]["url"].endswith("/6")
    with contextlib.ExitStack() as stack:
        redis = stack.enter_context(_RedisDatabase6(folder / "redis"))
        shop = stack.enter_context(contextlib.closing(Shop(folder / "shop-hmdp", mariadb, rabbitmq, redis)))
        shop.configure(**{name: keys | shop.settings.get(name, {}) for name, keys in ready.items()})
        mariadb.sql("SET GLOBAL time_zone = %s", mysql_zone)
        stack.callback(mariadb.sql, "SET GLOBAL time_zone = DEFAULT")
        create_hmdp_tables(shop)
        yield shop


class Hmdp(Process):
    """The Java app on a shop's servers, with its limiter off. The default `jvm` options start it quickly."""

    exchange, routing_key, queue = "seckillExchange", "seckill.message", "seckillQueue"

    def __init__(self, shop, *, zone="Asia/Shanghai", jvm=("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")):
        subprocess.run([_PEER / "build"], check=True)
        self.shop = shop
        self.port = free_port()
        self.http = Client(self.port)
        mariadb, rabbitmq = shop.mariadb, shop.rabbitmq
        properties = {
            "server.port": self.port,
            "hmdp.rate": 0,
            "logging.level.hmdp": "info",
            "spring.data.redis.host": "127.0.0.1",
            "spring.data.redis.port": shop.redis_server.port,
            "spring.data.redis.database": shop.settings["redis"]["url"].rpartition("/")[2],
            "spring.datasource.url": f"jdbc:mysql://127.0.0.1:{mariadb.port}/{shop.database}",
            "spring.datasource.username": mariadb.user,
            "spring.datasource.password": mariadb.password,
            "spring.rabbitmq.addresses": rabbitmq.url(shop.vhost),
        }
        command = [program("java"), *jvm, f"-Duser.timezone={zone}", "-cp", _CLASSPATH, "hmdp.Application"]
        command += [f"--{name}={value}" for name, value in properties.items()]
        super().__init__(command, Path(shop.folder) / "hmdp.log")

    def answers(self):
        return "Started Application" in self.log  # The port opens earlier, before the consumers run.

    def voucher(self, stock=10, *, begins_in=-600, ends_in=3600, **fields):
        """As `Shop.voucher`, with times as people in China write them."""
        window = {"beginTime": wall_clock(begins_in), "endTime": wall_clock(ends_in)}
        return self.shop.voucher(stock, **window | fields)

    def sale(self, stock=10, **options):
        return Sale(self.shop, self.http.post("/voucher/seckill", self.voucher(stock, **options)).ok())

    @contextlib.contextmanager
    def consumers_stopped(self):
        self.http.post("/consumers/stop").ok()
        try:
            yield
        finally:
            self.http.post("/consumers/start").ok()


def adopted(sale):
    """Waits until seckill can sell a sale that it did not create."""
    eventually(lambda: sale.shop.admin.get(f"/admin/sales/{sale.id}").ok()["loaded"])
    return sale


class Seen(NamedTuple):
    buyer: int
    outcome: str  # "won", an errorMsg, or "lost" if the connection closed first.
    order_id: int | None
    by_java: bool


class FrontEnds:
    """Buyers who read only what hmdp's page reads, and so can buy from either side.

    `visits` are (port, buyer) pairs, taken in order. A buyer comes again after `busy` or a lost reply.
    """

    def __init__(self, path, visits, token, *, connections=16):
        self.seen = []
        self._head = f"POST {path} HTTP/1.1\r\nHost: shop\r\nContent-Length: 0\r\nauthorization: "
        self._token = token
        self._visits = collections.deque(visits)
        self._pool = ThreadPoolExecutor(connections)
        self._open = True
        self._browsers = [self._pool.submit(self._browse) for _ in range(connections)]

    def add(self, visits):
        self._visits.extend(visits)

    def finish(self):
        """Waits for the answers to all visits."""
        self._open = False
        for browser in self._browsers:
            browser.result()
        return self

    def close(self):
        self._open = False
        self._visits.clear()
        self._pool.shutdown()

    @property
    def outcomes(self):
        return collections.Counter(seen.outcome for seen in self.seen[:])

    @property
    def wins(self):
        return [seen for seen in self.seen[:] if seen.outcome == "won"]

    def _browse(self):
        links = {}
        try:
            while self._open or self._visits:
                try:
                    port, buyer = self._visits.popleft()
                except IndexError:
                    time.sleep(0.01)
                    continue
                self.seen.append(seen := self._visit(links, port, buyer))
                if seen.outcome in (BUSY, "lost"):
                    self._visits.appendleft((port, buyer))
                    time.sleep(0.05)
        finally:
            for link in links.values():
                link.close()

    def _visit(self, links, port, buyer):
        if port not in links:
            with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
                links[port] = connection.makefile("rwb")
        try:
            links[port].write(f"{self._head}{self._token(buyer)}\r\n\r\n".encode())
            links[port].flush()
            reply = json.loads(_read_body(links[port]))
        except ConnectionError:
            links.pop(port).close()
            return Seen(buyer, "lost", None, False)
        by_java = "orderId" not in reply and "code" not in reply
        return Seen(buyer, reply.get("errorMsg", "won"), reply.get("data"), by_java)


def _read_body(link):
    if not (status := link.readline()):
        raise ConnectionResetError
    assert status.startswith(b"HTTP/1.1 200"), status
    headers = dict(line.lower().rstrip().split(b": ", 1) for line in iter(link.readline, b"\r\n"))
    if b"content-length" in headers:
        return link.read(int(headers[b"content-length"]))
    body = b""
    while size := int(link.readline(), 16):
        body += link.read(size + 2)[:-2]
    link.readline()
    return body
