"""Times `seckill sale import` on a sheet, and on one of ten times the rows, beside a running service.

Exits with 1 if the stores do not hold what a sheet said. A missed target is reported, and is no error.
"""

import argparse
import contextlib
import statistics
import tempfile
import time
from pathlib import Path

from .contest import say
from .stage import Stage

_MOST_TIMES_AS_LONG = 12
_STOCK, _PRICE = 5, 1999


def _sheet(rows: int) -> str:
    """Shoes in ten sizes each."""
    lines = ["sku,title,price,stock,beginTime,endTime,campaign,maxQuantity,payWithin"]
    lines += [
        f"SHOE-{row},Shoe {row},{_PRICE / 100},{_STOCK},2025-01-01,2037-01-01,shoe-{row // 10},2,900"
        for row in range(rows)
    ]
    return "\n".join(lines) + "\n"


def _time_import(stage: Stage, rows: int) -> float:
    """Seconds until the command has ended, and so every sale is open."""
    stage.forget_sales()
    with contextlib.closing(stage.new_shop("import")) as shop:
        shop.run("migrate").ok()
        shop.serve()
        path = shop.folder / "sales.csv"
        path.write_text(_sheet(rows))
        began = time.monotonic()
        shop.run("sale", "import", path, timeout=900).ok()
        seconds = time.monotonic() - began

        in_redis = sum(int(stock) for stock in stage.redis.mget(stage.redis.keys("seckill:stock:*")))
        in_mysql = shop.scalar(
            "SELECT SUM(stock) FROM tb_seckill_voucher JOIN tb_voucher ON id = voucher_id"
            " WHERE pay_value = %s",
            _PRICE,
        )
        if not in_redis == in_mysql == rows * _STOCK:
            raise SystemExit(f"the sheet has {rows * _STOCK} units, Redis {in_redis} and MySQL {in_mysql}")
    say(f"{rows:7,} sales in {seconds:.2f} s")
    return seconds


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev bench import", description=__doc__)
    parser.add_argument("--rows", type=int, default=1000, help="of the smaller sheet (1000)")
    parser.add_argument("--rounds", type=int, default=3, help="of each sheet, in turns (3)")
    options = parser.parse_args(words)
    if not (1 <= options.rows <= 1000 and options.rounds >= 1):
        parser.error("--rows must be from 1 to 1000, and --rounds at least 1")

    seconds: dict[int, list[float]] = {options.rows: [], 10 * options.rows: []}
    # /tmp may be in memory, where an fsync is free.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder, Stage(Path(folder)) as stage:
        stage.start(sessions=0)
        for _ in range(options.rounds):
            for rows, times in seconds.items():
                times.append(_time_import(stage, rows))

    for rows, times in seconds.items():
        print(f"{rows:,} sales: {statistics.median(times):.2f} s ({min(times):.2f}–{max(times):.2f})")
    few, many = map(statistics.median, seconds.values())
    verdict = "met" if many / few <= _MOST_TIMES_AS_LONG else "**missed**"
    print(f"Ten times the sales take {many / few:.1f}× as long; wanted ≤ {_MOST_TIMES_AS_LONG}×: {verdict}")
    return 0
