"""What parked long polls cost, and how soon they hear."""

import statistics
import time
from functools import partial

from harness import Client
from harness.seckill import Serve
from harness.wire import wires

from ..checks import expect
from . import requests
from .findings import Target
from .scene import PAID, RuledSale, Run, new_scene, settle

_POLLS, _PAYMENTS, _WATCHED_SECONDS = 15_000, 300, 8


def parked(run: Run) -> None:
    """15,000 long polls on one gateway, whose orders are paid one by one through another"""
    count, add = run.scaled(_POLLS), run.findings.add_figure
    for _ in range(run.rounds):
        with new_scene(run) as scene:
            sale = RuledSale(scene.shop, count)
            winners = scene.sell(sale, count)
            sale.await_stock(0)
            gateway = scene.shop.serve("gateway")
            before = gateway.resident_megabytes
            with wires(gateway.port, count) as connections:
                for at, (wire, (buyer, order)) in enumerate(zip(connections, winners, strict=True)):
                    plain = requests.poll_by_id(buyer, order)
                    wire.send(plain._replace(path=f"{plain.path}?wait=55&state=unpaid").encode())
                    if at % 500 == 499 or at == count - 1:
                        settle("parked polls", partial(_open_polls, gateway), at + 1)
                time.sleep(1)
                add(
                    "A parked poll, KB", (gateway.resident_megabytes - before) * 1024 / count, Target("≤", 10)
                )

                cpu = run.cpu_seconds(gateway.pid)
                time.sleep(_WATCHED_SECONDS)
                used = run.cpu_since(cpu, gateway.pid, load=0)["service"]
                add(
                    f"Their gateway with {count:,}, % of a core",
                    100 * used / _WATCHED_SECONDS,
                    Target("≤", 3),
                )

                delays = []
                for wire, (_, order) in zip(connections[:_PAYMENTS], winners, strict=False):
                    payment, asked = requests.pay(order), time.monotonic()
                    Client(scene.shop.server.port, payment.authorization).post(
                        payment.path, body=payment.body
                    ).ok()
                    told = wire.reply().ok()
                    delays.append(time.monotonic() - asked)
                    expect("what a poll was told", (told["orderId"], told["state"]), (order, "paid"))
                p99 = statistics.quantiles(delays, n=100)[-1]
                add("From sending a payment until its poll is told, p99 in ms", 1000 * p99, Target("≤", 200))
                expect("paid rows", sale.count_rows(f"status = {PAID}"), len(delays))
                expect("polls that still wait", _open_polls(gateway), count - len(delays))


def _open_polls(gateway: Serve) -> int:
    return int(gateway.metrics()["seckill_long_polls"])
