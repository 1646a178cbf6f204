"""Kinds of value that the benchmarks' options take."""

import argparse
import math
import tomllib
from collections.abc import Callable, Collection
from typing import Any


def names_from(known: Collection[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        chosen = text.split(",")
        if unknown := [name for name in chosen if name not in known]:
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is none of {', '.join(known)}")
        return [name for name in known if name in chosen]

    return names


def positive(kind: type[float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not above 0")
        return value

    return number


def settings(text: str) -> dict[str, Any]:
    return tomllib.loads("\n".join(text.split(";")))
