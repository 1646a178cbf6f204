"""Creating vouchers and sales, over HTTP and by command, and the routes on which a crowd watches them."""

import contextlib
import json
import time
from datetime import UTC, datetime

import pytest

from harness import Sale, eventually
from harness.serving import serving_shop
from harness.wire import Wire, request

TEN_IN_SHANGHAI = "2027-04-13T10:00:00+08:00"
WINDOW = {"beginTime": TEN_IN_SHANGHAI, "endTime": "2027-04-20T10:00:00+08:00"}
ABSENT = object()


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    zones = {"env": {"TZ": "America/New_York"}, "shop": {"time_zone": "Asia/Shanghai"}}
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, **zones) as shop:
        yield shop


def voucher(shop, **fields):
    return {name: value for name, value in (shop.voucher() | WINDOW | fields).items() if value is not ABSENT}


def create(shop, body):
    """The sale as the shop sees it afterwards."""
    created = shop.admin.post("/voucher/seckill", body=body if isinstance(body, bytes) else json.dumps(body))
    return shop.admin.get(f"/admin/sales/{created.ok()}").ok()


@contextlib.contextmanager
def nothing_changes(shop):
    def state():
        return shop.scalar("SELECT COUNT(*) FROM tb_voucher"), set(shop.redis.keys("seckill:stock:*"))

    before = state()
    yield
    assert state() == before


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("stock", -1, "from 0 to"),
        ("stock", 2**31, "from 0 to"),
        ("stock", 2**64, "from 0 to"),
        ("stock", 1.5, "whole number"),
        ("stock", "ten", "whole number"),
        ("stock", True, "whole number"),
        ("stock", None, "required"),
        ("stock", "", "required"),
        ("stock", ABSENT, "required"),
        ("payValue", -1, "from 0 to"),
        ("payValue", "79.90", "whole number"),
        ("actualValue", ABSENT, "required"),
        ("shopId", -1, "from 0 to"),
        ("status", 9, "from 1 to 3"),
        ("payWithin", 0, "from 1 to"),
        ("payWithin", 31 * 86400, "from 1 to"),
        ("pay_within", 900, "spelled payWithin"),
        ("subtitle", "Weekdays", "spelled subTitle"),
        ("title", " ", "blank"),
        ("title", ABSENT, "required"),
        ("title", ["a"], "string"),
        pytest.param("title", "券" * 256, "the most is 255", id="long title"),
        pytest.param("subTitle", "x" * 256, "the most is 255", id="long subTitle"),
        pytest.param("rules", "x" * 1025, "the most is 1024", id="long rules"),
        ("endTime", "2027-04-13T09:00:00+08:00", "after beginTime"),
        ("endTime", "2027-04-13T02:00:00Z", "after beginTime"),
        ("endTime", "2099-12-31 23:59", "MySQL"),
        ("endTime", ABSENT, "required"),
        ("beginTime", "1969-12-31 23:59", "MySQL"),
        ("beginTime", "0000-00-00 00:00:00", "calendar"),
        ("beginTime", "2027-02-29 10:00", "calendar"),
        ("beginTime", "2027-04-13 25:00", "calendar"),
        ("beginTime", "2027-04", "like 2027-04-13 10:00"),
        ("beginTime", "04/05/2027 10:00", "like 2027-04-13 10:00"),
        ("beginTime", "2027-04-13 10:00 PM", "like 2027-04-13 10:00"),
        ("beginTime", "2027-04-13 10:00 CST", "like 2027-04-13 10:00"),
        ("beginTime", "2027-04-13 10:00+25:00", "like 2027-04-13 10:00"),
        ("beginTime", 1807581600, "like 2027-04-13 10:00"),
    ],
)
def test_a_bad_field_is_named_with_its_cause(shop, field, value, cause):
    with nothing_changes(shop):
        reply = shop.admin.post("/voucher/seckill", voucher(shop, **{field: value}))

    assert (reply.status, reply.code, reply.json["field"]) == (400, "invalid", field)
    assert field in reply.message
    assert cause in reply.message


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "empty"),
        (b'{"title": "a"', "not valid JSON"),
        ('{\n  "title": "券",\n  "券": 1,}'.encode(), "line 3, column 10"),
        (b"{} {}", "line 1, column 4"),
        (b"title=a&stock=1", "not valid JSON"),
        (b'{"title": "\\ud83d"}', "not valid JSON"),
        (b"[]", "object"),
        ('{"title": "代金券"}'.encode("gbk"), "UTF-8"),
        ("{}".encode("utf-16"), "UTF-8"),
        (b'{"a":' * 33 + b"1" + b"}" * 33, "deeper than 32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_with_its_cause(shop, body, cause):
    with nothing_changes(shop):
        reply = shop.admin.post("/voucher/seckill", body=body)

    assert (reply.status, reply.json["field"]) == (400, "body")
    assert cause in reply.message


@pytest.mark.parametrize(
    "written",
    [
        "2027-04-13T10:00:00",
        "2027-04-13 10:00",
        "2027/04/13 10:00:00",
        "2027/4/13 10:00",
        "2027年4月13日 10:00",
        "2027年04月13日10：00",
        "2027-04-13T02:00:00Z",
        "2027-04-13T02:00:00.000Z",
        "2027-04-13 02:00Z",
        "2027-04-13 02:00:00 UTC",
        "2027-04-13T10:00:00+08:00",
        "2027/04/13 10:00:00 +0800",
        "2027-04-13 10:00 GMT+8",
        "2027-04-12T20:30:00-05:30",
        " 2027-04-13 10:00\r\n",
        [2027, 4, 13, 10, 0],
    ],
    ids=repr,
)
def test_a_time_may_be_written_in_many_ways(shop, written):
    assert create(shop, voucher(shop, beginTime=written))["beginTime"] == TEN_IN_SHANGHAI


@pytest.mark.parametrize("written", ["1200", " 1200 ", "+1200", "1200.0", 1200.0], ids=repr)
def test_a_number_may_be_written_in_many_ways(shop, written):
    fields = ["stock", "shopId", "payValue", "actualValue", "payWithin"]
    sale = create(shop, voucher(shop, **dict.fromkeys(fields, written)))
    assert [sale[field] for field in fields] == [1200] * 5


def test_a_file_saved_on_windows_is_read(shop):
    text = json.dumps(voucher(shop, title="代金券", id=None, createTime=None), ensure_ascii=False, indent=2)
    assert create(shop, text.replace("\n", "\r\n").encode("utf-8-sig"))["title"] == "代金券"


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "text",
    ["🎉" * 255, 'Joe\'s "best" 50% \\ off?', "'); DROP TABLE tb_voucher; --", "{} %s <b>\n\t\0"],
    ids=["emoji", "quotes", "sql", "controls"],
)
def test_text_stays_text(shop, text):
    sale = create(shop, voucher(shop, title=text, subTitle=text, rules=text))

    assert (sale["title"], sale["subTitle"], sale["rules"]) == (text, text, text)
    assert shop.scalar("SELECT title FROM tb_voucher WHERE id = %s", sale["id"]) == text
    assert Sale(shop, sale["id"]).get().ok()["title"] == text


