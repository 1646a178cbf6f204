"""A dump is restored at the worst moment. Redis keeps its data, so nobody has to step in."""

import time

import pytest

from harness import Sale, eventually
from harness.backups import Dump
from harness.beacon import PERIOD, Relay, time_of
from harness.feed import FeedReader
from harness.line import DrawSale, LineSale, assert_no_entry_is_told_after_its_end, line_events
from harness.losses import await_attempts, await_restored, logged, losses
from harness.planting import WITHOUT_KEEPER, holders, make_due, settled
from harness.trial import NO_RESCUE, await_log
from harness.webhooks import Endpoint, variable, wait_for_status

pytestmark = pytest.mark.settings(keeper=NO_RESCUE | {"lease": "1s"})

# A rebuild sends this when it has copied Redis's orders and entries to MySQL, and is about to read them back.
BEFORE_THE_REFILL = b"clear_forfeits"


def states(orders):
    return [order.get().state for order in orders]


def await_stored_entries(sale, count):
    query = "SELECT line_changes FROM seckill_sale WHERE voucher_id = %s"
    eventually(lambda: sale.shop.scalar(query, sale.id) >= count, what="MySQL to have the line")


@pytest.mark.slow
@pytest.mark.settings(redis={"timeout": "500ms"})
def test_a_service_that_starts_before_redis_concludes_nothing_from_the_dump(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint())
    first = shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=10, pay_within=3600)
    used, *paid = orders = [sale.buy_when_available(buyer).stored() for buyer in range(1, 11)]
    used.pay().ok()
    for order in paid:
        make_due(order)
    dump = Dump(shop)
    for order in paid:
        order.pay().ok()
    used.redeem().ok()
    reader = FeedReader(shop)
    assert reader.read()
    assert first.stop() == 0

    with shop.redis_server.down():
        dump.restore()
        in_dump = sale.rows()
        assert [row["status"] for row in in_dump] == [2] + [1] * 9
        server = shop.serve(env=variable(endpoint), wait=False)
        server.wait_for_log("listening")
        replies = [used.redeem(), paid[0].cancel(), paid[1].get(), shop.admin.get("/admin/events")]
        assert [(reply.status, reply.code) for reply in replies] == [(503, "busy")] * 4
        await_log(server, "expiry_failed")
        assert (sale.rows(), endpoint.visits) == (in_dump, [])

    await_restored(shop)
    assert settled(sale)["stock"] == 0
    assert states(orders) == ["redeemed"] + ["paid"] * 9
    assert used.redeem().code == "already_redeemed"
    reader.assert_it_missed_nothing()
    endpoint.wait_for(reader.events[-1]["sequence"])
    told = [(event["sequence"], event["orderId"], event["state"]) for event in endpoint.received()]
    assert told == [(event["sequence"], event["orderId"], event["state"]) for event in reader.events]


@pytest.mark.slow
@pytest.mark.settings(redis={"timeout": "60s"})
@pytest.mark.parametrize("goes_on", ["at once", "after the second recovery"])
def test_a_second_restore_during_the_rebuild_takes_no_order_or_entry(idle_shop, goes_on):
    shop = idle_shop
    link = shop.proxy("redis")
    shop.serve()
    sale = LineSale(shop, 20)
    dump = Dump(shop)
    wins = sale.crowd(range(1, 21)).wait().wins
    assert sale.entering_crowd(range(101, 301)).wait().codes["won"] == 200
    sale.wait_for_rows(20)
    await_stored_entries(sale, 200)
    line = sale.waiting()

    link.stall(at=BEFORE_THE_REFILL)
    dump.restore()
    eventually(lambda: link.delayed, what="the rebuild to come so far")
    assert sale.live_orders() == wins
    dump.restore()
    assert sale.rows() == []
    if goes_on != "at once":
        eventually(lambda: logged(shop, "records_restored") + logged(shop, "recovery_hold") == 2)
    link.restore()

    sale.comes_to(wins, waiting=line)
    assert holders(sale) == sale.live_orders() == wins
    assert {loss["missing"] for loss in await_restored(shop)} == {0}
    assert logged(shop, "records_restored") == 2


@pytest.mark.slow
def test_a_repair_keeps_each_wins_price_and_entry_for_a_later_restore(shop):
    plain, sale = shop.sale(), LineSale(shop, 1)
    sale.buy_when_available(1).stored()
    await_stored_entries(sale.join(2, 3), 2)
    dump = Dump(shop)
    bought = plain.buy_when_available(1).stored()
    sale.restock(1).ok()
    handed_over = sale.order_of(2)
    for each in (plain, sale):
        shop.admin.patch(f"/admin/sales/{each.id}", {"payValue": 9900}).ok()
        each.repair().ok()
    assert logged(shop, "rebuild_finished") == 2

    dump.restore()

    await_restored(shop)
    settled(plain)
    sale.comes_to([1, 2], waiting=[3])
    assert [order.get().ok()["payValue"] for order in (bought, handed_over)] == [8000, 8000]
    assert sale.order_of(2).id == handed_over.id
    handed_over.cancel().ok()
    sale.comes_to([1, 3], waiting=[])
    assert sale.order_of(3).get().ok()["payValue"] == 9900


