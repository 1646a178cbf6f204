"""How the time to report the takings grows with the orders."""

import statistics
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from harness import Shop
from harness.planting import plant_orders

from ..checks import expect
from .findings import Target
from .scene import PAID, Run, new_scene

_FEW, _MANY = 10_000, 1_000_000
_SALES, _DAYS = 10, 100
_DAY = 86_400
_CALLS = 51

Query = Mapping[str, str]


def takings(run: Run) -> None:
    """The takings of 1,000,000 paid orders beside those of 10,000: in all, in a period, and by day"""
    first_day = (int(time.time()) // _DAY - _DAYS - 1) * _DAY
    # Its ends are at no round time, so that no sum of whole hours or days covers it.
    begins = datetime.fromtimestamp(first_day, UTC) + timedelta(days=10, seconds=1234)
    period = {"from": begins.isoformat(), "to": (begins + timedelta(days=80, seconds=4321)).isoformat()}
    queries: dict[str, Query] = {"in all": {}, "of 80 days": period, "by day": {"by": "day"}}

    few, many = (max(run.scaled(orders) // _SALES, 1) * _SALES for orders in (_FEW, _MANY))
    for _ in range(run.rounds):
        times = {orders: _time_queries(run, orders, first_day, queries) for orders in (few, many)}
        for name in queries:
            title = f"Takings {name}"
            for orders in (few, many):
                run.findings.add_figure(f"{title}: {orders:,} orders, ms", 1000 * times[orders][name])
            ratio = times[many][name] / times[few][name]
            run.findings.add_figure(f"{title}: {many:,} orders, to {few:,}", ratio, Target("≤", 5))


def _time_queries(run: Run, orders: int, first_day: int, queries: Mapping[str, Query]) -> dict[str, float]:
    """The median seconds of each, in an installation of its own."""
    with new_scene(run, {"shop": {"time_zone": "UTC"}}) as scene:
        for number in range(_SALES):
            _plant_sale(scene.shop, orders // _SALES, first_day + number * (_DAYS // _SALES) * _DAY)
        expect("paid rows", scene.shop.scalar(f"SELECT SUM(status = {PAID}) FROM tb_voucher_order"), orders)
        return {name: _time_query(scene.shop, query) for name, query in queries.items()}


def _plant_sale(shop: Shop, orders: int, begins: int) -> None:
    """Its orders were paid at even intervals over its share of the days. The repair counts them."""
    sale = shop.sale(orders)
    plant_orders(sale, orders)
    shop.sql(
        f"UPDATE tb_voucher_order SET status = {PAID}, paid_by = 'bench',"
        " payment_id = CONCAT('payment-', id),"
        " pay_time = FROM_UNIXTIME(%s + (user_id - 1) * %s DIV %s) WHERE voucher_id = %s",
        *(begins, _DAYS // _SALES * _DAY, orders, sale.id),
    )
    shop.run("sale", "repair", sale.id, timeout=600).ok()


def _time_query(shop: Shop, query: Query) -> float:
    path, expected, times = f"/admin/takings?{urlencode(query)}", _count_rows(shop, query), []
    for _ in range(_CALLS):
        began = time.perf_counter()
        reply = shop.admin.get(path)
        times.append(time.perf_counter() - began)
        sums = reply.ok() if "by" in query else [reply.ok()]
        expect(path, {each.get("day"): (each["paidUnits"], each["netValue"]) for each in sums}, expected)
    return statistics.median(times)


def _count_rows(shop: Shop, query: Query) -> dict[str | None, tuple[int, int]]:
    """The units and their value, by day or under None."""
    ends = [datetime.fromisoformat(query[end]).timestamp() for end in ("from", "to") if end in query]
    day = (
        f"DATE('1970-01-01') + INTERVAL UNIX_TIMESTAMP(pay_time) DIV {_DAY} DAY" if "by" in query else "NULL"
    )
    rows = shop.sql(
        f"SELECT {day} AS day, SUM(quantity) AS units, SUM(pay_value) AS value FROM tb_voucher_order"
        " WHERE UNIX_TIMESTAMP(pay_time) >= %s AND UNIX_TIMESTAMP(pay_time) < %s GROUP BY 1",
        *(ends or (0, 2**31)),
    )
    return {row["day"] and str(row["day"]): (int(row["units"]), int(row["value"])) for row in rows}
