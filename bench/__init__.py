"""Measures seckill beside its peers: `./dev bench --help`."""

import sys
from pathlib import Path

# The servers are those of the system tests.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/system"))
