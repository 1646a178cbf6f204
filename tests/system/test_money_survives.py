"""The books stay as they were confirmed when Redis is rebuilt or wiped and when MySQL goes back."""

import pytest

from harness import eventually
from harness.backups import Dump
from harness.feed import FeedReader, story_of
from harness.hmdp_steps import buy_at_hmdp, let_the_keeper_search
from harness.losses import await_attempts, await_hold, await_journal, await_restored, overflow_the_journal
from harness.planting import WITHOUT_KEEPER, figures, settled
from harness.redis_groups import RedisCluster
from harness.rules import edit
from harness.trial import NO_RESCUE

pytestmark = pytest.mark.settings(keeper=NO_RESCUE | {"lease": "1s"})


class Books:
    """Two sales with a few orders. `trade()` makes one change of every kind."""

    def __init__(self, shop):
        self.shop = shop
        self.sale, self.rained_off = shop.sale(stock=12, maxQuantity=5, pay_within=600), shop.sale()
        self.in_parts, self.pending = self.sale.paid_order(1, 5), self.sale.paid_order(2, 2)
        self.in_checkout, self.damaged = self.sale.stored_order(3), self.sale.stored_order(4, 2)
        self.owed = self.rained_off.paid_order(1)
        assert self.in_checkout.pay("returned later", amount=1).code == "wrong_amount"
        assert self.damaged.pay("put right later", amount=1).code == "wrong_amount"

    def trade(self):
        self.in_parts.refund_part(1, key="first refund", amount=7500, reason="It's 午夜 \\ 🎉").ok()
        self.in_parts.refund_part(1, restock=False).ok()
        self.in_parts.redeem_part(2).ok()
        self.in_parts.unredeem_part(1, key="wrong scan").ok()
        self.pending.refund_part(1, amount=7000, pending=True).ok()
        self.in_checkout.checkout(1800).ok()
        self.damaged.pay("put right later", amount=16000, payMethod="card").ok()
        self.damaged.refund(json={"restock": False}).ok()
        assert self.pending.pay("due").code == "already_paid"
        self.shop.return_payment("returned later").ok()
        self.in_checkout.refund(json={"paymentId": "refunded first"}).ok()
        self.rained_off.call_off(reason="Rain").ok()

    def views(self):
        shop, sales = self.shop, (self.sale, self.rained_off)
        for sale in sales:
            settled(sale)
        orders = (self.in_parts, self.pending, self.in_checkout, self.damaged, self.owed)
        return {
            "orders": [order.get().ok() for order in orders],
            "sales": [figures(sale) for sale in sales],
            "strays": [shop.stray_payments(state) for state in ("due", "returned")],
            "takings": [shop.takings(by=by).ok() for by in ("day", "sale")],
        }

    def assert_that_trade_goes_on(self):
        self.shop.login(range(1, 8))
        assert self.in_parts.refund_part(1, key="first refund", amount=7500, reason="It's 午夜 \\ 🎉").json[
            "repeated"
        ]
        self.in_parts.unredeem_part(1, key="wrong scan").ok()
        assert self.in_parts.units() == (2, 1, 2)
        assert self.in_checkout.pay("refunded first").code == "payment_returned"
        assert self.in_checkout.cancel_as_buyer().code == "in_checkout"
        assert (self.rained_off.buy(5).code, self.owed.redeem().code) == ("ended", "refund_pending")
        assert (settled(self.sale)["total"], settled(self.sale)["stock"]) == (9, 3)

        assert self.pending.refund_part(1).ok()["refundedValue"] == 7000
        self.in_parts.refund().ok()
        self.sale.stored_order(5, 5)
        self.sale.stored_order(6)
        assert (settled(self.sale)["stock"], self.sale.buy(7).code) == (0, "sold_out")
        assert self.sale.takings() == (9, 72000, 7, 54500)


@pytest.mark.sanitized
def test_a_rebuild_and_a_wiped_redis_change_nothing(shop):
    books = Books(shop)
    books.trade()
    confirmed = books.views()

    for sale in (books.sale, books.rained_off):
        assert sale.repair().ok()["balanced"]
    assert books.views() == confirmed

    shop.redis.flushall()
    assert books.views() == confirmed
    books.assert_that_trade_goes_on()


