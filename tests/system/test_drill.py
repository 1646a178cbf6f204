"""`seckill drill`: a rehearsal over HTTP that checks the promises, and notices when one is broken."""

import contextlib
import json
import os
import pty
import re
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import BINARY, Process, Proxy, Sale, free_port

# For a drill that is to give up. It also bounds the impostor's answers, which a busy machine delays.
PATIENCE = "10s"


def drill(shop, *words, buyers=500, stock=50, **options):
    return shop.run("drill", "--buyers", buyers, "--stock", stock, "--connections", 16, *words, **options)


def broken(report):
    return [promise["name"] for promise in report["promises"] if not promise["kept"]]


@contextlib.contextmanager
def impostor(reply, tls=None):
    """A server that answers each purchase with `reply(number)`, and sells nothing."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        numbers = iter(range(1, 10**9))

        def do_GET(self):
            self.send_error(404)

        def do_POST(self):
            body = json.dumps(reply(next(self.numbers))).encode()
            head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
            self.wfile.write(head + b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body))

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", free_port()), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def sold_out(_):
    return {"success": False, "code": "sold_out"}


@pytest.mark.sanitized
def test_a_drill_sells_exactly_the_stock_of_an_unlisted_sale(shop):
    report = drill(shop, "--json", buyers=3000, stock=200).ok().json

    assert (report["wins"], report["replies"]["sold_out"], report["orders"]) == (200, 2800, {"unpaid": 200})
    assert (len(report["promises"]), broken(report)) == (5, [])
    assert 0 < report["p50Ms"] <= report["p99Ms"]
    assert report["secondsUntilStored"] > 0
    sale = Sale(shop, report["voucherId"])
    assert len(sale.live_orders()) == 200
    assert sale.audit().balanced
    listed = shop.sale()
    for shop_id in (0, 1):
        offered = [each["id"] for each in shop.http.get(f"/voucher/list/{shop_id}").ok()]
        assert (listed.id in offered, sale.id in offered) == (shop_id == 1, False)


def test_the_table_names_the_figures_and_a_pipe_gets_no_bar(shop):
    result = drill(shop, buyers=1200, stock=2000).ok()
    for line in (
        r"won +1,200",
        r"replies/s +[\d,]+",
        r"latency p99 +[\d.]+ ms",
        r"all stored after +[\d.]+ s",
    ):
        assert re.search(line, result.stdout)
    assert result.stdout.count(" kept ") == 5
    assert "\r" not in result.stdout + result.stderr


def test_a_terminal_gets_a_progress_bar(shop):
    screen, terminal = pty.openpty()
    command = [BINARY, "drill", "--config", shop.config, "--buyers", "100", "--stock", "10"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal) as running:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        os.close(screen)
    assert running.returncode == 0
    assert re.search(rb"\rBuying +\[#+\] +100 of 100", shown)


@pytest.mark.slow
@pytest.mark.settings(limit={"rate": 100, "wait": "0s"})
def test_busy_buyers_ask_again(shop):
    report = drill(shop, "--json", buyers=300, stock=300).ok().json
    assert report["replies"]["busy"] > 0
    assert report["wins"] == 300


@pytest.mark.settings(limit={"rate": 100})
def test_winners_whose_replies_are_lost_ask_again(shop, own, tmp_path):
    proxy = own(Proxy(shop.server.port))
    words = ["--config", shop.config, "--buyers", 300, "--stock", 300, "--connections", 16, "--json"]
    running = own(
        Process([BINARY, "drill", *words, "--url", f"127.0.0.1:{proxy.port}"], tmp_path / "out")
    ).start()
    running.wait_until(lambda: shop.scalar("SELECT COUNT(*) FROM tb_voucher_order"))
    proxy.drop_replies()
    running.wait_until(lambda: proxy.dropped)
    proxy.restore()
    proxy.cut()

    assert running.wait() == 0, running.log
    report = json.loads(running.log)
    assert report["replies"]["no_reply"] > 0
    assert report["replies"]["duplicate"] > 0
    assert report["wins"] == 300


@pytest.mark.sanitized
def test_a_drill_rehearses_payment(shop):
    shop.configure(admin={"listen": f"127.0.0.1:{free_port()}"})
    shop.server.stop()
    url = shop.serve().url
    report = drill(shop, "--json", "--pay", "60%", "--url", url).ok().json
    assert report["orders"] == {"paid": 30, "unpaid": 20}


def test_a_drill_rehearses_expiry(shop):
    report = drill(shop, "--json", "--pay", "0.5", "--pay-within", "2s").ok().json
    paid = report["payments"].get("paid", 0)
    assert report["orders"].get("paid", 0) == paid
    assert report["orders"]["expired"] == report["wins"] - paid >= 25
    assert Sale(shop, report["voucherId"]).redis_stock == 50 - paid


def test_a_drill_with_quantities_counts_units(shop):
    report = drill(shop, "--json", "--max-quantity", 4, stock=101).ok().json
    rows = Sale(shop, report["voucherId"]).rows()
    assert {row["quantity"] for row in rows} == {1, 2, 3, 4}
    assert (sum(row["quantity"] for row in rows), len(rows)) == (101, report["wins"])


@pytest.mark.slow
@pytest.mark.sanitized
def test_scripts_win_a_race_and_only_their_share_of_a_draw(shop):
    report = drill(shop, "--json", "--scripts", "20%", buyers=1500, stock=200).ok().json
    race, wait_list, draw = report["race"], report["waitList"], report["draw"]

    assert {(sale["units"], sale["freedUnits"]) for sale in (race, wait_list, draw)} == {(200, 50)}
    assert race["scriptUnits"] == wait_list["scriptUnits"] == 200
    assert race["outOfTurn"] > 0 == wait_list["outOfTurn"] == draw["outOfTurn"]
    assert 12 <= draw["scriptUnits"] <= 70  # Chance gives 40, and misses this about once in ten million.
    assert [len(sale["promises"]) for sale in (race, wait_list, draw)] == [5, 6, 7]

    shop.run("drill", "--clean").ok()
    for table in ("seckill_draw", "seckill_manifest", "tb_voucher_order"):
        assert shop.scalar(f"SELECT COUNT(*) FROM {table}") == 0
    assert not shop.redis.keys("seckill:line*") + shop.redis.keys("seckill:entries*")


@pytest.mark.slow
def test_the_table_of_a_drill_with_scripts_and_quantities(shop):
    table = drill(shop, "--scripts", "0.1", "--max-quantity", 3, buyers=200, stock=40).ok().stdout
    for kind in ("Wait list", "Draw"):
        assert re.search(rf"{kind}( +\d+ of \d+ \([\d.]+%\)){{2}} +0\n", table), table
    assert table.count(" kept ") == 18


@pytest.mark.slow
def test_a_yes_without_a_row_fails_the_drill(shop):
    with impostor(lambda number: {"success": True, "orderId": str(number)}) as url:
        result = drill(shop, "--json", "--url", url, "--patience", PATIENCE, buyers=20)
    assert result.stdout, result.stderr
    assert (result.status, broken(result.json)) == (1, ["Yes means yes"])
    assert result.json["secondsUntilStored"] is None


def test_refusing_buyers_while_units_are_left_fails_the_drill(shop):
    with impostor(sold_out) as url:
        result = drill(shop, "--url", url, buyers=20)
    assert result.status == 1
    assert re.search(r"Never undersold +BROKEN", result.stdout)


@pytest.mark.slow
def test_a_drill_gives_up_on_a_gateway_that_stays_busy(shop):
    with impostor(lambda _: {"success": False, "code": "busy"}) as url:
        result = drill(shop, "--url", url, "--patience", PATIENCE, buyers=20)
    assert result.status == 1
    assert "0 of 20 buyers" in result.stderr


def test_https_needs_a_trusted_certificate_for_that_host(shop, tmp_path):
    def certificate(address):
        path = tmp_path / f"{address}.pem"
        words = ["req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=shop", "-keyout", path]
        words += ["-addext", f"subjectAltName=IP:{address}", "-out", path]
        subprocess.run(["openssl", *words], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(path)
        return context, {"SSL_CERT_FILE": path}

    right, trusted = certificate("127.0.0.1")
    with impostor(sold_out, right) as url:
        assert drill(shop, "--json", "--url", url, buyers=5, env=trusted).json["replies"] == {"sold_out": 5}
        assert "certificate verify failed" in drill(shop, "--url", url).stderr
    wrong, trusted = certificate("127.0.0.2")
    with impostor(sold_out, wrong) as url:
        assert "certificate verify failed" in drill(shop, "--url", url, env=trusted).stderr


def test_a_gateway_of_another_shop_is_named(shop, make_shop):
    result = drill(shop, "--url", make_shop().serve().url)
    assert (result.status, "another Redis" in result.stderr) == (1, True)


def test_with_nothing_serving_nothing_is_made(idle_shop):
    result = drill(idle_shop)
    assert (result.status, "cannot reach" in result.stderr) == (1, True)
    assert idle_shop.scalar("SELECT COUNT(*) FROM tb_voucher") == 0


def test_clean_removes_what_drills_left_and_nothing_else(shop):
    real = shop.sale(stock=5)
    real.buy(buyer=1).stored()
    rehearsed = Sale(shop, drill(shop, "--json", "--pay", "0.5").ok().json["voucherId"])

    shop.run("drill", "--clean").ok()

    assert [row["id"] for row in shop.sql("SELECT id FROM tb_voucher")] == [real.id]
    assert (rehearsed.rows(), shop.redis.exists(rehearsed.key("stock"), rehearsed.key("order"))) == ([], 0)
    assert shop.redis.keys("login:token:*") == [f"login:token:{shop.token(1)}"]
    assert len(real.rows()) == 1
    assert shop.run("audit").status == 0


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--stock 5", "--buyers"),
        ("--buyers 0 --stock 5", "--buyers"),
        ("--buyers 5 --stock -1", "--stock"),
        ("--buyers 5 --stock 5 --connections 0", "--connections"),
        ("--buyers 5 --stock 5 --pay 50", "--pay"),
        ("--buyers 5 --stock 5 --pay-within 1.5s", "--pay-within"),
        ("--buyers 5 --stock 5 --url ftp://127.0.0.1", "--url"),
        ("--buyers 5 --stock 5 --max-quantity 101", "--max-quantity"),
        ("--buyers 5 --stock 5 --scripts 5%", "--scripts"),
        ("--buyers 5 --stock 5 --scripts 40% --pay 1", "--scripts"),
        ("--buyers 5 --clean", "--clean"),
    ],
)
def test_a_wrong_call_names_its_option(idle_shop, words, named):
    result = idle_shop.run("drill", *words.split())
    assert (result.status, named in result.stderr) == (2, True)
