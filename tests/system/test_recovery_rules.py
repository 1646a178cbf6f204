"""A sale's rules, its line and its draw outlast a MySQL that goes back."""

from datetime import UTC, datetime, timedelta

import pytest

from harness import eventually
from harness.backups import Dump
from harness.losses import await_journal, await_restored
from harness.planting import settled
from harness.rules import campaign_tag
from harness.trial import NO_RESCUE

pytestmark = [pytest.mark.slow, pytest.mark.settings(keeper=NO_RESCUE)]


def entry(sale, buyer, method="GET"):
    path = f"/voucher-order/seckill/{sale.id}/entry"
    return eventually(lambda: sale.shop.buyer(buyer).request(method, path).ok())


def go_back(shop, dump, *sales):
    dump.restore()
    await_restored(shop)
    for sale in sales:
        settled(sale)


def test_units_prices_campaigns_and_forfeits_come_back(shop):
    tickets = shop.sale(stock=10, maxQuantity=4, mayRebuy=False)
    untouched = shop.sale()
    dump = Dump(shop)
    small, large = (shop.sale(stock=2, campaign="shoe") for _ in range(2))
    cheap = tickets.buy(1, json={"quantity": 3}).stored()
    shop.admin.patch(f"/admin/sales/{tickets.id}", {"payValue": 9900}).ok()
    dear = tickets.buy(2, json={"quantity": 2}).stored()
    tickets.buy(3).stored().cancel().ok()
    shoe = small.buy_when_available(1).stored()
    shop.admin.request("DELETE", f"/admin/sales/{untouched.id}").ok()
    actions = shop.admin.get("/admin/actions").ok()

    go_back(shop, dump, tickets, small, large)

    views = [order.get().ok() for order in (cheap, dear)]
    assert [(view["quantity"], view["payValue"]) for view in views] == [(3, 24000), (2, 19800)]
    assert settled(tickets)["stock"] == 5
    assert tickets.buy(3).code == "forfeited"
    assert (large.buy(1).code, large.buy(1).id) == ("campaign_limit", shoe.id)
    assert shop.admin.get(f"/admin/sales/{untouched.id}").code == "no_such_sale"
    assert shop.admin.get("/admin/actions").ok() == actions


def test_a_campaign_whose_record_is_being_made_anew_has_lost_no_win(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale(campaign="shoe")
    dump = Dump(shop)
    order = sale.buy_when_available(1).stored()
    await_journal(shop)
    assert shop.redis.delete(f"seckill:campaign:{campaign_tag(sale)}")

    dump.restore()
    shop.serve("keeper")

    await_restored(shop)
    assert (settled(sale)["stock"], order.get().state) == (9, "unpaid")


def test_a_wait_list_keeps_its_order_and_an_entry_that_won_does_not_win_again(shop):
    sale = shop.sale(stock=1, waitList=True)
    holder = sale.buy_when_available(1).stored()
    for buyer in (2, 3):
        entry(sale, buyer, "POST")
    eventually(lambda: shop.scalar("SELECT line_changes FROM seckill_sale") == 2)
    dump = Dump(shop)
    for buyer in (4, 5, 6):
        entry(sale, buyer, "POST")
    entry(sale, 3, "DELETE")
    holder.cancel().ok()
    eventually(lambda: entry(sale, 2)["state"] == "won")
    sale.buy(2).stored().cancel().ok()
    eventually(lambda: entry(sale, 4)["state"] == "won")
    fourth = sale.buy(4).stored()
    before = [entry(sale, buyer) for buyer in range(2, 7)]

    go_back(shop, dump, sale)

    assert [entry(sale, buyer) for buyer in range(2, 7)] == before
    assert [view["state"] for view in before] == ["won", "left", "won", "waiting", "waiting"]
    fourth.cancel().ok()
    assert sale.buy(7).code == "sold_out"
    eventually(lambda: entry(sale, 5)["state"] == "won")
    assert settled(sale)["stock"] == 0
    assert list(sale.live_orders()) == [5]


def test_a_draw_that_mysql_lost_is_not_drawn_again(shop):
    buyers = range(1, 11)
    shop.login(buyers)
    sale = shop.sale(stock=3, drawTime=(datetime.now(UTC) + timedelta(hours=0.5)).isoformat())
    dump = Dump(shop)
    for buyer in buyers:
        entry(sale, buyer, "POST")
    soon = datetime.now(UTC) + timedelta(seconds=2)
    shop.admin.patch(f"/admin/sales/{sale.id}", {"drawTime": soon.isoformat()}).ok()
    sale.wait_for_rows(3)
    path = f"/voucher/seckill/{sale.id}/draw"

    def published():
        entries = [entry(sale, buyer) for buyer in buyers]
        return shop.http.get(path).ok(), shop.http.get(f"{path}/manifest").text, entries, sale.live_orders()

    before = published()

    go_back(shop, dump, sale)

    assert published() == before
    assert sorted(view["rank"] for view in before[2]) == list(buyers)
