"""The console's sales in Chromium: the list, the form, and the page of one sale."""

import csv
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from harness import eventually
from harness.browser import SlowLink, button, tab_to, wait_on
from harness.console import (
    assert_sound,
    badges,
    confirm,
    dialog,
    field,
    figure,
    fill,
    go,
    having,
    link,
    open_console,
    plotted,
    press,
    restock,
    rows,
    toasts,
)
from harness.line import DrawSale
from harness.planting import figures
from harness.sale import Sale

TEA = {"Title": "Tea", "Price (¥)": "8", "Face value (¥)": "9", "Stock": "1", "Ends": "2037-01-01T00:00"}


@pytest.fixture
def shop(shared_shop):
    return shared_shop


def shown_sale(page, shop):
    page.wait_for_url(re.compile(r"#/sales/\d+$"))
    return Sale(shop, int(page.url.rpartition("/")[2]))


def offered(page):
    return page.locator(".heading").get_by_role("button")


def test_a_sale_from_the_form_to_the_books(visitor, shop):
    page = open_console(visitor, shop, timezone_id="Asia/Kathmandu")
    link(page, "New sale").click()
    expect(field(page, "Campaign")).to_be_hidden()
    fill(page, TEA | {"Price (¥)": "19.99", "Face value (¥)": "￥３０", "Ends": "2037-04-13T10:00"})
    button(page, "Create sale").click()
    sale = shown_sale(page, shop)
    stored = figures(sale)
    assert (stored["payValue"], stored["actualValue"], stored["payWithin"]) == (1999, 3000, 900)
    assert datetime.fromisoformat(stored["endTime"]) == datetime(2037, 4, 13, 4, 15, tzinfo=UTC)

    sale.buy_when_available(1).pay().ok()
    expect(figure(page, "On sale now")).to_have_text("0")
    expect(figure(page, "Sold")).to_have_text("1")
    expect(link(page, "Paid 1")).to_be_visible()
    restock(page, "1,000")
    expect(figure(page, "On sale now")).to_have_text("1,000")
    sale.buy_when_available(2).cancel().ok()
    with page.expect_download() as download:
        button(page, "Export").click()
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert sorted(row["state"] for row in csv.DictReader(lines)) == ["cancelled", "paid"]

    expect(button(page, "Delete")).to_have_count(0)
    confirm(page, "Delist")
    expect(button(page, "List again")).to_be_visible()
    assert figures(sale)["state"] == "delisted"
    link(page, "Who changed it").click()
    changes = having("Listing: Listed → Delisted", "Total: 1 → 1,001", "Price: ¥19.99")
    expect(rows(page)).to_have_text(changes)


@pytest.mark.slow
def test_every_rule_is_set_and_taken_back_and_an_unused_sale_is_deleted(visitor, shop):
    page = open_console(visitor, shop, "/sales/new", timezone_id="UTC")
    page.get_by_text("More rules").click()
    rules = {"Most units in an order": "4", "Campaign": "tea", "SKU": "T-1", "Only for the group": "gold"}
    fill(page, TEA | rules | {"Starts": "2036-01-01T00:00", "Draw at": "2036-06-01T00:00", "Shop id": "7"})
    field(page, "May buy again").uncheck()
    button(page, "Create sale").click()
    sale = shown_sale(page, shop)
    chosen = {"maxQuantity": 4, "campaign": "tea", "sku": "T-1", "requiredGroup": "gold", "shopId": 7}
    assert figures(sale).items() >= (chosen | {"mayRebuy": False, "waitList": True}).items()
    assert datetime.fromisoformat(figures(sale)["drawTime"]) == datetime(2036, 6, 1, tzinfo=UTC)

    button(page, "Edit").click()
    fill(page, dict.fromkeys(["Most units in an order", "SKU", "Only for the group", "Draw at"], ""))
    field(page, "May buy again").check()
    field(page, "Wait list").uncheck()
    button(page, "Save").click()
    expect(toasts(page)).to_have_text(f"Sale #{sale.id} was saved.")
    after = figures(sale)
    assert (after["maxQuantity"], after["mayRebuy"], after["waitList"]) == (1, True, False)
    assert not after.keys() & {"sku", "requiredGroup", "drawTime"}

    confirm(page, "Delete")
    expect(page.get_by_role("heading", level=1)).to_have_text("Sales")
    go(page, f"/sales/{sale.id}")
    expect(page.get_by_role("heading", level=1)).to_have_text("There is no such sale.")
    visitor.expect_failed_requests("404")


