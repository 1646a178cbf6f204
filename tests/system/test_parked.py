"""`seckill parked`: messages that the writer could not read."""

import pytest

from harness import eventually
from harness.planting import at_once, message, order_id

PARKED = "seckill.parked"


@pytest.mark.sanitized
def test_parked_messages_are_listed_replayed_and_discarded(shop):
    def listed(count):
        eventually(lambda: shop.queue_depth(PARKED) == count)
        found = shop.run("parked", "list", "--json").ok().json
        assert len(found) == count
        return found

    sale = shop.sale()
    assert shop.run("parked", "list", "--json").ok().json == []
    unreadable = [b"not json", b"\x1b[2J\xff\nforged line", b'{"version":9,"sales":[]}']
    for body in unreadable:
        shop.publish(body)
    found = listed(3)
    assert sorted(each["bytes"] for each in found) == sorted(map(len, unreadable))
    assert any("version" in each["reason"] for each in found)
    text = shop.run("parked", "list").ok().stdout
    assert (len(text.splitlines()), "\x1b" in text, "not json" in text) == (3, False, True)

    # As if an older release had parked it.
    shop.publish(message(sale, 1, {7: (order := order_id(1))}), routing_key=PARKED)
    assert "readable now" in [each["reason"] for each in listed(4)]
    assert shop.run("parked", "replay").ok().stdout == "1 replayed, 3 still unreadable\n"
    assert [row["id"] for row in sale.wait_for_rows(1)] == [order]

    shop.publish(message(sale, 1, {8: order_id(2)}), routing_key=PARKED)
    listed(4)
    assert shop.run("parked", "discard").ok().stdout == "3 discarded\n"
    assert [each["reason"] for each in listed(1)] == ["readable now"]


def test_a_key_tells_that_a_step_has_ended_and_serves_no_other_step(shop):
    def take(step):
        return shop.admin.post(f"/admin/parked/{step}", headers={"Idempotency-Key": "mine"})

    shop.publish(b"not json")
    eventually(lambda: shop.queue_depth(PARKED) == 1)
    assert shop.admin.get("/admin/calls/mine").ok() == {"made": False}
    assert take("replay").ok() == {"taken": 0, "left": 1}
    assert shop.admin.get("/admin/calls/mine").ok() == {"made": True, "result": "0"}
    assert take("discard").code == "key_reused"
    eventually(lambda: shop.queue_depth(PARKED) == 1)


def test_many_parked_messages_are_each_replayed_once(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    sale = shop.sale(stock=150)
    shop.run("parked", "list").ok()
    with shop.channel() as channel:
        for buyer in range(1, 151):
            channel.basic_publish("", PARKED, message(sale, 1, {buyer: order_id(buyer)}), mandatory=True)
    assert shop.run("parked", "replay").ok().stdout == "150 replayed, 0 still unreadable\n"
    eventually(lambda: (shop.queue_depth(PARKED), shop.queue_depth()) == (0, 150))


def test_a_flood_of_bad_messages_does_not_flood_the_log(shop):
    with shop.channel() as channel:
        for _ in range(300):
            channel.basic_publish("", shop.queue, b"not json")
    eventually(lambda: shop.queue_depth(PARKED) == 300, 60)
    assert 10 <= shop.server.log.count("event=message_parked") <= 70


def test_operators_who_look_at_once_each_see_every_message(shop):
    with shop.channel() as channel:
        for number in range(200):
            channel.basic_publish("", shop.queue, f"secret {number}")
    eventually(lambda: shop.queue_depth(PARKED) == 200, 60)

    def by_command():
        return shop.run("parked", "list", "--json").ok().json

    def by_route():
        return shop.admin.get("/admin/parked?limit=1000").ok()

    assert [len(seen) for seen in at_once(by_command, by_command, by_route, by_route)] == [200] * 4


def test_the_log_does_not_quote_a_parked_message(shop):
    shop.publish(b'{"version": 9, "subject": "ann@example.com"}')
    shop.server.wait_for_log("event=message_parked")
    assert "ann@example.com" not in shop.server.log
