"""The books against the stores, once trade has stopped."""

import itertools
import time

from ..line import assert_no_entry_is_told_after_its_end
from ..losses import losses, orders_to_check
from ..planting import pages
from ..waiting import eventually
from . import line, money
from .books import LIVE, PAY_WITHIN, Order
from .floor import PATIENCE


def stored_orders(shop):
    return {view["orderId"]: view for view in pages(shop.admin, "/admin/orders", 1000)}


def await_rest(floor):
    """Waits until every unit is at rest, and returns the audits. A line's next winners get an hour to pay."""
    admin = floor.shop.admin
    for offer in floor.lines:
        admin.patch(f"/admin/sales/{offer.id}", {"payWithin": 3600}).ok()
    called_off = {sale["id"] for sale in pages(admin, "/admin/sales", 1000) if sale["state"] == "called_off"}

    def balanced_audits():
        audits = [admin.get(f"/admin/sales/{offer.id}/audit").ok() for offer in floor.offers]
        for audit in audits:
            assert audit["balanced"], audit
            assert audit["queued"] == audit["owed"] == 0, audit
        return audits

    def at_rest():
        for offer in floor.lines:
            _cut_the_grace_short(offer)
        before = stored_orders(floor.shop)
        assert not floor.shop.sql(
            "SELECT id FROM tb_voucher_order WHERE status = 1 AND pay_by < NOW() + INTERVAL 1 MINUTE"
        )
        # The keeper has yet to finish a restock that got no clear answer.
        assert not floor.shop.sql("SELECT voucher_id FROM seckill_sale WHERE target_total IS NOT NULL")
        states = {view["state"] for view in before.values() if view["voucherId"] in called_off}
        assert not states & {"unpaid", "paid"}, "a sale that was called off still has open orders"
        audits = balanced_audits()
        for offer in floor.lines:
            line.assert_no_entry_can_be_served(offer)
        assert balanced_audits() == audits  # Or else an entry has been served just now.
        assert stored_orders(floor.shop) == before
        return audits

    return eventually(at_rest, PATIENCE, what="the sales to come to rest")


def _cut_the_grace_short(offer):
    """An hour to pay also gives the sale's earlier orders five minutes of grace."""
    offer.sale.shop.sql(
        "UPDATE tb_voucher_order SET pay_by = pay_by - INTERVAL 5 MINUTE"
        " WHERE voucher_id = %s AND status = 1 AND pay_by BETWEEN NOW(3) - INTERVAL 5 MINUTE AND NOW(3)",
        offer.id,
    )


def assert_no_objection(floor, *, before=float("inf")):
    for when, objection in floor.objections:
        if when < before:
            raise objection


def assert_every_promise(floor):
    money.assert_no_unit_was_both_redeemed_and_refunded(floor)
    assert_no_objection(floor)
    audits = await_rest(floor)
    if floor.draw:
        floor.draw.assert_it_was_drawn_once_among_all_entries()
    stored = stored_orders(floor.shop)
    drawn = {order_id for order_id, view in stored.items() if floor.draw and floor.draw.owns(view)}
    stored = {order_id: view for order_id, view in stored.items() if order_id not in drawn}
    line.record_the_wins_that_nobody_saw(floor)
    _assert_yes_means_yes_and_no_means_no(floor, stored)
    money.assert_the_books_balance(floor)
    line.assert_nobody_jumped_the_line(floor)
    for offer in floor.lines:
        line.assert_the_line_is_as_confirmed(floor, offer)
    _assert_the_sales_are_as_confirmed(floor)
    _assert_every_unit_is_in_an_order_or_on_sale(floor, stored, audits)
    _assert_the_reader_has_every_story(floor, drawn)
    money.assert_the_reader_has_every_change(floor)
    line.assert_the_reader_has_every_entry(floor)
    assert_no_entry_is_told_after_its_end(floor.line_reader.events)
    if floor.listener:
        floor.listener.assert_it_agrees_with(floor.reader)
        floor.listener.assert_nothing_accepted_came_again()
    assert [audit for audit in floor.shop.run("audit", "--json").json if not audit["balanced"]] == []


