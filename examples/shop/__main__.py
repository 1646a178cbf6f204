"""Starts the example shop, and a private seckill that trusts its login and calls its webhook."""

import argparse
import base64
import logging
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import requests
from werkzeug.serving import make_server

from .database import Database
from .login import AUDIENCE, Login
from .payments import Payments
from .provider import Provider
from .routes import Offer, Shop
from .seckill import Refused, Seckill

# All that seckill needs to know of this shop.
SETTINGS = """\
[http]
allowed_origins = ["{origin}", "http://localhost:{port}"]

[login]
jwks = "{origin}/.well-known/jwks.json"
issuer = "{origin}"
audience = "{audience}"

[admin]
tokens = [{{name = "shop", token = "{admin_token}", scopes = ["sales", "orders"]}}]

[shop]
language = "en"
currency = "{currency}"

[[webhooks]]
name = "shop"
url = "{origin}/hooks/seckill"
secret = "{webhook_secret}"
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="examples/shop/run", description=__doc__)
    parser.add_argument(
        "--dir", type=Path, default=".seckill/shop", help="for all data (default: %(default)s)"
    )
    parser.add_argument("--port", type=int, default=3000, help="of the shop (default: %(default)s)")
    parser.add_argument("--seckill-port", type=int, default=8081, help="of seckill (default: %(default)s)")
    parser.add_argument(
        "--seckill", default="seckill", help="the program (default: the built or installed one)"
    )
    parser.add_argument("--currency", default="CNY", help="an ISO 4217 code (default: %(default)s)")
    arguments = parser.parse_args()
    if not re.fullmatch("[A-Z]{3}", arguments.currency):
        parser.error("a currency is three capital letters, such as EUR")
    if not all(0 < port < 65536 for port in (arguments.port, arguments.seckill_port)):
        parser.error("a port is a number from 1 to 65535")
    if not shutil.which(arguments.seckill):
        parser.error(
            f"there is no program {arguments.seckill}; `./dev run` builds it and installs its servers"
        )
    return arguments


def start_seckill(program: str, folder: Path, port: int, settings: Path) -> subprocess.Popen[str]:
    """It stops when this process ends, even by kill -9. Ctrl-C reaches it only through us."""
    command = ["setpriv", "--pdeathsig", "TERM", program, "up"]
    command += ["--dir", str(folder), "--port", str(port), "--config", str(settings)]
    seckill = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: seckill.terminate())
    return seckill


def move_money(provider: Provider, payments: Payments) -> None:
    """The provider's and the shop's work in the background. What fails is tried again."""
    while True:
        time.sleep(0.25)
        provider.send_reports(payments.take_report, time.time())
        for step in (payments.make_refunds, payments.return_stray_payments):
            try:
                step()
            except (Refused, requests.RequestException) as error:
                logging.warning("Refunds have to wait: %s", error)


def main() -> int:
    arguments = parse_arguments()
    folder, port = arguments.dir.absolute(), arguments.port
    origin = f"http://127.0.0.1:{port}"
    admin_token = secrets.token_hex(16)
    webhook_secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    os.umask(0o077)  # The folder holds secrets.
    os.environ["no_proxy"] = "127.0.0.1"  # The shop and seckill call only each other.
    folder.mkdir(parents=True, exist_ok=True)

    database = Database(folder / "shop.sqlite")
    client = Seckill(f"http://127.0.0.1:{arguments.seckill_port}", admin_token)
    provider = Provider(folder / "provider.sqlite")
    payments = Payments(database, client, provider)
    shop = Shop(database, Login(database, issuer=origin), client, provider, payments, webhook_secret)
    # The shop listens first, because seckill fetches its key as it starts.
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    server = make_server("127.0.0.1", port, shop.application(), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    settings = folder / "connection.toml"
    settings.write_text(
        SETTINGS.format(
            origin=origin,
            port=port,
            audience=AUDIENCE,
            currency=arguments.currency,
            admin_token=admin_token,
            webhook_secret=webhook_secret,
        )
    )
    seckill = start_seckill(arguments.seckill, folder / "seckill", arguments.seckill_port, settings)
    assert seckill.stdout
    for line in seckill.stdout:
        print(line, end="", flush=True)
        if line.startswith("Ctrl-C"):  # The last line of its welcome.
            shop.offer = Offer(client.url, client.open_sale(), client.currency_digits())
            threading.Thread(target=move_money, args=(provider, payments), daemon=True).start()
            print(f"\nThe shop is open at {origin}", flush=True)
    return seckill.wait()


if __name__ == "__main__":
    sys.exit(main())
