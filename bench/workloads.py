"""What the contestants are asked to do."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

SECKILL, NGINX, SPRING, FLOOR = "seckill", "nginx-lua", "spring", "floor"
BASELINE = "baseline"  # Another build of seckill.
CONTESTANTS = (SECKILL, BASELINE, NGINX, SPRING, FLOOR)
MEMBERS = "members"  # The group of every buyer.


@dataclass(frozen=True)
class Workload:
    name: str
    summary: str
    crowds: Mapping[str, int]
    """Buyers a round, for each who takes part. The slow get fewer, with the same share of winners."""
    winners: float
    """The share of the buyers for whom there is stock. Every sale has enough for one."""
    judged_by: Literal["replies", "orders", "latency"] = "replies"
    sales: int = 1
    connections: int = 256
    keep_alive: bool = True
    replicas: int = 0
    durable: bool = True
    """Otherwise Redis persists as Debian installs it, so that winners wait for their rows."""
    aged_sessions: bool = False
    """Half of each session's time has run, so that seckill too must extend it."""
    paced_by: "Workload | None" = None
    """Buyers arrive at half the rate that nginx + Lua reached in this other workload."""
    compared_with: str | None = None
    """Its rounds alternate with those of this other workload, so that both meet the same drift."""
    rules: Mapping[str, Any] = field(default_factory=dict)
    """Fields of each sale, which only today's seckill knows."""
    campaign_terms: Mapping[str, int] = field(default_factory=dict)
    """Of the campaign that `rules` name. The capacity is always the stock."""
    bans: int = 0
    """Of buyers who are not in the crowd."""
    quantity: int = 1
    """The units that each buyer asks for."""
    logs_orders: bool = True

    def units(self, buyers: int) -> int:
        """The stock of each sale."""
        return self.quantity * max(1, math.ceil(buyers * self.winners / self.sales))

    def with_baseline(self) -> "Workload":
        """The baseline faces the same crowd as seckill, unless it may not know the rules or the wait."""
        if self.rules or self.bans or not self.durable or not self.logs_orders:
            return self
        return replace(self, crowds={**self.crowds, BASELINE: self.crowds[SECKILL]})

    def sized(self, scale: float, *, equal: bool = False) -> "Workload":
        """With `scale` times the buyers and sales. With `equal`, all face the largest crowd."""
        largest = max(self.crowds.values())
        crowds = {name: math.ceil((largest if equal else own) * scale) for name, own in self.crowds.items()}
        return replace(
            self,
            crowds=crowds,
            sales=math.ceil(self.sales * min(scale, 1)),
            paced_by=self.paced_by and self.paced_by.sized(scale, equal=equal),
        )


