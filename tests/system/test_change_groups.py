"""Payments and cancellations commit in groups, in which each has its own outcome."""

import json

import pytest

from harness import eventually
from harness.wire import at_once, request, wires

pytestmark = pytest.mark.settings(http={"threads": 1})


def change(shop, order_id, verb, **fields):
    authorization = f"Authorization: Bearer {shop.admin_token}"
    body = json.dumps(fields).encode() if fields else b""
    return request("POST", f"/admin/orders/{order_id}/{verb}", authorization, body=body)


def stored_orders(sale, buyers, rows=None):
    wins = sale.crowd(buyers).wait().wins
    sale.wait_for_rows(rows or len(wins))
    return [wins[buyer] for buyer in buyers]


def outcomes(replies):
    return [reply.code or reply.state for reply in replies]


def commits(shop):
    return shop.scalar("SELECT step FROM seckill_0_position")


@pytest.mark.sanitized
def test_many_changes_share_a_commit_and_are_in_the_journal_when_they_are_answered(shop):
    sales = [shop.sale(stock=40), shop.sale(stock=40, maxQuantity=2)]
    ids = stored_orders(sales[0], range(1, 21)) + stored_orders(sales[1], range(21, 41))
    paid, cancelled = ids[::2], ids[1::2]
    types = [1 + at % 3 for at in range(len(paid))]

    before = commits(shop)
    replies = at_once(
        shop.server,
        [
            change(shop, id, "pay", paymentId=f"付'{id}", payType=kind)
            for id, kind in zip(paid, types, strict=True)
        ]
        + [change(shop, id, "cancel") for id in cancelled],
    )
    journal = "".join(shop.redis.zrange("seckill:{journal}:entries", 0, -1))

    assert commits(shop) - before <= 4
    assert [(reply.ok()["orderId"], reply.state) for reply in replies] == [
        *((id, "paid") for id in paid),
        *((id, "cancelled") for id in cancelled),
    ]
    payments = [(reply.data["paymentId"], reply.data["payType"]) for reply in replies[: len(paid)]]
    assert payments == [(f"付'{id}", kind) for id, kind in zip(paid, types, strict=True)]
    assert [id for id in ids if id not in journal] == []
    events = shop.admin.get("/admin/events?after=40").ok()
    assert sorted(event["orderId"] for event in events) == sorted(ids)
    assert [(sale.redis_stock, sale.mysql_stock, sale.audit().balanced) for sale in sales] == [
        (30, 30, True)
    ] * 2


@pytest.mark.sanitized
def test_each_change_of_a_group_is_judged_after_those_before_it(shop):
    first, second, third, fourth, fifth = stored_orders(shop.sale(), range(1, 6))

    replies = at_once(
        shop.server,
        [
            change(shop, first, "pay", paymentId="one"),
            change(shop, first, "pay", paymentId="one"),
            change(shop, second, "pay", paymentId="two"),
            change(shop, third, "pay", paymentId="two"),
            change(shop, fourth, "pay", paymentId="four", amount=1),
            change(shop, 12345, "pay", paymentId="unknown"),
            change(shop, fifth, "cancel"),
            change(shop, fifth, "cancel"),
        ],
    )

    said = outcomes(replies)
    assert said[:2] == ["paid", "paid"]
    assert sorted(said[2:4]) == ["paid", "payment_reused"]
    assert said[4:] == ["wrong_amount", "no_such_order", "cancelled", "cancelled"]
    for pair in (replies[:2], replies[6:]):
        assert sorted(reply.json.get("repeated", False) for reply in pair) == [False, True]
    assert len(shop.admin.get("/admin/events?after=5").ok()) == 3


def test_each_order_of_a_group_keeps_its_own_price_and_sku_and_heeds_its_own_sale(shop):
    edited, ended = shop.sale(payValue=100, sku="old"), shop.sale(payValue=700)
    ids = stored_orders(edited, [1, 2])
    shop.admin.patch(f"/admin/sales/{edited.id}", {"payValue": 200}).ok()
    ids += stored_orders(edited, [3], rows=3)
    shop.admin.patch(f"/admin/sales/{edited.id}", {"sku": "new"}).ok()
    ids += stored_orders(edited, [4, 5], rows=5) + stored_orders(ended, [6])
    # As the Java app stores an order.
    shop.sql("UPDATE tb_voucher_order SET pay_value = NULL, sku_number = 0 WHERE user_id = 5")
    shop.sql("UPDATE seckill_sale SET called_off = TRUE WHERE voucher_id = %s", ended.id)

    *paid, refused = at_once(shop.server, [change(shop, id, "pay", paymentId=id) for id in ids])

    terms = [(reply.ok()["payValue"], reply.data["sku"]) for reply in paid]
    assert terms == [(100, "old"), (100, "old"), (200, "old"), (200, "new"), (200, "new")]
    for id, reply in zip(ids[:-1], paid, strict=True):
        assert reply.data.items() <= shop.admin.get(f"/admin/orders/{id}").ok().items()
    assert refused.code == "order_ended"


def test_a_payment_that_mysql_refuses_does_not_fail_its_neighbours(shop):
    sale = shop.sale()
    ids = stored_orders(sale, range(1, 9))
    shop.sql(
        "CREATE TRIGGER picky BEFORE UPDATE ON tb_voucher_order FOR EACH ROW"
        " IF NEW.user_id = 4 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'not this one'; END IF"
    )

    replies = at_once(shop.server, [change(shop, id, "pay", paymentId=id) for id in ids])

    assert outcomes(replies) == ["paid"] * 3 + ["busy"] + ["paid"] * 4
    assert "not this one" in replies[3].message
    assert shop.scalar("SELECT COUNT(*) FROM seckill_payment") == 7


def test_a_locked_sale_holds_up_neither_its_payments_nor_the_cancellations_of_another(shop):
    locked, free = shop.sale(), shop.sale()
    stuck, payable = stored_orders(locked, [1, 2])
    (neighbour,) = stored_orders(free, [3])

    with shop.mariadb.connect(shop.database) as holder, wires(shop.server.port, 3) as connections:
        holder.begin()
        holder.cursor().execute(
            "SELECT * FROM tb_seckill_voucher WHERE voucher_id = %s FOR UPDATE", [locked.id]
        )
        with shop.server.frozen():
            connections[0].send(change(shop, stuck, "cancel"))
            connections[1].send(change(shop, neighbour, "cancel"))
            connections[2].send(change(shop, payable, "pay", paymentId="p"))
        assert outcomes(wire.reply() for wire in connections[1:]) == ["cancelled", "paid"]
        assert not connections[0].has_news
        holder.rollback()
        assert connections[0].reply().state == "cancelled"
    eventually(lambda: locked.redis_stock == 9)
