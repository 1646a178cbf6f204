"""The operator's console, as the tests of its screens find things in it."""

import re

from playwright.sync_api import expect

from .browser import assert_accessible, assert_fits, button

IN_CHINESE_ON_A_PHONE = {"locale": "zh-CN", "viewport": {"width": 320, "height": 640}}


def open_console(visitor, shop, route="/", *, port=None, token=None, **options):
    page = visitor.open(port or shop.server.port, f"/console/#{route}", **options)
    page.locator("[name=token]").fill(token or shop.admin_token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation")).to_be_visible()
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


def press(page, name):
    """Clicks a button once it takes presses."""
    button(page, name).and_(page.locator(":not([aria-busy])")).click()


def confirm(page, name):
    """Clicks a button, and then its namesake in the question that follows."""
    button(page, name).click()
    button(dialog(page), name).click()


def restock(page, delta):
    button(page, "Restock").click()
    field(page, "Units to add").fill(delta)
    page.keyboard.press("Enter")


def plotted(page, chart, line):
    """The values that Chart.js has drawn, with None for a gap."""
    read = "(canvas, line) => Chart.getChart(canvas)?.data.datasets.find((set) => set.label === line).data"
    return page.get_by_role("img", name=chart).evaluate(read, line) or []


def assert_sound(page):
    """The screen is accessible, fits its window, and made no markup of users' text."""
    assert page.locator("main :is(img[onerror], script), dialog :is(img, script)").count() == 0
    assert_fits(page)
    assert_accessible(page)
