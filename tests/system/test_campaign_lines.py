"""A campaign's lines and draws: served as one under a capacity, and bound by its limit and its forfeits."""

import pytest

from harness import eventually
from harness.campaigns import Campaign, await_refusal, refusal
from harness.line import DrawSale, in_seconds
from harness.planting import make_due
from harness.rules import win


def full_hall(shop, capacity=4, **terms):
    """Buyer 1 has paid for all of it, in a sale without a line. Returns it, that order and two lines."""
    hall = Campaign(shop, capacity=capacity, **terms)
    order = hall.sale().paid_order(1, capacity)
    return hall, order, hall.sale(waitList=True), hall.sale(waitList=True)


def join_in_turn(*entries):
    """Each is (sale, buyer, quantity), and enters in a later millisecond than the one before."""
    for sale, buyer, quantity in entries:
        sale.join(buyer, quantity=quantity)
        redis = sale.shop.redis

        def milliseconds(redis=redis):
            seconds, microseconds = redis.time()
            return seconds * 1000 + microseconds // 1000

        joined = milliseconds()
        eventually(lambda joined=joined: milliseconds() > joined)


def refused_entry(sale, buyer, quantity=1):
    def answered():
        reply = sale.enter(buyer, quantity)
        assert reply.code not in ("busy", "unconfirmed"), reply
        return reply

    return eventually(answered).code


@pytest.mark.sanitized
def test_freed_places_go_by_time_of_entry_over_all_lines(shared_shop):
    hall, order, full, reduced = full_hall(shared_shop)
    join_in_turn((reduced, 2, 1), (full, 3, 1), (reduced, 4, 1), (full, 5, 1), (full, 6, 1), (reduced, 7, 1))

    order.refund_part(1).ok()
    hall.comes_to({1: 3, 2: 1})
    order.refund().ok()

    hall.comes_to({2: 1, 3: 1, 4: 1, 5: 1})
    assert (full.waiting(), reduced.waiting()) == ([6], [7])


@pytest.mark.slow
def test_the_order_of_the_lines_outlives_a_wiped_redis(shop):
    hall, order, full, reduced = full_hall(shop)
    join_in_turn((reduced, 2, 1), (full, 3, 1), (reduced, 4, 1), (reduced, 5, 1), (full, 6, 1))
    eventually(lambda: shop.scalar("SELECT SUM(line_changes) FROM seckill_sale") == 5)

    shop.redis.flushall()
    eventually(lambda: order.refund_part(3, key="refund-1").ok())

    hall.comes_to({1: 1, 2: 1, 3: 1, 4: 1})
    order.refund().ok()
    hall.comes_to({2: 1, 3: 1, 4: 1, 5: 1})


def test_an_entry_that_asks_for_more_keeps_its_place_while_smaller_ones_pass(shared_shop):
    hall, order, full, reduced = full_hall(shared_shop)
    join_in_turn((full, 2, 3), (reduced, 3, 1), (full, 4, 1), (reduced, 5, 1))

    order.refund_part(1).ok()
    hall.comes_to({1: 3, 3: 1})
    order.refund().ok()

    hall.comes_to({2: 3, 3: 1})


def test_a_line_whose_own_sale_is_sold_out_holds_nobody_up(shared_shop):
    hall, order, full, _ = full_hall(shared_shop)
    boxes = hall.sale(0, waitList=True)
    join_in_turn((boxes, 2, 1), (full, 3, 1))

    order.refund_part(2).ok()
    hall.comes_to({1: 2, 3: 1})
    boxes.restock(1).ok()

    hall.comes_to({1: 2, 2: 1, 3: 1})


@pytest.mark.parametrize("capacity", [6, None])
def test_a_larger_hall_serves_the_lines(shared_shop, capacity):
    hall, _, full, reduced = full_hall(shared_shop)
    join_in_turn((reduced, 2, 1), (full, 3, 1), (reduced, 4, 1))

    hall.set(capacity=capacity).ok()

    hall.comes_to({1: 4, 2: 1, 3: 1} | ({} if capacity else {4: 1}))


