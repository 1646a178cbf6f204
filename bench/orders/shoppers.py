"""How the crowd of a whole sale behaves. The same code shops at seckill and at Spring."""

import re
from collections.abc import Generator

from ..checks import WrongOutcome
from . import requests
from .browsers import Buyer, Pause
from .requests import Request

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 0.5

_WIN = re.compile(rb'"success":true.*"data":(\d+)')
_WON_ENTRY = re.compile(rb'"orderId":"(\d+)"')
_SUCCESS, _BUSY, _ON_ITS_WAY = b'"success":true', b'"code":"busy"', b'"code":"order_queued"'
_SOLD_OUT = "库存不足".encode()
_UNPAID, _EXPIRED, _QUEUED = (b'"state":"%s"' % state for state in (b"unpaid", b"expired", b"queued"))
_NOT_YET_IN_SPRING, _TOO_LATE_IN_SPRING = "订单不存在".encode(), "订单已失效".encode()

Steps = Generator[Request | Pause, bytes, str]
"""A part of a buyer's story that ends with an order id."""


class Shoppers:
    """Of the first winners, as many as there are units, every fifth never pays. All others pay at once.

    The first losers wait for a freed unit: a quarter as many as there are units, which is a few too many.
    Newcomers hold back while `most_at_checkout` winners are still polling or paying.
    """

    def __init__(self, sale: int, *, units: int, buyers: int, wait_list: bool, most_at_checkout: int) -> None:
        self.came = 0
        self.paid: dict[str, int] = {}
        """The buyer of each order."""
        self.too_late = 0
        """Winners who wanted to pay, but whose order had expired."""
        self._sale, self._units, self._buyers = sale, units, buyers
        self._most_at_checkout = most_at_checkout
        self._wait_for_unit = self._wait_in_line if wait_list else self._try_again
        self._winners = self._waiters = self._at_checkout = 0

    def newcomer(self) -> Buyer | None:
        if self.came == self._buyers or self._at_checkout >= self._most_at_checkout:
            return None
        self.came += 1
        return self._shop(self.came)

    def _shop(self, buyer: int) -> Buyer:
        if not (order := _order_in((yield requests.buy(buyer, self._sale)))):
            if self._waiters >= self._units // 4 + self.too_late:
                return
            self._waiters += 1
            order = yield from self._wait_for_unit(buyer)
        self._winners += 1
        self._at_checkout += 1
        yield from self._check_out(buyer, order, pays=self._winners > self._units or self._winners % 5 > 0)
        self._at_checkout -= 1

    def _wait_in_line(self, buyer: int) -> Steps:
        reply = yield requests.enter_line(buyer, self._sale)
        while not (won := _WON_ENTRY.search(reply)):
            _expect_any("a buyer in line", reply, b'"state":"waiting"', _BUSY)
            yield Pause(_LONGEST_PAUSE, urgent=False)
            reply = yield requests.poll_entry(buyer, self._sale)
        return won[1].decode()

    def _try_again(self, buyer: int) -> Steps:
        while True:
            yield Pause(_LONGEST_PAUSE, urgent=False)
            if order := _order_in((yield requests.buy(buyer, self._sale))):
                return order

    def _check_out(self, buyer: int, order: str, *, pays: bool) -> Buyer:
        pause = _FIRST_PAUSE
        while True:
            yield Pause(pause, urgent=True)
            reply = yield requests.poll_by_id(buyer, order)
            if _UNPAID in reply or _EXPIRED in reply:
                break
            _expect_any("a winner's poll", reply, _QUEUED, _BUSY, _ON_ITS_WAY, _NOT_YET_IN_SPRING)
            pause = min(2 * pause, _LONGEST_PAUSE)
        _expect_any(f"the poll for order {order}", reply, order.encode())

        if not pays:
            return
        if _SUCCESS in (reply := (yield requests.pay(order))):
            self.paid[order] = buyer
        else:
            _expect_any("a payment", reply, b'"code":"order_ended"', _TOO_LATE_IN_SPRING)
            self.too_late += 1


def _order_in(reply: bytes) -> str | None:
    """Of the reply to a purchase."""
    if _SOLD_OUT in reply:
        return None
    if not (win := _WIN.search(reply)):
        raise WrongOutcome(f"a purchase got {reply.decode()}")
    return win[1].decode()


def _expect_any(what: str, reply: bytes, *marks: bytes) -> None:
    for mark in marks:
        if mark in reply:
            return
    raise WrongOutcome(f"{what} got {reply.decode()}")
