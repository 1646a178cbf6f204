"""Refunds as a provider makes them: they take time, may fail, and are reported in any order."""

from functools import partial

import pytest

from harness.feed import events_of, story_of
from harness.planting import at_once, settled
from harness.sale import with_key

PENDING = {"pending": True}


@pytest.mark.sanitized
def test_a_meal_cannot_be_had_while_its_refund_is_on_the_way(shared_shop):
    sale = shared_shop.sale(stock=1)
    order = sale.paid_order(1)

    assert order.refund(json=PENDING | {"reason": "Moved away"}).state == "refunding"
    assert order.refund(json=PENDING).json["repeated"]
    refusal = order.redeem()
    assert (refusal.status, refusal.code, refusal.state) == (409, "refund_pending", "refunding")
    assert (settled(sale)["stock"], sale.takings()) == (0, (1, 8000, 0, 0))

    assert order.refund().state == "refunded"
    assert (settled(sale)["stock"], sale.takings()) == (1, (1, 8000, 1, 8000))
    history = order.get().ok()["history"][2:]
    assert story_of(history) == [("begin_refund", "refunding", 1, 8000), ("refund", "refunded", 1, 8000)]
    assert history[0]["reason"] == "Moved away"
    assert [event.get("amount") for event in events_of(order)[2:]] == [None, 8000]


def test_a_pending_refund_remembers_its_part(shared_shop):
    sale = shared_shop.sale(stock=3, maxQuantity=3)
    order = sale.paid_order(1, 3)
    assert order.refund_part(1, amount=7500, restock=False, pending=True).state == "refunding"
    assert order.units() == (3, 0, 0)
    assert order.refund(json=PENDING).code == order.refund_part(2, pending=True).code == "refund_pending"

    assert order.refund().json["field"] == "Idempotency-Key"
    completed = order.refund(headers=with_key()).ok()

    assert (completed["state"], completed["refundedValue"], order.units()) == ("paid", 7500, (2, 0, 1))
    assert (settled(sale)["total"], settled(sale)["stock"]) == (2, 0)
    assert order.refund().ok()["refundedValue"] == 23500
    assert settled(sale)["stock"] == 2


def test_after_a_refund_has_failed_the_order_can_be_redeemed_again(shared_shop):
    sale = shared_shop.sale()
    order = sale.paid_order(1)
    order.refund(json=PENDING).ok()

    assert order.refund(json={"quantity": 0}).json["field"] == "Idempotency-Key"
    paid_again = order.refund_part(0).ok()

    assert (paid_again["state"], paid_again["refundedValue"], paid_again.get("refundTime")) == (
        "paid",
        0,
        None,
    )
    assert order.redeem().state == "redeemed"
    assert (settled(sale)["stock"], sale.takings()) == (9, (1, 8000, 0, 0))


def test_a_refund_that_is_reported_before_its_payment_gives_no_goods(shared_shop):
    sale = shared_shop.sale()
    order = sale.stored_order(1)

    for _ in range(2):
        assert order.refund(json={"paymentId": "overtaken", "amount": 8000}).ok()["state"] == "unpaid"
    refusal = order.pay("overtaken")

    assert (refusal.status, refusal.code, refusal.state) == (409, "payment_returned", "unpaid")
    assert order.redeem().code == "not_paid"
    returned = sale.stray_payments("returned")["overtaken"]
    assert (returned["cause"], returned["orderId"], returned["amount"]) == ("refunded_first", order.id, 8000)
    assert (sale.stray_payments(), sale.takings(), len(events_of(order))) == ({}, (0, 0, 0, 0), 1)
    assert order.pay("second attempt").ok()["state"] == "paid"


def test_a_part_that_is_reported_before_its_payment_must_wait_for_it(shared_shop):
    sale = shared_shop.sale(maxQuantity=2)
    order = sale.stored_order(1, 2)
    report = partial(order.refund_part, 1, key=f"part of {order.id}", paymentId="slow")

    assert order.refund(json=PENDING | {"paymentId": "slow"}).code == "not_paid"
    assert (report().code, sale.stray_payments("returned")) == ("not_paid", {})
    order.pay("slow").ok()
    assert report().ok()["refundedValue"] == 8000


def test_refunding_a_second_payment_leaves_the_order_paid(shared_shop):
    sale = shared_shop.sale()
    order, other = sale.paid_order(1), sale.paid_order(2)
    assert order.pay("second").code == "already_paid"
    before = order.get().ok()

    assert order.refund(json={"paymentId": f"payment-{other.id}"}).code == "payment_reused"
    assert order.refund(json={"paymentId": "second", "amount": 7000}).code == "wrong_amount"
    assert order.refund(json=PENDING | {"paymentId": "second"}).ok()["state"] == "paid"
    assert list(sale.stray_payments()) == ["second"]
    for payment_id in ("second", "second", "third, and not reported yet"):
        assert order.refund(json={"paymentId": payment_id, "amount": 8000}).ok()["state"] == "paid"

    assert (order.get().ok(), other.get().state) == (before, "paid")
    assert (sale.stray_payments(), len(sale.stray_payments("returned"))) == ({}, 2)
    assert order.refund(json={"paymentId": f"payment-{order.id}"}).state == "refunded"


def test_a_payment_and_its_refund_that_are_reported_at_once_leave_nothing_paid(shared_shop):
    sale = shared_shop.sale()
    for buyer in range(1, 11):
        order, payment_id = sale.stored_order(buyer), f"there and back {buyer}"

        paid, refunded = at_once(
            partial(order.pay, payment_id), partial(order.refund, json={"paymentId": payment_id})
        )

        assert (paid.code, refunded.state) in [(None, "refunded"), ("payment_returned", "unpaid")]
    paid_units, _, refunded_units, _ = sale.takings()
    assert paid_units == refunded_units == 10 - len(sale.stray_payments("returned"))
