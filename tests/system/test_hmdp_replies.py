"""The same requests go to the Java app and to us. docs/hmdp.md lists every reply that differs."""

import itertools
import re

import pytest

from harness import ROOT, Client, Sale
from harness.hmdp import DUPLICATE, SOLD_OUT, Hmdp, adopted, hmdp_shop

SERVER_ERROR = "服务器异常"
OUR_FIELDS = ("code", "orderId", "field", "warnings")
_shop_ids = itertools.count(100)


@pytest.fixture(scope="module")
def java(tmp_path_factory, mariadb, rabbitmq):
    with hmdp_shop(tmp_path_factory.mktemp("hmdp"), mariadb, rabbitmq) as shop:
        shop.run("migrate").ok()
        shop.serve(limit={"rate": 0})
        yield shop.own(Hmdp(shop)).start()


class Side:
    """Sends a story's requests to one of the two. Each side has its own vouchers, in a shop of its own."""

    def __init__(self, java, server):
        self.java, self.shop, self.server = java, java.shop, server
        self.shop_id = next(_shop_ids)
        self.stranger = Client(server.port)
        self.owner = Client(server.port, f"Bearer {self.shop.admin_token}")

    def buyer(self, buyer=1):
        return self.shop.buyer(buyer, self.server)

    def sale(self, stock=5, **options):
        return adopted(self.java.sale(stock, shopId=self.shop_id, **options))

    def buy(self, sale, *buyers):
        """The reply to the last buyer."""
        return [sale.buy(buyer, self.server) for buyer in buyers][-1]

    def voucher(self, without=(), **fields):
        window = {"beginTime": "2025-04-13T10:00:00", "endTime": "2037-04-13T10:00:00"}
        voucher = self.java.voucher(shopId=self.shop_id, title="100元代金券", **window) | fields
        return {name: value for name, value in voucher.items() if name not in without}

    def create(self, path="/voucher/seckill", **fields):
        return self.owner.post(path, self.voucher(**fields))

    def list(self):
        return self.stranger.get(f"/voucher/list/{self.shop_id}")

    def create_and_list(self, **fields):
        self.create(**fields).ok()
        return self.list()


def list_of_every_kind(side):
    side.create(
        "/voucher", type=0, without=["stock", "beginTime", "endTime"], subTitle="", rules="一\\n二"
    ).ok()
    side.create(title='"Tea" & <cake> 🍰', subTitle="周一至周五").ok()
    side.create(status=2).ok()
    side.create(endTime="2025-04-14T10:00:00").ok()
    return side.list()


def buy_while_paused(side):
    sale = side.sale()
    sale.pause().ok()
    return side.buy(sale, 1)


def list_with_an_order_on_its_way(side):
    sale = adopted(Sale(side.shop, side.java.http.post("/voucher/seckill", side.voucher(stock=5)).ok()))
    with side.java.consumers_stopped():
        sale.buy(1, side.java).ok()
        return side.list()


def who_am_i_with_bearer(side):
    return Client(side.server.port, f"Bearer {side.buyer().authorization}").get("/user/me")


def comparable(reply):
    """The status and JSON, less our added fields, and with each id replaced by its type."""
    body = {name: value for name, value in reply.json.items() if name not in OUR_FIELDS}
    if isinstance(data := body.get("data"), list):
        vouchers = sorted(data, key=lambda voucher: voucher["id"])
        body["data"] = [v | {"id": type(v["id"]), "shopId": type(v["shopId"])} for v in vouchers]
    elif isinstance(data, int | str):
        body["data"] = type(data)
    return reply.status, body


def gist(reply):
    """A word for a reply: our code, Java's message, or "ok"."""
    return reply.status, "ok" if reply.success else reply.code or reply.message


OK = (200, "ok")
FAULT = (200, SERVER_ERROR)
INVALID = (400, "invalid")
NO_LOGIN = (401, None)

# The story, and what Java answers.
SAME = {
    "a win": (lambda s: s.buy(s.sale(), 1), OK),
    "a second try": (lambda s: s.buy(s.sale(), 1, 1), (200, DUPLICATE)),
    "sold out": (lambda s: s.buy(s.sale(stock=1), 1, 2), (200, SOLD_OUT)),
    "buying without a token": (lambda s: s.stranger.post("/voucher-order/seckill/10"), NO_LOGIN),
    "an unknown token": (lambda s: Client(s.server.port, "x").post("/voucher-order/seckill/10"), NO_LOGIN),
    "who am I": (lambda s: s.buyer().get("/user/me"), OK),
    "who am I without a token": (lambda s: s.stranger.get("/user/me"), NO_LOGIN),
    "creating a sale": (lambda s: s.create(), OK),
    "creating a voucher": (lambda s: s.create("/voucher", type=0), OK),
    "an empty list": (lambda s: s.list(), OK),
    "a list of every kind": (list_of_every_kind, OK),
    "numbers as strings": (lambda s: s.create_and_list(stock="7", payValue="1"), OK),
    "times without seconds": (lambda s: s.create_and_list(beginTime="2025-04-13T10:00"), OK),
    "times as arrays": (lambda s: s.create_and_list(beginTime=[2025, 4, 13, 10, 30]), OK),
    "unknown fields": (lambda s: s.create_and_list(colour="red"), OK),
}

