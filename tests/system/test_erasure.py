"""Erasing removes who a buyer was from every store, and keeps the books and the draws' proofs."""

import json

import pytest

from harness import eventually
from harness.line import DrawSale, LineSale, line_events
from harness.planting import at_once, figures, message, order_id, pages, settled
from harness.rules import edit, new_campaign
from harness.serving import serving_shop
from harness.support_desk import JWT_SECRET, Person, end
from harness.traces import PARKED, Past, contents, parked_messages, spellings, traces

NOTHING = {"orders": 0, "entries": 0, "logins": 0}


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"jwt_secret": JWT_SECRET}) as shop:
        yield shop


def without_buyer(record):
    return {name: value for name, value in record.items() if name not in ("userId", "subject", "erased")}


def books(shop):
    feeds = [pages(shop.admin, path, 1000) for path in ("/admin/orders", "/admin/events")]
    return shop.takings().ok(), [list(map(without_buyer, feed)) for feed in (*feeds, line_events(shop))]


def assert_refused(person, words):
    """And nothing has changed, not even their login."""
    before = person.record()
    reply = person.erase()
    assert (reply.status, reply.code) == (409, "has_open_orders"), reply
    assert words in reply.message
    assert person.record() == before
    assert person.shop.buyer(person.login).get("/user/me").success


@pytest.mark.sanitized
def test_no_store_has_a_trace_of_an_erased_buyer_and_the_books_are_as_before(make_shop):
    shop = make_shop()
    shop.serve()
    named, numbered, bystander = people = [
        Person(shop, each) for each in ("安妮+1@example.com", 731_942_685, None)
    ]
    past = Past(shop, people).finish()
    eventually(lambda: [event["state"] for event in line_events(shop)].count("lost") == 6)
    before, kept = books(shop), bystander.record()
    tables = {"tb_voucher_order", "seckill_rejected_order", "seckill_event", "seckill_line", "seckill_ban"}
    places = tables | {
        "seckill:{journal}:entries",
        past.plain.key("ids"),
        past.won_line.key("entries"),
        PARKED,
    }
    assert [places - found for found in traces(shop, *people).values()] == 3 * [set()]

    assert named.erase().ok() == {"orders": 6, "entries": 4, "logins": 3}
    erased = shop.run("buyer", "erase", numbered.subject, "--yes", "--json").ok()

    assert erased.json == {"orders": 6, "entries": 4, "logins": 3}
    found = traces(shop, *people)
    assert found.pop(bystander.subject) >= places
    assert found == {}
    assert (books(shop), bystander.record()) == (before, kept)
    assert len(parked_messages(shop)) == 3
    past.await_balance()
    past.assert_draws_verify()
    for person in (named, numbered):
        assert person.erase().ok() == NOTHING
        assert shop.buyer(person.login).get("/user/me").status == 401
    assert named.subject not in shop.server.log + erased.stderr


def test_the_ids_of_an_erased_buyers_requests_go_too(shop):
    named = {"X-Request-Id": "asked-for-by-ann"}
    cancelled, refunded = (shop.sale().buy(7, headers=named).stored() for _ in range(2))
    shop.admin.post(f"/admin/orders/{cancelled.id}/cancel", headers=named).ok()
    shop.admin.post(f"/admin/orders/{refunded.id}/pay", {"paymentId": "p"}, headers=named).ok()
    refunded.refund(headers=named).ok()

    def places():
        return {
            place
            for place, held in contents(shop).items()
            if any(s in held.lower() for s in spellings("asked-for-by-ann"))
        }

    assert {"tb_voucher_order", "seckill:{journal}:entries"} <= places()
    eventually(lambda: shop.run("buyer", "erase", "7", "--yes").ok())
    assert places() == set()


def test_an_erased_buyers_orders_share_an_alias_that_nobody_can_log_in_as(shop):
    ann, sales = Person(shop), [shop.sale(), shop.sale()]
    orders = [sale.paid_order(ann.login) for sale in sales]
    for order in orders:
        order.refund(json={"reason": "Her mother is ill"}).ok()
    erasures = shop.server.metrics()["seckill_buyers_erased_total"]

    ann.erase().ok()

    first, second = (order.get().ok() for order in orders)
    assert (first["erased"], first["subject"]) == (True, str(second["userId"]))
    assert (first["paymentId"], first["refundedValue"]) == (f"payment-{orders[0].id}", 8000)
    assert "mother" not in json.dumps(first)
    assert len(shop.admin.get(f"/admin/orders?userId={first['userId']}").ok()) == 2
    assert Person(shop, first["subject"]).with_jwt().get("/voucher-order/of/me").ok() == []
    eventually(lambda: shop.server.metrics()["seckill_buyers_erased_total"] > erasures)


