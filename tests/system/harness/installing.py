"""Installs the libraries of the build under test, and builds another project's program on them."""

import shutil
import subprocess
from pathlib import Path

from .process import DIES_WITH_US, environment
from .seckill import BINARY, ROOT

BUILD = BINARY.parents[1]
# ccache finds only what was compiled under the same locale.
CACHE_LOCALE = "LANG=C.UTF-8"


def run(*words, **options):
    """Runs a tool that must succeed, and returns its output."""
    command = [*DIES_WITH_US, *map(str, words)]
    done = subprocess.run(command, text=True, capture_output=True, env=environment(), **options)
    assert done.returncode == 0, f"{words}\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
    return done.stdout


def compiler_of_the_build():
    cache = (BUILD / "CMakeCache.txt").read_text().splitlines()
    return next(line.partition("=")[2] for line in cache if line.startswith("CMAKE_CXX_COMPILER:"))


def copy_compiler_cache(target):
    """Our ccache, for the owner of the folder above `target`.

    It spares a build only the units whose compiler, flags, source and headers are the same as in ours.
    """
    ours = Path(run("ccache", "--get-config", "cache_dir").strip())
    target.mkdir()
    # Its entries are in folders 0 to f. The rest is its settings, and the files of compilers at work.
    for folder in ours.glob("[0-9a-f]"):
        run("cp", "--recursive", "--reflink=auto", folder, target)
    run("chown", "-R", f"--reference={target.parent}", target)


def install_libraries(prefix):
    run("cmake", "--install", BUILD, "--prefix", prefix, "--component", "libraries")
    return prefix


def build_consumer(folder, *options):
    """Builds a copy of tests/install with these CMake options, and returns its program."""
    shutil.copytree(ROOT / "tests/install", folder / "consumer")
    run("cmake", "-G", "Ninja", "-S", folder / "consumer", "-B", folder / "build", *options)
    run("cmake", "--build", folder / "build")
    return folder / "build/consumer"
