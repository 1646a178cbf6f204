"""Earlier releases: what each stored and offered is recorded in tests/system/recorded.

The long tests and the benchmarks also build their programs from git history, into build/releases.
"""

import fcntl
import shutil
import subprocess
from dataclasses import dataclass

from .process import DIES_WITH_US, environment
from .seckill import ROOT
from .snapshot import Snapshot


class BuildError(Exception):
    pass


@dataclass(frozen=True)
class Release:
    version: str
    commit: str
    has_rules: bool = True  # And lines, draws, webhooks and the journal, which came with them.
    optimized: bool = False  # Only benchmarks need that, and it doubles the time to build.

    @property
    def recorded(self):
        """The folder that `python -m harness.recording VERSION` writes."""
        return ROOT / "tests/system/recorded" / self.version

    def snapshot(self, name):
        return Snapshot(self.recorded / name)

    @property
    def prefix(self):
        """Where it is installed: bin, include, lib and share."""
        return self._folder / "installed"

    @property
    def binary(self):
        return self.prefix / "bin/seckill"

    @property
    def _folder(self):
        return ROOT / "build/releases" / (self.commit[:7] + ("" if self.optimized else "-quick"))

    def build(self):
        """Builds and installs it, unless that is done. Waits if another process is doing so."""
        if not self.prefix.exists():
            self._require_commit()
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.prefix.exists():
                self._build_and_install()
        return self

    def _require_commit(self):
        probe = subprocess.run(["git", "-C", ROOT, "cat-file", "-e", self.commit], capture_output=True)
        if probe.returncode != 0:
            raise BuildError(
                f"seckill {self.version} is built from commit {self.commit[:7]}, which git cannot find here. "
                f"In a shallow clone, run `git fetch --unshallow`.\n{probe.stderr.decode()}"
            )

    def _build_and_install(self):
        source, archive, staged = (self._folder / name for name in ("source", "source.tar", "staged"))
        shutil.rmtree(source, ignore_errors=True)
        source.mkdir()
        _run("git", "-C", ROOT, "archive", "--output", archive, self.commit)
        _run("tar", "--extract", "--no-same-owner", "--file", archive, "--directory", source)
        archive.unlink()
        if not self.optimized:
            presets = source / "CMakePresets.json"
            presets.write_text(presets.read_text().replace("-O2", "-O0"))
        # Its own script knows its packages and flags, and shares ccache with ours.
        _run(source / "dev", "build")
        _run("cmake", "--install", source / "build/release", "--prefix", staged)
        staged.rename(self.prefix)  # A build that was interrupted leaves no prefix.


def _run(*words):
    command = [*DIES_WITH_US, *map(str, words)]
    done = subprocess.run(command, env=environment(), input="", capture_output=True, text=True)
    if done.returncode != 0:
        raise BuildError(f"{' '.join(map(str, words))} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")


# Oldest first. Today's program must open what each has stored.
RELEASES = [
    Release("0.1.0", "8a02e18a064b09d24dd43b9b315ba6e131367f41", has_rules=False),
    Release("0.2.0", "3a1c30a5050c0bb515bc49b16a84435d74d497ef"),
]
