"""The console in Chromium while something is wrong: a store is stopped, orders are stuck, MySQL went back."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from harness import Proxy, eventually, free_port
from harness.backups import Dump
from harness.browser import HOSTILE, button
from harness.console import (
    IN_CHINESE_ON_A_PHONE,
    assert_sound,
    badges,
    confirm,
    dialog,
    figure,
    fill,
    go,
    having,
    link,
    notices,
    open_console,
    plotted,
    press,
    rows,
    toasts,
)
from harness.losses import losses, overflow_the_journal, recovery
from harness.planting import figures, message, order_id
from harness.reloading import reload
from harness.webhooks import ACCEPTED, Endpoint, variable

pytestmark = pytest.mark.slow

SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
VIEWER = {"name": "viewer", "token": "a-token-that-only-reads", "scopes": ["read"]}


@pytest.mark.settings(redis={"timeout": "1s"})
def test_without_redis_no_stock_is_shown_and_no_change_is_promised(visitor, idle_shop):
    shop = idle_shop
    shop.serve("gateway,keeper")
    couriers = shop.serve("relay,writer")
    paid = shop.sale(title="Earlier").buy_when_available(1).stored()
    paid.pay().ok()
    couriers.stop()
    sale = shop.sale(stock=1)
    sale.buy_when_available(1)
    page = open_console(visitor, shop, "/sales?q=Sale")
    expect(rows(page)).to_have_text([re.compile("Sold out.*0 / 1")])
    expect(page.locator(".pulse")).to_have_text("Live")

    with shop.redis_server.frozen():
        expect(notices(page)).to_contain_text("Redis does not answer. Nobody can buy")
        expect(page.locator(".pulse")).to_have_text("Outage")
        expect(rows(page)).to_have_text([re.compile("Unknown.*– / 1")])
        go(page, f"/sales/{sale.id}")
        press(page, "Pause")
        expect(toasts(page)).to_contain_text(f"Sale #{sale.id} · Pause: Redis does not answer")
        expect(figure(page, "On sale now")).to_have_text("–")
        expect(page.locator("body")).not_to_contain_text(re.compile("keeper|MySQL does not"))
        assert_sound(page)

        expect(figure(page, "Unpaid units")).to_have_text("–")
        assert plotted(page, "Stock", "On sale now") == []

        press(page, "Edit")
        fill(page, {"Starts": "2036-01-01T00:00", "Ends": "2037-01-01T00:00"})
        page.keyboard.press("Enter")
        press(page, "Save anyway")
        expect(dialog(page)).to_contain_text("this change was not in effect")
        go(page, f"/orders/{paid.id}")
        confirm(page, "Redeem", "Redeem 1")
        expect(badges(page)).to_have_text("Redeemed")
        expect(notices(page)).to_contain_text("Redis does not answer.")
    expect(notices(page)).to_be_empty()
    eventually(lambda: figures(sale)["state"] != "not_started")
    expect(toasts(page)).not_to_contain_text("was saved")
    visitor.expect_failed_requests("503")


def test_without_mysql_the_store_is_named_the_charts_go_on_and_a_pause_works(visitor, shop):
    sale = shop.sale(stock=2, waitList=True)
    sale.paid_order(1)
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    expect(figure(page, "Takings")).to_have_text("¥80")
    expect(link(page, "The line 0")).to_be_visible()

    with shop.mariadb.frozen():
        expect(notices(page)).to_contain_text("MySQL does not answer. Selling goes on, and Pause works.")
        assert sale.buy(2).success
        expect(page.get_by_text("Won 2", exact=True)).to_be_visible()
        shop.buyer(4).post(f"/voucher-order/seckill/{sale.id}/entry")
        expect(page.get_by_text("1 in line")).to_be_visible()
        expect(badges(page)).to_have_text("Sold out")
        for name, shown in {"On sale now": "0", "Sold": "–", "Takings": "–", "Paid units": "–"}.items():
            expect(figure(page, name)).to_have_text(shown)
        expect(page.get_by_role("main")).not_to_contain_text(re.compile("The line|¥"))
        expect(page.get_by_text("Not in MySQL yet MySQL does not answer")).to_be_visible()
        expect(notices(page)).not_to_contain_text("The service")

        go(page, "/sales/987654")
        expect(page.get_by_text("Redis is not selling a sale #987654")).to_be_visible()
        expect(button(page, "Pause")).to_have_count(0)
        for route in ("/takings", "/strays", "/buyer?subject=1", "/campaign?name=any"):
            go(page, route)
            expect(page.get_by_text("This needs MySQL, and comes back with it.")).to_be_visible()

        link(page, "Sales").first.click()
        fill(page, {"Sale id": str(sale.id)})
        page.keyboard.press("Enter")
        press(page, "Pause")
        expect(badges(page)).to_have_text("Paused")
        assert sale.buy(3).code == "paused"
    expect(button(page, "Resume")).to_be_visible()
    expect(notices(page)).to_be_empty()
    visitor.excuse_failed_requests("503")


def test_without_rabbitmq_a_queued_order_has_its_page_and_keeps_the_time_of_its_win(visitor, shop):
    sale = shop.sale()
    page = open_console(visitor, shop, "/service", timezone_id="UTC")
    won_at = page.locator("dt:text('Won at') + dd")
    with shop.rabbitmq.frozen():
        order = sale.buy_when_available(1)
        second = datetime(2022, 1, 1, tzinfo=UTC) + timedelta(seconds=int(order.id) >> 32)
        go(page, "/orders?subject=1")
        link(page, order.id).click()
        expect(badges(page)).to_have_text("Queued")
        expect(won_at).to_have_text(f"{second:%F %T} GMT")
        expect(notices(page)).to_contain_text("RabbitMQ does not answer. Selling goes on.")
        go(page, f"/sales/{sale.id}")
        with page.expect_download():
            press(page, "Export")
        expect(toasts(page)).to_contain_text("Orders that were won and not stored yet: 1.")
        go(page, "/orders")
        with page.expect_download():
            press(page, "Export")
        expect(toasts(page)).to_contain_text("orders.csv has only what MySQL had, and may lack orders")
        go(page, f"/orders/{order.id}")
        expect(page.get_by_text(f"it was won at {second:%F %T} GMT")).to_be_visible()
    expect(badges(page)).to_have_text("Unpaid")
    expect(won_at).to_have_text(f"{second:%F %T} GMT")
    assert datetime.fromisoformat(order.get().data["createTime"]) > second
    visitor.expect_failed_requests("503")


def test_figures_that_are_not_live_become_dashes(visitor, shared_shop):
    sale = shared_shop.sale()
    with Proxy(shared_shop.server.port) as proxy:
        page = open_console(visitor, shared_shop, f"/sales/{sale.id}", port=proxy.port)
        expect(figure(page, "On sale now")).to_have_text("10")
        expect(figure(page, "Peak replies/s")).to_have_text("0")
        expect(page.locator(".pulse")).to_have_text("Live")

        proxy.black_hole()
        page.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=1))
        expect(notices(page)).to_have_text(re.compile(r"No figures since .* \d\d:\d\d:\d\d GMT.*slow"))
        sale.buy_when_available(1)
        proxy.cut(refuse=True)
        expect(notices(page)).to_contain_text("The service does not answer")
        expect(page.locator("main strong").filter(has_not_text="–")).to_have_count(0)
        expect(badges(page)).to_have_text("Unknown")

        proxy.restore()
        expect(figure(page, "On sale now")).to_have_text("9")
        expect(notices(page)).to_be_empty()
        page.close()
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.settings(admin={"tokens": [VIEWER]})
def test_webhooks_and_stuck_orders(visitor, idle_shop):
    def section(name):
        return page.get_by_role("region", name=name)

    shop = idle_shop
    dead_end = f'[{{name = "till", url = "http://127.0.0.1:{free_port()}/", secret = "{SECRET}"}}]'
    shop.sql("ALTER TABLE tb_voucher_order MODIFY user_id INT NOT NULL")
    shop.serve(env={"SECKILL_WEBHOOKS": dead_end})
    sale = shop.sale()
    sale.buy_when_available(1).stored()
    refused = sale.buy_when_available(5_000_000_000)
    shop.publish(HOSTILE.encode())
    eventually(lambda: shop.queue_depth("seckill.parked") == 1)
    shop.publish(message(sale, 1, {7: order_id(1)}), routing_key="seckill.parked")

    page = open_console(visitor, shop, f"/orders/{refused.id}")
    expect(page.get_by_role("main")).to_contain_text(re.compile("MySQL refuses to store.*Out of range"))
    visitor.expect_failed_requests("503")
    link(page, "See why").click()
    expect(rows(section("Webhooks"))).to_have_text([re.compile("^tillFailing01")])
    expect(rows(section("Set-aside orders"))).to_have_text([re.compile(f"{refused.id}.*Out of range")])
    expect(rows(section("Parked messages"))).to_have_text(having("<img src=x", "Readable now"))
    assert_sound(page)
    page.set_viewport_size(IN_CHINESE_ON_A_PHONE["viewport"])
    assert_sound(page)

    button(page, "Replay the readable ones").click()
    expect(toasts(page)).to_have_text("Parked messages that were replayed: 1.")
    sale.wait_for_rows(2)
    confirm(page, "Discard the unreadable ones")
    expect(toasts(page)).to_have_text("Parked messages that were discarded: 1.")
    expect(section("Parked messages")).to_contain_text("None.")

    viewer = open_console(visitor, shop, f"/sales/{sale.id}", token=VIEWER["token"])
    expect(viewer.get_by_role("main").get_by_role("button")).to_have_text(["Audit", "Export"])


def test_a_hold_is_on_every_screen_until_the_loss_is_accepted(visitor, idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale()
    order, used, returned = (sale.buy_when_available(buyer).stored() for buyer in (1, 2, 3))
    for paid in (used, returned):
        paid.pay().ok()
    dump = Dump(shop)
    order.pay().ok()
    lost = shop.sale()
    dump.restore_and_wipe_redis()
    assert order.cancel().code == "busy"
    shop.serve("keeper")

    page = open_console(visitor, shop)
    for route in ("/sales", "/sales/new", f"/sales/{sale.id}", "/log", "/service", f"/orders/{order.id}"):
        go(page, route)
        expect(notices(page)).to_contain_text("On hold: MySQL went back")
        expect(page.locator(".pulse")).to_have_text("Recovery")
    confirm(page, "Cancel order")
    expect(dialog(page)).to_contain_text("This must wait, because MySQL went back.")
    page.keyboard.press("Escape")

    for route in (f"/till?order={order_id(1)}", f"/orders/{order_id(1)}"):
        go(page, route)
        expect(page.get_by_role("main")).to_contain_text("perhaps this order too")
    go(page, f"/till?order={used.id}")
    expect(page.locator(".verdict")).to_contain_text(re.compile("Perhaps valid.*has lost some changes"))
    go(page, f"/orders/{used.id}")
    confirm(page, "Redeem", "Redeem 1")
    expect(dialog(page)).to_contain_text("may have been redeemed or refunded already")
    assert_sound(page)
    button(dialog(page), "Back").click()
    assert used.get().state == "paid"
    press(dialog(page), "Redeem 1")
    press(page, "I have checked: Redeem 1")
    expect(badges(page)).to_have_text("Redeemed")

    phone = open_console(visitor, shop, f"/orders/{returned.id}", **IN_CHINESE_ON_A_PHONE)
    confirm(phone, "登记退款 ¥80")
    expect(dialog(phone)).to_contain_text("请先在店铺自己的记录中核对该订单")
    assert_sound(phone)
    press(phone, "已核对：登记退款 ¥80")
    expect(toasts(phone)).to_contain_text("¥80 可能在 MySQL 数据回退之前已经退还")
    assert returned.get().state == "refunded"
    phone.close()

    link(page, "See what to do").click()
    expect(page.get_by_text(f"These may be gone: #{lost.id}.")).to_be_visible()
    expect(link(page, order.id)).to_be_visible()
    assert_sound(page)
    confirm(page, "Accept the loss")
    expect(notices(page)).to_be_empty()
    assert losses(shop)[0]["state"] == "accepted"
    expect(page.get_by_text("The hold is over")).to_be_visible()
    *others, last = page.get_by_role("checkbox").all()
    for box in others:
        box.check()
    page.reload()
    expect(page.get_by_text(f"These may be gone: #{lost.id}.")).to_be_visible()
    expect(others[0]).to_be_checked()
    last.check()
    expect(page.get_by_role("checkbox")).to_have_count(0)
    eventually(lambda: figures(sale)["loaded"])
    for status in ("404", "409", "503"):
        visitor.expect_failed_requests(status)


@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_the_recovery_page_has_the_journals_reach_and_tells_of_a_load_that_broke_off(visitor, shop):
    order = shop.sale().paid_order(1)
    page = open_console(visitor, shop, "/recovery", timezone_id="UTC")
    reach = page.locator("dt:text('Can bring up to date') + dd")
    expect(reach).to_have_text("Any backup")

    overflow_the_journal(shop)
    since = datetime.fromisoformat(recovery(shop)["journal"]["reachesBackTo"]).astimezone(UTC)
    expect(reach).to_have_text(f"A backup made after {since:%F %T} GMT")
    expect(page.get_by_text("The journal is full")).to_be_visible()
    expect(page.get_by_text("1 of 1 MB")).to_be_visible()

    dump = Dump(shop)
    shop.sale()
    order.redeem().ok()
    desk = open_console(visitor, shop, f"/orders/{order.id}")
    expect(badges(desk)).to_have_text("Redeemed")
    restore_the_rest = dump.restore_through("seckill_sale")
    expect(notices(page)).to_contain_text("A backup is being loaded into MySQL, or its load broke off.")
    expect(page.get_by_text("If it broke off, load the whole backup again.")).to_be_visible()
    assert_sound(page)
    expect(desk.locator(".pulse")).to_have_text("Recovery")
    expect(desk.get_by_role("main").get_by_role("button")).to_have_count(0)
    expect(badges(desk)).to_have_count(0)
    restore_the_rest()
    expect(badges(desk)).to_have_text("Redeemed")
    expect(rows(page)).to_have_text(having("Restored"))
    expect(notices(page)).to_be_empty()
    visitor.excuse_failed_requests("503")


def test_the_service_page_says_when_winners_hear_and_what_would_be_faster(visitor, shop):
    page = open_console(visitor, shop, "/service")
    told = page.get_by_role("region", name="When winners hear")
    expect(told).to_contain_text("At once.")

    shop.redis.config_set("appendonly", "no")

    expect(told).to_contain_text("When their order is stored")
    expect(told).to_contain_text("appendfsync always")
    assert_sound(page)


@pytest.mark.settings(admin={"tokens": [VIEWER]})
def test_a_mended_webhook_loses_its_error_and_a_removed_token_is_told_so(visitor, idle_shop, own):
    shop = idle_shop
    endpoint = own(Endpoint())
    endpoint.reply = lambda _: (500, {}, b"")
    server = shop.serve(env=variable(endpoint))
    shop.sale().buy_when_available(1)
    page = open_console(visitor, shop, "/service", token=VIEWER["token"])
    row = rows(page.get_by_role("region", name="Webhooks"))
    expect(row).to_contain_text(re.compile("Failing.*500"))
    endpoint.reply = lambda _: ACCEPTED
    expect(row).to_contain_text("OK")
    expect(row).not_to_contain_text("500")

    reload(server, admin={"tokens": []})
    expect(page.get_by_text("the service no longer knows your token")).to_be_visible()
    visitor.expect_failed_requests("401")