@pytest.mark.slow
def test_mistakes_are_explained_where_they_were_made_and_nothing_typed_is_lost(visitor, shop):
    page = visitor.open(shop.server.port, "/console/#/sales/new")
    field(page, "Admin token").fill("不是令牌")
    page.keyboard.press("Enter")
    expect(field(page, "Admin token")).to_have_accessible_description(re.compile("does not know"))
    field(page, "Admin token").fill(f' "{shop.admin_token}" ')
    button(page, "中文").click()
    button(page, "登录").click()
    button(page, "退出").wait_for()
    button(page, "English").click()

    page.get_by_text("More rules").click()
    good = TEA | {"Draw at": ""}
    fill(page, good)
    for label, text, explanation in [
        ("Title", " ", "Fill this in"),
        ("Price (¥)", "1,99", "such as 80"),
        ("Stock", "-1", "from 0 to"),
        ("Ends", "2020-01-01T00:00", "after the start"),
        ("Draw at", "2020-01-01T00:00", "after the start and before the end"),
    ]:
        field(page, label).fill(text)
        press(page, "Create sale")
        expect(field(page, label)).to_have_accessible_description(re.compile(explanation))
        expect(field(page, label)).to_be_focused()
        expect(field(page, label)).to_have_value(text)
        field(page, label).fill(good[label])

    fill(page, {"Title": "长" * 256, "SKU": "kept"})
    page.reload()
    link(page, "Orders").click()
    page.go_back()
    button(page, "中文").click()
    button(page, "创建活动").click()
    expect(field(page, "标题")).to_have_accessible_description(
        re.compile("“标题”有 256 个字符，最多 255 个。")
    )
    field(page, "标题").fill("Made once")
    button(page, "English").click()
    page.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=20))
    button(page, "Create sale").click()
    sale = shown_sale(page, shop)
    assert [each["id"] for each in shop.admin.get("/admin/sales?sku=kept").ok()] == [sale.id]

    button(page, "Edit").click()
    field(page, "Subtitle").fill("Half typed")
    page.keyboard.press("Escape")
    button(page, "Edit").click()
    expect(field(page, "Subtitle")).to_have_value("Half typed")
    button(page, "Start again").click()
    expect(field(page, "Subtitle")).to_be_empty()
    go(page, "/sales/new")
    expect(field(page, "Price (¥)")).to_be_empty()
    button(page, "Sign out").click()
    expect(field(page, "Admin token")).to_be_empty()
    page.reload()
    expect(field(page, "Admin token")).to_be_visible()
    visitor.expect_failed_requests("40[01]")


@pytest.mark.slow
def test_a_wrong_year_and_a_price_above_the_worth_are_questioned_and_can_be_corrected(visitor, shop):
    sale = shop.sale()
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    button(page, "Edit").click()
    fill(page, {"Starts": "2021-01-01T10:00", "Ends": "2021-01-02T10:00", "Price (¥)": "500"})
    page.keyboard.press("Enter")
    expect(dialog(page)).to_contain_text(re.compile(r"2021-01-02 10:00:00 GMT\S*, is in the past"))
    expect(dialog(page)).to_contain_text("The price, ¥500, is above the face value, ¥100.")
    page.keyboard.press("Enter")
    expect(field(page, "Price (¥)")).to_be_focused()
    assert (figures(sale)["state"], figures(sale)["payValue"]) == ("open", 8000)

    press(page, "Save")
    press(page, "Save anyway")
    expect(page.get_by_text("¥500, worth ¥100")).to_be_visible()
    expect(offered(page)).to_have_text(["Restock", "Edit", "Audit", "Export"])
    sale.pause().ok()
    expect(badges(page)).to_have_text(["Ended", "Paused"])
    button(page, "Edit").click()
    fill(page, {"Ends": "2037-01-02T10:00", "Face value (¥)": "600"})
    page.keyboard.press("Enter")
    press(page, "Resume")
    expect(badges(page)).to_have_text(["Open"])
    assert sale.buy_when_available(1).stored().get().data["payValue"] == 50000

    retired = shop.sale(begins_in=-(10**8), ends_in=-(10**7))
    go(page, f"/sales/{retired.id}")
    expect(badges(page)).to_have_text(["Retired"])
    expect(offered(page)).to_have_text(["Audit", "Export"])


