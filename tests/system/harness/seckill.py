"""The program under test. SECKILL_BINARY names another build."""

import json
import os
import re
import signal
import subprocess
from http.client import HTTPException
from pathlib import Path

from .http import Client
from .process import DIES_WITH_US, Process, environment

ROOT = Path(__file__).resolve().parents[3]
BINARY = Path(os.environ.get("SECKILL_BINARY", ROOT / "build/release/bin/seckill")).absolute()

_SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|FATAL): \w+Sanitizer|: runtime error: ")


def source_file(name):
    """The one file of that name under src, in whichever folder it is."""
    found = list((ROOT / "src").rglob(name))
    assert len(found) == 1, f"src should have one {name}, and has {found}"
    return found[0]


def assert_no_sanitizer_report(output):
    found = _SANITIZER_REPORT.search(output)
    assert not found, output[found.start() :][:8000]


def to_toml(settings):
    """The text of {"section": {"key": value}}. A value of None leaves its key out."""

    def value_of(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {value_of(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(value_of, value)) + "]"
        return json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)

    lines = []
    for section, keys in settings.items():
        lines.append(f"[{section}]")
        lines += [f"{key} = {value_of(value)}" for key, value in keys.items() if value is not None]
    return "\n".join(lines) + "\n"


class Metrics(dict):
    def __missing__(self, name):
        """A sample with a label may appear only later, so to `eventually` this means "not yet"."""
        raise AssertionError(f"/metrics has no {name}")


class Result:
    """What a command did."""

    def __init__(self, done):
        self.status = done.returncode
        self.stdout = done.stdout
        self.stderr = done.stderr

    @property
    def json(self):
        return json.loads(self.stdout)

    def ok(self):
        assert self.status == 0, self
        return self

    def __repr__(self):
        return f"<exit {self.status}\n{self.stdout[-3000:]}{self.stderr[-3000:]}>"


def run_seckill(*words, binary=BINARY, env=None, timeout=120, **options):
    """Runs one command to its end. A crash or a sanitizer's report fails the test."""
    done = subprocess.run(
        [*DIES_WITH_US, binary, *map(str, words)],
        env=environment(env),
        timeout=timeout,
        capture_output=True,
        text=True,
        errors="replace",
        **({"input": ""} | options),
    )
    result = Result(done)
    assert_no_sanitizer_report(result.stderr)
    assert result.status >= 0, result
    return result


class Serve(Process):
    """One `seckill serve`. `http` sends no token, `admin` the admin token."""

    def __init__(self, command, log_path, settings, env):
        super().__init__(command, log_path, env=env)
        self.port = _port_of(settings["http"]["listen"])
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = Client(self.port)
        admin = settings["admin"]
        self.admin = Client(_port_of(admin.get("listen") or self.url), f"Bearer {admin['token']}")
        self._may_end = False

    def start(self, *, wait=True):
        self._may_end = False
        return super().start(wait=wait)

    def answers(self, path="/readyz"):
        try:
            return self.http.get(path).status == 200
        except (OSError, HTTPException):
            return False

    def signal(self, number):
        if self.running and number in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT):
            self._may_end = True
        super().signal(number)

    def kill(self):
        self._assert_no_surprise()
        super().kill()

    def wait(self, timeout=60):
        """Waits for an end that the test expects, and returns the exit status."""
        self._may_end = True
        return super().wait(timeout)

    def metrics(self):
        """/metrics as {'name{label="value"}': number}."""
        reply = self.admin.get("/metrics")
        assert reply.status == 200, reply
        samples = (line.rpartition(" ") for line in reply.text.splitlines() if line and line[0] != "#")
        return Metrics({name: float(value) for name, _, value in samples})

    def close(self):
        """Stops it in good order, so that LeakSanitizer has its say, and checks how it ended."""
        self._assert_no_surprise()
        if self.running and not self._may_end:
            status = self.stop()
            assert_no_sanitizer_report(self.log)
            assert status == 0, f"serve answered SIGTERM with {status}:\n{self.log[-4000:]}"
        super().kill()
        assert_no_sanitizer_report(self.log)

    def _assert_no_surprise(self):
        assert self.status is None or self._may_end, f"serve ended with {self.status}:\n{self.log[-6000:]}"


def _port_of(address):
    return int(address.rpartition(":")[2])
