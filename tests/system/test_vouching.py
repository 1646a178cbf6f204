"""The service finds out by itself whether its Redis vouches for a win, follows changes, and says so."""

import pytest

from harness import eventually
from harness.redis_groups import ReplicatedRedis, SentinelGroup, ask, await_replica
from harness.trial import NO_RESCUE

pytestmark = pytest.mark.settings(keeper=NO_RESCUE)


def await_way(shop, when, reason):
    """The status and the metric agree on it."""

    def reached():
        told = shop.admin.get("/admin/status").ok()["winsTold"]
        assert (told["when"], told["reason"]) == (when, reason), told
        assert shop.server.metrics()["seckill_redis_vouches"] == (when == "at_once")
        return told

    return eventually(reached)


def is_told_before_its_row(sale, buyer):
    """Buys while the writer is held up. Either way the buyer wins in the end."""
    shop = sale.shop
    with shop.mariadb.connect(shop.database, autocommit=False) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM tb_seckill_voucher WHERE voucher_id = %s FOR UPDATE", [sale.id])
        crowd = sale.crowd([buyer])
        order_id = eventually(lambda: shop.redis.hget(sale.key("ids"), buyer))
        is_shown = order_id in shop.buyer(buyer).get("/voucher-order/of/me").text
        is_told = eventually(lambda: crowd.wins) if is_shown else crowd.wins
    assert crowd.wait().wins == {buyer: order_id}
    sale.wait_for_rows(buyer)
    return bool(is_told)


def doctors_word(shop):
    return next(row for row in shop.run("doctor", "--json").ok().json if row["check"] == "winners")


def test_it_follows_the_settings_of_redis(shop):
    sale = shop.sale()
    await_way(shop, "at_once", "vouched")
    assert "at once" in doctors_word(shop)["found"]
    assert is_told_before_its_row(sale, 1)

    shop.redis.config_set("appendfsync", "everysec")
    told = await_way(shop, "when_stored", "unsynced")
    assert doctors_word(shop)["faster"] == told["faster"]
    assert "appendfsync always" in told["faster"]
    assert f"To be faster: {told['faster']}" in shop.run("doctor").ok().stdout
    assert "promise_at_risk" not in shop.server.log

    shop.redis.config_set("appendfsync", "always", "maxmemory", "1gb", "maxmemory-policy", "volatile-lru")
    await_way(shop, "when_stored", "evicts")
    assert not is_told_before_its_row(sale, 2)
    shop.redis.config_set("maxmemory-policy", "noeviction")
    await_way(shop, "at_once", "vouched")
    assert "without CONFIG REWRITE" in shop.run("doctor").ok().stdout


def test_a_hosted_redis_that_hides_its_settings_sells_and_is_no_problem(idle_shop):
    shop = idle_shop
    shop.redis.execute_command("ACL", "SETUSER", "default", "-config")
    shop.serve()

    assert "needs no change" in await_way(shop, "when_stored", "settings_hidden")["faster"]
    assert doctors_word(shop)["level"] == "ok"
    assert not is_told_before_its_row(shop.sale(), 1)


def test_a_hosted_redis_without_a_log_gets_no_advice_that_it_cannot_follow(idle_shop):
    shop = idle_shop
    shop.redis.config_set("appendonly", "no")
    shop.redis.execute_command("ACL", "SETUSER", "default", "-config")
    word = doctors_word(shop)
    assert (word["level"], word["faster"].endswith("if not, nothing needs to change")) == ("ok", True)


def test_a_redis_that_hides_its_history_sells_nothing_and_all_say_why(shop):
    sale = shop.sale()
    sale.buy_when_available(1)
    shop.redis.execute_command("ACL", "SETUSER", "default", "-info")

    assert "INFO" in await_way(shop, "never", "history_hidden")["faster"]
    eventually(lambda: sale.buy(1).code == "busy")
    eventually(lambda: "replication id" in shop.http.get("/readyz").text)
    doctor = shop.run("doctor")
    assert doctor.status == 1
    assert "NOPERM" in doctor.stdout

    shop.redis.execute_command("ACL", "SETUSER", "default", "+info")
    sale.buy_when_available(2)


def test_under_sentinel_selling_goes_on_while_the_replica_is_away(make_shop, own, tmp_path):
    group = own(SentinelGroup(tmp_path)).start()
    shop = make_shop(servers={"redis": group}, redis={"replicas": 0})
    shop.serve()
    sale = shop.sale()
    await_way(shop, "at_once", "vouched")
    assert is_told_before_its_row(sale, 1)

    group.second.kill()
    await_way(shop, "when_stored", "replica_away")
    assert not is_told_before_its_row(sale, 2)

    group.second.start()
    await_replica(group.first)
    await_way(shop, "at_once", "vouched")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({}, "replicas_uncounted"),
        ({"redis": {"replicas": 0}}, "replicas_uncounted"),
        ({"redis": {"replicas": 2}}, "replica_away"),
        ({"redis": {"replicas": 1}, "rabbitmq": {"format": "hmdp"}}, "hmdp_format"),
    ],
    ids=["auto", "too_low", "too_high", "hmdp"],
)
def test_behind_one_address_a_replica_that_lacks_a_win_cannot_lose_it(
    make_shop, own, tmp_path, settings, reason
):
    pair = own(ReplicatedRedis(tmp_path)).start()
    shop = make_shop(servers={"redis": pair}, **settings)
    shop.serve()
    sale = shop.sale(stock=1)
    shop.login([1, 2])
    await_way(shop, "when_stored", reason)
    await_replica(pair.master)
    pair.link.black_hole()
    order = sale.buy_when_available(1)
    assert sale.live_orders() == {1: order.id}
    assert not ask(pair.replica, "HGET", sale.key("ids"), 1)

    pair.fail_over()

    assert (
        eventually(lambda: (code := sale.buy(2).code) not in ("busy", "unconfirmed") and code) == "sold_out"
    )
    assert sale.buy(1).id == order.id


def test_a_replica_that_is_cut_off_is_not_forgotten_when_all_others_restart(make_shop, own, tmp_path):
    pair = own(ReplicatedRedis(tmp_path)).start()
    shop = make_shop(servers={"redis": pair})
    server = shop.serve()
    await_way(shop, "when_stored", "replicas_uncounted")

    pair.link.cut(refuse=True)
    pair.master.restart()
    server.restart()

    assert not shop.redis.info()["repl_backlog_active"]
    assert "DEL seckill:replicas_seen" in await_way(shop, "when_stored", "replicas_uncounted")["faster"]
    shop.redis.delete("seckill:replicas_seen")
    await_way(shop, "at_once", "vouched")
