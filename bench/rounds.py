"""One contestant faces one crowd."""

import contextlib
import time
from dataclasses import dataclass

from .checks import find_faults
from .contestants import Contestant, NginxContestant, Seckill, Stall
from .load import send_crowd
from .stage import SESSION_MINUTES
from .usage import cpu_seconds, peak_megabytes
from .workloads import Workload

_STALLED = 30  # Seconds without a new row, after which the checks say what is missing.


@dataclass(frozen=True)
class Round:
    workload: str
    contestant: str
    workers: int | None
    requests: int
    capped: bool
    """Time ran out before the whole crowd was sent."""
    won: int
    sold_out: int
    replies_per_second: float
    orders_per_second: float
    """Until the last was in MySQL; for nginx + Lua, which stores none, until the last was accepted."""
    p50_ms: float | None
    p99_ms: float | None
    cpu_us: dict[str, float]
    """For each request, by process."""
    peak_megabytes: float | None
    faults: list[str]
    """A round with any does not count."""

    @property
    def cost_us(self) -> float:
        """The CPU time of a request in all servers together."""
        return sum(self.cpu_us.values()) - self.cpu_us["wrk"]


def play(contestant: Contestant, workload: Workload, *, seconds: float, rate: float = 0) -> Round:
    stage = contestant.stage
    buyers = workload.crowds[contestant.name]
    units = workload.units(buyers)
    stage.forget_sales()
    with (
        contextlib.nullcontext() if workload.durable else stage.unsynced(),
        contestant.open(workload, units) as stall,
    ):
        if workload.aged_sessions:
            stage.log_in(buyers, minutes=SESSION_MINUTES // 2)
        processes = {"service": stall.pid} | stage.processes
        before = cpu_seconds(processes)
        tally = send_crowd(stall.url, stall.sales, workload, buyers=buyers, rate=rate, seconds=seconds)
        last_order = (
            _wait_for_rows(stall, left=units * workload.sales - tally.won * workload.quantity)
            or tally.last_reply
        )
        cpu = {name: after - before[name] for name, after in cpu_seconds(processes).items()}
        cpu["wrk"] = tally.cpu_seconds
        return Round(
            workload=workload.name,
            contestant=contestant.name,
            workers=contestant.workers if isinstance(contestant, NginxContestant) else None,
            requests=tally.sent,
            capped=tally.sent < buyers,
            won=tally.won,
            sold_out=tally.sold_out,
            replies_per_second=tally.answered / (tally.last_reply - tally.start),
            orders_per_second=tally.won / (last_order - tally.start),
            p50_ms=tally.percentile(0.5),
            p99_ms=tally.percentile(0.99),
            cpu_us={name: used * 1e6 / max(1, tally.sent) for name, used in cpu.items()},
            peak_megabytes=peak_megabytes(stall.pid) if isinstance(contestant, Seckill) else None,
            faults=find_faults(stage, stall, tally, units, workload.quantity),
        )


def _wait_for_rows(stall: Stall, *, left: int) -> float | None:
    """The moment at which MySQL's stock, which falls with each stored order, is down to `left`."""
    if not stall.shop:
        return None
    query = f"SELECT SUM(stock) AS stock FROM tb_seckill_voucher WHERE voucher_id >= {min(stall.sales)}"
    with stall.shop.mariadb.connect(stall.shop.database) as connection, connection.cursor() as cursor:
        last_stock, changed = None, time.monotonic()
        while time.monotonic() < changed + _STALLED:
            cursor.execute(query)
            if (stock := cursor.fetchone()["stock"]) <= left:
                break
            if stock != last_stock:
                last_stock, changed = stock, time.monotonic()
            time.sleep(0.02)
    return time.monotonic()
