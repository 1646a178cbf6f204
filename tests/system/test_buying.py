"""A purchase, from the request to its row, while everything works."""

import collections
import json
import re
import subprocess
import time

import pytest

from harness import Sale, eventually, program
from harness.serving import serving_shop
from harness.wire import at_once, outcome, purchase


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        yield shop


def message(sale, *orders):
    """What a relay publishes for (order id, buyer) pairs."""
    pairs = [[str(order), str(buyer)] for order, buyer in orders]
    return json.dumps({"version": 1, "sales": [{"voucherId": sale.id, "generation": 1, "orders": pairs}]})


@pytest.mark.sanitized
def test_a_win_becomes_one_row(shop):
    sale = shop.sale(stock=2)
    order = sale.buy(1)

    assert order.text == f'{{"success":true,"data":{order.id},"orderId":"{order.id}"}}'
    mine = shop.buyer(1).get(f"/voucher-order/seckill/{sale.id}").ok()
    assert (mine["orderId"], mine["userId"], mine["voucherId"]) == (order.id, 1, sale.id)
    assert mine["state"] in ("queued", "unpaid")
    [row] = sale.wait_for_rows(1)
    assert (str(row["id"]), row["user_id"], row["status"]) == (order.id, 1, 1)
    assert (sale.redis_stock, sale.mysql_stock) == (1, 1)
    assert shop.redis.smembers(sale.key("order")) == {"1"}
    assert shop.buyer(2).get(f"/voucher-order/seckill/{sale.id}").code == "no_such_order"
    assert sale.audit().balanced


def test_refusals_have_the_words_of_hmdp(shop):
    sale = shop.sale(stock=1)
    order = sale.buy(1)
    again, late = sale.buy(1), sale.buy(2)

    assert (again.status, late.status) == (200, 200)
    assert again.json == {
        "success": False,
        "code": "duplicate",
        "errorMsg": "该用户重复下单",
        "orderId": order.id,
    }
    assert late.json == {"success": False, "code": "sold_out", "errorMsg": "库存不足"}


@pytest.mark.sanitized
def test_a_crowd_gets_exactly_the_stock(shop):
    sale = shop.sale(stock=300)
    crowd = sale.crowd([*range(1, 1001), *range(1, 1001)], connections=64).wait()

    assert (crowd.codes["won"], crowd.codes["duplicate"], crowd.codes["sold_out"]) == (300, 300, 1400)
    sale.wait_for_rows(300)
    assert sale.live_orders() == crowd.wins
    assert (sale.redis_stock, sale.mysql_stock) == (0, 0)
    assert sale.audit().balanced


@pytest.mark.sanitized
def test_one_buyer_asking_twenty_times_at_once_gets_one_order(shop):
    sale = shop.sale(stock=10)
    shop.login([1])
    replies = at_once(shop.server, [purchase(sale, 1)] * 20)

    assert collections.Counter(map(outcome, replies)) == {"won": 1, "duplicate": 19}
    [row] = sale.wait_for_rows(1)
    assert {reply.json["orderId"] for reply in replies} == {str(row["id"])}
    assert (sale.redis_stock, sale.mysql_stock) == (9, 9)


def test_purchases_of_several_sales_in_one_batch_stay_apart(shop):
    sales = [shop.sale(stock=stock) for stock in (3, 0, 20)]
    shop.login(range(1, 11))
    asked = [(sale, buyer) for buyer in range(1, 11) for sale in sales]
    replies = at_once(shop.server, [purchase(sale, buyer) for sale, buyer in asked])

    for sale, wins in zip(sales, (3, 0, 10), strict=True):
        answers = zip(asked, replies, strict=True)
        told = {
            buyer: reply.json["orderId"] for (of, buyer), reply in answers if of is sale and reply.success
        }
        assert len(sale.wait_for_rows(wins)) == wins
        assert sale.live_orders() == told


@pytest.mark.parametrize(
    ("begins_in", "ends_in", "code"), [(3600, 7200, "not_started"), (-7200, -3600, "ended")]
)
def test_nothing_is_sold_outside_the_window(shop, begins_in, ends_in, code):
    sale = shop.sale(stock=5, begins_in=begins_in, ends_in=ends_in)

    assert sale.buy(1).code == code
    assert sale.get().state == code
    assert (sale.redis_stock, sale.mysql_stock, sale.rows()) == (5, 5, [])


