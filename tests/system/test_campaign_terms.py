"""Setting a campaign's capacity and limit: what is accepted, what is refused, and under which names."""

import pytest

from harness import eventually
from harness.campaigns import Campaign, await_refusal, generation, refusal
from harness.line import DrawSale, in_seconds
from harness.planting import figures
from harness.rules import edit, win


def create(campaign, **fields):
    shop = campaign.shop
    return shop.admin.post("/voucher/seckill", shop.voucher(**({"campaign": campaign.name} | fields)))


def sheet(campaign, count, draw_time=""):
    rows = (
        f"{campaign.name}/{n},Seat,1,1,2020-01-01,2037-01-01,{campaign.name},{draw_time}\n"
        for n in range(count)
    )
    return "sku,title,price,stock,beginTime,endTime,campaign,drawTime\n" + "".join(rows)


def faulted_field(reply):
    assert reply.status == 400, reply
    return reply.json.get("field")


def conflict(reply):
    assert reply.status == 409, reply
    return reply.code


def test_terms_come_before_the_first_sale_and_are_changed_one_by_one(shared_shop):
    hall = Campaign(shared_shop)
    for reply in (hall.get(), hall.pause(), hall.resume(), hall.call_off()):
        assert (reply.status, reply.code) == (404, "no_such_campaign")

    created = hall.set(capacity=3).ok()
    assert (created["name"], created["stock"], created["sales"]) == (hall.name, 0, [])
    assert created == hall.get().ok()
    hall.set(maxUnits=2).ok()
    assert hall.terms() == (3, 2)
    hall.set(capacity=None).ok()
    assert hall.terms() == (None, 2)
    assert refusal(hall.sale(), 1, 3) == ("campaign_limit", 2)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("capacity", value) for value in (-1, 2**31, 1.5, "many", "", True)),
        *(("maxUnits", value) for value in (0, 2**31, [])),
        *((field, 1) for field in ("max_units", "capacty", "stock")),
    ],
)
def test_a_term_that_makes_no_sense_is_refused_by_name(shared_shop, field, value):
    hall = Campaign(shared_shop, capacity=5, maxUnits=2)
    assert faulted_field(hall.set(**{field: value})) == field
    assert hall.terms() == (5, 2)


def test_the_largest_terms_sell_and_a_capacity_of_nothing_does_not(shared_shop):
    hall = Campaign(shared_shop, capacity=0)
    sale = hall.sale(2**31 - 1)
    assert refusal(sale, 1) == "sold_out"
    hall.set(capacity=2**31 - 1, maxUnits=2**31 - 1).ok()
    win(sale, 1, 4)
    hall.comes_to({1: 4})
    assert hall.get().ok()["stock"] == 2**31 - 5


@pytest.mark.parametrize("field", ["capacity", "maxUnits"])
def test_a_sale_cannot_be_given_its_campaigns_terms(shared_shop, field):
    campaign = Campaign(shared_shop)
    assert faulted_field(create(campaign, **{field: 5})) == field
    assert faulted_field(edit(campaign.sale(), **{field: 5})) == field
    with_column = sheet(campaign, 1, "5").replace("drawTime", field)
    assert shared_shop.run("sale", "import", "-", input=with_column).status == 2


@pytest.mark.sanitized
def test_a_capacity_given_in_mid_sale_counts_what_is_sold_and_never_falls_below_it(shared_shop):
    hall = Campaign(shared_shop)
    full, reduced = hall.sale(), hall.sale()
    order = full.paid_order(1, 3)
    win(reduced, 2, 2)

    assert conflict(hall.set(capacity=4)) == "below_sold"
    assert hall.terms() == (None, None)
    assert hall.set(capacity=6).ok()["stock"] == 1
    assert refusal(reduced, 3, 2) == ("not_enough", 1)
    order.refund_part(1).ok()
    hall.set(capacity=4).ok()

    assert refusal(full, 3) == "sold_out"
    hall.comes_to({1: 2, 2: 2})


def test_looser_terms_sell_on_without_a_rebuild_and_are_in_each_sales_log(shared_shop):
    hall = Campaign(shared_shop, capacity=2, maxUnits=2)
    full, reduced = hall.sale(), hall.sale()
    win(full, 1, 2)
    assert refusal(reduced, 2) == "sold_out"
    before = [generation(sale) for sale in hall.sales]

    hall.set(capacity=3, maxUnits=3).ok()
    win(reduced, 1)
    hall.set(capacity=None).ok()
    win(reduced, 2, 3)
    hall.set(capacity=None, maxUnits=3).ok()

    assert [generation(sale) for sale in hall.sales] == before
    for sale in hall.sales:
        actions = shared_shop.admin.get(f"/admin/actions?voucherId={sale.id}").ok()
        assert [action["changes"] for action in actions if action["action"] == "edit"] == [
            {"capacity": {"from": 3}},
            {"capacity": {"from": 2, "to": 3}, "maxUnits": {"from": 2, "to": 3}},
        ]
    hall.comes_to({1: 3, 2: 3})


def test_the_limit_never_falls_below_what_a_buyer_holds(shared_shop):
    hall = Campaign(shared_shop)
    full, reduced, child = hall.sale(), hall.sale(), hall.sale()
    win(full, 1, 3)
    assert conflict(hall.set(maxUnits=2)) == "below_sold"
    hall.set(maxUnits=6).ok()
    second = reduced.stored_order(1, 2)

    assert conflict(hall.set(maxUnits=4)) == conflict(hall.set(maxUnits=None)) == "below_sold"
    hall.set(maxUnits=5).ok()
    assert refusal(child, 1) == ("campaign_limit", 0)
    second.cancel().ok()
    hall.set(maxUnits=None).ok()

    assert refusal(child, 1) == "campaign_limit"
    hall.comes_to({1: 3})