def test_a_buyer_who_comes_back_is_a_new_one_and_can_be_erased_again(shop):
    sale, aliases = LineSale(shop, 1, campaign=new_campaign()), set()
    for _ in range(2):
        ann = Person(shop, "comes.back@example.com")  # With a new token, since one that was ended stays so.
        assert ann.with_jwt().get("/voucher-order/of/me").ok() == []
        order = sale.join(ann.login).order_of(ann.login)
        order.cancel().ok()
        assert ann.erase().ok() == {"orders": 1, "entries": 1, "logins": 1}
        aliases.add(order.get().ok()["userId"])

    assert (len(aliases), traces(shop, ann), settled(sale)["stock"]) == (2, {}, 1)


def test_a_key_tells_that_an_erasure_has_ended_and_not_whose_it_was(shop):
    def erase(person):
        return shop.admin.request("DELETE", person.path, headers={"Idempotency-Key": "an-erasure"})

    def outcome():
        return shop.admin.get("/admin/calls/an-erasure").ok()

    ann, bob = Person(shop), Person(shop)
    order = shop.sale().stored_order(ann.login)
    assert (erase(ann).code, outcome()) == ("has_open_orders", {"made": False})

    order.cancel().ok()
    assert (erase(ann).ok()["orders"], outcome()) == (1, {"made": True, "result": "1"})
    # Only a key that keeps nothing of the first buyer can serve a second.
    assert erase(bob).ok() == NOTHING | {"logins": 1}


def test_waiting_entries_end_and_the_line_and_the_draw_go_on(shop):
    ann = Person(shop)
    line, draw = LineSale(shop, 0).join(ann.login, 2), DrawSale(shop, 1).join(1, ann.login, 2)

    assert ann.erase().ok() == {"orders": 0, "entries": 2, "logins": 1}

    line.restock(2).ok()
    line.comes_to([2], [])
    del draw.told[ann.login]
    draw.close().assert_fairly_drawn()
    assert traces(shop, ann) == {}


def test_buyers_whose_subjects_look_alike_are_left_alone(shop):
    erased = [Person(shop, subject) for subject in ("007", "a/b", 12, "ann+1@example.com")]
    others = [Person(shop, subject) for subject in (7, "a", 120, 1, "ann 1@example.com", "Ann+1@example.com")]
    line = LineSale(shop, 0).join(*(person.login for person in erased + others))
    race = shop.sale(20)
    for person in erased + others:
        race.stored_order(person.login).cancel().ok()
    orders = [person.record()["orders"] for person in others]

    for person in erased:
        assert person.erase().ok() == {"orders": 1, "entries": 1, "logins": 1}

    assert [person.record()["orders"] for person in others] == orders
    line.comes_to([], [person.id for person in others])
    assert all(shop.buyer(person.login).get("/user/me").success for person in others)


def test_a_parked_order_of_another_buyer_keeps_a_price_that_spells_the_erased_id(shop):
    body = json.loads(message(shop.sale(), 1, {8: order_id(1)})) | {"version": 2}
    body["sales"][0]["price"] = 1_000_000
    shop.publish(json.dumps(body), routing_key=PARKED)
    eventually(lambda: shop.queue_depth(PARKED) == 1)

    Person(shop, 1_000_000).erase().ok()

    assert list(map(json.loads, parked_messages(shop))) == [body]


def test_an_order_that_is_unpaid_or_can_be_redeemed_stands_in_the_way(shop):
    ann, sale = Person(shop), shop.sale(maxQuantity=2)
    LineSale(shop, 0).join(ann.login)
    order = sale.stored_order(ann.login, 2)
    end(sale)

    assert_refused(ann, "unpaid or can be redeemed")
    order.pay().ok()
    order.redeem_part(1).ok()
    assert_refused(ann, "unpaid or can be redeemed")
    assert shop.run("buyer", "erase", ann.subject, "--yes").status == 1
    order.redeem().ok()
    ann.erase().ok()


def test_an_order_with_open_units_stands_in_the_way_while_a_part_is_being_refunded(shop):
    ann, sale = Person(shop), shop.sale(maxQuantity=3)
    order = sale.paid_order(ann.login, 3)
    end(sale)
    assert order.refund_part(1, pending=True).state == "refunding"

    assert_refused(ann, "order")


def test_the_refund_of_a_sale_that_was_called_off_can_follow_the_erasure(shop):
    ann, sale = Person(shop), shop.sale()
    order = sale.paid_order(ann.login)
    sale.call_off().ok()
    order.wait_for("refunding")

    ann.erase().ok()

    assert order.refund().state == "refunded"
    assert (traces(shop, ann), settled(sale)["stored"]) == ({}, 0)


