"""The example shop, started by the command that docs/shop.md prints, and used in Chromium."""

import json
import re
import shlex
import time
import tomllib
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from standardwebhooks import Webhook

from harness import BINARY, ROOT, Client, Process, eventually, free_port, program
from harness.manual import blocks

expect.set_options(timeout=30_000)


class ExampleShop(Process):
    def __init__(self, folder):
        self.data = folder / "shop data"
        self.port, self.seckill_port = free_port(), free_port()
        self.url, self.seckill_url = (f"http://127.0.0.1:{port}" for port in (self.port, self.seckill_port))
        command = shlex.split(blocks("shop.md", "Try the example")[0])
        command += ["--dir", self.data, "--port", self.port, "--seckill-port", self.seckill_port]
        env = {"XDG_STATE_HOME": folder / "state"}
        super().__init__([*command, "--seckill", BINARY], folder / "shop.log", cwd=ROOT, env=env)

    def answers(self):
        return f"The shop is open at {self.url}" in self.log

    def settings(self, file):
        return tomllib.loads((self.data / file).read_text())

    @property
    def admin(self):
        return Client(self.seckill_port, f"Bearer {self.settings('seckill/seckill.toml')['admin']['token']}")

    def sign_in(self, name, password="a password"):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return Client(self.port).post(
            "/login", body=urlencode({"name": name, "password": password}), headers=form
        )

    def winner(self, name):
        """A customer's client of the shop, and the id of the stored order that they have just won."""
        token = f"Bearer {self.sign_in(name).json['token']}"
        at_shop, at_seckill = Client(self.port, token), Client(self.seckill_port, token)
        sale = at_shop.get("/offer").json["sale"]
        order = eventually(lambda: at_seckill.post(f"/voucher-order/seckill/{sale}").json.get("orderId"))
        eventually(lambda: at_seckill.get(f"/voucher-order/{order}").state == "unpaid")
        return at_shop, order


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    with ExampleShop(tmp_path_factory.mktemp("example")) as example:
        yield example
        assert example.stop() == 0, example.log
        assert "Traceback" not in example.log
        with pytest.raises(ConnectionRefusedError):
            example.admin.get("/healthz")


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        errors = []
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
        assert errors == []


def test_a_customer_buys_across_origins_pays_and_gets_a_code_by_webhook(example, page):
    name = "<b>安</b> & Ann"
    page.goto(example.url)
    expect(page.get_by_role("heading", name="Hot pot for two")).to_be_visible()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill("open sesame")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text(f"Hello, {name}.")).to_be_visible()

    with page.expect_response(lambda reply: reply.request.method == "POST") as purchase:
        page.get_by_role("button", name="Buy").click()
    assert purchase.value.url.startswith(f"{example.seckill_url}/voucher-order/seckill/")
    assert purchase.value.header_value("Access-Control-Allow-Origin") == example.url
    expect(page.get_by_role("status")).to_contain_text("is unpaid. Pay by")
    order = re.search(r"Order (\d+)", page.get_by_role("status").inner_text())[1]

    page.get_by_role("button", name="Pay").click()
    expect(page.get_by_role("status")).to_have_text(f"Order {order} is paid.")
    expect(page.get_by_role("listitem")).to_have_text(re.compile(r"¥80.00 paid, code [0-9A-F]{10}"))
    stored = example.admin.get(f"/admin/orders/{order}").ok()
    assert (stored["state"], stored["history"][-1]["by"]) == ("paid", "shop")

    # The shop takes no part in this refund, so only the webhook can tell it.
    example.admin.post(f"/admin/orders/{order}/refund").ok()
    expect(page.get_by_role("listitem")).to_have_text("¥80.00 refunded")
    expect(page.get_by_role("button", name="Buy")).to_be_visible()
    assert example.admin.get(f"/admin/sales/{stored['voucherId']}/audit").ok()["balanced"]

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_an_order_is_charged_once_only_to_its_buyer_and_refunded_if_it_has_ended(example):
    (bob, bobs_order), (eve, eves_order) = example.winner("bob"), example.winner("eve")
    assert example.sign_in("bob", "another password").status == 401
    assert example.sign_in(" ").status == 400
    assert Client(example.port).post(f"/orders/{bobs_order}/pay").status == 401
    assert eve.post(f"/orders/{bobs_order}/pay").status == 409
    assert eve.get("/receipts").json == []

    assert [bob.post(f"/orders/{bobs_order}/pay").status for _ in range(2)] == [200, 200]
    assert [(each["orderId"], each["refunded"]) for each in bob.get("/receipts").json] == [(bobs_order, 0)]

    example.admin.post(f"/admin/orders/{eves_order}/cancel").ok()
    assert "refunded" in eve.post(f"/orders/{eves_order}/pay").json["error"]
    assert eve.get("/receipts").json == [{"orderId": eves_order, "amount": 8000, "refunded": 1, "code": None}]


def test_the_receiver_takes_only_signed_deliveries_and_acts_on_each_event_once(example):
    customer, order = example.winner("carol")
    assert customer.post(f"/orders/{order}/pay").status == 200
    code = eventually(lambda: customer.get("/receipts").json[0]["code"])

    def deliver(secret, sequence):
        body = json.dumps({"data": [{"sequence": sequence, "orderId": order, "state": "refunded"}]})
        now = int(time.time())
        signature = Webhook(secret).sign("test", datetime.fromtimestamp(now, UTC), body)
        headers = {"webhook-id": "test", "webhook-timestamp": str(now), "webhook-signature": signature}
        status = Client(example.port).post("/hooks/seckill", body=body, headers=headers).status
        return status, customer.get("/receipts").json[0]["code"]

    secret = example.settings("connection.toml")["webhooks"][0]["secret"]
    handled, new = 1, 1_000_000
    assert deliver(b"another secret", new) == (401, code)
    assert deliver(secret, handled) == (200, code)
    assert deliver(secret, new) == (200, None)


def test_the_manual_shows_the_settings_that_the_example_writes(example):
    written = (example.data / "connection.toml").read_text().replace(f":{example.port}", ":3000")
    without_secrets = re.sub(r'\b(token = "|secret = "whsec_)[^"]+', r"\1...", written)
    assert without_secrets == blocks("shop.md", "What seckill is told", "toml")[0]
