"""Sends prepared requests with wrk, and checks the replies. replay.lua is the other half."""

import contextlib
import json
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import Client, program

from ..checks import WrongOutcome, expect
from .requests import Request

_SCRIPT = Path(__file__).with_name("replay.lua")
_PATIENCE = 60  # Seconds that starting and the last replies may take.
_MOST_SAMPLES, _SAMPLE_PAUSE = 40, 0.05


@dataclass(frozen=True)
class Load:
    """wrk cannot tell which request a reply answers, so it looks only for the `mark` that all must have.

    The last few requests are therefore sent beside it, and their replies must name the right orders.
    """

    title: str
    requests: Sequence[Request]
    mark: str
    once: bool = False
    """Otherwise the requests are repeated until the time is up."""
    connections: int = 256
    sampled: bool = True

    @property
    def samples(self) -> int:
        return min(_MOST_SAMPLES, len(self.requests) // 2) if self.sampled else 0


@dataclass
class Tally:
    seconds: float = 0
    cpu_seconds: float = 0
    sent: int = 0
    right: int = 0
    busy: int = 0
    busy_without_retry_after: int = 0
    example: str = ""
    """One of the replies that were neither right nor `busy`."""

    @property
    def rate(self) -> float:
        return self.right / self.seconds


def replay(
    port: int, loads: Sequence[Load], seconds: float, at_start: Callable[[], object] = lambda: None
) -> list[Tally]:
    """Sends all the loads at once, for at most `seconds`. Every reply must be right, or a proper `busy`."""
    over = threading.Event()
    with ThreadPoolExecutor(len(loads)) as pool, contextlib.ExitStack() as stack:
        stack.callback(over.set)
        programs = [stack.enter_context(_ready_wrk(port, load, seconds)) for load in loads]
        time.sleep(0.1)  # wrk's main thread gets ready for its SIGINT only after the sending one has started.
        at_start()
        for wrk in programs:
            print(file=wrk.stdin, flush=True)
        samplings = [pool.submit(_send_samples, port, load, over) for load in loads]
        tallies = [_await_tally(wrk) for wrk in programs]

    for load, tally, sampling in zip(loads, tallies, samplings, strict=True):
        samples = sampling.result()
        tally.sent += samples.sent
        tally.right += samples.right
        tally.busy += samples.busy
        if wrong := tally.sent - tally.right - tally.busy:
            raise WrongOutcome(
                f"{load.title}: {wrong} of {tally.sent} got no reply with {load.mark};"
                f" one got {tally.example or 'none at all'}"
            )
        expect(f"{load.title}: `busy` without Retry-After", tally.busy_without_retry_after, 0)
    return tallies


@contextlib.contextmanager
def _ready_wrk(port: int, load: Load, seconds: float) -> Iterator["subprocess.Popen[str]"]:
    with tempfile.NamedTemporaryFile() as file:
        requests = load.requests[: len(load.requests) - load.samples]
        file.writelines(request.encode() + b"\0" for request in requests)
        file.flush()
        command = [program("wrk"), "-t1", f"-c{load.connections}", f"-d{round(seconds + _PATIENCE)}s"]
        command += ["-s", _SCRIPT, f"http://127.0.0.1:{port}", "--", file.name, load.mark, str(seconds)]
        command += ["once" if load.once else "again"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as wrk:
            try:
                if "ready\n" not in (wrk.stdout or ()):
                    raise RuntimeError(f"wrk ended with {wrk.wait()} before it sent anything")
                yield wrk
            finally:
                wrk.kill()


def _await_tally(wrk: "subprocess.Popen[str]") -> Tally:
    for line in wrk.stdout or ():
        if line == "finished\n":
            wrk.send_signal(signal.SIGINT)
        elif line.startswith("{"):
            return Tally(**json.loads(line))
    raise RuntimeError(f"wrk ended with {wrk.wait()} and no tally")


def _send_samples(port: int, load: Load, over: threading.Event) -> Tally:
    tally = Tally()
    for request in load.requests[len(load.requests) - load.samples :]:
        client = Client(port, request.authorization)
        reply = client.request(request.method, request.path, body=request.body or None)
        tally.sent += 1
        if reply.code == "busy":
            tally.busy += 1
        elif load.mark in reply.text and request.is_answered_by(reply):
            tally.right += 1
        else:
            raise WrongOutcome(f"{load.title}: {request} got {reply!r}")
        if over.wait(_SAMPLE_PAUSE):
            break
    return tally
