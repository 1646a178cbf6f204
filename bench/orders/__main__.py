"""Measures what surrounds a win: waiting, polling, paying, cancelling, takings, idle sales and a whole sale.

Exits with 1 if a reply or a store was wrong. A missed target is reported, and is no error.
"""

import argparse
import shlex
import sys

from harness import BINARY

from ..baseline import build_of_seckill
from ..checks import WrongOutcome
from ..contest import say
from ..options import names_from, positive, settings
from ..stage import cores, temporary_stage
from .call_off import call_off
from .changes import cancel, pay, pay_beside_baseline, pollers
from .crowd import floods, rush_beside_pollers, status
from .findings import Findings
from .idle import idle
from .long_polls import parked
from .lookups import queued, stored
from .many_sales import idle_lines, repair_of_a_size
from .scene import BUYERS, Run
from .takings import takings
from .whole_sale import whole_sale, whole_sale_alone

WORKLOADS = {
    "stored": stored,
    "queued": queued,
    "pay": pay,
    "pay-baseline": pay_beside_baseline,
    "cancel": cancel,
    "pollers": pollers,
    "takings": takings,
    "call-off": call_off,
    "idle": idle,
    "status": status,
    "parked": parked,
    "rush-polled": rush_beside_pollers,
    "floods": floods,
    "idle-lines": idle_lines,
    "repair": repair_of_a_size,
    "whole": whole_sale,
    "whole-alone": whole_sale_alone,
}
_BY_DEFAULT = [name for name in WORKLOADS if name not in ("pay-baseline", "whole-alone")]
_LONG = ("takings", "call-off", "idle", "parked", "idle-lines", "whole")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench orders",
        description=__doc__,
        epilog="workloads:\n" + "\n".join(f"  {name:14}{each.__doc__}" for name, each in WORKLOADS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--only", type=names_from(WORKLOADS), help="workloads, with commas")
    add("--baseline", type=build_of_seckill, metavar="VERSION|PATH", help="another build, for `pay-baseline`")
    add("--rounds", type=positive(int), default=3, help="of each short workload (3)")
    add("--long-rounds", type=positive(int), default=1, help=f"of {', '.join(_LONG)} (1)")
    add("--seconds", type=positive(float), default=2, help="for which each load is sent (2)")
    add("--scale", type=positive(float), default=1, help="multiplies buyers, orders and sales; 0.01 to 3 (1)")
    add("--set", type=settings, default={}, help="seckill's settings, as in 'http.threads=1;limit.rate=0'")
    options = parser.parse_args()
    options.only = options.only or _BY_DEFAULT + ["pay-baseline"] * bool(options.baseline)
    if ("pay-baseline" in options.only) != bool(options.baseline):
        parser.error("--baseline and the workload pay-baseline need each other")
    if not 0.01 <= options.scale <= 3:
        parser.error("--scale must be from 0.01 to 3")
    if not 0.1 <= options.seconds <= 60:
        parser.error("--seconds must be from 0.1 to 60")
    if not BINARY.exists():
        parser.error(f"{BINARY} is missing; run ./dev build")
    return options


def main() -> int:
    options = parse_arguments()
    findings, faults = Findings(), []
    with temporary_stage() as stage:
        stage.start(sessions=round(BUYERS * options.scale))
        for name in options.only:
            say(name)
            # A workload's figures count only once all its checks have passed.
            rounds = options.long_rounds if name in _LONG else options.rounds
            run = Run(
                stage, Findings(), options.set, rounds, options.seconds, options.scale, options.baseline
            )
            try:
                WORKLOADS[name](run)
            except WrongOutcome as fault:
                faults.append(f"The workload `{name}` does not count. {fault}")
                say(faults[-1])
            else:
                findings.include(run.findings)
    command = shlex.join(["./dev", "bench", "orders", *sys.argv[1:]])
    heading = f"`{command}` on {cores()} cores: medians, with the lowest and highest round."
    print(heading, findings.to_markdown(), *faults, sep="\n\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
