"""`seckill migrate` on a database that hmdp has filled. test_hmdp.py has the Java app running meanwhile."""

import pytest

from harness import BINARY, Process, Sale, eventually
from harness.hmdp import adopted, create_hmdp_tables

TABLES = ("tb_voucher", "tb_seckill_voucher", "tb_voucher_order")
UNPAID, PAID, REDEEMED, CANCELLED, REFUNDING, REFUNDED = range(1, 7)
FIRST_ID = 444773412875796480


def add_order(shop, serial, buyer, status):
    shop.sql(
        "INSERT INTO tb_voucher_order (id, user_id, voucher_id, status, create_time, update_time)"
        " VALUES (%s, %s, 10, %s, '2025-04-13 10:00:00', '2025-04-13 10:00:01')",
        *(FIRST_ID + serial, buyer, status),
    )


@pytest.fixture
def make_old_shop(make_shop):
    """Sale 10 has five units left and an order in each state: buyer n's has status n."""

    def make():
        shop = make_shop(migrate=False, shop={"shared": True})
        create_hmdp_tables(shop)
        shop.sql(
            "INSERT INTO tb_voucher (id, shop_id, title, pay_value, actual_value, type)"
            " VALUES (1, 1, '50元代金券', 4750, 5000, 0), (10, 1, '100元代金券', 8000, 10000, 1)"
        )
        shop.sql(
            "INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time, update_time)"
            " VALUES (10, 5, '2025-04-13 10:00:00', '2037-04-13 10:00:00', '2025-04-13 10:00:01')"
        )
        for status in range(UNPAID, REFUNDED + 1):
            add_order(shop, status, status, status)
        shop.redis.set("seckill:stock:10", 5)
        shop.redis.sadd("seckill:order:10", *range(1, 7))
        return shop

    return make


@pytest.fixture
def old_shop(make_old_shop):
    return make_old_shop()


def rows(shop):
    return {table: shop.sql(f"SELECT * FROM {table} ORDER BY 1") for table in TABLES}


def schema(shop):
    tables = [name for row in shop.sql("SHOW TABLES") for name in row.values()]
    return {table: shop.sql(f"SHOW CREATE TABLE {table}")[0]["Create Table"] for table in tables}


def assert_still_has(shop, old_rows):
    """Every old row, with every old column as it was."""
    for table, now in rows(shop).items():
        assert [{column: row[column] for column in old_rows[table][0]} for row in now] == old_rows[table]


def test_migrate_only_adds_and_can_be_repeated(old_shop):
    old_rows, old_schema = rows(old_shop), schema(old_shop)

    old_shop.run("migrate").ok()

    migrated = schema(old_shop)
    assert migrated != old_schema
    for table in TABLES:
        old, new = ({line.rstrip(",") for line in s[table].splitlines()} for s in (old_schema, migrated))
        assert old <= new
    assert_still_has(old_shop, old_rows)

    old_shop.run("migrate").ok()
    assert schema(old_shop) == migrated
    assert_still_has(old_shop, old_rows)


def test_a_dry_run_prints_the_sql_and_changes_nothing(old_shop):
    before = rows(old_shop), schema(old_shop)

    printed = old_shop.run("migrate", "--dry-run").ok().stdout

    assert "ALTER TABLE tb_voucher_order" in printed
    assert (rows(old_shop), schema(old_shop)) == before
    old_shop.run("migrate").ok()
    assert "ALTER TABLE" not in old_shop.run("migrate", "--dry-run").ok().stdout


def test_an_interrupted_migration_is_finished_by_the_next(make_old_shop):
    undisturbed, shop = make_old_shop(), make_old_shop()
    undisturbed.run("migrate").ok()
    old_rows = rows(shop)
    blocked = "SELECT id FROM information_schema.processlist WHERE db = %s AND state LIKE '%%metadata lock%%'"

    with shop.mariadb.connect(shop.database) as reader, reader.cursor() as cursor:
        reader.begin()
        cursor.execute("SELECT * FROM tb_voucher_order")  # Holds up every change to this table.
        with Process([BINARY, "migrate", "--config", shop.config], shop.folder / "migrate.log") as migrate:
            session = migrate.wait_until(lambda: shop.scalar(blocked, shop.database))
            migrate.kill()
        eventually(lambda: not shop.scalar(blocked, shop.database) or shop.sql(f"KILL {session}"))
    assert schema(shop) != schema(undisturbed)
    refusal = shop.run("serve")
    assert refusal.status == 1
    assert "seckill migrate" in refusal.stderr

    shop.run("migrate").ok()

    assert schema(shop) == schema(undisturbed)
    assert_still_has(shop, old_rows)


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_two_live_orders_of_one_buyer_are_listed_and_left_alone(old_shop, flags):
    add_order(old_shop, 20, buyer=PAID, status=UNPAID)
    add_order(old_shop, 21, buyer=CANCELLED, status=UNPAID)  # Buying again after cancelling is fine.
    old_rows = rows(old_shop)

    result = old_shop.run("migrate", *flags)

    said = result.stdout + result.stderr
    assert result.status == 1
    assert [serial for serial in (PAID, CANCELLED, 20, 21) if str(FIRST_ID + serial) in said] == [PAID, 20]
    assert "status" in said  # The way out.
    assert_still_has(old_shop, old_rows)

    old_shop.sql("UPDATE tb_voucher_order SET status = %s WHERE id = %s", CANCELLED, FIRST_ID + 20)
    old_shop.run("migrate", *flags).ok()


def test_an_oversold_sale_is_listed_and_left_alone(old_shop):
    old_shop.sql("UPDATE tb_seckill_voucher SET stock = -2")
    old_rows = rows(old_shop)

    result = old_shop.run("migrate")

    assert result.status == 1
    assert "voucher 10: oversold, its stock is -2" in result.stdout + result.stderr
    assert "stock" in result.stdout + result.stderr
    assert_still_has(old_shop, old_rows)

    old_shop.sql("UPDATE tb_seckill_voucher SET stock = 0")
    old_shop.run("migrate").ok()


def test_old_orders_keep_their_states_and_unpaid_ones_never_expire(old_shop):
    old_shop.run("migrate").ok()
    old_shop.serve()
    old_sale = adopted(Sale(old_shop, 10))

    old_shop.sale(pay_within=1).buy(1).wait_for("expired")  # So the keeper has swept.

    orders = old_shop.admin.get("/admin/orders?voucherId=10").ok()
    states = ["unpaid", "paid", "redeemed", "cancelled", "refunding", "refunded"]
    assert [(order["state"], order["payValue"]) for order in orders] == [(state, 8000) for state in states]
    assert "payBy" not in orders[0]
    assert old_sale.redis_stock == old_sale.mysql_stock == 5
    assert old_sale.audit().balanced