def test_a_queued_order_stands_in_the_way(make_shop):
    shop = make_shop()
    shop.serve("gateway")
    ann = Person(shop)
    shop.sale().buy_when_available(ann.login)

    assert [order["state"] for order in ann.record()["orders"]] == ["queued"]
    assert_refused(ann, "unpaid or can be redeemed")


def test_nobody_is_erased_into_a_second_purchase(shop):
    holder, no_show, campaign = Person(shop), Person(shop), new_campaign()
    sale, sister = shop.sale(campaign=campaign, mayRebuy=False), shop.sale(campaign=campaign)
    sale.paid_order(holder.login).redeem().ok()
    sale.stored_order(no_show.login).cancel().ok()

    for ending in (sale, sister):
        assert_refused(holder, "buy again")
        assert_refused(no_show, "buy again")
        end(ending)

    assert holder.erase().success
    assert no_show.erase().success
    assert traces(shop, holder, no_show) == {}


def test_a_ban_stands_in_the_way(shop):
    bot = Person(shop)
    bot.ban().ok()
    assert_refused(bot, "lift their ban")
    bot.unban().ok()

    assert shop.run("buyer", "erase", bot.subject).status == 2
    assert "seckill_ban" in traces(shop, bot)[bot.subject]
    assert "logins: 1" in shop.run("buyer", "erase", bot.subject, "--yes").ok().stdout
    assert traces(shop, bot) == {}


def test_an_erased_buyers_order_can_still_be_refunded_and_its_unit_sold_again(shop):
    ann, sale = Person(shop), shop.sale(1, campaign=new_campaign())
    order = sale.paid_order(ann.login)
    order.redeem().ok()
    end(sale)
    ann.erase().ok()

    order.unredeem().ok()
    order.refund().ok()

    assert (settled(sale)["stock"], sale.takings()) == (1, (1, 8000, 1, 8000))
    assert traces(shop, ann) == {}


@pytest.mark.long
@pytest.mark.settings(keeper={"retain": "1s"})
def test_a_buyer_is_erased_from_a_retired_sale_and_from_its_campaign(make_shop):
    shop = make_shop()
    shop.serve()
    ann = Person(shop)
    retired, sister = LineSale(shop, 1, campaign="tour"), shop.sale(campaign="tour")
    order = retired.join(ann.login).order_of(ann.login)
    order.pay().ok()
    order.redeem().ok()
    end(retired)
    eventually(lambda: figures(retired).get("retired"))
    assert_refused(ann, "buy again")
    eventually(lambda: edit(sister, endTime="2021-01-02", beginTime="2021-01-01").ok())

    ann.erase().ok()

    assert traces(shop, ann) == {}


@pytest.mark.settings(shop={"shared": True})
def test_beside_the_java_app_any_order_counts_until_the_sale_ends(make_shop):
    shop = make_shop()
    shop.serve()
    buyer, sale = Person(shop, 731_942_685), shop.sale()
    sale.stored_order(buyer.login).cancel().ok()
    assert_refused(buyer, "buy again")
    end(sale)

    buyer.erase().ok()

    assert (traces(shop, buyer), settled(sale)["stock"]) == ({}, 10)


def test_erasures_at_once_in_a_rush_leave_no_trace_and_cost_nobody_a_unit(shop):
    sale, people = LineSale(shop, 200, campaign=new_campaign()), [Person(shop) for _ in range(3)]
    for person in people:
        sale.join(person.login).order_of(person.login).cancel().ok()
    crowd = sale.crowd(range(1001, 1201), rate=200)
    crowd.wait_for("won")

    assert all(reply.success for reply in at_once(*(person.erase for person in 2 * people)))

    assert len(crowd.wait().wins) == settled(sale)["stored"] == 200
    assert traces(shop, *people) == {}


def test_without_rabbitmq_nothing_is_erased(make_shop):
    shop = make_shop()
    rabbitmq = shop.proxy("rabbitmq")
    shop.serve()
    ann = Person(shop)
    shop.sale().stored_order(ann.login).cancel().ok()
    before = ann.record()
    rabbitmq.cut(refuse=True)

    assert shop.admin.request("DELETE", ann.path).code == "busy"

    assert ann.record() == before
    rabbitmq.restore()
    assert ann.erase().ok() == {"orders": 1, "entries": 0, "logins": 1}
    assert "request_failed path=/admin/buyers/{subject}" in shop.server.log
    assert ann.subject.split("@")[0] not in shop.server.log