def test_a_start_is_one_instant_whatever_the_zones_of_the_servers(shop):
    shop.sql("SET GLOBAL time_zone = '-03:00'")
    try:
        london = shop.serve("gateway", env={"TZ": "Europe/London"}, shop={"time_zone": None})
        sale = Sale(shop, london.admin.post("/voucher/seckill", voucher(shop)).ok())
        seen_in_london = london.http.get(f"/voucher/seckill/{sale.id}").ok()["beginTime"]
        london.stop()
    finally:
        shop.sql("SET GLOBAL time_zone = SYSTEM")

    stored = shop.scalar("SELECT begin_time FROM tb_seckill_voucher WHERE voucher_id = %s", sale.id)
    instant = datetime(2027, 4, 13, 2, tzinfo=UTC)
    assert stored.replace(tzinfo=UTC) == instant
    assert int(shop.redis.hget(sale.key("sale"), "begin")) == instant.timestamp() * 1000
    assert (seen_in_london, sale.get().ok()["beginTime"]) == (TEN_IN_SHANGHAI, TEN_IN_SHANGHAI)


def test_a_time_that_the_clocks_show_twice_is_refused(make_shop):
    shop = make_shop(shop={"time_zone": "Europe/London"})
    shop.serve("gateway")

    ambiguous = shop.admin.post("/voucher/seckill", voucher(shop, endTime="2027-10-31 01:30"))

    assert (ambiguous.status, "add its offset" in ambiguous.message) == (400, True)


