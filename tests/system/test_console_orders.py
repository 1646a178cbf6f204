"""The console's orders in Chromium, and every screen on a phone."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from harness import Client
from harness.browser import HOSTILE, SlowLink, button
from harness.console import (
    IN_CHINESE_ON_A_PHONE,
    assert_sound,
    confirm,
    dialog,
    field,
    fill,
    go,
    having,
    link,
    open_console,
    press,
    rows,
    toasts,
)
from harness.line import DrawSale
from harness.planting import plant_orders
from harness.sale import Order


@pytest.fixture
def shop(shared_shop):
    return shared_shop


def client_of(shop, subject):
    return Client(shop.server.port, shop.admin.post("/admin/sessions", {"subject": subject}).ok())


def buy_as(sale, subject):
    reply = client_of(sale.shop, subject).post(f"/voucher-order/seckill/{sale.id}")
    return Order(sale.shop, subject, reply).stored()


@pytest.mark.slow
def test_every_filter_counts_and_the_search_is_kept(visitor, shop):
    sale, sister = shop.sale(sku="HAT"), shop.sale(sku="HAT")
    ann, big = buy_as(sale, "auth0|ann"), sale.buy_when_available(2**53 + 1).stored()
    bob = buy_as(sister, "auth0|bob")
    big.pay("wx 1&2#3?").ok()
    # It was stored long after its win. The Java app's id says nothing, so its order goes by its creation.
    shop.sql("UPDATE tb_voucher_order SET create_time = '2036-05-05 12:00' WHERE id = %s", bob.id)
    won = datetime(2022, 1, 1, tzinfo=UTC) + timedelta(seconds=int(bob.id) >> 32)
    second = {"Won from": f"{won:%FT%T}", "Won before": f"{won + timedelta(seconds=1):%FT%T}"}
    second = {label: time.removesuffix(":00") for label, time in second.items()}
    java = Order.known(shop, 9, str(int(bob.id) >> 32 << 32 | 7))
    shop.sql(
        "INSERT INTO tb_voucher_order (id, user_id, voucher_id, status, create_time) "
        "VALUES (%s, 9, %s, 4, '2024-05-05 12:00')",
        java.id,
        shop.sale().id,
    )

    page = open_console(visitor, shop, "/orders", timezone_id="UTC")
    for filters, found in [
        ({"SKU": "HAT"}, [ann, big, bob]),
        ({"Buyer": "auth0|ann"}, [ann]),
        ({"Sale id": f"#{sale.id}"}, [ann, big]),
        ({"Numeric user id": str(big.buyer)}, [big]),
        ({"Payment id": "wx 1&2#3?"}, [big]),
        (second | {"Buyer": "auth0|bob"}, [bob]),
        (second | {"Sale id": str(sister.id)}, [bob]),
        ({"Won from": second["Won before"], "Sale id": str(sister.id)}, []),
        ({"Won from": "2024-05-05T11:00", "Won before": "2024-05-05T13:00"}, [java]),
        ({"Order id": ann.id, "Buyer": "auth0|bob"}, []),
        ({"Order id": "12345"}, []),
        ({"Order id": f" {big.id} "}, [big]),
    ]:
        go(page, "/orders?userId=404")
        expect(field(page, "Numeric user id")).to_have_value("404")
        of_last_search = field(page, "Order id").element_handle()
        fill(page, {"Numeric user id": ""} | filters)
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: "userId=404" not in url)
        # The address changes first, while the page still says that no orders match.
        of_last_search.wait_for_element_state("hidden")
        expect(page.get_by_text("No orders match")).to_have_count(0 if found else 1)
        expect(rows(page)).to_have_text(having(*sorted((order.id for order in found), reverse=True)))

    link(page, big.id).click()
    expect(link(page, str(big.buyer))).to_be_visible()
    confirm(page, "Redeem", "Redeem 1")
    history = ["Stored in MySQL by the service", "Paid ¥80 · with the token", "Redeemed with the token"]
    expect(page.get_by_role("listitem")).to_contain_text(history)
    page.locator(".back").click()
    expect(field(page, "Order id")).to_have_value(big.id)
    visitor.expect_failed_requests("404")


@pytest.mark.slow
def test_orders_are_paged_newest_first_and_both_ways(visitor, shop):
    def expect_page(newest, links):
        expect(page.locator("a.id")).to_have_text([str(base + newest - at) for at in range(50)])
        expect(page.locator(".pager a")).to_have_text(links)

    sale = shop.sale(stock=150)
    base = plant_orders(sale, 150)
    page = open_console(visitor, shop, f"/orders?voucherId={sale.id}")
    first, last = ["Older", "Oldest"], ["Newest", "Newer"]
    expect_page(150, first)
    for step, newest, links in [
        ("Older", 100, last + first),
        ("Older", 50, last),
        ("Newer", 100, last + first),
        ("Newer", 150, first),
        ("Oldest", 50, last),
    ]:
        link(page, step).click()
        expect_page(newest, links)


@pytest.mark.slow
def test_the_second_of_two_operators_is_told_that_it_was_done_already(visitor, shop):
    sale = shop.sale(maxQuantity=4)
    redeemed, mine, shared = sale.paid_order(1), sale.paid_order(2), sale.paid_order(3, 4)

    page = open_console(visitor, shop, f"/orders/{redeemed.id}")
    slow = SlowLink(page, "**/redeem")
    confirm(page, "Redeem", "Redeem 1")
    slow.wait()
    page.keyboard.press("Escape")
    redeemed.redeem().ok()
    slow.release()
    expect(toasts(page)).to_contain_text(f"Order {redeemed.id} · Redeem: The order is already redeemed.")
    button(page, "Dismiss").click()

    go(page, f"/orders/{shared.id}")
    desk = open_console(visitor, shop, f"/orders/{shared.id}")
    slow = SlowLink(page, "**/refund")
    for each in (page, desk):
        press(each, "Record refund of ¥320")
        fill(each, {"Units": "1"})
        press(dialog(each), "Record refund of ¥80")
        slow.wait()
    expect(toasts(desk)).to_contain_text("Now return ¥80")
    slow.release()
    expect(dialog(page)).to_contain_text("no money is to be returned")
    expect(toasts(page)).to_be_empty()
    assert shared.units() == (3, 0, 1)

    go(page, f"/orders/{mine.id}")
    slow = SlowLink(page, "**/redeem", sent=True)
    confirm(page, "Redeem", "Redeem 1")
    slow.wait()
    page.keyboard.press("Escape")
    go(page, f"/orders/{shared.id}")
    slow.release()
    expect(toasts(page)).to_have_text(f"Redeemed 1 of order {mine.id}.")
    visitor.expect_failed_requests("409")


@pytest.mark.slow
def test_a_finger_that_goes_on_tapping_confirms_nothing(visitor, shop):
    order = shop.sale().paid_order(1)
    page = open_console(visitor, shop, f"/orders/{order.id}")
    expect(button(page, "Record refund of ¥80")).to_be_visible()
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    # In the page, so that a busy machine cannot stretch the pauses between the taps.
    page.evaluate("""async () => {
        document.querySelector("[name=refund]").click();
        for (let tap = 0; tap < 3; tap++) {
            await new Promise((resolve) => setTimeout(resolve, 700));
            document.querySelector("dialog .primary").click();
        }
    }""")
    expect(button(dialog(page), "Record refund of ¥80")).not_to_have_attribute("aria-busy", "true")
    assert (sent, order.get().state) == ([], "paid")
    press(dialog(page), "Record refund of ¥80")
    order.wait_for("refunded")


def test_every_screen_is_accessible_keeps_text_as_text_and_fits_a_phone_in_chinese(visitor, shop):
    title, name = HOSTILE + "W" * 150, HOSTILE + "W" * 50
    texts = {"title": title, "subTitle": HOSTILE, "rules": HOSTILE, "sku": name, "campaign": name}
    sale = shop.sale(**texts)
    order = buy_as(sale, name)
    order.pay(name).ok()
    order.pay(f"{name}!")
    draw = DrawSale(shop, 1, title=title, endTime=datetime(2037, 1, 1, tzinfo=UTC).isoformat())
    client_of(shop, name).post(f"/voucher-order/seckill/{draw.id}/entry").ok()

    page = visitor.open(shop.server.port, "/console/", **IN_CHINESE_ON_A_PHONE)
    expect(field(page, "管理令牌")).to_be_focused()
    assert_sound(page)
    page.keyboard.type(f"{shop.admin_token}\n")
    link(page, name).click()
    for route, text, chinese in [
        (None, name, "添加规格"),
        ("/sales", title, "新建活动"),
        (f"/sales/new?like={sale.id}", None, "每单限购"),
        ("/sales/import", None, "检查表格"),
        (f"/sales/{draw.id}/line", name, "承诺值"),
        (f"/orders?voucherId={sale.id}", name, "查找"),
        (f"/orders/{order.id}", name, "历史记录"),
        (f"/log?voucherId={sale.id}", title, "操作记录"),
        (f"/takings?campaign={quote(name)}", title, "每日明细"),
        ("/strays", f"{name}!", "订单重复支付"),
        (f"/buyer?subject={quote(name)}", name, "排队与抽签登记"),
        (f"/till?order={order.id}", f"{title} · {name}", "核销 1 份"),
        ("/recovery", None, "未发现 MySQL 数据回退"),
        ("/nowhere", None, "页面不存在。"),
        (f"/sales/{sale.id}", title, "每秒响应"),
    ]:
        if route:
            go(page, route)
        expect(page.get_by_text(chinese, exact=True)).to_be_visible()
        if text:
            expect(page.get_by_text(text, exact=True).first).to_be_visible()
        expect(page.locator(".loading")).to_have_count(0)
        assert_sound(page)

    button(page, "编辑").click()
    expect(field(page, "标题")).to_have_value(title)
    assert_sound(page)
    page.keyboard.press("Escape")
    button(page, "English").click()
    page.reload()
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(re.escape(title)))
    assert_sound(page)
