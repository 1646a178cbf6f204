"""Buyers log in at the shop's provider, whose public keys seckill fetches."""

import base64
import contextlib
import hmac
import json
import time
import uuid

import jwt
import pytest
from cryptography.hazmat.primitives import serialization

from harness import Client, Crowd, eventually
from harness.certificates import Authority
from harness.provider import AUDIENCE, ISSUER, Provider, SigningKey, key_set
from harness.reloading import reload
from harness.serving import serving_shop
from harness.wire import at_once, outcome, request, wires

SECRET = "the-secret-that-signs-the-shops-tokens"
RSA, CURVE, EDWARDS = SigningKey("rsa"), SigningKey("curve", "ES256"), SigningKey("edwards", "EdDSA")
PSS, LONG_CURVE = SigningKey("pss", "PS256"), SigningKey("long-curve", "ES384")
KEYS = [RSA, PSS, CURVE, LONG_CURVE, EDWARDS]
FOR_ENCRYPTION, WEAK = SigningKey("enc", "ES256"), SigningKey("weak", bits=1024)
NOW = int(time.time())

pytestmark = pytest.mark.filterwarnings("ignore:The RSA key is 1024 bits")


@pytest.fixture(scope="module")
def provider():
    unusable = [FOR_ENCRYPTION.jwk | {"use": "enc"}, WEAK, {"kty": "oct", "kid": "oct", "k": "AAAA"}, 7]
    with contextlib.closing(Provider(*unusable, *KEYS)) as provider:
        yield provider


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq, provider):
    settings = {"login": provider.settings, "shop": {"jwt_secret": SECRET}}
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, **settings) as shop:
        yield shop


@pytest.fixture
def gateway(shop, own):
    """Starts another gateway, with these keys of [login] changed."""
    return lambda **login: own(shop.serve("gateway", login=login))


def me(server, token):
    return Client(server.port, f"Bearer {token}").get("/user/me")


def buy(server, sale, token):
    return Client(server.port, f"Bearer {token}").post(f"/voucher-order/seckill/{sale.id}")


def win(server, sale, token):
    return eventually(lambda: buy(server, sale, token).json.get("orderId"))


def refusals(server):
    return {name.split('"')[1]: value for name, value in server.metrics().items() if "logins_refused" in name}


def reason_for_401(server, token):
    before = refusals(server)
    reply = me(server, token)
    assert (reply.status, reply.body, reply.headers["WWW-Authenticate"]) == (401, b"", "Bearer")
    (reason,) = [reason for reason, count in refusals(server).items() if count != before[reason]]
    return reason


def encoded(part):
    raw = part if isinstance(part, bytes) else json.dumps(part).encode()
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


