"""A payment takes time: a checkout holds its order, and a grace follows every deadline."""

import time
from datetime import datetime

import pytest

from harness import eventually
from harness.feed import events_of
from harness.planting import settled
from harness.rules import edit

DAY = 24 * 3600


def moment(order, field):
    return datetime.fromisoformat(order.get().ok()[field]).timestamp()


def let_time_pass(order, seconds):
    """Moves the order's times back."""
    columns = ("create_time", "pay_by", "first_pay_by", "checkout_until")
    changes = ", ".join(f"{column} = {column} - INTERVAL {seconds} SECOND" for column in columns)
    order.shop.sql(f"UPDATE tb_voucher_order SET {changes} WHERE id = %s", order.id)


@pytest.mark.parametrize(("pay_within", "grace"), [(600, 60), (DAY, 300)], ids=["a tenth", "five minutes"])
def test_a_card_that_is_charged_in_time_and_reported_just_after_gets_its_order(
    shared_shop, pay_within, grace
):
    sale = shared_shop.sale(stock=2, pay_within=pay_within)
    late, too_late = sale.stored_order(1), sale.stored_order(2)
    let_time_pass(late, pay_within + grace - 15)
    let_time_pass(too_late, pay_within + grace)

    too_late.wait_for("expired")
    assert late.pay().ok()["state"] == "paid"
    assert too_late.pay().code == "order_ended"
    assert list(sale.stray_payments()) == [f"payment-{too_late.id}"]
    assert settled(sale)["stock"] == 1


@pytest.mark.sanitized
def test_a_checkout_outlasts_the_time_to_pay_and_an_abandoned_one_frees_its_unit(shared_shop):
    sale = shared_shop.sale(stock=3, pay_within=2)
    paying = sale.stored_order(1)
    paying.checkout(1800).ok()
    abandoned = sale.stored_order(2)
    until = datetime.fromisoformat(abandoned.checkout(4).ok()["checkoutUntil"]).timestamp()
    sale.buy(3).wait_for("expired")

    assert paying.pay().ok()["state"] == "paid"
    abandoned.wait_for("expired")
    assert datetime.fromisoformat(events_of(abandoned)[-1]["time"]).timestamp() >= until
    assert ["checkoutUntil" in order.get().ok() for order in (paying, abandoned)] == [False, False]
    assert settled(sale)["stock"] == 2


def test_a_checkout_moves_the_deadline_but_never_earlier_and_makes_no_event(shared_shop):
    order = shared_shop.sale(pay_within=600).stored_order(1)
    first = order.get().ok()["payBy"]

    assert order.checkout(60).ok()["payBy"] == first
    held = order.checkout(1800).ok()
    assert (
        moment(order, "payBy") == moment(order, "checkoutUntil") == pytest.approx(time.time() + 1800, abs=30)
    )
    assert order.checkout(900).ok()["payBy"] == held["payBy"]

    assert shared_shop.buyer(1).get(f"/voucher-order/{order.id}").ok()["payBy"] == held["payBy"]
    assert [(event["cause"], event["payBy"]) for event in events_of(order)] == [("store", held["payBy"])]


def test_the_buyer_cannot_cancel_during_a_checkout_but_the_shop_can(shared_shop):
    sale = shared_shop.sale()
    brief, lasting = sale.stored_order(1), sale.stored_order(2)
    assert "payBy" not in lasting.checkout(1800).ok()
    brief.checkout(2).ok()
    until = moment(brief, "checkoutUntil")

    refusal = lasting.cancel_as_buyer()
    assert (refusal.status, refusal.code, refusal.state) == (200, "in_checkout", "unpaid")
    assert lasting.cancel().ok()["state"] == "cancelled"
    eventually(lambda: brief.cancel_as_buyer().success)
    assert time.time() >= until
    assert settled(sale)["stock"] == 10


def test_checkouts_cannot_hold_an_order_for_ever(shared_shop):
    order = shared_shop.sale(pay_within=600).stored_order(1)
    order.checkout(DAY - 60).ok()
    let_time_pass(order, DAY - 120)
    held_until = moment(order, "payBy")

    refusal = order.checkout(800)
    assert (refusal.status, refusal.code, refusal.state) == (409, "checkout_too_long", "unpaid")
    assert moment(order, "payBy") == held_until
    assert order.checkout(660).success


def test_a_checkout_needs_a_time_within_a_day_and_an_unpaid_order(shared_shop):
    sale = shared_shop.sale(pay_within=600)
    unpaid, paid, cancelled = sale.stored_order(1), sale.paid_order(2), sale.stored_order(3)
    cancelled.cancel().ok()
    before, path = unpaid.get().ok(), f"/admin/orders/{unpaid.id}/checkout"

    malformed = [shared_shop.admin.post(path, body) for body in ({}, {"until": "soon"})]
    for reply in (unpaid.checkout(-5), unpaid.checkout(DAY + 60), *malformed):
        assert (reply.status, reply.json["field"]) == (400, "until")
    assert unpaid.get().ok() == before
    assert [order.checkout(60).code for order in (paid, cancelled)] == ["already_paid", "order_ended"]


def test_a_late_payment_gets_no_price_that_has_ended(shared_shop):
    sale = shared_shop.sale(pay_within=600, payValue=4900)
    held, lapsed = sale.stored_order(1), sale.stored_order(2)
    held.checkout(1800).ok()
    edit(sale, payValue=6900).ok()
    for order in (held, lapsed):
        let_time_pass(order, 700)
    lapsed.wait_for("expired")
    again = sale.stored_order(2)

    assert held.pay(amount=4900).ok()["payValue"] == 4900
    assert lapsed.pay("early bird", amount=4900).code == "order_ended"
    assert again.pay("early bird", amount=4900).code == "wrong_amount"
    assert list(sale.stray_payments()) == ["early bird"]
    assert sale.takings() == (1, 4900, 0, 0)


def test_a_payment_keeps_its_method_and_is_never_refused_for_it(shared_shop):
    sale = shared_shop.sale()
    methods = ["SEPA 直接借记", "é" * 255, "x" * 256, {"type": "card"}]
    orders = [sale.stored_order(buyer) for buyer in range(1, 5)]
    for order, method in zip(orders, methods, strict=True):
        order.pay(payMethod=method).ok()

    assert [order.get().ok().get("payMethod") for order in orders] == [*methods[:2], None, None]


@pytest.mark.long
def test_an_outage_in_the_grace_moves_the_deadline(idle_shop):
    gateway = idle_shop.serve("gateway,relay,writer")
    idle_shop.serve("keeper")
    sale = idle_shop.sale(pay_within=40)
    paid, forgotten = sale.stored_order(1), sale.stored_order(2)
    end_of_grace = moment(forgotten, "payBy") + 4
    eventually(lambda: time.time() > end_of_grace - 3, 60)

    with gateway.down():
        eventually(lambda: time.time() > end_of_grace + 3)

    assert eventually(lambda: (reply := paid.pay()).status != 503 and reply).state == "paid"
    forgotten.wait_for("expired")
    assert settled(sale)["stored"] == 1
