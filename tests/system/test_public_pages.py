"""What is the same for everybody is made once, and caches may keep it. Nothing of one buyer's is."""

import time
from datetime import UTC, datetime, timedelta
from http.client import IncompleteRead

import pytest

from harness import Client, eventually
from harness.line import DrawSale, LineSale
from harness.nginx import ShippedCache
from harness.rules import new_campaign
from harness.serving import serving_shop
from harness.wire import at_once, request, wires

FOR_A_SECOND, FOR_GOOD = "public, max-age=1", "public, max-age=31536000, immutable"
ORIGINS = ["https://shop.example", "https://other.example"]


@pytest.fixture(scope="module")
def pair(tmp_path_factory, mariadb, rabbitmq):
    """A shop with two gateways, of one event loop each."""
    http = {"threads": 1, "allowed_origins": ORIGINS}
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, http=http) as shop:
        shop.serve("gateway")
        yield shop


@pytest.fixture
def cache(pair, own, tmp_path):
    return own(ShippedCache(tmp_path / "nginx", pair.server.port)).start()


def status_of(sale):
    return f"/voucher/seckill/{sale.id}/status"


def without_time(view):
    return {name: value for name, value in view.items() if name != "serverTime"}


def inspections(shop, meanwhile):
    """How many scripts this one call of `meanwhile` made Redis run, with the few of the keeper."""

    def so_far():
        return shop.redis.info("commandstats")["cmdstat_evalsha"]["calls"]

    before = so_far()
    meanwhile()
    return so_far() - before


@pytest.mark.sanitized
def test_the_status_is_the_sale_with_its_sizes_and_no_time(pair):
    campaign = new_campaign()
    small, hidden, large = (pair.sale(3, campaign=campaign, status=status) for status in (1, 2, 1))
    alone = pair.sale(title='"引号" </script>')

    reply = pair.http.get(status_of(large))

    sizes = [without_time(each) for each in pair.http.get(f"/voucher/seckill/{large.id}/campaign").ok()]
    assert [each["id"] for each in sizes] == [small.id, large.id]
    assert reply.ok() == sizes[1] | {"currencyDigits": 2, "sizes": sizes}
    assert reply.headers["Cache-Control"] == FOR_A_SECOND
    lone = without_time(alone.get().ok()) | {"currencyDigits": 2, "sizes": []}
    assert pair.http.get(status_of(alone)).ok() == lone
    unknown, of_hidden = pair.http.get("/voucher/seckill/987654/status"), pair.http.get(status_of(hidden))
    assert (unknown.code, unknown.headers["ETag"]) == (of_hidden.code, of_hidden.headers["ETag"])
    assert unknown.code == "no_such_sale"


@pytest.mark.sanitized
def test_the_etag_is_the_same_on_every_gateway_and_changes_with_the_stock(pair):
    sale = pair.sale(3)
    first, second = (server.http for server in pair.servers)
    known = {"If-None-Match": first.get(status_of(sale)).headers["ETag"]}

    unchanged = second.get(status_of(sale), headers=known)
    assert (unchanged.status, unchanged.body, unchanged.headers["Cache-Control"]) == (304, b"", FOR_A_SECOND)
    sale.buy(1).ok()
    assert eventually(lambda: second.get(status_of(sale), headers=known).ok())["stock"] == 2


def test_the_time_is_never_cached(pair):
    before = datetime.now(UTC)
    reply = pair.http.get("/time")

    assert list(reply.ok()) == ["serverTime"]
    slack = timedelta(milliseconds=2)
    assert before - slack <= datetime.fromisoformat(reply.data["serverTime"]) <= datetime.now(UTC) + slack
    assert reply.headers["Cache-Control"] == "no-store"


@pytest.mark.sanitized
def test_a_draw_and_its_manifest_may_be_kept_for_good_only_once_they_are_final(pair):
    draw = DrawSale(pair, 1).join(1, 2)
    assert pair.http.get(draw.path).headers["Cache-Control"] == FOR_A_SECOND
    pending = pair.http.get(f"{draw.path}/manifest")
    assert (pending.code, pending.headers["Cache-Control"]) == ("draw_pending", FOR_A_SECOND)

    draw.close().ranking()

    for path in (draw.path, f"{draw.path}/manifest"):
        headers = pair.http.get(path).headers
        assert headers["Cache-Control"] == FOR_GOOD
        assert pair.http.get(path, headers={"If-None-Match": f"W/{headers['ETag']}"}).status == 304


def test_a_manifest_that_lacks_a_part_is_never_served_as_whole(pair):
    draw = DrawSale(pair, 1).join(1, 2)
    draw.close().ranking()
    where = f"WHERE voucher_id = {draw.id}"

    def download():
        try:
            reply = pair.http.get(f"{draw.path}/manifest")
        except IncompleteRead:
            return "cut off"
        return reply.headers["Cache-Control"] == "no-store" and reply.code

    pair.sql(f"UPDATE seckill_manifest SET text = SUBSTRING(text, 20) {where}")
    assert eventually(download) == "cut off"
    pair.sql(f"DELETE FROM seckill_manifest {where}")
    eventually(lambda: download() == "busy")


