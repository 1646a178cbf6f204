"""A long poll answers once its order or entry has another state, whichever server made the change."""

import contextlib
import time

import pytest

from harness import eventually
from harness.line import DrawSale, LineSale
from harness.serving import serving_shop
from harness.wire import Wire, outcome, purchase, request


@pytest.fixture(scope="module")
def pair(tmp_path_factory, mariadb, rabbitmq):
    """Changes go through the first gateway, and polls through the second."""
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        shop.serve("gateway", http={"threads": 1})
        yield shop


def open_polls(shop):
    return shop.servers[-1].metrics()["seckill_long_polls"]


def poll(shop, buyer, path, state):
    """It waits for longer than any test, so an answer has a cause."""
    target = f"/voucher-order/{path}?wait=55&state={state}"
    return request("GET", target, f"Authorization: {shop.token(buyer)}")


@contextlib.contextmanager
def parked(shop, *polls):
    eventually(lambda: open_polls(shop) == 0)
    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(Wire(shop.servers[-1].port)) for _ in polls]
        for wire, each in zip(connections, polls, strict=True):
            wire.socket.settimeout(30)
            wire.send(poll(shop, *each))
        eventually(lambda: open_polls(shop) == len(polls))
        yield connections


@pytest.mark.sanitized
def test_a_payment_on_another_server_wakes_the_polls_of_its_order_and_no_other(pair):
    sale = pair.sale()
    order, other = sale.stored_order(1), sale.stored_order(2)
    polls = [(1, order.id, "unpaid"), (1, f"seckill/{sale.id}", "unpaid"), (2, other.id, "unpaid")]

    with parked(pair, *polls) as (by_id, by_sale, of_other):
        order.pay().ok()

        plain = pair.buyer(1).get(f"/voucher-order/{order.id}")
        assert (plain.state, by_id.reply().body, by_sale.reply().body) == ("paid", plain.body, plain.body)
        assert (open_polls(pair), of_other.has_news) == (1, False)


def test_no_change_is_missed_that_comes_just_as_the_poll_does(pair):
    sale = pair.sale(30)
    for buyer, order in [(buyer, sale.stored_order(buyer)) for buyer in range(1, 13)]:
        with Wire(pair.servers[-1].port) as wire:
            wire.socket.settimeout(30)
            wire.send(poll(pair, buyer, order.id, "unpaid"))
            order.cancel().ok()
            assert wire.reply().state == "cancelled"


@pytest.mark.sanitized
def test_an_entry_is_followed_through_the_draw_and_the_line_to_its_win(pair):
    draw = DrawSale(pair, 0).join(1)
    entry = f"seckill/{draw.id}/entry"

    with parked(pair, (1, entry, "entered")) as (wire,):
        draw.close()
        assert wire.reply().state == "waiting"
    with parked(pair, (1, entry, "waiting")) as (wire,):
        draw.restock(1).ok()
        assert wire.reply().state == "won"


def test_an_entry_that_leaves_or_loses_wakes_its_poll(pair):
    line = LineSale(pair, 0).join(1, 2)
    entry = f"seckill/{line.id}/entry"

    with parked(pair, (1, entry, "waiting"), (2, entry, "waiting")) as (leaving, losing):
        line.leave(1).ok()
        assert leaving.reply().state == "left"
        line.call_off().ok()
        assert losing.reply().state == "lost"


def test_without_a_change_it_answers_after_its_time_and_otherwise_at_once(pair):
    sale = pair.sale()
    order, buyer, began = sale.stored_order(1), pair.buyer(1), time.monotonic()

    reply = buyer.get(f"/voucher-order/{order.id}?wait=1&state=unpaid")

    assert time.monotonic() - began >= 1
    assert reply.body == buyer.get(f"/voucher-order/{order.id}").body
    for query in ("wait=55&state=queued", "wait=0&state=unpaid", "wait=", "await=1"):
        assert buyer.get(f"/voucher-order/{order.id}?{query}", timeout=30).ok() == reply.data
    assert (
        pair.buyer(2).get(f"/voucher-order/{order.id}?wait=55&state=unpaid", timeout=30).code
        == "no_such_order"
    )
    assert (
        buyer.get(f"/voucher-order/seckill/{sale.id}/entry?wait=55&state=won", timeout=30).code == "no_entry"
    )
    assert pair.http.get(f"/voucher-order/seckill/{sale.id}/entry?wait=55&state=won").status == 401


@pytest.mark.parametrize(
    ("target", "field"),
    [
        ("5?wait=56&state=paid", "wait"),
        ("5?wait=-1&state=paid", "wait"),
        ("5?wait=soon&state=paid", "wait"),
        ("5?wait=5", "state"),
        ("5?wait=5&state=waiting", "state"),
        ("seckill/5/entry?wait=5&state=paid", "state"),
    ],
)
def test_a_wrong_wait_or_state_is_named(pair, target, field):
    reply = pair.buyer(1).get(f"/voucher-order/{target}")
    assert (reply.status, reply.json["field"]) == (400, field)


def test_a_login_that_has_ended_meanwhile_is_shown_nothing(pair):
    order = pair.sale().stored_order(901)

    with parked(pair, (901, order.id, "unpaid")) as (wire,):
        pair.redis.delete(f"login:token:{pair.token(901)}")
        order.pay().ok()
        assert wire.reply().status == 401


@pytest.mark.sanitized
def test_one_buyer_has_at_most_16_and_one_who_hangs_up_frees_theirs(pair):
    order = pair.sale().stored_order(1)

    with parked(pair, *16 * [(1, order.id, "unpaid")]), Wire(pair.servers[-1].port) as one_more:
        refusal = one_more.ask(poll(pair, 1, order.id, "unpaid"))
        assert (refusal.code, refusal.headers["Retry-After"]) == ("busy", "1")
    eventually(lambda: open_polls(pair) == 0)


@pytest.mark.sanitized
def test_they_leave_connections_for_purchases_and_a_stop_answers_them(shop):
    sale = shop.sale()
    orders = {buyer: sale.stored_order(buyer) for buyer in range(1, 4)}
    server = shop.serve("gateway", http={"threads": 1, "max_connections": 12})
    polls = [(buyer, order.id, "unpaid") for buyer, order in orders.items()] * 4
    shop.login([4])

    with parked(shop, *polls[:9]) as connections, Wire(server.port) as late:
        assert late.ask(poll(shop, *polls[9])).code == "busy"
        eventually(lambda: outcome(late.ask(purchase(sale, 4))) == "won")

        assert server.stop() == 0

        replies = [wire.reply() for wire in connections]
    assert {(reply.state, reply.headers["Connection"]) for reply in replies} == {("unpaid", "close")}
