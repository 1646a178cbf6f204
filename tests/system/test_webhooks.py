"""The notifier tells the shop's endpoints of every event, by Standard Webhooks."""

import random
import time

import pytest
from standardwebhooks import WebhookVerificationError

from harness import eventually
from harness.certificates import Authority
from harness.reloading import reload
from harness.webhooks import (
    ACCEPTED,
    NEXT_SECRET,
    SECRET,
    Endpoint,
    status,
    variable,
    verified,
    wait_for_status,
)

pytestmark = pytest.mark.settings(keeper={"lease": "600ms"})


def sell(shop, count):
    sale = shop.sale(stock=count)
    sale.crowd(range(count)).wait()
    sale.wait_for_rows(count)


@pytest.mark.sanitized
def test_the_endpoint_gets_the_events_of_the_feed_signed_with_each_secret(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint(secret=[NEXT_SECRET, SECRET]))
    server = shop.serve(env=variable(endpoint))
    sale = shop.sale()
    sale.buy_when_available(1).stored().pay().ok()
    sale.buy(2).stored().cancel().ok()

    endpoint.wait_for(4)
    assert endpoint.events == shop.admin.get("/admin/events").ok()
    assert [event["state"] for event in endpoint.events] == ["unpaid", "paid", "unpaid", "cancelled"]
    visit = endpoint.visits[0]
    assert (visit.method, visit.path) == ("POST", "/hook?key=hunter2")
    assert visit.headers["content-type"] == "application/json"
    assert list(verified(visit, NEXT_SECRET)) == ["type", "timestamp", "data"]
    assert verified(visit)["type"] == "order.events"
    with pytest.raises(WebhookVerificationError):
        verified(visit._replace(body=visit.body.replace(b"unpaid", b"paid")))

    wait_for_status(shop, state="ok", delivered=4, lag=0, lagSeconds=0, failures=0)
    eventually(lambda: server.metrics()['seckill_webhook_events_total{webhook="shop"}'] == 4)
    assert server.stop() == 0
    shop.serve(env=variable(endpoint))
    sale.buy_when_available(3)
    endpoint.wait_for(5)
    assert [event["sequence"] for visit in endpoint.visits for event in verified(visit)["data"]] == [
        1,
        2,
        3,
        4,
        5,
    ]


def test_a_receiver_that_fails_hangs_and_restarts_while_we_are_killed_sees_every_event_in_order(
    idle_shop, own
):
    shop, endpoint, chance = idle_shop, own(Endpoint(batch=20, timeout="300ms")), random.Random(17)
    faults = []

    def misbehave(visit):
        faults.append(fault := chance.choice(["error", "hang", "cut", "lost yes", *["none"] * 8]))
        if fault == "lost yes":
            endpoint.accepted.append(visit)
        if fault == "hang":
            endpoint.hang()
        return {"none": ACCEPTED, "error": (500, {}, b"")}.get(fault)

    endpoint.reply = misbehave
    shop.serve("gateway,relay,writer,keeper")
    notifiers = [shop.serve("notifier", env=variable(endpoint)) for _ in range(2)]
    sale = shop.sale(stock=600)
    crowd = sale.crowd(range(600), rate=150)
    for round_ in range(1, 6):
        endpoint.wait_for(round_ * 80)
        for notifier in notifiers:
            notifier.restart()
        if round_ % 2:
            endpoint.close()
            endpoint.start()

    endpoint.wait_for(600)
    assert endpoint.sequences == list(range(1, 601))
    assert {event["orderId"] for event in endpoint.events} == set(crowd.wait().wins.values())
    assert set(faults) == {"error", "hang", "cut", "lost yes", "none"}
    assert sale.audit().balanced


@pytest.mark.slow
def test_one_of_two_notifiers_sends_and_the_other_takes_over_the_same_batch(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint(timeout="5m"))
    endpoint.reply = endpoint.hang
    shop.serve("gateway,relay,writer,keeper")
    first = shop.serve("notifier", env=variable(endpoint), keeper={"lease": "3s"})
    sale = shop.sale()
    sale.buy_when_available(1)
    eventually(lambda: endpoint.visits)
    second = shop.serve("notifier", env=variable(endpoint))
    sale.buy(2).stored()
    eventually(lambda: second.metrics().get('seckill_webhook_lag_events{webhook="shop"}') == 2)
    assert len(endpoint.visits) == 1

    endpoint.reply = lambda _: ACCEPTED
    first.kill()
    endpoint.wait_for(2)
    hung, again, _ = endpoint.visits
    assert (again.headers["webhook-id"], again.body) == (hung.headers["webhook-id"], hung.body)


