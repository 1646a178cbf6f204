"""The HTTP server, with clients that are unusual, wrong, slow or gone."""

import contextlib
import json
import socket
import struct
import time

import pytest

from harness import eventually
from harness.serving import serving_shop
from harness.wire import VARYING, Wire, outcome, purchase, request, wires

HEALTH = request("GET", "/healthz")
CHUNKED = "Transfer-Encoding: chunked"
KIB = 1024


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        yield shop


@pytest.fixture
def wire(shop):
    with Wire(shop.server.port) as wire:
        yield wire


def new_session(shop, *headers, body=b""):
    return request(
        "POST", "/admin/sessions", f"Authorization: Bearer {shop.admin_token}", *headers, body=body
    )


def chunks(*parts, trailer=""):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts) + f"0\r\n{trailer}\r\n".encode()


def with_headers_of(size):
    padding = size - len(request("GET", "/healthz", "Cookie: "))
    return request("GET", "/healthz", "Cookie: " + "x" * padding)


def open_connections(shop):
    return shop.server.metrics()["seckill_http_connections"] - 1


@pytest.mark.sanitized
class TestProtocol:
    def test_pipelined_requests_are_answered_in_order(self, shop, wire):
        sale = shop.sale(stock=2)
        shop.login([1, 2, 3])
        turn = [purchase(sale, 1), HEALTH, new_session(shop, body=b'{"id":1}'), request("GET", "/nowhere")]
        wire.send(b"".join([*turn, purchase(sale, 2), purchase(sale, 3), purchase(sale, 1), HEALTH * 500]))

        codes = [wire.reply().code for _ in range(507)]
        assert codes == [None, None, None, "not_found", None, "sold_out", "duplicate"] + [None] * 500

    def test_a_request_may_arrive_byte_by_byte(self, shop, wire):
        for byte in new_session(shop, CHUNKED) + chunks(b'{"id"', b":5}", trailer="X-Sum: 1\r\n"):
            wire.send(bytes([byte]))
            assert shop.server.answers("/healthz")  # Gives the server the time to read it.
        assert shop.redis.hget(f"login:token:{wire.reply().ok()}", "id") == "5"

    def test_a_trailer_is_not_a_header(self, shop, wire):
        trailer = f"Authorization: Bearer {shop.admin_token}\r\n"
        reply = wire.ask(request("POST", "/admin/sessions", CHUNKED) + chunks(b'{"id":1}', trailer=trailer))
        assert reply.status == 401
        assert wire.ask(HEALTH).success

    def test_a_token_does_not_outlast_its_request(self, shop, wire):
        assert wire.ask(new_session(shop, body=b'{"id":1}')).success
        assert wire.ask(request("POST", "/admin/sessions", body=b'{"id":1}')).status == 401

    @pytest.mark.parametrize(
        "headers",
        [
            ["Transfer-Encoding: gzip"],
            ["Transfer-Encoding: identity"],
            ["Transfer-Encoding: gzip, chunked"],
            ["Transfer-Encoding: chunked, gzip"],
            [CHUNKED, CHUNKED],
            [CHUNKED, "Content-Length: 5"],
            ["Content-Length: 5", CHUNKED],
            ["Content-Length: 5", "Content-Length: 6"],
            ["Content-Length: -1"],
            ["Content-Length: 5x"],
            ["Content-Length : 5"],
            ["Authorization: one", "Authorization: two"],
        ],
        ids=str,
    )
    def test_an_ambiguous_request_is_refused_and_nothing_after_it_is_read(self, wire, headers):
        reply = wire.ask(request("POST", "/voucher", *headers) + chunks() + HEALTH)
        assert (reply.status, reply.code, reply.headers["Connection"]) == (400, "bad_request", "close")
        assert wire.rest() == b""

    @pytest.mark.parametrize(
        "data",
        [b"hello\r\n\r\n", b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", request("POST", "/", CHUNKED) + b"zz\r\n"],
        ids=["text", "HTTP/2", "chunk"],
    )
    def test_what_is_not_http_is_refused(self, wire, data):
        assert wire.ask(data).status == 400

    def test_a_blank_line_after_a_body_is_skipped(self, shop, wire):
        wire.send(new_session(shop, body=b'{"id":1}') + b"\r\n" + HEALTH)
        assert [wire.reply().success, wire.reply().success] == [True, True]

    def test_a_purchase_may_have_a_body_and_a_query(self, shop, wire):
        shop.login([1])
        path = f"/voucher-order/seckill/{shop.sale().id}?t=1"
        assert wire.ask(request("POST", path, f"authorization:{shop.token(1)} ", body=b"{}")).success

    @pytest.mark.parametrize(("version", "headers"), [("1.0", []), ("1.1", ["Connection: close"])])
    def test_the_connection_closes_when_the_client_expects_it(self, wire, version, headers):
        assert wire.ask(request("GET", "/healthz", *headers, version=version)).success
        assert wire.rest() == b""

    def test_an_old_client_may_keep_its_connection(self, wire):
        for _ in range(2):
            reply = wire.ask(request("GET", "/healthz", "Connection: Keep-Alive", version="1.0"))
            assert (reply.success, reply.headers["Connection"]) == (True, "keep-alive")

    @pytest.mark.parametrize("path", ["/healthz", "/openapi.json", "/nowhere"])
    def test_head_is_get_without_the_body(self, wire, path):
        head = wire.send(request("HEAD", path)).reply(head_only=True)
        whole = wire.ask(request("GET", path))
        own = dict.fromkeys(VARYING)
        assert (head.status, head.headers | own) == (whole.status, whole.headers | own)

    def test_only_a_post_buys(self, shop, wire):
        sale = shop.sale(stock=1)
        shop.login([1])
        wire.send(purchase(sale, 1).replace(b"POST", b"HEAD")).reply(head_only=True)
        reply = wire.ask(purchase(sale, 1).replace(b"POST", b"PUT"))

        assert (reply.status, reply.headers["Allow"]) == (405, "POST, GET, HEAD")
        assert sale.redis_stock == 1

    def test_a_path_belongs_to_one_pattern(self, wire):
        reply = wire.ask(request("PUT", "/voucher-order/seckill/cancel"))
        assert (reply.status, reply.headers["Allow"]) == (405, "POST, GET, HEAD")

    def test_a_client_that_expects_100_continue_gets_it(self, shop, wire):
        assert wire.ask(new_session(shop, "Expect: 100-continue", "Content-Length: 8")).status == 100
        assert wire.ask(b'{"id":1}').success

    def test_a_client_that_has_closed_its_half_is_answered(self, shop, wire):
        shop.login([1])
        data = purchase(shop.sale(), 1)
        with shop.server.frozen():  # The request and its end become one event.
            wire.send(data).socket.shutdown(socket.SHUT_WR)
        assert wire.reply().success
        wire.socket.settimeout(30)  # Less than an idle connection is given.
        assert wire.rest() == b""

    def test_replies_that_outgrow_the_socket_arrive_whole(self, shop, wire):
        expected = shop.http.get("/openapi.json").body
        count = 20_000 * KIB // len(expected)
        wire.send(request("GET", "/openapi.json") * count)
        enough = time.monotonic() + 3  # A client that reads nothing for 10 s is cut off.
        for _ in range(2 * count):  # The server takes turns, so it gets as far as it can meanwhile.
            assert time.monotonic() > enough or shop.server.answers("/healthz")
        assert {wire.reply().body for _ in range(count)} == {expected}

    def test_buyers_who_hang_up_lose_nothing_and_leave_nothing(self, shop):
        sale = shop.sale(stock=50)
        shop.login(range(1, 51))
        with wires(shop.server.port, 50) as connections:
            for buyer, wire in enumerate(connections, 1):
                wire.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", buyer % 2, 0))
                wire.send(purchase(sale, buyer)).close()

        crowd = sale.crowd(range(1, 51)).wait()
        sale.wait_for_rows(50)
        assert sale.live_orders() == crowd.wins
        eventually(lambda: open_connections(shop) == 0)


@pytest.mark.sanitized
class TestLimits:
    @pytest.mark.parametrize(("size", "status"), [(16 * KIB, 200), (16 * KIB + 1, 431), (200 * KIB, 431)])
    def test_headers(self, wire, size, status):
        assert wire.ask(with_headers_of(size)).status == status

    def test_headers_that_never_end(self, wire):
        assert wire.ask(b"GET /" + b"x" * 17 * KIB).status == 431

    @pytest.mark.parametrize(("size", "status"), [(64 * KIB, 200), (64 * KIB + 1, 413), (1024 * KIB, 413)])
    @pytest.mark.parametrize("chunked", [False, True])
    def test_the_body(self, shop, wire, size, status, chunked):
        body = b'{"id":1}'.ljust(size)
        parts = [body[at : at + 1000] for at in range(0, size, 1000)]
        data = new_session(shop, CHUNKED) + chunks(*parts) if chunked else new_session(shop, body=body)
        assert wire.ask(data).status == status

    def test_a_body_that_is_too_large_need_not_be_sent(self, shop, wire):
        assert wire.ask(new_session(shop, "Expect: 100-continue", "Content-Length: 65537")).status == 413

    def test_a_trailer_that_never_ends(self, shop, wire):
        assert wire.ask(new_session(shop, CHUNKED) + b"0\r\nX: " + b"x" * 200 * KIB).status == 413

    @pytest.mark.parametrize(("depth", "status"), [(32, 200), (33, 400), (30_000, 400)])
    def test_the_depth_of_json(self, shop, wire, depth, status):
        body = '{"id":1,"extra":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
        assert wire.ask(new_session(shop, body=body.encode())).status == status


@pytest.mark.slow
def test_slow_clients_are_cut_off_after_ten_seconds_and_starve_nobody(shop):
    sale = shop.sale(stock=200)
    with wires(shop.server.port, 303) as (idle, dripping, deaf, *stalled):
        began = time.monotonic()
        for number, wire in enumerate(stalled):
            wire.send(new_session(shop, body=json.dumps({"id": 1}).encode())[: -1 - number % 100])
        deaf.send(request("GET", "/openapi.json") * 1000)
        dripping.send(b"GET /")

        assert sale.crowd(range(1, 201), retry=()).wait().codes == {"won": 200}

        def dripping_is_cut_off():
            with contextlib.suppress(ConnectionError):
                dripping.send(b"x")
            return dripping.has_news

        eventually(dripping_is_cut_off)
        assert time.monotonic() - began >= 10
        eventually(lambda: open_connections(shop) == 1)
        assert {wire.rest() for wire in stalled} == {b""}
        assert outcome(idle.ask(purchase(sale, 1))) == "duplicate"


@pytest.mark.long
def test_an_idle_connection_is_closed_after_a_minute(wire):
    wire.socket.settimeout(90)
    began = time.monotonic()
    wire.ask(HEALTH)
    assert wire.rest() == b""
    assert 60 <= time.monotonic() - began < 65
