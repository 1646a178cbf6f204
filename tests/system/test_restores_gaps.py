"""A restore that the journal cannot make good. Nothing that cannot be undone is done on a guess."""

import time

import pytest

from harness import eventually
from harness.backups import Dump
from harness.campaigns import Campaign
from harness.line import DrawSale, in_seconds
from harness.losses import await_attempts, await_hold, logged, overflow_the_journal
from harness.planting import figures, holders, settled
from harness.rules import edit
from harness.trial import NO_RESCUE, await_log

pytestmark = pytest.mark.settings(keeper=NO_RESCUE | {"lease": "1s"})

CHECKED = {"checked": True}


@pytest.mark.settings(redis={"journal_megabytes": 1})
@pytest.mark.sanitized
def test_orders_whose_cancellation_is_in_the_gap_are_rejected_and_the_total_stays(shop):
    sale = shop.sale(stock=10)
    cancelled = [sale.buy_when_available(buyer).stored() for buyer in range(1, 11)]
    dump = Dump(shop)
    for order in cancelled:
        order.cancel().ok()
    overflow_the_journal(shop)
    paid = [sale.buy_when_available(buyer).stored() for buyer in range(11, 21)]
    for order in paid:
        order.pay().ok()
    await_log(shop.server, "journal_dropping")  # The operator is alerted before any restore.

    dump.restore()

    assert await_hold(shop)["missing"] >= 10
    shop.run("recover", "--accept-loss").ok()
    audit = settled(sale)
    assert (audit["total"], audit["stock"]) == (10, 0)
    assert {order.get().state for order in cancelled} == {"rejected"}
    assert {order.pay().code for order in cancelled} == {"order_ended"}
    assert {order.get().state for order in paid} == {"paid"}
    assert holders(sale) == sale.live_orders() == {order.buyer: order.id for order in paid}
    assert logged(shop, "total_changed") == 0


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_a_pause_and_a_price_in_the_gap_come_back_from_redis(shop):
    sale = shop.sale()
    sale.buy_when_available(1).stored()
    dump = Dump(shop)
    shop.admin.patch(f"/admin/sales/{sale.id}", {"payValue": 9900}).ok()
    sale.pause().ok()
    overflow_the_journal(shop)

    dump.restore()
    await_hold(shop)
    shop.run("recover", "--accept-loss").ok()

    settled(sale)
    assert (sale.buy(2).code, shop.admin.get(f"/admin/sales/{sale.id}").ok()["payValue"]) == ("paused", 9900)


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_a_later_backup_that_is_loaded_during_the_hold_replaces_every_guess(shop):
    sale = shop.sale(stock=5, pay_within=3600)
    paid, refunded = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    too_old = Dump(shop)
    for order in (paid, refunded):
        order.pay().ok()
    refunded.refund().ok()
    sale.restock(3).ok()
    shop.admin.patch(f"/admin/sales/{sale.id}", {"payValue": 9900, "payWithin": 7200}).ok()
    second = shop.sale()
    overflow_the_journal(shop)
    later = Dump(shop)
    unpaid = second.buy_when_available(3).stored()

    too_old.restore()
    await_hold(shop)
    eventually(lambda: refunded.get().state == "rejected")
    later.restore()

    await_log(shop.server, "records_restored")
    eventually(
        lambda: [order.get().state for order in (paid, refunded, unpaid)] == ["paid", "refunded", "unpaid"]
    )
    shop.run("recover", "--accept-loss").ok()
    assert (settled(sale)["total"], settled(second)["stock"]) == (8, settled(second)["total"] - 1)
    terms = shop.admin.get(f"/admin/sales/{sale.id}").ok()
    assert (terms["payValue"], terms["payWithin"]) == (9900, 7200)


