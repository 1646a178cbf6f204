"""Buyers of a campaign's sales meet its capacity and its limit, and freed units give both back."""

import collections
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from harness import eventually
from harness.campaigns import Campaign, await_refusal, refusal
from harness.planting import at_once, figures, make_due, settled
from harness.rules import ask_for, stock_on_sale, win


@pytest.mark.sanitized
def test_two_kinds_of_ticket_share_the_hall_and_each_keeps_its_own_stock(shared_shop):
    hall = Campaign(shared_shop, capacity=6)
    full, reduced = hall.sale(6), hall.sale(2)

    win(reduced, 1, 2)
    assert refusal(reduced, 2) == "sold_out"
    win(full, 2, 3)
    assert refusal(full, 3, 2) == ("not_enough", 1)
    win(full, 3)

    assert refusal(full, 4) == "sold_out"
    hall.comes_to({1: 2, 2: 3, 3: 1})
    assert (full.mysql_stock, hall.get().ok()["stock"]) == (2, 0)


def test_a_sales_stock_is_what_can_be_bought_now(shared_shop):
    hall = Campaign(shared_shop, capacity=5, maxUnits=4)
    full, reduced, box = (hall.sale(stock, shopId=77) for stock in (10, 10, 1))
    win(full, 1, 3).stored()

    def listed():
        return {each["id"]: each["stock"] for each in shared_shop.http.get("/voucher/list/77").ok()}

    eventually(lambda: [stock_on_sale(sale) for sale in hall.sales] == [2, 2, 1])
    eventually(lambda: listed() == {full.id: 2, reduced.id: 2, box.id: 1})
    shown = hall.get().ok()
    assert {sale["id"]: sale["stock"] for sale in shown["sales"]} == listed()
    assert shown["stock"] == 2
    assert [figures(reduced)[name] for name in ("stock", "total", "capacity", "maxUnits")] == [2, 10, 5, 4]
    public = reduced.get().ok()
    assert (public["maxUnits"], "capacity" in public) == (4, False)

    win(reduced, 2, 2)
    eventually(lambda: [sale.get().state for sale in hall.sales] == ["sold_out"] * 3)


def test_a_family_mixes_tickets_up_to_the_limit(shared_shop):
    hall = Campaign(shared_shop, maxUnits=4)
    full, reduced, child = hall.sale(), hall.sale(), hall.sale()
    first = win(full, 1, 2)

    too_many = ask_for(reduced, 1, 3)
    assert (too_many.code, too_many.json["unitsLeft"]) == ("campaign_limit", 2)
    assert not {"orderId", "voucherId"} & set(too_many.json)
    again = ask_for(full, 1)
    assert (again.code, again.id) == ("duplicate", first.id)
    win(reduced, 1, 2)

    assert refusal(child, 1) == ("campaign_limit", 0)
    hall.comes_to({1: 4})


def test_a_limit_below_max_quantity_binds_a_first_order_too(shared_shop):
    sale = Campaign(shared_shop, maxUnits=2).sale()
    assert refusal(sale, 1, 3) == ("campaign_limit", 2)
    assert refusal(sale, 1, 5) == "over_limit"
    win(sale, 1, 2).stored()


@pytest.mark.parametrize("terms", [{}, {"capacity": 10}], ids=str)
def test_without_max_units_a_buyer_has_one_order_in_the_campaign(shared_shop, terms):
    campaign = Campaign(shared_shop, **terms)
    first, second = campaign.sale(), campaign.sale()
    order = win(first, 1)

    refused = ask_for(second, 1)

    assert (refused.code, refused.json["voucherId"], refused.id) == ("campaign_limit", first.id, order.id)
    assert "unitsLeft" not in refused.json


def expire(order):
    make_due(order)
    order.wait_for("expired")


def refund(order):
    order.pay().ok()
    order.refund().ok()


@pytest.mark.parametrize("end", [lambda order: order.cancel_as_buyer().ok(), expire, refund])
def test_an_order_that_ends_frees_its_places_and_its_buyers_limit_for_another_sale(shared_shop, end):
    hall = Campaign(shared_shop, capacity=3, maxUnits=3)
    full, reduced = hall.sale(), hall.sale()
    order = full.stored_order(1, 3)
    assert (refusal(reduced, 1), refusal(reduced, 2)) == (("campaign_limit", 0), "sold_out")

    end(order)

    win(reduced, 1, 3)
    assert refusal(full, 2) == "sold_out"
    hall.comes_to({1: 3})


