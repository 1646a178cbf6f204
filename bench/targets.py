"""What seckill aims for, as ratios within one run."""

import statistics
from dataclasses import dataclass
from typing import Literal

from .results import Results
from .workloads import (
    ALL_WIN,
    ALL_WIN_BANS,
    ALL_WIN_DEBIAN,
    ALL_WIN_RULES,
    ALL_WIN_TENFOLD,
    ALL_WIN_TERMS,
    ALL_WIN_UNLOGGED,
    BASELINE,
    FLOOR,
    NGINX,
    RUSH,
    RUSH_BANS,
    RUSH_DEBIAN,
    RUSH_RULES,
    RUSH_TENTH,
    RUSH_TERMS,
    SECKILL,
    SINGLE,
    SINGLE_BANS,
    SINGLE_WIN,
    SINGLE_WIN_DEBIAN,
    SPREAD,
    SPRING,
    STEADY,
    STEADY_WIN,
    Workload,
)

_REPLIES, _ORDERS, _MEMORY = "replies_per_second", "orders_per_second", "peak_megabytes"


@dataclass(frozen=True)
class Target:
    title: str
    workload: Workload
    measure: str
    against: tuple[Workload, str] | None
    """None for memory, which is no ratio: it is our highest figure, in MB."""
    relation: Literal["≥", "≤"]
    bound: float

    def value(self, results: Results) -> float | None:
        """None if the run did not measure it."""
        ours = results.figure(self.workload.name, SECKILL, self.measure)
        if not ours or not self.against:
            return ours.high if ours else None
        workload, contestant = self.against
        if contestant == BASELINE:
            # Two builds differ by less than the machine drifts, so each round is held to its neighbour.
            ratios = results.ratios(workload.name, SECKILL, BASELINE, self.measure)
            return statistics.median(ratios) if ratios else None
        theirs = results.figure(workload.name, contestant, self.measure)
        return ours.median / theirs.median if theirs else None

    def is_met_by(self, value: float) -> bool:
        return value >= self.bound if self.relation == "≥" else value <= self.bound


TARGETS = (
    Target("Rush, replies/s, to nginx + Lua", RUSH, _REPLIES, (RUSH, NGINX), "≥", 3),
    Target("Rush, replies/s, to Spring", RUSH, _REPLIES, (RUSH, SPRING), "≥", 10),
    Target("Rush, replies/s, to the floor", RUSH, _REPLIES, (RUSH, FLOOR), "≥", 0.8),
    Target("All win, stored/s, to what nginx + Lua accepts", ALL_WIN, _ORDERS, (ALL_WIN, NGINX), "≥", 2),
    Target("All win, stored/s, to what Spring stores", ALL_WIN, _ORDERS, (ALL_WIN, SPRING), "≥", 20),
    Target("Spread, stored/s, to one sale", SPREAD, _ORDERS, (ALL_WIN, SECKILL), "≥", 0.5),
    Target("Spread, stored/s, to what nginx + Lua accepts", SPREAD, _ORDERS, (SPREAD, NGINX), "≥", 1),
    Target("Every rule, rush, replies/s, to a plain sale", RUSH_RULES, _REPLIES, (RUSH, SECKILL), "≥", 0.8),
    Target("Every rule, stored/s, to a plain sale", ALL_WIN_RULES, _ORDERS, (ALL_WIN, SECKILL), "≥", 0.8),
    Target("Campaign terms, rush, to none", RUSH_TERMS, _REPLIES, (RUSH_RULES, SECKILL), "≥", 0.85),
    Target("Campaign terms, stored/s, to none", ALL_WIN_TERMS, _ORDERS, (ALL_WIN_RULES, SECKILL), "≥", 0.85),
    Target("100,000 bans, rush, to none", RUSH_BANS, _REPLIES, (RUSH, SECKILL), "≥", 0.97),
    Target("100,000 bans, stored/s, to none", ALL_WIN_BANS, _ORDERS, (ALL_WIN, SECKILL), "≥", 0.97),
    Target("100,000 bans, one connection, p50, to none", SINGLE_BANS, "p50_ms", (SINGLE, SECKILL), "≤", 1.03),
    Target(
        "A line for each win, stored/s, to none", ALL_WIN, _ORDERS, (ALL_WIN_UNLOGGED, SECKILL), "≥", 0.95
    ),
    Target("Steady, sold out, p99, to nginx + Lua", STEADY, "p99_ms", (STEADY, NGINX), "≤", 1),
    Target("Steady, all win, p99, to nginx + Lua", STEADY_WIN, "p99_ms", (STEADY_WIN, NGINX), "≤", 1),
    Target("One connection, sold out, p50, to nginx + Lua", SINGLE, "p50_ms", (SINGLE, NGINX), "≤", 1.2),
    Target(
        "One connection, all win, p50, to nginx + Lua", SINGLE_WIN, "p50_ms", (SINGLE_WIN, NGINX), "≤", 1.2
    ),
    Target("Ten times the buyers, CPU a request", RUSH, "cost_us", (RUSH_TENTH, SECKILL), "≤", 1.25),
    Target("Ten times the orders, CPU a request", ALL_WIN_TENFOLD, "cost_us", (ALL_WIN, SECKILL), "≤", 1.25),
    Target("Debian's Redis, rush, to a durable one", RUSH_DEBIAN, _REPLIES, (RUSH, SECKILL), "≥", 0.9),
    Target(
        "Debian's Redis, all win, to a durable one", ALL_WIN_DEBIAN, _ORDERS, (ALL_WIN, SECKILL), "≥", 0.6
    ),
    Target(
        "Debian's Redis, a lone winner's p50, to a durable one",
        SINGLE_WIN_DEBIAN,
        "p50_ms",
        (SINGLE_WIN, SECKILL),
        "≤",
        30,
    ),
    Target("Memory in the rush", RUSH, _MEMORY, None, "≤", 64),
    Target("Rush, replies/s, to the baseline", RUSH, _REPLIES, (RUSH, BASELINE), "≥", 1),
    Target("All win, stored/s, to the baseline", ALL_WIN, _ORDERS, (ALL_WIN, BASELINE), "≥", 1),
    Target("Minimum: rush, replies/s, to nginx + Lua", RUSH, _REPLIES, (RUSH, NGINX), "≥", 2),
    Target("Minimum: stored/s, to what nginx + Lua accepts", ALL_WIN, _ORDERS, (ALL_WIN, NGINX), "≥", 1),
    Target("Minimum: memory when all win", ALL_WIN, _MEMORY, None, "≤", 100),
)
