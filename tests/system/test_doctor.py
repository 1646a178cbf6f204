"""Each kind of finding of `seckill doctor`, and the same in the log of `serve`."""

import contextlib
import json
import re
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from harness import MariaDb, Redis, eventually, free_port
from harness.redis_groups import ask, await_replica
from harness.sharding import ShardingProxy

PAIRING = "seckill:{journal}:head"  # `migrate` has left it.


def problems(shop):
    """{"redis eviction": finding, ...}"""
    result = shop.run("doctor", "--json")
    found = [row for row in result.json if row["level"] == "problem"]
    assert result.status == (1 if found else 0)
    assert all(row["promise"] and row["change"] for row in found)
    return {f"{row['server'].split()[0]} {row['check']}": row for row in found}


def assert_only_problem(shop, name, *, promise, change):
    found = problems(shop)
    assert list(found) == [name], found
    assert found[name]["promise"].startswith(f"{promise} ")
    assert change in found[name]["change"]
    return found[name]["found"]


def advice_for_speed(shop):
    """By check, where nothing is at risk."""
    return {row["check"]: row["faster"] for row in shop.run("doctor", "--json").ok().json if "faster" in row}


@contextlib.contextmanager
def mysql_setting(shop, name, value):
    before = shop.scalar(f"SELECT @@global.{name}")
    shop.sql(f"SET GLOBAL {name} = %s", value)
    try:
        yield
    finally:
        shop.sql(f"SET GLOBAL {name} = %s", before)


@pytest.mark.sanitized
def test_sound_servers_pass_every_check(idle_shop):
    rows = idle_shop.run("doctor", "--json").ok().json
    assert {row["level"] for row in rows} == {"ok"}
    expected = {
        "version",
        "clock",
        "eviction",
        "memory",
        "persistence",
        "winners",
        "schema",
        "queue",
        "alarm",
        "script",
        "proxy",
        "binlog",
        "write",
    }
    assert expected <= {row["check"] for row in rows}
    assert idle_shop.redis.keys() == [PAIRING]
    assert idle_shop.scalar("SELECT COUNT(*) FROM seckill_request") == 0


def test_one_server_that_is_away_hides_nothing_of_the_others(idle_shop):
    for server in ("redis", "rabbitmq", "mysql"):
        url = idle_shop.settings[server]["url"]
        idle_shop.configure(**{server: {"url": re.sub(r":\d+/", f":{free_port()}/", url)}})
        assert list(problems(idle_shop)) == [f"{server} reachable"]
        assert len({row["server"].split()[0] for row in idle_shop.run("doctor", "--json").json}) == 3
        idle_shop.configure(**{server: {"url": url}})


def test_redis_settings_that_lose_the_journal_or_stop_the_sale(idle_shop):
    for setting, value, check, promise, change in [
        ("maxmemory-policy", "allkeys-lru", "eviction", 6, "noeviction"),
        ("maxmemory", "1", "memory", 4, "raise maxmemory"),
        ("min-replicas-to-write", "1", "script", 4, "keeps Redis from writing"),
    ]:
        before = idle_shop.redis.config_get(setting)[setting]
        idle_shop.redis.config_set(setting, value)
        assert_only_problem(idle_shop, f"redis {check}", promise=promise, change=change)
        idle_shop.redis.config_set(setting, before)


def test_replicas_that_are_missing_or_frozen_only_cost_speed_and_one_is_no_master(idle_shop, own, tmp_path):
    idle_shop.configure(redis={"replicas": 1})
    assert "bring it back" in advice_for_speed(idle_shop)["winners"]

    master = idle_shop.redis_server
    replica = own(Redis(tmp_path / "replica", "--replicaof", "127.0.0.1", master.port)).start()
    await_replica(master)
    eventually(lambda: not advice_for_speed(idle_shop))
    with replica.frozen():
        eventually(lambda: master.client().info()["slave0"]["lag"] > 2)
        assert "bring it back" in advice_for_speed(idle_shop)["winners"]

    idle_shop.configure(redis={"url": replica.url})
    assert_only_problem(idle_shop, "redis role", promise=4, change="at the master")


def test_a_cluster_node_under_a_plain_url(idle_shop, own, tmp_path):
    node = own(Redis(tmp_path / "node", "--cluster-enabled", "yes", "--cluster-port", free_port())).start()
    idle_shop.configure(redis={"url": node.url})
    assert_only_problem(idle_shop, "redis topology", promise=4, change="redis+cluster://")


