"""MySQL goes back, and the journal cannot bring everything back. The service holds until a person decides."""

import pytest

from harness import Client, eventually
from harness.backups import Dump
from harness.feed import FeedReader
from harness.losses import (
    JOURNAL,
    await_hold,
    await_journal,
    await_restored,
    journal_number,
    losses,
    orders_to_check,
    overflow_the_journal,
    recovery,
)
from harness.planting import holders, make_due, order_id, settled
from harness.trial import NO_RESCUE, await_log

TILL = {"name": "till", "token": "a-token-for-orders-only", "scopes": ["orders"]}

pytestmark = pytest.mark.settings(keeper=NO_RESCUE | {"lease": "1s"}, admin={"tokens": [TILL]})


def let_the_keeper_work(shop):
    """Waits for three of its sweeps, each of which enlists the sales anew. Expiry has more turns."""
    for _ in range(3):
        shop.redis.delete("seckill:sales")
        eventually(lambda: shop.redis.exists("seckill:sales"))


def state_in_mysql(order):
    return {1: "unpaid", 2: "paid"}.get(
        order.shop.scalar("SELECT status FROM tb_voucher_order WHERE id = %s", order.id)
    )


@pytest.mark.sanitized
def test_with_redis_wiped_as_well_nothing_expires_or_is_resold_until_the_loss_is_accepted(idle_shop):
    shop = idle_shop
    gateway = shop.serve("gateway,relay,writer")
    sale = shop.sale(stock=4, pay_within=3600)
    paid, forgotten, abandoned = (sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3))
    for order in (paid, forgotten, abandoned):
        make_due(order)
    dump = Dump(shop)
    for order in (paid, forgotten, sale.buy_when_available(4).stored()):
        order.pay().ok()
    lost_sale = shop.sale()
    reader = FeedReader(shop)
    assert reader.read()

    dump.restore_and_wipe_redis()
    shop.login([5, 6, 7, 8])
    assert abandoned.cancel().code == "busy"
    keeper = shop.serve("keeper")

    loss = await_hold(shop)
    assert (loss["restored"], loss["missing"] > 0) == (0, True)
    assert {paid.id, forgotten.id, abandoned.id} <= orders_to_check(shop)
    assert lost_sale.id in recovery(shop)["voucherIds"]
    report = shop.run("recover")
    assert report.status == 1
    assert paid.id in report.stdout
    assert "--accept-loss" in report.stdout + report.stderr
    await_log(keeper, "recovery_hold")
    eventually(lambda: keeper.metrics()["seckill_recovery_hold"] == 1)
    assert ("records_went_back", None, None) in sale.audit().differences

    # The hold is in MySQL, so it outlives every process.
    for server in (gateway, keeper):
        server.restart()
    let_the_keeper_work(shop)
    assert [state_in_mysql(order) for order in (paid, forgotten, abandoned)] == ["unpaid"] * 3
    assert (abandoned.cancel().status, abandoned.cancel().code) == (503, "busy")
    assert sale.buy(5).code == "busy"
    assert shop.admin.post(f"/admin/sales/{sale.id}/repair").status != 200 or sale.buy(5).code == "busy"

    # The shop finds one of the payments in its own books, and sends it again.
    assert paid.pay().ok()["state"] == "paid"
    assert shop.sale().id > lost_sale.id
    assert "accepted" in shop.run("recover", "--accept-loss").ok().stdout

    forgotten.wait_for("expired")
    abandoned.wait_for("expired")
    assert settled(sale)["stock"] == 3
    assert len(sale.crowd([5, 6, 7, 8]).wait().wins) == 3
    assert settled(sale)["stock"] == 0
    assert paid.get().state == "paid"
    assert holders(sale) == sale.live_orders()
    assert [loss["state"] for loss in losses(shop)] == ["accepted"]
    eventually(lambda: keeper.metrics()["seckill_recovery_hold"] == 0)
    assert sale.audit().balanced
    reader.assert_it_missed_nothing()
    assert reader.stories()[abandoned.id] == ["unpaid", "expired"]


