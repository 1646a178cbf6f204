"""What browsers and caches need: CORS, Cache-Control and Date."""

import contextlib
import time
from email.utils import parsedate_to_datetime

import pytest

from harness import eventually
from harness.serving import serving_shop
from harness.website import Website
from harness.wire import Wire, request

ORIGIN = "https://shop.example"


@pytest.fixture(scope="module")
def pages():
    with contextlib.closing(Website(lambda _: (200, {"Content-Type": "text/html"}, b"<p>Shop"))) as site:
        yield site


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq, pages):
    origins = ["HTTPS://Shop.example:443/", pages.url]
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, http={"allowed_origins": origins}) as shop:
        yield shop


def preflight(server, path, origin=ORIGIN):
    asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    return server.http.request("OPTIONS", path, headers=asking)


def allowed(reply):
    return reply.headers.get("Access-Control-Allow-Origin")


@pytest.mark.sanitized
def test_an_allowed_origin_may_read_the_buyers_and_open_routes_and_their_refusals(shop):
    sale, page = shop.sale(), {"Origin": ORIGIN}
    path = f"/voucher-order/seckill/{sale.id}"
    with Wire(shop.server.port) as wire:
        asked = wire.ask(request("OPTIONS", path, f"Origin: {ORIGIN}", "Access-Control-Request-Method: POST"))
        assert allowed(wire.ask(request("GET", "/healthz"))) is None
    assert (asked.status, allowed(asked), asked.headers["Vary"]) == (204, ORIGIN, "Origin")
    assert asked.headers["Access-Control-Allow-Methods"] == "POST, GET, HEAD"
    assert "Content-Length" not in asked.headers

    replies = [sale.buy(1, headers=page), shop.http.post(path, headers=page)]
    replies += [shop.http.get(f"/voucher/seckill/{voucher}", headers=page) for voucher in (sale.id, "x")]
    assert [(reply.status, allowed(reply)) for reply in replies] == [
        (n, ORIGIN) for n in (200, 401, 200, 400)
    ]


def test_a_page_may_read_the_errors_that_no_route_makes(shop):
    page = {"Origin": ORIGIN}
    errors = [shop.http.get("/nothing", headers=page), shop.http.request("PUT", "/user/me", headers=page)]
    errors.append(shop.http.post("/user/me", headers=page | {"Content-Length": "99999"}))
    long_token = {"Authorization": "x" * 20_000}
    errors += [shop.http.get("/user/me", headers=each) for each in (page | long_token, long_token | page)]
    wanted = [(404, ORIGIN), (405, ORIGIN), (413, ORIGIN), (431, ORIGIN), (431, "*")]
    assert [(reply.status, allowed(reply)) for reply in errors] == wanted
    assert (preflight(shop.server, "/nothing").status, preflight(shop.server, "/admin/x").status) == (
        204,
        404,
    )
    assert allowed(shop.http.get("/nothing", headers={"Origin": "https://other.example"})) is None
    assert "X-Request-Id" in errors[0].headers["Access-Control-Expose-Headers"]


def test_a_reply_varies_by_origin_even_if_the_request_has_none(shop):
    for headers in ({}, {"Origin": "https://other.example"}, {"Origin": ORIGIN}):
        replies = [shop.http.get(path, headers=headers) for path in ("/user/me", "/healthz", "/nothing")]
        assert [reply.headers.get_all("Vary") for reply in replies] == [["Origin"]] * 3


@pytest.mark.parametrize("origin", ["http://shop.example", "https://shop.example.org", "null", "*"])
def test_another_origin_is_told_and_may_read_nothing(shop, origin):
    asked = preflight(shop.server, "/user/me", origin)
    assert (asked.status, asked.code, allowed(asked)) == (403, "origin_not_allowed", None)
    assert allowed(shop.http.get("/healthz", headers={"Origin": origin})) is None


def test_even_with_a_star_no_page_may_call_the_shops_routes(shop, own):
    server = own(shop.serve("gateway", http={"allowed_origins": ["*"]}))
    assert allowed(preflight(server, "/user/me")) == "*"
    for path in ("/admin/sales", "/metrics", "/console/"):
        asked, read = preflight(server, path), server.admin.get(path, headers={"Origin": ORIGIN})
        assert (asked.status, allowed(asked), read.status, allowed(read)) == (405, None, 200, None)


@pytest.mark.slow
def test_chromium_buys_from_the_allowed_origin_and_not_from_another(shop, pages, browser):
    sale = shop.sale()
    shop.login([1, 2])
    buy = """([url, token]) => fetch(url, {method: "POST", body: "{}", headers: {
        "Authorization": token, "Content-Type": "application/json", "X-Requested-With": "shop"}})
        .then(async reply => [(await reply.json()).success, reply.headers.has("Date")], () => "blocked")"""
    url = f"{shop.server.url}/voucher-order/seckill/{sale.id}"
    with browser.new_page() as page:
        page.goto(pages.url)
        eventually(lambda: page.evaluate(buy, [url, shop.token(1)]) == [True, True])
        page.goto(f"http://localhost:{pages.port}")
        assert page.evaluate(buy, [url, shop.token(2)]) == "blocked"
    assert sale.redis_stock == 9


def test_every_reply_has_a_date_and_none_about_a_buyer_may_be_stored(shop):
    sale = shop.sale(stock=1)
    replies = [sale.buy_when_available(1), sale.buy(1), sale.buy(2), shop.http.get("/user/me")]
    replies += [shop.buyer(1).get(path) for path in ("/user/me", "/voucher-order/of/me", "/voucher-order/1")]
    assert [reply.headers.get_all("Cache-Control") for reply in replies] == [["no-store"]] * len(replies)

    with Wire(shop.server.port) as wire:
        replies += [wire.ask(b"hello\r\n\r\n"), shop.http.get("/console/"), shop.http.get("/nothing")]
    for reply in replies:
        assert reply.headers["Date"].endswith(" GMT")
        assert abs(parsedate_to_datetime(reply.headers["Date"]).timestamp() - time.time()) < 60
    eventually(lambda: shop.http.get("/healthz").headers["Date"] != replies[-1].headers["Date"])


def test_one_trailing_slash_is_overlooked(shop):
    path = f"/voucher-order/seckill/{shop.sale().id}/"
    order = eventually(lambda: shop.buyer(1).post(f"{path}?from=app").json.get("orderId"))
    assert shop.buyer(1).get(path).ok()["orderId"] == order
    assert preflight(shop.server, path).status == 204
    assert [shop.buyer(1).post(wrong).status for wrong in (f"{path}/", "/")] == [404, 404]
