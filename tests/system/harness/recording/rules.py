"""Sales with rules, lines and draws, and a webhook that has not had all of their events."""

from ..beacon import Relay
from ..line import DrawSale, LineSale, in_seconds, line_events
from ..planting import figures, settled, transaction
from ..rules import ask_for, edit, join_groups, win
from ..waiting import eventually
from ..webhooks import Endpoint, variable
from ..wire import Wire, request


def leave_a_retired_sale(shop):
    """Buyer 1 has her one order of the campaign in it."""
    with shop.serve(keeper={"retain": "1s"}):
        sale = shop.sale(stock=5, maxQuantity=2, campaign="spring")
        win(sale, 1, 2).stored().pay().ok()
        edit(sale, endTime=in_seconds(1)).ok()
        eventually(lambda: figures(sale).get("retired"))
    return sale


def leave_rules(shop):
    """Buyer 2 holds 3 units in the campaign. Member 1 holds a unit, and member 2 has forfeited hers."""
    first, second = (shop.sale(stock=10, maxQuantity=3, campaign="spring", sku=sku) for sku in ("A", "B"))
    win(first, 2, 3).stored().pay().ok()
    assert [ask_for(second, buyer).code for buyer in (1, 2)] == ["campaign_limit"] * 2

    members = shop.sale(stock=5, requiredGroup="members", mayRebuy=False)
    for buyer in (1, 2):
        join_groups(shop, buyer, "members")
    win(members, 1).stored()
    win(members, 2).stored().cancel().ok()
    settled(members)
    return {"first": first, "second": second, "members": members}


def leave_a_wait_list(shop):
    """Of 2, 7, 3, 6 and 4, buyer 2 has won and 3 has left. Buyer 6 wants two units."""
    sale = LineSale(shop, 1, maxQuantity=2)
    order = win(sale, 1).stored()
    sale.join(2, 7, 3).join(6, quantity=2).join(4)
    sale.leave(3).ok()
    order.cancel().ok()
    sale.comes_to([2], waiting=[7, 6, 4])
    return sale


def leave_a_draw_that_waits_for_its_round(shop):
    sale = DrawSale(shop, 2).join(*range(1, 7))
    sale.close().wait_for_field("beaconRound")
    settled(sale)
    return sale


def leave_changes_on_their_way(shop, sales):
    """Some in RabbitMQ, for want of a writer, and some in the outbox, for want of a relay."""
    second, line, draw = sales["second"], sales["wait_list"], sales["open_draw"]
    with shop.serve("gateway,relay") as server:
        in_queue = win(second, 3, 2)
        line.join(9, 5)
        draw.join(4)
        outboxes = list(shop.redis.scan_iter("seckill:outbox:*"))
        eventually(lambda: not any(map(shop.redis.xlen, outboxes)))
        assert server.stop() == 0
    with shop.serve("gateway") as server:
        in_outbox = win(second, 4, 3)
        line.join(8).leave(9).ok()
        draw.join(5)
        assert (line.waiting(), second.rows()) == ([7, 6, 4, 5, 8], [])
        assert server.stop() == 0
    assert shop.queue_depth() >= 2
    assert shop.redis.xlen(line.key("outbox")) == 2
    return {"in_queue": in_queue.id, "in_outbox": in_outbox.id}


def leave_rules_and_lines(shop, save):
    relay, endpoint = shop.own(Relay()), shop.own(Endpoint())
    relay.withheld = True
    shop.configure(draw={"beacon": relay.url, "notice": "1s"})
    sales = {"retired": leave_a_retired_sale(shop)}

    server = shop.serve("gateway,relay,writer,keeper")
    with shop.serve("notifier", env=variable(endpoint)) as notifier:
        eventually(lambda: shop.scalar("SELECT COUNT(*) FROM seckill_webhook"))
        sales |= leave_rules(shop)
        delivered = shop.scalar("SELECT MAX(last_sequence) FROM seckill_event")
        eventually(lambda: shop.scalar("SELECT delivered FROM seckill_webhook") == delivered)
        assert notifier.stop() == 0
    sales["wait_list"] = leave_a_wait_list(shop)
    sales["open_draw"] = DrawSale(shop, 2).join(1, 2, 3)
    sales["closed_draw"] = leave_a_draw_that_waits_for_its_round(shop)
    settled(sales["open_draw"])

    paths = [f"/admin/orders/{row['id']}" for sale in sales.values() for row in sale.rows()]
    paths += [f"/admin/sales/{sales[name].id}" for name in ("retired", "first", "members", "closed_draw")]
    paths += [sales["closed_draw"].path]
    views = {path: shop.admin.get(path).ok() for path in paths}
    events = eventually(lambda: line_events(shop))
    assert server.stop() == 0

    wins = leave_changes_on_their_way(shop, sales)
    save(
        "rules",
        sales={name: sale.id for name, sale in sales.items()},
        told={name: sale.told for name, sale in sales.items() if isinstance(sale, LineSale)},
        commitments={name: sale.commitment for name, sale in sales.items() if isinstance(sale, DrawSale)},
        delivered=delivered,
        views=views,
        line_events=events,
        **wins,
    )


def leave_an_unfinished_rebuild(shop, save):
    """A repair has closed the sale and waits for the orders' table, when its process is killed."""
    with shop.serve() as server:
        sale = leave_a_wait_list(shop)
        assert server.stop() == 0
    server = shop.serve("gateway")
    with transaction(shop, "LOCK TABLES tb_voucher_order WRITE"):
        repair = request(
            "POST", f"/admin/sales/{sale.id}/repair", f"Authorization: Bearer {shop.admin_token}"
        )
        shop.own(Wire(server.port)).send(repair)
        eventually(lambda: sale.redis_stock is None)
        server.kill()
    save("rebuild", sale=sale.id)
