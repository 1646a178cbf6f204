"""Yes means yes on Redis as Debian installs it, with settings that name only the servers and the token."""

import pytest

from harness import DebianRedis, eventually
from harness.line import LineSale, in_seconds
from harness.redis_groups import SentinelGroup, ask, replication
from harness.trial import NEW_HISTORY, rebuild_reasons


@pytest.fixture
def redis(own, tmp_path):
    return own(DebianRedis(tmp_path / "redis")).start()


@pytest.fixture
def idle_shop(make_shop, redis):
    return make_shop(servers={"redis": redis})


@pytest.mark.sanitized
def test_a_crash_in_mid_sale_leaves_no_winner_without_an_order(shop, redis):
    sale = shop.sale(stock=1024)
    shop.login(range(1, 1301))
    shop.redis.save()
    crowd = sale.crowd(range(1, 1301), connections=64)
    crowd.wait_for("won", 200)

    redis.kill()
    told, stored = crowd.wins, sale.live_orders()
    assert told.items() <= stored.items()
    assert len(told) < 1024
    redis.start()

    assert len(crowd.wait().wins) == 1024
    assert sale.live_orders() == crowd.wins
    eventually(lambda: sale.audit().balanced)
    assert rebuild_reasons(shop) >= {NEW_HISTORY}


def test_after_a_crash_at_rest_no_sale_sells_as_it_once_was(idle_shop, redis):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    sold_out, paused, repriced, swapped, *_ = [shop.sale(stock=50) for _ in range(100)]
    shop.login(range(1, 61))
    token = shop.admin.post("/admin/sessions", {"id": 99}).ok()
    given_up = swapped.buy_when_available(1)
    shop.redis.save()
    assert len(sold_out.crowd(range(1, 51)).wait().wins) == 50
    paused.pause().ok()
    shop.admin.patch(f"/admin/sales/{repriced.id}", {"payValue": 123}).ok()
    given_up.cancel().ok()
    in_its_place = swapped.buy_when_available(2)
    shop.admin.request("DELETE", "/admin/sessions", {"token": token}).ok()

    redis.restart()

    assert (sold_out.redis_stock, swapped.redis_stock) == (50, swapped.mysql_stock)
    assert shop.redis.hget(swapped.key("ids"), 1) == given_up.id
    eventually(lambda: shop.buyer(51).get("/user/me").success)
    assert {sale.buy(51).code for sale in (sold_out, paused, repriced, swapped)} == {"busy"}
    assert shop.http.get("/user/me", headers={"authorization": token}).status == 401
    assert not swapped.audit().balanced

    shop.serve("keeper")

    def final_answer(sale, buyer):
        return eventually(lambda: (reply := sale.buy(buyer)).code not in ("busy", "unconfirmed") and [reply])[
            0
        ]

    assert final_answer(sold_out, 51).code == "sold_out"
    assert final_answer(paused, 51).code == "paused"
    assert final_answer(repriced, 51).get().data["payValue"] == 123
    assert final_answer(swapped, 2).id == in_its_place.id
    assert final_answer(swapped, 1).id != given_up.id
    eventually(lambda: shop.run("audit").status == 0)


def test_an_ended_login_buys_nothing_in_a_sale_that_reopened_before_its_gateway_looked(shop, redis):
    """The admit script reads a lone buyer's session itself."""
    sale = shop.sale(stock=5)
    sale.buy_when_available(1)
    token = shop.admin.post("/admin/sessions", {"id": 99}).ok()
    shop.redis.save()
    shop.admin.request("DELETE", "/admin/sessions", {"token": token}).ok()
    shop.sql("RENAME TABLE seckill_ended_login TO out_of_reach")

    redis.restart()
    eventually(lambda: "event=rebuild_finished" in shop.server.log)

    def buy():
        return shop.http.post(f"/voucher-order/seckill/{sale.id}", headers={"authorization": token})

    eventually(lambda: shop.http.get("/readyz").status == 200)
    assert shop.redis.exists(f"login:token:{token}")
    assert buy().code == "busy"
    shop.sql("RENAME TABLE out_of_reach TO seckill_ended_login")
    eventually(lambda: buy().status == 401)
    assert list(sale.live_orders()) == [1]


def test_newcomers_stay_behind_the_entries_that_an_older_copy_lacks(shop, redis):
    sale = LineSale(shop, 1)
    shop.login(range(1, 72))
    sale.buy_when_available(71)
    shop.redis.save()
    sale.join(*range(1, 51))

    redis.restart()
    sale.entering_crowd(range(51, 71)).wait()

    places = {buyer: sale.entry(buyer).data["place"] for buyer in range(1, 71)}
    assert [places[buyer] for buyer in range(1, 51)] == list(range(1, 51))
    assert sorted(places.values()) == list(range(1, 71))


