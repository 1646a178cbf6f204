"""The units of an order are redeemed, unredeemed and refunded one by one, and each is freed once."""

from functools import partial
from urllib.parse import quote

import pytest

from harness import eventually
from harness.feed import events_of, story_of
from harness.line import LineSale
from harness.planting import at_once, figures, settled
from harness.rules import edit, new_campaign
from harness.sale import with_key
from harness.webhooks import Endpoint, variable


def concert(shop, stock=10, **fields):
    return shop.sale(stock, **({"payValue": 4900, "maxQuantity": 4} | fields))


@pytest.mark.sanitized
def test_one_of_three_seats_is_refunded_and_the_others_are_let_in_one_by_one(shared_shop):
    sale = concert(shared_shop, stock=3)
    order = sale.paid_order(1, 3)

    refunded = order.refund_part(1, reason="Cannot come").ok()
    assert (refunded["state"], refunded["refundedValue"], refunded["currency"]) == ("paid", 4900, "CNY")
    assert (settled(sale)["stock"], sale.buy(1).code) == (1, "duplicate")
    assert (order.redeem_part(1).state, order.units()) == ("paid", (1, 1, 1))
    assert (order.redeem().state, order.units()) == ("redeemed", (0, 2, 1))

    seen = shared_shop.buyer(1).get(f"/voucher-order/{order.id}").ok()
    assert [seen[name] for name in ("quantity", "payValue", "redeemedQuantity")] == [3, 14700, 2]
    history = order.get().ok()["history"]
    assert story_of(history) == story_of(events_of(order))
    assert story_of(history) == [
        ("store", "unpaid", 3, None),
        ("pay", "paid", 3, 14700),
        ("refund", "paid", 1, 4900),
        ("redeem", "paid", 1, None),
        ("redeem", "redeemed", 1, None),
    ]
    assert [entry.get("reason") for entry in history] == [None, None, "Cannot come", None, None]
    assert (settled(sale)["stored"], sale.takings()) == (2, (3, 14700, 1, 4900))


def test_the_service_says_whether_the_call_with_a_key_was_made(shared_shop):
    def call_with(key):
        return shared_shop.admin.get(f"/admin/calls/{quote(key, safe='')}").ok()

    order = shared_shop.sale(maxQuantity=2).paid_order(1, 2)
    assert order.redeem_part(3, key="scan 1/2").code == "not_enough"
    assert call_with("scan 1/2") == {"made": False}

    order.redeem_part(1, key="scan 1/2").ok()

    assert call_with("scan 1/2") == {"made": True, "result": order.id}
    assert call_with("SCAN 1/2") == {"made": False}
    assert shared_shop.admin.get(f"/admin/calls/{'k' * 256}").code == "invalid"


def test_of_two_people_who_saw_the_same_history_only_one_refunds(shared_shop):
    order = shared_shop.sale(maxQuantity=4).paid_order(1, 4)
    seen = len(order.get().ok()["history"])

    order.refund_part(1, key="first desk", historyLength=seen).ok()

    assert order.refund_part(1, key="second desk", historyLength=seen).code == "order_changed"
    assert order.refund_part(1, key="first desk", historyLength=seen).json["repeated"]
    assert order.redeem(json={"historyLength": seen}).code == "order_changed"
    assert order.units() == (3, 0, 1)


def test_an_edit_that_is_repeated_under_its_key_does_not_undo_a_later_one(shared_shop):
    sale = shared_shop.sale()
    patch = partial(shared_shop.admin.request, "PATCH", f"/admin/sales/{sale.id}")
    patch({"payValue": 800}, headers=with_key("slow")).ok()
    patch({"payValue": 4900}).ok()

    assert patch({"payValue": 800}, headers=with_key("slow")).ok()["payValue"] == 4900
    assert patch({"payValue": 1}, headers=with_key("slow")).code == "key_reused"


def test_a_wrong_scan_is_undone_and_the_order_can_be_refunded_after_all(shared_shop):
    sale = concert(shared_shop)
    order = sale.paid_order(1, 3)
    assert order.unredeem().code == "not_redeemed"
    order.redeem().ok()
    assert order.refund().code == "already_redeemed"

    assert (order.unredeem_part(1).state, order.units()) == ("paid", (1, 2, 0))
    assert order.unredeem_part(3).code == "not_enough"
    assert "useTime" not in order.unredeem().ok()
    assert order.unredeem().json["repeated"]

    assert order.refund().ok()["refundedValue"] == 14700
    assert [(event["cause"], event["units"]) for event in events_of(order)[2:]] == [
        ("redeem", 3),
        ("unredeem", 1),
        ("unredeem", 2),
        ("refund", 3),
    ]
    assert settled(sale)["stock"] == 10


