"""The life of an order after it is won, as the shop and its buyer see it."""

import itertools
from datetime import datetime
from functools import partial

import pytest

from harness import Client
from harness.planting import at_once, holders, make_due, pages, settled
from harness.serving import serving_shop

TILL = {"name": "till", "token": "the-token-of-the-till", "scopes": ["orders"]}
new_buyer = itertools.count(1000).__next__


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, admin={"tokens": [TILL]}) as shop:
        shop.serve()
        yield shop


def order_in(state, sale):
    order = sale.buy_when_available(new_buyer()).stored()
    if state == "cancelled":
        order.cancel().ok()
    elif state == "expired":
        make_due(order)
    elif state != "unpaid":
        order.pay().ok()
    if state == "redeemed":
        order.redeem().ok()
    elif state == "refunded":
        order.refund().ok()
    elif state == "refunding":
        sale.shop.sql("UPDATE tb_voucher_order SET status = 5 WHERE id = %s", order.id)
    return order.wait_for(state)


def causes(order):
    return [entry["cause"] for entry in order.get().ok()["history"]]


# fmt: off
CHANGES =         ("pay",          "cancel",       "redeem",           "refund")
TABLE = {
    "unpaid":     ("paid",         "cancelled",    "not_paid",         "not_paid"),
    "paid":       ("already_paid", "already_paid", "redeemed",         "refunded"),
    "redeemed":   ("already_paid", "already_paid", "already_redeemed", "already_redeemed"),
    "cancelled":  ("order_ended",  "cancelled",    "order_ended",      "order_ended"),
    "expired":    ("order_ended",  "order_ended",  "order_ended",      "order_ended"),
    "refunding":  ("already_paid", "already_paid", "refund_pending",   "refunded"),
    "refunded":   ("order_ended",  "order_ended",  "order_ended",      "refunded"),
}
# fmt: on
STATUS = {"unpaid": 1, "paid": 2, "redeemed": 3, "cancelled": 4, "expired": 4, "refunding": 5, "refunded": 6}


@pytest.mark.sanitized
@pytest.mark.parametrize("state", TABLE)
def test_each_change_moves_an_order_or_is_refused_and_changes_nothing(shop, state):
    sale = shop.sale(stock=4, pay_within=3600)
    live = 0
    for change, outcome in zip(CHANGES, TABLE[state], strict=True):
        order = order_in(state, sale)
        before = order.get().ok()
        reply = order.pay(f"another-{order.id}") if change == "pay" else getattr(order, change)()
        after = outcome if outcome in TABLE else state
        if outcome in TABLE:
            assert reply.ok()["state"] == outcome
        else:
            assert (reply.status, reply.code, reply.state) == (409, outcome, state)
        assert (order.get().ok() == before) == (after == state)
        assert shop.scalar("SELECT status FROM tb_voucher_order WHERE id = %s", order.id) == STATUS[after]
        live += STATUS[after] not in (4, 6)
    assert settled(sale)["stock"] == sale.mysql_stock == 4 - live


def test_the_history_says_what_changed_when_and_by_whom(shop):
    sale = shop.sale(pay_within=900)
    order = order_in("unpaid", sale)
    till = Client(shop.admin.port, f"Bearer {TILL['token']}")
    till.post(f"/admin/orders/{order.id}/pay", {"paymentId": "支付'1", "payType": 3, "amount": 8000}).ok()
    order.refund().ok()

    seen = order.get().ok()
    history = [(entry["state"], entry["cause"], entry["by"]) for entry in seen["history"]]
    assert history == [
        ("unpaid", "store", "system"),
        ("paid", "pay", "till"),
        ("refunded", "refund", "admin"),
    ]
    times = [seen[field] for field in ("createTime", "payTime", "refundTime")]
    assert [entry["time"] for entry in seen["history"]] == times == sorted(times)
    assert (seen["paymentId"], seen["payType"], seen["userId"]) == ("支付'1", 3, order.buyer)
    allowed = datetime.fromisoformat(seen["payBy"]) - datetime.fromisoformat(seen["createTime"])
    assert allowed.total_seconds() == pytest.approx(900, abs=10)
    assert causes(order_in("expired", sale)) == ["store", "expire"]


@pytest.mark.parametrize("state", ["paid", "redeemed", "refunding", "refunded"])
def test_the_recorded_payment_succeeds_again_in_every_later_state(shop, state):
    order = order_in(state, shop.sale())
    before = order.get().ok()
    assert order.pay().ok()["state"] == state
    assert order.get().ok() == before


def test_a_payment_must_be_new_and_of_the_price_at_purchase(shop):
    sale = shop.sale()
    paid, order = order_in("paid", sale), order_in("unpaid", sale)
    shop.sql("UPDATE tb_voucher SET pay_value = 1 WHERE id = %s", sale.id)
    assert order.pay(f"payment-{paid.id}").code == "payment_reused"
    assert order.pay(amount=1).code == "wrong_amount"
    for field, value in [("paymentId", ""), ("paymentId", "x" * 129), ("payType", 9), ("amount", -1)]:
        reply = order.pay(**{field: value})
        assert (reply.status, reply.json["field"]) == (400, field)
    assert causes(order) == ["store"]
    assert order.pay(f"PAYMENT-{paid.id}", amount=8000).ok()["state"] == "paid"


@pytest.mark.sanitized
def test_the_same_payment_at_two_servers_is_one_change_and_two_yeses(shop):
    sale = shop.sale()
    for _ in range(5):
        order = order_in("unpaid", sale)
        replies = at_once(*(partial(order.pay, via=server) for server in shop.servers))
        assert [reply.ok()["state"] for reply in replies] == ["paid", "paid"]
    events = [event for event in pages(shop.admin, "/admin/events", 1000) if event["voucherId"] == sale.id]
    assert [event["cause"] for event in events] == ["store", "pay"] * 5


