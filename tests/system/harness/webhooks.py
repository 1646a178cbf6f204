"""A shop's endpoint for webhooks, and what the service says of it."""

import base64
import json

from standardwebhooks import Webhook

from .waiting import eventually
from .website import Website

SECRET, NEXT_SECRET = ("whsec_" + base64.b64encode(bytes([byte]) * 32).decode() for byte in (251, 255))
ACCEPTED = 200, {}, b""


class Endpoint(Website):
    """Replies with `reply(visit)`. `accepted` has the deliveries to which that was a success."""

    def __init__(self, name="shop", tls=None, **settings):
        self.accepted = []
        self.reply = lambda _: ACCEPTED
        super().__init__(self._receive, tls)
        self.settings = {"name": name, "url": f"{self.url}/hook?key=hunter2", "secret": SECRET} | settings

    def _receive(self, visit):
        reply = self.reply(visit)
        if reply and reply[0] < 300:
            self.accepted.append(visit)
        return reply

    @property
    def events(self):
        """As a receiver sees them that checks each signature, and drops a delivery whose id it knows."""
        deliveries = {visit.headers["webhook-id"]: visit for visit in self.accepted[:]}.values()
        return [event for visit in deliveries for event in verified(visit)["data"]]

    def received(self, since=0):
        """Every event that arrived after that `time.monotonic()`, as often as it arrived."""
        return [event for visit in self.visits[:] if visit.time > since for event in verified(visit)["data"]]

    @property
    def sequences(self):
        return [event["sequence"] for event in self.events]

    def wait_for(self, sequence):
        eventually(lambda: sequence in self.sequences, 60, what=f"event {sequence}")


def verified(visit, secret=SECRET):
    return Webhook(secret).verify(visit.body, visit.headers)


def variable(*endpoints):
    """The webhooks as an environment variable, for `serve` and for commands."""
    tables = [
        ", ".join(f"{key} = {json.dumps(value)}" for key, value in each.settings.items())
        for each in endpoints
    ]
    return {"SECKILL_WEBHOOKS": "[" + ", ".join(f"{{{table}}}" for table in tables) + "]"}


def status(shop, name="shop"):
    return {each["name"]: each for each in shop.admin.get("/admin/webhooks").ok()}.get(name, {})


def wait_for_status(shop, name="shop", **wanted):
    def reached():
        found = status(shop, name)
        assert found.items() >= wanted.items(), found
        return found

    return eventually(reached)
