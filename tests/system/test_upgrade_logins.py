"""Earlier releases took any digits for a user's number. What they stored under that number stays there."""

import pytest

from harness import Sale, eventually
from harness.recording.logins import OF_A_HASH, OF_A_TEST_LOGIN, PADDED, SECRET, buy, user


def upgrade(shop, subject):
    """Returns the sale, and the id of the order that `subject` placed there under the earlier release."""
    shop.configure(shop={"jwt_secret": SECRET})
    shop.run("migrate").ok()
    shop.serve()
    sale, order = shop.shown["purchases"][subject]
    return Sale(shop, sale), order


@pytest.mark.slow
def test_a_shop_that_pads_its_ids_keeps_its_buyers_by_dropping_the_zeros(release, left_by):
    shop = left_by(release, "logins")
    sale, order = upgrade(shop, PADDED)

    assert user(shop, "007").get(f"/voucher-order/{order}").code == "no_such_order"
    assert user(shop, "7").get(f"/voucher-order/{order}").ok()["subject"] == "7"
    again = buy(shop, sale, "7")
    assert (again.code, again.json["orderId"]) == ("duplicate", order)
    eventually(lambda: sale.audit().balanced)


@pytest.mark.slow
@pytest.mark.parametrize(
    "number", [int(OF_A_TEST_LOGIN), int(OF_A_HASH)], ids=["of a test login", "of a hash"]
)
def test_the_shop_finds_and_serves_the_order_of_a_number_that_is_now_a_name(release, left_by, number):
    shop = left_by(release, "logins")
    sale, order = upgrade(shop, str(number))

    assert user(shop, str(number)).get("/user/me").ok()["id"] != number
    (found,) = shop.admin.get(f"/admin/orders?userId={number}").ok()
    assert (found["orderId"], found["subject"], found["payValue"]) == (order, str(number), 8000)
    shop.admin.post(f"/admin/orders/{order}/pay", {"paymentId": "after the upgrade", "payType": 1}).ok()
    assert shop.admin.post(f"/admin/orders/{order}/redeem").state == "redeemed"
    feed = shop.admin.get("/admin/events").ok()
    events = [(event["state"], event["subject"]) for event in feed if event["voucherId"] == sale.id]
    assert events == [(state, str(number)) for state in ("unpaid", "paid", "redeemed")]
    eventually(lambda: sale.audit().balanced)
