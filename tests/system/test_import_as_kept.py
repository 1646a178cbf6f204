"""Sheets as shops keep them: workbooks, other shops' exports, other encodings, and large ones."""

import re
import struct
from datetime import date

import pytest

from harness import eventually
from harness.serving import serving_shop
from harness.wire import Wire, request, wires
from harness.workbooks import NAMES, TEA, Formatted, tea, with_xml, workbook, zipped

HEADER = ",".join(NAMES) + "\n"
DAY = "2036-11-11,2036-11-11"
WINDOW = ["--set", "beginTime=2036-11-11", "--set", "endTime=2036-11-11"]
READER = "a-token-that-may-only-read"
ROUTE = "/admin/sales/import?dryRun=true"


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    admin = {"tokens": [{"name": "reader", "token": READER, "scopes": ["read"]}]}
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, admin=admin, shop={"time_zone": "UTC"}) as shop:
        yield shop


def try_import(shop, sheet, *flags):
    path = shop.folder / "sheet"
    path.write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
    return shop.run("sale", "import", path, "--dry-run", *flags)


def read(shop, fields, sheet, *flags):
    """The named fields of each sale, with times to the minute."""
    sales = try_import(shop, sheet, "--json", *flags).ok().json["sales"]
    return [[sale[name][:16] if "Time" in name else sale[name] for name in fields.split()] for sale in sales]


def refusal(shop, sheet, *flags):
    result = try_import(shop, sheet, *flags)
    assert result.status == 2, result
    return result.stderr


@pytest.mark.sanitized
@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True}])
def test_a_workbook_has_typed_dates_and_exact_money(shop, options):
    formula = [690123456789012, "Cup", ("=0.1+0.2", 0.1 + 0.2), *TEA[3:]]
    book = workbook({"Tea": [NAMES, TEA, formula]}, **options)
    assert read(shop, "sku title payValue stock beginTime endTime", book) == [
        ["TEA", "龙井", 1999, 1500, "2036-11-11T10:30", "2036-11-14T00:00"],
        ["690123456789012", "Cup", 30, 1500, "2036-11-11T10:30", "2036-11-14T00:00"],
    ]


@pytest.mark.sanitized
def test_a_bad_workbook_is_refused_with_its_cause(shop):
    for book, cause in [
        (tea(sku=69012345678901234), "may have lost digits"),
        (tea(price=("=19.99*0.8", 15.992)), "ROUND"),
        (tea(price=("=A1", 0)), "result was not saved"),
        (tea(requiredGroup=("=NA()", "#N/A")), '"#N/A" is an error of the spreadsheet'),
        (tea()[:-100], "is damaged"),
        (with_xml(tea(), b"</worksheet>", b"<!-- x"), "is damaged"),
        (with_xml(tea(), b"<sheetData>", b"<a>" * 100), "nested too deeply"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), "such as .ods"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old .xls workbook, or one with a password"),
    ]:
        reply = shop.admin.post(ROUTE, body=book)
        assert (reply.status, cause in reply.message) == (400, True), reply


def test_the_unpacked_size_is_limited_whatever_the_archive_claims(shop):
    book = bytearray(with_xml(tea(), b"<sheetData>", (b" " * 2**20 + b"<a/>") * 65 + b"<sheetData>"))
    assert "more than 64 MiB" in refusal(shop, book)
    struct.pack_into("<I", book, book.rindex(b"PK\x01\x02") + 24, 1000)
    assert re.search("more than 64 MiB|is damaged", refusal(shop, book))


def test_a_worksheet_is_chosen_only_if_no_other_can_be_meant(shop):
    sheets = {"Notes": [["Ask Ann"]], "Old": [NAMES, ["OLD", *TEA[1:]]], "New": [NAMES, TEA]}
    assert '"Old", "New"; name one, like --worksheet Old' in refusal(shop, workbook(sheets))
    assert read(shop, "sku", workbook(sheets), "--worksheet", "old") == [["OLD"]]
    result = try_import(shop, workbook(sheets, hidden=["Old"])).ok()
    assert "read worksheet New" in result.stdout
    assert 'Worksheet "Old" is hidden' in result.stderr


