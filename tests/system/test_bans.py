"""A ban acts on every server and every kind of login, and outlives the loss of either store."""

from itertools import takewhile

import pytest

from harness import DebianRedis, eventually
from harness.acl import add_documented_user
from harness.backups import Dump
from harness.line import DrawSale, LineSale, line_events
from harness.losses import await_hold, await_journal, await_restored, overflow_the_journal
from harness.planting import settled
from harness.redis_groups import RedisCluster, ask
from harness.rules import ask_for
from harness.serving import serving_shop
from harness.support_desk import JWT_SECRET, Person, await_bans
from harness.traces import await_no_trace

pytestmark = pytest.mark.settings(shop={"jwt_secret": JWT_SECRET})

MOST_BANS = 200_000


@pytest.fixture(scope="module")
def pair(tmp_path_factory, mariadb, rabbitmq):
    """A shop with two gateways."""
    with serving_shop(tmp_path_factory, mariadb, rabbitmq, shop={"jwt_secret": JWT_SECRET}) as shop:
        shop.serve("gateway")
        yield shop


def await_gateways(shop):
    await_bans(shop.scalar("SELECT COUNT(*) FROM seckill_ban WHERE NOT lifted"), *shop.servers)


def final_code(client, sale):
    """The first answer to a purchase that is not `busy`."""

    def answered():
        reply = client.post(f"/voucher-order/seckill/{sale.id}")
        assert reply.code not in ("busy", "unconfirmed"), reply
        return reply.code or ("won" if reply.success else reply.status)

    return eventually(answered)


@pytest.mark.sanitized
@pytest.mark.parametrize("subject", [1010, "007", "a/b", "安妮", "ann+1@example.com"])
def test_a_ban_stops_every_kind_of_login_on_both_servers_until_it_is_lifted(pair, subject):
    person, race, line = Person(pair, subject), pair.sale(), LineSale(pair, 5)
    clients = [pair.buyer(person.login, server) for server in pair.servers]
    clients += [
        log_in(server) for log_in in (person.with_session, person.with_jwt) for server in pair.servers
    ]
    assert {client.get("/user/me").ok()["id"] for client in clients} == {person.id}
    race.stored_order(7)

    person.ban().ok()

    await_gateways(pair)
    for path in (race.id, line.id, f"{line.id}/entry"):
        assert {client.post(f"/voucher-order/seckill/{path}").code for client in clients} == {"not_eligible"}
    assert (race.redis_stock, settled(line)["stock"]) == (9, 5)

    assert [person.unban().ok() for _ in range(2)] == [{"lifted": True}, {"lifted": False}]
    await_gateways(pair)
    assert [final_code(client, race) for client in clients] == ["won"] + 5 * ["duplicate"]


def test_in_a_crowd_exactly_the_banned_are_refused(pair):
    buyers = range(2001, 2401)
    banned = set(buyers[::20])
    for buyer in banned:
        Person(pair, buyer).ban().ok()
    await_gateways(pair)

    crowd = pair.sale(400).crowd(buyers, connections=64).wait()

    assert crowd.wins.keys() == set(buyers) - banned
    assert {answer.buyer for answer in crowd.answers if answer.code == "not_eligible"} == banned


def test_a_lone_buyer_whose_session_the_script_reads_is_refused_too(pair):
    bot, sale = Person(pair, 3001), pair.sale()
    sale.stored_order(1)
    bot.ban().ok()
    await_gateways(pair)

    def refused_after_a_script_read_the_session():
        with pair.redis.monitor() as monitor:
            reply = sale.buy(bot.login)
            pair.redis.echo("the end")
            seen = list(takewhile(lambda each: each["command"] != "ECHO the end", monitor.listen()))
        in_scripts = [each["command"] for each in seen if each["client_type"] == "lua"]
        return reply.code == "not_eligible" and any(pair.token(bot.login) in each for each in in_scripts)

    eventually(refused_after_a_script_read_the_session)
    assert sale.redis_stock == 9


