"""The wait list: a unit that comes free goes to the first entry that it satisfies, and to nobody else."""

import time

import pytest

from harness import Crowd, eventually
from harness.line import LineSale, in_seconds, line_events
from harness.planting import at_once, figures, make_due, pages, settled
from harness.serving import serving_shop
from harness.trial import NO_RESCUE


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, keeper=NO_RESCUE) as shop:
        yield shop
        assert "rebuild_started" not in shop.server.log


def sold_out(shop, stock=1, **fields):
    """A sale whose units went to the buyers 101 and up, and their orders."""
    sale = LineSale(shop, stock, **fields)
    return sale, [sale.buy_when_available(buyer).stored() for buyer in range(101, 101 + stock)]


@pytest.mark.sanitized
def test_a_buyer_joins_sees_the_place_and_leaves(shop):
    sale, _ = sold_out(shop)
    assert (sale.entry(1).code, sale.leave(1).code) == ("no_entry", "no_entry")

    sale.join(1, 2, 3)
    assert [(entry["state"], entry["place"]) for entry in sale.told.values()] == [
        ("waiting", n) for n in (1, 2, 3)
    ]
    assert sale.enter(2).ok() == sale.entry(2).ok() == sale.told[2]
    assert "rank" not in sale.told[2]
    tickets = {entry["ticket"] for entry in sale.told.values()}
    assert len(tickets) == 3
    assert all(ticket.isascii() and ticket.isalnum() for ticket in tickets)
    assert sale.get().ok()["waiting"] == figures(sale)["waiting"] == 3

    assert sale.leave(1).state == sale.leave(1).state == sale.entry(1).state == "left"
    assert sale.places(1, 2, 3) == [None, 1, 2]
    assert sale.enter(1).ok()["place"] == 3
    sale.comes_to([101], waiting=[2, 3, 1])
    assert [entry["userId"] for entry in pages(shop.admin, f"/admin/sales/{sale.id}/line", 1)] == [2, 3, 1]


def test_an_entry_wins_at_once_where_units_are_free(shop):
    sale = LineSale(shop, 1)
    entry = sale.enter(1).ok()
    assert (entry["state"], sale.order_of(1).id) == ("won", entry["orderId"])
    assert sale.leave(1).ok() == sale.enter(1).ok() == entry
    assert (sale.buy(1).code, sale.buy(1).id) == ("duplicate", entry["orderId"])
    sale.comes_to([1], waiting=[])


def test_an_entry_is_refused_as_a_purchase_is(shop):
    assert shop.buyer(1).post(f"/voucher-order/seckill/{shop.sale().id}/entry").code == "no_line"
    assert shop.buyer(1).post("/voucher-order/seckill/987654/entry").code == "no_such_sale"
    assert LineSale(shop, 1, begins_in=600).enter(1).code == "not_started"
    sale, (order,) = sold_out(shop, maxQuantity=2)
    assert shop.http.post(f"/voucher-order/seckill/{sale.id}/entry").status == 401
    assert (sale.enter(101).code, sale.enter(101).json["orderId"]) == ("duplicate", order.id)
    assert (sale.enter(1, 3).code, sale.enter(1, 3).json["maxQuantity"]) == ("over_limit", 2)
    for wrong in (0, -1, 1.5, "two"):
        assert (sale.enter(1, wrong).status, "quantity" in sale.enter(1, wrong).text) == (400, True)
    sale.comes_to([101], waiting=[])


def test_fifty_requests_at_once_make_one_entry(shop):
    sale, _ = sold_out(shop)
    shop.login([1])
    assert len({reply.ok()["ticket"] for reply in at_once(*[lambda: sale.enter(1)] * 50)}) == 1
    sale.comes_to([101], waiting=[1])


@pytest.mark.sanitized
def test_every_way_of_freeing_a_unit_serves_the_line_and_never_a_poller(shop):
    sale, (cancelled, refunded, expired, withdrawn) = sold_out(shop, 4, pay_within=3600)
    sale.join(*range(1, 9))
    pollers = sale.crowd([8, 51, 52, 53], retry=Crowd.UNSETTLED | {"sold_out"})
    pollers.wait_for("sold_out", 4)
    refunded.pay().ok()

    frees = [cancelled.cancel, refunded.refund, lambda: make_due(expired), withdrawn.cancel_as_buyer]
    for buyer, free in enumerate([*frees, lambda: sale.restock(1)], 1):
        free()
        while sale.entry(buyer).state != "won":
            assert sale.buy(54).code == "sold_out"
        order = sale.order_of(buyer).get().ok()
        assert (order["state"], order["userId"], order["payValue"]) == ("unpaid", buyer, 8000)
        assert order["payBy"]

    pollers.wait_for("sold_out", 4, after=time.monotonic())
    assert not pollers.stop().wins
    sale.comes_to([1, 2, 3, 4, 5], waiting=[6, 7, 8])