def test_merged_cells_and_hidden_rows_are_read_as_a_person_sees_them(shop):
    def merged(column):
        book = workbook({"Tea": [NAMES, TEA, ["CUP", *TEA[1:]]]})
        cells = f'</sheetData><mergeCells count="1"><mergeCell ref="{column}2:{column}3"/></mergeCells>'
        return with_xml(book, b"</sheetData>", cells.encode())

    untitled = with_xml(merged("B"), b'<c r="B3" t="s"><v>7</v></c>', b"")
    assert read(shop, "sku title", untitled) == [["TEA", "龙井"], ["CUP", "龙井"]]
    assert "each sale has its own stock" in refusal(shop, merged("D"))
    hidden = try_import(shop, with_xml(tea(), b'<row r="2"', b'<row r="2" hidden="1"')).ok()
    assert "hidden, but were read: 2" in hidden.stderr


def test_a_workbook_with_a_password_is_named_as_such(shop):
    # The lowest bit of a directory entry's flags says that its part is encrypted.
    encrypted = re.sub(rb"(PK\x01\x02....)\x00", lambda entry: entry[1] + b"\x01", tea(), flags=re.DOTALL)
    assert "has a password" in refusal(shop, encrypted)


def test_a_shop_id_that_javascript_rounds_is_shown_as_text_too(shop):
    sheet = f"{HEADER.strip()},shopId\nA,Tea,1,1,{DAY},{2**53 + 1}\n"
    assert read(shop, "shopIdText", sheet) == [[str(2**53 + 1)]]


def test_chinese_names_and_a_type_of_words(shop):
    sheet = f"货号,商品名称,售价（元）,库存,开始时间,结束时间,Type\nA,茶,8,5,{DAY},simple\n"
    assert read(shop, "sku title payValue stock", sheet) == [["A", "茶", 800, 5]]


def test_of_two_chinese_prices_or_stocks_a_person_chooses(shop):
    sheet = "货号,商品名称,售价,特价,库存,可售库存,系列,支付时限\nA,茶,100,59,5000,20,春季,15\n"
    assert "may be the price too" in refusal(shop, sheet, *WINDOW)
    chosen = [*WINDOW, "--column", "price=特价"]
    assert "may be the stock too" in refusal(shop, sheet, *chosen)
    (sale,) = try_import(shop, sheet, "--json", *chosen, "--column", "stock=可售库存").ok().json["sales"]
    assert (sale["payValue"], sale["stock"], sale.keys() & {"campaign", "payWithin"}) == (5900, 20, set())


def test_a_row_with_a_sku_has_totals_only_if_that_says_so(shop):
    sheet = "Vendor,sku,title,price,stock\nTotal,OIL-1,Oil,10,5\nTotal,OIL-5,,40,7\n,合计,共2款,50,12\n"
    assert read(shop, "sku", sheet, *WINDOW, "--fill-down", "title") == [["OIL-1"], ["OIL-5"]]


def test_what_a_spreadsheet_shows_otherwise_than_it_stores_is_not_misread(shop):
    assert "may have swapped" in refusal(shop, tea(beginTime=date(2036, 1, 11), endTime="13/11/2036"))
    for code in ('"TS-"0000', "000-0000", "0.00"):
        assert "is shown otherwise" in refusal(shop, tea(sku=Formatted(12, code)))
    assert read(shop, "sku payValue", tea(sku=Formatted(12, "0000"), price=Formatted(1999, "#,##0.00"))) == [
        ["0012", 199900]
    ]

    as_text = with_xml(tea(), b"><v>49992</v>", b' t="d"><v>2036-11-13T00:00:00</v>')
    for book in (as_text, tea(endTime=Formatted(49992, 56))):
        assert read(shop, "endTime", book) == [["2036-11-14T00:00"]]


