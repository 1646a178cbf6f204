"""An entry is as safe as a win, and a draw is made once, whatever fails."""

import contextlib

import pytest

from harness import eventually
from harness.backups import Dump
from harness.beacon import Relay
from harness.line import DrawSale, LineSale, line_events
from harness.losses import await_journal, await_restored
from harness.planting import transaction, wait_for_statement
from harness.redis_groups import RedisCluster, ReplicatedRedis, ask, await_replica
from harness.trial import NO_RESCUE

pytestmark = [pytest.mark.slow, pytest.mark.settings(keeper=NO_RESCUE | {"lease": "1s"})]

BUYERS = range(1, 13)


def rebuilds(shop):
    return sum(server.log.count("event=rebuild_finished") for server in shop.servers)


@contextlib.contextmanager
def rebuilt_after(shop):
    before = rebuilds(shop)
    yield
    shop.login(range(1, 30))
    eventually(lambda: rebuilds(shop) > before, 60, what="a rebuild")


def relayed(sale):
    """Waits until RabbitMQ has all that Redis has decided."""
    eventually(lambda: sale.shop.redis.xlen(sale.key("outbox")) == 0)


def entries(sale, buyers=BUYERS):
    return [eventually(lambda buyer=buyer: sale.entry(buyer).ok()) for buyer in buyers]


@pytest.fixture
def relay(own, idle_shop):
    relay = own(Relay())
    relay.withheld = True
    idle_shop.configure(draw={"beacon": relay.url, "notice": "1s"})
    return relay


@pytest.mark.sanitized
def test_the_keeper_is_killed_at_each_step_of_one_draw(idle_shop, relay):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    proxy = shop.proxy("redis")
    # A first draw teaches Redis the scripts, so that no reply that is dropped below is a mere NOSCRIPT.
    relay.withheld = False
    keeper = shop.serve("keeper", redis={"timeout": "30s"})
    DrawSale(shop, 1).join(1).close().assert_fairly_drawn()
    keeper.stop()
    relay.withheld = True
    relay.asked.clear()
    sale = DrawSale(shop, 4).join(*BUYERS).close()
    the_draw = ("SELECT 1 FROM seckill_draw WHERE voucher_id = %s FOR UPDATE", sale.id)

    def kill_within(statement):
        sessions = wait_for_statement(shop, statement)
        keeper.kill()
        shop.sql(f"KILL {sessions[0]}")

    def kill_unanswered(request):
        """Redis has done what was asked, and the keeper never hears of it."""
        before = proxy.dropped
        proxy.drop_replies(after=request.encode())
        keeper.start()
        eventually(lambda: proxy.dropped > before)
        keeper.kill()
        proxy.restore()

    with transaction(shop, "SELECT 1 FROM seckill_manifest FOR UPDATE"):
        keeper.start()
        kill_within("INSERT INTO seckill_manifest")
    with transaction(shop, *the_draw):
        keeper.start()
        kill_within("UPDATE seckill_draw SET entries")
    assert not sale.published().get("manifestHash")

    keeper.start()
    closed = sale.wait_for_field("beaconRound")
    eventually(relay.rounds_asked)
    keeper.kill()
    sale.enter(20).ok()
    relay.withheld = False
    with transaction(shop, *the_draw):
        keeper.start()
        kill_within("UPDATE seckill_draw SET beacon_signature")
    assert sale.published() == closed

    kill_unanswered(f"1 {int(sale.told[1]['ticket'], 16)} ")
    drawn = sale.published()
    assert (shop.redis.zcard(sale.key("line")), sale.buy(21).code, sale.rows()) == (13, "draw_pending", [])

    sale.leave(20).ok()
    kill_unanswered("\r\n1000000000\r\n")  # Only a hand-over sets so high a limit on the outbox.
    keeper.start()
    sale.assert_fairly_drawn()
    assert closed.items() <= drawn.items() == sale.published().items()
    assert (keeper.log.count("event=draw_closed"), keeper.log.count("event=draw_made"), rebuilds(shop)) == (
        2,
        2,
        0,
    )


