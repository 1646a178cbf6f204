"""The order of play: warm up, tune the peers, then take turns."""

import contextlib
import math
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .contestants import Contestant, NginxContestant, NginxLua
from .results import Results
from .rounds import Round, play
from .stage import Stage, cores
from .workloads import NGINX, SPRING, Workload

_LONGEST_WARM_UP = 240


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@dataclass
class Contest:
    stage: Stage
    contestants: Mapping[str, Contestant]
    results: Results
    rounds: int
    seconds: float
    """The longest that a crowd is sent for."""
    workers: int | None
    """Of nginx; None to try several."""
    _best_workers: dict[tuple[str, str], int] = field(default_factory=dict)

    def warm_up_spring(self, workload: Workload) -> None:
        """Until three rounds in a row are not clearly faster than the best before them."""
        rates: list[float] = []
        deadline = time.monotonic() + _LONGEST_WARM_UP
        while len(rates) < 4 or max(rates[-3:]) > 1.05 * max(rates[:-3]):
            if time.monotonic() > deadline:
                say("spring was still getting faster when its time to warm up ran out")
                break
            rates.append(play(self.contestants[SPRING], workload, seconds=self.seconds).orders_per_second)
        say(f"spring warmed up for {workload.name}: {', '.join(f'{rate:,.0f}' for rate in rates)} orders/s")

    def run(self, workloads: Sequence[Workload]) -> None:
        """The contestants of all these workloads take turns."""
        turns = []
        for workload in workloads:
            players = [player for name, player in self.contestants.items() if name in workload.crowds]
            rate = self._top_rate_of_nginx(workload.paced_by) / 2 if players and workload.paced_by else 0
            turns += [(player, workload, rate) for player in players]
        replicated = any(workload.replicas for _, workload, _ in turns)
        with self.stage.replica() if replicated else contextlib.nullcontext():
            for _ in range(self.rounds):
                for player, workload, rate in turns:
                    self._tune(player, workload, rate)
                    self._record(play(player, workload, seconds=self.seconds, rate=rate))
                turns = turns[1:] + turns[:1]  # Nobody always comes first.

    def _record(self, round_: Round) -> None:
        self.results.rounds.append(round_)
        latency = f", p50 {round_.p50_ms} ms, p99 {round_.p99_ms} ms" if round_.p50_ms else ""
        say(
            f"{round_.workload:19}{round_.contestant:10}{round_.replies_per_second:9,.0f} replies/s,"
            f"{round_.orders_per_second:8,.0f} orders/s, {round_.cost_us:.1f} µs of CPU a request{latency}"
        )
        for fault in round_.faults:
            say(f"  does not count: {fault}")

    def _top_rate_of_nginx(self, workload: Workload) -> float:
        if figure := self.results.figure(workload.name, NGINX, "replies_per_second"):
            return figure.median
        nginx = NginxLua(self.stage)
        self._tune(nginx, workload)
        return play(nginx, workload, seconds=self.seconds).replies_per_second

    def _tune(self, player: Contestant, workload: Workload, rate: float = 0) -> None:
        """Gives nginx the number of workers that does best in a trial."""
        if not isinstance(player, NginxContestant):
            return
        key = (player.name, workload.name)
        if not self.workers and key not in self._best_workers:
            # A rate shows in a fifth of the crowd; a p99 needs all of it.
            fifth = replace(workload, crowds={player.name: 1 + workload.crowds[player.name] // 5})
            scores = {}
            for workers in sorted({1, max(1, cores() // 2), cores(), 2 * cores()}):
                player.workers = workers
                trial = play(player, workload if rate else fifth, seconds=self.seconds, rate=rate)
                scores[workers] = -(trial.p99_ms or math.inf) if rate else trial.replies_per_second
            self._best_workers[key] = max(scores, key=scores.__getitem__)
        player.workers = self.workers or self._best_workers[key]
