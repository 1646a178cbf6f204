"""The commands of docs/backup.md, as they are printed but for the database's name."""

import re
import shlex
import shutil

import pytest

from harness import eventually
from harness.acl import documented_rules
from harness.manual import blocks, clients_of, in_database_of, paste
from harness.planting import settled
from harness.redis_groups import ask

VHOST = "flash"


def run_block(shop, heading, number=0):
    script = in_database_of(shop, blocks("backup.md", heading)[number])
    return paste(script, shop.folder / "shell", clients_of(shop), env={"SECKILL_CONFIG": shop.config})


@pytest.mark.slow
def test_mysql_is_backed_up_and_restored_under_a_running_sale(shop):
    sale = shop.sale(stock=3)
    early = sale.buy(1).stored()
    run_block(shop, "Backing up MySQL")
    late = sale.buy(2).stored()
    for order in (early, late):
        order.pay().ok()

    run_block(shop, "Restoring MySQL")

    assert shop.scalar("SELECT COUNT(*) FROM seckill_loss") == 1
    assert [order.get().state for order in (early, late)] == ["paid", "paid"]
    assert settled(sale)["stock"] == 1


def test_a_snapshot_of_redis_with_the_right_figures_and_the_wrong_buyers_is_repaired(shop):
    sale = shop.sale(stock=2)
    first = sale.buy(1).stored()
    shop.login([2])
    run_block(shop, "Redis")
    first.cancel().ok()
    second = sale.buy_when_available(2).stored()  # Taking a snapshot gives Redis a new history.

    redis = shop.redis_server
    redis.command += ["--appendonly", "no"]
    with shop.server.frozen():  # Its keeper would repair the sale before we have seen the damage.
        with redis.down():
            shutil.rmtree(redis.folder / "appendonlydir")
            shutil.copy(shop.folder / "shell/dump.rdb", redis.folder)
        assert (sale.redis_stock, shop.redis.smembers(sale.key("order"))) == (1, {"1"})
    run_block(shop, "Redis", 1)

    assert sale.buy_when_available(2).id == second.id
    sale.buy_when_available(1).stored()
    assert settled(sale)["stock"] == 0
    assert shop.redis.info()["aof_enabled"] == 1


@pytest.fixture
def confined_shop(idle_shop):
    """A shop that logs in everywhere as the manual's users."""
    shop = idle_shop
    ask(shop.redis_server, "ACL", "SETUSER", "seckill", "on", ">old-password", *documented_rules())
    try:
        for number in (0, 2):
            run_block(shop, "Users with the least permissions", number)
        log_in(shop, "seckill", "old-password")
        yield shop
    finally:
        for server in shop.servers:
            server.close()
        shop.sql("DROP USER IF EXISTS seckill, seckill2")
        shop.rabbitmq.evaluate(
            f'catch rabbit_vhost:delete(<<"{VHOST}">>, <<"tests">>),'
            '[catch rabbit_auth_backend_internal:delete_user(User, <<"tests">>)'
            ' || User <- [<<"seckill">>, <<"seckill2">>]]'
        )


def log_in(shop, user, password):
    shop.configure(
        redis={"url": f"redis://seckill:{password}@127.0.0.1:{shop.redis_server.port}/0"},
        rabbitmq={"url": f"amqp://{user}:{password}@127.0.0.1:{shop.rabbitmq.port}/{VHOST}"},
        mysql={"url": f"mysql://{user}:{password}@127.0.0.1:{shop.mariadb.port}/{shop.database}"},
    )


def permit(shop, user, patterns):
    erlang = ", ".join('<<"{}">>'.format(pattern.replace("\\", "\\\\")) for pattern in patterns)
    shop.rabbitmq.evaluate(
        "ok = rabbit_auth_backend_internal:set_permissions("
        f'<<"{user}">>, <<"{VHOST}">>, {erlang}, <<"tests">>)'
    )


def each_name_left_out(patterns):
    for at, pattern in enumerate(patterns):
        names = pattern.removeprefix("^(").removesuffix(")$").split("|")
        for name in names:
            rest = "|".join(other for other in names if other != name)
            yield [*patterns[:at], f"^({rest or 'nothing'})$", *patterns[at + 1 :]]


def assert_allowed_everything(shop, queue):
    """A sale runs, and a message is parked, listed and offered again. It stays parked."""
    server = shop.serve()
    sale = shop.sale()
    sale.buy(1).stored().cancel().ok()
    shop.run("parked", "discard").ok()
    shop.run("doctor").ok()
    with shop.rabbitmq.channel(VHOST) as channel:
        channel.basic_publish("", queue, b"not an order")
    eventually(lambda: "not an order" in shop.run("parked", "list").stdout)
    shop.run("parked", "replay")
    assert settled(sale)["stock"] == 10
    assert server.stop() == 0
    assert "ACCESS_REFUSED" not in server.log
    assert "overdue_orders_stored" not in server.log


def is_refused_something(shop):
    if "ACCESS_REFUSED" in shop.run("doctor").stdout + shop.run("parked", "list").stderr:
        return True
    server = shop.serve("gateway,relay,writer", wait=False)
    server.wait_for_log("listening")
    shop.sale().buy_when_available(1)
    server.wait_for_log("ACCESS_REFUSED", timeout=10)
    return server.stop() == 0


@pytest.mark.slow
def test_rabbitmqs_permissions_are_enough_and_all_needed(confined_shop):
    shop = confined_shop
    permit(shop, shop.rabbitmq.user, [".*"] * 3)

    for number, (message_format, queue) in enumerate([("batch", shop.queue), ("hmdp", "seckillQueue")]):
        if number > 0:
            run_block(shop, "Users with the least permissions", number)
        shop.configure(rabbitmq={"format": message_format})
        assert_allowed_everything(shop, queue)

        command = blocks("backup.md", "Users with the least permissions")[number].replace("\\\n", "")
        for narrower in each_name_left_out(shlex.split(command)[-3:]):
            permit(shop, "seckill", narrower)
            assert is_refused_something(shop), narrower


@pytest.mark.slow
def test_passwords_are_rotated_in_mid_sale(confined_shop):
    shop = confined_shop
    old = shop.serve()
    sale = shop.sale(stock=10)
    orders = [sale.buy(1).stored()]

    run_block(shop, "Rotating the servers' passwords")
    orders.append(sale.buy(2).stored())
    log_in(shop, "seckill2", "new-password")
    shop.run("doctor").ok()
    new = shop.serve()
    assert old.stop() == 0
    run_block(shop, "Rotating the servers' passwords", 1)

    orders.append(sale.buy(3).stored())
    orders[0].pay().ok()
    assert sale.live_orders() == {order.buyer: order.id for order in orders}
    assert sale.audit().balanced
    assert not re.search("WRONGPASS|ACCESS_REFUSED|denied", old.log + new.log)
    log_in(shop, "seckill", "old-password")
    assert [row["check"] for row in shop.run("doctor", "--json").json] == ["reachable"] * 3
