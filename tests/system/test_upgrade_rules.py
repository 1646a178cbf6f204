"""During a rolling upgrade, a release that knows no rules neither sells nor mangles a sale that has one."""

import pytest
from pika.exceptions import ChannelClosedByBroker

from harness import eventually
from harness.planting import make_due, settled
from harness.trial import NO_RESCUE, await_log

# The first test that needs a release may have to build it.
pytestmark = [pytest.mark.timeout(1200), pytest.mark.settings(keeper=NO_RESCUE | {"lease": "1s"})]

RULES = [
    {"maxQuantity": 3},
    {"campaign": "shoe"},
    {"requiredGroup": "members"},
    {"mayRebuy": False},
    {"waitList": True},
]


def in_both_stores(sale):
    """All that Redis and MySQL hold of a sale, but the figures of its replies."""
    shop = sale.shop
    keys = {
        key: shop.redis.execute_command("DUMP", key, NEVER_DECODE=True)
        for key in shop.redis.keys(f"seckill:*:{sale.id}")
        if "activity" not in key
    }
    tables = ("tb_seckill_voucher", "seckill_sale", "tb_voucher_order", "seckill_rejected_order")
    rows = [shop.sql(f"SELECT * FROM {table} WHERE voucher_id = %s", sale.id) for table in tables]
    return keys, rows, shop.sql("SELECT * FROM tb_voucher WHERE id = %s", sale.id)


def let_the_release_work(shop, old):
    """It sells, relays, stores, expires and releases a unit of a plain sale."""
    plain = old.admin.post("/voucher/seckill", shop.voucher(stock=1, pay_within=1)).ok()
    order = eventually(lambda: shop.buyer(1, old).post(f"/voucher-order/seckill/{plain}").json.get("orderId"))
    eventually(lambda: old.admin.get(f"/admin/orders/{order}").state == "expired")
    eventually(lambda: shop.redis.get(f"seckill:stock:{plain}") == "1")


def test_the_release_neither_sells_nor_changes_a_sale_with_a_rule(idle_shop, release):
    shop = idle_shop
    new = shop.serve()
    sales = [shop.sale(stock=5, pay_within=3600, **rule) for rule in RULES]
    sales.append(shop.sale(stock=5, pay_within=3600))
    shop.admin.patch(f"/admin/sales/{sales[-1].id}", {"mayRebuy": False}).ok()
    shop.login_once([1, 2, 3])
    for buyer in (1, 2, 3):
        shop.redis.hset(f"login:token:{shop.token(buyer)}", "groups", "members")
    orders = [sale.buy_when_available(1).stored() for sale in sales]
    assert new.stop() == 0
    make_due(orders[0])
    before = [in_both_stores(sale) for sale in sales]

    old = shop.serve(binary=release.binary)
    await_log(old, "keeper_leading")
    for sale, order in zip(sales, orders, strict=True):
        assert sale.buy(2).code in ("busy", "ended")
        changes = [sale.restock(1), sale.repair(), sale.pause(), order.cancel()]
        changes.append(old.admin.patch(f"/admin/sales/{sale.id}", {"title": "Mangled"}))
        assert [reply for reply in changes if reply.success] == []
    let_the_release_work(shop, old)

    assert [in_both_stores(sale) for sale in sales] == before
    assert "rebuild_started" not in old.log
    assert old.stop() == 0
    new.start()
    orders[0].wait_for("expired")
    for sale in sales:
        sale.buy_when_available(3).stored()
        settled(sale)


def test_the_release_does_not_rebuild_a_sale_with_a_rule_without_the_rule(idle_shop, release):
    shop = idle_shop
    new = shop.serve()
    sale = shop.sale(stock=5, maxQuantity=3)
    sale.buy(1, json={"quantity": 3}).stored()
    assert new.stop() == 0
    shop.redis.flushall()
    shop.login([1, 2])

    old = shop.serve(binary=release.binary)
    let_the_release_work(shop, old)
    assert not sale.buy(2).success
    assert sale.redis_stock is None

    assert old.stop() == 0
    new.start()
    assert settled(sale)["stock"] == 2


@pytest.mark.parametrize("role", ["relay", "writer"])
def test_a_win_with_a_rule_outlasts_the_releases_relay_or_writer(idle_shop, release, role):
    """The release parks what it cannot read, and never stores it as one unit."""
    shop = idle_shop
    shop.serve("gateway,writer" if role == "relay" else "gateway,relay")
    old = shop.serve(role, binary=release.binary)
    tickets = shop.sale(stock=5, maxQuantity=3)
    order = tickets.buy(1, json={"quantity": 3})
    eventually(lambda: shop.queue_depth("seckill.parked") == 1, ignoring=(ChannelClosedByBroker,))
    assert tickets.rows() == []

    assert old.stop() == 0
    shop.serve("relay,writer,keeper", keeper={"overdue": "1s"})

    view = order.stored().get().ok()
    assert (view["quantity"], view["payValue"]) == (3, 24000)
    assert settled(tickets)["stock"] == 2
