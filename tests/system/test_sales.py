"""Running a sale: pause, edit, restock, export and retirement, by route and by command."""

import csv
import io
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from harness import eventually
from harness.planting import WITHOUT_KEEPER, at_once, figures, pages, plant_orders, settled
from harness.serving import serving_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"time_zone": "UTC"}) as shop:
        yield shop


def from_now(**delta):
    return (datetime.now(UTC) + timedelta(**delta)).isoformat(timespec="seconds")


class ByRoute:
    """Each call returns whether it was granted. `refusal` then has the words of a no."""

    def __init__(self, sale):
        self.sale = sale

    def switch(self, verb):
        return self._granted(getattr(self.sale, verb)())

    def restock(self, delta):
        return self._granted(self.sale.restock(delta))

    def edit(self, **fields):
        return self._granted(self.sale.shop.admin.patch(f"/admin/sales/{self.sale.id}", fields))

    def export(self):
        return self.sale.shop.admin.get(f"/admin/sales/{self.sale.id}/orders?format=csv").text

    def _granted(self, reply):
        assert reply.status in (200, 400, 409), reply
        self.refusal = reply.message
        return reply.success


class ByCommand:
    def __init__(self, sale):
        self.run = lambda verb, *words: sale.shop.run("sale", verb, sale.id, *words)

    def switch(self, verb):
        return self._granted(self.run(verb))

    def restock(self, delta):
        return self._granted(self.run("restock", delta))

    def edit(self, **fields):
        flags = {"title": "--title", "beginTime": "--begin", "endTime": "--end"}
        return self._granted(
            self.run("edit", *(f"{flags[field]}={value}" for field, value in fields.items()))
        )

    def export(self):
        return self.run("export").ok().stdout

    def _granted(self, result):
        self.refusal = result.stderr
        return result.status == 0


both_ways = pytest.mark.parametrize("way", [ByRoute, ByCommand])


@both_ways
def test_a_pause_stops_new_buyers_at_once_and_nothing_else(shop, way):
    sale = shop.sale(stock=3)
    kept, dropped = (sale.buy_when_available(buyer).stored() for buyer in (1, 2))
    assert way(sale).switch("pause")
    assert sale.buy(3).code == "paused"
    assert way(sale).switch("pause")
    assert (sale.buy(1).code, sale.buy(1).id) == ("duplicate", kept.id)
    assert (kept.pay().state, dropped.cancel().state) == ("paid", "cancelled")
    assert (figures(sale)["state"], sale.redis_stock) == ("paused", 2)
    assert way(sale).switch("resume")
    assert sale.buy(3).success
    assert settled(sale)["stock"] == 1


@both_ways
def test_an_edit_changes_only_what_it_names(shop, way):
    sale = shop.sale(subTitle="Below", rules="Rules", pay_within=900)
    sale.buy_when_available(1).stored()
    sale.pause().ok()
    expected = figures(sale)
    for fields in [
        {"title": "新'; --\\ 🎉"},
        {"endTime": from_now(days=2)},
        {"beginTime": from_now(days=-2)},
    ]:
        assert way(sale).edit(**fields)
        expected |= fields
        assert figures(sale) == expected
    assert not (editor := way(sale)).edit(title="Half of an edit", endTime=from_now(days=-3))
    assert "must be after" in editor.refusal
    assert figures(sale) == expected


def test_an_edited_window_holds_at_once(shop):
    sale = shop.sale(subTitle="Below")
    assert ByRoute(sale).edit(beginTime=from_now(minutes=30), subTitle=None)
    assert sale.buy(1).code == "not_started"
    assert ByRoute(sale).edit(beginTime=from_now(hours=-2), endTime=from_now(hours=-1))
    assert sale.buy(1).code == "ended"
    assert ByRoute(sale).edit(endTime=from_now(hours=1))
    assert sale.buy_when_available(1).success
    assert "subTitle" not in figures(sale)
    assert shop.admin.patch(f"/admin/sales/{sale.id}", {"stock": 99}).json["field"] == "stock"


@pytest.mark.sanitized
@both_ways
def test_a_restock_adds_and_withdraws_but_never_what_is_sold(shop, way):
    sale = shop.sale(stock=1)
    sale.buy_when_available(1)
    assert sale.buy(2).code == "sold_out"
    assert way(sale).restock(5)
    assert sale.buy(2).success
    for refused, reason in [(-5, "sold"), (-7, "sold"), (0, "not 0"), (2**31 - 1, "2147483647")]:
        assert not (stockist := way(sale)).restock(refused)
        assert reason in stockist.refusal
    assert settled(sale)["stock"] == 4
    assert way(sale).restock(-4)
    assert sale.buy(3).code == "sold_out"
    assert (settled(sale)["total"], sale.mysql_stock) == (2, 0)