def test_one_payment_for_two_orders_at_once_pays_one(shop):
    sale = shop.sale()
    for _ in range(5):
        orders = [order_in("unpaid", sale) for _ in shop.servers]
        payment = f"shared-{orders[0].id}"
        replies = at_once(*map(partial, [order.pay for order in orders], [payment] * 2, shop.servers))
        assert {(reply.code, reply.state) for reply in replies} == {
            (None, "paid"),
            ("payment_reused", "unpaid"),
        }


def test_of_two_redemptions_at_once_exactly_one_succeeds(shop):
    sale = shop.sale()
    for _ in range(5):
        order = order_in("paid", sale)
        replies = at_once(*(partial(order.redeem, server) for server in shop.servers))
        assert sorted((reply.status, reply.code) for reply in replies) == [
            (200, None),
            (409, "already_redeemed"),
        ]


def test_a_redemption_with_a_key_can_be_repeated(shop):
    sale = shop.sale()
    order, other = order_in("unpaid", sale), order_in("paid", sale)
    key = {"Idempotency-Key": f"scan-{order.id}"}
    assert order.redeem(headers=key).code == "not_paid"
    order.pay().ok()
    first, second = at_once(*(partial(order.redeem, server, headers=key) for server in shop.servers))
    assert first.ok() == second.ok() == order.redeem(headers=key).ok()
    assert order.redeem(headers={"Idempotency-Key": "another scan"}).code == "already_redeemed"
    assert other.redeem(headers=key).code == "key_reused"
    assert other.get().state == "paid"


def test_a_paid_order_stays_paid_after_a_late_cancel(shop):
    sale = shop.sale(stock=1)
    order = order_in("paid", sale)
    assert (order.cancel().status, order.cancel_as_buyer().status) == (409, 200)
    assert (order.cancel_as_buyer().code, order.cancel_as_buyer().state) == ("already_paid", "paid")
    assert sale.buy(new_buyer()).code == "sold_out"


@pytest.mark.parametrize(("state", "change"), [("unpaid", "cancel"), ("paid", "refund")])
def test_a_freed_unit_is_on_sale_at_once_and_a_repeat_frees_no_second(shop, state, change):
    sale = shop.sale(stock=1)
    first = order_in(state, sale)
    for reply in at_once(*(partial(getattr(first, change), server) for server in shop.servers)):
        reply.ok()
    second = sale.buy(first.buyer)
    assert second.success
    assert second.id != first.id
    getattr(first, change)().ok()
    assert sale.buy(new_buyer()).code == "sold_out"
    settled(sale)
    assert holders(sale) == sale.live_orders() == {first.buyer: second.id}


def test_the_shop_finds_orders_by_buyer_sale_payment_and_state(shop):
    sale, other = shop.sale(), shop.sale()
    unpaid, paid, cancelled, expired = (
        order_in(state, shop.sale(pay_within=60) if state == "expired" else sale)
        for state in ("unpaid", "paid", "cancelled", "expired")
    )
    elsewhere = other.buy(paid.buyer).stored()

    def found(query):
        return [order["orderId"] for order in pages(shop.admin, f"/admin/orders?{query}", 1)]

    assert found(f"voucherId={sale.id}") == sorted([unpaid.id, paid.id, cancelled.id])
    assert found(f"userId={paid.buyer}") == sorted([paid.id, elsewhere.id])
    assert found(f"userId={paid.buyer}&voucherId={other.id}") == [elsewhere.id]
    assert found(f"paymentId=payment-{paid.id}") == [paid.id]
    assert found(f"voucherId={sale.id}&state=cancelled") == [cancelled.id]
    assert found(f"userId={expired.buyer}&state=expired") == [expired.id]
    assert found(f"userId={expired.buyer}&state=cancelled") == found("paymentId=unknown") == []
    assert shop.admin.get("/admin/orders?state=lost").json["field"] == "state"


def test_buyers_see_and_cancel_their_own_orders(shop):
    sale, other = shop.sale(), shop.sale()
    buyer = shop.buyer(me := new_buyer())
    assert buyer.get(f"/voucher-order/seckill/{sale.id}").code == "no_such_order"
    first = sale.buy(me)
    assert first.cancel_as_buyer().ok()["state"] == first.cancel_as_buyer().ok()["state"] == "cancelled"
    assert first.get().ok()["history"][-1]["by"] == "buyer"
    second, third = sale.buy(me).stored(), other.buy(me).stored()

    assert buyer.get(f"/voucher-order/seckill/{sale.id}").ok()["orderId"] == second.id
    assert buyer.get(f"/voucher-order/{first.id}").state == "cancelled"
    mine = [order["orderId"] for order in pages(buyer, "/voucher-order/of/me", 2)]
    assert mine == sorted([first.id, second.id, third.id], reverse=True)


def test_another_buyers_order_looks_like_an_unknown_one(shop):
    sale = shop.sale()
    order = order_in("unpaid", sale)
    stranger, unknown = shop.buyer(new_buyer()), int(order.id) + 10**9
    for method, path in [("GET", "/voucher-order/{}"), ("POST", "/voucher-order/{}/cancel")]:
        real, made_up = (stranger.request(method, path.format(each)) for each in (order.id, unknown))
        assert (real.status, real.body) == (made_up.status, made_up.body)
        assert real.code == "no_such_order"
    assert stranger.get("/voucher-order/of/me").ok() == []
    assert order.get().state == "unpaid"
    settled(sale)
    assert shop.admin.get(f"/admin/orders/{unknown}").status == 404
