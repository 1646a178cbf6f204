"""One fault at a time strikes a sale on single servers. `Trial` checks the promises."""

import pytest

from harness import Crowd, RabbitMq, eventually
from harness.losses import IN_EACH_COMMIT
from harness.trial import NO_RESCUE, Trial, await_log, by_seed, by_session_path, next_session_paths

pytestmark = [by_seed, pytest.mark.settings(keeper=NO_RESCUE)]


def outbox_length(trial):
    return trial.shop.redis.xlen(trial.sale.key("outbox"))


@by_session_path
def test_a_gateway_is_killed_between_a_win_and_its_reply(idle_shop, seed):
    idle_shop.serve("relay,writer,keeper")
    redis = idle_shop.proxy("redis")
    gateway = idle_shop.serve("gateway", redis={"timeout": "1m"}, http={"threads": 1})
    trial = Trial(idle_shop, seed)

    with trial.wins_in_flight():
        redis.drop_replies(after=trial.sale.key("outbox").encode())
        eventually(lambda: redis.dropped)
        gateway.kill()
    redis.restore()
    trial.sees("unreachable")
    gateway.start()

    trial.keeps_the_promises()
    assert trial.crowd.codes["lost"]
    assert trial.crowd.codes["duplicate"]


@pytest.mark.slow
def test_a_relay_is_killed_before_its_confirm_and_another_takes_over(idle_shop, seed):
    idle_shop.serve("gateway,writer,keeper")
    direct = dict(idle_shop.settings["rabbitmq"])
    broker = idle_shop.proxy("rabbitmq")
    relay = idle_shop.serve("relay")
    trial = Trial(idle_shop, seed)

    with trial.wins_in_flight():
        broker.drop_replies()
        eventually(lambda: broker.dropped and outbox_length(trial) > 3)
        relay.kill()
    idle_shop.serve("relay", rabbitmq=direct)

    trial.keeps_the_promises()


def test_a_writer_is_killed_in_its_transaction(idle_shop, seed):
    idle_shop.serve("gateway,relay,keeper")
    writer = idle_shop.serve("writer")
    trial = Trial(idle_shop, seed)

    with trial.wins_in_flight():
        writer.kill()
    eventually(lambda: idle_shop.queue_depth() > 0)
    writer.start()

    trial.keeps_the_promises()


def two_keepers(shop):
    """The leader, and one that waits for its lock."""
    shop.configure(keeper={"lease": "1s"})
    shop.serve("gateway,relay,writer")
    leader = shop.serve("keeper")
    await_log(leader, "keeper_leading")
    return leader, shop.serve("keeper")


def sale_whose_order_expired(shop):
    """Shows that some keeper is at work."""
    sale = shop.sale(stock=1, pay_within=1)
    sale.buy_when_available(buyer=1).wait_for("expired")
    eventually(lambda: sale.redis_stock == 1)
    return sale


def test_the_keeper_is_killed_and_another_takes_over(idle_shop, seed):
    leader, heir = two_keepers(idle_shop)
    trial = Trial(idle_shop, seed)

    with trial.wins_in_flight():
        leader.kill()
    await_log(heir, "keeper_leading")
    short_sale = sale_whose_order_expired(idle_shop)

    trial.keeps_the_promises()
    assert short_sale.audit().balanced


@pytest.mark.slow
def test_a_keeper_frozen_past_its_lease_wakes_and_does_no_harm(idle_shop, seed):
    leader, heir = two_keepers(idle_shop)
    trial = Trial(idle_shop, seed)

    with trial.wins_in_flight():
        leader.freeze()
    await_log(heir, "keeper_leading")
    short_sale = sale_whose_order_expired(idle_shop)
    leader.thaw()
    eventually(lambda: leader.metrics()["seckill_locks_lost_total"] >= 1)

    trial.keeps_the_promises()
    assert short_sale.redis_stock == 1
    assert short_sale.audit().balanced


