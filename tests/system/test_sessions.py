"""Buyers are known by hmdp's sessions."""

import pytest

from harness import Client, Crowd, eventually
from harness.serving import serving_shop
from harness.trial import next_session_paths
from harness.wire import Wire, at_once, outcome, purchase, request

HALF_AN_HOUR = 1800


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        yield shop


@pytest.fixture
def gateway_that_looks_up(shop):
    """A limit for each buyer needs to know the buyer before the script is called."""
    gateway = shop.serve("gateway", limit={"buyer_rate": 1_000_000})
    yield gateway
    gateway.stop()
    shop.servers.remove(gateway)  # Other tests' crowds would go to it too.


@pytest.fixture(
    params=[(1, "script"), (8, "script"), (100, "script"), (100, "lookup")],
    ids=["alone", "among a few", "in a crowd", "in a crowd that is looked up"],
)
def ask(request, shop):
    """The outcomes of a purchase that is sent several times at once."""
    count, reader = request.param
    if reader == "script":
        earn_tries(shop, 2 * count)
    gateway = shop.server if reader == "script" else request.getfixturevalue("gateway_that_looks_up")
    return lambda data: {outcome(reply) for reply in at_once(gateway, [data] * count)}


def earn_tries(shop, count):
    """Four sessions that the script could read allow it one more try. This earns a margin too."""
    shop.sale(stock=0).crowd([999] * 6 * count).wait()


def purchases_sent_to_the_script(shop):
    return shop.server.metrics()['seckill_batch_size_sum{hop="admit"}']


def key_of(token):
    return f"login:token:{token}"


def me(shop, token):
    return Client(shop.server.port, token).get("/user/me")


def await_renewals(shop):
    """Each loop sends its renewals in order, and connections go to the loops in turn."""
    for buyer in range(900, 904):
        shop.login([buyer])
        key = key_of(shop.token(buyer))
        shop.redis.expire(key, 600)
        me(shop, shop.token(buyer)).ok()
        eventually(lambda key=key: shop.redis.ttl(key) > 600)


@pytest.mark.sanitized
def test_the_shop_makes_a_session_as_hmdp_would(shop):
    profile = {"id": 1010, "nickName": '小鱼 "🐟"', "icon": "/imgs/1.png"}
    token = shop.admin.post("/admin/sessions", profile).ok()

    assert shop.redis.hgetall(key_of(token)) == profile | {"id": "1010"}
    assert HALF_AN_HOUR - 120 < shop.redis.ttl(key_of(token)) <= HALF_AN_HOUR
    assert me(shop, token).ok() == me(shop, f"Bearer {token}").ok() == profile
    assert shop.admin.post("/admin/sessions", {"id": "1010"}).ok() != token


@pytest.mark.sanitized
def test_a_session_with_a_subject_and_groups_buys_until_it_is_ended(shop, ask):
    sale = shop.sale()
    token = shop.admin.post("/admin/sessions", {"subject": "auth0|ann", "groups": ["vip", "会员"]}).ok()
    assert shop.redis.hget(key_of(token), "groups") == "vip,会员"
    assert me(shop, token).ok().items() >= {"subject": "auth0|ann", "groups": ["vip", "会员"]}.items()
    buy = request("POST", f"/voucher-order/seckill/{sale.id}", f"Authorization: {token}")
    assert "won" in ask(buy)
    assert [row["user_id"] for row in sale.wait_for_rows(1)] == [me(shop, token).ok()["id"]]

    ends = [shop.admin.request("DELETE", "/admin/sessions", {"token": token}).ok() for _ in range(2)]
    assert ends == [{"ended": True}, {"ended": False}]
    assert ask(buy) == {"http_401"}


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "id"),
        ({"id": -1}, "id"),
        ({"id": 1, "nickName": "x" * 33}, "nickName"),
        ({"id": 1, "subject": "ann"}, "subject"),
        ({"subject": ""}, "subject"),
        ({"subject": "é" * 128}, "subject"),
        ({"id": 1, "groups": "vip"}, "groups"),
        ({"id": 1, "groups": ["a,b"]}, "groups"),
        ({"id": 1, "groups": [""]}, "groups"),
        ({"id": 1, "groups": ["a"] * 101}, "groups"),
    ],
)
def test_a_bad_profile_is_named(shop, body, field):
    reply = shop.admin.post("/admin/sessions", body)
    assert (reply.status, reply.json["field"]) == (400, field)


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "token",
    [None, "unknown", "undefined", "x" * 5000, "a-string", "no-id", "bad-id", "signed-id"],
    ids=lambda t: str(t)[:9],
)
def test_without_a_valid_session_the_reply_is_401_and_empty(shop, ask, token):
    shop.redis.set(key_of("a-string"), "1")
    shop.redis.hset(key_of("no-id"), "nickName", "nobody")
    shop.redis.hset(key_of("bad-id"), "id", "1 or 2")
    shop.redis.hset(key_of("signed-id"), "id", "-0")
    sale, stranger = shop.sale(stock=1), Client(shop.server.port, token)

    replies = [stranger.get(path) for path in ("/user/me", f"/voucher-order/seckill/{sale.id}")]
    replies.append(stranger.post(f"/voucher-order/seckill/{sale.id}"))
    assert [(reply.status, reply.body) for reply in replies] == [(401, b"")] * 3
    path = f"/voucher-order/seckill/{sale.id}"
    assert ask(request("POST", path, f"Authorization: {token or ''}")) == {"http_401"}
    assert sale.redis_stock == 1


