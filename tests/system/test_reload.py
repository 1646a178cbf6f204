"""SIGHUP makes a running `serve` read its settings again."""

import contextlib
import time

import jwt
import pytest

from harness import Client, eventually, free_port
from harness.provider import Provider, SigningKey
from harness.reloading import hang_up, reload, settings_file
from harness.serving import serving_shop
from harness.wire import Wire, at_once, outcome, purchase, request

NEW_TOKEN = "a-new-admin-token-of-the-tests"


@pytest.fixture(scope="module")
def shop(tmp_path_factory, mariadb, rabbitmq):
    with serving_shop(tmp_path_factory, mariadb, rabbitmq) as shop:
        yield shop


@pytest.fixture
def server(shop):
    with contextlib.closing(shop.serve("gateway")) as server:
        yield server


def status_of(server, token, path="/user/me"):
    return Client(server.port, f"Bearer {token}").get(path).status


@pytest.mark.parametrize("limit", ["rate", "buyer_rate", "address_rate", "sale_rate"])
def test_a_rate_comes_and_goes_and_a_reload_does_not_refill_it(shop, server, limit):
    shop.login([1])

    def outcomes():
        """Of one buyer in two sales, or under `sale_rate` of two buyers in one."""
        sale = shop.sale()
        if limit == "sale_rate":
            return [outcome(sale.buy(buyer, server)) for buyer in (1, 2)]
        return [outcome(each.buy(1, server)) for each in (sale, shop.sale())]

    eventually(lambda: outcomes() == ["won", "won"])
    assert reload(server, limit={limit: 0.001}).endswith(f"changed=limit.{limit}")
    assert outcomes() == ["won", "busy"]
    hang_up(server)
    assert outcomes() == ["won" if limit == "sale_rate" else "busy", "busy"]
    reload(server, limit={limit: 0})
    assert outcomes() == ["won", "won"]


def test_the_bounds_on_waiting_requests_and_on_the_outbox_change(idle_shop):
    server = idle_shop.serve("gateway")
    sale, sold_out = idle_shop.sale(), idle_shop.sale(stock=0)
    sale.buy_when_available(1)
    crowd = [purchase(sold_out, 1)] * 20
    assert {outcome(reply) for reply in at_once(server, crowd)} == {"sold_out"}

    reload(server, limit={"waiting": 2, "backlog": 1})
    assert {outcome(reply) for reply in at_once(server, crowd)} == {"sold_out", "busy"}
    assert sale.buy(2).code == "busy"
    reload(server, limit={"backlog": 2})
    assert sale.buy(2).success


@pytest.mark.sanitized
def test_tokens_secrets_keys_and_origins_change_under_an_open_connection(shop, server, own):
    key, secrets = SigningKey("key", "ES256"), ["a" * 32, "b" * 32]
    tokens = [jwt.encode({"sub": "7", "exp": time.time() + 600}, secret) for secret in secrets] + [
        key.token()
    ]
    health = request("GET", "/healthz", "Origin: https://shop.example")
    with Wire(server.port) as wire:
        assert "Access-Control-Allow-Origin" not in wire.ask(health).headers
        reload(server, shop={"jwt_secret": secrets[0]}, login=own(Provider(key)).settings)
        assert [status_of(server, token) for token in tokens] == [200, 401, 200]

        reload(
            server,
            admin={"token": NEW_TOKEN},
            shop={"jwt_secret": secrets[1]},
            login={"audience": "another"},
            http={"allowed_origins": ["https://shop.example"]},
        )
        assert wire.ask(health).headers["Access-Control-Allow-Origin"] == "https://shop.example"
    assert [status_of(server, token) for token in tokens] == [401, 200, 401]
    assert [status_of(server, token, "/metrics") for token in (shop.admin_token, NEW_TOKEN)] == [401, 200]
    assert not any(secret in server.log for secret in [*secrets, NEW_TOKEN])


@pytest.mark.sanitized
def test_a_crowd_notices_no_reload(shop, server):
    sale = shop.sale(stock=100_000)
    sale.buy_when_available(0, server)
    crowd = sale.crowd(range(1, 5000), [server], rate=500)
    for step in range(1, 7):
        limits = {"rate": 1e6 * step, "buyer_rate": 100 * step, "address_rate": 1e6 * step}
        assert "event=reloaded" in reload(server, limit=limits)
        crowd.wait_for("won", 20, after=time.monotonic())
    assert crowd.stop().codes.keys() == {"won"}
    sale.wait_for_rows(len(crowd.wins) + 1)
    assert sale.audit().balanced


def test_wrong_settings_change_nothing_and_say_why(shop, server):
    file = settings_file(server)
    good = file.read_text()
    faults = {
        "unknown key limit.ratte": {"limit": {"ratte": 1}},
        "mysql.url": {"mysql": {"url": "postgres://db/shop"}},
        "Mars/Olympus": {"shop": {"time_zone": "Mars/Olympus"}},
        "needs login.issuer and login.audience": {"login": {"jwks": "keys.json"}},
        "login.jwks cannot be read": {"login": {"jwks": "keys.json", "issuer": "i", "audience": "a"}},
        "login.ca_file cannot be read": {"login": {"ca_file": "nothing.pem"}},
    }
    for cause, sections in faults.items():
        file.write_text(good)
        line = reload(server, admin={"token": NEW_TOKEN}, **sections)
        assert line.startswith("event=reload_failed")
        assert cause in line
        assert server.metrics()["seckill_reload_failed"] == 1  # The old token still reads them.
    file.unlink()
    assert "cannot read the settings file" in hang_up(server)

    file.write_text(good)
    assert hang_up(server) == 'event=reloaded changed=""'
    assert server.metrics()["seckill_reload_failed"] == 0


def test_a_setting_that_needs_a_restart_is_named_each_time_and_the_rest_is_taken(server):
    line = reload(
        server,
        http={"listen": f"127.0.0.1:{free_port()}"},
        shop={"language": "en"},
        admin={"token": NEW_TOKEN},
    )
    assert line.endswith("changed=admin.token")
    assert status_of(server, NEW_TOKEN, "/metrics") == 200
    hang_up(server)
    assert server.log.count("event=restart_needed keys=http.listen,shop.language\n") == 2
