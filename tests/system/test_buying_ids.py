"""Order ids have hmdp's layout, share its counter, and never repeat."""

import time
from datetime import UTC, datetime

import pytest

from harness.serving import serving_shop
from harness.wire import purchase, wires

EPOCH = datetime(2022, 1, 1, tzinfo=UTC).timestamp()


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        shop.serve("gateway")
        yield shop


def second_of(order_id):
    return EPOCH + (int(order_id) >> 32)


def serial_of(order_id):
    """Without the bit that marks it as ours."""
    return int(order_id) % 2**32 - 2**31


def counter_of(order_id, pattern="inc:order:%Y:%m:%d"):
    return datetime.fromtimestamp(second_of(order_id), UTC).strftime(pattern)


def serials_taken(shop):
    return sum(int(shop.redis.get(key)) for key in shop.redis.keys("inc:order:*"))


def test_an_id_is_the_second_above_a_serial_of_the_daily_counter(shop):
    before = time.time()
    order = shop.sale().buy(1)

    assert before - 10 <= second_of(order.id) <= time.time()
    assert 1 <= serial_of(order.id) <= int(shop.redis.get(counter_of(order.id)))


def test_serials_that_the_java_app_takes_are_never_ours(shop):
    counter = counter_of(shop.sale().buy(1).id)
    last = shop.redis.incrby(counter, 1_000_000)
    newcomer = shop.serve("gateway")
    order = shop.sale().buy(1, via=newcomer)
    newcomer.stop()

    assert counter_of(order.id) != counter or last < serial_of(order.id) < shop.redis.incr(counter)


def test_the_counter_of_a_fork_can_be_shared(shop):
    fork = shop.serve("gateway", shop={"id_counter": "icr:order", "id_counter_date": "yyyyMMdd"})
    sale = shop.sale()
    sale.pause().ok()  # A win would mix the ids of two counters.
    assert sale.buy(1, via=fork).code == "paused"
    fork.stop()

    [counter] = shop.redis.keys("icr:order:*")
    assert abs(datetime.strptime(counter + "Z", "icr:order:%Y%m%d%z") - datetime.now(UTC)).days <= 1


def test_losers_burn_no_serials(shop):
    sale = shop.sale(stock=0)
    sale.crowd(range(1, 201)).wait()  # Each event loop now holds a block.
    before = serials_taken(shop)
    with wires(shop.server.port, 40) as connections:
        for wire in connections:
            wire.send(purchase(sale, 1) * 300)
        assert {wire.reply(times=300).code for wire in connections} == {"sold_out"}

    assert serials_taken(shop) == before


def wipe_the_counter(redis, counter):
    redis.delete(counter)


def set_the_counter_back(redis, counter):
    redis.set(counter, 1)


def wipe_the_counter_and_its_guard(redis, counter):
    assert redis.delete(counter, f"seckill:serials:{{{counter}}}") == 2


@pytest.mark.parametrize("fault", [wipe_the_counter, set_the_counter_back, wipe_the_counter_and_its_guard])
def test_no_id_repeats_when_the_counter_goes_back(shop, fault):
    """Gateways that start afterwards reserve at once, while the old ones still hold their serials."""
    sale = shop.sale(stock=100_000)
    old = sale.crowd(range(1, 6001), via=shop.servers[:2], rate=100)
    counter = counter_of(old.wait_for("won", 20)[-1].order_id)
    highest = int(shop.redis.get(counter))

    fault(shop.redis, counter)
    newcomer = shop.serve("gateway")
    new = sale.crowd(range(20_001, 20_301), via=[newcomer]).wait()
    old.wait_for("won", 20, after=time.monotonic())
    wins = old.settle().wins | new.wins
    newcomer.stop()

    assert len(set(wins.values())) == len(wins)
    if fault is not wipe_the_counter_and_its_guard:
        assert all(serial_of(id) > highest for id in new.wins.values() if counter_of(id) == counter)
    sale.wait_for_rows(len(wins))
    assert sale.live_orders() == wins
