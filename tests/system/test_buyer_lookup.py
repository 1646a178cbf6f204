"""Support looks a buyer up, and takes an entry out of a line."""

import pytest

from harness import Client, eventually
from harness.line import DrawSale, LineSale, line_events
from harness.planting import figures
from harness.rules import edit, join_groups
from harness.serving import serving_shop
from harness.support_desk import Person, end, remove_entry

SCOPES = ["read", "orders", "sales", "sessions"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    tokens = [
        {"name": f"{scope}-desk", "token": f"secret-token-for-{scope}", "scopes": [scope]} for scope in SCOPES
    ]
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, admin={"tokens": tokens}) as shop:
        yield shop


def removals(sale):
    actions = sale.shop.admin.get(f"/admin/actions?voucherId={sale.id}").ok()
    return [action["changes"] for action in actions if action["action"] == "remove_entry"]


@pytest.mark.sanitized
def test_one_look_up_shows_every_order_and_entry_with_its_rank(shop):
    ann, race = Person(shop), shop.sale()
    line = LineSale(shop, 0).join(1, ann.login)
    left = line.leave(ann.login).ok()
    line.join(2, ann.login)
    draw = DrawSale(shop, 3).join(1, ann.login, 2).close()
    cancelled = race.stored_order(ann.login)
    cancelled.cancel().ok()
    paid, won = race.paid_order(ann.login), draw.order_of(ann.login)
    race.stored_order(1)

    record = ann.record()

    assert (record["subject"], record["userId"], "ban" in record) == (ann.subject, ann.id, False)
    states = {order["orderId"]: order["state"] for order in record["orders"]}
    assert states == {cancelled.id: "cancelled", paid.id: "paid", won.id: "unpaid"}
    rank = draw.ranking().index(ann.login) + 1
    assert record["entries"] == [
        left | {"voucherId": line.id},
        line.told[ann.login] | {"voucherId": line.id, "place": 3},
        draw.told[ann.login] | {"voucherId": draw.id, "state": "won", "rank": rank, "orderId": won.id},
    ]
    assert shop.run("buyer", "show", ann.subject, "--json").ok().json == record
    text = shop.run("buyer", "show", ann.subject).ok().stdout
    assert all(part in text for part in (paid.id, left["ticket"], f"rank {rank}", "place 3"))


def test_an_unknown_buyer_has_empty_lists(shop):
    assert Person(shop, 404).record() == {"subject": "404", "userId": 404, "orders": [], "entries": []}


def test_subjects_that_look_alike_are_different_buyers(shop):
    subjects = [
        7,
        "007",
        "a/b",
        "a%2Fb",
        "a/ban",
        "安妮",
        "ann+1@example.com",
        "ann 1@example.com",
        "Ann",
        "ann",
    ]
    people = [Person(shop, subject) for subject in [*subjects, "ann ", "-x", "o'hara?#", "x" * 255]]
    race, line = shop.sale(20), LineSale(shop, 0).join(*(person.login for person in people))
    orders = [race.stored_order(person.login) for person in people]

    for person, order in zip(people, orders, strict=True):
        record = person.record()
        assert (record["subject"], record["userId"]) == (person.subject, person.id)
        assert [each["orderId"] for each in record["orders"]] == [order.id]
        assert [each["ticket"] for each in record["entries"]] == [line.told[person.login]["ticket"]]
    for subject in ("007", "a%2Fb", "安妮", "-x"):
        assert shop.run("buyer", "show", "--json", "--", subject).ok().json["subject"] == subject
    assert shop.admin.get("/admin/buyers/ann+1@example.com").ok()["subject"] == "ann+1@example.com"


@pytest.mark.parametrize("subject", ["%", "%zz", "%FF", "x" * 256], ids=lambda subject: subject[:3])
def test_what_can_be_no_subject_is_refused(shop, subject):
    for method, rest in [("GET", ""), ("DELETE", ""), ("PUT", "/ban"), ("DELETE", "/ban")]:
        reply = shop.admin.request(method, f"/admin/buyers/{subject}{rest}")
        assert (reply.status, reply.json["field"]) == (400, "subject")


def test_entries_are_found_and_removed_in_sales_that_do_not_sell_just_now(shop):
    ann = Person(shop)
    join_groups(shop, ann.login, "gold")
    paused, delisted, ended, called_off = (LineSale(shop, 0).join(ann.login) for _ in range(4))
    for_members = LineSale(shop, 0, requiredGroup="gold").join(ann.login)
    LineSale(shop, 0, status=2)
    LineSale(shop, 0, begins_in=600)
    paused.pause().ok()
    edit(delisted, status=2).ok()
    end(ended)
    called_off.call_off().ok()

    def states():
        return [entry["state"] for entry in ann.record()["entries"]]

    eventually(lambda: states() == ["waiting", "waiting", "lost", "lost", "waiting"])
    for sale in (paused, delisted, ended, called_off, for_members):
        remove_entry(sale, sale.told[ann.login]["ticket"]).ok()
    assert states() == ["left", "left", "lost", "lost", "left"]
    assert removals(ended) == removals(called_off) == []


