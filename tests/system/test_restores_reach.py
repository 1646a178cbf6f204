"""A restore at the two ends of Redis's memory: its unsynced last writes, and retired sales."""

import contextlib
import json
from datetime import UTC, datetime

import pytest

from harness import eventually
from harness.backups import Dump
from harness.campaigns import generation
from harness.feed import FeedReader
from harness.line import LineSale
from harness.losses import await_hold, await_journal, await_restored, logged, recovery
from harness.planting import settled
from harness.redis_server import DebianRedis
from harness.support_desk import end

SHORT_RETENTION = pytest.mark.settings(keeper={"retain": "1s"})


@pytest.fixture
def debian_shop(make_shop, own, tmp_path):
    shop = make_shop(servers={"redis": own(DebianRedis(tmp_path / "redis")).start()}, keeper={"lease": "1s"})
    shop.serve("gateway,relay,keeper")
    direct = {store: shop.settings[store] for store in ("redis", "mysql")}
    shop.links_of_writer = [shop.proxy(store) for store in direct]
    shop.serve("writer")
    shop.configure(**direct)
    return shop


@contextlib.contextmanager
def unseen_by_the_writer(shop):
    """Any process reads the stores' position now and then, and would remember how much was lost."""
    for link in shop.links_of_writer:
        link.cut(refuse=True)
    yield
    for link in shop.links_of_writer:
        link.restore()


def take_snapshot(shop):
    """As Redis does by itself every few minutes."""
    eventually(lambda: shop.redis.hexists("seckill:{journal}:head", "open_in"))
    shop.redis.save()


def cut_the_power(shop, dump):
    """The gateway dies, Redis comes back with its snapshot, and MySQL with that dump."""
    shop.server.kill()
    with shop.redis_server.down():
        dump.restore()


def queued_entry(sale, position, last_change):
    """The message in which buyer 2 joins the line, in the generation that the sale has now."""
    piece = {"voucherId": sale.id, "generation": generation(sale), "orders": [], "lastChange": last_change}
    piece["line"] = f"w 2 12345 1 {position} 0 0 s"
    return json.dumps({"version": 2, "sales": [piece]})


def deliver_after_the_hold(shop, sale, message):
    await_hold(shop)
    shop.run("recover", "--accept-loss").ok()
    settled(sale)
    shop.publish(message)


def test_a_power_cut_that_takes_the_journals_end_and_mysql_is_held(debian_shop):
    """The writer lives through it, but has not seen the last changes."""
    shop, server = debian_shop, debian_shop.server
    sale = shop.sale(stock=2, pay_within=3600)
    first, second = sale.paid_order(1), sale.stored_order(2)
    dump = Dump(shop)
    second.pay().ok()
    take_snapshot(shop)
    with unseen_by_the_writer(shop):
        first.redeem().ok()
        forgotten = shop.sale()
        reader = FeedReader(shop)
        assert reader.read()
        cut_the_power(shop, dump)
    server.start()

    assert await_hold(shop)["missing"] == 1
    assert logged(shop, "journal_may_lack_its_end") == 1
    assert second.get().state == "paid"
    assert first.redeem().code == "on_hold"
    audit = shop.run("audit")
    assert (audit.status, "records_went_back" in audit.stdout, "sale repair" in audit.stdout) == (
        1,
        True,
        False,
    )
    shop.run("recover", "--accept-loss").ok()
    assert settled(sale)["stock"] == 0
    later = shop.sale()
    assert later.id > forgotten.id
    order = later.stored_order(3)
    assert reader.read()
    assert order.id in reader.stories()


def test_an_entry_that_the_queue_kept_through_a_power_cut_gets_its_place_in_the_line(debian_shop):
    """Both stores forget the rebuild that it came after, and the next must not pass for that one."""
    shop, server = debian_shop, debian_shop.server
    sale = LineSale(shop, stock=1)
    sale.stored_order(1)
    dump = Dump(shop)
    shop.sale()
    take_snapshot(shop)
    with unseen_by_the_writer(shop):
        sale.repair().ok()
        message = queued_entry(sale, position=2**32 + 1, last_change=1)
        cut_the_power(shop, dump)
    server.start()
    deliver_after_the_hold(shop, sale, message)

    assert sale.wait_for(2, "waiting")["place"] == 1
    assert settled(sale)["stock"] == 0


