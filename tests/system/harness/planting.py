"""Orders made behind the service's back, and other ways to arrange a state that a test needs."""

import contextlib
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from .waiting import eventually

WITHOUT_KEEPER = "gateway,relay,writer"


def order_id(serial, age=0):
    """An id from `age` seconds ago, with a serial that the day's counter is far from."""
    return (int(time.time() - age) - 1_640_995_200) << 32 | 2**30 + serial


def message(sale, generation, orders):
    """What a relay would publish for {buyer: order id}."""
    pairs = [[str(order), str(buyer)] for buyer, order in orders.items()]
    return json.dumps(
        {"version": 1, "sales": [{"voucherId": sale.id, "generation": generation, "orders": pairs}]}
    )


def plant_orders(sale, count, *, due=False):
    """Gives buyers 1 to `count` an unpaid order in MySQL alone. Buyer n's id is the result plus n."""
    base = order_id(sale.id * 2_000_000, age=3600)
    digits = " UNION ALL ".join(f"SELECT {number} AS n" for number in range(250))
    for start in range(0, count, 250 * 250):
        sale.shop.sql(
            "INSERT INTO tb_voucher_order (id, user_id, voucher_id, pay_value, pay_by)"
            " SELECT %s + n, n, %s, 8000, IF(%s, NOW(3), NULL)"
            f" FROM (SELECT %s + high.n * 250 + low.n + 1 AS n FROM ({digits}) high, ({digits}) low) numbers"
            " WHERE n <= %s ORDER BY n",
            *(base, sale.id, due, start, count),
        )
    sale.shop.sql(
        "UPDATE tb_seckill_voucher SET stock = GREATEST(stock - %s, 0) WHERE voucher_id = %s", count, sale.id
    )
    return base


def sell_in_redis(sale, buyer, order):
    """Leaves what a win leaves whose message was lost."""
    with sale.shop.redis.pipeline() as steps:
        steps.decr(sale.key("stock")).sadd(sale.key("order"), buyer).hset(sale.key("ids"), buyer, order)
        steps.execute()


def end_grace(shop, when, condition):
    """Moves the deadline of some orders, so that their grace ends at a time. Both are given in SQL."""
    pay_within = "SELECT pay_within FROM seckill_sale WHERE voucher_id = tb_voucher_order.voucher_id"
    grace = f"INTERVAL LEAST(COALESCE(({pay_within}), 0) / 10, 300) SECOND"
    shop.sql(f"UPDATE tb_voucher_order SET pay_by = {when} - {grace} WHERE {condition}")


def make_due(order):
    """It expires now."""
    end_grace(order.shop, "NOW(3)", f"id = {order.id}")


def figures(sale):
    return sale.shop.admin.get(f"/admin/sales/{sale.id}").ok()


def holders(sale):
    """{buyer: order id} from Redis."""
    return {int(buyer): order for buyer, order in sale.shop.redis.hscan_iter(sale.key("ids"), count=1000)}


def settled(sale, timeout=60):
    """Waits until the audit is balanced with nothing on its way, and returns it."""

    def balanced():
        audit = sale.shop.admin.get(f"/admin/sales/{sale.id}/audit").ok()
        assert audit["balanced"], audit
        assert audit["stock"] + audit["stored"] == audit["total"], audit
        assert audit["queued"] == audit["owed"] == 0, audit
        return audit

    return eventually(balanced, timeout, what="a settled sale")


def at_once(*calls):
    """Starts the calls together, and returns their results."""
    barrier = threading.Barrier(len(calls))

    def run(call):
        barrier.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def pages(client, path, limit):
    """All entries of a list, read `limit` at a time."""
    entries, after = [], ""
    while True:
        reply = client.get(f"{path}{'&' if '?' in path else '?'}limit={limit}{after}")
        entries += reply.ok()
        if "next" not in reply.json or not reply.data:
            return entries
        after = f"&after={reply.json['next']}"


@contextlib.contextmanager
def transaction(shop, statement, *values):
    """Holds a statement's locks for the length of the block, then commits."""
    with shop.mariadb.connect(shop.database, autocommit=False) as connection, connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        yield cursor
        connection.commit()


# How a commit with events ends. Beats and other commits without any wait for the same row.
JOURNALLING_A_CHANGE = "%UPDATE seckill_0_position%step = step + 1,"


def wait_for_statement(shop, beginning, count=1):
    """Waits until MySQL is running `count` such statements, and returns their sessions."""
    query = "SELECT id AS id FROM information_schema.processlist WHERE db = %s AND info LIKE %s"

    def running():
        found = shop.mariadb.sql(query, shop.database, f"{beginning}%")
        return len(found) >= count and [row["id"] for row in found]

    return eventually(running, what=beginning)


def age_events(shop):
    for table in ("seckill_event", "seckill_line_event"):
        shop.sql(f"UPDATE {table} SET create_time = NOW() - INTERVAL 31 DAY")


def let_the_keeper_prune(shop):
    """Twice, so that one whole round began after the call."""
    for key in ("first", "second"):
        shop.sql("INSERT INTO seckill_request VALUES (%s, '', 1, NOW() - INTERVAL 31 DAY)", key)
        eventually(lambda key=key: not shop.sql("SELECT 1 FROM seckill_request WHERE request_key = %s", key))
