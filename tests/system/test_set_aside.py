"""An order that MySQL refuses for good holds up no other, keeps its unit, and is stored once it can be."""

import pytest

from harness import eventually
from harness.planting import settled

REFUSED = 5_000_000_000

NARROW_COLUMN = (
    ["ALTER TABLE tb_voucher_order MODIFY user_id INT NOT NULL"],
    "Out of range value for column 'user_id'",
    "ALTER TABLE tb_voucher_order MODIFY user_id BIGINT UNSIGNED NOT NULL",
)
FOREIGN_KEY = (
    [
        "CREATE TABLE customer (id BIGINT UNSIGNED PRIMARY KEY)",
        "INSERT INTO customer VALUES (1), (2), (3)",
        "ALTER TABLE tb_voucher_order ADD FOREIGN KEY (user_id) REFERENCES customer (id)",
    ],
    "a foreign key constraint fails",
    f"INSERT INTO customer VALUES ({REFUSED})",
)
TRIGGER = (
    [
        "CREATE TRIGGER blacklist BEFORE INSERT ON tb_voucher_order FOR EACH ROW"
        f" IF NEW.user_id = {REFUSED} THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'barred buyer'; END IF"
    ],
    "barred buyer",
    "DROP TRIGGER blacklist",
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("breaking", "cause", "mending"),
    [
        pytest.param(*NARROW_COLUMN, id="narrow column", marks=pytest.mark.sanitized),
        pytest.param(*FOREIGN_KEY, id="foreign key"),
        pytest.param(*TRIGGER, id="trigger"),
    ],
)
def test_a_refused_order_waits_alone_until_its_cause_is_mended(idle_shop, breaking, cause, mending):
    shop = idle_shop
    for statement in breaking:
        shop.sql(statement)
    shop.serve("gateway,relay")
    sale, other = shop.sale(stock=3), shop.sale(stock=1)
    first, refused, last, elsewhere = sale.buy(1), sale.buy(REFUSED), sale.buy(2), other.buy(1)
    eventually(lambda: shop.redis.xlen(sale.key("outbox")) == shop.redis.xlen(other.key("outbox")) == 0)

    worker = shop.serve("writer,keeper")  # It finds all four in one batch.

    for order in (first, last, elsewhere):
        order.wait_for("unpaid", timeout=10)
    worker.wait_for_log("order_set_aside")
    eventually(lambda: worker.metrics()["seckill_set_aside_orders"] == 1)
    for (listed,) in (shop.run("set-aside", "list", "--json").json, shop.admin.get("/admin/set-aside").ok()):
        assert (listed["orderId"], listed["userId"], listed["voucherId"]) == (refused.id, REFUSED, sale.id)
        assert cause in listed["cause"]
    assert cause in shop.run("set-aside", "list").stdout
    assert sale.audit().differences == [("set_aside", REFUSED, refused.id)]
    assert [row["check"] for row in shop.run("doctor", "--json").json if row["level"] != "ok"] == [
        "set_aside"
    ]
    assert other.audit().balanced

    shop.redis.delete(*(sale.key(what) for what in ("sale", "stock", "order", "ids")))
    assert sale.buy_when_available(REFUSED).id == refused.id
    assert sale.buy(3).code == "sold_out"

    shop.sql(mending)

    refused.stored().pay().ok()
    assert sale.live_orders() == {1: first.id, REFUSED: refused.id, 2: last.id}
    assert settled(sale)["stock"] == 0
    assert shop.admin.get("/admin/set-aside").ok() == []
    eventually(lambda: worker.metrics()["seckill_set_aside_orders"] == 0)
