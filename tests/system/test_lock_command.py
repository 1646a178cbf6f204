"""`seckill lock NAME -- CMD`."""

import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, ROOT, Process, Proxy, Redis, eventually, free_port, run_seckill

NOT_HELD = 75


@pytest.fixture
def server(own, tmp_path):
    return own(Redis(tmp_path / "redis", "--appendonly", "no", password="hush-hush")).start()


@pytest.fixture
def lock(server):
    def run(*words, options=(), **settings):
        return run_seckill("lock", "job", "--redis", server.url, *options, "--", *words, **settings)

    return run


@pytest.fixture
def start_lock(own, server, tmp_path):
    """Runs a shell script under the lock, and returns once it has printed `started` and a process id."""

    def start(script, *options, url=None):
        command = [BINARY, "lock", "job", "--redis", url or server.url, *options, "--", "sh", "-c", script]
        process = own(Process(command, tmp_path / "lock.log")).start()
        return process, int(process.wait_until(lambda: re.search(r"started (\d+)\n", process.log))[1])

    return start


def alive(pid):
    try:
        return not Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return False


def test_the_command_gets_its_words_input_and_fence_and_gives_its_status(lock, server):
    script = 'read -r line; echo "$SECKILL_FENCE $line $1 $2"; exit 7'
    done = lock("sh", "-c", script, "sh", "--wait", "a  b;$x", input="hello\n")
    fence = server.client().get("redisson_lock_token:{job}")
    assert (done.status, done.stdout, done.stderr) == (7, f"{fence} hello --wait a  b;$x\n", "")
    assert not server.client().exists("job")


def test_the_command_inherits_no_connection(lock):
    assert "socket" not in lock("ls", "-l", "/proc/self/fd/").ok().stdout


def test_a_command_that_cannot_run_is_reported_as_a_shell_would(lock, server):
    missing = lock("no-such-program")
    assert missing.status == 127
    assert "no-such-program" in missing.stderr
    assert lock("/dev/null").status == 126
    assert not server.client().exists("job")


def test_a_second_command_waits_or_gives_up(start_lock, lock, own, server, tmp_path):
    first, _ = start_lock("echo started $$; exec sleep 600")
    for wait in ("0", "100ms"):
        refused = lock("echo", "ran", options=["--wait", wait])
        assert (refused.status, refused.stdout) == (NOT_HELD, "")
        assert "held by another" in refused.stderr

    eventually(lambda: not server.client().pubsub_channels())
    second = own(
        Process([BINARY, "lock", "job", "--redis", server.url, "--", "true"], tmp_path / "second.log")
    )
    second.start().wait_until(server.client().pubsub_channels)
    assert first.stop() == 128 + signal.SIGTERM
    assert second.wait() == 0


def test_the_lease_is_renewed_while_the_command_runs(lock):
    lock("sleep", "2.5", options=["--lease", "2s"]).ok()


@pytest.mark.parametrize("name", ["TERM", "HUP", "USR1"])
def test_signals_are_forwarded(start_lock, server, name):
    process, _ = start_lock(f"trap 'exit 9' {name}; echo started $$; while :; do sleep 0.05; done")
    process.signal(signal.Signals[f"SIG{name}"])
    assert process.wait() == 9
    assert not server.client().exists("job")


def test_a_killed_shell_leaves_no_work_running_without_the_lock(start_lock):
    process, worker = start_lock("sleep 600 & echo started $!; wait")
    assert process.stop() == 128 + signal.SIGTERM
    assert not alive(worker)


def test_the_command_reads_the_terminal_and_gets_its_interrupt(server):
    terminal, its_end = pty.openpty()
    script = "trap 'exit 9' INT; read -r line; echo got-$line; while :; do sleep 0.05; done"
    command = ["setsid", "--ctty", "env", "--default-signal", BINARY, "lock", "job", "--redis", server.url]
    with subprocess.Popen(
        [*command, "--", "sh", "-c", script], stdin=its_end, stdout=subprocess.PIPE
    ) as process:
        try:
            os.write(terminal, b"typed\n")
            assert process.stdout.readline() == b"got-typed\n"
            os.write(terminal, b"\x03")
            assert process.wait(60) == 9
        finally:
            process.kill()
            os.close(terminal)
            os.close(its_end)


def test_losing_the_lock_ends_even_a_stubborn_orphan(start_lock, server):
    process, orphan = start_lock("trap '' TERM; (sleep 600 & echo started $!); sleep 600", "--lease", "2s")
    server.client().delete("job")
    assert process.wait() == NOT_HELD
    assert "was lost" in process.log
    assert not alive(orphan)


@pytest.mark.slow
def test_a_command_that_is_cut_off_has_ended_before_the_next_one_starts(start_lock, lock, own, server):
    proxy = own(Proxy(server.port))
    process, worker = start_lock(
        "echo started $$; exec sleep 600", "--lease", "4s", url=server.url_at(proxy.port)
    )
    proxy.black_hole()
    lock("test", "!", "-e", f"/proc/{worker}").ok()
    assert process.wait() == NOT_HELD


def kill_alone(pid):
    os.kill(pid, signal.SIGKILL)


def kill_with_its_group(pid):
    os.killpg(pid, signal.SIGKILL)


