"""Random trade across two servers under random faults. Every reply is checked against the promises.

A seed fixes the faults and each actor's choices, not their timing. For a long run:
SECKILL_TEST_STORMS=1-100 pytest --long -k overlapping -n 2
"""

import contextlib
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import DebianRedis
from harness.beacon import Relay
from harness.losses import is_held
from harness.market import redis_storm, verdict
from harness.market.actors import Follower, Inspector, Merchant, Trader
from harness.market.draw import Draw, Entrant
from harness.market.floor import Floor
from harness.market.line import Queuer
from harness.market.listener import Listener
from harness.market.storm import Storm, plan_round, serve_through_proxies
from harness.redis_groups import RedisCluster, SentinelGroup
from harness.webhooks import variable

pytestmark = pytest.mark.settings(
    http={"threads": 1},
    redis={"timeout": "500ms"},
    mysql={"timeout": "1s"},
    rabbitmq={"timeout": "1s"},
    keeper={"lease": "500ms", "overdue": "1s"},
)

# The total and the rules of each sale.
SALES = [
    (6, {}),
    (10, {"maxQuantity": 3, "mayRebuy": False}),
    (4, {"campaign": "shoe", "maxQuantity": 2}),
    (3, {"campaign": "shoe"}),
    (6, {"waitList": True, "maxQuantity": 2}),
]
# In every third storm this sale joins them, and is called off as the first faults strike.
DOOMED = (12, {"maxQuantity": 3})


def seeds():
    first, _, last = os.environ.get("SECKILL_TEST_STORMS", "1-23").partition("-")
    quick, more = (2, 3), range(int(first), int(last or first) + 1)
    return [*quick, *(pytest.param(seed, marks=pytest.mark.long) for seed in more if seed not in quick)]


@contextlib.contextmanager
def trade(shop, seed, *, audits=False, kind=Storm):
    """Trade goes on for the length of the block, which gets the storm."""

    def dice(name):
        return random.Random(f"{seed} {name}")

    listener = None if audits else Listener(shop)
    links = [serve_through_proxies(shop, listener and variable(listener.endpoint)) for _ in range(2)]
    floor = Floor(shop, SALES, doomed=[DOOMED] if seed % 3 == 2 else [], keeps_its_data=audits)
    storm = kind(floor, links, dice("storm"))
    actors = [Trader(floor, dice(first), range(first, first + 30)) for first in range(100, 700, 100)]
    actors += [Queuer(floor, dice(first), range(first, first + 30)) for first in range(700, 1000, 100)]
    # An edit reaches Redis before its commit. A crash in between leaves a true difference, for the keeper.
    actors += [Merchant(floor, dice("merchant"), edits=not audits), Follower(floor, dice("follower"))]
    actors.append(Inspector(floor, dice("inspector"), storm, audits=audits))
    if not audits:
        floor.listener, floor.draw = listener, Draw(shop)
        actors.append(Entrant(floor, dice("entrant")))
    with ThreadPoolExecutor(len(actors)) as pool:
        running = [pool.submit(actor.run) for actor in actors]
        try:
            yield storm
        except BaseException:
            floor.broken_off.set()
            raise
        finally:
            floor.closing.set()
            floor.open_the_till()
    for actor in running:
        actor.result()


@pytest.mark.slow
@pytest.mark.settings(keeper={"overdue": "5m"}, redis={"timeout": "20s"}, mysql={"timeout": "20s"})
def test_crashes_alone_never_unbalance_an_audit_nor_call_for_a_rebuild(idle_shop):
    with trade(idle_shop, 1, audits=True) as storm:
        seen = storm.floor.seen
        wanted = ("lost", "duplicate", "restocked", "checkout", "stray", "part", "did_begin_refund")
        while len(storm.struck) < 4 or not all(seen[kind] for kind in wanted):
            assert len(storm.struck) < 100, seen
            storm.strike("kill_servers")

    verdict.assert_every_promise(storm.floor)
    assert all(seen[state] for state in ("cancelled", "expired", "refunded", "polled")), seen
    assert not any("rebuild_started" in server.log for server in idle_shop.servers)


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds())
def test_a_storm_of_overlapping_faults_breaks_no_promise(idle_shop, seed):
    if seed % 4 == 0:  # A beacon keeps the draw waiting for up to seven seconds.
        idle_shop.configure(draw={"beacon": idle_shop.own(Relay()).url, "notice": "1s"})
    with trade(idle_shop, seed) as storm:
        if seed % 3 == 0:
            storm.round(plan_round(storm.dice, going_back=False))
        storm.round(plan_round(storm.dice, going_back=True))
        if held := is_held(idle_shop):
            storm.floor.broken_off.set()

    assert storm.floor.went_back
    if held:
        verdict.assert_the_hold(storm.floor, storm)
    else:
        verdict.assert_every_promise(storm.floor)
    print(f"\nseed {seed}: {'held' if held else 'whole'} after {storm.struck}: {dict(storm.floor.seen)}")


def storms_on(redis, count, *, quick=()):
    marks = {seed: () if seed in quick else pytest.mark.long for seed in range(1, count + 1)}
    return [pytest.param(redis, seed, marks=mark) for seed, mark in marks.items()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("redis", "seed"),
    [*storms_on("debian", 30, quick=[1]), *storms_on("sentinel", 15), *storms_on("cluster", 15)],
)
def test_a_storm_in_which_redis_goes_back_loses_no_win_that_was_told(make_shop, own, tmp_path, redis, seed):
    if redis == "debian":
        server, losses = DebianRedis(tmp_path / "redis"), redis_storm.ON_ONE_SERVER * 2
    else:
        group = SentinelGroup if redis == "sentinel" else RedisCluster
        server, losses = group(tmp_path, durable=seed % 2 == 1), redis_storm.ON_A_GROUP
        losses = [losses[seed % 3], losses[(seed + 1) % 3]]
    shop = make_shop(servers={"redis": own(server).start()})

    with trade(shop, seed, kind=redis_storm.RedisStorm) as storm:
        for loss in losses:
            storm.round(redis_storm.plan_round(storm.dice, loss))

    verdict.assert_every_promise(storm.floor)
    assert any("restarted or failed over" in server.log for server in shop.servers)
    print(f"\n{redis} {seed}: after {storm.struck}: {dict(storm.floor.seen)}")
