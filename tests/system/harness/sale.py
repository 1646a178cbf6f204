import uuid
from datetime import UTC, datetime, timedelta

from .crowd import Crowd
from .http import Reply
from .waiting import eventually


def with_key(key=None):
    """The header `Idempotency-Key`, by default with a new key."""
    return {"Idempotency-Key": key or str(uuid.uuid4())}


def sums_of(takings):
    """(paid units, paid value, refunded units, refunded value). Fails unless the net follows from them."""
    assert takings["netValue"] == takings["paidValue"] - takings["refundedValue"], takings
    return tuple(takings[name] for name in ("paidUnits", "paidValue", "refundedUnits", "refundedValue"))


class Order(Reply):
    """The reply to a purchase and, after a win or `duplicate`, the order that it names.

    The shop's calls return their replies. `via` chooses the `serve` process.
    """

    def __init__(self, shop, buyer, reply):
        super().__init__(reply.status, reply.headers, reply.body)
        self.shop = shop
        self.buyer = buyer

    @classmethod
    def known(cls, shop, buyer, order_id):
        """An order whose purchase the test did not make."""
        order = cls(shop, buyer, Reply(200, {}, b""))
        order.json = {"orderId": order_id}
        return order

    @property
    def id(self):
        assert "orderId" in self.json, f"no order: {self!r}"
        return self.json["orderId"]

    def get(self, via=None):
        """The order as the shop sees it, with its history."""
        return (via or self.shop).admin.get(f"/admin/orders/{self.id}")

    def wait_for(self, state, timeout=30):
        path = f"/admin/orders/{self.id}"

        def reached():
            assert (reply := self.shop.admin.get(path)).state == state, reply
            return self

        return eventually(reached, timeout, what=f"order {self.id} to be {state}")

    def stored(self):
        return self.wait_for("unpaid")

    def units(self):
        """How many are (open, redeemed, refunded)."""
        order = self.get().ok()
        used = order["redeemedQuantity"], order["refundedQuantity"]
        return order["quantity"] - sum(used), *used

    def checkout(self, seconds):
        """Until so many seconds from now, less the fraction of a second."""
        until = datetime.now(UTC) + timedelta(seconds=seconds)
        return self._change("checkout", None, json={"until": until.isoformat(timespec="seconds")})

    def pay(self, payment_id=None, via=None, **fields):
        payment = {"paymentId": payment_id or f"payment-{self.id}", "payType": 1} | fields
        return self._change("pay", via, json=payment)

    def cancel(self, via=None):
        return self._change("cancel", via)

    def redeem(self, via=None, **options):
        return self._change("redeem", via, **options)

    def refund(self, via=None, **options):
        return self._change("refund", via, **options)

    def unredeem(self, via=None, **options):
        return self._change("unredeem", via, **options)

    def redeem_part(self, quantity, *, key=None, via=None, **fields):
        return self.redeem(via, json={"quantity": quantity} | fields, headers=with_key(key))

    def unredeem_part(self, quantity, *, key=None, via=None, **fields):
        return self.unredeem(via, json={"quantity": quantity} | fields, headers=with_key(key))

    def refund_part(self, quantity, *, key=None, via=None, **fields):
        return self.refund(via, json={"quantity": quantity} | fields, headers=with_key(key))

    def cancel_as_buyer(self, via=None):
        return self.shop.buyer(self.buyer, via).post(f"/voucher-order/{self.id}/cancel")

    def _change(self, verb, via, **options):
        return (via or self.shop).admin.post(f"/admin/orders/{self.id}/{verb}", **options)


class Audit:
    """What `seckill audit --json` found. An audit that could not be made fails the test."""

    def __init__(self, result):
        assert result.stdout, f"the audit gave no report: {result!r}"
        self.result = result
        self.json = result.json
        self.balanced = self.json["balanced"]
        assert self.balanced == (self.json["differenceCount"] == 0) == (not self.json["differences"]), result
        assert result.status == (0 if self.balanced else 1), result

    @property
    def differences(self):
        """Each as (kind, buyer, order id), with None for what it does not concern."""
        return [(each["kind"], each.get("userId"), each.get("orderId")) for each in self.json["differences"]]

    def __repr__(self):
        return repr(self.result)