@pytest.mark.slow
def test_nobody_hears_of_a_win_or_an_entry_before_it_is_stored_and_losers_do_not_wait(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay,keeper")
    sale = LineSale(shop, 1)
    shop.login(range(1, 4))
    winner = sale.crowd([1])
    order_id = eventually(lambda: shop.redis.hget(sale.key("ids"), 1))
    entrant = sale.entering_crowd([2])
    eventually(lambda: shop.redis.hexists(sale.key("entries"), 2))

    assert sale.buy(3).code == "sold_out"
    assert shop.buyer(1).get("/voucher-order/of/me").ok() == []
    assert order_id not in shop.buyer(1).get(f"/voucher-order/seckill/{sale.id}").text
    assert sale.entry(2).code == "busy"
    assert shop.admin.get(f"/admin/sales/{sale.id}/line").ok() == []
    assert winner.wait_for("unconfirmed")
    assert set(winner.codes) | set(entrant.codes) <= {"unconfirmed", "busy"}

    shop.serve("writer")

    assert winner.wait().wins == sale.live_orders() == {1: order_id}
    assert entrant.wait().codes["won"] == 1
    assert sale.entry(2).state == "waiting"


def test_what_nobody_was_told_cannot_displace_what_somebody_was(idle_shop, redis):
    shop = idle_shop
    shop.serve("gateway,relay,keeper")
    sale = LineSale(shop, 1)
    shop.login(range(1, 5))
    shop.redis.save()
    untold = [sale.crowd([1], retry={"busy"})]
    eventually(lambda: sale.redis_stock == 0)
    untold.append(sale.entering_crowd([2], retry={"busy"}))
    eventually(lambda: shop.queue_depth() == 2)

    with shop.channel() as channel:  # A slow writer holds both, so the queue looks empty.
        assert all(channel.basic_get(shop.queue)[0] for _ in range(2))
        redis.restart()
        shop.redis.config_set("appendonly", "yes", "appendfsync", "always")
        eventually(lambda: shop.admin.get("/admin/status").data.get("winsTold", {}).get("when") == "at_once")
        told = sale.buy_when_available(3)
    writer = shop.serve("writer")

    told.stored()
    assert [crowd.wait().answers[-1].code for crowd in untold] == ["unconfirmed", "unconfirmed"]
    eventually(lambda: writer.metrics()["seckill_untold_wins_dropped_total"] == 1)
    assert shop.scalar("SELECT COUNT(*) FROM seckill_rejected_order") == 0
    assert shop.scalar("SELECT COUNT(*) FROM seckill_line") == 0
    assert sale.audit().balanced


def test_the_shop_neither_sees_nor_builds_on_an_old_copy(idle_shop, redis):
    shop = idle_shop
    shop.serve("gateway,relay,writer")
    line, shoe = LineSale(shop, 0), shop.sale(campaign="shoe")
    shop.login(range(1, 4))
    shop.redis.save()
    line.join(2, 3)
    held = shoe.buy_when_available(1)

    redis.restart()

    listed = eventually(lambda: [shop.admin.get(f"/admin/sales/{line.id}/line").ok()])[0]
    assert [entry["userId"] for entry in listed] == [2, 3]
    slip = {"beginTime": in_seconds(-7200), "endTime": in_seconds(-3600)}
    assert "has long passed" in shop.admin.patch(f"/admin/sales/{line.id}", slip).text
    other_size = shop.sale(campaign="shoe")
    eventually(lambda: shop.http.get("/readyz").status == 200 and shop.buyer(1).get("/user/me").success)
    assert other_size.buy(1).code == "busy"
    shop.serve("keeper")
    assert eventually(lambda: other_size.buy(1).json.get("orderId")) == held.id


@pytest.mark.parametrize("durable", [False, True], ids=["debian", "durable"])
def test_a_planned_sentinel_failover_loses_no_win(make_shop, own, tmp_path, durable):
    group = own(SentinelGroup(tmp_path, durable=durable)).start()
    shop = make_shop(servers={"redis": group})
    shop.serve()
    sale = shop.sale(stock=3000)
    crowd = sale.crowd(range(1, 3001), rate=200)
    crowd.wait_for("won", 20)

    group.switch_over()

    assert replication(group.second)["role"] == "master"
    eventually(lambda: NEW_HISTORY in rebuild_reasons(shop))
    crowd.wait_for("won", len(crowd.wins) + 20)
    crowd.settle()
    eventually(lambda: crowd.wins == sale.live_orders() and sale.audit().balanced)


@pytest.mark.slow
def test_a_master_that_was_replaced_and_does_not_know_it_stops_selling(make_shop, own, tmp_path):
    group = own(SentinelGroup(tmp_path)).start()
    shop = make_shop(servers={"redis": group})
    informed = shop.serve()
    stranded = shop.serve(redis={"url": group.first.url})
    sale = shop.sale(stock=3)
    shop.login(range(1, 5))
    wins = {1: sale.buy_when_available(1, via=stranded).id}
    eventually(lambda: ask(group.second, "HGET", sale.key("ids"), 1))

    group.network.black_hole()
    wins[2] = sale.buy_when_available(2, via=stranded).id
    group.await_failover()
    wins[3] = sale.buy_when_available(3, via=informed).id

    stranded.wait_for_log("event=redis_replaced")
    eventually(lambda: sale.buy(4, via=stranded).code == "busy")
    assert sale.buy(4, via=informed).code == "sold_out"
    assert sale.live_orders() == wins
    assert stranded.metrics()["seckill_rebuilds_total"] == 0
