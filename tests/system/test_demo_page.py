"""The first page of `seckill up --demo` in Chromium: the contest, and the sales to try."""

import re

import pytest
from playwright.sync_api import expect

from harness.browser import wait_on
from harness.buyer_page import NARROW, Demo, Tab
from harness.proxy import Proxy


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with Demo(tmp_path_factory.mktemp("demo"), "--demo") as up:
        yield up


@pytest.mark.slow
def test_the_printed_address_leads_to_the_contest_and_a_sale_to_try(visitor, up):
    printed = re.search(r"seckill is up at (\S+)", up.output)[1]
    tab = Tab(visitor.open(up.port, printed, viewport=NARROW))
    tab.press("Send them in (20 seconds)")
    expect(tab.page.get_by_role("group", name="The first 10 units")).to_contain_text(["Scripts 8"] * 2)
    tab.press("Try a wait list")
    tab.offers("Join the line")


@pytest.mark.long
def test_the_first_page_opens_a_fresh_sale_of_each_kind(visitor, up):
    tab = Tab(visitor.open(up.port, "/demo/"))
    for trial, step, stock in [
        ("Try a race", "Buy now", "100 left"),
        ("Try a wait list", "Join the line", "1 in line"),
        ("Try a draw", "Enter the draw", "7 entered"),
        ("Try sizes", "Buy now", "6 left"),
    ]:
        tab.press(trial)
        tab.offers(step)
        expect(tab.stock).to_contain_text(stock)
        tab.page.get_by_role("link", name="seckill").click()


@pytest.mark.slow
def test_the_contest_says_when_the_link_is_too_slow_for_it(visitor, up, own):
    link = own(Proxy(up.port))
    tab = Tab(visitor.open(link.port, "/demo/"))
    link.stall(at=b"/entry")
    tab.press("Send them in (20 seconds)")
    draw = tab.page.get_by_role("link", name="Draw")
    wait_on(tab.page, lambda: link.delayed and draw.count())
    up.close_draw(sale := draw.get_attribute("href").partition("=")[2])
    wait_on(tab.page, lambda: up.http.get(f"/voucher/seckill/{sale}").ok()["state"] != "taking_entries")
    link.restore()

    expect(tab.status).to_contain_text("too slow for this contest")
    expect(tab.page.locator(".units :is(.script, .person)")).to_have_count(0)


@pytest.mark.long
def test_the_contest_teaches_its_lesson_with_80_ms_of_delay(visitor, up, own):
    link = own(Proxy(up.port))
    tab = Tab(visitor.open(link.port, "/demo/"))
    link.delay(0.08)
    with tab.page.expect_response("**/demo/sessions") as logins:
        tab.press("Send them in (20 seconds)")
    tokens = logins.value.json()["data"]
    scripts = {up.user_id(token) for token in tokens[:8] + tokens[-8:]}
    columns = {kind: tab.page.get_by_role("region", name=kind) for kind in ("Race", "Wait list", "Draw")}
    expect(tab.status).to_contain_text("The scripts were 20% of the crowd", timeout=120_000)

    shown = {}
    for kind, column in columns.items():
        orders = up.orders(sale := column.get_by_role("link").get_attribute("href").partition("=")[2])
        shown[kind] = [int(figure) for figure in column.locator(".script strong").all_inner_texts()]
        assert (len(orders), sum(order["userId"] in scripts for order in orders)) == (14, sum(shown[kind]))
    assert link.delayed > 240  # Each of the crowd asks in three sales.
    assert up.http.get(f"/voucher/seckill/{sale}/draw").ok()["entries"] == 80
    assert shown["Race"][0] == 8
    assert shown["Race"][1] > 0
    assert shown["Wait list"] == [8, 0]
    tab.assert_sound()