RUSH = Workload(
    "rush",
    "One unit for every 100 buyers",
    {SECKILL: 1_000_000, NGINX: 200_000, SPRING: 30_000, FLOOR: 500_000},
    winners=0.01,
)
RUSH_TENTH = replace(
    RUSH, name="rush-tenth", summary="A tenth of the rush", crowds={SECKILL: 100_000}, compared_with=RUSH.name
)
RUSH_AGED = replace(
    RUSH,
    name="rush-aged",
    summary="The rush, when every session is due to be extended",
    crowds={SECKILL: 300_000},
    aged_sessions=True,
)
ALL_WIN = Workload(
    "all-win",
    "Everyone wins; timed until the last order is in MySQL",
    {SECKILL: 100_000, NGINX: 100_000, SPRING: 5_000},
    winners=1,
    judged_by="orders",
)
ALL_WIN_TENFOLD = replace(
    ALL_WIN,
    name="all-win-tenfold",
    summary="Ten times as many win",
    crowds={SECKILL: 1_000_000},
    compared_with=ALL_WIN.name,
)
ALL_WIN_UNLOGGED = replace(
    ALL_WIN,
    name="all-win-unlogged",
    summary="Everyone wins, with log.orders = false",
    crowds={SECKILL: ALL_WIN.crowds[SECKILL]},
    logs_orders=False,
    compared_with=ALL_WIN.name,
)
SPREAD = replace(
    ALL_WIN,
    name="spread",
    summary="Everyone wins, in many sales at once",
    sales=1000,
    compared_with=ALL_WIN.name,
)
EVERY_RULE = {
    "maxQuantity": 4,
    "campaign": "launch",
    "requiredGroup": MEMBERS,
    "mayRebuy": False,
    "sku": "A-42",
}
RUSH_RULES = replace(
    RUSH,
    name="rush-rules",
    summary="The rush, for two units each, in a sale with every rule",
    crowds={SECKILL: RUSH.crowds[SECKILL]},
    rules=EVERY_RULE,
    quantity=2,
    compared_with=RUSH.name,
)
ALL_WIN_RULES = replace(
    ALL_WIN,
    name="all-win-rules",
    summary="Everyone wins two units, in a sale with every rule",
    crowds={SECKILL: ALL_WIN.crowds[SECKILL]},
    rules=EVERY_RULE,
    quantity=2,
    compared_with=ALL_WIN.name,
)
STEADY = Workload(
    "steady",
    "Sold out, at half of nginx + Lua's rate in the rush; latency from the intended send time",
    {SECKILL: 40_000, NGINX: 40_000, FLOOR: 40_000},
    winners=0,
    judged_by="latency",
    connections=32,  # Each takes a thread of wrk, and many more would leave the servers no time.
    paced_by=RUSH,
)
STEADY_WIN = replace(
    STEADY,
    name="steady-win",
    summary="Everyone wins, at half of nginx + Lua's rate in all-win; latency from the intended send time",
    crowds={SECKILL: 25_000, NGINX: 25_000},
    winners=1,
    paced_by=ALL_WIN,
)
SINGLE = Workload(
    "single",
    "Sold out, one connection",
    {SECKILL: 10_000, NGINX: 10_000, SPRING: 2_000, FLOOR: 10_000},
    winners=0,
    judged_by="latency",
    connections=1,
)
SINGLE_WIN = replace(
    SINGLE,
    name="single-win",
    summary="Everyone wins, one connection",
    crowds={SECKILL: 2_000, NGINX: 2_000, SPRING: 500},
    winners=1,
)
RECONNECT = replace(
    RUSH,
    name="reconnect",
    summary="The rush, with a new connection for each request",
    crowds={SECKILL: 40_000, NGINX: 25_000, SPRING: 8_000, FLOOR: 40_000},
    keep_alive=False,
)
REPLICATED = replace(
    ALL_WIN,
    name="replicated",
    summary="Everyone wins, with redis.replicas = 1; no peer waits for a replica",
    crowds={SECKILL: 100_000},
    replicas=1,
)


def _on_debian(workload: Workload, summary: str, **changes: Any) -> Workload:
    return replace(
        workload,
        name=f"{workload.name}-debian",
        summary=f"{summary}, on Redis as Debian installs it",
        crowds={SECKILL: workload.crowds[SECKILL]},
        durable=False,
        compared_with=workload.name,
        **changes,
    )


def _with_bans(workload: Workload) -> Workload:
    return replace(
        workload,
        name=f"{workload.name}-bans",
        summary=f"As {workload.name}, with 100,000 bans",
        crowds={SECKILL: workload.crowds[SECKILL]},
        bans=100_000,
        compared_with=workload.name,
    )


def _under_terms(workload: Workload) -> Workload:
    return replace(
        workload,
        name=workload.name.replace("rules", "terms"),
        summary=f"As {workload.name}, and its campaign has a capacity and a limit for a buyer",
        campaign_terms={"maxUnits": 4},
    )


RUSH_BANS, ALL_WIN_BANS, SINGLE_BANS = map(_with_bans, (RUSH, ALL_WIN, SINGLE))
RUSH_TERMS, ALL_WIN_TERMS = map(_under_terms, (RUSH_RULES, ALL_WIN_RULES))
RUSH_DEBIAN = _on_debian(RUSH, "The rush")
ALL_WIN_DEBIAN = _on_debian(ALL_WIN, "Everyone wins over 2,048 connections", connections=2048)
SINGLE_WIN_DEBIAN = _on_debian(SINGLE_WIN, "Everyone wins over one connection")

WORKLOADS = {
    workload.name: workload
    for workload in (
        *(
            RUSH,
            RUSH_TENTH,
            RUSH_AGED,
            RUSH_RULES,
            ALL_WIN,
            ALL_WIN_TENFOLD,
            ALL_WIN_UNLOGGED,
            ALL_WIN_RULES,
            SPREAD,
        ),
        *(STEADY, STEADY_WIN, SINGLE, SINGLE_WIN, RECONNECT, REPLICATED),
        *(RUSH_BANS, ALL_WIN_BANS, SINGLE_BANS, RUSH_TERMS, ALL_WIN_TERMS),
        *(RUSH_DEBIAN, ALL_WIN_DEBIAN, SINGLE_WIN_DEBIAN),
    )
}
