"""Measures the lock library beside Redisson and a bare round trip, on one private Redis, in turns."""

import argparse
import contextlib
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from harness import Redis

from ..usage import cpu_seconds
from .peer import NEW_REDISSON, OLD_REDISSON, OURS, Peer

TITLES = {OURS: "seckill", OLD_REDISSON: f"Redisson {OLD_REDISSON}", NEW_REDISSON: f"Redisson {NEW_REDISSON}"}
DEFAULT_LEASE_MS = 30_000
JVM_WARM_UP_MS = 10_000
HELD_LOCKS = 10_000
HELD_LEASE_MS = 6_000
# Long enough for a waiter to have subscribed and gone to sleep.
SETTLE_SECONDS = 0.004
# Title, kind and threads. One thread holds the fair lock, and three the pool's permits.
CROWDS = [
    ("Fair lock, 1 waiter", "fair", 2),
    ("Fair lock, 10 waiters", "fair", 11),
    ("Fair lock, 100 waiters", "fair", 101),
    ("Permits, no waiter", "leased", 1),
    ("Permits, 10 waiters", "leased", 13),
]
PARTS = ["mutex", "crowds", "held"]


class Bench:
    def __init__(self, server: Redis, rounds: int, seconds: float, handovers: int) -> None:
        self.server = server
        self.rounds = rounds
        self.milliseconds = round(seconds * 1000)
        self.handovers = handovers

    @contextlib.contextmanager
    def peers(self, lease_ms: int, names: Sequence[str] = tuple(TITLES)) -> Iterator[dict[str, Peer]]:
        url, log = f"redis://127.0.0.1:{self.server.port}", self.server.folder / "peers.log"
        with contextlib.ExitStack() as stack:
            yield {
                name: stack.enter_context(contextlib.closing(Peer(name, url, log, lease_ms)))
                for name in names
            }

    def uncontended(self, peers: Mapping[str, Peer]) -> None:
        def cycles(name: str, kind: str) -> Callable[[], int]:
            return lambda: peers[name].ask("cycle", kind, "alone", self.milliseconds)

        def bare(command: str) -> Callable[[], int]:
            return lambda: peers[OURS].ask(command, "-", str(self.server.port), self.milliseconds)

        runs = {
            "Floor: two PINGs, bare socket": bare("ping"),
            "Floor: our two script calls, bare socket": bare("replay"),
            **{TITLES[name]: cycles(name, "mutex") for name in peers},
            "seckill, fenced": cycles(OURS, "fenced"),
            f"{TITLES[NEW_REDISSON]}, fenced": cycles(NEW_REDISSON, "fenced"),
        }
        rates: dict[str, list[float]] = {title: [] for title in runs}
        for _ in range(self.rounds):
            for title, run in runs.items():
                await_idle(peers)
                rates[title].append(run() * 1000 / self.milliseconds)

        medians = {title: statistics.median(each) for title, each in rates.items()}
        ranges = {title: f"{min(each):,.0f} to {max(each):,.0f}" for title, each in rates.items()}
        best_peer = max(rate for title, rate in medians.items() if title.startswith("Redisson"))
        print_table(
            ["Lock and unlock, one thread", "A second (median)", "Range", "Ratio to the fastest Redisson"],
            [
                [title, f"{rate:,.0f}", ranges[title], f"{rate / best_peer:.2f}"]
                for title, rate in medians.items()
            ],
        )

    def hand_over(self, first: Mapping[str, Peer], second: Mapping[str, Peer]) -> None:
        times: dict[str, list[float]] = {name: [] for name in first}
        for name in first:
            hand_over_times(first[name], second[name], 1200)  # For the JIT compiler.
        for _ in range(self.rounds):
            for name in first:
                await_idle(first)
                await_idle(second)
                times[name] += hand_over_times(first[name], second[name], self.handovers)
        cuts = {name: statistics.quantiles(each, n=100) for name, each in times.items()}
        print_table(
            ["From unlock to the other process's lock", "p50 µs", "p99 µs", "Samples"],
            [
                [TITLES[name], f"{c[49]:,.0f}", f"{c[98]:,.0f}", f"{len(times[name]):,}"]
                for name, c in cuts.items()
            ],
        )

    def crowd_round(self, peer: Peer, kind: str, threads: int, milliseconds: int) -> tuple[float, float]:
        """Grants a second, and how often a thread asked again for each."""
        with self.server.client() as redis:
            peer.ask("threads", "-", "-", threads)
            redis.config_resetstat()
            start = time.monotonic()
            grants = peer.ask("cycle", kind, kind, milliseconds)
            seconds = time.monotonic() - start
            # The first try and the release are one script call each.
            return grants / seconds, script_calls(redis.info("commandstats")) / grants - 2

    def crowds(self, peers: Mapping[str, Peer]) -> None:
        peers[OURS].ask("set", "leased", "leased")
        for name, peer in peers.items():
            for kind in ("fair", "leased"):
                self.crowd_round(peer, kind, 11, 100 if name == OURS else JVM_WARM_UP_MS)
        rows = []
        for title, kind, threads in CROWDS:
            rounds: dict[str, list[tuple[float, float]]] = {name: [] for name in peers}
            for _ in range(self.rounds):
                for name, peer in peers.items():
                    await_idle(peers)
                    rounds[name].append(self.crowd_round(peer, kind, threads, self.milliseconds))
            rates = {name: statistics.median(rate for rate, _ in each) for name, each in rounds.items()}
            retries = [statistics.median(tries for _, tries in each) for each in rounds.values()]
            ratio = rates[OURS] / max(rates[OLD_REDISSON], rates[NEW_REDISSON])
            wake_ups = " / ".join(f"{each:.2f}" for each in retries)
            rows.append([title, *(f"{rate:,.0f}" for rate in rates.values()), f"{ratio:.2f}", wake_ups])
        print_table(
            [
                "Grants a second (median)",
                *TITLES.values(),
                "Ratio to the fastest Redisson",
                "Wake-ups a grant",
            ],
            rows,
        )

    def hold_many(self, name: str) -> list[str]:
        with self.peers(HELD_LEASE_MS, [name]) as peers, self.server.client() as redis:
            peer = peers[name]
            redis.flushall()
            peer.ask("hoard", "mutex", "held:", HELD_LOCKS)
            redis.config_resetstat()
            processes = {"client": peer.pid, "redis": self.server.pid}
            before = cpu_seconds(processes)
            time.sleep(2 * HELD_LEASE_MS / 1000)
            after = cpu_seconds(processes)
            scripts = script_calls(redis.info("commandstats"))
            held = len(redis.keys("held:*"))
            threads = len(list(Path(f"/proc/{peer.pid}/task").iterdir()))
            spent = [f"{after[process] - before[process]:.2f}" for process in processes]
            return [TITLES[name], f"{held:,}", f"{scripts:,}", str(threads), *spent]

    def mutex(self) -> None:
        with self.peers(DEFAULT_LEASE_MS) as first, self.peers(DEFAULT_LEASE_MS) as second:
            for peer in [*first.values(), *second.values()]:
                peer.ask("cycle", "mutex", "alone", 100 if peer.implementation == OURS else JVM_WARM_UP_MS)
            first[NEW_REDISSON].ask("cycle", "fenced", "alone", JVM_WARM_UP_MS)
            self.uncontended(first)
            self.hand_over(first, second)

    def run(self, parts: Sequence[str]) -> None:
        if "mutex" in parts:
            self.mutex()
        if "crowds" in parts:
            with self.peers(DEFAULT_LEASE_MS) as peers:
                self.crowds(peers)
        if "held" in parts:
            self.held()

    def held(self) -> None:
        print_table(
            [
                f"{HELD_LOCKS:,} locks held for two leases of {HELD_LEASE_MS // 1000} s",
                *("Still held", "Script calls", "Threads, with main", "Client CPU s", "Redis CPU s"),
            ],
            [self.hold_many(name) for name in TITLES],
        )


