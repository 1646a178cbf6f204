"""Buying under each rule of a sale, and what the shop then sees."""

import collections
import csv
import functools
import io
from datetime import datetime

import pytest

from harness import Sale, eventually
from harness.planting import at_once, make_due, pages, settled
from harness.rules import ask_for, edit, join_groups, live_claims, new_campaign, stock_on_sale, win
from harness.serving import serving_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"time_zone": "Asia/Shanghai"}) as shop:
        yield shop


def events_of(sale):
    return [event for event in pages(sale.shop.admin, "/admin/events", 1000) if event["voucherId"] == sale.id]


@pytest.mark.sanitized
def test_a_buyer_gets_all_the_units_or_none(shop):
    sale = shop.sale(stock=5, maxQuantity=3)
    too_many = ask_for(sale, 1, 4)
    assert (too_many.status, too_many.code, too_many.json["maxQuantity"]) == (200, "over_limit", 3)
    order = win(sale, 1, 3)
    assert ask_for(sale, 1, 1).id == order.id

    short = ask_for(sale, 2, 3)
    assert (short.status, short.code, short.json["stock"]) == (200, "not_enough", 2)
    assert stock_on_sale(sale) == 2
    rest = win(sale, 2, 2).stored()
    assert ask_for(sale, 3, 2).code == "sold_out"

    order.stored()
    assert live_claims(sale) == {1: (order.id, 3, 24000), 2: (rest.id, 2, 16000)}
    assert order.pay(amount=8000).code == "wrong_amount"
    order.pay(amount=24000).ok()
    shown = shop.admin.get(f"/admin/sales/{sale.id}").ok()
    assert (shown["stored"], shown["orders"]["paid"], shown["orders"]["unpaid"]) == (5, 1, 1)
    assert settled(sale)["stock"] == sale.mysql_stock == 0


def test_a_bad_quantity_is_named_and_takes_nothing(shop):
    sale = shop.sale(stock=9, maxQuantity=3)
    for quantity in (0, -1, 1.5, "two", "1.5", True, [2], {"n": 2}, 10**30):
        reply = sale.buy(1, json={"quantity": quantity})
        assert (reply.status, reply.code, reply.json.get("field")) == (400, "invalid", "quantity"), quantity
    for quantity in (101, 2**32 + 1):
        assert ask_for(sale, 1, quantity).code == "over_limit", quantity
    assert ask_for(shop.sale(), 1, 2).json["maxQuantity"] == 1
    assert stock_on_sale(sale) == 9

    bodies = {"": 1, " \n": 1, "{}": 1, '{"quantity": null}': 1, '{"quantity": "2"}': 2}
    bodies['\ufeff{ "quantity" : 2.0 }'] = 2
    for buyer, (body, units) in enumerate(bodies.items(), 1):
        assert sale.buy(buyer, body=body).stored().get().ok()["quantity"] == units, body
    assert settled(sale)["stock"] == 1


def test_every_unit_of_an_ended_order_is_sold_again(shop):
    sale = shop.sale(stock=9, maxQuantity=4, pay_within=3600)
    cancelled, expired, refunded = (win(sale, units, units).stored() for units in (2, 3, 4))
    cancelled.cancel_as_buyer().ok()
    assert settled(sale)["stock"] == 2
    make_due(expired)
    expired.wait_for("expired")
    assert settled(sale)["stock"] == 5
    refunded.pay().ok()
    refunded.refund().ok()
    refunded.refund().ok()
    assert settled(sale)["stock"] == sale.mysql_stock == 9

    win(sale, 2, 4).stored()
    assert sale.restock(-6).code == "below_sold"
    assert sale.restock(-5).ok()["total"] == 4
    sale.restock(2).ok()
    assert ask_for(sale, 3, 3).json["stock"] == 2
    win(sale, 3, 2).stored()
    assert settled(sale)["stored"] == 6


