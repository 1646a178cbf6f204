"""The buyer's page as a test sees it, and the demo behind it."""

import contextlib
import os
import re
import signal
from pathlib import Path

from playwright.sync_api import expect

from .browser import assert_accessible, assert_fits, button, wait_on
from .http import Client
from .line import in_seconds
from .up import Up
from .waiting import eventually

WITH_ZONE = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d GMT\+8"
NARROW = {"width": 320, "height": 640}
PURCHASE = re.compile(r"/voucher-order/seckill/\d+$")  # And a plain look at the order.
STATUS = "**/status"


class Demo(Up):
    def sale(self, stock=10, *, begins_in=-60, real=False, **fields):
        """Unless `real`, it is made one of the demo's own, since the page's logins buy in no other."""
        voucher = {"title": "Hot pot", "payValue": 8000, "actualValue": 10000, "stock": stock}
        window = {"beginTime": in_seconds(begins_in), "endTime": in_seconds(begins_in + 7200)}
        sale = self.admin.post("/voucher/seckill", voucher | window | fields).ok()
        if not real:
            self.sql(f"UPDATE seckill_sale SET demo = TRUE WHERE voucher_id = {sale}")
            eventually(lambda: self.admin.post(f"/admin/sales/{sale}/repair").ok())
        return sale

    def visit(self, visitor, sale, *, port=None, **options):
        """A new buyer opens the page of the sale."""
        tab = Tab(visitor.open(port or self.port, f"/demo/?sale={sale}", **({"viewport": NARROW} | options)))
        expect(tab.main).to_be_visible()
        return tab

    def edit(self, sale, **fields):
        eventually(lambda: self.admin.patch(f"/admin/sales/{sale}", fields).ok())

    def close_draw(self, sale):
        """The next second may have begun when the request arrives, so each try names a new one."""
        eventually(lambda: self.admin.patch(f"/admin/sales/{sale}", {"drawTime": in_seconds(1)}).ok())

    def rival(self, sale, route="", **body):
        """Another buyer buys, or with "/entry" enters. Returns the order's id, if there is one."""
        client = Client(self.port, self.http.post("/demo/sessions", {"count": 1}).ok()[0])

        def answered():
            reply = client.post(f"/voucher-order/seckill/{sale}{route}", body)
            assert reply.success, reply
            return reply.json

        return eventually(answered).get("orderId")

    def user_id(self, token):
        return eventually(lambda: Client(self.port, token).get("/user/me").ok())["id"]

    def cancel(self, order):
        eventually(lambda: self.admin.post(f"/admin/orders/{order}/cancel").ok())

    def orders(self, sale):
        """Once none is on its way to MySQL."""
        eventually(lambda: self.admin.get(f"/admin/sales/{sale}").ok()["queued"] == 0)
        return self.admin.get(f"/admin/sales/{sale}/orders").json["data"]

    def states(self, sale):
        return [order["state"] for order in self.orders(sale)]

    @contextlib.contextmanager
    def stopped(self, program):
        """SIGSTOP for the server of this name that works in the demo's folder."""

        def is_it(process):
            with contextlib.suppress(OSError):
                named = (process / "comm").read_text().strip() == program
                return named and (process / "cwd").readlink().is_relative_to(self.data)

        def the_only_one():
            """Once a minute RabbitMQ starts a second Erlang for a moment."""
            (process,) = filter(is_it, Path("/proc").glob("[0-9]*"))
            return int(process.name)

        pid = eventually(the_only_one, ignoring=(ValueError,))
        os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(pid, signal.SIGCONT)


class Tab:
    """`sent` lists its calls to the service, as "METHOD /path"."""

    def __init__(self, page):
        self.page = page
        self.status = page.get_by_role("status")
        self.alert = page.locator("[role=alert]:not(.buttons *)")
        self.question = page.locator(".buttons [role=alert]")
        self.stock = page.locator(".stock")
        self.main = page.locator(".buttons .main")
        self.sent = []
        self._open = set()
        # When the first route comes or the last one goes, Playwright loses track of the requests under way.
        page.route("**/never", lambda route: route.abort())
        page.on("request", self._note)
        page.on("requestfinished", lambda request: self._open.discard(request))
        page.on("requestfailed", lambda request: self._open.discard(request))

    def _note(self, request):
        if request.resource_type == "fetch":
            self.sent.append(f"{request.method} /{request.url.split('/', 3)[3]}")
            if "?wait=" not in request.url:
                self._open.add(request)

    @property
    def changes(self):
        return [call for call in self.sent if not call.startswith("GET") and "/demo/sessions" not in call]

    def press(self, *names):
        for name in names:
            button(self.page, name).click()

    def offers(self, name):
        expect(button(self.page, name)).to_be_enabled()

    def will_sign_in_as(self, up, subject):
        """A real buyer in place of a test login, as on a shop's own page."""
        logins = {"success": True, "data": [up.admin.post("/admin/sessions", {"subject": subject}).ok()]}
        self.page.route("**/demo/sessions", lambda route: route.fulfill(json=logins))

    def token(self):
        return self.page.evaluate("import('./login.js').then(async (m) => (await m.currentBuyer()).token)")

    def hide(self):
        """A headless browser shows all its tabs."""
        self.page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
        self.come_back()

    def come_back(self):
        """As on returning to the tab, which makes the page ask now and not in some seconds."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def comes_to_show(self, locator, text):
        """For changes that the page would take long to ask about by itself."""
        eventually(lambda: self.come_back() or expect(locator).to_contain_text(text, timeout=400) or True)

    def catch_up(self, up, sale):
        """Has the page read a status that is as the sale is now. The service keeps each for a second."""
        now = up.http.get(f"/voucher/seckill/{sale}").data or {}

        def is_current():
            with self.page.expect_response(STATUS) as asked:
                self.come_back()
            status = asked.value.json().get("data", {})
            return all(
                status.get(name) == now.get(name)
                for name in ("state", "stock", "maxQuantity", "requiredGroup")
            )

        eventually(is_current)

    def take_clock(self):
        """From now on the page's timers run only in `let_pass`."""
        self.page.clock.install()
        self.page.reload()
        expect(self.main).to_be_visible()
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 5)

    def let_pass(self, seconds, *, step=1, hanging=0, leaping=False):
        """After each step, waits for the replies, except to long polls and so many `hanging` requests.

        With `leaping`, a timer runs at most once in a step, which is quicker.
        """
        advance = self.page.clock.fast_forward if leaping else self.page.clock.run_for
        for _ in range(round(seconds / step)):
            advance(round(step * 1000))
            wait_on(self.page, lambda: len(self._open) <= hanging)

    def tap(self, name):
        """Returns a function that taps the same spot again, whatever is there by then."""
        target = button(self.page, name)
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        target.click()
        return lambda: self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def assert_sound(self):
        """It is accessible, and nothing is cut off."""
        expect(self.page.locator(".settling")).to_have_count(0)
        assert_fits(self.page)
        clipped = """() => [...document.querySelectorAll('.ticket :is(button, .badge, p, code, select)')]
            .filter((each) => each.checkVisibility() && (each.scrollWidth > each.clientWidth + 1 ||
                each.getBoundingClientRect().right > each.closest('.ticket').getBoundingClientRect().right))
            .map((each) => each.outerHTML)"""
        assert self.page.evaluate(clipped) == []
        assert_accessible(self.page)