def test_entries_outlive_gateways_relays_and_writers_that_are_killed(shop):
    sale = DrawSale(shop, 5)
    crowd = sale.entering_crowd(range(1, 301), rate=100)
    for count in (40, 120):
        crowd.wait_for("won", count)
        shop.server.restart()
    assert crowd.wait().codes.keys() & {"lost", "unreachable"}
    sale.join(*range(1, 301)).close().assert_fairly_drawn()
    assert sum(event["state"] == "entered" for event in line_events(shop)) == 300


@pytest.mark.sanitized
def test_redis_is_wiped_before_during_and_after_a_draw(idle_shop, relay):
    shop = idle_shop
    shop.serve()
    sale = DrawSale(shop, 5, maxQuantity=2).join(*BUYERS[:6]).join(*BUYERS[6:], quantity=2)
    sale.leave(1).ok()
    sale.join(1, 13).leave(13).ok()
    del sale.told[13]

    def wipe():
        relayed(sale)
        before = entries(sale, [*BUYERS, 13])
        with rebuilt_after(shop):
            shop.redis.flushall()
        assert entries(sale, [*BUYERS, 13]) == before

    wipe()
    closed = sale.close().wait_for_field("beaconRound")
    wipe()
    relay.withheld = False
    winners, others = sale.assert_fairly_drawn()
    assert closed.items() <= sale.published().items()

    # An entry whose order was let go must not be served again by the line that is rebuilt.
    sale.enter(20).ok()
    sale.pause().ok()
    sale.order_of(winners[0]).cancel().ok()
    wipe()
    sale.restock(100).ok()
    sale.resume().ok()
    sale.comes_to([*winners[1:], *others, 20], waiting=[])
    assert len(sale.rows()) == len(BUYERS) + 1


