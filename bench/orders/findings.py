"""What the rounds found, and its Markdown."""

import statistics
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..contest import say
from ..report import figure_text, table
from ..results import Figure


class Target(NamedTuple):
    relation: Literal["≥", "≤"]
    bound: float

    def cells(self, value: float) -> list[str]:
        met = value >= self.bound if self.relation == "≥" else value <= self.bound
        return [f"{self.relation} {self.bound:g}", "met" if met else "**missed**"]


@dataclass
class Findings:
    """Each title has one value for each round."""

    quiet: bool = False
    _rates: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    _ratios: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    _figures: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    _cpu: dict[str, list[Mapping[str, float]]] = field(default_factory=lambda: defaultdict(list))
    _targets: dict[str, Target | None] = field(default_factory=dict)

    def add_rate(self, title: str, rate: float, *, sold_out: float, target: Target | None = None) -> None:
        self._rates[title].append(rate)
        self._ratios[title].append(rate / sold_out)
        self._targets[title] = target
        self._say(f"{title}: {rate:,.0f}/s, {rate / sold_out:.3f} of sold out")

    def add_figure(self, title: str, value: float, target: Target | None = None) -> None:
        self._figures[title].append(value)
        self._targets[title] = target
        self._say(f"{title}: {figure_text(Figure.of([value]))}")

    def add_cpu(self, title: str, seconds_by_process: Mapping[str, float], requests: int) -> None:
        self._cpu[title].append({name: used * 1e6 / requests for name, used in seconds_by_process.items()})

    def include(self, other: "Findings") -> None:
        for title, rates in other._rates.items():
            self._rates[title] += rates
            self._ratios[title] += other._ratios[title]
        for title, values in other._figures.items():
            self._figures[title] += values
        for title, rounds in other._cpu.items():
            self._cpu[title] += rounds
        self._targets |= other._targets

    def to_markdown(self) -> str:
        tables = []
        if self._rates:
            rows = [
                [title, figure_text(Figure.of(self._rates[title])), *self._judged(title, ratios)]
                for title, ratios in self._ratios.items()
            ]
            tables.append(table(["Work", "Replies a second", "Ratio to sold out", "Wanted", ""], rows))
        if self._figures:
            rows = [[title, *self._judged(title, values)] for title, values in self._figures.items()]
            tables.append(table(["Measure", "Measured", "Wanted", ""], rows))
        if self._cpu:
            processes = list(next(iter(self._cpu.values()))[0])
            rows = [
                [title, *(f"{statistics.median(each[name] for each in rounds):,.1f}" for name in processes)]
                for title, rounds in self._cpu.items()
            ]
            tables.append(table(["CPU µs a request", *processes], rows))
        return "\n\n".join(tables)

    def _say(self, progress: str) -> None:
        if not self.quiet:
            say(f"  {progress}")

    def _judged(self, title: str, values: list[float]) -> list[str]:
        figure = Figure.of(values)
        if not (target := self._targets[title]):
            return [figure_text(figure), "", ""]
        # What must never happen is judged by the worst round.
        return [figure_text(figure), *target.cells(figure.high if target.bound == 0 else figure.median)]
