"""Another date for a server or a `seckill`, through libfaketime."""

import atexit
import functools
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

_LIBRARY = "faketime/libfaketimeMT.so.1"


@functools.cache
def _real_timers():
    folder = Path(tempfile.mkdtemp(prefix="seckill-timers-"))
    atexit.register(shutil.rmtree, folder)
    source, library = Path(__file__).with_name("real_timers.cpp"), folder / "real_timers.so"
    subprocess.run(["g++", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


def clock_set_to(moment):
    """The environment of programs for which it is now `moment`, a Unix time. Their clock runs on."""
    found = [path for folder in ("lib*", "lib/*") for path in Path("/usr").glob(f"{folder}/{_LIBRARY}")]
    if not found:
        raise FileNotFoundError("libfaketime is not installed; ./dev test installs what the tests need")
    return {
        # Redis's jemalloc reads the clock while libfaketime allocates, so libc's allocator goes first.
        "LD_PRELOAD": f"{_real_timers()} {found[0]} libc.so.6",
        "FAKETIME": f"{round(moment - time.time()):+d}",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        "NO_FAKE_STAT": "1",
    }
