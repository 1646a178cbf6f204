"""An installation knows its own database, Redis, messages and time zone."""

import re

import pytest

from harness import MariaDb, Redis, Sale, eventually
from harness.backups import Dump
from harness.planting import WITHOUT_KEEPER, settled
from harness.trial import NO_RESCUE, await_log

pytestmark = pytest.mark.settings(keeper=NO_RESCUE)

PARKED = "seckill.parked"
CREATE = ["sale", "create", "--stock", 15, "--pay-value", 1]


def url_of(shop, section):
    return {f"SECKILL_{section.upper()}_URL": shop.settings[section]["url"]}


def identity(shop):
    return shop.scalar("SELECT identity FROM seckill_installation")


def names_both(text, *shops):
    return all(shop.database in text for shop in shops)


def keys_of_sales(shop):
    return {
        key: shop.redis.execute_command("DUMP", key, NEVER_DECODE=True)
        for key in shop.redis.keys("seckill:*:1")
        if "activity" not in key
    }


def copy_of(production, make_shop, **options):
    staging = make_shop(migrate=False, **options)
    Dump(production).restore_into(staging)
    return staging


# Messages


@pytest.mark.parametrize("staging_is", ["new", pytest.param("a copy", marks=pytest.mark.sanitized)])
def test_two_installations_in_one_virtual_host_each_store_their_own_orders(shop, make_shop, staging_is):
    ours = shop.sale(stock=100)
    staging = make_shop() if staging_is == "new" else copy_of(shop, make_shop)
    staging.configure(rabbitmq=shop.settings["rabbitmq"])
    staging.serve()
    theirs = staging.sale(stock=100) if staging_is == "new" else Sale(staging, ours.id)
    assert theirs.id == ours.id

    wins = {ours: {}, theirs: {}}
    for buyer in range(1, 9):
        wins[ours][buyer] = ours.buy_when_available(buyer).stored().id
    for buyer in range(101, 109):
        wins[theirs][buyer] = theirs.buy_when_available(buyer).stored().id

    for sale, told in wins.items():
        assert sale.live_orders() == told
        assert settled(sale)["stored"] == 8
    logs = shop.server.log + staging.server.log
    line = re.search(r"event=foreign_message.*", logs)[0]
    assert names_both(line, shop, staging)
    assert shop.queue_depth(PARKED) == 0


def test_a_foreign_message_that_nobody_takes_is_parked_and_only_its_owner_or_an_order_moves_it(
    shop, make_shop
):
    ours = shop.sale()
    staging = make_shop(rabbitmq=shop.settings["rabbitmq"])
    staging.serve("gateway,relay")
    theirs = staging.sale()

    def park(buyer):
        order = theirs.buy(buyer)
        (parked,) = eventually(lambda: shop.run("parked", "list", "--json").ok().json)
        assert names_both(parked["reason"], shop, staging)
        return order

    order = park(1)
    assert shop.run("parked", "replay").ok().stdout.startswith("0 replayed")
    assert shop.run("parked", "discard").ok().stdout == "0 discarded\n"
    assert ours.rows() == []
    with shop.server.down():
        assert staging.run("parked", "replay").ok().stdout.startswith("1 replayed")
        writer = staging.serve("writer")
        order.stored()
        writer.stop()

    park(2)
    assert shop.run("parked", "discard", "--from", identity(staging)).ok().stdout == "1 discarded\n"
    adopted = park(3)
    assert shop.run("parked", "replay", "--from", identity(staging)).ok().stdout.startswith("1 replayed")
    assert [str(row["id"]) for row in ours.wait_for_rows(1)] == [adopted.id]


def test_the_queue_of_an_installation_whose_redis_was_wiped_is_still_its_own(idle_shop):
    shop = idle_shop
    server = shop.serve("gateway,relay")
    order = shop.sale().buy(1)
    eventually(shop.queue_depth)
    server.stop()
    shop.redis.flushall()

    shop.serve()

    order.stored()


# Redis


