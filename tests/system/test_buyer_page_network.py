"""The buyer's page on a bad network, in several tabs and without a store, and what it costs the service."""

import re
import time
from collections import Counter

import pytest
from playwright.sync_api import expect

from harness import eventually
from harness.browser import SlowLink, button, lose_reply, wait_on
from harness.buyer_page import PURCHASE, STATUS, Demo, Tab
from harness.line import in_seconds
from harness.nginx import ShippedCache
from harness.proxy import Proxy

ANY_LOOK = re.compile(r"/voucher-order/seckill/\d+(\?|$)")
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with Demo(tmp_path_factory.mktemp("network"), "--demo", env={"SECKILL_MYSQL_TIMEOUT": "2s"}) as up:
        yield up


def test_two_tabs_that_sign_in_at_once_are_one_buyer_with_one_order(visit, visitor, up, own):
    link = own(Proxy(up.port))
    first = visit(sale := up.sale(), port=link.port)
    tabs = [first, Tab(visitor.another_tab(first.page, first.page.url))]

    # Which tab stores its login first, and how soon the other can see it, is a matter of chance.
    for number in range(1, 4):
        link.stall(at=b"POST /demo/sessions")
        for tab in tabs:
            tab.press("Buy now")
        wait_on(first.page, lambda stalled=2 * number: link.delayed == stalled)
        link.restore()
        for tab in tabs:
            expect(tab.status).to_contain_text("Unpaid")
        orders = up.orders(sale)
        assert len(orders) == number
        for tab in tabs:
            expect(tab.status).to_contain_text(orders[-1]["orderId"])
        first.press("Become another buyer")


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
    tab.page.route(ANY_LOOK, lambda _: None)
    with tab.page.expect_request(ANY_LOOK):  # From now on no poll is answered.
        tab.come_back()
    again = tab.tap("Pay ¥80")
    expect(button(tab.page, "Paying…")).to_have_attribute("aria-busy", "true")
    again()
    slow.release()
    expect(tab.status).to_contain_text("Paid")
    assert (up.states(sale), len(tab.changes)) == (["paid", "paid"], 4)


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
    other.let_pass(0.8, step=0.8)
    other.press("Yes, cancel")
    expect(other.status).to_contain_text("Cancelled")
    hanging.drop()
    expect(tab.alert).to_contain_text("No clear answer came")
    tab.let_pass(20, step=4)
    expect(button(tab.page, "Checking…")).to_be_disabled()
    tab.page.unroute(PURCHASE)
    wait_on(tab.page, lambda: tab.let_pass(4, step=4) or "Cancelled" in tab.status.inner_text())
    expect(tab.alert).to_be_empty()
    assert (up.states(sale), len(tab.changes)) == (["cancelled"], 1)
    visitor.expect_failed_requests("ERR_FAILED")


def test_what_is_pressed_offline_is_looked_up_and_then_said_not_to_have_gone_through(visit, visitor, up):
    tab = visit(sale := up.sale(0, waitList=True))
    set_offline = tab.page.context.set_offline

    def fails_and_then_works(presses, words):
        tab.offers(presses[0])
        set_offline(True)
        tab.press(*presses)
        expect(button(tab.page, "Checking…")).to_be_disabled()
        expect(tab.alert).to_contain_text("asking the shop what happened")
        expect(tab.stock).to_have_text("Stock not known")
        expect(tab.status).not_to_contain_text("number 1")
        set_offline(False)
        expect(tab.alert).to_have_text(f"{words} You can try again.")
        tab.press(*presses)
        expect(tab.page.locator("[aria-busy]")).to_have_count(0)
        expect(tab.alert).to_be_empty()

    set_offline(True)
    tab.press("Join the line")  # Without a login it cannot have been sent.
    expect(tab.alert).to_contain_text("Your entry did not go through")
    set_offline(False)
    tab.press("Join the line")
    fails_and_then_works(["Leave the line", "Yes, leave"], "You have not left, and still have your place.")
    up.admin.post(f"/admin/sales/{sale}/restock", {"delta": 1}).ok()
    tab.comes_to_show(tab.main, "Buy now")
    fails_and_then_works(["Buy now"], "Your purchase did not go through.")
    order = eventually(lambda: up.orders(sale))[0]["orderId"]
    fails_and_then_works(["Pay ¥80"], f"The payment of order {order} did not go through.")
    assert up.states(sale) == ["paid"]
    visitor.expect_failed_requests("ERR_INTERNET_DISCONNECTED")


