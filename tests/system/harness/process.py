"""Child processes that cannot outlive the tests, and ports for them."""

import contextlib
import os
import random
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .waiting import eventually

# The kernel sends the parent-death signal when the *thread* that forked ends, so one thread forks all.
_spawner = ThreadPoolExecutor(max_workers=1, thread_name_prefix="spawner")
_claims = []


def free_port():
    """A loopback port that stays ours while its server is down.

    It lies below the range of outgoing connections, and an abstract socket claims it against other test runs.
    """
    while True:
        port = random.SystemRandom().randrange(10_000, 22_000)
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0seckill-test-port-{port}")
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
            continue
        _claims.append(claim)
        return port


def program(name, variable=None, folders=("/usr/sbin",)):
    """The program that the environment's `variable` names, or else `name` in `folders` or on PATH."""
    wanted = os.environ.get(variable or "", name)
    found = shutil.which(wanted, path=os.pathsep.join([*folders, os.environ["PATH"]]))
    if not found:
        raise FileNotFoundError(f"{wanted} is not installed; ./dev test installs what the tests need")
    return Path(found).absolute()


def environment(extra=None):
    """Ours, without anything that would override a test's settings."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SECKILL_")}
    return kept | {name: str(value) for name, value in (extra or {}).items()}


DIES_WITH_US = (program("setpriv"), "--pdeathsig", "KILL")


class Process:
    """A program that can be started again. Its output is appended to `log_path`."""

    def __init__(self, command, log_path, *, env=None, cwd=None):
        self.command = list(command)
        self.log_path = Path(log_path)
        self.env = dict(env or {})
        self.cwd = cwd
        self._child = None

    def start(self, *, wait=True):
        """Starts it unless it runs, and waits until it answers."""
        if not self.running:
            self.log_path.parent.mkdir(parents=True, exist_ok=True)
            with self.log_path.open("ab") as log:
                self._child = _spawner.submit(
                    subprocess.Popen,
                    [*DIES_WITH_US, *map(str, self.command)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment(self.env),
                    cwd=self.cwd,
                    start_new_session=True,
                ).result()
        if wait:
            self.wait_until(self.answers)
        return self

    def answers(self):
        """Whether it is ready for work. Each kind of server has its own check."""
        return True

    def wait_until(self, condition, timeout=120):
        """As `eventually`, but fails at once, with the log, if the process ends."""

        def reached():
            if result := condition():
                return result
            if not self.running:
                raise RuntimeError(f"{self.command[0]} ended with {self.status}:\n{self.log[-4000:]}")
            return None

        return eventually(reached, timeout, what=f"{self.command[0]}, see {self.log_path}")

    def wait_for_log(self, text, timeout=120):
        self.wait_until(lambda: text in self.log, timeout)

    @property
    def pid(self):
        return self._child.pid

    @property
    def status(self):
        """The exit status, negative for a signal; None while it runs."""
        return self._child.poll() if self._child else None

    @property
    def running(self):
        return self._child is not None and self._child.poll() is None

    @property
    def log(self):
        return self.log_path.read_text(errors="replace") if self.log_path.exists() else ""

    @property
    def resident_megabytes(self):
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def signal(self, number):
        if self._child:
            self._child.send_signal(number)

    def wait(self, timeout=60):
        return self._child.wait(timeout) if self._child else None

    def kill(self):
        """kill -9."""
        self.signal(signal.SIGKILL)
        self.wait()

    def stop(self, timeout=60):
        """SIGTERM. Returns the exit status."""
        self.signal(signal.SIGTERM)
        self.thaw()
        try:
            return self.wait(timeout)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def restart(self):
        """kill -9, then start on the same port and data."""
        self.kill()
        return self.start()

    def freeze(self):
        """SIGSTOP. Returns once the process has stopped."""
        self.signal(signal.SIGSTOP)
        eventually(lambda: Path(f"/proc/{self.pid}/stat").read_text().rpartition(") ")[2].startswith("T"))

    def thaw(self):
        self.signal(signal.SIGCONT)

    @contextlib.contextmanager
    def frozen(self):
        self.freeze()
        try:
            yield self
        finally:
            self.thaw()

    @contextlib.contextmanager
    def down(self):
        """Killed for the length of the block."""
        self.kill()
        try:
            yield self
        finally:
            self.start()

    def close(self):
        """Ends it for good."""
        self.kill()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()
