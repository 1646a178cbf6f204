"""A buyer's subject and groups, from the token to orders, events, CSV and searches."""

import contextlib
import csv
import io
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


def test_a_number_that_equals_a_subjects_id_can_neither_read_nor_cancel_that_buyers_order(shop):
    sale, ann = shop.sale(), Client(shop.server.port, KEY.token("ann"))
    order = buy(shop, sale, ann.authorization).json["orderId"]
    sale.wait_for_rows(1)
    twin = shop.admin.post("/admin/sessions", {"id": ann.get("/user/me").ok()["id"]}).ok()

    other = Client(shop.server.port, twin)
    assert other.get(f"/voucher-order/{order}").code == "no_such_order"
    assert other.post(f"/voucher-order/{order}/cancel").code == "no_such_order"
    assert order not in [each["orderId"] for each in other.get("/voucher-order/of/me").ok()]
    assert ann.get(f"/voucher-order/{order}").state == "unpaid"


@pytest.mark.parametrize("rules", [{}, {"maxQuantity": 2}], ids=["plain", "ruled"])
@pytest.mark.parametrize("winner", ["subject", "number"])
def test_a_buyer_is_never_told_that_a_namesakes_order_is_theirs(shop, rules, winner):
    sale, ann = shop.sale(**rules), KEY.token("ann")
    user = Client(shop.server.port, ann).get("/user/me").ok()["id"]
    twin = shop.admin.post("/admin/sessions", {"id": user}).ok()
    first, second = (ann, twin) if winner == "subject" else (twin, ann)
    other, path = Client(shop.server.port, second), f"/voucher-order/seckill/{sale.id}"

    order = buy(shop, sale, first).json["orderId"]
    sale.wait_for_rows(1)
    refusal = other.post(path)
    assert (refusal.code, refusal.json.get("orderId")) == ("busy", None)
    assert order not in other.get(path).text
    again = buy(shop, sale, first)
    assert (again.code, again.json["orderId"]) == ("duplicate", order)

    Client(shop.server.port, first).post(f"/voucher-order/{order}/cancel").ok()
    assert buy(shop, sale, second).success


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
