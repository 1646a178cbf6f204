"""Who may call what, on which port, of a process with which roles."""

import re
import tomllib

import pytest

from harness import Client, eventually, free_port
from harness.manual import blocks
from harness.serving import serving_shop

SCOPES = ["read", "orders", "sales", "sessions", "metrics"]
ROUTES = {
    "metrics": ["GET /metrics"],
    "read": [
        "GET /admin/status",
        "GET /admin/sales",
        "GET /admin/sales/999",
        "GET /admin/sales/999/audit",
        "GET /admin/sales/999/activity",
        "GET /admin/sales/999/orders",
        "GET /admin/orders",
        "GET /admin/orders/999",
        "GET /admin/events",
    ],
    "orders": [f"POST /admin/orders/999/{verb}" for verb in ("pay", "cancel", "redeem", "refund")],
    "sales": [
        "POST /voucher",
        "POST /voucher/seckill",
        "PATCH /admin/sales/999",
        *(f"POST /admin/sales/999/{verb}" for verb in ("pause", "resume", "restock", "repair")),
    ],
    "sessions": ["POST /admin/sessions"],
}
ALL_ROUTES = [route for routes in ROUTES.values() for route in routes]


def secret_of(scope):
    return f"secret-token-for-{scope}"


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    tokens = [{"name": f"{scope}-desk", "token": secret_of(scope), "scopes": [scope]} for scope in SCOPES]
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, admin={"tokens": tokens}) as shop:
        yield shop


def statuses(client, routes):
    return {route: client.request(*route.split()).status for route in routes}


@pytest.mark.sanitized
@pytest.mark.parametrize("scope", ["read", "orders", "sales", "sessions"])
def test_a_token_may_read_and_use_its_own_scope(shop, scope):
    found = statuses(Client(shop.server.port, f"Bearer {secret_of(scope)}"), ALL_ROUTES)

    allowed = {*ROUTES["metrics"], *ROUTES["read"], *ROUTES[scope]}
    assert {route for route in found if found[route] != 403} == allowed
    assert set(found.values()) <= {200, 400, 403, 404}


def test_the_token_that_the_manual_gives_prometheus_reads_the_metrics_and_nothing_else(shop):
    (printed,) = blocks("alerts.md", "Metrics and alerts", "toml")
    (token,) = tomllib.loads(printed)["admin"]["tokens"]
    server = shop.serve("gateway", admin={"tokens": [token | {"token": secret_of("prometheus")}]})
    prometheus = Client(server.port, f"Bearer {secret_of('prometheus')}")
    admin_routes = [
        f"{method.upper()} {re.sub(r'{.*?}', '1', path)}"
        for path, operations in server.http.get("/openapi.json").json["paths"].items()
        for method, operation in operations.items()
        if operation["security"] and all("admin" in way for way in operation["security"])
    ]

    found = statuses(prometheus, admin_routes)
    assert found["GET /admin/orders"] == 403
    assert {route: status for route, status in found.items() if status != 403} == {"GET /metrics": 200}


@pytest.mark.parametrize(
    "header",
    [None, "Bearer", "Bearer wrong", "Bearer {short}", "Bearer {admin}x", "{admin}", "Bearer {buyer}"],
)
def test_any_other_token_is_unauthorized(shop, header):
    shop.login([1])
    tokens = {"admin": shop.admin_token, "short": shop.admin_token[:-1], "buyer": shop.token(1)}
    client = Client(shop.server.port, header and header.format(**tokens))

    assert set(statuses(client, ALL_ROUTES).values()) == {401}
    assert client.get("/metrics").headers["WWW-Authenticate"] == "Bearer"


def test_an_admin_token_is_no_login(shop):
    assert shop.admin.post(f"/voucher-order/seckill/{shop.sale().id}").status == 401


def test_a_change_is_recorded_under_the_name_of_its_token_and_the_secret_nowhere(shop):
    order = shop.sale().buy(1).stored()
    till = Client(shop.server.port, f"bearer {secret_of('orders')}")
    till.post(f"/admin/orders/{order.id}/cancel").ok()
    refusal = till.post("/admin/sessions", {"id": 1})

    assert order.get().ok()["history"][-1]["by"] == "orders-desk"
    assert (refusal.code, "sessions" in refusal.message) == ("forbidden", True)
    assert "secret-token" not in refusal.text + order.get().text + shop.server.log


def test_a_misspelt_filter_does_not_list_every_order(shop):
    reply = shop.admin.get("/admin/orders?user_id=1")
    assert (reply.status, reply.message) == (400, "user_id must be spelled userId")


def test_the_demo_routes_exist_only_in_the_demo(shop):
    assert shop.http.post("/demo/sessions", {"count": 1}).status == 404
    assert shop.http.post("/demo/sales", {"kind": "race"}).status == 404


@pytest.mark.sanitized
def test_with_an_admin_port_the_public_one_serves_only_buyers(shop):
    server = shop.serve("gateway", admin={"listen": f"127.0.0.1:{free_port()}"})
    public, private = Client(server.port, server.admin.authorization), Client(server.admin.port)

    assert set(statuses(public, [*ALL_ROUTES, "GET /console/"]).values()) == {404}
    assert set(statuses(private, ALL_ROUTES).values()) == {401}
    assert private.get("/console/").status == 200
    assert server.admin.get("/admin/sales").success
    assert shop.sale().buy(1, via=server).success
    assert server.stop() == 0


@pytest.mark.sanitized
def test_each_role_does_its_own_step_and_no_other(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    sale = shop.sale(stock=1)
    order = sale.buy(1)
    assert shop.buyer(1).get(f"/voucher-order/seckill/{sale.id}").state == "queued"
    assert shop.redis.xlen(sale.key("outbox")) == 1

    relay = shop.serve("relay")
    eventually(lambda: shop.redis.xlen(sale.key("outbox")) == 0 and shop.queue_depth() == 1)
    assert sale.rows() == []
    assert shop.buyer(1, relay).post(f"/voucher-order/seckill/{sale.id}").status == 404
    assert relay.admin.get("/admin/sales").status == 404
    assert "seckill_build_info" in relay.admin.get("/metrics").text

    shop.serve("writer")
    order.stored()
    shop.redis.delete(sale.key("sale"), sale.key("stock"))
    assert sale.buy(2).code == "busy"

    shop.serve("keeper")
    eventually(lambda: sale.buy(2).code == "sold_out")


@pytest.mark.parametrize("roles", ["", "gateway,", "gateway,writter"])
def test_an_unknown_role_is_refused_with_the_known_ones(shop, roles):
    result = shop.run("serve", "--roles", roles)
    assert result.status == 2
    assert "gateway, relay, writer, keeper" in result.stderr