@pytest.mark.sanitized
def test_a_buyer_holds_one_sale_of_a_campaign(shop):
    campaign = new_campaign()
    small, large = (shop.sale(stock=2, campaign=campaign, pay_within=3600) for _ in range(2))
    first = win(small, 1)
    refused = ask_for(large, 1)
    assert (refused.code, refused.json["voucherId"], refused.id) == ("campaign_limit", small.id, first.id)
    assert ask_for(small, 1).code == "duplicate"
    assert shop.buyer(1).get(f"/voucher-order/seckill/{large.id}").code == "no_such_order"
    assert stock_on_sale(large) == 2
    for other in (shop.sale(), shop.sale(campaign=f"after {campaign}")):
        win(other, 1)
    later = shop.sale(campaign=campaign)
    assert ask_for(later, 1).code == "campaign_limit"

    first.stored().cancel().ok()
    second = win(large, 1).stored()
    make_due(second)
    third = win(small, 1).stored()
    third.pay().ok()
    assert ask_for(large, 1).id == third.id
    third.refund().ok()
    win(later, 1).stored()
    assert [settled(sale)["stored"] for sale in (small, large, later)] == [0, 0, 1]


def test_a_campaigns_name_stays_text(shop):
    for name in ("{a}", "}{", "鞋 ' \" \\\n%s", "7"):
        one, other = (shop.sale(campaign=name) for _ in range(2))
        win(one, 1).stored()
        assert ask_for(other, 1).code == "campaign_limit", name
        assert one.get().ok()["campaign"] == name
        assert settled(one)["stored"] == 1


