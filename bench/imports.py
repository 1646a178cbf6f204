"""Times `seckill sale import` on a sheet, and on one of ten times the rows, beside a running service.

Exits with 1 if the stores do not hold what a sheet said. A missed target is reported, and is no error.
"""

import argparse
import statistics
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from harness import Sale

from .contest import say
from .report import figure_text, table
from .results import Figure
from .stage import Stage, temporary_stage

_MOST_TIMES_AS_LONG = 12
_STOCK, _PRICE = 5, 1999
_BUYERS = 20_000


def sheet(rows: int, sizes: int = 10) -> str:
    """Shoes in so many sizes each."""
    lines = ["sku,title,price,stock,beginTime,endTime,campaign,maxQuantity,payWithin,waitList"]
    lines += [
        f"SHOE-{row},Shoe {row},{_PRICE / 100},{_STOCK},2025-01-01,2037-01-01,shoe-{row // sizes},2,900,true"
        for row in range(rows)
    ]
    return "\n".join(lines) + "\n"


def _longest_wait_of_an_order(sale: Sale, importing: Future[Any]) -> float:
    """One buyer after another wins, until the import has ended. Returns the most seconds until a row."""
    longest = 0.0
    for buyer in range(2, _BUYERS):
        began = time.monotonic()
        sale.buy(buyer).stored()
        longest = max(longest, time.monotonic() - began)
        if wait([importing], timeout=0.05).done:
            break
    return longest


def _time_import(stage: Stage, rows: int) -> tuple[float, float]:
    """Seconds until the command has ended, and so every sale is open; and the longest wait of an order."""
    with stage.migrated_shop("import") as shop, ThreadPoolExecutor() as threads:
        shop.serve()
        other = shop.sale(_BUYERS)
        other.buy_when_available(1).stored()
        path = shop.folder / "sales.csv"
        path.write_text(sheet(rows))

        def timed_import() -> float:
            began = time.monotonic()
            shop.run("sale", "import", path, timeout=900).ok()
            return time.monotonic() - began

        importing = threads.submit(timed_import)
        waited = _longest_wait_of_an_order(other, importing)
        seconds = importing.result()

        in_redis = sum(int(stock) for stock in stage.redis.mget(stage.redis.keys("seckill:stock:{*")))
        in_mysql = shop.scalar(
            "SELECT SUM(stock) FROM tb_seckill_voucher JOIN tb_voucher ON id = voucher_id"
            " WHERE pay_value = %s",
            _PRICE,
        )
        if not in_redis == in_mysql == rows * _STOCK:
            raise SystemExit(f"the sheet has {rows * _STOCK} units, Redis {in_redis} and MySQL {in_mysql}")
    say(f"{rows:7,} sales in {seconds:.2f} s; an order took at most {1000 * waited:.0f} ms")
    return seconds, waited


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench import", description=__doc__)
    parser.add_argument("--rows", type=int, default=1000, help="of the smaller sheet (1000)")
    parser.add_argument("--rounds", type=int, default=3, help="of each sheet, in turns (3)")
    options = parser.parse_args(words)
    if not (1 <= options.rows <= 1000 and options.rounds >= 1):
        parser.error("--rows must be from 1 to 1000, and --rounds at least 1")

    seconds: dict[int, list[float]] = {options.rows: [], 10 * options.rows: []}
    waits: dict[int, list[float]] = {rows: [] for rows in seconds}
    with temporary_stage() as stage:
        stage.start(sessions=0)
        for _ in range(options.rounds):
            for rows, times in seconds.items():
                took, waited = _time_import(stage, rows)
                times.append(took)
                waits[rows].append(1000 * waited)

    few, many = map(statistics.median, seconds.values())
    verdict = "met" if many / few <= _MOST_TIMES_AS_LONG else "**missed**"
    lines = [[f"{rows:,} sales, s", figure_text(Figure.of(times)), "", ""] for rows, times in seconds.items()]
    lines += [
        [f"The slowest order beside {rows:,} sales, ms", figure_text(Figure.of(times)), "", ""]
        for rows, times in waits.items()
    ]
    lines.append(["Ten times the sales, time", f"{many / few:.1f}×", f"≤ {_MOST_TIMES_AS_LONG}×", verdict])
    print(table(["Import", "Measured", "Wanted", ""], lines))
    return 0
