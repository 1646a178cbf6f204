"""What the buyer's page says of money: prices, totals, a checkout and refunds."""

import re

import pytest
from playwright.sync_api import expect

from harness import eventually
from harness.browser import button
from harness.buyer_page import WITH_ZONE
from harness.line import in_seconds

pytestmark = pytest.mark.slow


def test_prices_are_in_the_shops_currency(visit, up):
    sale = up.sale(payValue=19800, actualValue=25000)
    tab = visit(sale)
    try:
        # The service's table of decimals and the browser's may differ, as they do for the forint.
        for currency, prices in [("JPY", "¥19,800¥25,000"), ("HUF", None)]:
            up.run("currency", currency).ok()
            eventually(lambda code=currency: up.admin.get("/admin/status").ok()["currency"] == code)
            unit = 10 ** up.admin.get("/admin/status").ok()["currencyDigits"]
            tab.comes_to_show(tab.page.locator(".price"), prices or f"Ft {19800 // unit:,}Ft")
    finally:
        up.run("currency", "CNY").ok()  # The demo's orders do not stand in the way.
    tab.comes_to_show(tab.page.locator(".price"), "¥198¥250")


def test_a_free_order_can_be_given_back(visit, up):
    sale = up.sale(payValue=0)
    tab = visit(sale)

    tab.press("Buy now", "Cancel order", "Yes, cancel")

    tab.offers("Buy now")
    assert up.states(sale) == ["cancelled"]


def test_an_order_shows_its_own_total_its_checkout_its_parts_and_its_call_off(visit, up):
    tab = visit(sale := up.sale(payWithin=600, maxQuantity=4), timezone_id="Asia/Shanghai")
    quantity = tab.page.get_by_label("Quantity")
    quantity.select_option("4")
    tab.press("Buy now")
    expect(tab.status).to_contain_text("Unpaid")
    order = f"/admin/orders/{up.orders(sale)[0]['orderId']}"

    up.admin.post(f"{order}/checkout", {"until": in_seconds(900)}).ok()
    tab.press("Cancel order", "Yes, cancel")
    expect(tab.status).to_contain_text(re.compile(f"A payment is under way. Until {WITH_ZONE} the order"))
    expect(button(tab.page, "Cancel order")).to_be_hidden()
    expect(tab.page.get_by_text("Time left to pay")).to_contain_text(re.compile("00:1[45]"))
    tab.press("Pay ¥320")
    expect(tab.status).to_contain_text("It is yours")
    expect(tab.alert).to_be_empty()

    up.edit(sale, payValue=800)
    tab.page.reload()
    tab.comes_to_show(tab.page.locator(".price strong"), re.compile("^¥8$"))
    expect(tab.status).to_contain_text("Total ¥320")
    expect(quantity).to_have_text("4 · ¥320")

    for step, (path, body, told) in enumerate(
        [
            (f"{order}/redeem", {}, "Nothing of it is left to use"),
            (f"{order}/unredeem", {"quantity": 3}, "Used 1 Left to use 3"),
            (f"{order}/refund", {"quantity": 1}, "Refunded ¥80 Given back 1 Used 1 Left to use 2"),
            (f"/admin/sales/{sale}/call-off", {}, "The shop is refunding ¥160"),
            (f"{order}/refund", {}, "Refunded ¥240 Given back 3 Used 1"),
        ]
    ):
        up.admin.post(path, body, headers={"Idempotency-Key": f"{sale}-{step}"}).ok()
        tab.comes_to_show(tab.status, told)
    tab.comes_to_show(tab.status, "The shop has called this sale off")
    expect(tab.page.get_by_role("timer")).to_have_count(0)
    tab.assert_sound()
