"""How long it takes to call a sale off, and what that costs the sale next to it."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from ..checks import WrongOutcome, expect
from . import requests
from .findings import Target
from .lookups import state_mark
from .replay import Load, Tally, replay
from .scene import BUYERS, CANCELLED_OR_EXPIRED, PATIENCE, REFUNDING, WON, RuledSale, Run, Scene, new_scene

_ORDERS = 100_000
_ONE_PAID_IN = 5


def call_off(run: Run) -> None:
    """Calling off 100,000 orders, beside letting as many expire; and buying in another sale meanwhile"""
    for _ in range(run.rounds):
        with new_scene(run) as scene:
            seconds = _time_beside_expiry(scene, run.scaled(_ORDERS))
            # A call-off that shares the machine takes longer than that, so it lasts through the whole load.
            _buy_beside_a_call_off(scene, run.scaled(_ORDERS), min(run.seconds, seconds))


def _time_beside_expiry(scene: Scene, orders: int) -> float:
    """Returns the seconds of the call-off."""
    expiring = _expire(scene, orders)
    doomed = _DoomedSale(scene, orders)
    calling_off = doomed.call_off()
    doomed.check()

    add = scene.run.findings.add_figure
    add(f"Expiring {orders:,} orders, s", expiring)
    add(f"Calling off {orders:,} orders, s", calling_off)
    add("Calling off, to expiring", calling_off / expiring, Target("≤", 2))
    return calling_off


def _buy_beside_a_call_off(scene: Scene, orders: int, seconds: float) -> None:
    doomed = _DoomedSale(scene, orders)
    alone = _buy(scene, seconds, at_start=lambda: None)
    with ThreadPoolExecutor(1) as pool:
        calls: list[Future[float]] = []
        beside = _buy(scene, seconds, at_start=lambda: calls.append(pool.submit(doomed.call_off)))
    overlap = min(calls[0].result() / beside.seconds, 1)
    doomed.check()

    add = scene.run.findings.add_figure
    add("Buying alone, a second", alone.rate)
    add("Buying beside a call-off, a second", beside.rate)
    add("Buying beside a call-off, to its rate alone", beside.rate / alone.rate, Target("≥", 0.5))
    add("Share of that buying during which the call-off ran", overlap)


class _DoomedSale:
    """Sold out, with some orders paid."""

    def __init__(self, scene: Scene, orders: int) -> None:
        self._shop = scene.shop
        self._sale = RuledSale(scene.shop, orders)
        winners = scene.sell(self._sale, orders)
        self._sale.await_stock(0)
        payments = [requests.pay(order) for _, order in winners[::_ONE_PAID_IN]]
        scene.send_all(Load("Paying", payments, state_mark("paid")))
        self._paid, self._unpaid = len(payments), orders - len(payments)

    def call_off(self) -> float:
        """Seconds from the call until no order is open, and both stores have the freed units."""
        began = time.monotonic()
        self._shop.admin.post(f"/admin/sales/{self._sale.id}/call-off").ok()
        _wait_until(lambda: self._sale.stocks() == (self._unpaid,) * 2 and not self._sale.has_open_orders())
        return time.monotonic() - began

    def check(self) -> None:
        cancelled = self._sale.count_rows(f"status = {CANCELLED_OR_EXPIRED} AND NOT expired")
        expect("rows cancelled", cancelled, self._unpaid)
        refunding = self._sale.count_rows(f"status = {REFUNDING} AND payment_id IS NOT NULL")
        expect("paid rows that are refunding", refunding, self._paid)
        self._sale.await_stock(self._unpaid)


def _expire(scene: Scene, orders: int) -> float:
    """Seconds from the first expiry until both stores have every unit back."""
    sale = RuledSale(scene.shop, orders)
    scene.sell(sale, orders)
    sale.await_stock(0)
    scene.shop.sql(
        "UPDATE tb_voucher_order SET pay_by = NOW(3) - INTERVAL 1 HOUR WHERE voucher_id = %s", sale.id
    )
    _wait_until(lambda: any(sale.stocks()))
    began = time.monotonic()
    _wait_until(lambda: sale.stocks() == (orders, orders))
    seconds = time.monotonic() - began
    expect("rows expired", sale.count_rows(f"status = {CANCELLED_OR_EXPIRED} AND expired"), orders)
    sale.await_stock(orders)
    return seconds


def _buy(scene: Scene, seconds: float, at_start: Callable[[], object]) -> Tally:
    """Every buyer wins, in a new sale. Returns once all are stored."""
    units = scene.run.scaled(BUYERS)
    sale = RuledSale(scene.shop, units)
    purchases = Load(
        "Buying", [requests.buy(buyer, sale.id) for buyer in range(1, units + 1)], WON, once=True
    )
    (tally,) = replay(scene.shop.server.port, [purchases], seconds, at_start)
    sale.await_stock(units - tally.right)
    return tally


def _wait_until(condition: Callable[[], bool]) -> None:
    """Looks at even intervals, so that a long wait is timed as exactly as a short one."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise WrongOutcome(f"the sale still had open orders or owed units after {PATIENCE} s")
        time.sleep(0.05)