def test_creating_and_restocking_with_a_key_happen_once(shop):
    voucher, key = shop.voucher(), {"Idempotency-Key": "create"}
    create = partial(shop.admin.post, "/voucher/seckill", voucher, headers=key)
    (created,) = {reply.ok() for reply in at_once(*[create] * 4)}
    assert shop.sql("SELECT id FROM tb_voucher WHERE title = %s", voucher["title"]) == [{"id": created}]
    assert shop.admin.post("/voucher/seckill", voucher | {"stock": 1}, headers=key).code == "key_reused"

    sale, key = shop.sale(stock=10), {"Idempotency-Key": "restock"}
    replies = at_once(*[partial(sale.restock, 5, headers=key)] * 4)
    sale.restock(1).ok()
    for reply in [*replies, sale.restock(5, headers=key)]:
        assert reply.ok() == {"voucherId": sale.id, "delta": 5, "total": 15}
    assert sale.restock(6, headers=key).code == shop.sale().restock(5, headers=key).code == "key_reused"
    assert settled(sale)["stock"] == 16


def test_a_new_sale_inherits_no_keys_from_another_database(shop):
    next_id = shop.sale().id + 1
    shop.redis.set(f"seckill:stock:{next_id}", 1)
    shop.redis.sadd(f"seckill:order:{next_id}", 1)
    sale = shop.sale(stock=5)
    assert (sale.id, sale.redis_stock) == (next_id, 5)
    assert not shop.redis.exists(sale.key("order"))


def test_restocks_race_each_other_and_a_crowd(shop):
    sale = shop.sale(stock=100)
    crowd = sale.crowd(range(1, 401), rate=400)
    crowd.wait_for("won", 20)
    deltas = [-30, 20, -30, -30, 10, -30]
    replies = at_once(*(partial(sale.restock, delta) for delta in deltas))
    assert {reply.code for reply in replies} == {None, "below_sold"}
    total = 100 + sum(delta for delta, reply in zip(deltas, replies, strict=True) if reply.success)
    wins = crowd.wait().wins
    audit = settled(sale)
    assert (audit["total"], audit["rejected"]) == (total, 0)
    assert sale.live_orders() == wins


def test_the_keeper_finishes_restocks_that_a_crash_left_half_done(idle_shop):
    shop = idle_shop
    shop.serve(WITHOUT_KEEPER)
    # (delta, whether Redis had applied it, the total in the end), each from 10 with 2 sold.
    cases = [(5, False, 15), (5, True, 15), (-5, False, 5), (-5, True, 5), (-9, False, 10)]
    sales = []
    for delta, reached_redis, _ in cases:
        sales.append(sale := shop.sale(stock=10))
        sale.crowd([1, 2]).wait()
        sale.wait_for_rows(2)
        added = max(delta, 0)
        shop.sql("UPDATE tb_seckill_voucher SET stock = stock + %s WHERE voucher_id = %s", added, sale.id)
        shop.sql(
            "UPDATE seckill_sale SET version = 1, total = %s, target_total = %s WHERE voucher_id = %s",
            *(10 + added, 10 + delta, sale.id),
        )
        if reached_redis:
            shop.redis.pipeline().incrby(sale.key("stock"), delta).hset(
                sale.key("sale"), mapping={"version": 1, "total": 10 + delta}
            ).execute()
    assert shop.run("audit").status == 0

    keeper = shop.serve("keeper")
    eventually(lambda: shop.scalar("SELECT COUNT(target_total) FROM seckill_sale") == 0)
    for sale, (_, _, total) in zip(sales, cases, strict=True):
        assert (settled(sale)["total"], sale.redis_stock, sale.mysql_stock) == (total, total - 2, total - 2)
    assert keeper.metrics()["seckill_rebuilds_total"] == 0


def test_a_restock_whose_reply_from_redis_is_lost_is_repeated_safely(make_shop):
    shop = make_shop()
    proxy = shop.proxy("redis")
    shop.serve(WITHOUT_KEEPER)
    sale, key = shop.sale(stock=1000), {"Idempotency-Key": "more"}
    sale.restock(1).ok()
    proxy.drop_replies(after=b"$7\r\n7654321\r\n")
    assert sale.restock(7654321 - 1001, headers=key).status == 503
    assert sale.redis_stock == 7654321
    proxy.restore()
    assert eventually(lambda: sale.restock(7654321 - 1001, headers=key).ok())["total"] == 7654321
    assert settled(sale)["stock"] == sale.mysql_stock == 7654321


@both_ways
def test_an_export_has_exact_ids_and_inert_text(shop, way):
    sale = shop.sale(stock=20)
    mark = f"{sale.id:03}"
    cells = {text: f"'{text}" for text in (f"{sign}SUM({mark})" for sign in ["=", "+", "-", "@", "＝", " ="])}
    cells |= {text: text for text in (f'a,"b"\n{mark}', f"微信{mark}")}
    cells |= {text: f'="{text}"' for text in (mark, f"4200001234202704131234567{mark}", f"{mark}E5")}
    expected = {}
    for buyer, (payment, cell) in enumerate(cells.items(), 1):
        order = sale.buy_when_available(buyer).stored()
        order.pay(payment).ok()
        expected[f'="{order.id}"'] = (str(buyer), "paid", "8000", cell)

    text = way(sale).export()
    assert text.startswith("\ufeff")
    rows = list(csv.DictReader(io.StringIO(text[1:], newline="")))
    columns = ("userId", "state", "payValue", "paymentId")
    assert {row["orderId"]: tuple(row[column] for column in columns) for row in rows} == expected
    assert ",".join(rows[0]) == (
        "orderId,voucherId,userId,state,payValue,paymentId,payType,createTime,payBy,payTime,useTime,refundTime"
        ",quantity,subject,sku,redeemedQuantity,refundedQuantity,refundedValue,payMethod,currency,amountUnit"
    )


