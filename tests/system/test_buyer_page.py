"""The buyer's page in Chromium, served by `seckill up --demo`."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from harness import Up
from harness.browser import HOSTILE, PHONE, assert_fits, button


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("buyer"), "--demo") as up:
        yield up


def create_sale(up, stock=10, *, begins_in=-60, **fields):
    begin = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=begins_in)
    window = {"beginTime": begin.isoformat(), "endTime": (begin + timedelta(hours=2)).isoformat()}
    voucher = {"title": "Hot pot", "payValue": 8000, "actualValue": 10000, "stock": stock}
    return up.admin.post("/voucher/seckill", voucher | window | fields).ok()


def test_the_countdown_runs_on_the_servers_clock(visitor, up):
    sale = create_sale(up, begins_in=3600)
    shop = visitor.open(up.port, "/demo/")
    shop.clock.set_system_time(datetime.now(UTC) + timedelta(days=3))
    shop.get_by_label("Sale id").fill(str(sale))
    shop.keyboard.press("Enter")
    expect(shop.get_by_role("timer")).to_have_text(re.compile(r"^00:5\d:\d\d$"))
    expect(button(shop, "Not started")).to_be_disabled()
    up.admin.patch(f"/admin/sales/{sale}", {"beginTime": "2020-01-01T00:00:00Z"}).ok()
    expect(button(shop, "Buy now")).to_be_enabled()


def test_a_buyer_wins_and_pays_and_another_meets_a_pause_and_cancels(visitor, up):
    sale = create_sale(up, payValue=1999)
    shop = visitor.open(up.port, f"/demo/?sale={sale}")
    button(shop, "Buy now").click()
    button(shop, "Pay ¥19.99").click()
    expect(shop.get_by_role("status")).to_contain_text("Paid")
    (order,) = up.admin.get(f"/admin/sales/{sale}/orders").ok()
    expect(shop.get_by_role("status")).to_contain_text(order["orderId"])

    up.admin.post(f"/admin/sales/{sale}/pause").ok()
    button(shop, "Become another buyer").click()
    expect(button(shop, "Paused")).to_be_disabled()
    up.admin.post(f"/admin/sales/{sale}/resume").ok()
    button(shop, "Buy now").click()
    button(shop, "Cancel order").click()
    expect(shop.get_by_role("status")).to_contain_text("Cancelled")


def test_the_crowd_takes_what_is_left(visitor, up):
    shop = visitor.open(up.port, f"/demo/?sale={create_sale(up, stock=7)}")
    shop.get_by_label("Size of the crowd").select_option("100")
    button(shop, "Send the crowd").click()
    expect(shop.get_by_text("Won 7", exact=True)).to_be_visible()
    expect(button(shop, "Send the crowd")).to_be_visible()


def test_a_title_stays_text_and_fits_a_phone_in_chinese(visitor, up):
    title = HOSTILE + "W" * 150
    sale = create_sale(up, title=title, subTitle=HOSTILE, rules=HOSTILE)
    page = visitor.open(up.port, f"/demo/?sale={sale}", locale="zh-CN", viewport=PHONE)
    expect(page.get_by_text("立即抢购", exact=True)).to_be_visible()
    expect(page.get_by_text(title, exact=True)).to_be_visible()
    expect(page.locator("main :is(img, script)")).to_have_count(0)
    assert_fits(page)
