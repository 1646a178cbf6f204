"""`seckill lock NAME --fair` and `--permits N`."""

import itertools
import os
import signal

import pytest

from harness import BINARY, Process, Redis, eventually, run_seckill

NOT_HELD = 75
QUEUE = "redisson_lock_queue:{job}"
HOLD = "echo started; exec sleep 600"


@pytest.fixture
def server(own, tmp_path):
    return own(Redis(tmp_path / "redis", "--appendonly", "no")).start()


@pytest.fixture
def start(own, server, tmp_path):
    numbers = itertools.count()

    def start(script, *options):
        command = [BINARY, "lock", "job", "--redis", server.url, *options, "--", "sh", "-c", script]
        return own(Process(command, tmp_path / f"lock-{next(numbers)}.log")).start()

    return start


@pytest.fixture
def try_once(server):
    return lambda *options: run_seckill(
        "lock", "job", "--redis", server.url, "--wait", "0", *options, "--", "true"
    )


def running(process):
    process.wait_until(lambda: "started" in process.log)
    return process


def test_fair_commands_run_in_order_of_arrival_and_pass_a_killed_one(start, try_once, server, tmp_path):
    redis, order = server.client(), tmp_path / "order"
    first = running(start(HOLD, "--fair"))
    waiting = []
    for name in "abcd":
        waiting.append(start(f"echo {name} $SECKILL_FENCE >>{order}", "--fair", "--lease", "2s"))
        eventually(lambda: redis.llen(QUEUE) == len(waiting))
    assert try_once("--fair").status == NOT_HELD

    waiting.pop(1).signal(signal.SIGKILL)
    first.stop()
    assert [process.wait() for process in waiting] == [0, 0, 0]
    names, fences = order.read_text().split()[::2], order.read_text().split()[1::2]
    assert names == ["a", "c", "d"]
    assert int(fences[0]) < int(fences[1]) < int(fences[2])
    assert redis.keys() == ["redisson_lock_token:{job}"]


def test_only_so_many_commands_run_and_a_killed_ones_permit_returns(start, try_once, server):
    living, dying = (running(start(HOLD, "--permits", "2", "--lease", "2s")) for _ in range(2))
    refused = try_once("--permits", "2")
    assert (refused.status, refused.stderr) == (
        NOT_HELD,
        "seckill: lock 'job': too few of its permits are free\n",
    )

    dying.signal(signal.SIGKILL)
    successor = running(start(HOLD, "--permits", "2"))
    assert try_once("--permits", "2").status == NOT_HELD  # The living one's lease was renewed.
    assert [process.stop() for process in (living, successor)] == [128 + signal.SIGTERM] * 2
    assert server.client().keys() == []


def test_a_command_that_loses_its_permit_is_ended(start, server):
    process = running(start(HOLD, "--permits", "2", "--lease", "2s"))
    server.client().delete("{job}:timeout")
    assert process.wait() == NOT_HELD
    assert "was lost" in process.log


def test_another_size_or_kind_on_the_same_name_is_refused(start, try_once):
    running(start(HOLD, "--permits", "2"))
    resized = try_once("--permits", "3")
    assert resized.status == 2
    assert "has 2 permits, not 3" in resized.stderr
    fair = try_once("--fair")
    assert fair.status == NOT_HELD
    assert "another type" in fair.stderr


def test_a_permit_has_no_fence_even_inside_another_lock(server):
    inner = [os.fspath(BINARY), "lock", "inner", "--redis", server.url, "--permits", "1", "--"]
    done = run_seckill(
        "lock", "outer", "--redis", server.url, "--", *inner, "sh", "-c", "echo ${SECKILL_FENCE-none}"
    )
    assert done.ok().stdout == "none\n"
