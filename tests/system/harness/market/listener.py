"""The shop's webhook, which no fault touches."""

import time

from ..feed import meaning
from ..planting import pages
from ..waiting import eventually
from ..webhooks import Endpoint, status
from .floor import PATIENCE


class Listener:
    def __init__(self, shop):
        self._shop = shop
        self.endpoint = shop.own(Endpoint())
        self._accepted = []  # Each is a time, and the last event that the service then knew to be accepted.

    def catch_up(self):
        """Waits until the events so far are known to be accepted. Every dump has an earlier cursor."""
        newest = self._shop.scalar("SELECT MAX(last_sequence) FROM seckill_event")
        eventually(lambda: status(self._shop)["delivered"] >= newest, PATIENCE, what="the webhook")
        self._accepted.append((time.monotonic(), newest))

    def assert_it_agrees_with(self, reader):
        """It got every event of the feed, and no number meant two things to it or to the reader."""
        feed = pages(self._shop.admin, "/admin/events", 1000)
        self.endpoint.wait_for(feed[-1]["sequence"])
        received = self.endpoint.received()
        assert {event["sequence"] for event in feed} - {event["sequence"] for event in received} == set()
        meanings = {}
        for event in [*received, *reader.events, *feed]:
            assert meanings.setdefault(event["sequence"], meaning(event)) == meaning(event)

    def assert_nothing_accepted_came_again(self):
        assert self._accepted
        for since, newest in self._accepted:
            assert [event for event in self.endpoint.received(since) if event["sequence"] <= newest] == []