def test_a_redis_user_who_may_not_run_a_script_or_one_of_its_commands_or_wait(idle_shop, own, tmp_path):
    master = idle_shop.redis_server
    own(Redis(tmp_path / "replica", "--replicaof", "127.0.0.1", master.port)).start()
    await_replica(master)
    idle_shop.configure(redis={"url": master.url.replace("://", "://shop:secret@"), "replicas": 1})
    for denied, check, change in [
        ("evalsha", "script", "run scripts"),
        ("sadd", "script", "their commands"),
        ("zadd", "script", "their commands"),
    ]:
        ask(master, "ACL", "SETUSER", "shop", "on", ">secret", "~*", "+@all", f"-{denied}")
        assert denied in assert_only_problem(idle_shop, f"redis {check}", promise=4, change=change).lower()
        assert set(idle_shop.redis.keys()) <= {PAIRING, "seckill:replicas_seen"}
    ask(master, "ACL", "SETUSER", "shop", "+@all", "-wait")
    assert "WAIT" in advice_for_speed(idle_shop)["wait"]


@pytest.mark.sanitized
def test_a_proxy_that_shards_is_found_even_if_it_passes_for_one_server(idle_shop, own, tmp_path):
    shards = [idle_shop.redis_server, own(Redis(tmp_path / "shard")).start()]
    for forwards_keyless in (True, False):
        idle_shop.configure(redis={"url": own(ShardingProxy(shards, forwards_keyless=forwards_keyless)).url})
        found = problems(idle_shop)
        assert set(found) == ({"redis proxy"} if forwards_keyless else {"redis proxy", "redis history"})
        assert "redis+cluster://" in found["redis proxy"]["change"]
        assert re.match(r"a script sees \d+ of 24 keys", found["redis proxy"]["found"])
        assert {key for shard in shards for key in ask(shard, "KEYS", "*")} == {PAIRING}


def test_a_schema_that_is_missing_or_without_transactions(make_shop):
    shop = make_shop(migrate=False)
    assert_only_problem(shop, "mysql schema", promise=1, change="seckill migrate")

    shop.run("migrate").ok()
    shop.sql("ALTER TABLE tb_seckill_voucher ENGINE = MyISAM")
    assert_only_problem(shop, "mysql engine", promise=1, change="InnoDB")


def test_a_restore_that_left_a_table_out_or_lost_changes_for_good(idle_shop):
    shop = idle_shop
    shop.sql("RENAME TABLE zz_seckill_change TO left_out")
    assert "zz_seckill_change" in assert_only_problem(shop, "mysql schema", promise=1, change="restore every")
    shop.sql("RENAME TABLE left_out TO zz_seckill_change")

    held = 1
    shop.sql(
        "INSERT INTO seckill_loss (state, kept_number, kept_step, kept_sequence, kept_sale)"
        " VALUES (%s, 0, 0, 0, 0)",
        held,
    )
    assert_only_problem(shop, "mysql recovery", promise=6, change="seckill recover")
    shop.run("recover", "--accept-loss").ok()
    assert not problems(shop)


def test_mysql_settings_that_lose_or_refuse_orders(idle_shop):
    with mysql_setting(idle_shop, "innodb_flush_log_at_trx_commit", 2):
        assert_only_problem(
            idle_shop, "mysql persistence", promise=2, change="innodb_flush_log_at_trx_commit"
        )
    mysql_only = ["super_read_only", "transaction_read_only"]
    for name in ["read_only", *(mysql_only if idle_shop.mariadb.is_mysql else ["tx_read_only"])]:
        with mysql_setting(idle_shop, "read_only", 0), mysql_setting(idle_shop, name, 1):
            found = assert_only_problem(idle_shop, "mysql role", promise=2, change="primary")
        assert found == f"read-only: {name} is ON"


@pytest.mark.slow
def test_a_statement_log_and_a_read_only_engine(make_shop, own, tmp_path):
    server = own(MariaDb(tmp_path / "mariadb", "--log-bin=log", "--sync-binlog=1")).start()
    shop = make_shop(servers={"mariadb": server})
    assert not problems(shop)
    with mysql_setting(shop, "binlog_format", "STATEMENT"):
        assert_only_problem(shop, "mysql binlog", promise=2, change="binlog_format to ROW")
        now = ["--begin", "2030-01-01 10:00", "--end", "2030-01-01 11:00", "--stock", 1]
        refused = shop.run("sale", "create", "--title", "x", "--pay-value", 1, "--actual-value", 1, *now)
        assert "BINLOG_FORMAT = STATEMENT" in refused.stderr

    server.stop()
    server.command.append("--innodb-read-only")
    try:
        server.start()
        found = assert_only_problem(shop, "mysql role", promise=2, change="primary")
        assert found == "read-only: innodb_read_only is ON"
    finally:
        server.command.pop()
        server.stop()


