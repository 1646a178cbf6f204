"""Today's program takes over the rules, lines and draws that a release left: harness/recording/rules.py."""

import contextlib
import json
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from harness import Sale, eventually, run_seckill
from harness.beacon import Relay
from harness.line import DrawSale, LineSale, line_events
from harness.planting import figures, pages, settled
from harness.releases import RELEASES
from harness.rules import ask_for, join_groups, live_claims, win
from harness.trial import UPGRADED, rebuild_reasons
from harness.upgrading import LeftShop, await_first_rebuilds, reading_the_old_keys, with_the_fields_of
from harness.webhooks import Endpoint, variable


@pytest.fixture(
    scope="module", params=[each for each in RELEASES if each.has_rules], ids=lambda each: each.version
)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def left(release, tmp_path_factory, rabbitmq):
    """What the release left in a shop that today's program has since migrated, and now serves."""
    folder = tmp_path_factory.mktemp("upgraded")
    with contextlib.closing(LeftShop(folder, rabbitmq, release.snapshot("rules"))) as shop:
        left = SimpleNamespace(
            shop=shop, relay=shop.own(Relay()), endpoint=shop.own(Endpoint()), **shop.shown
        )
        left.relay.withheld = True
        shop.configure(draw={"beacon": left.relay.url, "notice": "1s"})
        shop.run("migrate").ok()
        left.first_audits = {audit["voucherId"]: audit for audit in shop.run("audit", "--json").ok().json}

        with reading_the_old_keys(shop):
            left.first_views = {path: shop.admin.get(path).ok() for path in left.views}
            vars(left).update({name: Sale(shop, number) for name, number in left.sales.items()})
            left.wait_list = LineSale(shop, 1, existing=left.sales["wait_list"])
            left.first_line = left.wait_list.waiting()
            for name, commitment in left.commitments.items():
                vars(left)[name] = draw = DrawSale(shop, 2, existing=left.sales[name])
                assert draw.commitment == commitment
            for name, told in left.told.items():
                vars(left)[name].told = {int(buyer): entry for buyer, entry in told.items()}
        shop.serve(env=variable(left.endpoint))
        await_first_rebuilds(shop)
        yield left

        assert rebuild_reasons(shop) == {UPGRADED}
        shop.run("audit").ok()


def test_the_first_audit_finds_every_unit_of_every_sale_that_is_not_retired(left):
    counts = {
        name: [audit[count] for count in ("stock", "stored", "queued")]
        for name, number in left.sales.items()
        if (audit := left.first_audits.get(number))
    }
    assert counts == {
        "first": [7, 3, 0],
        "second": [5, 0, 5],
        "members": [4, 1, 0],
        "wait_list": [0, 1, 0],
        "open_draw": [2, 0, 0],
        "closed_draw": [2, 0, 0],
    }


def test_sales_orders_and_the_draw_read_as_they_did(left):
    assert with_the_fields_of(left.views, left.first_views) == left.views


def test_only_the_sale_that_was_retired_is(left):
    assert [name for name in left.sales if figures(vars(left)[name]).get("retired")] == ["retired"]
    assert (left.retired.buy(20).code, left.retired.restock(1).code) == ("ended", "retired")


def test_the_wins_in_the_queue_and_in_the_outbox_keep_their_units_and_price(left):
    left.second.wait_for_rows(2)
    assert live_claims(left.second) == {3: (left.in_queue, 2, 16000), 4: (left.in_outbox, 3, 24000)}
    assert settled(left.second)["stock"] == left.second.mysql_stock == 5


def test_the_campaign_remembers_its_holders_in_every_sale(left):
    assert [ask_for(left.second, buyer).code for buyer in (1, 2)] == ["campaign_limit"] * 2
    assert [ask_for(left.first, buyer).code for buyer in (3, 4)] == ["campaign_limit"] * 2
    assert ask_for(left.first, 5, 4).code == "over_limit"
    win(left.first, 5, 3).stored()
    assert settled(left.first)["stock"] == left.first.mysql_stock == 4


