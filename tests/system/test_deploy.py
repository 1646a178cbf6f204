"""The files of deploy/, as they are shipped. Only their ports are changed."""

import contextlib
import re

from harness import ROOT, Client, free_port
from harness.nginx import Nginx


def shipped_nginx(folder, *, hmdp, seckill, down=None):
    port = free_port()
    text = (ROOT / "deploy/nginx.conf").read_text()
    if down:
        text, changed = re.subn(rf"weight=\d+;(?=  # {down})", "down;", text)
        assert changed == 1
    ports = {"8080": f"127.0.0.1:{port}", "8081": hmdp, "8082": seckill}
    text = re.sub(r"\b808[012]\b", lambda found: str(ports[found[0]]), text)
    return contextlib.closing(Nginx(folder, port, text).start())


def buy(nginx, sale, buyer):
    sale.shop.login([buyer])
    return Client(nginx.port, sale.shop.token(buyer)).post(f"/api/voucher-order/seckill/{sale.id}")


def test_nginx_uses_a_server_again_as_soon_as_it_is_back(shop, tmp_path):
    server, sale = shop.server, shop.sale(stock=2)
    with shipped_nginx(tmp_path / "nginx", hmdp=free_port(), seckill=server.port, down="hmdp") as nginx:
        buy(nginx, sale, 1).ok()
        with server.down():
            assert buy(nginx, sale, 2).status == 502

        assert buy(nginx, sale, 2).status == 200
        assert "no live upstreams" not in nginx.log


def test_nginx_gives_a_dead_sides_purchases_to_the_other(shop, tmp_path):
    sale = shop.sale(stock=20)
    with shipped_nginx(tmp_path / "nginx", hmdp=free_port(), seckill=shop.server.port) as nginx:
        wins = {buyer: buy(nginx, sale, buyer).json["orderId"] for buyer in range(1, 21)}
        assert "Connection refused" in nginx.log

    sale.wait_for_rows(20)
    assert sale.live_orders() == wins
    assert sale.audit().balanced


def test_the_units_stop_timeout_outlasts_the_longest_drain_that_the_settings_allow(idle_shop):
    unit = (ROOT / "deploy/seckill.service").read_text()
    (minutes,) = re.findall(r"^TimeoutStopSec=(\d+)min$", unit, re.MULTILINE)
    drain = (int(minutes) - 1) * 60  # A minute is for what follows the drain.

    idle_shop.run("sale", "list", env={"SECKILL_HTTP_DRAIN": f"{drain}s"}).ok()
    assert (
        "drain" in idle_shop.run("sale", "list", env={"SECKILL_HTTP_DRAIN": f"{drain + 1}s"}).stderr.lower()
    )
