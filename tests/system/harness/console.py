"""The operator's console, as the tests of its screens find things in it."""

import re

from playwright.sync_api import expect

from .browser import assert_accessible, assert_fits, button

IN_CHINESE_ON_A_PHONE = {"locale": "zh-CN", "viewport": {"width": 320, "height": 640}}


def open_console(visitor, shop, route="/", *, port=None, token=None, **options):
    page = visitor.open(port or shop.server.port, f"/console/#{route}", **options)
    page.locator("[name=token]").fill(token or shop.admin_token)
    page.keyboard.press("Enter")
    expect(page.locator("[name=token]")).to_have_count(0)
    return page


def go(page, route):
    page.goto(f"/console/#{route}")


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def field(page, label):
    return page.locator("form").get_by_label(label, exact=True)


def fill(page, texts):
    """Of {label: text}."""
    for label, text in texts.items():
        field(page, label).fill(text)


def figure(page, name):
    return page.get_by_role("group", name=name, exact=True).locator("strong")


def rows(page):
    return page.locator("tbody tr")


def dialog(page):
    """The topmost."""
    return page.get_by_role("dialog").last


def notices(page):
    return page.locator(".notices")


def toasts(page):
    return page.get_by_role("status")


def having(*texts):
    """For `to_have_text`: one element for each, which contains it."""
    return [re.compile(re.escape(str(text))) for text in texts]


def press(place, name):
    """Clicks a button of a page or a dialog, once it takes presses."""
    expect(button(place, name)).not_to_have_attribute("aria-busy", "true")
    button(place, name).click()


def confirm(page, name, answer=None):
    """Clicks a button, and then `answer` or its namesake in the question that follows."""
    press(page, name)
    press(dialog(page), answer or name)


def badges(page):
    """The states beside the title."""
    return page.locator(".title .badge")


def is_change(request):
    return request.method != "GET" and "dryRun" not in request.url


class Link:
    """The network between a page and the service, which can break just as a change is sent."""

    def __init__(self, page):
        self._page = page
        self._next = None
        self._down = False
        self._held = None
        self.broken = 0
        page.route(re.compile("/(admin|voucher)/"), self._carry)

    def break_at_next_change(self, *, arrives, stays_down=False):
        """That call gets no reply. One that has not arrived can still do so, with `deliver_late`."""
        self._next = arrives, stays_down

    def mend(self):
        self._down = False

    def deliver_late(self):
        held = self._held
        return self._page.request.fetch(
            held.url, method=held.method, headers=held.headers, data=held.post_data
        )

    def _carry(self, route):
        if self._down:
            route.abort()
        elif self._next and is_change(route.request):
            (arrives, self._down), self._next = self._next, None
            self._held = route.request
            if arrives:
                route.fetch()
            self.broken += 1
            route.abort()
        else:
            route.fallback()


def restock(page, delta):
    button(page, "Restock").click()
    field(page, "Units to add").fill(delta)
    page.keyboard.press("Enter")


def plotted(page, chart, line):
    """The values that Chart.js has drawn, with None for a gap."""
    read = "(canvas, line) => Chart.getChart(canvas)?.data.datasets.find((set) => set.label === line)?.data"
    return page.get_by_role("img", name=chart).evaluate(read, line) or []


def assert_sound(page):
    """The screen is accessible, fits its window, and made no markup of users' text."""
    assert page.locator("main :is(img[onerror], script), dialog :is(img, script)").count() == 0
    assert_fits(page)
    assert_accessible(page)
