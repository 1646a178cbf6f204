"""A sale's rules outlive the loss of keys and of messages, and MySQL holds them by itself."""

import contextlib

import pymysql
import pytest

from harness import eventually
from harness.acl import add_documented_user
from harness.planting import WITHOUT_KEEPER, make_due, order_id, settled
from harness.redis_groups import RedisCluster, ask
from harness.rules import ask_for, campaign_tag, edit, join_groups, live_claims, new_campaign, win
from harness.serving import serving_shop
from harness.trial import await_log

MEMBERS, OUTSIDER = range(1, 7), 9
KEYS = ["sale", "stock", "order", "ids", "claims", "forfeited", "campaign"]


class Launch:
    """Two sales of one campaign, with every rule. In the first, buyer 1 holds 3 of the 10 units at the old
    price and buyer 2 one at the new price, and buyer 3 has let an order go. Buyer 4 holds the second."""

    def __init__(self, shop):
        self.shop = shop
        rules = {"maxQuantity": 4, "campaign": new_campaign(), "requiredGroup": "gold", "mayRebuy": False}
        self.first, self.second = (shop.sale(10, pay_within=3600, sku=sku, **rules) for sku in "AB")
        self.tag = campaign_tag(self.first)
        self.log_in()
        self.orders = {1: win(self.first, 1, 3), 4: win(self.second, 4, 2)}
        win(self.first, 3, 2).stored().cancel().ok()
        edit(self.first, payValue=9900).ok()
        self.orders[2] = win(self.first, 2)
        assert [settled(sale)["stock"] for sale in (self.first, self.second)] == [6, 8]

    def log_in(self):
        self.shop.login([*MEMBERS, OUTSIDER])
        for buyer in MEMBERS:
            join_groups(self.shop, buyer, "gold")

    def key(self, what):
        return f"seckill:{what}:{self.tag}" + ("" if what == "campaign" else f":{self.first.id}")

    def still_refuses(self):
        first, second = self.first, self.second
        for sale, buyer, code in [
            (second, 1, "campaign_limit"),
            (first, 4, "campaign_limit"),
            (first, 1, "duplicate"),
            (second, 4, "duplicate"),
        ]:
            reply = ask_for(sale, buyer)
            assert reply.code == code, (buyer, reply)
            assert reply.id == self.orders[buyer].id
        assert ask_for(first, 3).code == ask_for(second, 3).code == "forfeited"
        assert ask_for(first, OUTSIDER).code == "not_eligible"
        assert ask_for(first, 5, 5).code == "over_limit"

    def goes_on_selling(self):
        first, orders = self.first, self.orders
        assert settled(first)["stock"] == 6
        newest = win(first, 5, 4).stored()
        assert ask_for(first, 6, 3).json["stock"] == 2
        wanted = {1: (orders[1].id, 3, 24000), 2: (orders[2].id, 1, 9900), 5: (newest.id, 4, 39600)}
        assert live_claims(first) == wanted

        make_due(orders[1])
        orders[1].wait_for("expired")
        assert settled(first)["stock"] == 5
        assert ask_for(first, 1).code == ask_for(self.second, 1).code == "forfeited"
        win(self.second, 6).stored()
        assert [settled(sale)["rejected"] for sale in (first, self.second)] == [0, 0]


def generation(sale):
    return sale.shop.scalar("SELECT generation FROM seckill_sale WHERE voucher_id = %s", sale.id)


