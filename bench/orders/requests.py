"""What buyers and the shop ask for. Order ids are strings, as in replies."""

from typing import NamedTuple

from harness import Reply, Shop

_HEAD = (
    "%s %s HTTP/1.1\r\nHost: shop\r\nUser-Agent: bench\r\nAccept: application/json\r\n"
    "Content-Type: application/json\r\nContent-Length: %d\r\nauthorization: %s\r\n\r\n%s"
)


class Request(NamedTuple):
    method: str
    path: str
    authorization: str
    body: str = ""
    orders: tuple[str, ...] = ()
    """Those that the right reply shows."""

    def encode(self) -> bytes:
        return (_HEAD % (self.method, self.path, len(self.body), self.authorization, self.body)).encode()

    def is_answered_by(self, reply: Reply) -> bool:
        items = reply.data if isinstance(reply.data, list) else [reply.data]
        shown = [item["orderId"] for item in items if isinstance(item, dict) and "orderId" in item]
        return sorted(shown) == sorted(self.orders)


def _token(buyer: int) -> str:
    return f"{buyer:032d}"


def buy(buyer: int, sale: int) -> Request:
    return Request("POST", f"/voucher-order/seckill/{sale}", _token(buyer))


def enter_line(buyer: int, sale: int) -> Request:
    return Request("POST", f"/voucher-order/seckill/{sale}/entry", _token(buyer))


def poll_entry(buyer: int, sale: int) -> Request:
    return Request("GET", f"/voucher-order/seckill/{sale}/entry", _token(buyer))


def poll_by_id(buyer: int, order: str) -> Request:
    return Request("GET", f"/voucher-order/{order}", _token(buyer), orders=(order,))


def poll_by_sale(buyer: int, sale: int, *order: str) -> Request:
    return Request("GET", f"/voucher-order/seckill/{sale}", _token(buyer), orders=order)


def list_orders(buyer: int, *orders: str) -> Request:
    return Request("GET", "/voucher-order/of/me", _token(buyer), orders=orders)


def cancel(buyer: int, order: str) -> Request:
    return Request("POST", f"/voucher-order/{order}/cancel", _token(buyer), orders=(order,))


def read(path: str) -> Request:
    """An open route."""
    return Request("GET", path, "")


def pay(order: str) -> Request:
    """The payment's id is the order's, after "payment-"."""
    body = f'{{"paymentId":"payment-{order}","payType":2}}'
    return Request("POST", f"/admin/orders/{order}/pay", f"Bearer {Shop.admin_token}", body, (order,))
