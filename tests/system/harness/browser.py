"""Chromium for the tests of the pages. `conftest.py` has the `browser` and `visitor` fixtures."""

import contextlib
import re

from playwright.sync_api import expect, sync_playwright

from .process import program
from .seckill import ROOT
from .waiting import eventually

PHONE = {"width": 360, "height": 740}
HOSTILE = """<img src=x onerror=alert(1)></h1><script>alert(2)</script>"'&amp; {id} 秒杀"""
AXE = ROOT / "console/node_modules/axe-core/axe.min.js"

expect.set_options(timeout=30_000)


@contextlib.contextmanager
def chromium():
    """The engine without the browser's windows, which cost more than the pages under test."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium-headless-shell"))


class Visitor:
    """Opens pages, and collects in `errors` whatever they do that they should not."""

    def __init__(self, browser):
        self.browser = browser
        self.errors = []
        self._excused = []

    def open(self, port, path, **options):
        """Opens a page in a fresh profile. `options` are Playwright's, such as `locale` and `viewport`."""
        origin = f"http://127.0.0.1:{port}"
        context = self.browser.new_context(base_url=origin, **({"locale": "en-US"} | options))
        context.on("console", self._note_line)
        context.on("weberror", lambda thrown: self.errors.append(thrown.error.stack))
        context.on("dialog", lambda dialog: self.errors.append(dialog.message) or dialog.dismiss())
        context.on("request", lambda sent: origin in sent.url or self.errors.append(f"asked for {sent.url}"))
        page = context.new_page()
        page.goto(path)
        return page

    def another_tab(self, page, path):
        """Opens a page that shares the profile of `page`."""
        tab = page.context.new_page()
        tab.goto(path)
        return tab

    def expect_failed_requests(self, reason):
        """Chromium logs an error for each. At least one must match `reason`; those that do are excused."""
        self.excuse_failed_requests(reason)
        assert any(map(self._excused[-1].match, self.errors)), self.errors

    def excuse_failed_requests(self, reason):
        """For requests that fail or not by chance, such as those under way when a store is stopped."""
        self._excused.append(re.compile(f"Failed to load resource.*({reason})"))

    def close(self):
        errors = [error for error in self.errors if not any(each.match(error) for each in self._excused)]
        for context in self.browser.contexts:
            # A route that is still being answered would fail in the next test.
            for routed in (*context.pages, context):
                routed.unroute_all(behavior="ignoreErrors")
            context.close()
        assert errors == []

    def _note_line(self, line):
        if line.type in ("error", "warning"):
            self.errors.append(line.text)


def wait_on(page, condition):
    """As `eventually`, but the page's routes and listeners go on running meanwhile."""
    return eventually(lambda: page.evaluate("0") or condition())


class SlowLink:
    """Holds the next `times` requests whose URL matches, until the test lets them go.

    With `sent`, the service gets each at once and only the reply is held.
    """

    def __init__(self, page, url, *, sent=False, times=1):
        self._page = page
        self._held = []
        page.route(url, lambda route: self._held.append((route, sent and route.fetch())), times=times)

    def wait(self):
        """Waits until a request is held."""
        wait_on(self._page, lambda: self._held)
        return self

    def release(self):
        self.wait()
        route, reply = self._held.pop(0)
        if reply:
            route.fulfill(response=reply)
        else:
            route.continue_()

    def drop(self):
        self.wait()
        self._held.pop(0)[0].abort()


def lose_reply(page, url, times=1):
    """The next request whose URL matches reaches the service, and its reply never reaches the page."""
    page.route(url, lambda route: route.fetch() and route.abort(), times=times)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab_to(page, target):
    """Presses Tab until `target` has the focus."""
    expect(target).to_be_visible()
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("(element) => element === document.activeElement"):
            return
    raise AssertionError(f"Tab never reaches {target}")


def assert_fits(page):
    """Nothing makes the page scroll sideways."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url


def assert_accessible(page):
    """axe-core finds nothing serious or critical."""
    if not page.evaluate("'axe' in window"):
        assert AXE.exists(), f"{AXE} is missing; ./dev test installs what the tests need"
        page.evaluate(AXE.read_text() + ";0")
    report = page.evaluate("axe.run({resultTypes: ['violations']}).then(({violations}) => violations)")
    grave = [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in report
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert grave == [], page.url