@pytest.mark.parametrize("roles", [None, WITHOUT_KEEPER], ids=["with a keeper", "without"])
def test_a_buyer_pays_while_a_dump_loads_after_which_nothing_had_changed(idle_shop, roles):
    shop = idle_shop
    shop.serve(roles)
    sale = shop.sale()
    early = sale.buy_when_available(1).stored()
    dump = Dump(shop)

    restore_the_rest = dump.restore_up_to("DROP TABLE IF EXISTS `tb_voucher_order`")
    late = sale.buy_when_available(2)
    await_attempts(shop, 60 if roles is None else 1)
    # If MySQL had not moved at all since the dump, nothing shows the load, and a payment is confirmed.
    statuses = {order: order.pay().status for order in (early, late)}
    assert set(statuses.values()) <= {200, 503}
    restore_the_rest()

    if roles:
        shop.serve("keeper")
    for order, status in statuses.items():
        eventually(lambda order=order: order.get().ok())
        if status == 503:
            eventually(lambda order=order: order.pay().ok())
    assert settled(sale)["stored"] == 2
    assert [row["status"] for row in sale.rows()] == [2, 2]
    assert shop.run("recover", "--json").ok().json["settled"]


@pytest.mark.slow
def test_a_restore_during_a_draws_notice_changes_nothing_that_was_published(idle_shop, own):
    shop, relay = idle_shop, own(Relay())
    relay.withheld = True
    shop.configure(draw={"beacon": relay.url, "notice": "1s"})
    shop.serve()
    sale = DrawSale(shop, 2).join(*range(1, 7))
    await_stored_entries(sale, 6)
    dump = Dump(shop)
    fixed = sale.close().wait_for_field("beaconRound")
    # A round is at least four seconds away, so from now on a second close would choose a later one.
    eventually(lambda: time.time() + 4 > time_of(fixed["beaconRound"]), 2 * PERIOD)

    restore_the_rest = dump.restore_through("seckill_draw")
    await_attempts(shop)
    assert shop.scalar("SELECT manifest_hash FROM seckill_draw") is None
    assert shop.http.get(sale.path).code == "busy"
    restore_the_rest()

    await_restored(shop)
    assert sale.published() == fixed
    relay.withheld = False
    sale.assert_fairly_drawn()
    assert fixed.items() <= sale.published().items()
    assert (logged(shop, "draw_closed"), set(relay.rounds_asked())) == (1, {fixed["beaconRound"]})


@pytest.mark.slow
def test_a_webhook_neither_ends_the_load_nor_gets_its_events_again(idle_shop, own):
    shop, endpoint = idle_shop, own(Endpoint())
    shop.serve(env=variable(endpoint))
    sale = shop.sale()
    first, second, third = (sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3))
    wait_for_status(shop, delivered=3)
    dump = Dump(shop)
    first.pay().ok()
    second.pay().ok()
    wait_for_status(shop, delivered=5)

    # The table of cursors is there and empty, and a row of the notifier's would collide with the dump's.
    restore_the_rest = dump.restore_up_to("LOCK TABLES `seckill_webhook`")
    await_attempts(shop)
    assert shop.sql("SELECT name FROM seckill_webhook") == []
    restore_the_rest()

    await_restored(shop)
    third.pay().ok()
    endpoint.wait_for(6)
    assert [event["sequence"] for event in endpoint.received()] == [1, 2, 3, 4, 5, 6]


def end_two_entries(sale, holder):
    """Buyer 2 wins, 3 leaves, and 4 goes on waiting."""
    sale.join(2, 3, 4).leave(3).ok()
    holder.cancel().ok()
    sale.order_of(2)


def stories(events):
    return {buyer: [event["state"] for event in events if event["userId"] == buyer] for buyer in (2, 3, 4)}


@pytest.mark.slow
@pytest.mark.settings(keeper={"overdue": "500ms"})
def test_entries_that_rabbitmq_delivers_after_their_end_are_not_told_again(idle_shop):
    shop = idle_shop
    link = shop.proxy("rabbitmq")
    shop.serve(WITHOUT_KEEPER)
    keeper = shop.serve("keeper")
    sale = LineSale(shop, 1)
    holder = sale.buy_when_available(1).stored()

    link.cut(refuse=True)
    end_two_entries(sale, holder)
    await_log(keeper, "overdue_entries_stored")
    eventually(lambda: "won" in stories(line_events(shop))[2])
    assert keeper.stop() == 0
    assert link.refused
    link.restore()

    # With no keeper, only the queue can bring this entry, and it brings the earlier ones first.
    sale.join(5)
    eventually(lambda: 5 in [event["userId"] for event in line_events(shop)], 60)
    sale.comes_to([2], waiting=[4, 5])
    events = line_events(shop)
    assert_no_entry_is_told_after_its_end(events)
    assert [story[-1] for story in stories(events).values()] == ["won", "left", "entered"]


