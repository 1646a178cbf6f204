"""After a store has moved, the one that it replaced stays out, and a renamed machine is no copy."""

import re
import shutil
import time

import pytest

from harness import Sale, Up, eventually
from harness.backups import Dump
from harness.trial import NO_RESCUE

pytestmark = pytest.mark.settings(keeper=NO_RESCUE)

HEAD = "seckill:{journal}:head"


def move_the_database(shop, make_shop):
    moved = make_shop(migrate=False, redis=shop.settings["redis"], rabbitmq=shop.settings["rabbitmq"])
    Dump(shop).restore_into(moved)
    moved.run("pair").ok()
    return moved


def consumers(shop):
    with shop.channel() as channel:
        return channel.queue_declare(shop.queue, passive=True).method.consumer_count


@pytest.mark.slow
def test_a_forgotten_process_of_the_former_database_takes_neither_messages_nor_a_wiped_redis(shop, make_shop):
    sale, forgotten = shop.sale(), shop.server
    sale.buy(1).stored()
    moved = move_the_database(shop, make_shop)
    eventually(lambda: not forgotten.answers() and consumers(shop) == 0)

    shop.redis.flushall()
    wiped = time.monotonic()
    # It looks at Redis several times a second, and so has had its chance.
    eventually(lambda: time.monotonic() > wiped + 1.5)
    current = moved.serve()

    shop.login([2])
    sale.buy_when_available(2, via=current)
    eventually(lambda: Sale(moved, sale.id).live_orders().keys() == {1, 2})
    assert (forgotten.answers(), sale.live_orders().keys()) == (False, {1})


def test_a_redis_that_went_back_to_before_the_move_is_paired_again_unaided(shop, make_shop):
    order = shop.sale().buy(1).stored()
    shop.server.stop()
    earlier = shop.redis.hgetall(HEAD)
    moved = move_the_database(shop, make_shop)
    shop.redis.hset(HEAD, mapping=earlier)

    assert moved.serve().admin.post(f"/admin/orders/{order.id}/pay", {"paymentId": "p"}).state == "paid"
    assert shop.run("sale", "list").status == 2


@pytest.mark.parametrize(("words", "stays_the_same"), [([], True), (["--copy"], False)])
def test_a_person_says_whether_a_machine_with_another_name_has_a_copy(idle_shop, words, stays_the_same):
    shop = idle_shop
    before = shop.scalar("SELECT identity FROM seckill_installation")
    shop.sql(
        "UPDATE seckill_installation"
        " SET mysql_server = 'on former', mysql_address = CONCAT(mysql_address, '-former')"
    )
    shop.redis.flushall()

    refused = shop.run("sale", "list")
    assert (refused.status, "-former" in refused.stderr) == (2, True), refused
    shop.run("pair", *words).ok()

    shop.run("sale", "list").ok()
    assert (shop.scalar("SELECT identity FROM seckill_installation") == before) == stays_the_same


@pytest.mark.slow
def test_up_names_a_remedy_that_works_after_another_installations_dump(tmp_path):
    with Up(tmp_path) as up:
        up.sql(
            "UPDATE seckill_installation SET identity = 5678, mysql_server = 'far', mysql_address = 'away'"
        )
        up.stop()

        assert up.start(wait=False).wait(90) == 2
        shutil.rmtree(re.search(r"delete (\S+),", up.output)[1])

        assert up.start().admin.get("/admin/sales").ok() == []
