"""MySQL goes back in time, and every confirmed change comes back by itself."""

import time

import pytest

from harness import Sale, eventually
from harness.backups import Dump, ReplicatedMariaDb
from harness.feed import FeedReader
from harness.losses import await_journal, await_restored, journal_number, losses
from harness.planting import figures, holders, make_due, settled
from harness.trial import NO_RESCUE, await_log

pytestmark = pytest.mark.settings(keeper=NO_RESCUE | {"lease": "1s"})

# What happens to an order after the backup, and the state that it ends in.
FATES = {
    "paid": ["pay"],
    "redeemed": ["pay", "redeem"],
    "refunded": ["pay", "refund"],
    "cancelled": ["cancel"],
}


def key(text):
    return {"Idempotency-Key": text}


class Day:
    """A shop's day, with a backup in the middle. A crowd buys throughout, and a reader follows the feed."""

    def __init__(self, shop):
        """The morning, which the backup will have. No keeper runs yet, so overdue orders stay unpaid."""
        self.shop = shop
        shop.serve("gateway,relay,writer")
        self.reader = FeedReader(shop)
        self.sale = shop.sale(stock=10, pay_within=3600)
        self.paused = shop.sale(stock=5)
        self.early = {state: self.buy(buyer) for buyer, state in enumerate([*FATES, "expired"], 1)}
        for order in self.early.values():
            make_due(order)
        self.rush = shop.sale(stock=5000)
        self.crowd = self.rush.crowd(range(1, 5001), rate=25, connections=4, duration=280)
        self.rush.wait_for_rows(3)

    def buy(self, buyer):
        return self.sale.buy_when_available(buyer).stored()

    def afternoon(self):
        """One change of every kind, all of which MySQL is going to lose."""
        shop = self.shop
        self.late = {state: self.buy(buyer) for buyer, state in enumerate([*FATES, "unpaid"], 11)}
        for state, verbs in FATES.items():
            for order in (self.early[state], self.late[state]):
                for verb in verbs:
                    getattr(order, verb)(**({"headers": key(order.id)} if verb == "redeem" else {})).ok()
        self.keeper = shop.serve("keeper")
        self.early["expired"].wait_for("expired")

        # The five freed units and two new ones are sold, one to a buyer who had let an order go.
        self.sale.restock(3, headers=key("three more")).ok()
        self.sale.restock(-1).ok()
        self.resold = [self.buy(buyer) for buyer in (self.early["cancelled"].buyer, *range(21, 27))]
        self.resold[0].pay(payType=3).ok()
        assert self.sale.buy(99).code == "sold_out"

        shop.admin.patch(f"/admin/sales/{self.sale.id}", {"title": "午夜 🎉 it's '; -- \\"}).ok()
        self.paused.pause().ok()
        self.new_voucher = shop.voucher(stock=2, subTitle="After the backup")
        self.new_sale = Sale(
            shop, shop.admin.post("/voucher/seckill", self.new_voucher, headers=key("new")).ok()
        )
        self.in_new_sale = self.new_sale.buy_when_available(1).stored()
        self.in_new_sale.pay().ok()
        self.plain_voucher = {"shopId": 7, "title": "No flash sale", "payValue": 1, "actualValue": 2}
        self.last_id = shop.admin.post("/voucher", self.plain_voucher).ok()

        self.crowd.wait_for("won", 5, after=time.monotonic())
        settled(self.sale)
        assert self.reader.read()
        self.confirmed = self.views()

    def views(self):
        """All that the shop was told of its sales and orders. An unpaid order gets new times."""
        orders = [*self.early.values(), *self.late.values(), *self.resold, self.in_new_sale]
        views = {order.id: order.get().ok() for order in orders}
        for view in views.values():
            if view["state"] == "unpaid":
                del view["createTime"], view["payBy"], view["history"]
        views |= {sale.id: figures(sale) for sale in (self.sale, self.paused, self.new_sale)}
        return views | {"plain": self.shop.http.get("/voucher/list/7").ok()}

    def assert_everything_came_back(self):
        (loss,) = await_restored(self.shop)
        assert loss["restored"] > 0
        for sale in (self.sale, self.paused, self.new_sale):
            settled(sale)
        assert self.views() == self.confirmed
        self._assert_nothing_can_be_done_twice()
        self._assert_the_crowd_has_its_orders()
        self._assert_the_reader_has_every_story()
        assert self.shop.scalar("SELECT COUNT(*) FROM seckill_rejected_order") == 0
        assert [audit["differences"] for audit in self.shop.run("audit", "--json").ok().json] == [[]] * 5

    def _assert_nothing_can_be_done_twice(self):
        shop = self.shop
        for orders in (self.early, self.late):
            assert orders["redeemed"].redeem().code == "already_redeemed"
            assert orders["redeemed"].redeem(headers=key(orders["redeemed"].id)).ok()["state"] == "redeemed"
            assert orders["paid"].pay("another payment").code == "already_paid"
            assert self.late["unpaid"].pay(f"payment-{orders['refunded'].id}").code == "payment_reused"
            assert orders["cancelled"].pay().code == "order_ended"
        assert self.sale.restock(3, headers=key("three more")).ok()["total"] == 13
        assert (
            shop.admin.post("/voucher/seckill", self.new_voucher, headers=key("new")).ok() == self.new_sale.id
        )
        assert self.views() == self.confirmed

        assert (self.sale.buy(99).code, self.paused.buy(99).code) == ("sold_out", "paused")
        assert len(self.sale.live_orders()) == 12
        assert holders(self.sale) == self.sale.live_orders()
        assert shop.sale().id > self.last_id

    def _assert_the_crowd_has_its_orders(self):
        self.crowd.wait_for("won", 5, after=time.monotonic())
        wins = self.crowd.settle().wins
        assert len(self.rush.wait_for_rows(len(wins))) == len(wins)
        assert self.rush.live_orders() == wins
        assert settled(self.rush)["stock"] == 5000 - len(wins)

    def _assert_the_reader_has_every_story(self):
        self.late["unpaid"].pay().ok()
        self.reader.assert_it_missed_nothing()
        expected = {order: ["unpaid"] for order in self.crowd.wins.values()}
        for order in [*self.early.values(), *self.late.values(), *self.resold, self.in_new_sale]:
            expected[order.id] = [step["state"] for step in order.get().ok()["history"]]
        assert self.reader.stories() == expected


