"""SIGTERM: the load balancer is told first, and no buyer goes without an answer."""

import signal

import pytest

from harness import eventually
from harness.nginx import ReverseProxy
from harness.wire import Wire, outcome, purchase, request, wires


def refuses_connections(server):
    try:
        Wire(server.port).close()
    except ConnectionError:
        return True
    return False


def sum_of_replies(server):
    return sum(count for name, count in server.metrics().items() if name.startswith("seckill_replies_total"))


def test_readiness_fails_while_the_port_still_sells(idle_shop):
    server = idle_shop.serve(http={"drain": "2m"})
    sale = idle_shop.sale()
    server.signal(signal.SIGTERM)
    eventually(lambda: server.http.get("/readyz").status == 503)

    assert server.answers("/healthz")
    assert sale.buy(1).stored().success
    eventually(lambda: server.http.get("/healthz").headers["Connection"] == "close")
    server.signal(signal.SIGTERM)
    assert server.wait() == -signal.SIGTERM  # The second one does not wait.


@pytest.mark.sanitized
def test_every_accepted_request_is_answered(idle_shop):
    server = idle_shop.serve(redis={"timeout": "1m"})
    sale = idle_shop.sale(stock=30)
    idle_shop.login(range(1, 42))

    with wires(server.port, 42) as (idle, halfway, *buying):
        assert idle.ask(request("GET", "/healthz")).success
        with idle_shop.redis_server.frozen():
            for buyer, wire in enumerate(buying, 1):
                wire.send(purchase(sale, buyer))
            eventually(lambda: server.metrics()['seckill_backlog{hop="waiting"}'] == 40)
            halfway.send(purchase(sale, 41)[:20])
            server.signal(signal.SIGTERM)
            eventually(lambda: refuses_connections(server))
            assert idle.rest() == b""
            halfway.send(purchase(sale, 41)[20:])
        replies = dict(enumerate((wire.reply() for wire in [*buying, halfway]), 1))
    assert server.wait() == 0

    assert sorted(map(outcome, replies.values())) == ["sold_out"] * 11 + ["won"] * 30
    server.start()
    sale.wait_for_rows(30)
    assert sale.live_orders() == {
        buyer: each.json["orderId"] for buyer, each in replies.items() if each.success
    }


def test_a_purchase_that_waits_long_for_its_permit_is_answered_too(idle_shop):
    server = idle_shop.serve(limit={"rate": 0.02, "wait": "1m"})
    sale = idle_shop.sale()
    idle_shop.login([2])
    assert sale.buy(1).success

    with Wire(server.port) as wire:
        wire.send(purchase(sale, 2))
        eventually(lambda: server.metrics()['seckill_backlog{hop="waiting"}'] == 1)
        server.signal(signal.SIGTERM)
        assert outcome(wire.reply()) == "busy"
    assert server.wait(timeout=20) == 0
    assert sale.redis_stock == 9


def test_a_restart_refills_nothing_and_sells_as_soon_as_the_port_is_open(shop):
    server, sale = shop.server, shop.sale(stock=2)
    order = sale.buy(1)
    assert server.stop() == 0
    server.start(wait=False).wait_until(lambda: not refuses_connections(server))

    assert (outcome(sale.buy(2)), outcome(sale.buy(3)), sale.buy(1).id) == ("won", "sold_out", order.id)


@pytest.mark.slow
@pytest.mark.parametrize("rounds", [1, pytest.param(10, marks=pytest.mark.long)])
def test_two_gateways_behind_nginx_restart_in_turn_without_a_failed_request(idle_shop, tmp_path, rounds):
    idle_shop.configure(http={"drain": "1s"}, redis={"timeout": "30s"})
    servers = [idle_shop.serve(wait=False), idle_shop.serve()]
    servers[0].start()
    nginx = idle_shop.own(ReverseProxy(tmp_path / "nginx", [server.port for server in servers])).start()
    sale = idle_shop.sale(stock=20_000)
    crowd = sale.crowd([*range(1, 20_001)] * 10, via=[nginx], connections=32, rate=1000, retry=())

    for server in servers * rounds:
        server.wait_until(lambda server=server: sum_of_replies(server) >= 50)
        assert server.stop() == 0
        server.start()
    servers[-1].wait_until(lambda: sum_of_replies(servers[-1]) >= 50)
    crowd.stop()

    assert set(crowd.codes) <= {"won", "duplicate"}, nginx.log[-2000:]
    sale.wait_for_rows(len(crowd.wins))
    assert sale.live_orders() == crowd.wins
    assert sale.audit().balanced
