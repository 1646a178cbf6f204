"""What the operator is told before, during and after a restore."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from harness import eventually
from harness.backups import Dump
from harness.losses import await_restored, overflow_the_journal, recovery
from harness.planting import settled, transaction
from harness.trial import NO_RESCUE, await_log

pytestmark = pytest.mark.settings(keeper=NO_RESCUE | {"lease": "1s"})


def loss_in_status(shop):
    return shop.admin.get("/admin/status").ok().get("loss")


def gauges(shop):
    metrics = shop.server.metrics()
    return [metrics[f"seckill_journal_{name}"] for name in ("bytes", "dropped_entries", "reach_seconds")]


@pytest.mark.slow
def test_a_load_that_broke_off_shows_until_the_dump_is_loaded_again_and_the_rebuild_says_why(shop):
    sale = shop.sale()
    dump = Dump(shop)
    order = sale.buy_when_available(1).stored()
    order.pay().ok()
    assert (loss_in_status(shop), recovery(shop)["restoring"]) == (None, False)

    # After the first table, with a table gone, and with all but the last one's rows.
    for statement in (
        "DROP TABLE IF EXISTS `seckill_action`",
        "CREATE TABLE `seckill_sale`",
        "LOCK TABLES `zz_",
    ):
        dump.restore_up_to(statement)
        eventually(lambda: loss_in_status(shop) == "restoring", what=statement)
        report = recovery(shop)
        assert (report["restoring"], report["settled"]) == (True, False)
        assert (order.get().code, order.redeem().code) == ("busy", "busy")
    told = shop.run("recover", "--json")
    assert (told.status, json.loads(told.stdout)["restoring"]) == (1, True)
    dump.restore()

    await_restored(shop)
    settled(sale)
    eventually(lambda: loss_in_status(shop) is None)
    assert (recovery(shop)["restoring"], order.get().state) == (False, "paid")
    sale.repair().ok()
    reasons = re.findall(r'event=rebuild_started .*reason="(.*?)"', shop.server.log)
    assert reasons == ["MySQL went back", "a repair was asked for"]


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1, "timeout": "1s"})
def test_the_journal_says_how_far_back_it_reaches_and_warns_when_it_drops(shop):
    shop.sale().buy_when_available(1).stored().pay().ok()
    journal = recovery(shop)["journal"]
    assert journal == {"bytes": journal["bytes"], "limitBytes": 2**20, "dropped": 0}
    assert journal["bytes"] > 0
    eventually(lambda: gauges(shop) == [journal["bytes"], 0, -1])
    assert "journal_dropping" not in shop.server.log

    began = time.time()
    overflow_the_journal(shop)

    journal = recovery(shop)["journal"]
    assert (journal["dropped"] > 0, 2**19 < journal["bytes"] <= 2**20) == (True, True)
    assert int(began) <= datetime.fromisoformat(journal["reachesBackTo"]).timestamp() <= time.time()
    report = shop.run("recover", "--json").ok().json
    assert (report["journal"], report["restoring"]) == (journal, False)
    eventually(lambda: gauges(shop)[:2] == [journal["bytes"], journal["dropped"]])
    assert 0 <= gauges(shop)[2] <= time.time() - int(began)
    await_log(shop.server, "journal_dropping")

    with shop.redis_server.down():
        assert "journal" not in recovery(shop)


def test_a_process_that_finds_a_newer_schema_stops_and_commands_refuse_it(shop):
    sale = shop.sale()
    server = shop.server

    shop.sql("UPDATE seckill_schema SET version = version + 1 ORDER BY version DESC LIMIT 1")

    assert server.wait(15) != 0
    assert "event=newer_schema" in server.log
    for command in (["sale", "list"], ["sale", "restock", sale.id, 5], ["audit"], ["recover"], ["migrate"]):
        result = shop.run(*command)
        assert (result.status != 0, "newer release" in result.stderr) == (True, True), result
    assert server.start(wait=False).wait(15) != 0
    assert (sale.mysql_stock, sale.redis_stock) == (10, 10)


@pytest.mark.slow
def test_a_change_of_the_time_zone_comes_back(make_shop):
    shop = make_shop(shop={"time_zone": ""})
    shop.serve()
    dump = Dump(shop)
    shop.run("time-zone", "Asia/Tokyo").ok()

    dump.restore()

    await_restored(shop)
    assert shop.run("time-zone").ok().stdout == "Asia/Tokyo\n"


@pytest.mark.slow
def test_a_load_that_has_not_come_to_the_schema_is_no_reason_to_migrate(shop):
    order = shop.sale().buy_when_available(1).stored()
    dump = Dump(shop)
    order.pay().ok()

    dump.restore_up_to("CREATE TABLE `seckill_schema`")
    for command in ("migrate", "recover", "audit"):
        result = shop.run(command)
        assert (result.status, "MySQL is being restored" in result.stderr) == (1, True), result
    dump.restore()

    await_restored(shop)
    assert order.get().state == "paid"


@pytest.mark.long
def test_recover_waits_for_a_replay_that_outlasts_its_wait_for_a_lock(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sale = shop.sale()
    dump = Dump(shop)
    sale.restock(1).ok()
    dump.restore()
    eventually(lambda: loss_in_status(shop) == "recovering")

    with ThreadPoolExecutor() as pool:
        with transaction(shop, "SELECT * FROM seckill_0_position FOR UPDATE"):
            waits = set()
            running = pool.submit(shop.run, "recover")
            query = "SELECT query_id AS id FROM information_schema.processlist WHERE db = %s AND info LIKE %s"

            def has_waited_often():
                waits.update(row["id"] for row in shop.mariadb.sql(query, shop.database, "%FOR UPDATE"))
                return len(waits) > 4 or running.done()

            eventually(has_waited_often, 60)
        assert "State: restored" in running.result().ok().stdout