def test_the_shipped_cache_asks_once_a_second_whatever_the_query_and_the_origin(pair, cache):
    sale, began = pair.sale(), time.monotonic()

    for number in range(200):
        origin = {"Origin": ORIGINS[number % 3 - 1]} if number % 3 else {}
        reply = Client(cache.port).get(f"{status_of(sale)}?t={number}", headers=origin)
        assert (reply.ok()["id"], reply.headers["Access-Control-Allow-Origin"]) == (sale.id, "*")

    assert set(eventually(cache.let_through)) == {status_of(sale)}
    assert len(cache.let_through()) <= 2 + time.monotonic() - began


def test_the_shipped_cache_keeps_nothing_of_a_buyers(pair, cache):
    line = LineSale(pair, 1)
    line.join(1, 2)
    order = line.order_of(1)
    own = ["/user/me", "/voucher-order/of/me", f"/voucher-order/{order.id}"]
    own += [f"/voucher-order/seckill/{line.id}", f"/voucher-order/seckill/{line.id}/entry"]

    for path in own:
        first, second = (pair.buyer(buyer, cache).get(path) for buyer in (1, 2))
        assert first.body != second.body
        assert {first.headers["Cache-Control"], second.headers["Cache-Control"]} == {"no-store"}
        assert Client(cache.port).get(path).status == 401
    assert pair.buyer(1, cache).get(status_of(line)).body == pair.http.get(status_of(line)).body


def test_without_allowed_origins_no_other_origin_may_read_the_status(shared_shop):
    reply = shared_shop.http.get(status_of(shared_shop.sale()), headers={"Origin": ORIGINS[0]})
    assert (reply.success, reply.headers["Access-Control-Allow-Origin"]) == (True, None)


def test_a_crowd_that_reads_a_list_or_every_size_shares_the_readings(pair):
    campaign = new_campaign()
    sizes = [pair.sale(campaign=campaign, shopId=77) for _ in range(40)]
    replies = []

    def ask(paths):
        return lambda: replies.extend(at_once(pair.server, [request("GET", path) for path in paths]))

    # A reading for each caller would take 8,000 scripts.
    assert inspections(pair, ask(200 * ["/voucher/list/77"])) < 1500
    assert inspections(pair, ask(5 * [f"/voucher/seckill/{each.id}/campaign" for each in sizes])) < 1500
    assert {tuple(each["id"] for each in reply.ok()) for reply in replies} == {
        tuple(each.id for each in sizes)
    }


def test_a_crowd_that_asks_for_unknown_sales_gets_nobody_refused(pair):
    sale, draw = pair.sale(), DrawSale(pair, 1)
    pages = ("", "/draw", "/status")
    unknown = [f"/voucher/seckill/{10**6 + number}{pages[number % 3]}" for number in range(1500)]
    real = [f"/voucher/seckill/{sale.id}", draw.path]

    replies = at_once(pair.server, [request("GET", path) for path in unknown + real])

    assert [reply.code for reply in replies] == 1500 * ["no_such_sale"] + [None, None]


def test_a_query_has_at_most_32_parameters(pair):
    sale = pair.sale()

    def buy(parameters):
        query = "&".join(f"p{number}=1" for number in range(parameters))
        return pair.buyer(1).post(f"/voucher-order/seckill/{sale.id}?{query}")

    for refusal in (buy(33), buy(1900)):
        assert (refusal.status, refusal.message) == (400, "query must have at most 32 parameters")
    assert buy(32).success
    assert pair.http.get("/voucher/list/1?colour=red").json["warnings"][0].startswith("colour was ignored")


@pytest.mark.slow
def test_clients_that_do_not_read_a_large_manifest_share_its_parts(shop):
    draw = DrawSale(shop, 1).join(1)
    draw.close().ranking()
    # Far more than the kernel takes off the service's hands for a client.
    for part in range(1, 30):
        shop.sql(
            "INSERT INTO seckill_manifest SELECT voucher_id, manifest_hash, %s,"
            " CONCAT(REPEAT('x', 260000), '\\n') FROM seckill_manifest WHERE part = 0",
            part,
        )
    shop.sql("UPDATE seckill_draw SET entries = 30")
    eventually(lambda: len(draw.manifest()) > 29 * 260_000)
    before = shop.server.resident_megabytes

    with wires(shop.server.port, 300) as connections:
        for wire in connections:
            wire.send(request("GET", f"{draw.path}/manifest"))
        eventually(lambda: all(wire.has_news for wire in connections))
        eventually(lambda: shop.server.metrics()['seckill_backlog{hop="turns"}'] == 0)
        assert shop.server.resident_megabytes < before + 30  # A part for each would take 78.