@pytest.mark.sanitized
def test_fifty_requests_at_once_over_ten_sales_and_two_servers_win_one_order(shop):
    servers = [shop.server, shop.serve()]
    for server in servers:
        win(shop.sale(), 1, via=server)
    campaign = new_campaign()
    sizes = [shop.sale(stock=5, campaign=campaign) for _ in range(10)]
    shop.login_once([1, 2, 3])

    for buyer in (1, 2, 3):
        asks = [functools.partial(ask_for, sizes[n % 10], buyer, via=servers[n // 10 % 2]) for n in range(50)]
        replies = at_once(*asks)
        codes = collections.Counter(reply.code or "won" for reply in replies)
        assert codes == {"won": 1, "duplicate": 4, "campaign_limit": 45}
        assert len({reply.id for reply in replies}) == 1
    assert sum(settled(sale)["stock"] for sale in sizes) == 47
    assert sorted(row["user_id"] for sale in sizes for row in sale.rows()) == [1, 2, 3]
    assert servers[1].stop() == 0


@pytest.mark.sanitized
def test_only_members_buy_in_a_presale(shop):
    sale = shop.sale(stock=5, requiredGroup="gold")
    for buyer, groups in {51: [], 52: ["golden", "old", "Gold"], 53: ["staff", "gold", "x"]}.items():
        join_groups(shop, buyer, *groups)
    assert [ask_for(sale, buyer).code for buyer in (50, 51, 52)] == ["not_eligible"] * 3
    assert stock_on_sale(sale) == 5
    order = win(sale, 53)

    token = shop.admin.post("/admin/sessions", {"subject": "auth0|ann", "groups": ["gold"]}).ok()
    bought = shop.http.post(f"/voucher-order/seckill/{sale.id}", headers={"authorization": token})
    assert bought.success, bought

    edit(sale, requiredGroup="old").ok()
    assert ask_for(sale, 53).id == order.id, "a holder who asks again must hear of her order"
    win(sale, 52)
    edit(sale, requiredGroup=None).ok()
    win(sale, 50)
    assert settled(sale)["stored"] == 4
    assert [event.get("subject") for event in events_of(sale)][1] == "auth0|ann"


def test_a_buyer_who_never_pays_holds_the_unit_once(shop):
    sale = shop.sale(stock=1, pay_within=1, mayRebuy=False)
    order = win(sale, 1)
    codes = set()

    def poll():
        codes.add(ask_for(sale, 1).code)
        return "forfeited" in codes

    eventually(poll)
    assert codes <= {"duplicate", "forfeited"}
    order.wait_for("expired")
    assert settled(sale)["stock"] == 1
    assert ask_for(sale, 1).code == "forfeited"
    assert len(sale.rows()) == 1
    win(sale, 2)


@pytest.mark.sanitized
def test_cancelling_forfeits_and_a_refund_does_not(shop):
    sale = shop.sale(stock=3, mayRebuy=False)
    cancelled, refunded = (win(sale, buyer).stored() for buyer in (1, 2))
    cancelled.cancel_as_buyer().ok()
    refunded.pay().ok()
    refunded.refund().ok()
    assert settled(sale)["stock"] == 3
    assert ask_for(sale, 1).code == "forfeited"
    win(sale, 2)
    win(shop.sale(mayRebuy=False), 1)


def test_a_delisted_sale_does_not_sell(shop):
    born_delisted = shop.sale(status=2)
    assert ask_for(born_delisted, 1).code == "no_such_sale"
    assert shop.admin.get(f"/admin/sales/{born_delisted.id}").state == "delisted"

    sale = shop.sale(stock=5)
    order = win(sale, 1).stored()
    assert edit(sale, status=2).state == "delisted"
    assert ask_for(sale, 2).code == "no_such_sale"
    assert (ask_for(sale, 1).code, ask_for(sale, 1).id) == ("duplicate", order.id)
    order.pay().ok()
    assert edit(sale, status=1).state == "open"
    win(sale, 2)

    shop.sql("UPDATE tb_voucher SET status = 2, pay_value = 1 WHERE id = %s", sale.id)
    eventually(lambda: shop.admin.get(f"/admin/sales/{sale.id}").state == "delisted")
    settled(sale)
    assert ask_for(sale, 3).code == "no_such_sale"
    shop.sql("UPDATE tb_voucher SET status = 1 WHERE id = %s", sale.id)
    assert win(sale, 3).stored().get().ok()["payValue"] == 1
    assert settled(sale)["stored"] == 3


@pytest.mark.sanitized
def test_a_free_order_is_stored_as_paid_and_never_expires(shop):
    free, dear = shop.sale(payValue=0, pay_within=1), shop.sale(pay_within=1)
    order = win(free, 1).wait_for("paid")
    win(dear, 1).wait_for("expired")  # The sweep has passed the deadline that the free order would have.

    shown = order.get().ok()
    assert (shown["state"], shown["payValue"], shown.get("payBy")) == ("paid", 0, None)
    assert shown["history"][-1]["state"] == "paid"
    assert order.redeem().state == "redeemed"
    assert [event["state"] for event in events_of(free)][-2:] == ["paid", "redeemed"]
    win(free, 2).wait_for("paid").refund().ok()
    assert settled(free)["stored"] == 1


def test_orders_of_every_kind_are_stored_side_by_side(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    plain, timed, free = shop.sale(), shop.sale(pay_within=900), shop.sale(payValue=0, pay_within=900)
    ruled = shop.sale(maxQuantity=3, campaign=new_campaign())
    orders = [win(plain, 1), win(timed, 1), win(free, 1), win(ruled, 1, 3)]
    shop.serve("relay,writer")  # The relay finds all four at once, so they reach the writer together.
    eventually(lambda: shop.scalar("SELECT COUNT(*) FROM tb_voucher_order") == len(orders))

    rows = shop.sql(
        "SELECT status, quantity, pay_value, paid_by, pay_time IS NOT NULL AS paid,"
        " pay_by IS NOT NULL AS due, campaign_id IS NOT NULL AS in_campaign"
        " FROM tb_voucher_order ORDER BY voucher_id"
    )
    assert [tuple(row.values()) for row in rows] == [
        (1, 1, 8000, None, 0, 0, 0),
        (1, 1, 8000, None, 0, 1, 0),
        (2, 1, 0, "system", 1, 0, 0),
        (1, 3, 24000, None, 0, 0, 1),
    ]


def test_an_order_keeps_the_price_of_the_moment_it_was_won(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    sale, gift = shop.sale(maxQuantity=2), shop.sale(payValue=0)
    plain = shop.sale()
    orders = [win(sale, 1, 2), win(plain, 1), win(gift, 1)]
    for each in (sale, plain, gift):
        edit(each, payValue=9900).ok()
    orders += [win(sale, 2, 2), win(plain, 2), win(gift, 2)]
    prices = [16000, 8000, 0, 19800, 9900, 9900]
    queued = [shop.buyer(1).get(f"/voucher-order/seckill/{each.id}").ok() for each in (sale, plain, gift)]
    assert [(order["state"], order["payValue"]) for order in queued] == [("queued", p) for p in prices[:3]]

    shop.serve("writer")
    assert [settled(each)["stored"] for each in (sale, plain, gift)] == [4, 2, 2]
    stored = [order.get().ok() for order in orders]
    assert [order["payValue"] for order in stored] == prices
    assert [order["state"] == "paid" for order in stored] == [price == 0 for price in prices]


@pytest.mark.parametrize(
    ("begin", "end", "window"),
    [
        ("2027-11-11", "2027-11-11", ("2027-11-11T00:00:00", "2027-11-12T00:00:00")),
        ("2027-11-11 20:00", "2027-11-11 24:00", ("2027-11-11T20:00:00", "2027-11-12T00:00:00")),
        (1825898400000, "1825905600000", ("2027-11-11T10:00:00", "2027-11-11T12:00:00")),
    ],
)
def test_times_as_people_type_them(shop, begin, end, window):
    wanted = [datetime.fromisoformat(f"{time}+08:00") for time in window]
    edited = shop.sale()
    edit(edited, beginTime=begin, endTime=end).ok()
    typed = Sale(
        shop,
        int(
            shop.run("sale", "create", "--stock", 1, "--pay-value", 1, "--begin", begin, "--end", end)
            .ok()
            .stdout
        ),
    )
    for sale in (shop.sale(beginTime=begin, endTime=end), edited, typed):
        shown = shop.admin.get(f"/admin/sales/{sale.id}").ok()
        assert [datetime.fromisoformat(shown[name]) for name in ("beginTime", "endTime")] == wanted


def test_orders_events_and_the_export_carry_units_price_and_sku(shop):
    sku = '=HYPERLINK("鞋, 42")'
    sale = shop.sale(maxQuantity=3, sku=sku)
    order = win(sale, 7, 3).stored()
    edit(sale, payValue=1).ok()
    order.pay().ok()
    order.refund().ok()

    carried = {"quantity": 3, "payValue": 24000, "sku": sku, "subject": "7"}
    seen = [order.get().ok(), shop.buyer(7).get(f"/voucher-order/{order.id}").ok(), *events_of(sale)]
    seen += shop.admin.get(f"/admin/sales/{sale.id}/orders").ok()
    assert [{name: each.get(name) for name in carried} for each in seen] == [carried] * 6

    exported = shop.run("sale", "export", sale.id).ok().stdout
    header, row = csv.reader(io.StringIO(exported.removeprefix("\ufeff")))
    assert header[11:15] == ["refundTime", "quantity", "subject", "sku"]
    assert (row[4], row[12], row[14]) == ("24000", "3", f"'{sku}")


def test_each_refusal_is_counted_and_has_its_own_words(shop):
    campaign = new_campaign()
    sale = shop.sale(stock=3, maxQuantity=3, campaign=campaign, mayRebuy=False)
    sibling, presale = shop.sale(campaign=campaign), shop.sale(requiredGroup="nobody")
    win(sale, 3).stored().cancel().ok()
    win(sale, 1, 2).stored()
    settled(sale)

    before = shop.server.metrics()
    replies = [
        ask_for(sale, 2, 4),
        ask_for(sale, 2, 2),
        ask_for(sibling, 1),
        ask_for(presale, 1),
        ask_for(sale, 3),
    ]
    codes = ["over_limit", "not_enough", "campaign_limit", "not_eligible", "forfeited"]
    assert [reply.code for reply in replies] == codes
    assert len({reply.message for reply in replies} - {"", None}) == 5
    after = shop.server.metrics()
    names = [f'seckill_replies_total{{code="{code}"}}' for code in codes]
    assert [after[name] - before[name] for name in names] == [1] * 5

    def charted():
        points = shop.admin.get(f"/admin/sales/{sale.id}/activity").ok()["points"]
        totals = sum((collections.Counter(point["replies"]) for point in points), collections.Counter())
        assert [totals[code] for code in ("over_limit", "not_enough", "forfeited")] == [1, 1, 1]
        return True

    eventually(charted)