@pytest.mark.sanitized
def test_a_dump_is_restored_under_the_running_service(idle_shop):
    day = Day(idle_shop)
    dump = Dump(idle_shop)
    day.afternoon()
    assert day.in_new_sale.id.encode() not in dump.text

    dump.restore()

    day.assert_everything_came_back()


@pytest.mark.slow
def test_a_lagging_replica_is_promoted_in_mid_sale(make_shop, own, tmp_path):
    servers = ReplicatedMariaDb(tmp_path, own)
    shop = make_shop(servers={"mariadb": servers.primary})
    shop.configure(mysql={"url": servers.primary.url(shop.database, servers.entrance.port)})
    day = Day(shop)
    servers.start_lagging()
    day.afternoon()
    paid = "SELECT COUNT(*) AS orders FROM tb_voucher_order WHERE status <> 1"
    assert servers.replica.sql(paid, database=shop.database) == [{"orders": 0}]

    servers.fail_over()
    shop.mariadb = servers.replica

    day.assert_everything_came_back()


@pytest.mark.slow
def test_a_dump_is_restored_while_the_service_is_stopped(idle_shop):
    """No process remembers anything: Redis alone tells of the loss."""
    day = Day(idle_shop)
    dump = Dump(idle_shop)
    day.afternoon()
    for server in idle_shop.servers:
        server.kill()

    dump.restore()
    for server in idle_shop.servers:
        server.start()

    day.assert_everything_came_back()


