"""`seckill migrate` on a large table of orders, to which the Java app goes on writing."""

import contextlib
import itertools
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import BINARY, MariaDb, Process, eventually, program
from harness.hmdp import create_hmdp_tables
from harness.process import free_port
from harness.upgrading import make_a_migration_pending

WARNING = "-- Writes to tb_voucher_order will have to wait"
INDEX = "seckill_one_live_order"


def add_orders(shop, count):
    digits = " UNION ".join(f"SELECT {digit} AS d" for digit in range(10))
    places = range(len(str(count - 1)))
    number = " + ".join(f"{10**place} * t{place}.d" for place in places)
    tables = ", ".join(f"({digits}) t{place}" for place in places)
    shop.sql(
        "INSERT INTO tb_voucher_order (id, user_id, voucher_id)"
        f" SELECT n + 1, n + 1, 5 FROM (SELECT {number} AS n FROM {tables}) numbers WHERE n < {count}"
    )


@pytest.fixture
def make_large_shop(make_shop):
    def make(orders=10_000, **options):
        shop = make_shop(migrate=False, **options)
        create_hmdp_tables(shop)
        add_orders(shop, orders)
        return shop

    return make


def form_of_orders(shop):
    lines = shop.sql("SHOW CREATE TABLE tb_voucher_order")[0]["Create Table"].splitlines()
    return {line.rstrip(",") for line in lines}


def tables(shop):
    return {name for row in shop.sql("SHOW TABLES") for name in row.values()}


@contextlib.contextmanager
def logged_statements(shop):
    """Gives a list that afterwards has what any client sent to the shop's server."""
    path, statements = shop.folder / "general.log", []
    shop.sql("SET GLOBAL general_log_file = %s, GLOBAL general_log = ON", str(path))
    try:
        yield statements
    finally:
        shop.sql("SET GLOBAL general_log = OFF")
    statements += re.split(r"\d+ Query\t", path.read_text(errors="replace"))


def test_a_large_table_is_changed_without_a_lock_and_ends_as_a_small_one_does(make_large_shop):
    small, large = make_large_shop(orders=10), make_large_shop()
    small.run("migrate").ok()
    before = tables(large)
    assert WARNING not in large.run("migrate", "--dry-run").ok().stdout
    assert tables(large) == before

    with logged_statements(large) as statements:
        printed = large.run("migrate").ok().stdout

    assert "wait" not in printed
    assert (form_of_orders(large), tables(large)) == (form_of_orders(small), tables(small))
    adding = [text for text in statements if re.search(r"ALTER TABLE tb_voucher_order\s+ADD COLUMN", text)]
    assert len(adding) >= 8
    assert all("LOCK = NONE" in text for text in adding)
    assert not any("GET_LOCK" in text for text in statements)


@pytest.mark.parametrize(
    "own_addition",
    ["COLUMN note TEXT, ADD FULLTEXT INDEX by_note (note)", "FOREIGN KEY (user_id) REFERENCES users (id)"],
)
def test_where_the_server_must_lock_the_table_migrate_says_so_first(
    make_large_shop, own, tmp_path, own_addition
):
    shop = make_large_shop(
        servers={"mariadb": own(MariaDb(tmp_path / "db", server=program("mariadbd"))).start()}
    )
    shop.sql("CREATE TABLE users (id BIGINT UNSIGNED PRIMARY KEY) SELECT user_id AS id FROM tb_voucher_order")
    shop.sql(f"ALTER TABLE tb_voucher_order ADD {own_addition}")

    dry_run, real = (shop.run("migrate", *flags).ok().stdout for flags in (["--dry-run"], []))

    assert dry_run.startswith(WARNING)
    assert real.startswith(WARNING)
    assert "Writes to tb_voucher_order wait now" in real
    assert any(INDEX in line for line in form_of_orders(shop))


def test_a_dry_run_needs_no_right_to_create_a_table(make_large_shop):
    shop = make_large_shop()
    shop.sql(f"REVOKE CREATE ON {shop.database}.* FROM '{shop.mariadb.user}'@'127.0.0.1'")
    printed = shop.run("migrate", "--dry-run").ok().stdout
    assert printed.startswith("-- It is not known whether writes")
    assert "ALTER TABLE tb_voucher_order" in printed


