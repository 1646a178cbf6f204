"""Measures a draw of a million entries beside a sale that everyone wins. Exit 1 if a target is missed."""

import argparse
import contextlib
import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from harness import Crowd, Shop, eventually, program, run_seckill
from harness.line import DrawSale, in_seconds

from ..contest import say
from ..load import send_crowd
from ..stage import Stage, cores, temporary_stage
from ..usage import peak_megabytes
from ..workloads import ALL_WIN

ENTRIES, UNITS = 1_000_000, 10_000
PURCHASE = "/voucher-order/seckill/"
BYSTANDERS_A_SECOND = 100
PATIENCE = 900


@dataclass(frozen=True)
class Figure:
    title: str
    value: float
    relation: Literal["≥", "≤", ""] = ""
    bound: float = 0

    @property
    def met(self) -> bool:
        return {"≥": self.value >= self.bound, "≤": self.value <= self.bound, "": True}[self.relation]

    def __str__(self) -> str:
        target = f"{self.relation} {self.bound:g}: {'met' if self.met else 'MISSED'}" if self.relation else ""
        return f"| {self.title} | {self.value:,.{0 if self.value >= 100 else 2}f} | {target} |"


class LineBench:
    def __init__(self, stage: Stage, scale: float, seconds: int) -> None:
        self.stage = stage
        self.buyers = math.ceil(ENTRIES * scale)
        self.units = math.ceil(UNITS * scale)
        self.seconds = seconds
        self.figures: list[Figure] = []

    def note(self, title: str, value: float, relation: Literal["≥", "≤", ""] = "", bound: float = 0) -> None:
        self.figures.append(Figure(title, value, relation, bound))
        say(f"{self.figures[-1]} load {os.getloadavg()[0]:.1f}")

    def run(self) -> None:
        self.stage.start(self.buyers)
        with self.new_shop() as shop:
            sale = shop.sale(self.buyers)
            stock = f"SELECT stock FROM tb_seckill_voucher WHERE voucher_id = {sale.id}"
            wins = self.take_crowd("Wins", shop, sale.id, lambda: shop.scalar(stock) == 0)
        with self.new_shop() as shop:
            draw = DrawSale(shop, self.units, drawTime=in_seconds(3000))
            stored = f"SELECT SUM(size) FROM seckill_line WHERE voucher_id = {draw.id}"
            entries = self.take_crowd(
                "Entries", shop, f"{draw.id}/entry", lambda: shop.scalar(stored) == self.buyers
            )
            self.note("Entries / wins, answered", entries[0] / wins[0], "≥", 0.8)
            self.note("Entries / wins, stored", entries[1] / wins[1], "≥", 0.8)
            self.draw(shop, draw)
            self.ask(shop, draw)
            self.check(shop, draw)

    @contextlib.contextmanager
    def new_shop(self) -> Iterator[Shop]:
        """One new process in every role."""
        with self.stage.migrated_shop("line", {"limit": {"backlog": max(100_000, 2 * self.buyers)}}) as shop:
            shop.serve()
            shop.sale(1).buy_when_available(1).stored()
            yield shop

    def take_crowd(
        self, what: str, shop: Shop, target: Any, stored: Callable[[], bool]
    ) -> tuple[float, float]:
        """Every buyer posts once. Returns how many a second were answered, and stored."""
        tally = send_crowd(
            shop.server.url + PURCHASE, [target], ALL_WIN, buyers=self.buyers, rate=0, seconds=PATIENCE
        )
        if tally.won != self.buyers:
            raise SystemExit(f"{what}: only {tally.won} of {self.buyers} got a yes; one got {tally.example}")
        eventually(stored, PATIENCE)
        rates = self.buyers / (tally.last_reply - tally.start), self.buyers / (time.monotonic() - tally.start)
        self.note(f"{what} answered a second", rates[0])
        self.note(f"{what} stored a second", rates[1])
        return rates

    def draw(self, shop: Shop, sale: DrawSale) -> None:
        other = shop.sale(self.buyers)
        buyers = range(1, self.buyers + 1)
        bystanders = shop.own(
            Crowd(
                [shop.server.port],
                other.id,
                buyers,
                "{:032}".format,
                rate=BYSTANDERS_A_SECOND,
                duration=PATIENCE,
            )
        )
        self.stage.redis.config_set("slowlog-log-slower-than", 2000, "slowlog-max-len", 100_000)
        self.stage.redis.slowlog_reset()
        draw_time = in_seconds(2)
        sale.edit(drawTime=draw_time).ok()
        eventually(lambda: sale.mysql_stock == 0, PATIENCE)
        took = time.time() - datetime.fromisoformat(draw_time).timestamp()
        answers = bystanders.stop().answers

        self.note(f"Seconds from drawTime until {self.units:,} orders are stored", took, "≤", 30)
        self.note("The service's peak memory so far, MB", peak_megabytes(shop.server.pid), "≤", 256)
        calls = self.stage.redis.slowlog_get(100_000)
        at_least: dict[str, Any] = {"duration": 2000, "command": ""}
        slowest = max(calls, key=lambda call: call["duration"], default=at_least)
        self.note("Redis's slowest call in the draw, ms (2 at least)", slowest["duration"] / 1000, "≤", 50)
        say(f"  {str(slowest['command'])[:160]}")
        self.note("Another sale meanwhile: wins", len(bystanders.wins), "≥", 1)
        self.note("Another sale meanwhile: other replies", len(answers) - len(bystanders.wins), "≤", 0)
        self.note(
            "Another sale meanwhile: slowest reply, ms",
            1000 * max(each.received - each.sent for each in answers),
        )

    def ask(self, shop: Shop, sale: DrawSale) -> None:
        sold_out = shop.sale(1)
        sold_out.buy_when_available(self.buyers + 1)
        turns = [
            (
                self.rate_of("POST", f"{shop.server.url}{PURCHASE}{sold_out.id}", "sold_out"),
                self.rate_of("GET", f"{shop.server.url}{PURCHASE}{sale.id}/entry", '"rank"'),
            )
            for _ in range(3)
        ]
        refusals, entries = (statistics.median(rates) for rates in zip(*turns, strict=True))
        self.note("Sold-out replies a second", refusals)
        self.note("Replies a second to asking for one's entry", entries)
        self.note("Asking / sold out", entries / refusals, "≥", 0.5)

    def rate_of(self, method: str, url: str, expected: str) -> float:
        command = [program("wrk"), "-t1", f"-c{ALL_WIN.connections}", f"-d{self.seconds}s"]
        command += [
            "-s",
            Path(__file__).with_name("asking.lua"),
            url,
            "--",
            method,
            str(self.buyers),
            expected,
        ]
        tally = json.loads(subprocess.check_output(command, text=True).splitlines()[-1])
        if tally["wrong"]:
            raise SystemExit(f"{tally['wrong']} replies to {method} {url} lack {expected}")
        return float(tally["right"] / tally["seconds"])

    def check(self, shop: Shop, sale: DrawSale) -> None:
        """The figures count only if the draw repeats, its last winner has a unit, and the audit is clean."""
        rows = sale.rows()
        started = time.monotonic()
        report = (
            run_seckill(
                "draw",
                "verify",
                sale.url,
                "--json",
                "--ticket",
                f"{rows[-1]['ticket']:016x}",
                timeout=PATIENCE,
            )
            .ok()
            .json
        )
        self.note("Seconds for `draw verify`", time.monotonic() - started)
        if (report["entries"], report["winners"], len(rows), report["ticket"]["wins"]) != (
            self.buyers,
            self.units,
            self.units,
            True,
        ):
            raise SystemExit(f"{len(rows)} orders, but the draw repeats as {report}")
        started = time.monotonic()
        shop.run("audit", sale.id, timeout=PATIENCE).ok()
        self.note("Seconds for `audit`", time.monotonic() - started)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench line", description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="times 1,000,000 entries and 10,000 units")
    parser.add_argument("--seconds", type=int, default=3, help="of each of the three rounds of asking")
    options = parser.parse_args()
    if not 0.001 <= options.scale <= 2 or options.seconds < 1:
        parser.error("--scale must be from 0.001 to 2, and --seconds at least 1")
    with temporary_stage() as stage:
        bench = LineBench(stage, options.scale, options.seconds)
        bench.run()
    print(f"{bench.buyers:,} entries, on {cores()} cores\n\n| Measure | Figure | Target |\n|---|--:|---|")
    print(*bench.figures, sep="\n")
    return 0 if all(figure.met for figure in bench.figures) else 1


if __name__ == "__main__":
    sys.exit(main())