def test_the_group_and_the_forfeit_still_count(left):
    for buyer in (1, 2, 3):
        join_groups(left.shop, buyer, "members")
    assert [ask_for(left.members, buyer).code for buyer in (1, 2, 4)] == [
        "duplicate",
        "forfeited",
        "not_eligible",
    ]
    win(left.members, 3).stored()
    assert settled(left.members)["stock"] == 3


def test_the_wait_list_keeps_its_order_and_serves_it(left):
    sale = left.wait_list
    assert left.first_line == [7, 6, 4, 5, 8]
    sale.comes_to([2], waiting=[7, 6, 4, 5, 8])
    entries = {buyer: sale.entry(buyer).ok() for buyer in sale.told}
    assert [entries[buyer]["state"] for buyer in (2, 3, 9)] == ["won", "left", "left"]
    assert all(entries[buyer]["ticket"] == told["ticket"] for buyer, told in sale.told.items())

    sale.join(10)
    sale.order_of(2).cancel().ok()
    sale.comes_to([7], waiting=[6, 4, 5, 8, 10])
    sale.restock(3).ok()
    sale.comes_to([7, 6, 4], waiting=[5, 8, 10])


def test_the_events_of_the_lines_are_kept_and_their_numbers_go_on(left):
    def has_the_last_departure():
        events = line_events(left.shop)
        return any((event["userId"], event["state"]) == (9, "left") for event in events) and events

    events = eventually(has_the_last_departure)
    assert with_the_fields_of(left.line_events, events[: len(left.line_events)]) == left.line_events
    assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))


def assert_drawn_and_verified(sale, relay):
    relay.withheld = False
    winners, _ = sale.assert_fairly_drawn()
    assert len(winners) == 2
    number = sale.published()["beaconRound"]
    run_seckill("draw", "verify", sale.url, "--beacon", relay.url, "--round", number, env=sale.shop.env).ok()


def test_the_draw_that_waited_for_its_round_completes_and_verifies(left):
    sale = left.closed_draw
    announced = left.views[sale.path]
    assert announced["beaconRound"]
    assert not announced.get("seed")
    assert_drawn_and_verified(sale, left.relay)
    for name in ("commitment", "manifestHash", "beaconRound", "closedTime"):
        assert sale.published()[name] == announced[name]


def test_the_draw_that_took_entries_takes_more_and_draws_from_all(left):
    sale = left.open_draw.join(6)
    assert sorted(sale.told) == [1, 2, 3, 4, 5, 6]
    soon = datetime.fromtimestamp(left.shop.redis.time()[0] + 2, UTC)
    sale.edit(drawTime=soon.isoformat()).ok()
    assert_drawn_and_verified(sale, left.relay)


def test_the_webhook_goes_on_after_the_last_event_that_it_was_sent(left):
    def sequences():
        deliveries = {
            visit.headers["webhook-id"]: json.loads(visit.body) for visit in left.endpoint.accepted[:]
        }
        return [event["sequence"] for delivery in deliveries.values() for event in delivery["data"]]

    left.second.wait_for_rows(2)
    last = pages(left.shop.admin, "/admin/events", 1000)[-1]["sequence"]
    eventually(lambda: last in sequences())
    assert 0 < left.delivered < last
    assert sequences()[: last - left.delivered] == list(range(left.delivered + 1, last + 1))


@pytest.mark.slow
def test_a_rebuild_that_was_left_unfinished_is_done_again_with_the_line(release, left_by):
    shop = left_by(release, "rebuild")
    sale = LineSale(shop, 1, existing=shop.shown["sale"])
    assert sale.redis_stock is None
    shop.run("migrate").ok()
    server = shop.serve()

    sale.comes_to([2], waiting=[7, 6, 4])
    assert server.log.count("rebuild_started") == 1
    sale.order_of(2).cancel().ok()
    sale.comes_to([7], waiting=[6, 4])
