"""`audit` names each planted difference, and `sale repair` mends it. No keeper runs here."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.planting import WITHOUT_KEEPER, holders, message, order_id, plant_orders, sell_in_redis, settled
from harness.serving import serving_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        shop.server.stop()
        shop.serve(WITHOUT_KEEPER)
        yield shop


# Each gets a sale of 5 in which buyers 1 and 2 have orders. It returns the buyer and order to be named,
# and the stock after the repair.


def missing_holder(sale, order):
    sale.shop.redis.srem(sale.key("order"), 1)
    return 1, order, 3


def missing_order_id(sale, order):
    sale.shop.redis.hdel(sale.key("ids"), 1)
    return 1, order, 3


def wrong_order_id(sale, order):
    sale.shop.redis.hset(sale.key("ids"), 1, order_id(sale.id))
    return 1, order, 3


def holder_without_order(sale, _):
    sale.shop.redis.sadd(sale.key("order"), 9)
    return 9, None, 3


def overdue(sale, _):
    sell_in_redis(sale, 9, lost := str(order_id(sale.id, age=60)))
    return 9, lost, 2


def not_released(sale, order):
    sale.shop.sql("UPDATE tb_voucher_order SET status = 4 WHERE id = %s", order)
    sale.shop.sql("UPDATE tb_seckill_voucher SET stock = 4 WHERE voucher_id = %s", sale.id)
    return 1, order, 4


def rejected_holder(sale, _):
    sell_in_redis(sale, 9, rejected := str(order_id(sale.id)))
    insert = "INSERT INTO seckill_rejected_order (id, voucher_id, user_id, reason) VALUES (%s, %s, 9, '')"
    sale.shop.sql(insert, rejected, sale.id)
    return 9, rejected, 3


def stock(sale, _):
    sale.shop.redis.set(sale.key("stock"), 4)


def mysql_stock(sale, _):
    sale.shop.sql("UPDATE tb_seckill_voucher SET stock = 1 WHERE voucher_id = %s", sale.id)


def total(sale, _):
    sale.shop.redis.hset(sale.key("sale"), "total", 6)
    sale.shop.redis.incr(sale.key("stock"))


def settings(sale, _):
    sale.shop.redis.hset(sale.key("sale"), "paused", 1)


def needs_rebuild(sale, _):
    sale.shop.sql("UPDATE seckill_sale SET needs_rebuild = TRUE WHERE voucher_id = %s", sale.id)


def not_loaded(sale, _):
    sale.shop.redis.delete(sale.key("stock"))


def rebuilding(sale, _):
    sale.shop.redis.hset(
        sale.key("sale"), mapping={"rebuild_token": "of a dead keeper", "rebuild_alive_at": 1}
    )


BY_ORDER = [missing_holder, missing_order_id, wrong_order_id, holder_without_order, overdue, not_released]
OF_THE_SALE = [stock, mysql_stock, total, settings, needs_rebuild, not_loaded, rebuilding]


def sale_with_two_orders(shop):
    sale = shop.sale(stock=5)
    return sale, {buyer: sale.buy_when_available(buyer).stored().id for buyer in (1, 2)}


@pytest.mark.parametrize("plant", [*BY_ORDER, rejected_holder, *OF_THE_SALE])
def test_a_planted_difference_is_named_and_mended(shop, plant):
    sale, orders = sale_with_two_orders(shop)
    settled(sale)
    buyer, order, left = plant(sale, orders[1]) or (None, None, 3)

    audit = sale.audit()
    assert audit.result.status == 1
    found = audit.differences
    assert found[0] == (plant.__name__, buyer, order)
    assert {kind for kind, _, _ in found[1:]} <= {"stock"}

    assert shop.run("sale", "repair", sale.id, "--json").ok().json["balanced"]
    assert sale.redis_stock == sale.mysql_stock == left
    assert holders(sale) == sale.live_orders()
    assert sale.buy(2).id == orders[2]
    assert sale.buy(3).success


@pytest.mark.sanitized
def test_the_report_names_the_order_and_the_way_to_mend_it(shop):
    sale, orders = sale_with_two_orders(shop)
    missing_order_id(sale, orders[1])
    result = shop.run("audit")
    assert result.status == 1
    assert f"sale {sale.id}: 1 difference;" in result.stdout
    assert f"missing_order_id, order {orders[1]}, user 1:" in result.stdout
    assert f"seckill sale repair {sale.id}" in result.stdout
    assert shop.admin.get(f"/admin/sales/{sale.id}/audit").ok() == sale.audit().json
    assert sale.repair().ok()["balanced"]


def test_a_holder_who_is_no_user_is_found(shop):
    sale, _ = sale_with_two_orders(shop)
    shop.redis.sadd(sale.key("order"), "null")
    shop.redis.decr(sale.key("stock"))
    assert [each["kind"] for each in sale.audit().json["differences"]] == ["holder_without_order"]
    assert sale.repair().ok()["stock"] == 3


def test_a_sale_oversold_by_hand_is_sold_out_after_a_repair_that_raises_its_total(shop):
    sale = shop.sale(stock=2)
    base = plant_orders(sale, 4)
    assert sale.audit().differences[0] == ("oversold", None, None)

    repaired = sale.repair().ok()

    assert (repaired["balanced"], repaired["total"], repaired["stock"]) == (True, 4, 0)
    assert sale.buy(9).code == "sold_out"
    shop.admin.post(f"/admin/orders/{base + 1}/cancel").ok()
    sale.buy(9).stored()
    assert settled(sale)["stock"] == 0


def test_all_differences_are_counted_and_a_thousand_listed(shop):
    sale = shop.sale(stock=3000)
    base = plant_orders(sale, 2500)
    audit = sale.audit().json
    assert (audit["differenceCount"], len(audit["differences"])) == (2500, 1000)
    assert all(int(each["orderId"]) == base + each["userId"] for each in audit["differences"])
    assert sale.repair().ok()["stock"] == 500


def test_a_late_message_of_an_older_generation_asks_for_a_rebuild(shop):
    sale, _ = sale_with_two_orders(shop)
    sale.repair().ok()
    shop.publish(message(sale, 1, {9: order_id(sale.id)}))
    sale.wait_for_rows(3)
    assert [each["kind"] for each in sale.audit().json["differences"]] == ["missing_holder", "needs_rebuild"]


@pytest.mark.sanitized
def test_a_running_sale_shows_no_false_difference(shop):
    sale = shop.sale(stock=5000)
    shop.login_once(range(1, 5))
    crowd = sale.crowd(range(100, 4000), connections=4, rate=300)

    def buy_and_cancel(buyer):
        for _ in range(15):
            order = sale.buy_when_available(buyer).stored()
            order.cancel().ok()
            sale.restock(1 if buyer % 2 else -1).ok()

    audits = []

    def audit_until_done():
        audits.append(shop.admin.get(f"/admin/sales/{sale.id}/audit").ok())
        return len(audits) >= 30 and all(churn.done() for churn in churns)

    with ThreadPoolExecutor() as pool:
        churns = [pool.submit(buy_and_cancel, buyer) for buyer in range(1, 5)]
        eventually(audit_until_done, 200)
    assert [churn.result() for churn in churns] == [None] * 4
    assert [audit for audit in audits if not audit["balanced"]] == []
    assert audits[0]["stored"] < audits[-1]["stored"]
    wins = crowd.settle().wins
    assert settled(sale)["stored"] == len(wins)


def test_a_pause_that_mysql_has_yet_to_hear_of_is_no_difference(idle_shop):
    idle_shop.serve("gateway")
    sale = idle_shop.sale()
    idle_shop.redis.hset(sale.key("sale"), "paused", 1)
    assert sale.audit().differences == [("settings", None, None)]
    idle_shop.redis.hset(sale.key("sale"), "unsaved_pause", 1)
    assert sale.audit().differences == []