def test_the_limit_never_falls_below_what_a_buyer_waits_for(shared_shop):
    hall = Campaign(shared_shop, maxUnits=4)
    full, reduced = hall.sale(), hall.sale(0, waitList=True)
    win(full, 1, 2)
    reduced.join(1, quantity=2)

    assert conflict(hall.set(maxUnits=3)) == conflict(hall.set(maxUnits=None)) == "entries_wait"
    reduced.leave(1).ok()
    hall.set(maxUnits=3).ok()

    assert eventually(lambda: reduced.enter(1, 2).json.get("unitsLeft")) == 1


def test_a_capacity_and_a_draw_are_refused_whichever_comes_second(shared_shop):
    hall, raffle = Campaign(shared_shop, capacity=5), Campaign(shared_shop)
    raffle.sale(kind=DrawSale)

    for reply, field in [
        (create(hall, drawTime=in_seconds(600)), "drawTime"),
        (edit(hall.sale(begins_in=300), drawTime=in_seconds(600)), "drawTime"),
        (raffle.set(capacity=5), "capacity"),
    ]:
        assert (faulted_field(reply), "draw" in reply.message) == (field, True)
    for dry_run in (["--dry-run"], []):
        refused = shared_shop.run("sale", "import", "-", *dry_run, input=sheet(hall, 1, "2036-01-01"))
        assert (refused.status, "capacity" in refused.stderr) == (2, True), refused
    raffle.set(maxUnits=2).ok()


@pytest.mark.parametrize("beside", [{"shop": {"shared": True}}, {"rabbitmq": {"format": "hmdp"}}], ids=str)
def test_beside_hmdp_both_terms_are_refused(make_shop, beside):
    shop = make_shop(**beside)
    shop.serve("gateway")
    hall = Campaign(shop)
    for field in ("capacity", "maxUnits"):
        reply = hall.set(**{field: 5})
        assert (faulted_field(reply), "hmdp" in reply.message) == (field, True)
    assert hall.get().status == 404


@pytest.mark.slow
def test_terms_are_for_at_most_a_hundred_sales(shop):
    hall, crowded = Campaign(shop, capacity=5), Campaign(shop)

    for dry_run in (["--dry-run"], []):
        refused = shop.run("sale", "import", "-", *dry_run, input=sheet(hall, 101))
        assert (refused.status, "100" in refused.stderr) == (2, True), refused
    shop.run("sale", "import", "-", input=sheet(hall, 100)).ok()
    shop.run("sale", "import", "-", input=sheet(hall, 100)).ok()
    assert faulted_field(create(hall)) == "campaign"
    assert hall.get().ok()["stock"] == 5

    shop.run("sale", "import", "-", input=sheet(crowded, 101)).ok()
    assert faulted_field(crowded.set(maxUnits=2)) == "maxUnits"


@pytest.mark.parametrize(
    "name",
    [
        "周杰伦 演唱会🎉",
        "AC/DC",
        "100% live",
        "a%2Fb",
        "rock+roll?#&=",
        "it's {x}\\",
        "gig/pause",
        "长" * 128,
    ],
)
def test_any_name_reaches_its_own_campaign(shared_shop, name):
    hall = Campaign(shared_shop, name, capacity=1)
    sale = hall.sale()

    assert refusal(sale, 1, 2) == ("not_enough", 1)
    shown = hall.pause().ok()
    assert (shown["name"], [each["id"] for each in shown["sales"]]) == (name, [sale.id])
    assert shared_shop.run("campaign", "show", name, "--json").ok().json["name"] == name


@pytest.mark.parametrize("encoded", ["%20", "%FF", "100%", "%zz", "x" * 129])
def test_what_cannot_be_a_name_is_refused(shared_shop, encoded):
    assert shared_shop.admin.request("PUT", f"/admin/campaigns/{encoded}", {"capacity": 1}).status == 400


def test_a_respelt_name_is_refused_whether_the_terms_or_the_sale_came_first(shared_shop):
    Campaign(shared_shop, "Spring Gala", capacity=5)
    Campaign(shared_shop, "Autumn Gala").sale()

    for reply, name in [
        (create(Campaign(shared_shop, "spring-gala")), "Spring Gala"),
        (Campaign(shared_shop, "spring gala").set(capacity=9), "Spring Gala"),
        (Campaign(shared_shop, "autumngala").set(maxUnits=9), "Autumn Gala"),
    ]:
        assert (reply.status, f'"{name}"' in reply.message) == (400, True), reply


def test_a_misspelt_campaign_without_a_sale_is_undone_by_removing_its_terms(shared_shop):
    slip = Campaign(shared_shop, "WInter Gala", capacity=5)

    slip.set(capacity=None).ok()

    assert slip.get().code == "no_such_campaign"
    assert Campaign(shared_shop, "Winter Gala").set(capacity=5).success


def test_the_terms_outlive_the_deletion_of_the_only_sale(shared_shop):
    hall = Campaign(shared_shop, capacity=2)
    shared_shop.admin.request("DELETE", f"/admin/sales/{hall.sale().id}").ok()
    hall.sales.clear()

    sale = hall.sale()

    await_refusal(sale, 1, 3, ("not_enough", 2))
    assert figures(sale)["capacity"] == 2
    hall.comes_to({})


def test_a_place_that_was_refunded_without_restocking_counts_as_sold(shop):
    campaign = Campaign(shop, capacity=4)
    campaign.sale(20).paid_order(1, 4).refund_part(2, restock=False).ok()
    assert campaign.set(capacity=3).code == "below_sold"