def script_calls(statistics_by_command: Mapping[str, Mapping[str, int]]) -> int:
    return sum(
        statistics_by_command.get(f"cmdstat_{word}", {"calls": 0})["calls"] for word in ("eval", "evalsha")
    )


def await_idle(peers: Mapping[str, Peer]) -> None:
    """A JVM goes on compiling after its turn, which would slow whoever comes next."""
    processes = {name: peer.pid for name, peer in peers.items()}
    for _ in range(50):
        before = sum(cpu_seconds(processes).values())
        time.sleep(0.1)
        if sum(cpu_seconds(processes).values()) - before < 0.015:
            return


def hand_over_times(holder: Peer, waiter: Peer, count: int) -> list[float]:
    """Microseconds from the start of one process's unlock to the return of the other's lock."""
    times = []
    holder.ask("take", "mutex", "baton", 10_000)
    for _ in range(count):
        waiter.send("take", "mutex", "baton", 60_000)
        if waiter.answered(SETTLE_SECONDS):
            raise RuntimeError(f"{waiter.implementation} did not wait for the lock")
        holder.send("give", "mutex", "baton")
        if not (taken := waiter.answer()):
            raise RuntimeError(f"{waiter.implementation} never got the lock")
        times.append((taken - holder.answer()) / 1000)
        holder, waiter = waiter, holder
    holder.ask("give", "mutex", "baton")
    return times


def print_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    for row in [head, ["-" * width for width in widths], *rows]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench lock", description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=0.5, help="of each round that measures a rate")
    parser.add_argument("--handovers", type=int, default=150, help="in each round")
    parser.add_argument("--only", choices=PARTS, help="the mutex, the fair lock and permits, or held locks")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not 0.01 <= arguments.seconds <= 20 or arguments.handovers < 2:
        parser.error("it needs at least 1 round, 0.01 to 20 seconds, and at least 2 handovers")
    with tempfile.TemporaryDirectory() as folder, Redis(folder, "--appendonly", "no") as server:
        Bench(server, arguments.rounds, arguments.seconds, arguments.handovers).run(
            [arguments.only] if arguments.only else PARTS
        )


if __name__ == "__main__":
    main()
