"""Buyers of a shop without hmdp's login send its HS256 JWTs."""

import base64
import hmac
import json
import time

import pytest

from harness import Client, eventually
from harness.serving import serving_shop

SECRET = "the-secret-that-signs-the-shops-tokens"
LATER = int(time.time()) + 86_400


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"jwt_secret": SECRET}) as shop:
        yield shop


def encoded(part):
    raw = part if isinstance(part, bytes) else json.dumps(part).encode()
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


def signed(claims, *, secret=SECRET, digest="sha256", **header):
    text = f"{encoded({'alg': 'HS256', 'typ': 'JWT'} | header)}.{encoded(claims)}"
    return f"{text}.{encoded(hmac.digest(secret.encode(), text.encode(), digest))}"


def me(server, token):
    return Client(server.port, token).get("/user/me")


@pytest.mark.sanitized
def test_a_jwt_buys_looks_up_and_cancels(shop):
    sale = shop.sale()
    token = signed({"sub": "42", "exp": LATER, "nickName": "小明"})
    assert me(shop.server, token).ok() == {"id": 42, "nickName": "小明", "icon": ""}
    buyer = Client(shop.server.port, f"Bearer {token}")
    order = eventually(lambda: buyer.post(f"/voucher-order/seckill/{sale.id}").json.get("orderId"))
    assert sale.buy(42).id == order
    assert buyer.get(f"/voucher-order/{order}").ok()["userId"] == 42
    assert eventually(lambda: buyer.post(f"/voucher-order/{order}/cancel").ok())["state"] == "cancelled"
    assert buyer.get("/admin/sales").status == 401


@pytest.mark.parametrize(
    "claims",
    [
        {"sub": 7},
        {"sub": str(2**62 - 1)},
        {"exp": LATER + 0.5},
        {"nbf": 0, "iss": "x", "is_anonymous": False},
        {"icon": "??>>~~"},
    ],
)
def test_ordinary_variations_are_accepted(shop, claims):
    claims = {"sub": "7", "exp": LATER} | claims
    assert me(shop.server, signed(claims)).ok()["id"] == int(claims["sub"])


def test_a_name_as_sub_is_one_buyer_and_another_name_another(shop):
    names = ["alice", "alice", "Alice", "alice ", "auth0|7", "x" * 255]
    ids = [me(shop.server, signed({"sub": name, "exp": LATER})).ok()["id"] for name in names]
    assert (
        ids[0]
        == ids[1]
        == me(shop.server, shop.admin.post("/admin/sessions", {"subject": "alice"}).ok()).ok()["id"]
    )
    assert len(set(ids)) == 5


GOOD = {"sub": "7", "exp": LATER}
HEADER, CLAIMS, SIGNATURE = signed(GOOD).split(".")
REFUSED = {
    "another secret": signed(GOOD, secret=SECRET.upper()),
    "changed claims": f"{HEADER}.{encoded(GOOD | {'sub': '8'})}.{SIGNATURE}",
    "a cut signature": f"{HEADER}.{CLAIMS}.{SIGNATURE[:-4]}",
    "no signature": f"{encoded({'alg': 'none'})}.{CLAIMS}.",
    "another algorithm": signed(GOOD, alg="HS512", digest="sha512"),
    "another algorithm's name": signed(GOOD, alg="RS256"),
    "an unknown critical header": signed(GOOD, crit=["b64"]),
    "expired": signed(GOOD | {"exp": LATER - 86_460}),
    "exp in milliseconds": signed(GOOD | {"exp": LATER * 1000}),
    "no exp": signed({"sub": "7"}),
    "exp as text": signed(GOOD | {"exp": str(LATER)}),
    "not valid yet": signed(GOOD | {"nbf": LATER - 1}),
    "no sub": signed({"exp": LATER}),
    "an empty sub": signed(GOOD | {"sub": ""}),
    "a sub of 256 bytes": signed(GOOD | {"sub": "é" * 128}),
    "a negative sub": signed(GOOD | {"sub": -7}),
    "a sub past 64 bits": signed(GOOD | {"sub": 2**64}),
    "a token of another type": signed(GOOD, typ="logout+jwt"),
    "claims that are a list": signed([GOOD]),
    "claims that are no JSON": signed(b"{"),
    "only dots": "..",
    "no base64": "*.*.*",
}


@pytest.mark.sanitized
def test_bad_tokens_are_refused_and_take_nothing(shop):
    sale = shop.sale(stock=100)
    for fault, token in REFUSED.items():
        reply = Client(shop.server.port, token).post(f"/voucher-order/seckill/{sale.id}")
        assert (reply.status, reply.body) == (401, b""), fault
    assert sale.redis_stock == 100
    assert SECRET not in shop.server.log


def test_a_token_that_was_accepted_stops_at_its_expiry(shop):
    def accepted():
        token = signed({"sub": "7", "exp": time.time() + 1})
        return me(shop.server, token).success and token

    token = eventually(accepted)
    eventually(lambda: me(shop.server, token).status == 401)


def test_without_a_secret_no_jwt_is_accepted(shop):
    plain = shop.serve("gateway", shop={"jwt_secret": None})
    assert [me(plain, signed(GOOD, secret=secret)).status for secret in (SECRET, "")] == [401, 401]


def test_a_jwt_is_checked_without_redis(shop):
    with shop.redis_server.frozen():
        assert me(shop.server, signed({"sub": "99", "exp": LATER})).ok()["id"] == 99
        assert me(shop.server, REFUSED["expired"]).status == 401


def test_with_an_issuer_and_an_audience_set_a_token_must_name_them(shop):
    strict = shop.serve("gateway", login={"issuer": "shop", "audience": "seckill"})
    claims = [
        {"iss": "shop", "aud": "seckill"},
        {"iss": "shop", "aud": "mail"},
        {"iss": "shop"},
        {"aud": "seckill"},
    ]
    assert [me(strict, signed(GOOD | each)).status for each in claims] == [200, 401, 401, 401]


@pytest.mark.parametrize("audience", ["mail", ["mail", "seckill"]])
def test_a_token_that_names_an_audience_is_refused_while_the_shop_names_none(shop, audience):
    sale = shop.sale(stock=1)
    stranger = Client(shop.server.port, signed(GOOD | {"aud": audience}))
    assert stranger.post(f"/voucher-order/seckill/{sale.id}").status == 401
    assert sale.redis_stock == 1
    assert shop.server.metrics()['seckill_logins_refused_total{reason="audience"}'] > 0
