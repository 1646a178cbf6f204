"""Sends a crowd with wrk. crowd.lua is the other half."""

import json
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import program

from .workloads import Workload

_SCRIPT = Path(__file__).with_name("crowd.lua")
_PATIENCE = 20  # Seconds that the last replies may take.


@dataclass(frozen=True)
class Tally:
    """What a crowd saw. Moments are on the clock of `time.monotonic()`."""

    start: float
    last_reply: float
    cpu_seconds: float
    sent: int
    won: int
    sold_out: int
    duplicate: int
    example: str
    """One of the replies that were no answer."""
    latencies: Sequence[int]
    """In microseconds and in order, if the workload is judged by them."""

    @property
    def answered(self) -> int:
        return self.won + self.sold_out + self.duplicate

    def percentile(self, share: float) -> float | None:
        """In milliseconds."""
        return self.latencies[int(share * (len(self.latencies) - 1))] / 1000 if self.latencies else None


def send_crowd(
    url: str, sales: Sequence[int], workload: Workload, *, buyers: int, rate: float, seconds: float
) -> Tally:
    """Sends buyers 1 to `buyers` for at most `seconds`: `rate` a second, or (0) without a pause."""
    timed = workload.judged_by == "latency"
    threads = workload.connections if timed else 1
    lead = 0.1 + threads * 0.002
    command = [program("wrk"), f"-t{threads}", f"-c{workload.connections}", "-s", _SCRIPT]
    command += [f"-d{round(lead + seconds + _PATIENCE)}s", url, "--", threads, buyers, rate, seconds, lead]
    command += ["keep-alive" if workload.keep_alive else "close", int(timed), workload.quantity, *sales]

    tallies, finished = [], 0
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as wrk:
        assert wrk.stdout
        for line in wrk.stdout:
            if line.startswith("{"):
                tallies.append(json.loads(line))
            elif line == "finished\n" and (finished := finished + 1) == threads:
                wrk.send_signal(signal.SIGINT)
    if len(tallies) != threads:
        raise RuntimeError(f"wrk ended with {wrk.returncode} and no tally")

    return Tally(
        start=tallies[0]["start"],
        last_reply=max(tally["last_reply"] for tally in tallies),
        cpu_seconds=tallies[0]["cpu"],
        example=max(tally["example"] for tally in tallies),
        latencies=sorted(latency for tally in tallies for latency in tally["latencies"]),
        **{kind: sum(tally[kind] for tally in tallies) for kind in ("sent", "won", "sold_out", "duplicate")},
    )