@pytest.mark.slow
@pytest.mark.parametrize("table", ["seckill_sale", "zz_seckill_change"])
def test_nothing_is_decided_on_half_a_restore(idle_shop, table):
    day = Day(idle_shop)
    dump = Dump(idle_shop)
    day.afternoon()

    restore_the_rest = dump.restore_up_to(f"DROP TABLE IF EXISTS `{table}`")
    report = idle_shop.run("recover")
    assert (report.status, "being restored" in report.stderr) == (1, True), report
    changes = [day.late["paid"].redeem(), day.early["paid"].cancel(), day.new_sale.restock(1)]
    changes.append(idle_shop.admin.post("/voucher/seckill", idle_shop.voucher()))
    assert {(reply.status, reply.code) for reply in changes} <= {(503, "busy"), (503, "order_queued")}
    assert not day.reader.read()
    day.crowd.wait_for("won", 5, after=time.monotonic())
    restore_the_rest()

    day.assert_everything_came_back()


@pytest.mark.slow
def test_a_reader_is_not_led_past_the_hole_that_a_restore_leaves_in_the_feed(shop):
    sale = shop.sale()
    first, second = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    dump = Dump(shop)
    reader = FeedReader(shop)
    assert reader.read()
    first.pay().ok()

    # The events have gone back, while the orders still look whole.
    restore_the_rest = dump.restore_through("seckill_event")
    assert second.pay().code == "busy"
    assert not reader.read()
    restore_the_rest()

    await_restored(shop)
    second.pay().ok()
    reader.assert_it_missed_nothing()
    assert reader.stories() == {order.id: ["unpaid", "paid"] for order in (first, second)}


@pytest.mark.slow
def test_a_loss_is_logged_counted_and_audited_until_a_keeper_mends_it(idle_shop):
    shop = idle_shop
    gateway = shop.serve("gateway,relay,writer")
    sale = shop.sale(stock=3)
    paid, unpaid = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    assert losses(shop) == []
    dump = Dump(shop)
    paid.pay().ok()
    reader = FeedReader(shop)
    assert reader.read()
    assert gateway.metrics()["seckill_records_went_back_total"] == 0

    dump.restore()

    refused = unpaid.pay()
    assert (refused.status, refused.code) == (503, "busy")
    await_log(gateway, "records_went_back")
    assert gateway.metrics()["seckill_records_went_back_total"] == 1
    assert ("records_went_back", None, None) in sale.audit().differences
    assert [loss["state"] for loss in losses(shop)] == ["recovering"]
    assert not reader.read()

    keeper = shop.serve("keeper")
    await_log(keeper, "records_restored")
    (loss,) = await_restored(shop)
    assert (loss["restored"], loss["missing"]) == (1, 0)
    assert "restored" in shop.run("recover").ok().stdout
    assert keeper.metrics()["seckill_recovery_hold"] == 0
    assert (paid.get().state, unpaid.get().state) == ("paid", "unpaid")
    assert settled(sale)["stock"] == 1
    reader.assert_it_missed_nothing()


def test_a_cursor_past_the_end_is_never_told_that_nothing_is_new(shop):
    shop.sale().buy_when_available(1).stored()

    assert shop.admin.get("/admin/events?after=1").ok() == []
    for cursor in (2, 10**15):
        reply = shop.admin.get(f"/admin/events?after={cursor}")
        assert (reply.status, reply.code) == (409, "cursor_ahead")


@pytest.mark.slow
@pytest.mark.settings(redis={"timeout": "500ms"})
def test_a_payment_works_while_redis_is_down_and_reaches_the_journal_later(shop):
    sale = shop.sale(stock=2)
    killed, frozen = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    dump = Dump(shop)

    with shop.redis_server.down():
        assert killed.pay().ok()["state"] == "paid"
    with shop.redis_server.frozen():
        assert frozen.pay().ok()["state"] == "paid"
        assert frozen.redeem().ok()["state"] == "redeemed"
    await_journal(shop)
    shop.server.kill()
    dump.restore()
    shop.servers[0].start()

    await_restored(shop)
    assert (killed.get().state, frozen.get().state) == ("paid", "redeemed")
    assert settled(sale)["stock"] == 0


