"""The service on Redis Cluster: its ordinary work, a failover and resharding."""

import contextlib

import pytest

from harness import eventually
from harness.acl import add_documented_user
from harness.redis_groups import RedisCluster, ask
from harness.trial import NO_RESCUE, Trial, await_log, by_seed


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with contextlib.closing(RedisCluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        yield cluster.start()


@pytest.fixture
def shop(make_shop, cluster):
    """It logs in as the user of the manual, who must be refused nothing."""
    settings = {"url": add_documented_user(cluster.reset())}
    for node in cluster.nodes:
        ask(node, "ACL", "LOG", "RESET")  # A node that was restarted has refused the user whom it forgot.
    shop = make_shop(servers={"redis": cluster}, redis=settings, keeper=NO_RESCUE)
    shop.serve()
    yield shop
    assert not [refusal for node in cluster.masters for refusal in ask(node, "ACL", "LOG")]


def sale_on_each_master(shop, cluster, **options):
    sales = {}
    while len(sales) < 3:
        sale = shop.sale(**options)
        sales.setdefault(cluster.owner(sale.key("stock")), sale)
        assert sale.id < 50, "the sales do not spread"
    return list(sales.values())


@pytest.mark.slow
def test_sales_and_sessions_spread_over_the_masters(shop, cluster):
    tokens = shop.run("sessions", "--count", 90).ok().stdout.split()
    counts = [len(ask(master, "KEYS", "login:token:*")) for master in cluster.masters]
    assert sum(counts) == len(tokens) == 90
    assert all(counts)

    sales = sale_on_each_master(shop, cluster, stock=40)
    crowds = [sale.crowd(range(1, 101)) for sale in sales]

    for sale, crowd in zip(sales, crowds, strict=True):
        assert len(crowd.wait().wins) == 40
        sale.wait_for_rows(40)
        assert sale.live_orders() == crowd.wins
    assert len(shop.buyer(1).get("/voucher-order/of/me").ok()) == sum(1 in crowd.wins for crowd in crowds)
    listed = {voucher["id"]: voucher["stock"] for voucher in shop.http.get("/voucher/list/1").ok()}
    assert [listed[sale.id] for sale in sales] == [0, 0, 0]
    shop.run("audit").ok()


def test_the_whole_life_of_an_order(shop):
    sale = shop.sale(stock=1)
    sale.buy_when_available(buyer=1).stored().cancel_as_buyer().ok()
    refunded = sale.buy_when_available(buyer=2).stored()
    refunded.pay().ok()
    assert sale.buy(buyer=3).code == "sold_out"
    refunded.refund().ok()
    redeemed = sale.buy_when_available(buyer=3).stored()
    redeemed.pay().ok()
    assert redeemed.redeem().state == "redeemed"

    sale.pause().ok()
    sale.restock(1).ok()
    assert sale.buy(buyer=4).code == "paused"
    sale.resume().ok()
    sale.buy_when_available(buyer=4).stored()

    short = shop.sale(stock=1, pay_within=1)
    short.buy_when_available(buyer=1).wait_for("expired")
    eventually(lambda: short.redis_stock == 1)
    shop.run("audit").ok()


def test_a_master_that_loses_its_data_has_its_sale_rebuilt(shop, cluster):
    lost, *spared = sale_on_each_master(shop, cluster, stock=5)
    order = lost.buy_when_available(buyer=1).stored()

    ask(cluster.owner(lost.key("stock")), "FLUSHALL")
    shop.login([1])

    await_log(shop.server, "rebuild_finished")
    assert lost.buy_when_available(buyer=1).id == order.id
    assert lost.redis_stock == 4
    assert not any(f"rebuild_started sale={sale.id} " in shop.server.log for sale in spared)
    eventually(lambda: shop.run("audit").status == 0)


def test_audit_names_a_difference_and_repair_mends_it(shop):
    sale = shop.sale(stock=5)
    order = sale.buy_when_available(buyer=1).stored()

    shop.redis.hset(sale.key("ids"), 1, int(order.id) + 1)
    audit = sale.audit()
    assert not audit.balanced
    assert audit.differences == [("wrong_order_id", 1, order.id)]
    assert order.id in audit.result.stdout

    sale.repair().ok()
    eventually(lambda: sale.audit().balanced)
    assert sale.buy_when_available(buyer=1).id == order.id


def test_drill_and_doctor_reach_every_master(shop, cluster):
    shop.run("drill", "--buyers", 500, "--stock", 100, "--pay", "50%", "--connections", 32).ok()
    shop.run("drill", "--clean").ok()
    assert not any(ask(master, "KEYS", "login:token:*") for master in cluster.masters)
    assert not any(ask(master, "KEYS", "seckill:stock:*") for master in cluster.masters)

    rows = [row for row in shop.run("doctor", "--json").json if row["check"] == "winners"]
    at_once = {row["server"] for row in rows if "at once" in row["found"]}
    assert at_once == {f"redis 127.0.0.1:{master.port}" for master in cluster.masters}


@pytest.mark.slow
@by_seed
def test_the_sales_slot_is_moved(shop, cluster, seed):
    trial = Trial(shop, seed)
    stock = trial.sale.key("stock")
    target = next(master for master in cluster.masters if master is not cluster.owner(stock))

    with trial.wins_in_flight():
        cluster.move_slot(stock, target, halfway=lambda: trial.sees("busy", 5))
    assert cluster.owner(stock) is target

    trial.keeps_the_promises()


@pytest.mark.slow
def test_a_slot_that_is_moved_away_and_back_sells_on(shop, cluster):
    sale = shop.sale()
    home = cluster.owner(sale.key("stock"))
    away = next(master for master in cluster.masters if master is not home)

    for buyer, target in enumerate([away, home], start=1):
        cluster.move_slot(sale.key("stock"), target, halfway=lambda: None)
        sale.buy_when_available(buyer).stored()


@by_seed
def test_the_sales_master_is_killed(shop, cluster, seed):
    trial = Trial(shop, seed)
    stock = trial.sale.key("stock")
    master = cluster.owner(stock)

    with trial.wins_in_flight():
        master.kill()
    trial.sees("busy")
    cluster.await_failover(stock)
    master.start()
    cluster.await_health()
    assert cluster.owner(stock) is not master

    trial.keeps_the_promises()
