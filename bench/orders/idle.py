"""What thousands of open sales cost while nobody buys in them."""

import statistics
import time
from dataclasses import replace

from harness import Sale, eventually

from ..checks import expect
from ..imports import sheet
from .findings import Target
from .lookups import stored_lookups
from .replay import Load
from .scene import Run, Scene, new_scene

_SALES = 3000
_FEW_COMMANDS = Target("≤", 500)
_WATCHED, _LONGEST_SETTLING = 12, 40  # Seconds; the keeper watches a new or active sale closely for a while.


def idle(run: Run) -> None:
    """3,000 open sales without a buyer: Redis's commands, lookups, and a first win"""
    sales = run.scaled(_SALES)
    add, title = run.findings.add_figure, f"{sales:,} idle sales"
    for _ in range(run.rounds):
        with new_scene(run) as scene:
            lookups = [
                replace(load, connections=1) for load in stored_lookups(scene, run.orders // 10, sales=1)
            ]
            time.sleep(_WATCHED)  # Both timings find the sale at rest.
            alone = [milliseconds(scene, load) for load in lookups]
            import_sales(scene, sales)
            add(
                f"{title}: Redis commands a second",
                commands_at_rest(scene, title, _FEW_COMMANDS),
                _FEW_COMMANDS,
            )
            for load, before in zip(lookups, alone, strict=True):
                ratio = milliseconds(scene, load) / before
                add(f"{title}: {load.title.lower()}, to its time with one sale", ratio, Target("≤", 2))

            dormant = Sale(scene.shop, scene.shop.scalar("SELECT MAX(voucher_id) FROM tb_seckill_voucher"))
            add(f"{title}: until the first win in one is stored, s", _first_win(dormant), Target("≤", 1.5))
            new = scene.shop.sale(1)
            add(f"{title}: until a new sale's first win is stored, s", _first_win(new), Target("≤", 1.5))


def milliseconds(scene: Scene, load: Load) -> float:
    """The mean time of a request, in the median of three short turns."""
    tallies = [scene.send(load, seconds=scene.run.seconds / 8)[0] for _ in range(3)]
    expect(f"{load.title}: `busy`", sum(tally.busy for tally in tallies), 0)
    return 1000 / statistics.median(tally.rate for tally in tallies)


def import_sales(scene: Scene, sales: int, *, in_a_campaign: int = 10) -> list[int]:
    """Each has five units and a wait list. Returns their ids."""
    shop, path = scene.shop, scene.shop.folder / "sales.csv"
    before = len(shop.redis.keys("seckill:stock:*"))
    path.write_text(sheet(sales, in_a_campaign))
    shop.run("sale", "import", path, timeout=900).ok()
    expect("sales in Redis", len(shop.redis.keys("seckill:stock:*")), before + sales)
    rows = shop.sql("SELECT voucher_id FROM seckill_sale WHERE sku LIKE 'SHOE-%' ORDER BY voucher_id")
    return [row["voucher_id"] for row in rows]


def commands_at_rest(scene: Scene, title: str, expected: Target) -> float:
    """A second. Those that scripts run are counted too."""
    run, service = scene.run, scene.shop.server.pid

    def commands_a_second(seconds: float) -> float:
        before = scene.shop.redis.info("stats")["total_commands_processed"]
        time.sleep(seconds)
        return float(scene.shop.redis.info("stats")["total_commands_processed"] - before) / seconds

    began = time.monotonic()
    while commands_a_second(1) > expected.bound and time.monotonic() < began + _LONGEST_SETTLING:
        pass
    run.findings.add_figure(f"{title}: waited for Redis to calm down, s", time.monotonic() - began)

    cpu, seconds = run.cpu_seconds(service), 4 * run.seconds
    rate = commands_a_second(seconds)
    used = run.cpu_since(cpu, service, load=0)
    for name in ("service", "redis", "mysql"):
        run.findings.add_figure(f"{title}: {name}, % of a core", 100 * used[name] / seconds)
    return rate


def _first_win(sale: Sale) -> float:
    """Seconds from the first try to buy until MySQL has the row."""
    began = time.monotonic()
    order = sale.buy_when_available(10**9 + sale.id)
    rows = eventually(sale.rows)
    seconds = time.monotonic() - began
    expect("the first win's row", [str(row["id"]) for row in rows], [order.id])
    return seconds