def test_a_partial_refund_frees_only_its_part(shared_shop):
    hall = Campaign(shared_shop, capacity=4, maxUnits=4)
    full, reduced = hall.sale(), hall.sale()
    order = full.paid_order(1, 4)
    order.redeem_part(1).ok()

    order.refund_part(1).ok()

    await_refusal(reduced, 1, 2, ("campaign_limit", 1))
    await_refusal(reduced, 2, 2, ("not_enough", 1))
    win(reduced, 1)
    hall.comes_to({1: 4})


def test_a_unit_that_is_not_restocked_keeps_its_place_but_not_its_buyers_limit(shared_shop):
    hall = Campaign(shared_shop, capacity=5, maxUnits=4)
    full, reduced = hall.sale(), hall.sale()

    full.paid_order(1, 4).refund_part(2, restock=False).ok()

    await_refusal(reduced, 1, 2, ("not_enough", 1))
    full.repair().ok()
    assert (refusal(reduced, 2, 2), hall.get().ok()["stock"]) == (("not_enough", 1), 1)
    win(reduced, 1)
    hall.comes_to({1: 3})


def test_a_restock_does_not_enlarge_the_hall(shared_shop):
    hall = Campaign(shared_shop, capacity=2)
    sale = hall.sale(1)
    win(sale, 1)

    sale.restock(5).ok()

    await_refusal(sale, 2, 2, ("not_enough", 1))
    hall.comes_to({1: 1})


def test_one_buyer_who_asks_all_sales_at_once_stays_within_the_limit(shared_shop):
    hall = Campaign(shared_shop, maxUnits=4)
    sales = [hall.sale() for _ in range(6)]
    shared_shop.login([1])

    replies = at_once(*(partial(ask_for, sale, 1, 2) for sale in sales))

    assert collections.Counter(reply.code for reply in replies) == {None: 2, "campaign_limit": 4}
    hall.comes_to({1: 4})


@pytest.mark.slow
def test_two_thousand_buyers_fill_the_hall_exactly_through_refunds_and_expiries(shop):
    servers = [shop.server, shop.serve()]
    hall = Campaign(shop, capacity=900, maxUnits=4)
    sales = [hall.sale(stock) for stock in (900, 400, 100)]
    shop.login(range(1, 2001))
    chance = random.Random(1)

    def ask(sale, buyer, quantity, server):
        return ask_for(sale, buyer, quantity, server), quantity

    def wishes(buyers, sales_each):
        return [
            partial(ask, sale, buyer, chance.randint(1, 4), chance.choice(servers))
            for buyer in buyers
            for sale in chance.sample(sales, sales_each)
        ]

    def give_back(order, quantity):
        order.stored()
        if quantity == 1:
            return make_due(order)
        order.pay().ok()
        order.refund_part(quantity if quantity == 2 else 2).ok()

    with ThreadPoolExecutor(8) as pool:
        early = list(pool.map(lambda call: call(), wishes(range(1, 501), 2)))
        returned = chance.sample([(order, quantity) for order, quantity in early if order.success], 60)
        calls = wishes(range(501, 2001), 1) + [partial(give_back, *each) for each in returned]
        chance.shuffle(calls)
        late = [answer for answer in pool.map(lambda call: call(), calls) if answer]

    held = collections.Counter()
    for order, quantity in early + late:
        held[order.buyer] += quantity * order.success
    for order, quantity in returned:
        held[order.buyer] -= min(quantity, 2)
    hall.comes_to(+held)
    empty_handed = [buyer for buyer in range(501, 2001) if not held[buyer]]
    for buyer in empty_handed[: 900 - held.total()]:
        held[buyer] += win(sales[0], buyer).success

    assert [refusal(sale, empty_handed[-1]) for sale in sales] == ["sold_out"] * 3
    hall.comes_to(+held)
    assert (held.total(), max(held.values())) == (900, 4)
    assert [settled(sale)["rejected"] for sale in sales] == [0, 0, 0]
    assert {quantity for _, quantity in returned} == {1, 2, 3, 4}
    assert {"campaign_limit", "sold_out"} <= {order.code for order, _ in early}
    assert any(order.success for order, _ in late), "nobody bought a unit that had come back"