def test_a_paused_line_keeps_its_claim_against_later_entries_and_purchases(shared_shop):
    hall, order, full, reduced = full_hall(shared_shop)
    join_in_turn((reduced, 2, 1), (full, 3, 1))
    reduced.pause().ok()

    order.refund_part(1).ok()
    hall.comes_to({1: 3})
    assert refusal(hall.sales[0], 4) == "sold_out"
    reduced.resume().ok()

    hall.comes_to({1: 3, 2: 1})


def test_one_entry_in_a_paused_line_claims_no_more_than_it_asked_for(shared_shop):
    hall, order, _, reduced = full_hall(shared_shop)
    reduced.join(2, quantity=1).pause().ok()

    order.refund().ok()

    await_refusal(hall.sales[0], 3, 4, ("not_enough", 3))


@pytest.mark.parametrize(
    "give_up",
    [
        lambda sale: sale.leave(2),
        lambda sale: sale.call_off(),
        lambda sale: sale.edit(endTime=in_seconds(-1)),
    ],
    ids=["left", "called off", "ended"],
)
def test_a_claim_goes_with_its_entry(shared_shop, give_up):
    hall, order, full, reduced = full_hall(shared_shop)
    join_in_turn((reduced, 2, 1), (full, 3, 1))
    reduced.pause().ok()
    order.refund_part(1).ok()
    hall.comes_to({1: 3})

    give_up(reduced).ok()

    hall.comes_to({1: 3, 3: 1})


def test_a_waiting_entry_counts_towards_the_limit(shared_shop):
    hall = Campaign(shared_shop, maxUnits=4)
    full, reduced, boxes = hall.sale(), hall.sale(0, waitList=True), hall.sale(0, waitList=True)
    reduced.join(1, quantity=3)

    assert refusal(full, 1, 2) == ("campaign_limit", 1)
    assert refused_entry(boxes, 1, 2) == "campaign_limit"
    reduced.leave(1).ok()
    win(full, 1, 2)
    boxes.join(1, quantity=2).restock(2).ok()

    hall.comes_to({1: 4})


def test_a_buyer_can_win_several_draws_up_to_the_limit(shared_shop):
    raffle = Campaign(shared_shop, maxUnits=2)
    first, second, third = (raffle.sale(1, DrawSale) for _ in range(3))
    first.join(1)
    second.join(1)
    assert refused_entry(third, 1) == "campaign_limit"

    first.close()
    second.close()

    raffle.comes_to({1: 2})


def test_a_no_show_of_one_draw_cannot_enter_for_another_size(shared_shop):
    raffle = Campaign(shared_shop)
    small, large = (raffle.sale(1, DrawSale, mayRebuy=False) for _ in range(2))
    order = small.join(1).close().order_of(1)

    make_due(order)
    raffle.comes_to({})

    assert refused_entry(large, 1) == "forfeited"
    for sale in raffle.sales:
        sale.repair().ok()
        assert refused_entry(large, 1) == "forfeited"
    large.join(2)


def test_a_no_show_loses_the_entry_that_waits_in_another_line(shared_shop):
    hall = Campaign(shared_shop, capacity=1, maxUnits=2)
    full, reduced = hall.sale(mayRebuy=False), hall.sale(waitList=True)
    order = full.stored_order(1)
    reduced.join(1, 2)

    order.cancel_as_buyer().ok()

    hall.comes_to({2: 1})
    reduced.wait_for(1, "lost")


@pytest.mark.parametrize(
    "forgive", [lambda sale: sale.edit(mayRebuy=True), lambda sale: sale.call_off()], ids=["edit", "call-off"]
)
def test_a_forfeit_counts_only_as_long_as_its_own_sale_says_so(shared_shop, forgive):
    campaign = Campaign(shared_shop)
    strict, lenient = campaign.sale(mayRebuy=False), campaign.sale()
    lenient.stored_order(1).cancel().ok()
    strict.stored_order(1).cancel().ok()
    await_refusal(lenient, 1, 1, "forfeited")

    forgive(strict).ok()

    win(lenient, 1)
    campaign.comes_to({1: 1})


def test_forbidding_rebuys_later_bars_earlier_no_shows_from_the_other_sales(shared_shop):
    campaign = Campaign(shared_shop)
    first, second = campaign.sale(), campaign.sale()
    first.stored_order(1).cancel().ok()
    campaign.comes_to({})

    first.edit(mayRebuy=False).ok()

    assert refusal(second, 1) == "forfeited"
    campaign.comes_to({})
