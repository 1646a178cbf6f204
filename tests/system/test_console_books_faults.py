"""Takings, stray payments, a campaign and a buyer: without a store, on a slow link, and in two tabs."""

import re
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from harness.browser import SlowLink, button
from harness.campaigns import Campaign
from harness.console import (
    assert_sound,
    confirm,
    dialog,
    figure,
    fill,
    go,
    notices,
    open_console,
    press,
    rows,
    toasts,
)
from harness.support_desk import Person

pytestmark = [pytest.mark.slow, pytest.mark.settings(redis={"timeout": "1s"}, rabbitmq={"timeout": "1s"})]


@dataclass
class Screen:
    """`reading` is what it asks the service, and `fact` stands on it only while that is answered."""

    route: str
    reading: str
    fact: str


class Books:
    """Ann has paid ¥80 for one unit of a campaign's sale, and has paid again by mistake."""

    def __init__(self, shop):
        self.campaign, self.ann = Campaign(shop, capacity=6), Person(shop)
        self.sale = self.campaign.sale(title="Stalls", waitList=True)
        self.order = self.sale.paid_order(self.ann.login)
        assert self.order.pay("pi_twice").code == "already_paid"
        self.takings = Screen("/takings", "**/admin/takings?*", "¥80")
        self.strays = Screen("/strays", "**/admin/stray-payments?*", "pi_twice")
        self.sizes = Screen(f"/campaign?name={self.campaign.name}", "**/admin/campaigns/*", "Stalls")
        self.buyer = Screen(f"/buyer?subject={self.ann.subject}", "**/admin/buyers/*", self.order.id)
        self.screens = [self.takings, self.strays, self.sizes, self.buyer]


@pytest.fixture
def books(shop):
    return Books(shop)


def main(page):
    return page.get_by_role("main")


def test_without_redis_money_is_still_shown_and_stock_and_entries_are_not(visitor, shop, books):
    page = open_console(visitor, shop, books.sizes.route)
    expect(figure(page, "On sale now")).to_have_text("5")
    with shop.redis_server.frozen():
        expect(notices(page)).to_contain_text("Redis does not answer.")
        for name, shown in {"On sale now": "–", "Sold": "–", "Takings": "¥80"}.items():
            expect(figure(page, name)).to_have_text(shown)
        expect(rows(page)).to_have_text([re.compile("Stalls.*Unknown.*– / 10")])
        assert_sound(page)
        for screen in (books.takings, books.strays):
            go(page, screen.route)
            expect(main(page)).to_contain_text(screen.fact)
        go(page, books.buyer.route)
        expect(main(page)).to_contain_text("Redis does not answer")
        expect(main(page).get_by_role("button")).to_have_count(0)
    expect(main(page)).to_contain_text(books.buyer.fact)
    visitor.expect_failed_requests("503")


def test_without_rabbitmq_all_stay_live_and_an_erasure_is_refused(visitor, shop, books):
    page = open_console(visitor, shop)
    with shop.rabbitmq.frozen():
        expect(notices(page)).to_contain_text("RabbitMQ does not answer.")
        books.order.refund_part(0, amount=1).ok()
        for screen in books.screens:
            go(page, screen.route)
            expect(main(page)).to_contain_text("¥79.99" if screen is books.takings else screen.fact)

        go(page, f"/buyer?subject={Person(shop).subject}")
        confirm(page, "Erase", "Erase for good")
        expect(dialog(page)).to_contain_text("RabbitMQ does not answer, or refuses. Nothing was changed.")
    visitor.expect_failed_requests("503")


def test_on_a_slow_link_the_figures_go_and_a_late_reply_is_not_shown_on_the_next_screen(visitor, shop, books):
    page = open_console(visitor, shop)
    for screen in books.screens:
        go(page, screen.route)
        expect(main(page)).to_contain_text(screen.fact)
        slow = SlowLink(page, screen.reading).wait()
        expect(main(page)).to_contain_text("The service is slow to answer.")
        expect(main(page)).not_to_contain_text(screen.fact)
        expect(page.locator(".pulse")).not_to_have_text("Live")
        slow.release()
        expect(main(page)).to_contain_text(screen.fact)

    slow = SlowLink(page, books.buyer.reading, sent=True).wait()
    go(page, "/buyer?subject=somebody-else")
    expect(button(page, "Ban")).to_be_visible()
    slow.release()
    expect(rows(page)).to_have_count(0)


def test_each_follows_what_a_second_tab_does(visitor, shop, books):
    tabs = {screen.route: open_console(visitor, shop, screen.route) for screen in books.screens}
    takings, strays, sizes, buyer = tabs.values()
    for screen in books.screens:
        expect(main(tabs[screen.route])).to_contain_text(screen.fact)
    press(sizes, "Capacity and limit")
    fill(sizes, {"Most for a buyer in the campaign": "2"})

    other = open_console(visitor, shop, books.sizes.route)
    press(other, "Capacity and limit")
    fill(other, {"Capacity of the campaign": "9"})
    press(other, "Save")
    expect(main(sizes)).to_contain_text("Its capacity is 9.")
    press(sizes, "Save")
    expect(toasts(sizes)).to_contain_text("saved")
    assert books.campaign.terms() == (9, 2)

    go(other, books.strays.route)
    confirm(other, "Mark as returned", "¥80 has been returned")
    expect(rows(strays)).to_have_count(0)
    go(other, books.buyer.route)
    confirm(other, "Ban")
    expect(button(buyer, "Lift the ban")).to_be_visible()
    go(other, f"/orders/{books.order.id}")
    confirm(other, "Record refund of ¥80")
    expect(figure(takings, "Net")).to_have_text("¥0")
    expect(rows(buyer)).to_contain_text("Refunded")