class Sale:
    def __init__(self, shop, voucher_id):
        self.shop = shop
        self.id = voucher_id

    def buy(self, buyer, via=None, **options):
        reply = self.shop.buyer(buyer, via).post(f"/voucher-order/seckill/{self.id}", **options)
        return Order(self.shop, buyer, reply)

    def buy_when_available(self, buyer, via=None, timeout=30):
        """Asks until the buyer has an order: through `sold_out`, `busy` and a lost yes."""

        def won():
            order = self.buy(buyer, via)
            assert order.success or order.code == "duplicate", order
            return order

        return eventually(won, timeout, what=f"buyer {buyer} to win")

    def certain_answer(self, buyer):
        """Asks until the answer is neither `busy` nor `unconfirmed`. Gives its code, or "won"."""

        def certain():
            code = self.buy(buyer).code or "won"
            assert code not in ("busy", "unconfirmed"), code
            return code

        return eventually(certain)

    def stored_order(self, buyer, quantity=1):
        """Asks until the buyer has an order with a row, which is paid if it is free."""

        def won():
            order = self.buy(buyer, json={"quantity": quantity})
            assert order.success, order
            return order

        order = eventually(won, what=f"buyer {buyer} to win")
        eventually(lambda: order.get().state in ("unpaid", "paid"), what=f"the row of order {order.id}")
        return order

    def paid_order(self, buyer, quantity=1):
        order = self.stored_order(buyer, quantity)
        order.pay().ok()
        return order

    def crowd(self, buyers, via=None, **options):
        """Logs `buyers` in and starts a `Crowd` on the processes `via`, by default every gateway."""
        buyers = list(buyers)
        self.shop.login_once(buyers)
        via = via or [server for server in self.shop.servers if server.is_gateway]
        ports = [getattr(server, "port", server) for server in via]
        return self.shop.own(Crowd(ports, self.id, buyers, self.shop.token, **options))

    def get(self):
        """The sale as buyers see it."""
        return self.shop.http.get(f"/voucher/seckill/{self.id}")

    def pause(self):
        return self.shop.admin.post(f"/admin/sales/{self.id}/pause")

    def resume(self):
        return self.shop.admin.post(f"/admin/sales/{self.id}/resume")

    def repair(self):
        return self.shop.admin.post(f"/admin/sales/{self.id}/repair")

    def restock(self, delta, **options):
        return self.shop.admin.post(f"/admin/sales/{self.id}/restock", {"delta": delta}, **options)

    def call_off(self, **fields):
        return self.shop.admin.post(f"/admin/sales/{self.id}/call-off", fields or None)

    def takings(self, **query):
        """As (paid units, paid value, refunded units, refunded value)."""
        return sums_of(self.shop.takings(voucherId=self.id, **query).ok())

    def stray_payments(self, state="due"):
        """{payment id: the payment}"""
        listed = self.shop.stray_payments(state).items()
        return {payment_id: payment for payment_id, payment in listed if payment.get("voucherId") == self.id}

    def key(self, what):
        """The name of one of the sale's Redis keys, such as "stock" or "order"."""
        clustered = "+cluster" in self.shop.settings["redis"]["url"]
        return f"seckill:{what}:{{{self.id}}}" if clustered else f"seckill:{what}:{self.id}"

    @property
    def redis_stock(self):
        stock = self.shop.redis.get(self.key("stock"))
        return None if stock is None else int(stock)

    @property
    def mysql_stock(self):
        return self.shop.scalar("SELECT stock FROM tb_seckill_voucher WHERE voucher_id = %s", self.id)

    def rows(self):
        """The sale's rows of tb_voucher_order."""
        return self.shop.sql("SELECT * FROM tb_voucher_order WHERE voucher_id = %s ORDER BY id", self.id)

    def live_orders(self):
        """{buyer: order id} from MySQL, comparable with `Crowd.wins`. Fails if a buyer has two."""
        live = [row for row in self.rows() if row["status"] not in (4, 6)]
        orders = {row["user_id"]: str(row["id"]) for row in live}
        assert len(orders) == len(live), "a buyer has two live orders"
        return orders

    def wait_for_rows(self, count, timeout=60):
        """Waits until the sale has at least `count` rows, and returns them all."""
        query = "SELECT COUNT(*) FROM tb_voucher_order WHERE voucher_id = %s"

        def stored():
            assert (found := self.shop.scalar(query, self.id)) >= count, f"{found} rows"
            return True

        eventually(stored, timeout, what=f"{count} rows")
        return self.rows()

    def audit(self, binary=None):
        return Audit(self.shop.run("audit", self.id, "--json", binary=binary))