@pytest.mark.slow
@pytest.mark.sanitized
@by_session_path
def test_redis_is_killed(shop, seed):
    trial = Trial(shop, seed)

    with trial.wins_in_flight(), shop.rabbitmq.frozen():
        eventually(lambda: outbox_length(trial) > 3)
        shop.redis_server.kill()
    trial.sees("busy")
    eventually(lambda: shop.http.get("/readyz").status == 503)
    shop.redis_server.start()

    trial.keeps_the_promises()


@by_session_path
def test_redis_is_full(shop, seed):
    trial = Trial(shop, seed)

    with trial.wins_in_flight(), shop.rabbitmq.frozen():
        eventually(lambda: outbox_length(trial) > 3)
        shop.redis.config_set("maxmemory", 1)
    trial.sees("busy")
    assert shop.redis.info("errorstats")["errorstat_OOM"]["count"] > 0
    eventually(lambda: outbox_length(trial) == 0 and trial.sale.live_orders() == trial.crowd.wins)
    # It is busy too when it shares a batch with a would-be winner.
    assert trial.sale.buy_when_available(buyer=1).id == trial.crowd.wins[1]
    shop.redis.config_set("maxmemory", 0)

    trial.keeps_the_promises()
    assert not trial.crowd.codes["unconfirmed"]


@pytest.mark.settings(redis={"timeout": "1s"})
@by_session_path
def test_replies_from_redis_are_dropped(idle_shop, seed):
    redis = idle_shop.proxy("redis")
    idle_shop.serve()
    trial = Trial(idle_shop, seed)

    with trial.wins_in_flight():
        redis.drop_replies(after=trial.sale.key("outbox").encode())
    trial.sees("unconfirmed", 1)
    redis.restore()

    trial.keeps_the_promises()
    assert trial.crowd.codes["duplicate"]


def crowd_at_a_slow_redis(shop, seed):
    """Purchases pile up at a Redis whose replies are late."""
    shop.serve("relay,writer,keeper")
    redis = shop.proxy("redis")
    shop.serve("gateway", http={"threads": 1}, redis={"timeout": "2s"})
    trial = Trial(shop, seed, rate=100, connections=96)
    redis.delay(replies=0.4)
    return trial, redis


def test_redis_is_killed_under_a_crowd(idle_shop, seed):
    trial, redis = crowd_at_a_slow_redis(idle_shop, seed)
    # Purchases take both session paths, since strangers spend the script's tries.
    eventually(lambda: next_session_paths(idle_shop, 3) == {"script"})
    strangers, port = range(10**6, 10**6 + 60_000), idle_shop.server.port
    idle_shop.own(Crowd([port], trial.sale.id, strangers, idle_shop.token, connections=96, rate=200))
    eventually(lambda: next_session_paths(idle_shop, 20) == {"lookup"})

    with trial.wins_in_flight():
        idle_shop.redis_server.kill()
    redis.restore()
    trial.sees("busy")
    idle_shop.redis_server.start()

    trial.keeps_the_promises()


@pytest.mark.slow
@pytest.mark.settings(limit={"buyer_rate": 1_000_000})  # So that every session is looked up.
def test_replies_to_a_crowds_session_lookups_are_dropped(idle_shop, seed):
    trial, redis = crowd_at_a_slow_redis(idle_shop, seed)

    with trial.wins_in_flight():
        redis.drop_replies(after=b"\r\nPTTL\r\n")  # Only a lookup sends this as a command.
    idle_shop.server.wait_for_log("session_lookup_failed")
    redis.restore()

    # Whoever was not identified is told `busy`: neither logged out, nor left in doubt.
    trial.keeps_the_promises()
    assert redis.dropped
    assert trial.crowd.codes.keys() == {"won", "busy"}


@pytest.mark.slow
@pytest.mark.settings(rabbitmq={"timeout": "1s"})
def test_confirms_from_rabbitmq_are_dropped(idle_shop, seed):
    idle_shop.serve("gateway,writer,keeper")
    broker = idle_shop.proxy("rabbitmq")
    relay = idle_shop.serve("relay")
    trial = Trial(idle_shop, seed)

    with trial.wins_in_flight():
        broker.drop_replies()
    relay.wait_for_log("no confirm came in time")
    broker.restore()

    trial.keeps_the_promises()


