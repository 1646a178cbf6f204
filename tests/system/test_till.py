"""A token with the scope `redeem` serves a till, and is of no other use to whoever finds it there."""

import re

import pytest

from harness import Client
from harness.sale import with_key
from harness.serving import serving_shop

TILL = {"name": "door 3", "token": "the-token-of-a-till", "scopes": ["redeem"]}


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, admin={"tokens": [TILL]}) as shop:
        yield shop


@pytest.fixture
def till(shop):
    return Client(shop.server.port, f"Bearer {TILL['token']}")


def test_a_till_looks_an_order_up_scans_it_and_undoes_the_scan(shop, till):
    order = shop.sale(maxQuantity=2).paid_order(1, 2)
    path = f"/admin/orders/{order.id}"

    assert till.post(f"{path}/redeem", {"quantity": 1}, headers=with_key()).ok()["redeemedQuantity"] == 1
    assert till.post(f"{path}/unredeem").ok()["redeemedQuantity"] == 0

    history = till.get(path).ok()["history"][2:]
    assert [(entry["cause"], entry["by"]) for entry in history] == [
        ("redeem", "door 3"),
        ("unredeem", "door 3"),
    ]


def test_every_other_route_of_the_shop_is_forbidden_to_a_till(shop, till):
    statuses = {
        f"{method.upper()} {path}": till.request(method.upper(), re.sub(r"{.*?}", "999", path)).status
        for path, operations in shop.http.get("/openapi.json").json["paths"].items()
        for method, operation in operations.items()
        if any("admin" in way for way in operation["security"])
    }

    assert statuses["GET /metrics"] == statuses["GET /admin/orders"] == 403
    assert {route: status for route, status in statuses.items() if status != 403} == {
        "GET /admin/orders/{orderId}": 404,
        "POST /admin/orders/{orderId}/redeem": 404,
        "POST /admin/orders/{orderId}/unredeem": 404,
    }
