"""A win through the Java app is not given up while it may still arrive, with `shop.shared` or without."""

import contextlib
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from harness import Sale, eventually
from harness.hmdp import create_hmdp_tables
from harness.hmdp_steps import let_the_keeper_search, store_at_hmdp, win_at_hmdp
from harness.planting import settled

pytestmark = pytest.mark.settings(keeper={"overdue": "300ms"})

STREAM = "stream.orders"


def in_queue(name):
    def send(shop):
        with shop.channel() as channel:
            channel.queue_declare(name, durable=True)
        shop.publish(b"{}", routing_key=name)
        yield name
        with shop.channel() as channel:
            channel.queue_purge(name)

    return send


def in_stream(read):
    def send(shop):
        shop.redis.xgroup_create(STREAM, "g1", "0", mkstream=True)
        entry = shop.redis.xadd(STREAM, {"userId": 7})
        if read:
            shop.redis.xreadgroup("g1", "c1", {STREAM: ">"})
        yield STREAM
        shop.redis.xreadgroup("g1", "c1", {STREAM: ">"})
        shop.redis.xack(STREAM, "g1", entry)

    return send


@contextlib.contextmanager
def holding_consumer(shop, queue):
    """It has been given a message, which RabbitMQ then no longer counts."""
    with shop.channel() as channel:
        channel.queue_declare(queue, durable=True)
        shop.publish(b"{}", routing_key=queue)
        next(channel.consume(queue))
        yield


def in_a_consumer(shop):
    with holding_consumer(shop, "seckillQueue"):
        yield


WAYS = {
    "seckillQueue": in_queue("seckillQueue"),
    "QA": in_queue("QA"),
    "unread in the stream": in_stream(read=False),
    "pending in the stream": in_stream(read=True),
}


@pytest.mark.slow
@pytest.mark.settings(shop={"shared": True})
@pytest.mark.parametrize("way", WAYS)
def test_settling_is_refused_while_a_queue_of_the_java_app_is_not_empty(shop, way):
    sale = shop.sale(stock=1)
    win_at_hmdp(sale, 7)

    for name in WAYS[way](shop):
        command = shop.run("sale", "settle", sale.id)
        route = shop.admin.post(f"/admin/sales/{sale.id}/settle")
        assert (command.status, name in command.stderr) == (1, True), command
        assert (route.code, name in route.message) == ("busy", True), route
        assert sale.buy(2).code == "sold_out"

    assert shop.run("sale", "settle", sale.id, "--json").ok().json["userIds"] == [7]
    sale.buy(2).stored()


@pytest.mark.slow
@pytest.mark.settings(shop={"shared": True})
def test_settling_is_refused_while_a_consumer_works_through_the_messages_that_it_holds(shop):
    sale, buyers = shop.sale(stock=200), list(range(1, 201))
    for buyer in buyers:
        win_at_hmdp(sale, buyer)

    with holding_consumer(shop, "QA"), ThreadPoolExecutor() as pool:
        settling = pool.submit(shop.run, "sale", "settle", sale.id)
        while not wait([settling], timeout=0.3).done:
            store_at_hmdp(sale, buyers.pop())

    assert "still selling or storing" in settling.result().stderr
    assert sale.buy(999).code == "sold_out"


@pytest.mark.parametrize("way", ["seckillQueue", "pending in the stream", "held by a consumer"])
def test_without_shop_shared_a_win_of_the_java_app_is_noticed_and_kept(shop, way):
    sale = shop.sale(stock=2)
    sale.buy(1).stored()

    for _ in (WAYS | {"held by a consumer": in_a_consumer})[way](shop):
        win_at_hmdp(sale, 7)
        let_the_keeper_search(shop)
        assert eventually(lambda: (code := sale.buy(2).code) != "busy" and (code or "won")) == "sold_out"
        sale.repair().ok()
        assert sale.buy(2).code == "sold_out"
        store_at_hmdp(sale, 7)

    assert settled(sale)["stored"] == 2
    shop.server.wait_for_log("event=sold_by_hmdp")
    (finding,) = [each for each in shop.run("doctor", "--json").json if each["check"] == "shared"]
    assert (finding["level"], "shop.shared = true" in finding["change"]) == ("problem", True)


def test_our_order_ids_meet_none_that_another_counter_gives(shop):
    sale = shop.sale()
    serials = [int(sale.buy(buyer).id) % 2**32 for buyer in range(1, 6)]
    assert min(serials) >= 2**31


@pytest.mark.parametrize("known_by", ["shop.shared", "its sales"])
def test_a_sale_that_the_java_app_makes_after_the_takeover_opens_when_its_page_says(make_shop, known_by):
    def create_at_hmdp(voucher):
        shop.sql("INSERT INTO tb_voucher (id, title, pay_value, actual_value) VALUES (%s, '', 1, 1)", voucher)
        shop.sql(
            "INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time)"
            " VALUES (%s, 1, '2037-04-13 10:00', '2037-04-13 12:00')",
            voucher,
        )
        return Sale(shop, voucher)

    shop = make_shop(migrate=False, shop={"time_zone": "Asia/Shanghai"})
    create_hmdp_tables(shop)
    if known_by == "its sales":
        create_at_hmdp(1)
    shop.run("migrate", env={"SECKILL_SHOP_SHARED": known_by == "shop.shared"}).ok()
    shop.serve()

    sale = create_at_hmdp(2)

    eventually(lambda: sale.redis_stock == 1)
    assert sale.get().ok()["beginTime"] == "2037-04-13T10:00:00+08:00"
