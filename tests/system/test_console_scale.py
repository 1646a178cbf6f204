"""The console's lists with 10,000 sales and a million orders. `--long -s` prints the figures."""

import re
import time

import pytest
from playwright.sync_api import expect

from harness.console import go, link, open_console, rows
from harness.planting import plant_orders

pytestmark = [pytest.mark.long, pytest.mark.timeout(1800)]


def test_every_list_is_shown_within_three_seconds(visitor, idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    big = shop.sale(stock=1_000_000, sku="BIG")
    base = plant_orders(big, 1_000_000)
    sheet = shop.folder / "sales.csv"
    lines = (
        f"S-{number},Lot {number}.,1,5,2020-01-01,2037-01-01,c{number // 10}\n" for number in range(9999)
    )
    sheet.write_text("sku,title,price,stock,beginTime,endTime,campaign\n" + "".join(lines))
    shop.run("sale", "import", sheet, timeout=900).ok()
    shop.sql("ANALYZE TABLE tb_voucher_order, tb_seckill_voucher, seckill_sale")

    page = open_console(visitor, shop, "/sales/import")
    seconds = {}
    for route, count in [
        ("/sales", 25),
        ("/sales?q=9937.+lot", 1),
        ("/sales?sku=S-37", 1),
        ("/sales?state=sold_out", 0),
        ("/campaign?name=c3", 10),
        ("/log", 50),
        ("/orders", 50),
        ("/orders?newerThan=0", 50),
        (f"/orders?voucherId={big.id}&olderThan={base + 500_000}", 50),
        (f"/orders?voucherId={big.id}&state=unpaid", 50),
        (f"/orders?voucherId={big.id}&state=paid", 0),
        (f"/orders?orderId={base + 37}", 1),
        ("/orders?subject=37", 1),
        ("/orders?sku=BIG", 50),
        ("/orders?sku=S-37", 0),
        ("/orders?state=refunded", 0),
        ("/orders?wonFrom=2020-01-01T00:00:00Z&wonTo=2020-01-02T00:00:00Z", 0),
        (f"/sales/{big.id}", None),
    ]:
        go(page, "/sales/import")
        expect(page.get_by_text("Check the sheet")).to_be_visible()
        began = time.monotonic()
        go(page, route)
        nothing = page.get_by_text(re.compile("No (orders|sales) match"))
        shown = link(page, "Unpaid 1,000,000") if count is None else rows(page).first if count else nothing
        shown.wait_for()
        seconds[route] = round(time.monotonic() - began, 2)
        assert rows(page).count() == (count or 0), route
    print(*(f"\n{taken:5.2f} s  {route}" for route, taken in seconds.items()))
    assert {route: taken for route, taken in seconds.items() if taken > 3} == {}
