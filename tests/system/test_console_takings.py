"""The console's takings, stray payments, campaigns and buyers, in Chromium."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from harness import Client, eventually
from harness.browser import button, tab_to, wait_on
from harness.campaigns import Campaign
from harness.console import (
    assert_sound,
    confirm,
    dialog,
    field,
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
from harness.line import LineSale
from harness.planting import figures
from harness.sale import Order
from harness.serving import serving_shop

ZONE = "Pacific/Kiritimati"


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    settings = {"shop": {"currency": "EUR", "time_zone": ZONE}}
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, **settings) as shop:
        yield shop


def expect_figures(page, wanted):
    for name, text in wanted.items():
        expect(figure(page, name)).to_have_text(text)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_the_takings_of_a_sale_a_campaign_and_a_period(visitor, shop):
    campaign = Campaign(shop, maxUnits=8)
    stalls, circle = (
        campaign.sale(title="Stalls", payValue=4900),
        campaign.sale(title="Circle", payValue=2000),
    )
    earlier = circle.paid_order(1, 2)
    shop.sql("UPDATE tb_voucher_order SET pay_time = pay_time - INTERVAL 2 DAY WHERE id = %s", earlier.id)
    circle.repair().ok()
    stalls.paid_order(1, 4).refund_part(1, amount=4450).ok()
    stalls.stored_order(2, 2)

    # Its clocks are 25 hours behind the shop's, so its day is never the shop's.
    page = open_console(visitor, shop, f"/sales/{stalls.id}", timezone_id="Pacific/Pago_Pago")
    units = {"Paid units": "3", "Unpaid units": "2", "Refunded units": "1"}
    expect_figures(page, {"Takings": "€151.50", "Sold": "5"} | units)
    link(page, "All sizes of its campaign").click()
    expect_figures(page, {"Takings": "€191.50"} | units | {"Paid units": "5"})

    link(page, "By day").click()
    expect_figures(page, {"Net": "€191.50", "Paid": "€236", "Refunded": "€44.50"})
    expect(page.get_by_text(f"Days are in the shop's time zone, {ZONE}.")).to_be_visible()
    today = datetime.now(ZoneInfo(ZONE)).date()
    expect(rows(region(page, "Days"))).to_have_text(having(f"{today}4€196", f"{today - timedelta(2)}2€40"))
    expect(rows(region(page, "Sales"))).to_have_text(
        [re.compile("Stalls.*€151.50"), re.compile("Circle.*€40")]
    )
    assert plotted(page, "By day", "Paid") == [4000, None, 19600]
    assert plotted(page, "By day", "Refunded") == [0, None, -4450]
    assert_sound(page)

    link(page, "Today").click()
    expect_figures(page, {"Net": "€151.50"})
    link(page, "Yesterday").click()
    expect(page.get_by_text("Nothing was paid or refunded")).to_be_visible()
    fill(page, {"First day": "", "Campaign": "", "Sale id": str(circle.id)})
    page.keyboard.press("Enter")
    expect_figures(page, {"Net": "€40"})
    fill(page, {"Campaign": "misspelt"})
    page.keyboard.press("Enter")
    expect(page.get_by_text("No sale is in a campaign of this name.")).to_be_visible()
    expect_figures(page, {"Net": "–"})

    shop.sql(
        "UPDATE tb_voucher_order SET status = 2 WHERE id = %s", (by_hand := shop.sale()).stored_order(1).id
    )
    go(page, f"/sales/{by_hand.id}")
    expect(page.get_by_text("marked as paid outside the service")).to_be_visible()
    expect_figures(page, {"Unpaid units": "–"})
    visitor.expect_failed_requests("400")


@pytest.mark.slow
def test_a_stray_payment_is_on_every_screen_until_it_is_returned(visitor, shop):
    order = shop.sale().paid_order(1)
    assert [order.pay(payment).code for payment in ("pi_2", "pi_3")] == ["already_paid"] * 2
    page = open_console(visitor, shop, "/log")
    expect(notices(page)).to_contain_text("Stray payments that must be returned: 2.")
    link(page, "See them").click()
    expect(rows(page)).to_have_text(
        [re.compile(f"pi_{n}€80Its order was paid already{order.id}") for n in (2, 3)]
    )

    tab_to(page, button(page, "Mark as returned").first)
    page.keyboard.press("Enter")
    press(page, "€80 has been returned")
    expect(rows(page)).to_have_text(having("pi_3"))
    button(page, "Mark as returned").click()
    expect(dialog(page)).to_contain_text("pi_3")
    shop.return_payment("pi_3").ok()
    press(page, "€80 has been returned")
    expect(toasts(page)).to_contain_text("Check that it was not returned twice.")
    expect(notices(page)).to_be_empty()
    link(page, "Returned").click()
    expect(rows(page)).to_have_text(having("pi_2", "pi_3"))


@pytest.mark.slow
def test_a_campaign_gets_its_terms_before_its_first_sale_and_is_steered_as_one(visitor, shop):
    campaign = Campaign(shop, "AC/DC 100%?")
    page = open_console(visitor, shop)
    link(page, "Open a campaign").click()
    page.keyboard.type(f"{campaign.name}\n")
    press(page, "Capacity and limit")
    fill(page, {"Capacity of the campaign": "6", "Most for a buyer in the campaign": "4"})
    page.keyboard.press("Enter")
    expect(page.get_by_text("a buyer may have 4 in all. Its capacity is 6.")).to_be_visible()
    assert campaign.terms() == (6, 4)

    link(page, "Add a size").click()
    fill(page, {"Title": "Stalls", "Price (€)": "49", "Face value (€)": "49", "Stock": "5"})
    page.keyboard.press("Enter")
    link(page, "All sizes of its campaign").click()
    circle = campaign.sale(title="Circle")
    order = circle.paid_order(1, 3)
    expect(rows(page)).to_have_text([re.compile("Stalls.*3 / 5"), re.compile("Circle.*€240.*3 / 10")])
    expect_figures(page, {"On sale now": "3", "Sold": "3"})

    press(page, "Capacity and limit")
    fill(page, {"Capacity of the campaign": "2"})
    page.keyboard.press("Enter")
    expect(dialog(page)).to_contain_text("More is sold already")
    fill(page, {"Capacity of the campaign": ""})
    press(page, "Save")
    expect_figures(page, {"On sale now": "12"})
    assert campaign.terms() == (None, 4)

    press(page, "Pause all")
    expect(rows(page)).to_have_text(having("Paused", "Paused"))
    confirm(page, "Resume all")
    expect(rows(page)).to_have_text(having("Open", "Open"))
    confirm(page, "Call off", "Call off, with €240 taken")
    expect(rows(page)).to_have_text(having("Called off", "Called off"))
    order.wait_for("refunding")
    visitor.expect_failed_requests("404|409")


@pytest.mark.slow
def test_a_buyer_is_looked_up_taken_out_of_a_line_banned_and_erased(visitor, shop):
    subject = "ann+1/2?@example.com"
    ann = Client(shop.server.port, shop.admin.post("/admin/sessions", {"subject": subject}).ok())
    sale, waited_for = shop.sale(), LineSale(shop, 0)
    order = Order(shop, subject, ann.post(f"/voucher-order/seckill/{sale.id}")).stored()
    ticket = eventually(lambda: ann.post(f"/voucher-order/seckill/{waited_for.id}/entry").ok())["ticket"]

    page = open_console(visitor, shop, f"/orders/{order.id}")
    link(page, subject).click()
    expect(rows(page)).to_have_text([re.compile(f"{order.id}Unpaid"), re.compile(f"Waiting1.*{ticket}")])
    confirm(page, "Take out")
    expect(rows(page).last).to_contain_text("Left")
    wait_on(page, lambda: figures(waited_for)["waiting"] == 0)

    press(page, "Ban")
    fill(page, {"Reason": "Resells"})
    press(dialog(page), "Ban")
    expect(page.get_by_text("Banned since")).to_contain_text("Resells")
    assert_sound(page)
    eventually(lambda: ann.post(f"/voucher-order/seckill/{waited_for.id}").code == "not_eligible")
    confirm(page, "Erase", "Erase for good")
    expect(dialog(page)).to_contain_text("Nothing was erased.")
    press(page, "Back")

    confirm(page, "Lift the ban")
    expect(button(page, "Ban")).to_be_visible()
    order.cancel().ok()
    confirm(page, "Erase", "Erase for good")
    expect(toasts(page)).to_contain_text("erased from orders: 1, entries: 1, logins: 1.")
    expect(rows(page)).to_have_count(0)
    confirm(page, "Erase", "Erase for good")
    expect(toasts(page)).to_contain_text("Nothing is left to erase")
    go(page, f"/orders/{order.id}")
    link(page, "An erased buyer").click()
    expect(rows(page)).to_have_text(having(order.id))

    link(page, "Look a buyer up").click()
    field(page, "Buyer").fill(".")
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_contain_text("only dots")

    go(page, "/orders?subject=ann")
    expect(field(page, "Buyer")).to_have_value("ann")
    press(page, "Sign out")
    assert "ann" not in page.evaluate("JSON.stringify(sessionStorage)")
    visitor.expect_failed_requests("409")