class TestWithAKeeper:
    @pytest.fixture(scope="class")
    @classmethod
    def shop(cls, tmp_path_factory, mariadb, rabbitmq):
        with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
            yield shop

    @pytest.mark.parametrize("lost", KEYS)
    def test_the_rules_hold_when_one_key_is_lost(self, shop, lost):
        launch = Launch(shop)
        assert shop.redis.delete(launch.key(lost)) == 1
        launch.still_refuses()
        eventually(lambda: generation(launch.first) > 1, what="a rebuild")
        launch.still_refuses()
        launch.goes_on_selling()

    @pytest.mark.sanitized
    def test_a_repair_keeps_the_rules(self, shop):
        launch = Launch(shop)
        assert shop.run("sale", "repair", launch.first.id, "--json").ok().json["stored"] == 4
        launch.still_refuses()
        launch.goes_on_selling()

    def test_a_plain_sale_keeps_both_prices_when_their_record_is_lost(self, shop):
        sale = shop.sale(stock=3)
        old = win(sale, 1).stored()
        edit(sale, payValue=9900).ok()
        new = win(sale, 2).stored()
        assert shop.redis.delete(sale.key("claims")) == 1
        new.cancel().ok()
        assert settled(sale)["stock"] == 2
        again = win(sale, 2).stored()
        assert live_claims(sale) == {1: (old.id, 1, 8000), 2: (again.id, 1, 9900)}

    def test_mysql_itself_refuses_a_second_order_in_a_campaign_and_a_negative_stock(self, shop):
        launch = Launch(shop)
        copy = (
            "INSERT INTO tb_voucher_order (id, user_id, voucher_id, campaign_id)"
            " SELECT %s, user_id, %s, campaign_id FROM tb_voucher_order WHERE id = %s"
        )
        with pytest.raises(pymysql.IntegrityError, match="seckill_one_live_order"):
            shop.sql(copy, order_id(1), launch.second.id, launch.orders[1].id)
        with pytest.raises(pymysql.MySQLError, match="seckill_stock_not_negative"):
            shop.sql("UPDATE tb_seckill_voucher SET stock = -1 WHERE voucher_id = %s", launch.first.id)

    def test_what_redis_lets_through_by_mistake_is_rejected(self, shop):
        launch = Launch(shop)
        assert shop.redis.hdel(launch.key("campaign"), 4) == 1
        mistaken = win(launch.first, 4, 2).wait_for("rejected")
        assert mistaken.get().ok()["quantity"] == 2
        assert settled(launch.first)["stock"] == 6
        launch.still_refuses()


# Each plants a difference, and returns its kind and the buyer whom the audit must name.


def fewer_units(launch):
    launch.shop.redis.hset(launch.key("claims"), launch.orders[1].id, "2 8000 0 s")
    return "wrong_quantity", 1


def no_record_in_the_campaign(launch):
    launch.shop.redis.hdel(launch.key("campaign"), 1)
    return "campaign_holder", 1


def a_record_without_an_order(launch):
    launch.shop.redis.hset(launch.key("campaign"), 5, f",{launch.first.id} {order_id(1)} 1")
    return "campaign_holder", 5


def the_wrong_buyer_forfeited(launch):
    launch.shop.redis.pipeline().srem(launch.key("forfeited"), 3).sadd(launch.key("forfeited"), 5).execute()
    return "wrong_forfeit", 5


def a_forfeit_forgotten(launch):
    the_wrong_buyer_forfeited(launch)
    return "missing_forfeit", 3


def a_higher_limit(launch):
    launch.shop.redis.hset(launch.key("sale"), "max_quantity", 9)
    return "settings", None


def another_price(launch):
    launch.shop.redis.hset(launch.key("sale"), "price", 1)
    return "settings", None


def orders_counted_as_units(launch):
    launch.shop.redis.set(launch.key("stock"), 8)
    return "stock", None


class TestWithoutAKeeper:
    @pytest.fixture(scope="class")
    @classmethod
    def shop(cls, tmp_path_factory, mariadb, rabbitmq):
        with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
            shop.server.stop()
            shop.serve(WITHOUT_KEEPER)
            yield shop

    @pytest.mark.parametrize(
        "plant",
        [
            *(fewer_units, no_record_in_the_campaign, a_record_without_an_order, the_wrong_buyer_forfeited),
            *(a_forfeit_forgotten, a_higher_limit, another_price, orders_counted_as_units),
        ],
    )
    def test_a_planted_difference_is_named_and_mended(self, shop, plant):
        launch = Launch(shop)
        planted = plant(launch)
        assert planted in [(kind, buyer) for kind, buyer, _ in launch.first.audit().differences]
        assert launch.second.audit().balanced

        assert launch.first.repair().ok()["balanced"]
        launch.still_refuses()
        assert win(launch.first, 5, 4).stored().get().ok()["payValue"] == 39600
        assert settled(launch.first)["stock"] == 2

    def test_the_audit_counts_mysqls_units(self, shop):
        launch = Launch(shop)
        shop.sql("UPDATE tb_voucher_order SET quantity = 4 WHERE id = %s", launch.orders[1].id)
        audit = launch.first.audit()
        assert audit.json["stored"] == 5
        assert {"mysql_stock", "wrong_quantity"} <= {kind for kind, _, _ in audit.differences}