@pytest.mark.parametrize("staging_is", ["new", "a copy"])
def test_no_command_and_no_role_uses_productions_redis_with_stagings_database(shop, make_shop, staging_is):
    staging = make_shop() if staging_is == "new" else copy_of(shop, make_shop)
    sale = shop.sale(stock=1)
    sale.buy(1).stored()
    before = keys_of_sales(shop)

    commands = [
        CREATE,
        ["sale", "pause", 1],
        ["sale", "list"],
        ["audit"],
        ["recover"],
        ["migrate"],
        ["sessions"],
    ]
    commands += [["parked", "discard"], ["drill", "--clean"], ["drill", "--buyers", 1, "--stock", 1]]
    commands += [["serve", "--roles", role] for role in ("gateway", "relay", "writer", "keeper")]
    for words in commands:
        refused = staging.run(*words, env=url_of(shop, "redis"), timeout=20)
        assert refused.status == 2, (words, refused)
        assert names_both(refused.stderr, shop, staging), (words, refused)
    doctor = staging.run("doctor", env=url_of(shop, "redis"))
    assert doctor.status == 1
    assert re.search(r"problem +mysql +installation", doctor.stdout), doctor

    assert keys_of_sales(shop) == before
    assert sale.buy(2).code == "sold_out"


def test_a_process_that_started_while_its_mysql_was_away_leaves_a_foreign_redis_alone(shop, make_shop):
    sale = shop.sale(stock=1)
    sale.buy(1).stored()
    before = keys_of_sales(shop)
    staging = make_shop()
    link = staging.proxy("mysql")
    link.cut(refuse=True)
    server = staging.serve(redis=shop.settings["redis"])
    link.restore()

    def refused():
        reply = server.admin.post("/voucher/seckill", staging.voucher(stock=15))
        assert (reply.status, names_both(reply.message, shop, staging)) == (503, True), reply
        return True

    eventually(refused)
    others = [
        server.admin.post("/admin/sales/1/pause"),
        server.admin.post("/admin/sessions", {"id": 5}),
        sale.buy(2, server),
    ]
    assert ([reply.code for reply in others], server.answers()) == (["busy"] * 3, False)
    assert keys_of_sales(shop) == before
    assert "keeper_leading" not in server.log


def test_a_redis_is_given_to_a_refreshed_copy_by_a_command(shop, make_shop):
    staging = make_shop()
    server = staging.serve()
    staging.sale(stock=3).buy(7).stored()
    server.stop()
    former = identity(staging)
    sale = shop.sale(stock=5)
    order = sale.buy(1).stored()
    Dump(shop).restore_into(staging)

    refused = staging.run("pair")
    assert (refused.status, f"seckill pair --replace {former}" in refused.stderr) == (2, True), refused
    assert staging.run("pair", "--replace", former + 1).status == 2
    assert staging.redis.smembers(sale.key("order")) == {"7"}
    staging.run("pair", "--replace", former).ok()

    server.start()
    copy = Sale(staging, sale.id)
    assert (settled(copy)["stock"], copy.live_orders()) == (4, {1: order.id})
    assert identity(staging) not in (former, identity(shop))


def test_a_database_that_has_moved_keeps_its_identity_once_a_person_says_so(shop, make_shop):
    order = shop.sale().buy(1).stored()
    shop.server.stop()
    moved = copy_of(shop, make_shop, redis=shop.settings["redis"])
    assert "seckill pair" in moved.run("sale", "list").stderr

    moved.run("pair").ok()

    assert moved.serve().admin.get(f"/admin/orders/{order.id}").state == "unpaid"
    assert identity(moved) == identity(shop)
    assert moved.run("recover", "--json").ok().json["losses"] == []
    former = shop.run("sale", "restock", 1, 15)
    assert (former.status, names_both(former.stderr, shop, moved)) == (2, True), former


def test_a_copy_with_the_same_name_on_another_server_is_an_installation_of_its_own(
    shop, make_shop, own, tmp_path
):
    other = own(MariaDb(tmp_path / "other")).start()
    staging = make_shop(migrate=False, servers={"mariadb": other})
    other.sql(f"CREATE DATABASE {shop.database}")
    other.sql(f"GRANT ALL ON {shop.database}.* TO '{other.user}'@'127.0.0.1'")
    staging.database = shop.database
    staging.configure(mysql={"url": other.url(shop.database)})
    Dump(shop).restore_into(staging)

    assert staging.run("sale", "list", env=url_of(shop, "redis")).status == 2
    staging.run("sale", "list").ok()
    assert identity(staging) != identity(shop)


