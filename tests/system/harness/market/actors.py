"""Those who trade. Each makes one call at a time on things of its own, so it knows what the answer may be."""

import itertools
import time

from .books import Buyer, Order, Request
from .cashier import Cashier
from .floor import Closed

# What a trader does next with an order in each state. All but "buy" and "leave" are methods of `Cashier`.
LIKELY = {
    "unpaid": ["pay"] * 5 + ["checkout"] * 2 + ["cancel", "leave"] * 2,
    "paid": ["refund"] * 4 + ["refund_part", "refund_in_two_steps", "redeem"] * 3 + ["unredeem", "pay"],
    "refunding": ["redeem", "buy"],
    "redeemed": ["unredeem", "refund_part", "buy", "buy"],
}
CALLS = ["checkout", "pay", "cancel", "redeem", "unredeem", "refund", "refund_part"]


class Actor:
    pause = 0.2

    def __init__(self, floor, dice):
        self.floor = floor
        self.dice = dice

    def run(self):
        try:
            while not self.floor.closing.wait(self.dice.uniform(0, 2 * self.pause)):
                self._attempt(self.step)
            if not self.floor.broken_off.is_set():
                self._attempt(self.finish)
        except Closed:
            return
        except BaseException:
            self.floor.closing.set()
            raise

    def _attempt(self, action):
        """A failed assertion is an objection, which the verdict weighs."""
        try:
            action()
        except AssertionError as objection:
            self.floor.note("OBJECTION", objection)
            self.floor.objections.append((time.monotonic(), objection))

    def finish(self):
        """What must not be left undone when trade closes."""

    def change(self, method, path, json=None):
        """One of the shop's calls, safe to repeat by its key."""
        key = {"Idempotency-Key": str(self.dice.getrandbits(64))}
        return self.floor.admin(self.dice, method, path, json, headers=key, may_give_up=True)