def test_entries_that_are_in_the_queue_when_redis_is_wiped_keep_their_order(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,keeper")
    sale = LineSale(shop, 1, maxQuantity=2).join(1, 2, 3, quantity=2)
    relayed(sale)
    with rebuilt_after(shop):
        shop.redis.flushall()
    assert eventually(lambda: sale.entry(1).code == "no_entry")
    sale.join(4, quantity=2)

    with rebuilt_after(shop):
        shop.serve("writer")
    sale.comes_to([], waiting=[1, 2, 3, 4])
    sale.restock(3).ok()
    sale.comes_to([1, 2], waiting=[3, 4])


def test_each_key_that_is_lost_alone_is_noticed_and_rebuilt(shop):
    sale = LineSale(shop, 2, maxQuantity=2, mayRebuy=False, campaign="shoe").join(1, 2, 3, 4, quantity=2)
    sale.order_of(1).cancel().ok()
    sale.comes_to([2], waiting=[3, 4])
    before = entries(sale, [1, 2, 3, 4])

    for name in (
        "sale",
        "stock",
        "order",
        "ids",
        "claims",
        "forfeited",
        "campaign",
        "entries",
        "line",
        "line_by_size",
    ):
        (key,) = shop.redis.keys(f"seckill:{name}:{{*")
        with rebuilt_after(shop):
            shop.redis.delete(key)
            assert sale.buy(9).code in ("busy", "sold_out"), name
        assert (entries(sale, [1, 2, 3, 4]), sale.enter(1).code) == (before, "forfeited"), name
    sale.order_of(2).cancel().ok()
    sale.comes_to([3], waiting=[4])


def purge(shop, *sales):
    for sale in sales:
        relayed(sale)
    with shop.channel() as channel:
        assert channel.queue_purge(shop.queue).method.message_count > 0


def test_a_draw_takes_the_entries_of_a_purged_queue_from_redis(idle_shop):
    idle_shop.serve("gateway,relay,keeper")
    sale = DrawSale(idle_shop, 3).join(*BUYERS)
    purge(idle_shop, sale)
    idle_shop.serve("writer")
    sale.close().assert_fairly_drawn()


@pytest.mark.settings(keeper={"overdue": "1s"})
def test_a_wait_list_outlives_a_purged_queue_and_then_a_wiped_redis(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    sale = LineSale(shop, 1).join(1, 2, 3, 4)
    sale.leave(2).ok()
    purge(shop, sale)
    eventually(lambda: ("entry_not_stored", 3, None) in sale.audit().differences)

    shop.serve("writer,keeper")
    sale.comes_to([1], waiting=[3, 4])
    with rebuilt_after(shop):
        shop.redis.flushall()
    assert [entry["state"] for entry in entries(sale, [1, 2, 3, 4])] == ["won", "left", "waiting", "waiting"]
    sale.comes_to([1], waiting=[3, 4])


def test_a_failover_takes_back_nothing_that_a_buyer_was_told(make_shop, own, tmp_path):
    pair = own(ReplicatedRedis(tmp_path)).start()
    shop = make_shop(servers={"redis": pair}, redis={"replicas": 1}, http={"threads": 1})
    shop.login(BUYERS)
    shop.serve()
    sale = LineSale(shop, 1).join(1, 2, 3, 4)
    sale.order_of(1).cancel().ok()
    order = sale.order_of(2)
    relayed(sale)
    await_replica(pair.master)

    pair.link.black_hole()
    order.cancel()
    eventually(lambda: shop.redis.hexists(sale.key("ids"), 3), what="a hand-over that the replica lacks")
    won = sale.order_of(3)
    sale.join(5)
    assert sale.leave(4).state == "left"
    assert not ask(pair.replica, "HGET", sale.key("entries"), 5)
    pair.fail_over()

    sale.comes_to([3], waiting=[5])
    assert sale.order_of(3).id == won.id
    assert [str(row["id"]) for row in sale.rows() if row["user_id"] == 3] == [won.id]


@pytest.mark.settings(keeper={"overdue": "2s"})
@pytest.mark.parametrize("backup", ["before_the_sale", "among_the_entries"])
def test_mysql_goes_back_to_before_a_draw(shop, backup):
    dump = Dump(shop)
    sale = DrawSale(shop, 4).join(*BUYERS[:5])
    if backup == "among_the_entries":
        eventually(lambda: len(line_events(shop)) == 5)
        dump = Dump(shop)
    winners, others = sale.join(*BUYERS[5:]).close().assert_fairly_drawn()
    sale.order_of(winners[0]).cancel().ok()
    sale.enter(20).ok()
    sale.leave(others[1]).ok()
    holders, waiting = [*winners[1:], others[0]], [*others[2:], 20]
    sale.comes_to(holders, waiting)
    eventually(lambda: len(line_events(shop)) == 12 + 5 + 2)
    await_journal(shop)
    before = (sale.published(), sale.manifest(), entries(sale, [*BUYERS, 20]))
    announced = line_events(shop)

    dump.restore()
    await_restored(shop)
    sale.comes_to(holders, waiting)
    assert (sale.published(), sale.manifest(), entries(sale, [*BUYERS, 20])) == before
    meanings = {event["sequence"]: (event["ticket"], event["state"]) for event in announced}
    for event in line_events(shop):
        meaning = (event["ticket"], event["state"])
        assert meanings.get(event["sequence"], meaning) == meaning

    # MySQL alone now has the whole line again.
    with rebuilt_after(shop):
        shop.redis.delete(*shop.redis.keys(f"seckill:*:{sale.id}"))
    assert entries(sale, [*BUYERS, 20]) == before[2]
    sale.comes_to(holders, waiting)


def test_draws_of_a_campaign_on_a_cluster_through_a_failover(make_shop, own, tmp_path):
    cluster = own(RedisCluster(tmp_path)).start().reset()
    shop = make_shop(servers={"redis": cluster})
    shop.serve()
    small = DrawSale(shop, 3, campaign="shoe", maxQuantity=2).join(1, 2, 3).join(4, 5, quantity=2)
    large = DrawSale(shop, 2, campaign="shoe").join(6, 7, 8)
    alone = DrawSale(shop, 2).join(*BUYERS)
    assert large.enter(1).code == "campaign_limit"
    small.close().assert_fairly_drawn()

    master = cluster.owner(alone.key("line"))
    master.kill()
    cluster.await_failover(alone.key("line"))
    master.start()
    cluster.await_health()
    for sale in (alone.close(), large.close()):
        winners, others = sale.assert_fairly_drawn()
        eventually(lambda sale=sale, winners=winners: sale.order_of(winners[0]).cancel().ok())
        sale.comes_to([*winners[1:], others[0]], waiting=others[1:])