def test_an_index_that_cannot_be_built_again_is_named(idle_shop):
    shop = idle_shop
    make_a_migration_pending(shop)
    shop.sql(f"ALTER TABLE tb_voucher_order DROP INDEX {INDEX}")
    shop.sql(f"REVOKE ALTER ON {shop.database}.* FROM '{shop.mariadb.user}'@'127.0.0.1'")
    assert "tb_voucher_order is left without its unique index" in shop.run("migrate").stderr


def test_a_run_that_was_cut_off_without_the_unique_index_is_finished_and_names_a_second_order(idle_shop):
    shop, whole = idle_shop, form_of_orders(idle_shop)
    make_a_migration_pending(shop)
    shop.sql(f"ALTER TABLE tb_voucher_order DROP INDEX {INDEX}")
    shop.sql("INSERT INTO tb_voucher_order (id, user_id, voucher_id) VALUES (1, 7, 10), (2, 7, 10)")
    assert "user 7 has several live orders: 1, 2" in shop.run("migrate").stderr
    assert "seckill migrate" in shop.run("serve").stderr

    shop.sql("UPDATE tb_voucher_order SET status = 4 WHERE id = 2")
    shop.run("migrate").ok()
    assert form_of_orders(shop) == whole


def test_migrations_at_once_take_turns(idle_shop):
    shop = idle_shop
    make_a_migration_pending(shop)
    waiting = "SELECT COUNT(*) FROM information_schema.processlist WHERE db = %s AND info LIKE %s"
    stopped = ["--stopped", "gateway,relay,writer,keeper,notifier"]
    command = [BINARY, "migrate", "--config", shop.config, *stopped]
    with contextlib.ExitStack() as stack:
        earlier_run = stack.enter_context(shop.mariadb.connect(shop.database))
        earlier_run.begin()
        earlier_run.cursor().execute("SELECT * FROM seckill_schema WHERE version = 0 FOR UPDATE")
        runs = [stack.enter_context(Process(command, shop.folder / f"migrate-{n}.log")) for n in range(3)]
        eventually(lambda: shop.scalar(waiting, shop.database, "INSERT INTO seckill_schema%") == 3)
        earlier_run.rollback()
        assert [run.wait() for run in runs] == [0] * 3
    assert sum(run.log.count("Applying") for run in runs) == 1


@pytest.mark.long
def test_the_java_app_writes_throughout_the_migration_of_half_a_million_orders(make_large_shop):
    shop, done = make_large_shop(orders=500_000), threading.Event()
    altering = (
        "SELECT query_id FROM information_schema.processlist"
        " WHERE db = DATABASE() AND id <> CONNECTION_ID() AND time_ms > 200"
        " AND info LIKE '%ALTER TABLE tb_voucher_order%'"
    )

    def write():
        """The long alterations that were seen, and those during which an order was stored."""
        seen, overlapped = set(), set()
        for number in itertools.takewhile(lambda _: not done.wait(0.01), itertools.count(1_000_000)):
            before = shop.scalar(altering)
            shop.sql(
                "INSERT INTO tb_voucher_order (id, user_id, voucher_id) VALUES (%s, %s, 10)", number, number
            )
            seen.add(before)
            overlapped.add(before if shop.scalar(altering) == before else None)
        return seen - {None}, overlapped - {None}

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        try:
            assert "wait" not in shop.run("migrate", timeout=600).ok().stdout
        finally:
            done.set()
    seen, overlapped = writing.result()
    assert len(seen) >= 5
    assert overlapped == seen


@pytest.mark.slow
def test_a_galera_node_is_migrated_and_says_that_writes_wait(make_large_shop, own, tmp_path):
    node = MariaDb(tmp_path / "galera", server=program("mariadbd"))
    node.command += [
        "--wsrep-on=ON",
        "--wsrep-provider=/usr/lib/galera/libgalera_smm.so",
        "--binlog-format=ROW",
    ]
    node.command += ["--wsrep-cluster-address=gcomm://", "--wsrep-node-address=127.0.0.1"]
    node.command += [
        f"--wsrep-provider-options=gmcast.listen_addr=tcp://127.0.0.1:{free_port()};gcache.size=8M"
    ]
    shop = make_large_shop(servers={"mariadb": own(node).start()})
    assert shop.sql("SHOW STATUS LIKE 'wsrep_ready'")[0]["Value"] == "ON"

    assert "A Galera cluster stops its writes" in shop.run("migrate").ok().stdout.splitlines()[0]
    shop.serve()
    shop.sale().paid_order(1)
