"""Editing, deleting and finding sales, the log of who did so, and warnings about what was ignored."""

import json
from datetime import datetime
from urllib.parse import urlencode

import pytest

from harness import Client, Sale
from harness.planting import at_once, pages, settled
from harness.rules import ask_for, edit, join_groups, new_campaign, win
from harness.serving import serving_shop

RULES = {"maxQuantity": 2, "campaign": "launch", "requiredGroup": "gold", "mayRebuy": False}
TOKENS = [
    {"name": "Ann", "token": "the-secret-of-ann-at-the-desk", "scopes": ["sales"]},
    {"name": "reader", "token": "the-secret-of-a-mere-reader", "scopes": ["read"]},
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, admin={"tokens": TOKENS}) as shop:
        shop.ann, shop.reader = (Client(shop.server.port, f"Bearer {each['token']}") for each in TOKENS)
        yield shop


def delete(sale, client=None):
    return (client or sale.shop.admin).request("DELETE", f"/admin/sales/{sale.id}")


@pytest.mark.sanitized
def test_an_edit_binds_later_wins_only(shop):
    sale = shop.sale(stock=10)
    before = win(sale, 1).stored()
    quitter = win(sale, 2).stored()
    quitter.cancel().ok()
    settled(sale)

    changes = {"payValue": 500, "actualValue": 900, "payWithin": 600, "maxQuantity": 3, "mayRebuy": False}
    shown = edit(sale, **changes, sku=" A-1 ").ok()
    assert shown | changes | {"sku": "A-1"} == shown
    assert ask_for(sale, 2).code == "forfeited"
    after = win(sale, 3, 3).stored()
    old, new = before.get().ok(), after.get().ok()
    assert (old["payValue"], old.get("payBy"), new["payValue"]) == (8000, None, 1500)
    time_to_pay = datetime.fromisoformat(new["payBy"]) - datetime.fromisoformat(new["createTime"])
    assert 599 <= time_to_pay.total_seconds() <= 602

    edit(sale, maxQuantity=1, mayRebuy=True, payWithin=None).ok()
    assert ask_for(sale, 2, 2).code == "over_limit"
    assert "payBy" not in win(sale, 2).stored().get().ok()
    after.cancel().ok()
    assert settled(sale)["stock"] == 8


def test_a_bad_rule_is_named_and_changes_nothing(shop):
    sale = shop.sale(maxQuantity=2)
    before = shop.admin.get(f"/admin/sales/{sale.id}").ok()
    bad = [("maxQuantity", value) for value in (0, 101, 1.5, "two")]
    bad += [("mayRebuy", "perhaps"), ("requiredGroup", ["gold"]), ("sku", "鞋" * 129), ("max_quantity", 2)]
    bad += [("payValue", -1), ("payValue", 2**62), ("status", 4), ("payWithin", 0), ("campaign", "c" * 129)]
    for field, value in bad:
        rules = {field: value} | ({"maxQuantity": 2} if field == "payValue" else {})
        created = shop.admin.post("/voucher/seckill", shop.voucher(**rules))
        for reply in (created, edit(sale, title="Changed", **{field: value})):
            assert (reply.status, reply.json.get("field")) == (400, field), (value, reply)
    assert edit(sale, campaign="later").json["field"] == "campaign"
    assert shop.admin.get("/admin/sales?limit=1").ok()[0] | {"orders": before["orders"]} == before


@pytest.mark.sanitized
@pytest.mark.parametrize("rules", [{}, RULES], ids=["plain", "with rules"])
def test_only_a_sale_that_nobody_touched_can_be_deleted(shop, rules):
    join_groups(shop, 1, "gold")
    wrong, touched = (shop.sale(**rules) for _ in range(2))
    win(touched, 1).stored().cancel().ok()
    assert (delete(touched).status, delete(touched).code) == (409, "has_orders")
    assert settled(touched)["stock"] == 10

    assert delete(wrong, shop.reader).status == 403
    wrong.get().ok()
    delete(wrong).ok()
    assert ask_for(wrong, 1).code == wrong.get().code == delete(wrong).code == "no_such_sale"
    assert wrong.id not in [voucher["id"] for voucher in shop.http.get("/voucher/list/1").ok()]
    assert shop.scalar("SELECT COUNT(*) FROM tb_voucher WHERE id = %s", wrong.id) == 0
    assert [key for key in shop.redis.keys(f"seckill:*:{wrong.id}") if ":activity:" not in key] == []
    join_groups(shop, 2, "gold")
    win(touched if not rules else shop.sale(**rules), 2)


