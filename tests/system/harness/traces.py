"""Gives buyers a past, and searches every store for what is left of them."""

import base64
import collections
import json
import re
from urllib.parse import quote

from .backups import Dump
from .line import DrawSale, LineSale
from .losses import await_journal
from .planting import make_due, message, order_id, settled
from .rules import new_campaign
from .sale import Order
from .support_desk import end
from .waiting import eventually

PARKED = "seckill.parked"


def spellings(text):
    """In lower case: plain, escaped and in base64, and each of those in up to three layers of hex."""
    plain = text.encode()
    found = {plain, json.dumps(text)[1:-1].encode(), quote(text, safe="").encode()}
    for start in range(3):  # Base64 depends on where in a longer text it begins.
        whole_groups = plain[start:][: (len(plain) - start) // 3 * 3]
        found.add(base64.b64encode(whole_groups))
    for _ in range(3):
        found |= {spelling.hex().encode() for spelling in found}
    return {spelling.lower() for spelling in found}


def parked_messages(shop, queue=PARKED):
    """Their bodies. They stay in the queue."""
    with shop.channel() as channel:
        return list(iter(lambda: channel.basic_get(queue)[2], None))


def _redis_contents(redis):
    readers = {
        "string": redis.get,
        "hash": redis.hgetall,
        "set": redis.smembers,
        "zset": lambda key: redis.zrange(key, 0, -1),
        "list": lambda key: redis.lrange(key, 0, -1),
        "stream": redis.xrange,
        "none": lambda _: "",
    }
    return {key: f"{key} {readers[redis.type(key)](key)}".encode() for key in redis.scan_iter(count=1000)}


def contents(shop):
    """{a table of a dump, a key of Redis, or the parked queue: all that it holds}"""
    _, *tables = re.split(rb"DROP TABLE IF EXISTS `(\w+)`", Dump(shop).text)
    found = {name.decode(): rows for name, rows in zip(tables[::2], tables[1::2], strict=True)}
    return found | _redis_contents(shop.redis) | {PARKED: b"\n".join(parked_messages(shop))}


def traces(shop, *people):
    """{subject: the places that have it or its user id}, without those of whom nothing is found."""
    found = collections.defaultdict(set)
    for place, held in contents(shop).items():
        lowered = held.lower()
        for person in people:
            if any(each in lowered for each in spellings(person.subject) | spellings(str(person.id))):
                found[person.subject].add(place)
    return dict(found)


def await_no_trace(shop, *people):
    def gone():
        assert traces(shop, *people) == {}
        return True

    eventually(gone, what="the last trace to go")


class Past:
    """People take part in every kind of sale. Their orders are open until `finish()`."""

    def __init__(self, shop, people):
        self.shop, self.people = shop, people
        logins = [person.login for person in people]
        count, campaign = len(people), new_campaign()
        shop.admin.request("PUT", f"/admin/campaigns/{quote(campaign)}", {"maxUnits": 9}).ok()
        self.plain = shop.sale(count + 1)
        self.seats = shop.sale(3 * count, campaign=campaign, maxQuantity=3)
        self.no_second_chance = shop.sale(count, campaign=campaign, mayRebuy=False, pay_within=600)
        self.empty = shop.sale(0)
        self.won_line, self.lost_line = LineSale(shop, 0).join(*logins), LineSale(shop, 0).join(*logins)
        self.won_draw = DrawSale(shop, count).join(*logins).close()
        self.lost_draw = DrawSale(shop, 1, maxQuantity=2).join(*logins, quantity=2).close()
        self.sales = [self.plain, self.seats, self.no_second_chance, self.empty]
        self.sales += [self.won_line, self.lost_line, self.won_draw, self.lost_draw]
        self.won_line.restock(count).ok()

        self.redeemed = [self.plain.stored_order(login) for login in logins]
        self.partly_refunded = [self.seats.stored_order(login, 3) for login in logins]
        self.expired = [self.no_second_chance.stored_order(login) for login in logins]
        self.redeemed += [sale.order_of(login) for sale in (self.won_line, self.won_draw) for login in logins]
        self.lost_draw.wait_for_field("seed")
        self.rejected = [self._win_too_many(person, serial) for serial, person in enumerate(people)]
        for person in people:
            person.with_session()
            person.with_session()

    def _win_too_many(self, person, serial):
        """Its message also lies parked, as one of a later release."""
        order = order_id(serial)
        body = json.loads(message(self.empty, 1, {person.id: order})) | {"version": 2}
        if person.subject != str(person.id):
            body["sales"][0]["orders"][0].append(f"1 8000 0 s{person.subject.encode().hex()}")
        self.shop.publish(json.dumps(body))
        self.shop.publish(json.dumps(body | {"version": 99}), routing_key=PARKED)
        return Order.known(self.shop, person.login, order).wait_for("rejected")

    def finish(self):
        """Afterwards nothing stands in the way of an erasure. The reasons name their buyers."""
        for order in self.expired:
            make_due(order)
        for order in self.redeemed + self.partly_refunded:
            order.pay().ok()
        for person, order in zip(self.people, self.partly_refunded, strict=True):
            order.refund_part(1, reason=f"{person.subject} is ill").ok()
        for order in self.redeemed + self.partly_refunded:
            order.redeem().ok()
        for order in self.expired:
            order.wait_for("expired")
        self.await_balance()
        end(*self.sales)
        for person in self.people:
            self.lost_line.wait_for(person.login, "lost")
            self.lost_draw.wait_for(person.login, "lost")
            eventually(lambda person=person: person.ban(reason=f"{person.subject} resells").ok())
            person.unban().ok()
        await_journal(self.shop)
        return self

    def await_balance(self):
        for sale in self.sales:
            settled(sale)

    def assert_draws_verify(self):
        for draw in (self.won_draw, self.lost_draw):
            ticket = draw.told[self.people[0].login]["ticket"]
            self.shop.run("draw", "verify", draw.url, "--ticket", ticket).ok()
