"""A payment that pays no order is listed, counted and logged until the shop has returned it."""

from functools import partial

import pytest

from harness import Client, Order, Up, eventually
from harness.feed import events_of
from harness.planting import at_once, order_id, pages
from harness.trial import await_log


def stray_payment(sale, buyer, payment_id):
    """Returns the cancelled order that it was meant for."""
    order = sale.stored_order(buyer)
    order.cancel().ok()
    assert order.pay(payment_id).code == "order_ended"
    return order


@pytest.mark.sanitized
def test_each_refused_payment_is_recorded_once_with_its_cause(shared_shop):
    sale = shared_shop.sale(maxQuantity=2)
    ended, paid, unpaid = sale.stored_order(1, 2), sale.paid_order(2), sale.stored_order(3)
    ended.cancel().ok()
    unknown = Order.known(shared_shop, 4, str(order_id(1, age=86400)))

    for _ in range(2):
        replies = [
            ended.pay("late"),
            paid.pay("twice", amount=8000),
            unpaid.pay("short", amount=7999),
            unknown.pay("lost", amount=500),
            unknown.pay("lost, of no amount"),
        ]
        assert [reply.status for reply in replies] == [409, 409, 409, 404, 404]

    fields = ("paymentId", "cause", "orderId", "voucherId", "amount")
    listed = list(shared_shop.stray_payments().values())[-5:]
    assert [tuple(map(payment.get, fields)) for payment in listed] == [
        ("late", "order_ended", ended.id, sale.id, 16000),
        ("twice", "already_paid", paid.id, sale.id, 8000),
        ("short", "wrong_amount", unpaid.id, sale.id, 7999),
        ("lost", "no_such_order", unknown.id, None, 500),
        ("lost, of no amount", "no_such_order", unknown.id, None, None),
    ]
    assert [reply.code for reply in replies] == [payment["cause"] for payment in listed]
    assert {(each["currency"], "time" in each, "returnTime" in each) for each in listed} == {
        ("CNY", True, False)
    }
    assert pages(shared_shop.admin, "/admin/stray-payments", 2)[-5:] == listed
    assert sale.takings() == (1, 8000, 0, 0)


def test_an_orders_own_payment_is_never_stray(shared_shop):
    sale = shared_shop.sale()
    refunded, cancelled, unpaid = sale.paid_order(1), sale.stored_order(2), sale.stored_order(3)
    refunded.refund().ok()
    cancelled.cancel().ok()
    unknown = Order.known(shared_shop, 4, str(order_id(2, age=86400)))
    payment_id = f"payment-{refunded.id}"

    assert refunded.pay().json["repeated"]
    assert [order.pay(payment_id).success for order in (unpaid, cancelled, unknown)] == [False] * 3
    assert payment_id not in shared_shop.stray_payments()
    refusal = shared_shop.return_payment(payment_id)
    assert (refusal.status, refusal.code) == (409, "payment_reused")


def test_a_payment_that_is_reported_again_rightly_pays_its_order_and_leaves_the_list(shared_shop):
    sale = shared_shop.sale()
    mistyped, meant = sale.stored_order(1), sale.stored_order(2)
    assert mistyped.pay("in yuan", amount=80).code == "wrong_amount"
    stray_payment(sale, 3, "for another order")
    assert mistyped.pay("in yuan").code == "wrong_amount"
    assert len(sale.stray_payments()) == 2

    assert mistyped.pay("in yuan", amount=8000).ok()["state"] == "paid"
    assert meant.pay("for another order").ok()["state"] == "paid"
    assert sale.stray_payments() == sale.stray_payments("returned") == {}
    assert sale.takings() == (2, 16000, 0, 0)


def test_a_payment_is_returned_once_and_then_pays_nothing(shared_shop):
    sale = shared_shop.sale()
    ended, unpaid = stray_payment(sale, 1, "given back"), sale.stored_order(2)

    first, again = (shared_shop.return_payment("given back") for _ in range(2))

    assert (first.json.get("repeated"), again.json.get("repeated")) == (None, True)
    assert first.ok() == again.ok() == sale.stray_payments("returned")["given back"]
    assert (first.data["returnedBy"], "returnTime" in first.data) == (events_of(ended)[-1]["by"], True)
    for reply in (ended.pay("given back"), unpaid.pay("given back")):
        assert (reply.status, reply.code) == (409, "payment_returned")
    assert (sale.stray_payments(), unpaid.get().state) == ({}, "unpaid")


