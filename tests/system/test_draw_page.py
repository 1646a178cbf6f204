"""The public page of a draw in Chromium: on a real draw, and on those that a test publishes and spoils."""

import re

import pytest
from playwright.sync_api import expect

from harness import Proxy, free_port
from harness.beacon import GENERATOR, Relay, time_of
from harness.browser import (
    HOSTILE,
    SlowLink,
    assert_accessible,
    assert_fits,
    button,
    lose_reply,
    tab_to,
    wait_on,
)
from harness.buyer_page import NARROW
from harness.line import DrawSale, ranked, served, sha256
from harness.published_draw import SECRET, Publisher

MANIFEST = "**/draw/manifest"


@pytest.fixture
def publisher(own):
    return own(Publisher())


def open_published(visitor, shop, publisher, now=None, **options):
    """The shop serves the page, and the publisher's record stands in for its two routes."""
    page = visitor.open(shop.server.port, "/draw/", **options)
    page.context.route(
        "**/10/draw", lambda route: route.fulfill(json={"success": True, "data": publisher.draw})
    )
    page.context.route(
        MANIFEST, lambda route: route.fulfill(body=publisher.manifest, content_type="text/plain")
    )
    if now:
        page.clock.install(time=now)
    page.goto("/draw/?sale=10")
    return page


def repeat(page, timeout=30_000):
    """Returns the parts that do not match."""
    with page.expect_worker():
        button(page, "Repeat the draw").click()
    expect(page.get_by_role("listitem")).to_have_count(4, timeout=timeout)
    return page.get_by_role("listitem").filter(has_text="Does not match").locator("strong").all_inner_texts()


def says(page, words):
    expect(page.get_by_role("status")).to_contain_text(words)


def section(page, heading):
    return page.locator("section", has=page.get_by_role("heading", name=heading))


def not_checked(page):
    return page.get_by_role("heading", name="What was not checked").locator("~ p").all_inner_texts()


def name_relay(page, relay):
    page.locator("details").evaluate("details => details.open = true")
    page.get_by_label("A drand relay").fill(f"{relay.url}/")


def allow_requests_to(visitor, relay):
    visitor.errors[:] = [error for error in visitor.errors if not error.startswith(f"asked for {relay.url}/")]


def test_a_real_draw_repeats_by_keyboard_on_a_phone_without_the_console(make_shop, own, visitor):
    relay = own(Relay())
    admin = {"listen": f"127.0.0.1:{free_port()}"}
    shop = make_shop(draw={"beacon": relay.url, "notice": "1s"}, admin=admin)
    shop.serve()
    assert shop.http.get("/console/").status == 404
    sale = DrawSale(shop, 3, title=HOSTILE).join(*range(1, 13))
    page = visitor.open(shop.server.port, f"/draw?sale={sale.id}", viewport=NARROW)
    says(page, "This browser has noted the commitment")
    expect(page.get_by_text(HOSTILE, exact=True)).to_be_visible()
    assert_accessible(page)

    ranking = sale.close().ranking()
    name_relay(page, relay)
    ticket = page.get_by_label("Your ticket")
    tab_to(page, ticket)
    page.keyboard.type(f" {sale.told[ranking[2]]['ticket'].upper()} \n")
    says(page, "The draw repeats. Units: 3. Entries: 12. Winners: 3.")
    says(page, "has rank 3 of 12, asks for 1, and wins")
    expect(ticket).to_be_focused()
    for typed, words in [
        (sale.told[ranking[3]]["ticket"], "has rank 4 of 12, asks for 1, and has to wait"),
        ("nobody", "Ticket nobody was not in this draw"),
        ("<b>", "A ticket has only letters and digits"),
    ]:
        ticket.fill(typed)
        page.keyboard.press("Enter")
        says(page, words)

    ticket.fill(sale.told[ranking[0]]["ticket"])
    button(page, "中文").click()
    button(page, "复算抽签").click()
    says(page, "排第 1 名")
    assert_fits(page)
    assert_accessible(page)

    page.goto(f"/draw/?sale={shop.sale().id}")
    says(page, "本场不是抽签发售")
    page.goto("/draw/?sale=x")
    says(page, "此地址没有对应的活动")
    allow_requests_to(visitor, relay)


@pytest.mark.slow
def test_it_names_what_does_not_match_as_the_command_does(shop, visitor, publisher):
    page = open_published(visitor, shop, publisher, color_scheme="dark")
    assert repeat(page) == []
    for field, part in [
        ("secret", "Secret"),
        ("manifestHash", "Manifest"),
        ("seed", "Seed"),
        ("beaconSignature", "Beacon"),
        ("beaconChain", "Beacon"),
    ]:
        sound = publisher.draw[field]
        publisher.draw[field] = f"{sound[:9]}{int(sound[9], 16) ^ 1:x}{sound[10:]}"
        assert repeat(page) == [part] == [found.split()[0].title() for found in publisher.mismatches()]
        says(page, f"What does not match: {part}.")
        publisher.draw[field] = sound

    lines = publisher.manifest.splitlines(keepends=True)
    for changed, words in [
        ([*lines, "zzz 1\n"], "It has 31 entries, not 30"),
        ([lines[0], *lines[:-1]], "Line 2 repeats a ticket"),
        ([*lines[:-1], lines[-1][:-1]], "Line 30 is not a ticket and a quantity"),
    ]:
        publisher.manifest = "".join(changed)
        publisher.seal()
        assert repeat(page) == ["Manifest"]
        says(page, words)

    publisher.draw["commitment"] = HOSTILE
    assert repeat(page) == ["Secret", "Manifest"]
    says(page, HOSTILE)
    expect(page.locator("main :is(img, script)")).to_have_count(0)
    assert_accessible(page)


