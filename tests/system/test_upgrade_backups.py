"""Backups, copies and pruned events from an earlier release: harness/recording/backups.py."""

import pytest

from harness import Order, Sale, eventually
from harness.planting import settled
from harness.releases import RELEASES
from harness.rules import win

pytestmark = pytest.mark.slow


def empty_the_database(shop):
    shop.mariadb.sql(f"DROP DATABASE {shop.database}")
    shop.mariadb.sql(f"CREATE DATABASE {shop.database}")


def test_a_reader_is_told_of_events_that_the_release_pruned(left_by, release):
    shop = left_by(release, "redeemed")
    shop.sql("DELETE FROM seckill_event WHERE last_sequence < 3")

    shop.run("migrate").ok()
    shop.serve()

    assert shop.admin.get("/admin/events?after=1").code == "cursor_expired"
    assert [event["state"] for event in shop.admin.get("/admin/events?after=2").ok()] == ["redeemed"]


def test_a_copy_that_was_made_under_the_release_becomes_an_installation_of_its_own(left_by, release):
    production, staging = left_by(release, "backup"), left_by(release, "copy")
    productions_redis = {"SECKILL_REDIS_URL": production.settings["redis"]["url"]}

    production.run("migrate").ok()
    assert staging.run("migrate", env=productions_redis).status == 2
    staging.run("migrate").ok()

    identities = {shop.scalar("SELECT identity FROM seckill_installation") for shop in (production, staging)}
    assert len(identities - {0}) == 2
    assert staging.run("sale", "pause", 1, env=productions_redis).status == 2


def test_a_backup_from_before_the_upgrade_is_restored_into_an_emptied_database(left_by, release):
    shop = left_by(release, "backup")
    order = Order.known(shop, 1, shop.shown["order"])
    shop.redis.flushall()
    shop.run("migrate").ok()
    with shop.serve():
        eventually(lambda: order.pay().ok())

    empty_the_database(shop)
    release.snapshot("backup").load_mysql(shop)
    migrated = shop.run("migrate")
    if release.version == "0.1.0":  # Its backups have nothing by which Redis could know them.
        assert "if the database is its backup, `seckill pair`" in migrated.stderr
        migrated = shop.run("pair")
    migrated.ok()

    shop.serve()
    order.wait_for("paid")


@pytest.mark.parametrize("emptied", [True, False], ids=["into an emptied database", "over the newer tables"])
@pytest.mark.parametrize(
    "release", [each for each in RELEASES if each.has_rules], ids=lambda each: each.version
)
def test_the_releases_journal_brings_back_what_its_backup_lacks(left_by, release, emptied):
    shop = left_by(release, "after_backup")
    order, sale = Order.known(shop, 1, shop.shown["order"]), Sale(shop, shop.shown["sale"])
    shop.run("migrate").ok()
    with shop.serve() as server:
        order.wait_for("paid")
        assert server.stop() == 0

    if emptied:
        empty_the_database(shop)
    release.snapshot("backup").load_mysql(shop)
    assert (shop.scalar("SELECT status FROM tb_voucher_order"), sale.mysql_stock) == (1, None)
    shop.run("migrate").ok()
    shop.serve()

    order.wait_for("paid")
    win(sale, 2, 3).stored()
    assert settled(sale)["stock"] == sale.mysql_stock == 2
    shop.run("audit").ok()
    shop.run("recover").ok()
