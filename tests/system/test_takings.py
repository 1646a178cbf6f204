"""What a sale, a campaign, a day or any period took, and the orders behind it as CSV."""

import contextlib
import csv
import io
import time
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest

from harness import MariaDb, Order, Redis, Sale, eventually
from harness.clock import clock_set_to
from harness.planting import figures, plant_orders
from harness.rules import new_campaign
from harness.sale import sums_of
from harness.serving import serving_shop
from harness.upgrading import LeftShop, await_first_rebuilds

# Its offset of 5:45 puts midnight in the middle of an hour of UTC.
ZONE = "Asia/Kathmandu"
NOTHING = 0, 0, 0, 0


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"time_zone": ZONE}) as shop:
        yield shop


def unix_time(local):
    return datetime.fromisoformat(f"{local}+05:45").timestamp()


def sale_paid_at(shop, *local_times):
    """The order that was paid at the nth time has 2^n units of 100, so that a sum tells which it has."""
    sale = shop.sale(stock=100, payValue=100, maxQuantity=100)
    for number, local in enumerate(local_times):
        order = sale.paid_order(number + 1, 2**number)
        shop.sql(
            "UPDATE tb_voucher_order SET pay_time = FROM_UNIXTIME(%s) WHERE id = %s",
            unix_time(local),
            order.id,
        )
    assert sale.repair().ok()["balanced"]
    return sale


def by_day(sale):
    return [(day["day"], sums_of(day)) for day in sale.shop.takings(voucherId=sale.id, by="day").ok()]


def next_second():
    """Waits for it to begin."""
    second = int(time.time()) + 1
    eventually(lambda: time.time() >= second)
    return datetime.fromtimestamp(second, UTC).isoformat()


def exported(shop, path, **query):
    reply = shop.admin.get(f"{path}?{urlencode(query)}&format=csv")
    assert reply.headers["Content-Type"].startswith("text/csv"), reply
    return list(csv.DictReader(io.StringIO(reply.body.decode("utf-8-sig"))))


@pytest.mark.sanitized
def test_a_sale_tells_what_it_took_and_unpaid_units_are_not_in_it(shop):
    sale = shop.sale(payValue=4900, maxQuantity=4)
    assert (sale.takings(), by_day(sale)) == (NOTHING, [])
    sale.stored_order(1, 4)
    sale.paid_order(2, 3).refund_part(1, amount=4400).ok()
    sale.paid_order(3).redeem().ok()
    shop.sql(
        "UPDATE tb_voucher_order SET status = 2, pay_time = NOW() WHERE id = %s", sale.stored_order(4).id
    )

    (listed,) = shop.admin.get(f"/admin/sales?q={sale.id}&limit=1").ok()
    assert (
        sale.takings()
        == sums_of(figures(sale)["takings"])
        == sums_of(listed["takings"])
        == (4, 19600, 1, 4400)
    )
    assert {each["currency"] for each in (shop.takings().ok(), listed, sale.get().ok())} == {"CNY"}
    assert "takings" not in sale.get().ok()
    assert sale.audit().balanced


def test_a_campaign_adds_up_its_sales_and_lists_them(shop):
    campaign, before = new_campaign(), sums_of(shop.takings().ok())
    stalls, free = shop.sale(payValue=9900, campaign=campaign), shop.sale(payValue=0, campaign=campaign)
    outside = shop.sale()
    stalls.paid_order(1)
    stalls.paid_order(2).refund().ok()
    free.stored_order(3)
    outside.paid_order(1)

    assert sums_of(shop.takings(campaign=campaign).ok()) == (3, 19800, 1, 9900)
    by_sale = {each["voucherId"]: sums_of(each) for each in shop.takings(campaign=campaign, by="sale").ok()}
    assert by_sale == {stalls.id: (2, 19800, 1, 9900), free.id: (1, 0, 0, 0)}
    assert outside.takings(campaign=campaign) == NOTHING
    assert [now - then for now, then in zip(sums_of(shop.takings().ok()), before, strict=True)] == [
        4,
        27800,
        1,
        9900,
    ]


