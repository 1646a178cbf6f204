"""A buyer as the shop's support sees them."""

import hashlib
import itertools
from urllib.parse import quote

import jwt

from .http import Client
from .line import in_seconds
from .planting import figures
from .rules import edit
from .waiting import eventually

JWT_SECRET = "the-secret-that-signs-the-shops-tokens"
_numbers = itertools.count(1)


class Person:
    """A subject is a name, or an int for a numbered user. By default it is a new name.

    `login` is the buyer to give to `Sale` and `LineSale`. Its token tells nothing of who they are.
    """

    def __init__(self, shop, subject=None):
        self.shop = shop
        self.login = f"login-{next(_numbers)}"
        subject = f"person{next(_numbers)}@example.com" if subject is None else subject
        self.subject = str(subject)
        digest = hashlib.sha256(self.subject.encode()).digest()
        self.id = subject if isinstance(subject, int) else 2**62 + (int.from_bytes(digest[:8]) >> 2)
        self.path = f"/admin/buyers/{quote(self.subject, safe='')}"
        self.log_in()

    def log_in(self):
        """Writes their session to Redis, as hmdp does."""
        self.shop.login([self.login])
        owner = self.subject if self.subject == str(self.id) else f"subject:{self.subject}"
        self.shop.redis.hset(f"login:token:{self.shop.token(self.login)}", "id", owner)

    def with_session(self, via=None):
        """An HTTP client with a new session from the API."""
        token = self.shop.admin.post("/admin/sessions", {"subject": self.subject}).ok()
        return Client((via or self.shop.server).port, token)

    def with_jwt(self, via=None):
        token = jwt.encode({"sub": self.subject, "exp": 2**31 - 1}, JWT_SECRET)
        return Client((via or self.shop.server).port, f"Bearer {token}")

    def record(self):
        """Asks until the look-up is answered, which it is not while a sale with a line is rebuilt."""
        return eventually(lambda: self.shop.admin.get(self.path).ok())

    def ban(self, **fields):
        return self.shop.admin.request("PUT", f"{self.path}/ban", fields or None)

    def unban(self):
        return self.shop.admin.request("DELETE", f"{self.path}/ban")

    def erase(self):
        """The first answer that is final."""

        def answered():
            reply = self.shop.admin.request("DELETE", self.path)
            assert reply.status != 503, reply
            return reply

        return eventually(answered)


def remove_entry(sale, ticket):
    return sale.shop.admin.request("DELETE", f"/admin/sales/{sale.id}/line/{ticket}")


def end(*sales):
    for sale in sales:
        eventually(lambda sale=sale: edit(sale, endTime=in_seconds(0)).ok())
    eventually(lambda: {figures(sale)["state"] for sale in sales} == {"ended"})


def await_bans(count, *servers):
    eventually(lambda: {server.metrics()["seckill_bans"] for server in servers} == {count})
