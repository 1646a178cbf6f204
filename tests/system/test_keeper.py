"""The keeper does its duty when one sale, or its own way to MySQL, is broken."""

import pytest

from harness import eventually
from harness.line import LineSale
from harness.planting import WITHOUT_KEEPER, make_due

WAITING = 'seckill_backlog{hop="line"}'


@pytest.mark.slow
def test_a_keeper_that_lost_mysql_leaves_the_lock_to_another(idle_shop):
    shop = idle_shop
    shop.serve(WITHOUT_KEEPER)
    order = shop.sale(pay_within=3600).buy_when_available(1).stored()
    with_line = LineSale(shop, 1)
    with_line.buy_when_available(1)
    with_line.join(2, 3)
    direct = {"url": shop.settings["mysql"]["url"]}
    link = shop.proxy("mysql")
    first = shop.serve("keeper")
    eventually(lambda: first.metrics()[WAITING] == 2)
    second = shop.serve("keeper", mysql=direct)

    link.cut(refuse=True)
    make_due(order)
    order.wait_for("expired", timeout=60)
    eventually(lambda: (first.metrics()[WAITING], second.metrics()[WAITING]) == (0, 2))


def test_a_sale_that_cannot_be_rebuilt_keeps_no_other_closed(idle_shop):
    shop = idle_shop
    shop.serve(WITHOUT_KEEPER)
    older, broken, newer = shop.sale(3), shop.sale(3), shop.sale(3)
    shop.sql(
        "CREATE TRIGGER stuck BEFORE UPDATE ON seckill_sale FOR EACH ROW"
        f" IF NEW.voucher_id = {broken.id} THEN SIGNAL SQLSTATE '45000'; END IF"
    )
    shop.redis.delete(*(sale.key("stock") for sale in (older, broken, newer)))

    shop.serve("keeper")
    eventually(lambda: (older.redis_stock, newer.redis_stock) == (3, 3))
    assert broken.buy(1).code == "busy"


@pytest.mark.settings(shop={"shared": True}, keeper={"retain": "1s"})
def test_no_sale_is_retired_while_the_java_app_may_sell_it(shop):
    ended = shop.sale(3, begins_in=-7200, ends_in=-3600)
    shop.redis.delete(ended.key("stock"))
    eventually(lambda: ended.redis_stock == 3)
    assert ended.restock(1).ok()["total"] == 4
