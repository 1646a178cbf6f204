"""The console and the demo page in Chromium, served by `seckill up --demo`."""

import csv
import itertools
import re
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
import redis
from playwright.sync_api import expect

from harness import BINARY, Client, Proxy, Serve, Up, eventually, free_port
from harness.browser import HOSTILE, PHONE, button, tab_to

_buyers = itertools.count(1)


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("console"), "--demo") as up:
        yield up


def open_console(visitor, up, route="/", *, port=None, **options):
    page = visitor.open(port or up.port, f"/console/#{route}", **options)
    page.locator("[name=token]").fill(up.admin_token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation")).to_be_visible()
    return page


def create_sale(up, stock=10, *, begins_in=-60, **fields):
    begin = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=begins_in)
    window = {"beginTime": begin.isoformat(), "endTime": (begin + timedelta(hours=2)).isoformat()}
    voucher = {"title": "Hot pot", "payValue": 8000, "actualValue": 10000, "stock": stock}
    return up.admin.post("/voucher/seckill", voucher | window | fields).ok()


def buy(up, sale, *, buyer=None, port=None):
    token = up.admin.post("/admin/sessions", {"id": buyer or next(_buyers)}).ok()
    return Client(port or up.port, token).post(f"/voucher-order/seckill/{sale}").json.get("orderId")


def second_gateway(up, folder, **env):
    listen = f"127.0.0.1:{free_port()}"
    command = [BINARY, "serve", "--config", up.config, "--roles", "gateway"]
    env |= {"SECKILL_HTTP_LISTEN": listen, "SECKILL_HTTP_DRAIN": "0s"}
    return Serve(command, folder / "gateway.log", up.settings | {"http": {"listen": listen}}, env)


def figure(page, name):
    return page.get_by_role("group", name=name, exact=True).locator("strong")


def plotted(page, chart, line):
    """The values that Chart.js has drawn."""
    read = "(canvas, line) => Chart.getChart(canvas)?.data.datasets.find((set) => set.label === line).data"
    values = page.get_by_role("img", name=chart).evaluate(read, line)
    return [value for value in values or [] if value is not None]


def restock(page, delta):
    button(page, "Restock").click()
    page.get_by_label("Units to add").fill(delta)
    page.keyboard.press("Enter")


def test_a_sale_from_the_form_to_the_books(visitor, up):
    console = open_console(visitor, up, timezone_id="Asia/Kathmandu")
    console.get_by_role("link", name="New sale").click()
    typed = {"Title": "Tea for two", "Price (¥)": "19.99", "Face value (¥)": "￥３０", "Stock": " 1 "}
    for label, text in (typed | {"Ends": "2037-04-13T10:00"}).items():
        console.get_by_label(label, exact=True).fill(text)
    button(console, "Create sale").click()
    expect(figure(console, "On sale now")).to_have_text("1")
    sale_id = console.url.rpartition("/")[2]
    sale = up.admin.get(f"/admin/sales/{sale_id}").ok()
    assert (sale["payValue"], sale["actualValue"], sale["payWithin"]) == (1999, 3000, 900)
    assert datetime.fromisoformat(sale["endTime"]) == datetime(2037, 4, 13, 4, 15, tzinfo=UTC)

    shop = visitor.open(up.port, f"/demo/?sale={sale_id}")
    button(shop, "Buy now").click()
    button(shop, "Pay ¥19.99").click()
    expect(shop.get_by_role("status")).to_contain_text("Paid")
    (order,) = up.admin.get(f"/admin/sales/{sale_id}/orders").ok()
    expect(shop.get_by_role("status")).to_contain_text(order["orderId"])
    expect(figure(console, "On sale now")).to_have_text("0")
    expect(figure(console, "Sold")).to_have_text("1")
    expect(console.get_by_role("link", name="Paid 1", exact=True)).to_be_visible()

    restock(console, "1,000")
    expect(figure(console, "On sale now")).to_have_text("1,000")
    button(console, "Pause").click()
    button(shop, "Become another buyer").click()
    expect(button(shop, "Paused")).to_be_disabled()
    button(console, "Resume").click()
    button(shop, "Buy now").click()
    button(shop, "Cancel order").click()
    expect(console.get_by_role("link", name="Cancelled 1", exact=True)).to_be_visible()

    with console.expect_download() as download:
        button(console, "Export").click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert sorted(row["state"] for row in rows) == ["cancelled", "paid"]
    button(console, "Audit").click()
    expect(console.get_by_role("dialog")).to_contain_text("Balanced")


