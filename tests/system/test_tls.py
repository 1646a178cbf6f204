"""Verified TLS, passwords and Redis ACL users; and that no secret is ever printed."""

import contextlib
import re
from types import SimpleNamespace

import pytest

from harness import MariaDb, RabbitMq, Redis, free_port
from harness.certificates import Authority
from harness.redis_groups import ask

SERVERS = ["redis", "rabbitmq", "mysql"]
REDIS_PASSWORD = "redis-secret p@ss:w/rd%"


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """Three servers with a certificate for 127.0.0.1."""
    folder = tmp_path_factory.mktemp("tls")
    authority = Authority(folder / "authority")
    certificate, key = authority.issue("IP:127.0.0.1")
    redis_port, rabbitmq_port = free_port(), free_port()
    redis_options = ["--tls-port", redis_port, "--tls-auth-clients", "no"]
    redis_options += ["--tls-cert-file", certificate, "--tls-key-file", key]
    servers = {
        "rabbitmq": RabbitMq(
            folder / "rabbitmq",
            f"listeners.ssl.1 = 127.0.0.1:{rabbitmq_port}",
            f"ssl_options.cacertfile = {authority.certificate}",
            f"ssl_options.certfile = {certificate}",
            f"ssl_options.keyfile = {key}",
        ),
        "redis": Redis(folder / "redis", *redis_options, password=REDIS_PASSWORD),
        "mariadb": MariaDb(
            folder / "mariadb",
            f"--ssl-ca={authority.certificate}",
            f"--ssl-cert={certificate}",
            f"--ssl-key={key}",
            "--require-secure-transport",
        ),
    }
    with contextlib.ExitStack() as stack:
        for server in servers.values():
            stack.enter_context(contextlib.closing(server)).start(wait=False)
        for server in servers.values():
            server.start()
        yield SimpleNamespace(
            authority=authority, servers=servers, redis_port=redis_port, rabbitmq_port=rabbitmq_port
        )


def certify(tls, name):
    """Gives the running servers a certificate for another name."""
    certificate, _ = tls.authority.issue(name)
    ask(tls.servers["redis"], "CONFIG", "SET", "tls-cert-file", "", "tls-port", 0)
    ask(tls.servers["redis"], "CONFIG", "SET", "tls-cert-file", str(certificate), "tls-port", tls.redis_port)
    tls.servers["rabbitmq"].evaluate("ssl:clear_pem_cache()")
    mariadb = tls.servers["mariadb"]
    mariadb.sql("ALTER INSTANCE RELOAD TLS" if mariadb.is_mysql else "FLUSH SSL")


def with_tls(url):
    return url.replace("://", "s://", 1)


@pytest.fixture
def tls_shop(make_shop, tls):
    shop = make_shop(servers=tls.servers, migrate=False)
    shop.redis.flushall()
    urls = {
        "redis": shop.redis_server.url_at(tls.redis_port),
        "rabbitmq": shop.rabbitmq.url(shop.vhost, tls.rabbitmq_port),
        "mysql": shop.mariadb.url(shop.database),
    }
    shop.configure(
        **{name: {"url": with_tls(url), "ca_file": tls.authority.certificate} for name, url in urls.items()}
    )
    return shop


def change_urls(shop, pattern, replacement):
    shop.configure(
        **{name: {"url": re.sub(pattern, replacement, shop.settings[name]["url"])} for name in SERVERS}
    )


def assert_no_secret(text, shop):
    for secret in [
        "redis-secret",
        shop.rabbitmq.password,
        shop.mariadb.password,
        "wrong-secret",
        shop.admin_token,
    ]:
        assert secret not in text
    assert "token-of-" not in text


def refusals(shop):
    """{server: why} for those that `doctor` cannot use."""
    result = shop.run("doctor", "--json")
    assert_no_secret(result.stdout + result.stderr, shop)
    return {row["server"]: row["found"] for row in result.json if row["check"] == "reachable"}


def assert_all_refused(shop, cause):
    found = refusals(shop)
    assert sorted(found) == sorted(SERVERS)
    assert all(re.search(cause, why, re.IGNORECASE) for why in found.values()), found


