"""Selling beside the Java app. The tests share one JVM, which already ran before `migrate`."""

import contextlib
import random
import re
import time

import pytest

from harness import ROOT, Order, eventually, free_port
from harness.hmdp import BUSY, DUPLICATE, SOLD_OUT, FrontEnds, Hmdp, adopted, hmdp_shop
from harness.nginx import Nginx


@pytest.fixture(scope="module")
def java(tmp_path_factory, mariadb, rabbitmq):
    with hmdp_shop(tmp_path_factory.mktemp("hmdp"), mariadb, rabbitmq) as shop:
        java = shop.own(Hmdp(shop)).start()
        java.older_sale = java.sale(stock=3)
        java.older_sale.buy(1, java).ok()
        java.older_sale.wait_for_rows(1)
        shop.run("migrate").ok()
        yield java


@pytest.fixture
def serve(java):
    """Starts seckill for this test. Its limit of 10 a second is lifted unless `limit` is given."""
    with contextlib.ExitStack() as stack:

        def start(roles=None, **sections):
            server = java.shop.serve(roles, **{"limit": {"rate": 0}} | sections)
            return stack.enter_context(contextlib.closing(server))

        yield start


def counts(sale):
    """Of an audit that must be clean."""
    audit = sale.audit().result.ok().json
    return {name: audit[name] for name in ("stock", "stored", "queued")}


def assert_settles_at(sale, *, stock, stored):
    def settled():
        assert counts(sale) == {"stock": stock, "stored": stored, "queued": 0}
        return True

    eventually(settled)
    assert sale.redis_stock == sale.mysql_stock == stock


def win(sale, buyer, side):
    """An order through either side. Java's reply has the id only as a number."""
    order = sale.buy(buyer, side)
    order.json["orderId"] = str(order.ok())
    return order


def test_a_sale_from_before_the_migration_goes_on_through_both_sides(java, serve):
    ours = serve()
    sale = adopted(java.older_sale)

    assert sale.buy(1, ours).code == "duplicate"
    win(sale, 2, java)
    win(sale, 3, ours)

    assert sale.buy(4, java).message == sale.buy(4, ours).message == SOLD_OUT
    assert_settles_at(sale, stock=0, stored=3)


def test_a_sale_that_java_creates_sells_through_us_without_a_restart(java, serve):
    ours = serve()
    sale = java.sale(stock=2)

    order = sale.buy_when_available(1, ours).stored()

    assert sale.buy(1, java).message == DUPLICATE
    assert sale.live_orders() == {1: order.id}
    assert_settles_at(sale, stock=1, stored=1)


def test_live_stock_is_kept_while_mysql_has_not_heard_of_javas_wins(java, serve):
    sale = java.sale(stock=5)
    with java.consumers_stopped():
        for buyer in (1, 2, 3):
            win(sale, buyer, java)
        assert (sale.redis_stock, sale.mysql_stock) == (2, 5)

        ours = serve()
        assert adopted(sale).redis_stock == 2
        ours.restart()
        sale.repair().ok()
        assert adopted(sale).redis_stock == 2

        refusal = sale.buy(1, ours)
        assert refusal.code == "duplicate"
        assert "orderId" not in refusal.json
        assert [sale.buy(buyer, ours).code for buyer in (4, 5, 6)] == [None, None, "sold_out"]

    assert_settles_at(sale, stock=0, stored=5)


@pytest.mark.slow
def test_orders_in_javas_queue_count_as_queued_however_long_they_stay(java, serve):
    overdue = {"overdue": "1s"}
    ours = serve(keeper=overdue)
    sale = adopted(java.sale(stock=5))
    with java.consumers_stopped():
        win(sale, 1, java)
        win(sale, 2, java)
        win(sale, 3, ours).stored()
        assert java.shop.queue_depth(java.queue) == 2

        well_overdue = time.monotonic() + 3
        while time.monotonic() < well_overdue:
            java.shop.run("audit", sale.id, env={"SECKILL_KEEPER_OVERDUE": "1s"}).ok()
            assert counts(sale) == {"stock": 2, "stored": 1, "queued": 2}
            time.sleep(0.5)

        ours.stop()
        java.shop.redis.incr(sale.key("stock"))
        assert not (audit := sale.audit()).balanced
        assert audit.differences == [("hand_edit", None, None)]
        assert "4 in MySQL and 3 in Redis, which is +0 and +1 off" in audit.json["differences"][0]["detail"]
        java.shop.redis.decr(sale.key("stock"))

    assert_settles_at(sale, stock=2, stored=3)