@pytest.mark.settings(redis={"journal_megabytes": 1})
@pytest.mark.parametrize(
    "wiped", [True, pytest.param(False, marks=pytest.mark.slow)], ids=["wiped", "intact"]
)
def test_a_later_backup_keeps_its_own_edits_and_those_that_were_made_in_the_hold(shop, wiped):
    def shown(sale):
        return shop.admin.get(f"/admin/sales/{sale.id}").ok()

    paused, resumed, called_off, edited = sales = [shop.sale(sku="first") for _ in range(4)]
    drawn = shop.sale(beginTime=in_seconds(600))
    order = edited.buy_when_available(1).stored()
    resumed.pause().ok()
    too_old = Dump(shop)
    for sale in sales:
        edit(sale, title="From the gap", payValue=7000).ok()
    overflow_the_journal(shop)
    later = Dump(shop)
    (too_old.restore_and_wipe_redis if wiped else too_old.restore)()
    await_hold(shop)
    paused.pause().ok()
    resumed.resume().ok()
    called_off.call_off().ok()
    terms = {"payValue": 9900, "payWithin": 7200, "sku": "second", "subTitle": "From the hold"}
    edit(edited, **terms, endTime=in_seconds(5000)).ok()
    terms["endTime"] = shown(edited)["endTime"]
    edit(drawn, drawTime=in_seconds(1200)).ok()
    secret = shop.scalar("SELECT secret FROM seckill_draw WHERE voucher_id = %s", drawn.id)

    later.restore()
    await_log(shop.server, "records_restored")
    shop.run("recover", "--accept-loss").ok()

    for sale in [*sales, drawn]:
        settled(sale)
    shop.login([2])
    assert [sale.certain_answer(2) for sale in sales] == ["paused", "won", "ended", "won"]
    assert [shown(sale)["title"] for sale in sales] == ["From the gap"] * 4
    assert [shown(sale)["payValue"] for sale in sales] == [7000, 7000, 7000, 9900]
    assert {name: shown(edited)[name] for name in terms} == terms
    assert shop.scalar("SELECT secret FROM seckill_draw WHERE voucher_id = %s", drawn.id) == secret
    edit(edited, sku="third").ok()
    assert order.get().ok()["sku"] == "first"


@pytest.mark.slow
def test_a_campaign_that_was_loosened_in_the_hold_keeps_the_room_that_a_later_backup_gave_it(shop):
    raised, lowered = campaigns = [Campaign(shop, capacity=4, maxUnits=2) for _ in range(2)]
    sale = raised.sale()
    lowered.sale()
    too_old = Dump(shop)
    raised.set(capacity=8).ok()
    lowered.set(capacity=3).ok()
    for buyer in range(1, 8):
        sale.buy_when_available(buyer).stored()
    later = Dump(shop)
    too_old.restore_and_wipe_redis()
    await_hold(shop)
    raised.set(capacity=5, maxUnits=3).ok()
    lowered.set(maxUnits=3).ok()

    later.restore()
    await_log(shop.server, "records_restored")
    shop.run("recover", "--accept-loss").ok()

    assert [campaign.terms() for campaign in campaigns] == [(8, 3), (3, 3)]
    raised.comes_to(dict.fromkeys(range(1, 8), 1))


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_of_two_payments_that_a_later_backup_and_the_hold_bring_one_is_stray(shop):
    sale = shop.sale()
    order = sale.stored_order(1)
    too_old = Dump(shop)
    order.pay("first").ok()
    later = Dump(shop)
    overflow_the_journal(shop)
    too_old.restore()
    await_hold(shop)
    order.pay("second").ok()

    later.restore()

    eventually(lambda: order.get().ok()["paymentId"] == "second")
    assert order.pay("first").code == "already_paid"
    assert list(sale.stray_payments()) == ["first"]


@pytest.mark.slow
def test_in_a_hold_a_redemption_or_refund_needs_the_shops_word_and_a_lost_order_is_gone(shop):
    sale = shop.sale(stock=5)
    redeemed, refunded, unused, unwanted = orders = [
        sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3, 4)
    ]
    for order in orders:
        order.pay().ok()
    dump = Dump(shop)
    redeemed.redeem().ok()
    refunded.refund().ok()
    lost = sale.buy_when_available(5).stored()
    lost.pay().ok()

    dump.restore_and_wipe_redis()
    await_hold(shop)
    held_since = time.time()

    for order in (redeemed, refunded):
        for reply in (order.redeem(), order.refund(), order.redeem(json={"checked": False})):
            assert (reply.status, reply.code, reply.state) == (409, "on_hold", "paid")
    assert [row["status"] for row in sale.rows()] == [2] * 4
    assert unused.redeem(json=CHECKED).ok()["state"] == "redeemed"
    assert unused.redeem(json=CHECKED).code == "already_redeemed"
    assert unwanted.refund(json=CHECKED).ok()["state"] == "refunded"
    for reply in (lost.get(), lost.pay(), lost.redeem(json=CHECKED), lost.refund()):
        assert (reply.status, reply.code) == (404, "no_such_order")

    # An order that is won during the hold cannot have lost anything. Its id tells the time in whole seconds.
    eventually(lambda: int(time.time()) > held_since)
    new = shop.sale().buy_when_available(6).stored()
    new.pay().ok()
    assert new.redeem().ok()["state"] == "redeemed"

    shop.run("recover", "--accept-loss").ok()
    assert redeemed.redeem().ok()["state"] == "redeemed"


