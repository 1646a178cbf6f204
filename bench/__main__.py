"""Measures seckill beside nginx + Lua, Spring Boot and a canned reply, on the same private servers.

Exits with 1 if a round did not count. A missed target is reported, and is no error.
"""

import argparse
import shlex
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from harness import BINARY, ROOT

from . import imports
from .baseline import build_of_seckill
from .chart import to_svg
from .contest import Contest, say
from .contestants import Contestant, Floor, NginxLua, Seckill, Spring
from .options import names_from, positive, settings
from .report import to_markdown
from .results import Results
from .stage import Stage, temporary_stage
from .workloads import (
    ALL_WIN,
    BASELINE,
    CONTESTANTS,
    FLOOR,
    NGINX,
    RUSH,
    SECKILL,
    SPRING,
    WORKLOADS,
    Workload,
)

# What is no crowd of buyers has a command of its own, as `./dev bench import`. Each takes the words after it.
OTHER_MEASURES: dict[str, Callable[[list[str]], int]] = {
    "import": imports.main,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog="workloads:\n"
        + "\n".join(f"  {w.name:19}{w.summary}" for w in WORKLOADS.values())
        + "\n\nother measures, each with its own --help: ./dev bench {orders,line,login,import,lock}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--only", type=names_from(WORKLOADS), default=list(WORKLOADS), help="workloads, with commas")
    add("--contestants", type=names_from(CONTESTANTS), help=",".join(CONTESTANTS))
    add(
        "--baseline",
        type=build_of_seckill,
        metavar="VERSION|PATH",
        help="another build of seckill to alternate with; peers then take part only if --contestants says so",
    )
    add("--rounds", type=positive(int), default=3, help="of each contestant in each workload (3)")
    add("--scale", type=positive(float), default=1, help="multiplies every crowd (1)")
    add("--equal", action="store_true", help="give the slow contestants the full crowd too")
    add("--cap", type=positive(float), default=90, help="stop sending a crowd after so many seconds (90)")
    add("--workers", type=positive(int), help="of nginx (the best of several trials)")
    add("--set", type=settings, default={}, help="seckill's settings, as in 'http.threads=1;limit.rate=0'")
    add("--output", type=Path, default=ROOT / "build/bench", help="folder for the results (build/bench)")
    add("--redraw", action="store_true", help="measure nothing; make the table and chart from results.json")
    options = parser.parse_args()
    if options.baseline:
        chosen = {*(options.contestants or [SECKILL]), BASELINE}
        options.contestants = [name for name in CONTESTANTS if name in chosen]
    elif not options.contestants:
        options.contestants = [name for name in CONTESTANTS if name != BASELINE]
    elif BASELINE in options.contestants:
        parser.error("say with --baseline which build it is")
    options.workloads = [WORKLOADS[name].sized(options.scale, equal=options.equal) for name in options.only]
    if options.baseline:
        options.workloads = [workload.with_baseline() for workload in options.workloads]
    if options.redraw:
        if not (options.output / "results.json").exists():
            parser.error(f"{options.output} has no results.json")
    elif not any(name in workload.crowds for workload in options.workloads for name in options.contestants):
        parser.error("none of these contestants takes part in these workloads")
    elif SECKILL in options.contestants and not BINARY.exists():
        parser.error(f"{BINARY} is missing; run ./dev build")
    return options


def measure(options: argparse.Namespace, stage: Stage) -> Results:
    workloads: list[Workload] = options.workloads
    crowds = [w.crowds for w in workloads] + [w.paced_by.crowds for w in workloads if w.paced_by]
    sessions = max(max(crowd.values()) for crowd in crowds)
    say(f"Starting the servers and logging in {sessions:,} buyers")
    stage.start(sessions)

    makers: dict[str, Callable[[Stage], Contestant]] = {
        SECKILL: lambda stage: Seckill(stage, SECKILL, BINARY, options.set),
        BASELINE: lambda stage: Seckill(stage, BASELINE, options.baseline, options.set),
        NGINX: NginxLua,
        SPRING: Spring,
        FLOOR: Floor,
    }
    playing = [name for name in options.contestants if any(name in w.crowds for w in workloads)]
    contestants = {name: makers[name](stage) for name in playing}
    results = Results(stage.describe(), shlex.join(["./dev", "bench", *sys.argv[1:]]))
    contest = Contest(stage, contestants, results, options.rounds, options.cap, options.workers)
    if SPRING in contestants:
        # Refusing and storing are different code to its compiler.
        for workload in (ALL_WIN, RUSH):
            buyers = min(sessions, workload.sized(options.scale).crowds[SPRING])
            contest.warm_up_spring(replace(workload, crowds={SPRING: buyers}))
    groups: dict[str, list[Workload]] = {}
    for workload in workloads:
        groups.setdefault(workload.compared_with or workload.name, []).append(workload)
    for group in groups.values():
        contest.run(group)
        (options.output / "results.json").write_text(results.to_json())
    return results


def main() -> int:
    if sys.argv[1:] and sys.argv[1] in OTHER_MEASURES:
        return OTHER_MEASURES[sys.argv[1]](sys.argv[2:])
    options = parse_arguments()
    options.output.mkdir(parents=True, exist_ok=True)
    if options.redraw:
        results = Results.from_json((options.output / "results.json").read_text())
    else:
        with temporary_stage() as stage:
            results = measure(options, stage)

    report = to_markdown(results)
    (options.output / "results.md").write_text(report)
    (options.output / "chart.svg").write_text(to_svg(results))
    print(report)
    say(f"results.json, results.md and chart.svg are in {options.output}")
    return 1 if any(round_.faults for round_ in results.rounds) else 0


if __name__ == "__main__":
    sys.exit(main())