@pytest.mark.sanitized
def test_after_a_restore_the_journal_brings_every_change_back(shop):
    books, reader = Books(shop), FeedReader(shop)
    dump = Dump(shop)
    books.trade()
    confirmed = books.views()
    assert reader.read()
    await_journal(shop)

    dump.restore()

    assert await_restored(shop)[0]["missing"] == 0
    assert books.views() == confirmed
    books.assert_that_trade_goes_on()
    reader.assert_it_missed_nothing()


@pytest.mark.long
def test_a_backup_from_before_the_sales_is_brought_up_to_date_too(shop):
    dump = Dump(shop)
    books = Books(shop)
    books.trade()
    confirmed = books.views()
    await_journal(shop)

    dump.restore()

    await_restored(shop)
    assert books.views() == confirmed
    books.assert_that_trade_goes_on()


@pytest.mark.slow
def test_the_same_trade_works_on_a_cluster(make_shop, own, tmp_path):
    cluster = own(RedisCluster(tmp_path / "cluster")).start()
    shop = make_shop(servers={"redis": cluster})
    shop.serve()
    books = Books(shop)
    books.trade()
    confirmed = books.views()

    books.sale.repair().ok()

    assert books.views() == confirmed
    books.assert_that_trade_goes_on()


def sell_out_and_cut_off_redis(shop, units):
    """One paid order has all units. No keeper runs, so what Redis misses stays owed."""
    link = shop.proxy("redis")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=units, maxQuantity=units)
    order = sale.paid_order(1, units)
    link.cut(refuse=True)
    return link, sale, order


@pytest.mark.parametrize("mending", ["release", "rebuild"])
def test_a_part_that_is_refunded_while_redis_is_away_is_freed_once(idle_shop, mending):
    shop = idle_shop
    link, sale, order = sell_out_and_cut_off_redis(shop, units=4)

    order.refund_part(1).ok()
    order.refund_part(1, restock=False).ok()
    order.refund_part(1).ok()
    assert sale.redis_stock == 0
    link.restore()
    if mending == "rebuild":
        eventually(lambda: sale.repair().success)
    shop.serve("keeper")

    assert (settled(sale)["total"], sale.redis_stock, sale.buy(1).code) == (3, 2, "duplicate")


@pytest.mark.parametrize("first_restocks", [False, True])
def test_a_refund_does_not_overtake_an_earlier_one_that_redis_is_still_owed(idle_shop, first_restocks):
    shop = idle_shop
    link, sale, order = sell_out_and_cut_off_redis(shop, units=2)

    order.refund_part(1, restock=first_restocks).ok()
    link.restore()
    eventually(lambda: sale.buy(2).code == "sold_out")
    order.refund_part(1, restock=not first_restocks).ok()
    assert sale.redis_stock == 0
    server = shop.serve("keeper")

    assert (settled(sale)["total"], sale.redis_stock) == (1, 1)
    assert "rebuild_started" not in server.log


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_after_a_gap_later_changes_bring_back_the_parts_before_them(shop):
    sale = shop.sale(stock=6, maxQuantity=4)
    in_parts, displaced = sale.paid_order(1, 4), sale.paid_order(2, 2)
    dump = Dump(shop)
    in_parts.refund_part(1, key="lost in the gap").ok()
    in_parts.refund_part(1, restock=False).ok()
    displaced.refund().ok()
    settled(sale)
    overflow_the_journal(shop)
    in_parts.redeem_part(1).ok()
    sale.paid_order(3, 3)

    dump.restore()

    await_hold(shop)
    assert in_parts.refund_part(1, key="lost in the gap", checked=True).json["repeated"]
    assert in_parts.units() == (1, 1, 2)
    assert in_parts.unredeem().code == "on_hold"
    assert in_parts.unredeem(json={"checked": True}).ok()["redeemedQuantity"] == 0
    shop.run("recover", "--accept-loss").ok()
    assert (settled(sale)["total"], settled(sale)["stock"]) == (5, 0)
    assert displaced.get().state == "rejected"
    stray = sale.stray_payments()[f"payment-{displaced.id}"]
    assert (stray["cause"], stray["amount"]) == ("rejected", 16000)
    assert sale.takings() == (7, 56000, 2, 16000)
    displaced.refund(json={"paymentId": stray["paymentId"]}).ok()
    assert sale.stray_payments() == {}


