"""A campaign's terms outlive losses in Redis and MySQL, and MySQL holds them when Redis is wrong."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.acl import add_documented_user
from harness.backups import Dump
from harness.campaigns import Campaign, await_refusal, generation, refusal, retire
from harness.losses import await_restored
from harness.planting import WITHOUT_KEEPER, message, order_id, settled
from harness.redis_groups import RedisCluster, ask
from harness.rules import ask_for, win
from harness.serving import serving_shop


class Concert(Campaign):
    """Eight places, four a buyer. Buyer 1 holds two full tickets and a reduced one, and buyer 2 two reduced
    ones, having given a third back. Buyer 3 has let an order go."""

    def __init__(self, shop, **of_full_tickets):
        super().__init__(shop, capacity=8, maxUnits=4)
        self.full = self.sale(mayRebuy=False, **of_full_tickets)
        self.reduced, self.child = self.sale(), self.sale(waitList=True)
        self.full.stored_order(3).cancel().ok()
        self.first_order = self.full.paid_order(1, 2)
        win(self.reduced, 1)
        self.reduced.paid_order(2, 3).refund_part(1).ok()
        self.comes_to({1: 3, 2: 2})

    def keeps_its_terms(self):
        """Fills the hall, and hands a freed place to the line of another sale."""
        self.shop.login(range(1, 7))
        assert refusal(self.child, 1, 2) == ("campaign_limit", 1)
        assert refusal(self.child, 2, 3) == ("campaign_limit", 2)
        assert refusal(self.child, 3) == "forfeited"
        await_refusal(self.child, 4, 4, ("not_enough", 3))
        self.wait_for_stock(3)
        win(self.child, 4, 3)
        assert refusal(self.reduced, 5) == "sold_out"
        self.child.join(5)
        self.first_order.refund_part(1).ok()
        self.comes_to({1: 2, 2: 2, 4: 3, 5: 1})


def kinds(sale):
    return {(kind, buyer) for kind, buyer, _ in sale.audit().differences}


def reasons(shop, order):
    return [
        row["reason"] for row in shop.sql("SELECT reason FROM seckill_rejected_order WHERE id = %s", order)
    ]


class TestWithAKeeper:
    @pytest.fixture(scope="class")
    @classmethod
    def shop(cls, tmp_path_factory, mariadb, rabbitmq):
        with serving_shop(tmp_path_factory, mariadb, rabbitmq, keeper={"retain": "1h"}) as shop:
            yield shop

    @pytest.mark.parametrize("lost", ["campaign", "sale", "stock", "claims"])
    def test_the_terms_hold_when_one_key_is_lost(self, shop, lost):
        concert = Concert(shop)
        before = generation(concert.reduced)
        key = concert.record if lost == "campaign" else concert.key(concert.reduced, lost)
        assert shop.redis.delete(key) == 1
        eventually(lambda: concert.reduced.buy(1) and generation(concert.reduced) > before, what="a rebuild")
        concert.keeps_its_terms()

    def test_a_repair_of_one_sale_leaves_the_others_open(self, shop):
        concert = Concert(shop)
        before = [generation(sale) for sale in concert.sales]

        assert shop.run("sale", "repair", concert.full.id, "--json").ok().json["balanced"]

        rebuilt = [generation(sale) > was for sale, was in zip(concert.sales, before, strict=True)]
        assert rebuilt == [True, False, False]
        concert.keeps_its_terms()

    def test_a_retired_sale_still_counts(self, shop):
        concert = Concert(shop, begins_in=-10_000)
        retire(concert.full)
        assert refusal(concert.child, 4, 4) == ("not_enough", 3)
        assert concert.set(capacity=4).code == concert.set(maxUnits=2).code == "below_sold"

        assert shop.redis.delete(concert.record) == 1

        concert.keeps_its_terms()

    def test_mysql_rejects_a_win_past_the_limit(self, shop):
        concert = Concert(shop)
        assert shop.redis.hdel(concert.record, 1) == 1

        mistaken = win(concert.child, 1, 2).wait_for("rejected")

        assert reasons(shop, mistaken.id) == ["campaign_limit"]
        concert.comes_to({1: 3, 2: 2})

    @pytest.mark.parametrize(("buyers", "reason"), [([1], "campaign_limit"), ([7, 8], "sold_out")])
    def test_mysql_rejects_what_a_message_claims_past_the_terms(self, shop, buyers, reason):
        hall = Campaign(shop, capacity=5, maxUnits=4)
        hall.sale().stored_order(1, 4)
        sale = hall.sale()
        orders = {buyer: order_id(sale.id * 10 + buyer) for buyer in buyers}

        shop.publish(message(sale, generation(sale), orders))

        assert eventually(lambda: reasons(shop, orders[buyers[-1]])) == [reason]
        assert hall.units_by_buyer() == {1: 4} | dict.fromkeys(buyers[:-1], 1)

    def test_changing_the_terms_in_a_rush_oversells_nothing_and_takes_no_win_back(self, shop):
        hall = Campaign(shop, capacity=100_000, maxUnits=4)
        sales = [hall.sale(100_000) for _ in range(3)]
        buyers, told, is_over = itertools.count(1000), {}, threading.Event()

        def keep_buying(sale):
            while not is_over.wait(0.005):
                if (order := ask_for(sale, next(buyers), 2)).success:
                    told[order.buyer] = 2

        with ThreadPoolExecutor(3) as pool:
            running = [pool.submit(keep_buying, sale) for sale in sales]
            try:
                eventually(lambda: len(told) >= 10)
                sales[0].repair().ok()
                hall.set(maxUnits=3).ok()
                capacity = eventually(lambda: hall.set(capacity=2 * len(told) + 300).ok())["capacity"]
                eventually(lambda: 2 * len(told) >= capacity, what="a full hall")
            finally:
                is_over.set()
            for buying in running:
                buying.result()

        hall.comes_to(told)
        assert (2 * len(told), [settled(sale)["rejected"] for sale in sales]) == (capacity, [0, 0, 0])


class TestWithoutAKeeper:
    @pytest.fixture(scope="class")
    @classmethod
    def shop(cls, tmp_path_factory, mariadb, rabbitmq):
        with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
            shop.server.stop()
            shop.serve(WITHOUT_KEEPER)
            yield shop

    def test_mysql_rejects_a_win_past_the_capacity(self, shop):
        concert = Concert(shop)
        shop.redis.hset(concert.key(concert.child, "sale"), "capacity", 100)
        assert ("settings", None) in kinds(concert.child)

        mistaken = win(concert.child, 4, 4).wait_for("rejected")

        assert (reasons(shop, mistaken.id), concert.units_by_buyer()) == (["sold_out"], {1: 3, 2: 2})

    @pytest.mark.parametrize("fields", [["taken"], ["taken:{}"], ["taken", "taken:{}"]], ids=str)
    def test_a_wrong_count_of_places_is_named_and_mended(self, shop, fields):
        concert = Concert(shop)
        for field in fields:
            shop.redis.hincrby(concert.record, field.format(concert.full.id), -1)
        assert ("campaign_count", None) in kinds(concert.full)

        assert concert.full.repair().ok()["balanced"]

        assert refusal(concert.child, 4, 4) == ("not_enough", 3)
        concert.comes_to({1: 3, 2: 2})

    def test_a_wrong_record_of_a_buyers_units_is_named_and_mended(self, shop):
        concert = Concert(shop)
        order = concert.first_order.id
        record = shop.redis.hget(concert.record, 1)
        shop.redis.hset(concert.record, 1, record.replace(f"{order} 2", f"{order} 1"))
        assert (kinds(concert.full), kinds(concert.reduced)) == ({("campaign_holder", 1)}, set())

        assert concert.full.repair().ok()["balanced"]

        assert refusal(concert.child, 1, 2) == ("campaign_limit", 1)

    @pytest.mark.parametrize(
        ("change", "difference"),
        [("capacity = 4", ("over_capacity", None)), ("max_units = 2", ("over_campaign_limit", 1))],
    )
    def test_orders_past_the_terms_are_named_and_left_to_a_person(self, shop, change, difference):
        concert = Concert(shop)
        shop.sql(f"UPDATE seckill_campaign SET {change} WHERE campaign = %s", concert.name)

        shop.run("sale", "repair", concert.full.id)

        assert kinds(concert.full) == {difference}
        concert.set(capacity=8, maxUnits=4).ok()
        concert.comes_to({1: 3, 2: 2})


def test_wins_that_are_still_queued_count_against_lower_terms(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    hall = Campaign(shop, capacity=10, maxUnits=6)
    full, reduced = hall.sale(), hall.sale()
    win(full, 1, 3)
    win(reduced, 1, 2)
    assert not hall.units_by_buyer()
    assert hall.set(capacity=4).code == "below_sold"
    win(reduced, 2, 2)
    assert 2 not in hall.units_by_buyer()

    hall.set(capacity=7).ok()

    assert refusal(full, 3) == "sold_out"
    shop.serve("writer,keeper")
    hall.comes_to({1: 5, 2: 2})
    eventually(lambda: shop.queue_depth() == 0)
    assert [settled(sale)["rejected"] for sale in hall.sales] == [0, 0]


@pytest.mark.slow
@pytest.mark.sanitized
def test_the_terms_hold_after_redis_is_wiped(shop):
    concert = Concert(shop)
    shop.redis.flushall()
    concert.keeps_its_terms()


@pytest.mark.slow
@pytest.mark.parametrize("dumped", ["before the campaign", "with other terms"])
def test_a_restore_of_mysql_brings_back_the_latest_terms(shop, dumped):
    dump = Dump(shop)
    concert = Concert(shop)
    if dumped == "with other terms":
        concert.set(capacity=5, maxUnits=3).ok()
        dump = Dump(shop)
        concert.set(capacity=8, maxUnits=4).ok()

    dump.restore()

    await_restored(shop)
    assert eventually(concert.terms) == (8, 4)
    concert.keeps_its_terms()


@pytest.mark.slow
def test_the_terms_hold_on_a_cluster_that_loses_the_campaigns_node(make_shop, tmp_path, own):
    cluster = own(RedisCluster(tmp_path / "cluster")).start()
    shop = make_shop(servers={"redis": cluster}, redis={"url": add_documented_user(cluster)})
    shop.serve()
    Concert(shop).keeps_its_terms()
    concert = Concert(shop)
    concert.pause().ok()
    concert.set(capacity=6).ok()
    concert.set(capacity=8).ok()
    concert.resume().ok()

    ask(cluster.owner(concert.record), "FLUSHALL")

    concert.keeps_its_terms()
    concert.call_off().ok()
    refused = [command for node in cluster.masters for command in ask(node, "ACL", "LOG")]
    assert not refused, str(refused)
