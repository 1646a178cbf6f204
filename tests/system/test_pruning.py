"""An event is not pruned before every webhook has it, and a reader who has missed some is told."""

import pytest

from harness import eventually
from harness.line import LineSale
from harness.planting import age_events, let_the_keeper_prune, pages
from harness.webhooks import ACCEPTED, Endpoint, variable, wait_for_status


@pytest.mark.slow
@pytest.mark.parametrize("known_to", ["the keeper", "the notifier"])
def test_events_wait_for_a_webhook_that_fails_for_longer_than_they_are_kept(idle_shop, own, known_to):
    shop, endpoint = idle_shop, own(Endpoint())
    endpoint.reply = lambda _: (503, {}, b"")
    shop.serve("gateway,relay,writer,keeper", env=variable(endpoint) if known_to == "the keeper" else None)
    sale = shop.sale()
    sale.buy(1).stored().pay().ok()
    if known_to == "the notifier":
        notifier = shop.serve("notifier", env=variable(endpoint))
        eventually(lambda: endpoint.visits)
        notifier.stop()
    age_events(shop)
    let_the_keeper_prune(shop)

    endpoint.reply = lambda _: ACCEPTED
    shop.serve("notifier", env=variable(endpoint))

    eventually(lambda: endpoint.sequences == [1, 2], 10)
    eventually(lambda: pages(shop.admin, "/admin/events", 10) == [])


def test_a_webhook_that_was_taken_out_holds_nothing_back_and_is_told_when_it_returns(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint())
    shop.serve("gateway,relay,writer,keeper")
    notifier = shop.serve("notifier", env=variable(endpoint))
    order = shop.sale().buy(1).stored()
    wait_for_status(shop, delivered=1)
    notifier.stop()
    order.pay().ok()
    shop.sql("UPDATE seckill_webhook SET turn_ends = NOW() - INTERVAL 31 DAY")
    age_events(shop)
    eventually(lambda: pages(shop.admin, "/admin/events", 10) == [])
    order.redeem().ok()

    notifier.start()

    assert "from 2 to 2 are no longer kept" in wait_for_status(shop, state="disabled")["lastError"]
    assert shop.run("webhook", "rewind", "shop", 2).status == 2
    assert shop.run("webhook", "rewind", "shop", 0).ok().stdout == "shop goes on from event 3\n"
    eventually(lambda: endpoint.sequences == [1, 3])


@pytest.mark.parametrize("feed", ["orders", "line"])
def test_a_reader_whose_next_events_were_pruned_is_told(shop, feed):
    def read(after=""):
        return shop.admin.get(f"/admin/events?feed={feed}&after={after}")

    sale = LineSale(shop, 10).join(1, 2)
    sale.wait_for_rows(2)
    last = int(read().json["next"])
    age_events(shop)
    eventually(lambda: read().ok() == [])

    for behind in (0, last - 1):
        refused = read(behind)
        assert (refused.status, refused.code, refused.json.get("oldestCursor")) == (
            409,
            "cursor_expired",
            last,
        )
    assert read().json["next"] == str(last)
    sale.join(3).order_of(3)
    assert read(last).ok()[0]["sequence"] == read().ok()[0]["sequence"] == last + 1