@pytest.mark.slow
@pytest.mark.settings(keeper={"overdue": "500ms"})
def test_an_entry_that_the_queue_brings_after_a_restore_is_not_told_after_its_end(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,keeper")
    sale = LineSale(shop, 1)
    sale.buy_when_available(1).stored()
    dump = Dump(shop)
    reader = FeedReader(shop, "line")

    def has_told(count):
        reader.read()
        return len(reader.events) >= count

    sale.join(2).leave(2).ok()
    eventually(lambda: has_told(2))
    sale.join(2)  # Redis then no longer has the first entry.
    eventually(lambda: has_told(3))
    dump.restore()
    await_restored(shop)
    settled(sale)

    shop.serve("writer")
    eventually(lambda: shop.scalar("SELECT SUM(size) FROM seckill_line") >= 3)
    reader.read()
    assert_no_entry_is_told_after_its_end(reader.events)


@pytest.mark.slow
def test_after_a_restore_the_lines_feed_tells_only_each_entrys_latest_state(shop):
    sale = LineSale(shop, 1)
    holder = sale.buy_when_available(1).stored()
    dump = Dump(shop)
    end_two_entries(sale, holder)
    reader = FeedReader(shop, "line")
    whole = {2: ["entered", "won"], 3: ["entered", "left"], 4: ["entered"]}
    eventually(lambda: reader.read() and stories(reader.events) == whole)
    told = len(reader.events)

    dump.restore()

    await_restored(shop)
    sale.comes_to([2], waiting=[4])
    reader.assert_it_missed_nothing()
    assert_no_entry_is_told_after_its_end(reader.events)
    again = {buyer: set(story) for buyer, story in stories(reader.events[told:]).items()}
    assert again == {2: {"won"}, 3: {"left"}, 4: {"entered"}}


@pytest.mark.slow
@pytest.mark.settings(redis={"timeout": "60s"})
def test_restores_among_kills_and_stops_end_without_a_hold(idle_shop):
    shop = idle_shop
    link = shop.proxy("redis")
    gateway = shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=4)
    dump = Dump(shop)
    orders = [sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3, 4)]
    orders[0].pay().ok()
    orders[1].cancel().ok()

    # Killed when it has noticed the loss, and before anything has come back.
    dump.restore()
    assert orders[2].pay().code == "busy"
    assert [loss["state"] for loss in losses(shop)] == ["recovering"]
    gateway.restart()

    # Killed in the rebuild, while the sale is closed. Then MySQL loses again what that had stored.
    link.stall(at=BEFORE_THE_REFILL)
    keeper = shop.serve("keeper")
    eventually(lambda: link.delayed, what="the rebuild to come so far")
    keeper.kill()
    link.restore()
    orders[2].pay().ok()
    assert gateway.stop() == 0
    dump.restore()
    assert sale.rows() == []
    for server in (gateway, keeper):
        server.start()

    assert settled(sale)["stock"] == 1
    assert states(orders) == ["paid", "cancelled", "paid", "unpaid"]
    assert {loss["missing"] for loss in await_restored(shop)} == {0}
    assert (logged(shop, "records_restored"), logged(shop, "recovery_hold")) == (2, 0)


@pytest.mark.slow
def test_a_sale_whose_first_rebuild_was_cut_short_makes_no_hold_of_a_restore(idle_shop):
    shop = idle_shop
    shop.serve(WITHOUT_KEEPER)
    other = shop.sale()
    shop.sql("INSERT INTO tb_voucher (id, title, pay_value, actual_value) VALUES (99, 'By hand', 1, 2)")
    shop.sql(
        "INSERT INTO tb_seckill_voucher SET voucher_id = 99, stock = 3, end_time = NOW() + INTERVAL 1 DAY"
    )
    redis = shop.proxy("redis")
    redis.stall(at=b"\r\nreopen\r\n")
    assert shop.run("sale", "repair", 99).status != 0
    assert redis.delayed
    redis.cut()
    shop.configure(redis={"url": shop.redis_server.url})
    dump = Dump(shop)
    order = other.buy_when_available(1).stored()

    dump.restore()
    shop.serve("keeper")

    await_restored(shop)
    order.stored()
    eventually(lambda: Sale(shop, 99).redis_stock == 3)


def test_every_column_of_a_payment_comes_back_whatever_signs_its_id_has(shop):
    ids = ['Pay-"1";COMMIT;--?', "pay'2", "pay\\3", "支付/*4*/", 'pay-"1";commit;--?']
    sale = shop.sale(stock=len(ids) + 1, pay_within=3600)
    *orders, unpaid = [sale.stored_order(buyer) for buyer in range(1, len(ids) + 2)]
    dump = Dump(shop)
    for order, payment in zip(orders, ids, strict=True):
        order.pay(payment).ok()
    payments = "SELECT * FROM seckill_payment ORDER BY payment_id"
    before = shop.sql(payments)
    assert [row["payment_id"] for row in before] == sorted(payment.encode() for payment in ids)

    dump.restore()

    await_restored(shop)
    assert shop.sql(payments) == before
    assert [order.get().ok()["paymentId"] for order in orders] == ids
    assert {unpaid.pay(payment).code for payment in ids} == {"payment_reused"}