def _assert_yes_means_yes_and_no_means_no(floor, stored):
    """With the states, this is also "paid stays paid"."""
    for order_id in sorted(stored.keys() - floor.orders.keys()):
        buyer = floor.buyers[stored[order_id]["userId"]]
        floor.orders[order_id] = Order(order_id, buyer.id, buyer.settle_doubt(stored[order_id]["voucherId"]))
    for order in floor.orders.values():
        assert order.id in stored, f"{order} has no row"
        view = stored[order.id]
        order.notice(view["state"])
        is_called_off = order.state == "paid" and order.offer.is_called_off
        assert view["state"] == ("refunding" if is_called_off else order.state), (order, view)
        assert view.get("paymentId") == (order.payment and order.payment.id), (order, view)
        order.assert_its_counts(view)
        order.assert_its_terms(view)
        asked = order.request
        assert False in order.offer.paused.between(asked.sent, asked.answered), f"{order} was won in a pause"
        assert False in order.offer.called_off.between(asked.sent, asked.answered), (
            f"{order} was won too late"
        )
        floor.seen[order.state] += 1


def _assert_the_sales_are_as_confirmed(floor):
    sales = {sale["id"]: sale for sale in pages(floor.shop.admin, "/admin/sales", 1000)}
    for offer in floor.offers:
        sale = sales.pop(offer.id)
        total = offer.total - sum(order.written_off for order in floor.orders_of(offer))
        expected = (total, offer.price.latest, offer.paused.latest and not offer.is_called_off)
        assert (sale["total"], sale["payValue"], sale["state"] == "paused") == expected, sale
        assert (sale["state"] == "called_off") == offer.is_doomed, sale
    if floor.draw:
        assert sales.pop(floor.draw.sale.id)["total"] == floor.draw.sale.stock
    assert {voucher_id: sale["title"] for voucher_id, sale in sales.items()} == floor.created


def _assert_every_unit_is_in_an_order_or_on_sale(floor, stored, audits):
    for offer, audit in zip(floor.offers, audits, strict=True):
        live = [view for view in stored.values() if view["voucherId"] == offer.id and view["state"] in LIVE]
        rest = audit["total"] - sum(view["quantity"] - view["refundedQuantity"] for view in live)
        assert audit["stock"] == offer.sale.mysql_stock == rest >= 0, audit


def _assert_the_reader_has_every_story(floor, drawn):
    """An order whose row was lost and that had moved on by then is not announced as stored again."""
    floor.reader.assert_it_missed_nothing()
    stories = floor.reader.stories()
    assert stories.keys() == floor.orders.keys() | drawn
    went_back = floor.went_back
    for order in floor.orders.values():
        story, states = stories[order.id], order.states
        if order.offer.is_doomed:
            story, states = _without_the_call_off(story), _without_the_call_off(states)
        assert story == states or (went_back and story == states[1:]), (order, story)


def _without_the_call_off(states):
    """The books do not know at which of its changes a paid order became `refunding`."""
    return [
        state for state, _ in itertools.groupby("paid" if each == "refunding" else each for each in states)
    ]


def assert_the_hold(floor, storm):
    """The journal has a gap. The service says what to check, gives nothing away, and waits."""
    shop = floor.shop
    assert "wipe_redis" in storm.struck, f"a hold, though Redis kept its data: {losses(shop)}"
    assert_no_objection(floor, before=storm.round_began)
    in_hold = stored_orders(shop)
    to_check = orders_to_check(shop)
    for order in floor.orders.values():
        if "paid" in order.states and order.id in in_hold:
            state = in_hold[order.id]["state"]
            assert state not in ("expired", "cancelled"), f"{order} is {state}"
            is_behind = state in order.states[:-1] and state != "refunded"
            assert not is_behind or order.id in to_check, f"{order} is {state}, and is not listed"

    unpaid = [order_id for order_id, view in in_hold.items() if view["state"] == "unpaid"]
    for order_id in unpaid[:1]:
        assert shop.admin.post(f"/admin/orders/{order_id}/cancel").code == "busy"
    for order in floor.orders.values():
        if in_hold.get(order.id, {}).get("state") == "paid" and order.state in ("redeemed", "refunded"):
            code = shop.admin.post(f"/admin/orders/{order.id}/redeem").code
            assert code == "on_hold" or (code == "refund_pending" and order.offer.may_be_called_off), order
    time.sleep(PAY_WITHIN + 0.5)  # Every deadline passes, and the keeper has two turns.
    still = stored_orders(shop)
    assert {still[order_id]["state"] for order_id in unpaid} <= {"unpaid"}

    shop.run("recover", "--accept-loss").ok()
    assert "accepted" in {loss["state"] for loss in losses(shop)}
    audits = await_rest(floor)
    _assert_every_unit_is_in_an_order_or_on_sale(floor, stored_orders(shop), audits)
    floor.draw.close()
    floor.draw.sale.wait_for_rows(floor.draw.sale.stock)
    floor.reader.assert_it_missed_nothing()
    floor.listener.assert_it_agrees_with(floor.reader)
    assert shop.sale().id > max([*floor.created, floor.draw.sale.id])