@pytest.mark.slow
def test_what_the_browser_noted_catches_a_draw_made_anew(shop, visitor, publisher):
    drawn = publisher.announce()
    page = open_published(visitor, shop, publisher)
    says(page, "has noted the manifest's hash")
    publisher.draw = drawn | {"secret": "77" * 32, "commitment": sha256("77" * 32), "entries": 31}
    publisher.manifest += "zzz 1\n"
    publisher.seal()
    page.reload()
    assert repeat(page) == ["Secret", "Manifest"]

    expect(section(page, "What this browser noted before the draw")).to_contain_text(sha256(SECRET))
    page.get_by_text("Check more", exact=True).click()
    page.get_by_label("The commitment").fill(publisher.draw["commitment"])
    assert repeat(page) == ["Manifest"]


@pytest.mark.slow
def test_another_installations_draw_at_the_same_address_is_not_accused(make_shop, visitor, own):
    """No route of Playwright's is used here, since one would turn the browser's cache off."""
    shops = [make_shop(), make_shop()]
    for shop in shops:
        shop.serve()
    first, second = (
        DrawSale(shop, 1, title=f"Draw {n}").join(*range(1, 2 + n)) for n, shop in enumerate(shops)
    )
    assert first.id == second.id
    address = own(Proxy(shops[0].server.port))
    page = visitor.open(address.port, f"/draw/?sale={first.id}")
    says(page, "has noted the commitment")
    first.close().ranking()
    assert repeat(page) == []
    expect(page.locator("[data-tone=good].verdict")).to_have_count(1)

    second.close().ranking()
    address.target_port = shops[1].server.port
    address.cut()
    for tab in (page, visitor.another_tab(page, page.url)):
        assert repeat(tab) == []
        says(tab, re.compile("has seen another draw at this address.*The draw repeats. Units: 1. Entries: 2"))
        expect(tab.get_by_text("Draw 1", exact=True)).to_be_visible()
        # A shop that swapped its secret and moved its draw would look the same, so nothing is green.
        expect(tab.locator("[data-tone=good].verdict")).to_have_count(0)
        expect(section(tab, "What this browser noted of another draw")).to_contain_text(first.commitment)
        expect(tab.get_by_text("seckill draw verify")).not_to_contain_text(first.commitment)
    assert_accessible(page)

    second.call_off()
    wait_on(page, lambda: repeat(page) == [] and page.get_by_text("sale was called off").count())


@pytest.mark.slow
def test_a_page_that_is_left_open_notes_the_round_by_itself(shared_shop, visitor, publisher):
    drawn = publisher.announce()
    announced = publisher.draw
    publisher.draw = {"commitment": drawn["commitment"]}
    page = open_published(visitor, shared_shop, publisher, now=time_of(123) - 600)
    says(page, "has noted the commitment")
    for publisher.draw, words in [(announced, "waits for round 123"), (drawn, "The draw has been made")]:
        page.clock.fast_forward(30_000)
        says(page, words)
    page.get_by_label("Your ticket").fill(next(iter(publisher.quantities)))
    assert repeat(page) == []
    assert not_checked(page) == ["Whether the beacon's signature is drand's. No relay was asked."]
    expect(page.get_by_text("seckill draw verify")).to_contain_text("--round 123")


@pytest.mark.slow
def test_it_lists_what_it_did_not_check(shared_shop, visitor, publisher):
    page = open_published(visitor, shared_shop, publisher, viewport=NARROW)
    assert repeat(page) == []
    ticket, signature, *notes = not_checked(page)
    assert ("your ticket" in ticket, "No relay was asked" in signature) == (True, True)
    assert len(notes) == len(publisher.verify("--json").json["notNoted"]) == 3
    assert all("was not noted before the draw" in note for note in notes)

    # This round is years old, so a note of it that is made now proves nothing.
    drawn = publisher.announce()
    page.reload()
    says(page, "Round 123 was already known")
    publisher.draw = drawn
    assert repeat(page) == []
    assert ["was noted only after" in gap for gap in not_checked(page)] == [False, False, True, True, True]
    button(page, "中文").click()
    says(page, "轮次在该轮产生后才记下")
    assert_fits(page)
    assert_accessible(page)


