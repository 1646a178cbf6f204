"""A finger that goes on tapping the buyer's page pays and cancels nothing."""

from functools import partial

import pytest
from playwright.sync_api import expect

from harness import eventually
from harness.browser import SlowLink, button, wait_on
from harness.buyer_page import PURCHASE

pytestmark = pytest.mark.slow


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
    tab.press("Cancel order")
    double_tap("Yes, cancel", "Cancelled")
    eventually(lambda: up.admin.get(f"/admin/sales/{sale}").ok()["stock"] == 10)
    double_tap("Buy now", "You won")
    wait_on(tab.page, lambda: tab.let_pass(1) or "Unpaid" in tab.status.inner_text())
    double_tap("Pay ¥80", "Paid")
    assert up.states(sale) == ["expired", "cancelled", "paid"]


def test_drumming_on_a_slow_link_neither_pays_nor_cancels(visit, up):
    tab = visit(sale := up.sale())
    tab.take_clock()
    slow = SlowLink(tab.page, PURCHASE, sent=True)

    def drum(again):
        for _ in range(3):
            tab.let_pass(0.7, step=0.7)
            again()

    again = tab.tap("Buy now")
    slow.release()
    wait_on(tab.page, lambda: tab.let_pass(0.1, step=0.1) or button(tab.page, "Pay ¥80").is_visible())
    drum(again)
    again = tab.tap("Cancel order")
    expect(tab.question).to_contain_text(f"Cancel order {up.orders(sale)[0]['orderId']}?")
    drum(again)

    expect(tab.question).to_be_hidden()
    assert (up.states(sale), len(tab.changes)) == (["unpaid"], 1)


def test_pay_shows_the_orders_own_amount_and_waits_for_a_finger_that_was_there_first(visit, up):
    tab = visit(sale := up.sale())
    tab.take_clock()
    slow = SlowLink(tab.page, PURCHASE)
    tab.press("Buy now")
    slow.wait()
    look = SlowLink(tab.page, PURCHASE)
    up.edit(sale, payValue=9000)
    slow.release()
    expect(tab.status).to_contain_text("Total –")
    expect(tab.page.get_by_role("button", name="Pay")).to_have_count(0)

    main = tab.main.bounding_box()
    drum = partial(tab.page.mouse.click, main["x"] + 20, main["y"] + main["height"] + 30)
    drum()
    tab.let_pass(0.3, step=0.3, hanging=1)
    look.release()
    pay = button(tab.page, "Pay ¥90")
    expect(pay).to_be_visible()
    for _ in range(4):
        tab.let_pass(0.7, step=0.7)
        drum()
    expect(pay).to_be_focused()  # So the taps did land on it.
    assert len(tab.changes) == 1
    tab.let_pass(3)
    drum()
    expect(tab.main).to_have_text("Paid")
