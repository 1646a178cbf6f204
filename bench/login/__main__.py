"""Measures what a provider's RS256 tokens and a webhook cost, beside sessions and no webhook."""

import argparse
import os
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from harness import ROOT

from ..checks import WrongOutcome
from ..stage import cores, temporary_stage
from .rounds import PASSES, all_win, all_win_with_webhook, rush
from .tokens import Tokens

RUSH_BUYERS, WINNERS = 20_000, 50_000

SESSIONS, NEW_TOKENS = "rush, sessions", "rush, new tokens"
REPEATED_SESSIONS, REPEATED_TOKENS = "repeated rush, sessions", "repeated rush, tokens"
STORED_ALONE, STORED, DELIVERED = "all win, stored", "all win with a webhook, stored", "all win, delivered"

# Each figure, what it is compared with, and the least ratio that we aim for.
TARGETS = ((NEW_TOKENS, SESSIONS, 0.5), (REPEATED_TOKENS, REPEATED_SESSIONS, 0.8), (DELIVERED, STORED, 0.9))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench login",
        description=__doc__,
        epilog=f"In the repeated rush each buyer comes {PASSES} times. A missed target is only reported; "
        "a round that disagrees with the stores ends the run with status 1.",
    )
    parser.add_argument("--rounds", type=int, default=3, help="rounds of each kind (default: 3)")
    parser.add_argument(
        "--scale",
        type=float,
        default=1,
        help=f"times {RUSH_BUYERS:,} buyers in a rush and {WINNERS:,} when all win, from 0.01 to 10",
    )
    arguments = parser.parse_args()
    if not 0.01 <= arguments.scale <= 10:
        parser.error("--scale must be from 0.01 to 10")
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    return arguments


def write_sessions(folder: Path, buyers: int) -> Path:
    """The headers of the first buyers that the stage has logged in."""
    file = folder / f"sessions-{buyers}.txt"
    file.write_text("".join(f"{buyer:032d}\n" for buyer in range(1, buyers + 1)))
    return file


def measure(rounds: int, scale: float) -> dict[str, list[float]]:
    """Each figure's value in each round. The kinds alternate, so that all meet the same drift."""
    buyers, winners = round(RUSH_BUYERS * scale), round(WINNERS * scale)
    tokens = Tokens(ROOT / "build/bench-tokens", buyers)
    figures: dict[str, list[float]] = defaultdict(list)
    with temporary_stage() as stage:
        stage.start(sessions=winners)
        sessions, everyone = write_sessions(stage.folder, buyers), write_sessions(stage.folder, winners)
        for number in range(1, rounds + 1):
            found = {}
            found[SESSIONS], found[REPEATED_SESSIONS] = rush(stage, sessions, {})
            found[NEW_TOKENS], found[REPEATED_TOKENS] = rush(stage, tokens.file, tokens.settings)
            found[STORED_ALONE] = all_win(stage, everyone)
            found[STORED], found[DELIVERED] = all_win_with_webhook(stage, everyone)
            print(f"Round {number}: load average {os.getloadavg()[0]:.1f} on {cores()} cores")
            for name, value in found.items():
                print(f"  {name}: {value:,.0f}/s", flush=True)
                figures[name].append(value)
    return figures


def report(figures: dict[str, list[float]]) -> None:
    medians = {name: statistics.median(values) for name, values in figures.items()}
    print("\n| Each second | Median | Lowest | Highest |\n|---|--:|--:|--:|")
    for name, values in figures.items():
        print(f"| {name} | {medians[name]:,.0f} | {min(values):,.0f} | {max(values):,.0f} |")
    print("\n| Figure | Compared with | Ratio | Target | |\n|---|---|--:|--:|---|")
    for name, other, least in TARGETS:
        ratio = medians[name] / medians[other]
        print(f"| {name} | {other} | {ratio:.2f} | {least} | {'met' if ratio >= least else 'missed'} |")
    print(f"| {STORED} | {STORED_ALONE} | {medians[STORED] / medians[STORED_ALONE]:.2f} | | |")


def main() -> None:
    arguments = parse_arguments()
    try:
        report(measure(arguments.rounds, arguments.scale))
    except WrongOutcome as fault:
        sys.exit(f"bench: {fault}")


if __name__ == "__main__":
    main()
