"""The webhook's receiver. The shop hands out codes, takes them back and refunds only on seckill's word."""

import secrets

from standardwebhooks import Webhook

from .database import Database


def receive(database: Database, secret: str, body: bytes, headers: dict[str, str]) -> None:
    """Raises `WebhookVerificationError` unless seckill signed the delivery."""
    delivery = Webhook(secret).verify(body, headers)
    # The line's events, if the webhook carries them too, have numbers of their own.
    events = delivery["data"] if delivery["type"] == "order.events" else []
    # An event may come twice. Its number is stored in the same transaction as its effect, so it acts once.
    with database.transaction() as sql:
        for event in events:
            if not sql.execute(
                "INSERT OR IGNORE INTO handled_events VALUES (?)", [event["sequence"]]
            ).rowcount:
                continue
            # The state would mislead: an order is also `paid` after a part was refunded, or a scan undone.
            cause, payment_id = event["cause"], event.get("paymentId")
            if cause == "pay":
                code = secrets.token_hex(5).upper()
                sql.execute("INSERT OR IGNORE INTO codes VALUES (?, ?)", [payment_id, code])
            elif payment_id and cause in ("begin_refund", "refund", "unredeem"):
                sql.execute(
                    "INSERT INTO refunds_to_make VALUES (?, ?)", [event["sequence"], event["orderId"]]
                )
                if event["state"] == "refunded":
                    sql.execute("DELETE FROM codes WHERE payment_id = ?", [payment_id])