def test_a_win_that_is_still_queued_keeps_its_sale(idle_shop):
    idle_shop.serve("gateway")
    sale = idle_shop.sale()
    order = win(sale, 1)
    assert delete(sale).code == "has_orders"
    win(sale, 2)
    idle_shop.serve("relay,writer")
    order.stored()


def test_of_a_purchase_and_a_delete_exactly_one_succeeds(shop):
    shop.login_once([1])
    for _ in range(10):
        sale = shop.sale()
        bought, deleted = at_once(lambda sale=sale: ask_for(sale, 1), lambda sale=sale: delete(sale))
        assert (bought.code, deleted.code) in [(None, "has_orders"), ("no_such_sale", None)]
        if bought.success:
            bought.stored()


@pytest.mark.sanitized
def test_sales_are_found_by_title_state_campaign_and_sku(shop):
    campaign = new_campaign()
    titles = ["跑鞋 50% off", "跑鞋 500 off", "Trail_Runner's \\", "trail runner"]
    half, gone, later, hidden = (
        shop.sale(title=title, campaign=campaign, sku=f"F-{number}", **options).id
        for number, (title, options) in enumerate(
            zip(titles, [{}, {"stock": 0}, {"begins_in": 600}, {"status": 2}], strict=True)
        )
    )

    def found(**query):
        return [sale["id"] for sale in pages(shop.reader, f"/admin/sales?{urlencode(query)}", 1)]

    assert found(campaign=campaign) == [hidden, later, gone, half]
    assert found(q="跑鞋") == [gone, half]
    assert found(q="50%") == found(q="50%  跑鞋") == found(q="50%\u3000跑") == [half]
    assert found(q="50% trail") == []
    assert found(q=" TRAIL ") == [hidden, later]
    assert found(q="l_r") == found(q="'s \\") == [later]
    assert gone in found(q=gone)
    assert found(sku="F-1") == [gone]
    assert found(sku="F-") == found(q="' OR 1=1 -- ") == found(sku="F-1", state="open") == []
    for state, sale in {"open": half, "sold_out": gone, "not_started": later, "delisted": hidden}.items():
        assert found(campaign=campaign, state=state) == [sale]
    assert shop.admin.get("/admin/sales?state=opne").json["field"] == "state"

    flags = ["--campaign", campaign, "--state", "open", "--search", "跑鞋", "--sku", "F-0"]
    assert [sale["id"] for sale in shop.run("sale", "list", *flags, "--json").ok().json] == [half]


@pytest.mark.sanitized
def test_the_log_says_who_did_what(shop):
    sale = Sale(shop, shop.ann.post("/voucher/seckill", shop.voucher(5)).ok())
    path = f"/admin/sales/{sale.id}"
    for _ in range(2):  # A repeat changes nothing, and is no action. Nor is a refusal.
        shop.ann.patch(path, {"payValue": 9900, "sku": "A", "actualValue": 10000}).ok()
        shop.ann.post(f"{path}/pause").ok()
        shop.ann.post(f"{path}/restock", {"delta": 3}, headers={"Idempotency-Key": "three"}).ok()
        assert shop.ann.post(f"{path}/restock", {"delta": -99}).status == 409
    shop.run("sale", "resume", sale.id).ok()
    shop.ann.post(f"{path}/repair").ok()
    shop.run("sale", "delete", sale.id).ok()

    actions = pages(shop.reader, f"/admin/actions?voucherId={sale.id}", 2)[::-1]
    assert [(each["action"], each["by"]) for each in actions] == [
        *((verb, "Ann") for verb in ("create", "edit", "pause", "restock")),
        ("resume", "command line"),
        ("repair", "Ann"),
        ("delete", "command line"),
    ]
    created, edited, _, restocked, _, _, deleted = (each["changes"] for each in actions)
    assert (created["payValue"], deleted["payValue"]) == ({"to": 8000}, {"from": 9900})
    assert edited == {"payValue": {"from": 8000, "to": 9900}, "sku": {"to": "A"}}
    assert restocked == {"total": {"from": 5, "to": 8}}
    times = [datetime.fromisoformat(each["time"]) for each in actions]
    assert times == sorted(times)
    assert shop.reader.get("/admin/actions?limit=1").ok() == actions[-1:]
    assert shop.run("sale", "actions", sale.id, "--json").ok().json == actions[::-1]


