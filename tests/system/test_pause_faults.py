"""A pause reaches Redis first. Whatever fails before MySQL has it, only a resume ends it, and for good."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import DebianRedis, eventually
from harness.backups import Dump
from harness.losses import IN_EACH_COMMIT, await_hold, overflow_the_journal
from harness.planting import WITHOUT_KEEPER, settled


def answer_to(sale, buyer):
    """The first that is certain."""
    (reply,) = eventually(lambda: (reply := sale.buy(buyer)).code not in ("busy", "unconfirmed") and [reply])
    return reply.code or "won"


def actions(sale):
    listed = sale.shop.admin.get(f"/admin/actions?voucherId={sale.id}").ok()
    return sorted(action["action"] for action in listed)


def redis_history(shop):
    return shop.redis.info("replication")["master_replid"]


def await_saved_pause(sale):
    eventually(lambda: not sale.shop.redis.hexists(sale.key("sale"), "unsaved_pause"))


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
    assert answer_to(sale, 1) == "paused"


@pytest.mark.parametrize("keeper_first", [True, False], ids=["saved by the keeper", "never saved"])
def test_one_whose_commit_was_lost_does_not_come_back_after_its_resume(
    make_shop, own, tmp_path, keeper_first
):
    redis = own(DebianRedis(tmp_path / "redis")).start()
    shop = make_shop(servers={"redis": redis})
    mysql = shop.proxy("mysql")
    shop.serve(WITHOUT_KEEPER)
    sale = shop.sale()
    shop.login([1])
    revision = shop.redis.hget(sale.key("sale"), "revision")
    mysql.stall(at=IN_EACH_COMMIT)
    with ThreadPoolExecutor() as pool:
        pausing = pool.submit(sale.pause)
        eventually(lambda: shop.redis.hget(sale.key("sale"), "revision") != revision)
        mysql.cut(refuse=True)
        assert pausing.result().code == "unconfirmed"
    shop.redis.save()
    mysql.restore()
    if keeper_first:
        shop.serve("keeper")
        await_saved_pause(sale)
    eventually(lambda: sale.resume().ok())

    redis.restart()
    if not keeper_first:
        shop.serve("keeper")

    eventually(lambda: shop.redis.hget(sale.key("sale"), "history") == redis_history(shop))
    assert answer_to(sale, 1) == "won"
    assert actions(sale) == ["create", *(["pause", "resume"] if keeper_first else [])]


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
    assert answer_to(sale, 1) == "won"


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
    assert answer_to(sale, 2) == "paused"
