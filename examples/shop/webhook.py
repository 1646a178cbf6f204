"""The webhook's receiver. The shop hands out and takes back vouchers only on seckill's word."""

import secrets

from standardwebhooks import Webhook

from .database import Database


def receive(database: Database, secret: str, body: bytes, headers: dict[str, str]) -> None:
    """Raises `WebhookVerificationError` unless seckill signed the delivery."""
    events = Webhook(secret).verify(body, headers)["data"]
    # An event may come twice. Its number is stored in the same transaction as its effect, so it acts once.
    with database.transaction() as sql:
        for event in events:
            if not sql.execute(
                "INSERT OR IGNORE INTO handled_events VALUES (?)", [event["sequence"]]
            ).rowcount:
                continue
            order_id = event["orderId"]
            if event["state"] == "paid":
                code = secrets.token_hex(5).upper()
                sql.execute("INSERT OR IGNORE INTO vouchers VALUES (?, ?)", [order_id, code])
            elif event["state"] == "refunded":
                sql.execute("DELETE FROM vouchers WHERE order_id = ?", [order_id])
                sql.execute("UPDATE payments SET refunded = 1 WHERE order_id = ?", [order_id])
