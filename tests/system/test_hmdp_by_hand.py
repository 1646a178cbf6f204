"""What hmdp's operators do by hand, having no other way. hmdp's own steps are repeated here without a JVM."""

import re
import shlex

import pytest
from pika.exceptions import ChannelClosedByBroker

from harness import eventually
from harness.hmdp_steps import buy_at_hmdp, insert_order, let_the_keeper_search, win_at_hmdp
from harness.planting import WITHOUT_KEEPER, at_once, make_due, settled, transaction

pytestmark = pytest.mark.settings(shop={"shared": True}, keeper={"overdue": "300ms"})


def set_mysql_stock(sale, stock):
    sale.shop.sql("UPDATE tb_seckill_voucher SET stock = %s WHERE voucher_id = %s", stock, sale.id)


def set_redis_stock(sale, stock):
    sale.shop.redis.set(sale.key("stock"), stock)


def kinds(sale):
    return [kind for kind, _, _ in sale.audit().differences]


@pytest.mark.parametrize("finder", [pytest.param("keeper", marks=pytest.mark.sanitized), "audit", "repair"])
def test_a_restock_by_hand_on_both_sides_is_adopted(idle_shop, finder):
    shop = idle_shop
    server = shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=10)
    buy_at_hmdp(sale, range(1, 11))
    set_mysql_stock(sale, 10)
    set_redis_stock(sale, 10)
    buy_at_hmdp(sale, range(11, 17))

    if finder == "keeper":
        shop.serve("keeper").wait_for_log("hand_edit_adopted", timeout=10)
    elif finder == "audit":
        assert kinds(sale) == []
    else:
        sale.repair().ok()
        assert (sale.redis_stock, sale.mysql_stock) == (4, 4)
        server.wait_for_log("hand_edit_adopted")

    audit = settled(sale)
    assert (audit["total"], audit["stored"], sale.redis_stock, sale.mysql_stock) == (20, 16, 4, 4)
    assert sale.buy(1).code == "duplicate"
    assert len(sale.crowd(range(21, 31)).wait().wins) == 4
    assert settled(sale)["stored"] == 20


@pytest.mark.parametrize(
    ("in_mysql", "in_redis"), [(37, None), (37, 25), (None, 25)], ids=["mysql", "both differ", "redis"]
)
def test_an_edit_on_which_the_stores_disagree_is_shown_with_a_command_that_works(shop, in_mysql, in_redis):
    sale = shop.sale(stock=10)
    buy_at_hmdp(sale, range(1, 4))
    shop.server.stop()
    shop.serve(WITHOUT_KEEPER)
    if in_mysql:
        set_mysql_stock(sale, in_mysql)
    if in_redis:
        set_redis_stock(sale, in_redis)

    (difference,) = sale.audit().json["differences"]

    assert difference["kind"] == "hand_edit"
    assert {str(in_mysql or 7), str(in_redis or 7)} <= set(re.findall(r"\d+", difference["detail"]))
    advice = re.search(r"seckill (sale repair \d+ --stock) \w+", shop.run("audit", sale.id).stdout)
    shop.run(*shlex.split(advice[1]), 5).ok()
    assert (sale.redis_stock, sale.mysql_stock, settled(sale)["total"]) == (5, 5, 8)
    sale.buy(4).stored()


@pytest.mark.parametrize("shared", [True, False], ids=["beside hmdp", "alone"])
def test_a_repair_never_writes_a_negative_stock(idle_shop, shared):
    shop = idle_shop
    shop.configure(shop={"shared": shared})
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=2)
    with transaction(shop, "DO 0") as cursor:
        for buyer in range(1, 6):
            insert_order(cursor, sale, buyer)
    assert not sale.audit().balanced

    repair = shop.run("sale", "repair", sale.id)

    assert (sale.redis_stock, sale.mysql_stock) == (0, 0)
    repair.ok()
    assert settled(sale)["total"] == 5
    assert sale.buy(6).code == "sold_out"


