"""A shop's reader of the event feed, and what it may rely on even when MySQL goes back."""

import collections
import itertools

from .planting import pages
from .waiting import eventually


class FeedReader:
    """Follows the feed from its start."""

    def __init__(self, shop, feed="orders"):
        self._shop = shop
        self._path = f"/admin/events?feed={feed}"
        self.cursor = "0"
        self.events = []

    def read(self):
        """Reads to the end. False if it was told to come back later."""
        return self.read_through(self._shop.admin.get)

    def read_through(self, get):
        while (reply := get(f"{self._path}&after={self.cursor}&limit=1000")).success:
            if not reply.data:
                assert reply.json["next"] == self.cursor, reply
                return True
            self.events += reply.data
            self.cursor = reply.json["next"]
        assert (reply.status, reply.code) in [(409, "cursor_ahead"), (503, "busy")], reply
        return False

    def stories(self):
        """{order id: its states}. An order that was stored again counts as announced once."""
        told = collections.defaultdict(list)
        for event in self.events:
            states = told[event["orderId"]]
            if (states, event["cause"]) != ([event["state"]], "store"):
                states.append(event["state"])
        return dict(told)

    def assert_it_missed_nothing(self):
        """Whatever the feed holds now, the reader has it too, and under the same number."""
        feed = pages(self._shop.admin, self._path, 1000)
        eventually(self.read)
        numbers = [event["sequence"] for event in self.events]
        assert all(earlier < later for earlier, later in itertools.pairwise(numbers)), numbers
        mine = {event["sequence"]: meaning(event) for event in self.events}
        for event in feed:
            assert mine.get(event["sequence"]) == meaning(event)


def events_of(order):
    events = pages(order.shop.admin, "/admin/events", 1000)
    return [event for event in events if event["orderId"] == order.id]


def story_of(changes):
    """Each of an order's events, or of the entries of its history, as (cause, state, units, amount)."""
    return [(each["cause"], each["state"], each.get("units"), each.get("amount")) for each in changes]


def meaning(event):
    """A restored event has the time of the process that made it, where the first had MySQL's.

    `payBy` is the order's at the time of reading.
    """
    return {name: value for name, value in event.items() if name not in ("time", "payBy")}
