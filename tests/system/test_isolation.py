"""One sale's trouble, one long request or one frozen process holds up nothing else."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.planting import (
    WITHOUT_KEEPER,
    make_due,
    message,
    order_id,
    plant_orders,
    settled,
    transaction,
    wait_for_statement,
)
from harness.wire import Wire, request, wires


def admin_request(shop, method, path):
    return request(method, path, f"Authorization: Bearer {shop.admin_token}")


def assert_lives_a_whole_life(sale):
    """A sale of one unit is sold, expires, is rebuilt, and is sold again."""
    shop = sale.shop
    late = sale.buy_when_available(1, timeout=10).wait_for("unpaid", timeout=10)
    make_due(late)
    late.wait_for("expired", timeout=10)
    shop.redis.delete(sale.key("stock"))
    sale.buy_when_available(2, timeout=10).wait_for("unpaid", timeout=10).pay().ok()
    assert sale.id in [each["id"] for each in shop.http.get("/voucher/list/1").ok()]
    assert sale.id in [each["id"] for each in shop.admin.get("/admin/sales").ok()]
    assert settled(sale)["stock"] == 0


@pytest.mark.slow
def test_keys_of_the_wrong_type_stop_no_other_sale(shop):
    for what in ("sale", "stock", "order", "ids", "outbox"):
        broken = shop.sale(stock=2, pay_within=600)
        order = broken.buy(1).stored()
        eventually(lambda: shop.redis.xlen(broken.key("outbox")) == 0)  # noqa: B023
        shop.redis.pipeline().delete(broken.key(what)).rpush(broken.key(what), "a list").execute()
        make_due(order)  # Its release meets the key too.

    assert_lives_a_whole_life(shop.sale(stock=1, pay_within=600))


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE tb_seckill_voucher SET begin_time = '0000-00-00' WHERE voucher_id = %s",
        "UPDATE tb_voucher SET pay_value = 18446744073709551615 WHERE id = %s",
    ],
    ids=["zero date", "huge price"],
)
def test_a_row_that_cannot_be_read_stops_no_other_sale(idle_shop, edit):
    shop = idle_shop
    shop.serve("gateway,relay")
    broken = shop.sale(stock=2, pay_within=600)
    broken.buy(1).ok()
    with transaction(shop, "SET sql_mode = ''") as cursor:
        assert cursor.execute(edit, (broken.id,)) == 1
    shop.serve("writer,keeper")

    assert_lives_a_whole_life(shop.sale(stock=1, pay_within=600))


def test_waiting_audits_and_repairs_delay_no_payment_and_no_pause(idle_shop):
    shop = idle_shop
    server = shop.serve(WITHOUT_KEEPER)
    locked, other = shop.sale(), shop.sale()
    order = other.buy(1).stored()

    with wires(server.port, 12) as auditors:
        with transaction(
            shop, "SELECT 1 FROM tb_seckill_voucher WHERE voucher_id = %s FOR UPDATE", locked.id
        ):
            for number, wire in enumerate(auditors):
                method, verb = ("POST", "repair") if number % 4 == 3 else ("GET", "audit")
                wire.send(admin_request(shop, method, f"/admin/sales/{locked.id}/{verb}"))
            wait_for_statement(shop, "%FROM tb_seckill_voucher%FOR UPDATE", 2)

            order.pay().ok()
            assert other.pause().state == "paused"
            assert not any(wire.has_news for wire in auditors)

        assert 200 in [wire.reply().status for wire in auditors]
    locked.repair().ok()
    shop.run("audit").ok()


@pytest.mark.slow
def test_an_audit_ends_when_its_client_hangs_up_and_a_repair_too_at_sigterm(idle_shop):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    server = shop.serve("gateway")
    large, small = shop.sale(stock=50_000), shop.sale()
    plant_orders(large, 40_000)
    large.repair().ok()
    audit = admin_request(shop, "GET", f"/admin/sales/{large.id}/audit")
    shop.redis.config_resetstat()
    mysql.delay(0.03)

    def pages_read():
        """A whole audit of the large sale reads 40."""
        return shop.redis.info("commandstats").get("cmdstat_sscan", {"calls": 0})["calls"]

    def await_pages_of_an_audit():
        before = pages_read()
        eventually(lambda: pages_read() >= before + 2)

    with wires(server.port, 8) as auditors:
        for wire in auditors:
            wire.send(audit)
        await_pages_of_an_audit()
    assert server.admin.get(f"/admin/sales/{small.id}/audit").ok()["balanced"]
    assert pages_read() < 40

    with wires(server.port, 2) as (auditor, repairer):
        auditor.send(audit)
        await_pages_of_an_audit()
        repairer.send(admin_request(shop, "POST", f"/admin/sales/{large.id}/repair"))
        eventually(lambda: large.redis_stock is None)
        assert server.stop() == 0
        assert [auditor.reply().status, repairer.reply().status] == [503, 503]

    mysql.restore()
    shop.serve()
    assert settled(large)["stored"] == 40_000


@pytest.mark.slow
@pytest.mark.settings(mysql={"timeout": "1s"})
@pytest.mark.parametrize("outage", [pytest.param("down", marks=pytest.mark.sanitized), "frozen"])
def test_a_pause_works_without_mysql_and_is_recorded_later(idle_shop, outage):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    server = shop.serve()
    by_route, by_command = sales = shop.sale(), shop.sale()
    if outage == "down":
        mysql.cut(refuse=True)
    else:
        mysql.black_hole()

    assert by_route.pause().ok()["state"] == "paused"
    shop.run("sale", "pause", by_command.id).ok()

    assert [sale.buy(1).code for sale in sales] == ["paused", "paused"]
    assert mysql.refused + mysql.delayed > 0
    assert shop.scalar("SELECT COUNT(*) FROM seckill_sale WHERE paused") == 0
    server.kill()  # The pause must not rest on this process's memory.
    mysql.restore()
    server.start()
    eventually(lambda: shop.scalar("SELECT COUNT(*) FROM seckill_sale WHERE paused") == 2)
    for sale in sales:
        assert sale.buy(1).code == "paused"
        sale.resume().ok()
        sale.buy(1).stored()
        settled(sale)


@pytest.mark.parametrize("lock", [b"UPDATE seckill_0_position", b"FOR UPDATE"], ids=["event counter", "sale"])
def test_a_process_frozen_in_a_transaction_holds_nobody_up_for_5_seconds(idle_shop, lock):
    shop = idle_shop
    healthy = shop.serve()
    sale, other = shop.sale(), shop.sale()
    cancelled, same_sale, other_sale = sale.buy(1).stored(), sale.buy(2).stored(), other.buy(1).stored()
    mysql = shop.proxy("mysql")
    frozen = shop.serve("gateway")

    with Wire(frozen.port) as wire:
        mysql.drop_replies(after=lock)
        wire.send(admin_request(shop, "POST", f"/admin/orders/{cancelled.id}/cancel"))
        eventually(lambda: mysql.dropped)
        frozen.freeze()

        payment = {"paymentId": "payment-1", "payType": 1}
        healthy.admin.post(f"/admin/orders/{other_sale.id}/pay", payment, timeout=5).ok()
        healthy.admin.post(f"/admin/orders/{same_sale.id}/cancel", timeout=5).ok()
        frozen.kill()

    cancelled.cancel().ok()
    assert (settled(sale)["stock"], settled(other)["stock"]) == (10, 9)


@pytest.mark.settings(http={"threads": 1})
def test_unknown_ids_do_not_push_real_sales_out_of_the_catalogue(idle_shop):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    server = shop.serve("gateway")
    sale = shop.sale(stock=7)
    sale.get().ok()
    shop.http.get("/voucher/list/1").ok()

    def ask_for_unknown_ids(wire, first):
        paths = (f"/voucher/seckill/{first + number}" for number in range(2600))
        return {wire.ask(request("GET", path)).code for path in paths}

    mysql.cut(refuse=True)  # From here on, only the catalogue knows the sale.
    with wires(server.port, 4) as connections, ThreadPoolExecutor(4) as pool:
        codes = set().union(*pool.map(ask_for_unknown_ids, connections, range(10_000, 50_000, 10_000)))
    assert codes <= {"busy", "no_such_sale"}

    assert sale.get().ok()["stock"] == 7
    assert [voucher["id"] for voucher in shop.http.get("/voucher/list/1").ok()] == [sale.id]


def orders_in_log(server, event):
    return set(re.findall(rf"event={event} .*?order=(\d+)", server.log))


@pytest.mark.settings(http={"threads": 1})
def test_the_logs_flood_limit_hides_no_rejected_win(idle_shop):
    shop = idle_shop
    server = shop.serve("gateway,writer")
    sold_out = shop.sale(stock=0)
    rejected = {buyer: str(order_id(buyer)) for buyer in range(1, 16)}

    shop.publish(message(sold_out, 1, rejected))

    eventually(lambda: orders_in_log(server, "order_rejected") == set(rejected.values()), 10)
