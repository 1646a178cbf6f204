"""The lock library against the real Redisson, each in a process of its own, in both directions."""

import contextlib
import itertools

import pytest

from bench.lock.peer import NEW_REDISSON, OLD_REDISSON, OURS, Peer
from harness import Redis, eventually, free_port

# A waiter that gets in was woken: no lease or wait ends before the test would have failed.
LONG = 600_000
QUICK_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
CHANNELS = {"mutex": "redisson_lock__channel", "multi": "redisson_lock__channel", "permit": "redisson_sc"}
numbers = itertools.count()


class Stage:
    """A Redis, a C++ process and a Java process."""

    def __init__(self, stack, folder, version, *, cluster=False, lease=LONG):
        options = ["--cluster-enabled", "yes", "--cluster-port", free_port()] if cluster else []
        options += ["--cluster-announce-ip", "127.0.0.1"] if cluster else []
        server = stack.enter_context(Redis(folder, "--appendonly", "no", *options))
        self.redis = stack.enter_context(server.client())
        if cluster:
            self.redis.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
            eventually(lambda: "cluster_state:ok" in self.redis.execute_command("CLUSTER", "INFO"))
        url = f"redis{'+cluster' if cluster else ''}://127.0.0.1:{server.port}"
        self.cpp, self.java = (
            stack.enter_context(contextlib.closing(Peer(name, url, folder / "peers.log", lease, *QUICK_JVM)))
            for name in (OURS, version)
        )

    def both_directions(self):
        """(first, second, a new lock name), once with each side first."""
        for first, second in itertools.permutations([self.cpp, self.java]):
            name = f"订单:{next(numbers):04}"
            yield first, second, name

    def await_sleeping(self, waiter, channel):
        def listening():
            return self.redis.pubsub_channels(channel) or self.redis.pubsub_shardchannels(channel)

        def scripts_run():
            calls = self.redis.info("commandstats")
            return [calls.get(f"cmdstat_{name}", {}).get("calls") for name in ("eval", "evalsha")]

        def quiet():
            before = scripts_run()
            if waiter.answered(0.1):
                pytest.fail(f"{waiter.implementation} did not wait")
            return listening() and scripts_run() == before

        eventually(quiet)

    def assert_excludes_and_wakes(self, held, wanted):
        for holder, waiter, name in self.both_directions():
            if held == "permit":
                self.redis.set(name, 1)
            assert holder.ask("take", held, name)
            assert not waiter.ask("take", wanted, name)
            waiter.send("take", wanted, name, LONG)
            self.await_sleeping(waiter, f"{CHANNELS.get(wanted, 'redisson_rwlock')}:{{{name}}}")
            released = holder.ask("give", held, name)
            assert waiter.answer() > released
            assert not holder.ask("take", held, name)
            waiter.ask("give", wanted, name)
            assert self.redis.get(name) == ("1" if held == "permit" else None)

    def enlist(self, peer, name, number):
        """Returns once the waiter is in the fair lock's queue, and listens."""
        queue = f"redisson_lock_queue:{{{name}}}"
        place = self.redis.llen(queue)
        peer.ask("enlist", "fair", name, number)
        channel = f"redisson_lock__channel:{{{name}}}:{eventually(lambda: self.redis.lindex(queue, place))}"
        eventually(lambda: self.redis.pubsub_channels(channel) or self.redis.pubsub_shardchannels(channel))

    def lasting_keys(self, name):
        """Receipts are deleted a moment after the call. Fences and a latch's openings are meant to stay."""
        expected = ("receipt", "unlock_latch", "redisson_lock_token", "seckill_lock_opened")
        return [key for key in self.redis.keys(f"*{name}*") if not any(part in key for part in expected)]

    def assert_fair(self):
        for holder, other, name in self.both_directions():
            assert holder.ask("take", "fair", name)
            assert not other.ask("take", "fair", name)
            arrivals = [other, holder, holder, other, other, holder, other, holder]
            for number, peer in enumerate(arrivals):
                self.enlist(peer, name, number)
            holder.ask("give", "fair", name)
            eventually(lambda name=name: self.redis.llen(f"{name}:order") == 8)
            assert self.redis.lrange(f"{name}:order", 0, -1) == list("01234567")
            eventually(lambda name=name: self.lasting_keys(name) == [f"{name}:order"])

    def assert_one_pool(self):
        for first, second, name in self.both_directions():
            assert first.ask("set", "leased", name)
            assert all(peer.ask("take", "leased", name) for peer in (first, second, first))
            assert not any(peer.ask("take", "leased", name) for peer in (first, second))
            second.send("take", "leased", name, LONG)
            self.await_sleeping(second, f"redisson_sc:{{{name}}}")
            released = first.ask("give", "leased", name)
            assert second.answer() > released
            for peer in (first, second, second):
                peer.ask("give", "leased", name)
            assert (self.lasting_keys(name), self.redis.get(name)) == ([name], "3")

    def assert_one_latch(self):
        for setter, waiter, name in self.both_directions():
            assert setter.ask("set", "latch", name, 2)
            assert not waiter.ask("set", "latch", name, 5)
            waiter.ask("give", "latch", name)
            waiter.send("take", "latch", name, LONG)
            self.await_sleeping(waiter, f"redisson_countdownlatch__channel__{{{name}}}")
            opened = setter.ask("give", "latch", name)
            assert waiter.answer() > opened
            assert not self.lasting_keys(name)