def test_mistakes_about_stray_payments_are_named(shared_shop):
    unknown = shared_shop.return_payment("never reported")
    assert (unknown.status, unknown.code) == (404, "no_such_payment")
    assert shared_shop.admin.post("/admin/stray-payments/returned", {}).json["field"] == "paymentId"
    assert shared_shop.admin.get("/admin/stray-payments?state=lost").json["field"] == "state"


def test_of_payments_that_race_for_one_order_all_but_one_are_stray(shared_shop):
    sale = shared_shop.sale()
    order = sale.stored_order(1)
    attempts = [f"attempt {number}" for number in range(6)]

    at_once(*(partial(order.pay, attempt) for attempt in attempts * 2))

    assert sorted([order.get().ok()["paymentId"], *sale.stray_payments()]) == attempts
    assert sale.takings() == (1, 8000, 0, 0)


def test_a_payment_is_either_returned_or_pays_an_order_when_both_are_reported_at_once(shared_shop):
    sale = shared_shop.sale()
    for buyer in range(1, 9):
        order, payment_id = sale.stored_order(buyer), f"contested {buyer}"
        assert order.pay(payment_id, amount=1).code == "wrong_amount"

        paid, returned = at_once(
            partial(order.pay, payment_id, amount=8000), partial(shared_shop.return_payment, payment_id)
        )

        assert (paid.code, returned.code) in [(None, "payment_reused"), ("payment_returned", None)]
    assert sale.takings()[0] + len(sale.stray_payments("returned")) == 8


@pytest.mark.slow
def test_an_operator_is_told_of_a_stray_payment_and_clears_it_with_the_commands(shop):
    def counted():
        return shop.admin.get("/admin/status").ok()["strayPayments"], shop.server.metrics()[
            "seckill_stray_payments"
        ]

    order = stray_payment(shop.sale(), 1, "pi_late")
    eventually(lambda: counted() == (1, 1))
    await_log(shop.server, "payment_stray")
    assert shop.run("stray-payments", "list", "--json").ok().json == [shop.stray_payments()["pi_late"]]
    table = shop.run("stray-payments", "list").ok().stdout
    assert all(word in table for word in ("pi_late", order.id, "order_ended")), table

    returned = shop.run("stray-payments", "returned", "pi_late", "--json").ok().json
    assert shop.run("stray-payments", "list", "--state", "returned", "--json").ok().json == [returned]
    assert shop.run("stray-payments", "list", "--json").ok().json == []
    assert shop.run("stray-payments", "returned", "pi_unknown").status != 0
    eventually(lambda: counted() == (0, 0))


def test_a_drill_makes_no_stray_payment_and_no_takings(shop):
    drill = shop.run("drill", "--buyers", 4, "--stock", 4, "--pay", "100%", "--json").ok().json["voucherId"]
    paid = shop.admin.get(f"/admin/orders?voucherId={drill}&state=paid").ok()[0]

    assert Order.known(shop, paid["userId"], paid["orderId"]).pay("twice").code == "already_paid"

    assert shop.stray_payments() == {}
    assert shop.takings(voucherId=drill).ok()["paidUnits"] == 4
    assert shop.takings().ok()["paidUnits"] == 0
    assert shop.takings(by="sale").ok() == shop.takings(by="day").ok() == []


@pytest.mark.long
def test_the_demo_makes_no_stray_payment_and_no_takings(tmp_path):
    with Up(tmp_path, "--demo") as up:
        buyer = Client(up.port, up.http.post("/demo/sessions", {"count": 1}).ok()[0])
        order = eventually(lambda: buyer.post(f"/voucher-order/seckill/{up.demo_sale}").json.get("orderId"))
        eventually(lambda: buyer.post(f"/demo/orders/{order}/pay").success)

        assert up.admin.post(f"/admin/orders/{order}/pay", {"paymentId": "twice"}).code == "already_paid"

        assert up.admin.get("/admin/stray-payments").ok() == []
        assert up.admin.get(f"/admin/takings?voucherId={up.demo_sale}").ok()["paidUnits"] == 1
        assert up.admin.get("/admin/takings").ok()["paidUnits"] == 0
