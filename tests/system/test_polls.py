"""Buyers' polls go to the stores in batches. Each still gets its own answer, and never an old one."""

from datetime import timedelta

import pytest

from harness import eventually
from harness.planting import order_id
from harness.rules import new_campaign, win
from harness.wire import at_once, outcome, purchase, request, wires

pytestmark = pytest.mark.settings(http={"threads": 1})


def poll(shop, buyer, path):
    return request("GET", f"/voucher-order/{path}", f"Authorization: {shop.token(buyer)}")


def batches(server, hop):
    return server.metrics()[f'seckill_batch_size_count{{hop="{hop}"}}']


def shown(view):
    return view["orderId"], view["state"], view["quantity"], view["payValue"], view.get("sku")


@pytest.mark.sanitized
def test_in_one_batch_each_buyer_is_shown_their_own_orders(idle_shop):
    shop = idle_shop
    server = shop.serve("gateway,keeper", keeper={"overdue": "5m"})
    storing = shop.serve("relay,writer")
    plain = shop.sale(stock=100)
    sized = shop.sale(stock=100, campaign=new_campaign(), maxQuantity=3, sku="shoe-42", payValue=500)
    expected = {}
    for buyer in range(1, 11):
        order = plain.buy(buyer).stored()
        state = [order.pay, order.cancel, order.get][buyer % 3]().state
        expected[buyer] = [(order.id, state, 1, 8000, None)]
    storing.stop()
    for buyer in range(6, 16):
        quantity = 1 + buyer % 3
        expected.setdefault(buyer, []).append(
            (win(sized, buyer, quantity).id, "queued", quantity, 500 * quantity, "shoe-42")
        )
    shop.login([99])

    asked = [(buyer, view) for buyer, views in expected.items() for view in views] * 2
    before = batches(server, "poll")
    by_id = at_once(server, [poll(shop, buyer, view[0]) for buyer, view in asked])
    by_sale = at_once(
        server, [poll(shop, buyer, f"seckill/{(sized if view[4] else plain).id}") for buyer, view in asked]
    )
    lists = at_once(server, [poll(shop, buyer, "of/me") for buyer in [*expected, *expected, 99]])

    assert batches(server, "poll") - before < 10
    assert [shown(reply.ok()) for reply in by_id] == [view for _, view in asked]
    assert [shown(reply.ok()) for reply in by_sale] == [view for _, view in asked]
    newest_first = [sorted(views, reverse=True) for views in expected.values()]
    assert [[shown(view) for view in reply.ok()] for reply in lists] == [*newest_first, *newest_first, []]
    of_others = [expected[1][0][0], expected[15][0][0], f"seckill/{plain.id}", "seckill/987654"]
    replies = at_once(server, [poll(shop, 99, path) for path in of_others])
    assert [reply.code for reply in replies] == ["no_such_order"] * 4


@pytest.mark.parametrize("held", ["cancelled", "unstored", "another buyer's"])
def test_a_poll_by_sale_shows_the_live_order_though_redis_names_another(idle_shop, held):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale()
    cancelled = sale.buy(1).stored()
    cancelled.cancel().ok()
    live, of_another = sale.buy(1).stored(), sale.buy(2).stored()

    # As after a failover to a replica that lags.
    named = {"cancelled": cancelled.id, "unstored": order_id(1), "another buyer's": of_another.id}[held]
    shop.redis.hset(sale.key("ids"), 1, named)

    assert shop.buyer(1).get(f"/voucher-order/seckill/{sale.id}").ok()["orderId"] == live.id


def test_a_buyer_with_thousands_of_orders_is_paged_and_spoils_no_batch(idle_shop):
    shop = idle_shop
    server = shop.serve("gateway")
    sale = shop.sale()
    shop.sql(
        "INSERT INTO tb_voucher_order (id, user_id, voucher_id, status) VALUES "
        + ",".join(f"({number}, 2, {sale.id}, 4)" for number in range(1, 2501))
        + f", (3001, 1, {sale.id}, 4), (3003, 3, {sale.id}, 4)"
    )
    shop.login([1, 3])
    queued = sale.buy(2).id

    paths = [(1, "of/me"), (2, "of/me?limit=3"), (2, "of/me?limit=2&after=100"), (3, "of/me")]
    pages = at_once(server, [poll(shop, buyer, path) for buyer, path in paths])
    assert [[view["orderId"] for view in page.ok()] for page in pages] == [
        ["3001"],
        [queued, "2500", "2499"],
        ["99", "98"],
        ["3003"],
    ]
    assert shop.buyer(2).get(f"/voucher-order/seckill/{sale.id}").ok()["orderId"] == queued


