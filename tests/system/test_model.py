"""Random trade across two servers that keep being killed, checked against a model of the five promises.

A seed fixes each actor's choices, not their timing. For a long run:
SECKILL_TEST_SEED=7 SECKILL_TEST_KILLS=500 pytest --long -k model
"""

import collections
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

import pytest

from harness import Client, eventually
from harness.planting import holders, pages, settled

LIVE = {"unpaid", "paid", "redeemed"}
MOVES = {
    ("unpaid", "pay"): "paid",
    ("unpaid", "cancel"): "cancelled",
    ("cancelled", "cancel"): "cancelled",
    ("paid", "redeem"): "redeemed",
    ("paid", "refund"): "refunded",
    ("refunded", "refund"): "refunded",
}
LIKELY = {"unpaid": ["pay", "pay", "cancel", "expire"], "paid": ["refund"] * 9 + ["redeem"]}


class Market:
    """The sale, and what the actors' answers say that it must hold."""

    def __init__(self, shop):
        self.shop = shop
        self.total = 12
        self.sale = shop.sale(stock=self.total, pay_within=3600)
        self.buyer_of = {}
        self.states = {}  # Of each order, all that it has been in.
        self.seen = collections.Counter()
        self.over = threading.Event()

    def ask(self, dice, authorization, method, path, json=None, **options):
        """Asks either server until the answer is final. Also says whether a try may have acted unseen."""
        unsure = False

        def final():
            nonlocal unsure
            client = Client(dice.choice(self.shop.servers).port, authorization)
            try:
                reply = client.request(method, path, json, **options)
            except ConnectionRefusedError:
                return None
            except (OSError, HTTPException):
                reply = None
            if not reply or not reply.body or reply.code == "unconfirmed":
                self.seen["lost reply"] += 1
                unsure = True
                return None
            assert reply.code not in ("busy", "order_queued"), reply
            return reply

        return eventually(final, 90, what=path), unsure

    def admin(self, dice, method, path, json=None, **options):
        return self.ask(dice, f"Bearer {self.shop.admin_token}", method, f"/admin{path}", json, **options)[0]


class Trader:
    """Acts for buyers of its own, one call at a time, so it knows what each answer has to be."""

    def __init__(self, market, dice, buyers):
        self.market = market
        self.dice = dice
        self.orders = {buyer: [] for buyer in buyers}

    def step(self):
        buyer = self.dice.choice(list(self.orders))
        orders = self.orders[buyer]
        if orders and self.dice.random() < 0.15:
            self.change(self.dice.choice(orders), self.dice.choice(["pay", "cancel", "redeem", "refund"]))
        elif not orders or self.state(orders[-1]) not in LIKELY or self.dice.random() < 0.15:
            self.buy(buyer)
        elif (verb := self.dice.choice(LIKELY[self.state(orders[-1])])) == "expire":
            self.expire(orders[-1])
        else:
            self.change(orders[-1], verb)

    def state(self, order):
        return self.market.states[order][-1]

    def move(self, order, state):
        if state != self.state(order):
            self.market.states[order].append(state)
            self.market.seen[state] += 1

    def buy(self, buyer):
        market, orders = self.market, self.orders[buyer]
        path = f"/voucher-order/seckill/{market.sale.id}"
        reply, unsure = market.ask(self.dice, market.shop.token(buyer), "POST", path)
        order = reply.json.get("orderId")
        market.seen[reply.code or "won"] += 1
        if orders and self.state(orders[-1]) in LIVE:
            assert (reply.code, order) == ("duplicate", orders[-1])
        elif order in orders:
            assert (reply.code, order) == ("duplicate", orders[-1]), "only a release may be owed"
        elif order:
            assert reply.success or (unsure and reply.code == "duplicate"), reply
            assert order not in market.states, "an id was given twice"
            orders.append(order)
            market.buyer_of[order], market.states[order] = buyer, ["unpaid"]
        else:
            assert reply.code == "sold_out"

    def send(self, order, verb):
        payment = {"paymentId": f"payment-{order}"} if verb == "pay" else None
        key = {"Idempotency-Key": f"{order}-{self.dice.getrandbits(64)}"}
        return self.market.admin(self.dice, "POST", f"/orders/{order}/{verb}", payment, headers=key)

    def change(self, order, verb):
        state = self.state(order)
        repeated_payment = verb == "pay" and "paid" in self.market.states[order]
        after = state if repeated_payment else MOVES.get((state, verb))
        reply = self.send(order, verb)
        assert (reply.status, reply.state) == (200 if after else 409, after or state), (verb, state, reply)
        self.move(order, after or state)

    def expire(self, order):
        """Lets the deadline pass, and now and then pays at the last moment."""
        look = (self.dice, "GET", f"/orders/{order}")
        assert self.market.admin(*look).state == "unpaid"
        self.market.shop.sql("UPDATE tb_voucher_order SET pay_by = NOW(3) WHERE id = %s", order)
        if self.dice.random() < 0.5:
            time.sleep(self.dice.random() / 4)
            reply = self.send(order, "pay")
            assert (reply.status, reply.state) in [(200, "paid"), (409, "expired")], reply
            self.move(order, reply.state)
        else:
            eventually(lambda: self.market.admin(*look).state == "expired", 90)
            self.move(order, "expired")


