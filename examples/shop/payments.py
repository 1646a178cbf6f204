"""A pretend payment: the money is a row in the shop's database. What seckill is told is real."""

import uuid

from .database import Database
from .seckill import Refused, Seckill


def pay(database: Database, seckill: Seckill, *, order_id: int, subject: str, token: str) -> None:
    """Charges an order at most once, however often it is called, and refunds what seckill will not take."""
    amount = seckill.price_of(order_id, token)
    with database.transaction() as sql:
        charge = str(order_id), str(uuid.uuid4()), subject, amount
        sql.execute("INSERT OR IGNORE INTO payments VALUES (?, ?, ?, ?, 0)", charge)
        found = sql.execute("SELECT payment_id FROM payments WHERE order_id = ?", [str(order_id)])
        (payment_id,) = found.fetchone()
    try:
        seckill.report_payment(order_id, payment_id, amount)
    except Refused as refusal:
        if refusal.code not in ("order_ended", "already_paid"):
            raise
        with database.transaction() as sql:
            sql.execute("UPDATE payments SET refunded = 1 WHERE order_id = ?", [str(order_id)])
        raise Refused(refusal.code, "This order can no longer be paid. Your money is refunded.") from refusal


def receipts(database: Database, subject: str) -> list[dict[str, object]]:
    """A customer's payments, newest first. `code` is None until the webhook has issued the voucher."""
    with database.transaction() as sql:
        rows = sql.execute(
            "SELECT order_id, amount, refunded, code FROM payments LEFT JOIN vouchers USING (order_id)"
            " WHERE subject = ? ORDER BY payments.rowid DESC LIMIT 100",
            [subject],
        )
        return [dict(zip(("orderId", "amount", "refunded", "code"), row, strict=True)) for row in rows]
