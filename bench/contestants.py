"""Each contestant opens a stall on empty stores for a round, and answers for its orders afterwards."""

import contextlib
import string
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import Sale, Shop, eventually, free_port
from harness.hmdp import Hmdp, create_hmdp_tables
from harness.nginx import Nginx
from harness.rules import campaign_tag

from .load import send_crowd
from .stage import Settings, Stage
from .workloads import FLOOR, NGINX, RUSH, SPRING, Workload

_PURCHASE = "/voucher-order/seckill/"
_BAN_MANY = """INSERT INTO seckill_ban (id, user_id, actor, create_time)
SELECT seq, 2000000000000 + seq, 'bench', NOW() FROM seq_1_to_{count}"""
_NGINX_PEER = Path(__file__).with_name("peers") / "nginx-lua"


@dataclass(frozen=True)
class Stall:
    url: str
    """Followed by a sale's id."""
    pid: int
    sales: Sequence[int]
    takes_stock: bool = True
    shop: Shop | None = None
    """The database, if orders are stored."""
    own_faults: Callable[[], list[str]] = list
    """Checks that only this contestant has."""
    key_prefix: str = ""
    """What stands before a sale's id in the names of its Redis keys."""


class Contestant(ABC):
    name: str

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    @abstractmethod
    def open(self, workload: Workload, units: int) -> contextlib.AbstractContextManager[Stall]:
        """Offers the workload's sales, each with that many units."""


class Seckill(Contestant):
    """A new process for each round, in every role. It does not run during the rounds of others."""

    def __init__(self, stage: Stage, name: str, binary: Path, settings: Settings) -> None:
        super().__init__(stage)
        self.name = name
        self._binary = binary
        self._settings = settings

    @contextlib.contextmanager
    def open(self, workload: Workload, units: int) -> Iterator[Stall]:
        needs: Settings = {
            "redis": {"replicas": workload.replicas or None},
            # No peer bounds its backlog, and a round that answers `busy` does not count.
            "limit": {"backlog": max(100_000, 2 * units * workload.sales)},
            "log": {"orders": None if workload.logs_orders else False},
        }
        with self.stage.migrated_shop(self.name, needs, self._settings, binary=self._binary) as shop:
            if workload.bans:
                shop.sql(_BAN_MANY.format(count=workload.bans))
            server = shop.serve()
            if workload.bans:
                eventually(lambda: shop.redis.zcard("seckill:{bans}:buyers") > workload.bans)
                eventually(lambda: server.metrics()["seckill_bans"] == workload.bans)
            spare = shop.sale(1)
            spare.buy_when_available(1).stored()  # Every role has connected.
            _warm_up(server.url + _PURCHASE, spare.id)
            if workload.campaign_terms:
                terms = {**workload.campaign_terms, "capacity": units}
                shop.admin.request("PUT", f"/admin/campaigns/{workload.rules['campaign']}", terms).ok()
            sales = [shop.sale(units, **workload.rules) for _ in range(workload.sales)]

            def audit() -> list[str]:
                result = shop.run("audit", timeout=600)
                faults = [f"audit: {result!r}"] if result.status else []
                return faults + list(_check_rules(sales[0], workload)) if workload.rules else faults

            yield Stall(
                server.url + _PURCHASE,
                server.pid,
                [sale.id for sale in sales],
                shop=shop,
                own_faults=audit,
                key_prefix=f"{campaign_tag(sales[0])}:" if "campaign" in workload.rules else "",
            )