def test_a_copy_that_cannot_be_told_from_the_original_is_named_as_one(idle_shop):
    before = identity(idle_shop)
    idle_shop.redis.flushall()
    idle_shop.run("pair", "--copy").ok()
    assert identity(idle_shop) != before


def test_a_second_empty_redis_does_not_sell_productions_stock_again(shop, own, tmp_path):
    sale = shop.sale(stock=1)
    second = own(Redis(tmp_path / "second")).start()
    elsewhere = {"SECKILL_REDIS_URL": second.url}

    refused = shop.run("serve", env=elsewhere, timeout=20)
    assert refused.status == 2
    assert all(f":{redis.port}/" in refused.stderr for redis in (second, shop.redis_server)), refused
    assert second.client().dbsize() == 0

    shop.server.stop()
    shop.run("pair", env=elsewhere).ok()
    shop.serve(env=elsewhere)
    assert settled(sale)["stock"] == 1
    assert shop.run("serve", "--roles", "gateway", timeout=20).status == 2


# The time zone


def opens_at(shop, **options):
    return shop.run(*CREATE, "--begin", "2037-04-13 10:00", "--json", **options).ok().json["beginTime"]


def test_every_process_reads_times_in_the_zone_of_the_first(make_shop):
    shop = make_shop(migrate=False)
    shop.run("migrate", env={"TZ": "Asia/Shanghai"}).ok()
    shop.serve(env={"TZ": "UTC"})

    sale = shop.sale(beginTime="2037-04-13 10:00", endTime="2037-04-13 11:00")

    assert sale.get().ok()["beginTime"] == "2037-04-13T10:00:00+08:00"
    assert opens_at(shop, env={"TZ": "America/New_York"}) == "2037-04-13T10:00:00+08:00"
    assert shop.run("time-zone").ok().stdout == "Asia/Shanghai\n"


def test_a_setting_replaces_a_machines_zone_only_until_the_first_sale(make_shop):
    early, late = make_shop(), make_shop()
    berlin = {"SECKILL_SHOP_TIME_ZONE": "Europe/Berlin"}
    assert opens_at(early, env=berlin) == opens_at(early) == "2037-04-13T10:00:00+02:00"

    assert opens_at(late) == opens_at(late, env={"SECKILL_SHOP_TIME_ZONE": "+00:00"})
    for words in (CREATE, ["serve"], ["serve", "--roles", "notifier"]):
        refused = late.run(*words, env=berlin, timeout=20)
        assert refused.status == 2
        assert re.search("Europe/Berlin.*UTC", refused.stderr), refused


@pytest.mark.settings(shop={"time_zone": "UTC"})
def test_running_processes_follow_a_change_of_the_zone(shop):
    assert "shop.time_zone is UTC" in shop.run("time-zone", "Asia/Tokyo").stderr
    shop.configure(shop={"time_zone": None})
    sale = shop.sale(beginTime="2037-04-13 10:00", endTime="2037-04-13 11:00")
    assert shop.run("time-zone", "Mars/Olympus").status == 2

    assert shop.run("time-zone", "Asia/Tokyo").ok().stdout == "Asia/Tokyo\n"

    eventually(lambda: sale.get().ok()["beginTime"] == "2037-04-13T19:00:00+09:00")
    assert shop.sale().buy(1).stored().pay().state == "paid"


def test_a_process_that_started_while_mysql_was_away_stores_no_time_in_its_machines_zone(make_shop):
    shop = make_shop(shop={"time_zone": "Asia/Shanghai"})
    link = shop.proxy("mysql")
    link.cut(refuse=True)
    server = shop.serve(WITHOUT_KEEPER, shop={"time_zone": None})
    await_log(server, "schema_not_checked")
    link.restore()

    sale = eventually(lambda: shop.sale(beginTime="2037-04-13 10:00", endTime="2037-04-13 11:00"))

    assert sale.get().ok()["beginTime"] == "2037-04-13T10:00:00+08:00"
