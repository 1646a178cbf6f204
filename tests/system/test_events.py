"""The feed of changes that a shop follows."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.planting import make_due, message, order_id, pages, settled, transaction, wait_for_statement
from harness.serving import serving_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        yield shop


class Reader:
    """Follows the feed from its present end."""

    def __init__(self, shop):
        self._admin = shop.admin
        self.next = str(shop.scalar("SELECT last_sequence FROM seckill_0_position"))

    def read(self, limit=1000):
        events = []
        while (reply := self._admin.get(f"/admin/events?after={self.next}&limit={limit}")).ok():
            first = int(self.next) + 1
            assert [event["sequence"] for event in reply.data] == list(range(first, first + len(reply.data)))
            assert len(reply.data) <= limit
            events += reply.data
            self.next = reply.json["next"]
        assert reply.json["next"] == self.next
        return events


@pytest.mark.sanitized
def test_every_change_is_one_event_and_repeats_and_refusals_are_none(shop):
    reader, sale = Reader(shop), shop.sale(pay_within=3600)
    used, refunded, cancelled, expired = (sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3, 4))
    for change in (used.pay, used.redeem, refunded.pay, refunded.refund, cancelled.cancel_as_buyer):
        change().ok()
        change()
    make_due(expired)
    expired.wait_for("expired")
    assert expired.pay().status == 409

    events = reader.read(limit=3)
    assert [(each["userId"], each["state"], each["cause"], each["by"]) for each in events] == [
        *((buyer, "unpaid", "store", "system") for buyer in (1, 2, 3, 4)),
        (1, "paid", "pay", "admin"),
        (1, "redeemed", "redeem", "admin"),
        (2, "paid", "pay", "admin"),
        (2, "refunded", "refund", "admin"),
        (3, "cancelled", "cancel", "buyer"),
        (4, "expired", "expire", "system"),
    ]
    assert (events[-1]["orderId"], events[-1]["voucherId"]) == (expired.id, sale.id)


def test_a_reader_resumes_anywhere_in_a_big_batch(shop):
    reader, sale = Reader(shop), shop.sale(stock=2500)
    for start in (0, 1000, 2000):
        buyers = range(start + 1, min(start + 1000, 2500) + 1)
        shop.publish(message(sale, 1, {buyer: order_id(buyer) for buyer in buyers}))
    rows = sale.wait_for_rows(2500)
    assert sorted(int(event["orderId"]) for event in reader.read(limit=333)) == [row["id"] for row in rows]


def test_a_change_that_began_first_and_commits_last_is_not_skipped(shop):
    sale = shop.sale()
    slow, quick = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    reader = Reader(shop)
    with ThreadPoolExecutor() as pool:
        with transaction(shop, "SELECT id FROM tb_voucher_order WHERE id = %s FOR UPDATE", slow.id):
            payment = pool.submit(slow.pay)
            wait_for_statement(shop, "%FROM tb_voucher_order%FOR UPDATE")
            quick.pay().ok()
            assert [event["orderId"] for event in reader.read()] == [quick.id]
        payment.result().ok()
    assert [event["orderId"] for event in reader.read()] == [slow.id]


def test_a_reader_beside_many_writers_misses_nothing(shop):
    reader, sales = Reader(shop), [shop.sale(stock=20) for _ in range(4)]
    shop.login_once(range(1, 16))

    def trade(sale):
        for buyer in range(1, 16):
            order = sale.buy_when_available(buyer).stored()
            order.pay().ok()
            order.refund().ok()

    events = []
    with ThreadPoolExecutor() as pool:
        trades = [pool.submit(trade, sale) for sale in sales]
        eventually(lambda: events.extend(reader.read()) or all(each.done() for each in trades), 120)
    assert [each.result() for each in trades] == [None] * 4
    stories = {}
    for event in events + reader.read():
        stories.setdefault(event["orderId"], []).append(event["cause"])
    assert list(stories.values()) == [["store", "pay", "refund"]] * 60


def test_a_rejection_is_an_event_once_and_the_order_can_be_found(shop):
    sale = shop.sale(stock=1)
    sale.buy_when_available(1).stored()
    reader, surplus = Reader(shop), str(order_id(9999))
    for _ in range(2):
        shop.publish(message(sale, 1, {77: surplus}))
    (event,) = eventually(reader.read)
    assert (event["orderId"], event["state"], event["cause"]) == (surplus, "rejected", "reject")
    assert settled(sale)["rejected"] == 1

    assert shop.buyer(77).get(f"/voucher-order/{surplus}").state == "rejected"
    found = pages(shop.admin, f"/admin/orders?voucherId={sale.id}&state=rejected", 1)
    assert [order["orderId"] for order in found] == [surplus]
    for change in ("pay", "cancel", "redeem", "refund"):
        body = {"paymentId": "too late"} if change == "pay" else None
        reply = shop.admin.post(f"/admin/orders/{surplus}/{change}", body)
        assert (reply.status, reply.code, reply.state) == (409, "order_ended", "rejected")
    assert reader.read() == []


def test_old_events_and_keys_are_pruned_and_the_numbers_go_on(shop):
    sale = shop.sale()
    order = sale.buy_when_available(1).stored()
    for key in ("old", "new"):
        sale.restock(1, headers={"Idempotency-Key": key}).ok()
    last = int(Reader(shop).next)
    shop.sql("UPDATE seckill_event SET create_time = NOW() - INTERVAL 31 DAY")
    shop.sql("UPDATE seckill_request SET create_time = NOW() - INTERVAL 31 DAY WHERE request_key = 'old'")
    order.pay().ok()

    eventually(lambda: [event["sequence"] for event in pages(shop.admin, "/admin/events", 10)] == [last + 1])
    eventually(lambda: shop.sql("SELECT request_key FROM seckill_request") == [{"request_key": b"new"}])
    assert len(order.get().ok()["history"]) == 2


def test_an_event_waits_for_its_order_only_while_the_keeper_may_bring_that_back(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale()
    first, second = sale.buy(1).stored(), sale.buy(2).stored()
    shop.sql("DELETE FROM tb_voucher_order WHERE id = %s", second.id)

    shop.sql("UPDATE seckill_sale SET only_in_redis = TRUE")
    assert [event["orderId"] for event in shop.admin.get("/admin/events").ok()] == [first.id]
    assert shop.admin.get("/admin/events?after=1").code == "busy"

    shop.sql("UPDATE seckill_sale SET only_in_redis = FALSE")
    assert [event["orderId"] for event in shop.admin.get("/admin/events").ok()] == [first.id, second.id]
