"""What the Java app does to the stores, repeated without a JVM."""

from .planting import order_id, sell_in_redis, transaction


def win_at_hmdp(sale, buyer):
    """What its script does."""
    stock, _ = sale.shop.redis.pipeline().decr(sale.key("stock")).sadd(sale.key("order"), buyer).execute()
    assert stock >= 0


def buy_at_hmdp(sale, buyers):
    """What its script and then its consumer do."""
    for buyer in buyers:
        win_at_hmdp(sale, buyer)
        store_at_hmdp(sale, buyer)


def store_at_hmdp(sale, buyer):
    """What its consumer does."""
    take = "UPDATE tb_seckill_voucher SET stock = stock - 1 WHERE voucher_id = %s AND stock > 0"
    with transaction(sale.shop, take, sale.id) as cursor:
        assert cursor.rowcount == 1
        insert_order(cursor, sale, buyer)


def insert_order(cursor, sale, buyer):
    insert = "INSERT INTO tb_voucher_order (id, user_id, voucher_id) VALUES (%s, %s, %s)"
    cursor.execute(insert, (order_id(sale.id * 1000 + buyer), buyer, sale.id))


def let_the_keeper_search(shop):
    """Returns once the keeper has had time to find any sale overdue, and has acted on one, twice."""
    witness = shop.sale()
    for buyer in (1, 2):
        sell_in_redis(witness, buyer, order_id(witness.id * 1000 + buyer))
        witness.wait_for_rows(buyer)
