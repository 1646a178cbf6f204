"""A sale with a wait list or a draw, and the draw's arithmetic written a second time."""

import hashlib
from datetime import UTC, datetime, timedelta

from .crowd import Crowd
from .planting import figures, pages, settled
from .sale import Order, Sale
from .waiting import eventually


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat(timespec="seconds")


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def manifest_of(quantities):
    """Of {ticket: quantity}."""
    return "".join(sorted(f"{ticket} {quantity}\n" for ticket, quantity in quantities.items()))


def ranked(seed, tickets):
    return sorted(tickets, key=lambda ticket: sha256(f"{seed}:{ticket}"))


def served(line, units):
    """Those of [(buyer, quantity)] whom so many units reach."""
    winners = []
    for buyer, quantity in line:
        if quantity <= units:
            winners.append(buyer)
            units -= quantity
    return winners


class LineSale(Sale):
    """`told` has the entry that each buyer was given by `join`, as it was then."""

    def __init__(self, shop, stock, existing=None, **fields):
        """It creates the sale, unless `existing` is its id."""
        super().__init__(shop, existing or shop.sale(stock, **({"waitList": True} | fields)).id)
        self.stock = stock
        self.told = {}
        self._path = f"/voucher-order/seckill/{self.id}/entry"

    def enter(self, buyer, quantity=None, via=None):
        return self.shop.buyer(buyer, via).post(
            self._path, None if quantity is None else {"quantity": quantity}
        )

    def entry(self, buyer, via=None):
        return self.shop.buyer(buyer, via).get(self._path)

    def leave(self, buyer, via=None):
        return self.shop.buyer(buyer, via).request("DELETE", self._path)

    def join(self, *buyers, quantity=None):
        """Each in turn asks until the entry is confirmed."""
        for buyer in buyers:
            self.told[buyer] = eventually(lambda buyer=buyer: self.enter(buyer, quantity).ok())
        return self

    def entering_crowd(self, buyers, **options):
        """A `Crowd` that enters. Its "won" means a confirmed entry."""
        self.shop.login_once(buyers)
        ports = [server.port for server in self.shop.servers if server.is_gateway]
        return self.shop.own(Crowd(ports, f"{self.id}/entry", buyers, self.shop.token, **options))

    def wait_for(self, buyer, state, timeout=30):
        def reached():
            reply = self.entry(buyer)
            assert reply.state == state, reply
            return reply.data

        return eventually(reached, timeout, what=f"the entry of buyer {buyer} to be {state}")

    def order_of(self, buyer):
        """Waits until the buyer's entry has won and its order is stored."""
        order_id = self.wait_for(buyer, "won")["orderId"]
        order = Order(self.shop, buyer, self.entry(buyer))
        order.json = {"orderId": order_id}
        eventually(lambda: order.get().state not in (None, "queued"), what=f"the row of order {order_id}")
        return order

    def places(self, *buyers):
        return [eventually(lambda buyer=buyer: self.entry(buyer).ok()).get("place") for buyer in buyers]

    def waiting(self):
        """The buyers in the shop's view of the line, in order."""
        line = pages(self.shop.admin, f"/admin/sales/{self.id}/line", 1000)
        return [entry["userId"] for entry in line if entry["state"] in ("waiting", "entered")]

    def edit(self, **fields):
        return self.shop.admin.patch(f"/admin/sales/{self.id}", fields)

    def wait_for_state(self, state):
        eventually(lambda: figures(self)["state"] == state, what=f"the sale to be {state}")

    def comes_to(self, holders, waiting):
        """Waits until exactly these have live orders and these wait in this order, with a clean audit."""

        def reached():
            assert sorted(self.live_orders()) == sorted(holders)
            assert self.waiting() == list(waiting)
            return settled(self, timeout=0)

        eventually(reached, 60, what="the expected holders and line")


class DrawSale(LineSale):
    """It takes entries until `close()`."""

    def __init__(self, shop, stock, **fields):
        super().__init__(shop, stock, **({"drawTime": in_seconds(1800)} | fields))
        self.path = f"/voucher/seckill/{self.id}/draw"
        self.commitment = self.published()["commitment"]

    @property
    def url(self):
        return self.shop.server.url + self.path

    def published(self):
        return eventually(lambda: self.shop.http.get(self.path).ok())

    def manifest(self):
        reply = self.shop.http.get(f"{self.path}/manifest")
        assert reply.headers["Content-Type"].startswith("text/plain"), reply
        return reply.text

    def close(self):
        """Brings `drawTime` forward to the next second."""
        eventually(lambda: self.edit(drawTime=in_seconds(1)).ok())
        return self

    def wait_for_field(self, name, timeout=60):
        """Returns all that is published once it includes `name`."""
        eventually(lambda: self.published().get(name) is not None, timeout, what=f"the draw's {name}")
        return self.published()

    def ranking(self):
        """Waits for the draw, repeats it from what the buyers were told, and returns them by rank."""
        draw = self.wait_for_field("seed")
        manifest = manifest_of({entry["ticket"]: entry["quantity"] for entry in self.told.values()})
        assert eventually(lambda: [self.manifest()]) == [manifest]
        assert (draw["manifestHash"], draw["entries"]) == (sha256(manifest), len(self.told))
        assert sha256(draw["secret"]) == draw["commitment"] == self.commitment
        assert draw["seed"] == sha256(
            f"{draw['secret']}:{sha256(manifest)}:{draw.get('beaconSignature') or ''}"
        )
        buyers = {entry["ticket"]: buyer for buyer, entry in self.told.items()}
        return [buyers[ticket] for ticket in ranked(draw["seed"], buyers)]

    def assert_fairly_drawn(self):
        """The stock went by rank, and the others wait by rank. Returns the winners and the others."""
        ranking = self.ranking()
        winners = served([(buyer, self.told[buyer]["quantity"]) for buyer in ranking], self.stock)
        others = [buyer for buyer in ranking if buyer not in winners]
        assert self.published()["units"] == self.stock
        self.comes_to(winners, others)
        assert len(self.rows()) == len(winners)
        orders = self.live_orders()
        for rank, buyer in enumerate(ranking, 1):
            # A draw that is made again has its winners before it gives the ranks.
            entry = eventually(lambda buyer=buyer: "rank" in (shown := self.entry(buyer).ok()) and shown)
            assert (entry["ticket"], entry["rank"]) == (self.told[buyer]["ticket"], rank)
            assert entry.get("orderId") == orders.get(buyer)
            assert entry.get("place") == (others.index(buyer) + 1 if buyer in others else None)
        return winners, others


def assert_no_entry_is_told_after_its_end(events):
    ended = set()
    for event in events:
        if event["state"] == "entered":
            assert event["ticket"] not in ended, [
                each for each in events if each["ticket"] == event["ticket"]
            ]
        else:
            ended.add(event["ticket"])


def line_events(shop, sale=None):
    events = pages(shop.admin, "/admin/events?feed=line", 1000)
    return [event for event in events if sale is None or event["voucherId"] == sale.id]
