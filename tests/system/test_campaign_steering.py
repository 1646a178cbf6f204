"""Pausing, resuming and calling off a whole campaign, by route and by command; and `groupUntil`."""

import pytest

from harness import eventually
from harness.campaigns import Campaign, refusal
from harness.line import LineSale, in_seconds
from harness.planting import figures
from harness.rules import edit, join_groups, win
from harness.sale import sums_of


def states(shown):
    return [sale["state"] for sale in sorted(shown["sales"], key=lambda sale: sale["id"])]


def test_a_pause_stops_all_its_sales_and_no_other(shared_shop):
    hall = Campaign(shared_shop)
    full, reduced, other = hall.sale(), hall.sale(), Campaign(shared_shop).sale()

    assert states(hall.pause().ok()) == ["paused", "paused"]
    assert [refusal(sale, 1) for sale in (full, reduced)] == ["paused", "paused"]
    win(other, 1)

    assert states(hall.resume().ok()) == ["open", "open"]
    win(full, 1)
    win(reduced, 2)
    hall.comes_to({1: 1, 2: 1})


def test_a_sale_that_was_called_off_is_left_alone_by_the_campaigns_pause(shared_shop):
    hall = Campaign(shared_shop, capacity=2)
    matinee, evening = hall.sale(), hall.sale()
    matinee.stored_order(1, 2)
    matinee.call_off().ok()

    assert states(hall.pause().ok()) == ["called_off", "paused"]
    assert not shared_shop.redis.hexists(hall.key(matinee, "sale"), "unsaved_pause")
    assert states(hall.resume().ok()) == ["called_off", "open"]

    win(evening, 1, 2)
    hall.comes_to({1: 2})
    actions = shared_shop.admin.get(f"/admin/actions?voucherId={matinee.id}").ok()
    assert [action["action"] for action in actions] == ["call_off", "create"]


def test_a_pause_works_without_mysql_and_is_recorded_later(idle_shop):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    shop.serve()
    by_route, by_command = Campaign(shop, capacity=5), Campaign(shop)
    sales = [campaign.sale() for campaign in (by_route, by_command) for _ in range(2)]
    mysql.cut(refuse=True)

    reply = by_route.pause()
    assert (reply.ok(), "MySQL" in reply.json["warnings"][0]) == ({"name": by_route.name}, True)
    assert shop.run("campaign", "pause", by_command.name, "--json").ok().json == {"name": by_command.name}
    assert Campaign(shop).pause().status == 503

    assert [refusal(sale, 1) for sale in sales] == ["paused"] * 4
    assert shop.scalar("SELECT COUNT(*) FROM seckill_sale WHERE paused") == 0
    mysql.restore()
    eventually(lambda: shop.scalar("SELECT COUNT(*) FROM seckill_sale WHERE paused") == 4)
    eventually(lambda: by_route.resume().ok())
    win(sales[0], 1)
    by_route.comes_to({1: 1})


@pytest.mark.sanitized
def test_calling_off_ends_every_sale_order_and_entry(shared_shop):
    hall = Campaign(shared_shop, capacity=4, maxUnits=4)
    full, reduced = hall.sale(payValue=5000), hall.sale(waitList=True)
    paid, unpaid = full.paid_order(1, 3), reduced.stored_order(1)
    reduced.join(2)

    reply = hall.call_off(reason="The roof leaks")

    assert (states(reply.ok()), "repeated" in reply.json) == (["called_off"] * 2, False)
    assert (paid.get().state, unpaid.get().state) == ("refunding", "cancelled")
    reduced.wait_for(2, "lost")
    assert [refusal(sale, 3) for sale in hall.sales] == ["ended", "ended"]
    assert hall.call_off().json["repeated"]
    for sale in hall.sales:
        assert shared_shop.admin.get(f"/admin/actions?voucherId={sale.id}").text.count("The roof leaks") == 1
    paid.refund().ok()
    hall.comes_to({})
    shown = hall.get().ok()
    assert (shown["stock"], sums_of(shown["takings"])) == (0, (3, 15000, 3, 15000))


