"""A sale is called off for good: nothing more is sold, paid or redeemed, and what was paid goes back."""

import collections
from functools import partial

import pytest

from harness import Order, eventually
from harness.feed import events_of
from harness.line import DrawSale, LineSale, in_seconds
from harness.planting import (
    WITHOUT_KEEPER,
    at_once,
    figures,
    pages,
    plant_orders,
    settled,
    transaction,
    wait_for_statement,
)
from harness.rules import edit, new_campaign
from harness.trial import NO_RESCUE


def wait_for_orders(sale, **counts):
    def reached():
        assert {state: count for state, count in figures(sale)["orders"].items() if count} == counts
        return True

    eventually(reached, 60, what=f"the orders to be {counts}")


@pytest.mark.sanitized
def test_a_concert_is_called_off_while_a_checkout_is_open(shared_shop):
    sale = shared_shop.sale(maxQuantity=3, pay_within=600)
    in_checkout = sale.stored_order(1)
    paid, partly_used, used = sale.paid_order(2, 2), sale.paid_order(3, 3), sale.paid_order(4)
    in_checkout.checkout(1800).ok()
    partly_used.redeem_part(1).ok()
    used.redeem().ok()
    orders = [in_checkout, paid, partly_used, used]

    assert sale.call_off(reason="The singer is ill").state == "called_off"

    assert [order.get().state for order in orders] == ["cancelled", "refunding", "refunding", "redeemed"]
    last_events = [events_of(order)[-1] for order in orders[:3]]
    assert [(event["cause"], event["units"], event["by"]) for event in last_events] == [
        ("cancel", 1, "system"),
        ("begin_refund", 2, "system"),
        ("begin_refund", 2, "system"),
    ]
    assert (sale.get().state, sale.buy(5).code) == ("called_off", "ended")
    assert in_checkout.checkout(1800).code == in_checkout.pay("too late").code == "order_ended"
    assert list(sale.stray_payments()) == ["too late"]
    assert paid.redeem().code == "refund_pending"
    assert paid.pay().json["repeated"]

    assert [order.refund().state for order in (paid, partly_used)] == ["refunded", "redeemed"]
    assert sale.takings() == (6, 48000, 4, 32000)
    assert (settled(sale)["stored"], sale.buy(5).code) == (2, "ended")


def test_calling_off_again_changes_nothing(shared_shop):
    sale = shared_shop.sale()
    order = sale.paid_order(1)

    replies = at_once(*[partial(sale.call_off, reason="Rain")] * 4)

    assert [reply.state for reply in replies] == ["called_off"] * 4
    assert sum("repeated" in reply.json for reply in replies) == 3
    assert [event["state"] for event in events_of(order)] == ["unpaid", "paid", "refunding"]
    actions = shared_shop.admin.get(f"/admin/actions?voucherId={sale.id}")
    assert [action["action"] for action in actions.ok()] == ["call_off", "create"]
    assert "Rain" in actions.text
    assert sale.id in [each["id"] for each in shared_shop.admin.get("/admin/sales?state=called_off").ok()]


def test_nothing_opens_the_sale_again(shared_shop):
    sale = shared_shop.sale()
    sale.pause().ok()
    sale.call_off().ok()

    edits = [{"endTime": in_seconds(7200)}, {"maxQuantity": 2}, {"waitList": True}, {"payWithin": 60}]
    for reply in (sale.resume(), sale.restock(1), *(edit(sale, **fields) for fields in edits)):
        assert (reply.status, reply.code) == (409, "called_off")
    assert edit(sale, title="Called off: rain", status=1).ok()["state"] == "called_off"
    assert sale.repair().ok()["balanced"]
    assert (sale.get().ok()["title"], sale.buy(1).code) == ("Called off: rain", "ended")


def test_no_open_unit_becomes_paid_again(shared_shop):
    sale = shared_shop.sale(maxQuantity=3)
    in_parts, failing, scanned, pending = (sale.paid_order(buyer, 2) for buyer in (1, 2, 3, 4))
    scanned.redeem().ok()
    pending.refund_part(1, pending=True).ok()
    sale.call_off().ok()

    replies = [in_parts.refund_part(1), failing.refund_part(0), scanned.unredeem(), pending.refund_part(1)]

    assert [reply.ok()["state"] for reply in replies] == ["refunding"] * 4
    for order in (in_parts, failing, scanned, pending):
        assert order.redeem().code == "refund_pending"
        assert order.refund().ok()["refundedValue"] == 16000
    assert settled(sale)["stored"] == 0


def test_free_orders_are_refunded_at_once_and_the_campaign_goes_on(shared_shop):
    campaign = new_campaign()
    friday, saturday = (shared_shop.sale(payValue=0, campaign=campaign) for _ in range(2))
    order = friday.stored_order(1)

    friday.call_off().ok()

    assert (order.get().state, friday.takings()) == ("refunded", (1, 0, 1, 0))
    assert saturday.stored_order(1).get().state == "paid"


def test_the_line_is_lost_and_gets_none_of_the_freed_units(shared_shop):
    sale = LineSale(shared_shop, 2)
    sale.stored_order(1)
    paid = sale.paid_order(2)
    sale.join(3, 4)

    sale.call_off().ok()
    paid.refund().ok()

    for buyer in (3, 4):
        sale.wait_for(buyer, "lost")
    assert sale.enter(5).code == "ended"
    sale.comes_to([], waiting=[])
    assert len(sale.rows()) == 2