@pytest.mark.sanitized
def test_the_open_routes_show_live_stock(shop):
    plain = shop.admin.post("/voucher", voucher(shop, shopId=77, type=0)).ok()
    sale = shop.sale(stock=2, shopId=77)
    shop.sale(shopId=77, status=2)

    for buyer, stock, state in [(1, 1, "open"), (2, 0, "sold_out")]:
        assert sale.buy(buyer).success
        listed = shop.http.get("/voucher/list/77").ok()
        assert [(each["id"], each.get("stock")) for each in listed] == [(plain, None), (sale.id, stock)]
        shown = sale.get().ok()
        assert (shown["stock"], shown["state"]) == (stock, state)
    assert abs(datetime.fromisoformat(shown["serverTime"]).timestamp() - time.time()) < 60
    assert shop.http.get("/voucher/list/78").ok() == []


def test_a_crowd_does_not_reach_mysql_with_each_request(shop):
    sale = shop.sale(shopId=79)
    plain = shop.admin.post("/voucher", voucher(shop, shopId=79, type=0)).ok()
    shop.login([1])
    token = f"Authorization: {shop.token(1)}"
    asked = {
        request("GET", "/voucher/list/79"): None,
        request("GET", f"/voucher/seckill/{sale.id}"): None,
        request("GET", "/voucher/seckill/999999"): "no_such_sale",
        request("POST", "/voucher-order/seckill/999998", token): "no_such_sale",
        request("POST", f"/voucher-order/seckill/{plain}", token): "no_such_sale",
    }
    # A gateway whose own statements can be counted: each passes the proxy as one piece.
    link = shop.proxy("mysql")
    gateway = shop.serve("gateway")
    shop.configure(mysql={"url": shop.mariadb.url(shop.database)})
    link.delay(requests=0.001)

    began = time.monotonic()
    with Wire(gateway.port) as wire:
        for data, code in [*asked.items()] * 100:
            reply = wire.ask(data)
            assert (reply.status, reply.code) == (200, code)
    seconds, statements = time.monotonic() - began, link.delayed
    gateway.stop()

    # A page is read once a second, between a proof and an end. The till writes twice a second.
    logging_in, of_a_page, of_the_till = 30, 4, 10
    assert 0 < statements < logging_in + (of_a_page * len(asked) + of_the_till) * (seconds + 1)


def test_a_watched_sale_stays_visible_while_mysql_is_away(idle_shop):
    link = idle_shop.proxy("mysql")
    idle_shop.serve("gateway", http={"threads": 1})
    sale = idle_shop.sale(stock=5)
    sale.get().ok()
    link.cut(refuse=True)

    assert sale.buy(1).success
    eventually(lambda: sale.get().ok() and link.refused)
    assert sale.get().ok()["stock"] == 4
    activity = idle_shop.admin.get(f"/admin/sales/{sale.id}/activity").ok()
    assert (activity["backlog"]["outbox"], "queued" in activity["backlog"]) == (1, False)
    refused = idle_shop.admin.post("/voucher/seckill", idle_shop.voucher())
    assert (refused.status, refused.code, refused.headers["Retry-After"]) == (503, "busy", "1")
    assert idle_shop.mariadb.password not in refused.text


