"""The Redis user of docs/failures.md may do all that the service does, and nothing more."""

from harness import Redis, eventually
from harness.acl import documented_rules
from harness.backups import Dump
from harness.losses import await_restored, overflow_the_journal
from harness.redis_groups import ask, await_replica
from harness.upgrading import make_a_migration_pending

PASSWORD = "secret-of-the-redis-user"


def trade(shop):
    sale = shop.sale(stock=1)
    sale.buy_when_available(buyer=1).stored().cancel().ok()
    order = sale.buy_when_available(buyer=2).stored()
    sale.restock(1).ok()
    sale.pause().ok()
    sale.repair().ok()
    assert sale.buy(buyer=2).id == order.id
    for path in ("/voucher-order/of/me", "/user/me"):
        shop.buyer(2).get(path).ok()
    shop.admin.get(f"/admin/sales/{sale.id}/activity").ok()
    assert sale.audit().balanced


def wait_in_line(shop):
    sale = shop.sale(stock=2, maxQuantity=2, waitList=True, campaign="shoe", mayRebuy=False)
    order = sale.buy(1, json={"quantity": 2}).stored()
    path = f"/voucher-order/seckill/{sale.id}/entry"
    for buyer, quantity in ((2, 2), (3, 1)):
        shop.buyer(buyer).post(path, {"quantity": quantity}).ok()
    assert shop.buyer(3).get(path).ok()["place"] == 2
    assert len(shop.admin.get(f"/admin/sales/{sale.id}/line").ok()) == 2
    order.cancel().ok()
    sale.wait_for_rows(2)
    assert sale.repair().ok()["balanced"]


def recover_from_a_restore(shop):
    overflow_the_journal(shop)
    dump = Dump(shop)
    shop.sale()
    dump.restore()
    await_restored(shop)


def hand_the_keepers_lock_over(shop, leader):
    heir = shop.serve("keeper")
    eventually(lambda: shop.redis.pubsub_channels("redisson_lock*"))
    assert leader.stop() == 0
    eventually(lambda: {"cmdstat_ping", "cmdstat_unsubscribe"} <= shop.redis.info("commandstats").keys())
    assert heir.stop() == 0


def settle_beside_a_stream(shop):
    shop.redis.xadd("stream.orders", {"userId": 7})
    shop.run("sale", "settle", shop.sale().id).ok()


def test_the_documented_rules_are_enough_and_all_needed(make_shop, own, tmp_path):
    master = own(Redis(tmp_path / "master")).start()
    own(Redis(tmp_path / "replica", "--replicaof", "127.0.0.1", master.port)).start()
    await_replica(master)
    ask(master, "ACL", "SETUSER", "seckill", "on", f">{PASSWORD}", *documented_rules())
    url = f"redis://seckill:{PASSWORD}@127.0.0.1:{master.port}/6"
    shop = make_shop(servers={"redis": master}, redis={"url": url, "replicas": 1, "journal_megabytes": 1})
    shop.redis = master.client(db=6)
    shop.login(range(1, 4))
    shop.redis.expire(f"login:token:{shop.token(1)}", 100)
    shop.redis.config_resetstat()

    make_a_migration_pending(shop)
    shop.run("migrate").ok()
    server = shop.serve()
    trade(shop)
    wait_in_line(shop)
    shop.run("drill", "--buyers", 20, "--stock", 5).ok()
    shop.run("drill", "--clean").ok()
    assert "unknown" not in shop.run("doctor").stdout
    recover_from_a_restore(shop)
    hand_the_keepers_lock_over(shop, server)
    shop.configure(shop={"shared": True})
    shop.serve()
    trade(shop)
    settle_beside_a_stream(shop)

    assert ask(master, "ACL", "LOG") == []
    used = {name.removeprefix("cmdstat_") for name in shop.redis.info("commandstats")}
    assert {rule[1:] for rule in documented_rules() if rule.startswith("+")} - used == set()
    assert not any(PASSWORD in server.log for server in shop.servers)
