"""A buyer's subject and groups, from the token to orders, events, CSV and searches."""

import contextlib
import csv
import io
import json
import re
import secrets
import time
from urllib.parse import quote

import jwt
import pytest

from harness import Client, eventually
from harness.provider import Provider, SigningKey
from harness.serving import serving_shop

SECRET = "the-secret-that-signs-the-shops-tokens"
KEY = SigningKey("key", "ES256")
SUBJECTS = ["auth0|ann", "Ann", "ann", "ann ", "7", "007", "安 \"'\\, <b>\n%s", "🐟" * 63 + "end"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with contextlib.closing(Provider(KEY)) as provider:
        settings = {"login": provider.settings, "shop": {"jwt_secret": SECRET}}
        with serving_shop(tmp_path_factory, mariadb, rabbitmq, **settings) as shop:
            yield shop


def buy(shop, sale, token):
    """The first reply that is not `busy`."""
    buyer, path = Client(shop.server.port, f"Bearer {token}"), f"/voucher-order/seckill/{sale.id}"
    return eventually(lambda: (reply := buyer.post(path)).code != "busy" and reply)


@pytest.mark.sanitized
def test_orders_events_csv_and_searches_carry_the_subject_and_a_wipe_forgets_nobody(shop):
    sale = shop.sale(stock=100)
    orders = {subject: buy(shop, sale, KEY.token(subject)).json["orderId"] for subject in SUBJECTS}
    sale.wait_for_rows(len(SUBJECTS))

    events = [event for event in shop.admin.get("/admin/events").ok() if event["voucherId"] == sale.id]
    export = shop.admin.get(f"/admin/sales/{sale.id}/orders?format=csv").body.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(export, newline="")))
    for listed in (shop.admin.get(f"/admin/sales/{sale.id}/orders").ok(), events):
        assert {each["subject"]: each["orderId"] for each in listed} == orders
    for_spreadsheets = {"007": '="007"'}  # Or they would drop the zeros.
    assert {row["subject"] for row in rows} == {for_spreadsheets.get(each, each) for each in SUBJECTS}
    for subject, order in orders.items():
        found = shop.admin.get(f"/admin/orders?voucherId={sale.id}&subject={quote(subject)}").ok()
        own = Client(shop.server.port, KEY.token(subject)).get(f"/voucher-order/seckill/{sale.id}").ok()
        assert [each["orderId"] for each in found] == [own["orderId"]] == [order]

    shop.redis.flushall()
    assert {subject: buy(shop, sale, KEY.token(subject)).json["orderId"] for subject in SUBJECTS} == orders
    assert sale.audit().balanced


def own_token(subject):
    return jwt.api_jws.encode(json.dumps({"sub": subject, "exp": time.time() + 600}).encode(), SECRET)


def session_by_hand(shop, user):
    token = secrets.token_hex()
    shop.redis.hset(f"login:token:{token}", "id", user)
    return token


def session_by_api(shop, **fields):
    return shop.admin.post("/admin/sessions", fields).ok()


def logins_of(shop, user):
    """A token of each kind that can name this user."""
    tokens = [own_token(user), KEY.token(user), session_by_api(shop, subject=user)]
    tokens.append(session_by_hand(shop, f"subject:{user}"))
    if re.fullmatch(r" ?\+?\d{1,19}(\.0)?", user):
        tokens.append(session_by_api(shop, id=user))
    if user.isdigit():
        tokens.append(session_by_hand(shop, user))
    return tokens


def user_id_of(shop, token):
    return Client(shop.server.port, token).get("/user/me").ok()["id"]


@pytest.mark.sanitized
def test_users_whose_ids_are_written_differently_are_different_buyers_in_every_kind_of_login(shop):
    sale, users = shop.sale(), ["7", "007", "+7", " 7", "7.0", "0", "00", "9" * 30]
    orders = {
        user: {buy(shop, sale, token).json["orderId"] for token in logins_of(shop, user)} for user in users
    }
    assert [len(ids) for ids in orders.values()] == [1] * len(users)
    assert len(sale.wait_for_rows(len(users))) == len(users)

    (of_seven,) = orders["7"]
    for token in logins_of(shop, "007"):
        padded = Client(shop.server.port, token)
        assert padded.get(f"/voucher-order/{of_seven}").code == "no_such_order"
        assert padded.post(f"/voucher-order/{of_seven}/cancel").code == "no_such_order"
    assert sale.audit().balanced


@pytest.mark.parametrize("number", [7, 7.0, 2**62, 2**64 - 1])
def test_a_json_number_stands_for_its_digits(shop, number):
    tokens = [own_token(number), KEY.token(number), session_by_api(shop, subject=number)]
    assert {user_id_of(shop, token) for token in tokens} == {user_id_of(shop, own_token(str(int(number))))}


@pytest.mark.parametrize("number", [-7, 7.5, 2.0**53, True])
def test_a_json_value_that_may_be_another_users_number_names_nobody(shop, number):
    for token in (own_token(number), KEY.token(number)):
        assert Client(shop.server.port, token).get("/user/me").status == 401
    for field in ("id", "subject"):
        assert shop.admin.post("/admin/sessions", {field: number}).status == 400


@pytest.mark.parametrize("rules", [{}, {"campaign": "one each"}], ids=["plain", "campaign"])
def test_a_user_named_by_the_digits_of_anothers_user_id_is_another_buyer(shop, rules):
    sale, ann = shop.sale(**rules), own_token("ann")
    digits = str(user_id_of(shop, ann))
    of_ann = buy(shop, sale, ann).json["orderId"]
    twin = Client(shop.server.port, own_token(digits))

    of_twin = twin.post(f"/voucher-order/seckill/{sale.id}").json.get("orderId")
    assert of_twin not in (None, of_ann)
    assert {buy(shop, sale, token).json["orderId"] for token in logins_of(shop, digits)} == {of_twin}
    sale.wait_for_rows(2)
    assert twin.get(f"/voucher-order/{of_ann}").code == "no_such_order"
    assert twin.post(f"/voucher-order/{of_ann}/cancel").code == "no_such_order"
    for search, order in {f"userId={digits}": of_ann, f"subject={digits}": of_twin}.items():
        found = shop.admin.get(f"/admin/orders?voucherId={sale.id}&{search}").ok()
        assert [each["orderId"] for each in found] == [order]


def test_a_user_with_the_number_of_a_test_login_is_another_buyer(shop):
    sale, tester = shop.sale(), shop.run("sessions").ok().stdout.strip()
    digits = str(user_id_of(shop, tester))
    of_tester = buy(shop, sale, tester).json["orderId"]

    (of_user,) = {buy(shop, sale, token).json["orderId"] for token in logins_of(shop, digits)}
    assert of_user != of_tester


@pytest.mark.parametrize("kind", ["provider", "own token", "session"])
def test_only_a_member_buys_in_a_sale_for_a_group(shop, kind):
    def token(subject, groups):
        if kind == "session":
            return shop.admin.post("/admin/sessions", {"subject": subject, "groups": groups}).ok()
        if kind == "provider":
            return KEY.token(subject, groups=groups)
        return jwt.encode({"sub": subject, "exp": time.time() + 600, "groups": groups}, SECRET)

    member = token("ann", ["staff", "vip"])
    assert buy(shop, shop.sale(), member).success  # So the token is remembered before its groups matter.
    sale = shop.sale(requiredGroup="vip")
    assert buy(shop, sale, member).success
    assert {buy(shop, sale, token("bob", groups)).code for groups in (None, ["VIP", "vips"])} == {
        "not_eligible"
    }
