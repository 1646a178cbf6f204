"""The example shop's page in Chromium: it never pays by accident, and says only what is so."""

import re

import pytest
from playwright.sync_api import expect

from harness import eventually
from harness.browser import (
    HOSTILE,
    PHONE,
    SlowLink,
    assert_accessible,
    assert_fits,
    button,
    lose_reply,
    tab_to,
    wait_on,
)
from harness.example_shop import Winner, open_concert, running_example
from harness.planting import end_grace

pytestmark = pytest.mark.slow

BUY, PAY = "Buy for €80.00", "Pay €80.00 with a pretend card"
CODE = re.compile("Your code is [0-9A-F]{10}")
PURCHASE, CHARGE = "**/voucher-order/seckill/*", "**/provider/payments/*/pay"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    impatient = {"SECKILL_MYSQL_TIMEOUT": "2s"}
    with running_example(tmp_path_factory.mktemp("example"), currency="EUR", env=impatient) as example:
        yield example


@pytest.fixture
def visit(example, visitor):
    """Opens the page on a phone, and signs in."""

    def visit(name, **options):
        page = visitor.open(example.port, "/", **({"viewport": PHONE} | options))
        return sign_in(page, name)

    yield visit
    own = f"asked for {example.seckill_url}/"
    visitor.errors[:] = [error for error in visitor.errors if not error.startswith(own)]


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill("a password")
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"Signed in as {name}.")).to_be_visible()
    return page


def card(page):
    return page.get_by_role("listitem").first


def says(page, words):
    expect(card(page)).to_contain_text(words, use_inner_text=True)


def order_on(page):
    return card(page).get_by_role("heading").inner_text().removeprefix("Order ")


