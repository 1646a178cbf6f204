"""CPU time and memory of running processes, from /proc."""

import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path


def cpu_seconds(processes: Mapping[str, int]) -> dict[str, float]:
    """User and system time so far of each named process, with its living descendants."""
    ticks: dict[int, int] = {}
    children: dict[int, list[int]] = defaultdict(list)
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            _, parent, *fields = stat.read_text().rpartition(") ")[2].split()
        except OSError:
            continue  # It has just ended.
        pid = int(stat.parent.name)
        ticks[pid] = int(fields[9]) + int(fields[10])
        children[int(parent)].append(pid)

    def family(pid: int) -> int:
        return ticks[pid] + sum(map(family, children[pid]))

    return {name: family(pid) / os.sysconf("SC_CLK_TCK") for name, pid in processes.items()}


def peak_megabytes(pid: int) -> float:
    """The largest resident size that the process has had."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
