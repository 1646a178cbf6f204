"""What the shop does between its payment provider and seckill. Every step may be repeated."""

from datetime import UTC, datetime, timedelta
from typing import Any

from .database import Database
from .provider import Entry, Provider
from .seckill import Refused, Seckill

_TIME_TO_PAY = timedelta(minutes=10)
_TIME_TO_REPORT = timedelta(minutes=2)
# With these, seckill has listed the payment as stray, or knows that it went back.
_STRAY = {"order_ended", "already_paid", "wrong_amount", "no_such_order", "payment_returned"}


class Payments:
    def __init__(self, database: Database, seckill: Seckill, provider: Provider) -> None:
        self._database = database
        self._seckill = seckill
        self._provider = provider

    def check_out(self, subject: str, order: Any) -> str:
        """Holds the order, and only then lets the buyer pay. Returns the payment's id."""
        order_id, amount = order["orderId"], order["payValue"]
        closes = datetime.now(UTC) + _TIME_TO_PAY
        self._seckill.checkout(order_id, until=closes + _TIME_TO_REPORT)
        with self._database.transaction() as sql:
            # A second click leads to the same checkout, so it cannot charge the buyer again.
            earlier = sql.execute(
                "SELECT MAX(payment_id) FROM receipts WHERE order_id = ? AND NOT refunded", [order_id]
            ).fetchone()[0]
            payment_id = self._provider.open_checkout(
                order_id, amount, closes=closes.timestamp(), payment_id=earlier
            )
            receipt = payment_id, order_id, subject, amount, order["currency"]
            sql.execute("INSERT OR IGNORE INTO receipts VALUES (?, ?, ?, ?, ?, 0, 0)", receipt)
        return payment_id

    def take_report(self, report: Entry) -> None:
        """Raises an error unless seckill has it now, and the provider then sends it again."""
        match report.kind:
            case "charge":
                self._pass_on_payment(report)
            case "refund":
                self._pass_on_refund(report)
            case "return":
                self._seckill.mark_returned(report.payment_id)
        with self._database.transaction() as sql:
            sql.execute(
                "UPDATE receipts SET paid = 1, refunded = MAX(refunded, ?) WHERE payment_id = ?",
                [report.refunded, report.payment_id],
            )

    def _pass_on_payment(self, report: Entry) -> None:
        try:
            self._seckill.pay(report.order_id, report.payment_id, report.amount)
        except Refused as refusal:
            if refusal.code not in _STRAY:
                raise

    def _pass_on_refund(self, report: Entry) -> None:
        """It names the payment, because the report of that may still be on its way."""
        order = self._seckill.order(report.order_id)
        if order.get("paymentId") != report.payment_id:
            self._seckill.refund(report.order_id, report.payment_id, amount=report.amount)
            return
        # The report's running total is used, so it does not matter which reports came before it.
        booked = order["refundedValue"]
        if report.refunded <= booked or report.refunded < _owed_in_all(order):
            return  # Seckill has it already, or a later report will cover it.
        self._seckill.refund(
            report.order_id,
            report.payment_id,
            quantity=open_units(order)
            if report.refunded == order["payValue"]
            else order.get("refundingQuantity", 0),
            amount=report.refunded - booked,
            # Of two reports that saw the same order, seckill takes one. The other fails, and comes again.
            key=f"{report.payment_id}-after-{booked}",
        )

    def make_refunds(self) -> None:
        """Moves the money for each refund that an event told of: a buyer's, staff's or a call-off's."""
        with self._database.transaction() as sql:
            to_make = sql.execute("SELECT sequence, order_id FROM refunds_to_make").fetchall()
        for sequence, order_id in to_make:
            order = self._seckill.order(order_id)
            self._provider.refund(order["paymentId"], up_to=_owed_in_all(order))
            with self._database.transaction() as sql:
                sql.execute("DELETE FROM refunds_to_make WHERE sequence = ?", [sequence])

    def return_stray_payments(self) -> None:
        """Each stays on seckill's list until the provider reports that it has gone back."""
        for stray in self._seckill.due_stray_payments():
            self._provider.refund(stray["paymentId"], kind="return")

    def receipts(self, subject: str) -> list[dict[str, object]]:
        """What a customer was charged, newest first. `code` is None until the webhook has issued it."""
        with self._database.transaction() as sql:
            rows = sql.execute(
                "SELECT payment_id AS paymentId, order_id AS orderId, amount, currency, paid, refunded, code"
                " FROM receipts LEFT JOIN codes USING (payment_id)"
                " WHERE subject = ? ORDER BY receipts.rowid DESC LIMIT 100",
                [subject],
            ).fetchall()
        # Until its report comes, only the provider knows whether a checkout was paid or abandoned.
        return [dict(row) for row in rows if row["paid"] or self._provider.has_charged(row["paymentId"])]


def open_units(order: Any) -> int:
    """Those that are neither redeemed nor refunded."""
    return int(order["quantity"] - order["redeemedQuantity"] - order["refundedQuantity"])


def _owed_in_all(order: Any) -> int:
    """What has been refunded, and what is about to be."""
    return int(order["refundedValue"] + order.get("refundingValue", 0))
