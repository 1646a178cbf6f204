"""To buyers, a sale that is not listed and never had an order or an entry does not exist."""

import pytest

from harness import Sale, eventually
from harness.line import DrawSale, in_seconds
from harness.rules import edit, new_campaign
from harness.wire import VARYING

UNKNOWN = 999_999
OPEN_ROUTES = [f"/voucher/seckill/{{}}{rest}" for rest in ("", "/campaign", "/draw", "/draw/manifest")]
BUYERS_ROUTES = [
    ("POST", "/voucher-order/seckill/{}"),
    ("GET", "/voucher-order/seckill/{}"),
    ("POST", "/voucher-order/seckill/{}/entry"),
    ("GET", "/voucher-order/seckill/{}/entry"),
    ("DELETE", "/voucher-order/seckill/{}/entry"),
]


def answers(shop, sale):
    """All that a stranger, and then a buyer, can learn by asking about an id."""
    replies = {path: shop.http.get(path.format(sale)) for path in OPEN_ROUTES}
    replies |= {(verb, path): shop.buyer(99).request(verb, path.format(sale)) for verb, path in BUYERS_ROUTES}
    return {
        route: (
            reply.status,
            reply.text,
            [each for each in reply.headers.items() if each[0] not in VARYING],
        )
        for route, reply in replies.items()
    }


def assert_hidden(shop, sale):
    assert answers(shop, sale) == answers(shop, UNKNOWN)
    assert Sale(shop, sale).get().code == "no_such_sale"


@pytest.mark.parametrize("status", [2, 3])
def test_a_hidden_sale_answers_as_one_that_does_not_exist(shared_shop, status):
    shop = shared_shop
    plain, draw = shop.sale(), shop.sale(sku=f"SECRET-{status}", drawTime=in_seconds(1800))
    voucher = shop.admin.post("/voucher", shop.voucher(status=status)).ok()
    for sale in (plain, draw):
        shop.run("sale", "edit", sale.id, "--status", status).ok()

    for hidden in (plain.id, draw.id, voucher):
        assert_hidden(shop, hidden)
    assert not {plain.id, draw.id, voucher} & {each["id"] for each in shop.http.get("/voucher/list/1").ok()}

    shop.run("sale", "edit", plain.id, "--status", 1).ok()
    assert plain.get().state == "open"
    assert plain.buy(1).success


def test_a_hidden_size_does_not_lead_to_its_campaign_nor_the_campaign_to_it(shared_shop):
    shop, campaign = shared_shop, new_campaign()
    listed, hidden = shop.sale(campaign=campaign), shop.sale(campaign=campaign, status=2)
    listed.buy(99).stored()

    assert_hidden(shop, hidden.id)
    assert [offer["id"] for offer in shop.http.get(f"/voucher/seckill/{listed.id}/campaign").ok()] == [
        listed.id
    ]


def test_a_sale_that_has_had_an_order_or_an_entry_keeps_its_page_and_its_draw(shared_shop):
    shop = shared_shop
    sold, drawn = shop.sale(), DrawSale(shop, 1)
    sold.buy(1).stored().cancel().ok()
    eventually(lambda: sold.redis_stock == 10)
    drawn.join(1, 2).close().wait_for_field("seed")

    for sale in (sold, drawn):
        edit(sale, status=2).ok()
        assert sale.get().state == "delisted"
        assert shop.http.get(f"/voucher/seckill/{sale.id}/campaign").ok()[0]["id"] == sale.id
        assert sale.buy(3).code == "no_such_sale"
    assert len(drawn.ranking()) == 2


def test_a_win_or_an_entry_that_only_redis_has_keeps_the_page(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    sold, drawn = shop.sale(), DrawSale(shop, 1)
    assert sold.buy_when_available(1).success
    drawn.join(1)

    for sale in (sold, drawn):
        edit(sale, status=2).ok()
        assert sale.get().state == "delisted"
    assert drawn.published()["commitment"] == drawn.commitment
    assert (sold.rows(), shop.scalar("SELECT COUNT(*) FROM seckill_line")) == ([], 0)


def test_a_hidden_sale_that_redis_lacks_stays_hidden(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    sale = shop.sale(status=2)
    assert shop.redis.delete(sale.key("sale"), sale.key("stock")) == 2

    eventually(lambda: shop.buyer(99).post(f"/voucher-order/seckill/{UNKNOWN}").code == "no_such_sale")
    assert_hidden(shop, sale.id)