def test_a_payment_and_each_refund_count_at_their_own_time(shop):
    sale = shop.sale(maxQuantity=3)
    order = sale.paid_order(1, 3)
    order.refund_part(1).ok()
    cut = next_second()
    order.refund_part(1, amount=500).ok()

    for _ in ("as they were added", "as they are counted again"):
        assert sale.takings(to=cut) == (3, 24000, 1, 8000)
        assert sale.takings(since=cut) == (0, 0, 1, 500)
        sale.repair().ok()


def test_a_day_ends_at_the_shops_midnight(shop):
    sale = sale_paid_at(
        shop, "2024-03-01 00:00:00", "2024-03-01 23:59:59", "2024-03-02 00:00:00", "2024-03-05 03:00:00"
    )

    assert by_day(sale) == [
        ("2024-03-01", (3, 300, 0, 0)),
        ("2024-03-02", (4, 400, 0, 0)),
        ("2024-03-05", (8, 800, 0, 0)),
    ]
    assert sale.takings(since="2024-03-01", to="2024-03-01") == (3, 300, 0, 0)
    assert sale.takings(since="2024-03-02") == (12, 1200, 0, 0)
    cut = shop.takings(
        voucherId=sale.id, by="day", since="2024-03-01 00:00:01", to="2024-03-02 00:00:01"
    ).ok()
    assert [(day["day"], day["paidUnits"]) for day in cut] == [("2024-03-01", 2), ("2024-03-02", 4)]


def test_any_period_is_exact_to_the_second_although_sums_are_kept_by_quarters_of_an_hour(shop):
    paid = [f"2024-04-01 {clock}" for clock in ("10:07:30", "10:14:59", "10:15:00", "10:40:00", "10:50:10")]
    sale = sale_paid_at(shop, *paid)
    cuts = sorted(
        [*paid, *(f"2024-04-01 {clock}" for clock in ("10:00:00", "10:07:31", "10:45:00", "11:00:00"))]
    )

    for place, since in enumerate(cuts):
        for to in cuts[place + 1 :]:
            units = sum(2**number for number, moment in enumerate(paid) if since <= moment < to)
            assert sale.takings(since=since, to=to) == (units, units * 100, 0, 0), (since, to)


def test_a_question_that_cannot_be_answered_says_why(shop):
    assert shop.takings(voucherId=999999).code == "no_such_sale"
    replies = [shop.takings(by="week"), shop.takings(since="Monday"), shop.takings(to="2024-02-30")]
    assert [(reply.status, reply.json["field"]) for reply in replies] == [
        (400, "by"),
        (400, "from"),
        (400, "to"),
    ]
    assert shop.takings(campaign="no such campaign").json["field"] == "campaign"
    assert shop.takings(campain="tea").status == 400


@pytest.mark.parametrize(
    "damage", ["UPDATE seckill_takings SET paid_value = paid_value + 1", "DELETE FROM seckill_takings"]
)
def test_the_audit_names_sums_that_were_edited_by_hand_and_a_repair_mends_them(shop, damage):
    sale = shop.sale(maxQuantity=3)
    sale.paid_order(1, 3).refund_part(1).ok()

    shop.sql(f"{damage} WHERE voucher_id = %s", sale.id)

    assert sale.audit().differences == [("takings", None, None)]
    shop.run("sale", "repair", sale.id).ok()
    assert (sale.takings(), sale.audit().balanced) == ((3, 24000, 1, 8000), True)


def test_the_command_gives_what_the_route_gives(shop):
    sale = sale_paid_at(shop, "2024-05-01 12:00:00", "2024-05-02 12:00:00", "2024-05-03 12:00:00")
    campaign = new_campaign()
    shop.sale(campaign=campaign).paid_order(1)

    def printed(*words):
        return shop.run("takings", *words, "--json").ok().json

    assert printed() == shop.takings().ok()
    assert printed("--campaign", campaign, "--by", "sale") == shop.takings(campaign=campaign, by="sale").ok()
    assert printed("--sale", sale.id, "--from", "2024-05-02", "--to", "2024-05-02")["netValue"] == 200
    table = shop.run("takings", "--sale", sale.id, "--by", "day").ok().stdout
    assert all(f"2024-05-0{day}" in table for day in (1, 2, 3)), table
    assert shop.run("takings", "--by", "week").status == 2
    assert shop.run("takings", "--sale", 999999).status != 0


