"""The buyer's page in Chromium, served by `seckill up --demo`."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from harness import eventually
from harness.browser import HOSTILE, SlowLink, button, lose_reply, tab_to, wait_on
from harness.buyer_page import NARROW, Demo, Tab
from harness.line import in_seconds

PURCHASE = re.compile(r"/voucher-order/seckill/\d+$")
OFFERS = "**/campaign"


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    impatient = {"SECKILL_MYSQL_TIMEOUT": "2s"}
    with Demo(tmp_path_factory.mktemp("buyer"), "--demo", env=impatient) as up:
        yield up


@pytest.fixture
def visit(visitor, up):
    def visit(sale, **options):
        tab = Tab(visitor.open(up.port, f"/demo/?sale={sale}", **({"viewport": NARROW} | options)))
        expect(tab.main).to_be_visible()
        return tab

    return visit


@pytest.mark.slow
def test_the_countdown_runs_on_the_servers_clock_and_opens_the_button_without_a_reply(visitor, up):
    sale = up.sale(begins_in=3600)
    tab = Tab(page := visitor.open(up.port, "/demo/?sale=999999", viewport=NARROW))
    expect(tab.alert).to_contain_text("There is no sale “999999”")
    tab.assert_sound()
    page.clock.set_system_time(datetime.now(UTC) + timedelta(days=3))
    page.get_by_label("Sale id").fill(str(sale))
    page.keyboard.press("Enter")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^00:5\d:\d\d$"))
    expect(button(page, "Not started")).to_be_disabled()

    page.route(OFFERS, lambda _: None)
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
    other.press("Buy now")
    expect(other.alert).to_contain_text("Each buyer may have one size")
    expect(other.page).to_have_url(page.url)
    other.offers("Pay ¥160")
    keyboard.press("Tab")
    keyboard.press("Space")
    expect(tab.status).to_contain_text("Cancelled")
    expect(tab.main).to_be_focused()
    expect(other.alert).to_be_empty()


def test_a_buyer_joins_the_line_moves_up_leaves_and_is_served(visit, up):
    sale = up.sale(1, waitList=True, payWithin=600)
    first = up.rival(sale)
    up.rival(sale, "/entry")
    tab = visit(sale)
    tab.press("Join the line", "Leave the line")
    expect(tab.alert).to_contain_text("You will not get this ticket or its place back")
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
    rank = re.search(r"gave you rank (\d)", tab.status.inner_text())[1]
    up.edit(sale, endTime=in_seconds(1))
    tab.comes_to_show(tab.status, "The sale ended before your turn came")
    tab.page.get_by_role("link", name="Check this draw yourself").click()
    tab.press("Repeat the draw")
    expect(tab.status).to_contain_text(f"has rank {rank} of 2, asks for 2, and has to wait")


@pytest.mark.slow
def test_each_refusal_says_what_to_do_and_goes_when_it_is_no_longer_true(visit, up):
    sale = up.sale(2, maxQuantity=3)
    tab = visit(sale)

    def refused_after(change, words, label="Buy now"):
        """The page hears of the change only through its refusal."""
        tab.offers("Buy now")
        held = SlowLink(tab.page, OFFERS, sent=True)
        tab.come_back()
        held.wait()
        result = change()
        tab.press("Buy now")
        expect(tab.alert).to_contain_text(words)
        held.release()
        expect(tab.main).to_have_text(label)
        expect(tab.alert).to_contain_text(words)
        return result

    def goes_after(change):
        change()
        tab.come_back()
        expect(tab.alert).to_be_empty()

    def edit(**fields):
        return lambda: up.edit(sale, **fields)

    refused_after(edit(beginTime=in_seconds(600)), "Wait for the countdown", "Not started")
    goes_after(edit(beginTime=in_seconds(-60)))
    refused_after(edit(endTime=in_seconds(-1)), "The sale has ended", "Ended")
    goes_after(edit(endTime=in_seconds(600)))
    refused_after(edit(status=2), "has withdrawn this sale", "Not on offer")
    goes_after(edit(status=1))
    refused_after(edit(requiredGroup="gold"), "a group that you are not in")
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
def test_a_second_tap_never_reaches_the_next_button(visit, up):
    sale = up.sale(payWithin=1)
    tab = visit(sale)
    tab.take_clock()

    def double_tap(name, outcome):
        """The reply is shown before the further taps, each of which comes 250 ms after the last."""
        tab.let_pass(1)
        before = len(tab.changes)
        again = tab.tap(name)
        expect(tab.status).to_contain_text(outcome)
        for _ in range(5):
            tab.let_pass(0.25, step=0.25)
            again()
        tab.let_pass(1)
        assert len(tab.changes) == before + 1, tab.changes

    double_tap("Buy now", "You won")
    assert len(up.orders(sale)) == 1
    wait_on(tab.page, lambda: tab.let_pass(1) or "Expired" in tab.status.inner_text())
    up.edit(sale, payWithin=600)
    eventually(lambda: up.admin.get(f"/admin/sales/{sale}").ok()["stock"] == 10)
    double_tap("Buy now", "You won")
    double_tap("Cancel order", "Cancelled")
    eventually(lambda: up.admin.get(f"/admin/sales/{sale}").ok()["stock"] == 10)
    double_tap("Buy now", "You won")
    wait_on(tab.page, lambda: tab.let_pass(1) or "Unpaid" in tab.status.inner_text())
    double_tap("Pay ¥80", "Paid")
    assert up.states(sale) == ["expired", "cancelled", "paid"]


@pytest.mark.slow
def test_a_purchase_whose_reply_hangs_looks_busy_and_can_be_paid(visit, up):
    tab = visit(sale := up.sale())
    hanging = SlowLink(tab.page, PURCHASE, sent=True)
    tab.press("Buy now")
    hanging.wait()
    tab.press("Pay ¥80")
    expect(tab.status).to_contain_text("Paid")
    hanging.release()

    tab.press("Become another buyer", "Buy now")
    slow = SlowLink(tab.page, "**/pay", sent=True)
    tab.offers("Pay ¥80")
    tab.page.route(PURCHASE, lambda _: None)  # No poll is answered any more.
    again = tab.tap("Pay ¥80")
    expect(button(tab.page, "Paying…")).to_have_attribute("aria-busy", "true")
    again()
    slow.release()
    expect(tab.status).to_contain_text("Paid")
    assert (up.states(sale), len(tab.changes)) == (["paid", "paid"], 4)


@pytest.mark.slow
def test_another_tab_is_the_same_buyer_and_what_it_cancels_stays_cancelled(visit, visitor, up):
    tab = visit(sale := up.sale())
    tab.take_clock()
    hanging = SlowLink(tab.page, PURCHASE, sent=True)
    tab.press("Buy now")
    hanging.wait()
    # This tab's look-ups fail, so it cannot know of the order. A purchase would get through.
    tab.page.route(
        PURCHASE, lambda route: route.abort() if route.request.method == "GET" else route.continue_()
    )

    other = Tab(visitor.another_tab(tab.page, f"/demo/?sale={sale}"))
    expect(other.status).to_contain_text(up.orders(sale)[0]["orderId"])
    tab.let_pass(1, hanging=1)
    other.press("Cancel order")
    expect(other.status).to_contain_text("Cancelled")
    hanging.drop()
    expect(tab.alert).to_contain_text("No clear answer came")
    tab.let_pass(20, step=4)
    tab.page.unroute(PURCHASE)
    wait_on(tab.page, lambda: tab.let_pass(4, step=4) or "Cancelled" in tab.status.inner_text())
    expect(tab.alert).to_be_empty()
    assert (up.states(sale), len(tab.changes)) == (["cancelled"], 1)
    visitor.expect_failed_requests("ERR_FAILED")


@pytest.mark.slow
def test_lost_replies_are_looked_up_and_a_login_that_ends_is_told(visit, visitor, up):
    tab = visit(sale := up.sale(1, waitList=True))
    for route, name, outcome in [(PURCHASE, "Buy now", "Unpaid"), ("**/pay", "Pay ¥80", "Paid")]:
        lose_reply(tab.page, route)
        tab.press(name)
        expect(tab.status).to_contain_text(outcome)
        expect(tab.alert).to_be_empty()

    up.admin.request(
        "DELETE", "/admin/sessions", {"token": tab.page.evaluate("localStorage['seckill.buyer']")}
    )
    tab.comes_to_show(tab.alert, "Your login has ended")
    expect(tab.status).to_contain_text("Paid")
    tab.assert_sound()
    tab.press("Sign in as a new buyer")
    tab.offers("Join the line")
    lose_reply(tab.page, "**/entry")
    tab.press("Join the line")
    expect(tab.main).to_have_text("Number 1 in line")
    expect(tab.alert).to_be_empty()
    assert (up.states(sale), len(tab.changes)) == (["paid"], 3)
    visitor.expect_failed_requests("ERR_FAILED")
    visitor.expect_failed_requests("401")


@pytest.mark.slow
def test_it_asks_seldom_and_never_before_retry_after(visit, visitor, up):
    tab = visit(sale := up.sale(0))
    tab.take_clock()
    tab.sent.clear()
    tab.let_pass(40, step=2)
    assert set(tab.sent) == {f"GET /voucher/seckill/{sale}/campaign"}
    assert 4 <= len(tab.sent) <= 11

    up.admin.post(f"/admin/sales/{sale}/restock", {"delta": 1}).ok()
    tab.page.route(OFFERS, lambda route: route.fulfill(status=503, headers={"Retry-After": "40"}), times=1)
    wait_on(tab.page, lambda: tab.let_pass(1) or "may be out of date" in tab.alert.inner_text())
    expect(tab.stock).to_have_text("Stock not known")
    tab.sent.clear()
    tab.come_back()
    tab.let_pass(36, step=6)
    assert tab.sent == []
    tab.let_pass(6, step=2)
    expect(tab.stock).to_contain_text("1 left")

    waits = iter(["3", "20"])

    def busy(route):
        if route.request.method == "POST" and (wait := next(waits, None)):
            route.fulfill(json={"success": False, "code": "busy"}, headers={"Retry-After": wait})
        else:
            route.continue_()

    tab.page.route(PURCHASE, busy)
    again = tab.tap("Buy now")
    wait_on(tab.page, lambda: tab.changes)
    tab.let_pass(2)
    assert len(tab.changes) == 1
    tab.let_pass(5)
    expect(tab.alert).to_contain_text("The shop is busy, and nothing was changed")
    expect(tab.main).to_have_text(re.compile(r"Try again in \d+ s"))
    again()
    tab.let_pass(20, step=5)
    assert len(tab.changes) == 2
    tab.press("Buy now")
    expect(tab.status).to_contain_text("You won")
    visitor.expect_failed_requests("503")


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
    tab.page.context.set_offline(True)
    tab.press("取消订单")
    expect(tab.alert).to_contain_text(re.compile("未收到明确答复.*网络已断开"))
    expect(tab.status).to_contain_text("抢购成功")
    assert place() == before
    tab.assert_sound()
    tab.page.context.set_offline(False)
    tab.press("English", "Cancel order")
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


def test_a_win_is_shown_while_rabbitmq_is_stopped_and_can_be_paid_afterwards(visit, up):
    tab = visit(up.sale())
    with up.stopped("beam.smp"):
        tab.press("Buy now")
        expect(tab.status).to_contain_text("The shop is recording your order")
        tab.press("Pay ¥80")
        expect(tab.main).to_have_text("Paying…")
    wait_on(tab.page, lambda: "Paid" in tab.status.inner_text() or "Try again" in tab.alert.inner_text())
    if "Paid" not in tab.status.inner_text():
        tab.press("Pay ¥80")
    expect(tab.status).to_contain_text("Paid")


@pytest.mark.slow
def test_what_was_confirmed_stays_while_mysql_is_stopped(visit, up):
    tab = visit(sale := up.sale())
    tab.press("Buy now", "Pay ¥80")
    expect(tab.status).to_contain_text("Paid")
    late = visit(sale)
    with up.stopped("mariadbd"):
        late.press("Buy now")
        expect(late.status).to_contain_text("You won")
        with tab.page.expect_response(PURCHASE):
            tab.come_back()
        expect(tab.main).to_have_text("Paid")
    late.comes_to_show(late.status, "Unpaid")

    # That reply was `busy`, or came from Redis alone, to which every order is still queued. Here is each.
    queued = {"success": True, "data": up.orders(sale)[0] | {"state": "queued"}}
    replies = [{"success": False, "code": "busy"}]
    tab.page.route(PURCHASE, lambda route: route.fulfill(json=replies[-1]))
    tab.comes_to_show(tab.alert, "What was confirmed still stands")
    expect(tab.main).to_have_text("Paid")
    replies.append(queued)
    tab.come_back()
    expect(tab.alert).to_be_empty()
    expect(tab.main).to_have_text("Paid")


@pytest.mark.slow
def test_no_stock_is_shown_while_redis_is_stopped(visit, up):
    tab = visit(sale := up.sale())
    tab.press("Buy now")
    tab.offers("Pay ¥80")
    with up.stopped("redis-server"):
        tab.come_back()
        expect(tab.stock).to_have_text("Stock not known")
        expect(tab.alert).to_contain_text("The shop cannot sell just now")
        expect(tab.status).to_contain_text("Unpaid")
    tab.comes_to_show(tab.stock, "9 left")
    tab.press("Pay ¥80")
    expect(tab.status).to_contain_text("Paid")
    assert up.states(sale) == ["paid"]


def test_prices_are_in_the_shops_currency(visit, up):
    sale = up.sale(payValue=19800, actualValue=25000)
    up.run("currency", "JPY").ok()
    try:
        tab = visit(sale)
        tab.comes_to_show(tab.page.locator(".price"), "¥19,800¥25,000")
    finally:
        up.run("currency", "CNY").ok()  # The demo's orders do not stand in the way.
    tab.comes_to_show(tab.page.locator(".price"), "¥198¥250")


@pytest.mark.slow
def test_a_free_order_can_be_given_back(visit, up):
    sale = up.sale(payValue=0)
    tab = visit(sale)

    tab.press("Buy now", "Cancel order", "Yes, cancel")

    tab.offers("Buy now")
    assert up.states(sale) == ["cancelled"]


@pytest.mark.slow
def test_the_page_follows_a_checkout_an_undone_redemption_and_a_call_off(visit, up):
    sale = up.sale(payWithin=600)
    tab = visit(sale)
    tab.press("Buy now")
    expect(tab.status).to_contain_text("Unpaid")
    order = f"/admin/orders/{up.orders(sale)[0]['orderId']}"

    up.admin.post(f"{order}/checkout", {"until": in_seconds(900)}).ok()
    tab.press("Cancel order")
    expect(tab.alert).to_contain_text("A payment is under way")
    tab.press("Pay ¥80")
    expect(tab.status).to_contain_text("It is yours")
    expect(tab.alert).to_be_empty()

    for path, told in [
        (f"{order}/redeem", "It has been used"),
        (f"{order}/unredeem", "It is yours"),
        (f"/admin/sales/{sale}/call-off", "The shop is refunding it"),
        (f"{order}/refund", "Refunded: ¥80"),
    ]:
        up.admin.post(path).ok()
        tab.comes_to_show(tab.status, told)
    expect(tab.main).to_have_text("Called off")
    tab.assert_sound()
