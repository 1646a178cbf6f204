"""The rounds of a run, and their medians."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from .rounds import Round


class Figure(NamedTuple):
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Figure":
        return cls(statistics.median(values), min(values), max(values))


@dataclass
class Results:
    machine: dict[str, str]
    command: str
    rounds: list[Round] = field(default_factory=list)

    def played(self, workload: str, contestant: str) -> list[Round]:
        return [r for r in self.rounds if (r.workload, r.contestant) == (workload, contestant)]

    def counted(self, workload: str, contestant: str) -> list[Round]:
        return [r for r in self.played(workload, contestant) if not r.faults]

    def figure(self, workload: str, contestant: str, measure: str) -> Figure | None:
        """`measure` is an attribute of `Round`. None if no round that counts has it."""
        values = [getattr(round_, measure) for round_ in self.counted(workload, contestant)]
        if not values or None in values:
            return None
        return Figure.of(values)

    def ratios(self, workload: str, first: str, second: str, measure: str) -> list[float]:
        """Of one contestant's `measure` to another's, for each turn in which both their rounds count."""
        turns = zip(self.played(workload, first), self.played(workload, second), strict=False)
        return [getattr(a, measure) / getattr(b, measure) for a, b in turns if not (a.faults or b.faults)]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "Results":
        fields = json.loads(text)
        return cls(fields["machine"], fields["command"], [Round(**round_) for round_ in fields["rounds"]])