def test_a_draw_that_was_not_made_yet_gives_nothing(shared_shop):
    sale = DrawSale(shared_shop, 2).join(1, 2, 3)

    assert sale.call_off().state == "called_off"

    assert sale.enter(4).code == "ended"
    for buyer in (1, 2, 3):
        sale.wait_for(buyer, "lost")
    sale.comes_to([], waiting=[])
    assert (sale.rows(), sale.get().state) == ([], "called_off")


def test_payments_that_race_the_call_are_either_to_be_refunded_or_stray(shared_shop):
    sale = shared_shop.sale(stock=16)
    orders = [sale.stored_order(buyer) for buyer in range(1, 17)]
    orders[0].pay().ok()

    *payments, called_off = at_once(*(order.pay for order in orders[:-1]), sale.call_off)
    payments.append(orders[-1].pay())

    called_off.ok()
    for order, payment in zip(orders, payments, strict=True):
        order.wait_for("refunding" if payment.success else "cancelled")
    refused = {order.id for order, payment in zip(orders, payments, strict=True) if not payment.success}
    assert {payment["orderId"] for payment in sale.stray_payments().values()} == refused
    assert sale.takings()[0] == 16 - len(refused)


def test_the_command_asks_for_yes(shared_shop):
    sale = shared_shop.sale()
    order = sale.paid_order(1)

    unsure = shared_shop.run("sale", "call-off", sale.id)
    assert (unsure.status, "--yes" in unsure.stderr, sale.get().state) == (2, True, "open")
    assert sale.call_off(reason="x" * 256).json["field"] == "reason"
    assert shared_shop.admin.post("/admin/sales/999999/call-off").code == "no_such_sale"

    done = shared_shop.run("sale", "call-off", sale.id, "--reason", "Rain", "--yes", "--json").ok()
    assert (done.json["state"], order.get().state, sale.buy(2).code) == ("called_off", "refunding", "ended")
    shared_shop.run("sale", "call-off", sale.id, "--yes").ok()


@pytest.mark.settings(keeper=NO_RESCUE)
def test_wins_that_are_still_in_rabbitmq_end_as_the_others_did(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,keeper")
    priced, free = shop.sale(), shop.sale(payValue=0)
    wins = [sale.buy_when_available(buyer) for sale in (priced, free) for buyer in (1, 2)]
    eventually(lambda: shop.redis.xlen(priced.key("outbox")) == shop.redis.xlen(free.key("outbox")) == 0)
    for sale in (priced, free):
        sale.call_off().ok()
    assert (shop.queue_depth() > 0, priced.rows(), free.rows()) == (True, [], [])

    shop.serve("writer")

    assert eventually(lambda: (reply := wins[0].pay("eager")).status != 503 and reply).code == "order_ended"
    wait_for_orders(priced, cancelled=2)
    wait_for_orders(free, refunded=2)
    assert list(priced.stray_payments()) == ["eager"]
    assert settled(priced)["stored"] == settled(free)["stored"] == 0


@pytest.mark.settings(keeper={"retain": "1h"})
def test_a_sale_can_be_called_off_long_after_it_was_retired(shop):
    sale = shop.sale(begins_in=-10_000)
    paid, unpaid = sale.paid_order(1), sale.stored_order(2)
    edit(sale, endTime=in_seconds(-7200)).ok()
    shop.sql("UPDATE seckill_action SET create_time = create_time - INTERVAL 2 HOUR")
    eventually(lambda: figures(sale).get("retired"))

    assert sale.call_off().state == "called_off"

    assert (unpaid.get().state, paid.redeem().code) == ("cancelled", "refund_pending")
    assert paid.refund().state == "refunded"
    assert (settled(sale)["stored"], sale.buy(3).code) == (0, "ended")


@pytest.mark.settings(keeper={"lease": "500ms"})
def test_the_keeper_finishes_a_large_sale_although_it_is_killed(idle_shop):
    shop, count = idle_shop, 2100
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=count)
    base = plant_orders(sale, count)
    sale.repair().ok()
    unpaid, paid = (Order.known(shop, buyer, str(base + buyer)) for buyer in (count - 1, count))
    paid.pay().ok()

    sale.call_off().ok()

    assert [figures(sale)["orders"][state] for state in ("cancelled", "unpaid", "paid")] == [2000, 99, 1]
    assert unpaid.checkout(60).code == unpaid.pay().code == "order_ended"
    assert paid.redeem().code == "refund_pending"
    with transaction(shop, "SELECT * FROM tb_voucher_order WHERE id = %s FOR UPDATE", base + count - 2):
        keeper = shop.serve("keeper")
        wait_for_statement(shop, "%tb_voucher_order%FOR UPDATE")
        keeper.kill()
    keeper.start()

    wait_for_orders(sale, cancelled=count - 1, refunding=1)
    causes = collections.Counter(event["cause"] for event in pages(shop.admin, "/admin/events", 1000))
    assert causes == {"pay": 1, "cancel": count - 1, "begin_refund": 1}
    assert settled(sale)["stored"] == 1
