"""Plain sales with orders in every state, wins on their way, and work that was cut short."""

import re
from types import SimpleNamespace

from ..planting import make_due, message, order_id, pages, settled
from ..process import Process
from ..sale import Sale
from ..trial import await_log
from ..waiting import eventually

PARKED = "seckill.parked"
UNREADABLE = b"not an order"
CREATION_KEY = {"Idempotency-Key": "the paused sale"}
RESTOCK_KEY = {"Idempotency-Key": "the large restock"}
RESTOCKED_TOTAL = 7_654_321  # Digits that the proxy meets in nothing but the restock.


def leave_stored_orders(shop, left):
    """An order in each state that has a row."""
    left.sale = sale = shop.sale(stock=10, pay_within=3600, sku="OLD")
    states = ["unpaid", "paid", "redeemed", "cancelled", "expired", "refunding", "refunded"]
    left.orders = {state: sale.buy_when_available(buyer).stored() for buyer, state in enumerate(states, 1)}
    for state in ("paid", "redeemed", "refunding", "refunded"):
        left.orders[state].pay().ok()
    left.orders["redeemed"].redeem().ok()
    left.orders["refunded"].refund().ok()
    left.orders["cancelled"].cancel_as_buyer().ok()
    make_due(left.orders["expired"])
    # Only the Java app sets this status.
    shop.sql("UPDATE tb_voucher_order SET status = 5 WHERE id = %s", left.orders["refunding"].id)
    for state, order in left.orders.items():
        order.wait_for(state)
    assert settled(sale)["stock"] == 6


def leave_a_rejected_order(shop, left):
    left.sold_out = sale = shop.sale(stock=1)
    sale.buy_when_available(1).stored()
    left.rejected_id = str(order_id(sale.id))
    shop.publish(message(sale, 1, {2: left.rejected_id}))
    await_log(shop.server, "rebuild_finished")
    assert settled(sale)["rejected"] == 1


def leave_a_paused_sale_and_a_parked_message(shop, left):
    left.paused_voucher = shop.voucher(stock=3, title="午夜 🎉", subTitle="Half price", rules="One each")
    left.paused = Sale(
        shop, shop.admin.post("/voucher/seckill", left.paused_voucher, headers=CREATION_KEY).ok()
    )
    left.paused.buy_when_available(1).stored()
    left.paused.pause().ok()
    shop.publish(UNREADABLE)
    eventually(lambda: shop.queue_depth(PARKED) == 1)


def leave_wins_on_their_way(shop, left):
    """Some in RabbitMQ, for want of a writer, and some in the outbox, for want of a relay."""
    server = shop.serve("gateway,relay")
    left.busy = sale = shop.sale(stock=50)
    left.in_queue = sale.crowd(range(1, 21), [server]).wait().wins
    eventually(lambda: shop.redis.xlen(sale.key("outbox")) == 0 and shop.queue_depth() > 0)
    assert server.stop() == 0

    server = shop.serve("gateway")
    left.in_outbox = sale.crowd(range(21, 36), [server]).wait().wins
    assert server.stop() == 0
    assert (len(left.in_queue), len(left.in_outbox), sale.rows()) == (20, 15, [])
    assert shop.redis.xlen(sale.key("outbox")) > 0


def leave_unfinished_work(shop, left):
    """A gateway loses Redis in the middle of a restock and before a release, and is then killed."""
    direct = dict(shop.settings["redis"])
    link = shop.proxy("redis")
    server = shop.serve("gateway", redis={"timeout": "1s"})
    shop.configure(redis=direct)

    left.restocked = shop.sale(stock=1)
    # Redis does not know the restock's script yet, and its request for the text is what gets lost.
    link.drop_replies(after=f"\r\n{RESTOCKED_TOTAL}\r\n".encode())
    assert left.restocked.restock(RESTOCKED_TOTAL - 1, headers=RESTOCK_KEY).status == 503
    link.cut(refuse=True)
    assert left.owed_order.cancel().ok()["state"] == "cancelled"
    server.kill()

    assert shop.sql("SELECT voucher_id FROM seckill_restock WHERE applied IS NULL") == [
        {"voucher_id": left.restocked.id}
    ]
    assert shop.sql("SELECT voucher_id FROM seckill_release") == [{"voucher_id": left.owing.id}]
    assert (left.restocked.redis_stock, left.restocked.mysql_stock) == (1, RESTOCKED_TOTAL)
    assert left.owing.redis_stock == 0


def leave_a_held_lock(shop, left):
    job = ["sh", "-c", "echo fence $SECKILL_FENCE; exec sleep 1200"]
    command = [shop.binary, "lock", "nightly", "--lease", "1h", "--config", shop.config, "--", *job]
    holder = shop.own(Process(command, shop.folder / "lock.log")).start()
    left.fence = int(holder.wait_until(lambda: re.search(r"fence (\d+)\n", holder.log))[1])


def leave_orders(shop, save):
    left = SimpleNamespace()
    server = shop.serve()
    leave_stored_orders(shop, left)
    leave_a_rejected_order(shop, left)
    leave_a_paused_sale_and_a_parked_message(shop, left)
    left.owing = shop.sale(stock=1)
    left.owed_order = left.owing.buy_when_available(1).stored()
    paths = [f"/admin/orders/{order.id}" for order in left.orders.values()]
    paths += [f"/admin/orders/{left.rejected_id}"]
    paths += [f"/admin/sales/{sale.id}" for sale in (left.sale, left.sold_out, left.paused)]
    views = {path: shop.admin.get(path).ok() for path in paths}
    events = pages(shop.admin, "/admin/events", 1000)
    assert server.stop() == 0
    leave_wins_on_their_way(shop, left)
    leave_unfinished_work(shop, left)
    leave_a_held_lock(shop, left)
    save(
        "orders",
        sales={name: sale.id for name, sale in vars(left).items() if isinstance(sale, Sale)},
        orders={state: [order.buyer, order.id] for state, order in left.orders.items()},
        in_queue=left.in_queue,
        in_outbox=left.in_outbox,
        paused_voucher=left.paused_voucher,
        fence=left.fence,
        views=views,
        events=events,
    )
