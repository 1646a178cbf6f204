"""Neither a drill nor the demo touches a real sale, order or webhook."""

import pytest

from harness import Client, Sale, eventually
from harness.hmdp_steps import buy_at_hmdp
from harness.planting import pages
from harness.up import Up
from harness.webhooks import Endpoint, variable

VOUCHER = {"title": "Real", "payValue": 8000, "actualValue": 8000, "stock": 5, "waitList": True}
VOUCHER |= {"beginTime": "2020-01-01", "endTime": "2037-01-01"}


def drill(shop, *words, stock=40):
    return Sale(
        shop, shop.run("drill", "--buyers", 20, "--stock", stock, "--json", *words).ok().json["voucherId"]
    )


def test_the_shop_hears_nothing_of_a_drill(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint())
    shop.serve(env=variable(endpoint))

    rehearsal = drill(shop, "--pay", "50%")
    order = shop.sale().buy(1).stored()

    assert sum(row["status"] == 2 for row in rehearsal.rows()) == 10
    eventually(lambda: order.id in [event["orderId"] for event in endpoint.events])
    assert [(event["sequence"], event["orderId"]) for event in endpoint.events] == [(1, order.id)]
    assert pages(shop.admin, "/admin/events", 100) == endpoint.events


@pytest.mark.parametrize("words", [[], ["--max-quantity", 2]], ids=["plain", "with a rule"])
def test_a_real_buyer_cannot_buy_in_a_drill_even_after_a_rebuild(shop, words):
    rehearsal = drill(shop, *words)
    tester = Client(shop.server.port, shop.run("sessions").ok().stdout.strip())

    for _ in range(2):
        assert rehearsal.buy(1).code == "no_such_sale"
        assert shop.buyer(1).post(f"/voucher-order/seckill/{rehearsal.id}/entry").code == "no_such_sale"
        assert tester.post(f"/voucher-order/seckill/{rehearsal.id}").code == "no_such_sale"
        rehearsal.repair().ok()


@pytest.mark.settings(shop={"shared": True})
def test_cleaning_leaves_a_drill_in_which_a_real_buyer_bought_through_the_java_app(shop):
    kept, removed = drill(shop), drill(shop)
    buy_at_hmdp(kept, [7])

    assert shop.run("drill", "--clean", "--json").ok().json["sales"] == 1

    assert (7 in kept.live_orders(), removed.rows()) == (True, [])


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("demo"), "--demo") as up:
        yield up


def demo_buyer(up):
    return Client(up.port, up.http.post("/demo/sessions", {"count": 1}).ok()[0])


@pytest.mark.parametrize("rules", [{"waitList": False}, {}], ids=["plain", "with a rule"])
def test_a_login_of_the_demo_buys_nothing_in_the_operators_own_sale(up, rules):
    real = up.admin.post("/voucher/seckill", VOUCHER | rules).ok()
    printed = Client(up.port, up.output.split("authorization: ")[1].split("'")[0])

    for buyer in (demo_buyer(up), printed):
        for route in ("", "/entry"):
            assert buyer.post(f"/voucher-order/seckill/{real}{route}").code == "no_such_sale"
    assert up.admin.get(f"/admin/sales/{real}").ok()["stock"] == 5


def test_the_demo_pays_only_its_own_orders(up):
    real = up.admin.post("/voucher/seckill", VOUCHER).ok()
    ann = Client(up.port, up.admin.post("/admin/sessions", {"subject": "ann"}).ok())
    order = ann.post(f"/voucher-order/seckill/{real}").json["orderId"]
    visitor = demo_buyer(up)
    pretended = visitor.post(f"/voucher-order/seckill/{up.demo_sale}").json["orderId"]

    assert eventually(lambda: visitor.post(f"/demo/orders/{pretended}/pay").ok())["state"] == "paid"
    assert ann.post(f"/demo/orders/{order}/pay").code == "no_such_order"
    assert ann.post(f"/voucher-order/seckill/{up.demo_sale}").code == "no_such_sale"
    assert eventually(lambda: up.admin.get(f"/admin/orders/{order}").state == "unpaid")
    assert pretended not in [event["orderId"] for event in pages(up.admin, "/admin/events", 100)]


@pytest.mark.parametrize(
    ("route", "body"), [("sessions", {"count": 1}), ("sales", {"kind": "race"}), ("orders/1/pay", None)]
)
def test_a_page_of_another_origin_cannot_call_the_demo(up, route, body):
    def status_from(origin):
        return demo_buyer(up).post(f"/demo/{route}", body, headers={"Origin": origin}).status

    assert [status_from(origin) for origin in ("https://elsewhere.example", "null", f"{up.url}0")] == [
        403
    ] * 3
    assert status_from(up.url) == 200