@pytest.mark.slow
@pytest.mark.sanitized
def test_a_sale_closed_by_hand_stays_closed(shop):
    sale = shop.sale(stock=10, pay_within=600)
    cancelled, expired = sale.buy(1).stored(), sale.buy(2).stored()
    buy_at_hmdp(sale, [3])

    def assert_closed():
        eventually(lambda: sale.buy(9).code != "busy")
        assert (sale.redis_stock, sale.buy(9).code) == (0, "sold_out")

    set_redis_stock(sale, 0)

    let_the_keeper_search(shop)
    assert_closed()
    assert kinds(sale) == ["closed_by_hand"]
    cancelled.cancel().ok()
    assert_closed()
    make_due(expired)
    expired.wait_for("expired")
    let_the_keeper_search(shop)
    assert_closed()
    shop.run("sale", "repair", sale.id)
    assert_closed()
    shop.redis.delete(sale.key("sale"))
    assert_closed()
    assert kinds(sale) == ["closed_by_hand"]

    set_redis_stock(sale, 9)

    sale.buy_when_available(9).stored()
    assert settled(sale)["stock"] == 8


@pytest.mark.slow
def test_once_hmdp_is_gone_a_closed_sale_is_paused_until_it_is_resumed(shop):
    sale = shop.sale(stock=10)
    sale.buy(1).stored()
    set_redis_stock(sale, 0)
    let_the_keeper_search(shop)
    assert kinds(sale) == ["closed_by_hand"]

    shop.server.stop()
    shop.configure(shop={"shared": False})
    shop.serve()

    eventually(lambda: sale.buy(2).code == "paused")
    assert settled(sale)["stock"] == 9
    sale.resume().ok()
    sale.buy(2).stored()


def test_a_cancellation_just_after_the_closing_does_not_reopen(idle_shop):
    shop = idle_shop
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(stock=10)
    order = sale.buy(1).stored()

    set_redis_stock(sale, 0)
    order.cancel().ok()

    assert sale.redis_stock == 0
    assert kinds(sale) == ["closed_by_hand"]


@pytest.mark.parametrize(
    "words", [["restock", "{}", "3"], ["repair", "{}", "--stock", "3"]], ids=lambda w: w[0]
)
def test_a_person_reopens_a_closed_sale_with_the_units_that_they_name(shop, words):
    sale = shop.sale(stock=10)
    buy_at_hmdp(sale, [1])
    set_redis_stock(sale, 0)
    let_the_keeper_search(shop)
    assert sale.redis_stock == 0

    shop.run("sale", *(word.format(sale.id) for word in words)).ok()

    assert sale.redis_stock == 3
    sale.buy(2).stored()
    assert settled(sale)["stock"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("way", ["command", pytest.param("route", marks=pytest.mark.sanitized)])
def test_wins_that_hmdp_lost_are_settled_by_the_operator(shop, way):
    sale = shop.sale(stock=4)
    buy_at_hmdp(sale, [1])
    ours = sale.buy(2).stored()
    for buyer in (7, 8):
        win_at_hmdp(sale, buyer)
    let_the_keeper_search(shop)
    assert (sale.buy(3).code, sale.audit().json["queued"]) == ("sold_out", 2)
    eventually(lambda: shop.server.metrics()['seckill_backlog{hop="unstored"}'] == 2)

    def settle():
        if way == "command":
            return shop.run("sale", "settle", sale.id, "--json").ok().json
        return shop.admin.post(f"/admin/sales/{sale.id}/settle").ok()

    assert sorted(settle()["userIds"]) == [7, 8]

    assert settled(sale)["stock"] == 2
    assert settle()["userIds"] == []
    eventually(lambda: shop.server.metrics()['seckill_backlog{hop="unstored"}'] == 0)
    assert sale.buy(2).id == ours.id
    assert sale.buy(1).code == "duplicate"
    sale.buy(7).stored()
    assert settled(sale)["stock"] == 1


def test_a_settling_that_another_rebuild_overtakes_begins_again(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    sale, other = shop.sale(stock=2), shop.sale()
    win_at_hmdp(sale, 7)
    # While a message waits, a settling holds the sale closed for five seconds.
    other.buy(1).ok()
    eventually(shop.queue_depth, ignoring=(ChannelClosedByBroker,))

    def overtake():
        eventually(lambda: shop.redis.hexists(sale.key("sale"), "rebuild_token"))
        fields_added = shop.redis.hset(
            sale.key("sale"), mapping={"rebuild_token": "of one who died", "rebuild_alive_at": 1}
        )
        assert fields_added == 0, "the settling was over already"
        shop.serve("writer")

    settling, _ = at_once(lambda: shop.run("sale", "settle", sale.id, "--json"), overtake)

    assert settling.ok().json["userIds"] == [7]
    assert settled(sale)["stock"] == 2
