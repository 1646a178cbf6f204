"""Two schemas never run together: `migrate` refuses while a process of an earlier release is alive."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import pytest

from harness import BINARY, Redis, Up, eventually
from harness.acl import documented_rules
from harness.redis_groups import RedisCluster, SentinelGroup
from harness.releases import RELEASES
from harness.upgrading import make_a_migration_pending, schema_version
from harness.webhooks import Endpoint, variable

ROLES = ["gateway", "relay", "writer", "keeper", "notifier"]
HMDP_QUEUE = "seckillQueue"
KEEPER_LOCK = "seckill:keeper"
with_the_release = [pytest.mark.long, pytest.mark.timeout(1200)]


def refusal(shop, *flags):
    """{role: "is" or "may be"} of a `migrate` that must change nothing."""
    before = schema_version(shop), shop.sql("SHOW TABLES")
    result = shop.run("migrate", *flags, binary=BINARY)
    assert (result.status, result.stdout) == (1, ""), result
    assert "nothing was changed" in result.stderr
    assert (schema_version(shop), shop.sql("SHOW TABLES")) == before
    return dict(re.findall(r"a (\w+) (is|may be) running: ", result.stderr))


@contextmanager
def turns_kept(shop):
    """Today's notifier and keeper let their turns go while a migration is pending, so we keep them."""
    shop.sql("UPDATE seckill_webhook SET turn_ends = turn_ends + INTERVAL 1 HOUR")
    if shop.redis.exists(KEEPER_LOCK):
        shop.redis.hset(KEEPER_LOCK, "the test", 1)
        shop.redis.expire(KEEPER_LOCK, 60)
    yield
    shop.redis.hdel(KEEPER_LOCK, "the test")
    shop.redis.expire(KEEPER_LOCK, 3)
    shop.sql("UPDATE seckill_webhook SET turn_ends = LEAST(turn_ends, UTC_TIMESTAMP(3))")


def assert_migrates_soon(shop, *flags):
    began = time.monotonic()
    assert "Applying" in shop.run("migrate", *flags, binary=BINARY).ok().stdout
    assert time.monotonic() - began < 15


def has_consumer(shop):
    return shop.rabbitmq.evaluate(f'length(rabbit_amqqueue:consumers_all(<<"{shop.vhost}">>))') != "0"


def serve_until_seen(shop, roles, endpoint):
    server = shop.serve(",".join(roles), env=variable(endpoint) if "notifier" in roles else None)
    if "keeper" in roles:
        eventually(lambda: shop.redis.exists(KEEPER_LOCK))
    if "notifier" in roles:
        eventually(lambda: shop.scalar("SELECT turn_ends FROM seckill_webhook"))
    if "writer" in roles:
        eventually(lambda: has_consumer(shop))
    return server


def sell_once(shop):
    with shop.serve() as server:
        shop.sale().buy_when_available(1).stored()
        assert server.stop() == 0


def assert_each_role_is_found_alone(shops, endpoint, prepare):
    """`shops` has one for each role. They take their seconds side by side."""

    def find(role):
        shop = shops[role]
        server = serve_until_seen(shop, [role], endpoint)
        prepare(shop)
        with turns_kept(shop) if role == "notifier" else nullcontext():
            assert refusal(shop) == {role: "is"}
        assert server.stop() == 0
        assert_migrates_soon(shop)

    with ThreadPoolExecutor(len(shops)) as pool:
        list(pool.map(find, shops))


@pytest.mark.slow
def test_each_role_is_found_alone_and_named(make_shop, own):
    shops = {role: make_shop() for role in ROLES}
    for role in ("relay", "writer"):  # They leave other traces once there is a sale.
        sell_once(shops[role])
    assert_each_role_is_found_alone(shops, own(Endpoint()), make_a_migration_pending)


@pytest.mark.parametrize("sold", [pytest.param(sold, marks=with_the_release) for sold in (False, True)])
def test_each_role_of_a_real_release_is_found_alone_and_named(make_shop, own, release, sold):
    roles = ROLES if release.has_rules else ROLES[:-1]
    shops = {role: make_shop(binary=release.build().binary) for role in roles}
    for shop in shops.values() if sold else []:
        sell_once(shop)
    assert_each_role_is_found_alone(shops, own(Endpoint()), prepare=lambda _: None)