@pytest.fixture(scope="module", params=[OLD_REDISSON, NEW_REDISSON])
def version(request):
    return request.param


@pytest.fixture(scope="module")
def stage(version, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Stage(stack, tmp_path_factory.mktemp("redisson"), version)


@pytest.fixture
def make_stage(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda version, **options: Stage(stack, tmp_path, version, **options)


PAIRS = [
    ("mutex", "mutex"),
    ("write", "write"),
    ("write", "read"),
    ("read", "write"),
    ("permit", "permit"),
    ("multi", "multi"),
    ("mutex", "multi"),
]


@pytest.mark.parametrize(("held", "wanted"), PAIRS)
def test_java_and_cpp_exclude_and_wake_each_other(stage, held, wanted):
    stage.assert_excludes_and_wakes(held, wanted)


@pytest.mark.slow
def test_they_do_so_on_a_cluster_where_new_redisson_uses_sharded_messages(make_stage, version):
    stage = make_stage(version, cluster=True)
    for held, wanted in PAIRS[:5]:
        stage.assert_excludes_and_wakes(held, wanted)
    stage.assert_fair()
    stage.assert_one_pool()
    stage.assert_one_latch()

    assert stage.cpp.ask("take", "mutex", "job")
    stage.java.send("take", "mutex", "job", LONG)
    channel = "redisson_lock__channel:{job}"
    stage.await_sleeping(stage.java, channel)
    assert bool(stage.redis.pubsub_shardchannels(channel)) == (version == NEW_REDISSON)


def test_the_fair_lock_is_granted_in_order_of_arrival(stage):
    stage.assert_fair()


def test_they_draw_on_one_pool_of_leased_permits(stage):
    stage.assert_one_pool()


def test_they_wait_on_one_latch(stage):
    stage.assert_one_latch()


def test_a_java_waiter_that_gives_up_costs_nobody_a_place(stage):
    assert stage.cpp.ask("take", "fair", "impatient")
    stage.java.send("take", "fair", "impatient", 1000)
    eventually(lambda: stage.redis.exists("redisson_lock_queue:{impatient}"))
    stage.enlist(stage.cpp, "impatient", 0)
    assert not stage.java.answer()
    eventually(lambda: stage.redis.llen("redisson_lock_queue:{impatient}") == 1)
    stage.enlist(stage.java, "impatient", 1)
    stage.cpp.ask("give", "fair", "impatient")
    eventually(lambda: stage.redis.lrange("impatient:order", 0, -1) == ["0", "1"])


@pytest.mark.long
@pytest.mark.parametrize("killed", ["cpp", "java"])
def test_a_killed_waiter_holds_up_the_other_language_for_seconds(make_stage, version, killed):
    stage = make_stage(version, lease=9000)
    dying, living = (stage.cpp, stage.java) if killed == "cpp" else (stage.java, stage.cpp)
    assert living.ask("take", "fair", "job")
    stage.enlist(dying, "job", 0)
    stage.enlist(living, "job", 1)
    dying.close()
    living.ask("give", "fair", "job")
    eventually(lambda: stage.redis.lrange("job:order", 0, -1) == ["1"])


def test_each_side_takes_back_the_others_expired_permits(stage):
    for holder, other, name in stage.both_directions():
        assert holder.ask("set", "leased", name)
        assert all(holder.ask("take", "leased", name) for _ in range(3))
        expire_one = "redis.call('ZADD', KEYS[1], 1, redis.call('ZRANGE', KEYS[1], 0, 0)[1])"
        stage.redis.eval(expire_one, 1, f"{{{name}}}:timeout")
        assert other.ask("take", "leased", name)
        assert not other.ask("take", "leased", name)


def test_a_hold_that_was_entered_twice_needs_two_releases(stage):
    for holder, other, name in stage.both_directions():
        assert holder.ask("take", "mutex", name)
        assert holder.ask("take", "mutex", name)
        holder.ask("give", "mutex", name)
        assert not other.ask("take", "mutex", name)
        holder.ask("give", "mutex", name)
        assert other.ask("take", "mutex", name)


def test_a_reader_that_leaves_does_not_free_the_other_sides_reader(stage):
    for leaving, staying, name in stage.both_directions():
        assert staying.ask("take", "read", name)
        assert leaving.ask("take", "read", name)
        leaving.ask("give", "read", name)
        assert not leaving.ask("take", "write", name)
        staying.ask("give", "read", name)
        assert leaving.ask("take", "write", name)


@pytest.mark.slow
def test_a_renewed_cpp_reader_survives_a_java_readers_release(make_stage, version):
    stage = make_stage(version, lease=2000)
    assert stage.cpp.ask("take", "read", "book")
    first_expiry = stage.redis.pexpiretime("book")
    eventually(lambda: stage.redis.time()[0] * 1000 > first_expiry)
    assert stage.java.ask("take", "read", "book")
    stage.java.ask("give", "read", "book")
    assert not stage.java.ask("take", "write", "book")
    stage.cpp.ask("give", "read", "book")
    assert stage.java.ask("take", "write", "book")


def test_a_downgraded_writer_admits_readers_only(stage):
    for writer, other, name in stage.both_directions():
        assert writer.ask("take", "write", name)
        assert writer.ask("take", "read", name)
        writer.ask("give", "write", name)
        assert not other.ask("take", "write", name)
        assert other.ask("take", "read", name)


def test_fences_come_from_one_counter(make_stage):
    stage = make_stage(NEW_REDISSON)
    fences = []
    for peer in [stage.cpp, stage.java] * 2:
        assert peer.ask("take", "fenced", "job")
        fences.append(peer.ask("fence", "fenced", "job"))
        peer.ask("give", "fenced", "job")
    assert fences[1::2] == [ours + 1 for ours in fences[::2]]
    assert fences[1] < fences[2]


@pytest.mark.parametrize("kind", ["mutex", "write", "permit"])
def test_mixed_processes_lose_no_increment(stage, kind):
    name = f"shared:{kind}"
    stage.redis.set(f"{name}:counter", 0)
    if kind == "permit":
        stage.redis.set(name, 1)
    # Java is already waiting when C++ starts, so that they do overlap.
    assert stage.cpp.ask("take", kind, name)
    stage.java.send("count", kind, name, 300)
    stage.await_sleeping(stage.java, f"{CHANNELS.get(kind, 'redisson_rwlock')}:{{{name}}}")
    stage.cpp.ask("give", kind, name)
    assert stage.cpp.ask("count", kind, name, 300) == 300
    assert stage.java.answer() == 300
    assert stage.redis.get(f"{name}:counter") == "600"
