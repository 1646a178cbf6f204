"""Time in which no payment could be taken does not count against a buyer."""

import contextlib
import time
from datetime import datetime

import pytest

from harness import eventually
from harness.planting import make_due, settled
from harness.rules import edit

GRACE = 300  # Seconds, where there is an hour to pay.


@contextlib.contextmanager
def mysql_cut_off(_, link):
    link.cut(refuse=True)
    yield
    link.restore()


@contextlib.contextmanager
def everything_stopped(shop, _):
    with shop.servers[0].down(), shop.servers[1].down():
        yield


@contextlib.contextmanager
def gateway_stopped(shop, _):
    with shop.server.down():
        yield


def pay_by(order):
    return datetime.fromisoformat(eventually(lambda: order.get().ok())["payBy"]).timestamp()


@pytest.mark.slow
@pytest.mark.parametrize("outage", [mysql_cut_off, everything_stopped, gateway_stopped])
def test_orders_that_fall_due_in_an_outage_can_still_be_paid_and_then_expire(idle_shop, outage):
    shop = idle_shop
    link = shop.proxy("mysql")
    shop.serve("gateway,relay,writer")
    keeper = shop.serve("keeper", keeper={"lease": "500ms"})
    sale = shop.sale(stock=3, pay_within=3600)
    paid, forgotten, witness = (sale.buy(buyer).stored() for buyer in (1, 2, 3))
    edit(sale, payWithin=1).ok()  # For a short grace.
    shop.sql("UPDATE tb_voucher_order SET create_time = NOW() - INTERVAL 1 HOUR")

    with outage(shop, link):
        shop.sql("UPDATE tb_voucher_order SET pay_by = NOW(3) + INTERVAL 2 SECOND")
        shop.sql("UPDATE tb_voucher_order SET pay_by = NOW(3) - INTERVAL 1 MINUTE WHERE id = %s", witness.id)
        deadline = time.time() + 2
        eventually(lambda: time.time() > deadline + 3)

    # The keeper has dealt with the sale once the order that was due before the outage has expired.
    witness.wait_for("expired")
    assert eventually(lambda: (reply := paid.pay()).status != 503 and reply).state == "paid"
    eventually(lambda: pay_by(forgotten) > deadline + 5)
    forgotten.wait_for("expired")
    assert settled(sale)["stock"] == 2
    assert keeper.running


@pytest.mark.slow
def test_the_keepers_absence_gives_no_buyer_more_time(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    order = shop.sale(pay_within=1).buy(1).stored()
    deadline = pay_by(order)
    eventually(lambda: time.time() > deadline + 3)

    shop.serve("keeper")

    order.wait_for("expired")
    # A machine that stalls for seconds makes a true outage.
    stalled = shop.scalar(
        "SELECT COUNT(*) FROM seckill_outage WHERE UNIX_TIMESTAMP(ended) > %s", deadline - 1
    )
    assert pay_by(order) == deadline or stalled


def test_a_clock_that_was_set_back_expires_no_order_early_and_hides_no_outage(idle_shop):
    shop = idle_shop
    gateway = shop.serve("gateway,relay,writer")
    sale = shop.sale(pay_within=600)
    early, due = (sale.buy(buyer).stored() for buyer in (1, 2))

    with gateway.down():
        shop.sql("UPDATE seckill_installation SET open_until = NOW() + INTERVAL 1 HOUR")
        make_due(due)
        shop.serve("keeper")
        eventually(lambda: shop.scalar("SELECT expired FROM tb_voucher_order WHERE id = %s", due.id))

    assert early.get().state == "unpaid"
    eventually(lambda: shop.scalar("SELECT open_until <= NOW(3) FROM seckill_installation"))


def test_a_restart_of_a_second_is_an_outage_too(shop):
    order = shop.sale(pay_within=3600).buy(1).stored()
    shop.sql("UPDATE tb_voucher_order SET create_time = NOW() - INTERVAL 1 HOUR")

    with shop.server.down():
        make_due(order)
        stopped = time.time()
        eventually(lambda: time.time() > stopped + 0.6)

    eventually(lambda: pay_by(order) + GRACE > stopped + 3)


@pytest.mark.slow
def test_the_time_in_which_a_restore_locks_the_orders_is_an_outage(shop):
    order = shop.sale(pay_within=3600).buy(1).stored()
    shop.sql("UPDATE tb_voucher_order SET create_time = NOW() - INTERVAL 1 HOUR")

    with shop.mariadb.connect(shop.database) as restore, restore.cursor() as cursor:
        cursor.execute("LOCK TABLES tb_voucher_order WRITE")
        cursor.execute("DO SLEEP(1)")
        cursor.execute("UPDATE tb_voucher_order SET pay_by = NOW(3) - INTERVAL %s SECOND", [GRACE])
        deadline = time.time()
        cursor.execute("DO SLEEP(2)")

    eventually(lambda: pay_by(order) + GRACE > deadline + 4)


@pytest.mark.slow
def test_payments_are_recorded_as_possible_while_redis_is_frozen(shop):
    def recorded_after(earlier):
        return eventually(
            lambda: (now := shop.scalar("SELECT open_until FROM seckill_installation")) != earlier and now
        )

    with shop.redis_server.frozen():
        times = [recorded_after(None)]
        for _ in range(4):
            times.append(recorded_after(times[-1]))

    # A machine that stalls makes a true outage, but not each time.
    assert shop.scalar("SELECT COUNT(*) FROM seckill_outage WHERE began >= %s", times[1]) < 3