class Trader(Actor):
    """Buys for a few buyers at a time, and has a cashier deal with their orders."""

    pause = 0.1

    def __init__(self, floor, dice, numbers):
        super().__init__(floor, dice)
        self._cashier = Cashier(floor, dice)
        floor.shop.login(numbers)
        for number in numbers:
            scope = self.choose_offer().scope
            floor.buyers[number] = Buyer(number, [offer for offer in floor.offers if offer.scope == scope])
        self._waiting = itertools.cycle(floor.buyers[number] for number in numbers)
        self._present = list(itertools.islice(self._waiting, 3))

    def choose_offer(self):
        return self.dice.choice(self.floor.offers)

    def step(self):
        buyer = self.dice.choice(self._present)
        last = buyer.orders[-1] if buyer.orders else None
        verb = self.dice.choice(LIKELY.get(last and last.state, ["buy"]))
        if last and self.dice.random() < 0.15:
            getattr(self._cashier, self.dice.choice(CALLS))(self.dice.choice(buyer.orders))
        elif verb == "buy" or self.dice.random() < 0.15:
            if not self.buy(buyer, self.dice.choice(buyer.offers)) and self.dice.random() < 0.5:
                self.send_home(buyer)
        elif verb == "leave":
            self.send_home(buyer)
        else:
            getattr(self._cashier, verb)(last)
        self._cashier.send_reports()
        if buyer.orders and self.dice.random() < 0.4:
            self.poll(buyer.orders[-1])

    def finish(self):
        self._cashier.send_reports(all_of_them=True)

    def poll(self, order):
        """By id, by sale or in the list, an order is never shown as older than was confirmed."""
        path = self.dice.choice([order.id, f"seckill/{order.offer.id}", "of/me"])
        token = self.floor.shop.token(order.buyer)
        outcome = self.floor.ask(self.dice, token, "GET", f"/voucher-order/{path}", may_give_up=True)
        if outcome.gave_up:
            return
        views = outcome.reply.data if path == "of/me" else [outcome.reply.data or {}]
        shown = [view["state"] for view in views if view.get("orderId") == order.id]
        self.floor.seen["polled"] += len(shown)
        buyer = self.floor.buyers[order.buyer]
        # By sale, a buyer sees their latest order, and a waiting entry may have won one since.
        may_have_won_again = path.startswith("seckill/") and any(
            entry.state == "waiting" for entry in buyer.entries
        )
        if self.floor.keeps_its_data and not buyer.doubts and not may_have_won_again:
            assert shown, (order, outcome)
        allowed = order.possible_states | ({"queued"} if order.state == "unpaid" else set())
        assert set(shown) <= allowed, (order, outcome)

    def send_home(self, buyer):
        """An unpaid order is left to expire."""
        last = buyer.orders[-1] if buyer.orders else None
        if not last or not (last.open or last.awaits_a_payment):
            self._present[self._present.index(buyer)] = next(self._waiting)

    def buy(self, buyer, offer):
        """Whether the buyer won."""
        token, path = self.floor.shop.token(buyer.id), f"/voucher-order/seckill/{offer.id}"
        body = {"quantity": offer.quantity_for(buyer.id)}
        with self.floor.at_the_till():
            outcome = self.floor.ask(self.dice, token, "POST", path, body, may_give_up=True)
        reply, request = outcome.reply, Request(offer, outcome.sent, time.monotonic())
        buyer.doubts += [Request(offer, outcome.sent) for _ in range(outcome.doubts)]
        if reply.success:
            self.record_order(buyer, reply.json["orderId"], request)
        elif reply.code in ("duplicate", "campaign_limit"):
            self.check_the_held_order(buyer, offer, reply)
        elif reply.code == "ended":
            assert offer.may_be_called_off, outcome
        elif not outcome.gave_up:
            self.check_the_refusal(buyer, request, reply)
        return reply.success

    def record_order(self, buyer, order_id, request):
        assert order_id not in self.floor.orders, f"the id {order_id} was given twice"
        for earlier in buyer.orders:
            earlier.must_have_ended()
        assert not buyer.has_forfeited, buyer.orders
        buyer.orders.append(Order(order_id, buyer.id, request))
        self.floor.orders[order_id] = buyer.orders[-1]

    def check_the_held_order(self, buyer, offer, reply):
        """It may have ended, as long as its release is owed."""
        voucher_id = reply.json["voucherId"] if reply.code == "campaign_limit" else offer.id
        if reply.json["orderId"] not in self.floor.orders:
            self.record_order(buyer, reply.json["orderId"], buyer.settle_doubt(voucher_id))
        held = buyer.orders[-1]
        assert (reply.json["orderId"], voucher_id) == (held.id, held.offer.id), (reply, buyer.orders)
        assert (reply.code == "duplicate") == (held.offer is offer), reply

    def check_the_refusal(self, buyer, request, reply):
        for order in buyer.orders:
            order.must_have_ended()
        if reply.code == "forfeited":
            assert buyer.has_forfeited or buyer.doubts, buyer.orders
        elif reply.code == "not_enough":
            assert 0 < reply.json["stock"] < request.offer.quantity_for(buyer.id), reply
        else:
            assert reply.code in ("sold_out", "paused"), reply