def test_what_is_ignored_is_named(shop):
    def named(reply):
        reply.ok()
        return [warning.split()[0] for warning in reply.json.get("warnings", [])]

    assert named(shop.admin.post("/voucher/seckill", shop.voucher(**RULES, id=None))) == []
    assert named(shop.admin.post("/voucher/seckill", shop.voucher(colour="red"))) == ["colour"]
    assert "maxQuantity" in named(shop.admin.post("/voucher", shop.voucher(maxQuantity=2)))
    for path in ("/admin/sales", "/admin/orders", "/admin/events", "/admin/actions"):
        assert named(shop.admin.get(f"{path}?limit=1&colour=a")) == ["colour"], path
        assert named(shop.admin.get(f"{path}?limit=1")) == [], path
    sale = shop.sale()
    assert named(shop.admin.post(f"/admin/sales/{sale.id}/pause", {"why": "a slip"})) == ["why"]

    result = shop.run("sale", "create", "--file", "-", input=json.dumps(shop.voucher(colour="red"))).ok()
    assert result.stdout.strip().isdigit()
    assert result.stderr.startswith("seckill: colour was ignored")


def test_the_commands_set_show_and_remove_rules(shop):
    flags = ["--max-quantity", 2, "--campaign", "launch", "--required-group", "gold", "--may-rebuy", "false"]
    created = (
        shop.run("sale", "create", "--stock", 5, "--pay-value", 1, "--sku", "007", *flags, "--json").ok().json
    )
    assert created | RULES | {"sku": "007"} == created
    shown = shop.run("sale", "show", created["id"]).ok().stdout
    assert all(f"{name} = {json.dumps(value)}" in shown for name, value in RULES.items())

    flags = ["--required-group", "", "--may-rebuy", "true", "--pay-value", 100, "--pay-within", "15m"]
    edited = shop.run("sale", "edit", created["id"], *flags, "--json").ok().json
    assert [edited.get(name) for name in ("requiredGroup", "mayRebuy", "payWithin")] == [None, True, 900]
    assert win(Sale(shop, created["id"]), 77, 2).stored().get().ok()["payValue"] == 200
    refused = shop.run("sale", "delete", created["id"])
    assert (refused.status, "order" in refused.stderr) == (1, True)


@pytest.mark.parametrize("beside", [{"shop": {"shared": True}}, {"rabbitmq": {"format": "hmdp"}}], ids=str)
def test_beside_hmdp_a_rule_that_it_would_ignore_is_refused(make_shop, beside):
    shop = make_shop(**beside)
    shop.serve("gateway")
    sale = shop.sale(sku="A-1", maxQuantity=1, mayRebuy=True)
    for field, value in RULES.items():
        replies = [shop.admin.post("/voucher/seckill", shop.voucher(**{field: value}))]
        replies += [edit(sale, **{field: value})] * (field != "campaign")
        for reply in replies:
            assert (reply.status, reply.json["field"]) == (400, field)
            assert "hmdp" in reply.message

    sheet = "sku,title,price,stock,beginTime,endTime,campaign\nB,Shoe,1,1,2027-11-11,2027-11-11,launch\n"
    refusal = shop.run("sale", "import", "-", "--dry-run", input=sheet).stderr
    assert 'row 2, column campaign: "launch" cannot be used' in refusal
    assert shop.scalar("SELECT COUNT(*) FROM tb_voucher") == 1
    assert ask_for(sale, 1, 2).code == "over_limit"
    win(sale, 1)