def test_lost_replies_are_looked_up_and_a_login_that_ends_is_told(visit, visitor, up):
    tab = visit(sale := up.sale(1, waitList=True))
    for route, name, outcome in [(PURCHASE, "Buy now", "Unpaid"), ("**/pay", "Pay ¥80", "Paid")]:
        lose_reply(tab.page, route)
        tab.press(name)
        expect(tab.status).to_contain_text(outcome)
        expect(tab.alert).to_be_empty()

    up.admin.request("DELETE", "/admin/sessions", {"token": tab.token()})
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


def test_a_cached_status_does_not_undo_a_refusal(visit, up):
    tab = visit(sale := up.sale(1))
    tab.take_clock()
    old = up.http.get(f"/voucher/seckill/{sale}/status").json
    served = []
    tab.page.route(STATUS, lambda route: served.append(route.fulfill(json=old)))
    up.rival(sale)
    tab.press("Buy now")
    expect(tab.alert).to_contain_text("Somebody was faster")

    served.clear()
    while len(served) < 2:  # The second is asked for only when the first has been read.
        tab.come_back()
        tab.let_pass(0.3, step=0.3)
    expect(tab.stock).to_have_text("Sold out0 left")
    wait_on(tab.page, lambda: tab.let_pass(2) or "1 left" in tab.stock.inner_text())  # No cache is this old.
    expect(tab.alert).to_be_empty()


@pytest.mark.parametrize("hour_before", ["the start", "the draw"])
def test_an_hour_of_waiting_costs_the_service_next_to_nothing(visit, up, own, tmp_path, hour_before):
    cache = own(ShippedCache(tmp_path / "nginx", up.port)).start()
    if hour_before == "the start":
        tab = visit(up.sale(begins_in=3700), port=cache.port)
        tab.page.evaluate("import('./login.js').then((login) => login.signIn())")
    else:
        tab = visit(up.sale(drawTime=in_seconds(3700)), port=cache.port)
        tab.press("Enter the draw")
        expect(tab.main).to_have_text("You are in the draw")
    tab.take_clock()
    tab.let_pass(2)
    before, began = len(cache.let_through()), time.monotonic()

    tab.let_pass(3600, step=60, leaping=True)

    reached = Counter(target.rpartition("/")[2] for target in cache.let_through()[before:])
    assert 0 < reached.pop("status") <= 2 + time.monotonic() - began  # As many for any number of pages.
    assert reached.pop("entry", 0) <= (8 if hour_before == "the draw" else 0)
    assert reached.pop("time", 0) <= 2  # The page asks again, twice at most, if its first reply was slow.
    assert reached == {}


def test_a_long_poll_tells_of_a_change_and_a_hidden_tab_holds_none(visit, up):
    tab = visit(sale := up.sale(real=True))
    tab.will_sign_in_as(up, "ann")
    tab.take_clock()

    def long_polls():
        return int(re.search(r"^seckill_long_polls (\d+)", up.admin.get("/metrics").text, re.MULTILINE)[1])

    def park(state):
        wait_on(tab.page, lambda: tab.let_pass(0.3, step=0.3) or f"state={state}" in " ".join(tab.sent))
        wait_on(tab.page, lambda: long_polls() == 1)

    tab.press("Buy now")
    park("unpaid")
    up.admin.post(f"/admin/orders/{up.orders(sale)[0]['orderId']}/pay", {"paymentId": f"p{sale}"}).ok()
    expect(tab.main).to_have_text("Paid")  # The page's timers stand still.
    park("paid")

    tab.hide()
    tab.let_pass(2)
    wait_on(tab.page, lambda: long_polls() == 0)
    tab.sent.clear()
    tab.let_pass(120, step=30)
    assert tab.sent == []