def test_the_crowd_and_a_second_gateway_move_the_charts(visitor, up, tmp_path):
    sale = create_sale(up, stock=8)
    with second_gateway(up, tmp_path) as gateway:
        assert buy(up, sale, port=gateway.port)
        console = open_console(visitor, up, f"/sales/{sale}")
        expect(console.get_by_text("Won 1", exact=True)).to_be_visible()

    shop = visitor.open(up.port, f"/demo/?sale={sale}")
    shop.get_by_label("Size of the crowd").select_option("100")
    button(shop, "Send the crowd").click()
    expect(shop.get_by_text("Won 7", exact=True)).to_be_visible()
    expect(button(shop, "Send the crowd")).to_be_visible()

    console.get_by_label("5 min", exact=True).check()
    expect(console.get_by_role("group", name="Peak replies/s")).to_contain_text("last 5 min")
    expect(console.get_by_text("Won 8", exact=True)).to_be_visible()
    refused = shop.get_by_text(re.compile(r"^Sold out \d+$")).inner_text().split()[-1]
    expect(console.get_by_text(f"Sold out {refused}", exact=True)).to_be_visible()
    assert max(plotted(console, "Replies a second", "Sold out")) > 0
    assert max(plotted(console, "Latency (ms)", "p99")) > 0
    assert plotted(console, "Stock", "On sale now")[0] == 8
    eventually(lambda: plotted(console, "Stock", "On sale now")[-1] == 0)


def test_an_order_is_found_by_buyer_payment_and_id_and_shows_its_history(visitor, up):
    sale, buyer = create_sale(up), 2**53 + 1
    buy(up, sale)
    order = buy(up, sale, buyer=buyer)
    up.admin.post(f"/admin/orders/{order}/pay", {"paymentId": "wx 1&2#3?"}).ok()

    console = open_console(visitor, up, "/orders")
    for label, text in {"Buyer id": str(buyer), "Payment id": "wx 1&2#3?"}.items():
        console.goto(f"/console/#/orders?voucherId={sale}")
        expect(console.locator("tbody tr")).to_have_count(2)
        console.get_by_label(label).fill(text)
        button(console, "Find").click()
        expect(console.locator("tbody tr")).to_have_text([re.compile(f"{order}Paid{buyer}#{sale}")])

    console.get_by_label("Order id").fill(f" {order} ")
    button(console, "Find").click()
    button(console, "Redeem").click()
    button(console.get_by_role("dialog"), "Redeem").click()
    history = ["Stored in MySQL by the service", "Paid with the token", "Redeemed with the token"]
    expect(console.get_by_role("listitem")).to_contain_text(history)


