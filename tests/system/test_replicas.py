"""A durable Redis whose one replica falls silent, with `redis.replicas = 1`."""

import pytest

from harness import eventually
from harness.redis_groups import ReplicatedRedis, await_replica
from harness.trial import NEW_HISTORY, NO_RESCUE, rebuild_reasons

pytestmark = pytest.mark.settings(keeper=NO_RESCUE, http={"threads": 1})


@pytest.fixture
def pair(own, tmp_path):
    return own(ReplicatedRedis(tmp_path)).start()


@pytest.fixture
def shop(make_shop, pair):
    """Nothing is stored until the test starts a writer."""
    shop = make_shop(servers={"redis": pair}, redis={"replicas": 1})
    shop.login(range(1, 10))
    shop.serve("gateway,relay,keeper")
    return shop


def assert_sound(sale, orders):
    eventually(lambda: sale.live_orders() == {order.buyer: order.id for order in orders})
    eventually(lambda: sale.audit().balanced)
    assert rebuild_reasons(sale.shop) == {NEW_HISTORY}
    assert sale.shop.scalar("SELECT COUNT(*) FROM seckill_rejected_order") == 0


@pytest.mark.slow
def test_a_failover_keeps_the_win_that_was_told_and_drops_the_one_that_was_not(shop, pair):
    sale = shop.sale(stock=2)
    told = sale.buy_when_available(buyer=1)
    pair.link.black_hole()

    first_try = sale.crowd([2], retry=())
    order_id = eventually(lambda: shop.redis.hget(sale.key("ids"), 2))
    assert sale.buy(buyer=3).code == "sold_out"
    again = sale.buy(buyer=2)
    assert first_try.wait().codes == {"unconfirmed": 1}
    assert again.code == "unconfirmed"
    assert order_id not in again.text + shop.buyer(2).get("/voucher-order/of/me").text

    pair.fail_over()
    later = sale.buy_when_available(buyer=3)
    shop.serve("writer")

    assert_sound(sale, [told, later])
    assert sale.buy(buyer=2).code == "sold_out"


@pytest.mark.slow
def test_a_release_that_a_failover_loses_is_made_again(shop, pair):
    shop.serve("writer")
    sale = shop.sale(stock=1)
    order = sale.buy_when_available(buyer=1).stored()
    await_replica(pair.master)
    pair.link.black_hole()
    order.cancel().ok()
    eventually(lambda: sale.redis_stock == 1)

    pair.fail_over()

    assert_sound(sale, [sale.buy_when_available(buyer=2)])
