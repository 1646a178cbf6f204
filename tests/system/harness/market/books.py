"""What the replies so far say must be true. Times are `time.monotonic()`."""

import dataclasses
import itertools
import math
import time

LIVE = {"unpaid", "paid", "redeemed"}
PAY_WITHIN = 1


class Timeline:
    """One term of a sale. An edit takes effect at some moment between its request and its reply."""

    def __init__(self, value):
        self._edits = [[value, -math.inf, -math.inf]]

    def begin_edit(self, value):
        self._edits.append([value, time.monotonic(), math.inf])

    def end_edit(self, *, confirmed):
        if confirmed:
            self._edits[-1][2] = time.monotonic()
        else:
            self._edits.pop()

    @property
    def latest(self):
        return self._edits[-1][0]

    def between(self, start, end):
        """The values that it may have had."""
        edits = [*self._edits, [None, math.inf, math.inf]]
        return {
            value
            for (value, asked, _), (_, _, replaced) in itertools.pairwise(edits)
            if asked <= end and start <= replaced
        }


class Offer:
    """A sale, its rules by their JSON names, and its terms over time."""

    def __init__(self, sale, total, rules):
        self.sale = sale
        self.id = sale.id
        self.rules = rules
        self.first_total = self.total = total
        self.price = Timeline(8000)
        self.paused = Timeline(False)
        self.scope = rules.get("campaign", sale.id)

    def __repr__(self):
        return f"sale {self.id}"

    def quantity_for(self, buyer):
        return 1 + buyer % self.rules.get("maxQuantity", 1)


@dataclasses.dataclass
class Request:
    """A purchase that won, or may have. One that got no clear answer may take effect at any later time."""

    offer: Offer
    sent: float
    answered: float = math.inf


@dataclasses.dataclass
class Order:
    id: str
    buyer: int
    request: Request
    states: list = dataclasses.field(default_factory=lambda: ["unpaid"])

    @property
    def state(self):
        return self.states[-1]

    @property
    def offer(self):
        return self.request.offer

    @property
    def quantity(self):
        return self.offer.quantity_for(self.buyer)

    @property
    def may_have_expired(self):
        return self.state == "unpaid" and time.monotonic() >= self.request.sent + PAY_WITHIN

    def move(self, state):
        if state != self.state:
            self.states.append(state)

    def must_have_ended(self):
        """A reply showed that its buyer no longer holds it."""
        if self.may_have_expired:
            self.move("expired")
        assert self.state not in LIVE, f"{self} is not held any more"

    def assert_its_terms(self, view):
        """`view` is the API's JSON. It must have the units asked for, at the price of that moment."""
        prices = self.offer.price.between(self.request.sent, self.request.answered)
        assert (view["userId"], view["voucherId"]) == (self.buyer, self.offer.id), (self, view)
        assert view["quantity"] == self.quantity, (self, view)
        assert view["payValue"] in {price * self.quantity for price in prices}, (self, prices, view)


class Buyer:
    """Buys in one scope: one sale, or the sales of one campaign."""

    def __init__(self, number, offers):
        self.id = number
        self.offers = offers
        self.orders = []
        self.doubts = []
        self.entries = []
        self.may_have_left = False  # A request to leave the line got no clear answer.

    def __repr__(self):
        return f"buyer {self.id}"

    def settle_doubt(self, voucher_id):
        """The request behind an order that the buyer was never told of. There has to be one."""
        doubts = [request for request in self.doubts if request.offer.id == voucher_id]
        assert doubts, f"buyer {self.id} has an order in sale {voucher_id}, and was only ever refused"
        # Any of them may be the one, so the earliest stays for the next such order.
        self.doubts.remove(doubts[-1])
        return doubts[0]

    @property
    def has_forfeited(self):
        return any(
            order.state in ("cancelled", "expired") and not order.offer.rules.get("mayRebuy", True)
            for order in self.orders
        )