@pytest.mark.slow
def test_a_press_does_only_what_was_meant(visitor, shop):
    sale = shop.sale(stock=107)
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url.split("/")[-1]))
    # The second half of a double click, and a second key at the very moment that the label changes.
    page.evaluate("""() => new MutationObserver((_, watcher) => {
        const control = document.querySelector("[name=switch]");
        if (control?.textContent !== "Resume") return;
        watcher.disconnect();
        setTimeout(() => control.click());
    }).observe(document.body, {subtree: true, childList: true})""")
    button(page, "Pause").click()
    expect(button(page, "Resume")).not_to_have_attribute("aria-busy", "true")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    restock(page, "3")
    expect(toasts(page)).to_have_text(f"Sale #{sale.id} was restocked, to a total of 110.")
    assert sent == ["pause", "restock"]

    slow = SlowLink(page, "**/restock")
    restock(page, "-5000")
    slow.wait()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    slow.release()
    expect(toasts(page)).to_contain_text(f"Sale #{sale.id} · Restock: That is more than is left unsold.")
    restock(page, "-5")
    expect(toasts(page)).to_have_text(f"Sale #{sale.id} was restocked, to a total of 105.")
    visitor.expect_failed_requests("409")


@pytest.mark.slow
def test_the_charts_show_every_gateway_and_no_stock_that_is_not_known(visitor, shop):
    sale = shop.sale(stock=9)
    sale.restock(500).ok()
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    page.get_by_label("1 hr", exact=True).check()
    expect(page.get_by_role("group", name="Peak replies/s")).to_contain_text("last 1 hr")
    wait_on(page, lambda: 509 in plotted(page, "Stock", "On sale now"))
    assert plotted(page, "Stock", "On sale now")[:-2] == [None] * 58

    sale.restock(-507).ok()
    assert sale.buy_when_available(1, via=shop.serve("gateway")).success
    assert [sale.buy(buyer).code for buyer in (2, 3, 4)] == [None, "sold_out", "sold_out"]
    expect(page.get_by_text("Won 2", exact=True)).to_be_visible()
    expect(page.get_by_text("Sold out 2", exact=True)).to_be_visible()
    assert any(plotted(page, "Replies a second", "Sold out"))
    assert any(plotted(page, "Latency (ms)", "p99"))
    wait_on(page, lambda: plotted(page, "Stock", "On sale now")[-1] == 0)


@pytest.mark.slow
def test_a_sale_is_searched_for_and_the_list_keeps_its_place(visitor, shop):
    sheet = "".join(f"LOT-{number},Lot {number}.,1,1,2036-01-01,2037-01-01\n" for number in range(1, 51))
    shop.admin.post("/admin/sales/import", body=f"sku,title,price,stock,beginTime,endTime\n{sheet}").ok()
    page = open_console(visitor, shop)
    fill(page, {"Title or id": "lot"})
    page.keyboard.press("Enter")
    link(page, "Next page").and_(page.locator("[href*=lot]")).click()
    expect(rows(page)).to_have_text(having(*(f"Lot {number}." for number in range(25, 0, -1))))
    expect(link(page, "Next page")).to_have_count(0)

    target = page.get_by_role("link", name="Lot 3.")
    target.click()
    page.locator(".back").click()
    expect(target).to_be_in_viewport()
    expect(field(page, "Title or id")).to_have_value("lot")
    link(page, "Previous page").click()
    expect(rows(page).first).to_contain_text("Lot 50.")

    fill(page, {"Title or id": "48.\u3000 LOT"})
    page.keyboard.press("Enter")
    expect(rows(page)).to_have_text(having("Lot 48."))
    fill(page, {"Title or id": "", "SKU": "LOT-37"})
    page.keyboard.press("Enter")
    expect(rows(page)).to_have_text(having("Lot 37."))
    field(page, "State").select_option("Open")
    button(page, "Find").click()
    expect(page.get_by_text("No sales match")).to_be_visible()


@pytest.mark.slow
def test_the_line_and_the_draw_are_shown_as_they_happen(visitor, shop):
    sale = DrawSale(shop, 1).join(1, 2, 3)
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    link(page, "The draw and the line 3").click()
    expect(page.get_by_text(sale.commitment)).to_be_visible()
    expect(rows(page)).to_have_text(having("Entered", "Entered", "Entered"))
    winner, *others = sale.close().ranking()
    order = sale.order_of(winner)
    page.reload()
    expect(page.get_by_text(sale.published()["seed"])).to_be_visible()
    expect(rows(page)).to_have_text(having(*(sale.told[buyer]["ticket"] for buyer in others)))
    link(page, "Won").click()
    expect(rows(page)).to_have_text([re.compile(f"Won.*{order.id} Unpaid")])
    order.cancel().ok()
    expect(rows(page)).to_have_text([re.compile(f"{order.id} Cancelled"), re.compile("Unpaid")])
    link(page, order.id).click()
    expect(badges(page)).to_have_text("Cancelled")

    go(page, f"/sales/new?like={sale.id}")
    fill(page, {"Starts": "2036-01-01T00:00", "Ends": "2037-01-01T00:00"})
    press(page, "Create sale")
    expect(field(page, "Draw at")).to_have_accessible_description(re.compile("copy of a draw"))
    fill(page, {"Draw at": "2036-06-01T00:00"})
    press(page, "Create sale")
    assert figures(shown_sale(page, shop))["drawTime"].startswith("2036")