def test_resuming_a_campaign_that_was_called_off_is_refused_as_for_a_sale(shared_shop):
    hall = Campaign(shared_shop)
    hall.sale()
    hall.call_off().ok()
    assert hall.resume().code == "called_off"


def test_the_commands(shared_shop):
    hall = Campaign(shared_shop)

    def run(verb, *flags):
        return shared_shop.run("campaign", verb, hall.name, *flags)

    assert run("show").status == run("pause").status == 1
    for flags in ([], ["--capacity", ""], ["--capacity", "-1"], ["--max-units", "0"], ["--max-units", "4x"]):
        assert run("set", *flags).status == 2
    run("set", "--capacity", 5, "--max-units", 4).ok()
    sale = hall.sale(title="Stalls", payValue=4900)
    sale.paid_order(1, 2)
    hall.comes_to({1: 2})

    assert [line.split() for line in run("show").ok().stdout.splitlines()[1:]] == [
        ["capacity", "5"],
        ["a", "buyer", "4", "units"],
        ["stock", "3"],
        ["takings", "98.00", "CNY"],
        ["sale", str(sale.id), "open", "3", "left", "Stalls"],
    ]
    assert run("set", "--capacity", 1).status == 1
    changed = run("set", "--capacity", 3, "--max-units", "none", "--json").ok().json
    assert (changed["capacity"], changed.get("maxUnits"), changed["stock"]) == (3, None, 1)
    assert states(run("pause", "--json").ok().json) == ["paused"]
    assert run("call-off").status == 2
    assert states(run("resume", "--json").ok().json) == ["open"]
    assert states(run("call-off", "--yes", "--reason", "Rain", "--json").ok().json) == ["called_off"]


MEMBER, OUTSIDER = 501, 502


def test_a_presale_opens_to_all_by_itself(shared_shop):
    join_groups(shared_shop, MEMBER, "gold")
    sale = shared_shop.sale(requiredGroup="gold", groupUntil=in_seconds(600))
    win(sale, MEMBER)
    assert refusal(sale, OUTSIDER) == "not_eligible"

    edit(sale, groupUntil=in_seconds(1)).ok()

    win(sale, OUTSIDER).stored()
    eventually(lambda: sale.get().ok().get("groupUntil") == figures(sale)["groupUntil"])
    sale.repair().ok()
    win(sale, OUTSIDER + 1)
    edit(sale, groupUntil=None).ok()
    assert refusal(sale, OUTSIDER + 2) == "not_eligible"


def test_group_until_needs_a_group_and_goes_with_it(shared_shop):
    for fields in (
        {"groupUntil": in_seconds(600)},
        {"groupUntil": in_seconds(-600), "requiredGroup": "gold"},
    ):
        refused = shared_shop.admin.post("/voucher/seckill", shared_shop.voucher(**fields))
        assert (refused.status, refused.json["field"]) == (400, "groupUntil")
    flags = ["--title", "Presale", "--stock", 1, "--pay-value", 1, "--required-group", "gold"]
    created = shared_shop.run("sale", "create", *flags, "--group-until", in_seconds(600), "--json").ok().json
    sale = LineSale(shared_shop, 1, existing=created["id"])
    assert "groupUntil" in created

    assert sale.edit(beginTime=in_seconds(900)).status == 400
    assert "groupUntil" not in sale.edit(requiredGroup=None).ok()


def test_the_group_cannot_apply_again_while_entries_wait(shared_shop):
    sale = LineSale(shared_shop, 0, requiredGroup="gold", groupUntil=in_seconds(-30)).join(OUTSIDER)

    for until in (in_seconds(600), None):
        refused = sale.edit(groupUntil=until)
        assert (refused.status, refused.code) == (409, "entries_wait")

    sale.restock(1).ok()
    sale.order_of(OUTSIDER)
    sale.edit(groupUntil=in_seconds(600)).ok()