@pytest.mark.sanitized
def test_a_banned_buyer_leaves_every_line_and_keeps_their_orders(pair):
    bot, race, other = Person(pair), pair.sale(), pair.sale()
    line, paused, draw = (kind(pair, 0).join(bot.login, 2) for kind in (LineSale, LineSale, DrawSale))
    paused.pause().ok()
    to_pay, to_cancel = race.stored_order(bot.login), other.stored_order(bot.login)

    bot.ban().ok()

    assert [entry["state"] for entry in bot.record()["entries"]] == 3 * ["left"]
    line.restock(2).ok()
    line.comes_to([2], [])
    assert paused.waiting() == draw.waiting() == [2]
    await_gateways(pair)
    assert line.entry(bot.login).state == line.leave(bot.login).state == "left"
    assert pair.buyer(bot.login).get(f"/voucher-order/seckill/{race.id}").ok()["orderId"] == to_pay.id
    assert (to_pay.pay().state, to_cancel.cancel_as_buyer().state) == ("paid", "cancelled")


def test_the_commands_ban_and_unban_and_only_the_shop_sees_the_reason(pair):
    bot, sale = Person(pair), pair.sale()

    ban = pair.run("buyer", "ban", bot.subject, "--reason", "Resells", "--json").ok().json

    assert ban["reason"] == "Resells"
    assert bot.record()["ban"] == bot.ban().ok() == ban
    assert bot.ban(reason="倒卖").ok() == ban | {"reason": "倒卖"}
    assert bot.ban(reason="x" * 256).json["field"] == "reason"
    assert "倒卖" in pair.run("buyer", "show", bot.subject).ok().stdout
    await_gateways(pair)
    refusal = ask_for(sale, bot.login)
    assert (refusal.code, "倒卖" in refusal.text) == ("not_eligible", False)
    assert pair.run("buyer", "unban", bot.subject).ok().stdout == "The ban is lifted.\n"
    assert pair.run("buyer", "unban", bot.subject, "--json").ok().json == {"lifted": False}
    assert "ban" not in bot.record()
    assert "reason" not in bot.ban().ok()


