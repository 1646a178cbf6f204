"""The relay, the keeper and a buyer's list leave idle sales alone, and still notice what happens to one."""

import collections
import re

import pytest

from harness import eventually
from harness.line import DrawSale, LineSale, in_seconds, line_events
from harness.rules import new_campaign
from harness.sale import Sale
from harness.support_desk import remove_entry
from harness.wire import at_once, request

SALES = 600


@pytest.fixture
def many(idle_shop):
    """Sales that are loaded and at rest, of which every third has a wait list."""
    shop = idle_shop
    shop.serve("gateway")
    voucher = shop.voucher()
    lines = ["sku,title,shopId,payValue,actualValue,stock,beginTime,endTime,payWithin,waitList"]
    lines += [
        f"s{n},Sale {n},1,100,200,5,{voucher['beginTime']},{voucher['endTime']},60,{n % 3 == 0}"
        for n in range(SALES)
    ]
    (shop.folder / "sales.csv").write_text("\n".join(lines))
    shop.run("sale", "import", shop.folder / "sales.csv").ok()
    shop.serve("relay,writer,keeper")
    ids = [row["voucher_id"] for row in shop.sql("SELECT voucher_id FROM seckill_sale ORDER BY voucher_id")]
    eventually(lambda: len(sales_touched(shop, sweeps=2)) < SALES / 2)
    return [Sale(shop, id) for id in ids]


def sales_touched(shop, *, sweeps, meanwhile=lambda: None):
    """How often each sale's keys were named while the keeper made so many sweeps."""
    named = collections.Counter()
    with shop.redis.monitor() as monitor:
        meanwhile()
        while sweeps > 0:
            command = monitor.next_command()["command"]
            named.update(set(re.findall(r"seckill:(?:sale|outbox|ids):(\d+)", command)))
            sweeps -= command.startswith("SADD seckill:sales")
    return named


def active(shop):
    return {int(place) for place in shop.redis.hkeys("seckill:active_sales")}


@pytest.mark.slow
def test_only_sales_in_which_something_happens_are_looked_at(idle_shop, many):
    shop, bought, waited_for = idle_shop, many[301], many[300]
    order = bought.buy(1).stored()
    for buyer in range(2, 7):
        waited_for.buy(buyer).ok()
    shop.buyer(7).post(f"/voucher-order/seckill/{waited_for.id}/entry").ok()

    def list_orders():
        assert [view["orderId"] for view in shop.buyer(1).get("/voucher-order/of/me").ok()] == [order.id]

    assert len(sales_touched(shop, sweeps=2, meanwhile=list_orders)) < SALES / 2
    eventually(lambda: active(shop) == set())

    # A line rests too, until it gets a unit.
    waited_for.restock(1).ok()
    eventually(lambda: shop.buyer(7).get(f"/voucher-order/seckill/{waited_for.id}/entry").state == "won")
    # A sale that plain SQL made is loaded, and one whose row was changed is brought in step.
    shop.sql("INSERT INTO tb_voucher (id, title, pay_value, actual_value) VALUES (9999, 'By hand', 1, 2)")
    shop.sql(
        "INSERT INTO tb_seckill_voucher SET voucher_id = 9999, stock = 3, end_time = NOW() + INTERVAL 1 DAY"
    )
    shop.sql("UPDATE seckill_sale SET paused = TRUE WHERE voucher_id = %s", many[-2].id)
    eventually(lambda: Sale(shop, 9999).redis_stock == 3, timeout=15)
    eventually(lambda: many[-2].get().state == "paused", timeout=15)
    # Its turn would come after half a minute, but its first buyer calls the keeper.
    shop.redis.delete(many[-1].key("stock"))
    assert many[-1].buy_when_available(8, timeout=15).success


