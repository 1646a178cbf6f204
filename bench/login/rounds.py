"""The rounds of `./dev bench login`. Each has a new process and empty stores, and is checked against them."""

import base64
import contextlib
import json
import secrets
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from standardwebhooks import Webhook

from harness import Sale, Shop, program
from harness.website import Website

from ..checks import WrongOutcome, expect
from ..stage import Stage

PASSES = 10
"""How often each buyer comes in the repeated rush."""

_PATIENCE = 120  # Seconds that a crowd, and then its orders, may take.
_FIRST_HASHED_BUYER = 2**62


@dataclass(frozen=True)
class Crowd:
    """Moments are on the clock of `time.monotonic()`."""

    start: float
    end: float
    replies: dict[str, int]

    @property
    def rate(self) -> float:
        return sum(self.replies.values()) / (self.end - self.start)


def rush(stage: Stage, headers: Path, login: dict[str, str]) -> tuple[float, float]:
    """Replies a second when the process has seen none of the headers, and then when it has seen all.

    There is one unit for every 100 buyers. `login` is the [login] section, and empty for sessions.
    """
    buyers = len(headers.read_text().splitlines())
    units = max(1, buyers // 100)
    with _serving(stage, login=login) as shop:
        rates = []
        for passes in (1, PASSES):
            sale = shop.sale(units)
            crowd = _send(sale, headers, passes)
            expected = {
                "won": units,
                "duplicate": units * (passes - 1),
                "sold_out": (buyers - units) * passes,
            }
            expect("replies", crowd.replies, {kind: count for kind, count in expected.items() if count})
            _wait_for_orders(sale)
            orders = _checked_orders(sale, units)
            named = sum(order["user_id"] >= _FIRST_HASHED_BUYER for order in orders)
            expect("orders of the provider's subjects", named, units if login else 0)
            rates.append(crowd.rate)
    return rates[0], rates[1]


def all_win(stage: Stage, headers: Path) -> float:
    """Orders a second, until the last is in MySQL."""
    buyers = len(headers.read_text().splitlines())
    with _serving(stage) as shop:
        sale = shop.sale(buyers)
        crowd = _send(sale, headers)
        expect("replies", crowd.replies, {"won": buyers})
        stored = _wait_for_orders(sale)
        _checked_orders(sale, buyers)
    return buyers / (stored - crowd.start)


def all_win_with_webhook(stage: Stage, headers: Path) -> tuple[float, float]:
    """Orders a second until the last is in MySQL, and until the endpoint has heard of the last."""
    buyers = len(headers.read_text().splitlines())
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    # The endpoint only keeps what it gets. Checking that during the round would take the servers' cores.
    with contextlib.closing(Website(lambda _: (200, {}, b""))) as endpoint:
        webhooks = f'[{{name = "bench", url = "{endpoint.url}", secret = "{secret}"}}]'
        with _serving(stage, env={"SECKILL_WEBHOOKS": webhooks}) as shop:
            sale = shop.sale(buyers)
            crowd = _send(sale, headers)
            expect("replies", crowd.replies, {"won": buyers})
            stored = _wait_for_orders(sale)
            _wait("the webhook", lambda: shop.admin.get("/admin/webhooks").ok()[0]["lag"] == 0)
            orders = _checked_orders(sale, buyers)

    webhook = Webhook(secret)
    events = [
        event for visit in endpoint.visits for event in webhook.verify(visit.body, visit.headers)["data"]
    ]
    sequences = [event["sequence"] for event in events]
    expect("events once each and in order", sequences == sorted(set(sequences)), True)
    told = {int(event["orderId"]) for event in events if event["voucherId"] == sale.id}
    expect("orders that only MySQL or the endpoint has", len(told ^ {order["id"] for order in orders}), 0)
    return buyers / (stored - crowd.start), buyers / (endpoint.visits[-1].time - crowd.start)


@contextlib.contextmanager
def _serving(
    stage: Stage, *, login: dict[str, str] | None = None, env: dict[str, str] | None = None
) -> Iterator[Shop]:
    with stage.migrated_shop("login", {"login": login or {}}) as shop:
        shop.serve(env=env)
        shop.sale(1).buy_when_available(1).stored()  # Every role has connected.
        yield shop


def _send(sale: Sale, headers: Path, passes: int = 1) -> Crowd:
    url = f"{sale.shop.server.url}/voucher-order/seckill/{sale.id}"
    script = Path(__file__).with_name("headers.lua")
    command = [
        program("wrk"),
        "-t1",
        "-c256",
        f"-d{_PATIENCE}s",
        "-s",
        script,
        url,
        "--",
        headers,
        str(passes),
    ]
    output = subprocess.check_output(command, text=True)
    last_line = output.splitlines()[-1]
    if not last_line.startswith("{"):
        raise WrongOutcome(f"some requests got no reply in {_PATIENCE} s:\n{output}")
    return Crowd(**json.loads(last_line))


def _wait_for_orders(sale: Sale) -> float:
    """The moment at which MySQL's stock, which falls with each stored order, is gone."""
    query = "SELECT stock FROM tb_seckill_voucher WHERE voucher_id = %s"
    _wait("MySQL", lambda: sale.shop.scalar(query, sale.id) == 0)
    return time.monotonic()


def _wait(what: str, is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not is_done():
        if time.monotonic() > deadline:
            raise WrongOutcome(f"{what} did not catch up in {_PATIENCE} s")
        time.sleep(0.02)


def _checked_orders(sale: Sale, units: int) -> list[dict[str, Any]]:
    """The sale's rows, once MySQL and Redis agree that each unit went to another buyer."""
    shop = sale.shop
    orders: list[dict[str, Any]] = shop.sql(
        "SELECT id, user_id FROM tb_voucher_order WHERE voucher_id = %s", sale.id
    )
    expect("orders and buyers", (len(orders), len({order["user_id"] for order in orders})), (units, units))
    expect("holders in Redis", shop.redis.scard(f"seckill:order:{sale.id}"), units)
    if (audit := shop.run("audit", sale.id, timeout=600)).status:
        raise WrongOutcome(f"audit: {audit!r}")
    return orders
