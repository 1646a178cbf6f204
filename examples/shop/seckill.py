"""The calls that the shop's server makes to seckill."""

from datetime import UTC, datetime, timedelta
from typing import Any

import requests

_SKU = "hot-pot"


class Refused(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Seckill:
    """Each call raises `Refused`, or a `requests.RequestException` if its outcome is unknown.

    All are safe to repeat.
    """

    def __init__(self, url: str, admin_token: str) -> None:
        self.url = url
        self._admin_token = admin_token

    def currency_digits(self) -> int:
        """How many decimals an amount has. For a few currencies a browser would guess wrong."""
        return int(self._call("GET", "/admin/status")["currencyDigits"])

    def open_sale(self) -> int:
        """The sale of an earlier start, unless that is over."""
        for sale in self._call("GET", f"/admin/sales?sku={_SKU}&limit=1"):
            if sale["state"] not in ("ended", "called_off"):
                return int(sale["id"])
        now = datetime.now(UTC)
        sale = {
            "title": "Hot pot for two",
            "sku": _SKU,
            "payValue": 8000,
            "actualValue": 10000,
            "stock": 100,
            "beginTime": now.isoformat(),
            "endTime": (now + timedelta(days=7)).isoformat(),
            "payWithin": 300,
        }
        return int(self._call("POST", "/voucher/seckill", sale))

    def buyers_order(self, order_id: str, buyer_token: str) -> Any:
        """Asked with the buyer's own token, so that another buyer's order is not found."""
        return self._call("GET", f"/voucher-order/{order_id}", token=buyer_token)

    def order(self, order_id: str) -> Any:
        return self._call("GET", f"/admin/orders/{order_id}")

    def checkout(self, order_id: str, until: datetime) -> None:
        self._call("POST", f"/admin/orders/{order_id}/checkout", {"until": until.isoformat()})

    def pay(self, order_id: str, payment_id: str, amount: int) -> None:
        payment = {"paymentId": payment_id, "amount": amount, "payMethod": "pretend card"}
        self._call("POST", f"/admin/orders/{order_id}/pay", payment)

    def begin_refund(self, order_id: str) -> None:
        self._call("POST", f"/admin/orders/{order_id}/refund", {"pending": True})

    def refund(self, order_id: str, payment_id: str, *, key: str = "", **part: int) -> None:
        self._call("POST", f"/admin/orders/{order_id}/refund", {"paymentId": payment_id, **part}, key=key)

    def due_stray_payments(self) -> Any:
        return self._call("GET", "/admin/stray-payments?limit=1000")

    def mark_returned(self, payment_id: str) -> None:
        self._call("POST", "/admin/stray-payments/returned", {"paymentId": payment_id})

    def _call(
        self, method: str, path: str, body: Any = None, *, token: str | None = None, key: str = ""
    ) -> Any:
        headers = {"Authorization": f"Bearer {self._admin_token if token is None else token}"}
        if key:
            headers["Idempotency-Key"] = key
        reply = requests.request(method, self.url + path, json=body, headers=headers, timeout=15)
        if reply.status_code in (401, 403) or reply.status_code >= 500:
            reply.raise_for_status()
        envelope = reply.json()
        if envelope.get("code") in ("busy", "order_queued"):  # A buyer's route says so with HTTP 200.
            raise requests.HTTPError(envelope["errorMsg"], response=reply)
        if not envelope["success"]:
            raise Refused(envelope["code"], envelope["errorMsg"])
        return envelope["data"]