@pytest.mark.slow
def test_a_line_that_fills_its_page_has_no_empty_page_after_it(visitor, shop):
    sale = DrawSale(shop, 1).join(*range(1, 52))
    page = open_console(visitor, shop, f"/sales/{sale.id}/line")
    expect(link(page, "Next page")).to_be_visible()
    button(rows(page).first, "Take out").click()
    press(dialog(page), "Take out")
    expect(page.get_by_text("50 in line")).to_be_visible()
    expect(link(page, "Next page")).to_have_count(0)
    expect(rows(page)).to_have_count(50)


def test_cancel_discards_an_edit_and_a_draft_that_comes_back_is_marked_field_by_field(visitor, shop):
    sale = shop.sale()
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    press(page, "Edit")
    fill(page, {"Price (¥)": "8"})
    press(page, "Cancel")
    press(page, "Edit")
    expect(field(page, "Price (¥)")).to_have_value("80")

    fill(page, {"Price (¥)": "8", "Terms of use": "Kept"})
    page.keyboard.press("Escape")
    press(page, "Edit")
    expect(dialog(page)).to_contain_text("did not save them: Price (¥) and Terms of use.")
    expect(field(page, "Price (¥)")).to_have_accessible_description(re.compile("not saved. It replaces “80”"))
    expect(field(page, "Subtitle")).to_have_accessible_description("Optional.")
    assert_sound(page)
    button(page, "Discard").first.click()
    fill(page, {"Subtitle": "New"})
    press(page, "Save")
    expect(toasts(page)).to_contain_text("was saved")
    assert figures(sale).items() >= {"payValue": 8000, "subTitle": "New", "rules": "Kept"}.items()

    go(page, "/sales/new")
    fill(page, {"Title": "Never meant"})
    link(page, "Cancel").click()
    link(page, "New sale").click()
    expect(field(page, "Title")).to_be_empty()


@pytest.mark.slow
def test_a_start_in_the_past_is_questioned_in_a_new_sale_and_in_an_edit(visitor, shop):
    page = open_console(visitor, shop, "/sales/new", timezone_id="Asia/Kathmandu")
    fill(page, TEA | {"Starts": "2021-01-05T10:00"})
    press(page, "Create sale")
    expect(dialog(page)).to_contain_text("The start, 2021-01-05 10:00:00 GMT+5:45, is in the past")
    press(page, "Back")
    fill(page, {"Starts": "2036-01-05T10:00"})
    press(page, "Create sale")
    sale = shown_sale(page, shop)

    press(page, "Edit")
    fill(page, {"Starts": "2021-01-05T10:00"})
    press(page, "Save")
    expect(dialog(page)).to_contain_text("so the sale is open at once")
    assert figures(sale)["state"] == "not_started"
    press(page, "Save anyway")
    expect(badges(page)).to_have_text("Open")


@pytest.mark.slow
def test_the_keyboard_alone_steers_a_sale_and_keeps_its_place(visitor, shop):
    sale = shop.sale(title="By keyboard", rules="Line one\nLine two")
    page = visitor.open(shop.server.port, "/console/")
    expect(field(page, "Admin token")).to_be_focused()
    page.keyboard.type(f"{shop.admin_token}\n")
    name = page.get_by_role("link", name="By keyboard")
    tab_to(page, name)
    sale.buy_when_available(1)
    expect(rows(page).filter(has=name)).to_contain_text("9 / 10")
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
    expect(field(page, "Title")).to_be_focused()
    shop.admin.patch(f"/admin/sales/{sale.id}", {"rules": "Another operator's"}).ok()
    page.keyboard.press("End")
    page.keyboard.type(" alone\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("By keyboard alone")
    assert figures(sale)["rules"] == "Another operator's"


@pytest.mark.slow
def test_an_audit_names_a_difference_and_repair_ends_it(visitor, shop):
    sale = shop.sale()
    order = sale.buy_when_available(777).stored()
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    # The counts still add up, so the keeper does not notice and repair it first.
    assert shop.redis.pipeline().srem(sale.key("order"), 777).sadd(sale.key("order"), 778).execute() == [1, 1]

    button(page, "Audit").click()
    expect(dialog(page)).to_contain_text("disagree")
    expect(link(page, order.id)).to_be_visible()
    assert_sound(page)
    press(page, "Repair")
    expect(dialog(page)).to_contain_text("Balanced")
    eventually(lambda: sale.buy(777).code == "duplicate")
