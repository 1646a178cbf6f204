"""A slip is refused, not carried out: a missing price, a name close to one of ours, an unknown field."""

import json
import re

import pytest

from harness import ROOT, Sale
from harness.line import LineSale
from harness.planting import settled
from harness.serving import serving_shop

# Each is a query and a body.
SLIPS = [
    ("", '{"units": 1}'),
    ("", '{"units": null}'),
    ("", "units=1"),
    ("", '{"units": 1'),
    ("", "[1]"),
    ("?units=1", None),
    ("?dryRun", None),
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"time_zone": "Asia/Shanghai"}) as shop:
        yield shop


def count_vouchers(shop):
    return shop.scalar("SELECT COUNT(*) FROM tb_voucher")


def assert_refuses_slips(client, method, path):
    for query, body in SLIPS:
        reply = client.request(method, path + query, body=body)
        assert (reply.status, reply.code) == (400, "invalid"), (path, query, body)
        assert reply.json["field"] in ("units", "dryRun", "body"), reply


def import_sheet(shop, sku, *flags, **cells):
    row = {"sku": sku, "title": "Tea", "price": 8, "stock": 5, "beginTime": "2036-11-11 10:00"}
    row |= {"endTime": "2036-11-11"} | cells
    sheet = f"{','.join(row)}\n{','.join(map(str, row.values()))}\n"
    return shop.run("sale", "import", "-", *flags, input=sheet)


def test_a_sale_without_a_price_is_refused_and_a_price_of_0_is_free(shop):
    before = count_vouchers(shop)
    refused = shop.run("sale", "create", "--stock", 5)
    assert (refused.status, refused.stdout, count_vouchers(shop)) == (2, "", before)
    assert "--pay-value is required" in refused.stderr

    free = Sale(shop, int(shop.run("sale", "create", "--stock", 5, "--pay-value", 0).ok().stdout))
    assert free.buy(1).wait_for("paid").get().ok()["payValue"] == 0


def test_a_new_sale_with_an_empty_rule_is_refused(shop):
    refused = shop.run("sale", "create", "--stock", 5, "--pay-value", 1, "--required-group", "")
    assert (refused.status, refused.stdout) == (2, "")
    assert "--required-group is empty" in refused.stderr


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("requiredGroups", "requiredGroup"), ("Group", "requiredGroup"), ("campain", "campaign")],
)
def test_a_name_close_to_one_of_ours_is_refused_with_the_right_one(shop, typed, meant):
    before, voucher = count_vouchers(shop), shop.voucher(**{typed: "gold"})

    reply = shop.admin.post("/voucher/seckill", voucher)
    assert (reply.status, reply.message) == (400, f"{typed} is unknown; did you mean {meant}?")
    for result in (
        shop.run("sale", "create", "--file", "-", input=json.dumps(voucher)),
        import_sheet(shop, "CLOSE", **{typed: "gold"}),
    ):
        assert (result.status, result.stdout) == (2, "")
        assert f"did you mean {meant}?" in result.stderr
    assert count_vouchers(shop) == before


def test_a_sale_is_not_opened_without_what_its_request_asked_for(shop):
    before = count_vouchers(shop)
    assert shop.admin.post("/voucher/seckill", shop.voucher(paused=True)).json.get("field") == "paused"
    in_query = shop.admin.post("/voucher/seckill?requiredGroup=gold", shop.voucher())
    assert (in_query.json.get("field"), count_vouchers(shop)) == ("requiredGroup", before)


def test_hmdps_own_fields_and_unrelated_columns_pass(shop):
    theirs = {"id": 7, "createTime": "2025-04-13T10:00:00", "updateTime": "2025-04-13T10:00:00"}
    for path in ("/voucher", "/voucher/seckill"):
        assert shop.admin.post(path, shop.voucher(**theirs)).success, path
    columns = dict.fromkeys(["ID", "Vendor", "SEO Title", "Tax status", "Regular price", "Width"], "x")
    assert import_sheet(shop, "UNRELATED", "--json", **columns).ok().json["new"] == 1


def test_a_changed_row_of_a_sale_that_exists_is_refused(shop):
    (created,) = import_sheet(shop, "AGAIN", "--json").ok().json["sales"]

    for flags in ([], ["--dry-run"]):
        refused = import_sheet(shop, "AGAIN", *flags, price=80, stock=4, requiredGroup="gold")
        assert refused.status == 2
        assert (
            f"sale {created['id']} has this sku, and differs in payValue, requiredGroup, stock"
            in refused.stderr
        )

    shop.admin.patch(f"/admin/sales/{created['id']}", {"payValue": 8000}).ok()
    assert import_sheet(shop, "AGAIN", price=80).ok().stderr == ""


def test_a_misspelt_filter_does_not_list_everything(shop):
    for query, meant in [("status=paid", "state"), ("user=7", "userId"), ("skus=A", "sku")]:
        reply = shop.admin.get(f"/admin/orders?{query}")
        assert reply.status == 400, query
        assert reply.message.endswith(f"did you mean {meant}?")
    assert shop.admin.get("/admin/orders?state=&_t=1").success