def test_a_large_restock_is_handed_over_in_order_before_any_purchase(shop):
    sale, _ = sold_out(shop)
    sale.entering_crowd(range(1001, 3501)).wait()
    line = eventually(lambda: len(found := sale.waiting()) == 2500 and found)
    pollers = sale.crowd(range(51, 67), retry=Crowd.UNSETTLED | {"sold_out"})
    pollers.wait_for("sold_out")

    sale.restock(2400).ok()
    sale.comes_to([101, *line[:2400]], waiting=line[2400:])
    assert not pollers.wins

    sale.restock(103).ok()
    pollers.wait_for("won", 3)
    sale.comes_to([101, *line, *pollers.stop().wins], waiting=[])


def test_an_entry_wins_once_and_its_unit_goes_straight_on(shop):
    """pretix #1163 and #1405: an offer that was used is spent, and a unit that comes back is not held."""
    sale, (first,) = sold_out(shop, pay_within=3600)
    sale.join(1, 2)
    first.cancel().ok()
    sale.order_of(1).cancel_as_buyer().ok()
    make_due(sale.order_of(2))

    sale.comes_to([], waiting=[])
    assert (sale.redis_stock, len(sale.rows())) == (1, 3)
    assert sale.buy(3).success
    assert sale.enter(1).ok()["ticket"] != sale.told[1]["ticket"]
    sale.comes_to([3], waiting=[1])


def test_no_change_of_stock_or_line_offers_more_than_there_is(shop):
    """pretix #1238: sold and offered units never exceed the stock."""
    sale, orders = sold_out(shop, 3)
    sale.join(*range(1, 61))
    assert not sale.restock(-1).success
    changes = [orders[0].cancel, orders[0].cancel, lambda: sale.restock(2), lambda: sale.edit(title="New")]
    at_once(*changes, *[lambda buyer=buyer: sale.leave(buyer) for buyer in range(50, 61)])

    sale.comes_to([102, 103, 1, 2, 3], waiting=range(4, 50))
    assert (figures(sale)["total"], sale.mysql_stock) == (5, 0)


def test_a_quantity_is_served_whole_and_a_smaller_one_may_pass(shop):
    """pretix #974 and #3628: a group is not split, and free units do not wait for it."""
    sale, orders = sold_out(shop, 2, maxQuantity=3)
    sale.join(1, quantity=3).join(2, quantity=2).join(3)
    assert sale.enter(1, 1).ok()["quantity"] == 3

    orders[0].cancel().ok()
    sale.comes_to([102, 3], waiting=[1, 2])
    orders[1].cancel().ok()
    sale.comes_to([3], waiting=[1, 2])
    assert sale.get().ok()["stock"] == 1
    assert sale.buy(4, json={"quantity": 2}).code == "not_enough"
    assert sale.enter(4).state == "won"

    sale.restock(4).ok()
    order = sale.order_of(1).get().ok()
    assert (order["quantity"], order["payValue"]) == (3, 24000)
    sale.order_of(3).cancel().ok()
    sale.comes_to([1, 2, 4], waiting=[])


def test_a_waiting_buyer_who_buys_a_leftover_does_not_win_twice(shop):
    sale = LineSale(shop, 1, maxQuantity=2).join(1, quantity=2)
    bought = sale.buy(1)
    sale.restock(2).ok()
    sale.comes_to([1], waiting=[])
    (row,) = sale.rows()
    assert row["quantity"] == (1 if bought.success else 2)


def test_an_entry_pays_the_price_of_the_moment_it_wins(shop):
    sale, _ = sold_out(shop)
    sale.join(1).edit(payValue=500).ok()
    sale.restock(1).ok()
    assert sale.order_of(1).get().ok()["payValue"] == 500


def test_a_campaign_allows_one_entry_or_order(shop):
    small, (order,) = sold_out(shop, campaign="shoe")
    large = LineSale(shop, 1, campaign="shoe")
    refused = large.enter(101)
    assert (refused.code, refused.json["voucherId"], refused.json["orderId"]) == (
        "campaign_limit",
        small.id,
        order.id,
    )

    small.join(1, 2)
    for refused in (large.enter(1), large.buy(1)):
        assert (refused.code, refused.json["voucherId"]) == ("campaign_limit", small.id)
        assert "orderId" not in refused.json
    assert large.entry(1).code == "no_entry"

    small.leave(1).ok()
    assert large.buy(1).success
    order.cancel().ok()
    assert large.enter(2).code == "campaign_limit"
    small.comes_to([2], waiting=[])
    large.comes_to([1], waiting=[])


