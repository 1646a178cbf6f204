"""Orders that are won and not stored yet, and units that are freed and not on sale yet."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.planting import WITHOUT_KEEPER, figures, holders, order_id, plant_orders, sell_in_redis, settled


@pytest.mark.slow
@pytest.mark.sanitized
def test_an_order_id_works_while_the_order_is_queued(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    sale = shop.sale(stock=3)
    order = sale.buy_when_available(1)
    buyer, stranger = shop.buyer(1), shop.buyer(2)

    seen = buyer.get(f"/voucher-order/{order.id}").ok()
    assert (seen["orderId"], seen["state"], seen["payValue"]) == (order.id, "queued", 8000)
    assert buyer.get(f"/voucher-order/seckill/{sale.id}").ok() == seen
    assert buyer.get("/voucher-order/of/me").ok() == shop.admin.get("/admin/orders?userId=1").ok() == [seen]
    real, made_up = (stranger.get(f"/voucher-order/{each}") for each in (order.id, int(order.id) + 10**9))
    assert (real.code, real.body) == ("no_such_order", made_up.body)
    assert figures(sale)["queued"] == 1
    assert sale.restock(-3).code == "below_sold"

    with ThreadPoolExecutor() as pool:
        began = time.monotonic()
        replies = list(pool.map(lambda call: call(), [order.get, order.pay, order.cancel_as_buyer]))
    assert time.monotonic() - began >= 2
    assert [reply.status for reply in replies] == [503, 503, 200]
    assert all(reply.code == "order_queued" and reply.headers["Retry-After"] for reply in replies)

    shop.serve("writer")
    assert order.stored().pay().ok()["state"] == "paid"
    assert settled(sale)["stock"] == 2


@pytest.mark.settings(keeper={"overdue": "300ms"})
def test_purging_the_queue_loses_no_order(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    sale = shop.sale(stock=60)
    wins = sale.crowd(range(1, 51)).wait().wins
    eventually(lambda: shop.redis.xlen(sale.key("outbox")) == 0 and shop.queue_depth() > 0)
    with shop.channel() as channel:
        assert channel.queue_purge(shop.queue).method.message_count > 0

    def overdue():
        differences = sale.audit().json["differences"]
        return {(each["kind"], each["userId"], each["orderId"]) for each in differences}

    eventually(lambda: overdue() == {("overdue", *win) for win in wins.items()})
    assert sale.rows() == []

    keeper = shop.serve("writer,keeper")
    assert settled(sale)["stock"] == 10
    assert sale.live_orders() == wins
    eventually(lambda: keeper.metrics()["seckill_orders_overdue_total"] == 50)
    assert keeper.metrics()["seckill_rebuilds_total"] == 0


@pytest.mark.slow
@pytest.mark.settings(keeper={"overdue": "2s"})
def test_wins_lost_in_a_busy_sale_are_found_without_looking_up_every_holder(idle_shop):
    shop, stored = idle_shop, 25_000
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=stored + 10_000)
    plant_orders(sale, stored)
    assert sale.repair().ok()["stored"] == stored
    lost = {stored + number: order_id(number, age=60) for number in range(1, 21)}
    for buyer, order in lost.items():
        sell_in_redis(sale, buyer, order)
    crowd = sale.crowd(range(max(lost) + 1, stored + 10_000), rate=100)
    crowd.wait_for("won", 2 * len(lost))

    mysql = shop.proxy("mysql")
    keeper = shop.serve("keeper")
    query = "SELECT user_id, id FROM tb_voucher_order WHERE user_id IN %s"
    eventually(lambda: {row["user_id"]: row["id"] for row in shop.sql(query, tuple(lost))} == lost)
    assert mysql.request_bytes < stored * len(str(order_id(0))) / 2
    crowd.wait_for("won", after=time.monotonic())

    crowd.settle()
    assert settled(sale)["stored"] == stored + len(lost) + len(crowd.wins)
    assert keeper.metrics()["seckill_rebuilds_total"] == 0
    first_report = eventually(lambda: re.search(r"overdue_orders_stored.*orders\D+(\d+)", keeper.log))
    assert int(first_report[1]) >= len(lost)


@pytest.mark.settings(redis={"timeout": "1s"})
def test_a_release_that_redis_missed_stays_owed_through_a_crash_and_is_paid_once(idle_shop):
    shop = idle_shop
    first = shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=1)
    order = sale.buy_when_available(1).stored()
    with shop.redis_server.down():
        assert order.cancel().ok()["state"] == "cancelled"
        first.kill()
    (owed,) = shop.sql("SELECT * FROM seckill_release")
    audit = sale.audit()
    assert (audit.balanced, audit.json["owed"], sale.redis_stock) == (True, 1, 0)

    shop.serve()
    eventually(lambda: sale.redis_stock == 1)
    again = sale.buy_when_available(1)
    assert again.id != order.id

    # As if the keeper had died between the release and noting it.
    settled(sale)
    shop.sql(f"INSERT INTO seckill_release VALUES ({', '.join(['%s'] * len(owed))})", *owed.values())
    assert settled(sale)["stock"] == 0
    assert holders(sale) == {1: again.id}
