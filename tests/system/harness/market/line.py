"""Buyers who wait in a sale's line, and promise 7: nobody jumps it."""

import dataclasses
import itertools
import math
import time

from ..planting import figures, pages
from ..waiting import eventually
from .actors import Trader
from .books import Buyer, Order, Request


@dataclasses.dataclass
class Entry:
    """It joined the line between `asked` and `confirmed`."""

    ticket: str
    buyer: Buyer
    asked: float
    confirmed: float
    state: str = "waiting"
    order_id: str | None = None
    seen_waiting: float = -math.inf  # It still waited at this time.

    @property
    def offer(self):
        return self.buyer.offers[0]

    @property
    def quantity(self):
        return self.offer.quantity_for(self.buyer.id)


class Queuer(Trader):
    """Its buyers never buy. They enter, look, now and then leave, and treat a win as any buyer does."""

    def choose_offer(self):
        return self.dice.choice(self.floor.lines)

    def buy(self, buyer, offer):
        is_waiting = buyer.entries and buyer.entries[-1].state == "waiting"
        method = self.dice.choice(["GET"] * 12 + ["POST", "DELETE"] if is_waiting else ["POST"] * 4 + ["GET"])
        token, path = self.floor.shop.token(buyer.id), f"/voucher-order/seckill/{offer.id}/entry"
        body = {"quantity": offer.quantity_for(buyer.id)} if method == "POST" else None
        with self.floor.at_the_till():
            outcome = self.floor.ask(self.dice, token, method, path, body, may_give_up=True)
        if method == "POST":
            buyer.doubts += [Request(offer, outcome.sent) for _ in range(outcome.doubts)]
        buyer.may_have_left |= method == "DELETE" and outcome.doubts > 0

        reply = outcome.reply
        if reply.success:
            self.check_the_entry(buyer, method, outcome)
        elif reply.code == "no_entry":
            assert not buyer.entries, f"{buyer.entries[-1]} is gone"
        else:
            assert reply.code in ("paused", "busy"), reply
        return bool(buyer.entries) and buyer.entries[-1].state != "left"

    def check_the_entry(self, buyer, method, outcome):
        view = outcome.reply.data
        if not buyer.entries or buyer.entries[-1].ticket != view["ticket"]:
            self.record_entry(buyer, view["ticket"], outcome.sent if method == "POST" else None)
        entry = buyer.entries[-1]
        assert view["quantity"] == entry.quantity, (entry, view)
        if entry.state != "waiting":
            assert (view["state"], view.get("orderId")) == (entry.state, entry.order_id), (entry, view)
        elif view["state"] == "waiting":
            assert method != "DELETE", view
            entry.seen_waiting = outcome.sent
        elif view["state"] == "left":
            assert method == "DELETE" or buyer.may_have_left, (entry, view)
            entry.state = "left"
        else:
            assert view["state"] == "won", view
            entry.state, entry.order_id = "won", view["orderId"]
            if entry.order_id not in self.floor.orders:
                self.record_order(buyer, entry.order_id, Request(entry.offer, entry.asked, time.monotonic()))

    def record_entry(self, buyer, ticket, asked):
        """`asked` is None if this call did not ask for it, so that one without an answer must have."""
        assert ticket not in self.floor.entries, f"{self.floor.entries.get(ticket)} is back"
        assert asked or buyer.doubts, f"buyer {buyer.id} has the entry {ticket}, and never asked for it"
        asked = min([request.sent for request in buyer.doubts] + ([asked] if asked else []))
        buyer.entries.append(Entry(ticket, buyer, asked, time.monotonic()))
        self.floor.entries[ticket] = buyer.entries[-1]


def record_the_wins_that_nobody_saw(floor):
    """MySQL's rows say which entry won which order. None may win twice, nor after it has left."""
    for row in floor.shop.sql("SELECT id, ticket FROM tb_voucher_order WHERE ticket IS NOT NULL"):
        order_id, entry = str(row["id"]), floor.entries.get(f"{row['ticket']:016x}")
        if entry is None:
            continue  # It has to be of a request that got no answer, as any unknown order.
        assert entry.state != "left", (entry, row)
        assert entry.order_id in (None, order_id), f"{entry} also won {order_id}"
        entry.state, entry.order_id = "won", order_id
        floor.orders.setdefault(order_id, Order(order_id, entry.buyer.id, Request(entry.offer, entry.asked)))


def assert_nobody_jumped_the_line(floor):
    """No order was won while an entry waited that had come earlier and asked for no more."""
    for order in floor.orders.values():
        for entry in floor.entries.values():
            came_earlier = entry.offer is order.offer and entry.confirmed < order.request.sent
            if came_earlier and entry.quantity <= order.quantity:
                assert entry.seen_waiting < order.request.answered, f"{order} jumped {entry}"
                assert entry.state != "waiting" or entry.buyer.may_have_left, f"{order} jumped {entry}"


def assert_no_entry_can_be_served(offer):
    sale = figures(offer.sale)
    waiting = pages(offer.sale.shop.admin, f"/admin/sales/{offer.id}/line", 1000)
    assert sale["state"] == "paused" or all(view["quantity"] > sale["stock"] for view in waiting), (
        sale,
        waiting,
    )


def assert_the_line_is_as_confirmed(floor, offer):
    """At rest. Each entry that has neither won nor left is in it, and in its turn."""
    waiting = pages(floor.shop.admin, f"/admin/sales/{offer.id}/line", 1000)
    for view in waiting:
        assert view["ticket"] in floor.entries or floor.buyers[view["userId"]].doubts, view
    line = [floor.entries[view["ticket"]] for view in waiting if view["ticket"] in floor.entries]
    for entry in floor.entries.values():
        is_in_line = any(entry is each for each in line)
        if entry.offer is offer and (is_in_line or not entry.buyer.may_have_left):
            assert is_in_line == (entry.state == "waiting"), entry
    for ahead, behind in itertools.combinations(line, 2):
        assert ahead.asked < behind.confirmed, f"{ahead} is ahead of {behind}"


def assert_the_reader_has_every_entry(floor):
    """A win is told by the feed of orders. After a loss, only each buyer's latest entry is told again."""
    events = {"waiting": "entered", "left": "left"}
    entries = list(floor.entries.values())
    if floor.went_back:
        entries = [entry for entry in entries if entry is entry.buyer.entries[-1] and not entry.buyer.doubts]
    expected = {(entry.ticket, events[entry.state]) for entry in entries if entry.state in events}

    def told_of_all():
        floor.line_reader.read()
        assert expected - {(event["ticket"], event["state"]) for event in floor.line_reader.events} == set()
        return True

    eventually(told_of_all)
    floor.line_reader.assert_it_missed_nothing()