def test_a_mysql_user_who_may_not_write(idle_shop):
    grant = f"ON {idle_shop.database}.* {{}} '{idle_shop.mariadb.user}'@'127.0.0.1'"
    for privilege in ("INSERT", "UPDATE", "DELETE"):
        idle_shop.sql(f"REVOKE {privilege} {grant.format('FROM')}")
        found = assert_only_problem(idle_shop, "mysql write", promise=2, change="grant this user")
        assert f"{privilege} command denied" in found
        idle_shop.sql(f"GRANT {privilege} {grant.format('TO')}")


def test_a_clock_that_is_wrong(idle_shop):
    with mysql_setting(idle_shop, "init_connect", "SET timestamp = UNIX_TIMESTAMP() + 3600"):
        assert_only_problem(idle_shop, "mysql clock", promise=4, change="NTP")


def test_a_queue_without_a_writer_parked_messages_and_an_alarm(idle_shop):
    assert not problems(idle_shop)
    with idle_shop.rabbitmq.alarm():
        assert_only_problem(idle_shop, "rabbitmq alarm", promise=2, change="memory or disk")

    idle_shop.publish(b"not an order")
    eventually(lambda: idle_shop.queue_depth() == 1)
    eventually(lambda: idle_shop.rabbitmq.evaluate("length(rabbit_alarm:get_alarms())") == "0")
    assert_only_problem(idle_shop, "rabbitmq queue", promise=2, change="writer role")

    idle_shop.serve("writer")
    eventually(lambda: idle_shop.queue_depth("seckill.parked") == 1)
    assert_only_problem(idle_shop, "rabbitmq parked", promise=2, change="seckill parked list")


@pytest.mark.slow
@pytest.mark.sanitized
@pytest.mark.settings(shop={"shared": True})
def test_hmdps_own_queue_is_watched_but_never_made(idle_shop):
    for _ in range(2):
        rows = idle_shop.run("doctor", "--json").ok().json
        assert [row["check"] for row in rows if row["level"] != "ok"] == ["hmdp_queue"]

    with idle_shop.channel() as channel:
        channel.queue_declare("seckillQueue", durable=True)
        assert {row["level"] for row in idle_shop.run("doctor", "--json").ok().json} == {"ok"}
        for _ in range(3):
            idle_shop.publish(b"{}", routing_key="seckillQueue")
        found = assert_only_problem(idle_shop, "rabbitmq hmdp_queue", promise=2, change="start hmdp")
        assert "3 messages, 0 consumers" in found

        # A consumer that takes one message and gets no further.
        channel.basic_qos(prefetch_count=1)
        channel.basic_consume("seckillQueue", lambda *_: None)
        eventually(lambda: idle_shop.queue_depth("seckillQueue") == 2)
        for message_format in ("batch", "hmdp"):
            idle_shop.configure(rabbitmq={"format": message_format})
            found = assert_only_problem(idle_shop, "rabbitmq hmdp_queue", promise=2, change="read its log")
            assert "2 messages, 1 consumers, not getting shorter" in found


@pytest.mark.slow
@pytest.mark.settings(shop={"shared": True})
def test_hmdps_queue_may_be_long_while_it_gets_shorter(idle_shop):
    with idle_shop.channel() as channel, ThreadPoolExecutor() as pool:
        channel.queue_declare("seckillQueue", durable=True)
        for _ in range(1000):
            channel.basic_publish("", "seckillQueue", b"{}")
        channel.basic_qos(prefetch_count=1)
        deliveries = channel.consume("seckillQueue")
        channel.basic_ack(next(deliveries)[0].delivery_tag)
        doctor = pool.submit(idle_shop.run, "doctor")
        while not wait([doctor], timeout=0.05).done:
            channel.basic_ack(next(deliveries)[0].delivery_tag)
    assert re.search(r"ok +rabbitmq +hmdp_queue +seckillQueue: \d{3} messages", doctor.result().ok().stdout)


def test_the_text_names_the_promise_and_serve_logs_the_same(idle_shop):
    idle_shop.redis.config_set("maxmemory-policy", "volatile-lru")
    with mysql_setting(idle_shop, "innodb_flush_log_at_trx_commit", 0):
        assert (
            "Promise 6 (paid stays paid) is at risk: set maxmemory-policy" in idle_shop.run("doctor").stdout
        )
        expected = problems(idle_shop).values()
        server = idle_shop.serve(log={"format": "json"})
        eventually(lambda: server.log.count("promise_at_risk") == len(expected) == 2)

    logged = [line for line in map(json.loads, server.log.splitlines()) if line["event"] == "promise_at_risk"]
    for line, finding in zip(logged, expected, strict=True):
        assert all(
            line[field] == finding[field] for field in ("server", "check", "found", "promise", "change")
        )
