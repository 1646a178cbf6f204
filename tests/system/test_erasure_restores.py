"""An erased buyer does not come back with an older dump, an older Redis or a late message."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import DebianRedis, eventually
from harness.backups import Dump
from harness.line import LineSale
from harness.losses import await_hold, await_journal, await_restored, overflow_the_journal
from harness.planting import figures, settled
from harness.support_desk import Person, end
from harness.traces import Past, await_no_trace, traces
from harness.trial import NO_RESCUE

pytestmark = pytest.mark.slow


@pytest.fixture
def redis(own, tmp_path):
    """A restart takes it back to the test's last snapshot."""
    return own(DebianRedis(tmp_path / "redis", "--save", "")).start()


def named_and_numbered(shop):
    return [Person(shop, "安妮+1@example.com"), Person(shop, 731_942_685)]


def erase_through(server, person):
    """Asks until the erasure is confirmed, or the server is gone."""
    eventually(lambda: server.admin.request("DELETE", person.path).success)


def owners(shop):
    return {
        order["orderId"]: (order["userId"], order["state"]) for order in shop.admin.get("/admin/orders").ok()
    }


def erase(people):
    for person in people:
        person.erase().ok()
    await_journal(people[0].shop)


@pytest.mark.sanitized
def test_an_older_dump_is_erased_again_from_the_journal(shop):
    people = named_and_numbered(shop)
    past = Past(shop, people)
    dump = Dump(shop)
    past.finish()
    erase(people)
    books = shop.takings().ok(), owners(shop)
    assert all(str(person.id).encode() in dump.text for person in people)

    dump.restore()

    await_restored(shop)
    past.await_balance()
    await_no_trace(shop, *people)
    assert (shop.takings().ok(), owners(shop)) == books
    past.assert_draws_verify()


@pytest.mark.settings(redis={"journal_megabytes": 1})
@pytest.mark.parametrize("orders_in_dump", ["open", pytest.param("finished", marks=pytest.mark.long)])
def test_an_older_dump_is_erased_again_although_the_journal_has_dropped_the_erasure(shop, orders_in_dump):
    people = named_and_numbered(shop)
    past = Past(shop, people)
    dumps = {"open": Dump(shop)}
    past.finish()
    dumps["finished"] = Dump(shop)
    erase(people)
    overflow_the_journal(shop)

    dumps[orders_in_dump].restore()

    await_hold(shop)
    await_no_trace(shop, *people)
    assert shop.admin.request("DELETE", Person(shop).path).status == 503
    shop.run("recover", "--accept-loss").ok()
    past.await_balance()
    await_no_trace(shop, *people)
    past.assert_draws_verify()


def test_the_list_of_the_erased_outlives_a_wiped_redis_and_then_an_older_dump(shop):
    people, sale = named_and_numbered(shop), shop.sale()
    for person in people:
        sale.stored_order(person.login).cancel().ok()
    dump = Dump(shop)
    erase(people)
    shop.redis.flushall()
    eventually(lambda: shop.redis.hlen("seckill:{journal}:erased") > len(people))
    await_journal(shop)
    await_no_trace(shop, *people)

    dump.restore()

    await_no_trace(shop, *people)


def test_an_older_copy_of_redis_is_erased_again(make_shop, redis):
    shop = make_shop(servers={"redis": redis})
    shop.serve()
    people = named_and_numbered(shop)
    past = Past(shop, people).finish()
    eventually(lambda: people[0].ban().ok())
    shop.redis.save()
    people[0].unban().ok()
    erase(people)
    shop.server.stop()

    redis.restart()

    assert len(traces(shop, *people)) == 2
    shop.serve()
    await_no_trace(shop, *people)
    past.await_balance()


@pytest.mark.long
@pytest.mark.settings(keeper={"retain": "1s"})
def test_an_older_copy_of_redis_loses_the_sales_that_were_retired_since(make_shop, redis):
    shop = make_shop(servers={"redis": redis})
    shop.serve()
    ann, sales = Person(shop), [shop.sale(), shop.sale(campaign="tour")]
    for sale in sales:
        sale.paid_order(ann.login).redeem().ok()
    shop.redis.save()
    end(*sales)
    eventually(lambda: all(figures(sale).get("retired") for sale in sales))
    erase([ann])
    shop.server.stop()

    redis.restart()

    assert sales[0].key("ids") in traces(shop, ann)[ann.subject]
    shop.serve()
    await_no_trace(shop, ann)


def test_the_keeper_finishes_an_erasure_whose_server_died_after_the_commit(shop):
    redis = shop.proxy("redis")
    desk = shop.serve("gateway")
    ann, line = Person(shop), LineSale(shop, 1, campaign="tour")
    line.join(ann.login).order_of(ann.login).cancel().ok()
    redis.stall(at=b"seckill:{journal}:erased")

    with ThreadPoolExecutor() as pool:
        pool.submit(erase_through, desk, ann)
        eventually(lambda: shop.scalar("SELECT COUNT(*) FROM seckill_erased"))
        desk.kill()

    await_no_trace(shop, ann)
    assert settled(line)["stock"] == 1


@pytest.mark.settings(keeper=NO_RESCUE)
def test_messages_that_are_delivered_again_do_not_bring_them_back(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,keeper")
    people, race, line = named_and_numbered(shop), shop.sale(), LineSale(shop, 1)
    orders = [race.buy_when_available(person.login) for person in people]
    line.join(*(person.login for person in people))
    eventually(lambda: shop.redis.xlen(race.key("outbox")) == shop.redis.xlen(line.key("outbox")) == 0)
    with shop.channel() as channel:
        messages = list(iter(lambda: channel.basic_get(shop.queue), (None, None, None)))
    assert all(any(str(person.id).encode() in body for _, _, body in messages) for person in people)
    shop.serve("writer")
    line.leave(people[1].login).ok()
    for order in [*orders, line.order_of(people[0].login)]:
        order.stored().cancel().ok()
    erase(people)

    with shop.channel() as channel:
        for _, properties, body in messages:
            channel.basic_publish("", shop.queue, body, properties)

    race.stored_order(1)  # Its message comes after them.
    assert traces(shop, *people) == {}
    assert {order.get().state for order in orders} == {"cancelled"}
    assert (settled(race)["stock"], settled(line)["stock"]) == (9, 1)
    assert shop.admin.get("/admin/orders?state=rejected").ok() == []
