"""Today's program takes over the plain sales that an earlier release left: harness/recording/orders.py."""

import contextlib
from types import SimpleNamespace

import pytest

from harness import Order, Sale, eventually
from harness.planting import figures, holders, make_due, pages, settled
from harness.recording.orders import CREATION_KEY, RESTOCK_KEY, RESTOCKED_TOTAL, UNREADABLE
from harness.trial import UPGRADED, rebuild_reasons
from harness.upgrading import LeftShop, await_first_rebuilds, reading_the_old_keys, with_the_fields_of


@pytest.fixture(scope="module")
def left(release, tmp_path_factory, rabbitmq):
    """What the release left in a shop that today's program has since migrated, and now serves."""
    folder = tmp_path_factory.mktemp("upgraded")
    with contextlib.closing(LeftShop(folder, rabbitmq, release.snapshot("orders"))) as shop:
        left = SimpleNamespace(shop=shop, **shop.shown)
        vars(left).update({name: Sale(shop, number) for name, number in left.sales.items()})
        left.orders = {state: Order.known(shop, *order) for state, order in left.orders.items()}
        left.in_queue = {int(buyer): order for buyer, order in left.in_queue.items()}
        left.in_outbox = {int(buyer): order for buyer, order in left.in_outbox.items()}
        assert shop.queue_depth() > 0

        shop.run("migrate").ok()
        left.first_audits = {audit["voucherId"]: audit for audit in shop.run("audit", "--json").ok().json}
        with reading_the_old_keys(shop):
            left.first_views = {path: shop.admin.get(path).ok() for path in left.views}
            left.first_queued_order = shop.buyer(21).get(f"/voucher-order/{left.in_outbox[21]}").ok()
        shop.serve()
        await_first_rebuilds(shop)
        yield left

        assert rebuild_reasons(shop) == {UPGRADED}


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
    assert left.shop.redis.pexpire("nightly", 1)  # Its holder is gone, and the lease runs out.
    assert int(take("10s").ok().stdout) > left.fence
