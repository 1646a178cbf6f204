"""The keeper rebuilds a sale that Redis lost, unaided."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Crowd, eventually
from harness.planting import (
    WITHOUT_KEEPER,
    holders,
    message,
    order_id,
    plant_orders,
    settled,
    transaction,
    wait_for_statement,
)
from harness.serving import serving_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, keeper={"overdue": "1s"}) as shop:
        yield shop


def generation(sale):
    return sale.shop.scalar("SELECT generation FROM seckill_sale WHERE voucher_id = %s", sale.id)


def rebuilt(sale):
    eventually(lambda: generation(sale) > 1, what="a rebuild")
    return settled(sale)


@pytest.mark.parametrize("keys", ["sale stock order ids outbox", "sale", "stock", "order", "ids"])
def test_a_sale_whose_keys_were_deleted_is_rebuilt(shop, keys):
    sale = shop.sale(stock=5)
    orders = {buyer: sale.buy_when_available(buyer).stored().id for buyer in (1, 2)}
    sale.buy(3).stored().cancel().ok()
    before = shop.server.metrics()["seckill_rebuilds_total"]
    shop.redis.delete(*map(sale.key, keys.split()))

    assert sale.buy(1).code in ("busy", "duplicate")
    assert rebuilt(sale)["stock"] == 3
    assert {buyer: sale.buy(buyer).id for buyer in orders} == orders
    assert sale.buy(3).success
    assert shop.server.metrics()["seckill_rebuilds_total"] > before
    shop.server.wait_for_log("rebuild_started")


def test_a_unit_that_redis_holds_for_an_ended_order_is_found_unaided(shop):
    sale = shop.sale(stock=1)
    order = sale.buy_when_available(1).stored()
    order.cancel().ok()
    # As after a failover to a replica that missed the release.
    undo = shop.redis.pipeline().decr(sale.key("stock")).sadd(sale.key("order"), 1)
    undo.hset(sale.key("ids"), 1, order.id).execute()
    assert rebuilt(sale)["stock"] == 1


@pytest.mark.parametrize("resold", [False, True])
def test_a_late_win_of_an_older_generation_is_honoured_if_its_unit_is_still_there(shop, resold):
    sale = shop.sale(stock=1)
    sale.repair().ok()
    late = str(order_id(sale.id))
    winner = {2: sale.buy_when_available(2).stored().id} if resold else {1: late}
    shop.publish(message(sale, 1, {1: late}))

    eventually(lambda: generation(sale) > 2)
    assert settled(sale)["stock"] == 0
    assert holders(sale) == sale.live_orders() == winner
    assert shop.admin.get(f"/admin/orders/{late}").state == ("rejected" if resold else "unpaid")


def test_a_rebuild_that_died_is_taken_up_again(shop):
    sale = shop.sale(stock=5)
    sale.buy_when_available(1).stored()
    closing = shop.redis.pipeline().hset(
        sale.key("sale"), mapping={"rebuild_token": "dead", "rebuild_alive_at": 1}
    )
    closing.delete(sale.key("stock"), sale.key("ids")).execute()
    assert rebuilt(sale)["stock"] == 4


@pytest.mark.slow
@pytest.mark.sanitized
def test_repairs_in_the_middle_of_a_sale_reject_no_winner(shop):
    sale = shop.sale(stock=500)
    crowd = sale.crowd(range(1, 601), rate=400)
    for sold in (20, 100, 200):
        crowd.wait_for("won", sold)
        with ThreadPoolExecutor() as pool:
            for reply in pool.map(lambda _: sale.repair(), range(2)):
                assert reply.ok()["rejected"] == 0
    wins = crowd.wait().wins
    assert (settled(sale)["rejected"], len(wins)) == (0, 500)
    assert sale.live_orders() == wins


def test_a_rebuild_stores_the_winners_who_are_still_queued(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    sale = shop.sale(stock=30)
    wins = sale.crowd(range(1, 41)).wait().wins
    assert sale.rows() == []
    assert sale.repair().ok()["stored"] == 30

    shop.serve("relay,writer")
    marker = shop.sale()
    eventually(lambda: shop.redis.xlen(sale.key("outbox")) == 0)
    marker.buy_when_available(1).stored()
    assert (settled(sale)["rejected"], generation(sale)) == (0, 2)
    assert sale.live_orders() == wins


@pytest.mark.slow
def test_a_repair_that_another_rebuild_overtakes_still_sets_its_stock(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    sale = shop.sale(stock=5)
    sale.buy(1).ok()

    # The repair stores the queued win before it sets the stock, and the locked position holds it up there.
    with ThreadPoolExecutor() as pool, transaction(shop, "SELECT * FROM seckill_0_position FOR UPDATE"):
        repair = pool.submit(shop.run, "sale", "repair", sale.id, "--stock", 9, "--json")
        wait_for_statement(shop, "%UPDATE seckill_0_position%last_sequence + 1,")
        shop.redis.hset(sale.key("sale"), mapping={"rebuild_token": "of one who died", "rebuild_alive_at": 1})

    audit = repair.result().ok().json
    assert (audit["total"], audit["stock"], sale.redis_stock) == (10, 9, 9)


def test_the_keeper_drops_a_rebuild_that_someone_has_done_since_it_saw_the_damage(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    # The keeper rebuilds the newest 16 first, and comes to the others afterwards.
    oldest, repaired, *newest = (shop.sale() for _ in range(18))
    # While a message waits, those 16 stay closed for five seconds.
    shop.sale().buy(1).ok()
    eventually(shop.queue_depth)
    shop.redis.delete(*(sale.key("stock") for sale in (oldest, repaired, *newest)))

    keeper = shop.serve("keeper")
    eventually(lambda: shop.redis.hexists(newest[-1].key("sale"), "rebuild_token"))
    with keeper.frozen():
        assert not shop.redis.hexists(repaired.key("sale"), "rebuild_token"), "the keeper was too quick"
        with shop.channel() as channel:
            channel.queue_purge(shop.queue)
        repaired.repair().ok()

    eventually(lambda: oldest.redis_stock is not None, timeout=60)
    assert generation(repaired) == generation(oldest) == 2


@pytest.mark.slow
def test_a_pause_and_a_cancel_during_a_rebuild_are_not_undone(idle_shop):
    shop = idle_shop
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=4000)
    base = plant_orders(sale, 3000)
    shop.configure(redis={"timeout": "20s"})
    proxy = shop.proxy("redis")
    proxy.delay(0.1)
    with ThreadPoolExecutor() as pool:
        repair = pool.submit(shop.run, "sale", "repair", sale.id, "--json")
        eventually(lambda: shop.redis.hlen(sale.key("ids") + ":staged") > 0)
        proxy.black_hole()
        sale.pause().ok()
        shop.admin.post(f"/admin/orders/{base + 1}/cancel").ok()
        proxy.restore()
        proxy.delay(0.2)
        eventually(lambda: sale.redis_stock is not None)
        assert sale.buy(5000).code == "paused"
        proxy.restore()
        assert repair.result().ok().json["stock"] == 1001


@pytest.mark.slow
@pytest.mark.parametrize("limit", [pytest.param(60, id="patient"), pytest.param(10, marks=pytest.mark.long)])
def test_a_sale_resumes_unaided_after_flushall(idle_shop, limit):
    shop = idle_shop
    shop.serve()
    shop.serve()
    sale, buyers = shop.sale(stock=600), range(1, 901)
    crowd = sale.crowd(buyers, rate=400, retry=Crowd.UNSETTLED | {"http_401"})
    crowd.wait_for("won", 150)
    shop.redis.flushall()
    wiped = time.monotonic()
    shop.login(buyers)
    resumed = min(answer.received for answer in crowd.wait_for("won", after=wiped))
    print(f"\nresumed after {resumed - wiped:.1f} s")
    assert resumed - wiped < limit

    wins = crowd.wait().wins
    assert len(set(wins.values())) == len(wins), "an id was given twice"
    audit, live = settled(sale), sale.live_orders()
    assert (audit["stock"], len(live)) == (0, 600)
    assert holders(sale) == live
    # Only a win that Redis had not handed on can vanish, and only a late one can displace another.
    rejected = {str(row["id"]) for row in shop.sql("SELECT id FROM seckill_rejected_order")}
    later = {answer.order_id for answer in crowd.answers if answer.order_id and answer.sent > wiped}
    assert later <= set(live.values()) | rejected
    assert sum(server.metrics()["seckill_rebuilds_total"] for server in shop.servers) > 0
