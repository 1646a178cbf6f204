"""Every form of the console, when its reply is lost and the operator changes a field and sends again."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from harness import eventually
from harness.browser import button, wait_on
from harness.campaigns import Campaign
from harness.console import (
    Link,
    assert_sound,
    badges,
    confirm,
    dialog,
    fill,
    is_change,
    open_console,
    press,
    rows,
    toasts,
)
from harness.planting import figures, message, order_id
from harness.support_desk import Person

UNKNOWN, NOT_MADE, ANSWERED = "not known yet", "this change was not in effect", "The service has now answered"


@pytest.fixture
def shop(shared_shop):
    return shared_shop


def send(page, fields):
    fill(page, fields)
    submit = page.locator("form .primary").last
    expect(submit).not_to_have_attribute("aria-busy", "true")
    submit.click()
    expect(page.locator("form .primary[aria-busy]")).to_have_count(0)


def fault(page):
    return page.locator("form > .fault").last


def send_and_be_refused(page, fields):
    send(page, fields)
    expect(fault(page)).to_contain_text(UNKNOWN)


@dataclass
class Form:
    """`first` and `second` are what is typed, and `state` reads what the service has of it."""

    route: str
    opener: str | None
    first: dict
    second: dict
    state: Callable
    after_first: object
    after_second: object
    adds_up: bool = False
    has_key: bool = False
    send: Callable = send
    send_while_cut_off: Callable = send_and_be_refused
    fault: Callable = fault


def new_sale(shop):
    title = uuid4().hex
    fields = {"Title": title, "Price (¥)": "8", "Face value (¥)": "9", "Stock": "1"}

    def totals():
        return [sale["total"] for sale in shop.admin.get(f"/admin/sales?q={title}").ok()]

    return Form("/sales/new", None, fields, {"Stock": "2"}, totals, [1], [2], adds_up=True, has_key=True)


def edit(shop):
    """The second price is the one that the form first held."""
    sale = shop.sale()
    prices = {"Price (¥)": "8"}, {"Price (¥)": "80"}
    return Form(
        f"/sales/{sale.id}", "Edit", *prices, lambda: figures(sale)["payValue"], 800, 8000, has_key=True
    )


def restock(shop):
    sale = shop.sale()
    deltas = {"Units to add": "5"}, {"Units to add": "7"}
    return Form(
        f"/sales/{sale.id}",
        "Restock",
        *deltas,
        lambda: figures(sale)["total"],
        15,
        17,
        adds_up=True,
        has_key=True,
    )


def reasons(shop, sale):
    actions = shop.admin.get(f"/admin/actions?voucherId={sale.id}").ok()
    return [action["changes"]["reason"]["to"] for action in actions if action["action"] == "call_off"]


def call_off(shop):
    sale = shop.sale()
    typed = {"Reason": "Rain"}, {"Reason": "Snow"}
    return Form(f"/sales/{sale.id}", "Call off", *typed, lambda: reasons(shop, sale), ["Rain"], ["Snow"])


def call_campaign_off(shop):
    campaign = Campaign(shop)
    sale = campaign.sale()
    route, typed = f"/campaign?name={campaign.name}", ({"Reason": "Rain"}, {"Reason": "Snow"})
    return Form(route, "Call off", *typed, lambda: reasons(shop, sale), ["Rain"], ["Snow"])


def terms(shop):
    campaign = Campaign(shop, capacity=6)
    typed = {"Capacity of the campaign": "9"}, {"Capacity of the campaign": "6"}
    route = f"/campaign?name={campaign.name}"
    return Form(route, "Capacity and limit", *typed, campaign.terms, (9, None), (6, None))


def ban(shop):
    subject = uuid4().hex

    def reason():
        return shop.admin.get(f"/admin/buyers/{subject}").ok().get("ban", {}).get("reason")

    return Form(
        f"/buyer?subject={subject}", "Ban", {"Reason": "Bot"}, {"Reason": "Tout"}, reason, "Bot", "Tout"
    )


def part_of(order, opener, after_first, after_second):
    typed = {"Units": "1"}, {"Units": "2"}
    return Form(
        f"/orders/{order.id}",
        opener,
        *typed,
        order.units,
        after_first,
        after_second,
        adds_up=True,
        has_key=True,
    )


def redeem(shop):
    return part_of(shop.sale(maxQuantity=4).paid_order(1, 4), "Redeem", (3, 1, 0), (2, 2, 0))


def unredeem(shop):
    order = shop.sale(maxQuantity=4).paid_order(1, 4)
    order.redeem().ok()
    return part_of(order, "Undo a redemption", (1, 3, 0), (2, 2, 0))


def refund(shop):
    return part_of(shop.sale(maxQuantity=4).paid_order(1, 4), "Record refund of ¥320", (3, 0, 1), (2, 0, 2))


def sheet(shop):
    sku = uuid4().hex

    def check(page, stock):
        cells = f"sku,title,price,stock,beginTime,endTime\n{sku},{sku},8,{stock},2036-11-11,2036-11-12"
        fill(page, {"Or paste the cells": cells})
        press(page, "Check the sheet")

    def create(page, stock):
        check(page, stock)
        confirm(page, "Create the new sales (1)")
        expect(page.locator("dialog, .loading")).to_have_count(0)

    def check_in_vain(page, stock):
        check(page, stock)
        expect(page.locator(".outcome")).to_have_text("The service does not answer.")

    def totals():
        return [sale["total"] for sale in shop.admin.get(f"/admin/sales?sku={sku}").ok()]

    ways = {"send": create, "send_while_cut_off": check_in_vain, "fault": toasts}
    return Form("/sales/import", None, 1, 2, totals, [1], [2], adds_up=True, **ways)


def till(shop):
    order = shop.sale(maxQuantity=4).paid_order(1, 4)

    def scan(page, verdict):
        fill(page, {"Order id": order.id})
        page.keyboard.press("Enter")
        expect(page.locator(".verdict h2")).to_have_text(verdict)

    def let_in(page, units):
        scan(page, "Valid for 4 of 4")
        button(page, "One fewer").click(click_count=4 - units)
        press(page, f"Let {units} in")
        expect(page.locator("[aria-busy]")).to_have_count(0)

    def scan_in_vain(page, _units):
        scan(page, "Cannot be checked now")
        expect(page.get_by_role("button", name="Let")).to_have_count(0)

    ways = {"send": let_in, "send_while_cut_off": scan_in_vain, "fault": toasts}
    return Form("/till", None, 1, 2, order.units, (3, 1, 0), (2, 2, 0), adds_up=True, has_key=True, **ways)


def slow(*forms):
    return [pytest.param(form, marks=pytest.mark.slow) for form in forms]


FORMS = [
    refund,
    *slow(edit, new_sale, restock, call_off, call_campaign_off, terms, ban, redeem, unredeem, sheet, till),
]


def open_form(visitor, shop, form):
    page = open_console(visitor, shop, form.route)
    link = Link(page)
    if form.opener:
        press(page, form.opener)
    return page, link


@pytest.mark.parametrize("make_form", FORMS)
def test_a_change_that_arrived_is_found_out_before_the_form_is_used_again(visitor, shop, make_form):
    form = make_form(shop)
    page, link = open_form(visitor, shop, form)
    link.break_at_next_change(arrives=True, stays_down=True)
    form.send(page, form.first)
    expect(form.fault(page)).to_contain_text(UNKNOWN)
    assert form.state() == form.after_first

    sent = []
    page.on("request", lambda request: is_change(request) and sent.append(request.url))
    form.send_while_cut_off(page, form.second)
    assert sent == []

    link.mend()
    expect(toasts(page)).to_contain_text(re.compile(f"{ANSWERED}|Now return ¥80 "))
    expect(page.get_by_text(UNKNOWN)).to_have_count(0)
    assert form.state() == form.after_first
    if form.adds_up:
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.locator("form .restored")).to_have_count(0)
    elif make_form in (edit, terms):
        send(page, form.second)
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert form.state() == form.after_second
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.parametrize("make_form", FORMS)
def test_a_change_that_did_not_arrive_is_called_so_and_cannot_count_beside_the_next(visitor, shop, make_form):
    form = make_form(shop)
    page, link = open_form(visitor, shop, form)
    link.break_at_next_change(arrives=False)
    form.send(page, form.first)
    expect(form.fault(page)).to_contain_text(NOT_MADE)

    form.send(page, form.second)
    expect(toasts(page)).not_to_be_empty()
    expect(page.get_by_text(NOT_MADE)).to_have_count(0)
    if form.has_key or form.adds_up:
        assert link.deliver_late().json()["code"] == ("key_reused" if form.has_key else "invalid")
    assert form.state() == form.after_second
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.slow
def test_a_refund_that_arrives_late_is_told_even_after_a_reload_and_a_colleagues_is_not_taken_for_it(
    visitor, shop
):
    form = refund(shop)
    page, link = open_form(visitor, shop, form)
    link.break_at_next_change(arrives=False, stays_down=True)
    send(page, form.first)
    page.reload()
    expect(toasts(page)).to_contain_text(UNKNOWN)
    assert_sound(page)

    path = f"/admin{form.route}/refund"
    shop.admin.post(path, {"quantity": 1}, headers={"Idempotency-Key": "a colleague with this token"}).ok()
    link.mend()
    expect(toasts(page)).to_contain_text(NOT_MADE)
    assert link.deliver_late().json()["code"] == "order_changed"

    press(page, "Record refund of ¥240")
    link.break_at_next_change(arrives=False)
    send(page, form.first)
    assert link.deliver_late().ok
    task = re.compile("^The refund of order [^.]* is recorded. Now return ¥80 [^¥]*$")
    expect(toasts(page)).to_have_text(task)

    press(page, "Sign out")
    expect(toasts(page)).to_be_empty()
    tab = visitor.another_tab(page, "/console/")
    for each in (tab, page):
        each.locator("[name=token]").fill(shop.admin_token)
        each.keyboard.press("Enter")
        expect(toasts(each)).to_have_text(re.compile("^From another sign-in.*Now return ¥80 [^¥]*$"))
    press(page, "中文")
    expect(toasts(page)).to_contain_text("请通过支付渠道退还 ¥80")
    press(tab, "Done")
    expect(toasts(page)).to_be_empty()
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.slow
def test_an_edit_that_a_colleague_has_reversed_was_still_made(visitor, shop):
    form = edit(shop)
    page, link = open_form(visitor, shop, form)
    link.break_at_next_change(arrives=True, stays_down=True)
    send(page, form.first)
    shop.admin.patch(f"/admin{form.route}", {"payValue": 8000}).ok()
    link.mend()
    expect(fault(page)).to_contain_text("was saved")
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.slow
def test_terms_that_arrive_after_those_which_replaced_them_are_told(visitor, shop):
    form = terms(shop)
    page, link = open_form(visitor, shop, form)
    link.break_at_next_change(arrives=False)
    send(page, form.first)
    with page.expect_response(lambda reply: reply.request.method == "PUT"):
        send(page, form.second)
    wait_on(page, lambda: '"capacity":9' in page.evaluate("sessionStorage['seckill.attempts']"))
    assert link.deliver_late().ok
    expect(toasts(page)).to_contain_text(ANSWERED)
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.slow
def test_buttons_without_a_form_say_one_truth_after_a_lost_reply(visitor, shop):
    sale, unused = shop.sale(), shop.sale()
    order = sale.stored_order(1)
    order.pay("stray", amount=1)
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    link = Link(page)

    link.break_at_next_change(arrives=False)
    press(page, "Pause")
    expect(toasts(page)).to_contain_text(f"Sale #{sale.id} · Pause: No confirmation came")
    expect(badges(page)).to_have_text("Open")
    link.break_at_next_change(arrives=True)
    press(page, "Pause")
    expect(toasts(page)).to_have_text(f"Sale #{sale.id} was paused.")
    expect(badges(page)).to_have_text("Paused")

    for route, opener, answer, news in [
        (f"/sales/{sale.id}", "Delist", "Delist", f"Sale #{sale.id} was saved."),
        (f"/sales/{unused.id}", "Delete", "Delete", f"Sale #{unused.id} was deleted."),
        (f"/orders/{order.id}", "Cancel order", "Cancel order", f"Order {order.id} was cancelled."),
        (
            "/strays",
            "Mark as returned",
            "¥0.01 has been returned",
            re.compile("“stray” is no longer due.*not returned twice"),
        ),
    ]:
        page.goto(f"/console/#{route}")
        button(page, opener).click()
        link.break_at_next_change(arrives=True)
        press(dialog(page), answer)
        expect(toasts(page)).to_have_text(news)
    wait_on(page, lambda: link.broken == 6)
    visitor.expect_failed_requests("404|net::ERR")


def erasure(shop):
    ann = Person(shop)
    shop.sale().stored_order(ann.login).cancel().ok()
    return (
        f"/buyer?subject={ann.subject}",
        lambda page: confirm(page, "Erase", "Erase for good"),
        f"Buyer “{ann.subject}” was erased.",
    )


def parked(shop, body):
    shop.publish(body, routing_key="seckill.parked")
    eventually(lambda: shop.queue_depth("seckill.parked") == 1)


def replay(shop):
    parked(shop, message(shop.sale(), 1, {7: order_id(1)}))
    return "/service", lambda page: press(page, "Replay the readable ones"), "that were replayed: 1."


def discard(shop):
    parked(shop, b"not json")
    return "/service", lambda page: confirm(page, "Discard the unreadable ones"), "that were discarded: 1."


@pytest.mark.parametrize("prepare", slow(erasure, replay, discard))
def test_work_in_steps_is_called_unfinished_until_the_service_says_that_it_has_ended(visitor, shop, prepare):
    route, begin, news = prepare(shop)
    page = open_console(visitor, shop, route)
    expect(rows(page)).to_have_count(1)
    link = Link(page)
    link.break_at_next_change(arrives=False)
    begin(page)
    expect(page.get_by_text("this is not finished")).to_be_visible()
    expect(rows(page)).to_have_count(1)

    assert link.deliver_late().ok
    expect(toasts(page)).to_contain_text(re.compile(f"{ANSWERED}.*{re.escape(news)}"))
    expect(page.get_by_text("this is not finished")).to_have_count(0)
    expect(rows(page)).to_have_count(0)
    visitor.expect_failed_requests("net::ERR")