@pytest.mark.sanitized
@pytest.mark.parametrize("size", [12, 600], ids=["a few", "a crowd"])
def test_fresh_ageing_and_missing_sessions_that_come_together_each_get_their_own_answer(shop, size):
    sale, buyers = shop.sale(stock=size), range(size * 1000, size * 1001)
    strangers, ageing = buyers[::3], buyers[1::3]
    shop.login([buyer for buyer in buyers if buyer not in strangers])
    for buyer in ageing:
        shop.redis.expire(key_of(shop.token(buyer)), 60)
    earn_tries(shop, size)
    before = purchases_sent_to_the_script(shop)

    replies = dict(zip(buyers, at_once(shop.server, [purchase(sale, b) for b in buyers]), strict=True))
    # Whoever had to come a second time would be overtaken by later buyers.
    assert purchases_sent_to_the_script(shop) - before == size
    assert {outcome(replies.pop(buyer)) for buyer in strangers} == {"http_401"}
    sale.wait_for_rows(len(replies))
    assert sale.live_orders() == {buyer: reply.json["orderId"] for buyer, reply in replies.items()}
    eventually(lambda: all(shop.redis.ttl(key_of(shop.token(buyer))) > 60 for buyer in ageing))


def test_the_script_is_spared_a_crowd_of_strangers_and_reads_the_next_crowds_sessions(shop):
    sale, strangers, fresh = shop.sale(stock=0), range(30_000, 36_000), range(20_000, 20_500)

    def strangers_sent_to_the_script():
        before = purchases_sent_to_the_script(shop)
        shop.own(Crowd([shop.server.port], sale.id, strangers, shop.token, connections=100)).wait()
        return purchases_sent_to_the_script(shop) - before

    strangers_sent_to_the_script()  # These use up the tries that the buyers of earlier tests have earned.
    assert strangers_sent_to_the_script() < len(strangers) / 2

    crowd = sale.crowd(list(fresh) * 1000, connections=100)
    eventually(lambda: next_session_paths(shop, 500) == {"script"})
    assert crowd.stop().codes.keys() == {"sold_out"}


def test_a_logout_takes_effect_at_once(shop, ask):
    sale = shop.sale(stock=0)
    shop.login([1])
    assert ask(purchase(sale, 1)) == {"sold_out"}
    shop.redis.delete(key_of(shop.token(1)))
    assert ask(purchase(sale, 1)) == {"http_401"}


@pytest.mark.parametrize("written", ["007", "0", str(8 * 10**15), str(2**62 - 1), str(2**63 - 1)])
def test_a_buyer_is_the_same_however_the_session_is_read(shop, ask, written):
    sale = shop.sale()
    shop.redis.hset(key_of(shop.token("odd")), "id", written)
    same = Client(shop.server.port, shop.admin.post("/admin/sessions", {"subject": written}).ok())

    assert "won" in ask(purchase(sale, "odd"))
    assert same.post(f"/voucher-order/seckill/{sale.id}").code == "duplicate"
    assert [row["user_id"] for row in sale.wait_for_rows(1)] == [same.get("/user/me").ok()["id"]]


def test_a_request_renews_an_ageing_session_and_the_next_ones_write_nothing(shop, ask):
    sale, key = shop.sale(stock=0), key_of(shop.token(2))
    shop.login([2])
    shop.redis.expire(key, 60)
    assert ask(purchase(sale, 2)) == {"sold_out"}
    eventually(lambda: HALF_AN_HOUR - 120 < shop.redis.ttl(key) <= HALF_AN_HOUR)

    await_renewals(shop)
    expiry = shop.redis.pexpiretime(key)
    for _ in range(20):
        assert ask(purchase(sale, 2)) == {"sold_out"}
        assert me(shop, shop.token(2)).success
    await_renewals(shop)
    assert shop.redis.pexpiretime(key) == expiry


def test_a_crowd_of_ageing_sessions_is_renewed_to_the_last_one(shop):
    buyers = range(10_000, 12_500)
    shop.login(buyers)
    for buyer in buyers:
        shop.redis.expire(key_of(shop.token(buyer)), 600)
    shop.sale(stock=0).crowd(buyers).wait()
    for buyer in buyers:
        eventually(lambda buyer=buyer: shop.redis.ttl(key_of(shop.token(buyer))) > 600)


@pytest.mark.parametrize("expiry", [30 * 86400, None], ids=["a month", "for ever"])
def test_a_longer_session_is_never_shortened(shop, expiry):
    key, ageing = key_of(shop.token(3)), key_of(shop.token(4))
    shop.login([3, 4])
    shop.redis.expire(key, expiry) if expiry else shop.redis.persist(key)
    shop.redis.expire(ageing, 60)
    before = shop.redis.pexpiretime(key)

    with Wire(shop.server.port) as wire:
        for buyer in (3, 4):
            wire.ask(request("GET", "/user/me", f"Authorization: {shop.token(buyer)}")).ok()
    eventually(lambda: shop.redis.ttl(ageing) > 60)
    assert shop.redis.pexpiretime(key) == before


def test_the_sessions_command_prints_logins_that_buy(shop):
    tokens = shop.run("sessions", "--count", 6000).ok().stdout.splitlines()
    more = shop.run("sessions").ok().stdout.splitlines()
    buyers = [me(shop, token).ok()["id"] for token in (tokens[0], tokens[-1], *more)]

    assert (len(set(tokens)), len(more), len(set(buyers))) == (6000, 1, 3)
    assert all(10**15 < buyer < 2**53 for buyer in buyers)
    assert 3400 < shop.redis.ttl(key_of(tokens[-1])) <= 3600
    assert Client(shop.server.port, tokens[-1]).post(f"/voucher-order/seckill/{shop.sale().id}").success


@pytest.mark.parametrize("count", ["0", "-1", "many", "99999999999"])
def test_the_sessions_command_refuses_a_bad_count(shop, count):
    result = shop.run("sessions", "--count", count)
    assert (result.status, result.stdout) == (2, "")
    assert "count" in result.stderr