def _check_rules(sale: Sale, workload: Workload) -> Iterator[str]:
    """The rules were in force, and each order has what they add."""
    shop = sale.shop
    of_sale = "FROM tb_voucher_order WHERE voucher_id = %s"
    kinds = shop.sql(f"SELECT DISTINCT quantity, pay_value {of_sale}", sale.id)
    if kinds != [
        {"quantity": workload.quantity, "pay_value": workload.quantity * sale.get().ok()["payValue"]}
    ]:
        yield f"the orders have {kinds}"
    winner = {"authorization": f"{shop.scalar(f'SELECT MAX(user_id) {of_sale}', sale.id) or 0:032d}"}
    outsider = {"authorization": shop.admin.post("/admin/sessions", {"id": 2**40}).ok()}
    sibling = shop.sale(1, **workload.rules)
    # Under terms the winner may buy again, but the sibling's stock is beyond the capacity.
    second_order = "sold_out" if workload.campaign_terms else "campaign_limit"
    for login, refusal in ((winner, second_order), (outsider, "not_eligible")):
        if (reply := shop.http.post(f"{_PURCHASE}{sibling.id}", headers=login)).code != refusal:
            yield f"a buyer who should hear `{refusal}` heard {reply!r}"


class Spring(Contestant):
    """One JVM for the whole run, so that it stays warm. Its limiter is off."""

    name = SPRING

    def __init__(self, stage: Stage, properties: Mapping[str, object] | None = None) -> None:
        super().__init__(stage)
        self.shop = stage.enter_context(contextlib.closing(stage.new_shop(self.name)))
        create_hmdp_tables(self.shop)
        # hmdp lacks this index, and scans the table for each order.
        self.shop.sql("CREATE INDEX buyer ON tb_voucher_order (user_id, voucher_id)")
        jvm = ["-XX:+UseParallelGC", "-Xms1g", "-Xmx1g"]
        jvm += [f"-D{name}={value}" for name, value in (properties or {}).items()]
        self.app = self.shop.own(Hmdp(self.shop, jvm=jvm)).start()

    @contextlib.contextmanager
    def open(self, workload: Workload, units: int) -> Iterator[Stall]:
        for table in ("tb_voucher_order", "tb_seckill_voucher"):
            self.shop.sql(f"TRUNCATE {table}")
        voucher = self.shop.voucher(units, beginTime="2025-01-01T00:00", endTime="2037-01-01T00:00")
        sales = [self.app.http.post("/voucher/seckill", voucher).ok() for _ in range(workload.sales)]
        yield Stall(f"http://127.0.0.1:{self.app.port}{_PURCHASE}", self.app.pid, sales, shop=self.shop)


class NginxContestant(Contestant):
    workers = 1

    def _nginx(self) -> Nginx:
        port = free_port()
        template = string.Template((_NGINX_PEER / "http.conf").read_text())
        http = template.substitute(folder=_NGINX_PEER, port=port, redis_port=self.stage.redis_port)
        modules = ("ndk_http_module", "ngx_http_lua_module")
        return Nginx(self.stage.new_folder(self.name), port, http, workers=self.workers, modules=modules)


class NginxLua(NginxContestant):
    """Accepts an order into a Redis stream, and does nothing further with it."""

    name = NGINX

    @contextlib.contextmanager
    def open(self, workload: Workload, units: int) -> Iterator[Stall]:
        redis = self.stage.redis
        sales = range(1, workload.sales + 1)
        redis.mset({f"seckill:stock:{sale}": units for sale in sales})

        def check_outbox() -> list[str]:
            taken = sum(units - int(redis.get(f"seckill:stock:{sale}")) for sale in sales)
            queued = redis.xlen("peer:outbox")
            return [f"{taken} units taken, but {queued} orders queued"] if queued != taken else []

        with self._nginx() as nginx:
            _warm_up(nginx.url + _PURCHASE, 0)
            yield Stall(nginx.url + _PURCHASE, nginx.pid, sales, own_faults=check_outbox)


class Floor(NginxContestant):
    """Says "sold out" without looking."""

    name = FLOOR

    @contextlib.contextmanager
    def open(self, workload: Workload, units: int) -> Iterator[Stall]:
        with self._nginx() as nginx:
            _warm_up(f"{nginx.url}/floor/", 0)
            yield Stall(f"{nginx.url}/floor/", nginx.pid, range(1, workload.sales + 1), takes_stock=False)


def _warm_up(url: str, sold_out_sale: int) -> None:
    """Lets a new process load its scripts and fill its connection pools."""
    send_crowd(url, [sold_out_sale], RUSH, buyers=2000, rate=0, seconds=5)