@pytest.mark.slow
@pytest.mark.sanitized
def test_a_sale_runs_over_tls_to_all_three_servers(tls_shop):
    tls_shop.run("migrate").ok()
    server = tls_shop.serve()
    sale = tls_shop.sale(stock=50)

    wins = sale.crowd(range(1, 101)).wait().wins

    sale.wait_for_rows(50)
    assert sale.live_orders() == wins
    assert sale.audit().balanced
    assert_no_secret(server.log + tls_shop.admin.get("/metrics").text, tls_shop)


def test_a_certificate_from_another_authority_is_refused(tls_shop, tmp_path):
    for trusted in (Authority(tmp_path / "other").certificate, None):
        tls_shop.configure(**{name: {"ca_file": trusted} for name in SERVERS})
        assert_all_refused(tls_shop, "certificate")


def test_a_certificate_is_good_only_for_its_name(tls_shop, tls):
    assert refusals(tls_shop) == {}
    change_urls(tls_shop, "127.0.0.1", "localhost")
    assert_all_refused(tls_shop, "certificate|mismatch")

    certify(tls, "DNS:localhost")
    try:
        assert refusals(tls_shop) == {}
        change_urls(tls_shop, "localhost", "127.0.0.1")
        assert_all_refused(tls_shop, "certificate|mismatch")
    finally:
        certify(tls, "IP:127.0.0.1")


def test_a_server_without_tls_is_refused(idle_shop):
    change_urls(idle_shop, "://", "s://")
    idle_shop.configure(redis={"timeout": "500ms"})
    assert_all_refused(idle_shop, "TLS|SSL")


@pytest.mark.parametrize("server", SERVERS)
def test_an_authority_without_tls_is_a_mistake(make_shop, tls, server):
    result = make_shop(migrate=False, **{server: {"ca_file": tls.authority.certificate}}).run("doctor")
    assert result.status == 2
    assert f"{server}.ca_file" in result.stderr


def test_wrong_passwords_are_named_and_never_shown(tls_shop):
    tls_shop.run("migrate").ok()
    mysql = dict(tls_shop.settings["mysql"])
    change_urls(tls_shop, ":[^:]*@", ":wrong-secret@")
    assert_all_refused(tls_shop, "WRONGPASS|ACCESS_REFUSED|Access denied")

    for command in ["serve", "migrate", "audit", "sale list", "parked list", "sessions --count 1"]:
        result = tls_shop.run(*command.split())
        assert result.status == 1, result
        assert re.search("WRONGPASS|ACCESS_REFUSED|Access denied", result.stderr), result
        assert_no_secret(result.stdout + result.stderr, tls_shop)

    server = tls_shop.serve(wait=False, mysql=mysql)
    server.wait_for_log("WRONGPASS")
    server.wait_for_log("ACCESS_REFUSED")
    replies = [
        server.http.get("/readyz"),
        server.admin.post("/admin/sessions", {"id": 1}),
        tls_shop.buyer(1).post("/voucher-order/seckill/1"),
    ]
    assert [reply.status for reply in replies] == [503, 503, 200]
    assert_no_secret(server.log + "".join(reply.text for reply in replies), tls_shop)


def test_a_malformed_url_does_not_show_its_password(make_shop):
    shop = make_shop(migrate=False)
    shapes = [
        "{}://shop:wrong-secret@127.0.0.1:port/0",
        "{}://shop:wrong-secret%@127.0.0.1:1/0",
        "{}://shop:wrong-secret/0",
        "{}:/shop:wrong-secret@127.0.0.1:1/0",
        "{}://127.0.0.1:1/0?passwd=wrong-secret",
        "wrong-secret",
    ]
    for server, scheme in zip(SERVERS, ["redis", "amqp", "mysql"], strict=True):
        for shape in shapes:
            result = shop.run("doctor", env={f"SECKILL_{server.upper()}_URL": shape.format(scheme)})
            assert result.status == 2, (shape, result)
            assert f"{server}.url" in result.stderr
            assert_no_secret(result.stdout + result.stderr, shop)
