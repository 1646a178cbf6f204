"""Earlier releases took any digits for a user's number. What they stored under that number stays there."""

import time

import jwt
import pytest

from harness import BINARY, Client, eventually

SECRET = "the-secret-that-signs-the-shops-tokens"

pytestmark = [pytest.mark.timeout(1200), pytest.mark.settings(shop={"jwt_secret": SECRET})]


def user(shop, subject):
    return Client(shop.server.port, jwt.encode({"sub": subject, "exp": time.time() + 600}, SECRET))


def buy(shop, sale, subject):
    path = f"/voucher-order/seckill/{sale.id}"
    return eventually(lambda: (reply := user(shop, subject).post(path)).code != "busy" and reply)


def buy_and_upgrade(shop, subject):
    """Returns the sale, and the id of the order that `subject` placed there under the earlier release."""
    earlier = shop.serve()
    sale = shop.sale()
    order = buy(shop, sale, subject).json["orderId"]
    sale.wait_for_rows(1)
    assert earlier.stop() == 0
    shop.binary = BINARY
    shop.run("migrate").ok()
    shop.serve()
    return sale, order


def test_a_shop_that_pads_its_ids_keeps_its_buyers_by_dropping_the_zeros(release, make_shop):
    shop = make_shop(binary=release.binary)
    sale, order = buy_and_upgrade(shop, "007")

    assert user(shop, "007").get(f"/voucher-order/{order}").code == "no_such_order"
    assert user(shop, "7").get(f"/voucher-order/{order}").ok()["subject"] == "7"
    again = buy(shop, sale, "7")
    assert (again.code, again.json["orderId"]) == ("duplicate", order)
    assert sale.audit().balanced


@pytest.mark.parametrize("number", [8 * 10**15, 2**62 + 7], ids=["of a test login", "of a hash"])
def test_the_shop_finds_and_serves_the_order_of_a_number_that_is_now_a_name(release, make_shop, number):
    shop = make_shop(binary=release.binary)
    sale, order = buy_and_upgrade(shop, str(number))

    assert user(shop, str(number)).get("/user/me").ok()["id"] != number
    (found,) = shop.admin.get(f"/admin/orders?userId={number}").ok()
    assert (found["orderId"], found["subject"], found["payValue"]) == (order, str(number), 8000)
    shop.admin.post(f"/admin/orders/{order}/pay", {"paymentId": "after the upgrade", "payType": 1}).ok()
    assert shop.admin.post(f"/admin/orders/{order}/redeem").state == "redeemed"
    events = [(event["state"], event["subject"]) for event in shop.admin.get("/admin/events").ok()]
    assert events == [(state, str(number)) for state in ("unpaid", "paid", "redeemed")]
    assert sale.audit().balanced
