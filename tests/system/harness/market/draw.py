"""A draw that closes among the faults. What it has published stands, and it leaves out no confirmed entry."""

import itertools
import threading
import time
from datetime import datetime

from ..line import DrawSale, in_seconds, manifest_of, ranked, sha256
from ..waiting import eventually
from .actors import Actor
from .floor import PATIENCE

STOCK = 3
BUYERS = range(2000, 2100)


class Draw:
    """Its winners keep their units, and its buyers do nothing else."""

    def __init__(self, shop):
        shop.login_once(BUYERS)
        self.sale = DrawSale(shop, STOCK, pay_within=3600).join(*BUYERS[:STOCK])
        # Of each entry that has not left: its buyer, and the `time.time()` at which it was confirmed.
        self.entries = {entry["ticket"]: (buyer, time.time()) for buyer, entry in self.sale.told.items()}
        self.published = {"commitment": self.sale.commitment}
        self.due = threading.Event()  # Tells the entrant to bring the draw's time forward.

    def owns(self, order):
        return order["voucherId"] == self.sale.id

    def see(self, view):
        """From the close on, the published draw may only gain fields."""
        assert self.published.items() <= view.items(), (self.published, view)
        if "manifestHash" in view:
            self.published = view

    def close(self):
        """Unless that has been done."""

        def closed():
            reply = self.sale.edit(drawTime=in_seconds(1))
            return reply.success or reply.code == "draw_closed"

        eventually(closed, PATIENCE)

    def assert_it_was_drawn_once_among_all_entries(self):
        self.close()
        self.see(draw := self.sale.wait_for_field("seed", PATIENCE))
        manifest = self.sale.manifest()
        tickets = {line.split()[0] for line in manifest.splitlines()}
        closed = datetime.fromisoformat(draw["drawTime"]).timestamp()
        in_time = {ticket for ticket, (_, confirmed) in self.entries.items() if confirmed < closed}
        assert in_time <= tickets <= self.entries.keys(), (draw, manifest, self.entries)

        assert manifest == manifest_of(dict.fromkeys(tickets, 1))
        assert (draw["manifestHash"], draw["commitment"]) == (sha256(manifest), sha256(draw["secret"]))
        assert draw["seed"] == sha256(
            f"{draw['secret']}:{sha256(manifest)}:{draw.get('beaconSignature', '')}"
        )
        ranking = [self.entries[ticket][0] for ticket in ranked(draw["seed"], tickets)]
        latecomers = [buyer for ticket, (buyer, _) in self.entries.items() if ticket not in tickets]
        self.sale.comes_to(ranking[:STOCK], waiting=ranking[STOCK:] + latecomers)
        assert len(self.sale.rows()) == STOCK


class Entrant(Actor):
    """Enters one buyer after another, lets some leave, watches the draw, and closes it when it is due."""

    def __init__(self, floor, dice):
        super().__init__(floor, dice)
        self._draw = floor.draw
        self._buyers = iter(BUYERS[STOCK:])
        self._may_be_closed = self._is_closed = False

    def step(self):
        if self._draw.due.is_set() and not self._is_closed:
            self._close()
        for buyer in itertools.islice(self._buyers, 1):
            with self.floor.at_the_till():
                self._enter(buyer)
        self._draw.see(self.floor.ask(self.dice, None, "GET", self._draw.sale.path).reply.ok())
        self.floor.seen["published"] += "manifestHash" in self._draw.published

    def _enter(self, buyer):
        token, path = self.floor.shop.token(buyer), f"/voucher-order/seckill/{self._draw.sale.id}/entry"
        outcome = self.floor.ask(self.dice, token, "POST", path)
        ticket = outcome.reply.ok()["ticket"]
        self._draw.entries[ticket] = (buyer, time.time())
        # A try that got no answer could still arrive, and enter the buyer again.
        if not self._may_be_closed and not outcome.doubts and self.dice.random() < 0.3:
            assert self.floor.ask(self.dice, token, "DELETE", path).reply.state == "left"
            del self._draw.entries[ticket]

    def _close(self):
        self._may_be_closed = True
        path = f"/admin/sales/{self._draw.sale.id}"
        reply = self.floor.admin(self.dice, "PATCH", path, {"drawTime": in_seconds(1)}).reply
        # The time may have passed before the request got through.
        assert reply.success or reply.code in ("draw_closed", "invalid"), reply
        self._is_closed = reply.code != "invalid"