def test_a_line_that_was_closed_at_the_ban_does_not_serve_the_banned_buyer(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    bot = Person(shop)
    line = LineSale(shop, 1).join(1, bot.login, 2)
    holder = line.order_of(1)
    eventually(lambda: 2 in [event["userId"] for event in line_events(shop)], what="the stored line")
    shop.redis.flushall()
    assert bot.ban().code == "unconfirmed"
    holder.cancel().ok()

    shop.serve("keeper")

    eventually(line.live_orders)
    assert list(line.live_orders()) == [2]
    line.comes_to([2], [])


def test_a_buyer_whom_a_gateway_lets_in_long_after_the_ban_is_taken_out_again(shop):
    bot, line = Person(shop, 5), LineSale(shop, 0)
    # The list keeps its edition, so no gateway hears of this ban.
    shop.sql("INSERT INTO seckill_ban (id, user_id, actor, create_time) VALUES (1, 5, 'test', '2020-01-01')")

    line.join(bot.login, 7)

    line.comes_to([], [7])
    eventually(lambda: shop.scalar("SELECT in_lines FROM seckill_ban") == 0)


@pytest.mark.sanitized
def test_a_ban_outlives_a_wiped_redis(shop):
    bot, sale = Person(shop, 5), shop.sale()
    bot.ban().ok()
    await_gateways(shop)

    shop.redis.flushall()

    bot.log_in()
    shop.serve("gateway")
    for server in shop.servers:
        assert final_code(bot.with_jwt(server), sale) == "not_eligible"
        assert final_code(shop.buyer(bot.login, server), sale) == "not_eligible"
    assert sale.buy_when_available(6)


def test_an_older_redis_neither_lifts_a_ban_nor_brings_one_back(make_shop, own, tmp_path):
    redis = own(DebianRedis(tmp_path / "redis")).start()
    shop = make_shop(servers={"redis": redis})
    shop.serve()
    bot, forgiven, sale = Person(shop, 5), Person(shop, 6), shop.sale()
    line = LineSale(shop, 0).join(bot.login, 7)
    forgiven.ban().ok()
    shop.redis.save()
    eventually(lambda: bot.ban().ok())
    forgiven.unban().ok()

    redis.restart()

    sale.buy_when_available(forgiven.login)
    assert ask_for(sale, bot.login).code == "not_eligible"
    line.comes_to([], [7])


@pytest.mark.slow
@pytest.mark.settings(redis={"journal_megabytes": 1})
@pytest.mark.parametrize(
    "has_gap", [False, pytest.param(True, marks=pytest.mark.long)], ids=["whole_journal", "gap"]
)
def test_an_older_dump_neither_lifts_a_ban_nor_brings_one_back(shop, has_gap):
    bot, forgiven, sale = Person(shop), Person(shop), shop.sale()
    line = LineSale(shop, 0).join(bot.login, 7)
    forgiven.ban().ok()
    settled(line)
    dump = Dump(shop)
    bot.ban().ok()
    forgiven.unban().ok()
    if has_gap:
        overflow_the_journal(shop)
    await_journal(shop)

    dump.restore()

    if has_gap:
        await_hold(shop)
        shop.run("recover", "--accept-loss").ok()
    else:
        await_restored(shop)
    assert ("ban" in bot.record(), "ban" in forgiven.record()) == (True, False)
    sale.buy_when_available(forgiven.login)
    assert ask_for(sale, bot.login).code == "not_eligible"
    line.comes_to([], [7])


def test_a_gateway_that_starts_without_mysql_takes_the_bans_from_redis_or_sells_nothing(idle_shop):
    shop = idle_shop
    mysql = shop.proxy("mysql")
    first = shop.serve()
    bot, sale = Person(shop, 5), shop.sale()
    bot.ban().ok()
    sale.stored_order(1)
    first.stop()
    mysql.cut(refuse=True)

    second = shop.serve("gateway")
    assert final_code(shop.buyer(bot.login), sale) == final_code(bot.with_jwt(), sale) == "not_eligible"
    assert ask_for(sale, 2).success
    assert Person(shop).ban().code == "busy"

    second.stop()
    shop.redis.delete(*shop.redis.keys("seckill:{bans}:*"))
    shop.serve("gateway")
    assert {sale.buy(buyer).code for buyer in (bot.login, 3)} == {"busy"}

    mysql.restore()
    assert ask_for(sale, bot.login).code == "not_eligible"
    assert ask_for(sale, 3).success


@pytest.mark.long
def test_the_last_ban_that_fits_is_made_and_the_next_is_refused(shop):
    numbers = " UNION ALL ".join(f"SELECT {number} AS n" for number in range(500))
    shop.sql(
        "INSERT INTO seckill_ban (id, user_id, actor, create_time) SELECT n, n, 'test', NOW(3)"
        f" FROM (SELECT high.n * 500 + low.n + 1 AS n FROM ({numbers}) high, ({numbers}) low) numbers"
        " WHERE n < %s ORDER BY n",
        MOST_BANS,
    )
    shop.sql("UPDATE seckill_ban_list SET edition = edition + 1")
    last, one_more, sale = Person(shop), Person(shop), shop.sale()

    eventually(lambda: last.ban().ok())
    refusal = one_more.ban()

    assert (refusal.status, refusal.code) == (409, "too_many_bans")
    assert last.ban(reason="Again").success
    await_bans(MOST_BANS, shop.server)
    assert {ask_for(sale, buyer).code for buyer in (1, MOST_BANS - 1, last.login)} == {"not_eligible"}
    assert ask_for(sale, one_more.login).success
    Person(shop, 1).unban().ok()
    one_more.ban().ok()


@pytest.mark.slow
def test_on_a_cluster_the_user_of_the_manual_can_ban_and_erase(make_shop, own, tmp_path):
    cluster = own(RedisCluster(tmp_path / "cluster")).start()
    shop = make_shop(servers={"redis": cluster}, redis={"url": add_documented_user(cluster)})
    shop.serve()
    bot, race = Person(shop, 731_942_685), shop.sale()
    line = LineSale(shop, 0, campaign="tour").join(bot.login, 2)
    race.stored_order(bot.login).cancel().ok()
    clients = [shop.buyer(bot.login), bot.with_jwt(), *(bot.with_session() for _ in range(9))]

    eventually(lambda: bot.ban().ok())

    await_gateways(shop)
    assert {final_code(client, race) for client in clients} == {"not_eligible"}
    assert (ask_for(race, 2).success, line.waiting()) == (True, [2])
    bot.unban().ok()
    bot.erase().ok()
    await_no_trace(shop, bot)
    assert not [refusal for node in cluster.masters for refusal in ask(node, "ACL", "LOG")]