@pytest.mark.slow
def test_a_win_that_java_lost_goes_back_on_sale_once_the_shop_is_not_shared(java, serve):
    ours = serve()
    sale = adopted(java.sale(stock=1))
    with java.consumers_stopped(), java.shop.channel() as channel:
        win(sale, 1, java)
        eventually(lambda: channel.queue_purge(java.queue).method.message_count)
    assert sale.buy(2, ours).code == "sold_out"
    ours.stop()

    alone = serve(shop={"shared": False}, keeper={"overdue": "1s"})

    sale.buy_when_available(2, alone).stored()
    assert_settles_at(sale, stock=0, stored=1)


@pytest.mark.slow
@pytest.mark.parametrize("message_format", ["batch", pytest.param("hmdp", marks=pytest.mark.long)])
def test_20000_buyers_trying_twice_on_both_sides_get_exactly_1000_units(java, serve, own, message_format):
    ours = serve(rabbitmq={"format": message_format})
    sale = adopted(java.sale(stock=1000))
    buyers = range(1, 20_001)
    java.shop.login_once(buyers)
    dice = random.Random(6)

    def side(buyer):
        """An even split while the stock lasts. Java, being slow, then gets few of the losers."""
        return java if dice.random() < (0.5 if buyer <= 1500 else 0.05) else ours

    visits = [(side(buyer).port, buyer) for buyer in buyers for _ in range(2)]  # Both tries race.

    crowd = own(FrontEnds(f"/voucher-order/seckill/{sale.id}", visits, java.shop.token)).finish()

    assert set(crowd.outcomes) - {BUSY} == {"won", DUPLICATE, SOLD_OUT}
    assert {seen.by_java for seen in crowd.wins} == {True, False}
    assert len(crowd.wins) == len(sale.wait_for_rows(1000)) == 1000
    assert sale.live_orders() == {seen.buyer: str(seen.order_id) for seen in crowd.wins}
    assert_settles_at(sale, stock=0, stored=1000)


def test_our_writer_stores_the_orders_that_java_publishes(java, serve):
    serve(rabbitmq={"format": "hmdp"})
    sale = adopted(java.sale(stock=3))
    with java.consumers_stopped():
        orders = {buyer: win(sale, buyer, java).stored().id for buyer in (1, 2)}

        assert sale.live_orders() == orders
        assert_settles_at(sale, stock=1, stored=2)


def test_javas_consumer_stores_the_orders_that_we_publish(java, serve):
    ours = serve("gateway,relay,keeper", rabbitmq={"format": "hmdp"}, keeper={"overdue": "1h"})
    sale = adopted(java.sale(stock=3))
    with java.consumers_stopped(), java.shop.channel() as channel:
        orders = {1: win(sale, 1, java).id, 2: win(sale, 2, ours).id}
        eventually(lambda: java.shop.queue_depth(java.queue) == 2)
        messages = [channel.basic_get(java.queue) for _ in orders]

    for delivery, properties, _ in messages:
        assert (delivery.exchange, delivery.routing_key) == (java.exchange, java.routing_key)
        assert (properties.content_type, properties.content_encoding) == ("text/plain", "UTF-8")
        assert properties.delivery_mode == 2
    assert {body.decode() for *_, body in messages} == {
        f'{{"id":{order},"userId":{buyer},"voucherId":{sale.id}}}' for buyer, order in orders.items()
    }
    assert_settles_at(sale, stock=1, stored=2)
    assert sale.live_orders() == orders


def pay_and_refund(order):
    order.pay().ok()
    order.refund().ok()


