"""`sale import` and its route: sheets as people save them, all or nothing, and again."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Sale
from harness.planting import at_once, settled, transaction, wait_for_statement
from harness.serving import serving_shop

HEADER = "sku,title,price,worth,stock,beginTime,endTime,maxQuantity,campaign,mayRebuy"
CLEAN = f"""{HEADER}
RUN-42,"跑鞋, 42",19.99,25.50,20,2027-11-11 10:00,2027-11-23 14:30,,runner,false
00731,"Say ""hi"" café",1299.50,,12000,2027-11-11,2027-11-11,4,,
"""
READ = [
    {
        "sku": "RUN-42",
        "title": "跑鞋, 42",
        "payValue": 1999,
        "actualValue": 2550,
        "stock": 20,
        "beginTime": "2027-11-11T10:00:00+08:00",
        "endTime": "2027-11-23T14:30:00+08:00",
        "maxQuantity": 1,
        "campaign": "runner",
        "mayRebuy": False,
    },
    {
        "sku": "00731",
        "title": 'Say "hi" café',
        "payValue": 129950,
        "actualValue": 129950,
        "stock": 12000,
        "beginTime": "2027-11-11T00:00:00+08:00",
        "endTime": "2027-11-12T00:00:00+08:00",
        "maxQuantity": 4,
        "mayRebuy": True,
    },
]
_numbers = itertools.count(1)


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"time_zone": "Asia/Shanghai"}) as shop:
        yield shop


def run_import(shop, sheet, *flags):
    path = shop.folder / f"sales ({next(_numbers)}).csv"
    path.write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
    return shop.run("sale", "import", path, *flags)


def changed(*pairs, sheet=CLEAN):
    for old, new in pairs:
        assert old in sheet, old
        sheet = sheet.replace(old, new)
    return sheet


def open_sheet(name, rows):
    lines = [f"{name}-{row},Shoe {row},19.99,2,2025-01-01,2037-01-01\n" for row in range(rows)]
    return "sku,title,price,stock,beginTime,endTime\n" + "".join(lines)


def count_sales(shop):
    return shop.scalar("SELECT COUNT(*) FROM tb_voucher")


def fields_read(report):
    return [{name: sale[name] for name in sale.keys() - {"row", "result", "id"}} for sale in report["sales"]]


@pytest.mark.sanitized
def test_a_sheet_is_tried_then_imported_and_a_second_run_creates_nothing(shop):
    before = count_sales(shop)
    tried = run_import(shop, CLEAN, "--dry-run").ok()
    assert "payValue=1999" in tried.stdout
    assert tried.stdout.endswith("2 to create, 0 already there\n")
    assert count_sales(shop) == before

    first = run_import(shop, CLEAN, "--json").ok()
    assert [(sale["row"], sale["result"]) for sale in first.json["sales"]] == [(2, "created"), (3, "created")]
    ids = [sale["id"] for sale in first.json["sales"]]
    for sale, wanted in zip(ids, READ, strict=True):
        shown = shop.admin.get(f"/admin/sales/{sale}").ok()
        assert shown | wanted | {"loaded": True, "shopId": 1, "type": 1} == shown
        assert len(shop.admin.get(f"/admin/actions?voucherId={sale}").ok()) == 1

    again = run_import(shop, CLEAN, "--json").ok()
    assert [(sale["id"], sale["result"]) for sale in again.json["sales"]] == [(id_, "exists") for id_ in ids]
    assert first.stderr == again.stderr == ""

    shop.admin.patch(f"/admin/sales/{ids[0]}", {"payValue": 1800}).ok()
    Sale(shop, ids[0]).restock(5).ok()
    longer = CLEAN + "RUN-43,Another,1,,1,2027-11-11,2027-11-11\n"
    third = run_import(shop, longer).ok()
    assert third.stdout.endswith("1 created, 2 already there\n")
    assert f"Row 2 is out of date: sale {ids[0]} now differs in payValue, stock." in third.stderr
    assert shop.admin.get(f"/admin/sales/{ids[0]}").ok()["payValue"] == 1800
    assert count_sales(shop) == before + 3


GERMAN_EXCEL = f"""sep=;\r
{HEADER.replace(",", ";")};\r
RUN-42;跑鞋, 42;19,99;25,5;20;11.11.2027 10:00;23.11.2027 14:30;;runner;FALSCH;\r
;;;;;;;;;;\r
"=""00731""\";"Say ""hi"" café";1.299,50;;12 000;11.11.2027;11.11.2027;4;;WAHR;\r
"""
UNICODE_TEXT = changed((",", "\t"), ("跑鞋\t", "跑鞋,"), ("\n", "\r\n"))
AMERICAN = changed(
    ("2027-11-11 10:00", "11/11/27 10:00 AM"),
    ("2027-11-23 14:30", "11/23/2027 2:30:00\u202fPM"),
    ("1299.50", '"1,299.50"'),
    ("12000", '"12,000"'),
    ("false", "FALSE"),
)
WPS = changed(
    ("2027-11-23 14:30", "2027/11/23 下午2:30"),
    ("2027-11-11,", "2027年11月11日,"),
    ("19.99", "￥１９．９９"),
    ("25.50", "25.5元"),
    ("false", "否"),
)
SAVED = {
    "Excel's CSV UTF-8": (b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),),
    "Excel's Unicode text": (UNICODE_TEXT.encode("utf-16"),),
    "German Excel": (GERMAN_EXCEL, "--dates", "day-first"),
    "American Numbers": (AMERICAN, "--dates", "month-first"),
    "WPS": (WPS.encode("gbk"), "--encoding", "GBK"),
    "an old Mac": (changed(("\n", "\r"), ("é", "e\u0301")).rstrip(),),
    "typed names": (changed(("beginTime,endTime,maxQuantity", "Begin Time , END_TIME,max-quantity")),),
    "pasted blanks": (changed((",runner,", ", runner\u00a0,"), (",20,", ",20.0 ,"), ("\n007", "\n  \n007")),),
    "fen": (changed(("worth", "actualValue"), ("25.50", "2550")),),
}


@pytest.mark.sanitized
def test_a_sheet_as_people_save_it_gives_the_same_sales(shop):
    for program, (sheet, *flags) in SAVED.items():
        result = run_import(shop, sheet, "--dry-run", "--json", *flags).ok()
        assert fields_read(result.json) == READ, program
        assert "was ignored." not in result.stderr, program


def test_money_is_exact(shop):
    amounts = {"0": 0, "0.07": 7, "0.29": 29, "1.1": 110, "4.35": 435, "19.9900": 1999, '"1,299"': 129900}
    amounts["92233720368547758.07"] = 2**63 - 1
    rows = "".join(f"M{fen},Tea,{yuan},1,2027-11-11,2027-11-11\n" for yuan, fen in amounts.items())
    report = shop.run("sale", "import", "-", "--dry-run", "--json", input=open_sheet("", 0) + rows).ok().json
    assert [sale["payValue"] for sale in report["sales"]] == list(amounts.values())


BAD = [
    (changed(("19.99", "19.999")), 'row 2, column price: "19.999" has more than the 2 decimals of CNY'),
    (changed(("19.99", '"19,99"'), ("1299.50", '"1,299"')), 'row 3, column price: "1,299" has more than the'),
    (changed(("19.99", "-5")), 'row 2, column price: "-5" must be an amount in CNY'),
    (changed(("19.99", "#VALUE!")), 'row 2, column price: "#VALUE!" must be an amount in CNY'),
    (changed(("19.99", "9" * 30)), "is too large"),
    (changed(("19.99", "9" * 100_000)), "row 2, column price"),
    (changed(("1299.50", "")), "row 3, column price: is required"),
    (changed(("worth", "payValue"), ("25.50", "20")), 'row 2, column payValue: "20" disagrees'),
    (changed(("price", "payValue"), ("19.99", "49.00")), 'row 2, column payValue: "49.00" has decimals, but'),
    (changed(("worth", "currency"), ("25.50", "JPY")), 'row 2, column currency: "JPY" must be the shop'),
    (changed(("12000", "12.000")), 'row 3, column stock: "12.000" may mean 12000, or 12 with decimals'),
    (changed((",4,", ",101,")), 'row 3, column maxQuantity: "101" must be a whole number from 1 to 100'),
    (changed(("false", "maybe")), 'row 2, column mayRebuy: "maybe" must be true or false'),
    (
        changed(("2027-11-23", "12/11/2027")),
        'column endTime: "12/11/2027 14:30" does not begin with the year',
    ),
    (changed(("2027-11-23 14:30", "46714.6")), 'row 2, column endTime: "46714.6" must be a time like'),
    (changed(("2027-11-23", "2027-11-10")), 'row 2, column endTime: "2027-11-10 14:30" must be after begin'),
    (changed(("00731", "6.90123E+12")), 'row 3, column sku: "6.90123E+12" has an exponent'),
    (changed(("00731", "RUN-42")), 'row 3, column sku: "RUN-42" is also in row 2'),
    (changed(("00731", "")), "row 3, column sku: is required"),
    (
        changed((",4,,", ",4,Runner,")),
        'row 3, column campaign: "Runner" is spelled "runner" in an earlier row',
    ),
    (changed(('"跑鞋, 42"', "跑鞋, 42")), 'row 2, column K: "false" is right of the last named column'),
    (changed(('"跑鞋, 42"', '"Best" TV')), "row 2, column B: has a stray quote"),
    (changed(('café"', "café")), "row 3, column B: opens a quote that is never closed"),
    (changed(("跑鞋, ", "two\r\nlines"), ("\n007", "\r\n\r\n007"), ("12000", "n/a")), "row 4, column stock"),
    (CLEAN + "SUM,,1,,1,2027-11-11,2027-11-11\n", "row 4, column title: is required"),
    (changed(("stock", "stok")), 'row 1: there is no column for stock; these are unknown: "stok"'),
    (changed(("worth", "Price")), "row 1, column D: is the second column for price"),
    (CLEAN.encode("gbk"), "row 2, column B: is not UTF-8 text; save the sheet as .xlsx or CSV UTF-8"),
    (CLEAN.encode("gbk"), "--encoding GBK"),
    (CLEAN.partition("\n")[2], "none of the first rows names the columns"),
    (HEADER, "row 1: no sales follow these names"),
    ("", "the file is empty"),
    (b"PK\x03\x04\x14\x00", "the workbook is damaged"),
    (CLEAN + "," * 300 + "x", "row 4, column KO: is too far right; the most is 256 columns"),
    (open_sheet("many", 10_001), "row 10002: a sheet may have 10000 sales"),
    (b"x" * (8 * 2**20 + 1), "is larger than 8 MiB"),
]


def test_a_bad_sheet_names_the_row_the_column_and_the_cause_and_creates_nothing(shop):
    before = count_sales(shop)
    for sheet, cause in BAD:
        result = run_import(shop, sheet)
        assert (result.status, result.stdout) == (2, ""), (cause, result)
        assert cause in result.stderr
    for flags, cause in [(["--encoding", "GBKK"], "name of an encoding"), (["--dates", "us"], "day-first")]:
        assert cause in run_import(shop, CLEAN, *flags).stderr
    assert "No such file" in shop.run("sale", "import", shop.folder / "absent.csv").stderr
    assert "Is a directory" in shop.run("sale", "import", shop.folder).stderr

    lines = run_import(shop, open_sheet("all", 25).replace("19.99", "\x1b[31m")).stderr.splitlines()
    assert lines[20:] == [
        '  row 21, column price: "\\x1b[31m" must be an amount in CNY, like 19.99',
        "  and 5 more",
    ]
    assert count_sales(shop) == before


def test_what_is_ignored_is_named(shop):
    sheet = "Autumn sales\n\n" + changed(("maxQuantity,campaign", "Vendor,"))
    result = run_import(shop, sheet, "--dry-run").ok()
    assert result.stderr.splitlines()[:3] == [
        "seckill: Row 1 is above the names of the columns, and was ignored.",
        'seckill: Column H, "Vendor", is no field of a sale, and was ignored.',
        "seckill: Column I has no name, and was ignored.",
    ]
    assert result.stdout.startswith("row 4 ")


def test_a_row_that_mysql_refuses_leaves_no_sale(shop):
    before, keys = count_sales(shop), set(shop.redis.keys("seckill:stock:*"))
    shop.sql("ALTER TABLE tb_voucher ADD CONSTRAINT planted CHECK (title <> 'Last shoe')")
    sheet = open_sheet("refused", 30).replace("Shoe 29", "Last shoe")
    try:
        result = run_import(shop, sheet)
    finally:
        shop.sql("ALTER TABLE tb_voucher DROP CONSTRAINT planted")
    assert result.status != 0
    assert "row 31" in result.stderr
    assert "planted" in result.stderr
    assert (count_sales(shop), set(shop.redis.keys("seckill:stock:*"))) == (before, keys)
    assert run_import(shop, sheet, "--json").ok().json["new"] == 30


def test_two_imports_at_once_create_each_sale_once(shop):
    sheet, before = open_sheet("race", 40), count_sales(shop)
    with ThreadPoolExecutor() as pool:
        # Whichever import is first stops at its first insert, having seen that no sku exists.
        with transaction(shop, "SELECT id FROM tb_voucher WHERE id > 1000000 FOR UPDATE"):
            racing = pool.submit(
                at_once,
                lambda: run_import(shop, sheet, "--json").ok().json,
                lambda: shop.admin.post("/admin/sales/import", body=sheet).ok(),
            )
            wait_for_statement(shop, "INSERT INTO", 2)
        reports = racing.result()
    assert sorted(report["new"] for report in reports) == [0, 40]
    assert [sale["id"] for sale in reports[0]["sales"]] == [sale["id"] for sale in reports[1]["sales"]]
    assert count_sales(shop) == before + 40

    sale = Sale(shop, reports[0]["sales"][-1]["id"])
    assert sale.buy_when_available(1).stored().get().ok()["sku"] == "race-39"
    assert settled(sale)["stock"] == 1


@pytest.mark.sanitized
def test_the_route_takes_a_sheet_as_its_body(shop):
    def post(sheet, query=""):
        return shop.admin.post(
            f"/admin/sales/import{query}", body=sheet, headers={"Content-Type": "text/csv"}
        )

    before = count_sales(shop)
    tried = post(("Title\n" + WPS).encode("gbk"), "?dryRun=true&encoding=GBK")
    assert fields_read(tried.ok()) == READ
    assert tried.json["warnings"][0] == "Row 1 is above the names of the columns, and was ignored."

    refused = post(changed(("19.99", "19.999"), ("2027-11-11,2", "11/11/2027,2")))
    assert (refused.status, refused.code) == (400, "invalid")
    problems = refused.json["problems"]
    assert [(each["row"], each["column"]) for each in problems] == [(2, "price"), (3, "beginTime")]
    assert "dates=day-first" in problems[1]["cause"]
    assert "“Dates look like”" in problems[1]["words"]["en"]
    assert problems[0]["sheet"]["columns"][2] == {"name": "price", "sample": "19.999", "knownAs": "price"}

    unknown = post("Autumn\n\nRef;Tags (x,y);Each\n;;4\nA-1;a,b;5\n").json["problems"][0]["sheet"]["columns"]
    assert [list(each.values()) for each in unknown] == [["Ref", "A-1"], ["Tags (x,y)", "a,b"], ["Each", "4"]]

    sheet = open_sheet("posted", 2)
    for query in ("?dry_run=true", "?dryRun=perhaps", "?dryRun", "?dryRun="):
        assert post(sheet, query).status == 400, query
    assert shop.http.post("/admin/sales/import", body=sheet).status == 401
    assert count_sales(shop) == before

    assert post(sheet).ok()["new"] == 2
    assert count_sales(shop) == before + 2


@pytest.mark.long
def test_the_largest_sheet_is_imported(idle_shop):
    rules = "条" * 250
    rows = [f"{row},Shoe,19.99,2,2025-01-01,2037-01-01,{rules}\n" for row in range(10_000)]
    sheet = "sku,title,price,stock,beginTime,endTime,rules\n" + "".join(rows)
    assert len(sheet.encode()) > 7.5 * 2**20
    assert run_import(idle_shop, sheet, "--json").ok().json["new"] == 10_000
    assert run_import(idle_shop, sheet, "--json").ok().json["existing"] == 10_000
    assert len(idle_shop.redis.keys("seckill:stock:*")) == 10_000


def test_rows_get_their_own_ids_where_two_masters_share_them_out(idle_shop):
    """MySQL also counts from 1 again, as after a restore, though the ids up to 9 have been given."""
    shop = idle_shop
    shop.sql("SET GLOBAL auto_increment_increment = 2")
    try:
        for sale in run_import(shop, open_sheet("old", 5), "--json").ok().json["sales"]:
            shop.run("sale", "delete", sale["id"]).ok()
        shop.sql("ALTER TABLE tb_voucher AUTO_INCREMENT = 1")
        created = run_import(shop, open_sheet("new", 120), "--json").ok().json["sales"]
    finally:
        shop.sql("SET GLOBAL auto_increment_increment = 1")

    rows = shop.sql("SELECT id, sku, title FROM tb_voucher JOIN seckill_sale ON voucher_id = id ORDER BY id")
    assert rows == [
        {"id": sale["id"], "sku": f"new-{row}", "title": f"Shoe {row}"} for row, sale in enumerate(created)
    ]
    assert all(row["id"] > 9 and row["id"] % 2 == 1 for row in rows)