def test_a_sale_that_a_power_cut_leaves_as_never_opened_hears_of_an_entry_that_the_queue_kept(debian_shop):
    """The backup and Redis's snapshot are both of the moment between its creation and its opening."""
    shop, server = debian_shop, debian_shop.server
    sale = LineSale(shop, stock=1)
    dump = Dump(shop)
    shop.sale()
    take_snapshot(shop)
    message = queued_entry(sale, position=5, last_change=5)

    server.kill()
    with shop.redis_server.down():
        dump.restore()
        shop.sql("UPDATE seckill_sale SET generation = 0")
    shop.redis.delete(sale.key("sale"), sale.key("stock"))
    server.start()
    deliver_after_the_hold(shop, sale, message)

    sale.wait_for(2, "won")
    assert settled(sale)["stock"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("service", ["is stopped", "runs on"])
def test_a_redis_that_is_stopped_in_good_order_for_a_restore_needs_nobody(debian_shop, service):
    shop, server = debian_shop, debian_shop.server
    sale = shop.sale(pay_within=3600)
    order = sale.stored_order(1)
    dump = Dump(shop)
    order.pay().ok()

    if service == "is stopped":
        assert server.stop() == 0
        shop.run("sale", "pause", sale.id).ok()
    assert shop.redis_server.stop() == 0
    dump.restore()
    shop.redis_server.start()
    server.start()

    shop.run("recover").ok()
    await_restored(shop)
    assert order.get().state == "paid"


@pytest.mark.slow
def test_a_stop_after_both_stores_have_crashed_does_not_hide_the_lost_end(debian_shop):
    shop = debian_shop
    order = shop.sale(pay_within=3600).stored_order(1)
    dump = Dump(shop)
    shop.sale()
    take_snapshot(shop)
    order.pay().ok()

    with shop.mariadb.down():
        shop.redis_server.restart()
        assert [server.stop() for server in shop.servers] == [0, 0]
    dump.restore()
    shop.serve()

    await_hold(shop)


@pytest.mark.slow
def test_a_backup_from_within_the_lost_end_is_loaded_during_the_hold(debian_shop):
    shop, server = debian_shop, debian_shop.server
    sale = shop.sale(pay_within=3600)
    orders = [sale.stored_order(buyer) for buyer in (1, 2, 3)]
    older = Dump(shop)
    orders[0].pay().ok()
    take_snapshot(shop)
    orders[1].pay().ok()
    for _ in range(30):
        shop.sale()
    later = Dump(shop)
    cut_the_power(shop, older)
    server.start()
    await_hold(shop)
    orders[2].pay().ok()

    load_the_rest = later.restore_through("seckill_sale")
    assert shop.admin.get("/admin/recovery").ok()["restoring"]
    load_the_rest()

    eventually(lambda: [order.get().ok()["state"] for order in orders] == ["paid"] * 3)
    shop.run("recover", "--accept-loss").ok()
    assert settled(sale)["stored"] == 3


def retire(sale):
    end(sale)
    eventually(lambda: logged(sale.shop, "sale_retired"))


@pytest.mark.slow
@SHORT_RETENTION
@pytest.mark.parametrize("retired", ["before the dump", "since the dump"])
def test_a_refund_in_a_retired_sale_needs_nobody(shop, retired):
    old, today = shop.sale(stock=3), shop.sale(pay_within=3600)
    refunded = old.paid_order(1)
    if retired == "before the dump":
        retire(old)
    dump = Dump(shop)
    if retired == "since the dump":
        retire(old)
    refunded.refund().ok()
    unpaid = today.stored_order(2)
    await_journal(shop)

    dump.restore()

    await_restored(shop)
    assert refunded.get().state == "refunded"
    settled(today)
    assert unpaid.get().state == "unpaid"
    assert old.audit().balanced


@pytest.mark.slow
@SHORT_RETENTION
def test_a_backup_from_before_a_retired_sales_orders_is_out_of_reach_and_held(shop):
    sale = shop.sale(payValue=0)
    dumped, dump = datetime.now(UTC), Dump(shop)
    sale.stored_order(1)
    retire(sale)
    await_journal(shop)
    since = datetime.fromisoformat(recovery(shop)["journal"]["reachesBackTo"])
    assert dumped < since

    dump.restore()

    await_hold(shop)
    assert f"event=orders_of_retired_sales_lost sales={sale.id}" in shop.server.log
    audit = shop.run("audit")
    assert (audit.status, "seckill recover" in audit.stderr) == (1, True), audit
