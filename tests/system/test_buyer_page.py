"""The buyer's page in Chromium, served by `seckill up --demo`: what it says, and what its buttons do."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from harness import eventually
from harness.browser import HOSTILE, SlowLink, button, tab_to
from harness.buyer_page import NARROW, STATUS, WITH_ZONE, Tab
from harness.line import in_seconds


@pytest.mark.slow
def test_the_countdown_runs_on_the_servers_clock_and_opens_the_button_without_a_reply(visitor, up):
    sale = up.sale(begins_in=3600)
    tab = Tab(
        page := visitor.open(up.port, "/demo/?sale=999999", viewport=NARROW, timezone_id="Asia/Shanghai")
    )
    expect(tab.alert).to_contain_text("There is no sale “999999”")
    tab.assert_sound()
    page.clock.set_system_time(datetime.now(UTC) + timedelta(days=3))
    page.get_by_label("Sale id").fill(str(sale))
    page.keyboard.press("Enter")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^00:5\d:\d\d$"))
    expect(page.locator(".moment")).to_have_text(re.compile(WITH_ZONE))
    expect(button(page, "Not started")).to_be_disabled()

    page.route(STATUS, lambda _: None)
    page.clock.fast_forward("01:00:00")
    tab.offers("Buy now")


def test_the_keyboard_alone_buys_a_size_and_a_quantity_and_keeps_the_focus(visit, visitor, up):
    small, large = (up.sale(3, title=f"Shoe {size}", campaign="shoe", maxQuantity=3) for size in (41, 42))
    up.sale(title="Shoe 43", campaign="shoe", status=2)
    tab = visit(small)
    page, keyboard = tab.page, tab.page.keyboard
    expect(page.get_by_role("radio")).to_have_count(2)
    tab_to(page, page.get_by_role("radio", name="41 3 left"))
    keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", level=1)).to_have_text("Shoe 42")
    keyboard.press("Tab")
    keyboard.press("ArrowDown")
    keyboard.press("Tab")
    keyboard.down("Enter")
    tab.offers("Pay ¥160")
    expect(tab.main).to_be_focused()
    keyboard.down("Enter")  # It is still held.
    keyboard.up("Enter")
    assert [(order["quantity"], order["state"]) for order in up.orders(large)] == [(2, "unpaid")]
    tab.assert_sound()

    other = Tab(visitor.another_tab(page, f"/demo/?sale={small}"))
    other.offers("Pay ¥160")
    expect(other.page).to_have_url(page.url)
    for name in ("Cancel order", "Yes, cancel"):
        tab.offers(name)
        tab_to(page, button(page, name))
        keyboard.press("Space")
    expect(tab.status).to_contain_text("Cancelled")
    expect(tab.main).to_be_focused()
    expect(other.status).to_contain_text("Cancelled")
    assert other.changes == []


@pytest.mark.slow
def test_any_sizes_address_leads_to_the_line_that_the_buyer_is_in(visit, visitor, up):
    small, large = (up.sale(0, title=f"Hat {size}", campaign="hat", waitList=True) for size in "SL")
    tab = visit(large)
    tab.press("Join the line")
    expect(tab.stock).to_contain_text("1 in line")
    eventually(lambda: up.http.get(f"/voucher/seckill/{small}/status").ok()["sizes"][1]["waiting"])

    tab.page.goto(f"/demo/?sale={small}")

    expect(tab.main).to_have_text("Number 1 in line")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Hat L")


@pytest.mark.slow
def test_a_campaign_with_a_limit_sells_several_sizes_up_to_the_limit_and_the_capacity(visit, up):
    up.admin.request("PUT", "/admin/campaigns/gala", {"capacity": 4, "maxUnits": 3}).ok()
    full, child = (
        up.sale(title=f"Gala {kind}", campaign="gala", maxQuantity=3) for kind in ("full", "child")
    )
    tab = visit(full)
    page, quantity = tab.page, tab.page.get_by_label("Quantity")
    expect(page.locator(".small-print")).to_contain_text("one order of each size, and 3 units in all")
    quantity.select_option("2")
    tab.press("Buy now")
    tab.offers("Pay ¥160")

    page.get_by_role("radio", name="child").check()
    expect(page.get_by_role("radio", name="full Pay now")).to_be_enabled()
    tab.press("Buy now")
    expect(tab.alert).to_contain_text("you may have 1 more")
    up.rival(full, quantity=2)
    tab.comes_to_show(tab.stock, "Sold out")
    assert up.orders(child) == []
    page.get_by_role("radio", name="full").check()
    tab.offers("Pay ¥160")
    expect(tab.alert).to_be_empty()


@pytest.mark.slow
def test_a_turn_that_comes_in_another_size_is_told_and_a_withdrawn_sale_serves_nobody(visit, up):
    up.admin.request("PUT", "/admin/campaigns/fair", {"maxUnits": 2}).ok()
    day, night = (
        up.sale(1, title=f"Fair {kind}", campaign="fair", waitList=True) for kind in ("day", "night")
    )
    rival = up.rival(day)
    tab = visit(day)
    page = tab.page
    tab.press("Join the line")
    expect(tab.main).to_have_text("Number 1 in line")
    page.get_by_role("radio", name="night").check()
    expect(page.get_by_role("radio", name="day You are in line")).to_be_enabled()

    up.cancel(rival)
    expect(page.get_by_role("radio", name="day Pay now")).to_be_enabled()
    assert page.title().startswith("Pay now")

    up.rival(night)
    tab.comes_to_show(tab.stock, "Sold out")
    tab.press("Join the line")
    expect(tab.main).to_have_text("Number 1 in line")
    up.edit(night, status=2)
    expect(page.get_by_text("Nobody is served while the sale is withdrawn.")).to_be_visible()


def test_a_buyer_joins_the_line_moves_up_leaves_and_is_served(visit, up):
    sale = up.sale(1, waitList=True, payWithin=600)
    first = up.rival(sale)
    up.rival(sale, "/entry")
    tab = visit(sale)
    tab.press("Join the line", "Leave the line")
    expect(tab.question).to_contain_text("You will not get this ticket or its place back")
    tab.press("Yes, leave")
    expect(tab.status).to_contain_text("You left")
    tab.press("Join the line")
    expect(tab.main).to_have_text("Number 2 in line")
    tab.assert_sound()

    up.cancel(first)
    expect(tab.main).to_have_text("Number 1 in line")
    up.cancel(eventually(lambda: up.orders(sale)[1:])[0]["orderId"])
    expect(tab.status).to_contain_text("It is your turn")
    expect(tab.page).to_have_title(re.compile("^Pay now"))
    expect(tab.page.get_by_text("Time left to pay")).to_contain_text(re.compile(r"00:(09:\d\d|10:00)"))
    tab.press("Pay ¥80")
    expect(tab.status).to_contain_text("Paid")
    assert up.states(sale) == ["cancelled", "cancelled", "paid"]


@pytest.mark.slow
def test_a_buyer_enters_a_draw_sees_the_result_and_checks_it(visit, up):
    sale = up.sale(1, drawTime=in_seconds(600), maxQuantity=2)
    up.rival(sale, "/entry")
    tab = visit(sale)
    expect(tab.page.get_by_text("Draws in")).to_be_visible()
    tab.page.get_by_label("Quantity").select_option("2")  # More than there is, so it has to wait.
    tab.press("Enter the draw")
    expect(tab.main).to_have_text("You are in the draw")
    tab.assert_sound()

    up.close_draw(sale)
    expect(tab.main).to_have_text("Number 1 in line")
    expect(tab.status).to_contain_text(re.compile("Not drawn.*You did not win the draw"))
    rank = re.search(r"gave you rank (\d)", tab.status.inner_text())[1]
    up.edit(sale, endTime=in_seconds(1))
    tab.comes_to_show(tab.status, "The sale ended before your turn came")
    expect(tab.status).to_contain_text("You did not win the draw")
    tab.page.get_by_role("link", name="Check this draw yourself").click()
    tab.press("Repeat the draw")
    expect(tab.status).to_contain_text(f"has rank {rank} of 2, asks for 2, and has to wait")


@pytest.mark.slow
def test_an_entry_whose_order_was_cancelled_is_no_longer_shown_as_won(visit, up):
    tab = visit(sale := up.sale(1, drawTime=in_seconds(600)))
    tab.press("Enter the draw")
    expect(tab.main).to_have_text("You are in the draw")
    up.close_draw(sale)
    won = tab.status.locator("[data-tone=won]")
    tab.comes_to_show(won, "Won")

    tab.press("Cancel order", "Yes, cancel")

    for _ in ("at once", "after a reload"):
        expect(tab.status).to_contain_text("This entry won, but its order has ended")
        expect(won).to_have_count(0)
        tab.page.reload()


@pytest.mark.slow
def test_each_refusal_says_what_to_do_and_goes_when_it_is_no_longer_true(visit, up):
    sale = up.sale(2, maxQuantity=3)
    tab = visit(sale)

    def refused_after(change, words, label="Buy now"):
        """The page hears of the change only through its refusal."""
        tab.offers("Buy now")
        held = SlowLink(tab.page, STATUS, sent=True)
        tab.come_back()
        held.wait()
        result = change()
        tab.press("Buy now")
        expect(tab.alert).to_contain_text(words)
        held.release()
        tab.catch_up(up, sale)
        expect(tab.main).to_have_text(label)
        expect(tab.alert).to_contain_text(words)
        return result

    def goes_after(change):
        change()
        eventually(lambda: tab.come_back() or expect(tab.alert).to_be_empty(timeout=400) or True)

    def edit(**fields):
        return lambda: up.edit(sale, **fields)

    refused_after(edit(beginTime=in_seconds(600)), "Wait for the countdown", "Not started")
    goes_after(edit(beginTime=in_seconds(-60)))
    refused_after(edit(endTime=in_seconds(-1)), "The sale has ended", "Ended")
    goes_after(edit(endTime=in_seconds(600)))
    refused_after(edit(status=2), "has withdrawn this sale", "Not on offer")
    goes_after(edit(status=1))
    refused_after(edit(requiredGroup="gold"), "did not admit you")
    expect(tab.alert).to_contain_text("only for members of “gold”")
    goes_after(edit(requiredGroup=None))
    refused_after(lambda: up.admin.post(f"/admin/sales/{sale}/pause").ok(), "The sale is paused", "Paused")
    goes_after(lambda: up.admin.post(f"/admin/sales/{sale}/resume").ok())

    quantity = tab.page.get_by_label("Quantity")
    quantity.select_option("3")
    refused_after(edit(maxQuantity=2), "at most 2")
    quantity.select_option("2")
    refused_after(lambda: up.rival(sale), "Only 1 left, so nothing was ordered. Choose fewer")
    quantity.select_option("1")
    expect(tab.alert).to_be_empty()
    last = refused_after(lambda: up.rival(sale), "Somebody was faster", "Sold out")
    expect(tab.stock).to_have_text("Sold out0 left")
    up.cancel(last)
    tab.comes_to_show(tab.stock, "1 left")
    expect(tab.alert).to_be_empty()

    up.edit(sale, mayRebuy=False)
    tab.comes_to_show(tab.page.locator(".small-print"), "you cannot buy again")
    tab.press("Buy now", "Cancel order", "Yes, cancel")
    expect(button(tab.page, "You cannot buy again")).to_be_disabled()


@pytest.mark.slow
def test_a_banned_buyer_is_told_so_for_longer_than_the_next_status(visit, up):
    tab = visit(sale := up.sale(0, real=True, waitList=True))
    tab.will_sign_in_as(up, "ann")
    tab.press("Join the line")
    expect(tab.main).to_have_text("Number 1 in line")
    up.admin.request("PUT", "/admin/buyers/ann/ban").ok()
    expect(tab.status).to_contain_text("the shop took this entry out")

    tab.press("Join the line")

    expect(tab.alert).to_contain_text("The shop did not admit you to this sale")
    up.edit(sale, title="Read again")
    tab.comes_to_show(tab.page.get_by_role("heading", level=1), "Read again")
    expect(tab.alert).to_contain_text("The shop did not admit you to this sale")


@pytest.mark.slow
def test_users_text_stays_text_and_no_button_moves_offline_in_chinese_at_night(visit, visitor, up):
    title = HOSTILE + "W" * 150
    sale = up.sale(title=title, subTitle=HOSTILE, rules=HOSTILE, campaign="text", payValue=123_456_789)
    up.sale(title=HOSTILE, campaign="text")
    tab = visit(sale, locale="zh-CN", color_scheme="dark")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text(title)
    expect(tab.page.locator("main :is(img, script)")).to_have_count(0)

    def place():
        return tab.main.evaluate("(button) => button.getBoundingClientRect().top + scrollY")

    before = place()
    tab.press("立即抢购")
    expect(tab.status).to_contain_text("抢购成功")
    tab.offers("取消订单")
    tab.page.context.set_offline(True)
    tab.press("取消订单", "确定取消")
    expect(tab.alert).to_contain_text(re.compile("未收到明确答复.*网络已断开"))
    expect(tab.status).to_contain_text("抢购成功")
    assert place() == before
    tab.assert_sound()
    tab.page.context.set_offline(False)
    expect(tab.alert).to_contain_text("未能取消")
    tab.press("English", "Cancel order", "Yes, cancel")
    expect(tab.alert).to_be_empty()
    expect(tab.status).to_contain_text("Cancelled")
    assert place() == before
    tab.assert_sound()
    visitor.expect_failed_requests("ERR_INTERNET_DISCONNECTED")


@pytest.mark.slow
def test_the_crowd_takes_what_is_left_and_the_rest_wait(visit, up):
    tab = visit(up.sale(7, waitList=True))
    tab.page.get_by_label("Size of the crowd").select_option("100")
    tab.press("Send the crowd")
    expect(tab.page.get_by_text("Won 7", exact=True)).to_be_visible()
    expect(tab.page.get_by_text("Entered 93", exact=True)).to_be_visible()
    expect(tab.stock).to_contain_text("93 in line")
    tab.assert_sound()