@pytest.mark.slow
@pytest.mark.sanitized
def test_the_rules_hold_after_redis_is_wiped(shop):
    launch = Launch(shop)
    shop.redis.flushall()
    launch.log_in()
    launch.still_refuses()
    await_log(shop.server, "rebuild_finished")
    launch.goes_on_selling()


def test_wins_that_a_purged_queue_lost_keep_their_units_and_prices(idle_shop):
    shop = idle_shop
    shop.serve("gateway,relay")
    campaign = new_campaign()
    tickets, sibling = (shop.sale(maxQuantity=4, campaign=campaign) for _ in range(2))
    plain, gift = shop.sale(), shop.sale(payValue=0, maxQuantity=2)
    sales = (tickets, plain, gift)
    early = [win(tickets, 1, 3), win(plain, 1), win(gift, 1, 2)]
    for sale in sales:
        edit(sale, payValue=9900).ok()
    late = [win(sale, 2) for sale in sales]
    token = shop.admin.post("/admin/sessions", {"subject": "auth0|ann"}).ok()
    anns = shop.http.post(f"/voucher-order/seckill/{tickets.id}", headers={"authorization": token})

    eventually(lambda: not any(map(shop.redis.xlen, shop.redis.keys("seckill:outbox:*"))))
    with shop.channel() as channel:
        assert channel.queue_purge(shop.queue).method.message_count > 0
    keeper = shop.serve("writer,keeper", keeper={"overdue": "1s"})

    assert [settled(sale)["stored"] for sale in sales] == [5, 2, 3]
    eventually(lambda: keeper.metrics()["seckill_orders_overdue_total"] == 7)
    stored = [order.get().ok() for order in early + late]
    assert [(order["quantity"], order["payValue"], order["state"]) for order in stored] == [
        (3, 24000, "unpaid"),
        (1, 8000, "unpaid"),
        (2, 0, "paid"),
        *[(1, 9900, "unpaid")] * 3,
    ]
    assert shop.admin.get(f"/admin/orders/{anns.json['orderId']}").ok()["subject"] == "auth0|ann"
    assert ask_for(sibling, 1).code == "campaign_limit"


@pytest.mark.slow
def test_the_rules_hold_on_a_cluster_that_loses_the_campaigns_node(make_shop, tmp_path, own):
    cluster = own(RedisCluster(tmp_path / "cluster")).start()
    url = add_documented_user(cluster)
    shop = make_shop(servers={"redis": cluster}, redis={"url": url, "replicas": 1})
    shop.serve()
    launch = Launch(shop)
    launch.first.pause().ok()
    launch.first.restock(1).ok()
    launch.first.restock(-1).ok()
    launch.first.resume().ok()
    with contextlib.closing(shop.serve("gateway")) as stranger:  # It has to find the campaign's keys.
        assert ask_for(launch.second, 1, via=stranger).code == "campaign_limit"

    ask(cluster.owner(launch.key("campaign")), "FLUSHALL")
    launch.log_in()
    launch.still_refuses()
    await_log(shop.server, "rebuild_finished")
    launch.goes_on_selling()

    rows = "".join(f"S{n},Shoe,1,2,2025-01-01,2037-01-01,c{n // 2},2\n" for n in range(12))
    sheet = "sku,title,price,stock,beginTime,endTime,campaign,maxQuantity\n" + rows
    imported = shop.run("sale", "import", "-", "--json", input=sheet).ok().json["sales"]
    codes = [shop.buyer(1).post(f"/voucher-order/seckill/{sale['id']}").code for sale in imported]
    assert codes == [None, "campaign_limit"] * 6
    shop.admin.request("DELETE", f"/admin/sales/{imported[1]['id']}").ok()
    shop.run("audit").ok()
    assert not [refusal for node in cluster.masters for refusal in ask(node, "ACL", "LOG")]