COGNITO = "https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_AbC"
# Each with its groups_claim, the audience to set, and claims in the provider's shape.
PROVIDERS = {
    "Keycloak": ("realm_access.roles", "shop", {
        "iss": "https://id.example/realms/shop", "aud": ["shop", "account"], "azp": "web", "typ": "Bearer",
        "sub": str(uuid.uuid4()), "realm_access": {"roles": ["offline_access", "vip"]},
    }),
    "Auth0": ("https://shop.example/roles", "https://api.shop.example", {
        "iss": "https://shop.eu.auth0.com/", "aud": ["https://api.shop.example", "https://shop.eu.auth0.com/userinfo"],
        "sub": "auth0|65f1c0ffee", "https://shop.example/roles": ["vip"], "header": {"typ": "at+jwt"},
    }),
    "Firebase": ("tier", "shop-1234", {
        "iss": "https://securetoken.google.com/shop-1234", "aud": "shop-1234", "auth_time": NOW,
        "sub": "kX9fB2mQ7ZcYt1LwP0aVn3RjH5e2", "firebase": {"sign_in_provider": "password"}, "tier": "vip",
    }),
    "Cognito": ("cognito:groups", "5ra91i9p4trq42m2", {
        "iss": COGNITO, "aud": None, "client_id": "5ra91i9p4trq42m2", "token_use": "access",
        "sub": str(uuid.uuid4()), "cognito:groups": ["vip"], "header": {"kid": "rsa", "typ": ""},
    }),
    "Clerk": ("metadata.tier", "https://shop.example", {
        "iss": "https://clerk.shop.example", "aud": None, "azp": "https://shop.example", "sid": "sess_2a",
        "sub": "user_2aQxT", "metadata": {"tier": "vip"},
    }),
    "Logto": ("roles", "https://api.shop.example", {
        "iss": "https://shop.logto.app/oidc", "aud": "https://api.shop.example", "client_id": "web",
        "sub": "k3v9x1m0q7zt", "roles": ["vip"], "header": {"typ": "at+jwt"},
    }),
    "Zitadel": ("urn:zitadel:iam:org:project:roles", "2218", {
        "iss": "https://shop.zitadel.cloud", "aud": ["2218", "2219@shop"], "sub": "user-2220",
        "urn:zitadel:iam:org:project:roles": {"vip": {"2217": "shop.example"}, "staff": False, "guest": None},
    }),
}  # fmt: skip


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_token_of_each_provider_buys(shop, gateway, name):
    groups_claim, audience, claims = PROVIDERS[name]
    server = gateway(issuer=claims["iss"], audience=audience, groups_claim=groups_claim)
    key = LONG_CURVE if name == "Logto" else RSA
    sale, token = shop.sale(requiredGroup="vip"), key.token(**claims, iat=NOW)

    order = win(server, sale, token)
    (row,) = sale.wait_for_rows(1)
    profile = me(server, token).ok()
    assert (str(row["id"]), row["user_id"]) == (order, profile["id"])
    assert (profile["subject"], profile["groups"][-1]) == (claims["sub"], "vip")
    assert reason_for_401(server, RSA.token()) == "issuer"
    other_party = {next(name for name in ("aud", "client_id", "azp") if claims.get(name)): "other"}
    assert reason_for_401(server, RSA.token(**claims | other_party)) == "audience"


@pytest.mark.parametrize(
    "claims",
    [{"is_anonymous": True}, {"firebase": {"identities": {}, "sign_in_provider": "anonymous"}}],
    ids=["Supabase", "Firebase"],
)
def test_an_anonymous_sign_in_buys_only_where_the_shop_allows_it(shop, gateway, claims):
    server, sale = gateway(), shop.sale()
    by_key = RSA.token("guest", **claims)
    by_secret = jwt.encode({"sub": "visitor", "aud": AUDIENCE, "exp": NOW + 3600} | claims, SECRET)
    assert [reason_for_401(server, token) for token in (by_key, by_secret)] == ["anonymous"] * 2

    reload(server, login={"allow_anonymous": True})
    assert win(server, sale, by_key) != win(server, sale, by_secret)
    reload(server, login={"allow_anonymous": False})
    assert buy(server, sale, by_key).status == 401


@pytest.mark.sanitized
def test_a_subject_is_one_buyer_under_every_key_on_every_server_and_after_a_wipe(shop, gateway):
    sale, other = shop.sale(), gateway()
    order = win(shop.server, sale, RSA.token("ann"))
    sale.wait_for_rows(1)
    tokens = [key.token("ann") for key in KEYS]
    tokens += [
        CURVE.token("ann", header={"kid": None}),
        jwt.encode({"sub": "ann", "exp": NOW + 3600}, SECRET),
    ]
    assert {buy(other, sale, token).json["orderId"] for token in tokens} == {order}

    shop.redis.flushall()
    assert win(other, sale, EDWARDS.token("ann")) == order
    orders = {win(other, sale, CURVE.token(name)) for name in ("Ann", "ann ", "7", "007", "安")}
    assert len(orders | {order}) == 6
    assert me(other, CURVE.token("7")).ok()["id"] == me(other, CURVE.token(7)).ok()["id"] == 7