@pytest.mark.sanitized
def test_a_sale_is_created_listed_and_shown_by_command(shop):
    fields = ["--title", "春季 🎉", "--stock", "1,000", "--pay-value", "800", "--pay-within", "15m"]
    created = shop.run("sale", "create", *fields).ok()
    sale = Sale(shop, int(created.stdout))
    sale.buy(1).stored()

    newest = shop.run("sale", "list").ok().stdout.splitlines()[1].split()
    assert newest[:4] + newest[5:] == [str(sale.id), "open", "999", "1000", "春季", "🎉"]
    shown = shop.run("sale", "show", sale.id).ok().stdout
    assert all(part in shown for part in ("春季 🎉", "999 of 1000", "within 900 s", "1 unpaid"))
    as_json = shop.run("sale", "show", sale.id, "--json").ok().json
    assert as_json == shop.admin.get(f"/admin/sales/{sale.id}").ok()
    assert shop.run("sale", "list", "--json").ok().json[0]["id"] == sale.id


def test_a_sale_is_created_from_a_file_and_flags_win(shop, tmp_path):
    text = json.dumps(voucher(shop, title="red \x1b[31m", beginTime="2027-04-13 10:00"))
    (tmp_path / "sale.json").write_text(text, encoding="utf-8-sig")
    from_file = shop.run("sale", "create", "--file", tmp_path / "sale.json", "--stock", 3, "--json").ok().json
    from_input = shop.run("sale", "create", "--file", "-", "--json", input=text).ok().json

    assert (from_file["stock"], from_input["stock"], from_file["beginTime"]) == (3, 10, TEN_IN_SHANGHAI)
    assert "red \\x1b[31m" in shop.run("sale", "show", from_file["id"]).ok().stdout


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("create --pay-value 1", 2, "stock is required"),
        ("create --pay-value 1 --stock -5", 2, "stock must be"),
        ("create --pay-value 1 --stock 1,5", 2, "stock must be"),
        ("create --pay-value 1 --stock 5 --end 2020-01-01T10:00", 2, "after beginTime"),
        ("create --pay-value 1 --stock 5 --begin tomorrow", 2, "like 2027-04-13 10:00"),
        ("create --pay-value 1 --stock 5 --pay-within soon", 2, "not a duration"),
        ("create --file missing.json", 2, "missing.json: No such file"),
        ("show ten", 2, "VOUCHER_ID"),
        ("show 999999", 1, "no such sale"),
    ],
)
def test_a_wrong_sale_command_names_the_cause(shop, words, status, cause):
    with nothing_changes(shop):
        result = shop.run("sale", *words.split())

    assert (result.status, result.stdout) == (status, "")
    assert cause.lower() in result.stderr.lower()


def test_a_campaign_lists_the_sale_and_at_most_a_hundred_other_listed_sizes(shop):
    def sizes(sale):
        return shop.http.get(f"/voucher/seckill/{sale}/campaign")

    alone, delisted = shop.sale(), shop.sale(campaign="shoe")
    shop.sale(campaign="other")
    shoes = [shop.sale(campaign="shoe") for _ in range(102)]
    assert shoes[1].buy(1).success
    assert delisted.buy(2).success
    shop.admin.patch(f"/admin/sales/{delisted.id}", {"status": 2}).ok()

    assert [offer["id"] for offer in sizes(alone.id).ok()] == [alone.id]
    assert [offer["id"] for offer in sizes(shoes[-1].id).ok()] == [
        each.id for each in (*shoes[:100], shoes[-1])
    ]
    shown = [(offer["state"], offer["stock"]) for offer in sizes(delisted.id).ok()[:3]]
    assert shown == [("delisted", 9), ("open", 10), ("open", 9)]
    assert sizes(999_999).code == "no_such_sale"
