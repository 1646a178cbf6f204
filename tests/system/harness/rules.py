"""Buying under a sale's rules."""

import itertools

from .waiting import eventually

_campaigns = itertools.count(1)


def new_campaign():
    return f"campaign {next(_campaigns)}"


def join_groups(shop, buyer, *groups):
    shop.login_once([buyer])
    shop.redis.hset(f"login:token:{shop.token(buyer)}", "groups", ",".join(groups))


def ask_for(sale, buyer, quantity=1, via=None):
    """The first answer that is final."""

    def answered():
        reply = sale.buy(buyer, via, json={"quantity": quantity})
        assert reply.code not in ("busy", "unconfirmed"), reply
        return reply

    return eventually(answered, what=f"an answer for buyer {buyer}")


def win(sale, buyer, quantity=1, via=None):
    """Asks until the buyer wins, as she must once a freed unit is back in Redis."""

    def won():
        reply = sale.buy(buyer, via, json={"quantity": quantity})
        assert reply.success, reply
        return reply

    return eventually(won, what=f"buyer {buyer} to win")


def edit(sale, **fields):
    return sale.shop.admin.patch(f"/admin/sales/{sale.id}", fields)


def stock_on_sale(sale):
    return sale.get().ok()["stock"]


def live_claims(sale):
    """{buyer: (order id, units, total price)} from MySQL."""
    live = [row for row in sale.rows() if row["status"] not in (4, 6)]
    claims = {row["user_id"]: (str(row["id"]), row["quantity"], row["pay_value"]) for row in live}
    assert len(claims) == len(live), "a buyer has two live orders"
    return claims


def campaign_tag(sale):
    """The `{...}` in the names of the Redis keys of a campaign's sale."""
    (key,) = sale.shop.redis.scan_iter(f"seckill:sale:{{*}}:{sale.id}", count=100_000)
    return key.split(":")[2]