class Merchant(Actor):
    """Restocks, changes prices, pauses, creates sales, and calls off those that are doomed."""

    pause = 0.15

    def __init__(self, floor, dice, *, edits=True):
        super().__init__(floor, dice)
        self._deeds = ["restock"] * 5 + ["price", "price", "pause"] * edits + ["create"]

    def step(self):
        with self.floor.at_the_till():
            self.manage()

    def finish(self):
        while self.call_off():
            pass

    def manage(self):
        paused = [offer for offer in self.floor.offers if offer.paused.latest]
        if paused:
            self.edit(paused[0].paused, False, "POST", f"/admin/sales/{paused[0].id}/resume")
            return
        if self.call_off():
            return
        offer = self.dice.choice([offer for offer in self.floor.offers if not offer.is_called_off])
        path = f"/admin/sales/{offer.id}"
        match self.dice.choice(self._deeds):
            case "restock":
                self.restock(offer)
            case "price":
                price = self.dice.randint(1, 99_999)
                self.edit(offer.price, price, "PATCH", path, {"payValue": price})
            case "pause":
                self.edit(offer.paused, True, "POST", f"{path}/pause")
            case "create":
                self.create()

    def call_off(self):
        """Whether there was a sale to try it with."""
        doomed = [offer for offer in self.floor.offers if offer.is_doomed and not offer.is_called_off]
        if not doomed or not self.floor.call_off_due.is_set():
            return False
        self.edit(doomed[0].called_off, True, "POST", f"/admin/sales/{doomed[0].id}/call-off")
        return True

    def edit(self, timeline, value, *call):
        timeline.begin_edit(value)
        outcome = self.change(*call)
        timeline.end_edit(confirmed=not outcome.gave_up)
        assert outcome.gave_up or outcome.reply.success, outcome
        self.floor.seen["edited"] += outcome.reply.success

    def restock(self, offer):
        """Keeps the sale close to selling out, however many units have gone for good."""
        orders = self.floor.orders_of(offer)
        written_off = sum(order.written_off for order in orders)
        gone = written_off + sum(order.redeemed for order in orders)
        is_short = offer.total - gone < self.dice.randint(1, 2 * offer.first_total)
        delta = self.dice.randint(1, 3) * (1 if is_short else -1)
        outcome = self.change("POST", f"/admin/sales/{offer.id}/restock", {"delta": delta})
        if outcome.reply.success:
            offer.total += delta
            self.floor.seen["restocked"] += 1
            at_most = sum(order.may_have_written_off for order in self.floor.orders_of(offer))
            assert written_off <= offer.total - outcome.reply.data["total"] <= at_most, (offer.total, outcome)
        elif not outcome.gave_up:
            assert (outcome.reply.code, delta < 0) == ("below_sold", True), outcome

    def create(self):
        voucher = self.floor.shop.voucher(stock=1)
        outcome = self.change("POST", "/voucher/seckill", voucher)
        if not outcome.gave_up:
            voucher_id = outcome.reply.ok()
            if voucher_id in self.floor.created:
                raise RuntimeError(f"two sales were given the id {voucher_id}")  # No hold excuses this.
            self.floor.created[voucher_id] = voucher["title"]


class Follower(Actor):
    """Follows the feeds of orders and of lines."""

    def step(self):
        for reader in (self.floor.reader, self.floor.line_reader):
            reader.read_through(lambda path: self.floor.admin(self.dice, "GET", path).reply)


class Inspector(Actor):
    """Promise 1 holds at every moment. With `audits`, so does promise 5."""

    pause = 0.3
    BY_SALE = (
        "SELECT voucher_id, total, SUM(quantity - refunded_quantity) AS units FROM tb_voucher_order"
        " JOIN seckill_sale USING (voucher_id) WHERE status NOT IN (4, 6) GROUP BY voucher_id, total"
    )

    def __init__(self, floor, dice, storm, *, audits):
        super().__init__(floor, dice)
        self._storm = storm
        self._audits = audits

    def step(self):
        shop = self.floor.shop
        with self._storm.no_restore_under_way:
            sales = shop.sql(self.BY_SALE)
            live = shop.sql("SELECT user_id FROM tb_voucher_order WHERE status NOT IN (4, 6)")
        # Each buyer keeps to one scope. No hold excuses either of these.
        if any(sale["units"] > sale["total"] for sale in sales):
            raise RuntimeError(f"oversold: {sales}")
        if len({order["user_id"] for order in live}) != len(live):
            raise RuntimeError(f"a buyer has two live orders: {live}")
        if self._audits:
            path = f"/admin/sales/{self.dice.choice(self.floor.offers).id}/audit"
            assert (audit := self.floor.admin(self.dice, "GET", path).reply.ok())["balanced"], audit