@pytest.mark.slow
@pytest.mark.sanitized
def test_dead_endpoints_delay_no_other_show_their_lag_and_leak_no_secret(idle_shop, own):
    shop = idle_shop
    endpoints = [own(Endpoint(name, timeout="5m")) for name in ("hanging", "down", "moved", "shop")]
    hanging, down, moved, alive = endpoints
    hanging.reply = hanging.hang
    moved.reply = lambda _: (307, {"Location": f"{alive.url}/elsewhere"}, SECRET.encode())
    down.close()
    server = shop.serve(env=variable(*endpoints))
    sell(shop, 50)

    alive.wait_for(50)
    eventually(lambda: server.metrics()['seckill_webhook_lag_seconds{webhook="hanging"}'] >= 1)
    assert wait_for_status(shop, "moved", state="failing", lag=50)["lastError"].startswith(
        "HTTP 307; redirects"
    )
    assert "connect" in wait_for_status(shop, "down", state="failing", delivered=0)["lastError"]
    assert {visit.path for visit in alive.visits} == {"/hook?key=hunter2"}
    assert server.metrics()['seckill_webhook_failures_total{webhook="down"}'] >= 1
    table = shop.run("webhook", "list").ok().stdout
    assert table.splitlines()[3].split()[:4] == ["moved", "failing", "0", "50"]

    down.start()
    down.wait_for(50)
    assert server.stop(timeout=20) == 0  # It does not wait for the endpoint that hangs.
    for secret in ("hunter2", SECRET.removeprefix("whsec_")):
        assert secret not in server.log + table
    listed = shop.run("webhook", "list", "--json", env=variable(alive)).ok().json
    assert [(each["name"], each["state"]) for each in listed] == [("shop", "no_notifier")]


def test_attempts_back_off_and_heed_retry_after(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint())
    replies = iter(
        [(429, {"Retry-After": "1"}, b""), (500, {}, b""), (404, {}, b""), (202, {}, b"x" * 200_000)]
    )
    endpoint.reply = lambda _: next(replies)
    shop.serve(env=variable(endpoint), keeper={"lease": "1m"})
    sell(shop, 1)
    wait_for_status(shop, state="ok", delivered=1, lastError="HTTP 404")

    times = [visit.time for visit in endpoint.visits]
    for earlier, later, least in zip(times[:-1], times[1:], [1, 0.375, 0.75], strict=True):
        assert later - earlier >= least
    assert len({(visit.headers["webhook-id"], visit.body) for visit in endpoint.visits}) == 1
    assert endpoint.visits[0].headers["webhook-timestamp"] < endpoint.visits[-1].headers["webhook-timestamp"]


def test_a_backlog_goes_in_batches_as_large_as_the_endpoint_takes(shop, own):
    roomy, tight = own(Endpoint()), own(Endpoint("tight"))
    tight.reply = lambda visit: (413, {}, b"") if len(verified(visit)["data"]) > 300 else ACCEPTED
    sell(shop, 1200)
    shop.serve("notifier", env=variable(roomy, tight))
    for endpoint, sizes in [(roomy, [1000, 200]), (tight, [250, 250, 250, 250, 200])]:
        endpoint.wait_for(1200)
        assert [len(verified(visit)["data"]) for visit in endpoint.accepted] == sizes
        assert endpoint.sequences == list(range(1, 1201))


@pytest.mark.slow
def test_rewind_sends_again_skips_and_revives_an_endpoint_that_said_410(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint())
    shop.serve(env=variable(endpoint))
    sell(shop, 3)
    wait_for_status(shop, delivered=3)
    for _ in range(2):
        assert shop.run("webhook", "rewind", "shop", 2).ok().stdout == "shop goes on from event 2\n"
        wait_for_status(shop, delivered=3)
    assert endpoint.sequences == [1, 2, 3, 2, 3, 2, 3]

    endpoint.reply = lambda _: (410, {}, b"")
    sell(shop, 1)
    wait_for_status(shop, state="disabled")
    endpoint.reply = lambda _: ACCEPTED
    since = time.monotonic()
    eventually(lambda: status(shop)["lagSeconds"] >= 2)
    assert not [visit for visit in endpoint.visits if visit.time > since]
    shop.run("webhook", "rewind", "shop", "now").ok()
    sell(shop, 1)
    endpoint.wait_for(5)
    assert 4 not in endpoint.sequences

    wrong = {
        ("shpo", 1): "did you mean shop?",
        ("shop", 7): "past the newest event, 5",
        ("shop", "x"): "SEQUENCE must",
    }
    for words, hint in wrong.items():
        result = shop.run("webhook", "rewind", *words)
        assert (result.status, hint in result.stderr) == (2, True), result


@pytest.mark.sanitized
def test_a_reload_adds_changes_and_removes_a_webhook(shop, own, tmp_path):
    authority = Authority(tmp_path)
    endpoint = own(Endpoint(tls=authority.issue("IP:127.0.0.1")))
    assert shop.admin.get("/admin/webhooks").ok() == []
    sell(shop, 1)
    assert reload(shop.server, webhooks=[endpoint.settings]).endswith("changed=webhooks")
    assert "SSL certificate problem" in wait_for_status(shop, state="failing")["lastError"]

    reload(shop.server, webhooks=[endpoint.settings | {"ca_file": authority.certificate}])
    endpoint.wait_for(1)
    reload(shop.server, webhooks=[])
    eventually(lambda: shop.admin.get("/admin/webhooks").ok() == [])
    eventually(lambda: not any("webhook_lag" in name for name in shop.server.metrics()))


def test_sending_goes_on_after_an_outage_of_mysql(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint())
    shop.serve("gateway,relay,writer,keeper")
    mysql = shop.proxy("mysql")
    notifier = shop.serve("notifier", env=variable(endpoint))
    sell(shop, 1)
    wait_for_status(shop, delivered=1)
    mysql.cut(refuse=True)
    notifier.wait_for_log("webhook_events_not_read")
    sell(shop, 1)
    mysql.restore()
    endpoint.wait_for(2)
    assert endpoint.sequences == [1, 2]