@pytest.mark.slow
@pytest.mark.settings(redis={"timeout": "500ms"})
def test_a_payment_that_redis_never_had_comes_back_from_the_process_that_took_it(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale(stock=2, pay_within=3600)
    journalled, remembered = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    make_due(remembered)
    dump = Dump(shop)
    journalled.pay().ok()
    with shop.redis_server.down():
        remembered.pay().ok()
        dump.restore()
    assert {row["status"] for row in sale.rows()} == {1}
    shop.serve("keeper")

    (loss,) = await_restored(shop)
    assert (loss["restored"], loss["missing"]) == (2, 0)
    assert settled(sale)["stock"] == 0
    assert (journalled.get().state, remembered.get().state) == ("paid", "paid")


@pytest.mark.slow
def test_the_same_dump_is_restored_again_after_a_recovery(shop):
    sale = shop.sale(stock=3)
    dump = Dump(shop)
    reader = FeedReader(shop)
    orders = []

    for buyer in (1, 2, 3):
        orders.append(sale.buy_when_available(buyer).stored())
        orders[-1].pay().ok()
        eventually(reader.read)
        dump.restore()
        eventually(lambda: shop.server.log.count("event=records_restored") == len(orders))
        await_restored(shop)
        assert settled(sale)["stored"] == len(orders)
        assert {order.get().state for order in orders} == {"paid"}

    reader.assert_it_missed_nothing()
    assert reader.stories() == {order.id: ["unpaid", "paid"] for order in orders}


def test_a_remembered_change_that_the_journal_has_dropped_does_not_undo_a_later_one(idle_shop):
    shop, entries = idle_shop, "seckill:{journal}:entries"
    shop.serve("gateway,relay,writer")
    sale = shop.sale(stock=2)
    dump, kept = Dump(shop), journal_number(shop)
    sale.restock(1).ok()
    dropped = shop.redis.zrangebyscore(entries, f"({kept}", "+inf")
    sale.restock(2).ok()
    shop.server.stop()
    assert shop.redis.zrem(entries, *dropped) > 0
    dump.restore()
    for entry in dropped:  # As a process hands them in that read them while it was cut off from Redis.
        _, number, token, *_ = entry.split()
        shop.sql("INSERT INTO seckill_remembered_change VALUES (%s, %s, %s)", number, token, entry)
    shop.serve()

    (loss,) = await_restored(shop)
    assert loss["missing"] == 0
    assert settled(sale)["stock"] == 5


def test_a_remembered_change_that_mysql_has_pruned_is_not_replayed_over_a_later_one(idle_shop):
    shop = idle_shop
    shop.serve()
    order = shop.sale(stock=2).stored_order(1)
    order.cancel().ok()
    url, proxy = shop.settings["redis"]["url"], shop.proxy("redis")
    cut_off = shop.serve("gateway")
    shop.configure(redis={"url": url})
    cut_off.admin.get(f"/admin/orders/{order.id}").ok()  # It has found MySQL whole.
    proxy.cut(refuse=True)
    eventually(lambda: order.pay("late", via=cut_off).code == "order_ended")
    remembered = shop.scalar("SELECT MAX(number) FROM zz_seckill_change")
    shop.sale()
    shop.sql("UPDATE zz_seckill_change SET create_time = create_time - INTERVAL 11 MINUTE")
    eventually(lambda: shop.scalar("SELECT MIN(number) FROM zz_seckill_change") > remembered)
    dump = Dump(shop)
    shop.return_payment("late").ok()

    dump.restore()

    (loss,) = await_restored(shop)
    assert loss["missing"] == 0
    assert list(shop.stray_payments()) == []
