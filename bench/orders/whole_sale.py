"""One sale from its first click until every unit is paid, for seckill and for the Spring peer."""

import time
from dataclasses import dataclass, replace

from harness import Shop

from ..checks import WrongOutcome, expect
from ..contest import say
from ..contestants import Spring
from ..usage import peak_megabytes
from ..workloads import RUSH
from .browsers import Browsers
from .findings import Findings, Target
from .scene import BUYERS, CANCELLED_OR_EXPIRED, PAID, RuledSale, Run, new_scene
from .shoppers import Shoppers

_UNITS = 20_000
_PAY_WITHIN = 3
_STALLED = 30  # Seconds without a payment, after which the sale is given up.
_WARM_UP_UNITS, _MOST_WARM_UPS = 3_000, 8
_SPRING_PROPERTIES = {
    "hmdp.pay-within": f"{_PAY_WITHIN}s",
    "spring.datasource.hikari.maximum-pool-size": 64,  # Polls and payments need connections too.
}


@dataclass(frozen=True)
class _Seller:
    name: str
    shop: Shop
    port: int
    pid: int
    has_wait_list: bool
    most_at_checkout: int
    """Fewer for Spring, whose storing would be starved by the polls of as many as seckill gets."""


def whole_sale(run: Run) -> None:
    """A rush, polls, payments, expiry and the wait list, until every unit is paid; beside Spring"""
    spring = Spring(run.stage, _SPRING_PROPERTIES)
    try:
        spring.shop.sql("CREATE INDEX due ON tb_voucher_order (status, create_time)")
        _warm_up(run, spring)
        for _ in range(run.rounds):
            ours, theirs = _with_seckill(run), _with_spring(run, spring, run.scaled(_UNITS))
            run.findings.add_figure("Whole sale: Spring's time to seckill's", theirs / ours, Target("≥", 10))
    finally:
        spring.app.close()


def whole_sale_alone(run: Run) -> None:
    """The whole sale without Spring; runs only if --only names it"""
    for _ in range(run.rounds):
        _with_seckill(run)


def _warm_up(run: Run, spring: Spring) -> None:
    """Small sales, until two in a row are not clearly faster than the best before them."""
    unrecorded, times = replace(run, findings=Findings(quiet=True)), list[float]()
    while len(times) < 3 or (min(times[-2:]) < 0.95 * min(times[:-2]) and len(times) < _MOST_WARM_UPS):
        times.append(_with_spring(unrecorded, spring, min(_WARM_UP_UNITS, run.scaled(_UNITS))))
    say(f"  Spring warmed up with small sales of {', '.join(f'{each:.1f}' for each in times)} s")


def _with_seckill(run: Run) -> float:
    with new_scene(run) as scene:
        server, units = scene.shop.server, run.scaled(_UNITS)
        scene.shop.sale(1).buy_when_available(1).stored()  # Every role has connected.
        sale = RuledSale(scene.shop, units, pay_within=_PAY_WITHIN)
        seller = _Seller(
            "seckill", scene.shop, server.port, server.pid, has_wait_list=True, most_at_checkout=2000
        )
        seconds = _sell(run, seller, sale.id, units)
        sale.await_stock(0)
        add = run.findings.add_figure
        add("Whole sale, seckill: units that went to the wait list", sale.count_rows("ticket IS NOT NULL"))
        add("Whole sale, seckill: peak memory, MB", peak_megabytes(server.pid), Target("≤", 64))
    return seconds


def _with_spring(run: Run, spring: Spring, units: int) -> float:
    run.stage.forget_sales()
    with spring.open(RUSH, units) as stall:
        (sale,) = stall.sales
        seller = _Seller(
            "Spring", spring.shop, spring.app.port, spring.app.pid, has_wait_list=False, most_at_checkout=200
        )
        seconds = _sell(run, seller, sale, units)
        in_mysql = spring.shop.scalar("SELECT stock FROM tb_seckill_voucher WHERE voucher_id = %s", sale)
        expect(
            "Spring's stock in Redis and MySQL",
            (run.stage.redis.get(f"seckill:stock:{sale}"), in_mysql),
            ("0", 0),
        )
    return seconds


def _sell(run: Run, seller: _Seller, sale: int, units: int) -> float:
    """Returns the seconds from the first click to the last payment's reply."""
    shoppers = Shoppers(
        sale,
        units=units,
        buyers=run.scaled(BUYERS),
        wait_list=seller.has_wait_list,
        most_at_checkout=seller.most_at_checkout,
    )
    with Browsers(seller.port, RUSH.connections) as browsers:
        cpu, own_cpu = run.cpu_seconds(seller.pid), time.process_time()
        began = last_payment = time.monotonic()
        paid = 0
        while paid < units:
            browsers.step(shoppers.newcomer)
            if len(shoppers.paid) > paid:
                paid, last_payment = len(shoppers.paid), time.monotonic()
            elif time.monotonic() > last_payment + _STALLED:
                raise WrongOutcome(f"{seller.name} stopped at {paid} paid units of {units}")
        used = run.cpu_since(cpu, seller.pid, load=time.process_time() - own_cpu)
    _check_rows(seller, sale, shoppers, units)

    title, add = f"Whole sale, {seller.name}", run.findings.add_figure
    add(f"{title}: until {units:,} units are paid, s", last_payment - began)
    add(f"{title}: buyers answered by then", shoppers.came)
    add(f"{title}: requests", browsers.requests)
    add(f"{title}: payments that came too late", shoppers.too_late)
    run.findings.add_cpu(title, used, browsers.requests)
    return last_payment - began


def _check_rows(seller: _Seller, sale: int, shoppers: Shoppers, units: int) -> None:
    rows = seller.shop.sql("SELECT id, user_id, status FROM tb_voucher_order WHERE voucher_id = %s", sale)
    paid = {(str(row["id"]), row["user_id"]) for row in rows if row["status"] == PAID}
    expect(
        f"{seller.name}: payments that only MySQL or the buyers know", len(paid ^ shoppers.paid.items()), 0
    )
    expect(f"{seller.name}: buyers who paid", len(set(shoppers.paid.values())), units)
    expired = sum(row["status"] == CANCELLED_OR_EXPIRED for row in rows)
    expect(f"{seller.name}: rows that are neither paid nor expired", len(rows) - units - expired, 0)
    expect(f"{seller.name}: expired orders", expired, units // 5 + shoppers.too_late)