def restock(market, dice):
    redeemed = market.seen["redeemed"]
    delta = dice.randint(1, 4) * (1 if market.total - redeemed < dice.randint(4, 20) else -1)
    key = {"Idempotency-Key": str(dice.getrandbits(64))}
    reply = market.admin(dice, "POST", f"/sales/{market.sale.id}/restock", {"delta": delta}, headers=key)
    if reply.success:
        market.total += delta
        market.seen["added" if delta > 0 else "withdrawn"] += 1
        assert reply.data["total"] == market.total
    else:
        assert (reply.code, delta < 0) == ("below_sold", True)
    market.over.wait(0.1)


def watch(market, dice):
    """Promises 1 and 5 hold at every moment."""
    (now,) = market.shop.sql(
        "SELECT COUNT(*) AS live, COUNT(DISTINCT user_id) AS buyers,"
        " (SELECT total FROM seckill_sale) AS total FROM tb_voucher_order WHERE status NOT IN (4, 6)"
    )
    assert now["buyers"] == now["live"] <= now["total"]
    audit = market.admin(dice, "GET", f"/sales/{market.sale.id}/audit").ok()
    assert audit["balanced"], audit
    market.over.wait(0.05)


def kill_servers(market, dice, kills):
    """Goes on until every kind of thing has happened."""
    kinds = {"paid", "cancelled", "expired", "refunded", "duplicate", "added", "withdrawn", "lost reply"}
    while market.seen["kill"] < kills or not kinds <= set(market.seen):
        assert market.seen["kill"] < kills + 100, market.seen
        if market.over.wait(0.2 + dice.random()):
            return
        victims = dice.sample(market.shop.servers, dice.choice([1, 1, 2]))
        for server in victims:
            server.kill()
        for server in victims:
            server.start()
        market.seen["kill"] += 1


def check_the_end(market):
    shop, sale = market.shop, market.sale
    audit = settled(sale)
    assert (audit["total"], audit["rejected"]) == (market.total, 0)
    assert shop.scalar("SELECT generation FROM seckill_sale") == 1, "nothing called for a rebuild"

    # Yes means yes, and no means no.
    stored = {
        row["orderId"]: (row["userId"], row["state"]) for row in pages(shop.admin, "/admin/orders", 1000)
    }
    assert stored == {order: (market.buyer_of[order], states[-1]) for order, states in market.states.items()}
    feed = collections.defaultdict(list)
    for event in pages(shop.admin, "/admin/events", 1000):
        feed[event["orderId"]].append(event["state"])
    assert feed == market.states

    # Neither oversold nor undersold: a new crowd gets exactly the rest.
    live = {buyer: order for order, (buyer, state) in stored.items() if state in LIVE}
    wins = sale.crowd(range(10**6, 10**6 + market.total + 5)).wait().wins
    assert len(live) + len(wins) == market.total
    settled(sale)
    assert holders(sale) == sale.live_orders() == live | wins
    assert sale.audit().balanced


LONG_RUN = (int(os.environ.get("SECKILL_TEST_SEED", "2")), int(os.environ.get("SECKILL_TEST_KILLS", "60")))


@pytest.mark.settings(keeper={"lease": "500ms", "overdue": "5m"}, redis={"timeout": "20s"})
@pytest.mark.parametrize(
    ("seed", "kills"), [(1, 6), pytest.param(*LONG_RUN, marks=[pytest.mark.long, pytest.mark.timeout(0)])]
)
def test_random_trade_and_crashes_keep_the_promises(shop, seed, kills):
    shop.serve()
    market = Market(shop)

    def dice(name):
        return random.Random(f"{seed} {name}")

    def act(step, *arguments):
        try:
            while not market.over.is_set():
                step(*arguments)
        finally:
            market.over.set()

    def trade(number):
        """Moves on to new buyers now and then, as those who redeemed cannot buy again."""
        own_dice = dice(number)
        for first in range(number * 10**5, (number + 1) * 10**5, 4):
            shop.login(buyers := range(first + 1, first + 5))
            trader = Trader(market, own_dice, buyers)
            for _ in range(200):
                if market.over.is_set():
                    return
                trader.step()
            for orders in trader.orders.values():
                for verb in ("cancel", "refund") if orders else ():
                    trader.change(orders[-1], verb)

    with ThreadPoolExecutor(8) as pool:
        actors = [pool.submit(act, trade, number) for number in range(5)]
        actors += [pool.submit(act, step, market, dice(step.__name__)) for step in (restock, watch)]
        try:
            kill_servers(market, dice("kills"), kills)
        finally:
            market.over.set()
    for actor in actors:
        actor.result()
    print(f"\nseed {seed}: {dict(market.seen)}")
    check_the_end(market)
