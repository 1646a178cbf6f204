"""Past its capacity a gateway says `busy`, and its memory stays where it was."""

import collections
import os
import resource
import time

import pytest

from harness import eventually
from harness.wire import outcome, purchase, request, wires

HEALTH = request("GET", "/healthz")


def refuse_all(wire, data, count):
    for _ in range(count // 500):
        assert wire.send(data * 500).reply(times=500).code == "busy"


def test_past_the_waiting_limit_the_answer_is_busy_while_redis_still_hangs(idle_shop, record_property):
    server = idle_shop.serve(limit={"waiting": 50}, http={"threads": 1}, redis={"timeout": "2m"})
    sale = idle_shop.sale(stock=100)
    idle_shop.login(range(1, 52))
    idle_shop.buyer(1).get("/user/me").ok()  # Opens the connections that will hang.

    with wires(server.port, 51) as (late, *early):
        with idle_shop.redis_server.frozen():
            for buyer, wire in enumerate(early, 1):
                wire.send(purchase(sale, buyer))
            eventually(lambda: server.metrics()['seckill_backlog{hop="waiting"}'] == 50)

            refuse_all(late, purchase(sale, 51), 2000)
            before = server.resident_megabytes
            refuse_all(late, purchase(sale, 51), 100_000)
            record_property("megabytes", (before, server.resident_megabytes))
            assert server.resident_megabytes < before + 1
            assert sale.get().code == idle_shop.buyer(51).get("/user/me").code == "busy"
            assert not any(wire.has_news for wire in early)

        assert [outcome(wire.reply()) for wire in early] == ["won"] * 50
        assert sale.redis_stock == 50
        assert late.ask(purchase(sale, 51)).success


def test_beside_many_purchases_pollers_get_no_more_than_their_share(idle_shop):
    """A poll counts as 80 µs, and gets an eighth of the time. A slow machine only gives it less."""
    server = idle_shop.serve(limit={"rate": 1, "wait": "1m"}, http={"threads": 1})
    sale = idle_shop.sale(stock=100)
    order = sale.stored_order(1)
    idle_shop.login(range(2, 52))
    poll = request("GET", f"/voucher-order/{order.id}", f"Authorization: {idle_shop.token(1)}")

    with wires(server.port, 50) as buyers, wires(server.port, 500) as pollers:
        for buyer, wire in enumerate(buyers, 2):
            wire.send(purchase(sale, buyer))
        eventually(lambda: server.metrics()['seckill_backlog{hop="waiting"}'] > 40)

        began = time.monotonic()
        for wire in pollers:
            wire.send(3 * poll)
        assert {wire.reply(times=3).state for wire in pollers} == {"unpaid"}
        assert time.monotonic() - began > 0.9 * 1500 * 80e-6 * 8


@pytest.mark.sanitized
def test_a_full_outbox_stops_new_wins_until_a_relay_empties_it(idle_shop):
    idle_shop.serve("gateway", limit={"backlog": 3})
    sale = idle_shop.sale(stock=10)

    assert [outcome(sale.buy(buyer)) for buyer in range(1, 6)] == ["won"] * 3 + ["busy"] * 2
    assert (sale.buy(1).code, sale.redis_stock) == ("duplicate", 7)
    idle_shop.serve("relay,writer")
    assert sale.buy_when_available(4).success
    assert len(sale.wait_for_rows(4)) == 4


@pytest.mark.slow
def test_a_hanging_mysql_holds_a_bounded_number_of_requests_and_no_purchase(shop):
    sale = shop.sale()
    shop.login([1])
    lookup = request("GET", "/voucher-order/of/me", f"Authorization: {shop.token(1)}")

    with wires(shop.server.port, 1200) as connections:
        with shop.mariadb.frozen():
            for wire in connections:
                wire.send(lookup)
            eventually(lambda: sum(wire.has_news for wire in connections) >= 150, timeout=8)
            assert sale.buy(2).success
        codes = collections.Counter(wire.reply().code for wire in connections)
    assert codes["busy"] >= 150
    assert set(codes) <= {None, "busy"}


@pytest.mark.sanitized
def test_past_the_connection_limit_the_longest_idle_one_makes_room(idle_shop):
    server = idle_shop.serve("gateway", http={"max_connections": 20, "threads": 1})
    with wires(server.port, 30) as connections:
        assert connections[-1].ask(HEALTH).success
        assert [wire.has_news for wire in connections] == [True] * 10 + [False] * 20


def test_a_connection_whose_request_has_arrived_does_not_pass_for_idle(idle_shop):
    server = idle_shop.serve("gateway", http={"max_connections": 20, "threads": 1})
    server.freeze()
    with wires(server.port, 30) as connections:
        for wire in connections:
            wire.send(HEALTH)
        server.thaw()
        assert [wire.reply().status for wire in connections] == [200] * 30


def test_idle_clients_cannot_use_up_the_file_descriptors(idle_shop):
    server = idle_shop.serve(prefix=["prlimit", "--nofile=512"])
    sale = idle_shop.sale(stock=100)

    with wires(server.port, 1000):
        # The first lookup, and every use of Redis after this, needs a new connection.
        idle_shop.redis.client_kill_filter(_type="normal")
        crowd = sale.crowd(range(1, 101)).wait()
        sale.wait_for_rows(100)
        eventually(lambda: idle_shop.buyer(1).get("/voucher-order/of/me").ok())
    assert sale.live_orders() == crowd.wins
    assert "accept_failed" not in server.log


def test_running_out_of_file_descriptors_is_survived(shop):
    sale, server = shop.sale(stock=100), shop.server
    sale.buy(1).stored()
    limits = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)
    in_use = len(os.listdir(f"/proc/{server.pid}/fd"))
    resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (in_use + 20, limits[1]))

    with wires(server.port, 300):
        server.wait_for_log("accept_failed")
        crowd = sale.crowd(range(1, 101), connections=4).wait()
    resource.prlimit(server.pid, resource.RLIMIT_NOFILE, limits)

    sale.wait_for_rows(100)
    assert sale.live_orders() == crowd.wins
    assert server.log.count("accept_failed") < 50


@pytest.mark.slow
def test_ten_thousand_buying_connections_need_less_than_200_megabytes(shop, record_property):
    buyers, sale = range(1, 10_001), shop.sale(stock=5000)
    shop.login(buyers)
    cookie = "Cookie: " + "x" * 600  # About what a browser sends.
    before = shop.server.resident_megabytes

    with wires(shop.server.port, len(buyers)) as connections:
        for buyer, wire in zip(buyers, connections, strict=True):
            wire.send(purchase(sale, buyer, cookie))
        codes = collections.Counter(outcome(wire.reply()) for wire in connections)
        assert shop.server.metrics()["seckill_http_connections"] > len(buyers)
        record_property("megabytes", (before, shop.server.resident_megabytes))
        assert shop.server.resident_megabytes < 200
    assert codes == {"won": 5000, "sold_out": 5000}


@pytest.mark.slow
@pytest.mark.parametrize("buyers", [10_000, pytest.param(100_000, marks=pytest.mark.long)])
def test_ten_times_the_buyers_cost_no_more_memory(idle_shop, record_property, buyers):
    gateway = idle_shop.serve("gateway", limit={"buyer_rate": 100})
    idle_shop.serve("relay,writer,keeper")
    megabytes = []
    for crowd in (buyers, 10 * buyers):
        idle_shop.run("drill", "--buyers", crowd, "--stock", crowd // 100, timeout=280).ok()
        megabytes.append(gateway.resident_megabytes)

    record_property("megabytes", megabytes)
    assert megabytes[1] < megabytes[0] + 2