def hs256_with_the_public_key():
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    pem = RSA.private.public_key().public_bytes(serialization.Encoding.PEM, form)
    text = f"{encoded({'alg': 'HS256', 'kid': 'rsa'})}.{RSA.token().split('.')[1]}"
    return f"{text}.{encoded(hmac.digest(pem, text.encode(), 'sha256'))}"


def with_claims_of(other, token):
    header, _, signature = token.split(".")
    return f"{header}.{other.split('.')[1]}.{signature}"


@pytest.mark.sanitized
def test_each_bad_token_gets_401_and_the_operator_learns_why(shop, gateway):
    server, own_claims = gateway(), {"sub": "7", "exp": NOW + 3600}
    bad = [
        ("issuer", RSA.token(iss="https://id.example")),
        ("issuer", RSA.token(iss=None)),
        ("issuer", jwt.encode(own_claims | {"iss": "other"}, SECRET)),
        ("audience", RSA.token(aud=["other", "account"], azp=AUDIENCE, client_id=AUDIENCE)),
        ("audience", RSA.token(aud=None)),
        ("audience", jwt.encode(own_claims | {"aud": "other"}, SECRET)),
        ("algorithm", jwt.encode(own_claims | {"iss": ISSUER, "aud": AUDIENCE}, None, "none")),
        ("algorithm", jwt.encode(own_claims, RSA.private, "RS512", {"kid": "rsa"})),
        ("signature", hs256_with_the_public_key()),
        ("signature", SigningKey("curve", "ES256").token()),
        ("signature", CURVE.token().rpartition(".")[0] + "." + encoded(bytes(64))),
        *[("signature", with_claims_of(key.token("bob"), key.token())) for key in KEYS],
        *[("signature", key.token().rpartition(".")[0] + ".") for key in KEYS],
        ("expired", RSA.token(exp=NOW - 60)),
        ("bad_expiry", RSA.token(exp=NOW * 1000)),
        ("bad_expiry", RSA.token(exp=None)),
        ("not_yet_valid", RSA.token(nbf=NOW + 3000)),
        ("subject", RSA.token(None)),
        ("subject", RSA.token("x" * 256)),
        ("subject", RSA.token(["ann"])),
        ("malformed", RSA.token(header={"typ": "logout+jwt"})),
        ("malformed", "a.b.c"),
        ("malformed", "x" * 300),
        ("no_session", "undefined"),
    ]
    assert [reason_for_401(server, token) for _, token in bad] == [reason for reason, _ in bad]
    assert server.http.get("/user/me").status == 401
    assert refusals(server)["missing"] == 1

    server.wait_for_log(r'event=login_refused reason=issuer detail="iss is \"https://id.example\""')
    assert server.log.count("login_refused") < len(bad) - 1
    assert not any(token[-20:] in server.log for _, token in bad[:6])


def test_the_leeway_forgives_clocks_and_a_remembered_token_still_expires(shop, gateway):
    assert me(shop.server, CURVE.token(exp=time.time() - 5, nbf=time.time() + 20)).success
    strict = gateway(leeway="0s")
    assert reason_for_401(strict, CURVE.token(exp=time.time() - 5)) == "expired"

    token = eventually(lambda: me(strict, token := CURVE.token(exp=time.time() + 1)).success and token)
    eventually(lambda: me(strict, token).status == 401)


def test_another_claim_may_name_the_buyer_and_openid_claims_fill_the_profile(gateway):
    server = gateway(subject_claim="https://shop.example/user.id", audience=["app", AUDIENCE])
    token = CURVE.token(name="Ann", picture="/ann.png", **{"https://shop.example/user": {"id": 42}})
    assert me(server, token).ok() == {"id": 42, "nickName": "Ann", "icon": "/ann.png"}


@pytest.mark.sanitized
def test_a_crowd_with_a_token_each_wins_once_each_among_forgeries(shop):
    sale, keys = shop.sale(stock=1000), [RSA, CURVE, EDWARDS, SigningKey("curve", "ES256")]
    tokens = [keys[buyer % 4].token(f"buyer-{buyer}") for buyer in range(400)]
    crowd = shop.own(
        Crowd([shop.server.port], sale.id, [*range(400)] * 2, tokens.__getitem__, connections=150)
    )
    assert crowd.wait().codes["http_401"] == 200
    assert crowd.wins.keys() == {buyer for buyer in range(400) if buyer % 4 != 3}
    assert {str(row["id"]) for row in sale.wait_for_rows(300)} == set(crowd.wins.values())