@pytest.mark.long
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_a_write_off_and_a_call_off_that_lie_wholly_in_the_gap_sell_nothing_again(shop):
    sale, rained_off = shop.sale(stock=3, maxQuantity=3), shop.sale()
    order, owed = sale.paid_order(1, 3), rained_off.paid_order(1)
    dump = Dump(shop)
    order.refund_part(1, restock=False).ok()
    rained_off.call_off().ok()
    settled(sale)
    overflow_the_journal(shop)

    dump.restore()

    await_hold(shop)
    lost_refund = order.get().ok()["history"][-1]
    assert (lost_refund["by"], story_of([lost_refund])) == ("system", [("refund", "paid", 1, 0)])
    assert order.refund_part(0, amount=8000).code == "on_hold"
    order.refund_part(0, amount=8000, checked=True).ok()
    shop.run("recover", "--accept-loss").ok()
    assert (settled(sale)["total"], sale.buy(2).code) == (2, "sold_out")
    assert sale.takings() == (3, 24000, 1, 8000)
    owed.wait_for("refunding")
    assert (settled(rained_off)["stored"], rained_off.buy(2).code) == (1, "ended")


@pytest.mark.long
@pytest.mark.settings(redis={"journal_megabytes": 1})
@pytest.mark.parametrize("refund_is_lost", [True, False])
def test_a_write_off_that_redis_is_still_owed_stands_or_falls_with_its_refund(idle_shop, refund_is_lost):
    shop = idle_shop
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=3, maxQuantity=2)
    order = sale.paid_order(1, 2)
    dump = Dump(shop)
    if not refund_is_lost:
        overflow_the_journal(shop)
    shop.redis.hset(sale.key("sale"), "rebuild_token", "no release gets through")
    order.refund_part(2, restock=False).ok()
    shop.redis.hdel(sale.key("sale"), "rebuild_token")
    if refund_is_lost:
        overflow_the_journal(shop)
    edit(sale, payValue=4400).ok()

    dump.restore()
    shop.serve("keeper")

    await_hold(shop)
    shop.run("recover", "--accept-loss").ok()
    expected = ("paid", 3, 1) if refund_is_lost else ("refunded", 1, 1)
    assert (order.get().state, settled(sale)["total"], settled(sale)["stock"]) == expected


@pytest.mark.long
def test_a_sale_that_is_called_off_in_a_hold_takes_no_payment_and_is_finished_afterwards(shop):
    sale = shop.sale()
    unpaid, paid = sale.stored_order(1), sale.paid_order(2)
    dump = Dump(shop)
    shop.sale()
    dump.restore_and_wipe_redis()
    await_hold(shop)

    assert sale.call_off().state == "called_off"

    assert unpaid.pay().code == "order_ended"
    assert paid.redeem(json={"checked": True}).code == "refund_pending"
    await_attempts(shop)
    assert unpaid.get().state == "unpaid"
    shop.run("recover", "--accept-loss").ok()
    unpaid.wait_for("cancelled")
    paid.wait_for("refunding")
    assert settled(sale)["stored"] == 1


@pytest.mark.settings(shop={"shared": True}, keeper={"overdue": "300ms"})
def test_beside_hmdp_a_write_off_is_no_edit_by_hand_and_a_call_off_ends_its_orders_too(shop):
    sale = shop.sale(stock=5)
    damaged, discounted = sale.paid_order(1), sale.paid_order(2)
    buy_at_hmdp(sale, [3])

    damaged.refund(json={"restock": False}).ok()
    discounted.refund_part(0, amount=500).ok()
    let_the_keeper_search(shop)

    assert (settled(sale)["total"], sale.redis_stock, sale.mysql_stock) == (4, 2, 2)
    assert "hand_edit" not in shop.server.log

    sale.call_off().ok()
    assert discounted.refund().ok()["refundedValue"] == 8000
    eventually(lambda: sale.live_orders() == {})
    assert (sale.takings(), sale.audit().balanced) == ((2, 16000, 2, 16000), True)
