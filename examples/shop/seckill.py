"""The calls that the shop's server makes to seckill."""

from datetime import UTC, datetime, timedelta
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry


class Refused(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Seckill:
    """Each call raises `Refused`, or a `requests.RequestException` if its outcome is unknown."""

    def __init__(self, url: str, admin_token: str) -> None:
        self.url = url
        self._admin_token = admin_token

    def open_sale(self) -> int:
        now = datetime.now(UTC)
        sale = {
            "title": "Hot pot for two",
            "payValue": 8000,
            "actualValue": 10000,
            "stock": 100,
            "beginTime": now.isoformat(),
            "endTime": (now + timedelta(days=7)).isoformat(),
            "payWithin": 300,
        }
        return int(self._call("POST", "/voucher/seckill", self._admin_token, sale))

    def price_of(self, order_id: int, buyer_token: str) -> int:
        """Asked with the buyer's own token, so that another buyer's order is not found."""
        return int(self._call("GET", f"/voucher-order/{order_id}", buyer_token)["payValue"])

    def report_payment(self, order_id: int, payment_id: str, amount: int) -> None:
        """Safe to repeat with the same `payment_id`."""
        payment = {"paymentId": payment_id, "amount": amount}
        self._call("POST", f"/admin/orders/{order_id}/pay", self._admin_token, payment, retries=4)

    def _call(self, method: str, path: str, token: str, body: Any = None, retries: int = 0) -> Any:
        retry = Retry(retries, allowed_methods=None, status_forcelist=[503], backoff_factor=0.2)
        with requests.Session() as session:
            session.mount(self.url, HTTPAdapter(max_retries=retry))
            headers = {"Authorization": f"Bearer {token}"}
            reply = session.request(method, self.url + path, json=body, headers=headers, timeout=15)
        if reply.status_code == 401 or reply.status_code >= 500:
            reply.raise_for_status()
        envelope = reply.json()
        if not envelope["success"]:
            raise Refused(envelope["code"], envelope["errorMsg"])
        return envelope["data"]
