import contextlib
import itertools
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

import pika

from .http import Client
from .planting import pages
from .process import free_port
from .proxy import Proxy
from .redis_server import Redis
from .sale import Sale
from .seckill import BINARY, Serve, run_seckill, to_toml


class Shop:
    """A database, a virtual host and a Redis of its own, and the `serve` processes that use them.

    The servers are `redis_server`, `rabbitmq` and `mariadb`; `redis`, `channel()` and `sql()` talk to them.
    `run` and `serve` start `binary`, unless they are given another: `shop.serve(binary=release.binary)`.
    """

    admin_token = "admin-token-of-the-tests"
    queue = "seckill.orders"

    def __init__(self, folder, mariadb, rabbitmq, redis=None, binary=BINARY):
        """`redis` replaces the shop's own Redis with anything that has `url` and `client()`."""
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.mariadb = mariadb
        self.rabbitmq = rabbitmq
        self.binary = binary
        self.env = {}  # For every command and `serve`.
        self.servers = []
        self._logged_in = set()
        self._numbers = itertools.count(1)
        with contextlib.ExitStack() as stack:
            self.redis_server = redis or stack.enter_context(Redis(self.folder / "redis"))
            self.redis = self.redis_server.client()
            stack.callback(self.redis.close)
            self.database = mariadb.create_database()
            stack.callback(lambda: _revived(mariadb).drop_database(self.database))
            self.vhost = rabbitmq.create_vhost()
            stack.callback(lambda: _revived(rabbitmq).delete_vhost(self.vhost))
            self._cleanup = stack.pop_all()
        self.config = self.folder / "seckill.toml"
        self.settings = {}
        self.configure(
            http={"listen": f"127.0.0.1:{free_port()}", "threads": 2, "drain": "0s"},
            admin={"token": self.admin_token},
            redis={"url": self.redis_server.url},
            rabbitmq={"url": rabbitmq.url(self.vhost)},
            mysql={"url": mariadb.url(self.database)},
        )

    def close(self):
        self._cleanup.close()

    def own(self, resource):
        """Closes `resource` with the shop, before everything that the shop already owns."""
        self._cleanup.callback(resource.close)
        return resource

    # Settings and processes

    def configure(self, **sections):
        """Changes the settings of later commands and processes: `configure(limit={"rate": 10})`."""
        self.settings = _merged(self.settings, sections)
        self.config.write_text(to_toml(self.settings))

    def proxy(self, section):
        """Puts a proxy before "redis", "rabbitmq" or "mysql", for processes started from now on."""
        port = {"redis": self.redis_server, "rabbitmq": self.rabbitmq, "mysql": self.mariadb}[section].port
        proxy = self.own(Proxy(port))
        url = self.settings[section]["url"].replace(f"127.0.0.1:{port}", f"127.0.0.1:{proxy.port}")
        self.configure(**{section: {"url": url}})
        return proxy

    def run(self, *words, binary=None, env=None, **options):
        """Runs a command with the shop's settings: `run("sale", "list").ok().stdout`."""
        env = {"SECKILL_CONFIG": self.config} | self.env | (env or {})
        return run_seckill(*words, binary=binary or self.binary, env=env, **options)

    def serve(self, roles=None, *, binary=None, env=None, wait=True, prefix=(), **sections):
        """Starts a `serve`, with `sections` changed for it alone. The first listens where commands look.

        `roles` is as for --roles. `prefix` is a program that execs it, such as ["prlimit", "--nofile=64"].
        """
        name = f"serve-{len(self.servers) + 1}"
        own_port = {"http": {"listen": f"127.0.0.1:{free_port()}"}} if self.servers else {}
        settings = _merged(_merged(self.settings, own_port), sections)
        config = self.folder / f"{name}.toml"
        config.write_text(to_toml(settings))
        command = [*prefix, binary or self.binary, "serve", "--config", config]
        command += ["--roles", roles] if roles else []
        server = self.own(Serve(command, self.folder / f"{name}.log", settings, self.env | (env or {})))
        server.is_gateway = roles is None or "gateway" in roles
        self.servers.append(server)
        return server.start(wait=wait)

    @property
    def server(self):
        """The first gateway that is running."""
        running = [server for server in self.servers if server.is_gateway and server.running]
        assert running, "no gateway is running"
        return running[0]

    @property
    def http(self):
        return self.server.http

    @property
    def admin(self):
        return self.server.admin

    # The three servers, directly

    def sql(self, statement, *values):
        return self.mariadb.sql(statement, *values, database=self.database)

    def scalar(self, statement, *values):
        """The first column of the first row, or None."""
        rows = self.sql(statement, *values)
        return next(iter(rows[0].values())) if rows else None

    def channel(self):
        """`with shop.channel() as channel:` gives a pika channel in the shop's virtual host."""
        return self.rabbitmq.channel(self.vhost)

    def publish(self, body, *, exchange="", routing_key=queue, **properties):
        with self.channel() as channel:
            channel.basic_publish(
                exchange, routing_key, body, pika.BasicProperties(delivery_mode=2, **properties), True
            )

    def queue_depth(self, queue=queue):
        """Messages that are ready; those that a writer holds are not counted."""
        with self.channel() as channel:
            return channel.queue_declare(queue, passive=True).method.message_count

    # Buyers and sales

    @staticmethod
    def token(buyer):
        return f"token-of-{buyer}"

    def login(self, buyers):
        """Writes hmdp sessions for user ids straight to Redis. Call it again after wiping Redis."""
        buyers = list(dict.fromkeys(buyers))
        for start in range(0, len(buyers), 2000):
            pipeline = self.redis.pipeline(transaction=False)
            for buyer in buyers[start : start + 2000]:
                key = f"login:token:{self.token(buyer)}"
                pipeline.hset(key, mapping={"id": buyer, "nickName": f"buyer {buyer}", "icon": ""})
                pipeline.expire(key, 1800)
            pipeline.execute()
        self._logged_in.update(buyers)

    def login_once(self, buyers):
        """Logs in those who never were."""
        self.login(buyer for buyer in buyers if buyer not in self._logged_in)

    def buyer(self, buyer, via=None):
        """An HTTP client with that user's token. The first call for a user logs them in."""
        self.login_once([buyer])
        return Client((via or self.server).port, self.token(buyer))

    def voucher(self, stock=10, *, begins_in=-60, ends_in=3600, pay_within=None, **fields):
        """The JSON of a sale. Times are seconds from now; `fields` have their JSON names."""
        now = datetime.now(UTC)
        return {
            "shopId": 1,
            "title": f"Sale {next(self._numbers)}",
            "payValue": 8000,
            "actualValue": 10000,
            "type": 1,
            "stock": stock,
            "beginTime": (now + timedelta(seconds=begins_in)).isoformat(timespec="seconds"),
            "endTime": (now + timedelta(seconds=ends_in)).isoformat(timespec="seconds"),
            **({"payWithin": pay_within} if pay_within else {}),
            **fields,
        }

    def sale(self, stock=10, **options):
        """Creates a sale, open unless `options` (those of `voucher`) say otherwise."""
        return Sale(self, int(self.admin.post("/voucher/seckill", self.voucher(stock, **options)).ok()))

    # Money

    def takings(self, *, since=None, **query):
        """`since` stands for `from`, which Python reserves."""
        return self.admin.get(f"/admin/takings?{urlencode(query | ({'from': since} if since else {}))}")

    def stray_payments(self, state="due"):
        """{payment id: the payment}, oldest first. Fails if one is listed twice."""
        listed = pages(self.admin, f"/admin/stray-payments?state={state}", 1000)
        by_id = {payment["paymentId"]: payment for payment in listed}
        assert len(by_id) == len(listed), listed
        return by_id

    def return_payment(self, payment_id):
        return self.admin.post("/admin/stray-payments/returned", {"paymentId": payment_id})


def _merged(settings, sections):
    return {name: settings.get(name, {}) | sections.get(name, {}) for name in settings | sections}


def _revived(server):
    """A shared server, running again whatever the test did to it."""
    server.thaw()
    return server if server.running else server.start()
