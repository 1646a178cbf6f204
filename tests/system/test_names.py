"""Slips that could not be corrected are refused: a respelt campaign or sku, and a draw that is over."""

from functools import partial

import pytest

from harness.line import in_seconds
from harness.planting import at_once
from harness.rules import edit

HEADER = "sku,title,price,stock,beginTime,endTime,campaign,drawTime\n"


def create(shop, **fields):
    return shop.admin.post("/voucher/seckill", shop.voucher(**fields))


def sheet(*rows):
    return HEADER + "".join(f"{sku},Shoe,1,1,2020-01-01,2037-01-01,{rest}\n" for sku, rest in rows)


@pytest.mark.parametrize(
    ("field", "name", "slips", "others"),
    [
        (
            "campaign",
            "air runner",
            ["Air Runner", "AIR-RUNNER", "airrunner", "ａｉｒ runner"],
            ["air runner 2"],
        ),
        ("sku", "run-4-1", ["RUN-4-1", "run-4 -1", "ｒｕｎ-4-1"], ["run-41"]),
        ("campaign", "跑鞋🎉", ["跑鞋 🎉"], ["跑鞋🎈", "球鞋🎉"]),
        ("campaign", "かき 2027-1-11", ["かき2027_1_11"], ["かぎ 2027-1-11", "かき 2027-11-1"]),
    ],
)
def test_a_name_that_differs_only_in_its_spelling_is_refused(shared_shop, field, name, slips, others):
    create(shared_shop, **{field: name}).ok()

    for slip in slips:
        refused = create(shared_shop, **{field: slip})
        assert (refused.status, refused.json.get("field")) == (400, field), refused
        assert f'"{name}"' in refused.message
    for accepted in [name, *others]:
        create(shared_shop, **{field: accepted}).ok()


def test_an_edit_may_respell_a_sales_own_sku_but_not_anothers(shared_shop):
    sale, _ = shared_shop.sale(sku="mine"), shared_shop.sale(sku="theirs")
    assert edit(sale, sku="Theirs").status == 400
    assert edit(sale, sku="Mine").ok()["sku"] == "Mine"


def test_of_spellings_that_are_sent_at_once_one_is_taken(shared_shop):
    spellings = ["race", "Race", "RACE", "rAce", "raCe", "racE"]
    replies = at_once(*(partial(create, shared_shop, campaign=name) for name in spellings))
    assert sorted(reply.status for reply in replies) == [200] + [400] * 5


@pytest.mark.parametrize("dry_run", ["true", "false"])
@pytest.mark.parametrize(
    ("rows", "column"),
    [
        ([("trail-42", "Trail,")], "campaign"),
        ([("TRAIL-41", "trail,")], "sku"),
        ([("new-1", ","), ("NEW-1", ",")], "sku"),
        ([("late", ",2021-01-01")], "drawTime"),
    ],
)
def test_a_second_sheet_is_held_to_the_same(shared_shop, rows, column, dry_run):
    shared_shop.admin.post("/admin/sales/import", body=sheet(("trail-41", "trail,"))).ok()
    before = shared_shop.scalar("SELECT COUNT(*) FROM seckill_sale")

    refused = shared_shop.admin.post(f"/admin/sales/import?dryRun={dry_run}", body=sheet(*rows))

    assert refused.status == 400, refused
    assert [(each["row"], each["column"]) for each in refused.json["problems"]] == [(len(rows) + 1, column)]
    assert shared_shop.scalar("SELECT COUNT(*) FROM seckill_sale") == before


def test_a_close_name_is_refused_beside_a_blank_field_and_in_a_session(shared_shop):
    columns = "sku,title,price,stock,beginTime,endTime,Required group,Group\n"
    replies = [
        create(shared_shop, requiredGroup="", requiredGroups=["vip"]),
        shared_shop.admin.post("/admin/sales/import", body=columns + "a,b,1,1,2020-01-01,2037-01-01,,vip\n"),
        shared_shop.admin.post("/admin/sessions", {"subject": "ann", "group": ["vip"]}),
    ]
    assert [(reply.status, "did you mean" in reply.text) for reply in replies] == [(400, True)] * 3


def test_a_draw_whose_time_has_passed_is_refused(shared_shop):
    refused = create(shared_shop, drawTime=in_seconds(-10))
    assert (refused.status, refused.json.get("field")) == (400, "drawTime")