def test_orders_are_found_by_the_time_of_their_payment(shop):
    sale = sale_paid_at(
        shop, "2024-06-01 23:59:59", "2024-06-02 00:00:00", "2024-06-02 23:59:59", "2024-06-03 00:00:00"
    )
    sale.stored_order(5)
    day = {"paidFrom": "2024-06-02", "paidTo": "2024-06-02"}

    assert {order["userId"] for order in shop.admin.get(f"/admin/orders?{urlencode(day)}").ok()} == {2, 3}
    assert sum(int(row["payValue"]) for row in exported(shop, "/admin/orders", **day)) == 600


def test_one_csv_has_all_matches_of_several_sales_and_names_its_unit(shop):
    campaign = new_campaign()
    small, large = (shop.sale(stock=1100, maxQuantity=4, campaign=campaign) for _ in range(2))
    order = small.stored_order(5000, 4)
    order.pay(payMethod="=card").ok()
    order.redeem_part(2).ok()
    order.refund_part(1, amount=7500).ok()
    plant_orders(large, 1100)
    large.repair().ok()

    assert len(exported(shop, "/admin/orders", campaign=campaign)) == 1101
    rows = exported(shop, "/admin/orders", campaign=campaign, state="paid")
    assert rows == exported(shop, f"/admin/sales/{small.id}/orders")
    assert list(rows[0].items())[-6:] == [
        ("redeemedQuantity", "2"),
        ("refundedQuantity", "1"),
        ("refundedValue", "7500"),
        ("payMethod", "'=card"),
        ("currency", "CNY"),
        ("amountUnit", "0.01 CNY"),
    ]


@pytest.mark.slow
def test_the_orders_of_an_earlier_release_are_in_the_takings(release, tmp_path, rabbitmq):
    with contextlib.closing(LeftShop(tmp_path / "shop-left", rabbitmq, release.snapshot("orders"))) as shop:
        shop.run("migrate").ok()
        sale = Sale(shop, shop.shown["sales"]["sale"])
        orders = {state: Order.known(shop, *order) for state, order in shop.shown["orders"].items()}
        assert sums_of(shop.run("takings", "--json").ok().json) == (4, 32000, 1, 8000)
        shop.serve()
        await_first_rebuilds(shop)

        units = [orders[state].units() for state in ("paid", "redeemed", "refunding", "refunded")]
        assert units == [(1, 0, 0), (0, 1, 0), (1, 0, 0), (0, 0, 1)]
        assert orders["refunded"].refund_part(0, amount=1).code == "above_paid"
        assert orders["refunded"].refund(json={"amount": 8000}).json["repeated"]
        orders["redeemed"].unredeem().ok()
        assert [orders[state].refund().state for state in ("redeemed", "refunding")] == ["refunded"] * 2
        causes = [entry["cause"] for entry in orders["redeemed"].get().ok()["history"]]
        assert causes == ["store", "pay", "redeem", "unredeem", "refund"]
        assert (sale.takings(), sale.audit().balanced) == ((4, 32000, 3, 24000), True)


@pytest.mark.long
def test_a_refund_after_midnight_makes_the_next_day_negative(make_shop, own, tmp_path):
    midnight = time.time() + 20
    clock = clock_set_to(unix_time("2024-07-02 00:00:00") - 20)
    servers = {"mariadb": own(MariaDb(tmp_path / "db")), "redis": own(Redis(tmp_path / "redis"))}
    for server in servers.values():
        server.env = clock
        server.start()
    shop = make_shop(migrate=False, servers=servers, shop={"time_zone": ZONE})
    shop.env = clock
    shop.run("migrate").ok()
    shop.serve()
    order = (sale := shop.sale(maxQuantity=2, beginTime="2024-07-01", endTime="2024-07-03")).paid_order(1, 2)

    eventually(lambda: time.time() > midnight + 1)
    order.refund_part(1).ok()

    assert by_day(sale) == [("2024-07-01", (2, 16000, 0, 0)), ("2024-07-02", (0, 0, 1, 8000))]
