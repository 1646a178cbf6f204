"""The harness shields the tests from the way in which pytest was started."""

import json
import os
import signal
import subprocess
import sys

from harness import ROOT

WHAT_A_CHILD_SEES = """
    grep -E '^Sig(Blk|Ign)' /proc/self/status
    umask
    readlink /proc/self/fd/0
    date +%Z
    locale charmap
    env | grep ^SECKILL_"""


def test_a_child_inherits_nothing_odd_from_whoever_started_pytest(tmp_path):
    probe = tmp_path / "test_probe.py"
    probe.write_text(
        "import pathlib, subprocess\n"
        "def test_probe():\n"
        f"    seen = subprocess.check_output(['bash', '-c', {json.dumps(WHAT_A_CHILD_SEES)}])\n"
        "    pathlib.Path('seen').write_bytes(seen)\n"
    )
    ignored = ",".join(str(int(number)) for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT))
    oddly = ["sh", "-c", 'umask 077; exec "$@" <&-', "sh", "env", "-i", f"--ignore-signal={ignored}"]
    oddly += ["--block-signal=TERM,USR1", f"PATH={os.environ['PATH']}", f"PYTHONPATH={ROOT}/tests/system"]
    oddly += ["TZ=Asia/Tokyo", "LC_ALL=POSIX", "SECKILL_LIMIT_RATE=1", "SECKILL_TEST_SEEDS=7"]
    pytest = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "conftest", "--capture=no"]

    done = subprocess.run([*oddly, *pytest, probe], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "seen").read_text().splitlines() == [
        "SigBlk:\t0000000000000000",
        "SigIgn:\t0000000000000000",
        "0022",
        "/dev/null",
        "UTC",
        "UTF-8",
        "SECKILL_TEST_SEEDS=7",
    ]
