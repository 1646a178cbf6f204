"""A new seckill on empty stores, and the steps that the workloads share."""

import contextlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness import BINARY, Sale, Shop, eventually
from harness.rules import campaign_tag, new_campaign

from ..checks import WrongOutcome, expect
from ..stage import Settings, Stage
from ..usage import cpu_seconds
from ..workloads import EVERY_RULE
from . import requests
from .findings import Findings, Target
from .replay import Load, Tally, replay

BUYERS = 200_000
"""Who are logged in, at a scale of 1."""

WON = '"success":true'
UNPAID, PAID, CANCELLED_OR_EXPIRED, REFUNDING = 1, 2, 4, 5  # A row's `status`.
PATIENCE = 120  # Seconds that preparing a sale, or the stores' catching up, may take.
_OUTSIDER = 10**9


@dataclass(frozen=True)
class Run:
    """What the command line chose, and where the figures go."""

    stage: Stage
    findings: Findings
    settings: Settings
    rounds: int
    seconds: float
    scale: float
    baseline: Path | None

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    @property
    def orders(self) -> int:
        """How many orders a workload polls, pays or cancels."""
        return self.scaled(30_000)

    def cpu_seconds(self, service: int) -> dict[str, float]:
        return cpu_seconds({"service": service} | self.stage.processes)

    def cpu_since(self, before: dict[str, float], service: int, *, load: float) -> dict[str, float]:
        """`load` is what the programs that sent the requests used."""
        return {name: now - before[name] for name, now in self.cpu_seconds(service).items()} | {"load": load}


class RuledSale:
    """A sale with every rule, a deadline to pay and a wait list."""

    def __init__(self, shop: Shop, units: int, *, pay_within: int = 3600) -> None:
        rules = {**EVERY_RULE, "campaign": new_campaign(), "waitList": True}
        self._shop = shop
        self._sale: Sale = shop.sale(units, pay_within=pay_within, **rules)
        self._key_suffix = f"{campaign_tag(self._sale)}:{self._sale.id}"
        self.id: int = self._sale.id

    def holders(self) -> dict[int, str]:
        """Each holder's order id, from Redis."""
        ids = self._shop.redis.hgetall(f"seckill:ids:{self._key_suffix}")
        return {int(buyer): order for buyer, order in ids.items()}

    def stocks(self) -> tuple[int, int]:
        """In Redis and in MySQL."""
        return int(self._shop.redis.get(f"seckill:stock:{self._key_suffix}")), self._sale.mysql_stock

    def await_stock(self, units: int) -> None:
        """Waits until both stores have so many units left, and then expects the same holders in both."""
        settle(f"the stock of sale {self.id} in Redis and MySQL", self.stocks, (units, units))
        rows = self._shop.sql(
            "SELECT user_id, id FROM tb_voucher_order WHERE voucher_id = %s AND status <> %s",
            self.id,
            CANCELLED_OR_EXPIRED,
        )
        stored = {(row["user_id"], str(row["id"])) for row in rows}
        expect("orders that only Redis or only MySQL has", len(stored ^ self.holders().items()), 0)

    def has_open_orders(self) -> bool:
        query = "SELECT id FROM tb_voucher_order WHERE voucher_id = %s AND status IN (%s, %s) LIMIT 1"
        return bool(self._shop.sql(query, self.id, UNPAID, PAID))

    def count_rows(self, condition: str) -> int:
        query = f"SELECT COUNT(*) FROM tb_voucher_order WHERE voucher_id = {self.id} AND {condition}"
        return int(self._shop.scalar(query))


class Scene:
    def __init__(self, run: Run, shop: Shop) -> None:
        self.run = run
        self.shop = shop
        self._sold_out_rate = 0.0

    def send(self, *loads: Load, seconds: float | None = None, title: str = "") -> list[Tally]:
        """With a `title`, the CPU time is noted under it."""
        server = self.shop.server
        before = self.run.cpu_seconds(server.pid)
        tallies = replay(server.port, loads, seconds or self.run.seconds)
        if title:
            used = self.run.cpu_since(before, server.pid, load=sum(tally.cpu_seconds for tally in tallies))
            self.run.findings.add_cpu(title, used, sum(tally.sent for tally in tallies))
        return tallies

    def send_all(self, load: Load) -> None:
        """Sends each request once, and expects the right reply to each."""
        # Samples stop with wrk, and would leave some requests unsent.
        (tally,) = self.send(replace(load, once=True, sampled=False), seconds=PATIENCE)
        expect(load.title, tally.right, len(load.requests))

    def sell(self, sale: RuledSale, buyers: int) -> list[tuple[int, str]]:
        """Lets the buyers 1 to `buyers` win. Returns each with their order, shuffled."""
        self.send_all(Load("Wins", [requests.buy(buyer, sale.id) for buyer in range(1, buyers + 1)], WON))
        winners = sorted(sale.holders().items())
        expect("holders in Redis", len(winners), buyers)
        random.Random(0).shuffle(winners)
        return winners

    def measure_sold_out(self) -> None:
        """Starts a round: the rates that follow are compared with this one."""
        self._sold_out_rate = self._steady(self._sold_out).rate
        self.run.findings.add_rate("Sold out", self._sold_out_rate, sold_out=self._sold_out_rate)

    def measure(self, load: Load, target: Target) -> Tally:
        tally = self._steady(load)
        self.run.findings.add_rate(load.title, tally.rate, sold_out=self._sold_out_rate, target=target)
        return tally

    def measure_in_turns(self, loads: Sequence[tuple[Load, Target]]) -> None:
        for number in range(self.run.rounds):
            self.measure_sold_out()
            first = number % len(loads)  # None always comes first.
            for load, target in (*loads[first:], *loads[:first]):
                self.measure(load, target)

    def _steady(self, load: Load) -> Tally:
        (tally,) = self.send(load, title=load.title)
        if tally.busy > 0.01 * tally.sent:
            raise WrongOutcome(f"{load.title}: {tally.busy} of {tally.sent} got `busy`")
        return tally

    @cached_property
    def _sold_out(self) -> Load:
        """Of a plain sale, which is the fastest reply that there is."""
        sale = self.shop.sale(1)
        sale.buy_when_available(_OUTSIDER)
        buyers = random.Random(0).sample(range(1, self.run.orders + 1), self.run.orders)
        load = Load("Sold out", [requests.buy(buyer, sale.id) for buyer in buyers], '"code":"sold_out"')
        self.send(load, seconds=0.2)  # Loads the script, and fills the pools.
        return load


@contextlib.contextmanager
def new_scene(
    run: Run, *settings: Settings, roles: str | None = None, binary: Path = BINARY
) -> Iterator[Scene]:
    """One process, by default in every role. The audit must be clean at the end."""
    with run.stage.migrated_shop(
        "orders", {"limit": {"backlog": 10**7}}, *settings, run.settings, binary=binary
    ) as shop:
        shop.serve(roles)
        yield Scene(run, shop)
        if (audit := shop.run("audit", timeout=600)).status:
            raise WrongOutcome(f"audit: {audit!r}")


def settle(what: str, read: Callable[[], object], expected: object) -> None:
    """Expects a value that the stores may still be on their way to."""
    try:
        eventually(lambda: read() == expected, PATIENCE)
    except AssertionError:
        expect(what, read(), expected)