def test_a_damaged_unit_is_refunded_and_nobody_in_the_line_gets_it(shared_shop):
    sale = LineSale(shared_shop, 3, maxQuantity=3)
    order = sale.paid_order(1, 3)
    sale.join(2, 3)

    order.refund_part(1, restock=False).ok()
    sale.comes_to([1], waiting=[2, 3])
    order.refund_part(1).ok()
    sale.comes_to([1, 2], waiting=[3])
    assert order.refund(json={"restock": False}).state == "refunded"
    sale.comes_to([2], waiting=[3])

    assert (figures(sale)["total"], sale.mysql_stock) == (1, 0)
    assert sale.restock(1).ok()["total"] == 2
    sale.comes_to([2, 3], waiting=[])


def test_refunding_a_seat_and_then_its_order_frees_the_seat_once(shared_shop):
    sale = LineSale(shared_shop, 3, maxQuantity=3)
    order = sale.paid_order(1, 3)
    sale.join(2, 3, 4, 5)

    first, again = (order.refund_part(1, key=f"seat of {order.id}") for _ in range(2))
    assert (first.json.get("repeated"), again.json.get("repeated")) == (None, True)
    sale.comes_to([1, 2], waiting=[3, 4, 5])

    assert order.refund().ok()["refundedValue"] == 24000
    assert order.refund().json["repeated"]
    assert order.refund_part(3).code == "not_enough"
    sale.comes_to([2, 3, 4], waiting=[5])


@pytest.mark.sanitized
def test_of_refunds_and_scans_that_race_each_unit_goes_to_one(shared_shop):
    gateways = [shared_shop.server, shared_shop.serve("gateway")]
    sale = LineSale(shared_shop, 8, maxQuantity=8)
    order = sale.paid_order(1, 8)
    line = list(range(2, 12))
    sale.join(*line)
    # Each call is sent to both gateways, with the same key.
    calls = [
        partial(change, 1, key=f"{order.id} {change.__name__} {number}", via=gateway)
        for number in range(6)
        for change in (order.refund_part, order.redeem_part)
        for gateway in gateways
    ]

    replies = at_once(*calls)

    assert [reply.success for reply in replies[0::2]] == [reply.success for reply in replies[1::2]]
    refunds, scans = (sum(reply.success for reply in replies[first::4]) for first in (0, 2))
    assert order.units() == (0, scans, refunds)
    assert {reply.status for reply in replies} == {200, 409}
    sale.comes_to([1, *line[:refunds]], waiting=line[refunds:])
    assert sale.takings() == (8, 64000, refunds, refunds * 8000)


def test_the_buyers_place_in_a_campaign_is_free_once_no_unit_is_left(shared_shop):
    campaign = new_campaign()
    friday, saturday = (concert(shared_shop, stock=2, campaign=campaign) for _ in range(2))
    friday.stored_order(1, 2).cancel().ok()
    order = saturday.paid_order(1, 2)
    assert settled(friday)["stock"] == 2

    order.refund_part(1).ok()
    assert (settled(saturday)["stock"], friday.buy(1).code) == (1, "campaign_limit")
    assert order.refund_part(1).state == "refunded"
    assert (settled(saturday)["stock"], friday.buy(1).code) == (2, None)


def test_amounts_are_apart_from_units_and_never_exceed_the_payment(shared_shop):
    sale = concert(shared_shop)
    order = sale.paid_order(1, 3)
    edit(sale, payValue=9900).ok()

    assert order.refund_part(1, amount=4400).ok()["refundedValue"] == 4400
    assert (order.refund_part(0, amount=6000).state, order.units()) == ("paid", (2, 0, 1))
    assert order.refund_part(1, amount=4301).code == "above_paid"
    assert order.refund_part(1).ok()["refundedValue"] == 14700
    assert (order.refund().state, order.units()) == ("refunded", (0, 0, 3))

    assert [event["amount"] for event in events_of(order)[2:]] == [4400, 6000, 4300, 0]
    assert sale.takings() == (3, 14700, 3, 14700)
    assert settled(sale)["stock"] == 10


def test_money_alone_can_be_refunded_of_any_order_that_was_paid(shared_shop):
    sale = concert(shared_shop)
    redeemed, less_a_fee, unpaid = sale.paid_order(1), sale.paid_order(2), sale.stored_order(3)
    redeemed.redeem().ok()
    less_a_fee.refund_part(1, amount=4400).ok()

    replies = [order.refund_part(0, amount=500) for order in (redeemed, less_a_fee, unpaid)]

    assert [(reply.code, reply.state) for reply in replies] == [
        (None, "redeemed"),
        (None, "refunded"),
        ("not_paid", "unpaid"),
    ]
    assert redeemed.refund().code == redeemed.refund(json={"pending": True}).code == "already_redeemed"
    assert (sale.takings(), settled(sale)["stock"]) == ((2, 9800, 1, 5400), 8)


