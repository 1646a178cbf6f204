"""The first page of `seckill up --demo` in Chromium: the contest, and the sales to try."""

import pytest
from playwright.sync_api import expect

from harness.buyer_page import NARROW, Demo, Tab


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with Demo(tmp_path_factory.mktemp("demo"), "--demo") as up:
        yield up


@pytest.mark.slow
def test_the_first_page_starts_the_contest_and_opens_a_sale_to_try(visitor, up):
    tab = Tab(visitor.open(up.port, "/demo/", viewport=NARROW))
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


@pytest.mark.long
def test_the_contest_shows_who_got_the_units_of_each_kind(visitor, up):
    tab = Tab(visitor.open(up.port, "/demo/"))
    with tab.page.expect_response("**/demo/sessions") as logins:
        tab.press("Send them in (20 seconds)")
    tokens = logins.value.json()["data"]
    scripts = {up.user_id(token) for token in tokens[:8] + tokens[-8:]}
    columns = {kind: tab.page.get_by_role("region", name=kind) for kind in ("Race", "Wait list", "Draw")}
    expect(tab.status).to_contain_text("The scripts were 20% of the crowd", timeout=120_000)

    shown = {}
    for kind, column in columns.items():
        orders = up.orders(column.get_by_role("link").get_attribute("href").partition("=")[2])
        shown[kind] = [int(figure) for figure in column.locator(".script strong").all_inner_texts()]
        assert (len(orders), sum(order["userId"] in scripts for order in orders)) == (14, sum(shown[kind]))
    assert shown["Race"][0] == 8
    assert shown["Wait list"] == [8, 0]
    tab.assert_sound()
