"""Today's program takes over what an earlier release left behind."""

import contextlib
import re
import signal
from types import SimpleNamespace

import pytest

from harness import BINARY, Process, Sale, Shop, eventually
from harness.backups import Dump
from harness.planting import figures, holders, make_due, message, order_id, pages, settled
from harness.trial import NO_RESCUE, await_log

# The first test that needs a release may have to build it.
pytestmark = [pytest.mark.timeout(1200), pytest.mark.settings(keeper=NO_RESCUE)]

PARKED = "seckill.parked"
UNREADABLE = b"not an order"
CREATION_KEY = {"Idempotency-Key": "the paused sale"}
RESTOCK_KEY = {"Idempotency-Key": "the large restock"}
RESTOCKED_TOTAL = 7_654_321  # Digits that the proxy meets in nothing but the restock.


# What the earlier release leaves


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
    command = [shop.binary, "lock", "nightly", "--config", shop.config, "--", *job]
    left.lock_holder = shop.own(Process(command, shop.folder / "lock.log")).start()
    left.fence = int(
        left.lock_holder.wait_until(lambda: re.search(r"fence (\d+)\n", left.lock_holder.log))[1]
    )


def settled_views(shop, left):
    """What the API shows of everything that is not still on its way."""
    orders = [*(order.id for order in left.orders.values()), left.rejected_id]
    paths = [f"/admin/orders/{order}" for order in orders]
    paths += [f"/admin/sales/{sale.id}" for sale in (left.sale, left.sold_out, left.paused)]
    return {path: shop.admin.get(path).ok() for path in paths}


@pytest.fixture(scope="module")
def left(release, tmp_path_factory, mariadb, rabbitmq):
    """What the release left in a shop that today's program has since migrated, and now serves."""
    folder = tmp_path_factory.mktemp("upgraded")
    with contextlib.closing(Shop(folder, mariadb, rabbitmq, binary=release.binary)) as shop:
        left = SimpleNamespace(shop=shop)
        shop.configure(keeper=NO_RESCUE, redis={"timeout": "30s"})
        shop.run("migrate").ok()
        server = shop.serve()
        leave_stored_orders(shop, left)
        leave_a_rejected_order(shop, left)
        leave_a_paused_sale_and_a_parked_message(shop, left)
        left.owing = shop.sale(stock=1)
        left.owed_order = left.owing.buy_when_available(1).stored()
        left.views = settled_views(shop, left)
        left.events = pages(shop.admin, "/admin/events", 1000)
        assert server.stop() == 0
        leave_wins_on_their_way(shop, left)
        leave_unfinished_work(shop, left)
        leave_a_held_lock(shop, left)

        shop.binary = BINARY
        shop.run("migrate").ok()
        left.first_audits = {audit["voucherId"]: audit for audit in shop.run("audit", "--json").ok().json}
        # A gateway alone finishes nothing, so it sees the shop as it was left.
        gateway = shop.serve("gateway")
        left.first_views = settled_views(shop, left)
        left.first_queued_order = shop.buyer(21).get(f"/voucher-order/{left.in_outbox[21]}").ok()
        assert gateway.stop() == 0
        shop.serve()
        yield left

        # A rebuild would have hidden whatever today's program misread in Redis.
        assert "rebuild_started" not in shop.server.log


def with_the_fields_of(released, today):
    """Today's JSON, without the fields that were added since."""
    if isinstance(released, dict) and isinstance(today, dict):
        return {key: with_the_fields_of(released[key], today[key]) for key in released if key in today}
    if isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        return list(map(with_the_fields_of, released, today))
    return today


# What today's program makes of it


def test_the_first_audit_finds_every_unit(left):
    def counts(sale):
        audit = left.first_audits[sale.id]
        return {
            name: audit[name] for name in ("stock", "stored", "queued", "owed", "rejected") if audit[name]
        }

    assert counts(left.sale) == {"stock": 6, "stored": 4}
    assert counts(left.sold_out) == {"stored": 1, "rejected": 1}
    assert counts(left.paused) == {"stock": 2, "stored": 1}
    assert counts(left.busy) == {"stock": 15, "queued": 35}
    assert counts(left.owing) == {"owed": 1}
    assert counts(left.restocked) == {"stock": 1}


def test_sales_and_orders_in_every_state_read_as_they_did(left):
    assert with_the_fields_of(left.views, left.first_views) == left.views
    states = [view["state"] for view in left.first_views.values()]
    assert states == [*left.orders, "rejected", "open", "sold_out", "paused"]
    assert (left.first_queued_order["state"], left.first_queued_order["payValue"]) == ("queued", 8000)


def test_the_orders_go_on_from_where_they_were(left):
    sale, orders = left.sale, left.orders
    again = sale.buy(orders["paid"].buyer)
    assert (again.code, again.id) == ("duplicate", orders["paid"].id)
    assert orders["unpaid"].pay(f"payment-{orders['paid'].id}").code == "payment_reused"
    assert orders["expired"].pay().code == "order_ended"
    assert orders["redeemed"].refund().code == "already_redeemed"
    assert orders["paid"].redeem().state == "redeemed"
    assert orders["refunding"].refund().state == "refunded"
    make_due(orders["unpaid"])
    orders["unpaid"].wait_for("expired")
    assert sale.buy_when_available(orders["cancelled"].buyer).stored().id != orders["cancelled"].id

    assert settled(sale)["stock"] == sale.mysql_stock == 7
    assert holders(sale) == sale.live_orders()