@pytest.mark.slow
@pytest.mark.parametrize("journey", ["java", "seckill", "from seckill to java's consumer"])
@pytest.mark.parametrize(
    ("state", "end"), [("cancelled", Order.cancel_as_buyer), ("expired", None), ("refunded", pay_and_refund)]
)
def test_an_order_that_ends_frees_its_unit_but_not_its_buyer(java, serve, journey, state, end):
    if journey in ("java", "seckill"):
        ours = serve()
    else:
        ours = serve("gateway,relay,keeper", rabbitmq={"format": "hmdp"}, keeper={"overdue": "1h"})
    first, second = (java, ours) if journey == "java" else (ours, java)
    sale = java.shop.sale(stock=1, pay_within=None if end else 1)
    order = win(sale, 1, first)
    sale.wait_for_rows(1)

    if end:
        end(order)
    order.wait_for(state)

    assert_settles_at(sale, stock=1, stored=0)
    assert sale.buy(1, java).message == sale.buy(1, ours).message == DUPLICATE
    resold = win(sale, 2, second)
    assert {str(row["id"]) for row in sale.wait_for_rows(2)} == {order.id, resold.id}
    if end:
        assert_settles_at(sale, stock=0, stored=1)
    else:
        assert_settles_at(sale, stock=1, stored=0)


@pytest.mark.slow
def test_traffic_moves_to_us_and_back_through_nginx_in_mid_sale(java, serve, own, tmp_path):
    ours, port = serve(), free_port()
    example = (ROOT / "deploy/nginx.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")

    def with_purchases_at(side):
        idle = "seckill" if side is java else "hmdp"
        text, changed = re.subn(rf"weight=\d+;(?=  # {idle})", "down;", example)
        assert changed == 1
        return re.sub(r":(808[12])\b", lambda at: f":{java.port if at[1] == '8081' else ours.port}", text)

    nginx = own(Nginx(tmp_path / "nginx", port, with_purchases_at(java))).start()
    sale = adopted(java.sale(stock=1000))
    java.shop.login_once(range(1, 1101))
    crowd = own(FrontEnds(f"/api/voucher-order/seckill/{sale.id}", [], java.shop.token))

    def send(first, last):
        crowd.add((port, buyer) for buyer in range(first, last + 1))

    def sellers(first, last):
        eventually(lambda: len(crowd.wins) == last, 120)
        return {java if seen.by_java else ours for seen in crowd.wins if seen.buyer >= first}

    send(1, 100)
    assert sellers(1, 100) == {java}
    for side, done in ((ours, 100), (java, 500)):
        send(done + 1, done + 300)
        nginx.reload(with_purchases_at(side))  # While those are being served.
        send(done + 301, done + 400)
        assert sellers(done + 301, done + 400) == {side}
    send(901, 1100)
    crowd.finish()

    assert set(crowd.outcomes) - {"lost"} == {"won", SOLD_OUT}
    assert_settles_at(sale, stock=0, stored=1000)
    assert sale.live_orders() == {seen.buyer: str(seen.order_id) for seen in crowd.wins}
    first_buyer = java.shop.buyer(1, nginx)
    assert first_buyer.get(f"/api/voucher-order/seckill/{sale.id}").ok()["orderId"] == sale.live_orders()[1]
    assert first_buyer.get("/api/user/me").ok()["id"] == 1


def test_the_ready_settings_keep_hmdps_limit_and_stretch_no_session(java, serve):
    ours = serve(limit={})
    sale = adopted(java.sale(stock=100))
    started = time.monotonic()

    codes = sale.crowd(range(30_001, 30_101), via=[ours], connections=100, retry=()).wait().codes

    assert set(codes) == {"won", "busy"}
    assert codes["won"] <= 11 + 10 * (time.monotonic() - started)
    assert_settles_at(sale, stock=100 - codes["won"], stored=codes["won"])
    sessions = (f"login:token:{java.shop.token(buyer)}" for buyer in range(30_001, 30_101))
    assert 0 < max(map(java.shop.redis.ttl, sessions)) <= 1800