def test_a_call_that_cannot_be_made_says_why_and_changes_nothing(shared_shop):
    sale = concert(shared_shop)
    order = sale.paid_order(1, 4)
    order.redeem_part(2, key=f"scan of {order.id}").ok()
    before = order.get().ok()

    def refusal(reply):
        return reply.status, reply.json.get("field", reply.code)

    for call in (order.redeem, order.unredeem, order.refund):
        assert refusal(call(json={"quantity": 1})) == (400, "Idempotency-Key")
        assert refusal(call(json={"quantity": 3}, headers=with_key())) == (409, "not_enough")
        assert refusal(call(json={"quantity": 1}, headers=with_key(f"scan of {order.id}"))) == (
            409,
            "key_reused",
        )
        for quantity in (-1, 1.5, "two", "", None):
            assert refusal(call(json={"quantity": quantity}, headers=with_key())) == (400, "quantity")
    assert refusal(order.redeem_part(0)) == refusal(order.unredeem_part(0)) == (400, "quantity")
    assert refusal(order.refund(json={"quantity": 0, "amount": 100})) == (400, "Idempotency-Key")
    assert refusal(order.refund(json={"amount": 100}, headers=with_key())) == (400, "quantity")
    assert refusal(order.refund_part(1, amount=19601)) == (409, "above_paid")
    assert refusal(order.refund_part(1, amount=-1)) == (400, "amount")
    assert refusal(order.refund_part(1, reason="x" * 256)) == (400, "reason")
    assert refusal(order.refund_part(1, restock="perhaps")) == (400, "restock")

    assert order.get().ok() == before
    assert (settled(sale)["stored"], sale.takings()) == (4, (4, 19600, 0, 0))


def test_naming_all_units_or_their_price_needs_no_key(shared_shop):
    sale = concert(shared_shop)
    first, second = sale.paid_order(1, 2), sale.paid_order(2, 2)

    assert first.redeem(json={"quantity": 2}).state == "redeemed"
    assert first.unredeem(json={"quantity": 2}).state == "paid"
    assert first.refund(json={"quantity": 2, "amount": 9800}).state == "refunded"
    assert second.refund(json={"amount": 9800}).state == "refunded"
    assert second.refund(json={"amount": 9800}).json["repeated"]


@pytest.mark.parametrize("may_rebuy", [True, False])
def test_the_holder_of_a_free_ticket_gives_it_back(shared_shop, may_rebuy):
    sale = concert(shared_shop, stock=4, payValue=0, mayRebuy=may_rebuy)
    unused, used = sale.stored_order(1, 2), sale.stored_order(2, 2)
    used.redeem_part(1).ok()

    assert unused.cancel().code == used.cancel_as_buyer().code == "already_paid"
    assert unused.cancel_as_buyer().ok()["state"] == "cancelled"
    assert unused.cancel_as_buyer().ok()["state"] == "cancelled"

    assert unused.redeem().code == "order_ended"
    assert (settled(sale)["stock"], sale.takings()) == (2, (4, 0, 2, 0))
    assert sale.buy(1).code == (None if may_rebuy else "forfeited")


def test_a_free_order_that_was_partly_refunded_gives_back_only_the_rest(shared_shop):
    sale = concert(shared_shop, stock=3, payValue=0)
    order = sale.stored_order(1, 3)
    order.refund_part(1).ok()

    assert order.cancel_as_buyer().ok()["state"] == "cancelled"
    assert (settled(sale)["stock"], sale.takings()) == (3, (3, 0, 3, 0))


def test_a_webhook_tells_the_units_and_amount_of_each_change(idle_shop, own):
    endpoint = own(Endpoint())
    idle_shop.serve(env=variable(endpoint))
    order = concert(idle_shop, pay_within=600).paid_order(1, 3)
    order.redeem_part(2).ok()
    order.unredeem_part(1).ok()
    order.refund(json={"pending": True}).ok()
    order.refund().ok()

    eventually(lambda: len(endpoint.events) == 6)
    assert story_of(endpoint.events) == [
        ("store", "unpaid", 3, None),
        ("pay", "paid", 3, 14700),
        ("redeem", "paid", 2, None),
        ("unredeem", "paid", 1, None),
        ("begin_refund", "refunding", 2, None),
        ("refund", "redeemed", 2, 9800),
    ]
    assert [event.get("paymentId") for event in endpoint.events] == [None, *[f"payment-{order.id}"] * 5]
    of_the_order = {(each["quantity"], each["payValue"], each["currency"]) for each in endpoint.events}
    assert of_the_order == {(3, 14700, "CNY")}
    assert endpoint.events[0]["payBy"] == order.get().ok()["payBy"]
    assert endpoint.events == events_of(order)


@pytest.mark.long
def test_an_order_with_very_many_changes_can_still_be_used_up(shared_shop):
    sale = concert(shared_shop)
    order = sale.paid_order(1, 3)
    accepted = sum(order.refund_part(0, amount=1).success for _ in range(502))
    assert 498 <= accepted <= 500  # Storing and paying are changes too.

    assert order.redeem_part(1).success
    for reply in (order.unredeem(), order.refund_part(0, amount=1)):
        assert (reply.status, reply.code) == (409, "too_many_changes")
    assert (order.refund().state, order.units()) == ("redeemed", (0, 1, 2))
    assert settled(sale)["stock"] == 9
