"""The results as Markdown."""

import statistics
from collections.abc import Iterable, Iterator, Sequence

from .results import Figure, Results
from .targets import TARGETS
from .workloads import CONTESTANTS, WORKLOADS, Workload

_LEGEND = """\
Each figure is the median of the rounds that count, with the lowest and highest in brackets.
A slower contestant gets fewer buyers, with the same share of winners, so that its round stays short.
nginx + Lua stores nothing: its orders/s are those that it accepts into Redis.
Redis syncs every write and never rewrites its log; MySQL syncs every commit. No limiter is on, and
seckill's `limit.backlog` is raised to fit the crowd. Where wrk's CPU a request is above the service's,
wrk may be what limits the rate."""

_COLUMNS = {
    "replies": {"Replies/s": "replies_per_second"},
    "orders": {"Orders/s": "orders_per_second", "Replies/s": "replies_per_second"},
    "latency": {"p50, ms": "p50_ms", "p99, ms": "p99_ms", "Replies/s": "replies_per_second"},
}


def to_markdown(results: Results) -> str:
    machine = "; ".join(f"{name}: {value}" for name, value in results.machine.items())
    parts = [f"`{results.command}`", machine, _LEGEND]
    for workload in WORKLOADS.values():
        if any(round_.workload == workload.name for round_ in results.rounds):
            parts += [f"### {workload.name}", f"{workload.summary}.", _workload_table(results, workload)]
    if targets := list(_target_rows(results)):
        parts += ["### Targets", table(["Target", "Wanted", "Measured", ""], targets)]
    if notes := list(_notes(results)):
        parts += ["### Notes", "\n".join(notes)]
    return "\n\n".join(parts) + "\n"


def _workload_table(results: Results, workload: Workload) -> str:
    columns = _COLUMNS[workload.judged_by]
    processes = next(list(r.cpu_us) for r in results.rounds if r.workload == workload.name)
    rows = []
    for name in CONTESTANTS:
        if not (rounds := results.counted(workload.name, name)):
            continue
        workers = rounds[0].workers
        memory = results.figure(workload.name, name, "peak_megabytes")
        cpu = (statistics.median(round_.cpu_us[process] for round_ in rounds) for process in processes)
        rows.append(
            [
                f"{name}, {workers} worker{'s' * (workers != 1)}" if workers else name,
                str(len(rounds)),
                f"{statistics.median(round_.requests for round_ in rounds):,.0f}",
                *(figure_text(results.figure(workload.name, name, measure)) for measure in columns.values()),
                " / ".join(f"{microseconds:.1f}" for microseconds in cpu),
                f"{memory.high:.0f}" if memory else "",
            ]
        )
    return table(["", "Rounds", "Buyers", *columns, f"CPU µs a request: {' / '.join(processes)}", "MB"], rows)


def _target_rows(results: Results) -> Iterator[list[str]]:
    for target in TARGETS:
        if (value := target.value(results)) is not None:
            unit = "×" if target.against else " MB"
            verdict = "met" if target.is_met_by(value) else "**missed**"
            yield [target.title, f"{target.relation} {target.bound:g}{unit}", f"{value:.2f}{unit}", verdict]


def _notes(results: Results) -> Iterator[str]:
    for round_ in results.rounds:
        subject = f"- A round of {round_.workload} for {round_.contestant}"
        if round_.faults:
            yield f"{subject} does not count: {'; '.join(round_.faults)}"
        elif round_.capped:
            yield f"{subject} reached the time cap after {round_.requests:,} buyers."


def figure_text(figure: Figure | None) -> str:
    if not figure:
        return ""
    median, low, high = (f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in figure)
    return median if low == high else f"{median} ({low}–{high})"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Aligned, so that it also reads well in a terminal."""
    lines = [head, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