def test_an_entry_that_was_lost_no_longer_binds_its_campaign(shop):
    early, _ = sold_out(shop, campaign="tour")
    late = LineSale(shop, 1, campaign="tour")
    early.join(1).edit(endTime=in_seconds(1)).ok()
    early.wait_for(1, "lost")
    late.buy_when_available(1).stored()
    late.comes_to([1], waiting=[])


def test_only_members_enter_a_members_sale(shop):
    sale = LineSale(shop, 1, requiredGroup="gold", maxQuantity=2)
    shop.login([71, 72])
    shop.redis.hset(f"login:token:{shop.token(71)}", "groups", "silver,gold")
    assert sale.enter(72, 2).code == "not_eligible"
    sale.join(71, quantity=2).restock(1).ok()
    sale.comes_to([71], waiting=[])


def test_without_may_rebuy_an_order_let_go_ends_it_but_leaving_does_not(shop):
    sale, (order,) = sold_out(shop, mayRebuy=False)
    sale.join(1, 2).leave(1).ok()
    sale.join(1)
    order.cancel().ok()
    sale.order_of(2).cancel_as_buyer().ok()
    sale.comes_to([1], waiting=[])
    assert (sale.enter(101).code, sale.enter(2).code, sale.buy(2).code) == ("forfeited",) * 3


def test_a_paused_sale_hands_over_nothing_until_it_resumes(shop):
    sale, (order,) = sold_out(shop)
    witness, (other,) = sold_out(shop)
    sale.join(1, 2, 3).pause().ok()
    order.cancel().ok()
    sale.restock(1).ok()
    # The keeper has been round since, twice.
    witness.join(1, 2)
    other.cancel().ok()
    witness.order_of(1).cancel().ok()
    witness.order_of(2)

    assert (sale.enter(4).code, sale.places(1, 2, 3)) == ("paused", [1, 2, 3])
    assert sale.leave(1).state == "left"
    sale.resume().ok()
    assert sale.buy(4).code == "sold_out"
    sale.comes_to([2, 3], waiting=[])


def test_at_the_end_the_waiting_have_lost_and_nothing_is_handed_over(shop):
    sale, (order,) = sold_out(shop)
    sale.join(1, 2).edit(endTime=in_seconds(1)).ok()
    assert "place" not in sale.wait_for(1, "lost")
    order.cancel().ok()

    sale.comes_to([], waiting=[])
    assert (sale.entry(2).state, sale.leave(2).state, sale.enter(3).code) == ("lost", "lost", "ended")
    assert sale.get().ok()["waiting"] == 0


def test_a_sale_with_an_entry_cannot_be_deleted(shop):
    sale = LineSale(shop, 1, maxQuantity=2).join(1, quantity=2)
    reply = shop.admin.request("DELETE", f"/admin/sales/{sale.id}")
    assert (reply.status, reply.code) == (409, "has_orders")
    sale.comes_to([], waiting=[1])


def test_the_line_has_a_feed_of_its_own_and_the_old_feed_is_as_it_was(shop):
    sale, (order,) = sold_out(shop, maxQuantity=2)
    sale.join(1, 2).join(3, quantity=2).leave(1).ok()
    order.cancel().ok()
    won = sale.order_of(2)
    sale.edit(endTime=in_seconds(1)).ok()

    events = eventually(lambda: len(found := line_events(shop, sale)) >= 6 and found)
    stories = {buyer: [event["state"] for event in events if event["userId"] == buyer] for buyer in (1, 2, 3)}
    assert stories == {1: ["entered", "left"], 2: ["entered", "won"], 3: ["entered", "lost"]}
    for event in events:
        told = sale.told[event["userId"]]
        assert (event["ticket"], event["quantity"]) == (told["ticket"], told["quantity"])
        assert event.get("orderId") == (won.id if event["state"] == "won" else None)
    numbers = [int(event["sequence"]) for event in line_events(shop)]
    assert numbers == sorted(set(numbers))

    old = [event for event in pages(shop.admin, "/admin/events", 1000) if event["voucherId"] == sale.id]
    assert [(event["orderId"], event["state"]) for event in old] == [
        (order.id, "unpaid"),
        (order.id, "cancelled"),
        (won.id, "unpaid"),
    ]
    assert shop.admin.get("/admin/events?feed=queue").status == 400
    settled(sale)