def test_another_shops_export_takes_one_command(shop):
    sheet = "Handle,Name,Size,Offer,Regular\ntee,Tee,S,18,20\ntee,,M,,20\nset,Set,,,\n"
    flags = ["--column", "sku=Handle+Size", "--column", "title=Name", "--column", "price=Offer|Regular"]
    flags += ["--set", "stock=10", "--fill-down", "title", *WINDOW]
    assert "--skip-without price" in refusal(shop, sheet, *flags)
    sales = read(shop, "sku title payValue stock", sheet, *flags, "--skip-without", "price")
    assert sales == [["tee S", "Tee", 1800, 10], ["tee M", "Tee", 2000, 10]]
    assert 'no column "Nr"' in refusal(shop, sheet, *flags, "--column", "shopId=Nr")

    query = "&column=title=Name&column=sku=Name&set=stock=3&set=price=2"
    (sale,) = shop.admin.post(ROUTE + query, body=f"Name,beginTime,endTime\nTee,{DAY}").ok()["sales"]
    assert (sale["sku"], sale["title"], sale["stock"], sale["payValue"]) == ("Tee", "Tee", 3, 200)


def test_german_numbers_and_dates_inches_and_totals(shop):
    sheet = HEADER.replace(",", ";") + 'TV;TV 55" black;499;1.500;01.11.2036;13.11.2036\nSumme;;499;1.500\n'
    assert read(shop, "title stock beginTime", sheet) == [['TV 55" black', 1500, "2036-11-01T00:00"]]
    assert "Row 3 has totals" in try_import(shop, sheet).stderr
    assert "may mean 1500, or 1 with decimals" in refusal(shop, sheet.replace("499", "4.99"))


@pytest.mark.parametrize(("title", "encoding"), [("Café crème", "windows-1252"), ("跑鞋", "GBK")])
def test_a_refusal_shows_the_title_in_likely_encodings(shop, title, encoding):
    sheet = f"{HEADER}A,{title},8,5,{DAY}\n".encode(encoding)
    assert re.search(f'--encoding {encoding} +"{title}"', refusal(shop, sheet))
    assert read(shop, "title", sheet, "--encoding", encoding) == [[title]]


def test_gbk_that_is_also_utf8_is_shown_as_it_was_read(shop):
    sheet = f"{HEADER}A,女鞋,8,5,{DAY}\n".encode("gbk")
    assert 'read as UTF-8, with titles like "ŮЬ"' in try_import(shop, sheet).ok().stdout


def announce(token, size, path=ROUTE):
    headers = [f"Authorization: Bearer {token}", "Expect: 100-continue", f"Content-Length: {size}"]
    return request("POST", path, *headers)


@pytest.mark.sanitized
def test_only_who_may_import_may_send_a_large_body(shop):
    sheet = f"{HEADER[:-1]},note\nA,Tea,8,5,{DAY},".ljust(8 * 2**20, "x").encode()
    for body in (sheet, iter([sheet[:100], sheet[100:]])):
        assert shop.admin.post(ROUTE, body=body).ok()["new"] == 1
    for data in (
        announce("stranger", 65537),
        announce(READER, 65537),
        announce(shop.admin_token, 65537, "/admin/sessions"),
        announce(shop.admin_token, len(sheet) + 1),
    ):
        with Wire(shop.server.port) as wire:
            assert wire.ask(data).status == 413


def test_four_large_bodies_are_taken_at_once(shop):
    def status():
        with Wire(shop.server.port) as wire:
            return wire.ask(announce(shop.admin_token, 2**20)).status

    with wires(shop.server.port, 4) as uploads:
        assert [wire.ask(announce(shop.admin_token, 2**20)).status for wire in uploads] == [100] * 4
        assert status() == 503
    eventually(lambda: status() == 100)