@pytest.mark.slow
@pytest.mark.settings(mysql={"timeout": "1s"})
def test_the_reply_to_a_commit_is_dropped(idle_shop, seed):
    idle_shop.serve("gateway,relay,keeper")
    mysql = idle_shop.proxy("mysql")
    writer = idle_shop.serve("writer")
    trial = Trial(idle_shop, seed)

    with trial.wins_in_flight():
        mysql.drop_replies(after=IN_EACH_COMMIT)
    eventually(lambda: mysql.dropped)
    await_log(writer, "store_failed")
    mysql.restore()

    trial.keeps_the_promises()


def test_mariadb_is_killed(shop, seed):
    trial = Trial(shop, seed, rate=30)

    with trial.wins_in_flight():
        shop.mariadb.kill()
    await_log(shop.server, "store_failed")
    trial.sees("won")
    shop.mariadb.start()

    trial.keeps_the_promises()


@pytest.mark.slow
@pytest.mark.settings(redis={"timeout": "500ms"}, mysql={"timeout": "1s"}, rabbitmq={"timeout": "1s"})
@by_session_path
def test_all_three_servers_freeze_and_wake(shop, seed):
    trial = Trial(shop, seed)

    with trial.wins_in_flight():
        shop.rabbitmq.freeze()
        shop.mariadb.freeze()
    shop.server.wait_for_log("event=disconnected server=rabbitmq")
    shop.server.wait_for_log("event=disconnected server=mysql")
    trial.sees("won")
    with shop.redis_server.frozen():
        trial.sees("busy")
    shop.mariadb.thaw()
    shop.rabbitmq.thaw()

    trial.keeps_the_promises()


@pytest.mark.slow
def test_rabbitmq_is_killed(shop, seed):
    trial = Trial(shop, seed, rate=20)

    with trial.wins_in_flight():
        shop.rabbitmq.kill()
    trial.sees("won", 10)
    assert outbox_length(trial) > 0
    shop.rabbitmq.start()

    trial.keeps_the_promises()


def test_rabbitmq_raises_an_alarm(shop, seed):
    trial = Trial(shop, seed)

    with shop.rabbitmq.alarm():
        await_log(shop.server, "broker_alarm")
        trial.sees("won")
        assert outbox_length(trial) > 0
        assert len(trial.sale.rows()) < len(trial.crowd.wins)

    trial.keeps_the_promises()
    await_log(shop.server, "broker_alarm_over")


@pytest.mark.slow
@pytest.mark.settings(rabbitmq={"timeout": "1s"})
def test_the_rabbitmq_address_in_use_falls_silent(idle_shop, seed):
    broker = idle_shop.proxy("rabbitmq")
    addresses = f"{broker.port},127.0.0.1:{idle_shop.rabbitmq.port}"
    idle_shop.configure(rabbitmq={"url": idle_shop.rabbitmq.url(idle_shop.vhost, addresses)})
    idle_shop.serve()
    trial = Trial(idle_shop, seed, rate=30)

    with trial.wins_in_flight():
        broker.black_hole()
    idle_shop.server.wait_for_log("event=disconnected server=rabbitmq")

    trial.keeps_the_promises()
    assert broker.delayed


@pytest.mark.long
def test_the_rabbitmq_node_in_use_is_lost_for_good(make_shop, own, tmp_path, seed):
    first = own(RabbitMq(tmp_path / "first")).start()
    others = [own(RabbitMq(tmp_path / name, joining=first)).start(wait=False) for name in ("second", "third")]
    for node in others:
        node.start()
    eventually(lambda: first.evaluate("length(rabbit_nodes:all_running())") == "3", 60)
    shop = make_shop(servers={"rabbitmq": others[0]})
    addresses = ",127.0.0.1:".join(str(node.port) for node in (first, *others))
    shop.configure(rabbitmq={"url": first.url(shop.vhost, addresses)})
    shop.serve()
    trial = Trial(shop, seed, rate=30)

    with trial.wins_in_flight():
        first.kill()
    shop.server.wait_for_log("event=disconnected server=rabbitmq")

    trial.keeps_the_promises()