@pytest.mark.sanitized
def test_a_new_key_works_at_once_and_made_up_ones_cause_few_fetches(gateway, own):
    new = SigningKey("new", "ES256")
    provider = own(Provider(CURVE))
    server = gateway(**provider.settings)
    assert me(server, CURVE.token()).success

    provider.keys.append(new)
    began = time.monotonic()
    assert me(server, new.token()).success
    fetches = len(provider.visits)
    made_up = {outcome(me(server, new.token(header={"kid": f"made-up-{n}"}))) for n in range(100)}
    assert made_up - {"http_401"} == {"busy"}
    assert len(provider.visits) - fetches <= (time.monotonic() - began) // 5
    assert server.metrics()["seckill_login_keys"] == 2


def test_a_key_serves_only_its_own_use_and_algorithm(gateway):
    other_padding = jwt.encode({}, RSA.private, "PS256", {"kid": "rsa"})
    for token in (CURVE.token(header={"kid": "rsa"}), other_padding, FOR_ENCRYPTION.token(), WEAK.token()):
        server = gateway()
        assert me(server, RSA.token()).success
        assert reason_for_401(server, token) == "unknown_key"


def test_an_rsa_key_that_names_no_algorithm_serves_both(gateway, own):
    server = gateway(**own(Provider({name: PSS.jwk[name] for name in PSS.jwk if name != "alg"})).settings)
    claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "ann", "exp": NOW + 3600}
    for algorithm in ("RS256", "PS256"):
        assert me(server, jwt.encode(claims, PSS.private, algorithm, {"kid": "pss"})).success
    assert server.metrics()["seckill_login_keys"] == 1


@pytest.mark.slow
def test_a_key_that_could_not_be_looked_up_yet_is_busy_and_only_one_that_was_is_refused(gateway, own):
    provider = own(Provider(CURVE))
    server, retired = gateway(**provider.settings), RSA.token()
    assert me(server, CURVE.token()).success

    def await_success(token):
        outcomes = []
        eventually(lambda: outcomes.append(reply := me(server, token)) or reply.success)
        assert {outcome(reply) for reply in outcomes[:-1]} == {"busy"}

    assert me(server, retired).status == 401
    provider.keys.append(EDWARDS)
    await_success(EDWARDS.token())
    assert me(server, retired).status == 401

    provider.answer, visits = lambda _: (503, {}, b""), len(provider.visits)
    while len(provider.visits) == visits:
        assert me(server, PSS.token()).code == "busy"
    provider.keys.append(PSS)
    provider.answer = provider.publish
    await_success(PSS.token())


def test_a_move_to_an_address_that_fails_logs_nobody_out(gateway, own):
    old, new = own(Provider(CURVE)), own(Provider(CURVE))
    server = gateway(**old.settings)
    assert me(server, CURVE.token()).success
    new.answer = lambda _: (503, {}, b"")
    reload(server, login=new.settings)
    assert [me(server, CURVE.token()).code for _ in range(3)] == ["busy"] * 3
    new.answer = new.publish
    eventually(lambda: me(server, CURVE.token()).success)


def test_a_withdrawn_key_stops_even_the_tokens_that_were_accepted(gateway, own):
    provider = own(Provider(CURVE, EDWARDS))
    server, token = gateway(**provider.settings, refresh="1s"), CURVE.token()
    assert me(server, token).success
    provider.keys = [EDWARDS]
    eventually(lambda: me(server, token).status == 401)
    assert me(server, EDWARDS.token()).success


