"""A pause reaches Redis first. Whatever fails before MySQL has it, only a resume ends it, and for good."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from harness import DebianRedis, eventually
from harness.backups import Dump
from harness.losses import IN_EACH_COMMIT, await_hold, overflow_the_journal
from harness.planting import WITHOUT_KEEPER, settled


@pytest.fixture
def forgetful_redis(own, tmp_path):
    """A restart takes it back to its last `save`."""
    return own(DebianRedis(tmp_path / "redis")).start()


def actions(sale):
    listed = sale.shop.admin.get(f"/admin/actions?voucherId={sale.id}").ok()
    return sorted(action["action"] for action in listed)


def lose_commit_of(edit, sale, mysql):
    """Redis takes the edit, and MySQL is cut off before it has committed it."""
    last_edit = partial(sale.shop.redis.hmget, sale.key("sale"), "revision", "resumed_at")
    before = last_edit()
    mysql.stall(at=IN_EACH_COMMIT)
    with ThreadPoolExecutor() as pool:
        editing = pool.submit(edit)
        eventually(lambda: last_edit() != before)
        mysql.cut(refuse=True)
        assert editing.result().code == "unconfirmed"


def await_rebuild(sale):
    redis = sale.shop.redis
    eventually(lambda: redis.hget(sale.key("sale"), "history") == redis.info("replication")["master_replid"])


def await_saved_pause(sale):
    eventually(lambda: sale.shop.scalar("SELECT paused FROM seckill_sale WHERE voucher_id = %s", sale.id))


def test_it_outlives_a_restart_of_redis_and_new_terms_of_the_campaign(idle_shop):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale(campaign="tour")
    mysql.cut(refuse=True)
    sale.pause().ok()
    shop.redis_server.restart()
    mysql.restore()

    eventually(lambda: shop.admin.request("PUT", "/admin/campaigns/tour", {"capacity": 500}).ok())
    shop.serve("keeper")

    eventually(lambda: actions(sale) == ["create", "edit", "pause"])
    assert sale.certain_answer(1) == "paused"


@pytest.mark.parametrize("keeper_first", [True, False], ids=["saved by the keeper", "never saved"])
def test_one_whose_commit_was_lost_does_not_come_back_after_its_resume(
    make_shop, forgetful_redis, keeper_first
):
    shop = make_shop(servers={"redis": forgetful_redis})
    mysql = shop.proxy("mysql")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    shop.login([1])
    lose_commit_of(sale.pause, sale, mysql)
    shop.redis.save()
    mysql.restore()
    if keeper_first:
        shop.serve("keeper")
        await_saved_pause(sale)
    eventually(lambda: sale.resume().ok())

    forgetful_redis.restart()
    if not keeper_first:
        shop.serve("keeper")

    await_rebuild(sale)
    assert sale.certain_answer(1) == "won"
    assert actions(sale) == ["create", *(["pause", "resume"] if keeper_first else [])]


@pytest.mark.slow
def test_one_that_followed_a_lost_edit_does_not_come_back_after_its_resume(make_shop, forgetful_redis):
    shop = make_shop(servers={"redis": forgetful_redis})
    mysql = shop.proxy("mysql")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    shop.login([1])
    lose_commit_of(lambda: shop.admin.patch(f"/admin/sales/{sale.id}", {"payValue": 9900}), sale, mysql)
    assert sale.pause().code == "unconfirmed"
    shop.redis.save()
    mysql.restore()
    eventually(lambda: sale.resume().ok())

    forgetful_redis.restart()
    shop.serve("keeper")

    await_rebuild(sale)
    assert sale.certain_answer(1) == "won"


def test_one_that_only_redis_has_is_not_confirmed_nor_brought_back(make_shop, forgetful_redis):
    shop = make_shop(servers={"redis": forgetful_redis})
    mysql = shop.proxy("mysql")
    shop.serve()
    sale = shop.sale()
    sale.buy_when_available(1)
    mysql.cut(refuse=True)

    assert sale.pause().code == "unconfirmed"
    assert sale.buy(2).code == "paused"

    assert shop.redis.hexists(sale.key("sale"), "unsaved_pause")
    shop.redis.save()
    mysql.restore()
    eventually(lambda: sale.resume().ok())
    forgetful_redis.restart()
    sale.buy_when_available(2)


@pytest.mark.parametrize("resumed", [True, False], ids=["resumed since", "still wanted"])
def test_an_edit_before_the_rebuild_neither_brings_back_an_ended_pause_nor_ends_one(
    make_shop, forgetful_redis, resumed
):
    shop = make_shop(servers={"redis": forgetful_redis})
    mysql = shop.proxy("mysql")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    shop.login([1])
    mysql.cut(refuse=True)
    assert sale.pause().code == "unconfirmed"
    shop.redis.save()
    mysql.restore()
    if resumed:
        eventually(lambda: sale.resume().ok())
    forgetful_redis.restart()

    eventually(lambda: shop.admin.patch(f"/admin/sales/{sale.id}", {"payValue": 9900}).ok())
    shop.serve("keeper")

    assert sale.certain_answer(1) == ("won" if resumed else "paused")


@pytest.mark.slow
def test_one_that_outlasted_a_lost_resume_does_not_come_back_after_the_next(make_shop, forgetful_redis):
    shop = make_shop(servers={"redis": forgetful_redis})
    mysql = shop.proxy("mysql")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    shop.login([1])
    lose_commit_of(sale.pause, sale, mysql)
    assert sale.pause().code == "unconfirmed"
    shop.redis.save()
    mysql.restore()
    eventually(lambda: shop.admin.get(f"/admin/sales/{sale.id}").ok())
    lose_commit_of(sale.resume, sale, mysql)
    mysql.restore()
    shop.serve("keeper")
    eventually(lambda: shop.redis.hget(sale.key("sale"), "generation") == "2")
    eventually(lambda: sale.resume().ok())

    forgetful_redis.restart()

    await_rebuild(sale)
    assert sale.certain_answer(1) == "won"


def test_one_made_while_lost_keys_are_rebuilt_outlives_a_restart_of_redis(idle_shop):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    shop.login([1])
    sale.pause().ok()
    sale.resume().ok()
    shop.redis.delete(sale.key("sale"), sale.key("stock"))
    shop.redis.hset(sale.key("sale"), "rebuild_token", "of a keeper that died")
    mysql.cut(refuse=True)
    sale.pause().ok()

    shop.redis_server.restart()
    mysql.restore()
    shop.serve("keeper")

    await_rebuild(sale)
    assert sale.certain_answer(1) == "paused"


@pytest.mark.parametrize("with_mysql", [True, False], ids=["saved", "in Redis alone"])
def test_a_late_call_of_an_earlier_resume_does_not_end_it(idle_shop, with_mysql):
    shop = idle_shop
    mysql, redis = shop.proxy("mysql"), shop.proxy("redis")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    shop.login([1])
    redis.stall(at=b"resumed_at\r\n$13\r\n")  # The field, and a time as its value.
    assert (sale.resume().code, redis.delayed) == ("unconfirmed", 1)
    if not with_mysql:
        mysql.cut(refuse=True)
    sale.pause().ok()

    redis.restore()
    time.sleep(0.2)
    assert sale.certain_answer(1) == "paused"
    mysql.restore()
    shop.serve("keeper")

    await_saved_pause(sale)
    settled(sale)
    assert sale.certain_answer(1) == "paused"


def test_one_that_comes_back_with_old_keys_stays_ended(shop):
    sale = shop.sale()
    shop.login([1])
    sale.pause().ok()
    while_paused = shop.redis.hgetall(sale.key("sale"))
    sale.resume().ok()

    shop.redis.hset(sale.key("sale"), mapping=while_paused)

    sale.buy_when_available(1)
    assert actions(sale) == ["create", "pause", "resume"]


def test_a_resume_ends_one_that_was_made_while_the_sale_had_no_terms_in_redis(idle_shop):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    shop.redis.hdel(sale.key("sale"), "revision")
    mysql.cut(refuse=True)
    sale.pause().ok()
    mysql.restore()

    eventually(lambda: sale.resume().ok())
    shop.serve("keeper")

    settled(sale)
    assert sale.certain_answer(1) == "won"


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
def test_one_that_the_keeper_saved_outlives_a_gap_in_the_journal(idle_shop):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    shop.serve()
    sale = shop.sale()
    sale.buy_when_available(1).stored()
    dump = Dump(shop)
    mysql.cut(refuse=True)
    sale.pause().ok()
    mysql.restore()
    await_saved_pause(sale)
    overflow_the_journal(shop)

    dump.restore()
    await_hold(shop)
    shop.run("recover", "--accept-loss").ok()

    settled(sale)
    assert sale.certain_answer(2) == "paused"