@pytest.mark.slow
@pytest.mark.parametrize(("announced", "used"), [(42, 1000), (42, None), (None, 1000)])
def test_the_browser_notes_the_round_and_holds_the_draw_to_it(shop, visitor, own, announced, used):
    publisher = own(Publisher(round_number=42))
    publisher.use_round(announced)
    drawn = publisher.announce()
    page = open_published(visitor, shop, publisher)
    says(page, "has noted the manifest's hash")
    publisher.draw = drawn
    assert repeat(page) == []

    publisher.use_round(used)
    page.reload()
    assert repeat(page) == ["Beacon"]
    expect(page.get_by_text("seckill draw verify")).to_contain_text(f"--round {announced or 0}")


@pytest.mark.slow
def test_a_draw_is_verified_only_once_a_relay_has_confirmed_its_beacon(shop, visitor, publisher, own):
    relay = own(Relay())
    page = open_published(visitor, shop, publisher)
    assert repeat(page) == []
    says(page, "The draw is not verified yet")
    expect(page.get_by_role("status")).not_to_contain_text("The draw repeats")
    expect(page.get_by_label("A drand relay")).to_be_visible()
    assert_accessible(page)
    publisher.close_at(time_of(123))
    assert repeat(page) == ["Beacon"]

    publisher.close_at(time_of(123) - 1)
    name_relay(page, relay)
    assert repeat(page) == []
    says(
        page,
        re.compile("The draw repeats.*came 1 s after the entries closed.*The round was not noted"),
    )
    publisher.use_round(123, GENERATOR)
    assert repeat(page) == ["Beacon"]
    relay.instead = {"round": 7}
    button(page, "Repeat the draw").click()
    says(page, "Your relay did not give round 123")
    allow_requests_to(visitor, relay)


@pytest.mark.slow
def test_trouble_is_never_called_a_mismatch_and_loses_nothing_typed(make_shop, visitor):
    shop = make_shop(mysql={"timeout": "1s"})
    shop.serve()
    sale = DrawSale(shop, 1).join(1).close()
    sale.ranking()
    page = visitor.open(shop.server.port, f"/draw/?sale={sale.id}#{sale.told[1]['ticket']}")
    slow = SlowLink(page, MANIFEST, times=2)
    button(page, "Repeat the draw").dblclick()
    slow.wait()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert_accessible(page)
    slow.drop()
    says(page, "did not arrive whole, so nothing was checked")

    button(page, "Repeat the draw").click()
    slow.wait()
    wait_on(page, lambda: button(page, "Stop").click() or button(page, "Repeat the draw").is_visible())
    with shop.mariadb.frozen(), page.expect_response(lambda reply: reply.url.endswith("/draw")) as busy:
        button(page, "Repeat the draw").click()
    assert busy.value.json()["code"] == "busy"
    says(page, "has rank 1 of 1, asks for 1, and wins")

    lose_reply(page, "**/draw")
    button(page, "Repeat the draw").click()
    says(page, "The shop does not answer, so nothing was checked")
    with shop.redis_server.frozen(), shop.rabbitmq.frozen():
        assert repeat(page) == []
    visitor.expect_failed_requests("ERR_FAILED")


@pytest.mark.slow
def test_plain_http_is_told_that_it_needs_https(shop, visitor):
    page = visitor.open(shop.server.port, "/draw/")
    sale = DrawSale(shop, 1, title="Fetched last")

    def from_the_shop(route):
        route.fulfill(
            response=route.fetch(url=route.request.url.replace("http://shop.test", shop.server.url))
        )

    page.route("http://shop.test/**", from_the_shop)
    page.goto(f"http://shop.test/draw/?sale={sale.id}")
    expect(page.get_by_text("Fetched last")).to_be_visible()
    expect(page.get_by_text("Open this page with https")).to_be_visible()
    expect(page.get_by_text(f"seckill draw verify http://shop.test{sale.path}")).to_be_visible()
    expect(page.get_by_label("Your ticket")).to_be_hidden()
    visitor.errors[:] = [error for error in visitor.errors if "asked for http://shop.test/" not in error]


@pytest.mark.slow
@pytest.mark.parametrize("entries", [2500, pytest.param(1_000_000, marks=pytest.mark.long)])
def test_a_large_draw(shop, visitor, own, entries):
    publisher = own(Publisher(entries))
    publisher.use_round(None)
    ranking = ranked(publisher.draw["seed"], publisher.quantities)
    publisher.draw["units"] = entries // 100
    winners = served([(ticket, publisher.quantities[ticket]) for ticket in ranking], entries // 100)
    page = open_published(visitor, shop, publisher)
    page.evaluate(
        "window.shown = new Set(); setInterval(() => shown.add(document.querySelector('progress')?.value))"
    )
    page.get_by_label("Your ticket").fill(ranking[entries // 2])
    assert repeat(page, timeout=300_000) == []
    says(page, re.compile(f"Winners: {len(winners):,}.*has rank {entries // 2 + 1:,} of {entries:,}"))
    if entries == 1_000_000:
        assert page.evaluate("shown.size") > 10