def test_a_page_whose_long_polls_are_refused_asks_plainly_and_reports_no_trouble(visit, up):
    tab = visit(sale := up.sale())
    refused = []
    busy = {"success": False, "code": "busy"}
    tab.page.route(re.compile(r"\?wait="), lambda route: refused.append(route.fulfill(json=busy)))
    tab.press("Buy now")
    wait_on(tab.page, lambda: refused)
    expect(tab.alert).to_be_empty(timeout=1)
    up.cancel(up.orders(sale)[0]["orderId"])
    expect(tab.status).to_contain_text("Cancelled")


def test_it_asks_seldom_and_never_before_retry_after(visit, visitor, up):
    tab = visit(sale := up.sale(0))
    tab.take_clock()
    poll = f"GET /voucher/seckill/{sale}/status"
    tab.sent.clear()
    tab.let_pass(14, step=2)
    # If its first reading of the time was slow, the next two polls each bring another.
    assert [sent for sent in tab.sent if sent != poll] in ([], ["GET /time"], ["GET /time"] * 2)
    tab.sent.clear()
    tab.let_pass(40, step=2)
    assert set(tab.sent) == {poll}
    assert 4 <= len(tab.sent) <= 11

    up.admin.post(f"/admin/sales/{sale}/restock", {"delta": 1}).ok()
    tab.page.route(STATUS, lambda route: route.fulfill(status=503, headers={"Retry-After": "40"}), times=1)
    wait_on(tab.page, lambda: tab.let_pass(1) or "may be out of date" in tab.alert.inner_text())
    expect(tab.stock).to_have_text("Stock not known")
    tab.sent.clear()
    tab.come_back()
    tab.let_pass(36, step=6)
    assert tab.sent == []
    wait_on(tab.page, lambda: tab.let_pass(2) or "1 left" in tab.stock.inner_text())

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
    expect(tab.alert).to_contain_text("The shop was busy. ")
    expect(tab.main).to_have_text(re.compile(r"Try again in \d+ s"))
    again()
    tab.let_pass(20, step=5)
    assert len(tab.changes) == 2
    tab.press("Buy now")
    expect(tab.status).to_contain_text("You won")
    visitor.expect_failed_requests("503")


def test_a_win_is_shown_while_rabbitmq_is_stopped_and_can_be_paid_afterwards(visit, up):
    tab = visit(up.sale())
    with up.stopped("beam.smp"):
        tab.press("Buy now")
        expect(tab.status).to_contain_text("The shop is recording your order")
        tab.press("Pay ¥80")
        expect(button(tab.page, "Paying…")).to_be_visible()
    wait_on(tab.page, lambda: "Paid" in tab.status.inner_text() or "Try again" in tab.alert.inner_text())
    if "Paid" not in tab.status.inner_text():
        tab.press("Pay ¥80")
    expect(tab.status).to_contain_text("Paid")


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


def test_no_stock_is_shown_while_redis_is_stopped(visit, up):
    tab = visit(sale := up.sale())
    tab.press("Buy now")
    tab.offers("Pay ¥80")
    with up.stopped("redis-server"):
        tab.comes_to_show(tab.stock, "Stock not known")
        expect(tab.alert).to_contain_text("The shop cannot sell just now")
        expect(tab.status).to_contain_text("Unpaid")
    tab.comes_to_show(tab.stock, "9 left")
    tab.press("Pay ¥80")
    expect(tab.status).to_contain_text("Paid")
    assert up.states(sale) == ["paid"]