def test_the_orders_keep_their_sku_through_an_edit(left):
    path = f"/admin/orders/{left.orders['redeemed'].id}"
    left.shop.admin.patch(f"/admin/sales/{left.sale.id}", {"sku": "NEW"}).ok()
    assert left.shop.admin.get(path).ok().get("sku") == left.views[path].get("sku")


def test_the_wins_in_the_queue_and_in_the_outbox_become_rows(left):
    rows = left.busy.wait_for_rows(35)
    assert left.busy.live_orders() == left.in_queue | left.in_outbox
    assert [(row["status"], row["pay_value"]) for row in rows] == [(1, 8000)] * 35
    assert settled(left.busy)["stock"] == left.busy.mysql_stock == 15


def test_the_events_are_kept_and_their_numbers_go_on(left):
    left.busy.wait_for_rows(35)
    events = pages(left.shop.admin, "/admin/events", 1000)
    assert with_the_fields_of(left.events, events[: len(left.events)]) == left.events
    assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
    stored = [event["orderId"] for event in events if event["voucherId"] == left.busy.id]
    assert sorted(stored) == sorted((left.in_queue | left.in_outbox).values())


def test_the_parked_message_is_still_there(left):
    (parked,) = left.shop.run("parked", "list", "--json").ok().json
    assert parked["bytes"] == len(UNREADABLE)
    assert UNREADABLE.decode() in left.shop.run("parked", "list").ok().stdout


def test_the_owed_unit_goes_back_on_sale_once(left):
    assert settled(left.owing)["stock"] == 1
    assert left.owing.buy(2).success
    assert left.owing.buy(3).code == "sold_out"


def test_the_unfinished_restock_is_finished_once(left):
    sale = left.restocked
    eventually(lambda: left.shop.scalar("SELECT applied FROM seckill_restock WHERE voucher_id = %s", sale.id))
    assert sale.restock(RESTOCKED_TOTAL - 1, headers=RESTOCK_KEY).ok()["total"] == RESTOCKED_TOTAL
    assert settled(sale)["total"] == sale.redis_stock == sale.mysql_stock == RESTOCKED_TOTAL


def test_the_paused_sale_stays_paused_until_it_is_resumed(left):
    sale = left.paused
    assert left.shop.admin.post("/voucher/seckill", left.paused_voucher, headers=CREATION_KEY).ok() == sale.id
    assert sale.buy(2).code == "paused"
    sale.resume().ok()
    sale.buy_when_available(2).stored()
    assert (figures(sale)["state"], settled(sale)["stock"]) == ("open", 1)


def test_the_held_lock_is_respected_and_its_fence_goes_on(left):
    def take(wait):
        return left.shop.run("lock", "nightly", "--wait", wait, "--", "printenv", "SECKILL_FENCE")

    refused = take("0")
    assert (refused.status, refused.stdout) == (75, "")
    assert "held by another" in refused.stderr
    assert left.lock_holder.stop() == 128 + signal.SIGTERM
    assert take("10s").ok().stdout == f"{left.fence + 1}\n"


def test_a_reader_is_told_of_events_that_the_release_pruned(make_shop, release):
    shop = make_shop(binary=release.binary)
    server = shop.serve()
    order = shop.sale().buy_when_available(1).stored()
    order.pay().ok()
    order.redeem().ok()
    assert server.stop() == 0
    shop.sql("DELETE FROM seckill_event WHERE last_sequence < 3")

    shop.run("migrate", binary=BINARY).ok()
    shop.serve(binary=BINARY)

    assert shop.admin.get("/admin/events?after=1").code == "cursor_expired"
    assert [event["state"] for event in shop.admin.get("/admin/events?after=2").ok()] == ["redeemed"]


def test_a_copy_that_was_made_under_the_release_becomes_an_installation_of_its_own(make_shop, release):
    production = make_shop(binary=release.binary)
    staging = make_shop(migrate=False, binary=release.binary)
    with production.serve():
        production.sale().buy_when_available(1).stored()
    dump = Dump(production)
    dump.restore_into(staging)
    with staging.serve():
        staging.sale().buy_when_available(1).stored()
    productions_redis = {"SECKILL_REDIS_URL": production.settings["redis"]["url"]}

    production.run("migrate", binary=BINARY).ok()
    assert staging.run("migrate", binary=BINARY, env=productions_redis).status == 2
    staging.run("migrate", binary=BINARY).ok()

    identities = {shop.scalar("SELECT identity FROM seckill_installation") for shop in (production, staging)}
    assert len(identities - {0}) == 2
    assert staging.run("sale", "pause", 1, binary=BINARY, env=productions_redis).status == 2


def test_a_backup_from_before_the_upgrade_is_restored_into_an_emptied_database(make_shop, release):
    shop = make_shop(binary=release.binary)
    with shop.serve():
        order = shop.sale().buy_when_available(1).stored()
    dump = Dump(shop)
    shop.redis.flushall()
    shop.binary = BINARY
    shop.run("migrate").ok()
    with shop.serve():
        eventually(lambda: order.pay().ok())

    shop.mariadb.sql(f"DROP DATABASE {shop.database}")
    shop.mariadb.sql(f"CREATE DATABASE {shop.database}")
    dump.restore()
    migrated = shop.run("migrate")
    if release.version == "0.1.0":  # Its backups have nothing by which Redis could know them.
        assert "if the database is its backup, `seckill pair`" in migrated.stderr
        migrated = shop.run("pair")
    migrated.ok()

    shop.serve()
    order.wait_for("paid")
