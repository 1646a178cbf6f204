"""Each id that JavaScript rounds has a text beside it, by which the API finds its owner again."""

import csv
import io
import json
import subprocess
from urllib.parse import quote

import pytest

from harness import Client, eventually, program
from harness.hmdp_steps import win_at_hmdp
from harness.webhooks import Endpoint, variable

LARGE = 2**53 + 1
SUBJECTS = pytest.mark.parametrize("subject", ["auth0|ann", str(LARGE)])


def through_javascript(value):
    script = "console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, 'utf8'))))"
    return json.loads(
        subprocess.check_output([program("node"), "-e", script], input=json.dumps(value).encode())
    )


def sign_in(shop, subject):
    return Client(shop.server.port, shop.admin.post("/admin/sessions", {"subject": subject}).ok())


def win(buyer, sale):
    return eventually(lambda: buyer.post(f"/voucher-order/seckill/{sale.id}").json.get("orderId"))


def orders_found_by(shop, name, value):
    return [order["orderId"] for order in shop.admin.get(f"/admin/orders?{name}={quote(str(value))}").ok()]


@SUBJECTS
def test_a_buyer_is_found_again_from_every_reply_that_names_them(idle_shop, own, subject):
    shop, endpoint = idle_shop, own(Endpoint(feeds=["orders", "line"]))
    shop.serve(env=variable(endpoint))
    buyer, sale = sign_in(shop, subject), shop.sale(stock=1, waitList=True)
    order = eventually(lambda: buyer.post(f"/voucher-order/seckill/{sale.id}/entry").ok())["orderId"]
    paid = eventually(lambda: shop.admin.post(f"/admin/orders/{order}/pay", {"paymentId": "p"}).ok())
    eventually(lambda: {"ticket" in event for event in endpoint.events} == {True, False})
    lists = [
        "orders",
        "events",
        "events?feed=line",
        f"sales/{sale.id}/orders",
        f"sales/{sale.id}/line?state=all",
    ]
    shown = [shop.admin.get(f"/admin/{path}").ok()[0] for path in lists]
    shown += [
        shop.admin.get(f"/admin/{path}").ok() for path in (f"orders/{order}", f"buyers/{quote(subject)}")
    ]
    shown += [buyer.get(path).ok() for path in ("/user/me", f"/voucher-order/{order}")]
    shown += [paid, buyer.get("/voucher-order/of/me").ok()[0], *endpoint.events]

    for read in through_javascript(shown):
        assert orders_found_by(shop, "userId", read.get("userId") or read["id"]) == []
        assert orders_found_by(shop, "subject", read["subject"]) == [order]
        assert shop.admin.get(f"/admin/buyers/{quote(read['subject'])}").ok()["orders"][0]["orderId"] == order

    (row,) = csv.DictReader(io.StringIO(shop.admin.get("/admin/orders?format=csv").text))
    assert row["userId"] == f'="{paid["userId"]}"'
    assert row["subject"] in (subject, f'="{subject}"')


def test_an_erased_buyers_orders_are_found_by_the_alias(shop):
    order = win(sign_in(shop, "ann"), shop.sale())
    eventually(lambda: shop.admin.post(f"/admin/orders/{order}/cancel").ok())
    eventually(lambda: shop.admin.request("DELETE", "/admin/buyers/ann").ok())

    read = through_javascript(shop.admin.get(f"/admin/orders/{order}").ok())

    assert read["erased"]
    assert orders_found_by(shop, "userId", read["subject"]) == [order]


@SUBJECTS
def test_the_buyer_of_a_win_that_was_set_aside_is_found_from_its_list_and_from_the_audit(idle_shop, subject):
    shop = idle_shop
    shop.sql("ALTER TABLE tb_voucher_order MODIFY user_id INT NOT NULL")
    shop.serve()
    sale = shop.sale()
    order = win(sign_in(shop, subject), sale)
    listed = eventually(lambda: shop.admin.get("/admin/set-aside").ok())
    audit = shop.admin.get(f"/admin/sales/{sale.id}/audit").ok()

    (aside,), (difference,) = through_javascript([listed, audit["differences"]])

    assert orders_found_by(shop, "userId", difference["userId"]) == []
    assert orders_found_by(shop, "userId", difference["userIdText"]) == [order]
    assert orders_found_by(shop, "subject", aside["subject"]) == [order]


@pytest.mark.slow
@pytest.mark.settings(shop={"shared": True}, keeper={"overdue": "300ms"})
def test_a_settlement_names_the_buyers_whose_wins_it_gave_up(shop):
    sale = shop.sale()
    win_at_hmdp(sale, LARGE)

    read = through_javascript(shop.admin.post(f"/admin/sales/{sale.id}/settle").ok())

    assert (read["userIds"], read["userIdTexts"]) == ([LARGE - 1], [str(LARGE)])


def test_a_shop_is_found_again_from_every_reply_that_names_it(shop):
    sale, deleted = shop.sale(shopId=LARGE), shop.sale(shopId=str(LARGE))
    shop.admin.request("DELETE", f"/admin/sales/{deleted.id}").ok()
    offer = f"/voucher/seckill/{sale.id}"
    shown = [shop.admin.get(path).ok() for path in (offer, f"{offer}/status", f"/admin/sales/{sale.id}")]
    for path in (f"/voucher/list/{LARGE}", f"{offer}/campaign", "/admin/sales", "/admin/actions"):
        shown += shop.admin.get(path).ok()
    assert len(shown) == 9

    for read in through_javascript(shown):
        assert read.get("shopId") != LARGE
        assert [each["id"] for each in shop.http.get(f"/voucher/list/{read['shopIdText']}").ok()] == [sale.id]
