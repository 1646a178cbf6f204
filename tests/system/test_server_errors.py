"""What we make of the servers' errors, and that each answer means what the manual says."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.planting import WITHOUT_KEEPER, order_id, sell_in_redis, settled
from harness.redis_groups import ask


def wins_in_outbox(sale):
    """The order ids that wait for the relay."""
    entries = sale.shop.redis.xrange(sale.key("outbox"))
    return [word for _, fields in entries for word in fields["wins"].split() if len(word) > 15]


@pytest.mark.settings(http={"threads": 1})
def test_a_script_that_fails_after_a_write_is_unconfirmed_and_its_ids_are_spent(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    sale, other = shop.sale(), shop.sale()

    ask(shop.redis_server, "ACL", "SETUSER", "default", "-sadd")
    reply = sale.buy(1)
    ask(shop.redis_server, "ACL", "SETUSER", "default", "+sadd")

    (written,) = wins_in_outbox(sale)
    assert reply.code == "unconfirmed"
    later = other.buy(2)
    assert int(later.id) % 2**32 != int(written) % 2**32
    shop.serve("relay,writer")
    sale.wait_for_rows(1)
    shop.serve("keeper")
    assert sale.buy_when_available(1).id == written
    assert (settled(sale)["stock"], settled(other)["stock"]) == (9, 9)


def test_a_stock_that_is_no_plain_integer_is_seen_before_the_first_write(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    spellings = {"10.0": 10, "1e+8": 100_000_000, "010": 10, " 10": 10, "0xa": 10}
    sales = {text: shop.sale(stock=stock) for text, stock in spellings.items()}
    for text, sale in sales.items():
        shop.redis.set(sale.key("stock"), text)

        assert sale.buy(1).code == "busy"
        assert shop.redis.exists(sale.key("outbox"), sale.key("order"), sale.key("ids")) == 0, text

    shop.serve("relay,writer,keeper")
    for text, sale in sales.items():
        order = sale.buy_when_available(2).stored()
        assert sale.live_orders() == {2: order.id}
        assert settled(sale)["stock"] == spellings[text] - 1


def test_each_way_of_saying_read_only_makes_the_writer_connect_again(idle_shop):
    """A trigger refuses the connections that exist, as a demoted primary behind one address would."""
    shop = idle_shop
    server = shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    sale.buy(1).stored()

    for code in (1290, 1836, 1792, 1036, 1874):
        shop.sql(
            f"CREATE TRIGGER demoted_{code} BEFORE INSERT ON tb_voucher_order FOR EACH ROW"
            f" IF CONNECTION_ID() <= {shop.scalar('SELECT CONNECTION_ID()')} THEN SIGNAL SQLSTATE 'HY000'"
            f" SET MYSQL_ERRNO = {code}, MESSAGE_TEXT = 'read-only {code}'; END IF"
        )
        sale.buy(buyer=code).wait_for("unpaid", timeout=10)
        server.wait_for_log(f"read-only {code}")

    assert "order_set_aside" not in server.log
    assert settled(sale)["stored"] == 6


@pytest.mark.settings(mysql={"timeout": "1s"})
def test_no_audit_or_rebuild_rests_on_a_transaction_that_a_proxy_may_send_to_a_replica(shop):
    sale = shop.sale()
    sale.buy(1).stored()
    mysql = shop.proxy("mysql")
    mysql.drop_replies(after=b"READ ONLY")

    shop.run("sale", "repair", sale.id).ok()
    assert sale.audit().balanced

    assert mysql.request_bytes > 0
    assert mysql.dropped == 0


@pytest.mark.settings(redis={"timeout": "1s"})
def test_a_committed_cancellation_is_not_busy_when_both_stores_then_fail(idle_shop):
    shop = idle_shop
    shop.serve()
    sale = shop.sale(stock=1)
    order = sale.buy(1).stored()
    mysql = shop.proxy("mysql")
    gateway = shop.serve("gateway")

    with ThreadPoolExecutor() as pool, shop.redis_server.frozen():
        reply = pool.submit(order.cancel, gateway)
        eventually(lambda: sale.rows()[0]["status"] == 4)
        mysql.cut(refuse=True)
        assert reply.result().state == "cancelled" or reply.result().code == "unconfirmed", reply.result()

    assert settled(sale)["stock"] == 1


@pytest.mark.slow
@pytest.mark.sanitized
@pytest.mark.settings(mysql={"timeout": "1s"})
def test_a_commit_whose_answer_is_lost_is_unconfirmed_and_safe_to_repeat(idle_shop):
    shop = idle_shop
    shop.serve()
    sale = shop.sale(stock=2)
    paid, cancelled = sale.buy(1).stored(), sale.buy(2).stored()
    mysql = shop.proxy("mysql")
    gateway = shop.serve("gateway")
    voucher, key = shop.voucher(), {"Idempotency-Key": "create-1"}

    def create():
        return gateway.admin.post("/voucher/seckill", voucher, headers=key)

    mysql.drop_replies(after=re.compile(rb"COMMIT\b"))
    replies = [paid.pay(via=gateway), cancelled.cancel_as_buyer(gateway), create()]

    assert [row["status"] for row in sale.rows()] == [2, 4]
    assert shop.scalar("SELECT COUNT(*) FROM tb_voucher") == 2
    assert [(reply.status, reply.code) for reply in replies] == [
        (503, "unconfirmed"),
        (200, "unconfirmed"),
        (503, "unconfirmed"),
    ]
    mysql.restore()
    assert paid.pay(via=gateway).state == "paid"
    assert cancelled.cancel_as_buyer(gateway).state == "cancelled"
    assert create().ok() == shop.scalar("SELECT MAX(id) FROM tb_voucher") == sale.id + 1
    assert settled(sale)["stock"] == 1


def test_a_refused_restock_stays_refused_when_its_key_is_repeated(shop):
    sale = shop.sale(stock=2)
    sale.buy(1).stored()

    def withdrawals():
        """More than there is in all, and more than is unsold."""
        return [sale.restock(delta, headers={"Idempotency-Key": f"take {delta}"}).code for delta in (-5, -2)]

    assert withdrawals() == ["below_sold", "below_sold"]
    sale.restock(10).ok()

    assert withdrawals() == ["below_sold", "below_sold"]
    assert settled(sale)["total"] == 12


@pytest.mark.settings(keeper={"overdue": "10m"})
def test_a_new_keeper_stores_a_win_that_was_overdue_before_it_started(idle_shop):
    shop = idle_shop
    shop.serve("gateway")
    sale = shop.sale()
    old, young = order_id(1, age=700), order_id(2)
    sell_in_redis(sale, 1, old)
    sell_in_redis(sale, 2, young)

    shop.serve("keeper")

    sale.wait_for_rows(1, timeout=10)
    assert sale.live_orders()[1] == str(old)
    assert sale.audit().balanced


@pytest.mark.slow
@pytest.mark.settings(keeper={"overdue": "4s", "lease": "300ms"})
def test_restarts_of_redis_do_not_put_off_a_purged_win(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    sale = shop.sale()
    order = sale.buy(1)
    with shop.channel() as channel:
        eventually(lambda: shop.redis.xlen(sale.key("outbox")) == 0)
        assert channel.queue_purge(shop.queue).method.message_count == 1
    keeper = shop.serve("keeper")

    def stored_within_a_short_turn():
        """Each turn of the keeper ends after its first look at the sale."""
        eventually(lambda: keeper.metrics()['seckill_backlog{hop="unstored"}'] == 1 or sale.rows())
        with shop.redis_server.down():
            eventually(lambda: keeper.metrics()['seckill_backlog{hop="unstored"}'] == 0)
        return sale.rows()

    eventually(stored_within_a_short_turn, 15)
    keeper.wait_for_log("keeper_lock_lost")
    assert sale.live_orders() == {1: order.id}
    settled(sale)