def test_users_text_stays_text_and_fits_a_phone_in_chinese(visitor, up):
    title = HOSTILE + "W" * 150
    sale = create_sale(up, title=title, subTitle=HOSTILE, rules=HOSTILE)
    order = buy(up, sale)
    up.admin.post(f"/admin/orders/{order}/pay", {"paymentId": HOSTILE}).ok()

    page = open_console(visitor, up, locale="zh-CN", viewport=PHONE)
    for path, text, chinese in [
        ("/console/#/sales", title, "新建活动"),
        (f"/console/#/sales/{sale}", title, "每秒响应"),
        (f"/console/#/orders?voucherId={sale}", HOSTILE, "查找"),
        (f"/console/#/orders/{order}", HOSTILE, "历史记录"),
        (f"/demo/?sale={sale}", title, "立即抢购"),
    ]:
        page.goto(path)
        expect(page.get_by_text(chinese, exact=True)).to_be_visible()
        expect(page.get_by_text(text, exact=True)).to_be_visible()
        expect(page.locator("main :is(img, script)")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path

    page.goto("/console/#/sales/new")
    page.get_by_label("标题", exact=True).fill(HOSTILE)
    button(page, "English").click()
    expect(page.get_by_label("Title", exact=True)).to_have_value(HOSTILE)
    page.reload()
    expect(page.locator("html")).to_have_attribute("lang", "en")


def test_the_keyboard_alone_steers_a_sale_and_keeps_its_place(visitor, up):
    sale = create_sale(up, title="By keyboard", rules="Line one\nLine two")
    page = visitor.open(up.port, "/console/")
    expect(page.get_by_label("Admin token")).to_be_focused()
    page.keyboard.type(f"{up.admin_token}\n")
    link = page.get_by_role("link", name="By keyboard")
    tab_to(page, link)
    buy(up, sale)
    expect(page.get_by_role("row").filter(has=link)).to_contain_text("9 / 10")
    page.keyboard.press("Enter")

    tab_to(page, button(page, "Pause"))
    page.keyboard.press("Space")
    expect(button(page, "Resume")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.type("-4\n")
    expect(figure(page, "On sale now")).to_have_text("5")
    expect(button(page, "Restock")).to_be_focused()

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Title", exact=True)).to_be_focused()
    up.admin.patch(f"/admin/sales/{sale}", {"rules": "Another operator's"}).ok()
    page.keyboard.press("End")
    page.keyboard.type(" alone\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("By keyboard alone")
    assert up.admin.get(f"/admin/sales/{sale}").ok()["rules"] == "Another operator's"


def test_stale_figures_are_called_stale(visitor, up):
    sale = create_sale(up)
    with Proxy(up.port) as proxy:
        page = open_console(visitor, up, f"/sales/{sale}", port=proxy.port)
        notice = page.get_by_role("alert")
        expect(figure(page, "On sale now")).to_have_text("10")
        expect(figure(page, "Peak replies/s")).to_have_text("0")
        expect(notice).to_be_empty()

        proxy.black_hole()
        page.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=1))
        expect(notice).to_have_text(re.compile(r"Stale figures: last updated at \d\d:\d\d:\d\d.*slow"))
        buy(up, sale)
        proxy.cut(refuse=True)
        expect(notice).to_contain_text("does not answer")
        expect(figure(page, "On sale now")).to_have_text("10")

        proxy.restore()
        expect(figure(page, "On sale now")).to_have_text("9")
        expect(notice).to_be_empty()
        page.close()
    visitor.expect_failed_requests("net::ERR")


def test_a_restock_whose_reply_was_lost_is_not_made_twice(visitor, up):
    sale = create_sale(up)
    page = open_console(visitor, up, f"/sales/{sale}")
    page.route("**/restock", lambda route: route.fetch() and route.abort(), times=1)
    restock(page, "5")
    expect(page.get_by_role("dialog")).to_contain_text("does not answer")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("The total is now 15.")
    restock(page, "5")
    expect(page.get_by_role("status")).to_have_text("The total is now 20.")
    visitor.expect_failed_requests("net::ERR")


def test_an_audit_names_a_difference_and_repair_ends_it(visitor, up):
    sale = create_sale(up)
    order = buy(up, sale, buyer=777)
    eventually(lambda: up.admin.get(f"/admin/orders/{order}").state == "unpaid")
    page = open_console(visitor, up, f"/sales/{sale}")
    with redis.from_url(up.settings["redis"]["url"]) as client:
        # The counts still add up, so the keeper does not notice and repair it first.
        swap = client.pipeline().srem(f"seckill:order:{sale}", 777).sadd(f"seckill:order:{sale}", 778)
        assert swap.execute() == [1, 1]

    button(page, "Audit").click()
    expect(page.get_by_role("dialog")).to_contain_text("disagree")
    expect(page.get_by_role("link", name=order)).to_be_visible()
    button(page, "Repair").click()
    expect(page.get_by_role("dialog")).to_contain_text("Balanced")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_mistakes_are_explained_where_they_were_made(visitor, up):
    page = visitor.open(up.port, "/console/#/sales/new")
    page.get_by_label("Admin token").fill("不是令牌")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Admin token")).to_have_accessible_description(re.compile("does not know"))
    page.get_by_label("Admin token").fill(f' "{up.admin_token}" ')
    page.keyboard.press("Enter")

    good = {"Title": "Tea", "Price (¥)": "8", "Face value (¥)": "9", "Stock": "1", "Ends": "2037-01-01T00:00"}
    for label, text in good.items():
        page.get_by_label(label, exact=True).fill(text)
    for label, text, explanation in [
        ("Title", " ", "Fill this in"),
        ("Title", "长" * 256, "255"),
        ("Price (¥)", "1,99", "such as 80"),
        ("Stock", "-1", "from 0 to"),
        ("Ends", "2020-01-01T00:00", "after the start"),
    ]:
        field = page.get_by_label(label, exact=True)
        field.fill(text)
        button(page, "Create sale").click()
        expect(field).to_have_accessible_description(re.compile(explanation))
        expect(field).to_be_focused()
        expect(field).to_have_value(text)
        field.fill(good[label])
    button(page, "Create sale").click()

    restock(page, "-2")
    expect(page.get_by_role("dialog")).to_contain_text("more than is left")
    page.goto("/console/#/sales/999999")
    expect(page.get_by_role("heading", level=1)).to_have_text("There is no such sale.")
    button(page, "Sign out").click()
    page.reload()
    expect(page.get_by_label("Admin token")).to_be_visible()
    visitor.expect_failed_requests("40[0149]")


def test_the_charts_and_the_backlog_go_on_while_mysql_is_away(visitor, up, tmp_path):
    sale = create_sale(up)
    url = up.settings["mysql"]["url"]
    port = urlsplit(url).port
    with Proxy(port) as mysql:
        detour = url.replace(f":{port}/", f":{mysql.port}/")
        with second_gateway(up, tmp_path, SECKILL_MYSQL_URL=detour) as gateway:
            page = open_console(visitor, up, f"/sales/{sale}", port=gateway.port)
            expect(figure(page, "On sale now")).to_have_text("10")
            mysql.cut(refuse=True)
            expect(page.get_by_text("Not in MySQL yet MySQL does not answer")).to_be_visible()
            buy(up, sale)
            expect(page.get_by_text("Won 1", exact=True)).to_be_visible()
            expect(page.get_by_role("alert")).to_contain_text("Stale figures")
            page.close()
    visitor.expect_failed_requests("503")