def assert_all_roles_are_found_until_killed(shop, endpoint):
    server = serve_until_seen(shop, ROLES, endpoint)
    shop.sale().buy_when_available(1).stored()
    shop.run("migrate").ok()  # With nothing pending it has no objection.
    make_a_migration_pending(shop)
    shop.run("migrate", "--dry-run").ok()

    with turns_kept(shop):
        assert refusal(shop) == dict.fromkeys(ROLES, "is")
    server.kill()
    assert_migrates_soon(shop)


@pytest.mark.slow
def test_the_documented_redis_user_finds_all_roles_until_they_are_killed(make_shop, own, tmp_path):
    redis = own(Redis(tmp_path / "redis")).start()
    redis.client().execute_command("ACL", "SETUSER", "seckill", "on", ">secret", *documented_rules())
    shop = make_shop(servers={"redis": redis}, redis={"url": redis.url.replace("//", "//seckill:secret@")})
    assert_all_roles_are_found_until_killed(shop, own(Endpoint()))


@pytest.mark.slow
@pytest.mark.parametrize("group", [SentinelGroup, RedisCluster])
def test_all_roles_are_found_on_sentinel_and_on_a_cluster(make_shop, own, tmp_path, group):
    shop = make_shop(servers={"redis": own(group(tmp_path / "redis")).start()})
    assert_all_roles_are_found_until_killed(shop, own(Endpoint()))


def test_another_installation_on_the_same_redis_and_virtual_host_is_not_ours(make_shop, own):
    ours = make_shop()
    sell_once(ours)
    make_a_migration_pending(ours)
    shared = {
        "redis": {"url": ours.redis_server.url.removesuffix("0") + "1"},
        "rabbitmq": ours.settings["rabbitmq"],
    }
    theirs = make_shop(**shared)
    theirs.serve()
    theirs.sale()
    eventually(
        lambda: ours.redis.pubsub_numsub("seckill:wins") == [("seckill:wins", 1)] and has_consumer(ours)
    )

    assert_migrates_soon(ours)


@pytest.mark.slow
def test_a_consumer_that_cannot_be_told_from_a_writer_needs_a_persons_word(left_by):
    shop = left_by(RELEASES[0], "backup")  # Its writer left no trace in Redis.
    shop.configure(rabbitmq={"format": "hmdp"})
    with shop.channel() as java_app:
        java_app.queue_declare(HMDP_QUEUE, durable=True)
        java_app.basic_consume(HMDP_QUEUE, lambda *_: None)

        assert refusal(shop, "--stopped", "relay") == {"writer": "is"}
        assert shop.run("migrate", "--stopped", "java").status == 2
        assert_migrates_soon(shop, "--stopped", "writer")


@pytest.mark.slow
def test_not_being_able_to_look_is_not_finding_nobody(idle_shop):
    shop = idle_shop
    make_a_migration_pending(shop)
    shop.proxy("rabbitmq").cut(refuse=True)
    with shop.redis_server.down():
        assert refusal(shop) == dict.fromkeys(ROLES[:-1], "may be")
        assert_migrates_soon(shop, "--stopped", ",".join(ROLES[:-1]))


@pytest.mark.slow
def test_a_gateway_is_not_missed_while_redis_saves_and_records_no_reading(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    make_a_migration_pending(shop)
    (guard,) = shop.redis.keys("seckill:serials:*")
    shop.redis.config_set("rdb-key-save-delay", 60_000_000)
    shop.redis.bgsave()
    try:
        eventually(lambda: shop.redis.object("idletime", guard) >= 3)
        assert refusal(shop) == {"gateway": "may be"}
    finally:
        shop.redis.config_set("rdb-key-save-delay", 0)
        shop.redis.flushall()  # It ends the process that saves.


@pytest.mark.long
@pytest.mark.timeout(1200)
def test_up_takes_over_the_folder_of_a_release_that_was_killed(release, tmp_path):
    with Up(tmp_path, "--demo", seckill=[release.build().binary]) as earlier:
        sale = earlier.demo_sale
        earlier.kill()

    with Up(tmp_path) as up:
        assert up.admin.get(f"/admin/sales/{sale}/audit").ok()["balanced"]
