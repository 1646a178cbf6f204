"""What the replies so far say must be true. Times are `time.monotonic()`."""

import dataclasses
import itertools
import math
import time
from typing import NamedTuple

LIVE = {"unpaid", "paid", "refunding", "redeemed"}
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

    def __init__(self, sale, total, rules, *, is_doomed=False):
        self.sale = sale
        self.id = sale.id
        self.rules = rules
        self.first_total = self.total = total  # With restocks, and without the units that refunds write off.
        self.price = Timeline(8000)
        self.paused = Timeline(False)
        self.is_doomed = is_doomed  # It will be called off, or has been.
        self.called_off = Timeline(False)
        self.scope = rules.get("campaign", sale.id)

    def __repr__(self):
        return f"sale {self.id}"

    def quantity_for(self, buyer):
        return 1 + buyer % self.rules.get("maxQuantity", 1)

    @property
    def may_be_called_off(self):
        return self.called_off.latest

    @property
    def is_called_off(self):
        return self.called_off.between(time.monotonic(), math.inf) == {True}

    def refuses(self, outcome, code):
        """Whether a call-off refused the call. One that was confirmed before the call has to."""
        possible = self.called_off.between(outcome.sent, time.monotonic())
        return possible == {True} or (True in possible and outcome.reply.code == code)


@dataclasses.dataclass
class Request:
    """A purchase that won, or may have. One that got no clear answer may take effect at any later time."""

    offer: Offer
    sent: float
    answered: float = math.inf


class Change(NamedTuple):
    """Of an order's units or money, as its event has it."""

    cause: str
    units: int
    amount: int
    written_off: int = 0


@dataclasses.dataclass(eq=False)
class Refund:
    key: str  # For its report.
    units: int
    amount: int
    restock: bool = True

    @property
    def body(self):
        return {"quantity": self.units, "amount": self.amount, "restock": self.restock}

    @property
    def change(self):
        return Change("refund", self.units, self.amount, 0 if self.restock else self.units)


@dataclasses.dataclass(eq=False)
class Payment:
    """To seckill it is "unreported", "taken" for its order, or a stray that is "due" or "returned"."""

    id: str
    order: "Order" = dataclasses.field(repr=False)
    amount: int
    state: str = "unreported"
    refund: Refund | None = None  # The provider has made it, and seckill has yet to hear.


@dataclasses.dataclass
class Order:
    """Where a call-off makes an order `refunding`, the books keep it as paid."""

    id: str
    buyer: int
    request: Request
    states: list = dataclasses.field(default_factory=lambda: ["unpaid"])  # One for each event.
    changes: list = dataclasses.field(default_factory=list)
    payments: list = dataclasses.field(default_factory=list)
    payment: Payment | None = None  # The one that was taken.
    value: int | None = None  # Once it has been looked up.
    checkout_ends: float = -math.inf
    has_ended: bool = False  # Even if its state does not say how.
    may_have_written_off: int = 0  # Each write-off counts from its request, unless that comes to nothing.

    @property
    def state(self):
        return self.states[-1]

    @property
    def offer(self):
        return self.request.offer

    @property
    def quantity(self):
        return self.offer.quantity_for(self.buyer)

    def _sum(self, cause, field="units"):
        return sum(getattr(change, field) for change in self.changes if change.cause == cause)

    @property
    def redeemed(self):
        return self._sum("redeem") - self._sum("unredeem")

    @property
    def refunded(self):
        return self._sum("refund")

    @property
    def refunded_value(self):
        return self._sum("refund", "amount")

    @property
    def written_off(self):
        return self._sum("refund", "written_off")

    @property
    def open(self):
        return self._sum("pay") - self.redeemed - self.refunded

    @property
    def value_left(self):
        return self._sum("pay", "amount") - self.refunded_value

    @property
    def awaits_a_payment(self):
        return any(payment.state == "unreported" for payment in self.payments)

    @property
    def awaits_a_refund(self):
        return bool(self.payment and self.payment.refund)

    def allows(self, refund):
        return bool(self.payment) and refund.units <= self.open and refund.amount <= self.value_left

    @property
    def may_have_expired(self):
        deadline = max(self.request.sent + PAY_WITHIN, self.checkout_ends)
        return self.state == "unpaid" and time.monotonic() >= deadline

    @property
    def possible_states(self):
        """Its own, and those that it can reach without a call."""
        states = {self.state, "expired"} if self.may_have_expired else {self.state}
        if self.offer.may_be_called_off:
            states.add({"unpaid": "cancelled", "paid": "refunding"}.get(self.state, self.state))
        return states - LIVE if self.has_ended else states

    def move(self, state):
        if state != self.state:
            self.states.append(state)

    def notice(self, state):
        """It was shown in that state, so it may have ended by itself."""
        if state in self.possible_states - LIVE:
            self.move(state)

    def record(self, change):
        self.changes.append(change)
        if change.cause == "begin_refund":
            self.states.append("refunding")
        else:
            self.states.append("paid" if self.open else "redeemed" if self.redeemed else "refunded")

    def assert_it_is_in(self, reply, status):
        assert (reply.status, reply.state in self.possible_states) == (status, True), (status, self, reply)
        if reply.success:
            self.assert_its_counts(reply.data)

    def assert_its_counts(self, view):
        shown = view["redeemedQuantity"], view["refundedQuantity"], view["refundedValue"]
        assert shown == (self.redeemed, self.refunded, self.refunded_value), (self, view)

    def must_have_ended(self):
        """A reply showed that its buyer no longer holds it."""
        ends = self.possible_states - LIVE
        assert ends, f"{self} is not held any more"
        self.has_ended = True
        if len(ends) == 1:  # Or else only a later reply can tell an expiry from a call-off.
            self.move(*ends)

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
