"""Earlier releases took any digits for a user's number."""

import jwt

from ..http import Client
from ..waiting import eventually

SECRET = "the-secret-that-signs-the-shops-tokens"
PADDED, OF_A_TEST_LOGIN, OF_A_HASH = "007", str(8 * 10**15), str(2**62 + 7)


def user(shop, subject):
    return Client(shop.server.port, jwt.encode({"sub": subject, "exp": shop.redis.time()[0] + 600}, SECRET))


def buy(shop, sale, subject):
    path = f"/voucher-order/seckill/{sale.id}"
    return eventually(lambda: (reply := user(shop, subject).post(path)).code != "busy" and reply)


def leave_orders_of_odd_subjects(shop, save):
    """Each has a sale of its own."""
    purchases = {}
    with shop.serve(shop={"jwt_secret": SECRET}) as server:
        for subject in (PADDED, OF_A_TEST_LOGIN, OF_A_HASH):
            sale = shop.sale()
            purchases[subject] = [sale.id, buy(shop, sale, subject).json["orderId"]]
            sale.wait_for_rows(1)
        assert server.stop() == 0
    save("logins", purchases=purchases)
