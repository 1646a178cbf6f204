"""The rate limits. A test that counts permits allows for those that are made while it runs."""

import collections
import contextlib
import time

import pytest

from harness import eventually
from harness.serving import serving_shop
from harness.wire import Wire, at_once, outcome, purchase, request

RARELY = 0.001  # One permit, and the next long after the test.
BUYERS = range(1, 201)


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        shop.login(BUYERS)
        yield shop


@pytest.fixture
def gateway(shop):
    """Starts a gateway with limits of its own."""
    with contextlib.ExitStack() as stack:
        yield lambda **sections: stack.enter_context(contextlib.closing(shop.serve("gateway", **sections)))


def ask(server, sale, buyer, forwarded_for=None, source=None):
    headers = [f"X-Forwarded-For: {forwarded_for}"] if forwarded_for else []
    with Wire(server.port, source) as wire:
        return outcome(wire.ask(purchase(sale, buyer, *headers)))


def test_ten_a_second_admits_21_of_100_as_guava_does(shop, gateway):
    """Ten saved permits, one on credit, and ten that are made within the wait."""
    server = gateway(limit={"rate": 10, "wait": "1s"})

    def burst():
        sale = shop.sale(stock=100)
        time.sleep(1.2)  # The limiter saves permits only while it is idle.
        began = time.monotonic()
        replies = at_once(server, [purchase(sale, buyer) for buyer in range(1, 101)])
        codes = collections.Counter(map(outcome, replies))

        assert time.monotonic() - began >= 1
        assert {reply.headers["Retry-After"] for reply in replies if not reply.success} == {"1"}
        assert sale.redis_stock == 100 - codes["won"]
        return codes

    # A machine that stalls for 100 ms within a burst rightly admits more, but nothing admits fewer.
    bursts = []
    while len(bursts) < 5 and {"won": 21, "busy": 79} not in bursts:
        bursts.append(burst())
    assert min(codes["won"] for codes in bursts) == 21, bursts


@pytest.mark.sanitized
def test_a_purchase_waits_for_its_permit_without_holding_up_the_thread(shop, gateway):
    server = gateway(limit={"rate": 0.02, "wait": "1m"}, http={"threads": 1})
    sale = shop.sale()
    assert ask(server, sale, 1) == "won"

    with Wire(server.port) as waiting:
        waiting.send(purchase(sale, 2))
        eventually(lambda: server.metrics()['seckill_backlog{hop="waiting"}'] == 1)
        assert ask(server, sale, 3) == "busy"
        assert shop.buyer(3, server).get("/user/me").success
        assert not waiting.has_news
        server.kill()
    assert sale.redis_stock == 9


@pytest.mark.sanitized
def test_each_buyer_has_a_rate(shop, gateway):
    server = gateway(limit={"buyer_rate": RARELY})
    sale, other = shop.sale(), shop.sale()
    second_login = shop.admin.post("/admin/sessions", {"id": 1}).ok()

    assert [ask(server, sale, buyer) for buyer in (1, 1, 1, 2)] == ["won", "busy", "busy", "won"]
    with Wire(server.port) as wire:
        data = request("POST", f"/voucher-order/seckill/{other.id}", f"Authorization: {second_login}")
        assert wire.ask(data).code == "busy"
    assert other.redis_stock == 10


def test_a_limited_buyer_is_served_again_later(shop, gateway):
    server = gateway(limit={"buyer_rate": 3})
    sale = shop.sale(stock=0)
    began = time.monotonic()
    codes = collections.Counter(map(outcome, at_once(server, [purchase(sale, 1)] * 50)))

    assert 3 <= codes["sold_out"] <= 3 + 3 * (time.monotonic() - began)
    assert codes["busy"] == 50 - codes["sold_out"]
    eventually(lambda: ask(server, sale, 1) == "sold_out")


@pytest.mark.sanitized
def test_each_address_has_a_rate_and_only_a_trusted_proxy_may_name_it(shop, gateway):
    server = gateway(limit={"address_rate": RARELY}, http={"trusted_proxies": ["127.0.1.0/24", "10.0.0.1"]})
    sale = shop.sale(stock=0)
    story = [
        ("127.0.0.2", None, True),
        ("127.0.0.2", None, False),
        ("127.0.0.2", "203.0.113.1", False),  # Not a proxy.
        ("127.0.0.3", None, True),
        ("127.0.1.1", "203.0.113.1", True),
        ("127.0.1.2", "203.0.113.1", False),
        ("127.0.1.1", "203.0.113.1:4711", False),
        ("127.0.1.1", "::ffff:203.0.113.1", False),
        ("127.0.1.1", "203.0.113.9, 203.0.113.1", False),  # The client wrote the first.
        ("127.0.1.1", "203.0.113.9\r\nX-Forwarded-For: 203.0.113.1", False),
        ("127.0.1.1", "203.0.113.1, 10.0.0.1", False),  # Two proxies.
        ("127.0.1.1", "203.0.113.2, 10.0.0.1", True),
        ("127.0.1.1", "2001:db8:0:1::1", True),
        ("127.0.1.1", "[2001:db8:0:1::2]:4711", False),  # One household has the whole /64.
        ("127.0.1.1", "2001:db8:0:2::1", True),
        ("127.0.1.1", "unknown", True),  # Counts as the proxy itself.
        ("127.0.1.1", None, False),
    ]
    for source, forwarded_for, admitted in story:
        expected = "sold_out" if admitted else "busy"
        assert ask(server, sale, 1, forwarded_for, source) == expected, (source, forwarded_for)


def test_nobody_uses_up_a_later_limit_by_failing_an_earlier_one(shop, gateway):
    """Address, session, buyer, process. The process has one permit now and one more within the wait."""
    limits = {"address_rate": RARELY, "buyer_rate": RARELY, "rate": 0.025, "wait": "1m"}
    server = gateway(limit=limits)
    sale, stranger = shop.sale(), 999

    assert ask(server, sale, stranger, source="127.0.0.2") == "http_401"
    assert ask(server, sale, stranger, source="127.0.0.2") == "busy"
    assert ask(server, sale, 1, source="127.0.0.2") == "busy"
    assert ask(server, sale, 1, source="127.0.0.3") == "won"
    assert ask(server, sale, 1, source="127.0.0.4") == "busy"
    with Wire(server.port, "127.0.0.5") as waiting:
        waiting.send(purchase(sale, 2))
        eventually(lambda: server.metrics()['seckill_backlog{hop="waiting"}'] == 1)
        assert ask(server, sale, 3, source="127.0.0.6") == "busy"
        assert not waiting.has_news
        server.kill()


def test_the_rate_of_a_sale_is_shared_by_all_gateways(shop, gateway):
    servers = [gateway(limit={"sale_rate": 20}) for _ in range(2)]
    sale, other = shop.sale(stock=200), shop.sale(stock=200)
    began = time.monotonic()
    crowd = sale.crowd(BUYERS, via=servers, connections=8)
    wins = crowd.wait_for("won", 50)
    assert ask(servers[0], other, 1) == "won"
    crowd.stop()

    assert len(crowd.wins) <= 20 + 20 * (time.monotonic() - began)
    assert {answer.port for answer in crowd.answers} == {server.port for server in servers}
    assert set(crowd.codes) == {"won", "busy"}
    assert ask(servers[1], sale, wins[0].buyer) == "duplicate"
    assert sale.redis_stock == 200 - len(crowd.wins)
