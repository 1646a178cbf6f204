"""Unpaid orders expire, and their units go back on sale."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from harness import eventually
from harness.planting import (
    JOURNALLING_A_CHANGE,
    at_once,
    end_grace,
    figures,
    make_due,
    plant_orders,
    settled,
    transaction,
    wait_for_statement,
)
from harness.serving import serving_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        yield shop


def make_due_at_once(sale):
    """While the position is locked, no gateway can record that it is open at a later time."""
    open_until = sale.shop.scalar("SELECT open_until FROM seckill_installation")
    end_grace(sale.shop, f"TIMESTAMP '{open_until}'", f"voucher_id = {sale.id}")


@pytest.mark.sanitized
def test_a_late_payment_cannot_take_back_a_resold_unit(shop):
    sale = shop.sale(stock=1, pay_within=1)
    late = sale.buy_when_available(1).wait_for("expired")
    shop.sql("UPDATE seckill_sale SET pay_within = 3600 WHERE voucher_id = %s", sale.id)
    assert sale.buy_when_available(2).stored().pay().state == "paid"
    reply = late.pay()
    assert (reply.status, reply.code, reply.state) == (409, "order_ended", "expired")
    assert settled(sale)["stock"] == 0


def test_only_unpaid_orders_past_their_deadline_expire(shop):
    sale, endless = shop.sale(pay_within=3600), shop.sale()
    due, paid, early = (sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3))
    undated = endless.buy(1).stored()
    paid.pay().ok()
    make_due(paid)
    make_due(due)
    due.wait_for("expired")
    assert [order.get().state for order in (paid, early, undated)] == ["paid", "unpaid", "unpaid"]
    assert "payBy" not in undated.get().ok()
    assert settled(sale)["stock"] == 8
    assert sale.buy(1).success


@pytest.mark.parametrize("first", ["pay", "expire"])
def test_of_a_payment_and_an_expiry_at_the_same_moment_one_wins(shop, first):
    sale = shop.sale(stock=1, pay_within=3600)
    order = sale.buy_when_available(1).stored()
    rival = shop.buyer(2)
    # Each change takes the row of MySQL's position last, so the first stops there with the order locked.
    with ThreadPoolExecutor() as pool:
        with transaction(shop, "SELECT * FROM seckill_0_position FOR UPDATE"):
            with transaction(
                shop, "SELECT * FROM tb_seckill_voucher WHERE voucher_id = %s FOR UPDATE", sale.id
            ):
                make_due_at_once(sale)
                if first == "pay":
                    payment = pool.submit(order.pay)
                    wait_for_statement(shop, JOURNALLING_A_CHANGE)
            if first == "expire":
                wait_for_statement(shop, JOURNALLING_A_CHANGE)
                payment = pool.submit(order.pay)
            wait_for_statement(shop, "%FROM tb_voucher_order%FOR UPDATE")
            assert rival.post(f"/voucher-order/seckill/{sale.id}").code == "sold_out"
        reply = payment.result()

    assert (reply.status, reply.state) == ((200, "paid") if first == "pay" else (409, "expired"))
    settled(sale)
    assert sale.buy(2).code == ("sold_out" if first == "pay" else None)
    settled(sale)
    assert list(sale.live_orders()) == ([1] if first == "pay" else [2])


def test_payments_race_expiry_while_other_buyers_wait_for_the_units(shop):
    sale = shop.sale(stock=20, pay_within=3600)
    orders = [sale.buy_when_available(buyer).stored() for buyer in range(1, 21)]
    crowd = sale.crowd(range(100, 130), connections=2, retry={"sold_out", "busy", "unconfirmed"})
    end_grace(shop, "NOW(3) + INTERVAL 0.3 SECOND", f"voucher_id = {sale.id}")

    def pay_after(order, seconds):
        time.sleep(seconds)
        return order.pay()

    replies = at_once(*(partial(pay_after, order, order.buyer * 0.04) for order in orders))
    assert {(reply.status, reply.state) for reply in replies} <= {(200, "paid"), (409, "expired")}
    paid = {order.buyer: order.id for order, reply in zip(orders, replies, strict=True) if reply.success}
    eventually(lambda: len(paid) + len(crowd.wins) == 20)
    crowd.stop()
    settled(sale)
    assert sale.live_orders() == paid | crowd.wins


def test_after_mysql_fails_during_a_sweep_the_next_sweep_frees_the_units(shop):
    sale = shop.sale(stock=3, pay_within=3600)
    orders = [sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3)]
    with transaction(shop, "SELECT * FROM seckill_0_position FOR UPDATE"):
        make_due_at_once(sale)
        (sweep,) = wait_for_statement(shop, JOURNALLING_A_CHANGE)
        shop.sql(f"KILL {sweep}")
        shop.server.wait_for_log("expiry_failed")
        assert sale.redis_stock == sale.mysql_stock == 0
    for order in orders:
        order.wait_for("expired")
    assert settled(sale)["stock"] == sale.mysql_stock == 3


def test_a_sale_that_cannot_expire_holds_up_no_other(shop):
    broken, sound = (shop.sale(pay_within=3600) for _ in range(2))
    stuck, order = (sale.buy_when_available(1).stored() for sale in (broken, sound))
    shop.sql(f"ALTER TABLE seckill_release ADD CONSTRAINT broken CHECK (voucher_id <> {broken.id})")
    make_due(stuck)
    make_due(order)
    order.wait_for("expired")
    assert stuck.get().state == "unpaid"
    shop.sql("ALTER TABLE seckill_release DROP CONSTRAINT broken")
    stuck.wait_for("expired")


def test_orders_that_fall_due_together_expire_in_batches(shop):
    sale = shop.sale(stock=4500, pay_within=3600)
    plant_orders(sale, 4500)
    settled(sale)
    end_grace(shop, "NOW(3)", f"voucher_id = {sale.id}")
    eventually(lambda: sale.redis_stock == 4500, 60)
    assert figures(sale)["orders"]["expired"] == 4500
    assert settled(sale)["stored"] == 0


@pytest.mark.long
def test_an_expired_unit_is_on_sale_within_two_seconds_of_its_deadline(shop):
    sale = shop.sale(stock=1, pay_within=3600)
    for buyer in range(1, 11):
        make_due(sale.buy_when_available(buyer).stored())
        eventually(lambda: sale.redis_stock == 1, timeout=2)
