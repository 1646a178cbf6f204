"""The console shows and takes amounts in the shop's currency, and knows parts of orders and call-offs."""

import re

import pytest
from playwright.sync_api import expect

from harness.browser import HOSTILE, SlowLink, button
from harness.console import (
    IN_CHINESE_ON_A_PHONE,
    assert_sound,
    confirm,
    dialog,
    field,
    fill,
    go,
    open_console,
    rows,
    toasts,
)
from harness.serving import serving_shop

TILL = {"name": "till", "token": "t" * 32, "scopes": ["redeem"]}
USHER = {"name": "usher", "token": "u" * 32, "scopes": ["read", "redeem"]}


@pytest.fixture(scope="module")
def berlin(tmp_path_factory, mariadb, rabbitmq):
    settings = {"shop": {"currency": "EUR"}, "admin": {"tokens": [TILL, USHER]}}
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, **settings) as shop:
        yield shop


def paid_order(shop, quantity=4):
    sale = shop.sale(payValue=4900, maxQuantity=4)
    order = sale.buy(1, json={"quantity": quantity}).stored()
    order.pay().ok()
    return sale, order


def change(order, verb, key, **body):
    path = f"/admin/orders/{order.id}/{verb}"
    order.shop.admin.post(path, body, headers={"Idempotency-Key": f"{order.id}-{key}"}).ok()


@pytest.mark.slow
def test_49_euros_are_shown_as_such_in_both_languages_and_never_before_the_currency_is_known(visitor, berlin):
    sale = berlin.sale(payValue=4900, actualValue=123450)
    page = open_console(visitor, berlin, f"/sales/{sale.id}")
    expect(page.get_by_text("€49, worth €1,234.50")).to_be_visible()

    status = SlowLink(page, "**/admin/status")
    page.reload()
    expect(page.get_by_text("–, worth –")).to_be_visible()
    expect(button(page, "Pause")).to_be_visible()
    status.release()

    button(page, "中文").click()
    expect(page.get_by_text("售价 €49，面值 €1,234.50")).to_be_visible()


@pytest.mark.slow
def test_a_price_is_typed_with_the_decimals_of_the_currency(visitor, shop):
    sale = shop.sale(payValue=19800, actualValue=90000)
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    expect(page.get_by_text("¥198, worth ¥900")).to_be_visible()

    for code, shown, label, before, wrong, right, minor in [
        ("JPY", "¥19,800", "Price (¥)", "19800", ["198.5", "19.800", "198元"], "12,345円", 12345),
        ("KWD", "KWD 12.345", "Price (KWD)", "12.345", ["12,500", "1.2345", "$5"], "12.5", 12500),
    ]:
        shop.run("currency", code).ok()
        expect(page.get_by_text(f"{shown}, worth")).to_be_visible()
        button(page, "Edit").click()
        expect(field(page, label)).to_have_value(before)
        for text in wrong:
            fill(page, {label: text})
            page.keyboard.press("Enter")
            expect(field(page, label)).to_have_attribute("aria-invalid", "true")
        fill(page, {label: right})
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert sale.get().ok()["payValue"] == minor


def test_the_refund_button_names_what_is_left_and_refunds_nothing_else(visitor, berlin):
    _, order = paid_order(berlin)
    change(order, "redeem", "one", quantity=1)
    page = open_console(visitor, berlin, f"/orders/{order.id}")
    button(page, "Record refund of €147").click()
    expect(dialog(page)).to_contain_text("3 of its 4 units")

    change(order, "refund", "two", quantity=1, amount=1000)
    button(dialog(page), "Record refund of €147").click()
    expect(dialog(page)).to_contain_text("The order has changed meanwhile")
    page.keyboard.press("Escape")
    confirm(page, "Record refund of €98")

    expect(toasts(page)).to_contain_text("Now return €98")
    assert order.get().ok()["refundedValue"] == 10800
    go(page, f"/orders?orderId={order.id}")
    expect(rows(page)).to_have_text(re.compile("€196.*€108 refunded"))
    visitor.expect_failed_requests("400")


@pytest.mark.slow
def test_a_refund_that_has_begun_is_completed_with_its_own_amount(visitor, berlin):
    _, order = paid_order(berlin)
    change(order, "redeem", "one", quantity=1)
    change(order, "unredeem", "two")
    change(order, "refund", "three", quantity=2, amount=5050, pending=True, reason=HOSTILE + "W" * 100)
    page = open_console(visitor, berlin, f"/orders/{order.id}", **IN_CHINESE_ON_A_PHONE)
    expect(page.locator(".hops li").nth(3)).to_contain_text("已撤销核销")
    expect(page.locator(".hops li").last).to_contain_text("已发起退款 4 份中的 2 份 · €50.50")
    assert_sound(page)

    confirm(page, "登记退款 €50.50")

    expect(button(page, "登记退款 €98")).to_be_visible()
    assert order.get().ok()["refundedValue"] == 5050


def test_a_sale_that_is_called_off_says_so_and_offers_no_way_to_sell(visitor, berlin):
    sale, order = paid_order(berlin, quantity=1)
    berlin.admin.post(f"/admin/sales/{sale.id}/call-off", {"reason": "Storm"}).ok()

    page = open_console(visitor, berlin, f"/sales/{sale.id}")

    expect(page.get_by_text("called off for good")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Pause|Resume|Restock"))).to_have_count(0)
    go(page, f"/log?voucherId={sale.id}")
    expect(rows(page).first).to_have_text(re.compile("Called off.*Reason.*Storm"))
    go(page, f"/orders/{order.id}")
    confirm(page, "Record refund of €49")
    order.wait_for("refunded")


@pytest.mark.slow
def test_a_token_that_may_redeem_is_offered_nothing_else(visitor, berlin):
    _, order = paid_order(berlin)
    page = visitor.open(berlin.server.port, f"/console/#/orders/{order.id}")
    field(page, "Admin token").fill(TILL["token"])
    page.keyboard.press("Enter")
    expect(page.get_by_text("This token can only redeem")).to_be_visible()

    field(page, "Admin token").fill(USHER["token"])
    page.keyboard.press("Enter")

    expect(button(page, "Redeem")).to_be_visible()
    expect(button(page, "Record refund of €196")).to_be_hidden()
    confirm(page, "Redeem")
    order.wait_for("redeemed")
    visitor.expect_failed_requests("403")