@pytest.mark.slow
def test_one_idle_sale_without_keys_makes_the_keeper_look_at_all(idle_shop, many):
    sweeps, closed, reopened = 0, set(), set()
    with idle_shop.redis.monitor() as monitor:
        idle_shop.redis.flushall()
        while len(closed) < SALES:
            command = monitor.next_command()["command"]
            sweeps += bool(re.match(r"SADD seckill:sales \S+ \S", command))  # A rebuild lists one sale.
            closed.update(re.findall(r"^DEL seckill:stock:(\d+)", command))
            reopened.update(re.findall(r"^SET seckill:stock:(\d+)", command))

    # Eight in turn would take 75 sweeps. And the newest did not wait for the others.
    assert sweeps < 30
    assert str(many[-1].id) in reopened
    assert many[-1].buy_when_available(1).success
    eventually(lambda: many[0].redis_stock == many[SALES // 2].redis_stock == 5, timeout=200)


@pytest.mark.slow
def test_whatever_lets_a_resting_line_move_calls_the_keeper(idle_shop, many):
    shop = idle_shop
    freed, restocked, ended, left, removed = (LineSale(shop, 1).join(1, 2) for _ in range(5))
    restocked.edit(waitList=False).ok()
    running_out = LineSale(shop, 0, ends_in=25).join(2)
    draw = DrawSale(shop, 1).join(2)
    holder = freed.order_of(1)
    eventually(lambda: active(shop) <= {running_out.id})
    eventually(lambda: shop.servers[1].metrics()['seckill_backlog{hop="line"}'] == 7)

    # The keeper would come by them in the end, so this looks at the list before it can.
    with shop.servers[1].frozen():
        holder.cancel().ok()
        restocked.restock(1).ok()
        ended.edit(endTime=in_seconds(0)).ok()
        draw.close()
        left.leave(2).ok()
        remove_entry(removed, removed.told[2]["ticket"]).ok()
        assert active(shop) >= {line.id for line in (freed, restocked, ended, draw, left, removed)}

    for line in (freed, restocked, draw):
        line.wait_for(2, "won")
    for line in (ended, running_out):
        eventually(lambda line=line: "lost" in [event["state"] for event in line_events(shop, line)], 40)


@pytest.mark.slow
def test_one_look_at_all_sales_answers_for_many_unknown_order_ids(idle_shop, many):
    shop = idle_shop
    buyer = shop.buyer(1)
    assert buyer.get("/voucher-order/5").code == "no_such_order"

    def ask():
        for number in range(10):
            assert buyer.get(f"/voucher-order/{number}").code == "no_such_order"
            assert buyer.post(f"/voucher-order/{number}/cancel").code == "no_such_order"
            assert shop.admin.get(f"/admin/orders/{number}").code == "no_such_order"

    assert len(sales_touched(shop, sweeps=2, meanwhile=ask)) < SALES / 2
    # A win that is newer than that look is never denied, though no list has its sale.
    shop.servers[1].stop()
    order = many[1].buy(1)
    shop.redis.delete("seckill:active_sales")
    assert buyer.get(f"/voucher-order/{order.id}").state == "queued"
    assert shop.admin.get(f"/admin/orders/{order.id}").code == "order_queued"


def test_the_repair_of_one_size_closes_no_other(shared_shop):
    campaign = new_campaign()
    sizes = [shared_shop.sale(campaign=campaign) for _ in range(3)]
    sizes[0].stored_order(1)

    shared_shop.admin.post(f"/admin/sales/{sizes[0].id}/repair").ok()

    shared_shop.server.wait_for_log("rebuild_finished")
    assert re.findall(r"rebuild_started sale=(\d+)", shared_shop.server.log) == [str(sizes[0].id)]


@pytest.mark.slow
def test_the_shop_hears_that_an_order_is_queued_without_a_look_at_all_sales(idle_shop, many):
    shop = idle_shop
    shop.servers[1].stop()
    order = many[1].buy(1)

    with shop.redis.monitor() as monitor:
        assert order.get().code == "order_queued"
        shop.redis.echo("asked")
        commands = list(iter(lambda: monitor.next_command()["command"], "ECHO asked"))

    assert set(re.findall(r"seckill:sale:(\d+)", " ".join(commands))) == {str(many[1].id)}


@pytest.mark.slow
@pytest.mark.settings(shop={"shared": True})
def test_beside_hmdp_unknown_order_ids_share_their_looks_at_all_sales(idle_shop):
    shop = idle_shop
    shop.serve()
    voucher = shop.voucher()
    rows = [f"s{n},Sale {n},100,5,{voucher['beginTime']},{voucher['endTime']}" for n in range(SALES)]
    (shop.folder / "sales.csv").write_text("\n".join(["sku,title,payValue,stock,beginTime,endTime", *rows]))
    shop.run("sale", "import", shop.folder / "sales.csv").ok()
    shop.login([1])
    polls = [request("GET", f"/voucher-order/{n}", f"Authorization: {shop.token(1)}") for n in range(40)]

    shop.redis.config_resetstat()
    replies = at_once(shop.server, polls)

    assert {reply.code for reply in replies} <= {"no_such_order", "order_queued"}
    assert "no_such_order" in {reply.code for reply in replies}
    # A look for each would take 80 scripts a sale.
    assert shop.redis.info("commandstats")["cmdstat_evalsha"]["calls"] < 40 * SALES
