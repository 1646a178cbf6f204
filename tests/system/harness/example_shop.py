"""The example shop, started by the command that docs/shop.md prints, and its customers."""

import contextlib
import os
import shlex
import signal
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

import pytest

from .http import Client
from .manual import blocks
from .process import Process, free_port
from .seckill import BINARY, ROOT
from .up import Up
from .waiting import eventually


class ExampleShop(Process):
    def __init__(self, folder, currency="JPY", env=None):
        self.data = folder / "shop data"
        self.port, self.seckill_port = free_port(), free_port()
        self.url, self.seckill_url = (f"http://127.0.0.1:{port}" for port in (self.port, self.seckill_port))
        command = shlex.split(blocks("shop.md", "Try the example")[0])
        command += ["--dir", self.data, "--port", self.port, "--seckill-port", self.seckill_port]
        command += ["--currency", currency]
        env = {"XDG_STATE_HOME": folder / "state"} | (env or {})
        super().__init__([*command, "--seckill", BINARY], folder / "shop.log", cwd=ROOT, env=env)
        self._earlier = 0

    def start(self, *, wait=True):
        self._earlier = len(self.log)
        return super().start(wait=wait)

    def answers(self):
        return f"The shop is open at {self.url}" in self.log[self._earlier :]

    @property
    def sale(self):
        return Client(self.port).get("/offer").json["sale"]

    def sql(self, statement):
        return Up(self.data, data="seckill").sql(statement)

    @contextlib.contextmanager
    def stopped(self, store):
        """Freezes what `seckill up` runs in the folder of that name: mariadb, redis or rabbitmq."""
        pids = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            with contextlib.suppress(OSError):
                if link.readlink().is_relative_to(self.data / "seckill" / store):
                    pids.append(int(link.parent.name))
        assert pids, store
        try:
            for pid in pids:
                os.kill(pid, signal.SIGSTOP)
            yield
        finally:
            for pid in pids:
                os.kill(pid, signal.SIGCONT)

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

    def ledger(self):
        return Client(self.port).get("/provider/ledger").json

    def strays(self, state="due"):
        return {
            each["paymentId"]: each for each in self.admin.get(f"/admin/stray-payments?state={state}").ok()
        }

    def assert_the_books_balance(self):
        """All money that the provider holds is in the takings, or in a stray payment that is due."""

        def balanced():
            booked = [entry for entry in self.ledger() if entry["booked"]]
            held = sum(each["amount"] if each["kind"] == "charge" else -each["amount"] for each in booked)
            takings = self.admin.get("/admin/takings").ok()["netValue"]
            assert held == takings + sum(stray["amount"] for stray in self.strays().values())
            return True

        eventually(balanced)


class Winner:
    """A customer with a stored order. The provider reports their payment only when the test says so."""

    def __init__(self, example, name, sale=None, quantity=1):
        self._example = example
        self.name = name
        token = f"Bearer {example.sign_in(name).json['token']}"
        self.at_shop, self.at_seckill = Client(example.port, token), Client(example.seckill_port, token)
        path = f"/voucher-order/seckill/{sale or example.sale}"
        self.order_id = eventually(
            lambda: self.at_seckill.post(path, {"quantity": quantity}).json.get("orderId")
        )
        eventually(lambda: self.at_seckill.get(f"/voucher-order/{self.order_id}").state == "unpaid")

    @property
    def order(self):
        return self._example.admin.get(f"/admin/orders/{self.order_id}").ok()

    @property
    def receipt(self):
        return self.at_shop.get("/receipts").json[0]

    def change(self, verb, json=None, **options):
        """By staff, without the shop."""
        return self._example.admin.post(f"/admin/orders/{self.order_id}/{verb}", json, **options)

    def pay(self, *, by_hand=True):
        pay_at = self.at_shop.post(f"/orders/{self.order_id}/checkout").json["payAt"]
        assert self.at_shop.post(pay_at + "?by-hand" * by_hand).status == 200
        self.payment_id = pay_at.split("/")[-2]
        return self

    def entries(self, kind):
        ledger = self._example.ledger()
        return [each for each in ledger if (each["order_id"], each["kind"]) == (self.order_id, kind)]

    def report(self, kind, position=-1):
        """Waits for an entry of that kind, by default the latest, and lets the provider report it twice."""
        number = eventually(lambda: self.entries(kind)[position:])[0]["number"]
        for _ in range(2):
            reply = self.at_shop.post(f"/provider/ledger/{number}/report")
            assert reply.status == 200, reply
        return self

    def refund_at_the_provider(self):
        assert self.at_shop.post(f"/provider/payments/{self.payment_id}/refund").status == 200
        return self


def open_concert(example):
    times = {"beginTime": "2020-01-01T00:00:00Z", "endTime": (datetime.now(UTC) + timedelta(1)).isoformat()}
    concert = {"title": "Concert", "payValue": 19800, "actualValue": 19800, "stock": 5, "maxQuantity": 4}
    return example.admin.post("/voucher/seckill", concert | times).ok()


@contextlib.contextmanager
def running_example(folder, **options):
    """It must end cleanly, and take its seckill with it."""
    with ExampleShop(folder, **options) as example:
        yield example
        assert example.stop() == 0, example.log
        assert "Traceback" not in example.log
        with pytest.raises(ConnectionRefusedError):
            example.admin.get("/healthz")