@pytest.mark.slow
@pytest.mark.settings(keeper={"retain": "1s"})
def test_a_retired_sale_still_tells_a_buyers_rank(make_shop):
    shop = make_shop()
    shop.serve()
    ann = Person(shop)
    draw = DrawSale(shop, 0).join(1, ann.login, 2).close()
    rank = draw.ranking().index(ann.login) + 1
    end(draw)
    eventually(lambda: figures(draw).get("retired"))

    assert ann.record()["entries"] == [
        draw.told[ann.login] | {"voucherId": draw.id, "state": "lost", "rank": rank}
    ]
    refusal = remove_entry(draw, draw.told[ann.login]["ticket"])
    assert (refusal.status, refusal.code) == (409, "retired")


@pytest.mark.sanitized
def test_a_removed_entry_gives_its_place_to_the_next(shop):
    ann = Person(shop)
    line = LineSale(shop, 0).join(ann.login, 2, 3)
    ticket = line.told[ann.login]["ticket"]

    entry = remove_entry(line, ticket).ok()

    assert entry == {
        "ticket": ticket,
        "quantity": 1,
        "state": "left",
        "userId": ann.id,
        "subject": ann.subject,
    }
    assert shop.run("sale", "remove-entry", line.id, ticket, "--json").ok().json == entry
    assert removals(line) == [{"ticket": {"from": ticket}}]
    line.restock(1).ok()
    line.comes_to([2], [3])
    eventually(
        lambda: (ticket, "left") in [(each["ticket"], each["state"]) for each in line_events(shop, line)]
    )


def test_an_entry_that_is_removed_before_the_draw_is_not_in_it(shop):
    draw = DrawSale(shop, 1).join(1, 2, 3)
    ticket = draw.told.pop(2)["ticket"]

    assert ticket in shop.run("sale", "remove-entry", draw.id, ticket).ok().stdout

    assert removals(draw) == [{"ticket": {"from": ticket}}]
    draw.close().assert_fairly_drawn()


def test_only_a_ticket_that_waits_in_that_sale_is_removed(shop):
    line, other = LineSale(shop, 1).join(1, 2), LineSale(shop, 0).join(2)
    earlier = line.leave(2).ok()["ticket"]
    line.join(2)

    for sale, ticket, refusal in [
        (line, line.told[1]["ticket"], (409, "entry_has_won")),
        (line, earlier, (404, "no_such_entry")),
        (line, other.told[2]["ticket"], (404, "no_such_entry")),
        (shop.sale(), earlier, (404, "no_such_entry")),
        (LineSale(shop, 0, existing=999_999), earlier, (404, "no_such_sale")),
        (line, "2", (400, "invalid")),
    ]:
        reply = remove_entry(sale, ticket)
        assert (reply.status, reply.code) == refusal
    assert shop.run("sale", "remove-entry", line.id, earlier).status == 1
    line.comes_to([1], [2])
    assert (removals(line), other.waiting()) == ([], [2])


@pytest.mark.parametrize("scope", SCOPES)
def test_each_call_needs_its_scope(shop, scope):
    needs = {
        "GET /admin/buyers/nobody": scope,
        "PUT /admin/buyers/nobody/ban": "sessions",
        "DELETE /admin/buyers/nobody/ban": "sessions",
        "DELETE /admin/buyers/nobody": "sessions",
        "DELETE /admin/sales/999999/line/0123456789abcdef": "sales",
    }
    desk = Client(shop.server.port, f"Bearer secret-token-for-{scope}")
    for route, needed in needs.items():
        assert (desk.request(*route.split()).status == 403) == (needed != scope), route
        assert shop.buyer(1).request(*route.split()).status == 401


def test_a_user_id_in_place_of_a_subject_is_refused_unless_somebody_has_that_name(shop):
    ann, sale = Person(shop), shop.sale()
    sale.stored_order(ann.login)
    namesake = Person(shop, str(ann.id))

    for reply in (shop.admin.get(namesake.path), namesake.ban(), namesake.erase()):
        assert (reply.status, ann.subject in reply.message) == (400, True), reply

    sale.stored_order(namesake.login)
    namesake.ban().ok()
    assert "ban" not in ann.record()


def test_the_number_of_a_test_login_is_refused_where_a_ban_would_miss_it(shop):
    login = Client(shop.server.port, shop.run("sessions").ok().stdout.strip())
    sale = shop.sale()
    eventually(lambda: login.post(f"/voucher-order/seckill/{sale.id}").success)
    sale.wait_for_rows(1)

    refused = Person(shop, str(login.get("/user/me").ok()["id"])).ban()

    assert (refused.status, "test login" in refused.message) == (400, True), refused
