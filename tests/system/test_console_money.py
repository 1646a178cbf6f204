"""The console shows and takes amounts in the shop's currency, and knows parts of orders and call-offs."""

import re

import pytest
from playwright.sync_api import expect

from harness.browser import HOSTILE, SlowLink, button
from harness.console import (
    IN_CHINESE_ON_A_PHONE,
    assert_sound,
    badges,
    confirm,
    dialog,
    field,
    fill,
    go,
    open_console,
    press,
    rows,
    toasts,
)
from harness.planting import figures
from harness.serving import serving_shop

SCRAPER = {"name": "scraper", "token": "s" * 32, "scopes": ["metrics"]}
USHER = {"name": "usher", "token": "u" * 32, "scopes": ["read", "redeem"]}


@pytest.fixture(scope="module")
def berlin(tmp_path_factory, mariadb, rabbitmq):
    settings = {"shop": {"currency": "EUR"}, "admin": {"tokens": [SCRAPER, USHER]}}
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
    expect(field(page, "Units")).to_have_value("3")

    change(order, "refund", "two", quantity=1, amount=1000)
    press(dialog(page), "Record refund of €147")
    expect(dialog(page)).to_contain_text("The order has changed meanwhile")
    page.keyboard.press("Escape")
    confirm(page, "Record refund of €98")

    expect(toasts(page)).to_contain_text("Now return €98")
    assert order.get().ok()["refundedValue"] == 10800
    go(page, f"/orders?orderId={order.id}")
    expect(rows(page)).to_have_text(re.compile("€196.*€108 refunded"))
    visitor.expect_failed_requests("409")


@pytest.mark.slow
def test_parts_of_an_order_are_redeemed_undone_and_refunded(visitor, berlin):
    sale, order = paid_order(berlin)
    page = open_console(visitor, berlin, f"/orders/{order.id}")
    press(page, "Redeem")
    fill(page, {"Units": "5"})
    press(page, "Redeem 5")
    expect(field(page, "Units")).to_have_accessible_description(re.compile("from 1 to 4"))
    fill(page, {"Units": "3"})
    press(page, "Redeem 3")
    press(page, "Undo a redemption")
    fill(page, {"Units": "1"})
    press(page, "Undo 1")

    press(page, "Record refund of €98")
    fill(page, {"Units": "1"})
    expect(field(page, "Amount (€)")).to_have_value("49")
    fill(page, {"Amount (€)": "196.01", "Reason": "Damaged"})
    field(page, "Put the units back on sale").uncheck()
    press(page, "Record refund of €196.01")
    expect(field(page, "Amount (€)")).to_have_accessible_description(re.compile("Only €196 is left"))
    assert_sound(page)
    fill(page, {"Amount (€)": "44.50"})
    press(page, "Record refund of €44.50")
    expect(toasts(page)).to_contain_text(f"order {order.id} is recorded. Now return €44.50")
    assert (order.units(), figures(sale)["total"]) == ((1, 2, 1), 9)
    assert order.get().ok()["history"][-1]["reason"] == "Damaged"

    order.redeem_part(1).ok()
    press(page, "Record refund")
    fill(page, {"Amount (€)": "5"})
    press(page, "Record refund of €5")
    expect(toasts(page)).to_contain_text("Now return €5")
    assert (order.units(), order.get().ok()["refundedValue"]) == ((0, 3, 1), 4950)


@pytest.mark.slow
def test_the_refund_of_a_free_order_speaks_of_no_money(visitor, berlin):
    order = berlin.sale(payValue=0).stored_order(1)
    page = open_console(visitor, berlin, f"/orders/{order.id}")
    confirm(page, "Record refund")
    expect(toasts(page)).to_have_text(
        f"The refund of order {order.id} was recorded. There is no money to return."
    )
    assert order.get().state == "refunded"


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

    change(order, "refund", "four", pending=True)
    confirm(page, "放弃退款", "不再退还 €98")
    expect(badges(page)).to_have_text("已支付")
    assert order.get().ok()["refundedValue"] == 5050


@pytest.mark.slow
def test_a_sale_that_is_called_off_says_so_and_offers_no_way_to_sell(visitor, berlin):
    sale, order = paid_order(berlin, quantity=1)
    page = open_console(visitor, berlin, f"/sales/{sale.id}")
    press(page, "Call off")
    fill(page, {"Reason": "Storm"})
    expect(button(page, "Call off, with €49 taken")).to_be_visible()
    sale.paid_order(2)
    press(page, "Call off, with €98 taken")

    expect(page.get_by_text("Orders that wait for their money: 2")).to_be_visible()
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
    field(page, "Admin token").fill(SCRAPER["token"])
    page.keyboard.press("Enter")
    expect(page.get_by_text("This token can only read the metrics")).to_be_visible()

    field(page, "Admin token").fill(USHER["token"])
    page.keyboard.press("Enter")

    expect(button(page, "Redeem")).to_be_visible()
    expect(button(page, "Record refund of €196")).to_be_hidden()
    confirm(page, "Redeem", "Redeem 4")
    order.wait_for("redeemed")

    for route in ("/sales/new", "/sales/import"):
        go(page, route)
        expect(page.get_by_role("heading", level=1)).to_have_text(re.compile("the scope “sales”"))
        expect(page.locator("form")).to_have_count(0)
    go(page, "/buyer?subject=1")
    expect(page.get_by_role("region", name="Orders")).to_be_visible()
    expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)
    visitor.expect_failed_requests("403")