def test_while_mysql_is_away_a_paid_order_is_not_shown_as_queued(idle_shop):
    shop = idle_shop
    link = shop.proxy("mysql")
    shop.serve()
    sale = shop.sale()
    paid = sale.buy(1).stored()
    paid.pay().ok()

    link.cut(refuse=True)
    fresh = sale.buy(2)
    for path in (paid.id, f"seckill/{sale.id}", "of/me"):
        reply = shop.buyer(1).get(f"/voucher-order/{path}")
        assert (reply.code, reply.headers["Retry-After"]) == ("busy", "1")
    for path in (fresh.id, f"seckill/{sale.id}"):
        assert shop.buyer(2).get(f"/voucher-order/{path}").state == "queued"


def test_a_win_is_found_by_its_id_though_the_list_of_active_sales_is_lost(idle_shop):
    idle_shop.serve("gateway")
    order = idle_shop.sale().buy(1)
    assert idle_shop.redis.delete("seckill:active_sales") == 1
    assert idle_shop.buyer(1).get(f"/voucher-order/{order.id}").state == "queued"

    idle_shop.redis.set("seckill:active_sales", "not a hash")
    other = idle_shop.sale().buy(1)
    listed = idle_shop.buyer(1).get("/voucher-order/of/me").ok()
    assert [view["orderId"] for view in listed] == [other.id, order.id]


def test_polls_are_shed_while_there_is_still_room_for_purchases_and_cancellations(idle_shop):
    shop = idle_shop
    server = shop.serve(limit={"waiting": 20}, redis={"timeout": "2m"})
    sale = shop.sale(stock=100)
    order = sale.buy(1).stored()
    shop.login(range(1, 11))
    shop.buyer(1).get("/user/me").ok()  # Opens the connections that will hang.

    with wires(server.port, 10) as pollers, wires(server.port, 9) as buyers, wires(server.port, 2) as others:
        late, canceller = others
        with shop.redis_server.frozen():
            for wire in pollers:
                wire.send(poll(shop, 1, order.id))
            eventually(lambda: server.metrics()['seckill_backlog{hop="waiting"}'] == 10)
            for path in (order.id, "of/me", f"seckill/{sale.id}", f"seckill/{sale.id}/entry"):
                reply = late.ask(poll(shop, 1, path))
                assert (reply.code, reply.headers["Retry-After"]) == ("busy", "1")
            for buyer, wire in enumerate(buyers, 2):
                wire.send(purchase(sale, buyer))
            canceller.send(
                request("POST", f"/voucher-order/{order.id}/cancel", f"Authorization: {shop.token(1)}")
            )
            eventually(lambda: server.metrics()['seckill_backlog{hop="waiting"}'] == 20)

        assert [outcome(wire.reply()) for wire in buyers] == ["won"] * 9
        assert canceller.reply().state == "cancelled"
    assert server.metrics()["seckill_polls_shed_total"] >= 4


@pytest.mark.parametrize(("pay_within", "seconds_between_ends"), [(None, 1), (3600, 0)])
def test_of_two_ended_orders_from_one_second_the_later_is_shown(
    shared_shop, pay_within, seconds_between_ends
):
    """Each gateway has its own block of ids, so within a second the earlier order may have the higher."""
    shop = shared_shop
    sale = shop.sale(pay_within=pay_within)
    earlier = sale.stored_order(1)
    earlier.cancel().ok()
    later = sale.stored_order(1)
    later.cancel().ok()
    assert int(earlier.id) < int(later.id)
    second = shop.scalar("SELECT NOW()")
    plant = "UPDATE tb_voucher_order SET id = %s, create_time = %s, end_time = %s WHERE id = %s"
    shop.sql(plant, int(later.id) + 10**6, second, second, int(earlier.id))
    shop.sql(plant, int(later.id), second, second + timedelta(seconds=seconds_between_ends), int(later.id))

    reply = shop.http.get(f"/voucher-order/seckill/{sale.id}", headers={"Authorization": shop.token(1)})

    assert reply.ok()["orderId"] == later.id