@pytest.mark.parametrize(("verb", "state"), [("refund", "refunded"), ("redeem", "redeemed")])
def test_a_refund_or_redemption_with_an_unknown_field_takes_nothing(shop, verb, state):
    order = shop.sale(maxQuantity=3).buy(1, json={"quantity": 3}).stored()
    order.pay().ok()
    path = f"/admin/orders/{order.id}/{verb}"

    assert shop.admin.post(path, {"quantity": 1}).status == 400
    assert_refuses_slips(shop.admin, "POST", path)

    assert order.get().state == "paid"
    assert shop.admin.post(path, {}).state == state


def test_a_buyer_who_slips_keeps_her_order_and_her_place(shop):
    sale = LineSale(shop, 1)
    order = sale.buy(1).stored()
    sale.join(2)

    assert_refuses_slips(shop.buyer(1), "POST", f"/voucher-order/{order.id}/cancel")
    assert_refuses_slips(shop.buyer(2), "DELETE", f"/voucher-order/seckill/{sale.id}/entry")

    assert (order.get().state, sale.entry(2).state) == ("unpaid", "waiting")


def test_every_change_by_the_shop_refuses_an_unknown_field_unless_it_is_listed_here(shop):
    lenient = {"/admin/sales/{id}/pause", "/admin/orders/{orderId}/pay", "/admin/doctor", "/admin/sessions"}
    lenient.add("/admin/sales/import")  # Its body is a sheet.
    lenient.add("/admin/campaigns/{name}/pause")
    sale, unsold = shop.sale(), shop.sale()
    order = sale.buy(1).stored()
    actions = shop.admin.get("/admin/actions").ok()

    paths = json.loads((ROOT / "src/api/openapi.json").read_text())["paths"]
    changes = [(method, path) for path in paths.keys() - lenient for method in paths[path] if method != "get"]
    changes = [(method.upper(), path) for method, path in changes if path.startswith("/admin/")]
    assert len(changes) >= 12
    parts = {"id": unsold.id, "orderId": order.id, "name": "tour", "subject": "ann", "ticket": "0" * 16}
    for method, path in changes:
        assert_refuses_slips(shop.admin, method, path.format(**parts))

    assert shop.admin.post(f"/admin/sales/{unsold.id}/restock", {"delta": 1, "why": "x"}).status == 400
    assert shop.admin.post(f"/admin/sales/{unsold.id}/repair?stock=3").status == 400
    assert (order.get().state, shop.admin.get("/admin/actions").ok()) == ("unpaid", actions)


def test_a_payment_or_a_pause_is_never_refused_for_an_extra_field(shop):
    sale = shop.sale()
    order = sale.buy(1).stored()

    payment = {"paymentId": f"extra-{order.id}", "pay_type": "card", "amounts": [1], "currency": "CNY"}
    paid = shop.admin.post(f"/admin/orders/{order.id}/pay?sign=abc", payment)
    assert (paid.state, len(paid.json.get("warnings", []))) == ("paid", 4)
    assert shop.admin.post(f"/admin/sales/{sale.id}/pause?now", body="please").state == "paused"


@pytest.mark.parametrize("route", ["", "/entry"], ids=["buy", "enter"])
def test_a_quantity_that_cannot_be_read_buys_nothing(shop, route):
    sale = LineSale(shop, 5, maxQuantity=3)
    path, buyer = f"/voucher-order/seckill/{sale.id}{route}", shop.buyer(1)
    form = {"Content-Type": "application/x-www-form-urlencoded"}

    replies = [buyer.post(path, body="quantity=3", headers=form)]
    replies += [buyer.post(path, body=body) for body in ('{"quantity": 3', "3", '{"quantiy":3}', '{"qty":3}')]
    replies += [buyer.post(f"{path}?{query}") for query in ("quantity=3", "qty=3")]
    assert [(reply.status, reply.code) for reply in replies] == [(400, "invalid")] * 7
    assert settled(sale)["stock"] == 5

    # hmdp's page posts no body, and some pages add a parameter to get past caches.
    assert buyer.post(f"{path}?t=1", body="", headers=form).success
    assert settled(sale)["stock"] == 4


def test_each_command_prints_the_times_that_it_understood(shop):
    def times_in(text):
        return sorted(re.findall(r"2036-[-\dT:+]+", text))

    begin, draw, end = "2036-11-11T10:00:00+08:00", "2036-11-11T20:00:00+08:00", "2036-11-12T00:00:00+08:00"
    times = ["--begin", "2036-11-11 10:00", "--draw-time", "2036-11-11 12:00Z", "--end", "2036-11-11"]

    created = shop.run("sale", "create", "--stock", 5, "--pay-value", 800, *times).ok()
    assert re.fullmatch(r"\d+\n", created.stdout)
    assert times_in(created.stderr) == [begin, draw, end]
    assert "8.00 CNY" in created.stderr
    assert times_in(shop.run("sale", "edit", int(created.stdout), *times).ok().stdout) == [begin, draw, end]
    imported = import_sheet(shop, "TIMES", drawTime="2036-11-11 20:00").ok()
    assert times_in(imported.stdout) == [begin, draw, end]
