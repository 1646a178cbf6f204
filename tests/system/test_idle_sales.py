"""The relay, the keeper and a buyer's list leave idle sales alone, and still notice what happens to one."""

import collections
import re

import pytest

from harness import eventually
from harness.sale import Sale

SALES = 600


@pytest.fixture
def many(idle_shop):
    """Sales that are loaded and at rest, of which every third has a wait list."""
    shop = idle_shop
    shop.serve("gateway")
    voucher = shop.voucher()
    lines = ["sku,title,shopId,payValue,actualValue,stock,beginTime,endTime,payWithin,waitList"]
    lines += [
        f"s{n},Sale {n},1,100,200,5,{voucher['beginTime']},{voucher['endTime']},60,{n % 3 == 0}"
        for n in range(SALES)
    ]
    (shop.folder / "sales.csv").write_text("\n".join(lines))
    shop.run("sale", "import", shop.folder / "sales.csv").ok()
    shop.serve("relay,writer,keeper")
    ids = [row["voucher_id"] for row in shop.sql("SELECT voucher_id FROM seckill_sale ORDER BY voucher_id")]
    eventually(lambda: len(sales_touched(shop, sweeps=2)) < SALES / 2)
    return [Sale(shop, id) for id in ids]


def sales_touched(shop, *, sweeps, meanwhile=lambda: None):
    """How often each sale's keys were named while the keeper made so many sweeps."""
    named = collections.Counter()
    with shop.redis.monitor() as monitor:
        meanwhile()
        while sweeps > 0:
            command = monitor.next_command()["command"]
            named.update(set(re.findall(r"seckill:(?:sale|outbox|ids):(\d+)", command)))
            sweeps -= command.startswith("SADD seckill:sales")
    return named


def active(shop):
    return {int(place) for place in shop.redis.hkeys("seckill:active_sales")}


@pytest.mark.slow
def test_only_sales_in_which_something_happens_are_looked_at(idle_shop, many):
    shop, bought, waited_for = idle_shop, many[301], many[300]
    order = bought.buy(1).stored()
    for buyer in range(2, 7):
        waited_for.buy(buyer).ok()
    shop.buyer(7).post(f"/voucher-order/seckill/{waited_for.id}/entry").ok()

    def list_orders():
        assert [view["orderId"] for view in shop.buyer(1).get("/voucher-order/of/me").ok()] == [order.id]

    assert len(sales_touched(shop, sweeps=2, meanwhile=list_orders)) < SALES / 2
    eventually(lambda: active(shop) == {waited_for.id})

    # A line stays in view for as long as somebody waits.
    waited_for.restock(1).ok()
    eventually(lambda: shop.buyer(7).get(f"/voucher-order/seckill/{waited_for.id}/entry").state == "won")
    # A sale that plain SQL made is loaded, and one whose row was changed is brought in step.
    shop.sql("INSERT INTO tb_voucher (id, title, pay_value, actual_value) VALUES (9999, 'By hand', 1, 2)")
    shop.sql(
        "INSERT INTO tb_seckill_voucher SET voucher_id = 9999, stock = 3, end_time = NOW() + INTERVAL 1 DAY"
    )
    shop.sql("UPDATE seckill_sale SET paused = TRUE WHERE voucher_id = %s", many[-2].id)
    eventually(lambda: Sale(shop, 9999).redis_stock == 3, timeout=15)
    eventually(lambda: many[-2].get().state == "paused", timeout=15)
    # Its turn would come after half a minute, but its first buyer calls the keeper.
    shop.redis.delete(many[-1].key("stock"))
    assert many[-1].buy_when_available(8, timeout=15).success


@pytest.mark.slow
def test_one_idle_sale_without_keys_makes_the_keeper_look_at_all(idle_shop, many):
    sweeps, closed, reopened = 0, set(), set()
    with idle_shop.redis.monitor() as monitor:
        idle_shop.redis.flushall()
        while len(closed) < SALES:
            command = monitor.next_command()["command"]
            sweeps += bool(re.match(r"SADD seckill:sales \S+ \S", command))  # A rebuild lists one sale.
            closed.update(re.findall(r"^DEL seckill:stock:(\d+)", command))
            reopened.update(re.findall(r"^SET seckill:stock:(\d+)", command))

    # Eight in turn would take 75 sweeps. And the newest did not wait for the others.
    assert sweeps < 30
    assert str(many[-1].id) in reopened
    assert many[-1].buy_when_available(1).success
    eventually(lambda: many[0].redis_stock == many[SALES // 2].redis_stock == 5, timeout=200)
