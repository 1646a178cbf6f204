"""Promises 1 to 3 when a process dies or a server is away between the yes and the row."""

import contextlib
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Sale, eventually


def assert_kept_promises(sale, crowd, total):
    """Every id that was told is its buyer's row, there is no other, and the stock adds up."""
    wins = crowd.wins
    rows = sale.wait_for_rows(len(wins))
    assert len(rows) == len(wins) <= total
    assert sale.live_orders() == wins
    assert sale.redis_stock == sale.mysql_stock == total - len(wins)
    assert (audit := sale.audit()).balanced, audit


@contextlib.contextmanager
def when(condition, action):
    """Takes the action as soon as the condition holds, while the block runs."""
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(lambda: eventually(condition) and action())
        try:
            yield
        finally:
            done.result()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 6))])
def test_two_processes_are_killed_again_and_again_under_load(idle_shop, seed):
    dice, stock = random.Random(seed), 1500
    servers = [idle_shop.serve(wait=False), idle_shop.serve()]
    servers[0].start()
    lost = 0

    for victims in (servers[:1], servers[1:], servers):
        sale = idle_shop.sale(stock=stock)
        buyers = [*range(1, 2001), *range(1, 1001)]
        dice.shuffle(buyers)
        crowd = sale.crowd(buyers, connections=64, rate=3000)
        crowd.wait_for("won", dice.randint(50, 300))
        for victim in victims:
            victim.signal(signal.SIGKILL)
        struck = time.monotonic()
        for victim in victims:
            victim.wait()
            victim.start(wait=False)
        for victim in victims:
            victim.start()

        crowd.wait()
        assert any(answer.code == "won" and answer.sent > struck for answer in crowd.answers)
        assert len(crowd.wins) == stock
        assert_kept_promises(sale, crowd, stock)
        lost += crowd.codes["lost"]
    assert lost > 0


def test_a_win_that_was_never_published_survives_its_process(idle_shop):
    link = idle_shop.proxy("rabbitmq")
    link.cut(refuse=True)
    server = idle_shop.serve()
    sale = idle_shop.sale(stock=1)
    order = sale.buy(1)
    assert order.success
    server.kill()
    assert (idle_shop.redis.xlen(sale.key("outbox")), sale.rows()) == (1, [])

    link.restore()
    server.start()
    eventually(lambda: idle_shop.redis.xlen(sale.key("outbox")) == 0)
    assert [str(row["id"]) for row in sale.wait_for_rows(1)] == [order.id]
    assert (sale.buy(1).id, sale.buy(2).code) == (order.id, "sold_out")
    assert sale.audit().balanced


def test_a_confirm_after_the_timeout_makes_one_row(idle_shop):
    server = idle_shop.serve("gateway,writer")
    link = idle_shop.proxy("rabbitmq")
    idle_shop.serve("relay", rabbitmq={"timeout": "500ms"})
    sale = idle_shop.sale(stock=10)
    sale.buy(1).stored()
    eventually(lambda: idle_shop.redis.xlen(sale.key("outbox")) == 0)

    connections = link.accepted
    link.delay(replies=60)
    order = sale.buy(2).stored()
    eventually(lambda: link.accepted > connections, what="the relay to give up on its connection")
    assert idle_shop.redis.xlen(sale.key("outbox")) == 1
    link.restore()
    eventually(lambda: idle_shop.redis.xlen(sale.key("outbox")) == 0)
    sale.buy(3).stored()

    assert server.metrics()["seckill_orders_stored_total"] <= 3
    assert [str(row["id"]) for row in sale.rows() if row["user_id"] == 2] == [order.id]
    assert sale.mysql_stock == 7
    assert sale.audit().balanced


def test_an_order_won_while_mysql_is_down_lands(shop):
    sale = shop.sale(stock=1)
    with shop.mariadb.down():
        order = sale.buy(1)
        assert order.success
        assert sale.buy(2).code == "sold_out"
        assert shop.server.answers("/readyz")

    assert [str(row["id"]) for row in sale.wait_for_rows(1)] == [order.id]
    assert sale.audit().balanced


@pytest.mark.sanitized
def test_after_unconfirmed_a_winner_learns_the_id_by_asking_again(idle_shop):
    link = idle_shop.proxy("redis")
    idle_shop.serve(redis={"timeout": "1s"})
    sale = idle_shop.sale(stock=2)
    sale.buy_when_available(1).stored()

    link.drop_replies(after=idle_shop.token(424242).encode())  # A lone buyer's goes with the admission.
    first = eventually(lambda: (reply := sale.buy(424242)).code != "busy" and reply)
    assert (first.code, first.headers["Retry-After"]) == ("unconfirmed", "1")
    link.restore()

    again = sale.buy_when_available(424242)
    assert again.code == "duplicate"
    sale.wait_for_rows(2)
    assert sale.live_orders()[424242] == again.id


def test_busy_while_redis_is_down_takes_nothing(shop):
    sale = shop.sale(stock=5)
    shop.login([1])
    with shop.redis_server.down():
        eventually(lambda: not shop.server.answers("/readyz"))
        refused = sale.buy(1)
        assert shop.server.answers("/healthz")

    assert (refused.code, refused.message) == ("busy", "目前网络正忙，请重试")
    eventually(lambda: sale.redis_stock == 5)  # It has none while the sale is rebuilt.
    assert sale.buy_when_available(1).success


def test_a_crash_between_the_commit_and_the_loading_of_a_sale_is_mended(idle_shop):
    shop, link = idle_shop, idle_shop.proxy("redis")
    creator = shop.serve("gateway", redis={"timeout": "1m"})
    voucher, key = shop.voucher(stock=2), {"Idempotency-Key": "spring sale"}
    link.drop_replies(after=b"seckill:sales\r\n")  # A sale is listed there just before it is loaded.

    with (
        pytest.raises(ConnectionError),
        when(lambda: shop.sql("SELECT 1 FROM tb_seckill_voucher"), creator.kill),
    ):
        creator.admin.post("/voucher/seckill", voucher, headers=key)
    link.cut()
    link.restore()
    sale = Sale(shop, shop.scalar("SELECT voucher_id FROM tb_seckill_voucher"))
    assert sale.redis_stock is None

    creator.start()
    assert sale.buy(1).code == "busy"
    shop.serve("relay,writer,keeper")
    crowd = sale.crowd(range(1, 6)).wait()
    assert len(crowd.wins) == 2
    assert shop.admin.post("/voucher/seckill", voucher, headers=key).ok() == sale.id
    assert_kept_promises(sale, crowd, 2)


def test_a_crash_before_the_commit_of_a_sale_leaves_nothing(shop):
    with shop.mariadb.connect(shop.database) as blocker, blocker.cursor() as cursor:
        cursor.execute("LOCK TABLES tb_seckill_voucher READ")
        inserting = "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'INSERT INTO tb_seckill_v%'"
        with pytest.raises(ConnectionError), when(lambda: shop.sql(inserting), shop.server.kill):
            shop.sale()

    shop.servers[0].start()
    assert shop.admin.get("/admin/sales").ok() == []
    assert (shop.sql("SELECT * FROM tb_voucher"), shop.redis.keys("seckill:stock:*")) == ([], [])
    assert shop.sale().buy(1).success