# The row of docs/hmdp.md, the story, what Java answers, and what we answer.
DIFFERENT = [
    (
        "A winner asks again after sell-out",
        lambda s: s.buy(s.sale(1), 1, 1),
        (200, SOLD_OUT),
        (200, "duplicate"),
    ),
    ("Buying outside the window", lambda s: s.buy(s.sale(begins_in=600), 1), OK, (200, "not_started")),
    ("Buying outside the window", lambda s: s.buy(s.sale(ends_in=-60), 1), OK, (200, "ended")),
    ("Buying from a paused sale", buy_while_paused, OK, (200, "paused")),
    ("Buying what is no sale", lambda s: s.buy(Sale(s.shop, 999_999), 1), FAULT, (200, "no_such_sale")),
    ("An id that is no number", lambda s: s.buyer().post("/voucher-order/seckill/ten"), FAULT, INVALID),
    ("An id that is no number", lambda s: s.stranger.get("/voucher/list/ten"), FAULT, INVALID),
    ("`Bearer` before a session token", who_am_i_with_bearer, NO_LOGIN, OK),
    ("An unknown path, without a token", lambda s: s.stranger.get("/nothing"), NO_LOGIN, (404, "not_found")),
    ("Looking an order up", lambda s: s.buyer().get("/voucher-order/of/me"), (404, None), OK),
    (
        "Creating without the admin token",
        lambda s: s.stranger.post("/voucher/seckill", s.voucher()),
        OK,
        (401, "unauthorized"),
    ),
    ("Broken JSON or a missing field", lambda s: s.owner.post("/voucher/seckill", body="{"), FAULT, INVALID),
    ("Broken JSON or a missing field", lambda s: s.create(without=["stock"]), FAULT, INVALID),
    ("Broken JSON or a missing field", lambda s: s.create(without=["title"]), FAULT, INVALID),
    ("A negative stock", lambda s: s.create(stock=-1), FAULT, INVALID),
    ("A sale that makes no sense", lambda s: s.create(endTime="2025-04-12T10:00:00"), OK, INVALID),
    ("A sale that makes no sense", lambda s: s.create(without=["beginTime", "endTime"]), OK, INVALID),
    ("A time with a space or an offset", lambda s: s.create(beginTime="2025-04-13 10:00:00"), FAULT, OK),
    (
        "A time with a space or an offset",
        lambda s: s.create(beginTime="2025-04-13T10:00:00+08:00"),
        FAULT,
        OK,
    ),
]

# The row, the story, and the one field of the listed voucher that differs, with Java's value and ours.
LISTED_DIFFERENTLY = [
    (
        "A time with `Z`",
        lambda s: s.create_and_list(beginTime="2025-04-13T02:00:00Z"),
        "beginTime",
        "2025-04-13T02:00:00",
        "2025-04-13T10:00:00",
    ),
    ("A sale without `type`", lambda s: s.create_and_list(without=["type"]), "type", 0, 1),
    ("`stock` in the voucher list", list_with_an_order_on_its_way, "stock", 5, 4),
]


def tell(story, java):
    return story(Side(java, java)), story(Side(java, java.shop.server))


@pytest.mark.parametrize(("story", "expected"), SAME.values(), ids=SAME)
def test_both_give_the_same_reply(java, story, expected):
    theirs, ours = tell(story, java)

    assert gist(theirs) == expected
    assert comparable(ours) == comparable(theirs)


@pytest.mark.parametrize(("row", "story", "from_java", "from_us"), DIFFERENT)
def test_a_reply_differs_as_the_page_says(java, row, story, from_java, from_us):
    assert tuple(map(gist, tell(story, java))) == (from_java, from_us)


@pytest.mark.parametrize(("row", "story", "field", "from_java", "from_us"), LISTED_DIFFERENTLY)
def test_a_listed_field_differs_as_the_page_says(java, row, story, field, from_java, from_us):
    (theirs,), (ours,) = (comparable(reply)[1]["data"] for reply in tell(story, java))

    assert (theirs.pop(field), ours.pop(field)) == (from_java, from_us)
    assert ours == theirs


def test_the_page_lists_exactly_these_differences():
    section = (ROOT / "docs/hmdp.md").read_text().partition("### Replies\n")[2].partition("\n#")[0]

    _header, *rows = re.findall(r"^\| (.+?) \|", section, re.MULTILINE)

    assert set(rows) == {row for row, *_ in DIFFERENT + LISTED_DIFFERENTLY}
    assert all(f"`{field}`" in section for field in OUR_FIELDS)
