"""Installs the libraries of the build under test, and builds another project's program on them."""

import shutil
import subprocess

from .process import DIES_WITH_US, environment
from .seckill import BINARY, ROOT

BUILD = BINARY.parents[1]


def run(*words, **options):
    """Runs a tool that must succeed, and returns its output."""
    command = [*DIES_WITH_US, *map(str, words)]
    done = subprocess.run(command, text=True, capture_output=True, env=environment(), **options)
    assert done.returncode == 0, f"{words}\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
    return done.stdout


def compiler_of_the_build():
    cache = (BUILD / "CMakeCache.txt").read_text().splitlines()
    return next(line.partition("=")[2] for line in cache if line.startswith("CMAKE_CXX_COMPILER:"))


def install_libraries(prefix):
    run("cmake", "--install", BUILD, "--prefix", prefix, "--component", "libraries")
    return prefix


def build_consumer(folder, *options):
    """Builds a copy of tests/install with these CMake options, and returns its program."""
    shutil.copytree(ROOT / "tests/install", folder / "consumer")
    run("cmake", "-G", "Ninja", "-S", folder / "consumer", "-B", folder / "build", *options)
    run("cmake", "--build", folder / "build")
    return folder / "build/consumer"