def test_a_sale_opens_by_itself_and_not_early(shop):
    sale = shop.sale(stock=1, begins_in=2)
    begin = shop.scalar(
        "SELECT UNIX_TIMESTAMP(begin_time) FROM tb_seckill_voucher WHERE voucher_id = %s", sale.id
    )

    assert sale.buy_when_available(1).success
    assert time.time() >= begin


def test_a_winner_hears_the_same_id_after_a_pause_and_after_the_end(shop):
    sale = shop.sale(stock=5, begins_in=-7200)
    order = sale.buy(1)

    sale.pause().ok()
    assert (sale.buy(1).id, sale.buy(2).code) == (order.id, "paused")
    sale.resume().ok()
    shop.admin.patch(f"/admin/sales/{sale.id}", {"endTime": shop.voucher(ends_in=-60)["endTime"]}).ok()
    assert (sale.buy(1).id, sale.buy(2).code) == (order.id, "ended")


def test_a_sale_inserted_by_sql_loads_and_sells(shop):
    sale = Sale(shop, 500)
    shop.sql("INSERT INTO tb_voucher (id, title, pay_value, actual_value, type) VALUES (500, 'SQL', 1, 2, 1)")
    shop.sql(
        "INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time)"
        " VALUES (500, 1, NOW() - INTERVAL 1 HOUR, NOW() + INTERVAL 1 HOUR)"
    )
    crowd = sale.crowd([1, 2, 3]).wait()

    assert (crowd.codes["won"], crowd.codes["sold_out"]) == (1, 2)
    sale.wait_for_rows(1)
    assert sale.live_orders() == crowd.wins
    assert sale.audit().balanced


def test_redis_may_forget_the_scripts_at_any_time(shop):
    sale = shop.sale(stock=600)
    before = shop.redis.info("errorstats").get("errorstat_NOSCRIPT", {"count": 0})["count"]
    crowd = sale.crowd(range(1, 801), rate=1000, retry=())
    eventually(lambda: shop.redis.script_flush() and len(crowd.answers) == 800, timeout=60)

    assert shop.redis.info("errorstats")["errorstat_NOSCRIPT"]["count"] > before
    assert crowd.wait().codes == {"won": 600, "sold_out": 200}
    sale.wait_for_rows(600)
    assert sale.live_orders() == crowd.wins


def test_an_order_id_survives_javascript(shop):
    order = shop.sale().buy(1).stored()
    script = "console.log(JSON.parse(process.argv[1]).orderId)"
    parsed = subprocess.check_output([program("node"), "-e", script, order.text], text=True).strip()
    shown = shop.buyer(1).get(f"/voucher-order/{parsed}")

    assert int(parsed) > 2**53
    assert shown.ok()["orderId"] == order.id
    assert not re.search(r"[:\[,]\d{16}", shown.text + order.get().text)


@pytest.mark.parametrize("voucher_id", ["abc", "-1", "1.5", "9223372036854775808", "%31"])
def test_a_malformed_voucher_id_is_named(shop, voucher_id):
    reply = shop.buyer(1).post(f"/voucher-order/seckill/{voucher_id}")
    assert (reply.status, reply.json["field"]) == (400, "voucherId")


@pytest.mark.parametrize("second_id", [0, 1], ids=["the same id", "another id"])
def test_two_messages_for_one_buyer_make_one_live_row(shop, second_id):
    sale, later = shop.sale(stock=10), shop.sale()
    other_writer = shop.serve("writer")
    first_id = 1000 * sale.id
    with shop.channel() as channel:
        for order_id in (first_id, first_id + second_id):
            channel.basic_publish("", shop.queue, message(sale, (order_id, 1)))
    sale.wait_for_rows(1)
    assert other_writer.stop() == 0
    later.buy(1).stored()  # With one writer left, the queue is empty up to this order.

    assert [row["user_id"] for row in sale.rows()] == [1]
    assert sale.mysql_stock == 9
    rejected = shop.admin.get(f"/admin/orders?voucherId={sale.id}&state=rejected").ok()
    assert len(rejected) == second_id


@pytest.mark.sanitized
def test_an_unreadable_message_is_parked_and_blocks_nothing(shop):
    sale = shop.sale()
    shop.publish("not json")
    order = sale.buy(1).stored()

    eventually(lambda: shop.queue_depth("seckill.parked") == 1)
    assert "not json" in shop.run("parked", "list").ok().stdout
    assert sale.live_orders() == {1: order.id}
