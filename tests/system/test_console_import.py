"""The console's import in Chromium: matching columns, refusals in both languages, and creating."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from harness.browser import HOSTILE, SlowLink, button, lose_reply, tab_to
from harness.console import (
    IN_CHINESE_ON_A_PHONE,
    assert_sound,
    dialog,
    field,
    figure,
    fill,
    go,
    having,
    link,
    open_console,
    press,
    rows,
    toasts,
)
from harness.sale import Sale
from harness.workbooks import workbook

HEADER = "sku,title,price,stock,beginTime,endTime"
SHOES = f"""{HEADER},campaign
TRAIL-41,跑鞋 41,599,20,2020-01-01,2037-01-01,trail
TRAIL-42,跑鞋 42,{{}},35,2020-01-01,2037-01-01,trail
"""
EXPORT = """Handle,Name,Size,Sale price,Regular price,Qty,status
tee,T-shirt,S,18,20,5,active
tee,,M,,20,6,active
tee,,,,,,
"""
WINDOW = {"Starts": "2036-11-11T10:00", "Ends": "2036-11-12T10:00"}
CREATING = re.compile(r"/admin/sales/import\?(?!.*dryRun)")
CHECKING = re.compile(r"/admin/sales/import\?.*dryRun")
OF_THE_API = re.compile(r"\w=|--\w|\b[a-z]+[A-Z][a-z]+\b")


def socks(*skus):
    return "\n".join([HEADER, *(f"{sku},Socks,19.99,5,2036-11-11,2036-11-12" for sku in skus)])


def choose_file(page, content, name="sales.csv"):
    content = content.encode() if isinstance(content, str) else content
    page.locator("[name=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def choose(page, choices):
    """Of {label: the text of an option}."""
    for label, option in choices.items():
        control = field(page, label)
        expect(control).to_be_attached()
        if not control.is_visible():
            control.locator("xpath=ancestor::details[1]/summary").click()
        control.select_option(label=option)


def give_values(page, values):
    for label, value in values.items():
        choose(page, {label: "One value for all rows"})
        fill(page, {f"{label}: the value": value})


def check(page):
    button(page, "Check the sheet").click()


def create(page):
    page.get_by_role("button", name="Create the new sales").click()
    answer = dialog(page).get_by_role("button", name="Create")
    expect(answer).not_to_have_attribute("aria-busy", "true")
    answer.click()


def outcome(page):
    return page.locator(".outcome")


def problems(page):
    return page.locator(".problems li")


def sales(shop):
    return {sale["sku"]: sale for sale in shop.admin.get("/admin/sales").ok()}


@pytest.mark.slow
def test_a_sheet_is_checked_before_it_is_imported_and_its_campaign_is_one_table(visitor, shop):
    page = open_console(visitor, shop)
    link(page, "Import").click()
    choose_file(page, SHOES.format("19.999").encode("gbk"))
    expect(rows(page).first).to_have_text("GBK跑鞋 41")
    choose(page, {"Encoding": "GBK"})
    expect(problems(page)).to_have_text([re.compile('^Row 3, Price: "19.999".*2 decimals')])
    choose_file(page, SHOES.format("19.99").encode("gbk"))
    expect(rows(page)).to_have_text([re.compile("跑鞋 41.*New.*¥599"), re.compile("跑鞋 42.*New.*¥19.99")])
    expect(page.get_by_text("Read as GBK")).to_contain_text("跑鞋 41")
    assert sales(shop) == {}
    assert_sound(page)
    create(page)
    expect(outcome(page)).to_contain_text("Created: 2. Already there: 0.")

    Sale(shop, sales(shop)["TRAIL-42"]["id"]).buy_when_available(1)
    go(page, "/sales")
    link(page, "trail").first.click()
    link(page, "Add a size").click()
    fill(page, {"Title": "跑鞋 43", "SKU": "TRAIL-43", "Stock": "5"})
    page.keyboard.press("Enter")
    press(page, "Create anyway")
    link(page, "All sizes of its campaign").click()
    sizes = ["TRAIL-41.*20 / 20", "TRAIL-42.*34 / 35", "TRAIL-43.*¥19.99.*5 / 5"]
    expect(rows(page)).to_have_text([re.compile(size) for size in sizes])
    expect(figure(page, "On sale now")).to_have_text("59")
    visitor.expect_failed_requests("400")


@pytest.mark.settings(shop={"time_zone": "Asia/Shanghai"})
def test_an_export_is_matched_by_pointing_and_outlives_a_change_of_language(visitor, shop):
    page = open_console(visitor, shop, "/sales/import", timezone_id="Europe/Berlin")
    choose_file(page, EXPORT, "export.csv")
    expect(problems(page)).to_contain_text("no column for “SKU”, “Stock”, “Title”, “Price”, “Starts”, “Ends”")
    choose(
        page,
        {
            "SKU": "Handle: tee",
            "SKU: a second column": "Followed by Size: S",
            "Title": "Name: T-shirt",
            "Title: an empty cell": "Repeats the one above",
            "Price": "Sale price: 18",
            "Price: a second column": "Or else Regular price: 20",
            "Price: an empty cell": "Leaves the row out",
            "Stock": "Qty: 5",
            "Ends": "One value for all rows",
        },
    )
    check(page)
    expect(field(page, "Ends: the value")).to_be_focused()
    expect(field(page, "Ends: the value")).to_have_accessible_description(re.compile("Fill.*Asia/Shanghai"))
    give_values(page, WINDOW)
    check(page)
    expect(problems(page).first).to_contain_text("choose “No column” for “Listing”")
    choose(page, {"Listing": "No column"})
    expect(outcome(page)).to_be_hidden()
    check(page)
    expect(rows(page)).to_have_text(having("2036-11-11 03:00", "2036-11-11 03:00"))
    expect(outcome(page)).to_contain_text("read in the shop's zone, Asia/Shanghai")
    expect(outcome(page)).to_contain_text("These rows have no “Price”, and were ignored: 4.")
    assert_sound(page)

    button(page, "中文").click()
    page.set_viewport_size(IN_CHINESE_ON_A_PHONE["viewport"])
    expect(outcome(page)).to_contain_text("以下各行没有“售价”，已忽略：4。")
    expect(outcome(page)).to_contain_text('以下各列已忽略："status"。')
    expect(field(page, "Excel 或 CSV 文件")).to_have_value(re.compile("export.csv$"))
    expect(field(page, "售价：第二列")).to_have_value("|Regular price")
    assert_sound(page)
    button(page, "检查表格").click()
    button(page, "创建 2 个活动").click()
    press(dialog(page), "创建 2 个活动")
    expect(outcome(page)).to_contain_text("已创建 2 个")
    made = {sku: [sale[name] for name in ("title", "payValue", "total")] for sku, sale in sales(shop).items()}
    assert made == {"tee S": ["T-shirt", 1800, 5], "tee M": ["T-shirt", 2000, 6]}
    assert sales(shop)["tee S"]["beginTime"] == "2036-11-11T10:00:00+08:00"
    visitor.expect_failed_requests("400")


@pytest.mark.slow
def test_a_worksheet_is_chosen_from_a_list_and_other_columns_end_the_choices(visitor, shared_shop):
    theirs = [["Autumn"], ["Code", HOSTILE, "Cost", "Units"], ["A-1", HOSTILE, 9.5, 3]]
    ours = [HEADER.split(","), ["B-1", "Tea", 4, 7, date(2036, 11, 11), date(2036, 11, 12)]]
    page = open_console(visitor, shared_shop, "/sales/import", viewport=IN_CHINESE_ON_A_PHONE["viewport"])
    choose_file(page, workbook({HOSTILE[:12]: theirs, "Old": ours}, hidden=["Old"]), "book.xlsx")
    expect(problems(page)).to_contain_text("choose one")
    expect(field(page, "Encoding")).to_be_hidden()
    choose(page, {"Worksheet": HOSTILE[:12]})
    choose(page, {"SKU": "Code: A-1", "Price": "Cost: 9.5"})
    field(page, "Title").select_option(f"={HOSTILE}")
    give_values(page, WINDOW | {"Stock": "99"})
    check(page)
    expect(rows(page)).to_have_text([re.compile(f"^{re.escape(HOSTILE)}.*¥9.5099$")])
    assert_sound(page)

    choose(page, {"Worksheet": "Old (hidden)"})
    expect(rows(page)).to_have_text([re.compile("^Tea.*¥47$")])
    expect(field(page, "Stock").locator(":checked")).to_have_text("stock: 7 (by its name)")
    visitor.expect_failed_requests("400")


@pytest.mark.slow
def test_the_keyboard_alone_imports_pasted_cells_that_have_no_name_of_ours(visitor, shop):
    page = open_console(visitor, shop, "/sales/import")
    tab_to(page, field(page, "Or paste the cells"))
    page.keyboard.insert_text(
        "Ref\tName, long\tEach\tUnits\tFrom\tTo\nK-1\tTea\t4\t7\t2036-11-11\t2036-11-12"
    )
    tab_to(page, button(page, "Check the sheet"))
    page.keyboard.press("Enter")
    expect(outcome(page)).to_be_focused()
    page.locator("main").focus()
    columns = {
        "SKU": "Ref",
        "Title": "Name",
        "Price": "Each",
        "Stock": "Units",
        "Starts": "From",
        "Ends": "To",
    }
    for label, column in columns.items():
        tab_to(page, field(page, label))
        page.keyboard.type(column)
    for name in ("Check the sheet", "Create the new sales (1)"):
        tab_to(page, button(page, name))
        page.keyboard.press("Enter")
    tab_to(page, button(dialog(page), "Create the new sales (1)"))
    expect(page.locator("[aria-busy]")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(outcome(page)).to_contain_text("Created: 1.")
    expect(outcome(page)).to_be_focused()
    assert sales(shop)["K-1"]["title"] == "Tea"
    visitor.expect_failed_requests("400")


def test_our_own_columns_keep_their_meaning_when_they_are_pointed_at_or_joined(visitor, shared_shop):
    page = open_console(visitor, shared_shop, "/sales/import")
    choose_file(page, socks("MINOR-1").replace("price", "payValue").replace("19.99", "1999"))
    choose(page, {"Price": "payValue: 1999", "Title: a second column": "Followed by sku: MINOR-1"})
    check(page)
    expect(rows(page)).to_contain_text(re.compile("^Socks MINOR-1.*¥19.99"))

    choose(page, {"Face value": "payValue: 1999"})
    # A second column is read in the unit of the first.
    others = page.locator("[name=second-payValue] optgroup option:enabled")
    expect(others).to_have_text(["Or else payValue: 1999"])
    check(page)
    create(page)
    expect(outcome(page)).to_contain_text("Created: 1.")
    assert sales(shared_shop)["MINOR-1"]["actualValue"] == 1999


@pytest.mark.slow
def test_times_in_the_past_and_a_price_above_the_worth_are_asked_about(visitor, shop):
    page = open_console(visitor, shop, "/sales/import", timezone_id="UTC")
    lines = [
        f"{HEADER},worth",
        "A,Fine,5,1,2036-01-05,2036-01-06,5",
        "B,Early,5,1,2020-01-05T10:00Z,2036-01-06,",
        "C,Over,5,1,2020-01-05,2020-01-06T10:00Z,",
        "D,Dear,80,1,2036-01-05,2036-01-06,8",
    ]
    choose_file(page, "\n".join(lines))
    button(page, "Create the new sales (4)").click()
    for doubt in (
        "Row 3: the start is in the past, so selling begins at once. “Early” starts at 2020-01-05 10:00",
        "Row 4: the end is in the past, so nobody can buy. “Over” ends at 2020-01-06 10:00:00 GMT",
        "Row 5: the price is above the face value. “Dear” costs ¥80, and is worth ¥8.",
    ):
        expect(dialog(page)).to_contain_text(doubt)
    assert_sound(page)
    page.keyboard.press("Escape")
    button(page, "Create the new sales (4)").click()
    assert sales(shop) == {}
    press(dialog(page), "Create anyway (4)")
    expect(outcome(page)).to_contain_text("Created: 4.")
    expect(outcome(page)).not_to_contain_text("Check the year")


@pytest.mark.slow
def test_every_refusal_of_a_sales_own_checks_has_both_languages_and_the_forms_labels(visitor, shop):
    shop.sale(sku="TAKEN")
    usual = dict(zip(HEADER.split(","), ["", "Tea", "4", "7", "2036-11-11", "2036-11-12"], strict=True))
    mistakes = [
        {"title": ""},
        {"title": "x" * 256},
        {"stock": "many"},
        {"beginTime": "soon"},
        {"beginTime": "12345"},
        {"beginTime": "2036-02-30"},
        {"beginTime": "1/2/2036"},
        {"endTime": "2039-01-01"},
        {"endTime": "2036-01-01"},
        {"drawTime": "2037-01-01"},
        {"groupUntil": "2036-11-12"},
        {"groupUntil": "2036-01-01", "requiredGroup": "gold"},
        {"price": "90000000000000000", "maxQuantity": "100"},
        {"currency": "JPY"},
        {"waitList": "perhaps"},
        {"sku": ""},
    ]
    # These are found only in a sheet that has none of the others.
    late_mistakes = [
        {"sku": "taken"},
        {"sku": "TAKEN"},
        {"beginTime": "2020-01-01", "drawTime": "2021-01-01"},
    ]

    def sheet(changes):
        sales = [usual | {"sku": f"S-{number}"} | change for number, change in enumerate(changes)]
        names = list({name: None for sale in sales for name in sale})
        return "\n".join(
            [",".join(names), *(",".join(sale.get(name, "") for name in names) for sale in sales)]
        )

    page = open_console(visitor, shop, "/sales/import")
    for changes in (mistakes, *([each] for each in late_mistakes)):
        fill(page, {"Or paste the cells": sheet(changes)})
        check(page)
        expect(problems(page)).to_have_count(len(changes))
        assert [text for text in problems(page).all_inner_texts() if OF_THE_API.search(text)] == []
        button(page, "中文").click()
        for text in problems(page).all_inner_texts():
            assert not re.search("[a-z]{2}", re.sub('".*?"', "", text)), text
        button(page, "English").click()
    visitor.expect_failed_requests("400")


def test_the_service_calls_each_field_what_the_form_calls_it(visitor, shared_shop):
    page = open_console(visitor, shared_shop, "/sales/import")
    choose_file(page, socks("S-1"))
    expect(rows(page)).to_have_count(1)
    read = "(lists) => lists.map((list) => [list.name.replace('source-', ''), list.labels[0].textContent])"
    for language, other in (("en", "中文"), ("zh", "English")):
        labels = page.locator("[name^=source-]").evaluate_all(read)
        assert len(labels) >= 20
        for name, label in labels:
            refused = shared_shop.admin.post(
                f"/admin/sales/import?dryRun=true&column={name}=X", body=socks("S-1")
            )
            assert f"“{label}”" in refused.json["problems"][0]["words"][language]
        button(page, other).click()


@pytest.mark.slow
def test_on_a_slow_link_only_the_latest_sheet_is_shown_and_a_result_names_its_file(visitor, shop):
    page = open_console(visitor, shop, "/sales/import")
    slow = SlowLink(page, CHECKING)
    choose_file(page, socks("OLD"), "old.csv")
    slow.wait()
    expect(outcome(page)).to_have_text("Checking the sheet…")
    choose_file(page, socks("A", "B"), "new.csv")
    expect(rows(page)).to_have_count(2)
    with page.expect_request_finished(lambda sent: "dryRun" in sent.url):
        slow.release()

    slow = SlowLink(page, CREATING)
    create(page)
    slow.wait()
    button(page, "中文").click()
    expect(outcome(page)).to_have_text("正在创建活动…")
    expect(button(page, "检查表格")).to_be_disabled()
    go(page, "/orders")
    slow.release()
    expect(toasts(page)).to_contain_text("已根据“new.csv”创建 2 个活动")
    assert sales(shop).keys() == {"A", "B"}


@pytest.mark.slow
def test_a_lost_reply_is_settled_before_a_changed_sheet_is_sent(visitor, shop):
    page = open_console(visitor, shop, "/sales/import")
    choose_file(page, socks("A", "B"), "first.csv")
    lose_reply(page, CREATING)
    page.route("**/admin/sales?sku=*", lambda route: route.abort())
    create(page)
    expect(toasts(page)).to_contain_text("“first.csv”: It is not known yet")
    assert sales(shop).keys() == {"A", "B"}

    page.reload()
    fill(page, {"Or paste the cells": socks("C")})
    check(page)
    create(page)
    expect(rows(page)).to_have_count(0)
    expect(page.locator(".loading")).to_have_count(0)
    expect(toasts(page)).to_contain_text("“first.csv”: It is not known yet")
    assert "C" not in sales(shop)
    page.unroute("**/admin/sales?sku=*")
    expect(toasts(page)).to_contain_text("Sales created from “first.csv”: 2.")

    check(page)
    page.route(CREATING, lambda route: route.abort(), times=1)
    create(page)
    expect(toasts(page)).to_contain_text("the pasted cells: No confirmation came")
    assert "C" not in sales(shop)
    create(page)
    expect(outcome(page)).to_contain_text("Created: 1.")
    expect(toasts(page)).to_have_text("Sales created from the pasted cells: 1.")
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.slow
def test_what_a_second_tab_has_created_is_not_created_again(visitor, shop):
    pages = [open_console(visitor, shop, "/sales/import") for _ in range(2)]
    for page in pages:
        choose_file(page, socks("A", "B"))
        expect(rows(page)).to_have_text(having("New", "New"))
    for page, said in zip(
        pages, ("Created: 2. Already there: 0.", "Created: 0. Already there: 2."), strict=True
    ):
        create(page)
        expect(outcome(page)).to_contain_text(said)
    assert len(shop.admin.get("/admin/sales").ok()) == 2


@pytest.mark.slow
def test_without_mysql_the_store_is_named_and_the_sheet_is_kept(visitor, shop):
    page = open_console(visitor, shop, "/sales/import")
    choose_file(page, socks("A"))
    expect(rows(page)).to_have_count(1)
    with shop.mariadb.frozen():
        create(page)
        expect(outcome(page)).to_contain_text("MySQL does not answer")
        expect(rows(page)).to_have_count(0)
    expect(page.locator(".pulse")).to_have_text("Live")
    assert sales(shop) == {}
    check(page)
    create(page)
    expect(outcome(page)).to_contain_text("Created: 1.")
    visitor.expect_failed_requests("503")


@pytest.mark.slow
@pytest.mark.parametrize("store", ["redis_server", "rabbitmq"])
def test_without_redis_or_rabbitmq_the_sales_are_created_and_that_is_said(visitor, shop, store):
    page = open_console(visitor, shop, "/sales/import")
    choose_file(page, socks("A"))
    expect(rows(page)).to_have_count(1)
    with getattr(shop, store).frozen():
        create(page)
        expect(toasts(page)).to_contain_text("Sales created from “sales.csv”: 1.")
    assert sales(shop).keys() == {"A"}
    visitor.excuse_failed_requests("503")


@pytest.mark.slow
def test_a_large_workbook_is_checked(visitor, shared_shop):
    lines = ([f"BOOK-{row}", "龙井", 8, 5, "2036-11-11", "2036-11-11"] for row in range(3000))
    book = workbook({"Tea": [HEADER.split(","), *lines]})
    assert len(book) > 64 * 1024
    page = open_console(visitor, shared_shop, "/sales/import")
    choose_file(page, book, "tea.xlsx")
    expect(page.get_by_text("Read from the worksheet Tea")).to_contain_text("龙井")
    expect(rows(page)).to_have_count(1000)
    expect(page.get_by_text("Create the new sales (3,000)")).to_be_visible()