def come_back_to(page):
    """A page learns of a change that is no new state within 25 s, and at once when it is looked at again."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def assert_no_complaint(page):
    expect(page.get_by_role("alert").filter(has_text=re.compile(r"\S"))).to_have_count(0)


def assert_well_made(page):
    assert_fits(page)
    assert_accessible(page)


def middle_of(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def key(name):
    return {"headers": {"Idempotency-Key": name}}


def test_a_customer_buys_pays_and_is_refunded_by_keyboard(example, visit):
    page = visit(HOSTILE, timezone_id="Asia/Tokyo", viewport={"width": 1280, "height": 800})
    expect(page.get_by_role("heading", name="Hot pot for two")).to_be_visible()
    expect(page.get_by_text("€80.00, worth €100.00.")).to_be_visible()
    tab_to(page, button(page, BUY))
    with page.expect_response(PURCHASE) as purchase:
        page.keyboard.press("Enter")
    assert purchase.value.url.startswith(example.seckill_url)
    assert purchase.value.header_value("Access-Control-Allow-Origin") == example.url
    says(page, re.compile(r"Not paid yet\. Pay by .* GMT\+9\."))
    assert_well_made(page)

    tab_to(page, button(page, PAY))
    page.keyboard.press("Enter")
    says(page, CODE)
    expect(card(page).get_by_role("heading")).to_be_focused()
    stored = example.admin.get(f"/admin/orders/{order_on(page)}").ok()
    assert (stored["state"], stored["history"][-1]["by"]) == ("paid", "shop")

    for control in (page.get_by_text("Ask for a refund"), button(page, "Refund €80.00")):
        tab_to(page, control)
        assert_well_made(page)
        page.keyboard.press("Enter")
    says(page, re.compile(r"Refunded\.\s+€80.00 has been returned to you"))
    expect(button(page, BUY)).to_be_enabled()
    assert example.admin.get(f"/admin/sales/{stored['voucherId']}/audit").ok()["balanced"]
    example.assert_the_books_balance()

    button(page, "Sign out").click()
    expect(page.get_by_label("Name")).to_be_focused()
    expect(page.get_by_role("listitem", include_hidden=True)).to_have_count(0)
    assert_well_made(page)


def test_more_taps_on_buy_do_not_pay_and_a_second_tab_follows(example, visit, visitor):
    page = visit("tapper")
    tab = sign_in(visitor.another_tab(page, "/"), "tapper")
    expect(button(page, BUY)).to_be_enabled()
    finger, slow = middle_of(button(page, BUY)), SlowLink(page, PURCHASE, sent=True)
    page.mouse.dblclick(*finger)
    slow.wait()
    button(tab, BUY).click()
    slow.release()
    expect(button(page, PAY)).to_be_visible()
    for _ in range(2):
        page.mouse.click(*finger)
    under_the_finger = page.evaluate("([x, y]) => document.elementFromPoint(x, y).textContent", finger)
    assert under_the_finger == "You have an order"
    assert order_on(page) == order_on(tab)
    assert "checkoutUntil" not in example.admin.get(f"/admin/orders/{order_on(page)}").ok()

    button(tab, PAY).dblclick()
    says(page, CODE)
    assert [entry["order_id"] for entry in example.ledger()].count(order_on(page)) == 1


def test_a_button_that_comes_under_a_tapping_finger_ignores_it(example, visit):
    page = visit(Winner(example, "drummer").name)
    says(page, "Not paid yet")
    finger = middle_of(button(page, PAY))
    hide_until_a_tap = "(pay) => { pay.style.visibility = 'hidden'; onclick = () => pay.style = ''; }"
    button(page, PAY).evaluate(hide_until_a_tap)
    page.mouse.dblclick(*finger)
    expect(button(page, PAY)).to_be_enabled()
    page.mouse.click(finger[0] + 100, finger[1])
    says(page, CODE)


def test_a_lost_reply_and_a_short_outage_leave_nothing_false_behind(example, visit, visitor):
    page = visit("commuter")
    lose_reply(page, PURCHASE)
    button(page, BUY).click()
    expect(button(page, PAY)).to_be_visible()
    assert_no_complaint(page)

    page.context.set_offline(True)
    button(page, PAY).click()
    says(page, "Checking what happened")
    expect(page.get_by_text("Price: –")).to_be_visible()
    expect(card(page).get_by_role("button")).to_have_count(0)
    assert_well_made(page)
    page.context.set_offline(False)
    says(page, re.compile("Not paid yet.*Your payment on .* did not go through", re.DOTALL))
    expect(page.get_by_text(re.compile(r"\d+ left"))).to_be_visible()
    expect(page.get_by_text("cannot be read")).to_have_count(0)

    # The checkout is opened, and the provider is never reached.
    page.route(CHARGE, lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed", lambda request: "/provider/" in request.url):
        button(page, PAY).click()
    says(page, re.compile("Not paid yet.*did not go through", re.DOTALL))

    lose_reply(page, CHARGE)
    button(page, PAY).click()
    says(page, CODE)
    assert_no_complaint(page)
    visitor.expect_failed_requests("ERR_FAILED|ERR_INTERNET_DISCONNECTED")


def test_a_purchase_that_hangs_is_not_tried_again_for_the_next_person(example, visit):
    page = visit("leaves")
    page.clock.install()
    tries = []
    page.on(
        "request", lambda sent: sent.method == "POST" and "/voucher-order/" in sent.url and tries.append(sent)
    )
    slow = SlowLink(page, PURCHASE)
    expect(button(page, BUY)).to_have_attribute("aria-disabled", "false")
    button(page, BUY).click()
    slow.wait()
    button(page, "Sign out").click()
    sign_in(page, "comes-next")

    slow.drop()
    for _ in range(5):
        page.clock.run_for(1000)

    expect(button(page, BUY)).to_have_attribute("aria-disabled", "false")
    assert [sent.headers["authorization"] for sent in tries[1:]] == []


def test_signing_out_in_mid_reading_sends_nothing_more_for_that_buyer(visit):
    page = visit("hasty")
    SlowLink(page, "**/voucher-order/of/me").wait()
    sent = []
    page.on("request", lambda request: sent.append(request.url))

    with page.expect_request("**/status"):
        button(page, "Sign out").click()
    with page.expect_request("**/status"):
        expect(page.get_by_label("Name")).to_be_focused()

    assert [url for url in sent if not url.endswith("/status")] == []


def test_an_idle_page_uses_the_cacheable_status_and_a_long_poll(example, visit):
    waiting = Winner(example, "waiting")
    page = visit(waiting.name)
    sent = []
    page.on("request", lambda request: sent.append(request))
    poll = wait_on(page, lambda: [each for each in sent if each.url.endswith("?wait=4&state=unpaid")])[0]
    statuses = [each for each in sent if "/voucher/seckill/" in each.url]
    assert {(each.url, each.headers.get("authorization")) for each in statuses} == {
        (f"{example.seckill_url}/voucher/seckill/{example.sale}/status", None)
    }
    waiting.change("cancel").ok()
    assert poll.response().json()["data"]["state"] == "cancelled"
    says(page, "Cancelled.")


def test_an_order_shows_its_own_total_its_parts_and_its_call_off(example, visit, visitor):
    sale = open_concert(example)
    four = Winner(example, "four", sale, 4).pay()
    example.admin.patch(f"/admin/sales/{sale}", {"title": HOSTILE, "payValue": 100}).ok()
    page = visit(four.name)
    says(page, "€792.00 in all")
    says(page, "Waiting for the payment's confirmation")
    expect(card(page).get_by_role("button")).to_have_count(0)
    four.report("charge")
    says(page, CODE)
    says(page, f"4 × {HOSTILE}, €792.00 in all")

    page.get_by_text("Ask for a refund").click()
    outdated = SlowLink(page, "**/refund?units=4&refunded=0")
    button(page, "Refund €792.00").click()
    outdated.wait()
    four.change("redeem", {"quantity": 1}, **key("first in")).ok()
    outdated.release()
    says(page, "did not go through. The order has changed")
    expect(button(page, "Refund €594.00")).to_be_enabled()
    visitor.expect_failed_requests("409")

    four.change("refund", {"quantity": 1}, **key("cannot come")).ok()
    come_back_to(page)
    says(page, re.compile("Of 4: 1 used, 1 refunded, 2 unused.*€198.00 is on its way back", re.DOTALL))
    assert_well_made(page)
    four.report("refund")
    example.admin.post(f"/admin/sales/{sale}/call-off").ok()
    says(page, re.compile("called off.*cannot be used.*€198.00 has been returned.*€396.00 is on", re.DOTALL))
    expect(card(page)).not_to_contain_text("Your code")
    assert_no_complaint(page)
    eventually(lambda: len(four.entries("refund")) == 2)
    four.report("refund")
    says(page, re.compile("Nothing is left to use.*€594.00 has been returned", re.DOTALL))
    example.assert_the_books_balance()


def test_a_redeemed_code_is_shown_as_used(example, visit):
    diner = Winner(example, "diner").pay().report("charge")
    page = visit(diner.name)
    says(page, CODE)
    diner.change("redeem").ok()
    says(page, "Used.")
    expect(card(page)).not_to_contain_text(diner.receipt["code"])
    expect(page.get_by_text("Ask for a refund")).to_be_hidden()
    diner.change("unredeem").ok()
    says(page, diner.receipt["code"])


def test_no_code_is_promised_for_an_order_that_was_paid_elsewhere(example, visit):
    twice = Winner(example, "twice").pay()
    twice.change("pay", {"paymentId": "cash"}).ok()
    page = visit(twice.name)
    says(page, re.compile("it has no code.*€80.00 could not be used for this order", re.DOTALL))
    twice.report("charge").report("return")
    come_back_to(page)
    says(page, "Your payment of €80.00 has been returned")
    twice.change("refund").ok()
    says(page, "Refunded.")
    example.assert_the_books_balance()


def test_who_pays_while_mysql_is_stopped_gets_a_code_or_the_money_back(example, visit, visitor):
    lucky, late, held_up = (Winner(example, name) for name in ("lucky", "late", "held up"))
    pages = {winner: visit(winner.name) for winner in (lucky, late, held_up)}
    charge = SlowLink(pages[lucky], CHARGE)
    button(pages[lucky], PAY).click()
    charge.wait()
    late.pay()
    checkout = SlowLink(pages[held_up], "**/checkout")
    button(pages[held_up], PAY).click()
    checkout.wait()

    with example.stopped("mariadb"):
        charge.release()
        checkout.release()
        assert (
            late.at_shop.post(f"/provider/ledger/{late.entries('charge')[0]['number']}/report").status == 503
        )
        example.wait_for_log("The provider will repeat its report")
        says(pages[lucky], "Your payment of €80.00 was made. You will get a code, or the money back.")
        expect(pages[lucky].get_by_text("Your orders cannot be read just now")).to_be_visible()
        says(pages[held_up], "Checking what happened")
        assert held_up.at_shop.post(f"/orders/{held_up.order_id}/checkout").status == 503
    says(pages[lucky], CODE)
    says(pages[held_up], "did not go through")
    assert held_up.entries("charge") == []

    end_grace(example, "NOW() - INTERVAL 1 HOUR", f"id = {late.order_id}")
    says(pages[late], re.compile("Expired.*is on its way back to you", re.DOTALL))
    late.report("charge").report("return")
    says(pages[late], "Your payment of €80.00 has been returned to you")
    example.assert_the_books_balance()
    visitor.expect_failed_requests("503")


def test_a_purchase_outlasts_a_stopped_redis_and_a_stopped_rabbitmq(example, visit):
    page = visit("patient")
    purchase = SlowLink(page, PURCHASE)
    button(page, BUY).click()
    purchase.wait()
    with example.stopped("redis"):
        purchase.release()
        expect(page.get_by_text(re.compile("Price: –|– left"))).to_be_visible()
    # The purchase may have been made or not. Either way the page ends with one order.
    wait_on(page, lambda: button(page, PAY).is_visible() or page.get_by_text("did not go through").count())
    page.locator("#buy").click(force=True)
    expect(button(page, PAY)).to_have_count(1)
    assert_no_complaint(page)

    page = visit("queued")
    with example.stopped("rabbitmq"):
        button(page, BUY).click()
        says(page, "You can pay as soon as it has been stored")
        expect(button(page, PAY)).to_be_hidden()
    expect(button(page, PAY)).to_be_visible()


def test_a_restart_keeps_the_sale_and_the_unpaid_order(example, visit, visitor):
    sale, order = example.sale, Winner(example, "returning").order_id
    page = visit("returning")
    says(page, "Not paid yet")
    assert example.stop() == 0
    expect(page.get_by_text("Price: –")).to_be_visible()
    example.start()
    expect(page.get_by_text("Please sign in again.")).to_be_visible()
    button(sign_in(page, "returning"), PAY).click()
    says(page, CODE)
    assert (example.sale, order_on(page)) == (sale, order)

    example.admin.post(f"/admin/sales/{sale}/call-off").ok()
    expect(page.locator("#offer")).to_contain_text("The sale was called off")
    says(page, re.compile("called off.*€80.00 has been returned", re.DOTALL))
    expect(button(page, BUY)).to_be_disabled()
    visitor.excuse_failed_requests("ERR_CONNECTION|ERR_EMPTY_RESPONSE|503")
    visitor.expect_failed_requests("401")