def kill_by_arguments(pid):
    """As `pkill -9 -f 'seckill lock'` would, but only among this process and its children."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    assert children
    matched = []
    for each in [*map(int, children), pid]:
        if b"seckill\0lock" in Path(f"/proc/{each}/cmdline").read_bytes():
            os.kill(each, signal.SIGSTOP)  # So that none can act on the death of another.
            matched.append(each)
    assert pid in matched
    for each in matched:
        os.kill(each, signal.SIGKILL)


@pytest.mark.parametrize("kill", [kill_alone, kill_with_its_group, kill_by_arguments])
def test_all_the_commands_processes_die_with_seckill_before_the_next_one_starts(
    start_lock, lock, tmp_path, kill
):
    pids = tmp_path / "pids"
    work = tmp_path / "work"
    work.write_text(f"echo $$ >>{pids}; exec sleep 60")
    orphan, own_session, own_group = (
        f"(sh {work} &)",
        f"(setsid sh {work} &)",
        f"bash -c 'set -m; sh {work} & wait' &",
    )
    script = f"trap '' TERM; {orphan}; {own_session}; {own_group} echo started $$; sleep 60"
    process, _ = start_lock(script, "--lease", "1500ms")
    eventually(lambda: pids.exists() and len(pids.read_text().split()) == 3)
    workers = [int(pid) for pid in pids.read_text().split()]
    assert len({os.getpgid(pid) for pid in workers}) == 3
    assert len({os.getsid(pid) for pid in workers}) == 2

    kill(process.pid)
    lock("sh", "-c", " && ".join(f"test ! -e /proc/{pid}" for pid in workers)).ok()


@pytest.mark.parametrize("spelling", [["--redis", "{}"], ["--redis={}"]])
def test_no_process_shows_the_password(server, spelling):
    script = """for (( pid = $$; pid != $1; pid = $(awk '/^PPid/ { print $2 }' /proc/$pid/status) )); do
        cat /proc/$pid/cmdline; grep --null-data hush /proc/$pid/environ || true
    done"""
    option = [word.format(server.url) for word in spelling]
    shown = run_seckill("lock", "job", *option, "--", "bash", "-c", script, "bash", os.getpid()).ok().stdout
    assert "lock\0job\0--redis" in shown
    assert "hush-hush" not in shown


def test_a_certificate_with_a_plain_url_does_not_pass_for_encryption(server):
    variables = {"SECKILL_REDIS_URL": server.url, "SECKILL_REDIS_CA_FILE": "/dev/null"}
    refused = run_seckill("lock", "job", "--config", "/dev/null", "--", "true", env=variables)
    assert (refused.status, "does not ask for TLS" in refused.stderr) == (2, True)


def test_the_settings_name_the_redis_and_its_replicas(server, tmp_path):
    settings = tmp_path / "seckill.toml"
    settings.write_text(f'[redis]\nurl = "{server.url}"\n')
    run_seckill("lock", "job", "--config", settings, "--", "true").ok()
    refused = run_seckill(
        "lock", "job", "--config", settings, "--", "true", env={"SECKILL_REDIS_REPLICAS": 1}
    )
    assert refused.status == NOT_HELD
    assert "replicas" in refused.stderr
    words = ["lock", "job", "--config", settings, "--replicas", "auto", "--", "true"]
    run_seckill(*words, env={"SECKILL_REDIS_REPLICAS": 1}).ok()


def test_replicas_are_counted_by_default_which_takes_info(lock, server):
    server.client().execute_command("ACL", "SETUSER", "default", "-info")
    refused = lock("echo", "ran")
    assert (refused.status, refused.stdout) == (NOT_HELD, "")
    assert "allow INFO, or give a number" in refused.stderr
    lock("true", options=["--replicas", "0"]).ok()


def test_faults_are_named_and_the_command_does_not_run(server):
    server.client().set("text", "precious")
    for name, url, cause in [
        ("text", server.url, "another type"),
        ("job", server.url_at(free_port()), "unavailable"),
        ("job", server.url.replace("hush-hush", "hush-wrong"), "WRONGPASS"),
    ]:
        failed = run_seckill("lock", name, "--redis", url, "--wait", "0", "--", "echo", "ran")
        assert (failed.status, failed.stdout) == (NOT_HELD, "")
        assert cause in failed.stderr
        assert "hush" not in failed.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["", "--", "true"], "empty"),
        (["job", "--lease", "0", "--", "true"], "lease"),
        (["job", "--wait", "soon", "--", "true"], "soon"),
        (["job", "--replicas", "-1", "--", "true"], "replicas"),
        (["job"], "CMD"),
        *((["job", f"--permits={n}", "--", "true"], "--permits must") for n in (0, -1, "2x", 2**31)),
        (["job", "--fair", "--permits", "2", "--", "true"], "not both"),
    ],
)
def test_a_wrong_call_is_a_usage_error(words, cause):
    wrong = run_seckill("lock", "--redis", f"redis://127.0.0.1:{free_port()}", *words)
    assert wrong.status == 2
    assert cause in wrong.stderr


@pytest.mark.parametrize(
    ("example", "output"),
    [
        ("lock_blocking", "page 3\n1 printer left\n"),
        ("lock_coroutine", r"report written with fence \d{16}\n"),
        ("lock_kinds", "2 encoders left\nboth shards are loaded\n"),
    ],
)
def test_the_examples_run(server, example, output):
    done = subprocess.run([BINARY.with_name(example), server.url], capture_output=True, text=True, check=True)
    assert re.search(output + r"\Z", done.stdout)


def test_the_manual_quotes_only_code_that_is_compiled():
    compiled = " ".join("".join(path.read_text() for path in ROOT.glob("examples/lock_*.cpp")).split())
    quotes = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/lock.md").read_text(), re.DOTALL)
    assert quotes
    for quote in quotes:
        assert " ".join(quote.split()) in compiled