def test_exports_and_pages_hold_every_order_once(shop):
    sale = shop.sale(stock=2500)
    base = plant_orders(sale, 2500)
    ids = [str(base + buyer) for buyer in range(1, 2501)]
    assert [order["orderId"] for order in pages(shop.admin, f"/admin/sales/{sale.id}/orders", 700)] == ids
    lines = ByRoute(sale).export().splitlines()
    assert [row[0] for row in csv.reader(lines[1:])] == [f'="{each}"' for each in ids]
    assert ByCommand(sale).export().splitlines() == lines


def test_a_late_page_costs_no_more_than_an_early_one(shop):
    def index_entries_checked():
        status = shop.sql(
            "SHOW GLOBAL STATUS WHERE variable_name IN ('Handler_icp_attempts', 'Handler_read_next')"
        )
        return sum(int(row["Value"]) for row in status)

    sale = shop.sale(stock=20_000)
    base = plant_orders(sale, 20_000)
    settled(sale)
    before = index_entries_checked()
    assert len(shop.admin.get(f"/admin/sales/{sale.id}/orders?after={base + 15_000}").ok()) == 100
    assert index_entries_checked() - before < 5000


def test_an_unknown_sale_is_named(shop):
    for verb in ("pause", "resume", "repair", "restock"):
        reply = shop.admin.post(f"/admin/sales/999999/{verb}", {"delta": 1} if verb == "restock" else None)
        assert (reply.status, reply.code) == (404, "no_such_sale")
    for words in (["sale", "pause"], ["sale", "repair"], ["sale", "export"], ["audit"]):
        result = shop.run(*words, 999999)
        assert (result.status, result.stdout) == (1, "")
        assert "no such sale" in result.stderr


def age_actions(shop):
    shop.sql("UPDATE seckill_action SET create_time = create_time - INTERVAL 2 HOUR")


@pytest.mark.settings(keeper={"retain": "1h"})
def test_a_wrong_year_can_be_corrected_because_retirement_counts_from_the_slip(shop):
    by_route, by_sql, forgotten = (shop.sale() for _ in range(3))
    last_year = {"beginTime": from_now(hours=-9000), "endTime": from_now(hours=-8000)}
    assert ByRoute(forgotten).edit(**last_year)
    assert ByRoute(by_route).edit(**last_year)
    shop.sql(
        "UPDATE tb_seckill_voucher SET begin_time = '2020-01-01', end_time = '2020-01-02'"
        " WHERE voucher_id = %s",
        by_sql.id,
    )
    eventually(lambda: by_sql.get().data["state"] == "ended" and by_sql.buy(9).code == "ended")

    # The keeper takes the sales in order, so it has passed the other two by when it retires this one.
    shop.sql("UPDATE seckill_action SET create_time = '2020-01-01' WHERE voucher_id = %s", forgotten.id)
    eventually(lambda: shop.admin.get(f"/admin/sales/{forgotten.id}").ok().get("retired"))
    for sale in (by_route, by_sql):
        assert ByRoute(sale).edit(endTime=from_now(hours=1))
        assert sale.buy_when_available(1).success


@pytest.mark.settings(keeper={"retain": "1h"})
def test_a_long_ended_sale_is_retired_once_nothing_is_queued(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,keeper")
    sale, empty, recent = (shop.sale(begins_in=-10_000) for _ in range(3))
    order = sale.buy_when_available(1)
    for each, hours in [(recent, 0.5), (sale, 2), (empty, 2)]:
        assert ByRoute(each).edit(endTime=from_now(hours=-hours))
    age_actions(shop)
    eventually(lambda: empty.redis_stock is None)
    assert sale.buy(1).code == "duplicate"

    shop.serve("writer")
    eventually(lambda: sale.redis_stock is None and sale.buy(1).code == "ended")
    assert recent.redis_stock == 10
    assert not shop.redis.exists(*map(sale.key, ["sale", "order", "ids", "outbox"]))
    eventually(lambda: sale.resume().code == "retired")
    assert [reply.code for reply in (sale.restock(1), sale.repair())] == ["retired"] * 2
    assert order.pay().ok()["state"] == "paid"
    assert order.refund().ok()["state"] == "refunded"
    assert settled(sale)["stock"] == 10

    shop.redis.flushall()
    eventually(lambda: recent.redis_stock == 10)
    assert sale.redis_stock is None
