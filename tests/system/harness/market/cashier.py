"""The shop's calls on one trader's orders, and the payment provider behind them.

The provider writes in its ledger first. It reports twice, each time after some of the trader's steps.
"""

import time
from datetime import UTC, datetime
from functools import partial

from .books import LIVE, Change, Payment, Refund


class Cashier:
    def __init__(self, floor, dice):
        self._floor = floor
        self._dice = dice
        self._steps = 0
        self._reports = []  # Each is the step at which it is due, and what passes it on.

    def send_reports(self, *, all_of_them=False):
        """A report that meets `busy` comes again."""
        self._steps += 1
        while due := [each for each in self._reports if all_of_them or each[0] <= self._steps]:
            if self._floor.broken_off.is_set():
                return
            self._reports.remove(report := self._dice.choice(due))
            if not report[1]():
                self._reports.append((self._steps + 1, report[1]))

    def _report_twice(self, pass_on):
        first = self._dice.choice([0, 0, 0, 0, 1, 3, 12])
        self._reports += [(self._steps + delay, pass_on) for delay in (first, self._dice.randint(0, 20))]

    def _call(self, order, verb, body=None, key=None):
        """The outcome, or None if nothing happened."""
        headers = {"Idempotency-Key": key or self._new_key()}
        path = f"/admin/orders/{order.id}/{verb}"
        outcome = self._floor.admin(self._dice, "POST", path, body, headers=headers, may_give_up=True)
        if outcome.gave_up:
            return None
        order.notice(outcome.reply.state)
        return outcome

    def _new_key(self):
        return str(self._dice.getrandbits(64))

    # Before the payment

    def cancel(self, order):
        if outcome := self._call(order, "cancel"):
            if order.state == "unpaid":
                order.move("cancelled")
            order.assert_it_is_in(outcome.reply, 200 if order.state == "cancelled" else 409)

    def checkout(self, order):
        """Half of the buyers then pay."""
        until = int(time.time()) + self._dice.randint(1, 2)  # Times in a request count to the second.
        ends = time.monotonic() + until - time.time()
        outcome = self._call(order, "checkout", {"until": datetime.fromtimestamp(until, UTC).isoformat()})
        if not outcome or (outcome.reply.code == "invalid" and time.monotonic() > ends - 0.01):
            return
        is_open = order.state == "unpaid" and not order.offer.refuses(outcome, "order_ended")
        order.assert_it_is_in(outcome.reply, 200 if is_open else 409)
        if is_open:
            order.checkout_ends = max(order.checkout_ends, ends - 0.01)
            self._floor.seen["checkout"] += 1
            if self._dice.random() < 0.5:
                self.pay(order)

    # Payments

    def pay(self, order):
        """The provider takes the money whatever became of the order, and may give it back at once."""
        amount = self._value_of(order) + (self._dice.random() < 0.07)
        payment = Payment(f"payment-{order.id}-{len(order.payments)}", order, amount)
        order.payments.append(payment)
        self._floor.ledger.append((payment.id, amount))
        self._report_twice(partial(self._report_payment, payment))
        if self._dice.random() < 0.07:
            self._refund_at_the_provider(payment, Refund(self._new_key(), order.quantity, amount))

    def _value_of(self, order):
        if order.value is None:
            view = self._floor.admin(self._dice, "GET", f"/admin/orders/{order.id}").reply.ok()
            order.assert_its_terms(view)
            order.value = view["payValue"]
        return order.value

    def _report_payment(self, payment):
        order, body = payment.order, {"paymentId": payment.id, "amount": payment.amount}
        if payment.amount == order.value and self._dice.random() < 0.3:
            del body["amount"]
        if not (outcome := self._call(order, "pay", body)):
            return False
        if payment.state == "taken":
            refusal = None
        elif payment.state == "returned":
            refusal = "payment_returned"
        elif order.state != "unpaid":
            refusal = "already_paid" if order.state in LIVE else "order_ended"
        elif order.offer.refuses(outcome, "order_ended"):
            refusal = "order_ended"
        else:
            refusal = None if payment.amount == order.value else "wrong_amount"
        assert outcome.reply.code == refusal, (payment, order, outcome)

        if payment.state == "unreported" and refusal:
            self._deal_with_stray(payment)
        elif payment.state == "unreported":
            payment.state, order.payment = "taken", payment
            order.record(Change("pay", order.quantity, payment.amount))
        order.assert_it_is_in(outcome.reply, 409 if refusal else 200)
        return True

    def _deal_with_stray(self, payment):
        """Some are never returned, so that the verdict meets both kinds."""
        payment.state = "due"
        self._floor.seen["stray"] += 1
        if payment.refund or self._dice.random() < 0.4:
            return
        refund = Refund(self._new_key(), payment.order.quantity, payment.amount)
        self._refund_at_the_provider(payment, refund, self._dice.choice([None, self._report_return]))

    def _report_return(self, payment, _refund):
        path, body = "/admin/stray-payments/returned", {"paymentId": payment.id}
        outcome = self._floor.admin(self._dice, "POST", path, body, may_give_up=True)
        if not outcome.gave_up:
            assert outcome.reply.ok()["paymentId"] == payment.id, outcome
            payment.state, payment.refund = "returned", None
        return not outcome.gave_up

    # After the payment

    def redeem(self, order):
        units, body = self._some_units(order, by_default=order.open)
        if order.awaits_a_refund and order.state != "refunding":
            return  # Nothing has told seckill of that refund yet.
        if outcome := self._call(order, "redeem", body):
            is_possible = order.state == "paid" and 0 < units <= order.open
            is_possible = is_possible and not order.offer.refuses(outcome, "refund_pending")
            self._judge(order, outcome.reply, Change("redeem", units, 0), is_possible)

    def unredeem(self, order):
        units, body = self._some_units(order, by_default=order.redeemed)
        if not order.awaits_a_refund and (outcome := self._call(order, "unredeem", body)):
            self._judge(order, outcome.reply, Change("unredeem", units, 0), 0 < units <= order.redeemed)

    def refund(self, order):
        """All that is open, in one step. The money moves once seckill has agreed."""
        self._refund_at_once(order, self._refund_of(order, order.open), None)

    def refund_part(self, order):
        refund = self._some_refund(order, fewest=0 if order.payment and not order.offer.is_doomed else 1)
        self._refund_at_once(order, refund, refund.body)

    def _refund_at_once(self, order, refund, body):
        if order.awaits_a_refund:
            return
        order.may_have_written_off = order.written_off + refund.change.written_off
        if outcome := self._call(order, "refund", body):
            is_possible = order.allows(refund) and (bool(body) or order.open > 0)
            if self._judge(order, outcome.reply, refund.change, is_possible):
                self._floor.ledger.append((order.payment.id, -refund.amount))
        order.may_have_written_off = order.written_off

    def refund_in_two_steps(self, order):
        """A call-off has made the first step. A sale that is yet to be called off has no others."""
        if order.awaits_a_refund or not order.payment:
            return
        if order.offer.is_doomed:
            if order.offer.is_called_off and order.open:
                self._refund_at_the_provider(order.payment, self._refund_of(order, order.open))
            return
        refund = self._some_refund(order, fewest=1)
        body = refund.body | {"pending": True, "paymentId": order.payment.id}
        if not (outcome := self._call(order, "refund", body)):
            return
        if self._judge(order, outcome.reply, Change("begin_refund", refund.units, 0), order.allows(refund)):
            if self._dice.random() < 0.2:
                refund = Refund(refund.key, units=0, amount=0)  # It fails at the provider.
            self._refund_at_the_provider(order.payment, refund)

    def _refund_at_the_provider(self, payment, refund, pass_on=None):
        payment.refund = refund
        payment.order.may_have_written_off += refund.change.written_off
        self._floor.ledger.append((payment.id, -refund.amount))
        self._report_twice(partial(pass_on or self._report_refund, payment, refund))

    def _report_refund(self, payment, refund):
        """A repeat may come when the order has moved on, or has another refund pending."""
        order, body = payment.order, {"paymentId": payment.id} if refund.units else {"quantity": 0}
        if not (outcome := self._call(order, "refund", body, refund.key)):
            return False
        if payment.refund is refund:
            payment.refund = None
            if payment.state == "taken":
                return self._judge(order, outcome.reply, refund.change, is_possible=True)
            self._floor.seen["refunded_first"] += payment.state == "unreported"
            payment.state = "returned"
        order.assert_it_is_in(outcome.reply, 200)
        return True

    def _some_units(self, order, *, by_default):
        """Perhaps more than are there."""
        if self._dice.random() < 0.4:
            return by_default, None
        units = self._dice.randint(1, order.quantity)
        return units, {"quantity": units}

    def _some_refund(self, order, *, fewest):
        """Perhaps of more units or more money than are left."""
        refund = self._refund_of(order, self._dice.randint(fewest, order.quantity))
        amount = self._dice.choice([refund.amount] * 4 + [refund.amount // 2, order.value_left + 1])
        return Refund(refund.key, refund.units, max(amount, 1), restock=self._dice.random() < 0.7)

    def _refund_of(self, order, units):
        price = self._value_of(order) // order.quantity
        return Refund(self._new_key(), units, min(units * price, order.value_left))

    def _judge(self, order, reply, change, is_possible):
        """Whether the change was made. The books take a yes at its word, even one that is wrong."""
        is_a_repeat = not is_possible and reply.json.get("repeated", False)
        if was_made := reply.success and not is_a_repeat:
            order.record(change)
            self._floor.seen["part"] += 0 < change.units < order.quantity
            self._floor.seen["written_off"] += change.written_off
            self._floor.seen[f"did_{change.cause}"] += 1
        order.assert_it_is_in(reply, 200 if is_possible or is_a_repeat else 409)
        return was_made
