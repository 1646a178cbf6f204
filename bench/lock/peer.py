"""A process that uses locks when told to: ours or Redisson's. tests/lock/peer.cpp lists the commands."""

import os
import select
import subprocess
from pathlib import Path

from harness import BINARY, ROOT

OURS = "seckill"
OLD_REDISSON, NEW_REDISSON = "3.13.6", "4.8.0"
PATIENCE = 120


def command_of(implementation: str, *java_options: str) -> list[str | Path]:
    if implementation == OURS:
        return [BINARY.with_name("lock_peer")]
    subprocess.run([ROOT / "tests/lock/redisson/build"], check=True)
    built = ROOT / f"build/java/redisson-{implementation}"
    return ["java", *java_options, "-cp", f"{built}/classes:{built}/dependency/*", "Peer"]


class Peer:
    """It ends when its input does, so it cannot outlive this process."""

    def __init__(self, implementation: str, url: str, log: Path, lease_ms: int, *java_options: str) -> None:
        self.implementation = implementation
        self._log = log
        with log.open("ab") as errors:
            self._process = subprocess.Popen(
                [*command_of(implementation, *java_options), url, str(lease_ms)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                bufsize=0,
            )
        self.pid = self._process.pid
        self._read_line()

    def send(self, command: str, kind: str, name: str, number: int = 0) -> None:
        assert self._process.stdin
        self._process.stdin.write(f"{command} {kind} {name} {number}\n".encode())

    def answered(self, timeout: float = 0) -> bool:
        assert self._process.stdout
        return bool(select.select([self._process.stdout], [], [], timeout)[0])

    def answer(self) -> int:
        line = self._read_line()
        if line.startswith("error"):
            raise RuntimeError(f"{self.implementation}: {line}")
        return int(line)

    def ask(self, command: str, kind: str, name: str, number: int = 0) -> int:
        self.send(command, kind, name, number)
        return self.answer()

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()

    def _read_line(self) -> str:
        assert self._process.stdout
        line = b""
        while not line.endswith(b"\n"):
            if not self.answered(PATIENCE) or not (more := os.read(self._process.stdout.fileno(), 4096)):
                raise RuntimeError(f"{self.implementation} did not answer:\n{self._log.read_text()[-4000:]}")
            line += more
        return line.decode()
