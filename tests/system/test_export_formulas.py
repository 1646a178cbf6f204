"""No text of an order becomes a formula, whichever separator the spreadsheet expects."""

import csv
import io
import re
import time

import jwt

from harness import Client, eventually

SECRET = "the-secret-that-signs-the-shops-tokens"
# Each text, and its cell in a spreadsheet that separates by commas.
CELLS = {
    "x;=1+1;y": "x;'=1+1;y",
    'x;"+1;@y': "x;'\"+1;'@y",
    "=1; -1;＝1": "'=1;' -1;'＝1",
    "x\t=1+1": "x\t'=1+1",
    "x\r\n=1+1": "x\r\n'=1+1",
    "a;b=c,=d": "a;b=c,=d",
}


def rows_of(export, separator):
    return list(csv.reader(io.StringIO(export, newline=""), delimiter=separator))


def export_an_order_with(shop, text):
    """The text is the order's subject and its payment's id, and its sku where that may have such signs."""
    sale = shop.sale(sku=text if text.isprintable() else "plain")
    token = jwt.encode({"sub": text, "exp": int(time.time()) + 600}, SECRET)
    buyer = Client(shop.server.port, f"Bearer {token}")
    order = eventually(lambda: buyer.post(f"/voucher-order/seckill/{sale.id}").json.get("orderId"))
    sale.wait_for_rows(1)
    shop.admin.post(f"/admin/orders/{order}/pay", {"paymentId": text}).ok()
    return shop.admin.get(f"/admin/sales/{sale.id}/orders?format=csv").body.decode("utf-8-sig")


def test_a_separator_within_a_text_starts_no_formula(make_shop):
    shop = make_shop(shop={"jwt_secret": SECRET})
    shop.serve()
    for text, expected in CELLS.items():
        export = export_an_order_with(shop, text)
        for separator in ",;\t":
            # Long numbers are written as formulas of our own.
            cells = [
                cell for row in rows_of(export, separator) for cell in row if not re.match(r'="\d+"', cell)
            ]
            assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@＝"))] == []
        row = dict(zip(*rows_of(export, ","), strict=True))
        assert row["subject"] == row["paymentId"] == expected
        assert row["sku"] == (expected if text.isprintable() else "plain")