def test_every_order_that_can_still_change_is_listed_and_a_begun_refund_comes_first(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale()
    unpaid = sale.stored_order(1)
    paid, redeemed, refunding, refunded = (sale.paid_order(buyer) for buyer in (2, 3, 4, 5))
    redeemed.redeem().ok()
    refunding.refund(json={"pending": True}).ok()
    refunded.refund().ok()
    dump = Dump(shop)
    refunding.refund().ok()
    dump.restore_and_wipe_redis()
    assert unpaid.cancel().code == "busy"
    shop.serve("keeper")
    await_hold(shop)

    report = recovery(shop)
    listed = [order["orderId"] for order in report["orders"]]
    assert (listed, report["orderCount"]) == ([refunding.id, unpaid.id, paid.id, redeemed.id], 4)
    unknown = shop.admin.get(f"/admin/orders/{order_id(1)}")
    assert (unknown.code, unknown.json["onHold"]) == ("no_such_order", True)
    shop.run("recover", "--accept-loss").ok()
    assert "onHold" not in shop.admin.get(f"/admin/orders/{order_id(1)}").json


@pytest.mark.slow
def test_a_payment_that_the_journal_lacks_is_listed_and_a_refunded_unit_waits(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale(stock=3, pay_within=3600)
    journalled, missed, later = (sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3))
    make_due(missed)
    dump = Dump(shop)
    missed.pay().ok()
    oldest_to_keep = journal_number(shop) + 1
    journalled.pay().ok()
    assert shop.redis.zremrangebyscore(JOURNAL, 0, f"({oldest_to_keep}") > 0  # As a full journal does.
    dump.restore()
    shop.serve("keeper")

    loss = await_hold(shop)
    assert (loss["restored"], loss["missing"]) == (1, 1)
    assert missed.id in orders_to_check(shop)
    assert journalled.get().state == "paid"
    assert later.pay().ok()["state"] == "paid"
    assert later.refund(json={"checked": True}).ok()["state"] == "refunded"
    let_the_keeper_work(shop)
    assert state_in_mysql(missed) == "unpaid"
    assert sale.buy(4).code in ("sold_out", "busy")

    till = Client(shop.server.port, f"Bearer {TILL['token']}")
    assert till.get("/admin/recovery").success
    assert till.post("/admin/recovery/accept").code == "forbidden"
    missed.pay().ok()
    shop.admin.post("/admin/recovery/accept").ok()

    sale.buy_when_available(4).stored()
    assert settled(sale)["stored"] == 3
    assert missed.get().state == "paid"


def pay_without_redis(shop):
    """A gateway that is cut off from Redis takes a payment, so it alone will know what MySQL lost."""
    main = shop.serve("gateway,relay,writer")
    direct = dict(shop.settings["redis"])
    link = shop.proxy("redis")
    witness = shop.serve("gateway")
    shop.configure(redis=direct)
    sale = shop.sale(pay_within=3600)
    journalled, missed = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    dump = Dump(shop)
    journalled.pay(via=main).ok()
    main.stop()
    link.cut(refuse=True)
    missed.pay(via=witness).ok()
    return main, witness, dump, sale, missed


@pytest.mark.slow
def test_an_idle_gateway_that_alone_knows_of_a_payment_hands_it_in_before_the_order_expires(idle_shop):
    main, _, dump, _, missed = pay_without_redis(idle_shop)

    dump.restore()
    make_due(missed)
    main.start()
    idle_shop.serve("keeper")

    (loss,) = await_restored(idle_shop)
    assert (loss["restored"], loss["missing"]) == (2, 0)
    let_the_keeper_work(idle_shop)
    assert state_in_mysql(missed) == "paid"


@pytest.mark.slow
def test_a_gateway_that_wakes_after_the_recovery_still_tells_what_is_missing(idle_shop):
    main, witness, dump, sale, missed = pay_without_redis(idle_shop)

    with witness.frozen():
        dump.restore()
        main.start()
        idle_shop.serve("keeper")
        await_restored(idle_shop)
        for buyer in (3, 4):
            sale.buy_when_available(buyer).stored()

    await_hold(idle_shop)
    assert missed.id in orders_to_check(idle_shop)


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_the_journal_keeps_to_its_bound_and_a_dump_from_before_its_start_ends_in_the_hold(shop):
    sale = shop.sale(stock=2)
    early, late = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    too_old = Dump(shop)
    early.pay().ok()

    overflow_the_journal(shop)
    assert 2**19 < shop.redis.memory_usage(JOURNAL, samples=0) < 1.3 * 2**20

    recent = Dump(shop)
    late.pay().ok()
    recent.restore()
    await_restored(shop)
    assert late.get().state == "paid"

    too_old.restore()
    loss = await_hold(shop)
    assert loss["restored"] > 0 < loss["missing"]
    assert early.id in orders_to_check(shop)
    assert late.get().state == "paid"
    early.pay().ok()
    shop.run("recover", "--accept-loss").ok()
    assert settled(sale)["stored"] == 2


def test_with_nothing_lost_there_is_nothing_to_accept(shop):
    shop.sale().buy_when_available(1).stored().pay().ok()

    assert shop.run("recover").ok().stdout
    shop.run("recover", "--accept-loss").ok()
    assert losses(shop) == []


@pytest.mark.slow
def test_a_redis_that_is_wiped_before_the_lost_orders_are_stored_again_ends_in_the_hold(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale(stock=2)
    dump = Dump(shop)
    sale.buy_when_available(1).stored()
    dump.restore()
    eventually(lambda: shop.run("recover").status == 0 and losses(shop))
    assert ([loss["state"] for loss in losses(shop)], sale.rows()) == (["restored"], [])

    shop.redis.flushall()
    shop.serve("keeper")
    assert await_hold(shop)["missing"] == 1
    assert sale.buy(2).code == "busy"

    shop.run("recover", "--accept-loss").ok()
    assert sale.buy_when_available(2).success
    assert [loss["state"] for loss in losses(shop)] == ["accepted"]


@pytest.mark.slow
def test_a_change_that_cannot_be_restored_is_logged_without_its_content(shop):
    private = "Ann's private offer"
    shop.sql("ALTER TABLE tb_voucher ADD CONSTRAINT no_such_title CHECK (title <> %s)", private)
    dump = Dump(shop)
    shop.sql("ALTER TABLE tb_voucher DROP CONSTRAINT no_such_title")
    shop.sale(title=private)
    await_journal(shop)

    dump.restore()

    await_hold(shop)
    shop.server.wait_for_log('cause="MySQL refuses it with error')
    assert private.encode().hex() not in shop.server.log.lower()
    assert "private offer" not in shop.server.log
