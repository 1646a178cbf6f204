"""Sentinel replaces a master in the middle of a sale."""

import pytest

from harness import eventually
from harness.redis_groups import SentinelGroup, await_replica, replication
from harness.trial import NO_RESCUE, Trial, by_seed, by_session_path

pytestmark = [by_seed, pytest.mark.settings(keeper=NO_RESCUE)]


@pytest.fixture
def group(own, tmp_path):
    return own(SentinelGroup(tmp_path)).start()


@pytest.fixture
def shop(make_shop, group):
    shop = make_shop(servers={"redis": group})
    shop.serve()
    return shop


@pytest.mark.slow
@pytest.mark.sanitized
@by_session_path
def test_the_master_and_a_sentinel_are_killed(shop, group, seed):
    trial = Trial(shop, seed)

    with trial.wins_in_flight():
        group.first.kill()
        group.sentinels[0].kill()
    trial.sees("busy")
    group.await_failover()
    group.first.start()
    await_replica(group.second)

    trial.keeps_the_promises()


@pytest.mark.slow
def test_a_master_is_cut_off_with_a_gateway_and_a_relay_and_comes_back(shop, group, seed):
    stranded = shop.serve("gateway,relay", redis={"url": group.first.url})
    trial = Trial(shop, seed)

    with trial.wins_in_flight():
        group.network.black_hole()
    holders = trial.sale.key("order")
    with group.first.client() as old, group.second.client() as new:
        eventually(lambda: old.scard(holders) > new.scard(holders), what="the old master to sell on")
    group.await_failover()
    eventually(lambda: any(a.port == stranded.port and a.code == "unconfirmed" for a in trial.crowd.answers))
    group.network.restore()
    await_replica(group.second)
    assert replication(group.first)["role"] == "slave"
    # It knows only the old master, so it is of no more use.
    assert stranded.stop() == 0

    trial.keeps_the_promises()


@by_session_path
def test_the_replica_is_frozen(shop, group, seed):
    trial = Trial(shop, seed)

    with trial.wins_in_flight():
        group.second.freeze()
    told = trial.sees("won", 5)
    assert {win.buyer for win in told} <= trial.sale.live_orders().keys()
    group.second.thaw()

    trial.keeps_the_promises()