@pytest.mark.slow
def test_a_draw_waits_for_the_end_of_a_hold(shop):
    dump = Dump(shop)
    shop.sale()
    dump.restore_and_wipe_redis()
    await_hold(shop)
    sale = DrawSale(shop, 1).join(1, 2, 3).close()

    eventually(lambda: figures(sale)["state"] == "drawing")
    await_attempts(shop)
    assert "manifestHash" not in sale.published()

    shop.run("recover", "--accept-loss").ok()
    sale.assert_fairly_drawn()


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_a_draw_whose_result_is_in_the_gap_is_made_again_with_the_same_ranks(shop):
    sale = DrawSale(shop, 1).join(1, 2, 3)
    # An entry that the dump lacks comes back from Redis, and brings its rank along.
    eventually(lambda: shop.scalar("SELECT SUM(size) FROM seckill_line") == 3)
    dump = Dump(shop)
    sale.close().assert_fairly_drawn()
    seed = sale.published()["seed"]
    overflow_the_journal(shop)
    sale.edit(title="Drawn").ok()  # The journal has the sale as drawn, and nothing of how.

    dump.restore()
    await_hold(shop)
    shop.run("recover", "--accept-loss").ok()

    sale.assert_fairly_drawn()
    assert sale.published()["seed"] == seed


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1}, keeper={"overdue": "500ms"})
def test_an_order_that_ended_in_the_gap_takes_no_unit_when_the_queue_brings_it_again(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,keeper")
    sale = shop.sale(stock=1)
    dump = Dump(shop)
    cancelled = sale.buy_when_available(1).stored()
    cancelled.cancel().ok()
    eventually(lambda: sale.redis_stock == 1)
    overflow_the_journal(shop)
    dump.restore()
    await_hold(shop)

    shop.serve("writer")

    eventually(lambda: cancelled.get().state == "rejected")
    assert sale.buy_when_available(2).stored().get().state == "unpaid"


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_a_total_that_a_rebuild_brought_to_redis_in_the_gap_comes_back(shop):
    sale = shop.sale(stock=1)
    sale.stored_order(1)
    dump = Dump(shop)
    shop.admin.post(f"/admin/sales/{sale.id}/repair", {"stock": 1}).ok()
    later = sale.stored_order(2)
    overflow_the_journal(shop)

    dump.restore()
    await_hold(shop)
    shop.run("recover", "--accept-loss").ok()

    assert (settled(sale)["total"], later.get().state) == (2, "unpaid")


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_an_order_of_a_lost_sale_does_not_get_its_buyers_next_win_in_the_campaign_rejected(shop):
    kept = shop.sale(campaign="shoe")
    dump = Dump(shop)
    orphan = shop.sale(campaign="shoe").buy_when_available(1).stored()
    overflow_the_journal(shop)
    orphan.pay().ok()
    dump.restore()
    await_hold(shop)
    assert orphan.get().state == "paid"

    shop.run("recover", "--accept-loss").ok()

    kept.buy_when_available(1).stored()
    assert orphan.get().state == "paid"


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_a_lost_sale_keeps_no_place_in_its_hall(shop):
    hall = Campaign(shop, capacity=3)
    dump = Dump(shop)
    hall.sale().stored_order(1, quantity=2)
    overflow_the_journal(shop)
    dump.restore()
    await_hold(shop)

    shop.run("recover", "--accept-loss").ok()

    sale = hall.sale()
    sale.stored_order(1, quantity=3)
    settled(sale)
