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
    confirm,
    dialog,
    figure,
    fill,
    go,
    having,
    link,
    notices,
    open_console,
    press,
    rows,
    toasts,
)
from harness.losses import losses, overflow_the_journal, recovery
from harness.planting import figures, message, order_id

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
        expect(toasts(page)).to_contain_text("not confirmed: take it that selling goes on")
        expect(figure(page, "On sale now")).to_have_text("–")
        expect(page.locator("body")).not_to_contain_text(re.compile("keeper|MySQL does not"))
        assert_sound(page)

        button(page, "Edit").click()
        fill(page, {"Starts": "2036-01-01T00:00", "Ends": "2037-01-01T00:00"})
        page.keyboard.press("Enter")
        button(page, "Save anyway").click()
        expect(dialog(page)).to_contain_text("not confirmed, and may have been made")
        go(page, f"/orders/{paid.id}")
        confirm(page, "Redeem")
        expect(page.locator(".title .badge")).to_have_text("Redeemed")
        expect(notices(page)).to_contain_text("Redis does not answer.")
    expect(notices(page)).to_be_empty()
    visitor.expect_failed_requests("503")


def test_without_mysql_the_store_is_named_the_charts_go_on_and_a_pause_works(visitor, shop):
    sale = shop.sale()
    sale.buy_when_available(1)
    page = open_console(visitor, shop, f"/sales/{sale.id}")
    expect(figure(page, "On sale now")).to_have_text("9")

    with shop.mariadb.frozen():
        expect(notices(page)).to_contain_text("MySQL does not answer. Selling goes on, and Pause works.")
        assert sale.buy(2).success
        expect(page.get_by_text("Won 2", exact=True)).to_be_visible()
        expect(figure(page, "On sale now")).to_have_text("8")
        expect(page.get_by_text("Not in MySQL yet MySQL does not answer")).to_be_visible()
        expect(notices(page)).not_to_contain_text("The service")

        link(page, "Sales").first.click()
        fill(page, {"Sale id": str(sale.id)})
        page.keyboard.press("Enter")
        press(page, "Pause")
        expect(page.locator(".title .badge")).to_have_text("Paused")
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
        expect(page.locator(".title .badge")).to_have_text("Queued")
        expect(won_at).to_have_text(f"{second:%F %T}")
        expect(notices(page)).to_contain_text("RabbitMQ does not answer. Selling goes on.")
        go(page, f"/orders/{order.id}")
        expect(page.get_by_text(f"it was won at {second:%F %T}")).to_be_visible()
    expect(page.locator(".title .badge")).to_have_text("Unpaid")
    expect(won_at).to_have_text(f"{second:%F %T}")
    assert datetime.fromisoformat(order.get().data["createTime"]) > second
    visitor.expect_failed_requests("503")


def test_stale_figures_are_called_stale(visitor, shared_shop):
    sale = shared_shop.sale()
    with Proxy(shared_shop.server.port) as proxy:
        page = open_console(visitor, shared_shop, f"/sales/{sale.id}", port=proxy.port)
        expect(figure(page, "On sale now")).to_have_text("10")
        expect(figure(page, "Peak replies/s")).to_have_text("0")
        expect(page.locator(".pulse")).to_have_text("Live")

        proxy.black_hole()
        page.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=1))
        expect(notices(page)).to_have_text(re.compile(r"Stale figures: last updated at \d\d:\d\d:\d\d.*slow"))
        sale.buy_when_available(1)
        proxy.cut(refuse=True)
        expect(notices(page)).to_contain_text("The service does not answer")
        expect(figure(page, "On sale now")).to_have_text("10")

        proxy.restore()
        expect(figure(page, "On sale now")).to_have_text("9")
        expect(notices(page)).to_be_empty()
        page.close()
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.settings(admin={"tokens": [VIEWER]})
def test_webhooks_stuck_orders_and_the_doctors_findings(visitor, idle_shop):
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
    shop.redis.config_set("maxmemory-policy", "allkeys-lru")
    shop.redis.config_set("maxmemory", "1gb")

    page = open_console(visitor, shop)
    link(page, "See why").click()
    expect(rows(section("Webhooks"))).to_have_text([re.compile("^tillFailing01")])
    expect(rows(section("Set-aside orders"))).to_have_text([re.compile(f"{refused.id}.*Out of range")])
    expect(rows(section("Parked messages"))).to_have_text(having("<img src=x", "Readable now"))
    button(page, "Check the servers").click()
    expect(rows(section("Doctor")).filter(has_text="allkeys-lru")).to_contain_text("is at risk")
    assert_sound(page)
    page.set_viewport_size(IN_CHINESE_ON_A_PHONE["viewport"])
    assert_sound(page)

    button(page, "Replay the readable ones").click()
    expect(toasts(page)).to_have_text("Replayed: 1. Still unreadable: 1.")
    sale.wait_for_rows(2)
    confirm(page, "Discard the unreadable ones")
    expect(toasts(page)).to_have_text("Discarded: 1.")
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
    confirm(page, "Cancel order")
    expect(dialog(page)).to_contain_text("This must wait, because MySQL went back.")
    page.keyboard.press("Escape")

    go(page, f"/orders/{used.id}")
    confirm(page, "Redeem")
    expect(dialog(page)).to_contain_text("may have been redeemed or refunded already")
    assert_sound(page)
    button(dialog(page), "Back").click()
    assert used.get().state == "paid"
    confirm(page, "Redeem")
    press(page, "I have checked: go on")
    expect(page.locator(".title .badge")).to_have_text("Redeemed")

    phone = open_console(visitor, shop, f"/orders/{returned.id}", **IN_CHINESE_ON_A_PHONE)
    confirm(phone, "登记退款 ¥80")
    expect(dialog(phone)).to_contain_text("请先在店铺自己的记录中核对该订单")
    assert_sound(phone)
    press(phone, "已核对，继续")
    expect(toasts(phone)).to_contain_text("请通过支付渠道退还 ¥80")
    assert returned.get().state == "refunded"
    phone.close()

    link(page, "See what to do").click()
    expect(page.get_by_text(f"These may be gone: #{lost.id}.")).to_be_visible()
    expect(link(page, order.id)).to_be_visible()
    assert_sound(page)
    confirm(page, "Accept the loss")
    expect(notices(page)).to_be_empty()
    assert losses(shop)[0]["state"] == "accepted"
    eventually(lambda: figures(sale)["loaded"])
    visitor.expect_failed_requests("409")
    visitor.expect_failed_requests("503")


@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_the_recovery_page_has_the_journals_reach_and_tells_of_a_load_that_broke_off(visitor, shop):
    shop.sale().buy_when_available(1).stored()
    page = open_console(visitor, shop, "/recovery", timezone_id="UTC")
    reach = page.locator("dt:text('Can bring up to date') + dd")
    expect(reach).to_have_text("Any backup")

    overflow_the_journal(shop)
    since = datetime.fromisoformat(recovery(shop)["journal"]["reachesBackTo"]).astimezone(UTC)
    expect(reach).to_have_text(f"A backup made after {since:%F %T}")
    expect(page.get_by_text("The journal is full")).to_be_visible()
    expect(page.get_by_text("1 of 1 MB")).to_be_visible()

    dump = Dump(shop)
    shop.sale()
    restore_the_rest = dump.restore_through("seckill_sale")
    expect(notices(page)).to_contain_text("A backup is being loaded into MySQL, or its load broke off.")
    expect(page.get_by_text("If it broke off, load the whole backup again.")).to_be_visible()
    assert_sound(page)
    restore_the_rest()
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
