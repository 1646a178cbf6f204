"""The shop that the actors share: two servers, the sales, and a record of every reply."""

import collections
import contextlib
import threading
import time
from http.client import HTTPException
from typing import NamedTuple

from ..feed import FeedReader
from ..http import Client, Reply
from ..sale import Sale
from ..waiting import eventually
from .books import PAY_WITHIN, Offer

PATIENCE = 90


class Closed(Exception):
    """Trade was broken off before a request had its final answer."""


class Outcome(NamedTuple):
    reply: Reply
    sent: float  # Of the first try.
    doubts: int  # Tries that may have acted unseen.

    @property
    def gave_up(self):
        return self.reply.code == "busy"


class Floor:
    def __init__(self, shop, sales, *, doomed=(), keeps_its_data=False):
        """`sales` has the total and the rules of each, and `doomed` of those that will be called off.

        With `keeps_its_data`, no store will lose any.
        """
        self.shop = shop
        self.keeps_its_data = keeps_its_data
        self.offers = [
            Offer(self._create_sale(total, rules), total, rules, is_doomed=is_doomed)
            for is_doomed, group in ((False, sales), (True, doomed))
            for total, rules in group
        ]
        self.lines = [offer for offer in self.offers if offer.rules.get("waitList")]
        self.draw = self.listener = None  # Only the storms that restore a dump have them.
        self.buyers = {}
        self.orders = {}
        self.entries = {}
        self.ledger = []  # The provider's: each is a payment's id, and money that came in or went out.
        self.call_off_due = threading.Event()
        self.created = {}  # The title of each sale that was created during the storm.
        self.reader = FeedReader(shop)
        self.line_reader = FeedReader(shop, "line")
        self.objections = []  # Each is a time, and a reply that the books rule out.
        self.seen = collections.Counter()
        self.closing = threading.Event()  # Actors finish their step.
        self.broken_off = threading.Event()  # Actors drop their step.
        self._record = shop.own((shop.folder / "replies.log").open("w", buffering=1))
        self._till = threading.Condition()
        self._buying = 0
        self._till_closed = False

    def _create_sale(self, total, rules):
        """With the short timeouts of a storm, a crowded machine is reason enough for `busy`."""
        voucher = self.shop.voucher(total, pay_within=PAY_WITHIN, **rules)
        key = {"Idempotency-Key": voucher["title"]}
        created = eventually(lambda: self.shop.admin.post("/voucher/seckill", voucher, headers=key).ok())
        return Sale(self.shop, int(created))

    @property
    def went_back(self):
        return any("event=records_went_back" in server.log for server in self.shop.servers)

    def orders_of(self, offer):
        return [order for order in list(self.orders.values()) if order.offer is offer]

    def note(self, *words):
        self._record.write(f"{time.time():.3f} {' '.join(map(str, words))}\n")

    def ask(self, dice, authorization, method, path, json=None, *, headers=None, may_give_up=False):
        """Asks either server until the answer is final.

        With `may_give_up` it sometimes takes `busy` at its word, so that one that did act comes to light.
        """
        sent, doubts = time.monotonic(), 0
        while time.monotonic() < sent + PATIENCE:
            port = dice.choice(self.shop.servers).port
            code, reply = self._try(Client(port, authorization), method, path, json, headers)
            self.seen[code] += 1
            if code in ("lost", "unconfirmed"):
                doubts += 1
            elif code not in ("unreachable", "busy", "order_queued") or (
                code == "busy" and may_give_up and not doubts and dice.random() < 0.3
            ):
                return Outcome(reply, sent, doubts)
            if self.broken_off.wait(0.15):
                raise Closed
        raise TimeoutError(f"{method} {path} was still {code} after {PATIENCE} s")

    def admin(self, dice, method, path, json=None, **options):
        return self.ask(dice, f"Bearer {self.shop.admin_token}", method, path, json, **options)

    def _try(self, client, method, path, json, headers):
        began, reply = time.monotonic(), None
        try:
            reply = client.request(method, path, json, headers=headers)
            code = (reply.code or "yes") if reply.body else "lost"
        except ConnectionRefusedError:
            code = "unreachable"
        except (OSError, HTTPException):
            code = "lost"
        took = f"{time.monotonic() - began:.3f}s"
        self.note(took, client.port, client.authorization, method, path, json or "", reply or code)
        return code, reply

    @contextlib.contextmanager
    def at_the_till(self):
        """Around each call that may give units away."""
        with self._till:
            self._till.wait_for(lambda: not self._till_closed)
            self._buying += 1
        try:
            yield
        finally:
            with self._till:
                self._buying -= 1
                self._till.notify_all()

    def close_the_till(self):
        """Returns when no such call is under way."""
        with self._till:
            self._till_closed = True
            assert self._till.wait_for(lambda: not self._buying, PATIENCE)

    def open_the_till(self):
        with self._till:
            self._till_closed = False
            self._till.notify_all()
