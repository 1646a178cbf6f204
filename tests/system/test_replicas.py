"""What `redis.replicas` is for. Each of the first four tests fails without its step's WAIT."""

import pytest

from harness import eventually
from harness.redis_groups import ReplicatedRedis, await_replica
from harness.trial import NO_RESCUE, Trial, await_log, by_seed

# With one loop, a first purchase reserves the ids of the later ones, which then need no WAIT of their own.
pytestmark = pytest.mark.settings(keeper=NO_RESCUE, http={"threads": 1})


@pytest.fixture
def pair(own, tmp_path):
    return own(ReplicatedRedis(tmp_path)).start()


@pytest.fixture
def shop(make_shop, pair):
    shop = make_shop(servers={"redis": pair}, redis={"replicas": 1})
    shop.login(range(1, 10))
    shop.serve()
    return shop


@pytest.fixture
def last_unit(shop, pair):
    """A sale with one unit left, whose replica hears nothing more."""
    sale = shop.sale(stock=2)
    sale.buy_when_available(buyer=1).stored()
    eventually(lambda: shop.redis.xlen(sale.key("outbox")) == 0)
    await_replica(pair.master)
    pair.link.black_hole()
    return sale


def assert_sound(sale, orders):
    eventually(lambda: all(sale.live_orders().get(order.buyer) == order.id for order in orders))
    assert (audit := sale.audit()).balanced, audit
    assert "rebuild_started" not in sale.shop.server.log


def test_a_winner_is_not_told_what_a_failover_would_take_back(last_unit, pair):
    assert last_unit.buy(buyer=2).code == "unconfirmed"
    assert last_unit.redis_stock == 0

    pair.fail_over()

    assert_sound(last_unit, [last_unit.buy_when_available(buyer=3)])
    assert last_unit.buy(buyer=2).code == "sold_out"


def test_a_winner_who_asks_again_is_told_only_once_the_replica_knows(last_unit, shop, pair):
    last_unit.buy(buyer=2)
    order_id = shop.redis.hget(last_unit.key("ids"), 2)

    again = last_unit.buy(buyer=2)
    assert again.code == "unconfirmed"
    assert order_id not in again.text
    assert order_id not in shop.buyer(2).get(f"/voucher-order/seckill/{last_unit.id}").text

    pair.link.restore()
    order = last_unit.buy_when_available(buyer=2)
    assert (order.code, order.id) == ("duplicate", order_id)
    assert_sound(last_unit, [order])


def test_a_win_that_the_replica_lacks_is_not_published(last_unit, shop, pair):
    last_unit.buy(buyer=2)
    eventually(lambda: "outbox_not_replicated" in shop.server.log or 2 in last_unit.live_orders())

    pair.fail_over()

    # Had buyer 2's win reached MySQL, there would be no unit for this one.
    assert 2 not in last_unit.live_orders()
    assert_sound(last_unit, [last_unit.buy_when_available(buyer=3).stored()])


def test_a_release_stays_owed_until_the_replica_has_it(shop, pair):
    sale = shop.sale(stock=1)
    order = sale.buy_when_available(buyer=1).stored()
    await_replica(pair.master)
    pair.link.black_hole()
    order.cancel().ok()
    eventually(lambda: sale.redis_stock == 1)

    pair.fail_over()

    assert_sound(sale, [sale.buy_when_available(buyer=2, timeout=20)])


def test_refusals_need_no_replica(last_unit, shop):
    last_unit.buy(buyer=2)
    assert last_unit.buy(buyer=3).code == "sold_out"


@by_seed
def test_without_replicas_a_failover_that_loses_wins_is_repaired_and_reported(make_shop, pair, seed):
    shop = make_shop(servers={"redis": pair})
    server = shop.serve()
    trial = Trial(shop, seed)
    await_replica(pair.master)

    pair.link.black_hole()
    forgotten = trial.sees("won", 20)
    trial.sale.wait_for_rows(len(trial.crowd.wins))
    with trial.wins_in_flight():
        with pair.replica.client() as replica:
            assert not replica.sismember(trial.sale.key("order"), forgotten[-1].buyer)
        pair.fail_over()
    await_log(server, "rebuild_finished")
    trial.recovers()
    trial.crowd.settle()

    assert "level=warn event=rebuild_started" in server.log
    assert server.metrics()["seckill_rebuilds_total"] >= 1
    eventually(
        lambda: trial.sale.audit().balanced and trial.sale.get().data["stock"] == trial.sale.mysql_stock
    )
    live = trial.sale.live_orders()
    assert len(live) + trial.sale.mysql_stock == trial.stock
    assert live.items() <= trial.crowd.wins.items()
    assert trial.sale.buy_when_available(forgotten[-1].buyer).id == forgotten[-1].order_id


def test_without_replicas_units_that_a_failover_sells_twice_are_rejected(make_shop, pair):
    shop = make_shop(servers={"redis": pair})
    server = shop.serve("gateway,relay,writer")
    sale = shop.sale(stock=10)
    shop.login(range(1, 41))
    await_replica(pair.master)
    pair.link.black_hole()
    first = sale.crowd(range(1, 21)).wait().wins
    sale.wait_for_rows(10)

    pair.fail_over()
    second = sale.crowd(range(21, 41)).wait().wins

    assert len(first) == len(second) == 10
    eventually(lambda: server.metrics()["seckill_orders_rejected_total"] == 10)
    assert {shop.admin.get(f"/admin/orders/{order}").state for order in second.values()} == {"rejected"}
    assert not (audit := sale.audit()).balanced
    assert {difference for difference in audit.differences if difference[0] != "stock"} == {
        *(("missing_holder", *win) for win in first.items()),
        *(("rejected_holder", *win) for win in second.items()),
        ("needs_rebuild", None, None),
    }
    keeper = shop.serve("keeper")
    await_log(keeper, "rebuild_finished")
    assert keeper.metrics()["seckill_rebuilds_total"] == 1
    assert sale.live_orders() == first
    assert sale.audit().balanced


def test_without_replicas_the_loss_of_a_win_that_was_never_published_is_reported(make_shop, pair):
    shop = make_shop(servers={"redis": pair})
    server = shop.serve("gateway,writer,keeper")
    sale = shop.sale(stock=5)
    shop.login([1, 2])
    await_replica(pair.master)
    pair.link.black_hole()
    sale.buy_when_available(buyer=1)

    pair.fail_over()
    shop.serve("relay")
    order = sale.buy_when_available(buyer=2).stored()

    await_log(server, "wins_lost")
    await_log(server, "rebuild_finished")
    assert server.metrics()["seckill_rebuilds_total"] >= 1
    assert sale.live_orders() == {2: order.id}
    eventually(lambda: sale.audit().balanced)


def test_a_failover_that_loses_nothing_is_not_reported_as_a_loss(shop, pair):
    sale = shop.sale(stock=5)
    sale.buy_when_available(buyer=1).stored().cancel().ok()
    eventually(lambda: sale.redis_stock == 5)

    pair.fail_over()

    assert_sound(sale, [sale.buy_when_available(buyer=2)])
    assert "wins_lost" not in shop.server.log
