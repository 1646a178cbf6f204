"""What happened stays as it happened: skus, prices, the rules of a win, and ids."""

import csv
import io

import pytest

from harness import eventually
from harness.backups import Dump
from harness.hmdp_steps import buy_at_hmdp
from harness.line import DrawSale, LineSale, in_seconds
from harness.losses import await_restored
from harness.planting import message, order_id, pages, settled
from harness.rules import edit, join_groups
from harness.trial import NO_RESCUE
from harness.webhooks import ACCEPTED, Endpoint, variable

pytestmark = pytest.mark.settings(keeper=NO_RESCUE)


def skus(shop, query=""):
    return {order["userId"]: order.get("sku") for order in pages(shop.admin, f"/admin/orders?{query}", 100)}


@pytest.mark.sanitized
def test_orders_and_their_events_keep_the_sku_that_they_were_won_under(shop):
    sale = shop.sale(stock=4)
    wanted = {1: None, 2: "OLD", 3: "NEW", 4: None}
    for buyer, sku in wanted.items():
        edit(sale, sku=sku).ok()
        sale.buy(buyer).stored().pay().ok()
    edit(sale, sku="LAST").ok()

    assert skus(shop) == wanted
    assert [skus(shop, f"sku={sku}") for sku in ("OLD", "NEW", "LAST")] == [{2: "OLD"}, {3: "NEW"}, {}]
    events = pages(shop.admin, "/admin/events", 100)
    assert [(event["userId"], event.get("sku")) for event in events[::2]] == list(wanted.items())
    exported = csv.DictReader(io.StringIO(shop.run("sale", "export", sale.id).ok().stdout))
    assert [row["sku"] for row in exported] == ["", "OLD", "NEW", ""]
    assert shop.buyer(2).get(f"/voucher-order/seckill/{sale.id}").ok()["sku"] == "OLD"

    shop.publish(message(sale, 1, {5: order_id(5)}))
    eventually(lambda: skus(shop, "state=rejected") == {5: None})


@pytest.mark.parametrize("rules", [{}, {"maxQuantity": 2}], ids=["plain", "with a rule"])
@pytest.mark.parametrize("roles", ["relay,writer", "keeper"])
def test_a_win_that_is_still_on_its_way_keeps_its_sku(idle_shop, rules, roles):
    shop = idle_shop
    shop.serve("gateway")
    sale = shop.sale(sku="A", **rules)
    for buyer, next_sku in [(1, "B"), (2, "C")]:
        sale.buy(buyer).ok()
        edit(sale, sku=next_sku).ok()
    queued = [shop.buyer(buyer).get("/voucher-order/of/me").ok()[0] for buyer in (1, 2)]
    assert [(order["state"], order["sku"]) for order in queued] == [("queued", "A"), ("queued", "B")]

    shop.serve(roles, keeper={"overdue": "200ms"})

    sale.wait_for_rows(2)
    assert skus(shop) == {1: "A", 2: "B"}


@pytest.mark.slow
def test_skus_outlast_a_rebuild_and_a_restore(shop):
    sale = shop.sale(sku="A")
    dump = Dump(shop)
    for buyer, next_sku in [(1, "B"), (2, "C")]:
        sale.buy(buyer).stored()
        edit(sale, sku=next_sku).ok()
    sale.repair().ok()

    dump.restore()
    await_restored(shop)

    sale.buy_when_available(3).stored()
    settled(sale)
    assert skus(shop) == {1: "A", 2: "B", 3: "C"}


def test_a_delivery_that_is_repeated_after_an_edit_is_the_same(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint())
    endpoint.reply = lambda _: (503, {}, b"")
    shop.serve(env=variable(endpoint))
    sale = shop.sale(sku="OLD")
    sale.buy(1).stored()
    first = eventually(lambda: endpoint.visits)[0]

    edit(sale, sku="NEW", payValue=1).ok()
    endpoint.reply = lambda _: ACCEPTED

    (last,) = eventually(lambda: endpoint.accepted)
    assert (last.headers["webhook-id"], last.body) == (first.headers["webhook-id"], first.body)


@pytest.mark.settings(shop={"shared": True})
def test_orders_that_the_java_app_stored_keep_their_price_and_sku(shop):
    sale = shop.sale(sku="A")
    for buyer, changes in [(1, {"payValue": 5000}), (2, {"sku": "B"}), (3, {})]:
        buy_at_hmdp(sale, [buyer])
        if changes:
            edit(sale, **changes).ok()

    orders = pages(shop.admin, "/admin/orders", 100)
    assert [(order["payValue"], order["sku"]) for order in orders] == [(8000, "A"), (5000, "A"), (5000, "B")]


@pytest.mark.parametrize("kind", [LineSale, DrawSale])
@pytest.mark.parametrize(
    "rule", [{"requiredGroup": "members"}, {"maxQuantity": 2}], ids=lambda rule: next(iter(rule))
)
def test_a_rule_that_a_waiting_entry_would_break_is_refused_until_it_has_left(shared_shop, kind, rule):
    sale = kind(shared_shop, 0, maxQuantity=10).join(1, quantity=10)

    refused = sale.edit(title="Changed", **rule)

    assert (refused.status, refused.code) == (409, "entries_wait")
    assert sale.get().ok()["title"] != "Changed"
    sale.join(2, quantity=10)
    for buyer in (1, 2):
        sale.leave(buyer).ok()
    sale.edit(**rule).ok()
    assert sale.enter(3, 10).code == ("not_eligible" if "requiredGroup" in rule else "over_limit")
    settled(sale)


def test_rules_that_every_waiting_entry_meets_can_be_set(shared_shop):
    join_groups(shared_shop, 11, "members")
    sale = LineSale(shared_shop, 0, maxQuantity=10, requiredGroup="members").join(11, quantity=2)

    sale.edit(maxQuantity=2).ok()
    sale.edit(requiredGroup=None).ok()
    sale.restock(2).ok()

    assert sale.order_of(11).get().ok()["quantity"] == 2


def test_an_entry_above_a_limit_that_was_lowered_by_sql_does_not_win(shared_shop):
    sale = LineSale(shared_shop, 0, maxQuantity=10).join(21, quantity=10).join(22, quantity=2)
    shared_shop.sql("UPDATE seckill_sale SET max_quantity = 2 WHERE voucher_id = %s", sale.id)
    eventually(lambda: shared_shop.redis.hget(sale.key("sale"), "max_quantity") == "2")

    sale.restock(10).ok()

    sale.comes_to(holders=[22], waiting=[])
    assert sale.entry(21).state == "lost"


def test_an_end_in_the_wrong_year_does_not_close_a_line(shared_shop):
    sale = LineSale(shared_shop, 0, beginTime="2020-01-01").join(31)

    refused = sale.edit(endTime="2021-11-11")

    assert (refused.status, refused.json.get("field")) == (400, "endTime")
    assert sale.entry(31).state == "waiting"
    sale.edit(endTime=in_seconds(-1)).ok()
    sale.wait_for(31, "lost")


def test_the_id_of_a_deleted_sale_is_not_given_again_when_mysql_forgets_its_counter(shop):
    deleted = shop.sale()
    shop.admin.request("DELETE", f"/admin/sales/{deleted.id}").ok()
    shop.sql("ALTER TABLE tb_voucher AUTO_INCREMENT = 1")  # As a restart of MySQL 5.7 does.

    assert [shop.sale().id, shop.sale().id] == [deleted.id + 1, deleted.id + 2]
    assert shop.scalar("SELECT COUNT(*) FROM tb_voucher") == 2