def test_no_trouble_of_the_provider_stops_a_buyer_whose_key_is_known(gateway, own):
    provider = own(Provider(CURVE))
    server = gateway(**provider.settings)
    assert me(server, CURVE.token()).success
    troubles = {
        "answers with HTTP 503": (503, {}, b""),
        "answers with HTTP 302": (302, {"Location": "/elsewhere"}, b""),
        "is not JSON": (200, {}, b"<html>"),
        "has no signing key": (200, {}, key_set()),
        "has more than 100 keys": (200, {}, key_set(*[EDWARDS] * 101)),
        "longer than 262144 bytes": (200, {}, key_set(EDWARDS) + b" " * 300_000),
        "name the address in its jwks_uri": (200, {}, b'{"jwks_uri": "x"}'),
        "cannot be fetched: Empty reply": None,
    }
    for cause, reply in troubles.items():
        provider.answer = lambda _, reply=reply: reply
        reload(server)
        server.wait_for_log(cause)
        assert me(server, CURVE.token(cause)).success
    assert {visit.path for visit in provider.visits} == {"/keys"}
    assert server.metrics()['seckill_login_key_fetches_total{result="failed"}'] >= len(troubles)


@pytest.mark.sanitized
def test_tokens_that_wait_for_a_hanging_provider_crowd_nobody_out(shop, own):
    provider = own(Provider(CURVE))
    server = own(shop.serve("gateway", login=provider.settings, limit={"waiting": 8}, http={"threads": 1}))
    assert me(server, CURVE.token()).success
    provider.answer = provider.hang

    with wires(server.port, 20) as strangers:
        for wire in strangers:
            wire.send(request("GET", "/user/me", f"Authorization: {EDWARDS.token()}"))
        eventually(lambda: len(provider.visits) == 2)
        assert me(server, CURVE.token("bob")).success
        assert shop.buyer(1, server).get("/user/me").success
        assert {outcome(wire.reply()) for wire in strangers} == {"busy"}


def test_forged_tokens_leave_places_for_other_buyers(shop, own):
    server = own(shop.serve("gateway", limit={"waiting": 8}, http={"threads": 1}))
    assert me(server, CURVE.token()).success
    shop.login([1])
    tokens = [SigningKey("curve", "ES256").token()] * 30 + [shop.token(1)]
    *forged, honest = at_once(server, [request("GET", "/user/me", f"Authorization: {t}") for t in tokens])
    assert {outcome(reply) for reply in forged} == {"http_401", "busy"}
    assert honest.success


def test_before_any_key_is_known_a_buyer_hears_busy_and_is_not_logged_out(gateway, own):
    provider = own(Provider(CURVE))
    provider.close()
    server = gateway(**provider.settings)
    assert [me(server, CURVE.token()).code for _ in range(3)] == ["busy"] * 3
    provider.start()
    eventually(lambda: me(server, CURVE.token()).success)


def test_over_https_the_providers_certificate_is_checked(gateway, own, tmp_path):
    authority = Authority(tmp_path)
    provider = own(Provider(CURVE, tls=authority.issue("IP:127.0.0.1")))
    server = gateway(**provider.settings)
    server.wait_for_log("SSL certificate problem")
    assert me(server, CURVE.token()).code == "busy"
    reload(server, login={"ca_file": authority.certificate})
    eventually(lambda: me(server, CURVE.token()).success)


def test_keys_in_a_file_rotate_and_a_wrong_file_is_named(shop, gateway, tmp_path):
    file = tmp_path / "keys.json"
    refused = shop.run("serve", env={"SECKILL_LOGIN_JWKS": file})
    assert refused.status == 2
    assert f"login.jwks cannot be read: {file}: No such file" in refused.stderr

    file.write_bytes(b"\xef\xbb\xbf" + key_set(CURVE))
    server = gateway(jwks=file)
    assert me(server, CURVE.token()).success
    file.write_bytes(key_set(EDWARDS))
    assert me(server, EDWARDS.token()).success
    assert me(server, CURVE.token()).status == 401

    file.write_text("{")
    assert "login.jwks is not JSON" in reload(server, login={"audience": "other"})
    assert me(server, EDWARDS.token("bob")).success
