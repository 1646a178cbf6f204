"""The till's screen on a phone, with a token that may only redeem."""

import re

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, SlowLink, button, tab_to
from harness.console import (
    IN_CHINESE_ON_A_PHONE,
    Link,
    assert_sound,
    dialog,
    field,
    open_console,
    press,
    toasts,
)
from harness.serving import serving_shop

TILL = {"name": "door 3", "token": "the-token-of-a-till", "scopes": ["redeem", "metrics"]}

# Chromium on Linux reads no codes, so this stands in for a phone's camera and its reader.
CAMERA = """
    navigator.mediaDevices.getUserMedia = async () => {
        if (window.cameraIsRefused) throw new DOMException("Refused", "NotAllowedError");
        const canvas = document.createElement("canvas");
        setInterval(() => canvas.getContext("2d").fillRect(0, 0, 1, 1), 50);
        return window.camera = canvas.captureStream();
    };
    window.BarcodeDetector = class { detect = async () => window.code ? [{rawValue: window.code}] : []; };
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, admin={"tokens": [TILL]}) as shop:
        yield shop


def open_till(visitor, shop, **options):
    page = open_console(visitor, shop, "/sales", token=TILL["token"], **({"viewport": PHONE} | options))
    visitor.expect_failed_requests("40[03]")
    return page


def scan(page, text):
    """As a hand scanner does, wherever the focus is."""
    page.keyboard.type(f"{text}\n")


def verdict(page):
    return page.locator(".verdict h2")


def test_some_are_let_in_the_rest_come_later_and_a_mistake_is_undone(visitor, shop):
    order = shop.sale(title="Gala", sku="STALLS", maxQuantity=4).paid_order(1, 4)
    page = open_till(visitor, shop)
    expect(page.get_by_role("navigation")).to_have_count(0)
    scan(page, f"{order.id}\n")
    expect(verdict(page)).to_have_text("Valid for 4 of 4")
    expect(page.get_by_text("Gala · STALLS")).to_be_visible()
    button(page, "One fewer").dblclick()
    assert_sound(page)
    press(page, "Let 2 in")
    expect(verdict(page)).to_have_text("2 let in")
    assert order.units() == (2, 2, 0)
    for language, answer in [("中文", "已核销 2 份"), ("English", "2 let in")]:
        press(page, language)
        expect(verdict(page)).to_have_text(answer)

    scan(page, f"https://shop.example/tickets/{order.id}?seat=12")
    expect(verdict(page)).to_have_text("Valid for 2 of 4")
    expect(page.get_by_text("Let in before: 2")).to_contain_text("door 3")
    tab_to(page, button(page, "Let 2 in"))
    expect(button(page, "Let 2 in")).not_to_have_attribute("aria-busy", "true")
    page.keyboard.press("Enter")
    expect(verdict(page)).to_have_text("2 let in")
    scan(page, order.id)
    expect(verdict(page)).to_have_text("Already used")

    press(page, "Undo")
    press(dialog(page), "Undo 2")
    expect(verdict(page)).to_have_text("Valid for 2 of 4")
    assert order.units() == (2, 2, 0)


@pytest.mark.slow
def test_what_is_not_valid_says_why_and_offers_no_way_in(visitor, shop):
    sale = shop.sale()
    valid, unpaid, refunding = sale.paid_order(1), sale.stored_order(2), sale.paid_order(3)
    refunding.refund(json={"pending": True}).ok()
    page = open_till(visitor, shop, **IN_CHINESE_ON_A_PHONE)
    for text, answer in [(unpaid.id, "尚未支付"), (refunding.id, "无效：退款中"), ("12345", "订单不存在。")]:
        scan(page, text)
        expect(verdict(page)).to_have_text(answer)
        expect(page.get_by_role("main").get_by_role("button")).to_have_text(["查询"])
    assert_sound(page)

    field(page, "订单号").fill(
        re.sub("(....)", r"\1 ", valid.id).translate({48 + n: 0xFF10 + n for n in range(10)})
    )
    page.keyboard.press("Enter")
    expect(button(page, "核销 1 份")).to_be_visible()
    scan(page, f"{valid.id}/{unpaid.id}")
    expect(field(page, "订单号")).to_have_accessible_description(re.compile("这不是订单号"))
    expect(verdict(page)).to_have_count(0)
    scan(page, valid.id)
    expect(button(page, "核销 1 份")).to_be_visible()
    visitor.expect_failed_requests("404")


@pytest.mark.slow
def test_a_slow_link_a_lost_reply_a_second_till_and_a_stopped_store_let_nobody_in_twice(visitor, shop):
    sale = shop.sale(maxQuantity=4)
    group, single, next_in_line = sale.paid_order(1, 4), sale.paid_order(2), sale.paid_order(3)
    page = open_till(visitor, shop)
    link = Link(page)
    scan(page, group.id)
    button(page, "One fewer").click(click_count=3)
    page.route("**/admin/orders/*", lambda route: route.abort(), times=1)
    expect(verdict(page)).to_have_text("Cannot be checked now")
    expect(button(page, "Let 1 in")).to_be_visible()
    link.break_at_next_change(arrives=True, stays_down=True)
    press(page, "Let 1 in")
    expect(verdict(page)).to_have_text("Cannot be checked now")
    expect(toasts(page)).to_contain_text("not known yet")
    link.mend()
    expect(toasts(page)).to_contain_text(f"Redeemed 1 of order {group.id}.")
    expect(verdict(page)).to_have_text("1 let in")
    assert group.units() == (3, 1, 0)

    scan(page, single.id)
    slow = SlowLink(page, "**/redeem")
    press(page, "Let 1 in")
    slow.wait()
    single.redeem().ok()
    slow.release()
    expect(toasts(page)).to_contain_text(f"Order {single.id} · Redeem: The order is already redeemed.")
    expect(verdict(page)).to_have_text("Already used")
    box = toasts(page).locator("p").bounding_box()
    at_message = "([x, y]) => Boolean(document.elementFromPoint(x, y).closest('.toasts'))"
    assert page.evaluate(at_message, [box["x"] + 20, box["y"] + box["height"] / 2])

    scan(page, next_in_line.id)
    expect(verdict(page)).to_have_text("Valid for 1 of 1")
    expect(toasts(page)).to_be_empty()
    with shop.mariadb.frozen():
        expect(verdict(page)).to_have_text("Cannot be checked now")
        expect(button(page, "Let 1 in")).to_have_count(0)
        # After "Let in", a word that nothing was changed would be taken to mean that press.
        expect(page.locator(".verdict p").first).to_have_text("MySQL does not answer, or refuses.")
    expect(verdict(page)).to_have_text("Valid for 1 of 1")
    visitor.expect_failed_requests("409|503|net::ERR")


@pytest.mark.slow
def test_one_mistake_is_undone_once_and_a_scan_ends_a_question(visitor, shop):
    sale = shop.sale(maxQuantity=4)
    group, single, unpaid = sale.paid_order(1, 4), sale.paid_order(2), sale.stored_order(3)
    for units in (2, 1):
        group.redeem_part(units).ok()
    single.redeem().ok()
    page = open_till(visitor, shop)
    scan(page, group.id)
    press(page, "Undo")
    group.unredeem_part(1).ok()
    press(dialog(page), "Undo 1")
    expect(dialog(page)).to_contain_text("The order has changed meanwhile")
    assert group.units() == (2, 2, 0)

    press(dialog(page), "Back")
    scan(page, single.id)
    expect(verdict(page)).to_have_text("Already used")
    press(page, "Undo")
    scan(page, unpaid.id)
    expect(verdict(page)).to_have_text("Not paid")
    visitor.expect_failed_requests("409")


@pytest.mark.slow
def test_the_camera_reads_a_code_and_is_switched_off(visitor, shop):
    order = shop.sale().paid_order(1)
    page = open_till(visitor, shop)
    expect(button(page, "Scan")).to_have_count(0)
    page.add_init_script(CAMERA)
    page.reload()
    press(page, "Scan")
    expect(dialog(page)).to_be_visible()
    assert_sound(page)
    page.evaluate("(code) => window.code = code", order.id)
    expect(verdict(page)).to_have_text("Valid for 1 of 1")
    assert page.evaluate("window.camera.getTracks().map((track) => track.readyState)") == ["ended"]

    page.evaluate("window.cameraIsRefused = true")
    press(page, "Scan")
    expect(dialog(page)).to_contain_text("The camera cannot be used.")


@pytest.mark.slow
@pytest.mark.parametrize("store", ["redis_server", "rabbitmq"])
def test_guests_are_let_in_without_redis_or_rabbitmq(visitor, make_shop, store):
    shop = make_shop(admin={"tokens": [TILL]})  # The file's own shop waits 30 s for Redis.
    shop.serve()
    order = shop.sale().paid_order(1)
    page = open_till(visitor, shop)
    with getattr(shop, store).frozen():
        scan(page, order.id)
        press(page, "Let 1 in")
        expect(verdict(page)).to_have_text("1 let in")
    assert order.units() == (0, 1, 0)
    visitor.excuse_failed_requests("503")
