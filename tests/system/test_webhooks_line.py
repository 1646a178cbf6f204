"""A webhook can carry the feed of the lines, so that a shop can write to those who lost too."""

import pytest

from harness import eventually
from harness.backups import Dump
from harness.line import LineSale, in_seconds, line_events
from harness.losses import await_restored
from harness.planting import age_events, let_the_keeper_prune
from harness.webhooks import ACCEPTED, Endpoint, status, variable, verified, wait_for_status

pytestmark = pytest.mark.settings(keeper={"lease": "600ms"})


def delivered(endpoint, kind):
    bodies = [verified(visit) for visit in endpoint.accepted[:]]
    return [event for body in bodies if body["type"] == kind for event in body["data"]]


@pytest.mark.sanitized
def test_each_endpoint_gets_the_feeds_that_it_names(idle_shop, own):
    shop, long_name = idle_shop, "m" * 64
    both, mailer = own(Endpoint(feeds=["orders", "line"])), own(Endpoint(long_name, feeds=["line"]))
    plain = own(Endpoint("plain"))
    shop.env = variable(both, mailer, plain)
    shop.serve()
    sale = LineSale(shop, 1)
    first = sale.buy(1).stored()
    sale.join(2, 3)
    first.cancel().ok()
    sale.order_of(2)
    shop.admin.patch(f"/admin/sales/{sale.id}", {"endTime": in_seconds(0)}).ok()

    for name in ("shop:line", f"{long_name}:line"):
        wait_for_status(shop, name, state="ok", delivered=4, lag=0)
    for name in ("shop", "plain"):
        wait_for_status(shop, name, delivered=3)
    of_line, of_orders = line_events(shop), shop.admin.get("/admin/events").ok()
    assert sorted((event["subject"], event["state"]) for event in of_line[2:]) == [
        ("2", "won"),
        ("3", "lost"),
    ]
    assert [delivered(each, "line.events") for each in (both, mailer, plain)] == [of_line, of_line, []]
    assert [delivered(each, "order.events") for each in (both, mailer, plain)] == [of_orders, [], of_orders]
    assert status(shop, long_name) == {}

    assert shop.run("webhook", "rewind", "shop:line", "6").status == 2
    shop.run("webhook", "rewind", "shop:line", "4").ok()
    eventually(lambda: delivered(both, "line.events") == [*of_line, of_line[-1]])
    assert delivered(both, "order.events") == of_orders


@pytest.mark.slow
def test_the_lines_events_wait_for_their_webhook_and_hold_no_others_back(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint(feeds=["line"]))
    endpoint.reply = lambda _: (503, {}, b"")
    shop.serve(env=variable(endpoint))
    sale = LineSale(shop, 1)
    sale.buy(1).stored()
    sale.join(2)
    wait_for_status(shop, "shop:line", state="failing", lag=1)
    age_events(shop)
    let_the_keeper_prune(shop)
    assert (shop.admin.get("/admin/events").ok(), len(line_events(shop))) == ([], 1)

    endpoint.reply = lambda _: ACCEPTED
    eventually(lambda: endpoint.sequences == [1] and line_events(shop) == [])


@pytest.mark.slow
def test_after_a_restore_the_endpoint_hears_of_later_entries(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint(feeds=["line"]))
    shop.serve(env=variable(endpoint))
    sale = LineSale(shop, 1)
    sale.buy(1).stored()
    dump = Dump(shop)
    sale.join(2, 3)
    wait_for_status(shop, "shop:line", delivered=2)
    dump.restore()
    await_restored(shop)

    sale.join(4)
    eventually(lambda: {event["subject"] for event in endpoint.events} == {"2", "3", "4"})
    assert endpoint.sequences == sorted(set(endpoint.sequences))
